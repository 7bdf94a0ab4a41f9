//! The numbers that a secret may be.

use std::fmt;

use oddsmith_dice::Stream;

/// The whole numbers from a lowest to a highest. There is at least one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    min: i64,
    max: i64,
}

/// Bounds with no number between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no number from {min} up to {max}")]
pub struct EmptyBounds {
    min: i64,
    max: i64,
}

impl Bounds {
    /// The numbers from `min` to `max`, both included.
    pub fn new(min: i64, max: i64) -> Result<Self, EmptyBounds> {
        if min <= max { Ok(Self { min, max }) } else { Err(EmptyBounds { min, max }) }
    }

    /// The lowest number.
    pub fn min(self) -> i64 {
        self.min
    }

    /// The highest number.
    pub fn max(self) -> i64 {
        self.max
    }

    /// How many numbers there are: up to 2^64.
    pub(super) fn count(self) -> u128 {
        u128::from(self.max.abs_diff(self.min)) + 1
    }

    /// The longest random step: a fifth of the numbers, and at least 4.
    pub(super) fn longest_step(self) -> u64 {
        self.count().div_ceil(5).max(4) as u64
    }

    /// The middle number, or the lower of the middle two.
    pub(super) fn middle(self) -> i64 {
        self.min.wrapping_add_unsigned(self.max.abs_diff(self.min) / 2)
    }

    pub(super) fn draw(self, stream: &mut Stream) -> i64 {
        let offset = match u64::try_from(self.count()) {
            Ok(count) => stream.below(count),
            Err(_) => stream.bits(),
        };
        self.min.wrapping_add_unsigned(offset)
    }

    pub(super) fn below(self, number: i64) -> Option<Self> {
        Self::new(self.min, self.max.min(number.checked_sub(1)?)).ok()
    }

    pub(super) fn above(self, number: i64) -> Option<Self> {
        Self::new(self.min.max(number.checked_add(1)?), self.max).ok()
    }
}

impl Default for Bounds {
    fn default() -> Self {
        Self { min: 1, max: 20 }
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {}", self.min, self.max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_grow_with_the_bounds() {
        let step = |min, max| Bounds::new(min, max).unwrap().longest_step();
        assert_eq!([step(1, 1), step(1, 20), step(1, 21), step(1, 100)], [4, 4, 5, 20]);
        assert_eq!(step(i64::MIN, i64::MAX), 3_689_348_814_741_910_324);
    }

    #[test]
    fn the_middle_rounds_down() {
        let middle = |min, max| Bounds::new(min, max).unwrap().middle();
        assert_eq!([middle(1, 20), middle(-4, -1), middle(i64::MIN, i64::MAX)], [10, -3, -1]);
    }
}
