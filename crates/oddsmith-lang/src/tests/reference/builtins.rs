//! The built-ins, each on the values of one run.

use super::chance::{hand, without};
use super::notation::{explosion, top};
use super::operators::joined;
use super::value::Value::{self, Number, Sequence};
use super::value::sorted;
use super::{Interpreter, Mistake, Result};
use crate::ops::Kind;

/// The kinds of a built-in's parameters.
pub(super) fn parameters(builtin: &str) -> Result<impl Iterator<Item = Option<Kind>> + use<>> {
    use Kind::{Dice as D, Number as N, Sequence as S};
    let kinds: &[Kind] = match builtin {
        "absolute _" | "highest of _ and _" | "lowest of _ and _" => &[N, N],
        "_ contains _" => &[S, N],
        "sets of _ in _" | "hand of _ from _" => &[N, S],
        "maximum of _" | "explode _" => &[D],
        "_ without _"
        | "count _ in _"
        | "sort _"
        | "reverse _"
        | "largest set in _"
        | "longest straight in _" => &[S, S],
        _ if builtin.contains(" _ of _") => &[N, D, D, D],
        _ => return Err(Mistake),
    };
    Ok(kinds.iter().copied().map(Some))
}

impl Interpreter<'_> {
    pub(super) fn builtin(&self, name: &str, arguments: &[Value]) -> Result<Value> {
        let sets = |roll: &[i64]| {
            let roll = sorted(roll.to_vec(), true);
            Vec::from_iter(roll.chunk_by(i64::eq).map(|set| set.len() as i64))
        };
        let count =
            |roll: &[i64], wanted: &i64| roll.iter().filter(|it| *it == wanted).count() as i64;
        Ok(match (name, arguments) {
            ("absolute _", [Number(n)]) => Number(n.abs()),
            ("highest of _ and _", [Number(a), Number(b)]) => Number(*a.max(b)),
            ("lowest of _ and _", [Number(a), Number(b)]) => Number(*a.min(b)),
            ("_ contains _", [Sequence(roll), Number(n)]) => Number(roll.contains(n).into()),
            ("count _ in _", [Sequence(wanted), Sequence(roll)]) => {
                Number(wanted.iter().map(|it| count(roll, it)).sum())
            }
            ("hand of _ from _", [Number(size), Sequence(cards)]) => hand(*size, cards)?,
            ("_ without _", [Sequence(all), Sequence(taken)]) => {
                Sequence(without(all.clone(), taken))
            }
            ("sort _", [Sequence(roll)]) => Sequence(sorted(roll.clone(), self.highest_first)),
            ("reverse _", [Sequence(roll)]) if roll.is_empty() => Number(0),
            ("reverse _", [Sequence(roll)]) => Sequence(roll.iter().rev().copied().collect()),
            ("largest set in _", [Sequence(roll)]) => {
                Number(sets(roll).into_iter().fold(0, i64::max))
            }
            ("sets of _ in _", [Number(n), Sequence(roll)]) => Number(count(&sets(roll), n)),
            ("longest straight in _", [Sequence(roll)]) => {
                let from = |&low: &i64| (low..).take_while(|it| roll.contains(it)).count() as i64;
                Number(roll.iter().map(from).fold(0, i64::max))
            }
            ("maximum of _", [pool]) => Number(top(&pool.total()?).unwrap_or(0)),
            ("explode _", [pool]) => {
                let die = pool.total()?;
                let throws = explosion(&die, &|face| Some(face) == top(&die), self.explode_depth);
                Value::die(throws.map(|throws| throws.iter().sum()))
            }
            (_, [Number(..1), ..]) => Number(0).pool()?,
            (_, [Number(n), pools @ ..]) => {
                let (n, highest_first) = (*n as usize, !name.starts_with("lowest"));
                let skip = |dice: usize| {
                    if name.starts_with("middle") { dice.saturating_sub(n) / 2 } else { 0 }
                };
                let rolls = joined(pools)?.rolls(highest_first);
                Value::die(rolls.map(|roll| roll.iter().skip(skip(roll.len())).take(n).sum()))
            }
            _ => return Err(Mistake),
        })
    }
}
