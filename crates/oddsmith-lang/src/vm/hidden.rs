//! What stands in for a roll that is not yet known, and the queries that can be asked of one.

use indexmap::IndexSet;
use oddsmith_dice::{DiceError, Pattern};
use rustc_hash::FxBuildHasher;

use crate::ir::Register;
use crate::making::Scoring;
use crate::value::{Sequence, Value, member, pick, sum};

/// An index into [`Hiding::queries`].
pub(crate) type QueryId = u32;

/// What stands in a register for a roll, or for a number read from one. An unknown is the index of
/// a parameter among those that the call expands over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Hidden {
    Roll {
        unknown: u8,
        reversed: bool,
    },
    /// A roll whose total has been told.
    Summed {
        unknown: u8,
        reversed: bool,
        total: i64,
    },
    /// A query, plus a number that has been added to it.
    Pending(QueryId, i32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Query {
    pub(crate) unknown: u8,
    pub(crate) statistic: Statistic,
    /// Any larger answer may be given as this.
    pub(crate) cap: i64,
}

/// A number that can be read from a sorted roll.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Statistic {
    Total,
    Count(Scoring),
    Position(i64),
    Positions(Sequence),
    Pattern(Pattern),
}

impl Statistic {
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
    /// Each unknown's number of dice.
    pub(crate) sizes: Vec<i64>,
    /// For each register, the number past which all act alike.
    pub(crate) caps: Vec<i64>,
    pub(crate) queries: IndexSet<Query, FxBuildHasher>,
}

impl Hiding {
    pub(crate) fn query(&mut self, unknown: u8, statistic: Statistic) -> QueryId {
        self.queries.insert_full(Query { unknown, statistic, cap: i64::MAX }).0 as QueryId
    }

    /// The query for a reading into a register. A count that only grows needn't go past its cap.
    pub(super) fn query_for(
        &mut self,
        register: Register,
        unknown: u8,
        statistic: Statistic,
    ) -> QueryId {
        let grows = matches!(
            statistic,
            Statistic::Count(Scoring::Members(_) | Scoring::Tests { failure: None, .. })
        );
        let cap = if grows { self.caps[register as usize].max(1) } else { i64::MAX };
        self.queries.insert_full(Query { unknown, statistic, cap }).0 as QueryId
    }

    pub(crate) fn unknown(&self, hidden: Hidden) -> u8 {
        match hidden {
            Hidden::Roll { unknown, .. } | Hidden::Summed { unknown, .. } => unknown,
            Hidden::Pending(query, _) => self.queries[query as usize].unknown,
        }
    }

    /// What `hidden` becomes once `query` is known to be `answer`.
    #[inline]
    pub(crate) fn told<P>(&self, hidden: Hidden, query: QueryId, answer: i64) -> Value<P> {
        match (hidden, &self.queries[query as usize]) {
            (Hidden::Pending(pending, added), _) if pending == query => {
                Value::Number(answer + i64::from(added))
            }
            (
                Hidden::Roll { unknown, reversed },
                Query { unknown: told, statistic: Statistic::Total, .. },
            ) if unknown == *told => {
                Value::Hidden(Hidden::Summed { unknown, reversed, total: answer })
            }
            _ => Value::Hidden(hidden),
        }
    }
}
