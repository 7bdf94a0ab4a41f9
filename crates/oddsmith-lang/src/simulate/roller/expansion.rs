//! Running a function, and answering its questions with real rolls.

use oddsmith_dice::Stream;

use super::{Roller, too_many_tries};
use crate::diagnostic::{Result, Retry};
use crate::ir::{Address, Instruction};
use crate::limits::MOST_TRIES;
use crate::ops::{Kind, Value};
use crate::simulate::recipe::{Expansion, Procedure, Recipe, Witness, exact_machine, worked_out};
use crate::vm::{Exit, Frame, Machine, Question, Slot, Wanted, admit_round};

/// After so many runs without a result, it is time to ask whether there can be one.
const SUSPICIOUS_TRIES: u32 = 40;

impl Roller<'_, '_> {
    /// One outcome that an expansion can have, unless it is the empty die. It is found with dice of
    /// its own, so that it is the same whichever thread looks first.
    pub(in crate::simulate) fn witness(machine: &mut Machine, recipe: &Recipe) -> Result<Witness> {
        let expansion = match (recipe.witness.get(), &recipe.procedure) {
            (Some(witness), _) => return Ok(*witness),
            (None, Procedure::Expansion(expansion)) => expansion,
            (None, Procedure::Made(_)) => unreachable!("only an expansion needs a witness"),
        };
        let stream = Stream::new(0, expansion.call(recipe.span).open.into());
        let mut roller = Roller { probing: true, ..Roller::new(machine, stream) };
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
        let mut frame = Frame::new(expansion.call(recipe.span));
        frame.is_rolled = true;
        for tries in 1..=MOST_TRIES {
            if let Some(result) = self.run(&mut frame, expansion, probing)? {
                return Ok(Some(result));
            }
            self.reject(first_throw..self.throws());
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
        let exit = match &expansion.question {
            Some(question) => self.answer(frame, question)?,
            None => self.machine.run(frame, 0)?,
        };
        let exit = match frame.routine.chooses {
            true => self.play_best(frame, exit, expansion)?,
            false => self.play(frame, exit)?,
        };
        self.is_cut |= frame.cut.is_so();
        // Whatever was rolled again, a result that is a die needs only its witness.
        self.probing = probing;
        match exit {
            Exit::Return(Some(Value::Dice(dice))) => self.outcome(Recipe::of(&dice)),
            Exit::Return(Some(result)) => self.machine.cx.total(&result).map(Some),
            _ => {
                let diagnostics = &mut self.machine.cx.diagnostics;
                diagnostics
                    .no_result(frame.routine.name, || "its dice were rolled again".to_owned());
                Ok(None)
            }
        }
    }

    /// Takes over where a frame has stopped, and goes on until it returns or reaches a command.
    #[inline]
    pub(in crate::simulate) fn play(&mut self, frame: &mut Frame, mut exit: Exit) -> Result<Exit> {
        // The loops that are open, outermost first, and the rounds of each.
        let mut loops: Vec<(Address, i64)> = Vec::new();
        loop {
            let at = match &exit {
                Exit::Return(_) => return Ok(exit),
                Exit::Yield(at) => *at,
                Exit::Ask(question) => {
                    exit = self.answer(frame, question)?;
                    continue;
                }
            };
            match (&frame.routine.code[at as usize], loops.last_mut()) {
                (Instruction::Head { is_counted: true }, _) => {}
                (Instruction::Head { .. }, Some((head, rounds))) if *head == at => {
                    // A witness is the same each time, and might keep it going.
                    (*rounds, self.probing) = (*rounds + 1, false);
                    admit_round(&self.machine.cx, frame, at, *rounds)?;
                }
                (Instruction::Head { .. }, _) => loops.push((at, 1)),
                (Instruction::Leave { head, .. }, _) => _ = loops.pop_if(|(open, _)| open == head),
                _ => return Ok(exit),
            }
            exit = self.machine.run(frame, at + 1)?;
        }
    }

    /// The same for a function that chooses, whose best play is sure to end.
    fn play_best(
        &mut self,
        frame: &mut Frame,
        mut exit: Exit,
        expansion: &Expansion,
    ) -> Result<Exit> {
        let exact = &mut exact_machine(&self.machine.cx.codebook, self.machine.cx.meter.budget());
        let (mut follower, play) = expansion.follower(exact, frame.call.span)?;
        let diagnostics = &mut self.machine.cx.diagnostics;
        diagnostics.append(std::mem::take(&mut exact.cx.diagnostics));
        diagnostics.list_choices(&play.choices);
        diagnostics.played(frame.call.function.0, &play.standing);
        self.probing = false;
        loop {
            exit = match exit {
                Exit::Return(_) => return Ok(exit),
                Exit::Ask(question) => {
                    follower.follow(
                        exact,
                        (frame, question.resume - 1),
                        worked_out,
                        &mut self.stream,
                    )?;
                    self.answer(frame, &question)?
                }
                Exit::Yield(at) => {
                    let instruction = &frame.routine.code[at as usize];
                    if !matches!(instruction, Instruction::Leave { .. })
                        && let Some(option) =
                            follower.follow(exact, (frame, at), worked_out, &mut self.stream)?
                        && let Instruction::Choose(choice) = instruction
                    {
                        frame[choice.to] = Slot::Value(option);
                    }
                    self.machine.run(frame, at + 1)?
                }
            };
        }
    }

    /// Rolls the dice that a frame has asked for, and runs it on.
    #[inline]
    fn answer(&mut self, frame: &mut Frame, question: &Question) -> Result<Exit> {
        for Wanted { register, kind, dice } in &question.rolls {
            frame[*register] = Slot::Value(if *kind == Kind::Sequence {
                let mut roll = self.faces(dice)?;
                self.machine.cx.codebook.sort(&mut roll, frame.call.library.settings.order);
                Value::sequence(roll)
            } else {
                Value::Number(self.total(Recipe::of(dice))?)
            });
        }
        self.machine.run(frame, question.resume)
    }
}
