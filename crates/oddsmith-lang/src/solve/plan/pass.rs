//! One pass of a plan: every run, layer by layer, from the function's start to its results.

use oddsmith_dice::{DiceError, Weight};

use super::flow::{Entry, Flow};
use super::knowledge::{Knowledge, SETTLED, State, UNTOUCHED};
use super::layer::{Cell, Layer};
use super::live_queries::LiveQueries;
use super::row::Row;
use super::symbolic_frame::SymbolicFrame;
use super::transitions::{Transitions, Way};
use super::worklist::{Wait, Worklist};
use super::{Fuel, Halt};
use crate::diagnostic::Obstacle;
use crate::ir::Address;
use crate::solve::Precision;
use crate::solve::results::Results;
use crate::vm::Machine;

/// The cost in rough nanoseconds of carrying a cell along a step, of working out a step, of running
/// the function on, and of its reaching a query that no other run has.
const CELL_COST: usize = 2;
const STEP_COST: usize = 40;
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

pub(super) struct Pass<'p, 'm, 's, W: Precision> {
    machine: &'p mut Machine<'m>,
    symbolic: &'p mut SymbolicFrame<'s>,
    fuel: &'p mut Fuel,
    knowledge: Vec<Knowledge<W>>,
    worklist: Worklist<W>,
    /// Where each answer takes each situation of the layer being answered.
    targets: Vec<u32>,
    row: Row<W>,
    owed: usize,
    unaudited: usize,
}

impl<'p, 'm, 's, W: Precision> Pass<'p, 'm, 's, W> {
    pub(super) fn new(
        machine: &'p mut Machine<'m>,
        symbolic: &'p mut SymbolicFrame<'s>,
        fuel: &'p mut Fuel,
        knowledge: Vec<Knowledge<W>>,
    ) -> Self {
        let (worklist, targets, row) = (Worklist::default(), Vec::new(), Row::default());
        Self { machine, symbolic, fuel, knowledge, worklist, targets, row, owed: 0, unaudited: 0 }
    }

