//! The views of a dice program's outputs.

mod anydice;
mod charts;
mod comparison;
mod details;
mod gallery;
mod item;
mod joint;
mod json;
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

use oddsmith_dice::{Event, Meter};

use self::comparison::apart;
use self::item::{Item, by_field, with_fields};
use self::joint::Joint;
use self::listing::Listing;
use self::page::Part;
use self::rounding::Tails;
use crate::stream::WriteError;
use crate::svg::Picture;

pub use gallery::Gallery;
pub use report::Report;
pub use style::{Style, View};

type Parts<'a> = Box<dyn ExactSizeIterator<Item = Part<'a>> + 'a>;

/// The `items` as a view takes them that has one row, or one line, for each.
fn rows<'a>(items: &[Item<'a>]) -> Vec<Item<'a>> {
    apart(by_field(items))
}

/// The pictures of a view. Those of names and records stand above one chart of all that is numbers.
fn pictures(
    items: &[Item],
    &Style { view, transpose, .. }: &Style,
    meter: &Meter,
) -> Result<Vec<Picture>, WriteError> {
    let mut pictures = match view.event() {
        Some(event) => named::pictures(items, event, transpose),
        None if view == View::Mean => return means::pictures(&rows(items), transpose, meter),
        // Names have no summary, so that view draws their chances.
        None => named::pictures(&by_field(items), Event::Exactly, false),
    };
    let numbers = &Vec::from_iter(rows(items).into_iter().filter(|item| item.is_numbers()));
    if pictures.is_empty() || !numbers.is_empty() {
        pictures.push(match view.event() {
            None => Picture::Spans(charts::summary(numbers)),
            Some(event) if transpose => trend::line_for_each_value(numbers, event)
                .map_or_else(|| Picture::HeatMap(charts::plot(numbers, event)), Picture::Plot),
            Some(event) => Picture::Plot(charts::plot(numbers, event)),
        });
    }
    Ok(pictures)
}

/// The tables of a view.
fn parts<'a>(
    items: &[Item<'a>],
    &Style { view, transpose, .. }: &Style,
    tails: Tails,
    meter: &Meter,
) -> Result<Parts<'a>, WriteError> {
    let tables = match view.event() {
        None if view == View::Mean => means::tables(&rows(items), transpose, meter)?,
        None => vec![summary::table(&rows(items), meter)?],
        Some(event) if transpose => vec![transposed::table(&rows(items), event, tails, meter)?],
        Some(event) => {
            // The one field of a record says all that the record does.
            let items = with_fields(items).into_iter().filter(|item| item.fields.len() != 1);
            return Ok(Box::new(Vec::from_iter(items).into_iter().map(move |item| {
                let suits_grid = item.exact.is_none() && tails == Tails::Folded;
                let joint = suits_grid.then(|| Joint::of(&item, event)).flatten();
                match joint.map(|joint| joint.table()) {
                    Some(table) => Part::Table(table),
                    None => Part::Listing(Listing { odds: item, event, tails }.into()),
                }
            })));
        }
    };
    Ok(Box::new(tables.into_iter().map(Part::Table)))
}

/// What a table or chart of this event shows.
fn caption(event: Event) -> &'static str {
    match event {
        Event::Exactly => "Chance of each value",
        Event::AtLeast => "Chance of at least each value",
        Event::AtMost => "Chance of at most each value",
    }
}
