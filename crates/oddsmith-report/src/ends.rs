//! The ends of a range of values, where they stand for all that lies beyond them too.

use oddsmith_dice::Outcome;

use crate::Cell;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ends {
    pub(crate) low: Option<i64>,
    pub(crate) high: Option<i64>,
}

impl Ends {
    pub(crate) fn or(self, other: Self) -> Self {
        Self { low: self.low.or(other.low), high: self.high.or(other.high) }
    }

    /// Such as `8 or less`, if the `outcome` is one of them.
    pub(crate) fn label(self, outcome: &Outcome) -> Option<String> {
        let value = outcome.number()?;
        match Some(value) {
            end if end == self.low => Some(format!("{value} or less")),
            end if end == self.high => Some(format!("{value} or more")),
            _ => None,
        }
    }

    /// That label, or else the `outcome` itself.
    pub(crate) fn cell(self, outcome: &Outcome) -> Cell {
        self.label(outcome).map_or_else(|| outcome.into(), Cell::Figure)
    }
}
