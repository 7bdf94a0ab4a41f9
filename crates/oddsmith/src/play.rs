//! `oddsmith play`: one game of any program.

mod table;

use std::io::{self, Write};

use clap::{Args, ValueEnum};
use oddsmith_lang::{Program, Seating, Session, Setup};

use self::table::Table;
use crate::console::Console;
use crate::failure::Failure;
use crate::options::{Limits, Search, Seed};
use crate::source::SourceArgs;

const EXAMPLES: &str = "\
Examples:
  oddsmith play --file examples/solitaire.dice        a whole game of Yahtzee
  oddsmith play --file examples/poker.dice --as bob   take the second seat
  oddsmith play --file rules.dice --watch --seed 1    step through your rules

Answer with an option, its beginning, or the members of a part. ? ranks the
options, u takes back a move, and q ends the game.";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Play {
    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    seats: Seats,

    /// With json, stdout gets the whole game at its end, and the talk goes to stderr
    #[arg(long, value_name = "FORMAT", default_value = "text", ignore_case = true)]
    format: FormatName,

    #[command(flatten)]
    limits: Limits,
}

/// The options that say which game is played, and by whom.
#[derive(Args, Debug)]
pub struct Seats {
    /// Play the output with this label [default: the first]
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,

    /// Make this player's choices: a name, or first or second [default: the first]
    #[arg(long = "as", value_name = "PLAYER")]
    seats: Vec<String>,

    /// Let the computer make every choice, and see the secrets and the variables
    #[arg(long, conflicts_with = "seats")]
    watch: bool,

    #[command(flatten)]
    search: Search,

    #[command(flatten)]
    seed: Seed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum FormatName {
    Text,
    Json,
}

impl Seats {
    /// With a fresh seed, unless one was given.
    pub fn setup(&self) -> io::Result<Setup> {
        let (label, seating) = (self.label.clone(), Seating::new(self.seats.clone(), self.watch));
        Ok(Setup { label, seating, seed: self.seed.or_random()?, search: self.search.playouts })
    }

    /// For a `program` that takes too long to solve.
    pub fn advice(&self, program: &Program) -> Option<&'static str> {
        self.search.is_worth_suggesting(program).then_some("--search 1000 plays without solving")
    }
}

impl Play {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let source = self.source.read(None)?;
        let program = source.parse()?;
        let (setup, advice) = (self.seats.setup()?, self.seats.advice(&program));
        let is_json = self.format == FormatName::Json;
        let console = if is_json { Console::aside() } else { Console::open() };
        let mut table = Table::new(
            Session::new(program, setup.clone()),
            (&source, console),
            self.limits,
            advice,
        );
        let status = table.play(setup.seating.people());
        if is_json {
            write!(io::stdout(), "{}", table.json(&setup))?;
        }
        if table.has_begun()
            && !self.seats.seed.is_given()
            && !matches!(status, Err(Failure::ClosedPipe))
        {
            crate::tell("note", &format!("to play this game again, add --seed {}", setup.seed));
        }
        status
    }
}
