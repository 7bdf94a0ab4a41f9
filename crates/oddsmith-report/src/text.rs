//! Tables as aligned text, with bars drawn in eighths of a character.

use std::borrow::Cow;
use std::iter;

use textwrap::WordSplitter::NoHyphenation;
use unicode_width::UnicodeWidthStr;

use anstyle::{AnsiColor, Style};
use oddsmith_dice::text::{Layout, printable};

use crate::{Look, Table};

const GAP: &str = "  ";
/// Where bars end when no width is given.
const USUAL_WIDTH: usize = 80;
/// With less room than this, bars would say nothing.
const SHORTEST_BARS: usize = 4;
/// One entry wider than this, such as a huge fraction, doesn't push the rest of its column along.
const WIDEST_COLUMN: usize = 60;

const TITLE: Style = Style::new().bold();
const HEADINGS: Style = Style::new().dimmed();
const BARS: Style = AnsiColor::Cyan.on_default();

pub(crate) fn table(table: &Table, look: Look) -> String {
    let mut page = Page { text: String::new(), look };
    page.paragraph(&table.title, Some(TITLE));
    for note in &table.notes {
        page.paragraph(note, None);
    }
    if !table.rows.is_empty() {
        let columns = Column::all(table);
        for (number, panel) in panels(&columns, look.width).iter().enumerate() {
            if number > 0 {
                page.text.push('\n');
            }
            let ends_the_rows = panel.last().is_some_and(|last| last.index + 1 == columns.len());
            page.panel(table, panel, ends_the_rows && table.has_bars());
        }
    }
    page.text
}

/// A column with its entries written out and measured.
pub(crate) struct Column<'a> {
    index: usize,
    pub(crate) heading: Cow<'a, str>,
    pub(crate) entries: Vec<Cow<'a, str>>,
    pub(crate) width: usize,
    pub(crate) is_words: bool,
}

impl<'a> Column<'a> {
    pub(crate) fn all(table: &'a Table) -> Vec<Self> {
        (0..table.columns.len()).map(|index| Self::new(table, index)).collect()
    }

    fn new(table: &'a Table, index: usize) -> Self {
        let heading = printable(&table.columns[index], Layout::OneLine);
        let entries: Vec<_> = table.rows.iter().map(|row| row.cells[index].shown()).collect();
        let widths = entries.iter().map(|entry| width(entry).min(WIDEST_COLUMN));
        let width = widths.fold(width(&heading), usize::max);
        Self { index, heading, entries, width, is_words: table.is_words(index) }
    }
}

fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

/// Splits columns that overflow `width` into panels, each of which repeats the first column.
fn panels<'a>(columns: &'a [Column<'a>], width: Option<usize>) -> Vec<Vec<&'a Column<'a>>> {
    let Some((first, rest)) = columns.split_first() else { return Vec::new() };
    let (mut panels, mut panel, mut used) = (Vec::new(), vec![first], first.width);
    for column in rest {
        let needed = GAP.len() + column.width;
        if panel.len() > 1 && width.is_some_and(|width| used + needed > width) {
            panels.push(std::mem::replace(&mut panel, vec![first]));
            used = first.width;
        }
        panel.push(column);
        used += needed;
    }
    panels.push(panel);
    panels
}

struct Page {
    text: String,
    look: Look,
}

impl Page {
    fn paragraph(&mut self, paragraph: &str, style: Option<Style>) {
        let paragraph = printable(paragraph, Layout::OneLine);
        for line in wrapped(&paragraph, self.look.width.unwrap_or(usize::MAX)) {
            self.push(&line, style);
            self.text.push('\n');
        }
    }

    fn panel(&mut self, table: &Table, columns: &[&Column<'_>], with_bars: bool) {
        let used: usize = columns.iter().map(|column| column.width + GAP.len()).sum();
        let room = self.look.width.unwrap_or(USUAL_WIDTH).saturating_sub(used);
        let mut line = String::new();
        align(&mut line, columns, |column| &column.heading);
        self.push(line.trim_end(), Some(HEADINGS));
        self.text.push('\n');
        for (number, row) in table.rows.iter().enumerate() {
            align(&mut line, columns, |column| &column.entries[number]);
            let share = if with_bars && room >= SHORTEST_BARS { table.bar_share(row) } else { 0.0 };
            match bar(share, room) {
                bar if bar.is_empty() => self.push(line.trim_end(), None),
                bar => {
                    self.push(&line, None);
                    self.push(&bar, Some(BARS));
                }
            }
            self.text.push('\n');
        }
    }

    fn push(&mut self, text: &str, style: Option<Style>) {
        match style.filter(|_| self.look.colour) {
            Some(style) => self.text += &format!("{style}{text}{style:#}"),
            None => self.text.push_str(text),
        }
    }
}

/// Replaces `line` with one entry from each column, each followed by a gap.
fn align<'a>(
    line: &mut String,
    columns: &[&'a Column<'a>],
    entry: impl Fn(&'a Column<'a>) -> &'a str,
) {
    line.clear();
    for column in columns {
        let entry = entry(column);
        let padding = column.width.saturating_sub(width(entry));
        let (before, after) = if column.is_words { (0, padding) } else { (padding, 0) };
        line.extend(iter::repeat_n(' ', before));
        line.push_str(entry);
        line.extend(iter::repeat_n(' ', after + GAP.len()));
    }
}

/// A bar that fills this share of `room` characters.
pub(crate) fn bar(share: f64, room: usize) -> String {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (share * room as f64 * 8.0).round() as usize;
    "█".repeat(eighths / 8) + PARTS[eighths % 8]
}

/// Breaks at spaces. A word wider than a line gets a line of its own.
pub(crate) fn wrapped(paragraph: &str, room: usize) -> impl Iterator<Item = Cow<'_, str>> {
    let options = textwrap::Options::new(room).break_words(false).word_splitter(NoHyphenation);
    textwrap::wrap(paragraph, options).into_iter().filter(|line| !line.is_empty())
}
