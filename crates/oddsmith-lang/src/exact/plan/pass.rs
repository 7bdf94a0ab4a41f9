//! One pass of a plan: every run, layer by layer, from the function's start to its results.

use oddsmith_dice::{DiceError, Weight};
use rustc_hash::FxHashMap;

use super::agenda::Agenda;
use super::inquiry::{Inquiry, Way};
use super::layer::{Layer, Row};
use super::schedule::{Appointment, Schedule};
use super::stage::Stage;
use super::witness::{SETTLED, State, UNTOUCHED, Witness};
use super::{Allowance, Halt};
use crate::compile::Address;
use crate::exact::Exact;
use crate::exact::expand::Results;
use crate::journal::Obstacle;
use crate::machine::Machine;

/// The cost in rough nanoseconds of carrying a cell along a move, of working out a move, of running
/// the function on, and of its reaching a question that no other run has.
const CELL_COST: usize = 2;
const MOVE_COST: usize = 40;
const RUN_COST: usize = 30;
const NEW_RUN_COST: usize = 400;
/// The cost of each word that a witness has to remember.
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
    machine: &'p mut Machine<'m, Exact<W>>,
    stage: &'p mut Stage<'s, W>,
    allowance: &'p mut Allowance,
    witnesses: Vec<Witness<W>>,
    schedule: Schedule<W>,
    /// Where each answer takes each control of the layer being answered.
    targets: Vec<u32>,
    row: Row<W>,
    unaudited: usize,
}

impl<'p, 'm, 's, W: Weight> Pass<'p, 'm, 's, W> {
    pub(super) fn new(
        machine: &'p mut Machine<'m, Exact<W>>,
        stage: &'p mut Stage<'s, W>,
        allowance: &'p mut Allowance,
        witnesses: Vec<Witness<W>>,
    ) -> Self {
        let (schedule, targets, row) = (Schedule::new(), Vec::new(), Row::default());
        Self { machine, stage, allowance, witnesses, schedule, targets, row, unaudited: 0 }
    }

    /// The results, unless a run asked for something forgotten. The agenda learns all that was asked.
    pub(super) fn run(mut self, agenda: &mut Agenda) -> Result<Option<Results<W>>, Halt> {
        let (foreseen, mut inquiry, mut complete) = (agenda.clone(), Inquiry::default(), true);
        self.stage.rewind();
        let (start, _) = self.schedule.run(self.machine, self.stage, 0)?;
        let states = vec![UNTOUCHED; self.witnesses.len()];
        self.row.widen(1);
        self.row.add(&[(start, W::of(1))], &W::of(1), |target| target);
        self.schedule.deliver(&states, &mut self.row, || settle(&self.witnesses, &states));

        while let Some((appointment, mut layer)) = self.schedule.next(self.machine)? {
            let Appointment { ref moment, at, fact, .. } = appointment;
            let source = usize::from(self.stage.frame.hiding.facts[fact as usize].source);
            let ahead = foreseen.ahead(&self.stage.frame, source as u8, at, moment);
            self.witnesses[source].prepare(fact, &ahead, &self.stage.frame.hiding);
            agenda.note(fact, at, moment);
            if !self.admit(&layer, &appointment, source, &mut inquiry) {
                complete = false;
                agenda.remember_longer(at);
                self.allowance.culprit.get_or_insert(self.stage.asker(at));
            }
            self.pay(NEW_RUN_COST + 10 * foreseen.len(), at, || 0)?;
            self.reveal(&mut layer, at, source, &mut inquiry)?;
            self.answer(&layer, &appointment, &inquiry)?;
        }
        Ok(complete.then_some(self.schedule.results))
    }

    /// Starts an inquiry with the layer's rows, settling the sources that are no longer in use.
    /// Says whether all could be admitted, none having forgotten the answer.
    fn admit(
        &mut self,
        layer: &Layer<W>,
        appointment: &Appointment,
        source: usize,
        inquiry: &mut Inquiry<W>,
    ) -> bool {
        // Beside other sources, one state of this one comes in many rows.
        let (mut all, mut states, mut admitted) = (true, Vec::new(), FxHashMap::default());
        inquiry.restart(source, layer.controls.len());
        for (row, cells) in layer.rows(self.witnesses.len()) {
            let asked = &mut self.witnesses[source];
            let state = match row.len() {
                1 => asked.admit(row[source]),
                _ => *admitted.entry(row[source]).or_insert_with(|| asked.admit(row[source])),
            };
            let Some(state) = state else {
                all = false;
                continue;
            };
            let (mut weight, place) = (W::of(1), asked.place(state));
            row.clone_into(&mut states);
            states[source] = state;
            for (index, (state, witness)) in states.iter_mut().zip(&self.witnesses).enumerate() {
                if appointment.sources >> index & 1 == 0 && *state != SETTLED {
                    weight = weight.times(&witness.settle(std::mem::replace(state, SETTLED)));
                }
            }
            inquiry.admit(&mut states, place, cells, weight);
        }
        all
    }

