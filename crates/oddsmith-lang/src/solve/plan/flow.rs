//! Pushing a layer's weights along its transitions.
//!
//! Revealing one unknown leaves the others as they are. So the rows that agree on those are a *lane*,
//! and each lane goes through the same transitions on its own.

use std::ops::Range;

use oddsmith_solve::Interner;

use super::knowledge::{State, Tally};
use super::layer::Cell;
use super::row::Row;
use super::transitions::{Node, Transitions, Way};
use crate::solve::Precision;

/// Marks the end of a list of entries.
const NO_ENTRY: u32 = u32::MAX;

/// A row of the layer, and where it joins the transitions.
pub(super) struct Entry<W> {
    pub(super) node: u32,
    pub(super) tally: Tally,
    pub(super) cells: Range<u32>,
    pub(super) factor: W,
}

#[derive(Default)]
pub(super) struct Flow<W: Precision> {
    /// For each lane, the states of the unknowns and the last of its entries.
    lanes: Interner<(), State>,
    last_in_lane: Vec<u32>,
    /// Each with the one before it in its lane or, once that is open, in its row.
    entries: Vec<(Entry<W>, u32)>,

    // The rest hold for the lane that is open.
    last_in_row: Vec<u32>,
    /// Where each row that is filled lies among the layer's cells.
    rows: Vec<Range<u32>>,
    sums: Row<W>,
}

impl<W: Precision> Flow<W> {
    /// Gets ready for a layer with so many `situations`.
    pub(super) fn restart(&mut self, situations: usize) {
        self.sums.widen(situations);
        self.lanes.clear();
        self.last_in_lane.clear();
        self.entries.clear();
    }

    /// Takes in a row, with the states of the `others`.
    #[inline]
    pub(super) fn enter(&mut self, others: &[State], entry: Entry<W>) {
        let (lane, is_new) = self.lanes.intern((), others.iter());
        self.last_in_lane.extend(is_new.then_some(NO_ENTRY));
        let last = &mut self.last_in_lane[lane as usize];
        let before = std::mem::replace(last, self.entries.len() as u32);
        self.entries.push((entry, before));
    }

    pub(super) fn lanes(&self) -> Range<u32> {
        0..self.lanes.len() as u32
    }

    /// Starts on a lane, and gives its states.
    pub(super) fn open(&mut self, lane: u32, transitions: &Transitions<W>) -> &[State] {
        self.rows.clear();
        self.last_in_row.clear();
        self.last_in_row.resize(transitions.rows, NO_ENTRY);
        let mut number = self.last_in_lane[lane as usize];
        while let Some((entry, before)) = self.entries.get_mut(number as usize) {
            let row = transitions.nodes[entry.node as usize].row(entry.tally);
            let before_in_row = std::mem::replace(&mut self.last_in_row[row], number);
            number = std::mem::replace(before, before_in_row);
        }
        self.lanes.get(lane).1
    }

    /// Fills the rows of the next `node`, and adds any that had to be merged to the `cells`. Gives how
    /// many cells the rows have, and how many went into them.
    #[inline]
    pub(super) fn fill(&mut self, node: &Node<W>, cells: &mut Vec<Cell<W>>) -> (usize, usize) {
        let (mut filled, mut merged) = (0, 0);
        for tally in node.tallies.clone() {
            let row = match self.entries.get(self.last_in_row[node.row(tally)] as usize) {
                Some((only, NO_ENTRY)) if node.ways.is_empty() && only.factor == W::of(1) => {
                    only.cells.clone()
                }
                last => {
                    let entries = std::iter::successors(last, |it| self.entries.get(it.1 as usize))
                        .map(|(entry, _)| (&entry.cells, &entry.factor));
                    let ways =
                        arrivals(&self.rows, node, tally).map(|(row, way)| (row, &way.factor));
                    entries.chain(ways).for_each(|(row, factor)| {
                        let row = &cells[row.start as usize..row.end as usize];
                        self.sums.add(row, factor, |situation| situation);
                        merged += row.len();
                    });
                    let start = cells.len() as u32;
                    self.sums.drain(|situation, weight| cells.push((situation, weight)));
                    start..cells.len() as u32
                }
            };
            filled += row.len();
            self.rows.push(row);
        }
        (filled, merged)
    }

    /// The rows that reach a `node` with this `tally`, each with the way that it takes.
    #[inline]
    pub(super) fn arrivals<'a>(
        &'a self,
        node: &'a Node<W>,
        tally: Tally,
    ) -> impl Iterator<Item = (&'a Range<u32>, &'a Way<W>)> {
        arrivals(&self.rows, node, tally)
    }

    /// Roughly how many machine words it takes up.
    pub(super) fn words(&self) -> usize {
        self.lanes.words() + size_of_val(&self.entries[..]) / 8
    }
}

#[inline]
fn arrivals<'a, W>(
    rows: &'a [Range<u32>],
    node: &'a Node<W>,
    tally: Tally,
) -> impl Iterator<Item = (&'a Range<u32>, &'a Way<W>)> {
    let arrival = move |way: &'a Way<W>| Some((&rows[way.row(tally)?], way));
    node.ways.iter().filter_map(arrival).filter(|(row, _)| !row.is_empty())
}
