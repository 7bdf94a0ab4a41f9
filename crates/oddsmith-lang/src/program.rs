//! A parsed program, and the ways to run it.

use std::collections::HashSet;
use std::convert::identity;
use std::ops::Range;
use std::sync::Arc;

use oddsmith_dice::choice::Choice;
use oddsmith_dice::{Budget, Odds, StepBudget, Ways, on_deep_stack};

use crate::diagnostic::{Diagnostic, Result, Retry, Severity, Source};
use crate::ir::{self, Definitions};
use crate::limits::{MOST_NESTING, SHALLOW_NESTING};
use crate::outcome::Codebook;
use crate::simulate::{Policy, Rolled, Sampled, Simulated, TakeRoll, Told};
use crate::solve::{Exact, Precision, Solved, Strategy};
use crate::syntax::{self, Constant, Translation, Tree};
use crate::vm::{Machine, Outputs, Solver};
use crate::{misreadings, pieces};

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
}

/// How to find the odds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// The same, with each choice made by a search and not by the best play.
    Searched {
        /// How many games are played.
        rolls: u64,
        /// The same seed gives the same counts.
        seed: u64,
        /// How many playouts each choice gets.
        playouts: u64,
    },
}

/// What to find out about a program. A [`Method`] alone asks for just the odds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Question {
    /// How to find the odds.
    pub method: Method,
    /// A second way, whose odds are to stand beside those of an estimate.
    pub compare_with: Option<Method>,
    /// Whether to list the best play too.
    pub lists_choices: bool,
}

impl From<Method> for Question {
    fn from(method: Method) -> Self {
        Self { method, compare_with: None, lists_choices: false }
    }
}

/// All that came of running a program.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    /// The outputs that were finished, even if the program then failed.
    pub outputs: Vec<Odds>,
    /// The first so many of them again, by the method that they were to be compared with.
    pub exact: Vec<Odds>,
    /// Warnings and notes.
    pub remarks: Vec<Diagnostic>,
    /// How each call was solved.
    pub explanations: Vec<Diagnostic>,
    /// The play that was found, if that was asked for.
    pub choices: Vec<Choice>,
    /// What ended the program early.
    pub failure: Option<Diagnostic>,
}

