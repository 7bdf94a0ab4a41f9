//! A strategy card: a colour and a letter in each cell, and its panels side by side as far as they fit.

use super::canvas::{Anchor, BOLD, Canvas, LINE, MARGIN};
use super::labels::{fitted, shortened, text_width, widest};
use super::{Drawing, Medium};
use crate::grid::Grid;

const ROW: f64 = 22.0;
const NARROWEST_CELL: f64 = 24.0;
const WIDEST_HEADING: f64 = 90.0;
const GAP: f64 = 28.0;
/// Light enough for black letters. The first few differ in grey print too.
const TINTS: [&str; 8] =
    ["#f6c667", "#6fb7e8", "#e4f1cf", "#dc9cc0", "#5cc3a3", "#f0926a", "#d9d4f2", "#bdbdbd"];

pub(super) fn card(grid: &Grid, medium: Medium) -> Drawing {
    let Grid { title, notes, axes: [down, across], columns, panels, options, .. } = grid;
    let (headings, tint) = (fitted(columns, WIDEST_HEADING), |it: usize| TINTS[it % TINTS.len()]);
    let letter = options.iter().map(|it| text_width(&it.0)).fold(0.0, f64::max) + text_width("*");
    let mut edges = vec![0.0];
    for heading in &headings {
        let width = (text_width(heading).max(letter) + 6.0).max(NARROWEST_CELL);
        edges.push(edges[edges.len() - 1] + width.round());
    }
    let labels = panels.iter().flat_map(|it| &it.1).map(|it| it.0.as_str()).chain([down.as_str()]);
    let side = widest(&Vec::from_iter(labels)).min(medium.label_room()) + 10.0;
    let width = side + edges[columns.len()];
    let medium = medium.at_least(width + 2.0 * MARGIN);

    let mut canvas = Canvas::new(medium, title, notes);
    let key = |(letter, name): &(String, String)| {
        if letter == name { name.clone() } else { format!("{letter}: {name}") }
    };
    let keys = Vec::from_iter(options.iter().map(key));
    if options.len() <= TINTS.len() || options.iter().any(|it| it.0 != it.1) {
        canvas.legend(&Vec::from_iter(keys.iter().map(String::as_str)), |canvas, it, at| {
            canvas.swatch(at, tint(it))
        });
    }
    let abreast = (((medium.width - 2.0 * MARGIN + GAP) / (width + GAP)) as usize).max(1);
    for shelf in panels.chunks(abreast) {
        let (top, mut bottom) = (canvas.top, canvas.top);
        for (place, (heading, rows)) in shelf.iter().enumerate() {
            let (left, mut y) = (MARGIN + place as f64 * (width + GAP) + side, top);
            let middle = |column: usize| left + (edges[column] + edges[column + 1]) / 2.0;
            if !heading.is_empty() {
                canvas.styled_text(
                    [left - side, y + LINE / 2.0],
                    Anchor::Start,
                    BOLD,
                    &shortened(heading, width),
                );
                y += LINE;
            }
            canvas.text(
                [left + edges[columns.len()] / 2.0, y + LINE / 2.0],
                Anchor::Middle,
                across,
            );
            y += LINE;
            canvas.text([left - 8.0, y + LINE / 2.0], Anchor::End, &shortened(down, side));
            for (column, heading) in headings.iter().enumerate() {
                canvas.styled_text([middle(column), y + LINE / 2.0], Anchor::Middle, BOLD, heading);
            }
            y += LINE + 2.0;
            for (label, entries) in rows {
                canvas.styled_text(
                    [left - 8.0, y + ROW / 2.0],
                    Anchor::End,
                    BOLD,
                    &shortened(label, side),
                );
                for (column, entry) in
                    entries.iter().enumerate().filter_map(|(at, it)| Some((at, (*it)?)))
                {
                    let size = [edges[column + 1] - edges[column] - 1.0, ROW - 1.0];
                    canvas.rect([left + edges[column], y], size, tint(entry.0 as usize));
                    canvas.text(
                        [middle(column), y + ROW / 2.0],
                        Anchor::Middle,
                        &grid.letter(entry),
                    );
                }
                y += ROW;
            }
            bottom = bottom.max(y);
        }
        canvas.top = bottom + LINE / 2.0;
    }
    canvas.finish()
}
