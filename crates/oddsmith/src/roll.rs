//! `oddsmith roll`.

use std::io::Write;

use clap::Args;
use oddsmith_dice::{Outcome, Stop};
use oddsmith_lang::Throw;
use oddsmith_report::{Cell, Feed, Format, Look, OutcomeJson, WriteError, to_json};
use serde_json::json;

use crate::failure::Failure;
use crate::options::{Limits, Seed};
use crate::output::{Extent, Output};
use crate::quantity;
use crate::source::SourceArgs;
use crate::watch::Watch;

const MOST_TIMES: u64 = 100_000;
/// So few are still held back, and can't run into the progress bar.
const MOST_ROLLS_UNDER_THE_BAR: u64 = 10;
const JSON_START: &str = r#"{"rolls":["#;

const EXAMPLES: &str = "\
Examples:
  oddsmith roll '2d20kh1 + 5'
  oddsmith roll '4d6dl1' --times 6";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Roll {
    #[command(flatten)]
    source: SourceArgs,

    /// How many times to roll each output, up to 100,000
    #[arg(long, value_name = "N", default_value = "1")]
    #[arg(value_parser = quantity::count(1..=MOST_TIMES), allow_negative_numbers = true)]
    times: u64,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    limits: Limits,
}

impl Roll {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let source = self.source.read(Some(&self.output))?;
        let program = source.parse()?;
        self.output.check()?;
        let (seed, watch) = (self.seed.or_random()?, Watch::start(self.limits));
        let mut answer = None;
        let mut writer = |out: &mut (dyn Write + Send)| {
            let (mut sheet, mut refusal) = (Sheet::new(self.output.look(), seed), None);
            let rolled = program.roll(self.times, seed, &watch, &mut |roll| {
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
                sheet.finish(out)?;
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

/// The rolls, as they are written one by one.
struct Sheet {
    /// There is none in JSON.
    table: Option<Feed>,
    rolls: u64,
    seed: u64,
}

impl Sheet {
    fn new(look: Look, seed: u64) -> Self {
        let table =
            (look.format != Format::Json).then(|| Feed::new(["roll", "result", "dice"], look));
        Self { table, rolls: 0, seed }
    }

    fn push(&mut self, roll: &oddsmith_lang::Roll, out: &mut dyn Write) -> Result<(), WriteError> {
        self.rolls += 1;
        let before = if self.rolls == 1 { JSON_START } else { "," };
        match &mut self.table {
            Some(table) => table.push(row(roll), out),
            None => Ok(write!(out, "{before}{}", to_json(&object(roll)).trim_end())?),
        }
    }

    fn finish(self, out: &mut dyn Write) -> Result<(), WriteError> {
        let before = if self.rolls == 0 { JSON_START } else { "" };
        match self.table {
            Some(table) => table.finish(out),
            None => Ok(writeln!(out, r#"{before}],"seed":"{}"}}"#, self.seed)?),
        }
    }
}

fn row(roll: &oddsmith_lang::Roll) -> Vec<Cell> {
    let kinds = roll.throws.chunk_by(|left, right| left.die == right.die).map(|throws| {
        format!("{}: {}", throws[0].die, Vec::from_iter(throws.iter().map(describe)).join(", "))
    });
    let unlisted = (roll.unlisted > 0).then(|| format!("and {} more", roll.unlisted));
    let dice = Vec::from_iter(kinds.chain(unlisted)).join("; ");
    let result = roll.outcome.as_ref().map_or_else(|| Cell::Figure("none".to_owned()), Cell::from);
    vec![Cell::Text(roll.caption.clone()), result, Cell::Text(dice)]
}

fn describe(throw: &Throw) -> String {
    match throw.remark() {
        Some(remark) => format!("{} ({remark})", throw.outcome),
        None => throw.outcome.to_string(),
    }
}

fn object(roll: &oddsmith_lang::Roll) -> serde_json::Value {
    let throw = |throw: &Throw| {
        let Throw { die, outcome, fate, exploded, counts_as, .. } = throw;
        let [face, counts_as] =
            [outcome, counts_as.as_ref().unwrap_or(outcome)].map(|it| OutcomeJson(it.clone()));
        json!({"die": die, "face": face, "counts_as": counts_as, "fate": fate.name(), "exploded": exploded})
    };
    let (dice, value) =
        (Vec::from_iter(roll.throws.iter().map(throw)), roll.outcome.clone().map(OutcomeJson));
    let mut object =
        json!({"label": roll.label, "value": value, "dice": dice, "unlisted": roll.unlisted});
    if let Some(fraction) = roll.outcome.as_ref().and_then(Outcome::fraction) {
        object["value_fraction"] = fraction.into();
    }
    object
}
