//! The views of a dice program's outputs.

mod anydice;
mod charts;
mod comparison;
mod details;
mod item;
mod joint;
mod json;
mod lineup;
mod listing;
mod means;
mod named;
mod notes;
mod page;
mod report;
mod rounding;
mod sheet;
mod style;
mod summary;
mod transposed;
mod trend;
mod variables;

use std::io::Write;
use std::{iter, slice};

use oddsmith_dice::choice::Choice;
use oddsmith_dice::{Chance, Event, Meter, Odds, Output, Unlimited};

use self::comparison::apart;
use self::item::{Item, by_field, style, with_fields};
use self::joint::Joint;
use self::page::{Page, Part};
use self::rounding::Places;
use crate::stream::{WriteError, Written, try_string, unfailing};
use crate::svg::Picture;
use crate::{Cell, Chart, Format, Look, SpanChart, Table, choices};

pub use report::{AnyView, Report};
pub use style::Style;
pub use transposed::TooManyCells;

const NO_LIMIT: &Unlimited = &Unlimited { threads: 1 };

/// What to show of each output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// The chance of each value.
    #[default]
    Normal,
    /// The chance of each value or more.
    AtLeast,
    /// The chance of each value or less.
    AtMost,
    /// The mean, the standard deviation, the extremes and three percentiles.
    Summary,
}

impl View {
    /// What it gives the chance of, at each value.
    #[doc(hidden)]
    pub fn event(self) -> Option<Event> {
        match self {
            Self::Normal => Some(Event::Exactly),
            Self::AtLeast => Some(Event::AtLeast),
            Self::AtMost => Some(Event::AtMost),
            Self::Summary => None,
        }
    }
}

/// How to show outputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OddsOptions {
    /// What to show. JSON holds every view, whatever this says.
    pub view: View,
    /// Whether to make one table with a row for each output, as a summary always is.
    pub transpose: bool,
    /// The format, and the terminal that text is meant for.
    pub look: Look,
}

/// What a view draws.
#[derive(Clone, Debug, PartialEq)]
pub enum OddsChart {
    /// The chance of this event at each value, with a series for each output.
    Chances(Event, Chart),
    /// A span for each output.
    Summary(SpanChart),
}

type Tables<'a> = Box<dyn ExactSizeIterator<Item = Table> + 'a>;

/// Shows the outputs of a program. Only a transposed table can be too large.
pub fn render_outputs(outputs: &[Output], options: &OddsOptions) -> Result<String, TooManyCells> {
    render(items(outputs), options)
}

/// Shows outputs that are all numbers.
pub fn render_odds(outputs: &[Odds], options: &OddsOptions) -> Result<String, TooManyCells> {
    render(items(outputs), options)
}

fn items<'a, T>(outputs: &'a [T]) -> Vec<Item<'a>>
where
    Item<'a>: From<&'a T>,
{
    outputs.iter().map(Item::from).collect()
}

fn render(items: Vec<Item>, options: &OddsOptions) -> Result<String, TooManyCells> {
    try_string(|out| write(items, None, options, &Meter::new(NO_LIMIT), out))
}

fn write(
    items: Vec<Item>,
    choices: Option<&[Choice]>,
    &OddsOptions { view, transpose, look }: &OddsOptions,
    meter: &Meter,
    out: &mut dyn Write,
) -> Written {
    meter.budget().reserve(working_memory(&items, view, look.format))?;
    let page = Page { title: style(&items).title.as_deref(), choices, look };
    match (look.format, view.event(), choices) {
        (Format::Json, ..) => json::write(&items, choices, meter, out),
        (Format::Svg, ..) => page.draw(pictures(&items, view, transpose), out),
        (Format::Csv, _, Some(choices)) => choices::csv(choices, out),
        (Format::Csv, None, _) => summary::csv(&rows(&items), meter, out),
        (Format::Csv, Some(event), _) if transpose => {
            transposed::csv(&rows(&items), event, meter, out)
        }
        (Format::Csv, Some(event), _) => sheet::write(&with_fields(&items), event, meter, out),
        (Format::Text | Format::Markdown, ..) => {
            page.write(&mut parts(items, view, transpose, meter)?, meter, out)
        }
    }
}

/// The `items` as a view takes them that has one row, or one line, for each.
fn rows<'a>(items: &[Item<'a>]) -> Vec<Item<'a>> {
    apart(by_field(items))
}

