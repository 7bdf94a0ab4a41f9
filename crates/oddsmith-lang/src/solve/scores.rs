//! A game's rewards: what its scores, and at last its result, add to that result.

use oddsmith_solve::Reward;
use smallvec::smallvec;

use super::driver::Driver;
use super::packing::Words;
use super::precision::Precision;
use super::seats::Seats;
use super::situation::{Layout, Place};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Address, Register, Routine, Worth, scores};
use crate::ops::{Arithmetic, Change, Context, Value};
use crate::outcome::Codebook;
use crate::vm::Frame;

/// For each instruction, the registers that hold scores there.
#[derive(Default)]
pub(crate) struct Scores(Vec<Vec<(Register, Worth)>>);

impl Scores {
    /// As if a `routine` had none, so that they stay in its situations.
    pub(super) fn none(routine: &Routine) -> Self {
        Self(vec![Vec::new(); routine.code.len()])
    }

    pub(crate) fn of(frame: &Frame, layout: &Layout) -> Self {
        Self(scores(frame.routine, |it| layout.constant(frame, it)))
    }

    pub(super) fn at(&self, at: Address) -> impl Iterator<Item = Register> + Clone {
        self.0[at as usize].iter().map(|(register, _)| *register)
    }

    /// What they add to the result of a `frame` that has stopped `at`, unless some of that is still dice.
    pub(crate) fn total(
        &self,
        frame: &Frame,
        at: Address,
        book: &Codebook,
    ) -> Result<Option<Reward>> {
        let are_known = self.at(at).all(|it| frame[it].as_number().is_some());
        are_known.then(|| self.take(&mut frame.clone(), at, book)).transpose()
    }

    /// Takes them out of a frame that has stopped `at`, and gives what they add to its result.
    #[inline]
    pub(crate) fn take(
        &self,
        frame: &mut Frame,
        at: Address,
        codebook: &Codebook,
    ) -> Result<Reward> {
        let mut sum = 0;
        for &(register, Worth { factor, field }) in &self.0[at as usize] {
            let score = frame[register].as_number().filter(|it| *it != 0 && !codebook.is_name(*it));
            let Some(mut score) = score else { continue };
            frame[register].set(0);
            score = match factor {
                0 => 0,
                1 => score,
                _ => Arithmetic::Multiply.of_any(codebook, score, factor)?,
            };
            if let Some(field) = field {
                score = Change::Wrap(field).of(codebook, score)?;
            }
            sum = if sum == 0 { score } else { Arithmetic::Add.of_any(codebook, sum, score)? };
        }
        Ok(sum)
    }
}

/// A result is all reward, so every run ends in the same state. One that is dice has yet to be rolled.
pub(super) fn ending<W: Precision>(
    driver: &mut Driver<W>,
    result: Option<Value>,
) -> Result<(Words, Reward)> {
    let (frame, cx) = (&*driver.frame, &driver.machine.cx);
    Ok(match admit_ending(result, (frame, &driver.seats), cx)? {
        Value::Dice(dice) if dice.is_not_given() => {
            (smallvec![Place { at: Place::LEFT_OUT, cut: frame.cut }.word()], 0)
        }
        Value::Number(reward) => (driver.pack_ending(None), reward),
        dice => (driver.pack_ending(Some(dice)), 0),
    })
}

/// Checks the `result` of a game, and gives it as dice or as one outcome.
#[inline]
pub(crate) fn admit_ending(
    result: Option<Value>,
    (frame, seats): (&Frame, &Seats),
    cx: &Context,
) -> Result<Value> {
    let (message, help, span) = match result {
        None => (
            "some run of this function ends without a result, so no play is best",
            "end it with a `result: …` that says what that is worth",
            frame.routine.name,
        ),
        Some(Value::Dice(dice)) if !dice.is_empty() || dice.is_not_given() => {
            return Ok(Value::Dice(dice));
        }
        Some(Value::Dice(_)) if frame.cut.is_so() => (
            "a run is cut short at the maximum function depth here, so no play is best",
            "repeat with `while`, or raise it with `set \"maximum function depth\" to …`",
            cx.span,
        ),
        Some(Value::Dice(_)) => (
            "this leaves a run out, which a function that chooses can't do",
            "give that run a `result: …`; to start from only some runs, write `given` before the first choice",
            cx.span,
        ),
        Some(outcome) => {
            let reward = cx.total(&outcome)?;
            match frame.routine.has_players {
                true => seats.admit(reward, frame)?,
                false => admit_result(reward, frame, &cx.codebook)?,
            }
            return Ok(Value::Number(reward));
        }
    };
    Err(Diagnostic::error(message).at(span).with_help(help))
}

pub(super) fn admit_result(outcome: i64, frame: &Frame, codebook: &Codebook) -> Result<()> {
    if !codebook.is_name(outcome) {
        return Ok(());
    }
    let name = codebook.outcome(outcome);
    Err(Diagnostic::error(format!("this function plays for its mean result, and the name {name:#} has none"))
        .at(frame.routine.name)
        .with_help(format!(
            "give a number, such as 1 for a win; to keep the name, write `result: (worth: 1, how: {name:#})`;\n\
             if it is the winner's, seat the `players`"
        )))
}
