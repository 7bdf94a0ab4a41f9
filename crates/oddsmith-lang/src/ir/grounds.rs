//! The games that each output rests on, and what their players see.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use oddsmith_dice::text::all_of;
use rustc_hash::FxHashMap;

use super::free_variables::Uses;
use crate::diagnostic::Span;
use crate::ops::Kind;
use crate::syntax::{
    Atom, Chooser, Command, Contents, Expression, Function, FunctionId, Statement, Tree, Variable,
};

/// More variables than this aren't named.
const MOST_NAMED: usize = 6;

/// Follows the top level's values from the calls of games to the outputs.
struct Walk<'a> {
    tree: &'a Tree,
    uses: Vec<Uses>,
    /// For each shape, the functions that it may stand for here.
    defined: Vec<FixedBitSet>,
    /// For each variable, the games that it may rest on; and those that a `given` has.
    variables: Vec<FixedBitSet>,
    given: FixedBitSet,
    has_grown: bool,
    outputs: FxHashMap<Span, FixedBitSet>,
}

/// For each output's value, the numbers of the functions that choose and that it may rest on.
pub(crate) fn games_of_outputs(tree: &Tree) -> FxHashMap<Span, FixedBitSet> {
    if !tree.functions.iter().any(|function| function.chooses) {
        return FxHashMap::default();
    }
    let uses = tree.functions.iter().map(Uses::of).collect();
    let [defined, variables] =
        [tree.shapes.len(), tree.variables.len()].map(|it| vec![FixedBitSet::new(); it]);
    let (given, has_grown, outputs) = Default::default();
    let mut walk = Walk { tree, uses, defined, variables, given, has_grown, outputs };
    for statement in &tree.statements {
        match statement {
            Statement::Command(Command::Define(id)) => {
                walk.defined[tree.functions[id.0].shape.0].clear()
            }
            Statement::Assign(variable, value) if !matches!(value.atom, Atom::Step(_)) => {
                walk.variables[variable.0] = walk.games_of(value)
            }
            _ => {}
        }
        // Within a block any order is taken to be possible.
        walk.has_grown = true;
        while std::mem::take(&mut walk.has_grown) {
            walk.statement(statement, &FixedBitSet::new());
        }
    }
    walk.outputs
}

impl Walk<'_> {
    /// It runs only if what rests on the `deciders` says so.
    fn statement(&mut self, statement: &Statement, deciders: &FixedBitSet) {
        let mut games = deciders.clone();
        statement.expressions().into_iter().for_each(|it| games.union_with(&self.games_of(it)));
        let mut changed = Expression::changed_by(statement.expressions());
        changed.extend(statement.target().map(|variable| variable.0));
        for variable in changed.ones() {
            self.has_grown |= !games.is_subset(&self.variables[variable]);
            self.variables[variable].union_with(&games);
        }
        match statement {
            Statement::Command(Command::Define(id)) => {
                self.defined[self.tree.functions[id.0].shape.0].grow_and_insert(id.0)
            }
            Statement::Command(Command::Output { value, .. }) => {
                self.outputs.entry(value.span).or_default().union_with(&(&games | &self.given))
            }
            Statement::Given(_) => self.given.union_with(&games),
            _ => statement.blocks().into_iter().flatten().for_each(|it| self.statement(it, &games)),
        }
    }

    fn games_of(&self, expression: &Expression) -> FixedBitSet {
        let (mut games, mut shapes, mut steps) = (FixedBitSet::new(), Vec::new(), Vec::new());
        expression.add_steps_to(&mut steps);
        for part in steps.into_iter().flat_map(Statement::expressions).chain([expression]) {
            part.visit_reads(&mut |variable| games.union_with(&self.variables[variable.0]));
            part.visit_atoms(&mut |atom| {
                if let Atom::Call(shape, _) = atom {
                    shapes.push(*shape);
                }
            });
        }
        let mut met = FixedBitSet::with_capacity(self.uses.len());
        while let Some(shape) = shapes.pop() {
            for id in self.defined[shape.0].ones().filter(|id| !met.put(*id)) {
                games.extend(self.tree.functions[id].chooses.then_some(id));
                self.uses[id].free.ones().for_each(|it| games.union_with(&self.variables[it]));
                shapes.extend(self.uses[id].callees());
            }
        }
        games
    }
}

