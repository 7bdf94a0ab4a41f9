//! What stands in for a roll that is not yet known, and the facts that can be asked of one.

use indexmap::IndexSet;
use oddsmith_dice::{DiceError, Pattern};
use rustc_hash::FxBuildHasher;

use crate::compile::Register;
use crate::making::Scoring;
use crate::value::{Sequence, Value, member, pick, sum};

/// An index into [`Hiding::facts`].
pub(crate) type FactId = u32;

/// What stands in a register for a roll, or for a number read from one. A source is the index of
/// a parameter among those that the call expands over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Hidden {
    Roll {
        source: u8,
        reversed: bool,
    },
    /// A roll whose total has been told.
    Summed {
        source: u8,
        reversed: bool,
        total: i64,
    },
    /// A fact, plus a number that has been added to it.
    Pending(FactId, i32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fact {
    pub(crate) source: u8,
    pub(crate) reading: Reading,
    /// Any larger answer may be given as this.
    pub(crate) cap: i64,
}

/// A number that can be read from a sorted roll.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reading {
    Total,
    Count(Scoring),
    Position(i64),
    Positions(Sequence),
    Pattern(Pattern),
}

impl Reading {
    pub(crate) fn of(&self, roll: &[i64]) -> Result<i64, DiceError> {
        match self {
            Self::Total => sum(roll.iter().copied()),
            Self::Count(scoring) => Ok(scoring.count(roll)),
            Self::Position(position) => Ok(member(roll, *position)),
            Self::Positions(positions) => pick(roll, positions),
            Self::Pattern(pattern) => Ok(pattern.in_roll(roll)),
        }
    }
}

/// The rolls hidden from a frame, and all that it has wanted to know of them.
#[derive(Debug, Default)]
pub(crate) struct Hiding {
    /// Each source's number of dice.
    pub(crate) sizes: Vec<i64>,
    /// For each register, the number past which all act alike.
    pub(crate) caps: Vec<i64>,
    pub(crate) facts: IndexSet<Fact, FxBuildHasher>,
}

impl Hiding {
    pub(crate) fn fact(&mut self, source: u8, reading: Reading) -> FactId {
        self.facts.insert_full(Fact { source, reading, cap: i64::MAX }).0 as FactId
    }

    /// The fact for a reading into a register. A count that only grows needn't go past its cap.
    pub(super) fn fact_for(&mut self, register: Register, source: u8, reading: Reading) -> FactId {
        let grows = matches!(
            reading,
            Reading::Count(Scoring::Members(_) | Scoring::Tests { failure: None, .. })
        );
        let cap = if grows { self.caps[register as usize].max(1) } else { i64::MAX };
        self.facts.insert_full(Fact { source, reading, cap }).0 as FactId
    }

    pub(crate) fn source(&self, hidden: Hidden) -> u8 {
        match hidden {
            Hidden::Roll { source, .. } | Hidden::Summed { source, .. } => source,
            Hidden::Pending(fact, _) => self.facts[fact as usize].source,
        }
    }

    /// What `hidden` becomes once `fact` is known to be `answer`.
    #[inline]
    pub(crate) fn told<P>(&self, hidden: Hidden, fact: FactId, answer: i64) -> Value<P> {
        match (hidden, &self.facts[fact as usize]) {
            (Hidden::Pending(pending, added), _) if pending == fact => {
                Value::Number(answer + i64::from(added))
            }
            (
                Hidden::Roll { source, reversed },
                Fact { source: told, reading: Reading::Total, .. },
            ) if source == *told => {
                Value::Hidden(Hidden::Summed { source, reversed, total: answer })
            }
            _ => Value::Hidden(hidden),
        }
    }
}
