//! Axes: where a number lies, and which numbers get a mark.

use oddsmith_dice::Outcome;

use super::Ruler;
use super::canvas::LINE;
use super::labels::{CHARACTER, fitted, text_width};
use crate::Unit;
use crate::cell::decimal;
use crate::ends::Ends;

const WIDEST_NAME: f64 = 170.0;

/// A labelled point of an axis, as a share of the axis's length.
pub(super) struct Mark {
    pub(super) share: f64,
    pub(super) label: String,
}

impl AsRef<str> for Mark {
    fn as_ref(&self) -> &str {
        &self.label
    }
}

impl Mark {
    /// Whether their labels lack the room of a character between them.
    pub(super) fn overlaps(&self, other: &Self, length: f64) -> bool {
        (self.share - other.share).abs() * length
            < (text_width(&self.label) + text_width(&other.label)) / 2.0 + CHARACTER
    }
}

/// What the whole numbers along an axis stand for.
pub(crate) enum Ticks {
    Numbers(Ruler, Ends),
    /// One for each number from 0 up.
    Names(Vec<String>),
}

impl Ticks {
    /// With the number that stands for each.
    pub(crate) fn of_names(names: Vec<String>) -> (Self, Vec<i64>) {
        let numbers = (0..names.len() as i64).collect();
        (Self::Names(names), numbers)
    }

    /// The same for some `numbers`, which rise.
    pub(crate) fn of_numbers(numbers: &[Outcome]) -> (Self, Vec<i64>) {
        let (ruler, places) = Ruler::over(numbers);
        (Self::Numbers(ruler, Ends::default()), places)
    }

    /// What a `value` stands for, in full.
    pub(crate) fn label(&self, value: i64) -> String {
        match self {
            Self::Numbers(ruler, ends) => {
                ends.label(&ruler.number(value)).unwrap_or_else(|| ruler.label(value))
            }
            Self::Names(names) => names[value as usize].clone(),
        }
    }
}

impl Default for Ticks {
    fn default() -> Self {
        Self::Numbers(Ruler::default(), Ends::default())
    }
}

/// An axis of whole numbers, each in the middle of a slot of its own.
pub(super) struct Slots {
    low: i64,
    high: i64,
}

