//! Tables as CSV.

use oddsmith_dice::text::{Layout, printable};

use crate::{Cell, Table};

pub(crate) fn table(table: &Table) -> String {
    sheet(&table.columns, table.rows.iter().map(|row| &row.cells))
}

/// Writes rows as they come, so that a long listing is never held twice.
pub(crate) fn sheet(
    headings: &[impl AsRef<str>],
    rows: impl Iterator<Item: AsRef<[Cell]>>,
) -> String {
    const IN_MEMORY: &str = "rows as long as their headings can be written to memory";
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(headings.iter().map(|text| heading(text.as_ref()))).expect(IN_MEMORY);
    for row in rows {
        writer.write_record(row.as_ref().iter().map(field)).expect(IN_MEMORY);
    }
    String::from_utf8(writer.into_inner().expect(IN_MEMORY)).expect("fields are UTF-8")
}

/// A heading may be a negative value, which is no formula.
fn heading(text: &str) -> String {
    if text.parse::<i64>().is_ok() { text.to_owned() } else { disarmed(text) }
}

fn field(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) => disarmed(text),
        // `Debug` is the shortest form that reads back the same, with an exponent where it helps.
        Cell::Decimal(number, _) | Cell::Percent(number, _) => format!("{number:?}"),
        Cell::Empty | Cell::Figure(_) | Cell::Integer(_) => cell.shown().into_owned(),
    }
}

/// A leading apostrophe tells a spreadsheet that what looks like a formula is text.
fn disarmed(label: &str) -> String {
    let label = printable(label, Layout::OneLine);
    let is_formula = label.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{label}") } else { label.into_owned() }
}
