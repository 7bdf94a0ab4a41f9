//! Putting one layer's query to its rolls: every state of knowledge, and where it can lead.
//!
//! This half of a plan never looks at the function's variables. Each move from one state to another
//! is worked out once, and carries a whole row of situations.

use std::collections::BTreeMap;
use std::ops::Range;

use indexmap::IndexSet;
use oddsmith_dice::{DiceError, Meter, Weight};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::knowledge::{Knowledge, Reveal, State};
use super::layer::Row;
use crate::vm::Interner;

/// Marks the end of a list of moves.
const NO_MOVE: u32 = u32::MAX;

/// Some of a layer's cells, on their way to another state.
struct Move {
    cells: Range<u32>,
    step: u32,
    destination: u32,
    /// The move before it that has the same destination.
    previous: u32,
}

/// Some of a layer's cells, as they reach an answer.
#[derive(Default)]
pub(super) struct Way<W> {
    pub(super) cells: Range<u32>,
    /// An index into [`Transitions::answers`].
    pub(super) answer: u32,
    pub(super) factor: W,
}

/// A state of knowledge about all the unknowns.
pub(super) struct Destination {
    /// The number of the other unknowns' states, which these moves don't change.
    others: u32,
    state: State,
    answered: bool,
    last_move: u32,
    moves: u32,
}

#[derive(Default)]
pub(super) struct Transitions<W> {
    /// The unknown being asked.
    unknown: usize,
    others: Interner<(), State>,
    destinations: Vec<Destination>,
    numbers: FxHashMap<(u32, State, bool), u32>,
    moves: Vec<Move>,
    /// The destinations that must reveal more, by how far they have come. The least advanced go
    /// first, so that they too are merged.
    unanswered: BTreeMap<u32, Vec<u32>>,
    advancing: std::vec::IntoIter<u32>,
    /// The steps from each state of the unknown being asked, and for each the index of its answer.
    step_ranges: FxHashMap<State, Range<usize>>,
    steps: Vec<Reveal<W>>,
    answer_indices: Vec<u32>,
    pub(super) answers: IndexSet<i64, FxBuildHasher>,
    row: Row<W>,
    /// The ways to each answered destination in turn.
    ways: Vec<Way<W>>,
}

/// How much work a step took.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub(super) states: usize,
    pub(super) moves: usize,
    pub(super) cells: usize,
}

impl<W: Weight> Transitions<W> {
    /// Gets ready for another layer, whose `situations` ask this `unknown`.
    pub(super) fn restart(&mut self, unknown: usize, situations: usize) {
        self.row.widen(situations);
        self.unknown = unknown;
        self.others.clear();
        self.destinations.clear();
        self.numbers.clear();
        self.moves.clear();
        self.step_ranges.clear();
        self.steps.clear();
        self.answer_indices.clear();
        self.answers.clear();
    }

    /// Takes in a row of the layer, to be scaled by `weight`. It has revealed `place` faces.
    pub(super) fn admit(
        &mut self,
        states: &mut [State],
        place: u32,
        cells: Range<usize>,
        weight: W,
    ) {
        let state = std::mem::take(&mut states[self.unknown]);
        let (others, _) = self.others.intern((), states.iter());
        self.steps.push(Reveal { answer: None, state, weight });
        self.add_move(others, cells, self.steps.len() - 1, |_| place);
    }

    #[inline]
    fn add_move(
        &mut self,
        others: u32,
        cells: Range<usize>,
        step: usize,
        place: impl FnOnce(State) -> u32,
    ) {
        let (state, answered) = (self.steps[step].state, self.steps[step].answer.is_some());
        let number = *self.numbers.entry((others, state, answered)).or_insert_with(|| {
            let number = self.destinations.len() as u32;
            self.destinations.push(Destination {
                others,
                state,
                answered,
                last_move: NO_MOVE,
                moves: 0,
            });
            if !answered {
                self.unanswered.entry(place(state)).or_default().push(number);
            }
            number
        });
        let destination = &mut self.destinations[number as usize];
        let previous = std::mem::replace(&mut destination.last_move, self.moves.len() as u32);
        destination.moves += 1;
        self.moves.push(Move {
            cells: cells.start as u32..cells.end as u32,
            step: step as u32,
            destination: number,
            previous,
        });
    }

