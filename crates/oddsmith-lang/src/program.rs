//! A parsed program, and the ways to run it.

use std::ops::Range;
use std::sync::Arc;
use std::{panic, thread};

use oddsmith_dice::{Budget, DEEP_STACK_BYTES, Odds, Ways, Weight};

use crate::diagnostic::{Diagnostic, NEGLIGIBLE_CUT, Result, Retry, Severity};
use crate::simulate::{self, Roll, Simulated};
use crate::solve::{Distribution, Exact, Strategy};
use crate::syntax::{self, Tree};
use crate::vm::{Machine, Output, Solver};

/// A program whose syntax is right.
#[derive(Clone, Debug)]
pub struct Program(Arc<Tree>);

/// How to find the odds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Work them out in floating point.
    Rounded,
    /// Work them out as fractions.
    Exact,
    /// Estimate them by rolling the dice.
    Simulated {
        /// How many times each output is rolled.
        rolls: u64,
        /// The same seed gives the same counts.
        seed: u64,
    },
}

/// All that came of running a program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer<T = Odds> {
    /// The outputs that were finished, even if the program then failed.
    pub outputs: Vec<T>,
    /// Warnings and notes.
    pub remarks: Vec<Diagnostic>,
    /// How each call was solved.
    pub explanations: Vec<Diagnostic>,
    /// What ended the program early.
    pub failure: Option<Diagnostic>,
}

impl Program {
    /// Checks the syntax of `source`.
    pub fn parse(source: &str) -> Result<Self, Diagnostic> {
        syntax::parse(source).map(|tree| Self(Arc::new(tree)))
    }

    /// The odds of each output.
    pub fn odds(&self, method: Method, budget: &dyn Budget) -> Answer {
        let deep = self.0.sets_function_depth;
        match method {
            Method::Rounded => with_stack(deep, || self.rounded(budget)),
            Method::Exact => with_stack(deep, || self.exact(budget)),
            Method::Simulated { rolls, seed } => with_stack(true, || {
                self.run(&Simulated, budget, |machine, output, odds| {
                    simulate::sample(machine, output, rolls, seed, odds)
                })
            }),
        }
    }

    /// Rolls each output so many `times` over, showing the dice.
    pub fn roll(&self, times: u64, seed: u64, budget: &dyn Budget) -> Answer<Roll> {
        with_stack(true, || {
            self.run(&Simulated, budget, |machine, output, rolls| {
                // No roll at the table will ever meet it.
                machine.cx.diagnostics.retract(NEGLIGIBLE_CUT);
                (0..times).try_for_each(|turn| {
                    simulate::roll(machine, &output, turn, seed).map(|roll| rolls.push(roll))
                })
            })
        })
    }

    /// Floating point can't scale up what has underflowed, so then fractions are rounded instead.
    fn rounded(&self, budget: &dyn Budget) -> Answer {
        let first = self.work_out::<f64>(Strategy::QUICKEST, budget);
        match first.failure.as_ref().and_then(Diagnostic::retry) {
            Some(Retry::Exactly) => {
                first.continued_by(self.work_out::<Ways>(Strategy::QUICKEST, budget))
            }
            _ => first,
        }
    }

    /// A few lines that square a chance twenty times can have gigabytes of fractions. The odds
    /// themselves are still worth having.
    fn exact(&self, budget: &dyn Budget) -> Answer {
        let mut first = self.work_out::<Ways>(Strategy::QUICKEST, budget);
        let Some(obstacle) = first.failure.take_if(|fault| fault.retry() == Some(Retry::Rounded))
        else {
            return first;
        };
        let warning = Diagnostic::warning(format!(
            "{obstacle}, so from output {} on there are none",
            first.outputs.len() + 1
        ))
        .at(obstacle.place().unwrap_or_default())
        .with_help("those outputs are worked out in floating point, which is right to 12 digits");
        let mut answer = first.continued_by(self.work_out::<f64>(Strategy::QUICKEST, budget));
        answer.remarks.insert(0, warning);
        answer
    }

    pub(crate) fn work_out<W: Weight>(&self, strategy: Strategy, budget: &dyn Budget) -> Answer {
        self.run(&Exact::<W>::new(strategy), budget, |machine, output, odds| {
            let die = Distribution::<W>::of(&output.dice).total(&machine.cx.meter)?;
            machine.cx.meter.spend(die.words())?;
            odds.push(die.to_odds(output.label));
            Ok(())
        })
    }

    /// Runs the program. `show` turns each output into results.
    fn run<T>(
        &self,
        solver: &dyn Solver,
        budget: &dyn Budget,
        mut show: impl FnMut(&mut Machine, Output, &mut Vec<T>) -> Result<()>,
    ) -> Answer<T> {
        let (mut machine, mut outputs) = (Machine::new(solver, budget), Vec::new());
        let ended =
            machine.run_program(&self.0, &mut |machine, it| show(machine, it, &mut outputs));
        let (made, explanations) = machine.cx.diagnostics.finish(&self.0.source);
        let mut remarks = [&self.0.remarks[..], &made].concat();
        match &ended {
            Ok(0) => remarks.push(
                Diagnostic::warning("the program has no output")
                    .with_help("add one, such as `output 3d6`"),
            ),
            Err(fault) if let (Severity::Error, Some(at)) = (fault.severity(), fault.span()) => {
                // A note about the result of something that has none would only distract.
                let is_apart = |span: Range<usize>| span.end <= at.start || at.end <= span.start;
                remarks
                    .retain(|it| it.severity() != Severity::Note || it.span().is_none_or(is_apart));
            }
            _ => {}
        }
        Answer { outputs, remarks, explanations, failure: ended.err() }
    }
}

impl Answer {
    /// Takes the outputs that it lacks, rounded, from a `second` run of the same program.
    fn continued_by(mut self, second: Self) -> Self {
        self.outputs.extend(second.outputs.into_iter().skip(self.outputs.len()).map(Odds::rounded));
        Self { outputs: self.outputs, ..second }
    }
}

/// Gives `deep` work a stack with room for the most open calls, where there are threads.
fn with_stack<T: Send>(deep: bool, work: impl Fn() -> T + Sync) -> T {
    if !deep {
        return work();
    }
    thread::scope(|scope| {
        match thread::Builder::new().stack_size(DEEP_STACK_BYTES).spawn_scoped(scope, &work) {
            Ok(thread) => thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload)),
            Err(_) => work(),
        }
    })
}