/// Roughly the memory that showing the `items` takes at once: running totals, or a chart's points.
fn working_memory(items: &[Item], view: View, format: Format) -> u64 {
    let largest = items.iter().map(Item::bytes).max().unwrap_or(0);
    let points = items.iter().map(|item| 24 * item.values.len() as u64).sum();
    match (format, view) {
        (Format::Json, _) => 2 * largest,
        (_, View::Summary) => 0,
        (Format::Svg, View::Normal) => points,
        (Format::Svg, _) => points + largest,
        (_, View::Normal) => 0,
        (_, View::AtLeast | View::AtMost) => largest,
    }
}

/// The pictures of names and records, above one chart of all that is numbers.
fn pictures(items: &[Item], view: View, transpose: bool) -> Vec<Picture> {
    let mut pictures = match view.event() {
        Some(event) => named::pictures(items, event, transpose),
        // Names have no summary, so that view draws their chances.
        None => named::pictures(&by_field(items), Event::Exactly, false),
    };
    let numbers = &Vec::from_iter(rows(items).into_iter().filter(Item::is_numbers));
    if pictures.is_empty() || !numbers.is_empty() {
        pictures.push(match view.event() {
            None => Picture::Spans(charts::summary(numbers)),
            Some(event) if transpose => trend::line_for_each_value(numbers, event)
                .map_or_else(|| Picture::HeatMap(charts::plot(numbers, event)), Picture::Plot),
            Some(event) => Picture::Plot(charts::plot(numbers, event)),
        });
    }
    pictures
}

/// The tables of a view, for a front end that lays them out itself. Each is made when it is taken.
pub fn odds_tables(
    outputs: &[Odds],
    view: View,
    transpose: bool,
) -> Result<Box<dyn ExactSizeIterator<Item = Table> + '_>, TooManyCells> {
    unfailing(tables(items(outputs), view, transpose, &Meter::new(NO_LIMIT)))
}

fn tables<'a>(
    items: Vec<Item<'a>>,
    view: View,
    transpose: bool,
    meter: &Meter,
) -> Result<Tables<'a>, WriteError> {
    let parts = parts(items, view, transpose, meter)?;
    Ok(Box::new(parts.map(|part| match part {
        Part::Table(table) => table,
        Part::Listing(item, event) => {
            listing::table(&item, event, &Meter::new(NO_LIMIT)).expect("it has no limit")
        }
    })))
}

fn parts<'a>(
    items: Vec<Item<'a>>,
    view: View,
    transpose: bool,
    meter: &Meter,
) -> Result<Box<dyn ExactSizeIterator<Item = Part<'a>> + 'a>, WriteError> {
    let table = match view.event() {
        None => summary::table(&rows(&items), meter)?,
        Some(event) if transpose => transposed::table(&rows(&items), event, meter)?,
        Some(event) => {
            // The one field of a record says all that the record does.
            let items = with_fields(&items).into_iter().filter(|item| item.fields.len() != 1);
            return Ok(Box::new(Vec::from_iter(items).into_iter().map(move |item| {
                let joint = Joint::of(&item, event)
                    .filter(|_| item.exact.is_none())
                    .map(|joint| joint.table());
                joint.map_or(Part::Listing(item, event), Part::Table)
            })));
        }
    };
    Ok(Box::new(iter::once(Part::Table(table))))
}

/// The chart of a view, for a front end that draws it itself.
pub fn odds_chart(outputs: &[Odds], view: View) -> OddsChart {
    match view.event() {
        Some(event) => OddsChart::Chances(event, charts::chances(&items(outputs), event)),
        None => OddsChart::Summary(charts::summary(&items(outputs))),
    }
}

/// One of an output's chances on its own: a percentage, with its fraction or its 95% interval.
pub fn chance_in_full(odds: &Odds, chance: &Chance) -> Cell {
    let places = Places::of_percents(slice::from_ref(&odds.into()), chance.probability());
    transposed::detailed(chance, places)
}

/// What a table or chart of this event shows.
fn caption(event: Event) -> &'static str {
    match event {
        Event::Exactly => "Chance of each value",
        Event::AtLeast => "Chance of at least each value",
        Event::AtMost => "Chance of at most each value",
    }
}
