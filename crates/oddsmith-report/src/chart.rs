//! Charts, before any format.

use crate::Cell;
use crate::cell::places_for;

/// What a chart's quantities are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    /// Plain numbers.
    #[default]
    Number,
    /// Probabilities from 0 to 1, shown as percentages.
    Probability,
}

impl Unit {
    pub(crate) fn cell(self, quantity: f64, places: usize) -> Cell {
        match self {
            Self::Number => Cell::Decimal(quantity, places),
            Self::Probability => Cell::Percent(quantity, places),
        }
    }

    /// A figure that stands alone, so that a small one can have more than the usual `places`.
    pub(crate) fn reading(self, quantity: f64, places: usize) -> String {
        let shown = if self == Self::Probability { 100.0 * quantity } else { quantity };
        self.cell(quantity, places.max(places_for(shown, 2))).to_string()
    }
}

/// Quantities that aren't negative, against whole numbers.
///
/// As SVG, it is bars or lines; a great many series are the rows of a heat map.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chart {
    /// The heading.
    pub title: String,
    /// Lines under the heading.
    pub notes: Vec<String>,
    /// What the whole numbers are.
    pub x_label: String,
    /// What the quantities are.
    pub y_label: String,
    /// How the quantities are shown.
    pub unit: Unit,
    /// What is compared.
    pub series: Vec<Series>,
}

/// One named set of points.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series {
    /// Its name in the legend.
    pub label: String,
    /// Its points, lowest `x` first.
    pub points: Vec<(i64, f64)>,
}

impl Chart {
    pub(crate) fn points(&self) -> impl Iterator<Item = (i64, f64)> {
        self.series.iter().flat_map(|series| series.points.iter().copied())
    }
}

/// A picture of named ranges on one axis, such as estimates in their intervals.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SpanChart {
    /// The heading.
    pub title: String,
    /// Lines under the heading.
    pub notes: Vec<String>,
    /// What the axis measures.
    pub axis_label: String,
    /// How the axis is marked.
    pub unit: Unit,
    /// What the band, the dot and the tick of a span stand for.
    pub legend: [&'static str; 3],
    /// One row for each name, which is left blank if it has no span.
    pub rows: Vec<(String, Option<Span>)>,
}

/// A band with two marks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// Where the band starts and ends.
    pub band: [f64; 2],
    /// Where the dot is.
    pub dot: f64,
    /// Where the tick is.
    pub tick: f64,
}
