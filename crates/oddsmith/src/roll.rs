//! `oddsmith roll`.

use std::io::Write;

use clap::Args;
use oddsmith_dice::{Budget, Outcome, Stop};
use oddsmith_lang::Throw;
use oddsmith_report::{Cell, Format, OutcomeJson, Table, to_json};
use serde_json::json;

use crate::failure::Failure;
use crate::options::{Limits, Seed};
use crate::output::Output;
use crate::quantity;
use crate::source::SourceArgs;
use crate::watch::Watch;

const MOST_TIMES: u64 = 100_000;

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
        let source = self.source.read()?;
        let program = source.parse()?;
        self.output.check()?;
        let (seed, look) = (self.seed.or_random()?, self.output.look());
        let watch = Watch::start(self.limits);
        let answer = program.roll(self.times, seed, &watch);
        let (watch, rolls) = (watch.printing(), &answer.outputs[..]);
        source.deliver(&answer, &self.output, &watch, &|out| match look.format {
            Format::Json => document(rolls, seed, &watch, out),
            _ => Ok(out.write_all(table(rolls, &watch)?.render(look).as_bytes())?),
        })
    }
}

fn table(rolls: &[oddsmith_lang::Roll], watch: &Watch) -> Result<Table, Stop> {
    let mut table = Table::new("", ["roll", "result", "dice"]);
    for roll in rolls {
        watch.poll()?;
        let kinds = roll.throws.chunk_by(|left, right| left.die == right.die).map(|throws| {
            format!(
                "{}: {}",
                throws[0].die,
                throws.iter().map(describe).collect::<Vec<_>>().join(", ")
            )
        });
        let unlisted = (roll.unlisted > 0).then(|| format!("and {} more", roll.unlisted));
        let dice = kinds.chain(unlisted).collect::<Vec<_>>().join("; ");
        let result = match &roll.outcome {
            Some(Outcome::Number(number)) => Cell::Integer(*number),
            Some(outcome) => Cell::Text(outcome.to_string()),
            None => Cell::Figure("none".to_owned()),
        };
        table.push([Cell::Text(roll.caption.clone()), result, Cell::Text(dice)]);
    }
    Ok(table)
}

fn describe(throw: &Throw) -> String {
    match throw.remark() {
        Some(remark) => format!("{} ({remark})", throw.outcome),
        None => throw.outcome.to_string(),
    }
}

fn document(
    rolls: &[oddsmith_lang::Roll],
    seed: u64,
    watch: &Watch,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let throw = |throw: &Throw| {
        let Throw { die, outcome, fate, exploded, counts_as, .. } = throw;
        let [face, counts_as] =
            [None, *counts_as].map(|it| OutcomeJson(it.map_or(outcome.clone(), Outcome::Number)));
        json!({"die": die, "face": face, "counts_as": counts_as, "fate": fate.name(), "exploded": exploded})
    };
    // Each roll is written as it is made, since all of them would take many times their own memory.
    write!(out, r#"{{"rolls":["#)?;
    for (number, roll) in rolls.iter().enumerate() {
        watch.poll()?;
        let dice: Vec<_> = roll.throws.iter().map(throw).collect();
        let value = roll.outcome.clone().map(OutcomeJson);
        let roll =
            json!({"label": roll.label, "value": value, "dice": dice, "unlisted": roll.unlisted});
        write!(out, "{}{}", if number > 0 { "," } else { "" }, to_json(&roll).trim_end())?;
    }
    Ok(writeln!(out, r#"],"seed":"{seed}"}}"#)?)
}
