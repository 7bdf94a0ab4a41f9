//! The CSV that AnyDice exports, which people's spreadsheets are built on.

use std::collections::BTreeMap;
use std::io::Write;

use oddsmith_dice::origin::captioned;
use oddsmith_dice::{Event, Meter, Outcome, Summary};

use super::item::Item;
use crate::csv::{field, quoted};
use crate::stream::Written;

/// Roughly the memory that a row of a transposed block takes.
const ROW_BYTES: usize = 160;

/// A block for each output.
pub(super) fn listing(items: &[Item], event: Event, meter: &Meter, out: &mut dyn Write) -> Written {
    for item in items {
        let figures = item.summary().map_or_else(
            || ",,,".to_owned(),
            |it| {
                format!(
                    "{},{},{},{}",
                    figure(it.mean),
                    figure(it.stddev),
                    number(&it.min),
                    number(&it.max)
                )
            },
        );
        writeln!(out, "{},{figures}\n#,%", label(item))?;
        let (chances, ends) = (item.chances(event), item.ends(event));
        for &value in &item.values {
            item.spend(meter)?;
            let outcome = item.outcome(value);
            let shown = words(&outcome, ends.label(&outcome)).unwrap_or_else(|| number(&outcome));
            writeln!(out, "{shown},{}", figure(100.0 * chances.at(value).probability()))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// A block for each value, with the outputs that can have it.
pub(super) fn transposed(
    items: &[Item],
    event: Event,
    meter: &Meter,
    out: &mut dyn Write,
) -> Written {
    meter.budget().reserve(items.iter().map(|it| (ROW_BYTES * it.values.len()) as u64).sum())?;
    let mut blocks = BTreeMap::<(Outcome, Option<String>), Vec<(usize, f64)>>::new();
    for (index, item) in items.iter().enumerate() {
        let (chances, ends) = (item.chances(event), item.ends(event));
        for &value in &item.values {
            item.spend(meter)?;
            let outcome = item.outcome(value);
            let fold = ends.label(&outcome);
            let rows = blocks.entry((outcome, fold)).or_default();
            rows.push((index, chances.at(value).probability()));
        }
    }
    let labels = Vec::from_iter(items.iter().map(label));
    for ((outcome, fold), rows) in blocks {
        // A negative value is no formula.
        let heading = words(&outcome, fold).unwrap_or_else(|| format!("\"{}\"", number(&outcome)));
        writeln!(out, "{heading}\n\"output\",%")?;
        for (index, chance) in rows {
            items[index].spend(meter)?;
            writeln!(out, "{},{}", labels[index], figure(100.0 * chance))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// A block for each of four figures, with the outputs that have one.
pub(super) fn summary(items: &[Item], meter: &Meter, out: &mut dyn Write) -> Written {
    let mut rows = Vec::new();
    for item in items {
        meter.spend(item.values.len())?;
        rows.extend(item.summary().map(|Summary { mean, stddev, max, min, .. }| {
            (label(item), [figure(mean), figure(stddev), number(&max), number(&min)])
        }));
    }
    for (block, name) in ["mean", "deviation", "maximum", "minimum"].iter().enumerate() {
        writeln!(out, "\"{name}\"\n\"output\",#")?;
        rows.iter().try_for_each(|(label, figures)| writeln!(out, "{label},{}", figures[block]))?;
        writeln!(out)?;
    }
    Ok(())
}

/// In quotes. It is the only place in which an estimate can say that it is one.
fn label(item: &Item) -> String {
    let swept = item.variables().iter().filter(|it| it.is_swept && it.is_captioned);
    let estimate = item.trials().map(|rolls| format!(", an estimate from {rolls} rolls"));
    quoted(&(captioned(item.name, swept) + &item.part + &estimate.unwrap_or_default()))
}

/// In quotes, what stands for an `outcome` that has a `fold` or is no number.
fn words(outcome: &Outcome, fold: Option<String>) -> Option<String> {
    fold.or_else(|| outcome.quantity().is_none().then(|| outcome.to_string())).map(|it| quoted(&it))
}

fn number(outcome: &Outcome) -> String {
    field(&outcome.into())
}

/// Twelve significant digits, which leaves out what is only rounding error.
fn figure(number: f64) -> String {
    let rounded: f64 = format!("{number:.11e}").parse().expect("it was a number");
    if rounded != 0.0 && rounded.abs() < 1e-6 {
        format!("{rounded:e}")
    } else {
        rounded.to_string()
    }
}
