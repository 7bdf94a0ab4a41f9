//! A parsed program, and the ways to run it.

use std::collections::HashSet;
use std::convert::identity;
use std::ops::Range;
use std::sync::Arc;

use oddsmith_dice::StepBudget;
use oddsmith_dice::choice::Choice;
use oddsmith_dice::{Budget, Odds, Output, Ways, on_deep_stack};

use crate::diagnostic::{Diagnostic, Result, Retry, Severity, Source};
use crate::ir::Definitions;
use crate::limits::{MOST_NESTING, SHALLOW_NESTING};
use crate::misreadings;
use crate::simulate::{Rolled, Sampled, Simulated, TakeRoll};
use crate::solve::{Exact, Precision, Solved, Strategy};
use crate::syntax::{self, Command, Constant, Notation, Statement, Translation, Tree};
use crate::vm::{Machine, Outputs, Solver};

/// A program that is fit to run.
#[derive(Clone, Debug)]
pub struct Program {
    tree: Arc<Tree>,
    /// If it was written in a tabletop's notation.
    translation: Option<Arc<Translation>>,
    /// What may not be as its author meant.
    remarks: Vec<Diagnostic>,
    /// Whether running it may take more stack than its caller has.
    is_deep: bool,
    lists_choices: bool,
}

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
    /// The play that was found, if that was asked for.
    #[doc(hidden)]
    pub choices: Vec<Choice>,
    /// What ended the program early.
    pub failure: Option<Diagnostic>,
}

impl Program {
    /// Checks the syntax of `source`, and that it isn't likely to be misread.
    pub fn parse(source: &str) -> Result<Self, Diagnostic> {
        Self::assemble(&source.into())
    }

    /// The same for a program in parts, which may have parameters.
    #[doc(hidden)]
    pub fn assemble(source: &Source) -> Result<Self, Diagnostic> {
        match Self::read(source, SHALLOW_NESTING) {
            Err(fault) if fault.severity() == Severity::Limit => {
                on_deep_stack(|| Self::read(source, MOST_NESTING))
            }
            program => program,
        }
    }

    fn read(source: &Source, most_nesting: usize) -> Result<Self> {
        let program = Self::new(syntax::parse(source, most_nesting)?);
        let tree = &program.tree;
        if !tree.parameters.is_empty() {
            Definitions::new(tree).admit_parameters()?;
        }
        let sets_depth = |it: &_| matches!(it, Statement::Command(Command::SetFunctionDepth(_)));
        let is_deep = most_nesting > SHALLOW_NESTING || tree.all_statements().any(sets_depth);
        Ok(Self { remarks: misreadings::check(tree)?, is_deep, ..program })
    }

    /// Reads the formulas of a virtual tabletop, one to a line.
    #[doc(hidden)]
    pub fn translate(source: &str, notation: Notation) -> Result<Self, Diagnostic> {
        let (tree, translation) = on_deep_stack(|| syntax::translate(source, notation))?;
        Ok(Self { translation: Some(translation.into()), ..Self::new(tree) })
    }

    pub(crate) fn new(tree: Tree) -> Self {
        let (translation, remarks) = Default::default();
        Self { tree: tree.into(), translation, remarks, is_deep: true, lists_choices: false }
    }

    /// Whether some function has a `choose`. A simulation is then no quicker than exact work.
    #[doc(hidden)]
    pub fn chooses(&self) -> bool {
        self.tree.functions.iter().any(|function| function.chooses)
    }

    /// The numbers that its author may want to vary, as they stand.
    #[doc(hidden)]
    pub fn constants(&self) -> Vec<Constant> {
        syntax::constants(&self.tree)
    }

    /// The same program, whose answers list the play that was found.
    #[doc(hidden)]
    pub fn listing_choices(self) -> Self {
        Self { lists_choices: true, ..self }
    }

    fn strategy(&self) -> Strategy {
        Strategy { lists_choices: self.lists_choices, ..Strategy::QUICKEST }
    }

    /// The odds of each output, which may have numbers, names or records as its outcomes.
    pub fn outputs(&self, method: Method, budget: &dyn Budget) -> Answer<Output> {
        let work = || match method {
            Method::Rounded => self.rounded(budget),
            Method::Exact => self.exact(budget),
            Method::Simulated { rolls, seed } => {
                let sampled = Sampled { outputs: Vec::new(), trials: rolls, seed };
                self.diagnosed(self.run(&Simulated, sampled, |it| it.outputs, budget), budget)
            }
        };
        let is_deep = self.is_deep || matches!(method, Method::Simulated { .. });
        if is_deep { on_deep_stack(work) } else { work() }
    }

