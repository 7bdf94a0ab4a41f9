//! Tables as Markdown.

use oddsmith_dice::text::{Layout, printable};

use crate::{Cell, Table, text};

/// The length of the longest bar, in characters.
const BAR_ROOM: usize = 20;

pub(crate) fn table(table: &Table) -> String {
    let title = (!table.title.is_empty()).then(|| format!("### {}\n", escaped(&table.title)));
    let notes = table.notes.iter().map(|note| escaped(note) + "\n");
    let grid = (!table.rows.is_empty()).then(|| grid(table));
    title.into_iter().chain(notes).chain(grid).collect::<Vec<_>>().join("\n")
}

fn grid(table: &Table) -> String {
    let bars = |entry: &str| table.has_bars().then(|| entry.to_owned());
    let rule = |column| if table.is_words(column) { ":--" } else { "--:" }.to_owned();
    let mut grid = line(table.columns.iter().map(|heading| escaped(heading)).chain(bars("")));
    grid += &line((0..table.columns.len()).map(rule).chain(bars(":--")));
    for row in &table.rows {
        let bar = bars(&text::bar(table.bar_share(row), BAR_ROOM));
        grid += &line(row.cells.iter().map(entry).chain(bar));
    }
    grid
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
    for character in printable(label, Layout::OneLine).chars() {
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
