//! The limits of exact work, and the counter that polls the budget for it.

use std::cell::Cell;

use crate::{Budget, Stop};

/// The most outcomes that one die may have.
pub const MOST_OUTCOMES: usize = 10_000_000;
/// The most dice that can be put in order. Totals and counts have no such limit.
pub const MOST_SORTED_DICE: u64 = 1_000_000;
/// The most bits in a die's number of ways, which is 100,000 digits.
const MOST_BITS: u64 = 332_193;

/// Steps between polls. A step takes a few nanoseconds.
const STEPS_PER_POLL: u64 = 1 << 17;
const STEPS_OF_REPRIEVE: u64 = 1 << 30;

/// Why a distribution could not be worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DiceError {
    /// An outcome doesn't fit in an `i64`.
    #[error("a value here doesn't fit in 64 bits")]
    Overflow,
    /// More than [`MOST_OUTCOMES`].
    #[error("this has more than the limit of 10,000,000 outcomes")]
    TooManyOutcomes,
    /// More than [`MOST_SORTED_DICE`].
    #[error("this sorts more than the limit of 1,000,000 dice")]
    TooManyDice,
    /// An explosion of [`MOST_SORTED_DICE`] rolls or more.
    #[error("a die here may explode more than the limit of 1,000,000 times")]
    TooManyExplosions,
    /// More rolls than can be counted, let alone visited.
    #[error("this has too many different rolls to go through")]
    TooManyRolls,
    /// Fractions that would be too long to reduce, or to read.
    #[error("the fractions here run to more than about 100,000 digits")]
    TooManyDigits,
    /// All that was kept of a die is too rare for floating point.
    #[error("these outcomes are too rare for floating point")]
    Underflow,
    /// The budget ran out.
    #[error(transparent)]
    Stopped(#[from] Stop),
}

/// Counts one thread's steps, so that inner loops can afford to ask whether to go on.
pub struct Meter<'a> {
    budget: &'a dyn Budget,
    steps: Cell<u64>,
    next_poll: Cell<u64>,
}

impl<'a> Meter<'a> {
    /// A meter at zero.
    pub fn new(budget: &'a dyn Budget) -> Self {
        Self { budget, steps: Cell::new(0), next_poll: Cell::new(STEPS_PER_POLL) }
    }

    /// The budget that it polls.
    pub fn budget(&self) -> &'a dyn Budget {
        self.budget
    }

    /// Counts `steps`, and now and then polls the budget.
    #[inline]
    pub fn spend(&self, steps: usize) -> Result<(), Stop> {
        let steps = self.steps.get().wrapping_add(steps as u64);
        self.steps.set(steps);
        if steps < self.next_poll.get() {
            return Ok(());
        }
        self.next_poll.set(steps.wrapping_add(STEPS_PER_POLL));
        self.budget.poll()
    }

    /// Puts the next poll off by a few seconds' work, to finish off what has been stopped.
    pub fn reprieve(&self) {
        self.next_poll.set(self.steps.get().wrapping_add(STEPS_OF_REPRIEVE));
    }

    /// Checks that a die of so many outcomes, with weights of `words` each, may be built.
    pub(crate) fn admit(&self, outcomes: u128, words: u64) -> Result<usize, DiceError> {
        if outcomes > MOST_OUTCOMES as u128 {
            return Err(DiceError::TooManyOutcomes);
        }
        admit_bits(words.saturating_mul(64))?;
        self.budget
            .reserve((outcomes as u64).saturating_mul(words.saturating_add(1)).saturating_mul(8))?;
        Ok(outcomes as usize)
    }
}

/// Checks that weights of so many bits may be built on.
pub fn admit_bits(bits: u64) -> Result<(), DiceError> {
    if bits > MOST_BITS { Err(DiceError::TooManyDigits) } else { Ok(()) }
}
