//! What exact and sampled odds show beside each probability.

use oddsmith_dice::{Chance, Weights};

use super::item::Item;
use crate::Cell;

/// One more fact about a chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Detail {
    Fraction,
    Count,
    Low,
    High,
}

impl Detail {
    /// The details that any of these outputs has.
    pub(super) fn of<'a>(outputs: impl IntoIterator<Item = &'a Item<'a>> + Clone) -> Vec<Self> {
        let mut details = Vec::new();
        if outputs.clone().into_iter().any(|odds| matches!(odds.weights, Weights::Exact(_))) {
            details.push(Self::Fraction);
        }
        if outputs.into_iter().any(|odds| matches!(odds.weights, Weights::Sampled(_))) {
            details.extend([Self::Count, Self::Low, Self::High]);
        }
        details
    }

    /// Its name in CSV and JSON.
    pub(super) fn key(self) -> &'static str {
        match self {
            Self::Fraction => "fraction",
            Self::Count => "count",
            Self::Low => "low",
            Self::High => "high",
        }
    }

    pub(super) fn cell(self, chance: &Chance) -> Cell {
        let cell = match self {
            Self::Fraction => chance.fraction().map(Cell::Figure),
            Self::Count => chance.hits().map(Cell::count),
            Self::Low => chance.interval().map(|interval| unrounded(interval.low)),
            Self::High => chance.interval().map(|interval| unrounded(interval.high)),
        };
        cell.unwrap_or(Cell::Empty)
    }
}

/// A number for CSV or JSON, which ignore decimal places.
pub(super) fn unrounded(number: f64) -> Cell {
    Cell::Decimal(number, 0)
}
