//! Rolling a pool die by die, so that dice can be rerolled, exploded, kept and dropped.

use std::cmp::Reverse;

use oddsmith_dice::{DiceError, Keep, MOST_SORTED_DICE, Order};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Roller, too_many_tries};
use crate::diagnostic::Result;
use crate::limits::MOST_TRIES;
use crate::ops::{Arithmetic, Change, Dice, DiceOp, Statistic};
use crate::simulate::recipe::{Procedure, Recipe};
use crate::simulate::throw::{Fate, Throws};

/// One die of a pool, as it lies on the table.
#[derive(Clone)]
pub(super) struct Lying {
    face: i64,
    /// Which of the pool's groups of like dice it is from.
    group: u32,
    throws: Throws,
}

impl Roller<'_, '_> {
    /// Rolls a pool, reads a statistic off its dice, and clears them away.
    pub(super) fn read(
        &mut self,
        pool: &Recipe,
        statistic: &Statistic,
        order: Order,
    ) -> Result<i64> {
        let start = self.lay_out(pool)?;
        if let Some(positions) = statistic.positions() {
            self.sort(start);
            let dice = &mut self.table[start..];
            if order == Order::LowestFirst {
                dice.reverse();
            }
            if let Some(record) = &mut self.record {
                let unpicked = (1..).zip(&*dice).filter(|(at, _)| !positions.contains(at));
                unpicked.for_each(|(_, die)| record.discard(die.throws.clone(), Fate::Dropped));
            }
        }
        self.faces.clear();
        self.faces.extend(self.table[start..].iter().map(|die| die.face));
        self.table.truncate(start);
        statistic.of_any(&self.machine.cx.codebook, &self.faces)
    }

    /// Puts the dice from `start` on highest first.
    #[inline]
    fn sort(&mut self, start: usize) {
        let (dice, codebook) = (&mut self.table[start..], &self.machine.cx.codebook);
        match codebook.has_amounts() {
            true => dice.sort_by(|a, b| codebook.compare(b.face, a.face)),
            false => dice.sort_by_key(|die| Reverse(die.face)),
        }
    }

    pub(super) fn faces(&mut self, pool: &Dice) -> Result<Vec<i64>> {
        let start = self.lay_out(Recipe::of(pool))?;
        Ok(self.table.drain(start..).map(|die| die.face).collect())
    }

    /// Rolls a pool's dice onto the table, and says where they start.
    fn lay_out(&mut self, pool: &Recipe) -> Result<usize> {
        let start = self.table.len();
        self.within(pool, |roller| {
            match Makeup::of(pool) {
                Makeup::Alike(count, die) => roller.lay_out_alike(count, die)?,
                Makeup::Varying(count, _) => {
                    let count = roller.count(count)?;
                    for _ in 0..count.unsigned_abs() {
                        let die = roller.fresh(pool, (count < 0).into())?;
                        roller.put(die)?;
                    }
                }
                Makeup::Dealt(op, count, cards) => roller.deal(op, count as usize, cards)?,
                Makeup::Joined(pools) => {
                    let mut groups = 0;
                    for pool in pools {
                        let start = roller.lay_out(Recipe::of(pool))?;
                        roller.table[start..].iter_mut().for_each(|die| die.group += groups);
                        groups += pool.outline().groups;
                    }
                }
                Makeup::Changed(pool, change) => {
                    for at in roller.lay_out(pool)?..roller.table.len() {
                        roller.table[at] = roller.change(roller.table[at].clone(), change, pool)?;
                    }
                }
                Makeup::Kept(pool, keep) => {
                    roller.lay_out(pool)?;
                    roller.keep(start, keep);
                }
            }
            Ok(start)
        })
    }

    fn lay_out_alike(&mut self, count: u64, die: &Recipe) -> Result<()> {
        if count > MOST_SORTED_DICE {
            return Err(DiceError::TooManyDice.into());
        }
        if let Some(fair) =
            die.fair.as_ref().filter(|fair| fair.is_single() && self.record.is_none())
        {
            fair.roll(count as usize, &mut self.stream, |face| {
                self.table.push(Lying { face, group: 0, throws: 0..0 })
            });
            self.machine.cx.meter.spend(count as usize)?;
            return Ok(());
        }
        for _ in 0..count {
            let die = self.throw(die)?;
            self.put(die)?;
        }
        Ok(())
    }

    /// The start of a Fisher and Yates shuffle, which only notes the cards that it has moved.
    fn deal(&mut self, hand: &DiceOp, count: usize, cards: &[i64]) -> Result<()> {
        let mut moved = FxHashMap::with_capacity_and_hasher(count, FxBuildHasher);
        for dealt in 0..count {
            let picked = dealt + self.stream.below((cards.len() - dealt) as u64) as usize;
            let top = moved.get(&dealt).copied().unwrap_or(cards[dealt]);
            let (face, first) = (moved.insert(picked, top).unwrap_or(cards[picked]), self.throws());
            self.thrown(hand, face);
            self.put(Lying { face, group: 0, throws: first..self.throws() })?;
        }
        Ok(self.machine.cx.meter.spend(8 * count)?)
    }

