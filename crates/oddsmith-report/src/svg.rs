//! Pictures, one module for each kind.

mod axis;
mod bars;
mod canvas;
mod convergence;
mod frame;
mod grid;
mod heat_map;
mod lines;
mod matrix;
mod plot;
mod spans;
mod stack;

use self::canvas::{Canvas, WIDTH};
use crate::{SpanChart, Table};

pub(crate) use axis::Ticks;
pub(crate) use bars::MOST_BAR_SERIES;
pub use convergence::Convergence;
pub(crate) use grid::table;
pub(crate) use lines::MOST_LINES;
pub(crate) use matrix::Matrix;
pub(crate) use plot::{Joining, Plot};
pub(crate) use spans::spans;
pub use stack::{stack_svgs, svg_size};

/// Okabe and Ito's colours, which stay apart in every common kind of colour blindness, without
/// their yellow, which is lost on white.
const PALETTE: [&str; 7] =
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
}

impl Picture {
    pub(crate) fn to_svg(&self) -> String {
        match self {
            // Lines, while each can have a look of its own.
            Self::Plot(plot) if plot.chart.series.len() <= MOST_LINES => plot::plot(plot),
            Self::Plot(plot) | Self::HeatMap(plot) => heat_map::heat_map(plot),
            Self::Spans(chart) => spans(chart),
            Self::Matrix(matrix) => matrix::matrix(matrix),
            Self::Bars(matrix) => bars::grouped(matrix),
            Self::Stacks(matrix) => bars::stacked(matrix),
            Self::Table(it) => table(it),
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
        };
        notes.insert(0, std::mem::replace(title, new.to_owned()));
    }
}

/// The `pictures` as one, under any `title`.
pub(crate) fn page(title: Option<&str>, mut pictures: Vec<Picture>) -> String {
    if let [only] = &mut pictures[..] {
        title.inspect(|title| only.retitle(title));
        return only.to_svg();
    }
    let heading =
        title.or(pictures.is_empty().then_some("")).map(|it| Canvas::new(WIDTH, it, &[]).finish());
    stack_svgs(&Vec::from_iter(heading.into_iter().chain(pictures.iter().map(Picture::to_svg))))
}
