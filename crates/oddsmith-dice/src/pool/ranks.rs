//! Choosing dice by their place in a sorted roll.

use std::ops::Range;

/// Which end of a roll comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Order {
    /// Descending.
    #[default]
    HighestFirst,
    /// Ascending.
    LowestFirst,
}

impl Order {
    /// The other one.
    pub fn reversed(self) -> Self {
        match self {
            Self::HighestFirst => Self::LowestFirst,
            Self::LowestFirst => Self::HighestFirst,
        }
    }

    /// Sorts a roll this way.
    pub fn sort(self, roll: &mut [i64]) {
        match self {
            Self::HighestFirst => roll.sort_unstable_by(|a, b| b.cmp(a)),
            Self::LowestFirst => roll.sort_unstable(),
        }
    }
}

/// One step of keeping or dropping dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keep {
    /// Keep so many from this end.
    First(Order, u64),
    /// Drop so many from this end.
    AllBut(Order, u64),
    /// Keep so many from the middle, leaning towards this end if the rest don't split evenly.
    Middle(Order, u64),
}

impl Keep {
    /// The ranks, from 0 for the highest, that `keeps` in turn leave of so many `dice`.
    #[inline]
    pub fn window(keeps: &[Self], dice: u64) -> Range<u64> {
        keeps.iter().fold(0..dice, |window, keep| {
            let size = window.end - window.start;
            let (order, before, after) = match *keep {
                Self::First(order, count) => (order, 0, size.saturating_sub(count)),
                Self::AllBut(order, count) => (order, count.min(size), 0),
                Self::Middle(order, count) => {
                    let dropped = size.saturating_sub(count);
                    (order, dropped / 2, dropped.div_ceil(2))
                }
            };
            match order {
                Order::HighestFirst => window.start + before..window.end - after,
                Order::LowestFirst => window.start + after..window.end - before,
            }
        })
    }

    /// The step that keeps the same dice once their faces are negated.
    pub(super) fn mirrored(self) -> Self {
        match self {
            Self::First(order, count) => Self::First(order.reversed(), count),
            Self::AllBut(order, count) => Self::AllBut(order.reversed(), count),
            Self::Middle(order, count) => Self::Middle(order.reversed(), count),
        }
    }
}

/// How many times each rank of a sorted roll counts.
#[derive(Clone, Debug)]
pub enum Ranks {
    /// These, once each.
    Window(Range<u32>),
    /// These, ascending, once for each time that they are listed.
    Listed(Vec<u32>),
}

impl Ranks {
    /// How many times the ranks in `range` count, in all.
    #[inline]
    pub fn within(&self, range: Range<u32>) -> i64 {
        match self {
            Self::Window(window) => {
                window.end.min(range.end).saturating_sub(window.start.max(range.start)).into()
            }
            Self::Listed(ranks) => {
                let before = |end: u32| ranks.partition_point(|rank| *rank < end) as i64;
                before(range.end) - before(range.start)
            }
        }
    }

    /// How many dice must be revealed to know all that count.
    pub fn reach(&self) -> u32 {
        match self {
            Self::Window(window) if window.is_empty() => 0,
            Self::Window(window) => window.end,
            Self::Listed(ranks) => ranks.last().map_or(0, |last| last + 1),
        }
    }
}

/// The dice that show one face.
#[derive(Clone, Debug)]
pub struct Shown {
    /// The face.
    pub face: i64,
    /// Whether it is next to the face before it in the sweep.
    pub consecutive: bool,
    /// The dice's ranks in the order of the sweep, if there are any.
    pub ranks: Range<u32>,
}