    /// Reveals the roll until every row has its answer.
    fn reveal(
        &mut self,
        layer: &mut Layer<W>,
        at: Address,
        source: usize,
        inquiry: &mut Inquiry<W>,
    ) -> Result<(), Halt> {
        loop {
            let words = self.witnesses[source].words();
            let effort = match inquiry.advance(
                &mut self.witnesses[source],
                &mut layer.cells,
                &self.machine.meter,
            ) {
                Ok(Some(effort)) => effort,
                Ok(None) => {
                    inquiry.conclude();
                    return Ok(());
                }
                // The rolls that overflow may be ones that are never read.
                Err(DiceError::Overflow) => return Err(self.give_up(at)),
                Err(error) => return Err(error.into()),
            };
            self.allowance.states += effort.states as u64;
            let cost = MOVE_COST * effort.moves
                + CELL_COST * effort.cells
                + WORD_COST * (self.witnesses[source].words() - words);
            self.pay(cost, at, || layer.words() + inquiry.words())?;
        }
    }

    /// Runs each control on with each answer that it can get, and moves its cells to where it stops.
    fn answer(
        &mut self,
        layer: &Layer<W>,
        appointment: &Appointment,
        inquiry: &Inquiry<W>,
    ) -> Result<(), Halt> {
        let pairs = inquiry.answers.len().saturating_mul(layer.controls.len());
        if pairs / 2 > MOST_WORDS {
            return Err(self.give_up(appointment.at));
        }
        self.targets.clear();
        self.targets.resize(pairs, NOT_RUN);
        self.pay(pairs / 4, appointment.at, || 0)?;
        let (mut states, mut owed) = (Vec::new(), 0);
        for (conclusion, ways) in inquiry.conclusions() {
            for way in ways {
                owed += self.carry(layer, appointment, inquiry, way)?;
                if owed > CREDIT {
                    self.pay(std::mem::take(&mut owed), appointment.at, || {
                        layer.words() + inquiry.words()
                    })?;
                }
            }
            inquiry.states_at(conclusion, &mut states);
            self.schedule.deliver(&states, &mut self.row, || settle(&self.witnesses, &states));
        }
        self.pay(owed, appointment.at, || 0)
    }

    /// Adds the cells that take one way to the row, and gives the cost.
    #[inline]
    fn carry(
        &mut self,
        layer: &Layer<W>,
        appointment: &Appointment,
        inquiry: &Inquiry<W>,
        Way { cells, answer, factor }: &Way<W>,
    ) -> Result<usize, Halt> {
        let (index, cells) = (*answer as usize, cells.start as usize..cells.end as usize);
        let targets = &mut self.targets[index * layer.controls.len()..][..layer.controls.len()];
        let (cells, mut cost) = (&layer.cells[cells], 0);
        for (control, _) in cells {
            if targets[*control as usize] == NOT_RUN {
                let at = self.stage.restore(
                    &layer.controls,
                    *control,
                    appointment.fact,
                    inquiry.answers[index],
                );
                let (target, is_new) = self.schedule.run(self.machine, self.stage, at)?;
                targets[*control as usize] = target;
                self.row.widen(target as usize + 1);
                cost += if is_new { NEW_RUN_COST } else { RUN_COST };
            }
        }
        self.row.add(cells, factor, |control| targets[control as usize]);
        self.machine.meter.spend(cells.len() * (factor.words() - 1))?;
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
        self.machine.meter.spend(cost / 4)?;
        self.allowance.left -= cost as f64;
        self.unaudited += cost;
        let mut affordable = self.allowance.left > 0.0;
        if self.unaudited > AUDIT_COST {
            self.unaudited = 0;
            let witnesses: usize = self.witnesses.iter().map(Witness::words).sum();
            affordable &= witnesses + self.schedule.words() + other_words() < MOST_WORDS;
        }
        if affordable { Ok(()) } else { Err(self.give_up(at)) }
    }

    fn give_up(&self, at: Address) -> Halt {
        Halt::Blocked(Obstacle::TooManyStates(
            self.allowance.culprit.unwrap_or(self.stage.asker(at)),
        ))
    }
}

/// The factor for never revealing any more of any source.
fn settle<W: Weight>(witnesses: &[Witness<W>], states: &[State]) -> W {
    witnesses
        .iter()
        .zip(states)
        .fold(W::of(1), |product, (witness, state)| product.times(&witness.settle(*state)))
}
