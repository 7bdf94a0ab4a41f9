//! Dice as distributions that are worked out in full.

mod enumerate;
mod expand;
mod known;
mod plan;
#[cfg(test)]
mod tests;

use std::marker::PhantomData;
use std::sync::Arc;

use oddsmith_dice::{DiceError, Die, Keep, Meter, Mixture, Order, Pool, Rolls, Weight};

pub(crate) use self::expand::Strategy;
pub(crate) use self::known::Known;
use crate::Diagnostic;
use crate::making::{Making, Outline, Scoring, Term};
use crate::operator::Binary;
use crate::vm::{Call, Dice, Machine};

/// Exact evaluation, in the arithmetic `W`.
pub(crate) struct Exact<W> {
    strategy: Strategy,
    /// Whether an enumeration is under way, which then has the threads and the progress bar.
    busy: bool,
    arithmetic: PhantomData<fn() -> W>,
}

impl<W> Exact<W> {
    pub(crate) fn new(strategy: Strategy) -> Self {
        Self { strategy, busy: false, arithmetic: PhantomData }
    }
}

impl<W> Clone for Exact<W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W> Copy for Exact<W> {}

impl<W: Weight> Dice for Exact<W> {
    type Pool = Known<W>;
    type Weight = W;

    fn build(
        machine: &mut Machine<Self>,
        making: &Making<Known<W>>,
        outline: Outline,
    ) -> Result<Known<W>, Diagnostic> {
        let meter = &machine.meter;
        let pool = match making {
            Making::Empty { size } => return Ok(Known::empty(*size)),
            Making::Fair { low, high } => one(Die::fair(*low, *high, meter)?),
            Making::Faces(faces) => one(Die::with_faces(faces)),
            Making::Repeat { count, die } => Pool::of(*count, die.total(meter)?.clone()),
            Making::Join(pools) => Pool::join(pools.iter().map(Known::pool)),
            Making::Negate(known) => known.pool().negated()?,
            Making::Clamp { pool, low, high } => pool.pool().clamped(*low, *high)?,
            Making::Reroll { pool, test, once } => {
                pool.pool().rerolled(|face| test.passes(face), *once)?
            }
            Making::Explode { pool, rules, compound } => {
                let rules = rules.iter().map(|(test, depth)| (|face| test.passes(face), *depth));
                pool.pool().exploded(rules, *compound, meter)?
            }
            Making::Keep(known, keep) => known.pool().keeping(*keep),
            Making::RepeatRandom { count, die } => {
                one(random_sum(count.total(meter)?, die.total(meter)?, meter)?)
            }
            Making::Binary(operator, left, right) => one(binary(*operator, left, right, meter)?),
            Making::Absolute(known) => one(known
                .total(meter)?
                .map(|value| value.checked_abs().ok_or(DiceError::Overflow))?),
            Making::Pick { pool, positions, order } => {
                one(pool.pool().pick(positions, *order, meter)?)
            }
            Making::Count(known, scoring) => {
                one(known.pool().score(&|face| scoring.score(face), meter)?)
            }
            Making::Find(known, pattern) => one(known.pool().find(*pattern, meter)?),
            Making::Matches(values, roll) => one(matches(values.pool(), roll.pool(), meter)?),
            Making::Choose { selector, cases } => {
                let mut mixture = Mixture::default();
                for ((_, weight), (_, case)) in selector.total(meter)?.outcomes().zip(cases) {
                    mixture.add_die(case.total(meter)?, weight)?;
                }
                one(mixture.finish()?)
            }
        };
        Ok(Known::new(pool, outline))
    }

    fn expand(machine: &mut Machine<Self>, call: Call<Known<W>>) -> Result<Known<W>, Diagnostic> {
        expand::expand(machine, call).map(Known::die)
    }

    fn exactly(_: &mut Machine<Self>, pool: &Known<W>) -> Result<Known<W>, Diagnostic> {
        Ok(pool.clone())
    }
}

