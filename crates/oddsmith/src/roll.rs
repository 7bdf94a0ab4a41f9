//! `oddsmith roll`.

use clap::Args;
use oddsmith_dice::Outcome;
use oddsmith_lang::{Fate, Throw};
use oddsmith_report::{Cell, Format, Look, OutcomeJson, Table, to_json};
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
        let answer = program.roll(self.times, seed, &Watch::start(self.limits));
        source.deliver(&answer, &self.output, |rolls| {
            Ok(if look.format == Format::Json { document(rolls, seed) } else { table(rolls, look) })
        })
    }
}

fn table(rolls: &[oddsmith_lang::Roll], look: Look) -> String {
    let mut table = Table::new("", ["roll", "result", "dice"]);
    for roll in rolls {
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
        table.push([Cell::Text(roll.label.clone()), result, Cell::Text(dice)]);
    }
    table.render(look)
}

fn describe(throw: &Throw) -> String {
    let remarks = [
        throw.counts_as.map(|face| format!("counts as {face}")),
        throw.exploded.then(|| "exploded".to_owned()),
        (throw.fate != Fate::Kept).then(|| name(throw.fate).to_owned()),
    ];
    match remarks.into_iter().flatten().collect::<Vec<_>>().join(", ") {
        remarks if remarks.is_empty() => throw.outcome.to_string(),
        remarks => format!("{} ({remarks})", throw.outcome),
    }
}

fn name(fate: Fate) -> &'static str {
    match fate {
        Fate::Kept => "kept",
        Fate::Dropped => "dropped",
        Fate::Rerolled => "rerolled",
    }
}

fn document(rolls: &[oddsmith_lang::Roll], seed: u64) -> String {
    let throw = |throw: &Throw| {
        let Throw { die, outcome, fate, exploded, counts_as, .. } = throw;
        let [face, counts_as] =
            [None, *counts_as].map(|it| OutcomeJson(it.map_or(outcome.clone(), Outcome::Number)));
        json!({"die": die, "face": face, "counts_as": counts_as, "fate": name(*fate), "exploded": exploded})
    };
    let rolls = rolls.iter().map(|roll| {
        let dice: Vec<_> = roll.throws.iter().map(throw).collect();
        let value = roll.outcome.clone().map(OutcomeJson);
        json!({"label": roll.label, "value": value, "dice": dice, "unlisted": roll.unlisted})
    });
    to_json(&json!({"seed": seed.to_string(), "rolls": rolls.collect::<Vec<_>>()}))
}