    #[inline]
    fn throw(&mut self, die: &Recipe) -> Result<Lying> {
        let first = self.throws();
        self.machine.cx.meter.spend(die.fair.as_ref().map_or(1, |fair| fair.count))?;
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
        self.sort(start);
        let dice = &mut self.table[start..];
        let window = Keep::window(&[keep], dice.len() as u64);
        let (first, end) = (window.start as usize, window.end as usize);
        if let Some(record) = &mut self.record {
            let dropped = dice[..first].iter().chain(&dice[end..]);
            dropped.for_each(|die| record.discard(die.throws.clone(), Fate::Dropped));
        }
        self.table.truncate(start + end);
        self.table.drain(start..start + first);
    }

    /// Changes one die of `pool`. Dice that join the pool go on the table.
    fn change(&mut self, mut die: Lying, change: &Change, pool: &Recipe) -> Result<Lying> {
        let (codebook, rolls_again) = (
            &self.machine.cx.codebook,
            matches!(change, Change::Reroll { .. } | Change::Explode { .. }),
        );
        let face = if rolls_again && !codebook.is_used() {
            die.face
        } else {
            change.of(codebook, die.face)?
        };
        match *change {
            Change::Negate | Change::Field(_) | Change::Wrap(_) => die.face = face,
            Change::Clamp(..) if face == die.face => {}
            Change::Clamp(..) => {
                die.face = face;
                if let Some(record) = &mut self.record {
                    record.change(die.throws.clone(), codebook.outcome(face));
                }
            }
            Change::Reroll { test, once } => {
                let mut tries = 0;
                while test.passes_in(&self.machine.cx.codebook, die.face) && !(once && tries > 0) {
                    tries += 1;
                    if tries > MOST_TRIES {
                        return Err(too_many_tries("a face that stands"));
                    }
                    self.reject(die.throws);
                    die = self.fresh(pool, die.group)?;
                }
            }
            Change::Explode { ref rules, compound, .. } => {
                let ((test, depth), mut last) = (rules[die.group as usize], die.clone());
                for _ in 0..depth {
                    if !test.passes_in(&self.machine.cx.codebook, last.face) {
                        break;
                    }
                    self.note(|record| record.explode(last.throws));
                    last = self.fresh(pool, die.group)?;
                    if compound {
                        die.face = Arithmetic::Add.of_any(
                            &self.machine.cx.codebook,
                            die.face,
                            last.face,
                        )?;
                        self.note(|record| record.attach(last.throws.clone(), &die.throws));
                    } else {
                        self.put(last.clone())?;
                    }
                }
            }
        }
        Ok(die)
    }

    /// One more die of this `group` of a pool.
    fn fresh(&mut self, pool: &Recipe, group: u32) -> Result<Lying> {
        let die = self.within(pool, |roller| match Makeup::of(pool) {
            Makeup::Varying(_, die) if group == 1 => {
                let die = roller.throw(die)?;
                roller.change(die, &Change::Negate, pool)
            }
            Makeup::Alike(_, die) | Makeup::Varying(_, die) => roller.throw(die),
            Makeup::Joined(pools) => {
                let (mut index, mut group) = (0, group);
                while let Some(later) = group.checked_sub(pools[index].outline().groups) {
                    (index, group) = (index + 1, later);
                }
                roller.fresh(Recipe::of(&pools[index]), group)
            }
            Makeup::Changed(pool, Change::Explode { compound: false, .. }) => {
                roller.fresh(pool, group)
            }
            Makeup::Changed(pool, change) => {
                let die = roller.fresh(pool, group)?;
                roller.change(die, change, pool)
            }
            Makeup::Kept(..) | Makeup::Dealt(..) => {
                unreachable!("neither cards nor what is left of a pool are rerolled or exploded")
            }
        })?;
        Ok(Lying { group, ..die })
    }
}

/// What the dice of a pool are.
enum Makeup<'a> {
    Alike(u64, &'a Recipe),
    Varying(&'a Recipe, &'a Recipe),
    Dealt(&'a DiceOp, u64, &'a [i64]),
    Joined(&'a [Dice]),
    Changed(&'a Recipe, &'a Change),
    Kept(&'a Recipe, Keep),
}

impl<'a> Makeup<'a> {
    #[inline(always)]
    fn of(pool: &'a Recipe) -> Self {
        let Procedure::Made(op) = &pool.procedure else { return Self::Alike(1, pool) };
        match op {
            DiceOp::Repeat(count, die) => Self::Alike(*count, Recipe::of(die)),
            DiceOp::Varying(count, die) => Self::Varying(Recipe::of(count), Recipe::of(die)),
            DiceOp::Hand(count, cards) => Self::Dealt(op, *count, cards),
            DiceOp::Join(pools) => Self::Joined(pools),
            DiceOp::EachDie(pool, change) => Self::Changed(Recipe::of(pool), change),
            DiceOp::Keep(pool, keep) => Self::Kept(Recipe::of(pool), *keep),
            DiceOp::Empty(_)
            | DiceOp::Fair(..)
            | DiceOp::Faces(_)
            | DiceOp::StandIn(_)
            | DiceOp::RepeatRandom(..)
            | DiceOp::Arithmetic(..)
            | DiceOp::Read(..)
            | DiceOp::Matches(..)
            | DiceOp::Switch(..)
            | DiceOp::Weighted(_) => Self::Alike(1, pool),
        }
    }
}