    /// The same for outputs that are all numbers. The first that isn't is a failure.
    pub fn odds(&self, method: Method, budget: &dyn Budget) -> Answer {
        let Answer { outputs, remarks, explanations, choices, mut failure } =
            self.outputs(method, budget);
        let numbers = outputs.into_iter().map_while(|output| {
            let refuse = |output: Box<Output>| {
                let message = format!("the outcomes of \"{}\" aren't all numbers", output.label());
                failure = Some(Diagnostic::error(message).with_help("call `Program::outputs`"));
            };
            output.into_numbers().map_err(refuse).ok()
        });
        Answer { outputs: numbers.collect(), remarks, explanations, choices, failure }
    }

    /// Rolls each output so many `times` over, and hands over each roll as it is made.
    pub fn roll(&self, times: u64, seed: u64, budget: &dyn Budget, take: TakeRoll) -> Answer<()> {
        on_deep_stack(|| {
            let rolled = Rolled { take, times, seed };
            self.diagnosed(self.run(&Simulated, rolled, |_| Vec::new(), budget), budget)
        })
    }

    /// Rolling can't tell what is rare from what never happens, but a little exact work often can.
    fn diagnosed<T>(&self, mut answer: Answer<T>, budget: &dyn Budget) -> Answer<T> {
        if matches!(answer.retry(), Some(Retry::Diagnose | Retry::Exactly)) {
            let cause = self.rounded(&StepBudget::second(budget)).failure;
            answer.failure = cause.filter(|it| it.severity() == Severity::Error).or(answer.failure);
        }
        answer
    }

    /// Floating point can't scale up what has underflowed, so then fractions are rounded instead.
    fn rounded(&self, budget: &dyn Budget) -> Answer<Output> {
        let first = self.work_out::<f64>(self.strategy(), budget);
        match first.retry() {
            Some(Retry::Exactly) => {
                first.continued_by(self.work_out::<Ways>(self.strategy(), budget), Output::rounded)
            }
            _ => first,
        }
    }

    /// A few lines that square a chance twenty times can have gigabytes of fractions. The odds
    /// themselves are still worth having.
    fn exact(&self, budget: &dyn Budget) -> Answer<Output> {
        let mut first = self.work_out::<Ways>(self.strategy(), budget);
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
        let mut answer =
            first.continued_by(self.work_out::<f64>(self.strategy(), budget), identity);
        answer.remarks.insert(0, warning);
        answer
    }

    pub(crate) fn work_out<W: Precision>(
        &self,
        strategy: Strategy,
        budget: &dyn Budget,
    ) -> Answer<Output> {
        let solved = Solved::<W>::new(strategy);
        let first = self.run(&Exact::<W>::new(strategy), solved, |it| it.outputs, budget);
        match (first.retry(), strategy.further()) {
            (Some(Retry::Further), Some(further)) => {
                first.continued_by(self.work_out::<W>(further, budget), identity)
            }
            _ => first,
        }
    }

    /// Runs the program, and takes the `results` out of whoever was given its `outputs`.
    fn run<O: Outputs, T>(
        &self,
        solver: &dyn Solver,
        mut outputs: O,
        results: impl FnOnce(O) -> Vec<T>,
        budget: &dyn Budget,
    ) -> Answer<T> {
        let mut machine = Machine::new(solver, self.tree.codebook(), budget);
        let ended = machine.run_program(&self.tree, &mut outputs);
        let choices =
            if self.lists_choices { machine.cx.diagnostics.take_choices() } else { Vec::new() };
        let (made, explanations) = machine.cx.diagnostics.finish(&self.tree.source);
        let mut remarks = [&self.remarks[..], &made].concat();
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
        let (outputs, failure) = (results(outputs), ended.err());
        let mut answer = Answer { outputs, remarks, explanations, choices, failure };
        if let Some(translation) = &self.translation {
            answer
                .remarks
                .iter_mut()
                .chain(&mut answer.failure)
                .for_each(|it| translation.trace(it));
            answer.explanations = translation.explanations(&self.tree);
            answer.remarks.splice(..0, translation.warnings().iter().cloned());
        }
        answer
    }
}

impl<T> Answer<T> {
    /// Gives the outputs of the `exact` answer. All else that it has to say joins this estimate.
    #[doc(hidden)]
    pub fn compare_with(&mut self, mut exact: Self) -> Vec<T> {
        let known: HashSet<_> = exact.remarks.iter().map(Diagnostic::subject).collect();
        self.remarks.retain(|it| !known.contains(&it.subject()));
        self.remarks.append(&mut exact.remarks);
        (self.explanations, self.failure) = (exact.explanations, exact.failure);
        exact.outputs
    }

    fn retry(&self) -> Option<Retry> {
        self.failure.as_ref().and_then(Diagnostic::retry)
    }

    /// Takes the outputs that it lacks from a `second` run of the same program, and `adapt`s them.
    fn continued_by(mut self, second: Self, adapt: fn(T) -> T) -> Self {
        self.outputs.extend(second.outputs.into_iter().skip(self.outputs.len()).map(adapt));
        Self { outputs: self.outputs, ..second }
    }
}
