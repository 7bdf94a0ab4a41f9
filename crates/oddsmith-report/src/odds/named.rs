//! Pictures of outputs that aren't numbers.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use oddsmith_dice::{Event, Outcome};

use super::comparison::apart;
use super::item::{Item, ends, lined_up, style, values};
use super::joint::Joint;
use super::rounding::Places;
use super::{caption, notes, rows, trend};
use crate::Cell;
use crate::svg::{MOST_BAR_SERIES, Matrix, Picture};

/// Of more outcomes than this, the likeliest are drawn.
const MOST_DRAWN: usize = 40;

/// A picture of each output of records, then one for each run of outputs that share names.
pub(super) fn pictures(items: &[Item], event: Event, transpose: bool) -> Vec<Picture> {
    let records =
        apart(items.to_vec()).into_iter().filter(|item| item.fields.len() > 1 && !transpose);
    let of_records = records.map(|item| match Joint::of(&item, event) {
        Some(joint) => Picture::Matrix(joint.matrix()),
        None => picture(std::slice::from_ref(&item), event, false),
    });
    let named = Vec::from_iter(rows(items).into_iter().filter(|item| !item.is_numbers()));
    let names = |item: &Item| {
        BTreeSet::from_iter(item.outcomes().filter(|it| matches!(it, Outcome::Name(_))))
    };
    let groups = named.chunk_by(|left, right| transpose || !names(left).is_disjoint(&names(right)));
    of_records.chain(groups.map(|group| picture(group, event, transpose))).collect()
}

fn picture(items: &[Item], event: Event, transpose: bool) -> Picture {
    if let Some(plot) = transpose.then(|| trend::line_for_each_value(items, event)).flatten() {
        return Picture::Plot(plot);
    }
    let mut notes = notes::of_event(items, event);
    let (ends, items) = (ends(items, event), lined_up(items));
    let mut values = values(&items);
    if values.len() > MOST_DRAWN {
        notes.push(format!("The likeliest {MOST_DRAWN} of {} outcomes.", values.len()));
        let chances: Vec<_> = items.iter().map(|item| item.chances(Event::Exactly)).collect();
        let likelihood = |value| chances.iter().map(|it| it.at(value).probability()).sum::<f64>();
        // The bits of numbers that aren't negative are in the same order.
        values.sort_by_cached_key(|value| Reverse(likelihood(*value).to_bits()));
        values.truncate(MOST_DRAWN);
        values.sort_unstable();
    }
    let (places, is_grid) =
        (Places::new(style(&items), 2), transpose || items.len() > MOST_BAR_SERIES);
    let row = |item: &Item| {
        let chances = item.chances(event);
        let cell = |value: &i64| match chances.at(*value) {
            chance if is_grid && !chance.is_possible() => Cell::Empty,
            chance => places.percent(&chance),
        };
        (item.caption(), values.iter().map(cell).collect())
    };
    let matrix = Matrix {
        title: caption(event).to_owned(),
        notes,
        axes: [String::new(), style(&items).x_label_or("").to_owned()],
        rows: items.iter().map(row).collect(),
        columns: values
            .iter()
            .map(|value| items[0].run_label(&[*value], ends).to_string())
            .collect(),
        has_margins: false,
    };
    if is_grid { Picture::Matrix(matrix) } else { Picture::Bars(matrix) }
}
