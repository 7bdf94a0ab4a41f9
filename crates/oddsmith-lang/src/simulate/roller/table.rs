//! Rolling a pool die by die, so that dice can be rerolled, exploded, kept and dropped.

use std::cmp::Reverse;

use oddsmith_dice::{DiceError, Keep, MOST_SORTED_DICE, Order};

use super::{Rolled, Roller, checked, too_many_tries};
use crate::Diagnostic;
use crate::limits::MOST_TRIES;
use crate::making::{Making, Outlined};
use crate::simulate::recipe::{Method, Recipe};
use crate::simulate::throw::{Fate, Record, Throws};
use crate::value::sum;

/// One die of a pool, as it lies on the table.
#[derive(Clone)]
pub(super) struct Lying {
    pub(super) face: i64,
    /// Which of the pool's groups of like dice it is from.
    group: u32,
    throws: Throws,
}

impl Roller<'_, '_> {
    pub(super) fn pick(&mut self, pool: &Recipe, positions: &[i64], order: Order) -> Rolled {
        self.read(pool, |dice, record| {
            dice.sort_by_key(|die| Reverse(die.face));
            if order == Order::LowestFirst {
                dice.reverse();
            }
            if let Some(record) = record {
                let unpicked =
                    (1..).zip(&*dice).filter(|(position, _)| !positions.contains(position));
                unpicked.for_each(|(_, die)| record.discard(die.throws.clone(), Fate::Dropped));
            }
            let picked = positions
                .iter()
                .filter_map(|position| dice.get(usize::try_from(position.checked_sub(1)?).ok()?));
            sum(picked.map(|die| die.face))
        })
    }

    pub(super) fn faces(&mut self, pool: &Recipe) -> Result<Vec<i64>, Diagnostic> {
        self.read(pool, |dice, _| Ok(dice.iter().map(|die| die.face).collect()))
    }

    /// Rolls a pool, reads something off its dice, and clears them away.
    pub(super) fn read<T>(
        &mut self,
        pool: &Recipe,
        read: impl FnOnce(&mut [Lying], Option<&mut Record>) -> Result<T, DiceError>,
    ) -> Result<T, Diagnostic> {
        let start = self.table.len();
        self.lay_out(pool)?;
        let reading = read(&mut self.table[start..], self.record.as_mut())?;
        self.table.truncate(start);
        Ok(reading)
    }

    /// Rolls a pool's dice onto the table.
    fn lay_out(&mut self, pool: &Recipe) -> Result<(), Diagnostic> {
        let start = self.table.len();
        self.within(pool, |roller| match pool.method() {
            Method::Made(Making::Join(pools)) => {
                let mut groups = 0;
                for pool in pools {
                    let start = roller.table.len();
                    roller.lay_out(pool)?;
                    roller.table[start..].iter_mut().for_each(|die| die.group += groups);
                    groups += pool.outline().groups;
                }
                Ok(())
            }
            Method::Made(Making::Keep(pool, keep)) => {
                roller.lay_out(pool)?;
                roller.keep(start, *keep);
                Ok(())
            }
            Method::Made(step) if let Some(pool) = step.changed_die_by_die() => {
                roller.lay_out(pool)?;
                for at in start..roller.table.len() {
                    roller.table[at] = roller.change(roller.table[at].clone(), step, pool)?;
                }
                Ok(())
            }
            Method::Made(Making::Repeat { count, die }) => roller.lay_out_alike(*count, die),
            _ => roller.lay_out_alike(1, pool),
        })
    }

    fn lay_out_alike(&mut self, count: u64, die: &Recipe) -> Result<(), Diagnostic> {
        if count > MOST_SORTED_DICE {
            return Err(DiceError::TooManyDice.into());
        }
        if let Some(plain) = die.plain().filter(|plain| plain.is_single() && self.record.is_none())
        {
            plain.roll(count as usize, &mut self.stream, |face| {
                self.table.push(Lying { face, group: 0, throws: 0..0 })
            });
            self.machine.meter.spend(count as usize)?;
            return Ok(());
        }
        for _ in 0..count {
            let die = self.throw(die)?;
            self.put(die)?;
        }
        Ok(())
    }

