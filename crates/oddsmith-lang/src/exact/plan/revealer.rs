//! Revealing one hidden roll as far as a question needs, and no further.

use std::collections::hash_map::Entry;

use indexmap::IndexSet;
use oddsmith_dice::{Deal, DiceError, Handful, Left, Meter, Order, Sweep, Weight};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::measure::{Measure, Partial};
use crate::machine::{FactId, Hiding};

/// The number of the state in which nothing more can be asked, and every die is accounted for.
pub(super) const SETTLED: u32 = 0;
/// The number of the state in which nothing is revealed.
pub(super) const UNTOUCHED: u32 = 1;

/// The facts that have begun to build up, in order.
type Partials = SmallVec<[(FactId, Partial); 1]>;

/// How far a roll is revealed, and all that is remembered of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct State {
    place: usize,
    left: Left,
    partials: Partials,
}

/// A fact that is asked for, and what must be remembered on the way.
pub(super) struct Question {
    pub(super) fact: FactId,
    /// The facts of the same roll that are to be tracked, in order. This one is among them.
    pub(super) tracked: Vec<FactId>,
    /// Whether it may be asked again.
    pub(super) recurs: bool,
}

/// One way that a step of revealing can go.
pub(super) struct Step<W> {
    /// The fact, if that is now known.
    pub(super) answer: Option<i64>,
    pub(super) state: u32,
    pub(super) weight: W,
}

pub(super) struct Revealer<W> {
    handful: Handful<W>,
    sorted: Order,
    order: Order,
    sweep: Sweep<W>,
    /// By fact, for those of this roll that have been needed.
    measures: Vec<Option<Measure>>,
    states: IndexSet<State, FxBuildHasher>,
    deals: FxHashMap<(usize, usize, Left), Vec<Deal<W>>>,
    /// Roughly how many words the states and deals take up.
    pub(super) words: usize,
}

impl<W: Weight> Revealer<W> {
    /// The function sees the roll `sorted` one way, and it is revealed in `order`.
    pub(super) fn new(
        handful: &Handful<W>,
        sorted: Order,
        order: Order,
    ) -> Result<Self, DiceError> {
        let sweep = Sweep::new(handful, order)?;
        let settled = State { place: usize::MAX, left: Left::default(), partials: Partials::new() };
        let untouched = State { place: 0, left: sweep.start(), partials: Partials::new() };
        let states = [settled, untouched].into_iter().collect();
        let (handful, measures, deals) = (handful.clone(), Vec::new(), FxHashMap::default());
        Ok(Self { handful, sorted, order, sweep, measures, states, deals, words: 0 })
    }

    /// Forgets the states of an earlier pass.
    pub(super) fn restart(&mut self) {
        self.states.truncate(2);
        self.deals.clear();
        self.words = 0;
    }

    /// Gets ready to track `fact`.
    pub(super) fn prepare(&mut self, fact: FactId, hiding: &Hiding) {
        self.measures.resize_with(hiding.facts.len(), || None);
        self.measures[fact as usize].get_or_insert_with(|| {
            let reading = &hiding.facts[fact as usize].reading;
            Measure::new(reading, &self.handful, self.sweep.faces(), self.sorted, self.order)
        });
    }

    /// For each fact, how many faces must be revealed to know it, if the dice show `roll`.
    pub(super) fn reaches(
        &mut self,
        facts: impl Iterator<Item = FactId>,
        roll: &[i64],
        hiding: &Hiding,
    ) -> Vec<usize> {
        let mut roll = roll.to_vec();
        self.order.sort(&mut roll);
        let descending = self.order == Order::HighestFirst;
        let place = |face: &i64| {
            self.sweep
                .faces()
                .partition_point(|other| other != face && (other > face) == descending)
        };
        let places: Vec<_> = roll.iter().map(place).collect();
        let reach = |fact| {
            self.prepare(fact, hiding);
            measure(&self.measures, fact).reach(&places, self.sweep.faces())
        };
        facts.map(reach).collect()
    }

