//! Dice whose faces aren't equally likely: `chance X`, and the weights or chances in `d{…}`.

use dashu_int::ops::{Gcd, UnsignedAbs};
use oddsmith_dice::{Outcome, Rational, Ways};

use super::{Context, Definition, DiceOp, Part, Reads, Rule, Term, Value, sequence};
use crate::diagnostic::{Diagnostic, Result};

/// Whole weights that come to no more faces than this are a plain list of faces.
const MOST_LISTED: u8 = 255;

pub(crate) static CHANCE: Definition =
    Definition::implied("chance", Rule::Unary(chance, Reads::Total));

pub(crate) fn are_chances(parts: &[Part]) -> bool {
    parts.iter().any(|part| part.is_chance())
}

pub(crate) fn are_among(parts: &[Part]) -> bool {
    parts.iter().any(|part| *part == Part::Weight || part.is_chance())
}

fn chance(cx: &mut Context, chance: &Value) -> Result<Value> {
    cx.for_each_number(chance, |cx, chance| {
        let chance = cx.codebook.rational(cx.codebook.quantity(chance, "a chance")?);
        if chance < Rational::ZERO || chance > Rational::ONE {
            let chance = Outcome::from(chance);
            return Err(Diagnostic::error(format!(
                "a chance is from 0 to 1, and this is {chance}"
            ))
            .with_help("write it as `30%`, `0.3` or `3/10`; to cap it, `chance min(X, 100%)`"));
        }
        die(cx, vec![(Term::Number(0), Rational::ONE - &chance), (Term::Number(1), chance)])
    })
}

/// What the braces after `d` come to: dice, or the faces of a fair die.
pub(super) fn build(cx: &mut Context, parts: &[Part], operands: &[&Value]) -> Result<Value> {
    let (are_chances, mut items, mut rest, mut start) = (are_chances(parts), Vec::new(), None, 0);
    for item in parts.chunk_by(|_, next| !matches!(next, Part::Item | Part::From)) {
        let (last, operands) = (item[item.len() - 1], &operands[start..start + item.len()]);
        start += item.len();
        let weight = match last {
            Part::Weight | Part::Chance => weight(cx, operands[item.len() - 1], last)?,
            Part::Rest => {
                rest = Some(items.len());
                Rational::ZERO
            }
            _ => Rational::ONE,
        };
        let value = match operands[0] {
            Value::Dice(_) if are_chances && item[0] == Part::Item => operands[0].clone(),
            _ => sequence::build(cx, &item[..1 + usize::from(item[0] == Part::From)], operands)?,
        };
        items.push((value, weight));
    }
    if are_chances {
        let sum = items.iter().fold(Rational::ZERO, |sum, (_, chance)| sum + chance);
        match rest {
            Some(rest) if sum <= Rational::ONE => items[rest].1 = Rational::ONE - sum,
            None if sum.is_one() => {}
            _ => return Err(not_all(sum)),
        }
    } else if let Some(faces) = listed(&items) {
        return Ok(Value::sequence(faces));
    }
    let mut cases = Vec::new();
    for (item, weight) in items {
        let members = item.members().filter(|_| !are_chances).map_or(1, <[_]>::len);
        let term = match item.members() {
            Some(&[only]) => Term::Number(only),
            _ => Term::Dice(cx.faces(&item)?),
        };
        cases.push((term, weight * Rational::from(members)));
    }
    die(cx, cases)
}

/// As a number of repeats does, a whole weight below 0 counts as 0.
fn weight(cx: &Context, value: &Value, part: Part) -> Result<Rational> {
    let role = if part == Part::Weight { "a weight" } else { "a chance" };
    let weight = cx.codebook.rational(cx.quantity(value, role)?);
    if weight < Rational::ZERO && !(part == Part::Weight && weight.is_int()) {
        let weight = Outcome::from(weight);
        return Err(Diagnostic::error(format!("{role} can't be below 0, and this is {weight}"))
            .with_help("to leave that face out then, write `max(X, 0)`"));
    }
    Ok(weight.max(Rational::ZERO))
}

fn listed(items: &[(Value, Rational)]) -> Option<Vec<i64>> {
    let mut faces = Vec::new();
    for (item, weight) in items {
        let times = u8::try_from(weight.numerator()).ok().filter(|_| weight.is_int())?;
        let members = item.members()?;
        if faces.len() + members.len() * usize::from(times) > MOST_LISTED.into() {
            return None;
        }
        faces.extend(members.repeat(times.into()));
    }
    Some(faces)
}

fn not_all(sum: Rational) -> Diagnostic {
    let fix = if sum < Rational::ONE { "give one item the `rest`" } else { "lower some of them" };
    let percent = Outcome::from(sum * Rational::from(100));
    Diagnostic::error(format!("these chances add up to {percent}%, and not to 100%"))
        .with_help(format!("{fix}; or, to scale them all, write them as weights, without `%`"))
}

/// The die that is each of the `cases` in proportion to its weight.
fn die(cx: &mut Context, mut cases: Vec<(Term, Rational)>) -> Result<Value> {
    let is_empty = |term: &Term| matches!(term, Term::Dice(dice) if dice.is_empty());
    cases.retain(|(term, weight)| !weight.is_zero() && !is_empty(term));
    let (mut parts, mut total) = (Ways::ONE, Ways::ZERO);
    for (_, weight) in &cases {
        parts = &parts / (&parts).gcd(weight.denominator()) * weight.denominator();
        cx.meter.spend(cases.len() * parts.as_words().len().saturating_sub(1))?;
    }
    let bound = |(term, weight): (Term, Rational)| {
        total += &parts / weight.denominator() * weight.numerator().unsigned_abs();
        (term, total.clone())
    };
    match Vec::from_iter(cases.into_iter().map(bound)) {
        cases if cases.is_empty() => cx.empty_die(),
        cases => cx.make(DiceOp::Weighted(cases)).map(Value::Dice),
    }
}
