//! The runs that wait for the same answer at the same time.

use std::ops::Range;

use oddsmith_dice::Weight;

use super::knowledge::State;
use crate::solve::situation::Situations;

/// A situation's number, and its weight in some row.
pub(super) type Cell<W> = (u32, W);

/// A sparse table of weights, with a row for each state of knowledge and a column for each situation.
#[derive(Default)]
pub(super) struct Layer<W> {
    pub(super) situations: Situations,
    pub(super) cells: Vec<Cell<W>>,
    /// Where each row starts among the cells. Two rows may have the same state.
    starts: Vec<u32>,
    /// Each row's state in turn, as one for each unknown.
    states: Vec<State>,
    /// The number of the row being filled, from 1.
    open_row: u64,
}

impl<W: Weight> Layer<W> {
    /// Adds a cell. Those of one `row` arrive together.
    #[inline]
    pub(super) fn push(&mut self, row: u64, states: &[State], situation: u32, weight: W) {
        if self.open_row != row {
            self.open(row, states);
        }
        self.cells.push((situation, weight));
    }

    #[inline(never)]
    fn open(&mut self, row: u64, states: &[State]) {
        self.open_row = row;
        self.starts.push(self.cells.len() as u32);
        self.states.extend(states.iter().copied());
    }

    pub(super) fn rows(&self, unknowns: usize) -> impl Iterator<Item = (&[State], Range<u32>)> {
        let ends = self.starts.iter().skip(1).copied().chain([self.cells.len() as u32]);
        self.states
            .chunks(unknowns)
            .zip(self.starts.iter().zip(ends).map(|(start, end)| *start..end))
    }

    /// An empty one with the same room, which spares the next layer most of its growing.
    pub(super) fn emptied(mut self) -> Self {
        self.cells.clear();
        self.starts.clear();
        self.states.clear();
        Self { situations: Situations::default(), ..self }
    }

    /// Roughly how many machine words it takes up.
    pub(super) fn words(&self) -> usize {
        let cell = self.cells.last().map_or(0, |(_, weight)| size_of::<W>() / 8 + weight.words());
        self.situations.words()
            + self.cells.len() * cell
            + (self.starts.len() + self.states.len()) / 2
    }
}
