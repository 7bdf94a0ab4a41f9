//! What is known of all a call's rolls together, and every way that a question can change that.
//!
//! This half of a plan never looks at the function's variables. So the moves from one state of
//! knowledge are worked out once, and serve every control that asks the same question.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use oddsmith_dice::{DiceError, Die, Meter, Weight};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::revealer::{Question, Revealer, SETTLED, Step, UNTOUCHED};
use crate::machine::{FactId, Hiding};

/// The number of a state of knowledge.
pub(super) type StateId = u32;

/// Whoever answers for one source.
pub(super) enum Witness<W> {
    /// A die that is revealed all at once.
    Number(Arc<Die<W>>),
    Roll(Box<Revealer<W>>),
}

/// One way that a question can go from some state.
pub(super) struct Move<W> {
    /// An index into [`Knowledge::answers`], or `None` if more must be revealed.
    pub(super) answer: Option<u32>,
    pub(super) state: StateId,
    pub(super) weight: W,
}

pub(super) struct Knowledge<W> {
    witnesses: Vec<Witness<W>>,
    /// Each state as one of each witness's. A lone witness's numbers are used as they are.
    joint: IndexSet<SmallVec<[u32; 4]>, FxBuildHasher>,
    settled: Vec<Option<W>>,

    // These hold for one moment.
    questions: FxHashMap<FactId, Question>,
    step_ranges: FxHashMap<(FactId, u32), Range<usize>>,
    steps: Vec<Step<W>>,
    move_ranges: FxHashMap<(FactId, StateId), Range<usize>>,
    pub(super) moves: Vec<Move<W>>,
    pub(super) answers: IndexSet<i64, FxBuildHasher>,
}

impl<W: Weight> Knowledge<W> {
    pub(super) fn new(witnesses: Vec<Witness<W>>) -> Self {
        Self {
            witnesses,
            joint: IndexSet::default(),
            settled: Vec::new(),
            questions: FxHashMap::default(),
            step_ranges: FxHashMap::default(),
            steps: Vec::new(),
            move_ranges: FxHashMap::default(),
            moves: Vec::new(),
            answers: IndexSet::default(),
        }
    }

    /// Forgets everything, and gives the state in which nothing is revealed.
    pub(super) fn restart(&mut self) -> StateId {
        self.joint.clear();
        self.settled.clear();
        for witness in &mut self.witnesses {
            if let Witness::Roll(revealer) = witness {
                revealer.restart();
            }
        }
        self.join(self.witnesses.iter().map(|_| UNTOUCHED).collect())
    }

    /// Starts a new moment, at which other facts lie ahead.
    pub(super) fn move_on(&mut self) {
        self.questions.clear();
        self.step_ranges.clear();
        self.steps.clear();
        self.move_ranges.clear();
        self.moves.clear();
        self.answers.clear();
    }

    /// Roughly how many words it takes up.
    pub(super) fn words(&self) -> usize {
        let revealed = |witness: &Witness<W>| {
            if let Witness::Roll(revealer) = witness { revealer.words } else { 0 }
        };
        self.witnesses.iter().map(revealed).sum::<usize>()
            + 6 * self.joint.len()
            + 4 * (self.moves.len() + self.steps.len())
    }

    fn part(&self, state: StateId, source: usize) -> u32 {
        if self.witnesses.len() == 1 { state } else { self.joint[state as usize][source] }
    }

    fn parts(&self, state: StateId) -> SmallVec<[u32; 4]> {
        (0..self.witnesses.len()).map(|source| self.part(state, source)).collect()
    }

    fn join(&mut self, parts: SmallVec<[u32; 4]>) -> StateId {
        if let [only] = parts[..] { only } else { self.joint.insert_full(parts).0 as StateId }
    }

    /// Gets ready for `fact` to be asked, given the facts that are `ahead`. Says if it is new.
    pub(super) fn prepare(
        &mut self,
        fact: FactId,
        ahead: &[(FactId, bool)],
        hiding: &Hiding,
    ) -> bool {
        if self.questions.contains_key(&fact) {
            return false;
        }
        let source = |fact: FactId| usize::from(hiding.facts[fact as usize].source);
        let mut tracked: Vec<_> = ahead
            .iter()
            .map(|(other, _)| *other)
            .filter(|other| source(*other) == source(fact))
            .collect();
        if let Err(at) = tracked.binary_search(&fact) {
            tracked.insert(at, fact);
        }
        if let Witness::Roll(revealer) = &mut self.witnesses[source(fact)] {
            tracked.iter().for_each(|fact| revealer.prepare(*fact, hiding));
        }
        self.questions
            .insert(fact, Question { fact, tracked, recurs: ahead.contains(&(fact, true)) });
        true
    }

