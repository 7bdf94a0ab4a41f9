//! Adding up what a function returns.

use oddsmith_dice::{DiceError, Meter, Mixture, Weight};

use super::Distribution;
use crate::diagnostic::Result;
use crate::ops::Value;

/// The results of some of a call's runs.
#[derive(Default)]
pub(super) struct Results<W: Weight> {
    pub(super) mixture: Mixture<W>,
    /// Whether a run reached the end of the function.
    pub(super) unanswered: bool,
}

impl<W: Weight> Results<W> {
    #[inline]
    pub(super) fn add(&mut self, result: Option<&Value>, weight: &W, meter: &Meter) -> Result<()> {
        match result {
            Some(Value::Number(number)) => self.mixture.add(*number, weight)?,
            Some(Value::Dice(pool)) => {
                let die = Distribution::of(pool).total(meter)?;
                self.mixture.add_die(die, weight)?;
                meter.spend(die.words())?;
            }
            Some(sequence) => self.mixture.add(sequence.number("a result")?, weight)?,
            None => {
                self.mixture.leave_out(weight);
                self.unanswered = true;
            }
        }
        Ok(())
    }

    pub(super) fn merge(&mut self, other: &Self) -> Result<(), DiceError> {
        self.unanswered |= other.unanswered;
        self.mixture.merge(&other.mixture)
    }
}
