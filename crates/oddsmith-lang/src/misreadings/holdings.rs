//! What each expression of a program can hold.
//!
//! A pass follows each body from its top. What comes from elsewhere, as an argument, a call's result,
//! a caller's variable or an earlier round's does, is taken from the pass before, until two agree.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use oddsmith_dice::Order;
use rustc_hash::{FxHashMap, FxHashSet};

use super::holding::{Form, Holding, Names};
use crate::diagnostic::Span;
use crate::ops::{Kind, Offer, Operation};
use crate::outcome::Field;
use crate::syntax::{
    Access, Atom, Choice, Command, Expression, Function, Place, Shape, Statement, StepCall, Tree,
    Variable,
};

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

fn add<K: Hash + Eq>(table: &mut Table<K>, key: K, holding: Holding) {
    match table.entry(key) {
        Entry::Occupied(mut known) => *known.get_mut() = known.get().or(holding),
        Entry::Vacant(place) => _ = place.insert(holding),
    }
}

struct Pass<'a> {
    tree: &'a Tree,
    /// The last definition of each shape.
    functions: FxHashMap<Shape, &'a Function>,
    called: FxHashSet<Shape>,
    earlier: Table<Source>,
    found: Table<Source>,
    /// What each open block has assigned, innermost last.
    blocks: Vec<Table<Variable>>,
    /// The results of the function or the step that this is in.
    results: Option<Holding>,
    values: Table<usize>,
}

impl<'a> Pass<'a> {
    fn over(tree: &'a Tree, earlier: Table<Source>) -> Self {
        let functions = tree.functions.iter().map(|it| (it.shape, it)).collect();
        let counters = tree.sweeps().map(|(_, sweep)| (sweep.counter, Holding::NUMBER));
        let (called, found, values) = Default::default();
        let blocks = vec![counters.collect()];
        let mut pass =
            Self { tree, functions, called, earlier, found, blocks, results: None, values };
        pass.block(&tree.statements);
        for function in &tree.functions {
            pass.blocks = vec![Table::default()];
            for (index, (variable, kind)) in function.parameters.iter().enumerate().rev() {
                let argument = pass.elsewhere(Source::Argument(function.shape, index));
                pass.assign(*variable, kind.map_or(argument, |kind| argument.taken_as(kind)));
            }
            pass.block(&function.body);
            if let Some(results) = pass.results.take() {
                add(&mut pass.found, Source::Result(function.shape), results);
            }
        }
        pass
    }

    fn elsewhere(&self, source: Source) -> Holding {
        self.earlier.get(&source).copied().unwrap_or(Holding::UNKNOWN)
    }

    fn in_field(&self, field: Field) -> Holding {
        self.earlier.get(&Source::Field(field)).copied().unwrap_or(Holding::NUMBER)
    }

    fn own(&self, variable: Variable) -> Option<Holding> {
        self.blocks.iter().rev().find_map(|block| block.get(&variable)).copied()
    }

    fn read(&self, variable: Variable) -> Holding {
        self.own(variable).unwrap_or_else(|| self.elsewhere(Source::Variable(variable)))
    }

    fn set(&mut self, variable: Variable, holding: Holding) {
        self.blocks.last_mut().expect("a block is open").insert(variable, holding);
    }

    fn assign(&mut self, variable: Variable, holding: Holding) {
        self.set(variable, holding);
        add(&mut self.found, Source::Variable(variable), holding);
    }

