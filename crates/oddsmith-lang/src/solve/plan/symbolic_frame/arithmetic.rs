//! Arithmetic on two unknown numbers that nothing else reads, which is that of their dice.
//!
//! The result is one new unknown, so a run goes on once for each sum and not for each pair.

use super::{Ask, Halt, SymbolicFrame};
use crate::ir::{Address, Instruction, Register};
use crate::ops::{Kind, Value};
use crate::solve::plan::symbols::Symbol;
use crate::solve::situation::Timestamp;
use crate::vm::{Machine, Wanted};

/// With fewer outcomes, the pairs cost less than starting the plan again does.
const FEWEST_OUTCOMES: usize = 16;
/// No more are made once a plan has so many unknowns.
const MOST_UNKNOWNS: usize = 16;

impl SymbolicFrame<'_> {
    /// Carries out the instruction `at`, if it is such arithmetic. Says if it was.
    pub(super) fn combine_unknowns(
        &mut self,
        machine: &mut Machine,
        at: Address,
    ) -> Result<bool, Halt> {
        let Instruction::Apply { operation, operands, to } = &self.frame.routine.code[at as usize]
        else {
            return Ok(false);
        };
        let (&[left, right], Some(_), false) =
            (&operands[..], operation.arithmetic(), operation.is_call())
        else {
            return Ok(false);
        };
        let Some((left, right)) = self
            .last_read(left, at, *to)
            .zip(self.last_read(right, at, *to))
            .filter(|(a, b)| a != b)
        else {
            return Ok(false);
        };
        let [left, right] =
            [left, right].map(|unknown| Value::Dice(self.asks[unknown].wanted.dice.clone()));
        let dice = match operation.apply(&mut machine.cx, &[&left, &right]) {
            Ok(Value::Dice(dice)) if machine.cx.overlooks_cut(&dice) => dice,
            Err(fault) if fault.is_stop() => return Err(fault.into()),
            _ => return Ok(false),
        };
        let wanted = Wanted { register: *to, kind: Kind::Number, dice };
        let ask = Ask { time: Timestamp::of(&self.frame, at), wanted, is_derived: true };
        if self.asks.len() >= MOST_UNKNOWNS && !self.asks.contains(&ask) {
            return Ok(false);
        }
        self.stand_in_for(ask).and(Ok(true))
    }

    /// The unknown number that a register holds, if only the instruction `at` is still to read it.
    fn last_read(&self, register: Register, at: Address, to: Register) -> Option<usize> {
        let symbol @ Symbol::Pending(query, 0) = self.symbols.get(&self.frame[register])? else {
            return None;
        };
        let unknown = usize::from(self.symbols[query].unknown);
        let is_last = self.live_symbols(at + 1).all(|(it, other)| it == to || other != symbol);
        (is_last && self.outcomes[unknown] >= FEWEST_OUTCOMES).then_some(unknown)
    }
}
