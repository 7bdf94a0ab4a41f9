//! Running a function, and answering its questions with real rolls.

use oddsmith_dice::Stream;

use super::narrator::Narrator;
use super::pilot::{AtRandom, Pilot};
use super::{Policy, Roller, too_many_tries};
use crate::diagnostic::{Result, Retry};
use crate::limits::MOST_TRIES;
use crate::ops::Value;
use crate::simulate::recipe::{Expansion, Procedure, Recipe, Witness};
use crate::solve::{Seats, admit_ending};
use crate::vm::{Exit, Frame, Machine};

/// After so many runs without a result, it is time to ask whether there can be one.
const SUSPICIOUS_TRIES: u32 = 40;

impl Roller<'_, '_> {
    /// One outcome that an expansion can have, unless it is the empty die. It is found with dice of
    /// its own, so that it is the same whichever thread looks first.
    pub(in crate::simulate) fn witness(
        machine: &mut Machine,
        recipe: &Recipe,
        policy: Policy,
    ) -> Result<Witness> {
        let expansion = match (recipe.witness.get(), &recipe.procedure) {
            (Some(witness), _) => return Ok(*witness),
            (None, Procedure::Expansion(expansion)) => expansion,
            (None, Procedure::Made(_)) => unreachable!("only an expansion needs a witness"),
        };
        let stream = Stream::new(0, expansion.call().open.into());
        let mut roller =
            Roller { probing: true, ..Roller::new(machine, stream, policy.for_any_run()) };
        let witness = match roller.expansion(recipe, expansion) {
            Err(fault) if fault.retry() == Some(Retry::InOrder) => {
                roller.lowest(recipe).ok_or(fault)?
            }
            witness => witness?,
        };
        Ok(roller.testify(recipe, witness))
    }

    fn testify(&self, recipe: &Recipe, outcome: Option<i64>) -> Witness {
        let empty = Witness::Empty { is_cut: self.is_cut };
        outcome.inspect(|outcome| self.machine.cx.codebook.keep(*outcome));
        *recipe.witness.get_or_init(|| outcome.map_or(empty, Witness::Outcome))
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
        if let Some(empty @ Witness::Empty { .. }) = recipe.witness.get() {
            return Ok(self.heed(*empty));
        }
        let was_cut = std::mem::take(&mut self.is_cut);
        let result = self.keep_trying(recipe, expansion);
        self.is_cut |= was_cut;
        result
    }

    fn keep_trying(&mut self, recipe: &Recipe, expansion: &Expansion) -> Result<Option<i64>> {
        let (untouched, first_throw, probing) = (self.stream.clone(), self.throws(), self.probing);
        let mut frame = Frame::new(expansion.call());
        frame.is_rolled = true;
        for tries in 1..=MOST_TRIES {
            let bookmark = self.bookmark();
            if let Some(result) = self.run(&mut frame, expansion, probing)? {
                return Ok(Some(result));
            }
            self.reject(first_throw..self.throws());
            self.retract(bookmark)?;
            if tries == SUSPICIOUS_TRIES
                && let Some(lowest) = self.lowest(recipe)
                && (probing || lowest.is_none())
            {
                // Whether a thread already knew this must not change what it rolls next.
                self.stream = untouched;
                return Ok(self.heed(self.testify(recipe, lowest)));
            }
        }
        Err(too_many_tries("a result"))
    }

    fn run(
        &mut self,
        frame: &mut Frame,
        expansion: &Expansion,
        probing: bool,
    ) -> Result<Option<i64>> {
        self.machine.cx.meter.spend(frame.slots.len())?;
        frame.rewind();
        let exit = match (&expansion.question, &self.story) {
            _ if frame.routine.chooses => self.play(frame, expansion)?,
            (None, _) => self.proceed((frame, 0))?,
            (Some(question), None) => self
                .answer(frame, question)
                .and_then(|()| self.proceed((frame, question.resume)))?,
            (Some(question), Some(_)) => {
                let narrator = &mut Narrator::default();
                narrator.roll(self, frame, question)?;
                self.fly(narrator, (frame, question.resume))?
            }
        };
        self.is_cut |= frame.cut.is_so();
        // Whatever was rolled again, a result that is a die needs only its witness.
        self.probing = probing;
        match exit {
            Exit::Return(Some(Value::Dice(dice))) => {
                self.result(Recipe::of(&dice), (frame.call.library.tree(), self.machine.cx.span))
            }
            Exit::Return(Some(result)) => self.machine.cx.total(&result).map(Some),
            _ => {
                let diagnostics = &mut self.machine.cx.diagnostics;
                diagnostics
                    .no_result(frame.routine.name, || "its dice were rolled again".to_owned());
                Ok(None)
            }
        }
    }

    /// Runs the game of an `expansion`, whose `frame` has yet to start.
    fn play(&mut self, frame: &mut Frame, expansion: &Expansion) -> Result<Exit> {
        self.probing = false;
        let exit = match self.policy {
            _ if self.story.is_some() => self.fly(&mut Narrator::of_game(expansion), (frame, 0))?,
            Policy::Best { lists_choices } => {
                return self.play_best(frame, expansion, lists_choices);
            }
            Policy::Search(playouts) => self.play_by_search(frame, expansion, playouts)?,
            Policy::Random => self.fly(&mut AtRandom, (frame, 0))?,
        };
        // No solver has checked it.
        let Exit::Return(result) = exit else { unreachable!("every choice is made") };
        admit_ending(result, (frame, &Seats::default()), &self.machine.cx)
            .map(|it| Exit::Return(Some(it)))
    }
}
