//! An output of two fields: one down the side and one along the top, with margins.

use std::ops::Range;
use std::{iter, slice};

use oddsmith_dice::{Chance, Event, Outcome};

use super::item::Item;
use super::rounding::{self, Places};
use super::{notes, transposed};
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
    field: &'a Item<'a>,
    /// The values in each row or column, as indices.
    bands: Vec<Range<usize>>,
}

impl<'a> Joint<'a> {
    /// There is none unless it has two fields, with few enough values.
    pub(super) fn of(item: &'a Item<'a>, event: Event) -> Option<Self> {
        let [down, across] = &item.fields[..] else { return None };
        let sides = [Side::of(down)?, Side::of(across)?];
        let band = |outcome: Outcome| match outcome {
            Outcome::Record(fields) => [0, 1].map(|side| sides[side].band(&fields[side].1, event)),
            _ => unreachable!("only records have fields"),
        };
        let bands: Vec<_> = item.outcomes().map(band).collect();
        let [rows, columns] = [0, 1].map(|side| sides[side].bands.len() as i64);
        // What misses a row goes to a value at which no column's event holds.
        let (missed, any, last) = match event {
            Event::AtMost => (columns + 1, Event::AtMost, columns),
            Event::Exactly | Event::AtLeast => (-2, Event::AtLeast, -1),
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
        let [down, across] = self.sides.each_ref().map(|side| side.field.name);
        let caption = match self.event {
            Event::Exactly => format!("Chance of each pair: {down} down, {across} across"),
            Event::AtLeast => format!("Chance of at least both: {down} down, {across} across"),
            Event::AtMost => format!("Chance of at most both: {down} down, {across} across"),
        };
        [vec![caption], notes::of_chances(slice::from_ref(self.item))].concat()
    }

    fn labels(&self, side: usize) -> impl Iterator<Item = String> {
        self.sides[side].labels(self.event).chain([MARGIN.to_owned()])
    }

    pub(super) fn table(&self) -> Table {
        let corner = self.sides.each_ref().map(|side| side.field.name).join(" \\ ");
        let mut table = Table::new(self.item.caption(), [corner].into_iter().chain(self.labels(1)));
        table.notes = self.notes();
        let inner = self.chances.iter().rev().skip(1).flat_map(|row| row.iter().rev().skip(1));
        let likeliest = inner.map(Chance::probability).fold(0.0, f64::max);
        let places = Places::of_percents(slice::from_ref(self.item), likeliest);
        let cell = |chance: &Chance| match chance {
            _ if !chance.is_possible() => Cell::Empty,
            Chance::Sampled { .. } => places.percent(chance),
            _ => transposed::detailed(chance, places),
        };
        let heading = if self.sides[0].field.is_numbers() { Cell::Figure } else { Cell::Text };
        for (label, row) in self.labels(0).zip(&self.chances) {
            table.push([heading(label)].into_iter().chain(row.iter().map(cell)));
        }
        table
    }

    pub(super) fn matrix(&self) -> Matrix {
        let places = Places::new(self.item.style, 2);
        let cell = |chance: &Chance| {
            if chance.is_possible() { places.percent(chance) } else { Cell::Empty }
        };
        let chances = self.chances.iter().map(|row| row.iter().map(cell).collect());
        Matrix {
            title: self.item.caption(),
            notes: self.notes(),
            axes: self.sides.each_ref().map(|side| side.field.name.to_owned()),
            rows: self.labels(0).zip(chances).collect(),
            columns: self.labels(1).collect(),
            has_margins: true,
        }
    }
}

impl<'a> Side<'a> {
    fn of(field: &'a Item<'a>) -> Option<Self> {
        let (count, may_fold) =
            (field.values.len(), field.is_numbers() && field.style.range.is_none());
        let tail = |event, values: &mut dyn Iterator<Item = &i64>| {
            let chances = field.chances(event);
            let rare = values.take_while(|it| chances.at(**it).probability() < RARE_TAIL).count();
            if may_fold && rare >= rounding::LONG_TAIL { rare } else { 0 }
        };
        let low = tail(Event::AtMost, &mut field.values.iter());
        let high = count - tail(Event::AtLeast, &mut field.values.iter().rev());
        let bands = iter::once(0..low)
            .chain((low..high).map(|at| at..at + 1))
            .chain(iter::once(high..count));
        let bands: Vec<_> = bands.filter(|band| !band.is_empty()).collect();
        (bands.len() <= MOST_BANDS).then_some(Self { field, bands })
    }

    /// A value outside the range shares the band at that end, unless a cumulative chance leaves it out.
    fn band(&self, outcome: &Outcome, event: Event) -> i64 {
        let range = self.field.style.range.filter(|_| self.field.is_numbers());
        let range = range.map(|range| range.map(Outcome::Number));
        let outcome = match (&range, event) {
            (Some([low, _]), Event::AtLeast) if outcome < low => return -1,
            (Some([_, high]), Event::AtMost) if outcome > high => return self.bands.len() as i64,
            (Some([low, high]), _) => outcome.clamp(low, high),
            (None, _) => outcome,
        };
        let last = |band: &Range<usize>| self.field.outcome(self.field.values[band.end - 1]);
        self.bands.partition_point(|band| last(band) < *outcome) as i64
    }

    /// A band's chance is the sum over its values, so a cumulative one is that of its outer end.
    fn labels(&self, event: Event) -> impl Iterator<Item = String> {
        let ends = self.field.ends(event);
        let values = move |band: &Range<usize>| match (&self.field.values[band.clone()], event) {
            ([value, ..], Event::AtLeast) | ([.., value], Event::AtMost) => slice::from_ref(value),
            (values, _) => values,
        };
        self.bands.iter().map(move |band| self.field.run_label(values(band), ends).to_string())
    }
}