fn one<W: Weight>(die: Die<W>) -> Pool<W> {
    Pool::of(1, Arc::new(die))
}

fn binary<W: Weight>(
    binary: Binary,
    left: &Term<Known<W>>,
    right: &Term<Known<W>>,
    meter: &Meter,
) -> Result<Die<W>, Diagnostic> {
    let (left, right) = match (left, right) {
        (Term::Dice(left), Term::Dice(right)) => (left.total(meter)?, right.total(meter)?),
        (Term::Dice(left), Term::Number(right)) => {
            return left.total(meter)?.map(|left| binary.apply(left, *right));
        }
        (Term::Number(left), Term::Dice(right)) => {
            return right.total(meter)?.map(|right| binary.apply(*left, right));
        }
        (Term::Number(left), Term::Number(right)) => {
            return binary.apply(*left, *right).map(Die::certain);
        }
    };
    let extreme = |order| {
        let both = Pool::join(&[left, right].map(|die| Pool::of(1, die.clone())));
        both.keeping(Keep::First(order, 1)).score(&|face| face, meter)
    };
    let truth = |die: &Die<W>| die.map(|value| Ok::<_, DiceError>((value != 0).into()));
    let large = left.values().len().min(right.values().len()) > 64;
    Ok(match binary {
        Binary::Add => left.plus(right, meter)?,
        Binary::Subtract if right.values()[0] > i64::MIN => {
            left.plus(&right.map(|value| Ok::<_, DiceError>(-value))?, meter)?
        }
        Binary::Compare(comparison) => {
            left.compare(right, |ordering| comparison.accepts(ordering).into())?
        }
        Binary::Highest if large => extreme(Order::HighestFirst)?,
        Binary::Lowest if large => extreme(Order::LowestFirst)?,
        Binary::And | Binary::Or => {
            truth(left)?.combine(&truth(right)?, meter, |a, b| binary.apply(a, b))?
        }
        _ => left.combine(right, meter, |left, right| binary.apply(left, right))?,
    })
}

/// The total of a random `count` of dice. Each sum builds on the one before.
fn random_sum<W: Weight>(count: &Die<W>, die: &Die<W>, meter: &Meter) -> Result<Die<W>, DiceError> {
    let mut counts: Vec<_> = count.outcomes().collect();
    counts.sort_by_key(|(count, _)| count.unsigned_abs());
    if let Some((most, _)) = counts.last() {
        die.admit_sum(most.unsigned_abs(), meter)?;
    }
    let (mut mixture, mut sum, mut summed) = (Mixture::default(), Die::certain(0), 0);
    for (done, (count, weight)) in (1..).zip(&counts) {
        sum = sum.plus(&die.sum_of(count.unsigned_abs() - summed, meter)?, meter)?;
        summed = count.unsigned_abs();
        match count {
            0.. => mixture.add_die(&sum, weight)?,
            _ => mixture.add_die(
                &sum.map(|value| value.checked_neg().ok_or(DiceError::Overflow))?,
                weight,
            )?,
        }
        meter.spend(sum.words())?;
        if sum.words() > 100_000 {
            meter.budget().progress(done * done, (counts.len() as u64).pow(2));
        }
    }
    mixture.finish()
}

/// `[count VALUES in ROLL]` with dice for both.
fn matches<W: Weight>(
    values: &Pool<W>,
    roll: &Pool<W>,
    meter: &Meter,
) -> Result<Die<W>, DiceError> {
    let rolls = Rolls::new(values, Order::LowestFirst, meter)?;
    let (mut mixture, mut cursor) = (Mixture::default(), rolls.at(0));
    loop {
        let (values, weight) = cursor.get();
        let scoring = Scoring::members(values);
        mixture.add_die(&roll.score(&|face| scoring.score(face), meter)?, weight)?;
        meter.spend(256)?;
        if cursor.advance() {
            return mixture.finish();
        }
    }
}
