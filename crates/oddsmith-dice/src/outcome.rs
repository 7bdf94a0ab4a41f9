//! What a game can come to: a number, a name, or a record of several.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

/// One result of a game. Names come before numbers, and records sort by their fields.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    /// A word, such as `win`.
    Name(Name),
    /// A whole number.
    Number(i64),
    /// Several fields, each a number or a name.
    Record(Vec<(Name, Outcome)>),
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
    /// Its value, if it is a number.
    pub fn number(&self) -> Option<i64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }
}

/// As a table shows it: `7`, `win` or `(hits: 2, banes: 0)`. With `{:#}`, names are in quotes.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Name(name) if f.alternate() => write!(f, "\"{}\"", name.text),
            Self::Name(name) => f.write_str(&name.text),
            Self::Number(number) => write!(f, "{number}"),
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
