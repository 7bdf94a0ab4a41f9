//! The command line: arguments, prompts, progress and exit codes.

mod completions;
mod console;
mod failure;
mod guess;
mod header;
mod input;
mod interrupt;
mod manual;
mod numberand;
mod odds;
mod options;
mod output;
mod play;
mod png;
mod quantity;
mod roll;
mod source;
mod watch;
mod yahtzee;

use std::io::Write;
use std::process::ExitCode;

use clap::{ColorChoice, CommandFactory, Parser, Subcommand};
use oddsmith_dice::text::{Layout, printable};

use crate::failure::Failure;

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

fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| refuse(&error));
    match cli.color {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    let failure = run(cli.command).err();
    if let Some(message) = failure.as_ref().and_then(Failure::message) {
        tell("error", message);
    }
    interrupt::resume();
    failure.map_or(ExitCode::SUCCESS, |failure| failure.exit_code().into())
}

/// Ends as clap would, but without echoing any control codes among the arguments.
fn refuse(error: &clap::Error) -> ! {
    let arguments = std::env::args_os()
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

/// Says something beside the results. If stderr is gone there is nobody left to tell.
fn tell(heading: &str, message: &str) {
    let bold = anstyle::Style::new().bold();
    let message = printable(message, Layout::Kept);
    let _ = writeln!(anstream::stderr(), "{bold}{heading}:{bold:#} {message}");
}
