//! What a run puts off as terms, and doesn't guard.
//!
//! A graph grows with the product of the runs and the values that its guards have. So what is worked
//! out from hidden variables alone is a term. But each state works out every term that it meets, so
//! what is worked out from a roll as well is left to a guard.

use oddsmith_solve::Word;

use super::Tracing;
use super::terms::{Operands, Rule, inputs};
use crate::diagnostic::Result;
use crate::ir::{Address, Calculation, Instruction, Register};
use crate::ops::{Arithmetic, Kind};
use crate::solve::driver::Driver;
use crate::solve::precision::Precision;
use crate::vm::Slot;

impl<W: Precision> Tracing<'_, '_, '_, '_, W> {
    /// Makes a term of the instruction `at`, if that is an operation on numbers and sequences.
    pub(super) fn defer_operation(&mut self, at: Address) -> Result<Option<Word>> {
        let Instruction::Apply { operation, operands, to } = self.driver.instruction(at) else {
            return Ok(None);
        };
        let (frame, arithmetic) = (&self.driver.frame, operation.arithmetic());
        let is_dice = |it: &Register| frame[*it].kind() == Some(Kind::Dice);
        let takes_totals =
            !operation.is_call() && !matches!(arithmetic, Some(Arithmetic::Compare(_)) | None);
        // A number beside a whole roll is a face or a position, and so has few values.
        let picks_from_a_roll = !takes_totals
            && operands.iter().any(|it| matches!(frame[*it], Slot::Symbol(Kind::Number, _)))
            && self.has_a_roll(at, operands);
        if frame.routine.provenance[at as usize].pitfall.is_some()
            || operands.iter().any(is_dice)
            || picks_from_a_roll
        {
            return Ok(None);
        }
        let Driver { frame, machine, packer, .. } = self.driver;
        let word = |register: &Register| match &frame[*register] {
            Slot::Value(value) if takes_totals => {
                Ok(packer.word(&Slot::number(machine.cx.total(value)?)))
            }
            slot => Ok(packer.word(slot)),
        };
        let operands = operands.iter().map(word).collect::<Result<Operands>>()?;
        let term =
            self.trace.terms.applied(self.driver, (Rule::Apply(at), arithmetic), &operands)?;
        Ok(term.inspect(|term| self.driver.frame[*to] = self.driver.packer.slot(*term)))
    }

    /// Makes terms of all that a calculation will leave which is under way `at` an address, and gives
    /// its end. They join those that are `computed`.
    pub(super) fn defer_calculation(
        &mut self,
        at: Address,
        computed: &mut Operands,
    ) -> Result<Option<Address>> {
        let mut calculations = (0..).zip(self.driver.frame.routine.calculations());
        let Some((index, calculation)) = calculations.find(|(_, it)| self.may_defer(it, at)) else {
            return Ok(None);
        };
        let (operands, end) =
            (self.words(inputs(self.driver, calculation, at)), calculation.code.end);
        let (outputs, mut terms) = (self.driver.registers(end).iter().copied(), Vec::new());
        for output in outputs.filter(|it| calculation.written.contains(*it as usize)) {
            let rule = (Rule::Calculate(index, at, output), None);
            let Some(term) = self.trace.terms.applied(self.driver, rule, &operands)? else {
                return Ok(None);
            };
            terms.push((output, term));
        }
        for &(output, term) in &terms {
            self.driver.frame[output] = self.driver.packer.slot(term);
            computed.push(term);
        }
        Ok((!terms.is_empty()).then_some(end))
    }

    fn may_defer(&self, calculation: &Calculation, at: Address) -> bool {
        // As a term, a hidden variable would end the turn even where it is left as it was.
        let may_be_left = |hidden: &(Register, Word)| {
            calculation.code.len() > 1
                && calculation.written.contains(hidden.0 as usize)
                && self.is_unchanged(hidden)
        };
        calculation.code.contains(&at)
            && !self.has_a_roll(at, &inputs(self.driver, calculation, at))
            && !self.trace.hidden.iter().any(may_be_left)
    }

    fn has_a_roll(&self, at: Address, registers: &[Register]) -> bool {
        // A shorter one is more likely a list that is being built.
        let roll = |it: &Register| self.driver.layout.roll(self.driver.frame, at, *it);
        registers.iter().filter_map(roll).any(|dice| dice.len() > 1)
    }
}
