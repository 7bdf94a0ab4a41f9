//! Running a function, and answering its questions with real rolls.

use oddsmith_dice::Stream;

use super::{Roller, too_many_tries};
use crate::diagnostic::{Result, Retry};
use crate::limits::MOST_TRIES;
use crate::ops::{Kind, Value};
use crate::simulate::recipe::{Expansion, Procedure, Recipe};
use crate::vm::{Exit, Frame, Machine, Question, Slot, Wanted};

/// After so many runs without a result, it is time to ask whether there can be one.
const SUSPICIOUS_TRIES: u32 = 40;

impl Roller<'_, '_> {
    /// One outcome that an expansion can have, unless it is the empty die. It is found with dice of
    /// its own, so that it is the same whichever thread looks first.
    pub(in crate::simulate) fn witness(
        machine: &mut Machine,
        recipe: &Recipe,
    ) -> Result<Option<i64>> {
        let (Procedure::Expansion(expansion), None) = (&recipe.procedure, recipe.witness.get())
        else {
            return Ok(recipe.witness.get().copied().flatten());
        };
        let stream = Stream::new(0, expansion.call(recipe.span).open.into());
        let mut roller = Roller { probing: true, ..Roller::new(machine, stream) };
        let witness = match roller.expansion(recipe, expansion) {
            Err(fault) if fault.retry() == Some(Retry::InOrder) => {
                roller.lowest(recipe).ok_or(fault)?
            }
            witness => witness?,
        };
        Ok(*recipe.witness.get_or_init(|| witness))
    }

    /// The lowest outcome or that there is none, if that can be worked out quickly.
    fn lowest(&self, recipe: &Recipe) -> Option<Option<i64>> {
        let meter = &self.machine.cx.meter;
        Some(recipe.briefly(meter.budget())?.totals(meter).ok()?.first().copied())
    }

    /// Runs a call over again until it gives a result, which scales up the runs that do.
    pub(super) fn expansion(
        &mut self,
        recipe: &Recipe,
        expansion: &Expansion,
    ) -> Result<Option<i64>> {
        if recipe.witness.get() == Some(&None) {
            return Ok(None);
        }
        let (untouched, first_throw, probing) = (self.stream.clone(), self.throws(), self.probing);
        let mut frame = Frame::new(expansion.call(recipe.span));
        frame.is_rolled = true;
        for tries in 1..=MOST_TRIES {
            if let Some(result) = self.run(&mut frame, &expansion.question, probing)? {
                return Ok(Some(result));
            }
            self.reject(first_throw..self.throws());
            if tries == SUSPICIOUS_TRIES
                && let Some(lowest) = self.lowest(recipe)
                && (probing || lowest.is_none())
            {
                // Whether a thread already knew this must not change what it rolls next.
                self.stream = untouched;
                return Ok(*recipe.witness.get_or_init(|| lowest));
            }
        }
        Err(too_many_tries("a result"))
    }

    fn run(&mut self, frame: &mut Frame, first: &Question, probing: bool) -> Result<Option<i64>> {
        self.machine.cx.meter.spend(frame.slots.len())?;
        frame.rewind();
        let mut exit = self.answer(frame, first)?;
        while let Exit::Ask(question) = &exit {
            exit = self.answer(frame, question)?;
        }
        // Whatever was rolled again, a result that is a die needs only its witness.
        self.probing = probing;
        match exit {
            Exit::Return(Some(Value::Dice(dice))) => self.outcome(Recipe::of(&dice)),
            Exit::Return(Some(result)) => result.number("a result").map(Some),
            _ => {
                let diagnostics = &mut self.machine.cx.diagnostics;
                diagnostics
                    .no_result(frame.routine.name, || "its dice were rolled again".to_owned());
                Ok(None)
            }
        }
    }

    /// Rolls the dice that a frame has asked for, and runs it on.
    #[inline]
    fn answer(&mut self, frame: &mut Frame, question: &Question) -> Result<Exit> {
        for Wanted { register, kind, dice } in &question.rolls {
            frame[*register] = Slot::Value(if *kind == Kind::Sequence {
                let mut roll = self.faces(dice)?;
                frame.call.library.settings.order.sort(&mut roll);
                Value::sequence(roll)
            } else {
                Value::Number(self.total(Recipe::of(dice))?)
            });
        }
        self.machine.run(frame, question.resume)
    }
}
