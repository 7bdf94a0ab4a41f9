//! Chances in labelled rows and columns, as shaded cells or as bars.

use oddsmith_dice::text::{Extreme, Percent};

use super::PALETTE;
use super::axis::{Frame, Scale};
use super::canvas::{Anchor, Canvas, FAINT, INK, LINE, MARGIN, WIDTH, shortened, text_width};
use super::heat_map::{figure, legend, shade};
use crate::Unit;

pub(crate) const MOST_BAR_SERIES: usize = PALETTE.len();
/// In a wider grid, a cell under 0.01% has only its shade.
const MOST_COLUMNS_IN_FULL: usize = 15;
const WIDEST_HEADING: f64 = 130.0;

pub(crate) struct Matrix {
    pub(crate) title: String,
    pub(crate) notes: Vec<String>,
    /// What the rows are, and what the columns are.
    pub(crate) axes: [String; 2],
    pub(crate) rows: Vec<(String, Vec<f64>)>,
    pub(crate) columns: Vec<String>,
    /// Whether the last row and the last column are for all the others together.
    pub(crate) has_margins: bool,
}

impl Matrix {
    fn is_margin(&self, row: usize, column: usize) -> bool {
        self.has_margins && (row + 1 == self.rows.len() || column + 1 == self.columns.len())
    }

    fn cells(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        self.rows.iter().enumerate().flat_map(|(row, (_, chances))| {
            chances.iter().enumerate().map(move |(column, chance)| (row, column, *chance))
        })
    }

    fn scale(&self) -> Scale {
        let inner = self.cells().filter(|(row, column, _)| !self.is_margin(*row, *column));
        Scale::covering(
            0.0,
            inner.map(|(.., chance)| chance).fold(0.0, f64::max),
            Unit::Probability,
        )
    }
}

/// A figure in each cell, and a shade in all but the margins. It is as wide as that takes.
pub(crate) fn matrix(matrix: &Matrix) -> String {
    const ROW: f64 = 22.0;
    let headings = Vec::from_iter(matrix.columns.iter().map(|it| shortened(it, WIDEST_HEADING)));
    let widths =
        Vec::from_iter(headings.iter().map(|it| text_width(it).max(text_width("100.00")) + 4.0));
    let labels = Vec::from_iter(matrix.rows.iter().map(|(label, _)| label.as_str()));
    let side =
        labels.iter().copied().chain([matrix.axes[0].as_str()]).map(text_width).fold(0.0, f64::max);
    let (left, needed) = (MARGIN + side.min(Frame::WIDEST_LABEL) + 8.0, widths.iter().sum::<f64>());
    let width = WIDTH.max(left + needed + MARGIN);
    let stretch = ((width - left - MARGIN) / needed).min(2.0);
    let mut edges = vec![left];
    widths.iter().for_each(|width| edges.push((edges[edges.len() - 1] + width * stretch).round()));
    let (right, middle) =
        (edges[widths.len()], |column: usize| (edges[column] + edges[column + 1]) / 2.0);

    let (mut canvas, scale) = (Canvas::new(width, &matrix.title, &matrix.notes), matrix.scale());
    legend(&mut canvas, &scale);
    let bold = r#"font-weight="bold""#;
    if matrix.has_margins {
        let [down, across] = &matrix.axes;
        canvas.styled_text(
            [(left + right) / 2.0, canvas.top + LINE / 2.0],
            Anchor::Middle,
            bold,
            across,
        );
        canvas.top += LINE;
        let down = shortened(down, Frame::WIDEST_LABEL);
        canvas.styled_text([left - 8.0, canvas.top + LINE / 2.0], Anchor::End, bold, &down);
    }
    for (column, heading) in headings.iter().enumerate() {
        canvas.text([middle(column), canvas.top + LINE / 2.0], Anchor::Middle, heading);
    }
    let first = canvas.top + LINE + 2.0;
    let top = |row: usize| first + row as f64 * ROW;
    for (row, label) in labels.iter().enumerate() {
        canvas.text(
            [left - 8.0, top(row) + ROW / 2.0],
            Anchor::End,
            &shortened(label, Frame::WIDEST_LABEL),
        );
    }
    for (row, column, chance) in matrix.cells().filter(|(.., chance)| *chance > 0.0) {
        let percent = Percent(chance, 2);
        let share = if matrix.is_margin(row, column) { None } else { Some(scale.share(chance)) };
        if let Some(share) = share {
            let size = [edges[column + 1] - edges[column] - 1.0, ROW - 1.0];
            canvas.rect([edges[column], top(row)], size, &shade(share));
        }
        if share.is_some()
            && matrix.columns.len() > MOST_COLUMNS_IN_FULL
            && percent.extreme() == Some(Extreme::Rare)
        {
            continue;
        }
        figure(
            &mut canvas,
            [middle(column), top(row) + ROW / 2.0 - 1.0],
            share.unwrap_or(0.0),
            &percent.to_string(),
        );
    }
    if matrix.has_margins {
        let [x, y] = [edges[widths.len() - 1], top(labels.len() - 1)];
        canvas.rule([x, first], [x, top(labels.len())], INK);
        canvas.rule([left, y], [right, y], INK);
    }
    canvas.top = top(labels.len());
    canvas.finish()
}

/// A group of bars for each column, with a bar for each row.
pub(crate) fn bars(matrix: &Matrix) -> String {
    const BAR: f64 = 16.0;
    const GAP: f64 = 10.0;
    let mut canvas = Canvas::new(WIDTH, &matrix.title, &matrix.notes);
    let series = Vec::from_iter(matrix.rows.iter().map(|(label, _)| label.as_str()));
    canvas.legend(&series, |canvas, index, [x, y]| {
        canvas.rect([x, y - 6.0], [24.0, 12.0], PALETTE[index])
    });
    canvas.top -= LINE;

    let group = BAR * series.len() as f64 + GAP;
    let labels = Vec::from_iter(matrix.columns.iter().map(String::as_str));
    let frame = Frame::beside(&mut canvas, &labels, group);
    let scale = matrix.scale();
    // Each bar's figure follows it, so the axis stops short of the edge.
    let room = 1.0 - text_width("100.00%") / frame.width();
    let mut marks = scale.marks();
    for mark in &mut marks {
        mark.share *= room;
        canvas.rule([frame.x(mark.share), frame.top], [frame.x(mark.share), frame.bottom()], FAINT);
    }
    for (row, column, chance) in matrix.cells() {
        let top = frame.top + column as f64 * group + GAP / 2.0 + row as f64 * BAR;
        let end = frame.x(scale.share(chance) * room);
        canvas.rect([frame.left, top], [end - frame.left, BAR - 1.0], PALETTE[row]);
        canvas.text([end + 5.0, top + BAR / 2.0], Anchor::Start, &Percent(chance, 2).to_string());
    }
    frame.bottom_axis(&mut canvas, &marks, "chance");
    canvas.finish()
}
