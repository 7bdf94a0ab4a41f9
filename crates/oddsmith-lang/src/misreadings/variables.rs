//! Variables and pieces that are given a value and never read.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::holdings::Holdings;
use crate::diagnostic::{Diagnostic, Dialect, Misreading, Slip, Span};
use crate::ops::Operation;
use crate::syntax::{Atom, Expression, Place, Statement, Tree, Variable};

/// Only so many are each held against all the others.
const MOST_SUSPECTS: usize = 200;

/// `WHITES: …`, where the program reads `WHITE`
pub(super) fn misspelt(holdings: &Holdings, read: &FixedBitSet) -> Vec<Misreading> {
    let tree = holdings.tree;
    // One that is read and never given a value is the slip itself, and has an error of its own.
    let known = Vec::from_iter(read.ones().filter(|it| holdings.is_assigned(Variable(*it))));
    let misreading = |(name, span): (&str, Span)| {
        // People number variables by their last letter or digit.
        let is_sibling = |other: &str| {
            let stem = name.len().max(other.len()) - 1;
            name.get(..stem).is_some_and(|stem| other.starts_with(stem))
        };
        let like =
            known.iter().map(|it| &tree.variables[*it]).find(|other| {
                match Slip::between(name, other) {
                    Some(Slip::Form) => true,
                    Some(Slip::Letter) => !is_sibling(other),
                    None => false,
                }
            })?;
        let misreading = Misreading::new(format!("`{name}` is never read, but `{like}` is"))
            .offer("to change that variable", format!("{like}:"));
        Some(misreading.advise("if it is another, use it or take it away").at(span))
    };
    unread(tree, holdings.statements(), read).take(MOST_SUSPECTS).filter_map(misreading).collect()
}

/// A warning for each of the others. In AnyDice, people keep spare ones to swap in.
pub(super) fn idle(tree: &Tree, read: &FixedBitSet) -> Vec<Diagnostic> {
    let statements = tree.all_statements().filter(|_| tree.dialect == Dialect::Oddsmith);
    let warning = |(name, span)| {
        Diagnostic::warning(format!("`{name}` is never read, so this value changes nothing"))
            .at(span)
            .with_help("use it, or take it away")
    };
    unread(tree, statements, read).map(warning).collect()
}

/// `loop HERO over PARTY { HERO.hp: 0 }`, and the same of a parameter
pub(super) fn changed_copies(holdings: &Holdings) -> Vec<Diagnostic> {
    let (tree, mut scopes) = (holdings.tree, Vec::<(Vec<Variable>, &[Statement])>::new());
    if !holdings.statements().any(|it| matches!(it, Statement::Put(..))) {
        return Vec::new();
    }
    scopes.extend(
        tree.functions
            .iter()
            .map(|it| (it.parameters.iter().map(|it| it.0).collect(), &it.body[..])),
    );
    for statement in holdings.statements() {
        if let Statement::Loop { variable, body, .. } = statement {
            scopes.push((vec![*variable], body));
        }
        for expression in statement.expressions() {
            expression.visit(&mut |part| {
                if let Atom::Step(call) = &part.atom {
                    scopes.push((call.own[..call.arguments.len()].to_vec(), &call.body));
                }
            });
        }
    }
    let mut lost = BTreeMap::new();
    for (copies, body) in scopes {
        // What is read in a loop may come after any change.
        let (mut unseen, all) = (copies, Statement::all_of(body));
        let first_loop = all
            .iter()
            .position(|it| matches!(it, Statement::Loop { .. } | Statement::While { .. }));
        let sees =
            |it: &Statement, copy| it.expressions().iter().any(|it| it.reads(copy) || it.calls());
        unseen.retain(|copy| {
            !all[first_loop.unwrap_or(all.len())..].iter().any(|it| sees(it, *copy))
        });
        for statement in all.into_iter().rev() {
            if let Statement::Put(place, _) = statement
                && unseen.contains(&place.variable)
            {
                lost.insert(place.span.start, place);
            }
            unseen.retain(|copy| !sees(statement, *copy));
        }
    }
    let warning = |place: &Place| {
        let name = &tree.variables[place.variable.0];
        Diagnostic::warning(format!(
            "`{name}` is a copy that is read no more, so this changes nothing"
        ))
        .at(place.span)
        .with_help("to change the original, go by its position, as in `I@PARTY.hp: …`")
    };
    lost.into_values().map(warning).collect()
}

/// Those that are read anywhere.
pub(super) fn read(tree: &Tree) -> FixedBitSet {
    let mut read = FixedBitSet::with_capacity(tree.variables.len());
    for expression in tree.all_expressions() {
        expression.visit_reads(&mut |variable| read.insert(variable.0));
    }
    for statement in tree.all_statements() {
        if let Statement::Command(command) = statement {
            read.extend(command.shown().map(|(variable, _)| variable.0));
        }
    }
    read
}

/// Each variable of these `statements` that isn't `read`, and its first value. Where there are secrets,
/// a roll may be there only to be seen.
fn unread<'a>(
    tree: &'a Tree,
    statements: impl Iterator<Item = &'a Statement>,
    read: &FixedBitSet,
) -> impl Iterator<Item = (&'a str, Span)> {
    let mut passed = read.clone();
    passed.extend(tree.parameters.iter().map(|it| it.variable.0));
    let is_seen = |value: &Expression| tree.has_secrets && value.rolls();
    statements.filter_map(move |statement| match statement {
        Statement::Assign(variable, value)
            if !has_another_use(value) && !is_seen(value) && !passed.put(variable.0) =>
        {
            Some((tree.variables[variable.0].as_str(), value.span))
        }
        _ => None,
    })
}

/// A choice or a step is made for its own sake, a card may be burnt, and a list may just set the order of names.
fn has_another_use(value: &Expression) -> bool {
    match &value.atom {
        Atom::Choose(_) | Atom::Step(_) | Atom::Draw { .. } => true,
        Atom::List(Operation::Sequence(_), members) => {
            members.len() > 1 && members.iter().all(|it| matches!(it.atom, Atom::Name(_)))
        }
        _ => false,
    }
}