    pub(super) fn place(&self, state: u32) -> usize {
        self.states[state as usize].place
    }

    /// The factor for never revealing any more.
    pub(super) fn settle(&self, state: u32) -> W {
        let State { place, left, .. } = self.states[state as usize];
        self.sweep.settle(place, left)
    }

    /// Whether a `fact` that wasn't tracked is lost by now.
    pub(super) fn has_forgotten(&self, state: u32, fact: FactId) -> bool {
        let State { place, left, .. } = self.states[state as usize];
        measure(&self.measures, fact).has_begun(place, self.handful.dice() - self.sweep.count(left))
    }

    /// Answers the question if `state` can, or else reveals the next stretch of faces.
    pub(super) fn steps(
        &mut self,
        state: u32,
        question: &Question,
        meter: &Meter,
        steps: &mut Vec<Step<W>>,
    ) -> Result<(), DiceError> {
        let Self { sweep, measures, states, words, .. } = self;
        let (faces, asked) = (sweep.faces(), measure(measures, question.fact));
        let State { place, left, mut partials } = states[state as usize].clone();
        partials.retain(|(fact, _)| question.tracked.binary_search(fact).is_ok());
        let revealed = self.handful.dice() - sweep.count(left);

        let mut arrive = |mut state: State, revealed: u32, weight: W| {
            let mut answer = None;
            if let Some(rest) = asked.rest(state.place, revealed, faces) {
                let found =
                    state.partials.binary_search_by_key(&question.fact, |(fact, _)| *fact).ok();
                let partial = found.map_or(asked.nothing_yet(), |at| state.partials[at].1);
                answer = Some(asked.finish(partial, rest, revealed).ok_or(DiceError::Overflow)?);
                found.filter(|_| !question.recurs).map(|at| state.partials.remove(at));
            }
            let size = 10 + 3 * state.partials.len();
            let (state, new) = states.insert_full(state);
            *words += if new { size } else { 0 };
            steps.push(Step { answer, state: state as u32, weight });
            Ok(())
        };
        if asked.rest(place, revealed, faces).is_some() {
            return arrive(State { place, left, partials }, revealed, W::of(1));
        }

        // Faces that no tracked fact tells apart are revealed together.
        let mut end = faces.len();
        let mut scoring = SmallVec::<[_; 4]>::new();
        for &fact in &question.tracked {
            let (stretch_end, score) = measure(measures, fact).stretch(place, faces);
            end = end.min(stretch_end);
            scoring.extend((score != 0).then_some((fact, score)));
        }
        let mut dealt_words = 0;
        let deals = match self.deals.entry((place, end, left)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacant) => {
                let deals = sweep.deal(place..end, left, u32::MAX, meter)?;
                dealt_words = deals.iter().map(|deal| 2 + deal.weight.words()).sum();
                vacant.insert(deals)
            }
        };
        for deal in &*deals {
            let shown = sweep.shown(place, revealed..revealed + deal.count);
            let mut partials = partials.clone();
            for &(fact, score) in &scoring {
                let measure = measure(measures, fact);
                let found = partials.binary_search_by_key(&fact, |(fact, _)| *fact);
                let before = found.map_or(measure.nothing_yet(), |at| partials[at].1);
                let after = measure.step(before, score, &shown).ok_or(DiceError::Overflow)?;
                match found {
                    Ok(at) => partials[at].1 = after,
                    Err(at) if after != before => partials.insert(at, (fact, after)),
                    Err(_) => {}
                }
            }
            let place = if deal.left == Left::default() { faces.len() } else { end };
            arrive(
                State { place, left: deal.left, partials },
                shown.ranks.end,
                deal.weight.clone(),
            )?;
        }
        *words += dealt_words;
        meter.spend(deals.len() * (8 + scoring.len()) + question.tracked.len())?;
        Ok(())
    }
}

fn measure(measures: &[Option<Measure>], fact: FactId) -> &Measure {
    measures[fact as usize].as_ref().expect("a fact is prepared before it is tracked")
}
