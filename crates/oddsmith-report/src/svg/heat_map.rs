//! A row of shaded cells for each series.

use super::axis::{Scale, Slots};
use super::canvas::{Anchor, Canvas, LINE};
use super::frame::Frame;
use super::labels::text_width;
use super::{Drawing, Medium, Plot, Reading, Spot};
use crate::{Cell, Series};

/// Past this, neighbouring values share a cell, which shows the highest of them.
const MOST_COLUMNS: f64 = 200.0;
/// How large the figures in cells are, beside other text.
pub(super) const FIGURE_SIZE: f64 = 0.8;
/// One hue from light to dark, which reads the same without colour vision and in grey print.
const LIGHTEST: [f64; 3] = [233.0, 242.0, 250.0];
const DARKEST: [f64; 3] = [8.0, 48.0, 107.0];

pub(super) fn heat_map(Plot { chart, ticks, places, .. }: &Plot, medium: Medium) -> Drawing {
    let labels: Vec<&str> = chart.series.iter().map(|series| series.label.as_str()).collect();
    let slots = Slots::covering(chart.points().map(|(x, _)| x));
    let columns = slots.count().min(MOST_COLUMNS);
    // If a file has room for the figures, a narrow screen has to make room for them.
    let with_figures = Frame::margins(&labels, Medium::FILE)
        + columns * FIGURE_SIZE * text_width(&Cell::Percent(1.0, *places).shown());
    let has_room_for_figures = with_figures <= Medium::FILE.width;
    let medium = if has_room_for_figures { medium.at_least(with_figures) } else { medium };

    let mut canvas = Canvas::new(medium, &chart.title, &chart.notes);
    let scale = Scale::from_zero(chart.points().map(|(_, y)| y), chart.unit);
    legend(&mut canvas, &scale);
    let row_height = if chart.series.len() > 30 { 15.0 } else { 22.0 };
    let frame = &Frame::beside(&mut canvas, &labels, row_height);

    for (row, series) in chart.series.iter().enumerate() {
        let y = frame.top + row as f64 * row_height;
        let cells = cells(series, &slots, columns as usize);
        let shades: Vec<_> =
            cells.iter().map(|cell| cell.map(|(_, y)| shade(scale.share(y)))).collect();
        let mut column = 0;
        for run in shades.chunk_by(PartialEq::eq) {
            let edge = |column: usize| frame.x(column as f64 / columns).round();
            let (left, right) = (edge(column), edge(column + run.len()));
            if let Some(shade) = &run[0] {
                canvas.rect([left, y], [right - left, row_height - 1.0], shade);
            }
            column += run.len();
        }
        for (column, cell) in cells.iter().enumerate().filter(|_| has_room_for_figures) {
            let Some((_, quantity)) = *cell else { continue };
            let middle = [frame.x((column as f64 + 0.5) / columns), y + row_height / 2.0 - 1.0];
            figure(
                &mut canvas,
                middle,
                scale.share(quantity),
                &chart.unit.cell(quantity, *places).shown(),
            );
        }
        canvas.mark_spots(|| {
            let width = frame.width() / columns;
            cells.iter().enumerate().filter_map(move |(column, cell)| {
                let (value, quantity) = (*cell)?;
                let (label, figure) = (series.label.clone(), chart.unit.reading(quantity, *places));
                Some(Spot {
                    area: [frame.left + column as f64 * width, y, width, row_height],
                    heading: ticks.label(value),
                    readings: vec![Reading { colour: None, label, figure }],
                })
            })
        });
    }
    let marks = slots.marks(ticks, frame.width());
    frame.top_marks(&mut canvas, &marks);
    frame.bottom_axis(&mut canvas, &marks, &chart.x_label);
    canvas.finish()
}

pub(super) fn legend(canvas: &mut Canvas, scale: &Scale) {
    let marks = scale.marks();
    let keys: Vec<&str> = marks.iter().map(|mark| mark.label.as_str()).collect();
    canvas.legend(&keys, |canvas, index, at| canvas.swatch(at, &shade(marks[index].share)));
    canvas.top -= LINE / 2.0;
}

/// Writes a figure so that it shows on the shade for this `share`.
pub(super) fn figure(canvas: &mut Canvas, middle: [f64; 2], share: f64, text: &str) {
    let style = match darkness(share) > 0.55 {
        true => r##"font-size="10" fill="#ffffff""##,
        false => r##"font-size="10" fill="#000000""##,
    };
    canvas.styled_text(middle, Anchor::Middle, style, text);
}

/// The highest point in each column, where it is above 0.
fn cells(series: &Series, slots: &Slots, columns: usize) -> Vec<Option<(i64, f64)>> {
    let mut cells = vec![None; columns];
    for &(x, y) in series.points.iter().filter(|(_, y)| *y > 0.0) {
        let column = ((slots.share(x) * columns as f64) as usize).min(columns - 1);
        cells[column] = cells[column].filter(|(_, highest)| *highest >= y).or(Some((x, y)));
    }
    cells
}

/// Rises steeply at first, so that one very likely value doesn't wash out all the others.
fn darkness(share: f64) -> f64 {
    share.sqrt()
}

pub(super) fn shade(share: f64) -> String {
    let channel = |at: usize| LIGHTEST[at] + (DARKEST[at] - LIGHTEST[at]) * darkness(share);
    let [red, green, blue] = [0, 1, 2].map(|index| channel(index).round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}
