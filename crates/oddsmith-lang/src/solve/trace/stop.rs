//! Where a turn ends.
//!
//! No other state can share a situation with it while every hidden variable is there unchanged, so
//! up to then nothing is solved twice. But each way out is a state for each state. So in a game the
//! turn goes on while it is *wide*, with a roll still to be read, and ends before it gets wide again.

use oddsmith_solve::{Reward, Word};

use super::graph::Registers;
use super::{Scope, Tracing, is_implied};
use crate::diagnostic::Result;
use crate::ir::{Address, Instruction, Register};
use crate::ops::Kind;
use crate::solve::driver::Driver;
use crate::solve::precision::Precision;
use crate::solve::situation::Place;
use crate::vm::Slot;

/// Dice that can fall in so many ways make a turn wide enough to start one.
const MANY_WAYS: u64 = 50;

impl<W: Precision> Tracing<'_, '_, '_, '_, W> {
    /// The node of a frame that is `at` a question or a loop's head. A turn may go on past a head.
    pub(super) fn stop(&mut self, at: Address) -> Result<Option<u32>> {
        let (is_wide, instruction) = (self.is_wide(at), self.driver.instruction(at));
        let changed = self.changed(at);
        let ends = self.ends(at, &changed, is_wide)?;
        // A wide turn carries its scores along, but not round a loop that may add to them for ever.
        if ends || !is_wide || matches!(instruction, Instruction::Head { is_counted: false }) {
            if let Some(node) = self.settle_scores(at) {
                return Ok(Some(node));
            }
            let reward = self.take_scores(at)?;
            if ends || reward != 0 {
                return Ok(Some(self.exit(at, reward)));
            }
        }
        self.trace.graph.changed.extend(changed.into_iter().map(|register| register as usize));

        // Runs with different terms never meet, though those may have the same value. But a sequence
        // has many values, so it is settled only where runs that have parted go on to roll.
        let (terms, is_choice) = (&self.trace.terms, matches!(instruction, Instruction::Choose(_)));
        let parts = |register: &Register| match &self.driver.frame[*register] {
            Slot::Symbol(..) if instruction.seat() == Some(*register) => true,
            slot if slot.kind() == Some(Kind::Number) => terms.is_derived(slot),
            slot => terms.is_late(slot) && !is_choice,
        };
        let settled =
            self.settle(at, self.driver.registers(at).iter().copied().filter(parts).collect());
        if settled.is_some() || matches!(instruction, Instruction::Head { .. }) {
            return Ok(settled);
        }
        self.trace.graph.choices.extend(is_choice.then_some(at as usize));
        self.question(at).map(Some)
    }

    fn is_wide(&self, at: Address) -> bool {
        let Driver { layout, frame, .. } = &self.driver;
        let is_roll = |&it: &Register| {
            layout.roll(frame, at, it).is_some() && !is_implied(frame.routine, at, it)
        };
        self.trace.round.contains(&at) && self.driver.registers(at).iter().any(is_roll)
    }

    /// The hidden registers that have changed, or that are no longer live.
    fn changed(&self, at: Address) -> Registers {
        let lasts = |it: &(Register, Word)| {
            self.is_unchanged(it) && self.driver.registers(at).contains(&it.0)
        };
        self.trace.hidden.iter().filter(|it| !lasts(it)).map(|(register, _)| *register).collect()
    }

    fn ends(&mut self, at: Address, changed: &[Register], is_wide: bool) -> Result<bool> {
        // A sequence has too many values to go on with each.
        let is_sequence = |it: Register| {
            self.driver.registers(at).contains(&it)
                && self.driver.frame[it].kind() != Some(Kind::Number)
        };
        if changed.iter().any(|it| !is_wide || is_sequence(*it))
            || at == Place::of(&self.trace.root).at && self.driver.pack(at) == self.trace.root
        {
            return Ok(true);
        }
        Ok(match *self.driver.instruction(at) {
            Instruction::Roll(_) => self.outcomes(at)?.is_none_or(|(question, outcomes)| {
                let widens =
                    question.rolls[0].kind == Kind::Sequence && outcomes.count() >= MANY_WAYS;
                widens && !is_wide && !self.trace.terms.is_early && self.trace.round.contains(&at)
            }),
            // In a round, an inner `while` is a chain of its own.
            Instruction::Head { is_counted } => {
                self.scope.head().is_some_and(|head| head == at || !is_counted)
            }
            Instruction::Show { .. } | Instruction::Seat(_) => true,
            _ => false,
        })
    }

    fn settle_scores(&mut self, at: Address) -> Option<u32> {
        let Scope::Game(scores) = self.scope else { return None };
        let unknown = scores.at(at).filter(|it| matches!(self.driver.frame[*it], Slot::Symbol(..)));
        self.settle(at, unknown.collect())
    }

    pub(super) fn take_scores(&mut self, at: Address) -> Result<Reward> {
        let Scope::Game(scores) = self.scope else { return Ok(0) };
        scores.take(self.driver.frame, at, &self.driver.machine.cx.codebook)
    }
}
