//! Taking a simulated run along the best play.

use std::mem::take;
use std::sync::{Mutex, PoisonError};

use oddsmith_dice::choice::Choice;
use oddsmith_solve::{Interner, State, Word};
use rustc_hash::FxHashSet;

use super::rules::Rules;
use super::{Solved, advice};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Address, Instruction};
use crate::solve::Strategy;
use crate::solve::driver::Driver;
use crate::solve::packing::Packer;
use crate::solve::scores::Scores;
use crate::solve::situation::Layout;
use crate::solve::trace::Tracer;
use crate::vm::{Frame, Machine, Slot};

/// Picks are forgotten once there are so many.
const MOST_REMEMBERED: usize = 2_000_000;

/// The best play of one call. All the threads of a simulation share it.
pub(crate) struct BestPlay {
    solved: Solved<f64>,
    pub(crate) choices: Vec<Choice>,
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
pub(crate) struct Follower<'a> {
    play: &'a BestPlay,
    /// Its registers, with any dice worked out.
    frame: Frame<'a>,
    state: Option<State>,
}

impl BestPlay {
    /// The `machine` works dice out, and the `frame` has yet to start.
    pub(crate) fn find(
        machine: &mut Machine,
        frame: &mut Frame,
        lists_choices: bool,
    ) -> Result<Self> {
        frame.routine.admit_rolls()?;
        let layout = Layout::from(frame, 0);
        let mut rules = Rules::new(Driver::<f64>::new(machine, frame, &layout, Strategy::QUICKEST));
        let mut solved = Solved::find(&mut rules)?;
        // Only past a horizon can any value go missing, and ties have to be broken anew.
        let must_play = solved.solution.is_truncated() || lists_choices;
        let choices = match must_play.then(|| solved.play_out(&mut rules)).transpose()? {
            Some(absorption) if lists_choices => advice::choices(&mut rules, &solved, &absorption)?,
            _ => Vec::new(),
        };
        let Rules { driver: Driver { packer, .. }, scores, tracer, .. } = rules;
        let lookups = Lookups { layout, packer, scores, tracer, picks: Picks::default() }.into();
        Ok(Self { solved, choices, lookups })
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

        let lost =
            || Diagnostic::limit("this run has gone further than the best play was worked out");
        let state =
            self.state.filter(|it| !explorer.successors(*it).is_empty()).ok_or_else(lost)?;
        if !picks.states.contains(&state) {
            let mut driver = Driver::new(machine, &mut self.frame, layout, Strategy::QUICKEST);
            driver.packer = take(packer);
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
        Ok(Some(picks.options[number as usize] as usize))
    }
}
