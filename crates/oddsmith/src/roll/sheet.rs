//! Rolls, as they are written one by one.

use std::io::Write;

use oddsmith_dice::{Budget, Outcome};
use oddsmith_lang::{Roll, Throw};
use oddsmith_report::{Cell, Feed, Format, Look, OutcomeJson, Table, WriteError, to_json};
use serde_json::json;

use crate::output::{Extent, Output};

const HEADINGS: [&str; 3] = ["roll", "result", "dice"];
const JSON_START: &str = r#"{"rolls":["#;

/// Writes rolls in any format.
pub struct RollSheet {
    form: Form,
    pub(super) rolls: u64,
    seed: u64,
}

enum Form {
    Json,
    Feed(Feed),
    Workbook(Table),
}

impl RollSheet {
    /// For the rolls of a `seed`, which go to this `output` with this `look`.
    pub fn new(seed: u64, output: &Output, look: Look) -> Self {
        let form = match look.format {
            _ if output.is_workbook() => Form::Workbook(Self::table(&[])),
            Format::Json => Form::Json,
            _ => Form::Feed(Feed::new(HEADINGS, look)),
        };
        Self { form, rolls: 0, seed }
    }

    /// The table that some `rolls` make.
    pub fn table(rolls: &[Roll]) -> Table {
        let mut table = Table::new("", HEADINGS);
        rolls.iter().for_each(|roll| table.push(row(roll)));
        table
    }

    /// Adds one.
    pub fn push(&mut self, roll: &Roll, out: &mut dyn Write) -> Result<(), WriteError> {
        self.rolls += 1;
        let before = if self.rolls == 1 { JSON_START } else { "," };
        match &mut self.form {
            Form::Json => write!(out, "{before}{}", to_json(&object(roll)).trim_end())?,
            Form::Feed(feed) => feed.push(row(roll), out)?,
            Form::Workbook(table) => table.push(row(roll)),
        }
        Ok(())
    }

    /// Writes what is left. A part of a workbook may go to a terminal, and so is text.
    pub fn finish(
        self,
        extent: Extent,
        budget: &dyn Budget,
        out: &mut dyn Write,
    ) -> Result<(), WriteError> {
        let before = if self.rolls == 0 { JSON_START } else { "" };
        match self.form {
            Form::Json => Ok(writeln!(out, r#"{before}],"seed":"{}"}}"#, self.seed)?),
            Form::Feed(feed) => feed.finish(out),
            Form::Workbook(table) if extent == Extent::Whole => table.write_workbook(budget, out),
            Form::Workbook(table) => Ok(out.write_all(table.render(Look::default()).as_bytes())?),
        }
    }
}

fn row(roll: &Roll) -> Vec<Cell> {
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

fn object(roll: &Roll) -> serde_json::Value {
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
