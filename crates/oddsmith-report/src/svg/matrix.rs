//! Figures in labelled rows and columns, and their picture as shaded cells.

use oddsmith_dice::text::{Extreme, Percent};

use super::axis::Scale;
use super::canvas::{Anchor, BOLD, Canvas, INK, LINE, MARGIN};
use super::heat_map::{FIGURE_SIZE, figure, legend, shade};
use super::labels::{fitted, shortened, text_width, widest};
use super::{Drawing, Medium};
use crate::{Cell, Unit};

/// In a wider grid, a cell under 0.01% has only its shade.
const MOST_COLUMNS_IN_FULL: usize = 15;
const WIDEST_HEADING: f64 = 130.0;

pub(crate) struct Matrix {
    pub(crate) title: String,
    pub(crate) notes: Vec<String>,
    /// What the rows are, and what the columns are.
    pub(crate) axes: [String; 2],
    pub(crate) rows: Vec<(String, Vec<Cell>)>,
    pub(crate) columns: Vec<String>,
    /// Whether the last row and the last column are for all the others together.
    pub(crate) has_margins: bool,
}

impl Matrix {
    fn is_margin(&self, row: usize, column: usize) -> bool {
        self.has_margins && (row + 1 == self.rows.len() || column + 1 == self.columns.len())
    }

    /// The row, the column, the quantity and the entry of each cell that isn't empty.
    pub(super) fn cells(&self) -> impl Iterator<Item = (usize, usize, f64, &Cell)> {
        self.rows.iter().enumerate().flat_map(|(row, (_, cells))| {
            cells
                .iter()
                .enumerate()
                .filter_map(move |(column, it)| Some((row, column, it.quantity()?, it)))
        })
    }

    pub(super) fn scale(&self) -> Scale {
        let inner = self.cells().filter(|(row, column, ..)| !self.is_margin(*row, *column));
        let is_numbers = self.cells().any(|(.., cell)| matches!(cell.figure(), Cell::Decimal(..)));
        Scale::from_zero(
            inner.map(|it| it.2),
            if is_numbers { Unit::Number } else { Unit::Probability },
        )
    }
}

/// A figure in each cell, and a shade in all but the margins. It is as wide as that takes.
pub(super) fn matrix(matrix: &Matrix, medium: Medium) -> Drawing {
    const ROW: f64 = 22.0;
    let headings = fitted(&matrix.columns, WIDEST_HEADING);
    let figures = matrix.cells().map(|(.., cell)| FIGURE_SIZE * text_width(&cell.shown()));
    let least = figures.fold(text_width("100.00"), f64::max);
    let widths = Vec::from_iter(headings.iter().map(|it| text_width(it).max(least) + 4.0));
    let labels = Vec::from_iter(matrix.rows.iter().map(|(label, _)| label.as_str()));
    let (side, room) = (widest(&labels).max(text_width(&matrix.axes[0])), medium.label_room());
    let (left, needed) = (MARGIN + side.min(room) + 8.0, widths.iter().sum::<f64>());
    let medium = medium.at_least(left + needed + MARGIN);
    let stretch = ((medium.width - left - MARGIN) / needed).min(2.0);
    let mut edges = vec![left];
    widths.iter().for_each(|width| edges.push((edges[edges.len() - 1] + width * stretch).round()));
    let (right, middle) =
        (edges[widths.len()], |column: usize| (edges[column] + edges[column + 1]) / 2.0);

    let (mut canvas, scale) = (Canvas::new(medium, &matrix.title, &matrix.notes), matrix.scale());
    legend(&mut canvas, &scale);
    let [down, across] = &matrix.axes;
    if !across.is_empty() {
        canvas.styled_text(
            [(left + right) / 2.0, canvas.top + LINE / 2.0],
            Anchor::Middle,
            BOLD,
            across,
        );
        canvas.top += LINE;
    }
    if !down.is_empty() {
        let down = shortened(down, room);
        canvas.styled_text([left - 8.0, canvas.top + LINE / 2.0], Anchor::End, BOLD, &down);
    }
    for (column, heading) in headings.iter().enumerate() {
        canvas.text([middle(column), canvas.top + LINE / 2.0], Anchor::Middle, heading);
    }
    let first = canvas.top + LINE + 2.0;
    let top = |row: usize| first + row as f64 * ROW;
    for (row, label) in fitted(&labels, room).iter().enumerate() {
        canvas.text([left - 8.0, top(row) + ROW / 2.0], Anchor::End, label);
    }
    for (row, column, quantity, cell) in matrix.cells() {
        let share = if matrix.is_margin(row, column) { None } else { Some(scale.share(quantity)) };
        if let Some(share) = share {
            let size = [edges[column + 1] - edges[column] - 1.0, ROW - 1.0];
            canvas.rect([edges[column], top(row)], size, &shade(share));
        }
        if let (Some(_), Cell::Percent(chance, places)) = (share, cell)
            && matrix.columns.len() > MOST_COLUMNS_IN_FULL
            && Percent(*chance, *places).extreme() == Some(Extreme::Rare)
        {
            continue;
        }
        figure(
            &mut canvas,
            [middle(column), top(row) + ROW / 2.0 - 1.0],
            share.unwrap_or(0.0),
            &cell.shown(),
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
