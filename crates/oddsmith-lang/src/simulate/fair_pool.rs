//! Like, fair dice of which some ranks count. Most recipes end in these, so they are rolled without
//! the general machinery.

use std::ops::Range;

use oddsmith_dice::{FairDie, Keep, Stream};

use crate::ops::{Dice, DiceOp};

/// The most dice that are sorted here.
const MOST_SORTED: usize = 16;
/// With no more than these, no total overflows.
const MOST_DICE: u64 = 1024;
const MOST_SIDES: u64 = 1 << 48;

#[derive(Clone)]
pub(super) struct FairPool {
    pub(super) count: usize,
    low: i64,
    die: FairDie,
    /// Ranks, from 0 for the highest.
    kept: Range<usize>,
}

impl FairPool {
    /// What an operation makes, given which of its parts are `fair` pools.
    pub(super) fn of(op: &DiceOp, fair: fn(&Dice) -> Option<&Self>) -> Option<Self> {
        match op {
            &DiceOp::Fair(low, high)
                if low.unsigned_abs().max(high.unsigned_abs()) < MOST_SIDES =>
            {
                Some(Self { count: 1, low, die: FairDie::new(high.abs_diff(low) + 1), kept: 0..1 })
            }
            DiceOp::StandIn(_) => Self::of(&DiceOp::Fair(0, 0), fair),
            DiceOp::Repeat(1, die) => fair(die).cloned(),
            &DiceOp::Repeat(count @ ..=MOST_DICE, ref die) => {
                let die = fair(die).filter(|die| die.is_single())?;
                Some(Self { count: count as usize, kept: 0..count as usize, ..*die })
            }
            DiceOp::Keep(pool, keep) => {
                // A total of fair dice is one die, and keeping doesn't look inside it.
                let is_its_dice = |fair: &&Self| pool.outline().sizes.1 == fair.kept.len() as u64;
                let fair =
                    fair(pool).filter(is_its_dice).filter(|fair| fair.count <= MOST_SORTED)?;
                let (window, start) =
                    (Keep::window(&[*keep], fair.kept.len() as u64), fair.kept.start);
                Some(Self {
                    kept: start + window.start as usize..start + window.end as usize,
                    ..*fair
                })
            }
            _ => None,
        }
    }

    /// Whether `NdS` is one, for this `count` and these `sides`.
    #[inline]
    pub(super) fn suits(count: i64, sides: i64) -> bool {
        (1..=MOST_DICE as i64).contains(&count) && (1..MOST_SIDES as i64).contains(&sides)
    }

    /// Whether it is one die, and kept.
    pub(super) fn is_single(&self) -> bool {
        self.count == 1 && self.kept == (0..1)
    }

    /// Rolls so many dice like its own.
    #[inline(always)]
    pub(super) fn roll(&self, count: usize, stream: &mut Stream, mut take: impl FnMut(i64)) {
        self.die.roll(count, stream, |face| take(self.low + face as i64));
    }

    /// Rolls its dice and adds up those that are kept.
    #[inline]
    pub(super) fn total(&self, stream: &mut Stream) -> i64 {
        if self.kept.start > 1 || self.kept.end + 1 < self.count {
            return self.sorted_total(stream);
        }
        let (mut sum, mut highest, mut lowest) = (0, i64::MIN, i64::MAX);
        self.roll(self.count, stream, |face| {
            (sum, highest, lowest) = (sum + face, highest.max(face), lowest.min(face))
        });
        sum - if self.kept.start > 0 { highest } else { 0 }
            - if self.kept.end < self.count { lowest } else { 0 }
    }

    /// An insertion sort without branches, which random dice would defeat.
    fn sorted_total(&self, stream: &mut Stream) -> i64 {
        let mut best = [i64::MIN; MOST_SORTED];
        self.roll(self.count, stream, |mut face| {
            for higher in &mut best[..self.kept.end] {
                (*higher, face) = (face.max(*higher), face.min(*higher));
            }
        });
        best[self.kept.clone()].iter().sum()
    }
}
