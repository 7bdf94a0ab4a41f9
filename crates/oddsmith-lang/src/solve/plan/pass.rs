//! One pass of a plan: every run, layer by layer, from the function's start to its results.

use oddsmith_dice::{DiceError, Weight};
use rustc_hash::FxHashMap;

use super::knowledge::{Knowledge, SETTLED, State, UNTOUCHED};
use super::layer::{Layer, Row};
use super::live_queries::LiveQueries;
use super::symbolic_frame::SymbolicFrame;
use super::transitions::{Transitions, Way};
use super::worklist::{Wait, Worklist};
use super::{Fuel, Halt};
use crate::diagnostic::Obstacle;
use crate::ir::Address;
use crate::solve::results::Results;
use crate::vm::Machine;

/// The cost in rough nanoseconds of carrying a cell along a move, of working out a move, of running
/// the function on, and of its reaching a query that no other run has.
const CELL_COST: usize = 2;
const MOVE_COST: usize = 40;
const RUN_COST: usize = 30;
const NEW_RUN_COST: usize = 400;
/// The cost of each word that the knowledge has to remember.
const WORD_COST: usize = 20;
/// Work is paid for once there is so much of it.
const CREDIT: usize = 1 << 12;
/// Memory is added up after so much work.
const AUDIT_COST: usize = 1 << 20;
/// A plan that takes up more words than this is given up.
const MOST_WORDS: usize = 60 << 20;
/// Stands for the target of a run that hasn't been made.
const NOT_RUN: u32 = u32::MAX;

pub(super) struct Pass<'p, 'm, 's, W: Weight> {
    machine: &'p mut Machine<'m>,
    symbolic: &'p mut SymbolicFrame<'s>,
    fuel: &'p mut Fuel,
    knowledge: Vec<Knowledge<W>>,
    worklist: Worklist<W>,
    /// Where each answer takes each situation of the layer being answered.
    targets: Vec<u32>,
    row: Row<W>,
    unaudited: usize,
}

impl<'p, 'm, 's, W: Weight> Pass<'p, 'm, 's, W> {
    pub(super) fn new(
        machine: &'p mut Machine<'m>,
        symbolic: &'p mut SymbolicFrame<'s>,
        fuel: &'p mut Fuel,
        knowledge: Vec<Knowledge<W>>,
    ) -> Self {
        let (worklist, targets, row) = (Worklist::default(), Vec::new(), Row::default());
        Self { machine, symbolic, fuel, knowledge, worklist, targets, row, unaudited: 0 }
    }

    /// The results, unless a run asked for something forgotten. `live` learns all that was asked.
    pub(super) fn run(mut self, live: &mut LiveQueries) -> Result<Option<Results<W>>, Halt> {
        let (foreseen, mut transitions, mut complete) =
            (live.clone(), Transitions::default(), true);
        let at = self.symbolic.rewind();
        let (start, _) = self.worklist.run(self.machine, self.symbolic, at)?;
        let states = vec![UNTOUCHED; self.knowledge.len()];
        self.row.widen(1);
        self.row.add(&[(start, W::of(1))], &W::of(1), |target| target);
        self.worklist.deliver(&states, &mut self.row, || settle(&self.knowledge, &states));

        while let Some((wait, mut layer)) = self.worklist.next(self.machine)? {
            let Wait { ref time, at, query, .. } = wait;
            let unknown = usize::from(self.symbolic.symbols[query].unknown);
            let ahead = foreseen.ahead(self.symbolic, unknown as u8, at, time);
            self.knowledge[unknown].prepare(query, &ahead, &self.symbolic.symbols);
            live.note(query, at, time);
            if !self.admit(&layer, &wait, unknown, &mut transitions) {
                complete = false;
                live.remember_longer(at);
                self.fuel.culprit.get_or_insert(self.symbolic.asker(at));
            }
            self.pay(NEW_RUN_COST + 10 * foreseen.len(), at, || 0)?;
            self.reveal(&mut layer, at, unknown, &mut transitions)?;
            self.answer(&layer, &wait, &transitions)?;
        }
        Ok(complete.then_some(self.worklist.results))
    }

    /// Starts the transitions from the layer's rows, settling the unknowns that are no longer in use.
    /// Says whether all could be admitted, none having forgotten the answer.
    fn admit(
        &mut self,
        layer: &Layer<W>,
        wait: &Wait,
        unknown: usize,
        transitions: &mut Transitions<W>,
    ) -> bool {
        // Beside other unknowns, one state of this one comes in many rows.
        let (mut all, mut states, mut admitted) = (true, Vec::new(), FxHashMap::default());
        transitions.restart(unknown, layer.situations.len());
        for (row, cells) in layer.rows(self.knowledge.len()) {
            let asked = &mut self.knowledge[unknown];
            let state = match row.len() {
                1 => asked.admit(row[unknown]),
                _ => *admitted.entry(row[unknown]).or_insert_with(|| asked.admit(row[unknown])),
            };
            let Some(state) = state else {
                all = false;
                continue;
            };
            let (mut weight, place) = (W::of(1), asked.place(state));
            row.clone_into(&mut states);
            states[unknown] = state;
            for (index, (state, knowledge)) in states.iter_mut().zip(&self.knowledge).enumerate() {
                if wait.unknowns >> index & 1 == 0 && *state != SETTLED {
                    weight = weight.times(&knowledge.settle(std::mem::replace(state, SETTLED)));
                }
            }
            transitions.admit(&mut states, place, cells, weight);
        }
        all
    }