    #[inline]
    fn throw(&mut self, die: &Recipe) -> Result<Lying, Diagnostic> {
        let first = self.throws();
        self.machine.meter.spend(die.plain().map_or(1, |plain| plain.count))?;
        Ok(Lying { face: self.total(die)?, group: 0, throws: first..self.throws() })
    }

    #[inline]
    fn put(&mut self, die: Lying) -> Result<(), DiceError> {
        self.table.push(die);
        if self.table.len() as u64 > 10 * MOST_SORTED_DICE {
            Err(DiceError::TooManyDice)
        } else {
            Ok(())
        }
    }

    /// Takes away those of the dice from `start` on that aren't kept.
    fn keep(&mut self, start: usize, keep: Keep) {
        let dice = &mut self.table[start..];
        dice.sort_by_key(|die| Reverse(die.face));
        let window = Keep::window(&[keep], dice.len() as u64);
        let (first, end) = (window.start as usize, window.end as usize);
        if let Some(record) = &mut self.record {
            let dropped = dice[..first].iter().chain(&dice[end..]);
            dropped.for_each(|die| record.discard(die.throws.clone(), Fate::Dropped));
        }
        self.table.truncate(start + end);
        self.table.drain(start..start + first);
    }

    /// Applies a `step` to one die of `pool`. Dice that join the pool go on the table.
    fn change(
        &mut self,
        mut die: Lying,
        step: &Making<Recipe>,
        pool: &Recipe,
    ) -> Result<Lying, Diagnostic> {
        match *step {
            Making::Clamp { low, high, .. } if (low..=high).contains(&die.face) => {}
            Making::Clamp { low, high, .. } => {
                die.face = die.face.clamp(low, high);
                self.record
                    .iter_mut()
                    .for_each(|record| record.change(die.throws.clone(), die.face));
            }
            Making::Reroll { test, once, .. } => {
                let mut tries = 0;
                while test.passes(die.face) && !(once && tries > 0) {
                    tries += 1;
                    if tries > MOST_TRIES {
                        return Err(too_many_tries("a face that stands"));
                    }
                    self.reject(die.throws);
                    die = self.fresh(pool, die.group)?;
                }
            }
            Making::Explode { ref rules, compound, .. } => {
                let ((test, depth), mut last) = (rules[die.group as usize], die.clone());
                for _ in 0..depth {
                    if !test.passes(last.face) {
                        break;
                    }
                    if let Some(record) = &mut self.record {
                        record.explode(last.throws.clone());
                    }
                    last = self.fresh(pool, die.group)?;
                    if compound {
                        die.face = checked(die.face.checked_add(last.face))?;
                        self.record
                            .iter_mut()
                            .for_each(|record| record.attach(last.throws.clone(), &die.throws));
                    } else {
                        self.put(last.clone())?;
                    }
                }
            }
            _ => die.face = checked(die.face.checked_neg())?,
        }
        Ok(die)
    }

    /// One more die of this `group` of an untrimmed pool.
    fn fresh(&mut self, pool: &Recipe, group: u32) -> Result<Lying, Diagnostic> {
        let die = self.within(pool, |roller| match pool.method() {
            Method::Made(Making::Join(pools)) => {
                let (mut index, mut group) = (0, group);
                while let Some(later) = group.checked_sub(pools[index].outline().groups) {
                    (index, group) = (index + 1, later);
                }
                roller.fresh(&pools[index], group)
            }
            Method::Made(Making::Explode { pool, compound: false, .. }) => {
                roller.fresh(pool, group)
            }
            Method::Made(step) if let Some(pool) = step.changed_die_by_die() => {
                let die = roller.fresh(pool, group)?;
                roller.change(die, step, pool)
            }
            Method::Made(Making::Repeat { die, .. }) => roller.throw(die),
            _ => roller.throw(pool),
        })?;
        Ok(Lying { group, ..die })
    }
}
