//! The levels and their ranges.

use std::fmt;

use oddsmith_dice::text::grouped;

/// Each is half the one before, a tie going to the even number.
const RANGES: [u32; 22] = [
    1_000_000, 500_000, 250_000, 125_000, 62_500, 31_250, 15_625, 7812, 3906, 1953, 976, 488, 244,
    122, 61, 30, 15, 8, 4, 2, 1, 0,
];

/// The opening pick, which is level 0, or one of the levels 1 to 21.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

impl Level {
    /// The pick that can't lose.
    pub const OPENING: Self = Self(0);
    /// Surviving this one wins the game.
    pub const LAST: Self = Self(RANGES.len() as u8 - 1);

    /// Every level in order, from the opening pick.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..=Self::LAST.0).map(Self)
    }

    /// From 0 to 21.
    pub fn number(self) -> u8 {
        self.0
    }

    /// A pick this far from the hidden number loses, unless it is exact.
    pub fn range(self) -> u32 {
        RANGES[usize::from(self.0)]
    }

    pub(super) fn next(self) -> Option<Self> {
        (self < Self::LAST).then_some(Self(self.0 + 1))
    }
}

/// `Level 3, range 125,000`.
impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let range = grouped(self.range());
        match *self {
            Self::OPENING => write!(f, "Opening pick, range {range}"),
            Self(number) => write!(f, "Level {number}, range {range}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_range_is_half_the_last_with_ties_to_even() {
        for [wider, narrower] in RANGES.array_windows() {
            assert_eq!(f64::from(*narrower), (f64::from(*wider) / 2.0).round_ties_even());
        }
    }
}
