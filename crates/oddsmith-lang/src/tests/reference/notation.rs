//! Table notation.

use oddsmith_dice::Order::HighestFirst;

use super::value::Heap;
use super::value::Value::{self, Empty, Pool};
use super::{Chances, Interpreter, Mistake, Result, outcomes};
use crate::ops::{Comparison, Suffix};

impl Interpreter<'_> {
    pub(super) fn suffix(&self, suffix: Suffix, pool: &Value, amounts: &[Value]) -> Result<Value> {
        let heaps = match pool {
            Pool(heaps) => heaps,
            Empty(_) => return Ok(pool.clone()),
            _ => return Err(Mistake),
        };
        let amounts = amounts.iter().map(Value::number).collect::<Result<Vec<_>>>()?;
        let passes = |face: i64, how, index: usize| passes(how, face, amounts[index]);
        let each_heap = |change: &dyn Fn(&Heap, &Chances<i64>) -> Result<Heap>| {
            let change = |heap: &Heap| change(heap, heap.die.as_ref().ok_or(Mistake)?);
            heaps.iter().map(|heap| heap.as_thrown(&change)).collect::<Result<_>>().map(Pool)
        };
        let pool = pool.as_thrown()?;
        let stays = |face: i64| Chances::even([face]);
        match suffix {
            Suffix::Minimum => {
                each_heap(&|it, _| Ok(it.each_die(&|face| stays(amounts[0].max(*face)))))
            }
            Suffix::Maximum => {
                each_heap(&|it, _| Ok(it.each_die(&|face| stays(amounts[0].min(*face)))))
            }
            Suffix::Reroll { once, test } => each_heap(&|heap, die| {
                let again = die.given(|face| once || !passes(*face, test, 0));
                let reroll =
                    |&face: &i64| if passes(face, test, 0) { again.clone() } else { stays(face) };
                if again.0.is_empty() { Err(Mistake) } else { Ok(heap.each_die(&reroll)) }
            }),
            Suffix::Explode { test, compound } => each_heap(&|heap, die| {
                let explodes = |face| test.map_or(Some(face) == top(die), |it| passes(face, it, 0));
                let rolls = explosion(die, &explodes, self.explode_depth);
                match compound {
                    _ if die.0.keys().all(|face| explodes(*face)) => Err(Mistake),
                    _ if heap.rolls.0.keys().any(|roll| roll.len() > 1) => Err(Mistake),
                    true => Ok(Heap::of(rolls.map(|throws| throws.iter().sum()))),
                    false => Ok(Heap { rolls, die: Some(die.clone()), cases: None }),
                }
            }),
            Suffix::Keep(order) | Suffix::Drop(order) => {
                let rolls = pool.rolls(order == HighestFirst).map(|roll| {
                    let (first, rest) = roll.split_at(roll.len().min(amounts[0].max(0) as usize));
                    if let Suffix::Keep(_) = suffix { first.to_vec() } else { rest.to_vec() }
                });
                Ok(Pool(vec![Heap { rolls, die: None, cases: None }]))
            }
            Suffix::Count { success, failure } => {
                let score = |&face: &i64| {
                    i64::from(passes(face, success, 0))
                        - i64::from(failure.is_some_and(|it| passes(face, it, 1)))
                };
                Ok(Value::die(pool.rolls(true).map(|roll| roll.iter().map(score).sum())))
            }
        }
    }
}

pub(super) fn top(die: &Chances<i64>) -> Option<i64> {
    die.0.keys().max().copied()
}

/// The throws of one die, with so many `extra` at most.
pub(super) fn explosion(
    die: &Chances<i64>,
    explodes: &dyn Fn(i64) -> bool,
    extra: i64,
) -> Chances<Vec<i64>> {
    die.then(|&face| match extra > 0 && explodes(face) {
        true => explosion(die, explodes, extra - 1).map(|later| [&[face], &later[..]].concat()),
        false => Chances::even([vec![face]]),
    })
}

fn passes(comparison: Comparison, face: i64, amount: i64) -> bool {
    let (face, amount) = (outcomes::compare(&face, &amount) as i8, 0);
    match comparison {
        Comparison::Less => face < amount,
        Comparison::AtMost => face <= amount,
        Comparison::Equal => face == amount,
        Comparison::Unequal => face != amount,
        Comparison::AtLeast => face >= amount,
        Comparison::Greater => face > amount,
    }
}
