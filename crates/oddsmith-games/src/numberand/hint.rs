//! The solver's advice, and the words for it.

use std::fmt;

use oddsmith_dice::text::{Percent, counted};

use super::Number;

/// More rules than this are counted rather than named.
const MOST_RULES_NAMED: usize = 3;

/// What is still possible, and what to pick.
#[derive(Clone, Debug, PartialEq)]
pub struct Hint {
    /// The rules that fit every answer, each with its chance of being the one, likeliest first.
    pub rules: Vec<(String, f64)>,
    /// How many values the hidden number can have now.
    pub numbers: u32,
    /// The lowest of them.
    pub lowest: Number,
    /// The highest of them.
    pub highest: Number,
    /// The suggested pick.
    pub pick: Number,
    /// The chance that it is within range.
    pub survival: f64,
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rules, numbers, lowest, highest, pick, survival } = self;
        let count = counted(rules.len() as u64, "rule", "rules");
        write!(f, "Still possible: {count} and ")?;
        match counted((*numbers).into(), "number", "numbers") {
            one if lowest == highest => writeln!(f, "{one}, which is {lowest}.")?,
            many => writeln!(f, "{many}, from {lowest} to {highest}.")?,
        }
        if rules.len() <= MOST_RULES_NAMED {
            for (rule, chance) in rules {
                writeln!(f, "  {rule} ({:#})", Percent(*chance, 1))?;
            }
        }
        write!(f, "Suggested pick: {pick}. Chance of surviving it: {:#}.", Percent(*survival, 1))
    }
}
