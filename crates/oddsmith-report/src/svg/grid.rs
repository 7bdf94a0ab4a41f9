//! A table, drawn.

use super::canvas::{Anchor, BOLD, Canvas, INK, MARGIN};
use super::labels::{CHARACTER, fitted};
use super::{Drawing, Medium, PALETTE};
use crate::Table;
use crate::layout::{Column, Layout};

const ROW_HEIGHT: f64 = 20.0;
const GAP: f64 = 18.0;
const LEAST_BAR_ROOM: f64 = 200.0;

pub(crate) fn table(table: &Table, medium: Medium) -> Drawing {
    let layout = Layout::of(table, &|visit| table.rows.iter().try_for_each(visit));
    let columns = layout.expect("its rows are at hand").columns;
    let room = |column: &Column<'_>| column.width as f64 * CHARACTER;
    let bars_start = MARGIN + columns.iter().map(|column| room(column) + GAP).sum::<f64>();
    let bar_room = if table.has_bars() { LEAST_BAR_ROOM } else { 0.0 };
    let medium = medium.at_least(bars_start + MARGIN + bar_room);
    let mut canvas = Canvas::new(medium, &table.title, &table.notes);
    let (top, width) = (canvas.top, medium.width);
    let middle = |line: usize| top + (line as f64 + 0.5) * ROW_HEIGHT;

    let mut left = MARGIN;
    for column in &columns {
        let right = left + room(column);
        let (x, anchor) =
            if column.is_words { (left, Anchor::Start) } else { (right, Anchor::End) };
        canvas.styled_text([x, middle(0)], anchor, BOLD, &column.heading);
        let entries = Vec::from_iter(table.rows.iter().map(|row| row.cells[column.index].shown()));
        for (row, entry) in fitted(&entries, room(column)).iter().enumerate() {
            canvas.text([x, middle(row + 1)], anchor, entry);
        }
        left = right + GAP;
    }
    canvas.rule([MARGIN, top + ROW_HEIGHT], [width - MARGIN, top + ROW_HEIGHT], INK);
    for (number, row) in table.rows.iter().enumerate().filter(|_| table.has_bars()) {
        let length = row.bar_share(table.full_bar) * (width - MARGIN - bars_start);
        canvas.rect([bars_start, middle(number + 1) - 7.0], [length, 14.0], PALETTE[0]);
    }
    canvas.top = middle(table.rows.len() + 1);
    canvas.finish()
}
