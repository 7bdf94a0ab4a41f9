//! Tables as the sheets of a workbook.

mod chart;
mod columns;
mod formats;

use std::io::{self, Write};

use oddsmith_dice::choice::Choice;
use oddsmith_dice::text::{Layout::OneLine, printable};
use oddsmith_dice::{Budget, Meter};
use rust_xlsxwriter::{DocProperties, ExcelDateTime, IgnoreError, Worksheet, XlsxError};
use rustc_hash::FxHashSet;

pub(crate) use self::chart::Plotted;
use self::columns::Column;
use self::formats::Formats;
use crate::stream::{WriteError, Written};
use crate::{Cards, Table};

/// What the format allows.
const MOST_ROWS: usize = 1 << 20;
const MOST_COLUMNS: usize = 1 << 14;
const MOST_CHARACTERS: usize = 32_767;
const LONGEST_NAME: usize = 31;
/// More than this would be slow to open, and of use to nobody.
const MOST_SHEETS: usize = 2000;
/// What stands above the headings is frozen with them, and must leave room on a screen.
const MOST_LINES_ABOVE: usize = 8;
/// Roughly the memory that a cell takes, until the file is whole.
const CELL_BYTES: usize = 400;
/// So many times the room that a card has in text fills a sheet.
const ROOM_FOR_CARDS: usize = 10_000;

pub(crate) struct Workbook<'a> {
    book: rust_xlsxwriter::Workbook,
    formats: Formats,
    /// The user's, which stands over each table.
    title: Option<&'a str>,
    /// The last that a table had. One without a title goes on from that.
    subject: String,
    /// Those of the sheets, in lower case.
    names: FxHashSet<String>,
    meter: Meter<'a>,
}

/// Where a table stands: its sheet, and the rows of its title, its headings and its end.
struct Place {
    sheet: String,
    title: Option<u32>,
    headings: u32,
    last: u32,
}

impl Table {
    /// Writes it as a workbook of one sheet.
    pub fn write_workbook(&self, budget: &dyn Budget, out: &mut dyn Write) -> Written {
        let mut book = Workbook::new(None, budget);
        book.add(self, None)?;
        book.write(out)
    }
}

impl<'a> Workbook<'a> {
    pub(crate) fn new(title: Option<&'a str>, budget: &'a dyn Budget) -> Self {
        let (book, formats, names) = Default::default();
        Self { book, formats, title, subject: String::new(), names, meter: Meter::new(budget) }
    }

    pub(crate) fn admit_sheets(count: usize) -> Written {
        admit("the result", count, MOST_SHEETS, "tables")
    }

    pub(crate) fn admit_rows(count: usize) -> Written {
        admit("a table", count, MOST_ROWS, "rows")
    }

    /// Adds a sheet, with a chart of whatever is `plotted`.
    pub(crate) fn add(&mut self, table: &Table, plotted: Option<Plotted>) -> Written {
        let title = Some(table.title()).filter(|it| !it.is_empty());
        let titles = Vec::from_iter(self.title.into_iter().chain(title));
        let lines =
            Vec::from_iter(titles.iter().copied().chain(table.notes.iter().map(|it| &**it)));
        let columns = Column::all(table);
        Self::admit_sheets(self.names.len() + 1)?;
        let above = lines.len().min(MOST_LINES_ABOVE);
        // Those that are left over follow an empty row.
        let row_of = |line: usize| if line < above { line } else { line + table.rows.len() + 2 };
        Self::admit_rows(lines.len() + 1 + table.rows.len() + usize::from(above < lines.len()))?;
        admit("a table", columns.len(), MOST_COLUMNS, "columns")?;
        self.meter.budget().reserve((table.rows.len() * columns.len() * CELL_BYTES) as u64)?;

        let place = Place {
            sheet: self.name(title),
            title: (titles.len() as u32).checked_sub(1),
            headings: above as u32,
            last: (above + table.rows.len()) as u32,
        };
        let mut sheet = Worksheet::new();
        sheet.set_name(&place.sheet)?.set_freeze_panes(place.headings + 1, 0)?;
        for (index, line) in lines.iter().enumerate() {
            let format = self.formats.line(index < titles.len());
            sheet.write_with_format(row_of(index) as u32, 0, &*printable(line, OneLine), format)?;
        }
        for (at, column) in (0..).zip(&columns) {
            let heading = printable(&column.heading, OneLine);
            sheet.write_with_format(place.headings, at, &*heading, self.formats.heading(column))?;
            sheet.set_column_width(at, column.width())?;
            for (row, cell) in (place.headings + 1..).zip(column.cells()) {
                self.meter.spend(CELL_BYTES)?;
                self.formats.write(&mut sheet, (row, at), cell)?;
            }
        }
        let right = columns.len() as u16;
        sheet.ignore_error_range(
            0,
            0,
            place.last,
            right.max(1) - 1,
            IgnoreError::NumberStoredAsText,
        )?;
        plotted.map_or(Ok(()), |it| chart::add(&mut sheet, &place, &columns, it))?;
        self.book.push_worksheet(sheet);
        Ok(())
    }

    pub(crate) fn add_cards(&mut self, choices: &[Choice]) -> Written {
        let cards = Cards::new(choices, Cards::MOST_SITUATIONS, self.meter.budget())?;
        cards.sheets(ROOM_FOR_CARDS).flat_map(|it| it.tables).try_for_each(|it| self.add(&it, None))
    }

    pub(crate) fn write(mut self, out: &mut dyn Write) -> Written {
        // With today's date, the same question would not give the same file.
        let date = ExcelDateTime::from_ymd(2000, 1, 1)?;
        self.book.set_properties(&DocProperties::new().set_creation_datetime(&date));
        let bytes = self.book.save_to_buffer()?;
        self.meter.budget().poll()?;
        Ok(out.write_all(&bytes)?)
    }

    /// As much of a `title` as a sheet's name may have, and a number if that is taken.
    fn name(&mut self, title: Option<&str>) -> String {
        if let Some(title) = title {
            let plain =
                printable(title, OneLine).replace(['*', '?', ':', '[', ']', '\\', '/', '\''], " ");
            self.subject = Vec::from_iter(plain.split_whitespace()).join(" ");
        }
        let subject = if self.subject.is_empty() { "Results" } else { &self.subject };
        let numbered = |number| {
            let ending = if number > 1 { format!(" ({number})") } else { String::new() };
            let start = &subject[..subject.floor_char_boundary(LONGEST_NAME - ending.len())];
            start.trim_end().to_owned() + &ending
        };
        // Excel keeps `History` for itself.
        let is_free = |it: &String| {
            !it.eq_ignore_ascii_case("history") && self.names.insert(it.to_lowercase())
        };
        (1..).map(numbered).find(is_free).expect("the numbers have no end")
    }
}

fn admit(what: &'static str, size: usize, limit: usize, units: &'static str) -> Written {
    if size > limit { Err(WriteError::PastWorkbook { what, limit, units }) } else { Ok(()) }
}

impl From<XlsxError> for WriteError {
    fn from(error: XlsxError) -> Self {
        match error {
            XlsxError::MaxStringLengthExceeded => Self::PastWorkbook {
                what: "a fraction or a label",
                limit: MOST_CHARACTERS,
                units: "characters",
            },
            _ => io::Error::other(error).into(),
        }
    }
}
