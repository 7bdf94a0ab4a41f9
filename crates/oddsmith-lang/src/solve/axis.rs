//! The ways that one roll can fall.

use oddsmith_dice::{Order, Pool, Rolls, Weight};

use super::Distribution;
use super::codes::Ranking;
use crate::diagnostic::Result;
use crate::ops::{Context, Kind};
use crate::vm::{Slot, Wanted};

pub(super) struct Axis<W> {
    pub(super) rolls: Rolls<W>,
    kind: Kind,
    /// Records and fractions don't sort as their codes do, so their rolls are of ranks.
    ranking: Option<Ranking>,
}

impl<W: Weight> Axis<W> {
    pub(super) fn new(
        Wanted { kind, dice, .. }: &Wanted,
        order: Order,
        cx: &Context,
    ) -> Result<Self> {
        let (dice, meter) = (Distribution::<W>::of(dice), &cx.meter);
        let (rolls, ranking) = match kind {
            Kind::Sequence if dice.has_amounts() => {
                let (pool, ranking) = Ranking::of(&dice.pool, &cx.codebook)?;
                (Rolls::new(&pool, order, meter)?, Some(ranking))
            }
            Kind::Sequence => (Rolls::new(&dice.pool, order, meter)?, None),
            _ => (Rolls::new(&Pool::of(1, dice.total(meter)?.clone()), order, meter)?, None),
        };
        Ok(Self { rolls, kind: *kind, ranking })
    }

    /// Puts one of its rolls in a slot. Copies of the last roll linger in registers, but the storage
    /// of the one before, which is `spare`, is free.
    #[inline(always)]
    pub(super) fn fill(&self, slot: &mut Slot, roll: &[i64], spare: &mut Slot) {
        if self.kind == Kind::Sequence { self.list(slot, roll, spare) } else { slot.set(roll[0]) }
    }

    fn list(&self, slot: &mut Slot, roll: &[i64], spare: &mut Slot) {
        std::mem::swap(slot, spare);
        match &self.ranking {
            Some(ranking) => slot.refill(&Vec::from_iter(roll.iter().map(|it| ranking.face(*it)))),
            None => slot.refill(roll),
        }
    }
}
