//! Tables as aligned text, with bars drawn in eighths of a character.

use std::borrow::Cow;
use std::io::{self, Write};
use std::iter;

use anstyle::{AnsiColor, Style};
use oddsmith_dice::text::{self, printable};
use textwrap::WordSplitter::NoHyphenation;

use crate::layout::{Column, Layout, width};
use crate::stream::Written;
use crate::table::EachRow;
use crate::{Look, Table};

const GAP: &str = "  ";
/// Where bars end when no width is given.
const USUAL_WIDTH: usize = 80;
/// With less room than this, bars would say nothing.
const SHORTEST_BARS: usize = 4;

const TITLE: Style = Style::new().bold();
const HEADINGS: Style = Style::new().dimmed();
const BARS: Style = AnsiColor::Cyan.on_default();

pub(crate) fn table(
    table: &Table,
    Layout { columns, has_rows, is_continued, full_bar }: &Layout,
    rows: EachRow,
    look: Look,
    out: &mut dyn Write,
) -> Written {
    let mut page = Page { out, look };
    page.paragraph(&table.title, Some(TITLE))?;
    table.notes.iter().try_for_each(|note| page.paragraph(note, None))?;
    let panels = panels(columns, look.width);
    for (number, panel) in panels.iter().enumerate().filter(|_| *has_rows) {
        if !is_continued || panels.len() > 1 {
            page.headings(panel, *is_continued || number > 0)?;
        }
        let ends_the_rows = panel.last().is_some_and(|last| last.index + 1 == columns.len());
        page.panel(rows, panel, if ends_the_rows { *full_bar } else { 0.0 })?;
    }
    Ok(())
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

struct Page<'a> {
    out: &'a mut dyn Write,
    look: Look,
}

impl Page<'_> {
    fn paragraph(&mut self, paragraph: &str, style: Option<Style>) -> io::Result<()> {
        let paragraph = printable(paragraph, text::Layout::OneLine);
        let room = self.look.width.unwrap_or(usize::MAX);
        wrapped(&paragraph, room).try_for_each(|line| self.line(&line, style))
    }

    fn headings(&mut self, columns: &[&Column], follows_rows: bool) -> io::Result<()> {
        if follows_rows {
            self.line("", None)?;
        }
        let mut line = String::new();
        align(&mut line, columns, |column| column.heading.as_ref().into());
        self.line(line.trim_end(), Some(HEADINGS))
    }

    fn panel(&mut self, rows: EachRow, columns: &[&Column], full_bar: f64) -> Written {
        let used: usize = columns.iter().map(|column| column.width + GAP.len()).sum();
        let room = self.look.width.unwrap_or(USUAL_WIDTH).saturating_sub(used);
        let mut line = String::new();
        rows(&mut |row| {
            align(&mut line, columns, |column| row.cells[column.index].shown());
            let bar = bar(if room < SHORTEST_BARS { 0.0 } else { row.bar_share(full_bar) }, room);
            if bar.is_empty() {
                return Ok(self.line(line.trim_end(), None)?);
            }
            self.out.write_all(line.as_bytes())?;
            Ok(self.line(&bar, Some(BARS))?)
        })
    }

    fn line(&mut self, text: &str, style: Option<Style>) -> io::Result<()> {
        match style.filter(|_| self.look.colour) {
            Some(style) => writeln!(self.out, "{style}{text}{style:#}"),
            None => writeln!(self.out, "{text}"),
        }
    }
}

/// Replaces `line` with one entry from each column, each followed by a gap.
fn align<'a>(
    line: &mut String,
    columns: &[&'a Column],
    entry: impl Fn(&'a Column) -> Cow<'a, str>,
) {
    line.clear();
    for column in columns {
        let entry = entry(column);
        let padding = column.width.saturating_sub(width(&entry));
        let (before, after) = if column.is_words { (0, padding) } else { (padding, 0) };
        line.extend(iter::repeat_n(' ', before));
        line.push_str(&entry);
        line.extend(iter::repeat_n(' ', after + GAP.len()));
    }
}

/// A bar that fills this share of `room` characters.
pub(crate) fn bar(share: f64, room: usize) -> String {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (share * room as f64 * 8.0).round() as usize;
    "█".repeat(eighths / 8) + PARTS[eighths % 8]
}

impl Look {
    /// A `line` of prose, broken to fit.
    pub fn wrap(self, line: &str) -> String {
        Vec::from_iter(wrapped(line, self.width.unwrap_or(usize::MAX))).join("\n")
    }
}

/// Breaks at spaces. A word wider than a line gets a line of its own.
pub(crate) fn wrapped(paragraph: &str, room: usize) -> impl Iterator<Item = Cow<'_, str>> {
    let options = textwrap::Options::new(room).break_words(false).word_splitter(NoHyphenation);
    textwrap::wrap(paragraph, options).into_iter().filter(|line| !line.is_empty())
}
