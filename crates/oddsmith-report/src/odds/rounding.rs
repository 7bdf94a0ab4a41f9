//! How many digits people are shown, and which values are folded for having none.

use std::ops::Range;

use oddsmith_dice::text::{Extreme, Percent, rounded};
use oddsmith_dice::{Chance, Interval, Summary};

use super::Style;
use super::item::{Item, style};
use crate::Cell;
use crate::cell::{decimal, places_for, visible_probability};

/// Fewer values than this are listed rather than folded.
pub(super) const LONG_TAIL: usize = 6;
/// The significant digits that floating point vouches for.
const TRUSTED_DIGITS: usize = 13;

/// A smaller gap is only rounding.
pub(super) const NO_GAP: f64 = 1e-11;

/// What becomes of values that are too rare to read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tails {
    Folded,
    Listed,
}

/// A number of decimal places.
#[derive(Clone, Copy)]
pub(super) struct Places {
    pub(super) count: usize,
    /// Whether the user chose them.
    is_chosen: bool,
}

impl Places {
    pub(super) fn new(style: &Style, usual: usize) -> Self {
        Self { count: style.digits.unwrap_or(usual), is_chosen: style.digits.is_some() }
    }

    /// For percentages: two, or what it takes to show something of the likeliest value and of the
    /// error of an estimate.
    pub(super) fn of_percents(outputs: &[Item], likeliest: f64) -> Self {
        let trials = outputs.iter().filter_map(|it| it.trials()).max().unwrap_or(0).max(1);
        let widest_error = 1.0 / (trials as f64).sqrt();
        Self::new(
            style(outputs),
            places_for(100.0 * likeliest, 2).max(places_for(100.0 * widest_error, 1)),
        )
    }

    pub(super) fn of_mean(summary: &Summary, style: &Style) -> Self {
        let for_error = summary
            .mean_interval
            .map_or(0, |Interval { low, high }| places_for((high - low) / 2.0, 1));
        Self::new(style, places_for(summary.mean, 3).max(for_error))
    }

    /// No more than those of a `mean` that the gap of some `odds` leaves sure.
    pub(super) fn sure(self, mean: f64, odds: &Item) -> Self {
        let Some(gap) = odds.gap().filter(|gap| *gap >= NO_GAP) else { return self };
        let is_sure = |count: &usize| rounded(mean - gap, *count) == rounded(mean + gap, *count);
        Self { count: (0..=self.count).rfind(is_sure).unwrap_or(0), ..self }
    }

    pub(super) fn percent(self, chance: &Chance) -> Cell {
        Cell::chance(chance, self.count)
    }

    pub(super) fn decimal(self, number: f64) -> Cell {
        if !self.is_chosen {
            return Cell::Decimal(number, self.count);
        }
        let whole_digits = number.abs().max(1.0).log10() as usize + 1;
        let count = self.count.min(TRUSTED_DIGITS.saturating_sub(whole_digits));
        Cell::Decimal(number, count).shown_as(decimal(rounded(number, count), count))
    }

    pub(super) fn interval(self, interval: Interval) -> Cell {
        Cell::decimal_interval(interval, self.count)
    }

    /// Whether rounding leaves nothing of this chance.
    pub(super) fn extreme(self, chance: &Chance) -> Option<Extreme> {
        Percent(visible_probability(chance), self.count).extreme()
    }
}

pub(super) fn stddev(summary: &Summary, style: &Style) -> Cell {
    Places::new(style, places_for(summary.stddev, 3)).decimal(summary.stddev)
}

/// Groups `0..marks.len()`: each long run of one mark together, and everything else alone.
pub(super) fn folds<Mark: PartialEq>(marks: &[Option<Mark>]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    marks.chunk_by(PartialEq::eq).flat_map(move |run| {
        let length = if run[0].is_some() && run.len() >= LONG_TAIL { run.len() } else { 1 };
        end += run.len();
        (end - run.len()..end).step_by(length).map(move |start| start..start + length)
    })
}
