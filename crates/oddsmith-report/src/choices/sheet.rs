//! A card, laid out to be read.

use std::cmp::Reverse;

use oddsmith_dice::text::grouped;

use super::card::Card;
use super::{axes, fold};
use crate::grid::Grid;
use crate::svg::Picture;
use crate::{Cell, Drawing, Medium, Table};

const MOST_ROWS: usize = 100;

/// A part of the [`Cards`](super::Cards), laid out.
pub struct Sheet {
    /// In text.
    pub tables: Vec<Table>,
    /// Whether it leaves anything out that more room would show.
    pub has_more: bool,
    pub(super) grid: Option<Grid>,
}

impl Sheet {
    pub(super) fn of(table: Table, has_more: bool) -> Self {
        Self { tables: vec![table], has_more, grid: None }
    }

    /// A grid if it suits one, or else rows, in so many times the usual `room`.
    pub(super) fn of_card(card: &Card, room: usize) -> Self {
        let mut order = Vec::from_iter(&card.variables);
        if !card.is_arranged {
            order.sort_by_key(|it| Reverse(it.values.len()));
        }
        if let Some(grid) = axes::arrange(card, &order, room) {
            return Self { tables: grid.tables(), has_more: grid.has_more, grid: Some(grid) };
        }
        if let (true, Some(only)) = (card.variables.is_empty(), card.best.values.first()) {
            let mark = if card.marks.contains(&true) { "*" } else { "" };
            let mut table = Table::new(&card.title, ["when", "best"]);
            card.notes.iter().for_each(|note| table.note(note));
            table.push(["always".into(), Cell::Text(format!("{only}{mark}"))]);
            return Self::of(table, false);
        }
        let headings = card.variables.iter().chain([&card.best]).map(|it| &it.name);
        let (mut table, rows) = (Table::new(&card.title, headings), fold::rows(card));
        card.notes.iter().for_each(|note| table.note(note));
        let has_more = rows.len() > MOST_ROWS * room;
        if has_more {
            let (shown, all) = (grouped(MOST_ROWS * room), grouped(rows.len()));
            table.note(format!(
                "The first {shown} of {all} rows. CSV and JSON have every situation."
            ));
        }
        for fold::Row { spans, option, is_marked } in rows.into_iter().take(MOST_ROWS * room) {
            let best = match (&card.best.values[option as usize], is_marked) {
                (option, true) => Cell::Text(format!("{option}*")),
                (option, false) => super::cell(option),
            };
            table.push(
                card.variables.iter().zip(&spans).map(|(it, span)| it.label(span)).chain([best]),
            );
        }
        Self::of(table, has_more)
    }

    /// Its picture, if it is a grid.
    pub fn drawing(&self, medium: Medium) -> Option<Drawing> {
        Some(Picture::Card(self.grid.clone()?).draw(medium))
    }
}
