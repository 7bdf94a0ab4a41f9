//! A table's columns, with one of its own for each figure of a compound cell.

use indexmap::IndexSet;

use crate::layout::width;
use crate::{Cell, Table};

/// In characters.
const WIDTHS: [usize; 2] = [8, 60];

pub(super) struct Column<'a> {
    pub(super) heading: String,
    table: &'a Table,
    index: usize,
    /// The detail that it has of the table's column, if not its figures.
    pub(super) aside: Option<&'static str>,
}

impl<'a> Column<'a> {
    /// Details come last, so that the figures stay one block. An interval by itself keeps its place.
    pub(super) fn all(table: &'a Table) -> Vec<Self> {
        let (mut columns, mut details) = (Vec::new(), Vec::new());
        for (index, heading) in table.columns.iter().enumerate() {
            let own = Self { heading: heading.clone(), table, index, aside: None };
            let names = table.rows.iter().flat_map(|row| asides(&row.cells[index])).map(|it| it.0);
            let names = IndexSet::<_>::from_iter(names);
            let column = |it: &_| Self {
                heading: format!("{heading}: {it}"),
                table,
                index,
                aside: Some(*it),
            };
            if !names.is_empty() && own.cells().all(|it| *it == Cell::Empty) {
                columns.extend(names.iter().map(column));
            } else {
                columns.push(own);
                details.extend(names.iter().map(column));
            }
        }
        columns.into_iter().chain(details).collect()
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &'a Cell> {
        self.table.rows.iter().map(|row| &row.cells[self.index]).map(|cell| match self.aside {
            None => cell.figure(),
            Some(name) => {
                asides(cell).iter().find(|it| it.0 == name).map_or(&Cell::Empty, |it| &it.1)
            }
        })
    }

    pub(super) fn is_words(&self) -> bool {
        self.table.is_words(self.index)
    }

    pub(super) fn width(&self) -> f64 {
        let widest =
            self.cells().map(|it| width(&it.shown())).fold(width(&self.heading), usize::max);
        (widest.clamp(WIDTHS[0], WIDTHS[1]) + 2) as f64
    }
}

fn asides(cell: &Cell) -> &[(&'static str, Cell)] {
    if let Cell::Compound(compound) = cell { &compound.asides } else { &[] }
}
