//! `oddsmith numberand`: hunt a number that moves.

mod play;
mod rule;
mod solve;

use clap::{ArgGroup, Args};
use oddsmith_games::numberand::Scenario;
use oddsmith_report::{Cell, Format, Look, Table, to_json};
use serde_json::json;

use crate::failure::Failure;
use crate::options::{Limits, Seed};
use crate::output::{Finished, Output};
use crate::quantity;

const MOST_GAMES: u64 = 1_000_000_000;
/// How often `--solve` plays each scenario when it is told neither which nor how often.
const SURVEY_GAMES: u64 = 100;

const EXAMPLES: &str = "\
Examples:
  oddsmith numberand                       choose a scenario and play
  oddsmith numberand 2 --hints             the easiest, with a coach
  oddsmith numberand --rule 'x * 3 + 7'    a rule of your own
  oddsmith numberand 1 --solve             watch the solver play
  oddsmith numberand --solve --games 1000  how often it wins each

In a game, enter ? for the rules, hint for advice or quit to stop.";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("report").args(["list", "solve"]))]
#[command(mut_group("Output", |output| output.requires("report")))]
pub(crate) struct Numberand {
    /// The scenario's name or number [default: ask, or every one with --solve]
    scenario: Option<Scenario>,

    /// Move the number by your own rule, in x and level with + - * / % and parentheses; give
    /// several to apply them in turn
    #[arg(long, value_name = "RULE", conflicts_with = "scenario", allow_hyphen_values = true)]
    rule: Vec<String>,

    /// List the scenarios
    #[arg(long, conflicts_with_all = ["scenario", "rule"])]
    list: bool,

    /// Show the solver's advice before every pick
    #[arg(long, conflicts_with = "report")]
    hints: bool,

    /// Let the solver play one game pick by pick, or with no scenario 100 games of each
    #[arg(long)]
    solve: bool,

    /// Let the solver play this many games, and report its wins and mean level
    #[arg(long, value_name = "N", requires = "solve", conflicts_with_all = ["list", "hints"])]
    #[arg(value_parser = quantity::count(1..=MOST_GAMES))]
    games: Option<u64>,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    limits: Limits,
}

impl Numberand {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let Self { games, output, limits, .. } = self;
        if self.list {
            output.check()?;
            return output.write(&list(output.look()));
        }
        let scenario = rule::scenario(&self.rule)?.or(self.scenario);
        let seed = self.seed.or_random()?;
        if !self.solve {
            return play::run(scenario, &self.rule, seed, self.hints);
        }
        output.check()?;
        match (scenario, games) {
            (Some(scenario), None) => solve::one_game(&scenario, seed, limits, &output),
            (scenario, games) => {
                let scenarios = scenario.map_or_else(|| Scenario::all().collect(), |s| vec![s]);
                solve::many_games(scenarios, games.unwrap_or(SURVEY_GAMES), seed, limits, &output)
            }
        }
    }
}

fn list(look: Look) -> Finished {
    if look.format == Format::Json {
        let entry = |s: Scenario| json!({ "number": s.number(), "name": s.name(), "description": s.description() });
        return Finished::Text(to_json(
            &json!({ "scenarios": Scenario::all().map(entry).collect::<Vec<_>>() }),
        ));
    }
    let mut table = Table::new("", ["number", "name", "description"]);
    for scenario in Scenario::all() {
        table.push([number(&scenario), scenario.name().into(), scenario.description().into()]);
    }
    match look.format {
        // A narrow terminal does better to wrap the descriptions than to part them from the names.
        Format::Text => Finished::Text(table.render(Look { width: None, ..look })),
        _ => Finished::Table(table),
    }
}

fn number(scenario: &Scenario) -> Cell {
    scenario.number().map_or(Cell::Empty, |number| Cell::Integer(number.into()))
}
