//! A recursion that ends in calls, as a Markov chain.
//!
//! A remembered call hands a whole die back to each of its callers. But a call whose result is
//! returned as it is only moves the run on, so one chance can go forward to it instead. That holds as
//! long as the function depth isn't met and no run is left out, as each call scales its own runs.

use std::marker::PhantomData;

use oddsmith_dice::{Die, Meter};
use oddsmith_solve::{Error, Explorer, Game, Limits, Moves, Ratio, Turn, Word, chain};
use smallvec::SmallVec;

use super::distribution::Distribution;
use super::exploring::Aside;
use super::packing::{Packer, Words};
use super::precision::Precision;
use super::results::Results;
use crate::diagnostic::{Diagnostic, Explanation, Result};
use crate::limits::{MOST_OPEN_CALLS, MOST_SITUATIONS};
use crate::ops::{Dice, Kind};
use crate::syntax::FunctionId;
use crate::vm::{Call, Exit, Frame, Machine, Question, Slot};

/// A call that expands in more ways may have a plan.
const MOST_WAYS: usize = 1000;

/// The first word of a state: it is the start, a result, or a call of the function so many after these.
const START: Word = 0;
const RESULT: Word = 1;
const CALL: Word = 2;

/// The other words of a state are its result, or its inputs, which have no dice to roll at the door.
struct Recursion<'a, 'm, W> {
    machine: &'a mut Machine<'m>,
    /// The call that has stopped at its door with this `question`. The others are run as deep as it is.
    first: Call<'a>,
    question: &'a Question,
    packer: Packer,
    /// The most calls that any of them opens within itself.
    most_within: u32,
    arithmetic: PhantomData<W>,
}

/// The results of a `frame` that has stopped at its door, if they can be found this way.
pub(super) fn results<W: Precision>(
    machine: &mut Machine,
    frame: &Frame,
    question: &Question,
) -> Result<Option<Results<W>>> {
    let (first, deepest) = (frame.call, machine.deepest);
    let (packer, most_within, arithmetic) = Default::default();
    let mut recursion = Recursion { machine, first, question, packer, most_within, arithmetic };
    let found = recursion.solve();
    machine.deepest = found.as_ref().map_or(deepest, |(_, open)| deepest.max(*open));
    match found {
        Err(fault) if fault.is_stop() => Err(fault),
        // The usual way finds any mistake again, and the first of them.
        found => Ok(found.ok().map(|(results, _)| results)),
    }
}

/// For a call that does something which depends on its callers. It is never shown.
fn no_chain() -> Diagnostic {
    Diagnostic::limit("this recursion is no chain")
}

impl<W: Precision> Recursion<'_, '_, W> {
    /// Gives the most calls that are ever open, too.
    fn solve(&mut self) -> Result<(Results<W>, u32)> {
        let budget = Aside(self.machine.cx.meter.budget());
        let (meter, first) = (&Meter::new(&budget), self.first);
        let limits = Limits { most_states: 2 * MOST_SITUATIONS, most_rewards: 0, tolerance: 0.0 };
        let mut explorer = Explorer::new(limits);
        explorer.start(self, &[START], 0, Ratio::one());
        let failed = |error| match error {
            Error::Game(fault) => fault,
            Error::Solver(fault) => fault.into(),
        };
        // The first move leads to a call that is open already, and the last to a result.
        let most = first.library.settings.function_depth.min(MOST_OPEN_CALLS);
        let moves = explorer.longest_run(self, most as usize + 3, meter).map_err(failed)?;
        let deepest = moves.map(|it| first.open + it.saturating_sub(2) as u32 + self.most_within);
        let deepest = deepest.filter(|it| *it <= most).ok_or_else(no_chain)?;
        let mut results = Results::default();
        for (ending, weight) in
            chain::solve(&mut explorer, self, meter).map_err(failed)?.weighted()?
        {
            let result = self.packer.slot(explorer.state(ending.to)[1]);
            results.add(result.value(), false, &weight, &self.machine.cx)?;
        }
        let calls = explorer.states().filter(|state| !self.is_end(state)).count() as u64 - 1;
        self.machine.cx.diagnostics.explain(first.span, Explanation::TailCalls { calls });
        Ok((results, deepest))
    }

