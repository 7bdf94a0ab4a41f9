//! Taking a simulated run along the best play.

use std::mem::take;
use std::sync::{Mutex, PoisonError};

use oddsmith_dice::choice::Choice;
use oddsmith_solve::{Interner, State, Word};
use rustc_hash::FxHashMap;

use super::rules::Rules;
use super::{Solved, advice};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Address, Instruction};
use crate::ops::Kind;
use crate::solve::Strategy;
use crate::solve::driver::Driver;
use crate::solve::packing::{Packer, Words, symbol};
use crate::solve::scores::Scores;
use crate::solve::situation::{Layout, Place};
use crate::solve::trace::Tracer;
use crate::vm::{Frame, Machine, Slot};

/// The picks of single states are forgotten once there are so many.
const MOST_REMEMBERED: usize = 10_000_000;

/// The best play of one call. All the threads of a simulation share it.
pub(crate) struct BestPlay {
    solved: Solved<f64>,
    pub(crate) choices: Vec<Choice>,
    lookups: Mutex<Lookups>,
}

struct Lookups {
    layout: Layout,
    /// What the rules have besides a frame.
    tables: (Packer, Scores, Tracer<f64>),
    picks: Picks,
}

#[derive(Default)]
struct Picks {
    /// The situations of choices, less what each has in common with its state, so that states share them.
    situations: Interner<(), Word>,
    /// For each state that a run has met a choice from, the pick in each of its situations.
    by_state: FxHashMap<State, FxHashMap<u32, u32>>,
    count: usize,
}

/// One run, and the state that it was last in.
pub(crate) struct Follower<'a> {
    play: &'a BestPlay,
    /// Its registers, with any dice worked out.
    frame: Frame<'a>,
    state: Option<State>,
}

impl BestPlay {
    /// The `machine` works dice out, and the `frame` has yet to start.
    pub(crate) fn find(machine: &mut Machine, frame: &mut Frame) -> Result<Self> {
        frame.routine.admit_rolls()?;
        let layout = Layout::from(frame, 0);
        let mut rules = Rules::new(Driver::<f64>::new(machine, frame, &layout, Strategy::QUICKEST));
        let mut solved = Solved::find(&mut rules)?;
        // Only past a horizon can any value go missing, and ties have to be broken anew.
        if solved.solution.is_truncated() {
            solved.play_out(&mut rules)?;
        }
        let choices = advice::choices(&mut rules, &solved)?;
        let tables = (rules.driver.packer, rules.scores, rules.tracer);
        Ok(Self {
            solved,
            choices,
            lookups: Lookups { layout, tables, picks: Picks::default() }.into(),
        })
    }
}

impl<'a> Follower<'a> {
    pub(crate) fn new(play: &'a BestPlay, frame: Frame<'a>) -> Self {
        Self { play, frame, state: None }
    }

    /// Takes note of the `real` frame, which has stopped `at` a roll, a choice or a loop's head. At a
    /// choice, gives the index of the best option. `worked_out` gives a slot as the `machine` has it.
    pub(crate) fn follow(
        &mut self,
        machine: &mut Machine,
        (real, at): (&Frame, Address),
        mut worked_out: impl FnMut(&mut Machine, &Slot) -> Result<Slot>,
    ) -> Result<Option<usize>> {
        let BestPlay { solved, lookups, .. } = self.play;
        let Lookups { layout, tables, picks } =
            &mut *lookups.lock().unwrap_or_else(PoisonError::into_inner);
        for &register in layout.registers(real.routine, at) {
            self.frame[register] = worked_out(machine, &real[register])?;
        }
        self.frame.cut = real.cut;
        tables.1.take(&mut self.frame, at, &machine.cx.codebook)?;
        let situation = tables.0.state(layout, &mut self.frame, at);
        let follows =
            |to: &State| self.state.is_none_or(|it| solved.explorer.successors(it).contains(to));
        self.state = solved.explorer.find(&situation).filter(follows).or(self.state);
        if !matches!(real.routine.code[at as usize], Instruction::Choose(_)) {
            return Ok(None);
        }

        let lost =
            || Diagnostic::limit("this run has gone further than the best play was worked out");
        let state =
            self.state.filter(|it| !solved.explorer.successors(*it).is_empty()).ok_or_else(lost)?;
        let key = |mut situation: Words| {
            let registers = |state: &[Word]| layout.registers(real.routine, Place::of(state).at);
            let own = solved.explorer.state(state);
            let own = registers(own).iter().zip(&own[1..]);
            for (register, word) in registers(&situation).iter().zip(&mut situation[1..]) {
                if own.clone().any(|it| it == (register, word)) {
                    *word = symbol(Kind::Number, 0);
                }
            }
            situation
        };
        if !picks.by_state.contains_key(&state) {
            let (packer, scores, tracer) = take(tables);
            let mut driver = Driver::new(machine, &mut self.frame, layout, Strategy::QUICKEST);
            driver.packer = packer;
            let mut rules = Rules::resumed(driver, scores, tracer);
            let decisions = advice::decisions(&mut rules, solved, state);
            *tables = (rules.driver.packer, rules.scores, rules.tracer);
            picks.add(state, decisions?.into_iter().map(|(it, decision)| (key(it), decision.pick)));
        }
        let number = picks.situations.find((), &key(situation));
        let pick = number.and_then(|it| picks.by_state[&state].get(&it)).ok_or_else(lost)?;
        Ok(Some(*pick as usize))
    }
}

impl Picks {
    fn add(&mut self, state: State, picks: impl Iterator<Item = (Words, usize)>) {
        if self.count + self.situations.words() > MOST_REMEMBERED {
            *self = Self::default();
        }
        let picks =
            picks.map(|(key, pick)| (self.situations.intern_slice((), &key).0, pick as u32));
        let picks = FxHashMap::from_iter(picks);
        self.count += picks.len();
        self.by_state.insert(state, picks);
    }
}
