//! The options that say what `odds` works out, and how.

use std::io;

use clap::Args;
use oddsmith_dice::Budget;
use oddsmith_lang::{Answer, Method, Program, Question};
use oddsmith_report::{ByError, Style, simplified};

use crate::failure::Failure;
use crate::options::{Search, Seed};
use crate::output::Output;
use crate::quantity;

const MOST_ROLLS: u64 = 1_000_000_000_000_000;

const SEARCH: &str = "for an estimate without solving the game, try --simulate 100 --search 1000";

/// What to find out about a program.
#[derive(Args, Debug)]
#[command(mut_arg("search", |it| it.requires("simulate")))]
pub struct Inquiry {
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
    pub explain: bool,

    #[command(flatten)]
    pub(crate) seed: Seed,
}

impl Inquiry {
    /// Fails if it makes no sense, or has no place in this `style` and `output`.
    pub fn check(&self, style: &Style, output: &Output) -> Result<(), Failure> {
        if self.exact && self.simulate.is_some() && !self.compare {
            return Err(Failure::Usage(
                "--exact cannot be used with --simulate, unless --compare sets them side by side"
                    .to_owned(),
            ));
        }
        output.admit(style, self.lists_choices() || self.compare)
    }

    /// Whether it asks for the best play too.
    pub fn lists_choices(&self) -> bool {
        self.choices || !self.by.is_empty()
    }

    /// That of its simulation, if it has one.
    pub fn seed(&self) -> io::Result<Option<u64>> {
        self.simulate.map(|_| self.seed.or_random()).transpose()
    }

    /// Works it out, with that `seed`.
    pub fn answer(
        &self,
        program: &Program,
        seed: Option<u64>,
        budget: &dyn Budget,
    ) -> Result<Answer, Failure> {
        let exactly = if self.exact { Method::Exact } else { Method::Rounded };
        let method = match (self.simulate.zip(seed), self.search.playouts) {
            (Some((rolls, seed)), Some(playouts)) => Method::Searched { rolls, seed, playouts },
            (Some((rolls, seed)), None) => Method::Simulated { rolls, seed },
            (None, _) => exactly,
        };
        let (compare_with, lists_choices) = (self.compare.then_some(exactly), self.lists_choices());
        let mut answer = program.odds(Question { method, compare_with, lists_choices }, budget);
        if !self.by.is_empty() && !answer.choices.is_empty() && answer.failure.is_none() {
            let names = Vec::from_iter(self.by.iter().map(|name| name.trim().to_owned()));
            answer.choices = simplified(&answer.choices, &names, budget)?;
        }
        Ok(answer)
    }

    /// What more there is to say of an `answer`.
    pub fn note(&self, program: &Program, answer: &Answer) -> Option<&'static str> {
        match &answer.failure {
            Some(fault) => (fault.is_about_size() && self.search.is_worth_suggesting(program))
                .then_some(SEARCH),
            None => (self.lists_choices() && answer.choices.is_empty())
                .then_some("no `choose` was reached, so there is no play to show"),
        }
    }

    /// How to get an answer sooner. A simulation needs the best play too, if the `program` chooses.
    pub fn advice(&self, program: &Program) -> Option<&'static str> {
        let chooses = program.chooses();
        match (self.exact, chooses || self.simulate.is_some()) {
            (false, _) if self.search.is_worth_suggesting(program) => Some(SEARCH),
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