    fn block(&mut self, block: &[Statement]) {
        for statement in block {
            match statement {
                Statement::Assign(variable, value) => {
                    let mut holding = self.expression(value);
                    // A sweep may pass the top face on purpose.
                    holding.faces.take_if(|_| self.tree.source.is_parameter(value.span));
                    self.assign(*variable, holding);
                }
                Statement::Put(place, value) => {
                    place.positions().for_each(|position| _ = self.expression(position));
                    let piece = self.expression(value);
                    self.assign(place.variable, self.read(place.variable).with(piece));
                    if let Some(&Access::Field(field)) = place.path.last() {
                        self.fill(field, piece);
                    }
                }
                Statement::If { arms, otherwise } => {
                    arms.iter().for_each(|(condition, _)| _ = self.expression(condition));
                    self.one_of(arms.iter().map(|(_, body)| &body[..]).chain([&otherwise[..]]));
                }
                Statement::Loop { variable, over, body } => {
                    let member = self.expression(over).member();
                    self.allow_for(body);
                    self.assign(*variable, member);
                    self.one_of([&body[..], &[]]);
                }
                Statement::While { condition, body } => {
                    self.allow_for(std::slice::from_ref(statement));
                    self.expression(condition);
                    self.one_of([&body[..], &[]]);
                }
                Statement::Result(value) => {
                    let result = self.expression(value);
                    self.results = Some(self.results.map_or(result, |others| others.or(result)));
                }
                Statement::Perform(_)
                | Statement::Break(_)
                | Statement::Given(_)
                | Statement::Command(_) => {
                    statement.expressions().into_iter().for_each(|it| _ = self.expression(it))
                }
            }
        }
    }

    /// Dice are rolled on their way into a field.
    fn fill(&mut self, field: Field, held: Holding) {
        add(
            &mut self.found,
            Source::Field(field),
            if held.is_dice() { held.member() } else { held },
        );
    }

