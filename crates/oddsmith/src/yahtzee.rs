//! `oddsmith yahtzee`.

mod convergence;
mod report;

use std::env;

use clap::Args;
use oddsmith_dice::Stop;
use oddsmith_games::yahtzee::{Kernel, Outcomes, Rules, Scoring, Simulation};

use crate::failure::Failure;
use crate::options::{Limits, Seed};
use crate::output::Output;
use crate::watch::Watch;
use crate::{quantity, tell};

const KERNEL_VARIABLE: &str = "ODDSMITH_KERNEL";

const EXAMPLES: &str = "\
Examples:
  oddsmith yahtzee                                20,000 rolls of five six-sided dice
  oddsmith yahtzee --rolls 1e9 --all --compare    a billion, beside the exact odds
  oddsmith yahtzee --rolls 1M --convergence       watch the estimates close in
  oddsmith yahtzee --dice 7 --sides 10 --format json

ODDSMITH_KERNEL=avx512|avx2|portable|plain forces a way of rolling. All give the same counts.";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Yahtzee {
    /// How many times to roll, up to 1e15
    #[arg(long, value_name = "N", default_value = "20000")]
    #[arg(value_parser = quantity::count(Simulation::ROLLS), allow_negative_numbers = true)]
    rolls: u64,

    /// How many dice, from 1 to 100
    #[arg(long, value_name = "N", default_value = "5")]
    #[arg(value_parser = quantity::count(Rules::DICE), allow_negative_numbers = true)]
    dice: u64,

    /// How many sides each has, from 2 to 100
    #[arg(long, value_name = "N", default_value = "6")]
    #[arg(value_parser = quantity::count(Rules::SIDES), allow_negative_numbers = true)]
    sides: u64,

    /// Also count small straights, full houses, fours of a kind and Yahtzees
    #[arg(long)]
    all: bool,

    /// Count each roll only for the first outcome that it fits
    #[arg(long)]
    first_match: bool,

    /// Show each estimate with its 95% interval beside the exact odds
    #[arg(long)]
    compare: bool,

    /// Show the estimates after 10, 100, 1,000 and so on of the rolls
    #[arg(long)]
    convergence: bool,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    limits: Limits,
}

impl Yahtzee {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let mut simulation = self.simulation()?;
        self.output.check()?;
        let (watch, look) = (Watch::start(self.limits), self.output.look());
        let mut stages = Vec::new();
        let status = convergence::stages(self.rolls, look.format)
            .filter(|_| self.convergence)
            .try_for_each(|rolls| simulation.after(rolls, &watch).map(|stage| stages.push(stage)))
            .and_then(|()| simulation.advance(self.rolls, &watch));
        drop(watch);
        let report = match self.convergence {
            true => convergence::render(stages, &simulation, look),
            false => report::render(&simulation, self.compare, look.format),
        };
        let Err(stop) = status else { return self.output.write(&report) };

        self.output.for_partial_result().write(&report)?;
        let (made, wanted) = (simulation.tally().rolls(), self.rolls);
        let so_far = format!("the report is for the {made} rolls made so far, of {wanted}");
        if stop == Stop::Cancelled {
            tell("interrupted", &so_far);
            return Err(Failure::Explained(Box::new(stop.into())));
        }
        tell("note", &so_far);
        Err(stop.into())
    }

    fn simulation(&self) -> Result<Simulation, Failure> {
        let outcomes = if self.all { Outcomes::All } else { Outcomes::Classic };
        let scoring = if self.first_match { Scoring::FirstMatch } else { Scoring::EveryMatch };
        let rules = Rules::new(self.dice, self.sides, outcomes, scoring)
            .map_err(|error| Failure::Usage(error.to_string()))?;
        let simulation = Simulation::new(rules, self.rolls, self.seed.or_random()?)
            .map_err(|error| Failure::Usage(error.to_string()))?;
        Ok(simulation.with_kernel(kernel()?))
    }
}

/// The kernel that the environment asks for, or else the fastest.
fn kernel() -> Result<Kernel, Failure> {
    let Some(name) = env::var_os(KERNEL_VARIABLE).filter(|name| !name.is_empty()) else {
        return Ok(Kernel::fastest());
    };
    Kernel::available().find(|kernel| name.eq_ignore_ascii_case(kernel.name())).ok_or_else(|| {
        let names = Kernel::available().map(Kernel::name).collect::<Vec<_>>().join(", ");
        Failure::Usage(format!("{KERNEL_VARIABLE} is {name:?}, but this processor runs: {names}"))
    })
}
