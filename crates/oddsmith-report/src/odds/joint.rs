//! An output of two fields: one down the side and one along the top, with margins.

use std::ops::Range;
use std::{iter, slice};

use oddsmith_dice::{Chance, Event, Outcome, Output};

use super::charts::precision_note;
use super::item::Item;
use super::{estimate_note, rounding, transposed};
use crate::cell::visible_probability;
use crate::svg::Matrix;
use crate::{Cell, Table};

/// With more rows or columns than this, a row for each outcome is easier to read.
const MOST_BANDS: usize = 200;
/// The values at one end of a field share a row or a column if together they are rarer than this.
const RARE_TAIL: f64 = 5e-5;
const MARGIN: &str = "any";

pub(super) struct Joint<'a> {
    item: &'a Item<'a>,
    event: Event,
    sides: [Side<'a>; 2],
    /// Each row's chances, the last row and the last of each being the margins.
    chances: Vec<Vec<Chance>>,
}

struct Side<'a> {
    field: Item<'a>,
    /// The values in each row or column, as indices.
    bands: Vec<Range<usize>>,
}

impl<'a> Joint<'a> {
    /// There is none unless it has two fields, with few enough values.
    pub(super) fn of(item: &'a Item<'a>, event: Event) -> Option<Self> {
        let [down, across] = item.fields() else { return None };
        let sides = [Side::of(down)?, Side::of(across)?];
        let band = |outcome: Outcome| match outcome {
            Outcome::Record(fields) => [0, 1].map(|side| sides[side].band(&fields[side].1)),
            _ => unreachable!("only records have fields"),
        };
        let bands: Vec<_> = item.outcomes().map(band).collect();
        let [rows, columns] = [0, 1].map(|side| sides[side].bands.len() as i64);
        // What misses a row goes to a value at which no column's event holds.
        let (missed, any, last) = match event {
            Event::AtMost => (columns, Event::AtMost, columns - 1),
            Event::Exactly | Event::AtLeast => (-1, Event::AtLeast, 0),
        };
        let row = |row: i64| {
            let odds = item.map(|value| match (bands[value as usize], event) {
                ([_, column], _) if row == rows => column,
                ([own, column], _) if own == row => column,
                ([own, column], Event::AtLeast) if own > row => column,
                ([own, column], Event::AtMost) if own < row => column,
                _ => missed,
            });
            let (chances, margin) = (odds.chances(event), odds.chances(any).at(last));
            (0..columns).map(|column| chances.at(column)).chain([margin]).collect()
        };
        let chances = (0..=rows).map(row).collect();
        Some(Self { item, event, sides, chances })
    }

    fn notes(&self) -> Vec<String> {
        let [down, across] = self.sides.each_ref().map(|side| &side.field.label);
        let caption = match self.event {
            Event::Exactly => format!("Chance of each pair: {down} down, {across} across"),
            Event::AtLeast => format!("Chance of at least both: {down} down, {across} across"),
            Event::AtMost => format!("Chance of at most both: {down} down, {across} across"),
        };
        let item = slice::from_ref(self.item);
        [Some(caption), estimate_note(item), precision_note(item)].into_iter().flatten().collect()
    }

    fn labels(&self, side: usize) -> impl Iterator<Item = String> {
        self.sides[side].labels(self.event).chain([MARGIN.to_owned()])
    }

    pub(super) fn table(&self) -> Table {
        let corner = self.sides.each_ref().map(|side| side.field.label.as_str()).join(" \\ ");
        let mut table = Table::new(&self.item.label, [corner].into_iter().chain(self.labels(1)));
        table.notes = self.notes();
        let inner = self.chances.iter().rev().skip(1).flat_map(|row| row.iter().rev().skip(1));
        let likeliest = inner.map(Chance::probability).fold(0.0, f64::max);
        let places = rounding::percent_places(slice::from_ref(self.item), likeliest);
        let cell = |chance: &Chance| match chance {
            _ if !chance.is_possible() => Cell::Empty,
            Chance::Sampled { .. } => Cell::chance(chance, places),
            _ => transposed::detailed(chance, places),
        };
        let heading = if self.sides[0].field.is_numbers() { Cell::Figure } else { Cell::Text };
        for (label, row) in self.labels(0).zip(&self.chances) {
            table.push([heading(label)].into_iter().chain(row.iter().map(cell)));
        }
        table
    }

    pub(super) fn matrix(&self) -> Matrix {
        let chances = self.chances.iter().map(|row| row.iter().map(visible_probability).collect());
        Matrix {
            title: self.item.label.clone(),
            notes: self.notes(),
            axes: self.sides.each_ref().map(|side| side.field.label.clone()),
            rows: self.labels(0).zip(chances).collect(),
            columns: self.labels(1).collect(),
            has_margins: true,
        }
    }
}

impl<'a> Side<'a> {
    fn of(field: &'a Output) -> Option<Self> {
        let (field, count) = (Item::from(field), field.ranked().values.len());
        let tail = |event, values: &mut dyn Iterator<Item = &i64>| {
            let chances = field.chances(event);
            let rare = values.take_while(|it| chances.at(**it).probability() < RARE_TAIL).count();
            if field.is_numbers() && rare >= rounding::LONG_TAIL { rare } else { 0 }
        };
        let low = tail(Event::AtMost, &mut field.values.iter());
        let high = count - tail(Event::AtLeast, &mut field.values.iter().rev());
        let bands = iter::once(0..low)
            .chain((low..high).map(|at| at..at + 1))
            .chain(iter::once(high..count));
        let bands: Vec<_> = bands.filter(|band| !band.is_empty()).collect();
        (bands.len() <= MOST_BANDS).then_some(Self { field, bands })
    }

    fn band(&self, outcome: &Outcome) -> i64 {
        let last = |band: &Range<usize>| self.field.outcome(self.field.values[band.end - 1]);
        self.bands.partition_point(|band| last(band) < *outcome) as i64
    }

    /// A band's chance is the sum over its values, so a cumulative one is that of its outer end.
    fn labels(&self, event: Event) -> impl Iterator<Item = String> {
        self.bands.iter().map(move |band| match (&self.field.values[band.clone()], event) {
            (&[value], _) | (&[value, ..], Event::AtLeast) | (&[.., value], Event::AtMost) => {
                self.field.outcome(value).to_string()
            }
            (values, _) => rounding::run_label(values),
        })
    }
}
