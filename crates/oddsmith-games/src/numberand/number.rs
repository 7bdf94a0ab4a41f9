//! The numbers that can be hidden or picked.

use std::fmt;
use std::str::FromStr;

use oddsmith_dice::text::grouped;

/// A whole number from 0 to 999,999.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number(u32);

/// Why some text is not a [`Number`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadNumber {
    /// It is no whole number at all.
    #[error("That isn't a whole number. Pick one from 0 to 999,999, or enter ? for the rules.")]
    Unreadable,
    /// It is too large, or negative.
    #[error("That is out of bounds. Pick a number from 0 to 999,999.")]
    OutOfBounds,
}

impl Number {
    /// How many numbers there are.
    pub const COUNT: u32 = 1_000_000;

    /// The number with this value, if it is in bounds.
    pub fn new(value: u32) -> Option<Self> {
        (value < Self::COUNT).then_some(Self(value))
    }

    /// Its value.
    #[inline]
    pub fn get(self) -> u32 {
        self.0
    }

    /// `value` modulo 1,000,000.
    pub(super) fn wrapping(value: impl Into<i64>) -> Self {
        Self(value.into().rem_euclid(Self::COUNT.into()) as u32)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&grouped(self.0))
    }
}

impl FromStr for Number {
    type Err = BadNumber;

    /// Reads `500000`, `500,000` or `500 000`. A slip such as `50,00` is refused, not played.
    fn from_str(text: &str) -> Result<Self, BadNumber> {
        let text = text.trim();
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let groups = || unsigned.split(|c: char| c == ',' || c == '_' || c.is_whitespace());
        let digits = |group: &str| !group.is_empty() && group.bytes().all(|b| b.is_ascii_digit());
        if !groups().all(digits) || groups().skip(1).any(|group| group.len() != 3) {
            return Err(BadNumber::Unreadable);
        }
        let value = groups().collect::<String>().parse().ok();
        let value = value.filter(|value| *value == 0 || !text.starts_with('-'));
        value.and_then(Self::new).ok_or(BadNumber::OutOfBounds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_may_be_set_apart() {
        for text in ["500000", "500,000", "500 000", " 500_000\r", "500\u{202f}000", "+0500000"] {
            assert_eq!(text.parse(), Ok(Number(500_000)), "{text}");
        }
    }

    #[test]
    fn a_bad_pick_gets_its_reason() {
        for text in ["", "-", "five", "1.5", "50,00", ",500", "5 0", "--5", "٥"] {
            assert_eq!(text.parse::<Number>(), Err(BadNumber::Unreadable), "{text}");
        }
        for text in ["-1", "1,000,000", "4294967296", &"9".repeat(500)] {
            assert_eq!(text.parse::<Number>(), Err(BadNumber::OutOfBounds), "{text}");
        }
    }
}
