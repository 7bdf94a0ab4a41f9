//! Pictures, one module for each kind.

mod axis;
mod bars;
mod canvas;
mod card;
mod convergence;
mod drawing;
mod frame;
mod grid;
mod heat_map;
mod labels;
mod lines;
mod matrix;
mod plot;
mod ruler;
mod spans;
mod stack;

use self::canvas::Canvas;
use crate::grid::Grid;
use crate::{SpanChart, Table};

pub(crate) use axis::Ticks;
pub(crate) use bars::MOST_BAR_SERIES;
pub use convergence::Convergence;
pub use drawing::{Drawing, Medium, Reading, Spot};
pub(crate) use grid::table;
pub(crate) use lines::MOST_LINES;
pub(crate) use matrix::Matrix;
#[cfg(feature = "workbook")]
pub(crate) use plot::MOST_GROUPS_OF_BARS;
pub(crate) use plot::{Joining, Plot};
pub(crate) use ruler::Ruler;
pub(crate) use spans::spans;
pub use stack::{stack_svgs, svg_size};

/// Okabe and Ito's colours, which stay apart in every common kind of colour blindness, without
/// their yellow, which is lost on white.
pub(crate) const PALETTE: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

/// What is to be drawn, and as what.
pub(crate) enum Picture {
    Plot(Plot),
    HeatMap(Plot),
    Spans(SpanChart),
    Matrix(Matrix),
    Bars(Matrix),
    Stacks(Matrix),
    Table(Table),
    Card(Grid),
}

impl Picture {
    pub(crate) fn draw(&self, medium: Medium) -> Drawing {
        match self {
            // Lines, while each can have a look of its own.
            Self::Plot(plot) if plot.chart.series.len() <= MOST_LINES => plot::plot(plot, medium),
            Self::Plot(plot) | Self::HeatMap(plot) => heat_map::heat_map(plot, medium),
            Self::Spans(chart) => spans(chart, medium),
            Self::Matrix(matrix) => matrix::matrix(matrix, medium),
            Self::Bars(matrix) => {
                // Several of these may share a heading.
                let labels = Vec::from_iter(matrix.rows.iter().map(|(label, _)| label.as_str()));
                let title = format!("{}: {}", matrix.title, labels.join(", "));
                Drawing { title, ..bars::grouped(matrix, medium) }
            }
            Self::Stacks(matrix) => bars::stacked(matrix, medium),
            Self::Table(it) => table(it, medium),
            Self::Card(grid) => card::card(grid, medium),
        }
    }

    /// Its own title says what is drawn, so that stays as a note.
    fn retitle(&mut self, new: &str) {
        let (title, notes) = match self {
            Self::Plot(Plot { chart, .. }) | Self::HeatMap(Plot { chart, .. }) => {
                (&mut chart.title, &mut chart.notes)
            }
            Self::Spans(chart) => (&mut chart.title, &mut chart.notes),
            Self::Matrix(it) | Self::Bars(it) | Self::Stacks(it) => (&mut it.title, &mut it.notes),
            Self::Table(table) => (&mut table.title, &mut table.notes),
            Self::Card(grid) => (&mut grid.title, &mut grid.notes),
        };
        notes.insert(0, std::mem::replace(title, new.to_owned()));
    }
}

/// The `pictures` under any `title`. Each is drawn when it is taken.
pub(crate) fn drawings(
    title: Option<&str>,
    mut pictures: Vec<Picture>,
    medium: Medium,
) -> impl Iterator<Item = Drawing> + use<> {
    let heading = match &mut pictures[..] {
        [only] => {
            title.inspect(|title| only.retitle(title));
            None
        }
        _ => title,
    };
    let heading = heading.map(|title| Canvas::new(medium, title, &[]).finish());
    heading.into_iter().chain(pictures.into_iter().map(move |picture| picture.draw(medium)))
}

/// The same as one file.
pub(crate) fn page(title: Option<&str>, pictures: Vec<Picture>) -> String {
    let title = title.or(pictures.is_empty().then_some(""));
    let mut svgs = Vec::from_iter(drawings(title, pictures, Medium::FILE).map(|it| it.svg));
    if svgs.len() == 1 { svgs.remove(0) } else { stack_svgs(&svgs) }
}
