//! What a game can come to: a number, a name, or a record of several.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use crate::Rational;
use crate::fraction::{decimal, written};

/// One result of a game. Names come before numbers, and records sort by their fields.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// A word, such as `win`.
    Name(Name),
    /// A whole number.
    Number(i64),
    /// A number that isn't whole.
    Fraction(Arc<Rational>),
    /// Several fields.
    Record(Vec<(Name, Outcome)>),
    /// Several members, which only a field can hold.
    Sequence(Vec<Outcome>),
}

/// The text of an outcome or of a field. Names sort as they first stand in their program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    rank: usize,
    text: Arc<str>,
}

impl Name {
    /// The name that has this `rank` among those of its program.
    pub fn new(rank: usize, text: &str) -> Self {
        Self { rank, text: text.into() }
    }

    /// Its text, without quotes.
    pub fn as_str(&self) -> &str {
        &self.text
    }
}

// Sorting records compares each field's name with itself again and again.
impl Ord for Name {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let is_same = Arc::ptr_eq(&self.text, &other.text);
        self.rank
            .cmp(&other.rank)
            .then_with(|| if is_same { Ordering::Equal } else { self.text.cmp(&other.text) })
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Outcome {
    /// Its value, if it is a whole number.
    pub fn number(&self) -> Option<i64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// Its value, if it is a number of any kind.
    pub fn rational(&self) -> Option<Rational> {
        match self {
            Self::Number(number) => Some((*number).into()),
            Self::Fraction(fraction) => Some((**fraction).clone()),
            Self::Name(_) | Self::Record(_) | Self::Sequence(_) => None,
        }
    }

    /// The nearest to that in floating point.
    pub fn quantity(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number as f64),
            _ => self.rational().map(|it| it.to_f64().value()),
        }
    }

    /// Such as `5/2`, if it is a number that isn't whole.
    pub fn fraction(&self) -> Option<String> {
        if let Self::Fraction(fraction) = self { Some(written(fraction)) } else { None }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Name(_) => 0,
            Self::Number(_) | Self::Fraction(_) => 1,
            Self::Record(_) => 2,
            Self::Sequence(_) => 3,
        }
    }
}

impl From<Rational> for Outcome {
    fn from(number: Rational) -> Self {
        match i64::try_from(number.numerator()) {
            Ok(whole) if number.is_int() => Self::Number(whole),
            _ => Self::Fraction(number.into()),
        }
    }
}

impl Ord for Outcome {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Name(left), Self::Name(right)) => left.cmp(right),
            (Self::Number(left), Self::Number(right)) => left.cmp(right),
            (Self::Record(left), Self::Record(right)) => left.cmp(right),
            (Self::Sequence(left), Self::Sequence(right)) => left.cmp(right),
            _ => (self.rank(), self.rational()).cmp(&(other.rank(), other.rational())),
        }
    }
}

impl PartialOrd for Outcome {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// As a table shows it: `7`, `2.5`, `1/3`, `win` or `(hits: 2, bag: {1, 2})`. With `{:#}`, names are
/// in quotes.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Name(name) if f.alternate() => write!(f, "\"{}\"", name.text),
            Self::Name(name) => f.write_str(&name.text),
            Self::Number(number) => write!(f, "{number}"),
            Self::Fraction(it) => f.write_str(&decimal(it).unwrap_or_else(|| written(it))),
            Self::Sequence(members) => {
                f.write_str("{")?;
                for (index, member) in members.iter().enumerate() {
                    f.write_str(if index == 0 { "" } else { ", " })?;
                    member.fmt(f)?;
                }
                f.write_str("}")
            }
            Self::Record(fields) => {
                for (index, (field, value)) in fields.iter().enumerate() {
                    write!(f, "{}{}: ", if index == 0 { "(" } else { ", " }, field.text)?;
                    value.fmt(f)?;
                }
                f.write_str(")")
            }
        }
    }
}
