//! The CSV that AnyDice exports, which people's spreadsheets are built on.

use std::io::Write;

use oddsmith_dice::origin::captioned;
use oddsmith_dice::{Event, Meter};

use super::item::{Item, cell};
use crate::Cell;
use crate::csv::quoted;
use crate::stream::Written;

pub(super) fn write(items: &[Item], event: Event, meter: &Meter, out: &mut dyn Write) -> Written {
    for item in items {
        let swept = item.variables().iter().filter(|it| it.is_swept && it.is_captioned);
        // The label is the only place in which an estimate can say that it is one.
        let estimate = item.trials().map(|rolls| format!(", an estimate from {rolls} rolls"));
        let label = captioned(item.name, swept) + &item.part + &estimate.unwrap_or_default();
        let figures = item.summary().map_or_else(
            || ",,,".to_owned(),
            |it| format!("{},{},{},{}", figure(it.mean), figure(it.stddev), it.min, it.max),
        );
        writeln!(out, "{},{figures}\n#,%", quoted(&label))?;
        let (chances, ends) = (item.chances(event), item.ends(event));
        for &value in &item.values {
            item.spend(meter)?;
            let shown =
                match ends.label(value).map_or_else(|| cell(&item.outcome(value)), Cell::Text) {
                    Cell::Text(name) => quoted(&name),
                    number => number.to_string(),
                };
            writeln!(out, "{shown},{}", figure(100.0 * chances.at(value).probability()))?;
        }
        writeln!(out)?;
    }
    Ok(())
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