    /// Takes one step from the next state that has no answer yet, if there is one. Rows that have
    /// to be merged first are added to the `cells`.
    pub(super) fn advance(
        &mut self,
        knowledge: &mut Knowledge<W>,
        cells: &mut Vec<(u32, W)>,
        meter: &Meter,
    ) -> Result<Option<Effort>, DiceError> {
        if self.advancing.len() == 0 {
            self.advancing = self.unanswered.pop_first().unwrap_or_default().1.into_iter();
        }
        let Some(origin) = self.advancing.next() else { return Ok(None) };
        let Destination { others, state, last_move, .. } = self.destinations[origin as usize];
        let (row, merged) = self.merge(last_move, cells);
        let steps = self.steps_from(state, knowledge, meter)?;
        for step in steps.clone() {
            self.add_move(others, row.clone(), step, |state| knowledge.place(state));
        }
        Ok(Some(Effort { states: row.len(), moves: steps.len(), cells: merged }))
    }

    /// One row of all that has arrived at a destination, and how many cells went into it.
    fn merge(&mut self, last_move: u32, cells: &mut Vec<(u32, W)>) -> (Range<usize>, usize) {
        let last = &self.moves[last_move as usize];
        if last.previous == NO_MOVE && self.steps[last.step as usize].weight == W::of(1) {
            return (last.cells(), 0);
        }
        let mut merged = 0;
        for arrival in moves_to(&self.moves, last_move) {
            let factor = &self.steps[arrival.step as usize].weight;
            self.row.add(&cells[arrival.cells()], factor, |situation| situation);
            merged += arrival.cells.len();
        }
        let start = cells.len();
        self.row.drain(|situation, weight| cells.push((situation, weight)));
        (start..cells.len(), merged)
    }

    fn steps_from(
        &mut self,
        state: State,
        knowledge: &mut Knowledge<W>,
        meter: &Meter,
    ) -> Result<Range<usize>, DiceError> {
        // A state comes up again only beside other states of other unknowns.
        let may_recur = self.others.len() > 1;
        if may_recur && let Some(known) = self.step_ranges.get(&state) {
            return Ok(known.clone());
        }
        let start = self.steps.len();
        knowledge.steps(state, meter, &mut self.steps)?;
        // Neighbouring steps often have the same answer.
        let mut last = (None, 0);
        for step in &self.steps[self.answer_indices.len()..] {
            if let Some(answer) = step.answer
                && step.answer != last.0
            {
                last = (step.answer, self.answers.insert_full(answer).0 as u32);
            }
            self.answer_indices.push(last.1);
        }
        if may_recur {
            self.step_ranges.insert(state, start..self.steps.len());
        }
        Ok(start..self.steps.len())
    }

    /// Sorts the moves that reach an answer by their destination. Following each destination's list
    /// instead would miss the cache at every move.
    pub(super) fn conclude(&mut self) {
        let mut count = 0;
        let start = |destination: &Destination| {
            destination.answered.then(|| {
                count += destination.moves;
                count - destination.moves
            })
        };
        let mut next: Vec<_> = self.destinations.iter().map(start).collect();
        self.ways.resize_with(count as usize, Way::default);
        for Move { cells, step, destination, .. } in &self.moves {
            if let Some(next) = &mut next[*destination as usize] {
                let (answer, factor) = (
                    self.answer_indices[*step as usize],
                    self.steps[*step as usize].weight.clone(),
                );
                self.ways[*next as usize] = Way { cells: cells.clone(), answer, factor };
                *next += 1;
            }
        }
    }

    /// The destinations at which the answer is known, each with the ways to it.
    pub(super) fn conclusions(&self) -> impl Iterator<Item = (&Destination, &[Way<W>])> {
        let mut ways = &self.ways[..];
        let answered = self.destinations.iter().filter(|destination| destination.answered);
        answered.filter_map(move |destination| {
            Some((destination, ways.split_off(..destination.moves as usize)?))
        })
    }

    /// Puts the state of each unknown at a destination in `states`.
    pub(super) fn states_at(&self, destination: &Destination, states: &mut Vec<State>) {
        states.clear();
        states.extend(self.others.get(destination.others).1.iter().copied());
        states[self.unknown] = destination.state;
    }

    /// Roughly how many machine words it takes up.
    pub(super) fn words(&self) -> usize {
        let step = self.steps.last().map_or(0, |step| 5 + step.weight.words());
        self.others.words()
            + 5 * self.destinations.len()
            + 6 * self.moves.len()
            + step * self.steps.len()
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
