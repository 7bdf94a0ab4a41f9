//! One variable of a card, with its value in each situation.

use std::ops::RangeInclusive;

use indexmap::IndexSet;
use oddsmith_dice::Outcome;
use oddsmith_dice::choice::{Beyond, Held};
use rustc_hash::FxBuildHasher;

use super::{cell, variables};
use crate::Cell;

pub(super) struct Column {
    pub(super) name: String,
    /// Each once, and in order once it is finished.
    pub(super) values: IndexSet<Held, FxBuildHasher>,
    /// For each situation, the place of its value.
    pub(super) entries: Vec<u32>,
}

impl Column {
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.to_owned(), values: IndexSet::default(), entries: Vec::new() }
    }

    /// Gives the situation in this `row` a `value`. Any that were passed over have none.
    pub(super) fn set(&mut self, row: usize, value: &Held) {
        self.pad(row);
        let place = self
            .values
            .get_index_of(value)
            .unwrap_or_else(|| self.values.insert_full(value.clone()).0);
        self.entries.push(place as u32);
    }

    fn pad(&mut self, rows: usize) {
        if self.entries.len() < rows {
            self.entries.resize(rows, self.values.insert_full(Held::Words(String::new())).0 as u32);
        }
    }

    /// It with so many `rows`, and its values in order.
    pub(super) fn finished(mut self, rows: usize) -> Self {
        self.pad(rows);
        self.mapped(self.name.clone(), Held::clone)
    }

    fn mapped(&self, name: String, change: impl Fn(&Held) -> Held) -> Self {
        let changed = Vec::from_iter(self.values.iter().map(change));
        let mut values = IndexSet::<_, _>::from_iter(changed.iter().cloned());
        values.sort_by(|left: &Held, right| left.rank().cmp(&right.rank()));
        let places = Vec::from_iter(changed.iter().filter_map(|it| values.get_index_of(it)));
        let entries = self.entries.iter().map(|it| places[*it as usize] as u32).collect();
        Self { name, values, entries }
    }

    /// A column for each of its fields, if it holds records. The number 0 is one too.
    pub(super) fn by_field(self) -> Vec<Self> {
        let (zero, mut fields) = (Held::One(Outcome::Number(0)), IndexSet::new());
        for value in self.values.iter().filter(|it| **it != zero) {
            let Held::One(Outcome::Record(record)) = value else { return vec![self] };
            fields.extend(record.iter().map(|(field, _)| field));
        }
        fields.sort();
        let names = fields.iter().map(|field| format!("{}.{}", self.name, field.as_str()));
        names
            .map(|name| {
                self.mapped(name.clone(), |it| variables::field(it, &name).unwrap_or(zero.clone()))
            })
            .collect()
    }

    /// How much there is to read of its longest value, where a number or a name is nothing.
    pub(super) fn length(&self) -> usize {
        let longest = || self.values.iter().map(|it| it.to_string().len()).max();
        if self.is_plain() { 0 } else { longest().unwrap_or(0) }
    }

    /// Whether each of its values is one number or name.
    pub(super) fn is_plain(&self) -> bool {
        self.values
            .iter()
            .all(|it| it.outcome().is_some_and(|it| !matches!(it, Outcome::Record(_))))
    }

    pub(super) fn is_numbers(&self) -> bool {
        self.values.iter().all(|it| it.outcome().is_some_and(|it| it.quantity().is_some()))
    }

    /// What to call the neighbouring values that have the places in a `span`.
    pub(super) fn label(&self, span: &RangeInclusive<u32>) -> Cell {
        let (first, last) = (*span.start() as usize, *span.end() as usize);
        let [low, high] =
            [first, last].map(|it| self.values[it].outcome().unwrap_or(Outcome::Number(0)));
        match (first, &self.values[first]) {
            _ if first == last => cell(&self.values[first]),
            _ if !self.is_numbers() => Cell::Text("any".to_owned()),
            (0, _) if last + 1 == self.values.len() => Cell::Figure("any".to_owned()),
            (_, Held::Bound(_, Beyond::Less)) => Cell::Figure(format!("{high} {}", Beyond::Less)),
            _ if last + 1 == self.values.len() => Cell::Figure(format!("{low} {}", Beyond::More)),
            _ => Cell::Figure(format!("{low} to {high}")),
        }
    }
}
