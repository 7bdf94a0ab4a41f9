//! One pass of a plan: every control, moment by moment, with all the knowledge that leads to it.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use oddsmith_dice::{DiceError, Weight};
use rustc_hash::FxHasher;

use super::agenda::{Agenda, Moment};
use super::knowledge::{Knowledge, StateId};
use super::rehearsal::Rehearsal;
use super::{Allowance, Halt, Stage};
use crate::compile::{Address, Register};
use crate::exact::expand::Results;
use crate::exact::{Exact, Known};
use crate::journal::Obstacle;
use crate::machine::{Exit, FactId, Machine};
use crate::value::Value;

/// The cost of following a move, of working one out, and of running the function on to its next
/// question, in rough nanoseconds.
const EDGE_COST: f64 = 5.0;
const MOVE_COST: f64 = 60.0;
const RUN_COST: f64 = 60.0;
/// A plan that takes up more words than this is given up.
const MOST_WORDS: usize = 80 << 20;

/// States of knowledge with their weights. A state may appear twice until they are merged.
type Entries<W> = Vec<(StateId, W)>;

/// The runs that are waiting for an answer at one moment.
struct Layer<W> {
    at: Address,
    /// The registers that tell its controls apart.
    live: Vec<Register>,
    /// Indices into `controls`.
    table: HashTable<u32>,
    controls: Vec<Control<W>>,
    /// The live registers of each control in turn.
    values: Vec<Value<Known<W>>>,
}

struct Control<W> {
    hash: u64,
    fact: FactId,
    entries: Entries<W>,
}

pub(super) struct Pass<'p, 'm, 's, W: Weight> {
    machine: &'p mut Machine<'m, Exact<W>>,
    stage: &'p mut Stage<'s, W>,
    knowledge: &'p mut Knowledge<W>,
    allowance: &'p mut Allowance,
    agenda: Agenda,
    /// The agenda with all that this pass has asked.
    revised: Agenda,
    /// Whether a run asked for something forgotten, so that the results are incomplete.
    forgot: bool,
    /// The layers to come, the next one last.
    layers: Vec<(Moment, Layer<W>)>,
    waiting_words: usize,
    results: Results<W>,
    moment: Moment,
    merger: Merger,
    /// One control's entries by answer, and the answers that have any.
    by_answer: Vec<Entries<W>>,
    answered: Vec<u32>,
}

impl<'p, 'm, 's, W: Weight> Pass<'p, 'm, 's, W> {
    /// Makes passes until one forgets nothing that it needs.
    pub(super) fn until_complete(
        machine: &mut Machine<'m, Exact<W>>,
        stage: &mut Stage<'s, W>,
        rehearsal: Rehearsal<W>,
        allowance: &mut Allowance,
    ) -> Result<Results<W>, Halt> {
        let (mut agenda, mut knowledge) = (rehearsal.agenda, Knowledge::new(rehearsal.witnesses));
        for passes in 1.. {
            allowance.passes = allowance.passes.max(passes);
            let mut pass = Pass {
                machine,
                stage,
                knowledge: &mut knowledge,
                allowance,
                revised: agenda.clone(),
                agenda,
                forgot: false,
                layers: Vec::new(),
                waiting_words: 0,
                results: Results::default(),
                moment: Moment::default(),
                merger: Merger::default(),
                by_answer: Vec::new(),
                answered: Vec::new(),
            };
            pass.run()?;
            if !pass.forgot {
                return Ok(pass.results);
            }
            agenda = pass.revised;
        }
        Err(Halt::Blocked(Obstacle::TooLarge))
    }

    fn run(&mut self) -> Result<(), Halt> {
        self.stage.rewind();
        let start = self.knowledge.restart();
        self.resume(0, &mut vec![(start, W::of(1))])?;
        while let Some((moment, mut layer)) = self.layers.pop() {
            self.knowledge.move_on();
            let ahead = self.agenda.ahead(self.stage.frame.routine.flow(), layer.at, &moment);
            self.allowance.left -= EDGE_COST * self.agenda.len() as f64;
            self.machine.meter.spend(self.agenda.len())?;
            for (index, control) in std::mem::take(&mut layer.controls).into_iter().enumerate() {
                if self.knowledge.prepare(control.fact, &ahead, &self.stage.frame.hiding) {
                    self.revised.note(control.fact, layer.at, &moment);
                }
                let tracked = ahead.binary_search_by_key(&control.fact, |(fact, _)| *fact).is_ok();
                let values = &layer.values[index * layer.live.len()..][..layer.live.len()];
                self.waiting_words -=
                    Layer::<W>::control_words(values.len()) + 2 * control.entries.len();
                self.answer(&layer, values, control, tracked)?;
            }
        }
        Ok(())
    }