/// What the players of a `game` see, as in `seeing all but HOLE`.
pub(crate) fn sight(tree: &Tree, game: FunctionId) -> String {
    let Function { parameters, body, .. } = &tree.functions[game.0];
    let all = Statement::all_of(body);
    if !Contents::of(body).secrets {
        let may_expand = parameters.iter().filter(|it| it.1.is_some_and(|kind| kind != Kind::Dice));
        let seen = may_expand.map(|it| it.0).chain(seen(&all).filter_map(Statement::target));
        return format!("seeing {}", named(tree, seen).as_deref().unwrap_or("every roll"));
    }
    let secrets = all.iter().flat_map(|statement| match statement {
        Statement::Secret(_, body) => secrets(body),
        _ => Vec::new(),
    });
    let secrets = Vec::from_iter(secrets.filter_map(Statement::target));
    let mut is_any_shown = false;
    for statement in before_a_choice(&all) {
        if let Statement::Show { value, to, .. } = statement {
            is_any_shown |= to.is_some();
            value.visit_reads(&mut |variable| is_any_shown |= secrets.contains(&variable));
        }
    }
    let unless = if is_any_shown { ", unless shown" } else { "" };
    let secrets = named(tree, secrets.into_iter());
    format!("seeing all but {}{unless}", secrets.as_deref().unwrap_or("the secrets"))
}

/// The statements that stand for a secret one: itself if it assigns, or else those within it that roll.
fn secrets(body: &[Statement]) -> Vec<&Statement> {
    match body {
        [only @ (Statement::Assign(..) | Statement::Put(..))] => vec![only],
        _ => Statement::all_of(body).into_iter().filter(|it| it.rolls()).collect(),
    }
}

/// Of `all` the statements of a game, those that roll, draw or make a rival's choice before some choice.
fn seen<'a>(all: &[&'a Statement]) -> impl Iterator<Item = &'a Statement> {
    let side = |chooser: &Option<Chooser>| match chooser {
        Some(Chooser::Seat(_)) => None,
        Some(Chooser::Side(side)) => Some(side.index()),
        None => Some(0),
    };
    let sides = IndexSet::<_>::from_iter(all.iter().filter_map(|it| chooser(it)).map(side));
    let has_rivals = sides.len() > 1 || sides.contains(&None);
    let before = before_a_choice(all).iter().copied();
    before.filter(move |it| it.rolls() && (has_rivals || chooser(it).is_none()))
}

/// Of `all` the statements of a game, those that a choice may come after.
fn before_a_choice<'s, 'a>(all: &'s [&'a Statement]) -> &'s [&'a Statement] {
    let end = |(at, statement): (usize, &&Statement)| match statement {
        Statement::Loop { body, .. } | Statement::While { body, .. } => {
            Contents::of(body).chooses.then(|| at + 1 + Statement::all_of(body).len())
        }
        _ => chooser(statement).map(|_| at),
    };
    &all[..all.iter().enumerate().filter_map(end).max().unwrap_or(0)]
}

fn chooser(statement: &Statement) -> Option<&Option<Chooser>> {
    match statement {
        Statement::Assign(_, Expression { atom: Atom::Choose(choice), .. }) => {
            Some(&choice.chooser)
        }
        _ => None,
    }
}

/// Some `variables`, as in `MINE and THEIRS`.
fn named(tree: &Tree, variables: impl Iterator<Item = Variable>) -> Option<String> {
    let names = variables.filter_map(|it| tree.name(tree.whole(it)));
    let mut names = Vec::from_iter(IndexSet::<_>::from_iter(names).into_iter().map(str::to_owned));
    if names.len() > MOST_NAMED {
        let more = names.drain(MOST_NAMED - 1..).count();
        names.push(format!("{more} more"));
    }
    all_of(names.into_iter())
}