    /// Whether a `fact` about this `source` that wasn't tracked is lost by now.
    pub(super) fn has_forgotten(&self, state: StateId, source: usize, fact: FactId) -> bool {
        matches!(&self.witnesses[source], Witness::Roll(revealer) if revealer.has_forgotten(self.part(state, source), fact))
    }

    /// How many faces of this `source` are revealed.
    pub(super) fn place(&self, state: StateId, source: usize) -> usize {
        match &self.witnesses[source] {
            Witness::Number(_) => 0,
            Witness::Roll(revealer) => revealer.place(self.part(state, source)),
        }
    }

    /// Where in [`Self::moves`] the ways are that asking a prepared `fact` can go.
    #[inline]
    pub(super) fn moves_from(
        &mut self,
        state: StateId,
        source: usize,
        fact: FactId,
        meter: &Meter,
    ) -> Result<Range<usize>, DiceError> {
        match self.move_ranges.get(&(fact, state)) {
            Some(range) => Ok(range.clone()),
            None => self.work_out_moves(state, source, fact, meter),
        }
    }

    fn work_out_moves(
        &mut self,
        state: StateId,
        source: usize,
        fact: FactId,
        meter: &Meter,
    ) -> Result<Range<usize>, DiceError> {
        let mut parts = self.parts(state);
        let alone = parts.len() == 1;
        let steps = match self.step_ranges.get(&(fact, parts[source])) {
            Some(range) => range.clone(),
            None => {
                let start = self.steps.len();
                match &mut self.witnesses[source] {
                    Witness::Roll(revealer) => revealer.steps(
                        parts[source],
                        &self.questions[&fact],
                        meter,
                        &mut self.steps,
                    )?,
                    Witness::Number(die) => {
                        self.steps.extend(die.outcomes().map(|(value, weight)| Step {
                            answer: Some(value),
                            state: SETTLED,
                            weight: weight.clone(),
                        }))
                    }
                }
                if !alone {
                    self.step_ranges.insert((fact, parts[source]), start..self.steps.len());
                }
                start..self.steps.len()
            }
        };
        let start = self.moves.len();
        for at in steps {
            let Step { answer, state, weight } = &mut self.steps[at];
            let weight = if alone { std::mem::take(weight) } else { weight.clone() };
            let answer = answer.map(|answer| self.answers.insert_full(answer).0 as u32);
            parts[source] = *state;
            let state = if alone { parts[0] } else { self.join(SmallVec::from_slice(&parts)) };
            self.moves.push(Move { answer, state, weight });
        }
        if alone {
            self.steps.clear();
        }
        self.move_ranges.insert((fact, state), start..self.moves.len());
        Ok(start..self.moves.len())
    }

    /// Settles the sources that aren't among the bits of `needed`. Gives the new state and its factor.
    pub(super) fn retire(&mut self, state: StateId, needed: u64) -> Option<(StateId, W)> {
        let mut parts = self.parts(state);
        let mut factor = None;
        for (source, part) in parts.iter_mut().enumerate() {
            if needed >> source & 1 == 0 && *part != SETTLED {
                let settled = self.witnesses[source].settle(std::mem::replace(part, SETTLED));
                factor = Some(factor.map_or(settled.clone(), |factor: W| factor.times(&settled)));
            }
        }
        factor.map(|factor| (self.join(parts), factor))
    }

    /// The factor for never revealing any more of any source.
    #[inline]
    pub(super) fn settle(&mut self, state: StateId) -> &W {
        let at = state as usize;
        if self.settled.len() <= at {
            self.settled.resize(at + 1, None);
        }
        let parts = if self.settled[at].is_none() { self.parts(state) } else { SmallVec::new() };
        self.settled[at].get_or_insert_with(|| {
            let factors =
                self.witnesses.iter().zip(parts).map(|(witness, part)| witness.settle(part));
            factors.fold(W::of(1), |product, factor| product.times(&factor))
        })
    }
}

impl<W: Weight> Witness<W> {
    fn settle(&self, state: u32) -> W {
        match self {
            _ if state == SETTLED => W::of(1),
            Self::Number(die) => W::settle(1, die.total()),
            Self::Roll(revealer) => revealer.settle(state),
        }
    }
}
