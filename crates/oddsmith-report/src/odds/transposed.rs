//! A row for each output and a column for each value.

use oddsmith_dice::{Chance, Chances, Event, Meter};

use super::details::{Detail, unrounded};
use super::item::{self, Item, lined_up, style};
use super::rounding::{self, Places, Tails};
use super::variables::VariableColumns;
use super::{caption, notes};
use crate::csv::Rows;
use crate::stream::{MOST_CELLS, WriteError, Written};
use crate::{Cell, Table, csv};

/// Roughly the memory that a column takes, beside its cells.
const COLUMN_BYTES: usize = 200;

pub(super) fn table(
    outputs: &[Item],
    event: Event,
    tails: Tails,
    meter: &Meter,
) -> Result<Table, WriteError> {
    let order = notes::order(outputs, event);
    let (ends, outputs) = (item::ends(outputs, event), &lined_up(outputs));
    let values = all_values(outputs, meter)?;
    let rows: Vec<Chances<'_>> = outputs.iter().map(|odds| odds.chances(event)).collect();
    let column = |value| rows.iter().map(move |chances| chances.at(value));
    let all = values.iter().flat_map(|&value| column(value));
    let likeliest = all.map(|chance| chance.probability()).fold(0.0, f64::max);
    let places = Places::of_percents(outputs, likeliest);
    let mark = |&value| {
        let is_plain = outputs[0].is_numbers() && ends.label(&outputs[0].outcome(value)).is_none();
        let marks = column(value).map(|chance| end_of_scale(&chance, places));
        marks.collect::<Option<Vec<_>>>().filter(|_| is_plain && tails == Tails::Folded)
    };
    let marks = Vec::from_iter(values.iter().map(mark));
    let runs: Vec<&[i64]> = rounding::folds(&marks).map(|run| &values[run]).collect();

    let headings = runs.iter().map(|run| outputs[0].run_label(run, ends).to_string());
    let mut table = Table::new(caption(event), ["output".to_owned()].into_iter().chain(headings));
    table.notes.extend(style(outputs).x_label.as_ref().map(|label| format!("Across: {label}.")));
    table.notes.extend(order.into_iter().chain(notes::of_ranges(outputs)));
    for (odds, chances) in outputs.iter().zip(&rows) {
        let mut cells = vec![odds.caption().into()];
        for run in &runs {
            odds.spend(meter)?;
            cells.push(match **run {
                [value] => detailed(&chances.at(value), places),
                _ => folded(run.iter().map(|&value| places.percent(&chances.at(value)))),
            });
        }
        table.push(cells);
    }
    Ok(table)
}

pub(super) fn csv(outputs: &[Item], event: Event, meter: &Meter, out: &mut dyn Rows) -> Written {
    let (ends, outputs) = (item::ends(outputs, event), &lined_up(outputs));
    let values = all_values(outputs, meter)?;
    let label = |value: &i64| match outputs[0].run_label(&[*value], ends) {
        Cell::Text(name) => name,
        number => csv::field(&number),
    };
    let details = Detail::of(outputs);
    let mut headings = vec!["label".to_owned()];
    headings.extend(values.iter().map(label));
    for detail in &details {
        headings.extend(values.iter().map(|value| format!("{} {}", detail.key(), label(value))));
    }
    let variables = VariableColumns::of(outputs);
    headings.extend(variables.0.iter().map(|name| (*name).to_owned()));
    let mut rows = outputs.iter().map(|odds| {
        let chances = odds.chances(event);
        let row = || values.iter().map(|&value| chances.at(value));
        let mut cells = vec![odds.label().into()];
        cells.extend(row().map(|chance| unrounded(chance.probability())));
        for detail in &details {
            for chance in row() {
                odds.spend(meter)?;
                cells.push(detail.cell(&chance));
            }
        }
        cells.extend(variables.cells(odds.variables()));
        Ok(cells)
    });
    out.take_all(&Vec::from_iter(headings.iter().map(String::as_str)), &mut rows)
}

/// Every value of any output, lowest first.
fn all_values(outputs: &[Item], meter: &Meter) -> Result<Vec<i64>, WriteError> {
    let check = |values: usize| match values.saturating_mul(outputs.len()) > MOST_CELLS {
        true => Err(WriteError::TooManyCells(outputs.len(), values)),
        false => Ok(()),
    };
    // The widest output is checked first, as there may be no room for a copy of them all.
    check(outputs.iter().map(|odds| odds.values.len()).max().unwrap_or(0))?;
    let values = item::values(outputs);
    check(values.len())?;
    meter
        .budget()
        .reserve((values.len() * (COLUMN_BYTES + outputs.len() * size_of::<Cell>())) as u64)?;
    Ok(values)
}

/// 0 or 1, if the chance is that or rounds to it.
fn end_of_scale(chance: &Chance, places: Places) -> Option<u8> {
    let probability = chance.probability();
    let is_end = probability.fract() == 0.0 || places.extreme(chance).is_some();
    is_end.then_some(probability.round() as u8)
}

pub(super) fn detailed(chance: &Chance, places: Places) -> Cell {
    let interval = chance.interval().map(|it| Cell::interval(it, places.count));
    places.percent(chance).with_detail(chance.fraction(), interval)
}

/// One entry for a run of chances at one end of the scale: the bound that holds for them all.
fn folded(percents: impl Iterator<Item = Cell>) -> Cell {
    let is_bound = |cell: &Cell| matches!(cell, Cell::Percent(p, _) if p.fract() != 0.0);
    let bound = percents.max_by_key(is_bound).unwrap_or(Cell::Empty);
    Cell::Figure(format!("each {}", bound.shown()))
}
