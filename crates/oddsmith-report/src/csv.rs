//! Tables as CSV.

use std::io::{self, Write};

use oddsmith_dice::Stop;
use oddsmith_dice::text::{Layout, printable};

use crate::stream::Written;
use crate::{Cell, Table};

/// Takes one flat table, as it is made.
pub(crate) trait Rows {
    fn begin(&mut self, headings: &[&str]) -> Written;

    fn take(&mut self, row: &[Cell]) -> Written;

    fn take_all(
        &mut self,
        headings: &[&str],
        rows: &mut dyn Iterator<Item = Result<Vec<Cell>, Stop>>,
    ) -> Written {
        self.begin(headings)?;
        for row in rows {
            self.take(&row?)?;
        }
        Ok(())
    }
}

pub(crate) fn table(table: &Table, has_headings: bool, out: &mut dyn Write) -> Written {
    write(out, &|csv| {
        if has_headings {
            csv.begin(&Vec::from_iter(table.columns.iter().map(String::as_str)))?;
        }
        table.rows.iter().try_for_each(|row| csv.take(&row.cells))
    })
}

/// Writes the rows that `fill` gives.
pub(crate) fn write(out: &mut dyn Write, fill: &dyn Fn(&mut dyn Rows) -> Written) -> Written {
    let mut csv = Csv(csv::Writer::from_writer(out));
    fill(&mut csv)?;
    Ok(csv.0.flush()?)
}

impl Rows for Table {
    fn begin(&mut self, headings: &[&str]) -> Written {
        *self = Self::new("", headings.iter().copied());
        Ok(())
    }

    fn take(&mut self, row: &[Cell]) -> Written {
        self.push(row.iter().cloned());
        Ok(())
    }
}

struct Csv<'a>(csv::Writer<&'a mut dyn Write>);

impl Rows for Csv<'_> {
    fn begin(&mut self, headings: &[&str]) -> Written {
        self.write(&mut headings.iter().map(|text| heading(text)))
    }

    fn take(&mut self, row: &[Cell]) -> Written {
        self.write(&mut row.iter().map(field))
    }
}

impl Csv<'_> {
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
        Cell::Empty | Cell::Figure(_) | Cell::Integer(_) | Cell::Compound(_) => {
            cell.shown().into_owned()
        }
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
