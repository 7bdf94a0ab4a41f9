//! One entry of a table, and how numbers are rounded for reading.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use oddsmith_dice::text::{Layout, Percent, printable, rounded};
use oddsmith_dice::{Chance, Interval, Outcome, Rational};
use serde::{Serialize, Serializer};

/// From here on, floating point can't vouch for every digit before the point and a few after.
const HUGE: f64 = 1e12;

/// One entry of a table. People see it rounded; CSV and JSON get every digit.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// Nothing.
    Empty,
    /// Words, set to the left.
    Text(String),
    /// A figure that is already written out, such as a fraction, set to the right.
    Figure(String),
    /// A whole number.
    Integer(i64),
    /// A number that isn't whole, which people see as it is.
    Fraction(Arc<Rational>),
    /// A number, and its decimal places.
    Decimal(f64, usize),
    /// A probability from 0 to 1, and the decimal places of its percentage.
    /// Only 0 reads as 0%, and only 1 as 100%.
    Percent(f64, usize),
    /// Several figures that people read as one, such as `12.50% (1/8)`.
    Compound(Box<Compound>),
}

/// The figures of a [`Cell::Compound`], for a format that has a column for each.
#[derive(Clone, Debug, PartialEq)]
pub struct Compound {
    shown: String,
    /// An interval by itself has none.
    pub(crate) figure: Cell,
    pub(crate) asides: Vec<(&'static str, Cell)>,
}

impl Cell {
    /// A chance as a percentage for people to read: above 0 if it is possible at all.
    pub fn chance(chance: &Chance, places: usize) -> Self {
        Self::Percent(visible_probability(chance), places)
    }

    /// An interval of probabilities as percentages, rounded outwards.
    pub fn interval(interval: Interval, places: usize) -> Self {
        let percent = Interval { low: interval.low * 100.0, high: interval.high * 100.0 };
        let [low, high] = widened(percent, places);
        Self::between(format!("{low}% to {high}%"), interval, |end| Self::Percent(end, places))
    }

    /// The same for other numbers.
    pub(crate) fn decimal_interval(interval: Interval, places: usize) -> Self {
        Self::between(widened(interval, places).join(" to "), interval, |end| {
            Self::Decimal(end, places)
        })
    }

    fn between(shown: String, Interval { low, high }: Interval, end: impl Fn(f64) -> Self) -> Self {
        let asides = vec![("low", end(low)), ("high", end(high))];
        Self::Compound(Compound { shown, figure: Self::Empty, asides }.into())
    }

    /// The same figure, which people are `shown` in another way.
    pub(crate) fn shown_as(self, shown: String) -> Self {
        Self::Compound(Compound { shown, figure: self, asides: Vec::new() }.into())
    }

    /// The same with its `fraction` or its `interval` in brackets, if it has either.
    pub(crate) fn with_detail(self, fraction: Option<String>, interval: Option<Self>) -> Self {
        let Some(detail) = fraction.map(Self::Figure).or(interval) else { return self };
        let (shown, figure) = (format!("{self} ({detail})"), self.figure().clone());
        let asides = match detail {
            Self::Compound(interval) => interval.asides,
            fraction => vec![("fraction", fraction)],
        };
        Self::Compound(Compound { shown, figure, asides }.into())
    }

    /// Itself, without any details.
    pub(crate) fn figure(&self) -> &Self {
        if let Self::Compound(compound) = self { &compound.figure } else { self }
    }

    /// A count, which may be past the largest [`Cell::Integer`].
    pub fn count(count: u64) -> Self {
        i64::try_from(count).map_or_else(|_| Self::Figure(count.to_string()), Self::Integer)
    }

    /// What it measures, if it is a measure.
    pub(crate) fn quantity(&self) -> Option<f64> {
        match self.figure() {
            Self::Decimal(quantity, _) | Self::Percent(quantity, _) => Some(*quantity),
            _ => None,
        }
    }

    /// The outcome that it was made from, if that is a number.
    pub(crate) fn number(&self) -> Option<Outcome> {
        match self {
            Self::Integer(number) => Some(Outcome::Number(*number)),
            Self::Fraction(number) => Some(Outcome::Fraction(number.clone())),
            _ => None,
        }
    }

    /// The entry as people read it.
    pub(crate) fn shown(&self) -> Cow<'_, str> {
        match self {
            Self::Empty => "".into(),
            Self::Text(text) | Self::Figure(text) => printable(text, Layout::OneLine),
            Self::Integer(integer) => integer.to_string().into(),
            Self::Fraction(number) => Outcome::Fraction(number.clone()).to_string().into(),
            Self::Decimal(number, places) => decimal(*number, *places).into(),
            Self::Percent(probability, places) => Percent(*probability, *places).to_string().into(),
            Self::Compound(compound) => compound.shown.as_str().into(),
        }
    }
}

/// The entry as people read it.
impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.shown())
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&Outcome> for Cell {
    fn from(outcome: &Outcome) -> Self {
        match outcome {
            Outcome::Number(number) => Self::Integer(*number),
            Outcome::Fraction(number) => Self::Fraction(number.clone()),
            _ => Self::Text(outcome.to_string()),
        }
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Empty => serializer.serialize_none(),
            Self::Text(text) | Self::Figure(text) => serializer.serialize_str(text),
            Self::Compound(compound) => serializer.serialize_str(&compound.shown),
            Self::Integer(integer) => serializer.serialize_i64(*integer),
            Self::Fraction(number) => serializer.serialize_f64(number.to_f64().value()),
            Self::Decimal(number, _) | Self::Percent(number, _) => {
                serializer.serialize_f64(*number)
            }
        }
    }
}

/// The probability, kept above 0 where it has underflowed.
pub(crate) fn visible_probability(chance: &Chance) -> f64 {
    chance.probability().max(if chance.is_possible() { f64::MIN_POSITIVE } else { 0.0 })
}

pub(crate) fn decimal(number: f64, places: usize) -> String {
    let too_small = number != 0.0 && rounded(number, places) == 0.0;
    if number.abs() >= HUGE {
        format!("{number:.6e}")
    } else if too_small {
        format!("{number:.2e}")
    } else {
        // Adding 0 turns -0 into 0.
        format!("{:.places$}", rounded(number, places) + 0.0)
    }
}

/// The ends of an interval, rounded so that they still enclose it.
pub(crate) fn widened(interval: Interval, places: usize) -> [String; 2] {
    let scale = 10f64.powi(places as i32);
    [(interval.low * scale).floor(), (interval.high * scale).ceil()]
        .map(|steps| decimal(steps / scale, places))
}

/// The decimal places that show `digits` significant digits of `number`: from 2 to 8.
pub(crate) fn places_for(number: f64, digits: i32) -> usize {
    if number == 0.0 {
        return 2;
    }
    // What rounding error has left just short of 1 gets the places of 1.
    (digits - 1 - (number.abs().log10() + 1e-12).floor() as i32).clamp(2, 8) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_show_no_digit_that_they_lack() {
        let shown = [-0.0, -0.001, 10.5, 9_007_199_254_740_993.0].map(|x| decimal(x, 2));
        assert_eq!(shown, ["0.00", "-1.00e-3", "10.50", "9.007199e15"]);
    }

    #[test]
    fn intervals_round_outwards() {
        let cell = Cell::interval(Interval { low: 0.123_49, high: 0.124_51 }, 2);
        assert_eq!(cell.shown(), "12.34% to 12.46%");
    }
}
