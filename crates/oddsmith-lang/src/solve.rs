//! Exact answers: dice as distributions, and questions answered in every way that they can be.

mod distribution;
mod enumerate;
mod operations;
mod plan;
mod results;

use std::marker::PhantomData;

use oddsmith_dice::Weight;
use oddsmith_dice::text::Percent;

pub(crate) use self::distribution::Distribution;
use self::plan::Halt;
use crate::diagnostic::{Explanation, Obstacle, Result, Retry};
use crate::ops::{Backend, Context, Dice, DiceOp, Outline};
use crate::vm::{Frame, Machine, Question, Solver};

/// The solver that works dice out, in the arithmetic `W`.
pub(crate) struct Exact<W> {
    strategy: Strategy,
    arithmetic: PhantomData<fn() -> W>,
}

/// When to take which way. It decides how soon the answer comes, and never what it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strategy {
    /// With fewer rolls than this, it doesn't look for a plan.
    pub(crate) fewest_rolls: f64,
    /// What a plan may cost, as a share of what enumeration would.
    pub(crate) patience: f64,
    /// How many runs a thread takes at a time.
    pub(crate) block: u64,
}

impl Strategy {
    pub(crate) const QUICKEST: Self =
        Self { fewest_rolls: 1000.0, patience: 1.0 / 3.0, block: 4096 };
}

impl<W> Exact<W> {
    pub(crate) const fn new(strategy: Strategy) -> Self {
        Self { strategy, arithmetic: PhantomData }
    }
}

impl<W: Weight> Backend for Exact<W> {
    fn make(&self, op: &DiceOp, outline: Outline, cx: &Context) -> Result<Dice> {
        Ok(Distribution::dice(operations::work_out::<W>(op, &cx.meter)?, outline))
    }
}

impl<W: Weight> Solver for Exact<W> {
    /// Runs are merged and reordered on the assumption that none reads what another left. Those
    /// variables are marked stale, so a run that does read one says so, and all are run again in order.
    fn answer(&self, machine: &mut Machine, frame: &mut Frame, question: Question) -> Result<Dice> {
        let independently = match plan::solve(machine, frame, &question, self.strategy) {
            Ok(results) => Ok(results),
            Err(Halt::Blocked(why)) => self.enumerate(machine, frame, &question, why),
            Err(Halt::Fault(fault)) if fault.is_stop() => {
                machine.cx.diagnostics.explain(frame.call.span, Explanation::Unfinished);
                Err(fault)
            }
            Err(Halt::Fault(fault)) => Err(fault),
        };
        let results = match independently {
            Err(fault)
                if fault.retry() == Some(Retry::InOrder) && !frame.routine.carried.is_empty() =>
            {
                let why = Obstacle::ReadsEarlierRun(fault.place().unwrap_or(frame.call.span));
                self.enumerate(machine, &mut Frame::new(frame.call), &question, why)?
            }
            results => results?,
        };
        if results.unanswered {
            machine.cx.diagnostics.no_result(frame.routine.name, || {
                match Percent(results.mixture.share_left_out().max(f64::MIN_POSITIVE), 2) {
                    Percent(1.0.., _) => "that call gives the empty die".to_owned(),
                    share => format!("{share:#} of the rolls were left out and the rest scaled up"),
                }
            });
        }
        Ok(Distribution::die(results.mixture.finish()?))
    }
}
