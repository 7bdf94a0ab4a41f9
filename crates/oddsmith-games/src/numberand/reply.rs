//! What the player can say at a level.

use std::str::FromStr;

use super::{BadNumber, Number};

/// One line of the player's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    /// A number.
    Pick(Number),
    /// `?`: show the rules.
    Rules,
    /// `hint`: ask the solver.
    Hint,
}

impl FromStr for Reply {
    type Err = BadNumber;

    fn from_str(line: &str) -> Result<Self, BadNumber> {
        match line.trim() {
            "?" => Ok(Self::Rules),
            word if word.eq_ignore_ascii_case("hint") => Ok(Self::Hint),
            number => number.parse().map(Self::Pick),
        }
    }
}