    /// Answers a control's question every way it can go, and runs on with each answer.
    fn answer(
        &mut self,
        layer: &Layer<W>,
        values: &[Value<Known<W>>],
        control: Control<W>,
        tracked: bool,
    ) -> Result<(), Halt> {
        let (fact, mut entries, hiding) = (control.fact, control.entries, &self.stage.frame.hiding);
        let source = usize::from(hiding.facts[fact as usize].source);
        let needed = values.iter().fold(1u64 << source, |needed, value| match value {
            Value::Hidden(hidden) => needed | 1 << hiding.source(*hidden),
            _ => needed,
        });
        if needed.count_ones() < hiding.sizes.len() as u32 {
            for (state, weight) in &mut entries {
                if let Some((retired, factor)) = self.knowledge.retire(*state, needed) {
                    (*state, *weight) = (retired, weight.times(&factor));
                }
            }
        }
        if !tracked {
            let before = entries.len();
            entries.retain(|(state, _)| !self.knowledge.has_forgotten(*state, source, fact));
            if entries.len() < before {
                self.forgot = true;
                self.allowance.culprit.get_or_insert(self.stage.asker(layer.at));
            }
        }
        self.reveal(entries, source, fact, layer.at)?;

        let mut answered = std::mem::take(&mut self.answered);
        for index in answered.drain(..) {
            let (answer, frame) = (self.knowledge.answers[index as usize], &mut self.stage.frame);
            for (register, value) in layer.live.iter().zip(values) {
                frame[*register] = match *value {
                    Value::Number(number) => Value::Number(number),
                    Value::Hidden(hidden) => frame.hiding.told(hidden, fact, answer),
                    _ => value.clone(),
                };
            }
            let mut entries = std::mem::take(&mut self.by_answer[index as usize]);
            self.resume(layer.at, &mut entries)?;
            self.by_answer[index as usize] = entries;
        }
        self.answered = answered;
        Ok(())
    }

    /// Sorts `entries` by the answer to `fact`. Those that must reveal more go on together, the
    /// least advanced first, so that they too are merged.
    fn reveal(
        &mut self,
        mut entries: Entries<W>,
        source: usize,
        fact: FactId,
        at: Address,
    ) -> Result<(), Halt> {
        let mut unfinished = BTreeMap::<usize, Entries<W>>::new();
        loop {
            self.merger.merge(&mut entries);
            self.allowance.states += entries.len() as u64;
            for (state, weight) in entries {
                let known_moves = self.knowledge.moves.len();
                let moves =
                    match self.knowledge.moves_from(state, source, fact, &self.machine.meter) {
                        Err(DiceError::Overflow) => return Err(self.give_up(at)),
                        moves => moves?,
                    };
                self.allowance.left -= EDGE_COST * moves.len() as f64;
                self.machine.meter.spend(moves.len() * weight.words())?;
                if self.knowledge.moves.len() > known_moves {
                    self.by_answer.resize_with(
                        self.by_answer.len().max(self.knowledge.answers.len()),
                        Vec::new,
                    );
                    self.allowance.left -= MOVE_COST * moves.len() as f64;
                    self.check(at)?;
                }
                for step in &self.knowledge.moves[moves] {
                    let pile = match step.answer {
                        Some(answer) => {
                            let pile = &mut self.by_answer[answer as usize];
                            self.answered.extend(pile.is_empty().then_some(answer));
                            pile
                        }
                        None => {
                            unfinished.entry(self.knowledge.place(step.state, source)).or_default()
                        }
                    };
                    pile.push((step.state, weight.times(&step.weight)));
                }
            }
            match unfinished.pop_first() {
                Some((_, next)) => entries = next,
                None => return self.check(at),
            }
        }
    }

    fn check(&self, at: Address) -> Result<(), Halt> {
        let affordable =
            self.allowance.left > 0.0 && self.knowledge.words() + self.waiting_words < MOST_WORDS;
        if affordable { Ok(()) } else { Err(self.give_up(at)) }
    }

    fn give_up(&self, at: Address) -> Halt {
        Halt::Blocked(Obstacle::TooManyStates(
            self.allowance.culprit.unwrap_or(self.stage.asker(at)),
        ))
    }

