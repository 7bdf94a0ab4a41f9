//! Which cells are numbers, and how a spreadsheet is to show each.

use oddsmith_dice::text::{Extreme, Percent};
use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, Worksheet, XlsxError};
use rustc_hash::FxHashMap;

use super::columns::Column;
use crate::Cell;

/// A spreadsheet keeps no more of a number.
const MOST_DIGITS: usize = 15;

pub(super) struct Formats {
    /// For notes, and for titles.
    lines: [Format; 2],
    /// Each for words, and for figures.
    text: [Format; 2],
    headings: [Format; 2],
    /// By their codes.
    numbers: FxHashMap<String, Format>,
}

impl Default for Formats {
    fn default() -> Self {
        // `@` keeps `1/6` from becoming a date even when somebody edits its cell.
        let plain = Format::new().set_num_format("@");
        let text = [plain.clone().set_indent(1), plain.clone().set_align(FormatAlign::Right)];
        let headings = text.clone().map(|it| it.set_bold().set_border_bottom(FormatBorder::Thin));
        let lines = [plain.clone(), plain.set_bold()];
        Self { lines, text, headings, numbers: FxHashMap::default() }
    }
}

impl Formats {
    pub(super) fn line(&self, is_title: bool) -> &Format {
        &self.lines[usize::from(is_title)]
    }

    pub(super) fn heading(&self, column: &Column) -> &Format {
        &self.headings[usize::from(!column.is_words())]
    }

    pub(super) fn write(
        &mut self,
        sheet: &mut Worksheet,
        (row, column): (u32, u16),
        cell: &Cell,
    ) -> Result<(), XlsxError> {
        let written = match number(cell) {
            Some((number, code)) => {
                let format = self
                    .numbers
                    .entry(code)
                    .or_insert_with_key(|it| Format::new().set_num_format(it));
                sheet.write_with_format(row, column, number, format)
            }
            None if *cell == Cell::Empty => return Ok(()),
            None => {
                let format = &self.text[usize::from(!matches!(cell, Cell::Text(_)))];
                sheet.write_with_format(row, column, &*cell.shown(), format)
            }
        };
        written.map(drop)
    }
}

/// With the code of its format. An outcome that no such number is equal to stays text.
fn number(cell: &Cell) -> Option<(f64, String)> {
    match *cell {
        Cell::Integer(_) | Cell::Fraction(_) => {
            let shown = cell.shown();
            let places = shown.split_once('.').map_or(0, |(_, part)| part.len());
            let fits = shown.matches(char::is_numeric).count() <= MOST_DIGITS;
            Some((shown.parse().ok().filter(|_| fits)?, decimal(places)))
        }
        Cell::Decimal(number, _) if cell.shown().contains('e') => {
            Some((number, "0.00E+00".to_owned()))
        }
        Cell::Decimal(number, places) => Some((number, decimal(places))),
        Cell::Percent(chance, places) => {
            let half_step = 0.005 / 10f64.powi(places as i32);
            let extreme = match Percent(chance, places).extreme() {
                Some(Extreme::Rare) => format!(r#"[<={half_step}]"{cell}";"#),
                Some(Extreme::NearlyCertain) => format!(r#"[>={}]"{cell}";"#, 1.0 - half_step),
                None => String::new(),
            };
            // That only stands for a chance which has underflowed.
            let chance = if chance == f64::MIN_POSITIVE { 0.0 } else { chance };
            Some((chance, format!("{extreme}{}%", decimal(places))))
        }
        Cell::Empty | Cell::Text(_) | Cell::Figure(_) | Cell::Compound(_) => None,
    }
}

/// The code for so many `places`.
pub(super) fn decimal(places: usize) -> String {
    format!("{:.places$}", 0.0)
}
