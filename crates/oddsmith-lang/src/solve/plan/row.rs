//! Adding up the rows that lead to one state of knowledge.

use super::layer::Cell;
use crate::solve::Precision;
use crate::solve::sum::Sum;

/// A row being added up, with room for every column.
#[derive(Default)]
pub(super) struct Row<W: Precision> {
    /// Each column's sum, and how many terms it has.
    sums: Vec<(W::Sum, u32)>,
    /// The columns that have a term.
    used: Vec<u32>,
    /// Sums that were set aside before their rounding errors could add up.
    full: Vec<Cell<W>>,
}

impl<W: Precision> Row<W> {
    const MOST_TERMS: u32 = 512;

    /// Makes room for so many columns.
    #[inline]
    pub(super) fn widen(&mut self, columns: usize) {
        if self.sums.len() < columns {
            self.sums.resize_with(columns, Default::default);
        }
    }

    /// Adds each cell, times `factor`, to the `column` for its situation, up to the first that has no
    /// such column. Gives the cells from there on. This is a plan's inner loop.
    #[inline(always)]
    pub(super) fn add<'a>(
        &mut self,
        mut cells: &'a [Cell<W>],
        factor: &W,
        column: impl Fn(u32) -> u32,
    ) -> &'a [Cell<W>] {
        let sums = &mut self.sums[..];
        while let [(situation, weight), rest @ ..] = cells {
            let column = column(*situation);
            let Some((sum, terms)) = sums.get_mut(column as usize) else { break };
            match *terms {
                0 => self.used.push(column),
                terms if terms % Self::MOST_TERMS == 0 => self.full.push((column, sum.take())),
                _ => {}
            }
            sum.add_product(weight, factor);
            *terms += 1;
            cells = rest;
        }
        cells
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.used.is_empty()
    }

    /// Takes out the cells, leaving it empty. A column may have more than one.
    #[inline]
    pub(super) fn drain(&mut self, mut take: impl FnMut(u32, W)) {
        while let Some((column, sum)) = self.full.pop() {
            take(column, sum);
        }
        for column in self.used.drain(..) {
            let (sum, terms) = &mut self.sums[column as usize];
            *terms = 0;
            take(column, sum.take());
        }
    }
}