impl Slots {
    pub(super) fn covering(values: impl Iterator<Item = i64>) -> Self {
        let ends = values.map(|value| (value, value));
        let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0, 0));
        Self { low, high }
    }

    pub(super) fn count(&self) -> f64 {
        self.high.abs_diff(self.low) as f64 + 1.0
    }

    /// Subtracts in integers, so that huge neighbours stay apart.
    pub(super) fn share(&self, value: i64) -> f64 {
        (value.abs_diff(self.low) as f64 + 0.5) / self.count()
    }

    /// As many as have room for their labels along `length`.
    pub(super) fn marks(&self, ticks: &Ticks, length: f64) -> Vec<Mark> {
        let mark = |value, label| Mark { share: self.share(value), label };
        match ticks {
            Ticks::Names(names) => {
                let step = (self.count() * 1.2 * LINE / length).ceil() as usize;
                let names = (0..).zip(fitted(names, WIDEST_NAME));
                let names = names.filter(|(value, _)| (self.low..=self.high).contains(value));
                names.step_by(step).map(|(value, name)| mark(value, name)).collect()
            }
            Ticks::Numbers(ruler, Ends { low, high }) => {
                let end = |end: &Option<i64>, at, sign| {
                    let end = end.filter(|it| ruler.place(&(*it).into()) == at)?;
                    Some(mark(at, format!("{sign}{end}")))
                };
                let (low, high) = (end(low, self.low, '≤'), end(high, self.high, '≥'));
                let mut marks = match ruler.is_plain() {
                    true => self.round_marks(length),
                    false => self.ruled_marks(ruler, length),
                };
                marks.retain(|mark| low.iter().chain(&high).all(|end| !end.overlaps(mark, length)));
                low.into_iter().chain(marks).chain(high).collect()
            }
        }
    }

    fn round_marks(&self, length: f64) -> Vec<Mark> {
        let widest = [self.low, self.high].map(|end| text_width(&end.to_string()));
        let room = length / (widest[0].max(widest[1]) + 14.0);
        let step = round_step(self.count() / room).max(1.0) as i128;
        let first = (i128::from(self.low) + step - 1).div_euclid(step);
        (first..)
            .map_while(|n| i64::try_from(n * step).ok().filter(|&value| value <= self.high))
            .map(|value| Mark { share: self.share(value), label: value.to_string() })
            .collect()
    }

    /// One for each slot if there is room, and otherwise round decimals.
    fn ruled_marks(&self, ruler: &Ruler, length: f64) -> Vec<Mark> {
        let room = |label: &str| length / (text_width(label) + 14.0);
        let each = |place| {
            let label = Some(ruler.label(place)).filter(|label| self.count() <= room(label))?;
            Some(Mark { share: self.share(place), label })
        };
        (self.low..=self.high).map(each).collect::<Option<_>>().unwrap_or_else(|| {
            let [origin, slot] = ruler.roughly();
            let (low, span) = (origin + (self.low as f64 - 0.5) * slot, self.count() * slot);
            let largest = low.abs().max((low + span).abs());
            let widest = decimal(-largest, places_of(round_step(span / 10.0)));
            let step = round_step((span / room(&widest)).max(largest * 1e-12));
            let mark = |steps| {
                let number = steps as f64 * step;
                Mark { share: (number - low) / span, label: decimal(number, places_of(step)) }
            };
            ((low / step).ceil() as i64..=((low + span) / step).floor() as i64).map(mark).collect()
        })
    }
}

/// An axis of quantities, which starts and ends on round ones.
pub(super) struct Scale {
    /// The ends, in steps from 0.
    first: f64,
    last: f64,
    step: f64,
    unit: Unit,
}

impl Scale {
    pub(super) fn covering(low: f64, high: f64, unit: Unit) -> Self {
        let span = if high > low { high - low } else { 1.0 };
        // Marks need to differ in the digits that their labels show.
        let step = round_step((span / 6.0).max(low.abs().max(high.abs()) * 1e-5));
        let first = (low / step + 1e-9).floor();
        Self { first, last: (high / step - 1e-9).ceil().max(first + 1.0), step, unit }
    }

    pub(super) fn from_zero(quantities: impl Iterator<Item = f64>, unit: Unit) -> Self {
        let (low, high) =
            quantities.fold((0.0, 0.0), |(low, high), it| (it.min(low), it.max(high)));
        Self::covering(low, high, unit)
    }

    pub(super) fn share(&self, quantity: f64) -> f64 {
        (quantity / self.step - self.first) / (self.last - self.first)
    }

    pub(super) fn marks(&self) -> Vec<Mark> {
        let (factor, suffix) = match self.unit {
            Unit::Number => (1.0, ""),
            Unit::Probability => (100.0, "%"),
        };
        let places = places_of(self.step * factor);
        let mark = |steps| {
            let quantity = steps as f64 * self.step;
            let label = decimal(quantity * factor, places) + suffix;
            Mark { share: self.share(quantity), label }
        };
        (self.first as i64..=self.last as i64).map(mark).collect()
    }
}

/// The decimal places of a round `step`.
fn places_of(step: f64) -> usize {
    (-step.log10() - 1e-9).ceil().max(0.0) as usize
}

/// The least of 1, 2, 5, 10, 20 and so on, up or down, that is at least `rough`.
fn round_step(rough: f64) -> f64 {
    let power = 10f64.powi(rough.log10().floor() as i32);
    [1.0, 2.0, 5.0].map(|it| it * power).into_iter().find(|&it| it >= rough).unwrap_or(10.0 * power)
}
