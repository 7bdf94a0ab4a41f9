//! Exact answers: dice as distributions, and questions answered in every way that they can be.

mod axis;
mod choices;
mod codes;
mod distribution;
mod driver;
mod enumerate;
mod exploring;
mod operations;
mod outputs;
mod packing;
mod payoffs;
mod plan;
mod precision;
mod results;
mod runs;
mod scores;
mod seats;
mod situation;
mod sum;
mod tail_calls;
mod trace;

use std::marker::PhantomData;

use oddsmith_dice::text::Percent;
use oddsmith_solve::Ratio;

pub(crate) use self::choices::{
    BestPlay, ByHeart, Counsel, Inference, Trail, held, name_of, named_registers, only_side,
};
pub(crate) use self::distribution::Distribution;
use self::driver::Driver;
pub(crate) use self::outputs::Solved;
pub(crate) use self::packing::Packer;
pub(crate) use self::payoffs::Payoffs;
use self::plan::Halt;
pub(crate) use self::precision::Precision;
use self::results::Results;
use self::runs::{Front, Runner};
pub(crate) use self::scores::{Scores, admit_ending};
pub(crate) use self::seats::Seats;
pub(crate) use self::situation::Layout;
use crate::diagnostic::{Diagnostic, Explanation, Obstacle, Result, Retry};
use crate::limits::{HARMLESS_CUT, MOST_EXPLOSION_CUT, MOST_LOOP_CUT};
use crate::ops::{Backend, Context, Cut, Dice, DiceOp, Outline};
use crate::vm::{Frame, Machine, Question, Solver};

/// A rare `given`, or many rolls of one result, can make much of what a loop or an explosion leaves
/// out. The program is then run again with the next of these.
const TOLERANCES: [f64; 6] = [1e-16, 1e-20, 1e-32, 1e-64, 1e-128, 1e-280];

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
    pub(crate) sharing: Sharing,
    /// Whether to list the play that was found.
    pub(crate) lists_choices: bool,
    /// The share of its runs that a loop with no last round leaves out.
    pub(crate) tolerance: f64,
}

/// When turns are traced, and counted loops keep their tallies apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(test), expect(dead_code, reason = "tests hold each way to the others"))]
pub(crate) enum Sharing {
    Never,
    WhereItPays,
    Always,
}

impl Strategy {
    pub(crate) const QUICKEST: Self = Self {
        fewest_rolls: 1000.0,
        patience: 1.0 / 3.0,
        block: 4096,
        sharing: Sharing::WhereItPays,
        lists_choices: false,
        tolerance: TOLERANCES[0],
    };

    /// The same, but following loops and explosions further, if there is any further.
    pub(crate) fn further(self) -> Option<Self> {
        let tolerance = TOLERANCES.into_iter().find(|it| *it < self.tolerance)?;
        Some(Self { tolerance, ..self })
    }

    /// Checks that they have left out little enough of a result, or that nothing can be done.
    fn admit(self, cut: Cut) -> Result<()> {
        let is_too_much = cut.loops >= MOST_LOOP_CUT || cut.explosions >= HARMLESS_CUT;
        if is_too_much && self.further().is_some() {
            let fault = Diagnostic::limit("a loop or an explosion was left too soon");
            return Err(fault.with_retry(Retry::Further));
        }
        Ok(())
    }
}

impl<W> Exact<W> {
    pub(crate) const fn new(strategy: Strategy) -> Self {
        Self { strategy, arithmetic: PhantomData }
    }
}

impl<W: Precision> Backend for Exact<W> {
    fn make(&self, op: &DiceOp, outline: Outline, cx: &Context) -> Result<Dice> {
        let pool = operations::work_out::<W>(op, cx)?;
        let cut = operations::cut(op, self.negligible(), cx)?;
        Ok(Distribution::dice(pool, outline, cut, &cx.codebook))
    }

    fn negligible(&self) -> f64 {
        MOST_EXPLOSION_CUT * (self.strategy.tolerance / TOLERANCES[0])
    }
}

impl<W: Precision> Solver for Exact<W> {
    /// Runs are merged and reordered on the assumption that none reads what another left. Those
    /// variables are marked stale, so a run that does read one says so, and all are run again in order.
    fn answer(&self, machine: &mut Machine, frame: &mut Frame, question: Question) -> Result<Dice> {
        if self.strategy.sharing != Sharing::Never
            && machine.tries_tail_calls(frame)
            && let Some(results) = tail_calls::results::<W>(machine, frame, &question)?
        {
            return self.conclude(results, frame, &mut machine.cx);
        }
        let independently = match plan::solve(machine, frame, &question, self.strategy, None) {
            Ok(results) => Ok(results),
            Err(Halt::Blocked(why)) => self.enumerate(machine, frame, &question, why),
            Err(Halt::Fault(fault)) if fault.is_stop() => {
                machine.cx.diagnostics.explain(frame.call.span, Explanation::Unfinished);
                Err(fault)
            }
            Err(halt) => Err(halt.into_fault()),
        };
        let mut results = match independently {
            Err(fault)
                if fault.retry() == Some(Retry::InOrder) && !frame.routine.carried.is_empty() =>
            {
                let why = Obstacle::ReadsEarlierRun(fault.place().unwrap_or(frame.call.span));
                self.enumerate(machine, &mut Frame::new(frame.call), &question, why)?
            }
            results => results?,
        };
        results.rolled = question.rolls.iter().fold(Cut::NONE, |cut, it| cut.or(it.dice.cut()));
        self.conclude(results, frame, &mut machine.cx)
    }

    fn play(&self, machine: &mut Machine, frame: &mut Frame) -> Result<Dice> {
        frame.routine.admit_rolls()?;
        machine.cx.meter.spend(16 * frame.routine.code.len())?;
        if frame.routine.chooses {
            let (results, standing) = choices::results::<W>(machine, frame, self.strategy)?;
            return self
                .conclude(results, frame, &mut machine.cx)
                .inspect(|it| it.set_standing(standing));
        }
        machine.cx.diagnostics.explain(frame.call.span, Explanation::Followed);
        let (layout, mut front) = (Layout::from(frame, 0), Front::default());
        let mut runner = Runner::new(Driver::<W>::new(machine, frame, &layout, self.strategy));
        front.go(&mut runner.driver, 0, Ratio::one())?;
        let ended = runner.finish(front)?;
        let mut results = Results::default();
        results.rolled = ended.cut;
        for ((ending, _), weight) in ended.iter().zip(Ratio::in_common(ended.chances.iter())?) {
            results.add(situation::result(ending), ending.0.cut.is_so(), &weight, &machine.cx)?;
        }
        self.conclude(results, frame, &mut machine.cx)
    }
}

impl<W: Precision> Exact<W> {
    /// The die of a call's `results`.
    fn conclude(&self, mut results: Results<W>, frame: &Frame, cx: &mut Context) -> Result<Dice> {
        if results.unanswered {
            cx.diagnostics.no_result(frame.routine.name, || {
                match Percent(results.mixture.share_left_out().max(f64::MIN_POSITIVE), 2) {
                    Percent(1.0.., _) => "that call gives the empty die".to_owned(),
                    share => format!("{share:#} of the rolls were left out and the rest scaled up"),
                }
            });
        }
        results.rolled = results.rolled.plus(cx.stray_cut.get());
        let (die, cut) = results.finish()?;
        if die.is_empty() {
            self.strategy.admit(cut)?;
        }
        Ok(Distribution::die(die, cut, &cx.codebook))
    }
}
