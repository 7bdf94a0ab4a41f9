//! Choosing how to run a function over every roll of its dice.

use oddsmith_dice::text::Percent;
use oddsmith_dice::{DiceError, Die, Meter, Mixture, Weight};

use super::enumerate::{Runs, enumerate};
use super::{Exact, Known, plan};
use crate::Diagnostic;
use crate::diagnostic::Obstacle;
use crate::diagnostic::Retry;
use crate::value::Value;
use crate::vm::{Call, Machine};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    /// Plan where that looks quicker than going through the rolls.
    Quickest,
    /// Go through every roll, in order: the plain twin of the others.
    #[cfg(test)]
    Plain,
    /// Plan however few the rolls are.
    #[cfg(test)]
    Eager,
}

/// The results of some of a call's runs.
pub(super) struct Results<W: Weight> {
    pub(super) mixture: Mixture<W>,
    /// Whether a run reached the end of the function.
    pub(super) unanswered: bool,
}

impl<W: Weight> Default for Results<W> {
    fn default() -> Self {
        Self { mixture: Mixture::default(), unanswered: false }
    }
}

impl<W: Weight> Results<W> {
    #[inline]
    pub(super) fn add(
        &mut self,
        result: Option<&Value<Known<W>>>,
        weight: &W,
        meter: &Meter,
    ) -> Result<(), Diagnostic> {
        match result {
            Some(Value::Number(number)) => self.mixture.add(*number, weight)?,
            Some(Value::Dice(pool)) => {
                let die = pool.total(meter)?;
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

/// Runs may be merged and reordered on the assumption that none reads what another left. Those
/// variables are marked stale, so a run that does read one says so, and all are run again in order.
pub(super) fn expand<W: Weight>(
    machine: &mut Machine<Exact<W>>,
    call: Call<Known<W>>,
) -> Result<Die<W>, Diagnostic> {
    let routine = call.routine();
    let independently = match machine.dice.strategy {
        #[cfg(test)]
        Strategy::Plain => enumerate(machine, call, Runs::InOrder, Obstacle::FewRolls),
        _ => match plan::solve(machine, call) {
            Ok(Ok(results)) => Ok(results),
            Ok(Err(obstacle)) => enumerate(machine, call, Runs::Independent, obstacle),
            Err(fault) => Err(fault),
        },
    };
    let results = match independently {
        Err(fault)
            if fault.retry() == Some(Retry::InOrder) && routine.carried().next().is_some() =>
        {
            enumerate(
                machine,
                call,
                Runs::InOrder,
                Obstacle::ReadsEarlierRun(fault.place().unwrap_or(call.span)),
            )?
        }
        results => results?,
    };
    if results.unanswered {
        machine.diagnostics.no_result(routine.name, || {
            match Percent(results.mixture.share_left_out().max(f64::MIN_POSITIVE), 2) {
                Percent(1.0.., _) => "that call gives the empty die".to_owned(),
                share => format!("{share:#} of the rolls were left out and the rest scaled up"),
            }
        });
    }
    Ok(results.mixture.finish()?)
}
