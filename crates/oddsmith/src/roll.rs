//! `oddsmith roll`.

mod sheet;

use std::io::{self, Write};

use clap::Args;
use oddsmith_dice::Stop;

pub use self::sheet::RollSheet;
use crate::failure::Failure;
use crate::options::{Limits, Seed};
use crate::output::{Extent, Output};
use crate::quantity;
use crate::source::SourceArgs;
use crate::watch::Watch;

const MOST_TIMES: u64 = 100_000;
/// So few are still held back, and can't run into the progress bar.
const MOST_ROLLS_UNDER_THE_BAR: u64 = 10;

const EXAMPLES: &str = "\
Examples:
  oddsmith roll '2d20kh1 + 5'
  oddsmith roll '4d6dl1' --times 6";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Roll {
    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    rolling: Rolling,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    limits: Limits,
}

/// The options that say how to roll.
#[derive(Args, Debug)]
pub struct Rolling {
    /// How many times to roll each output, up to 100,000
    #[arg(long, value_name = "N", default_value = "1")]
    #[arg(value_parser = quantity::count(1..=MOST_TIMES), allow_negative_numbers = true)]
    pub times: u64,

    #[command(flatten)]
    seed: Seed,
}

impl Rolling {
    /// The one that was given, or else a fresh one.
    pub fn seed(&self) -> io::Result<u64> {
        self.seed.or_random()
    }
}

impl Roll {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let source = self.source.read(Some(&self.output))?;
        let program = source.parse()?;
        self.output.check()?;
        let (seed, watch) = (self.rolling.seed()?, Watch::start(self.limits));
        let mut answer = None;
        let mut writer = |out: &mut (dyn Write + Send)| {
            let (mut sheet, mut refusal) =
                (RollSheet::new(seed, &self.output, self.output.look()), None);
            let rolled = program.roll(self.rolling.times, seed, &watch, &mut |roll| {
                if sheet.rolls == MOST_ROLLS_UNDER_THE_BAR {
                    watch.clear();
                }
                sheet
                    .push(&roll, out)
                    .map_err(|error| refusal = Some(error))
                    .or(Err(Stop::Cancelled))
            });
            watch.clear();
            refusal.map_or(Ok(()), Err)?;
            let extent = if rolled.failure.is_none() { Extent::Whole } else { Extent::Part };
            answer = Some(rolled);
            if extent == Extent::Whole || sheet.rolls > 0 {
                sheet.finish(extent, &watch, out)?;
            }
            Ok(extent)
        };
        let written = self.output.stream_live(&mut writer, &watch);
        match answer {
            Some(answer) => source.conclude(&answer, written),
            None => written,
        }
    }
}
