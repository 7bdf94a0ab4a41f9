//! Putting one layer's query to its roll: every state of knowledge, and where it can lead.
//!
//! This half of a plan never looks at the function's variables, nor at the other unknowns. Each way
//! from one state to another is worked out once, for all of those and for every value of the tally.

use std::collections::BTreeMap;
use std::ops::Range;

use indexmap::IndexSet;
use oddsmith_dice::{DiceError, Meter, Weight};
use rustc_hash::FxBuildHasher;

use super::knowledge::{Knowledge, Reveal, State, Tally};

/// Stands for the number of a node that hasn't been reached.
const NO_NODE: u32 = u32::MAX;

/// A state of knowledge, less its tally.
pub(super) struct Node<W> {
    pub(super) state: State,
    is_answered: bool,
    /// The tallies that it may be reached with. Until it is answered, each has a row.
    pub(super) tallies: Range<Tally>,
    first_row: u32,
    /// The ways to it.
    pub(super) ways: Vec<Way<W>>,
}

/// A step from the rows of one node.
pub(super) struct Way<W> {
    first_row: u32,
    /// The tallies with which those rows arrive.
    tallies: Range<Tally>,
    /// An index into [`Transitions::answers`], if it leads to one.
    pub(super) answer: u32,
    pub(super) factor: W,
}

#[derive(Default)]
pub(super) struct Transitions<W> {
    pub(super) nodes: Vec<Node<W>>,
    /// For each state, the numbers of its nodes before and after the answer.
    numbers: Vec<[u32; 2]>,
    /// The nodes that must reveal more, by how far they have come. The least advanced go first, so
    /// that all the ways to a node are known before it has its turn.
    unanswered: BTreeMap<u32, Vec<u32>>,
    advancing: std::vec::IntoIter<u32>,
    /// The nodes that have had their turn, in order, and how many rows they have.
    advanced: Vec<u32>,
    pub(super) rows: usize,
    pub(super) answers: IndexSet<i64, FxBuildHasher>,
    way_words: usize,
    /// Room for the steps from one node, and for the ways to later ones.
    steps: Vec<Reveal<W>>,
    spare_ways: Vec<Vec<Way<W>>>,
}

impl<W: Weight> Transitions<W> {
    /// Gets ready for another layer.
    pub(super) fn restart(&mut self) {
        for Node { state, mut ways, .. } in self.nodes.drain(..).rev() {
            self.numbers[state as usize] = [NO_NODE; 2];
            ways.clear();
            self.spare_ways.push(ways);
        }
        self.advanced.clear();
        self.answers.clear();
        (self.rows, self.way_words) = (0, 0);
    }

    /// The number of the node at which a row of the layer starts.
    pub(super) fn enter(&mut self, state: State, tally: Tally, knowledge: &Knowledge<W>) -> u32 {
        self.reach(state, false, tally..tally + 1, knowledge)
    }

    #[inline]
    fn reach(
        &mut self,
        state: State,
        is_answered: bool,
        tallies: Range<Tally>,
        knowledge: &Knowledge<W>,
    ) -> u32 {
        if self.numbers.len() <= state as usize {
            self.numbers.resize(state as usize + 1, [NO_NODE; 2]);
        }
        let number = &mut self.numbers[state as usize][usize::from(is_answered)];
        if let Some(Node { tallies: known, .. }) = self.nodes.get_mut(*number as usize) {
            *known = known.start.min(tallies.start)..known.end.max(tallies.end);
            return *number;
        }
        *number = self.nodes.len() as u32;
        let ways = self.spare_ways.pop().unwrap_or_default();
        self.nodes.push(Node { state, is_answered, tallies, first_row: 0, ways });
        if !is_answered {
            self.unanswered.entry(knowledge.place(state)).or_default().push(*number);
        }
        *number
    }

    /// Takes the steps from the next node that has no answer yet, if there is one, and counts them.
    pub(super) fn advance(
        &mut self,
        knowledge: &mut Knowledge<W>,
        meter: &Meter,
    ) -> Result<Option<usize>, DiceError> {
        if self.advancing.len() == 0 {
            self.advancing = self.unanswered.pop_first().unwrap_or_default().1.into_iter();
        }
        let Some(number) = self.advancing.next() else { return Ok(None) };
        let (origin, first_row) = (&mut self.nodes[number as usize], self.rows as u32);
        let (Range { start, end }, mut steps) =
            (origin.tallies.clone(), std::mem::take(&mut self.steps));
        origin.first_row = first_row;
        self.rows += origin.tallies.len();
        self.advanced.push(number);
        knowledge.steps(origin.state, meter, &mut steps)?;

        let count = steps.len();
        // Neighbouring steps often have the same answer.
        let mut last = (None, 0);
        for Reveal { answer, state, gain, weight } in steps.drain(..) {
            if let Some(value) = answer
                && answer != last.0
            {
                last = (answer, self.answers.insert_full(value).0 as u32);
            }
            let tallies = start + gain..end + gain;
            let to = self.reach(state, answer.is_some(), tallies.clone(), knowledge);
            self.way_words += 4 + weight.words();
            let way = Way { first_row, tallies, answer: last.1, factor: weight };
            self.nodes[to as usize].ways.push(way);
        }
        self.steps = steps;
        Ok(Some(count))
    }

    /// The nodes that have rows, each after all that lead to it.
    pub(super) fn unanswered(&self) -> impl Iterator<Item = &Node<W>> {
        self.advanced.iter().map(|number| &self.nodes[*number as usize])
    }

    pub(super) fn answered(&self) -> impl Iterator<Item = &Node<W>> {
        self.nodes.iter().filter(|node| node.is_answered)
    }

    /// Roughly how many machine words it takes up, with the rows that it calls for.
    pub(super) fn words(&self) -> usize {
        self.numbers.len() + 8 * self.nodes.len() + self.way_words + 2 * self.rows
    }
}

impl<W> Node<W> {
    /// The number of its row for a `tally`.
    #[inline]
    pub(super) fn row(&self, tally: Tally) -> usize {
        self.first_row as usize + (tally - self.tallies.start) as usize
    }
}

impl<W> Way<W> {
    /// The number of the row that arrives with this `tally`, if any does.
    #[inline]
    pub(super) fn row(&self, tally: Tally) -> Option<usize> {
        let offset = (tally - self.tallies.start) as usize;
        self.tallies.contains(&tally).then(|| self.first_row as usize + offset)
    }
}
