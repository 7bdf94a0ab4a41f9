//! Taking a frame through its rolls, loops and choices. Who flies it makes the difference.

use oddsmith_dice::{FairDie, Stream};
use smallvec::SmallVec;

use super::Roller;
use crate::diagnostic::Result;
use crate::ir::{Address, Decision, Instruction};
use crate::ops::{Context, Kind, Value};
use crate::simulate::fair_pool::FairPool;
use crate::simulate::recipe::Recipe;
use crate::vm::{Exit, Frame, Prompter, Question, Slot, Wanted, admit_round, is_checked};

/// Whoever makes a frame's choices, and looks on. By default nobody does, and it stops at the first.
pub(in crate::simulate) trait Pilot {
    /// Runs it from `at` to the next stop that they need.
    #[inline]
    fn run(&mut self, roller: &mut Roller, (frame, at): At, rounds: &mut Rounds) -> Result<Exit> {
        let (stream, is_plain) = (&mut roller.stream, roller.record.is_none() && !roller.probing);
        let prompter =
            &mut Shortcuts { pilot: self, stream, die: &mut roller.die, rounds, is_plain };
        roller.machine.run_with(frame, at, prompter)
    }

    /// The option for a choice, if they can say without its stopping.
    #[inline]
    fn at_once(
        &self,
        _: (Address, &Decision),
        _: &[Slot],
        _: &Context,
        _: &mut Stream,
    ) -> Option<Value> {
        None
    }

    /// The same where it has stopped. Without one it stays there.
    fn choose(&mut self, _: &mut Roller, _: At) -> Result<Option<Value>> {
        Ok(None)
    }

    /// Rolls the dice that it has asked for.
    #[inline]
    fn roll(&mut self, roller: &mut Roller, frame: &mut Frame, question: &Question) -> Result<()> {
        roller.answer(frame, question)
    }
}

/// A frame, and the address that it is at.
pub(in crate::simulate) type At<'a, 'f> = (&'a mut Frame<'f>, Address);

/// The `while` loops that are open, outermost first, and the rounds of each.
#[derive(Default)]
pub(in crate::simulate) struct Rounds(SmallVec<[(Address, i64); 4]>);

pub(in crate::simulate) struct Nobody;

/// Takes any option.
pub(in crate::simulate) struct AtRandom;

/// What a roller would do at the commonest stops.
struct Shortcuts<'a, P: ?Sized> {
    pilot: &'a P,
    stream: &'a mut Stream,
    die: &'a mut (i64, FairDie),
    rounds: &'a mut Rounds,
    /// Whether dice are just rolled, with no record or witness.
    is_plain: bool,
}

impl Pilot for Nobody {}

impl Pilot for AtRandom {
    #[inline]
    fn at_once(
        &self,
        (_, choice): (Address, &Decision),
        slots: &[Slot],
        cx: &Context,
        stream: &mut Stream,
    ) -> Option<Value> {
        let value = |register: &u32| slots[*register as usize].value().expect("it is no symbol");
        choice.offer.map(value).any(cx, value(&choice.from), stream)
    }

    fn choose(&mut self, roller: &mut Roller, (frame, at): At) -> Result<Option<Value>> {
        let mut options = roller.machine.options(frame, at)?;
        Ok(Some(options.swap_remove(roller.stream.below(options.len() as u64) as usize)))
    }
}

impl<P: Pilot + ?Sized> Prompter for Shortcuts<'_, P> {
    fn total(&mut self, count: i64, sides: i64) -> Option<i64> {
        if !self.is_plain || !FairPool::suits(count, sides) {
            return None;
        } else if self.die.0 != sides {
            *self.die = (sides, FairDie::new(sides as u64));
        }
        let mut total = count;
        self.die.1.roll(count as usize, self.stream, |face| total += face as i64);
        Some(total)
    }

    fn starts_round(&mut self, at: Address) -> bool {
        let open = self.rounds.0.last_mut().filter(|it| self.is_plain && it.0 == at);
        open.filter(|it| !is_checked(it.1 + 1)).map(|it| it.1 += 1).is_some()
    }

    fn option(
        &mut self,
        choice: (Address, &Decision),
        slots: &[Slot],
        cx: &Context,
    ) -> Option<Value> {
        self.pilot.at_once(choice, slots, cx, self.stream)
    }
}

impl Roller<'_, '_> {
    /// Runs a frame on until it returns, reaches a command, or has a choice that its `pilot` doesn't make.
    #[inline]
    pub(in crate::simulate) fn fly(
        &mut self,
        pilot: &mut impl Pilot,
        (frame, mut at): At,
    ) -> Result<Exit> {
        let rounds = &mut Rounds::default();
        loop {
            at = match pilot.run(self, (frame, at), rounds)? {
                Exit::Ask(question) => {
                    pilot.roll(self, frame, &question).map(|()| question.resume)?
                }
                Exit::Yield(at) if self.pass((frame, at), rounds)? => at + 1,
                Exit::Yield(at) if frame.routine.is_choice(at) => {
                    let Some(option) = pilot.choose(self, (frame, at))? else {
                        return Ok(Exit::Yield(at));
                    };
                    frame.take(at, option);
                    at + 1
                }
                exit => return Ok(exit),
            };
        }
    }

    /// Goes past where a frame has yielded, unless that is a choice or a command. Says if so.
    pub(in crate::simulate) fn pass(
        &mut self,
        (frame, at): At,
        Rounds(loops): &mut Rounds,
    ) -> Result<bool> {
        match (&frame.routine.code[at as usize], loops.last_mut()) {
            (Instruction::Choose(_) | Instruction::Command(..), _) => return Ok(false),
            (Instruction::Head { is_counted: false }, Some((head, rounds))) if *head == at => {
                // A witness is the same each time, and might keep it going.
                (*rounds, self.probing) = (*rounds + 1, false);
                admit_round(&self.machine.cx, frame, at, *rounds)?;
            }
            (Instruction::Head { is_counted: false }, _) => loops.push((at, 1)),
            (Instruction::Leave { head, .. }, Some((open, _))) if open == head => _ = loops.pop(),
            _ => {}
        }
        Ok(true)
    }

    /// Rolls the dice that a frame has asked for.
    #[inline]
    pub(in crate::simulate) fn answer(
        &mut self,
        frame: &mut Frame,
        question: &Question,
    ) -> Result<()> {
        for Wanted { register, kind, dice } in &question.rolls {
            frame[*register] = Slot::Value(if *kind == Kind::Sequence {
                let mut roll = self.faces(dice)?;
                self.machine.cx.codebook.sort(&mut roll, frame.call.library.settings.order);
                Value::sequence(roll)
            } else {
                Value::Number(self.total(Recipe::of(dice))?)
            });
        }
        Ok(())
    }
}
