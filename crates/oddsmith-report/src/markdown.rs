//! Tables as Markdown.

use std::io::Write;

use oddsmith_dice::text::{Layout::OneLine, printable};

use crate::layout::{Column, Layout};
use crate::stream::Written;
use crate::table::EachRow;
use crate::{Cell, Table, text};

/// The length of the longest bar, in characters.
const BAR_ROOM: usize = 20;

pub(crate) fn table(table: &Table, layout: &Layout, rows: EachRow, out: &mut dyn Write) -> Written {
    let bars = |entry: &str| (layout.full_bar > 0.0).then(|| entry.to_owned());
    let rule = |column: &Column| if column.is_words { ":--" } else { "--:" }.to_owned();
    let title = (!table.title.is_empty()).then(|| format!("### {}\n", escaped(&table.title)));
    let notes = table.notes.iter().map(|note| escaped(note) + "\n");
    let headings = (layout.has_rows && !layout.is_continued).then(|| {
        line(table.columns.iter().map(|heading| escaped(heading)).chain(bars("")))
            + &line(layout.columns.iter().map(rule).chain(bars(":--")))
    });
    out.write_all(
        Vec::from_iter(title.into_iter().chain(notes).chain(headings)).join("\n").as_bytes(),
    )?;
    rows(&mut |row| {
        let bar = bars(&text::bar(row.bar_share(layout.full_bar), BAR_ROOM));
        Ok(out.write_all(line(row.cells.iter().map(entry).chain(bar)).as_bytes())?)
    })
}

fn entry(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) => escaped(text),
        figure => figure.shown().into_owned(),
    }
}

fn line(entries: impl Iterator<Item = String>) -> String {
    entries.fold("|".to_owned(), |line, entry| line + " " + &entry + " |") + "\n"
}

/// Disarms markup, HTML, and the bare addresses that some renderers turn into links.
fn escaped(label: &str) -> String {
    let mut escaped = String::new();
    for character in printable(label, OneLine).chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '@' => {
                escaped.extend(['\\', character]);
            }
            _ => escaped.push(character),
        }
    }
    escaped.replace("://", "\\://").replace("www.", "www\\.")
}
