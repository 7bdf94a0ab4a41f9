//! Names that never match.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::holdings::Holdings;
use super::site::{Side, Site};
use crate::diagnostic::{Misreading, Slip, Span};
use crate::ops::Operation;
use crate::syntax::{Atom, Expression, Statement};

/// Only so many names are each held against all the others.
const MOST_SUSPECTS: usize = 200;

/// A name that is looked for, where that is written, and what it is looked for in.
struct Search<'a> {
    name: usize,
    span: Span,
    within: Side<'a>,
}

/// `MOVE = "Hit"`, where only `"hit"` is ever made
pub(super) fn misspelt(holdings: &Holdings) -> Vec<Misreading> {
    let all = &holdings.tree.names;
    if all.len() < 2 {
        return Vec::new();
    }
    let pairs = matches(holdings).into_iter();
    let searches =
        Vec::from_iter(pairs.flat_map(|[one, other]| searches_for(one, other, all.len())));
    let (made, sought) = (made(holdings, &searches), searches.iter().map(|it| it.name));
    let sought = FixedBitSet::from_iter(sought);
    let never_matches =
        |it: &&Search| !made.contains(it.name) || !it.within.holds.names.may_have(it.name);
    let misreading = |&Search { name, span, within }: &Search| {
        let held = within.holds.names;
        // Where its one name is looked for too, this may be the other value of a parameter.
        let is_parameter = |like| held.single(all.len()).is_some() && sought.contains(like);
        let is_slip = |like: &usize| match Slip::between(&all[name], &all[*like]) {
            Some(Slip::Form) => true,
            Some(Slip::Letter) => !made.contains(name) && !is_parameter(*like),
            None => false,
        };
        let like = made.ones().filter(|it| held.may_have(*it)).find(is_slip)?;
        let (name, like, within) = (&all[name], &all[like], holdings.quote(within.span));
        let misreading =
            Misreading::new(format!(r#"`{within}` can have "{like}", but never "{name}""#))
                .offer("for that name", format!(r#""{like}""#))
                .advise("for a name of its own, make it less like that one");
        Some(misreading.at(span))
    };
    searches.iter().filter(never_matches).take(MOST_SUSPECTS).filter_map(misreading).collect()
}

/// The names that stand somewhere other than in one of the `searches`.
fn made(holdings: &Holdings, searches: &[Search]) -> FixedBitSet {
    let places = FxHashSet::from_iter(searches.iter().map(|it| it.span));
    let mut made = FixedBitSet::with_capacity(holdings.tree.names.len());
    for expression in holdings.tree.all_expressions() {
        expression.visit(&mut |it| match it.atom {
            Atom::Name(name) if !places.contains(&it.atom_span) => made.insert(name),
            _ => {}
        });
    }
    made
}

/// The pairs of values that a program matches with each other, each way round.
pub(super) fn matches<'a>(holdings: &'a Holdings) -> Vec<[Side<'a>; 2]> {
    let mut pairs = Vec::new();
    for expression in holdings.statements().flat_map(Statement::expressions) {
        expression.visit(&mut |part| pairs.extend(matches_in(holdings, part)));
    }
    pairs
}

/// The same for an `expression` itself.
fn matches_in<'a>(holdings: &'a Holdings, expression: &'a Expression) -> Vec<[Side<'a>; 2]> {
    let is_test = |it: &Site| it.comparison().or_else(|| it.suffix()?.tests()[0]).is_some();
    let tests = Site::all(holdings, expression).filter(is_test);
    let mut pairs = Vec::from_iter(tests.flat_map(Site::either_way));
    if let Some(("count VALUES in ROLL" | "ROLL contains N" | "DECK without CARDS", [one, other])) =
        holdings.builtin(expression)
    {
        let [one, other] = [one, other].map(|it| Side::of(holdings, it));
        pairs.extend([[one, other], [other, one]]);
    }
    pairs
}

/// One for each name that is written on a `side`, in a program that has so `many`.
fn searches_for<'a>(side: Side, within: Side<'a>, many: usize) -> Vec<Search<'a>> {
    let mut names = written_names(side);
    if names.is_empty() && written_names(within).is_empty() {
        // A variable that has only one name stands for it.
        names.extend(side.holds.names.single(many).map(|name| (name, side.span)));
    }
    names.into_iter().map(|(name, span)| Search { name, span, within }).collect()
}

/// The name that a `side` is, or those that it lists, and where each stands.
fn written_names(side: Side) -> Vec<(usize, Span)> {
    let listed = match side.atom() {
        Some(Atom::List(Operation::Sequence(_), members)) => &members[..],
        Some(_) => std::slice::from_ref(side.expression),
        None => &[],
    };
    let name = |it: &Expression| match it.atom {
        Atom::Name(name) => Some((name, it.atom_span)),
        _ => None,
    };
    listed.iter().filter_map(name).collect()
}
