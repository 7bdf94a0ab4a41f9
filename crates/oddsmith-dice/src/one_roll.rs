//! The sets and straights in one roll of like dice: counted exactly, or rolled by the billion.
//!
//! ```
//! use oddsmith_dice::one_roll::{Kernel, Outcome, Outcomes, Rules, Scoring};
//!
//! let rules = Rules::new(5, 6, Outcomes::All, Scoring::EveryMatch).unwrap();
//! assert_eq!(rules.exact_chances()[Outcome::Yahtzee as usize].fraction().unwrap(), "1/1296");
//!
//! let (seed, block) = (7, 0);
//! let tally = Kernel::fastest().roll_block(rules, seed, block, 1000);
//! assert_eq!(tally, Kernel::PLAIN.roll_block(rules, seed, block, 1000));
//! ```

mod count;
mod deal;
mod judge;
mod kernel;
mod plain;
mod rules;
mod steps;
#[cfg(test)]
mod tests;
mod vector;

pub use kernel::Kernel;
pub use rules::{BadPool, Outcome, Outcomes, Rules, Scoring, Tally};