    /// Adds a move for each way that the `question` at the door of a `call` can be answered.
    fn expand(
        &mut self,
        call: Call,
        question: &Question,
        moves: &mut Moves<W::Ratio>,
    ) -> Result<()> {
        let (mut dice, mut ways, mut whole) = (Vec::<&Die<W>>::new(), 1, W::of(1));
        let cx = &self.machine.cx;
        for wanted in &question.rolls {
            let is_plain = !wanted.dice.is_empty() && cx.overlooks_cut(&wanted.dice);
            if wanted.kind != Kind::Number || !is_plain {
                return Err(no_chain());
            }
            let die = Distribution::<W>::of(&wanted.dice).total(&cx.meter)?;
            (ways, whole) = (die.values().len().saturating_mul(ways), whole.times(die.total()));
            dice.push(die);
        }
        if ways > MOST_WAYS || !call.library.routine(call.function).carried.is_empty() {
            return Err(no_chain());
        }
        let inputs = call.inputs.iter().enumerate();
        let is_rolled = |index| question.rolls.iter().any(|it| it.register as usize == index);
        let inputs =
            inputs.map(|(index, it)| if is_rolled(index) { 0 } else { self.packer.word(it) });
        let mut state =
            Words::from_iter([CALL + call.function.0 as Word].into_iter().chain(inputs));
        for mut way in 0..ways {
            let mut weight = W::of(1);
            for (wanted, die) in question.rolls.iter().zip(&dice) {
                let (face, part) = die.outcome(way % die.values().len());
                state[1 + wanted.register as usize] = self.packer.word(&Slot::number(face));
                (way, weight) = (way / die.values().len(), weight.times(part));
            }
            moves.push(&state, 0, Ratio::new(&weight, &whole));
        }
        Ok(())
    }
}

impl<W: Precision> Game for Recursion<'_, '_, W> {
    type Chance = W::Ratio;
    type Error = Diagnostic;

    fn is_end(&self, state: &[Word]) -> bool {
        state[0] == RESULT
    }

    fn moves(&mut self, state: &[Word], moves: &mut Moves<W::Ratio>) -> Result<Turn<W::Ratio>> {
        let Some(function) = state[0].checked_sub(CALL) else {
            return self.expand(self.first, self.question, moves).and(Ok(Turn::Chance));
        };
        let inputs =
            SmallVec::<[_; 4]>::from_iter(state[1..].iter().map(|it| self.packer.slot(*it)));
        let call = Call { function: FunctionId(function as usize), inputs: &inputs, ..self.first };
        let (mut frame, machine) = (Frame::new(call), &mut *self.machine);
        (frame.yields_tail_calls, machine.deepest) = (true, call.open);
        machine.cx.meter.spend(64 + frame.slots.len())?;
        let exit = machine.run(&mut frame, 0)?;
        self.most_within = self.most_within.max(machine.deepest - call.open);
        let is_plain = |it: &Dice| !it.is_empty() && machine.cx.overlooks_cut(it);
        match exit {
            _ if frame.cut.is_so() || machine.deepest > call.library.settings.function_depth => {
                return Err(no_chain());
            }
            Exit::Yield(at) => {
                let (function, inputs, question) = machine.tail_call(&frame, at)?;
                self.expand(Call { function, inputs: &inputs, ..call }, &question, moves)?;
            }
            Exit::Return(Some(result)) if result.dice().is_none_or(is_plain) => {
                moves.push(&[RESULT, self.packer.word(&Slot::Value(result))], 0, Ratio::one());
            }
            Exit::Return(_) | Exit::Ask(_) => return Err(no_chain()),
        }
        Ok(Turn::Chance)
    }
}
