//! The commands.

use std::ffi::OsString;
use std::io::{self, Write};

use clap::{ColorChoice, CommandFactory, Parser, Subcommand};
use oddsmith_dice::text::{Layout, printable};

use crate::failure::Failure;
use crate::{completions, guess, interrupt, manual, numberand, odds, play, roll, tell, yahtzee};

const EXAMPLES: &str = "\
Examples:
  oddsmith odds '4d6kh3'           the odds of four d6, keeping the highest three
  oddsmith roll '2d20kh1 + 5'      roll with advantage
  oddsmith play --file rules.dice  play a game that you have written
  oddsmith guess                   think of a number, and the computer finds it
  oddsmith numberand               hunt a number that moves
  oddsmith yahtzee --compare       simulate Yahtzee rolls beside their exact odds";

/// What are the odds? Dice rules and guessing games: play, simulate or solve them.
#[derive(Debug, Parser)]
#[command(name = "oddsmith", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Work out the odds of a dice rule, or of an AnyDice program
    Odds(odds::Odds),
    /// Roll a dice rule, and show the dice
    Roll(roll::Roll),
    /// Play a game that you have written, against the best play
    Play(play::Play),
    /// Think of a number, and the computer finds it
    Guess(guess::Guess),
    /// Hunt a number that moves after every pick
    Numberand(numberand::Numberand),
    /// Roll five dice many times over, and see how likely each kind of roll is
    Yahtzee(yahtzee::Yahtzee),
    /// Print a script that completes commands and options in your shell
    Completions {
        /// Which shell the script is for
        shell: clap_complete::Shell,
    },
    /// Print the manual page, to read with: oddsmith manual | man -l -
    #[command(alias = "man")]
    Manual,
}

/// Takes over the process for a command, whose `arguments` start with its name. Gives the exit code.
pub fn main(arguments: &[OsString]) -> u8 {
    let cli = Cli::try_parse_from(arguments).unwrap_or_else(|error| refuse(&error, arguments));
    interrupt::take_over();
    match cli.color {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    let failure = run(cli.command).err();
    if let Some(message) = failure.as_ref().and_then(Failure::message) {
        tell("error", message);
    }
    let _ = io::stdout().flush();
    interrupt::resume();
    failure.map_or(0, |failure| failure.exit_code())
}

/// Ends as clap would, but without echoing any control codes among the arguments.
fn refuse(error: &clap::Error, arguments: &[OsString]) -> ! {
    let arguments = arguments
        .iter()
        .map(|argument| printable(&argument.to_string_lossy(), Layout::Kept).into_owned());
    match Cli::try_parse_from(arguments) {
        Err(harmless) => harmless.exit(),
        Ok(_) => error.exit(),
    }
}

fn run(command: Option<Command>) -> Result<(), Failure> {
    let Some(command) = command else { return Ok(Cli::command().print_help()?) };
    match command {
        Command::Odds(odds) => odds.run(),
        Command::Roll(roll) => roll.run(),
        Command::Play(play) => play.run(),
        Command::Guess(guess) => guess.run(),
        Command::Numberand(numberand) => numberand.run(),
        Command::Yahtzee(yahtzee) => yahtzee.run(),
        Command::Completions { shell } => completions::script(shell, Cli::command()),
        Command::Manual => manual::page(Cli::command()),
    }
}
