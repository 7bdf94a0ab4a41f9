//! What has to be known of all of a table's rows before the first is written.

use std::borrow::Cow;

use oddsmith_dice::text::{self, printable};
use unicode_width::UnicodeWidthStr;

use crate::stream::WriteError;
use crate::table::EachRow;
use crate::{Cell, Table};

/// One entry wider than this, such as a huge fraction, doesn't push the rest of its column along.
const WIDEST_COLUMN: usize = 60;

pub(crate) struct Layout<'a> {
    pub(crate) columns: Vec<Column<'a>>,
    pub(crate) has_rows: bool,
    /// Whether its rows go on from others, under headings that have been written.
    pub(crate) is_continued: bool,
    pub(crate) full_bar: f64,
}

pub(crate) struct Column<'a> {
    pub(crate) index: usize,
    pub(crate) heading: Cow<'a, str>,
    pub(crate) width: usize,
    pub(crate) is_words: bool,
}

impl<'a> Layout<'a> {
    pub(crate) fn of(table: &'a Table, rows: EachRow) -> Result<Self, WriteError> {
        let columns = table.columns.iter().enumerate().map(|(index, heading)| {
            let heading = printable(heading, text::Layout::OneLine);
            Column { index, width: width(&heading), heading, is_words: false }
        });
        let mut layout = Self {
            columns: columns.collect(),
            has_rows: false,
            is_continued: false,
            full_bar: table.full_bar,
        };
        rows(&mut |row| {
            for (column, cell) in layout.columns.iter_mut().zip(&row.cells) {
                column.width = column.width.max(width(&cell.shown()).min(WIDEST_COLUMN));
                column.is_words |= matches!(cell, Cell::Text(_));
            }
            (layout.has_rows, layout.full_bar) = (true, layout.full_bar.max(row.bar));
            Ok(())
        })?;
        Ok(layout)
    }
}

pub(crate) fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}
