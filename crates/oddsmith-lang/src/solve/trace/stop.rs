//! Where a turn ends.
//!
//! No other state can share a situation with it while every hidden variable is there unchanged, so
//! up to then nothing is solved twice. But each way out is a state for each state. So in a game the
//! turn goes on while it is *wide*, with a roll still to be read, and ends before it gets wide again.

use oddsmith_solve::{Reward, Word};

use super::{Scope, Tracing};
use crate::diagnostic::Result;
use crate::ir::{Address, Instruction, Register};
use crate::ops::Kind;
use crate::solve::precision::Precision;
use crate::solve::situation::Place;
use crate::vm::Slot;

/// Dice that can fall in so many ways make a turn wide enough to start one.
const MANY_WAYS: u64 = 50;

impl<W: Precision> Tracing<'_, '_, '_, '_, W> {
    /// The node of a frame that is `at` a question or a loop's head. A turn may go on past a head.
    pub(super) fn stop(&mut self, at: Address) -> Result<Option<u32>> {
        let (live, instruction) = (self.driver.registers(at), self.driver.instruction(at));
        let is_roll = |it: &Register| self.driver.layout.roll(self.driver.frame, at, *it).is_some();
        let is_in_round = self.trace.round.contains(&at);
        let is_wide = is_in_round && live.iter().any(is_roll);
        let must_end = match instruction {
            Instruction::Roll(_) => self.outcomes(at)?.is_none_or(|(question, outcomes)| {
                let widens =
                    question.rolls[0].kind == Kind::Sequence && outcomes.count() >= MANY_WAYS;
                widens && is_in_round && !is_wide && !self.trace.terms.is_early
            }),
            // In a round, an inner `while` is a chain of its own.
            Instruction::Head { is_counted } => {
                self.scope.head().is_some_and(|head| head == at || !is_counted)
            }
            _ => false,
        } || at == Place::of(&self.trace.root).at
            && self.driver.pack(at) == self.trace.root;

        let lasts = |it: &(Register, Word)| self.is_unchanged(it) && live.contains(&it.0);
        let changed =
            Vec::from_iter(self.trace.hidden.iter().filter(|it| !lasts(it)).map(|it| it.0));
        // A sequence has too many values to go on with each.
        let is_sequence = |it: &Register| {
            live.contains(it) && self.driver.frame[*it].kind() != Some(Kind::Number)
        };
        if must_end || !is_wide || changed.iter().any(is_sequence) {
            if let Some(node) = self.settle_scores(at) {
                return Ok(Some(node));
            }
            let reward = self.take_scores(at)?;
            if must_end || reward != 0 || !changed.is_empty() {
                return Ok(Some(self.exit(at, reward)));
            }
        }
        self.trace.graph.changed.extend(changed.into_iter().map(|it| it as usize));

        // Runs with different terms never meet, though those may have the same value. That matters
        // less than the many values of a sequence, unless they have parted and are to roll.
        let parts = |register: &Register| match &self.driver.frame[*register] {
            slot if slot.kind() == Some(Kind::Number) => self.trace.terms.is_derived(slot),
            slot => {
                self.trace.terms.is_late(slot) && !matches!(instruction, Instruction::Choose(_))
            }
        };
        match (self.settle(at, live.iter().copied().filter(parts).collect()), instruction) {
            (node @ Some(_), _) | (node, Instruction::Head { .. }) => return Ok(node),
            (None, Instruction::Choose(_)) => self.trace.graph.choices.grow_and_insert(at as usize),
            (None, _) => {}
        }
        self.question(at)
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
