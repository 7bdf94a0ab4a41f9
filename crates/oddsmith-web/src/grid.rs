//! Tables, written out for the page to lay out.

use oddsmith_dice::text::grouped;
use oddsmith_report::{Cell, Table};
use serde::Serialize;
use tsify::Tsify;

const MOST_COLUMNS: usize = 250;
/// In bytes.
const LONGEST_LABEL: usize = 400;
/// A long cell, such as a huge fraction, counts as one more for each stretch of this many bytes.
const CELL_BYTES: usize = 32;

#[derive(Debug, Serialize, Tsify)]
pub struct Grid {
    pub(crate) title: String,
    pub(crate) notes: Vec<String>,
    pub(crate) headings: Vec<String>,
    /// The columns that hold words, which are set to the left.
    pub(crate) wordy: Vec<usize>,
    pub(crate) rows: Vec<GridRow>,
}

#[derive(Debug, Serialize, Tsify)]
pub(crate) struct GridRow {
    pub(crate) cells: Vec<String>,
    /// How much of the room for bars it fills, from 0 to 1, if the table has bars.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) bar: Option<f64>,
}

impl Grid {
    /// The table's rows until `room` runs out, which counts the cells that the page may be given.
    pub(crate) fn within(table: &Table, room: &mut usize) -> Self {
        let columns = table.headings().len().min(MOST_COLUMNS);
        let mut grid = Self {
            title: plain(table.title()),
            notes: table.notes().iter().map(|note| plain(note)).collect(),
            headings: table.headings()[..columns].to_vec(),
            wordy: (0..columns).filter(|&column| table.is_words(column)).collect(),
            rows: Vec::new(),
        };
        if columns < table.headings().len() {
            let all = table.headings().len();
            grid.notes.push(format!("The first {columns} of {all} columns. The CSV has them all."));
        }
        spend(room, [&grid.title].into_iter().chain(&grid.headings));
        for (cells, bar) in table.rows() {
            let cells = cells[..columns].iter().enumerate().map(shown).collect();
            spend(room, &cells);
            grid.rows.push(GridRow { cells, bar });
            if *room == 0 {
                break;
            }
        }
        grid
    }

    pub(crate) fn whole(table: &Table) -> Self {
        Self::within(table, &mut { usize::MAX })
    }
}

/// The first column has outcomes, which stay as a program writes them.
fn shown((column, cell): (usize, &Cell)) -> String {
    match cell {
        Cell::Integer(number) if column > 0 => grouped(number),
        cell => cell.to_string(),
    }
}

fn spend<'a>(room: &mut usize, cells: impl IntoIterator<Item = &'a String>) {
    *room = room.saturating_sub(cells.into_iter().map(|cell| 1 + cell.len() / CELL_BYTES).sum());
}

/// A stranger's label: without the middle of a long one, or characters that would reorder the figures beside it.
pub(crate) fn plain(label: &str) -> String {
    let start = label.floor_char_boundary(LONGEST_LABEL / 2);
    let end = label.ceil_char_boundary(label.len().saturating_sub(LONGEST_LABEL / 2));
    match start < end {
        true => format!("{}…{}", Cell::from(&label[..start]), Cell::from(&label[end..])),
        false => Cell::from(label).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_can_neither_turn_text_around_nor_fill_the_page() {
        assert_eq!(plain("a\u{202e}b"), "a\u{fffd}b");
        assert_eq!(plain(&"é".repeat(5000)), ["é".repeat(100), "é".repeat(100)].join("…"));
    }

    #[test]
    fn a_table_that_is_too_wide_says_what_it_lacks() {
        let grid = Grid::whole(&Table::new("", vec!["n"; 1000]));
        assert_eq!(grid.headings.len(), 250);
        assert_eq!(grid.notes, ["The first 250 of 1000 columns. The CSV has them all."]);
    }
}
