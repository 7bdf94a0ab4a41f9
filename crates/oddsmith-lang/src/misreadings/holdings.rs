//! What each expression of a program can hold.
//!
//! A pass follows each body from its top. What comes from elsewhere, as an argument, a call's result,
//! a caller's variable or an earlier round's does, is taken from the pass before, until two agree.

mod pass;

use oddsmith_dice::Order;
use rustc_hash::FxHashMap;

use self::pass::Pass;
use super::holding::Holding;
use crate::diagnostic::Span;
use crate::outcome::Field;
use crate::syntax::{Atom, Command, Expression, Function, Shape, Statement, Tree, Variable};

/// If so many passes don't settle it, nothing is taken from elsewhere.
const MOST_PASSES: usize = 6;

pub(super) struct Holdings<'a> {
    pub(super) tree: &'a Tree,
    /// The statements of the top level, and those of each function that is called.
    pub(super) bodies: Vec<Vec<&'a Statement>>,
    /// How rolls are sorted, if that is the same throughout.
    pub(super) order: Option<Order>,
    /// By the address of an expression, for its atom, or of a step.
    values: Table<usize>,
    sources: Table<Source>,
}

/// Where a value comes from that a body doesn't make for itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    /// All that it is given anywhere.
    Variable(Variable),
    Argument(Shape, usize),
    Result(Shape),
    /// All that any record has in it.
    Field(Field),
}

type Table<K> = FxHashMap<K, Holding>;

impl<'a> Holdings<'a> {
    pub(super) fn of(tree: &'a Tree) -> Self {
        let mut pass = Pass::over(tree, Table::default());
        for passes in 1.. {
            if pass.found == pass.earlier || passes > MOST_PASSES {
                break;
            }
            if passes == MOST_PASSES {
                pass.found.values_mut().for_each(|it| *it = Holding::UNKNOWN);
            }
            pass = Pass::over(tree, pass.found);
        }
        let is_called = |it: &&Function| pass.called.contains(&it.shape);
        let blocks = tree.functions.iter().filter(is_called).map(|it| &it.body);
        let bodies =
            Vec::from_iter(blocks.chain([&tree.statements]).map(|it| Statement::all_of(it)));
        let order = order(bodies.last().expect("there is a top level"));
        Self { tree, bodies, order, values: pass.values, sources: pass.found }
    }

    pub(super) fn statements(&self) -> impl Iterator<Item = &'a Statement> {
        self.bodies.iter().flatten().copied()
    }

    /// What an `expression` holds after its first so many `steps`.
    pub(super) fn after(&self, expression: &Expression, steps: usize) -> Holding {
        self.values[&expression.steps[..steps].last().map_or(address(expression), address)]
    }

    pub(super) fn value(&self, expression: &Expression) -> Holding {
        self.after(expression, expression.steps.len())
    }

    /// The name of the built-in that an `expression` starts with, and its arguments.
    pub(super) fn builtin<'e>(
        &self,
        expression: &'e Expression,
    ) -> Option<(&'static str, &'e [Expression])> {
        let Atom::Call(shape, arguments) = &expression.atom else { return None };
        Some((self.tree.builtin(*shape)?.name(), arguments))
    }

    pub(super) fn is_assigned(&self, variable: Variable) -> bool {
        self.sources.contains_key(&Source::Variable(variable))
    }

    pub(super) fn quote(&self, span: Span) -> String {
        span.quote(&self.tree.source)
    }
}

fn address<T>(part: &T) -> usize {
    std::ptr::from_ref(part).addr()
}

fn order(top_level: &[&Statement]) -> Option<Order> {
    let (mut order, mut is_in_use) = (Order::HighestFirst, false);
    for statement in top_level {
        match statement {
            Statement::Command(Command::SetOrder(other)) if is_in_use && *other != order => {
                return None;
            }
            Statement::Command(Command::SetOrder(other)) => order = *other,
            Statement::Command(Command::Output { .. }) => is_in_use = true,
            _ => {}
        }
    }
    Some(order)
}
