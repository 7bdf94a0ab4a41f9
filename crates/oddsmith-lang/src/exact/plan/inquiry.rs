//! Putting one layer's question to its rolls: every state of knowledge, and where it can lead.
//!
//! This half of a plan never looks at the function's variables. Each move from one state to another
//! is worked out once, and carries a whole row of controls.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use indexmap::IndexSet;
use oddsmith_dice::{DiceError, Meter, Weight};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::layer::Row;
use super::roster::Roster;
use super::witness::{State, Step, Witness};

/// Marks the end of a list of moves.
const NO_MOVE: u32 = u32::MAX;

/// Some of a layer's cells, on their way to another state.
struct Move {
    cells: Range<u32>,
    step: u32,
    /// The move before it that has the same destination.
    previous: u32,
}

pub(super) struct Inquiry<W: Weight> {
    /// Whether the answer is known, and the state of each source.
    destinations: Roster<bool, State>,
    /// The last move to each destination.
    last_moves: Vec<u32>,
    moves: Vec<Move>,
    /// The destinations that must reveal more, the least advanced first so that they too are merged.
    unanswered: BinaryHeap<Reverse<(u32, u32)>>,
    /// The steps from each state of the source being asked, and for each the index of its answer.
    step_ranges: FxHashMap<State, Range<usize>>,
    steps: Vec<Step<W>>,
    answer_indices: Vec<usize>,
    pub(super) answers: IndexSet<i64, FxBuildHasher>,
    row: Row<W>,
    states: Vec<State>,
}

/// How much work a step took.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub(super) states: usize,
    pub(super) moves: usize,
    pub(super) cells: usize,
}

impl<W: Weight> Inquiry<W> {
    pub(super) fn new() -> Self {
        Self {
            destinations: Roster::default(),
            last_moves: Vec::new(),
            moves: Vec::new(),
            unanswered: BinaryHeap::new(),
            step_ranges: FxHashMap::default(),
            steps: Vec::new(),
            answer_indices: Vec::new(),
            answers: IndexSet::default(),
            row: Row::default(),
            states: Vec::new(),
        }
    }

    /// Gets ready for another layer.
    pub(super) fn clear(&mut self) {
        self.destinations.clear();
        self.last_moves.clear();
        self.moves.clear();
        self.step_ranges.clear();
        self.steps.clear();
        self.answer_indices.clear();
        self.answers.clear();
    }

    /// Takes in a row of the layer, to be scaled by `weight`. It has revealed `place` faces.
    pub(super) fn admit(&mut self, states: &[State], place: u32, cells: Range<usize>, weight: W) {
        self.steps.push(Step { answer: None, state: 0, weight });
        self.states.clear();
        self.states.extend_from_slice(states);
        self.add_move(cells, self.steps.len() - 1, || place);
    }

    /// Adds a move to `self.states`.
    #[inline]
    fn add_move(&mut self, cells: Range<usize>, step: usize, place: impl FnOnce() -> u32) {
        let answered = self.steps[step].answer.is_some();
        let (destination, is_new) = self.destinations.enrol(answered, self.states.iter());
        if is_new {
            self.last_moves.push(NO_MOVE);
            self.unanswered.extend((!answered).then(|| Reverse((place(), destination))));
        }
        let previous =
            std::mem::replace(&mut self.last_moves[destination as usize], self.moves.len() as u32);
        self.moves.push(Move {
            cells: cells.start as u32..cells.end as u32,
            step: step as u32,
            previous,
        });
    }

    /// Takes one step from the next state that has no answer yet, if there is one. The `witness`
    /// is that of the `source` being asked, and merged rows are added to the `cells`.
    pub(super) fn advance(
        &mut self,
        witness: &mut Witness<W>,
        source: usize,
        cells: &mut Vec<(u32, W)>,
        meter: &Meter,
    ) -> Result<Option<Effort>, DiceError> {
        let Some(Reverse((_, origin))) = self.unanswered.pop() else { return Ok(None) };
        let (row, merged) = self.merge(origin, cells);
        self.states.clear();
        self.states.extend_from_slice(self.destinations.get(origin).1);
        let steps = self.steps_from(self.states[source], witness, meter)?;
        for step in steps.clone() {
            let state = self.steps[step].state;
            self.states[source] = state;
            self.add_move(row.clone(), step, || witness.place(state));
        }
        Ok(Some(Effort { states: row.len(), moves: steps.len(), cells: merged }))
    }

    /// One row of all that has arrived at a destination, and how many cells went into it.
    fn merge(&mut self, destination: u32, cells: &mut Vec<(u32, W)>) -> (Range<usize>, usize) {
        let last = &self.moves[self.last_moves[destination as usize] as usize];
        if last.previous == NO_MOVE && self.steps[last.step as usize].weight == W::of(1) {
            return (last.cells(), 0);
        }
        let mut merged = 0;
        for arrival in moves_to(&self.moves, self.last_moves[destination as usize]) {
            let factor = &self.steps[arrival.step as usize].weight;
            cells[arrival.cells()]
                .iter()
                .for_each(|(control, weight)| self.row.add(*control, weight.times(factor)));
            merged += arrival.cells.len();
        }
        let start = cells.len();
        cells.extend(self.row.drain());
        (start..cells.len(), merged)
    }

    fn steps_from(
        &mut self,
        state: State,
        witness: &mut Witness<W>,
        meter: &Meter,
    ) -> Result<Range<usize>, DiceError> {
        if let Some(known) = self.step_ranges.get(&state) {
            return Ok(known.clone());
        }
        let start = self.steps.len();
        witness.steps(state, meter, &mut self.steps)?;
        for step in &self.steps[self.answer_indices.len()..] {
            self.answer_indices
                .push(step.answer.map_or(0, |answer| self.answers.insert_full(answer).0));
        }
        self.step_ranges.insert(state, start..self.steps.len());
        Ok(start..self.steps.len())
    }

    /// Each state in which the answer is known, and the ways to it: cells, the index of their
    /// answer, and their factor.
    pub(super) fn conclusions(
        &self,
    ) -> impl Iterator<Item = (&[State], impl Iterator<Item = (Range<usize>, usize, &W)>)> {
        (0..).zip(&self.last_moves).filter_map(|(destination, last)| {
            let (answered, states) = self.destinations.get(destination);
            let ways = moves_to(&self.moves, *last).map(|arrival| {
                let step = arrival.step as usize;
                (arrival.cells(), self.answer_indices[step], &self.steps[step].weight)
            });
            answered.then_some((states, ways))
        })
    }

    /// Roughly how many machine words it takes up.
    pub(super) fn words(&self) -> usize {
        let step = self.steps.last().map_or(0, |step| 5 + step.weight.words());
        self.destinations.words() + 2 * self.moves.len() + step * self.steps.len()
    }
}

impl Move {
    fn cells(&self) -> Range<usize> {
        self.cells.start as usize..self.cells.end as usize
    }
}

/// The list of moves that ends with `last`.
fn moves_to(moves: &[Move], last: u32) -> impl Iterator<Item = &Move> {
    std::iter::successors(moves.get(last as usize), |arrival| moves.get(arrival.previous as usize))
}
