//! The mean view: outputs laid out by the variables of their sweeps and loops.

mod grid;
mod pictures;
mod statement;

use oddsmith_dice::Meter;

use self::grid::Grid;
use self::statement::{Figure, Statement};
use super::details::{Detail, unrounded};
use super::item::{Item, style};
use super::notes;
use super::variables::VariableColumns;
use crate::csv::Rows;
use crate::stream::{WriteError, Written};
use crate::svg::Picture;
use crate::{Cell, Table};

pub(super) fn pictures(
    rows: &[Item],
    transpose: bool,
    meter: &Meter,
) -> Result<Vec<Picture>, WriteError> {
    pictures::all(rows, &Statement::all(rows, meter)?, transpose)
}

pub(super) fn tables(
    rows: &[Item],
    transpose: bool,
    meter: &Meter,
) -> Result<Vec<Table>, WriteError> {
    let (statements, notes) = (Statement::all(rows, meter)?, notes::of_ranges(rows));
    let grids = Grid::all(&Vec::from_iter(&statements), style(rows), transpose)?;
    Ok(grids.iter().map(|grid| grid.table(notes.clone())).collect())
}

/// A row for each figure.
pub(super) fn csv(items: &[Item], meter: &Meter, out: &mut dyn Rows) -> Written {
    let statements = Statement::all(items, meter)?;
    let (variables, details) = (&VariableColumns::of(items), &Detail::of(items));
    let has_names = statements.iter().any(Statement::is_names);
    let mut headings = [&["label"], &variables.0[..], &["mean"]].concat();
    headings.extend(["value", "probability"].iter().filter(|_| has_names));
    headings.extend(details.iter().map(|it| if *it == Detail::Count { "rolls" } else { it.key() }));
    let mut rows = statements.iter().flat_map(|statement| {
        let laps = statement.laps.iter().enumerate();
        laps.flat_map(move |(lap, item)| {
            statement.measures.iter().map(move |measure| {
                let Figure { quantity, fraction, interval, .. } = &measure.figures[lap];
                let quantity = quantity.map_or(Cell::Empty, unrounded);
                let mut cells = vec![statement.label.as_str().into()];
                cells.extend(variables.cells(item.variables()));
                match &measure.outcome {
                    Some(outcome) => cells.extend([Cell::Empty, outcome.into(), quantity]),
                    None if has_names => cells.extend([quantity, Cell::Empty, Cell::Empty]),
                    None => cells.push(quantity),
                }
                let detail = |detail: &Detail| match detail {
                    Detail::Fraction => fraction.clone().map(Cell::Figure),
                    Detail::Count => item.trials().map(Cell::count),
                    Detail::Low => interval.map(|ends| unrounded(ends.low)),
                    Detail::High => interval.map(|ends| unrounded(ends.high)),
                };
                cells.extend(details.iter().map(|it| detail(it).unwrap_or(Cell::Empty)));
                Ok(cells)
            })
        })
    });
    out.take_all(&headings, &mut rows)
}
