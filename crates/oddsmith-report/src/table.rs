//! Rows and columns, before any format.

use oddsmith_dice::text::grouped;
use serde::Serialize;

use crate::Cell;
use crate::stream::Written;

/// A titled table, whose rows may end in bars.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Table {
    pub(crate) title: String,
    pub(crate) notes: Vec<String>,
    pub(crate) columns: Vec<String>,
    pub(crate) rows: Vec<Row>,
    #[serde(skip)]
    pub(crate) full_bar: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub(crate) struct Row {
    pub(crate) cells: Vec<Cell>,
    #[serde(skip)]
    pub(crate) bar: f64,
}

impl Row {
    /// How much of the room for bars its bar fills, from 0 to 1.
    pub(crate) fn bar_share(&self, full_bar: f64) -> f64 {
        if full_bar > 0.0 { self.bar.max(0.0) / full_bar } else { 0.0 }
    }
}

/// Shows each row of a table to a visitor. It may be called again, and makes the same rows.
pub(crate) type EachRow<'a> = &'a dyn Fn(&mut dyn FnMut(&Row) -> Written) -> Written;

impl Table {
    /// A table with these column headings and no rows. An empty title is left out.
    pub fn new(title: impl Into<String>, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        let columns = columns.into_iter().map(Into::into).collect();
        Self { title: title.into(), columns, ..Self::default() }
    }

    /// Adds a line under the title. CSV has neither.
    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// Adds a row. Cells that it lacks are empty.
    pub fn push(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.push_with_bar(cells, 0.0);
    }

    /// Adds a row that ends in a bar of this length. The longest bar fills the room there is.
    pub fn push_with_bar(&mut self, cells: impl IntoIterator<Item = Cell>, bar: f64) {
        let mut cells: Vec<Cell> = cells.into_iter().collect();
        cells.resize(self.columns.len(), Cell::Empty);
        self.rows.push(Row { cells, bar });
        self.scale_bars_to(bar);
    }

    /// Leaves room for a bar of this length, even if no row has one so long.
    pub fn scale_bars_to(&mut self, length: f64) {
        self.full_bar = self.full_bar.max(length);
    }

    /// Its first so many rows at `most`, with a note if that isn't `all` that there are.
    pub fn within(mut self, most: usize, all: usize) -> Self {
        if all > most {
            self.rows.truncate(most);
            self.note(format!("The first {} of {} rows.", grouped(most), grouped(all)));
        }
        self
    }

    /// Its title, as it was given.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The lines under its title.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The headings of its columns.
    pub fn headings(&self) -> &[String] {
        &self.columns
    }

    /// Each row's cells and, if the table has bars, how much of the room for them the row's fills.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (&[Cell], Option<f64>)> {
        let bar = |row: &Row| self.has_bars().then(|| row.bar_share(self.full_bar));
        self.rows.iter().map(move |row| (&row.cells[..], bar(row)))
    }

    pub(crate) fn has_bars(&self) -> bool {
        self.full_bar > 0.0
    }

    /// Columns of words are set to the left, and all others to the right.
    pub fn is_words(&self, column: usize) -> bool {
        self.rows.iter().any(|row| matches!(row.cells[column], Cell::Text(_)))
    }
}
