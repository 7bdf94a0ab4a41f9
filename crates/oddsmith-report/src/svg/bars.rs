//! A matrix of chances as level bars, side by side or end to end.

use super::axis::Scale;
use super::canvas::{Anchor, Canvas, FAINT, LINE};
use super::frame::Frame;
use super::heat_map::{FIGURE_SIZE, figure};
use super::labels::text_width;
use super::matrix::Matrix;
use super::{Drawing, Medium, PALETTE, Reading, Spot};
use crate::{Cell, Unit};

pub(crate) const MOST_BAR_SERIES: usize = PALETTE.len();
/// Which of the palette's colours need white text.
const IS_DARK: [bool; PALETTE.len()] = [true, true, true, false, false, false, true];

/// A group of bars for each column, with a bar for each row.
pub(super) fn grouped(matrix: &Matrix, medium: Medium) -> Drawing {
    const BAR: f64 = 16.0;
    const GAP: f64 = 10.0;
    let mut canvas = Canvas::new(medium, &matrix.title, &matrix.notes);
    let series = Vec::from_iter(matrix.rows.iter().map(|(label, _)| label.as_str()));
    legend(&mut canvas, &series);

    let group = BAR * series.len() as f64 + GAP;
    let labels = Vec::from_iter(matrix.columns.iter().map(String::as_str));
    let frame = Frame::under(&mut canvas, &matrix.axes[1], &labels, group);
    let scale = matrix.scale();
    // Each bar's figure follows it, so the axis stops short of the edge.
    let room = 1.0
        - matrix.cells().map(|it| text_width(&it.3.shown())).fold(text_width("100.00%"), f64::max)
            / frame.width();
    let mut marks = scale.marks();
    for mark in &mut marks {
        mark.share *= room;
        canvas.rule([frame.x(mark.share), frame.top], [frame.x(mark.share), frame.bottom()], FAINT);
    }
    for (row, column, chance, cell) in matrix.cells() {
        let top = frame.top + column as f64 * group + GAP / 2.0 + row as f64 * BAR;
        let end = frame.x(scale.share(chance) * room);
        canvas.rect([frame.left, top], [end - frame.left, BAR - 1.0], PALETTE[row]);
        canvas.text([end + 5.0, top + BAR / 2.0], Anchor::Start, &cell.shown());
    }
    canvas.mark_spots(|| {
        labels.iter().enumerate().map(|(column, label)| {
            let cells = matrix.rows.iter().map(|(label, cells)| (label, &cells[column]));
            spot(frame.row(column, group), label, cells)
        })
    });
    frame.bottom_axis(&mut canvas, &marks, "chance");
    canvas.finish()
}

/// A bar for each row, which its columns share.
pub(super) fn stacked(matrix: &Matrix, medium: Medium) -> Drawing {
    const ROW: f64 = 24.0;
    let mut canvas = Canvas::new(medium, &matrix.title, &matrix.notes);
    legend(&mut canvas, &Vec::from_iter(matrix.columns.iter().map(String::as_str)));
    let labels = Vec::from_iter(matrix.rows.iter().map(|(label, _)| label.as_str()));
    let frame = Frame::under(&mut canvas, &matrix.axes[0], &labels, ROW);
    let mut filled = vec![0.0; labels.len()];
    for (row, column, chance, cell) in matrix.cells().filter(|it| it.2 > 0.0) {
        let (left, top) = (frame.x(filled[row]), frame.top + row as f64 * ROW);
        let (width, text) = (chance * frame.width(), cell.shown());
        canvas.rect([left, top], [width, ROW - 3.0], PALETTE[column]);
        if width >= FIGURE_SIZE * text_width(&text) {
            let darkness = f64::from(u8::from(IS_DARK[column]));
            figure(&mut canvas, [left + width / 2.0, top + ROW / 2.0 - 2.0], darkness, &text);
        }
        filled[row] += chance;
    }
    canvas.mark_spots(|| {
        matrix.rows.iter().enumerate().map(|(row, (label, cells))| {
            spot(frame.row(row, ROW), label, matrix.columns.iter().zip(cells))
        })
    });
    frame.bottom_axis(&mut canvas, &Scale::covering(0.0, 1.0, Unit::Probability).marks(), "chance");
    canvas.finish()
}

/// The `cells` come in the order of the legend, each after its label.
fn spot<'a>(
    area: [f64; 4],
    heading: &str,
    cells: impl Iterator<Item = (&'a String, &'a Cell)>,
) -> Spot {
    let readings = cells.zip(PALETTE).map(|((label, cell), colour)| Reading {
        colour: Some(colour),
        label: label.clone(),
        figure: cell.to_string(),
    });
    Spot { area, heading: heading.to_owned(), readings: readings.collect() }
}

fn legend(canvas: &mut Canvas, labels: &[&str]) {
    canvas.legend(labels, |canvas, index, at| canvas.swatch(at, PALETTE[index]));
    canvas.top -= LINE;
}
