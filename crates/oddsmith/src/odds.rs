//! `oddsmith odds`.

mod presentation;

use clap::Args;
use oddsmith_lang::{Diagnostic, Method, Program, Question};
use oddsmith_report::{ByError, Report, View, simplified};

use self::presentation::Presentation;
use crate::failure::Failure;
use crate::options::{Limits, Search, Seed};
use crate::output::Output;
use crate::source::SourceArgs;
use crate::watch::Watch;
use crate::{quantity, tell};

const MOST_ROLLS: u64 = 1_000_000_000_000_000;

const MOST_EXPLANATIONS: usize = 200;

const SEARCH: &str = "for an estimate without solving the game, try --simulate 100 --search 1000";

const EXAMPLES: &str = "\
Examples:
  oddsmith odds '4d6kh3'
  oddsmith odds '2d6; d12' --view at-least --transpose
  oddsmith odds 'output [highest 1 of 2d20] + 5 >= 15 named \"hit\"' --exact
  oddsmith odds 'd20 + BONUS >= DC' --set BONUS=0..5 --set DC=10,15,20 --view mean
  oddsmith odds --notation roll20 '/roll {3d6, 2d10}kh1'
  oddsmith odds --file yahtzee.dice --view summary --choices
  oddsmith odds --file fireball.dice --title Fireball --output fireball.png";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES, mut_arg("search", |it| it.requires("simulate")))]
pub(crate) struct Odds {
    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    presentation: Presentation,

    /// Show the best play too: a strategy card for each `choose`
    #[arg(long, conflicts_with = "search")]
    choices: bool,

    /// Make those cards by only these variables, such as ME,UP, and say what that loses
    #[arg(long, value_name = "NAMES", value_delimiter = ',', conflicts_with = "search")]
    by: Vec<String>,

    /// Give each chance as a fraction too
    #[arg(long)]
    exact: bool,

    /// Estimate the odds by rolling the dice N times
    #[arg(long, value_name = "N")]
    #[arg(value_parser = quantity::count(1..=MOST_ROLLS), allow_negative_numbers = true)]
    simulate: Option<u64>,

    #[command(flatten)]
    search: Search,

    /// Set the exact odds beside that estimate
    #[arg(long, requires = "simulate")]
    compare: bool,

    /// Say how each call, roll, loop and game was solved; with --notation, show our form of each formula
    #[arg(long)]
    explain: bool,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    limits: Limits,
}

impl Odds {
    pub(crate) fn run(mut self) -> Result<(), Failure> {
        self.by.iter_mut().for_each(|name| *name = name.trim().to_owned());
        self.choices |= !self.by.is_empty();
        self.check_options()?;
        let source = self.source.read(Some(&self.output))?;
        let program = source.parse()?;
        self.output.check_destination()?;
        let exactly = if self.exact { Method::Exact } else { Method::Rounded };
        let seed = self.simulate.map(|_| self.seed.or_random()).transpose()?;
        let method = match (self.simulate.zip(seed), self.search.playouts) {
            (Some((rolls, seed)), Some(playouts)) => Method::Searched { rolls, seed, playouts },
            (Some((rolls, seed)), None) => Method::Simulated { rolls, seed },
            (None, _) => exactly,
        };
        let watch = Watch::start(self.limits).advising(self.advice(&program));
        let compare_with = self.compare.then_some(exactly);
        let mut answer =
            program.odds(Question { method, compare_with, lists_choices: self.choices }, &watch);
        if !self.by.is_empty() && !answer.choices.is_empty() && answer.failure.is_none() {
            answer.choices = simplified(&answer.choices, &self.by, &watch)?;
        }
        let report = Report {
            outputs: &answer.outputs,
            exact: &answer.exact,
            choices: self.choices.then_some(&answer.choices),
            style: &self.presentation.style(),
            budget: &watch.printing(),
        };
        let status = source.deliver(&answer, &self.output, report.budget, &|out| {
            Ok(match self.output.is_anydice_csv() {
                true => report.write_anydice_csv(out),
                false => report.write(self.output.look(), out),
            }?)
        });
        if self.choices && answer.choices.is_empty() && status.is_ok() {
            tell("note", "no `choose` was reached, so there is no play to show");
        }
        if self.may_search(&program)
            && answer.failure.as_ref().is_some_and(Diagnostic::is_about_size)
        {
            tell("note", SEARCH);
        }
        if let (Some(seed), false, Ok(())) = (seed, self.seed.is_given(), &status) {
            tell("note", &format!("to repeat this run, add --seed {seed}"));
        }
        if self.explain && !matches!(status, Err(Failure::ClosedPipe)) {
            source.show_some(&answer.explanations, MOST_EXPLANATIONS, "explanations");
            if answer.explanations.is_empty() && answer.failure.is_none() {
                tell(
                    "note",
                    "no function was called and nothing was rolled with `roll`, so there is nothing to explain",
                );
            }
        }
        status
    }

    fn check_options(&self) -> Result<(), Failure> {
        let conflict = if self.exact && self.simulate.is_some() && !self.compare {
            "--exact cannot be used with --simulate, unless --compare sets them side by side"
        } else if self.output.is_anydice_csv()
            && (self.choices || self.compare || self.presentation.style().view == View::Mean)
        {
            "anydice-csv has no place for --view mean, --compare or --choices; try --format csv"
        } else {
            return Ok(());
        };
        Err(Failure::Usage(conflict.to_owned()))
    }

    fn may_search(&self, program: &Program) -> bool {
        program.suits_search() && self.search.playouts.is_none()
    }

    /// How to get an answer sooner. A simulation needs the best play too, if the `program` chooses.
    fn advice(&self, program: &Program) -> Option<&'static str> {
        let chooses = program.chooses();
        match (self.exact, chooses || self.simulate.is_some()) {
            (false, _) if self.may_search(program) => Some(SEARCH),
            _ if self.compare && !chooses => {
                Some("the estimate alone, without --compare, may be quicker")
            }
            (true, true) => Some("leave out --exact"),
            (true, false) => Some("leave out --exact, or try --simulate 1M for an estimate"),
            (false, true) => None,
            (false, false) => Some("for an estimate, try --simulate 1M"),
        }
    }
}

impl From<ByError> for Failure {
    fn from(error: ByError) -> Self {
        match error {
            ByError::Unknown(..) | ByError::Mixed => Self::Usage(format!("--by: {error}")),
            ByError::TooLarge => Self::Limit(error.to_string()),
            ByError::Stopped(stop) => stop.into(),
        }
    }
}
