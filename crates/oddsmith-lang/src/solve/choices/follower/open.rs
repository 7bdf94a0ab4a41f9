//! Following the best play of a game without secrets, from state to state.

use std::mem::take;
use std::sync::{Mutex, PoisonError};

use oddsmith_solve::{Interner, State, Word};
use rustc_hash::FxHashSet;

use super::lost;
use crate::diagnostic::Result;
use crate::ir::{Address, Instruction};
use crate::ops::Value;
use crate::solve::Strategy;
use crate::solve::choices::rules::Rules;
use crate::solve::choices::{Solved, advice};
use crate::solve::driver::Driver;
use crate::solve::packing::Packer;
use crate::solve::scores::Scores;
use crate::solve::seats::Seats;
use crate::solve::situation::Layout;
use crate::solve::trace::Tracer;
use crate::vm::{Frame, Machine, Slot};

/// Picks are forgotten once there are so many.
const MOST_REMEMBERED: usize = 2_000_000;

pub(super) struct Play {
    solved: Solved<f64>,
    seats: Seats,
    lookups: Mutex<Lookups>,
}

struct Lookups {
    layout: Layout,
    // What the rules have besides a frame.
    packer: Packer,
    scores: Scores,
    tracer: Tracer<f64>,
    picks: Picks,
}

/// Those of the states that a run has met a choice from.
#[derive(Default)]
struct Picks {
    states: FxHashSet<State>,
    situations: Interner<State, Word>,
    /// One for each situation.
    options: Vec<u32>,
}

/// One run, and the state that it was last in.
pub(crate) struct Run<'a> {
    play: &'a Play,
    /// Its registers, with any dice worked out.
    frame: Frame<'a>,
    state: Option<State>,
}

impl Play {
    /// It keeps what the `rules` that it was `solved` by have found.
    pub(super) fn new(solved: Solved<f64>, rules: Rules<f64>) -> Self {
        let Rules { driver: Driver { layout, packer, seats, .. }, scores, tracer, .. } = rules;
        let (layout, picks) = (layout.clone(), Picks::default());
        Self { solved, seats, lookups: Lookups { layout, packer, scores, tracer, picks }.into() }
    }
}

impl<'a> Run<'a> {
    pub(super) fn new(play: &'a Play, frame: Frame<'a>) -> Self {
        Self { play, frame, state: None }
    }

    /// Takes note of the `real` frame, which has stopped `at` a roll, a choice or a loop's head. At a
    /// choice, gives the best option. `worked_out` gives a slot as the `machine` has it.
    pub(super) fn follow(
        &mut self,
        machine: &mut Machine,
        (real, at): (&Frame, Address),
        mut worked_out: impl FnMut(&mut Machine, &Slot) -> Result<Slot>,
    ) -> Result<Option<Value>> {
        let Play { solved, seats, lookups } = self.play;
        let Lookups { layout, packer, scores, tracer, picks } =
            &mut *lookups.lock().unwrap_or_else(PoisonError::into_inner);
        for &register in layout.registers(real.routine, at) {
            self.frame[register] = worked_out(machine, &real[register])?;
        }
        self.frame.cut = real.cut;
        scores.take(&mut self.frame, at, &machine.cx.codebook)?;
        let situation = packer.state(layout, &mut self.frame, at);
        let registers = |at| layout.registers(real.routine, at);
        let (explorer, bare) = (&solved.explorer, scores.cleared(&situation, registers));
        let successors = self.state.map_or(&[0][..], |it| explorer.successors(it));
        let next = if bare == situation {
            explorer.find(&situation).filter(|it| successors.contains(it))
        } else {
            // Dice such as `SCORE + d6` hold the whole score here, and none of it in a state.
            successors
                .iter()
                .copied()
                .find(|it| scores.cleared(explorer.state(*it), registers) == bare)
        };
        self.state = next.or(self.state);
        if !matches!(real.routine.code[at as usize], Instruction::Choose(_)) {
            return Ok(None);
        }

        let state =
            self.state.filter(|it| !explorer.successors(*it).is_empty()).ok_or_else(lost)?;
        if !picks.states.contains(&state) {
            let mut driver = Driver::new(machine, &mut self.frame, layout, Strategy::QUICKEST);
            (driver.packer, driver.seats) = (take(packer), seats.clone());
            let mut rules = Rules::resumed(driver, take(scores), take(tracer));
            let decisions = advice::decisions(&mut rules, solved, state);
            (*packer, *scores, *tracer) = (rules.driver.packer, rules.scores, rules.tracer);
            if picks.options.len() > MOST_REMEMBERED {
                *picks = Picks::default();
            }
            picks.states.insert(state);
            for (situation, decision) in decisions? {
                let (_, is_new) =
                    picks.situations.intern_slice(state, &scores.cleared(&situation, registers));
                picks.options.extend(is_new.then_some(decision.pick as u32));
            }
        }
        let number = picks.situations.find(state, &bare).ok_or_else(lost)?;
        Ok(Some(machine.options(real, at)?.swap_remove(picks.options[number as usize] as usize)))
    }
}