    /// The results, unless a run asked for something forgotten. `live` learns all that was asked.
    pub(super) fn run(mut self, live: &mut LiveQueries) -> Result<Option<Results<W>>, Halt> {
        let (foreseen, mut complete) = (live.clone(), true);
        let (mut transitions, mut flow) = Default::default();
        let at = self.symbolic.rewind();
        let (start, _) = self.worklist.run(self.machine, self.symbolic, at)?;
        let mut states = vec![UNTOUCHED; self.knowledge.len()];
        self.row.widen(1);
        self.row.add(&[(start, W::of(1))], &W::of(1), |target| target);
        self.worklist.deliver(&states, &mut self.row, || settle(&self.knowledge, &states));

        while let Some((wait, mut layer)) = self.worklist.next(self.machine)? {
            let Wait { ref time, at, query, .. } = wait;
            let unknown = usize::from(self.symbolic.symbols[query].unknown);
            let ahead = foreseen.ahead(self.symbolic, unknown as u8, at, time);
            let end = foreseen.ends.get(&(unknown as u8, at)).copied();
            self.knowledge[unknown].prepare(query, end, &ahead, &self.symbolic.symbols);
            live.note(query, at, time);
            if !self.admit(&layer, &wait, unknown, &mut transitions, &mut flow) {
                complete = false;
                live.remember_longer(unknown as u8, at);
                self.fuel.culprit.get_or_insert(self.symbolic.asker(at));
            }
            self.owed += NEW_RUN_COST + 10 * foreseen.len();
            self.reveal(&layer, at, unknown, &mut transitions)?;
            let cells = layer.cells.len();
            for lane in flow.lanes() {
                flow.open(lane, &transitions).clone_into(&mut states);
                self.push(&mut layer, at, &transitions, &mut flow)?;
                self.answer(&layer, &wait, (&mut states, unknown), &transitions, &flow)?;
                layer.cells.truncate(cells);
            }
            self.worklist.spare = layer.emptied();
            self.pay_up(at, || 0)?;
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
        flow: &mut Flow<W>,
    ) -> bool {
        transitions.restart();
        flow.restart(layer.situations.len());
        let (mut all, mut others) = (true, Vec::new());
        for (states, cells) in layer.rows(self.knowledge.len()) {
            let asked = &mut self.knowledge[unknown];
            let Some((state, tally)) = asked.admit(states[unknown]) else {
                all = false;
                continue;
            };
            let (node, mut factor) = (transitions.enter(state, tally, asked), W::of(1));
            states.clone_into(&mut others);
            others[unknown] = SETTLED;
            for (index, (state, knowledge)) in others.iter_mut().zip(&self.knowledge).enumerate() {
                if wait.unknowns >> index & 1 == 0 && *state != SETTLED {
                    factor = factor.times(&knowledge.settle(std::mem::replace(state, SETTLED)));
                }
            }
            flow.enter(&others, Entry { node, tally, cells, factor });
        }
        all
    }

    /// Reveals the roll until every state has its answer.
    fn reveal(
        &mut self,
        layer: &Layer<W>,
        at: Address,
        unknown: usize,
        transitions: &mut Transitions<W>,
    ) -> Result<(), Halt> {
        loop {
            let knowledge = &mut self.knowledge[unknown];
            let (words, rows) = (knowledge.words(), transitions.rows);
            let steps = match transitions.advance(knowledge, &self.machine.cx.meter) {
                Ok(Some(steps)) => steps,
                Ok(None) => break,
                // The rolls that overflow may be ones that are never read.
                Err(DiceError::Overflow) => return Err(self.give_up(at)),
                Err(error) => return Err(error.into()),
            };
            let cost = STEP_COST * steps
                + WORD_COST * (knowledge.words() - words)
                + CELL_COST * (transitions.rows - rows);
            self.pay(cost, at, || layer.words() + transitions.words())?;
        }
        let pairs = transitions.answers.len().saturating_mul(layer.situations.len());
        if pairs / 2 > MOST_WORDS {
            return Err(self.give_up(at));
        }
        self.targets.clear();
        self.targets.resize(pairs, NOT_RUN);
        self.pay(pairs / 4, at, || 0)
    }

    /// Takes a lane's cells to every state that has no answer yet.
    fn push(
        &mut self,
        layer: &mut Layer<W>,
        at: Address,
        transitions: &Transitions<W>,
        flow: &mut Flow<W>,
    ) -> Result<(), Halt> {
        for node in transitions.unanswered() {
            let (filled, merged) = flow.fill(node, &mut layer.cells);
            self.fuel.states += filled as u64;
            let cost = CELL_COST * (merged + node.tallies.len() * (node.ways.len() + 1));
            self.pay(cost, at, || layer.words() + transitions.words() + flow.words())?;
        }
        Ok(())
    }

    /// Runs each situation of a lane on with each answer that it can get, and moves its cells to where
    /// it stops. The lane has these `states`, but for the `unknown` that is asked.
    fn answer(
        &mut self,
        layer: &Layer<W>,
        wait: &Wait,
        (states, unknown): (&mut [State], usize),
        transitions: &Transitions<W>,
        flow: &Flow<W>,
    ) -> Result<(), Halt> {
        let words = || layer.words() + transitions.words() + flow.words();
        for node in transitions.answered() {
            for tally in node.tallies.clone() {
                for (row, way) in flow.arrivals(node, tally) {
                    let cells = &layer.cells[row.start as usize..row.end as usize];
                    let cost = self.carry(cells, way, layer, wait, transitions)?;
                    self.pay(cost, wait.at, words)?;
                }
                if !self.row.is_empty() {
                    states[unknown] = self.knowledge[unknown].with_tally(node.state, tally);
                    let settle = || settle(&self.knowledge, states);
                    self.worklist.deliver(states, &mut self.row, settle);
                }
            }
            self.pay(CELL_COST * node.tallies.len() * node.ways.len(), wait.at, words)?;
        }
        Ok(())
    }

    /// Adds the `cells` that take one way to the row, and gives the cost.
    #[inline]
    fn carry(
        &mut self,
        cells: &[Cell<W>],
        Way { answer, factor, .. }: &Way<W>,
        layer: &Layer<W>,
        wait: &Wait,
        transitions: &Transitions<W>,
    ) -> Result<usize, Halt> {
        let (index, situations) = (*answer as usize, layer.situations.len());
        let targets = &mut self.targets[index * situations..][..situations];
        let (mut rest, mut cost) = (cells, 0);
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
    #[inline(always)]
    fn pay(
        &mut self,
        cost: usize,
        at: Address,
        other_words: impl FnOnce() -> usize,
    ) -> Result<(), Halt> {
        self.owed += cost;
        if self.owed < CREDIT { Ok(()) } else { self.pay_up(at, other_words) }
    }

    #[inline(never)]
    fn pay_up(&mut self, at: Address, other_words: impl FnOnce() -> usize) -> Result<(), Halt> {
        let cost = std::mem::take(&mut self.owed);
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
