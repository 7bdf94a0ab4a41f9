//! Pictures, one module for each kind.

mod axis;
mod canvas;
mod grid;
mod heat_map;
mod matrix;
mod plot;
mod spans;
mod stack;

use crate::Chart;

pub(crate) use grid::table;
pub(crate) use heat_map::heat_map;
pub(crate) use matrix::{MOST_BAR_SERIES, Matrix, bars, matrix};
pub(crate) use spans::spans;
pub use stack::stack_svgs;

/// Okabe and Ito's colours, which stay apart in every common kind of colour blindness, without
/// their yellow, which is lost on white.
const PALETTE: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

/// Lines, while each can have a look of its own; past that, a heat map.
pub(crate) fn chart(chart: &Chart) -> String {
    if chart.series.len() <= plot::MOST_LINES { plot::plot(chart) } else { heat_map(chart) }
}