    /// Reveals the roll until every row has its answer.
    fn reveal(
        &mut self,
        layer: &mut Layer<W>,
        at: Address,
        unknown: usize,
        transitions: &mut Transitions<W>,
    ) -> Result<(), Halt> {
        loop {
            let words = self.knowledge[unknown].words();
            let effort = match transitions.advance(
                &mut self.knowledge[unknown],
                &mut layer.cells,
                &self.machine.cx.meter,
            ) {
                Ok(Some(effort)) => effort,
                Ok(None) => {
                    transitions.conclude();
                    return Ok(());
                }
                // The rolls that overflow may be ones that are never read.
                Err(DiceError::Overflow) => return Err(self.give_up(at)),
                Err(error) => return Err(error.into()),
            };
            self.fuel.states += effort.states as u64;
            let cost = MOVE_COST * effort.moves
                + CELL_COST * effort.cells
                + WORD_COST * (self.knowledge[unknown].words() - words);
            self.pay(cost, at, || layer.words() + transitions.words())?;
        }
    }

    /// Runs each situation on with each answer that it can get, and moves its cells to where it stops.
    fn answer(
        &mut self,
        layer: &Layer<W>,
        wait: &Wait,
        transitions: &Transitions<W>,
    ) -> Result<(), Halt> {
        let pairs = transitions.answers.len().saturating_mul(layer.situations.len());
        if pairs / 2 > MOST_WORDS {
            return Err(self.give_up(wait.at));
        }
        self.targets.clear();
        self.targets.resize(pairs, NOT_RUN);
        self.pay(pairs / 4, wait.at, || 0)?;
        let (mut states, mut owed) = (Vec::new(), 0);
        for (conclusion, ways) in transitions.conclusions() {
            for way in ways {
                owed += self.carry(layer, wait, transitions, way)?;
                if owed > CREDIT {
                    self.pay(std::mem::take(&mut owed), wait.at, || {
                        layer.words() + transitions.words()
                    })?;
                }
            }
            transitions.states_at(conclusion, &mut states);
            self.worklist.deliver(&states, &mut self.row, || settle(&self.knowledge, &states));
        }
        self.pay(owed, wait.at, || 0)
    }

    /// Adds the cells that take one way to the row, and gives the cost.
    #[inline]
    fn carry(
        &mut self,
        layer: &Layer<W>,
        wait: &Wait,
        transitions: &Transitions<W>,
        Way { cells, answer, factor }: &Way<W>,
    ) -> Result<usize, Halt> {
        let (index, cells) = (*answer as usize, cells.start as usize..cells.end as usize);
        let targets = &mut self.targets[index * layer.situations.len()..][..layer.situations.len()];
        let (cells, mut cost) = (&layer.cells[cells], 0);
        let mut rest = cells;
        loop {
            rest = self.row.add(rest, factor, |situation| targets[situation as usize]);
            let [(situation, _), ..] = rest else { break };
            let answer = transitions.answers[index];
            self.symbolic.restore(layer.situations.get(*situation), wait.query, answer);
            let at = self.symbolic.onward_from(wait.at, wait.query, answer);
            let (target, is_new) = self.worklist.run(self.machine, self.symbolic, at)?;
            targets[*situation as usize] = target;
            self.row.widen(target as usize + 1);
            cost += if is_new { NEW_RUN_COST } else { RUN_COST };
        }
        self.machine.cx.meter.spend(cells.len() * (factor.words() - 1))?;
        Ok(cost + CELL_COST * cells.len())
    }

    /// Counts work, and gives up if the plan has taken too much of that or of memory.
    #[inline]
    fn pay(
        &mut self,
        cost: usize,
        at: Address,
        other_words: impl FnOnce() -> usize,
    ) -> Result<(), Halt> {
        self.machine.cx.meter.spend(cost / 4)?;
        self.fuel.left -= cost as f64;
        self.unaudited += cost;
        let mut affordable = self.fuel.left > 0.0;
        if self.unaudited > AUDIT_COST {
            self.unaudited = 0;
            let knowledge: usize = self.knowledge.iter().map(Knowledge::words).sum();
            let runs = self.worklist.words() + self.symbolic.symbols.words();
            affordable &= knowledge + runs + other_words() < MOST_WORDS;
        }
        if affordable { Ok(()) } else { Err(self.give_up(at)) }
    }

    fn give_up(&self, at: Address) -> Halt {
        Halt::Blocked(Obstacle::TooManyStates(self.fuel.culprit.unwrap_or(self.symbolic.asker(at))))
    }
}

/// The factor for never revealing any more of any unknown.
fn settle<W: Weight>(knowledge: &[Knowledge<W>], states: &[State]) -> W {
    knowledge
        .iter()
        .zip(states)
        .fold(W::of(1), |product, (knowledge, state)| product.times(&knowledge.settle(*state)))
}
