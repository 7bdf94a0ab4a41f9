//! A row of figures for each output.

use oddsmith_dice::{Event, Meter, Stop, Summary};

use super::details::{Detail, unrounded};
use super::item::Item;
use super::notes;
use super::rounding::{self, Places};
use super::variables::VariableColumns;
use crate::csv::Rows;
use crate::stream::Written;
use crate::{Cell, Table};

pub(super) fn table(outputs: &[Item], meter: &Meter) -> Result<Table, Stop> {
    let details = Detail::of(outputs);
    let (exact, sampled) = (details.contains(&Detail::Fraction), details.contains(&Detail::Count));
    let mut headings = vec!["output", "mean"];
    headings.extend(sampled.then_some("95% interval"));
    headings.extend(["std dev", "min", "5%", "median", "95%", "max"]);
    // Last, because it can be very long.
    headings.extend(exact.then_some("exact mean"));

    let mut table = Table::new("", headings);
    table.notes.extend(notes::basis(outputs));
    table.notes.extend(outputs.iter().filter(|item| !item.is_numbers()).filter_map(likeliest));
    for odds in outputs {
        odds.spend(meter)?;
        let mut cells = Vec::with_capacity(table.columns.len());
        cells.push(odds.caption().into());
        if let Some(summary) = odds.summary() {
            let places = Places::of_mean(&summary, odds.style).sure(summary.mean, odds);
            let interval = summary.mean_interval.map_or(Cell::Empty, |it| places.interval(it));
            cells.push(places.decimal(summary.mean));
            cells.extend(sampled.then_some(interval));
            cells.push(rounding::stddev(&summary, odds.style));
            cells.extend(positions(&summary));
            cells.extend(exact.then(|| exact_mean(&summary)));
        }
        table.push(cells);
    }
    Ok(table)
}

/// What can be said of names in place of a mean.
fn likeliest(item: &Item) -> Option<String> {
    let chances = item.chances(Event::Exactly);
    let all = item.values.iter().rev().map(|value| (*value, chances.at(*value)));
    let (value, chance) = all.max_by(|a, b| a.1.probability().total_cmp(&b.1.probability()))?;
    let (outcome, chance) = (item.outcome(value), Places::new(item.style, 2).percent(&chance));
    Some(format!(
        "{} has no mean. Its likeliest outcome is {outcome:#}, with {chance}.",
        item.caption()
    ))
}

pub(super) fn csv(outputs: &[Item], meter: &Meter, out: &mut dyn Rows) -> Written {
    let details = Detail::of(outputs);
    let mut headings = vec!["label", "mean", "stddev", "min", "p5", "median", "p95", "max"];
    headings.extend(details.iter().map(|detail| match detail {
        Detail::Fraction => "mean_fraction",
        Detail::Count => "rolls",
        Detail::Low => "mean_low",
        Detail::High => "mean_high",
    }));
    let (figures, variables) = (headings.len(), VariableColumns::of(outputs));
    headings.extend(&variables.0);
    let mut rows = outputs.iter().map(|odds| {
        odds.spend(meter)?;
        let mut cells = vec![odds.label().into()];
        if let Some(summary) = odds.summary() {
            let interval = summary.mean_interval;
            cells.extend([summary.mean, summary.stddev].map(unrounded));
            cells.extend(positions(&summary));
            cells.extend(details.iter().map(|detail| match detail {
                Detail::Fraction => exact_mean(&summary),
                Detail::Count => odds.trials().map_or(Cell::Empty, Cell::count),
                Detail::Low => interval.map_or(Cell::Empty, |ends| unrounded(ends.low)),
                Detail::High => interval.map_or(Cell::Empty, |ends| unrounded(ends.high)),
            }));
        }
        cells.resize(figures, Cell::Empty);
        cells.extend(variables.cells(odds.variables()));
        Ok(cells)
    });
    out.take_all(&headings, &mut rows)
}

fn positions(summary: &Summary) -> [Cell; 5] {
    let Summary { min, p5, median, p95, max, .. } = summary;
    [min, p5, median, p95, max].map(Cell::from)
}

fn exact_mean(summary: &Summary) -> Cell {
    summary.mean_fraction().map_or(Cell::Empty, Cell::Figure)
}
