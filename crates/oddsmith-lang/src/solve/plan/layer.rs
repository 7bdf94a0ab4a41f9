//! The runs that wait for the same answer at the same time.

use std::ops::Range;

use oddsmith_dice::Weight;

use super::knowledge::State;
use crate::solve::situation::Situations;

/// A sparse table of weights, with a row for each state of knowledge and a column for each situation.
#[derive(Default)]
pub(super) struct Layer<W> {
    pub(super) situations: Situations,
    pub(super) cells: Vec<(u32, W)>,
    /// Where each row starts among the cells. Two rows may have the same state.
    starts: Vec<usize>,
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
        self.starts.push(self.cells.len());
        self.states.extend(states.iter().copied());
    }

    pub(super) fn rows(&self, unknowns: usize) -> impl Iterator<Item = (&[State], Range<usize>)> {
        let ends = self.starts.iter().skip(1).copied().chain([self.cells.len()]);
        self.states
            .chunks(unknowns)
            .zip(self.starts.iter().zip(ends).map(|(start, end)| *start..end))
    }

    /// Roughly how many machine words it takes up.
    pub(super) fn words(&self) -> usize {
        let cell = self.cells.last().map_or(0, |(_, weight)| size_of::<W>() / 8 + weight.words());
        self.situations.words()
            + self.cells.len() * cell
            + self.starts.len()
            + self.states.len() / 2
    }
}

/// A row being added up, with room for every column.
#[derive(Default)]
pub(super) struct Row<W> {
    /// Each column's sum, and how many terms it has.
    sums: Vec<(W, u32)>,
    /// The first `used` are the columns that have a term.
    columns: Vec<u32>,
    used: usize,
    /// Sums that were set aside before their rounding errors could add up.
    full: Vec<(u32, W)>,
}

impl<W: Weight> Row<W> {
    const MOST_TERMS: u32 = 512;

    /// Makes room for so many columns.
    #[inline]
    pub(super) fn widen(&mut self, columns: usize) {
        if self.sums.len() < columns {
            self.sums.resize_with(2 * columns, Default::default);
            self.columns.resize(2 * columns + 1, 0);
        }
    }

    /// Adds each cell, times `factor`, to the `column` for its situation, up to the first that has no
    /// such column. Gives the cells from there on. This is a plan's inner loop.
    #[inline]
    pub(super) fn add<'a>(
        &mut self,
        mut cells: &'a [(u32, W)],
        factor: &W,
        column: impl Fn(u32) -> u32,
    ) -> &'a [(u32, W)] {
        let (sums, columns, mut used) = (&mut self.sums[..], &mut self.columns[..], self.used);
        while let [(situation, weight), rest @ ..] = cells {
            let column = column(*situation);
            let Some((sum, terms)) = sums.get_mut(column as usize) else { break };
            cells = rest;
            columns[used] = column;
            used += usize::from(*terms == 0);
            sum.add_product(weight, factor);
            *terms += 1;
            if *terms == Self::MOST_TERMS {
                *terms = 1;
                self.full.push((column, std::mem::take(sum)));
            }
        }
        self.used = used;
        cells
    }

    /// Takes out the cells, leaving it empty. A column may have more than one.
    #[inline]
    pub(super) fn drain(&mut self, mut take: impl FnMut(u32, W)) {
        while let Some((column, sum)) = self.full.pop() {
            take(column, sum);
        }
        for &column in &self.columns[..std::mem::take(&mut self.used)] {
            take(column, std::mem::take(&mut self.sums[column as usize]).0);
        }
    }
}
