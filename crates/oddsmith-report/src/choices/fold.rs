//! A card as rows in the order of their values, with alike neighbours folded.

use std::ops::RangeInclusive;

use super::card::Card;
use super::column::Column;

/// Situations that have the same option.
#[derive(Clone, PartialEq)]
pub(super) struct Row {
    /// For each variable, the places of its values.
    pub(super) spans: Vec<RangeInclusive<u32>>,
    pub(super) option: u32,
    pub(super) is_marked: bool,
}

pub(super) fn rows(card: &Card) -> Vec<Row> {
    let key = |situation: usize| card.variables.iter().map(move |it| it.entries[situation]);
    let mut situations = Vec::from_iter(0..card.situations());
    situations.sort_unstable_by(|left, right| key(*left).cmp(key(*right)));
    let columns = Vec::from_iter(card.variables.iter().map(|it| (it, it.is_numbers())));
    fold(card, &columns, &situations)
}

/// Those of some `situations`, which are in order, by these `columns`. Numbers fold into ranges, and other
/// values only if they all do.
fn fold(card: &Card, columns: &[(&Column, bool)], situations: &[usize]) -> Vec<Row> {
    let [(column, is_numbers), others @ ..] = columns else {
        let row = |it: &usize| Row {
            spans: Vec::new(),
            option: card.best.entries[*it],
            is_marked: card.marks[*it],
        };
        return Vec::from_iter(situations.first().map(row));
    };
    let alike = situations.chunk_by(|left, right| column.entries[*left] == column.entries[*right]);
    let blocks = Vec::from_iter(alike.map(|it| (column.entries[it[0]], fold(card, others, it))));
    let is_uniform = blocks.iter().all(|it| it.1 == blocks[0].1);
    let folded = blocks.chunk_by(|left, right| (*is_numbers || is_uniform) && left.1 == right.1);
    let rows = folded.flat_map(|run| {
        let span = run[0].0..=run[run.len() - 1].0;
        run[0].1.iter().map(move |row| Row {
            spans: [span.clone()].into_iter().chain(row.spans.clone()).collect(),
            ..*row
        })
    });
    rows.collect()
}
