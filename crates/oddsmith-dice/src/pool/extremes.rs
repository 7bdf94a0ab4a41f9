//! Rolling a pool die by die, and remembering only its few highest or lowest.
//!
//! A sweep over the faces costs the cube of the dice that count, and needs each number of dice that
//! explosions can come to on its own. Where only a few are dropped, or only a few are kept, this way
//! costs `rolls × faces × sets of extremes` vector operations.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::rolls::multisets;
use super::{Dice, Group, Keep, Like, Order, Pool};
use crate::histogram::Histogram;
use crate::meter::{MOST_SORTED_DICE, admit_bits};
use crate::{DiceError, Die, Meter, Mixture, Weight};

/// So many of the highest dice, and of the lowest.
#[derive(Clone, Copy)]
pub(super) struct Extremes {
    high: usize,
    low: usize,
}

/// For each set of extremes, lowest first: the weight of each total of the dice between them.
type Totals<W> = IndexMap<Vec<i64>, Histogram<W>, FxBuildHasher>;

impl<W: Weight> Pool<W> {
    /// The extremes that it drops, if that is all it does and they are few.
    pub(super) fn few_dropped(&self) -> Option<Extremes> {
        let (fewest, most) = self.rolled();
        let only_drops = self.keeps.iter().all(|keep| matches!(keep, Keep::AllBut(..)));
        let window = Some(Keep::window(&self.keeps, most))
            .filter(|it| !it.is_empty() && (only_drops || fewest == most))?;
        let reach = window.end.min(most - window.start) as f64;
        // A sweep takes a step for each pair of counts up to its reach.
        let limit = if fewest == most { reach * reach / 4.0 / most as f64 } else { self.lengths() };
        Some(Extremes { high: window.start as usize, low: (most - window.end) as usize })
            .filter(|it| self.sets_of(*it) < limit)
    }

    /// The extremes that it starts by keeping, if they are few beside its explosions.
    pub(super) fn few_kept(&self) -> Option<Extremes> {
        let extremes = match *self.keeps.first()? {
            Keep::First(Order::HighestFirst, count) => {
                Extremes { high: count.try_into().ok()?, low: 0 }
            }
            Keep::First(Order::LowestFirst, count) => {
                Extremes { high: 0, low: count.try_into().ok()? }
            }
            Keep::AllBut(..) | Keep::Middle(..) => return None,
        };
        (self.sets_of(extremes) < self.lengths()).then_some(extremes)
    }

    /// Roughly how many handfuls its explosions make, less what this way costs more for each state.
    fn lengths(&self) -> f64 {
        let lengths = |group: &Group<W>| match group {
            Group::Exploding { count, explosion } => {
                (*count as f64).powi(2) * explosion.most_dice() as f64 / 2.0
            }
            _ => 1.0,
        };
        self.groups.iter().map(lengths).product::<f64>() / 4.0
    }

    /// How many sets the `extremes` can be. There is no end to them if it can't be rolled die by die.
    fn sets_of(&self, Extremes { high, low }: Extremes) -> f64 {
        let is_plain =
            |group: &Group<W>| matches!(group, Group::Alike { .. } | Group::Exploding { .. });
        let is_modest = self.rolled().0 <= MOST_SORTED_DICE && high.max(low) < 1000;
        if is_modest && self.groups.iter().all(is_plain) {
            multisets(high + low, self.faces().len())
        } else {
            f64::INFINITY
        }
    }

    /// The sum of `score(face)` over all but the `extremes`.
    pub(super) fn score_between(
        &self,
        extremes: Extremes,
        score: &dyn Fn(i64) -> i64,
        meter: &Meter,
    ) -> Result<Die<W>, DiceError> {
        let mut all = Histogram::default();
        for totals in self.roll_each(extremes, score, meter)?.values() {
            all.add_shifted(totals, 0, &W::of(1))?;
        }
        Mixture::from(all).finish()
    }

    /// Each set that the `extremes` can be, as dice that are sure to show its faces.
    pub(super) fn rolls_of(
        &self,
        extremes: Extremes,
        meter: &Meter,
    ) -> Result<Vec<(Dice<W>, W)>, DiceError> {
        let certain = |run: &[i64]| Like::dice(run.len() as u64, Arc::new(Die::certain(run[0])));
        let rolls = self.roll_each(extremes, &|_| 0, meter)?.into_iter();
        Ok(rolls
            .map(|(roll, it)| {
                (roll.chunk_by(i64::eq).map(certain).collect(), it.into_columns().1.remove(0))
            })
            .collect())
    }

    fn roll_each(
        &self,
        extremes: Extremes,
        score: &dyn Fn(i64) -> i64,
        meter: &Meter,
    ) -> Result<Totals<W>, DiceError> {
        let (mut totals, mut bits) = (Totals::default(), 0);
        totals.entry(Vec::new()).or_default().add(0, &W::of(1))?;
        for group in &self.groups {
            let (count, longest, (rolls, whole)) = match group {
                Group::Alike { count, die } => (
                    *count,
                    1,
                    (
                        die.outcomes().map(|(face, it)| (face, false, it.clone())).collect(),
                        die.total().clone(),
                    ),
                ),
                Group::Exploding { count, explosion } => {
                    (*count, explosion.most_dice(), explosion.rolls()?)
                }
                _ => unreachable!("its sets were counted"),
            };
            bits += whole.bits().saturating_sub(1).saturating_mul(count * longest);
            admit_bits(bits)?;
            for _ in 0..count {
                let mut rolling = std::mem::take(&mut totals);
                for unmade in (0..longest as u32).rev() {
                    let (mut again, settled) = (Totals::default(), W::settle(unmade, &whole));
                    for (held, sums) in &rolling {
                        for (face, goes_again, weight) in &rolls {
                            let (held, between) = extremes.after(held, *face);
                            let (next, weight) = match *goes_again && unmade > 0 {
                                true => (&mut again, weight.clone()),
                                false => (&mut totals, weight.times(&settled)),
                            };
                            next.entry(held).or_default().add_shifted(
                                sums,
                                between.map_or(0, score),
                                &weight,
                            )?;
                        }
                        meter.spend(rolls.len() * (32 + sums.size() * (1 + bits as usize / 16)))?;
                    }
                    rolling = again;
                }
            }
        }
        Ok(totals)
    }
}

impl Extremes {
    /// Those that are `held` once one more die shows `face`, and the die that then lies between them.
    fn after(self, held: &[i64], face: i64) -> (Vec<i64>, Option<i64>) {
        let (lower, higher) = held.split_at(held.partition_point(|it| *it < face));
        let mut held = [lower, &[face], higher].concat();
        let between = (held.len() > self.low + self.high).then(|| held.remove(self.low));
        (held, between)
    }
}
