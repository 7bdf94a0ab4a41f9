//! The spreadsheet's own charts, which read the cells of their table.

use rust_xlsxwriter::{
    Chart, ChartAxis, ChartLegendPosition, ChartLine, ChartSolidFill, ChartType, Worksheet,
    XlsxError,
};

use super::Place;
use super::columns::Column;
use super::formats::decimal;
use crate::cell::places_for;
use crate::svg::{MOST_GROUPS_OF_BARS, PALETTE};
use crate::{Cell, Unit};

/// What a spreadsheet can draw.
const MOST_SERIES: usize = 255;
const MOST_POINTS: usize = 32_000;
/// A chart's width and height in pixels, and the rows that it covers.
const SIZE: [u32; 2] = [720, 380];
const ROWS: u32 = 20;

/// What the series of a table are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Plotted {
    Columns,
    FirstColumn,
    Rows,
}

/// Beside the table: one chart of its means, and one of its chances, as they can't share an axis.
pub(super) fn add(
    sheet: &mut Worksheet,
    place: &Place,
    columns: &[Column],
    plotted: Plotted,
) -> Result<(), XlsxError> {
    let units = Vec::from_iter(columns.iter().map(unit));
    let Some(labels @ 1..) = units.iter().position(Option::is_some) else { return Ok(()) };
    let most = if plotted == Plotted::FirstColumn { 1 } else { usize::MAX };
    let charts = [Unit::Number, Unit::Probability].into_iter().filter_map(|unit| {
        let figures = (0..).zip(&units).filter(|it| *it.1 == Some(unit)).map(|it| it.0).take(most);
        let figures = Vec::from_iter(figures);
        let mut chart = chart(place, labels as u16, &figures, plotted)?;
        scale(
            chart.y_axis(),
            figures.iter().flat_map(|it| columns[usize::from(*it)].cells()),
            unit,
        );
        Some(chart)
    });
    for (index, chart) in (0..).zip(charts) {
        let right = (columns.len() + 1).min(super::MOST_COLUMNS - 1);
        sheet.insert_chart(place.headings + 1 + index * ROWS, right as u16, &chart)?;
    }
    Ok(())
}

fn unit(column: &Column) -> Option<Unit> {
    column.cells().filter(|_| column.aside.is_none()).find_map(|cell| match cell {
        Cell::Decimal(..) => Some(Unit::Number),
        Cell::Percent(..) => Some(Unit::Probability),
        _ => None,
    })
}

/// Left to itself, an axis may not start at 0, and may go past 100%.
fn scale<'a>(axis: &mut ChartAxis, figures: impl Iterator<Item = &'a Cell>, unit: Unit) {
    let ends = |[low, high]: [f64; 2], figure: f64| [low.min(figure), high.max(figure)];
    let [low, high] = figures.filter_map(Cell::quantity).fold([0.0; 2], ends);
    if low == 0.0 {
        axis.set_min(0);
    }
    if unit == Unit::Probability {
        let places = if high < 0.1 { places_for(100.0 * high, 2) } else { 0 };
        axis.set_num_format(format!("{}%", decimal(places)));
    }
    if unit == Unit::Probability && high > 0.9 {
        axis.set_max(1);
    }
}

/// Of the columns of some `figures`, which follow so many of `labels`.
fn chart(place: &Place, labels: u16, figures: &[u16], plotted: Plotted) -> Option<Chart> {
    let &Place { ref sheet, title, headings, last } = place;
    let (sheet, top, left, right) =
        (sheet.as_str(), headings + 1, *figures.first()?, *figures.last()?);
    let (points, categories, series): (_, _, Vec<_>) = match plotted {
        Plotted::Rows => (
            figures.len(),
            (sheet, headings, left, headings, right),
            (top..=last).map(|row| ((sheet, row, 0), (sheet, row, left, row, right))).collect(),
        ),
        Plotted::Columns | Plotted::FirstColumn => (
            (last - headings) as usize,
            (sheet, top, 0, last, labels - 1),
            figures.iter().map(|&at| ((sheet, headings, at), (sheet, top, at, last, at))).collect(),
        ),
    };
    if series.len() > MOST_SERIES || points > MOST_POINTS {
        return None;
    }

    let as_bars = series.len() == 1 || points <= MOST_GROUPS_OF_BARS;
    let mut chart = Chart::new(if as_bars { ChartType::Column } else { ChartType::Line });
    chart.set_width(SIZE[0]).set_height(SIZE[1]);
    for (index, &(name, values)) in series.iter().enumerate() {
        let drawn = chart
            .add_series()
            .set_name(name)
            .set_categories(categories)
            .set_values(values)
            .set_gap(30);
        match PALETTE.get(index).filter(|_| series.len() <= PALETTE.len()) {
            Some(colour) if as_bars => drawn.set_format(ChartSolidFill::new().set_color(*colour)),
            Some(colour) => drawn.set_format(ChartLine::new().set_color(*colour)),
            None => drawn,
        };
    }
    // Words are taken from their cells, since here they could pass for a formula.
    match title {
        Some(row) => chart.title().set_name((sheet, row, 0)),
        None => chart.title().set_hidden(),
    };
    if (plotted, labels) == (Plotted::Columns, 1) {
        chart.x_axis().set_name((sheet, headings, 0));
    }
    match series[..] {
        [(name, _)] => {
            chart.y_axis().set_name(name);
            chart.legend().set_hidden()
        }
        _ => chart.legend().set_position(ChartLegendPosition::Bottom),
    };
    Some(chart)
}