impl Program {
    /// [Reads](Self::read) one `text` in our own notation.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        Self::read(&text.into())
    }

    /// Checks the syntax of `source`, and that it isn't likely to be misread.
    pub fn read(source: &Source) -> Result<Self, Diagnostic> {
        if let Some(notation) = source.notation {
            let (tree, translation) = on_deep_stack(|| syntax::translate(source, notation))?;
            return Ok(Self { translation: Some(translation.into()), ..Self::new(tree) });
        }
        match Self::read_within(source, SHALLOW_NESTING) {
            Err(fault) if fault.severity() == Severity::Limit => {
                on_deep_stack(|| Self::read_within(source, MOST_NESTING))
            }
            program => program,
        }
    }

    fn read_within(source: &Source, most_nesting: usize) -> Result<Self> {
        let tree = Arc::new(syntax::parse(source, most_nesting)?);
        if !tree.parameters.is_empty() {
            Definitions::new(&tree).admit_parameters()?;
        }
        let is_deep = most_nesting > SHALLOW_NESTING || tree.sets_depth();
        let remarks = [ir::traps(&tree)?, misreadings::check(&tree)?].concat();
        let mut tree = Arc::into_inner(tree).expect("it is lent no more");
        pieces::split(&mut tree);
        Ok(Self { remarks, is_deep, ..Self::new(tree) })
    }

    pub(crate) fn new(tree: Tree) -> Self {
        let (translation, remarks) = Default::default();
        Self { tree: tree.into(), translation, remarks, is_deep: true }
    }

    /// Whether some function has a `choose`. A simulation is then no quicker than exact work, but a search is.
    pub fn chooses(&self) -> bool {
        self.tree.functions.iter().any(|function| function.chooses)
    }

    /// Whether it has choices, and no `secret` that a search would see.
    pub fn suits_search(&self) -> bool {
        self.chooses() && !self.tree.has_secrets
    }

    /// Whether a game without `players` may have a second.
    pub(crate) fn minimises(&self) -> bool {
        self.tree.minimises
    }

    /// The numbers that its author may want to vary, as they stand.
    pub fn constants(&self) -> Vec<Constant> {
        syntax::constants(&self.tree)
    }

    /// Every field that its records may have.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.tree.fields.iter().map(String::as_str)
    }

    /// The odds of each output, and whatever else the `question` asks for.
    pub fn odds(&self, question: impl Into<Question>, budget: &dyn Budget) -> Answer {
        let Question { method, compare_with, lists_choices } = question.into();
        let strategy = Strategy { lists_choices, ..Strategy::QUICKEST };
        let answer = self.by_method(method, strategy, budget);
        match compare_with.filter(|_| answer.failure.is_none()) {
            Some(second) => answer.beside(self.by_method(second, strategy, budget)),
            None => answer,
        }
    }

    /// Rolls each output so many `times` over, and hands over each roll as it is made. The answer
    /// has only messages.
    pub fn roll(&self, times: u64, seed: u64, budget: &dyn Budget, take: TakeRoll) -> Answer {
        let (rolled, solver) = (&mut Rolled { take, times, seed }, &Simulated(Rolled::POLICY));
        on_deep_stack(|| self.diagnosed(self.run(solver, self.codebook(), rolled, budget), budget))
    }

    /// Tells a story from its start.
    pub(crate) fn tell(&self, told: &mut Told, codebook: Codebook, budget: &dyn Budget) -> Answer {
        self.diagnosed(self.run(&Simulated(Policy::Random), codebook, told, budget), budget)
    }

    pub(crate) fn codebook(&self) -> Codebook {
        self.tree.codebook()
    }

    fn by_method(&self, method: Method, strategy: Strategy, budget: &dyn Budget) -> Answer {
        let sample = |policy, trials, seed| {
            let shares_codes = self.chooses() && matches!(policy, Policy::Best { .. });
            let (solver, outputs) = (Simulated(policy), Vec::new());
            let mut sampled = Sampled { solver, outputs, trials, seed, shares_codes };
            let answer = self.run(&solver, self.codebook(), &mut sampled, budget);
            self.diagnosed(Answer { outputs: sampled.outputs, ..answer }, budget)
        };
        let work = || match method {
            Method::Rounded => self.rounded(strategy, budget),
            Method::Exact => self.exact(strategy, budget),
            Method::Simulated { rolls, seed } => {
                sample(Policy::Best { lists_choices: strategy.lists_choices }, rolls, seed)
            }
            Method::Searched { rolls, seed, playouts } => match self.chooses() {
                true => sample(Policy::Search(playouts), rolls, seed),
                false => sample(Policy::Random, rolls, seed),
            },
        };
        let is_deep = self.is_deep || !matches!(method, Method::Rounded | Method::Exact);
        if is_deep { on_deep_stack(work) } else { work() }
    }

    /// Rolling can't tell what is rare from what never happens, but a little exact work often can.
    fn diagnosed(&self, mut answer: Answer, budget: &dyn Budget) -> Answer {
        if matches!(answer.retry(), Some(Retry::Diagnose | Retry::Exactly)) {
            let cause = self.rounded(Strategy::QUICKEST, &StepBudget::second(budget)).failure;
            answer.failure = cause.filter(|it| it.severity() == Severity::Error).or(answer.failure);
        }
        answer
    }

    /// Floating point can't scale up what has underflowed, so then fractions are rounded instead.
    fn rounded(&self, strategy: Strategy, budget: &dyn Budget) -> Answer {
        let first = self.work_out::<f64>(strategy, budget);
        match first.retry() {
            Some(Retry::Exactly) => {
                first.continued_by(self.work_out::<Ways>(strategy, budget), Odds::rounded)
            }
            _ => first,
        }
    }

    /// A few lines that square a chance twenty times can have gigabytes of fractions. The odds
    /// themselves are still worth having.
    fn exact(&self, strategy: Strategy, budget: &dyn Budget) -> Answer {
        let mut first = self.work_out::<Ways>(strategy, budget);
        let Some(obstacle) = first.failure.take_if(|fault| fault.retry() == Some(Retry::Rounded))
        else {
            return first;
        };
        let warning = Diagnostic::warning(format!(
            "{obstacle}, so from output {} on there are none",
            first.outputs.len() + 1
        ))
        .at(obstacle.place().unwrap_or_default())
        .with_help(obstacle.help().unwrap_or(
            "those outputs are worked out in floating point, which is right to 12 digits",
        ));
        let mut answer = first.continued_by(self.work_out::<f64>(strategy, budget), identity);
        answer.remarks.insert(0, warning);
        answer
    }

    pub(crate) fn work_out<W: Precision>(&self, strategy: Strategy, budget: &dyn Budget) -> Answer {
        let mut solved = Solved::<W>::new(strategy);
        let first = self.run(&Exact::<W>::new(strategy), self.codebook(), &mut solved, budget);
        let first = Answer { outputs: solved.outputs, ..first };
        match (first.retry(), strategy.further()) {
            (Some(Retry::Further), Some(further)) => {
                first.continued_by(self.work_out::<W>(further, budget), identity)
            }
            _ => first,
        }
    }

    /// Runs the program. Whoever is given its `outputs` keeps them, so the answer has none.
    fn run(
        &self,
        solver: &dyn Solver,
        codebook: Codebook,
        outputs: &mut dyn Outputs,
        budget: &dyn Budget,
    ) -> Answer {
        let mut machine = Machine::new(solver, codebook, budget);
        let ended = machine.run_program(&self.tree, outputs);
        let choices = machine.cx.diagnostics.take_choices();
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
        let failure = ended.err();
        let mut answer = Answer { remarks, explanations, choices, failure, ..Answer::default() };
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

impl Answer {
    /// Sets the `exact` answer beside this estimate, with all that it has to say.
    fn beside(mut self, mut exact: Self) -> Self {
        let known: HashSet<_> = exact.remarks.iter().map(Diagnostic::subject).collect();
        self.remarks.retain(|it| !known.contains(&it.subject()));
        self.remarks.append(&mut exact.remarks);
        let Self { outputs, explanations, failure, .. } = exact;
        Self { exact: outputs, explanations, failure, ..self }
    }

    fn retry(&self) -> Option<Retry> {
        self.failure.as_ref().and_then(Diagnostic::retry)
    }

    /// Takes the outputs that it lacks from a `second` run of the same program, and `adapt`s them.
    fn continued_by(mut self, second: Self, adapt: fn(Odds) -> Odds) -> Self {
        self.outputs.extend(second.outputs.into_iter().skip(self.outputs.len()).map(adapt));
        Self { outputs: self.outputs, ..second }
    }
}
