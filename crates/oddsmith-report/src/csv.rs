//! Tables as CSV.

use std::io::{self, Write};

use oddsmith_dice::Stop;
use oddsmith_dice::text::{Layout, printable};

use crate::stream::{WriteError, Written};
use crate::{Cell, Table};

pub(crate) fn table(table: &Table, has_headings: bool, out: &mut dyn Write) -> Written {
    let headings = if has_headings { &table.columns[..] } else { &[] };
    sheet(headings, &mut table.rows.iter().map(|row| Ok(row.cells.clone())), out)
}

pub(crate) fn sheet(
    headings: &[impl AsRef<str>],
    rows: &mut dyn Iterator<Item = Result<Vec<Cell>, Stop>>,
    out: &mut dyn Write,
) -> Written {
    let mut sheet = Sheet::new(headings, out)?;
    for row in rows {
        sheet.push(&row?)?;
    }
    sheet.finish()
}

/// One that is given its rows one by one.
pub(crate) struct Sheet<'a>(csv::Writer<&'a mut dyn Write>);

impl<'a> Sheet<'a> {
    pub(crate) fn new(
        headings: &[impl AsRef<str>],
        out: &'a mut dyn Write,
    ) -> Result<Self, WriteError> {
        let mut sheet = Self(csv::Writer::from_writer(out));
        if !headings.is_empty() {
            sheet.write(&mut headings.iter().map(|text| heading(text.as_ref())))?;
        }
        Ok(sheet)
    }

    pub(crate) fn push(&mut self, row: &[Cell]) -> Written {
        self.write(&mut row.iter().map(field))
    }

    pub(crate) fn finish(mut self) -> Written {
        Ok(self.0.flush()?)
    }

    fn write(&mut self, fields: &mut dyn Iterator<Item = String>) -> Written {
        Ok(self.0.write_record(fields).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            _ => io::ErrorKind::InvalidData.into(),
        })?)
    }
}

/// A heading may be a negative value, which is no formula.
fn heading(text: &str) -> String {
    if text.parse().is_ok_and(f64::is_finite) && !text.starts_with('+') {
        text.to_owned()
    } else {
        disarmed(text)
    }
}

pub(crate) fn field(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) => disarmed(text),
        // `Debug` is the shortest form that reads back the same, with an exponent where it helps.
        Cell::Decimal(number, _) | Cell::Percent(number, _) => format!("{number:?}"),
        Cell::Fraction(number) => format!("{:?}", number.to_f64().value()),
        Cell::Empty | Cell::Figure(_) | Cell::Integer(_) => cell.shown().into_owned(),
    }
}

/// A label in quotes, whether or not it needs them.
pub(crate) fn quoted(label: &str) -> String {
    format!("\"{}\"", disarmed(label).replace('"', "\"\""))
}

/// A leading apostrophe tells a spreadsheet that what looks like a formula is text.
fn disarmed(label: &str) -> String {
    let label = printable(label, Layout::OneLine);
    let is_formula = label.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{label}") } else { label.into_owned() }
}