    /// Goes through `blocks` of which one runs.
    fn one_of<'b>(&mut self, blocks: impl IntoIterator<Item = &'b [Statement]>) {
        let (mut after, mut assigners, mut count) = (Table::default(), FxHashMap::default(), 0);
        for block in blocks {
            self.blocks.push(Table::default());
            self.block(block);
            for (variable, holding) in self.blocks.pop().expect("it was opened") {
                add(&mut after, variable, holding);
                *assigners.entry(variable).or_insert(0) += 1;
            }
            count += 1;
        }
        for (variable, holding) in after {
            let may_stay = assigners[&variable] < count;
            self.set(variable, if may_stay { holding.or(self.read(variable)) } else { holding });
        }
    }

    /// Allows for all that a `body` may have assigned: in an earlier round, or before it was left.
    fn allow_for(&mut self, body: &[Statement]) {
        for statement in Statement::all_of(body) {
            if let Some(variable) = statement.target()
                && let Some(anywhere) = self.earlier.get(&Source::Variable(variable))
            {
                self.set(variable, self.read(variable).or(*anywhere));
            }
        }
    }

    fn expression(&mut self, expression: &Expression) -> Holding {
        let mut holding = self.atom(&expression.atom);
        self.values.insert(address(expression), holding);
        for (index, step) in expression.steps.iter().enumerate() {
            let operands = Vec::from_iter(step.operands.iter().map(|it| self.expression(it)));
            if index == 0 && step.operation.is_comparison() {
                self.tell_apart(&expression.atom, &step.operands[0].atom);
            }
            holding = match step.operation {
                Operation::Field(field) => holding.field(self.in_field(field)),
                _ => holding.then(operands.first().copied(), step, expression.literal_after(index)),
            };
            self.values.insert(address(step), holding);
        }
        holding
    }

    /// Whoever tests cards for a name has seen that some are names.
    fn tell_apart(&mut self, one: &Atom, other: &Atom) {
        for (cards, test) in [(one, other), (other, one)] {
            let is_name = |atom: &Atom| matches!(atom, Atom::Name(_));
            if let Atom::Variable(cards) = *cards
                && (is_name(test) || test.parts().any(|it| is_name(&it.atom)))
            {
                self.set(cards, Holding { is_mixed: false, ..self.read(cards) });
            }
        }
    }

    fn atom(&mut self, atom: &Atom) -> Holding {
        if let Atom::Choose(choice) = atom {
            return self.choice(choice);
        }
        let parts = Vec::from_iter(atom.parts().map(|part| self.expression(part)));
        match atom {
            Atom::Number(_) | Atom::Fraction(_) => Holding::NUMBER,
            Atom::Name(name) => Holding { names: Names::only(*name), ..Holding::NUMBER },
            Atom::Variable(variable) => self.read(*variable),
            Atom::Roll(kind, _) => parts[0].taken_as(*kind),
            Atom::Draw { count: None, deck } => self.deck(deck).member(),
            Atom::Draw { count: Some(count), deck } => self.deck(deck).dealt(Form::Hand, count),
            Atom::Step(call) => self.step(call, &parts),
            Atom::List(operation, written) => {
                if let Operation::Record(fields) = operation {
                    fields.iter().zip(&parts).for_each(|(field, held)| self.fill(*field, *held));
                }
                Holding::made(operation, written, &parts)
            }
            Atom::Call(shape, written) if let Some(builtin) = self.tree.builtin(*shape) => {
                if let [one, other] = &written[..] {
                    self.tell_apart(&one.atom, &other.atom);
                }
                Holding::made(&builtin, written, &parts)
            }
            Atom::Call(shape, _) => self.call(*shape, &parts),
            Atom::Choose(_) | Atom::Checked(..) | Atom::Mistake(_) => Holding::UNKNOWN,
        }
    }

    fn deck(&self, place: &Place) -> Holding {
        let whole = self.read(place.variable);
        if place.path.is_empty() {
            whole
        } else {
            Holding { names: whole.names, ..Holding::UNKNOWN }
        }
    }

    fn choice(&mut self, Choice { offer, from, test, otherwise, .. }: &Choice) -> Holding {
        offer.size().inspect(|size| _ = self.expression(size));
        let from = self.expression(from);
        let option = if let Offer::One = offer { from.member() } else { from.part() };
        if let Some((variable, test)) = test {
            self.hiding(&[*variable], &[option], |pass| _ = pass.expression(test));
        }
        otherwise.as_ref().map_or(option, |value| option.or(self.expression(value)))
    }

    fn step(&mut self, StepCall { own, body, .. }: &StepCall, arguments: &[Holding]) -> Holding {
        let outer = self.results.take();
        self.hiding(own, arguments, |pass| {
            pass.block(body);
            pass.allow_for(body);
        });
        let results = std::mem::replace(&mut self.results, outer).unwrap_or(Holding::NUMBER);
        let may_end = !matches!(body.last(), Some(Statement::Result(_)));
        if may_end { results.or(Holding::NUMBER) } else { results }
    }

    /// Goes through something that has variables of its `own`, the first of which hold these `values`.
    fn hiding(&mut self, own: &[Variable], values: &[Holding], go: impl FnOnce(&mut Self)) {
        let hidden = Vec::from_iter(own.iter().map(|variable| self.read(*variable)));
        own.iter().zip(values).for_each(|(variable, value)| self.assign(*variable, *value));
        go(self);
        own.iter().zip(hidden).for_each(|(variable, value)| self.set(*variable, value));
    }

    fn call(&mut self, shape: Shape, arguments: &[Holding]) -> Holding {
        let Some(function) = self.functions.get(&shape) else { return Holding::UNKNOWN };
        let (mut expands, mut may_expand) = (function.rolls, false);
        for (index, (argument, (_, kind))) in arguments.iter().zip(&function.parameters).enumerate()
        {
            add(&mut self.found, Source::Argument(shape, index), *argument);
            if matches!(kind, Some(Kind::Number | Kind::Sequence)) && argument.kind() != *kind {
                expands |= argument.is_dice();
                may_expand |= argument.kind() != Some(Kind::Number);
            }
        }
        self.called.insert(shape);
        let result = self.elsewhere(Source::Result(shape));
        let die = Holding { form: Form::Dice, ..result.member() };
        match (expands, may_expand) {
            (true, _) => die,
            (false, true) => result.or(die),
            (false, false) => result,
        }
    }
}
