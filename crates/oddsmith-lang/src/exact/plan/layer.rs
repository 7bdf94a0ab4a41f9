//! The runs that wait for the same answer at the same moment.

use std::ops::Range;

use oddsmith_dice::Weight;

use super::stage::Controls;
use super::witness::State;

/// A sparse table of weights, with a row for each state of knowledge and a column for each control.
pub(super) struct Layer<W> {
    pub(super) controls: Controls<W>,
    pub(super) cells: Vec<(u32, W)>,
    /// Where each row starts among the cells. Two rows may have the same state.
    starts: Vec<usize>,
    /// Each row's state in turn, as one for each source.
    states: Vec<State>,
    /// Tells the row being filled from the next.
    open_row: Option<u64>,
}

impl<W> Default for Layer<W> {
    fn default() -> Self {
        Self {
            controls: Controls::default(),
            cells: Vec::new(),
            starts: Vec::new(),
            states: Vec::new(),
            open_row: None,
        }
    }
}

impl<W: Weight> Layer<W> {
    /// Adds a cell. Those of one `row` arrive together.
    #[inline]
    pub(super) fn push(&mut self, row: u64, states: &[State], control: u32, weight: W) {
        if self.open_row.replace(row) != Some(row) {
            self.starts.push(self.cells.len());
            self.states.extend_from_slice(states);
        }
        self.cells.push((control, weight));
    }

    pub(super) fn rows(&self, sources: usize) -> impl Iterator<Item = (&[State], Range<usize>)> {
        let ends = self.starts.iter().skip(1).copied().chain([self.cells.len()]);
        self.states
            .chunks(sources)
            .zip(self.starts.iter().zip(ends).map(|(start, end)| *start..end))
    }

    /// Roughly how many machine words it takes up.
    pub(super) fn words(&self) -> usize {
        let cell = self.cells.last().map_or(0, |(_, weight)| size_of::<W>() / 8 + weight.words());
        self.controls.words() + self.cells.len() * cell + self.starts.len() + self.states.len() / 2
    }
}

/// A row being added up, with room for every column.
pub(super) struct Row<W: Weight> {
    sums: Vec<Option<(W, W::Carry)>>,
    used: Vec<u32>,
}

impl<W: Weight> Default for Row<W> {
    fn default() -> Self {
        Self { sums: Vec::new(), used: Vec::new() }
    }
}

impl<W: Weight> Row<W> {
    #[inline(always)]
    pub(super) fn add(&mut self, column: u32, weight: W) {
        match self.sums.get_mut(column as usize) {
            Some(Some((sum, carry))) => sum.add_carefully(&weight, carry),
            Some(unused) => {
                *unused = Some((weight, W::Carry::default()));
                self.used.push(column);
            }
            None => self.widen(column, weight),
        }
    }

    #[cold]
    fn widen(&mut self, column: u32, weight: W) {
        self.sums.resize(2 * column as usize + 1, None);
        self.add(column, weight);
    }

    /// Takes out the cells, leaving it empty.
    #[inline]
    pub(super) fn drain(&mut self) -> impl Iterator<Item = (u32, W)> {
        self.used
            .drain(..)
            .filter_map(|column| Some((column, self.sums[column as usize].take()?.0)))
    }
}
