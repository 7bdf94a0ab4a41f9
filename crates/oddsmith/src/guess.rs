//! `oddsmith guess`: the computer finds your number.

mod analysis;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use oddsmith_games::guess::{Answer, Bounds, Event, Game, INTRODUCTION, Reply, Strategy};

use crate::console::Console;
use crate::failure::Failure;
use crate::options::{Limits, Seed};
use crate::output::Output;
use crate::quantity;

const EXAMPLES: &str = "\
Examples:
  oddsmith guess                             think of a number to 20
  oddsmith guess --strategy bisect --max 1M  found within 20 guesses
  oddsmith guess --analyze                   the strategies compared

Answer h (too high), l (too low) or c (correct); u takes an answer back,
and quit ends the game.";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES, mut_group("Output", |output| output.requires("analyze")))]
pub(crate) struct Guess {
    /// The lowest number that you may think of
    #[arg(long, value_name = "N", default_value_t = Bounds::default().min())]
    #[arg(value_parser = quantity::integer, allow_hyphen_values = true)]
    min: i64,

    /// The highest number that you may think of
    #[arg(long, value_name = "N", default_value_t = Bounds::default().max())]
    #[arg(value_parser = quantity::integer, allow_hyphen_values = true)]
    max: i64,

    /// How the computer guesses [default: classic, or all three with --analyze]
    #[arg(long, value_name = "NAME", value_parser = strategy(), ignore_case = true)]
    strategy: Option<Strategy>,

    /// After each answer, say which numbers are still possible
    #[arg(long, conflicts_with = "analyze")]
    verbose: bool,

    /// Don't play: work out how many guesses a game takes, for up to 1,024 numbers
    #[arg(long, alias = "analyse")]
    analyze: bool,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    limits: Limits,
}

impl Guess {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let bounds = Bounds::new(self.min, self.max)
            .map_err(|error| Failure::Usage(format!("{error}; --max must be at least --min")))?;
        if self.analyze {
            let strategies = self.strategy.map_or(Strategy::ALL.to_vec(), |only| vec![only]);
            return analysis::run(bounds, &strategies, self.limits, &self.output);
        }
        play(bounds, self.strategy.unwrap_or_default(), self.seed.or_random()?, self.verbose)
    }
}

fn play(bounds: Bounds, strategy: Strategy, seed: u64, verbose: bool) -> Result<(), Failure> {
    let mut game = Game::new(bounds, strategy, seed);
    let mut console = Console::open();
    console.say(INTRODUCTION)?;
    if console.is_terminal() || bounds != Bounds::default() {
        console.say(game.invitation())?;
    }
    loop {
        console.say(game.announcement())?;
        console.say(Answer::ALL.map(Answer::instruction).join("\n"))?;
        match console.listen()?.parse::<Reply>().map(|reply| game.reply(reply)) {
            Ok(Event::Found(victory)) => return Ok(console.say(victory)?),
            Ok(event) => {
                let mut lines =
                    event.remark().into_iter().chain(verbose.then(|| game.still_possible()));
                lines.try_for_each(|line| console.say(line))?;
            }
            Err(reminder) => console.say(reminder)?,
        }
    }
}

fn strategy() -> impl TypedValueParser<Value = Strategy> {
    let offer =
        |strategy: Strategy| PossibleValue::new(strategy.name()).help(strategy.description());
    PossibleValuesParser::new(Strategy::ALL.map(offer))
        .map(|name| Strategy::named(&name).unwrap_or_default())
}
