//! The views of a dice program's outputs.

mod charts;
mod details;
mod json;
mod listing;
mod rounding;
mod summary;
mod transposed;

use std::{iter, slice};

use oddsmith_dice::{Chance, Event, Odds};

use crate::{Cell, Chart, Format, Look, SpanChart, Table, svg};

pub use transposed::TooManyCells;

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
    fn event(self) -> Option<Event> {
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

/// Shows the outputs of a program. Only a transposed table can be too large.
pub fn render_odds(outputs: &[Odds], options: &OddsOptions) -> Result<String, TooManyCells> {
    let OddsOptions { view, transpose, look } = *options;
    Ok(match (look.format, view.event()) {
        (Format::Json, _) => json::document(outputs),
        (Format::Svg, _) => match odds_chart(outputs, view) {
            OddsChart::Chances(_, chart) if transpose => svg::heat_map(&chart),
            OddsChart::Chances(_, chart) => svg::chart(&chart),
            OddsChart::Summary(chart) => chart.to_svg(),
        },
        (Format::Csv, None) => summary::csv(outputs),
        (Format::Csv, Some(event)) if transpose => transposed::csv(outputs, event)?,
        (Format::Csv, Some(event)) => listing::csv(outputs, event),
        (Format::Text | Format::Markdown, _) => {
            let tables = odds_tables(outputs, view, transpose)?;
            tables.map(|table| table.render(look)).collect::<Vec<_>>().join("\n")
        }
    })
}

/// The tables of a view, for a front end that lays them out itself. Each is made when it is taken.
pub fn odds_tables(
    outputs: &[Odds],
    view: View,
    transpose: bool,
) -> Result<Box<dyn ExactSizeIterator<Item = Table> + '_>, TooManyCells> {
    Ok(match view.event() {
        None => Box::new(iter::once(summary::table(outputs))),
        Some(event) if transpose => Box::new(iter::once(transposed::table(outputs, event)?)),
        Some(event) => Box::new(outputs.iter().map(move |odds| listing::table(odds, event))),
    })
}

/// The chart of a view, for a front end that draws it itself.
pub fn odds_chart(outputs: &[Odds], view: View) -> OddsChart {
    match view.event() {
        Some(event) => OddsChart::Chances(event, charts::chances(outputs, event)),
        None => OddsChart::Summary(charts::summary(outputs)),
    }
}

/// One of an output's chances on its own: a percentage, with its fraction or its 95% interval.
pub fn chance_in_full(odds: &Odds, chance: &Chance) -> Cell {
    let places = rounding::percent_places(slice::from_ref(odds), chance.probability());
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

/// Says that sampled outputs are estimates, and how good.
fn estimate_note(outputs: &[Odds]) -> Option<String> {
    let trials = || outputs.iter().filter_map(Odds::trials).filter(|&trials| trials > 0);
    let (fewest, most) = trials().min().zip(trials().max())?;
    let at_least = if fewest < most { "at least " } else { "" };
    let rolls = if fewest == 1 { "roll" } else { "rolls" };
    Some(format!("An estimate from {at_least}{fewest} simulated {rolls}, not the exact odds."))
}