    /// Runs the frame on to its next question or its end, and moves the `entries` there.
    fn resume(&mut self, at: Address, entries: &mut Entries<W>) -> Result<(), Halt> {
        self.allowance.left -= RUN_COST;
        let result = match self.machine.run(&mut self.stage.frame, at)? {
            Exit::Asks(fact, at) => {
                self.wait(fact, at, entries);
                return Ok(());
            }
            Exit::NeedsWholeRoll(at) => {
                return Err(Halt::Blocked(Obstacle::NeedsWholeRoll(self.stage.span(at))));
            }
            Exit::Result(result) => Some(&self.stage.frame[result]),
            Exit::NoResult => None,
        };
        let (mut total, mut carry) = (W::default(), W::Carry::default());
        for (state, weight) in entries.drain(..) {
            total.add_carefully(&weight.times(self.knowledge.settle(state)), &mut carry);
        }
        Ok(self.results.add(result, &total, &self.machine.meter)?)
    }

    fn wait(&mut self, fact: FactId, at: Address, entries: &mut Entries<W>) {
        self.moment.update(&self.stage.frame, at);
        let index = self
            .layers
            .binary_search_by(|(moment, _)| self.moment.cmp(moment))
            .unwrap_or_else(|index| {
                self.layers.insert(index, (self.moment.clone(), Layer::new(self.stage, at)));
                index
            });
        let layer = &mut self.layers[index].1;
        let (control, new_words) = layer.control(self.stage, fact);
        let waiting = &mut layer.controls[control].entries;
        self.waiting_words -= 2 * waiting.len();
        // Merging whenever the list would have to grow keeps it within twice the number of states.
        if waiting.len() + entries.len() > waiting.capacity().max(64) {
            self.merger.merge(waiting);
            waiting.reserve(waiting.len() + entries.len());
        }
        waiting.append(entries);
        self.waiting_words += new_words + 2 * waiting.len();
    }
}

impl<W: Weight> Layer<W> {
    fn new(stage: &Stage<W>, at: Address) -> Self {
        let routine = stage.frame.routine;
        let varies = |register: &usize| {
            routine.flow().written.contains(*register)
                || stage.parameters.iter().any(|(hidden, _)| *hidden as usize == *register)
        };
        let live = routine
            .flow()
            .live(at)
            .ones()
            .filter(varies)
            .map(|register| register as Register)
            .collect();
        Self { at, live, table: HashTable::new(), controls: Vec::new(), values: Vec::new() }
    }

    fn control_words(live: usize) -> usize {
        12 + 2 * live
    }

    /// The index of the control that the frame is in, and how many words that added.
    fn control(&mut self, stage: &Stage<W>, fact: FactId) -> (usize, usize) {
        let live = || self.live.iter().map(|register| &stage.frame[*register]);
        let mut hasher = FxHasher::with_seed(fact as usize);
        live().for_each(|value| match value {
            Value::Number(number) => hasher.write_i64(*number),
            _ => value.hash(&mut hasher),
        });
        let hash = hasher.finish();
        let is_it = |index: &u32| {
            let values = &self.values[*index as usize * self.live.len()..];
            self.controls[*index as usize].fact == fact
                && live().zip(values).all(|(left, right)| left == right)
        };
        if let Some(index) = self.table.find(hash, is_it) {
            return (*index as usize, 0);
        }
        self.values.extend(live().cloned());
        self.controls.push(Control { hash, fact, entries: Vec::new() });
        let index = self.controls.len() - 1;
        self.table.insert_unique(hash, index as u32, |index| self.controls[*index as usize].hash);
        (index, Self::control_words(self.live.len()))
    }
}

/// Adds up entries with the same state, in linear time.
#[derive(Default)]
struct Merger {
    /// Where each state was last put. Anything may be left here from earlier lists.
    places: Vec<u32>,
}

impl Merger {
    fn merge<W: Weight>(&mut self, entries: &mut Entries<W>) {
        let mut kept = 0;
        for at in 0..entries.len() {
            let (state, weight) = std::mem::take(&mut entries[at]);
            if self.places.len() <= state as usize {
                self.places.resize(2 * state as usize + 1, 0);
            }
            let place = &mut self.places[state as usize];
            match entries[..kept].get_mut(*place as usize) {
                Some((same, sum)) if *same == state => sum.add(&weight),
                _ => {
                    (*place, entries[kept]) = (kept as u32, (state, weight));
                    kept += 1;
                }
            }
        }
        entries.truncate(kept);
    }
}
