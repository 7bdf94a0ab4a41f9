//! The views of a dice program's outputs.

mod charts;
mod details;
mod json;
mod listing;
mod rounding;
mod summary;
mod transposed;

use oddsmith_dice::{Event, Odds};

use crate::{Format, Look};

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

/// Shows the outputs of a program. Only a transposed table can be too large.
pub fn render_odds(outputs: &[Odds], options: &OddsOptions) -> Result<String, TooManyCells> {
    let OddsOptions { view, transpose, look } = *options;
    let event = match view {
        View::Normal => Some(Event::Exactly),
        View::AtLeast => Some(Event::AtLeast),
        View::AtMost => Some(Event::AtMost),
        View::Summary => None,
    };
    Ok(match (look.format, event) {
        (Format::Json, _) => json::document(outputs),
        (Format::Svg, None) => charts::summary(outputs),
        (Format::Svg, Some(event)) => charts::chances(outputs, event, transpose),
        (Format::Csv, None) => summary::csv(outputs),
        (Format::Csv, Some(event)) if transpose => transposed::csv(outputs, event)?,
        (Format::Csv, Some(event)) => listing::csv(outputs, event),
        (Format::Text | Format::Markdown, None) => summary::table(outputs).render(look),
        (Format::Text | Format::Markdown, Some(event)) if transpose => {
            transposed::table(outputs, event)?.render(look)
        }
        (Format::Text | Format::Markdown, Some(event)) => {
            let tables = outputs.iter().map(|odds| listing::table(odds, event));
            tables.map(|table| table.render(look)).collect::<Vec<_>>().join("\n")
        }
    })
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
