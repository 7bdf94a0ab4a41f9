//! The inner loop: a short cut for the commonest instructions, on numbers and short sequences.
//!
//! It has no rules of its own. Whatever it can't do at once, it leaves to `Machine::step`.

use oddsmith_dice::{Meter, Stop};

use super::frame::next_lap;
use super::{Frame, Slot};
use crate::ir::{Address, Instruction, Loop, Register};
use crate::ops::{Arithmetic, Comparison, Value, member, pick};

/// Longer sequences are left to the general step, which counts their cost.
const SHORT: usize = 256;

/// An instruction, decoded ahead so that one jump finds it.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(super) enum Opcode {
    Copy {
        to: Register,
        from: Register,
    },
    Check(Register),
    Add(Operands),
    Subtract(Operands),
    Compare(Comparison, Operands),
    /// A comparison, and the `Unless` after it that tests it.
    CompareUnless(Comparison, Operands, Address),
    Operator(Arithmetic, Operands),
    Builtin(Arithmetic, Operands),
    Select(Operands),
    Jump(Address),
    Unless(Register, Address),
    Next(Loop, Address),
    General,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Operands {
    to: Register,
    left: Register,
    right: Register,
}

impl Opcode {
    /// The opcode for the first of these instructions.
    pub(super) fn of(code: &[Instruction]) -> Self {
        match code[0] {
            Instruction::Copy { to, from } => Self::Copy { to, from },
            Instruction::Check(register, _) => Self::Check(register),
            Instruction::Apply { ref operation, ref operands, to }
                if let [left, right] = operands[..] =>
            {
                let operands = Operands { to, left, right };
                match (operation.arithmetic(), &code[1]) {
                    (Some(rule), _) if operation.is_call() => Self::Builtin(rule, operands),
                    (Some(Arithmetic::Add), _) => Self::Add(operands),
                    (Some(Arithmetic::Subtract), _) => Self::Subtract(operands),
                    (
                        Some(Arithmetic::Compare(how)),
                        &Instruction::Unless { condition, target, .. },
                    ) if condition == to => Self::CompareUnless(how, operands, target),
                    (Some(Arithmetic::Compare(how)), _) => Self::Compare(how, operands),
                    (Some(rule), _) => Self::Operator(rule, operands),
                    (None, _) if operation.is_named("@") => Self::Select(operands),
                    (None, _) => Self::General,
                }
            }
            Instruction::Jump(target) => Self::Jump(target),
            Instruction::Unless { condition, target, .. } => Self::Unless(condition, target),
            Instruction::Next(lap, body) => Self::Next(lap, body),
            _ => Self::General,
        }
    }
}

/// Runs from `at` up to the first instruction that needs the general step, and gives its address.
pub(super) fn run(frame: &mut Frame, mut at: Address, meter: &Meter) -> Result<Address, Stop> {
    let has_room = frame.deepest_from(at) <= frame.call.library.settings.function_depth;
    let (opcodes, slots) = (frame.opcodes, &mut frame.slots[..]);
    loop {
        let next = at + 1;
        let after = match opcodes[at as usize] {
            Opcode::Copy { to, from } => {
                match slots[from as usize] {
                    Slot::Value(Value::Number(number)) => slots[to as usize].set(number),
                    ref other => {
                        let copy = other.clone();
                        slots[to as usize].replace(copy);
                    }
                }
                Some(next)
            }
            Opcode::Check(register) => slots[register as usize].kind().and(Some(next)),
            Opcode::Add(it) => it.arithmetic(slots, Arithmetic::Add).and(Some(next)),
            Opcode::Subtract(it) => it.arithmetic(slots, Arithmetic::Subtract).and(Some(next)),
            Opcode::Operator(rule, it) => it.arithmetic(slots, rule).and(Some(next)),
            Opcode::Builtin(rule, it) if has_room => it.arithmetic(slots, rule).and(Some(next)),
            Opcode::Compare(how, it) => it.compare(slots, how).and(Some(next)),
            Opcode::CompareUnless(how, it, target) => {
                it.compare(slots, how).map(|holds| if holds != 0 { next + 1 } else { target })
            }
            Opcode::Select(it) => it.select(slots).and(Some(next)),
            Opcode::Jump(target) => Some(target),
            Opcode::Unless(condition, target) => slots[condition as usize]
                .as_number()
                .map(|holds| if holds != 0 { next } else { target }),
            Opcode::Next(lap, body) => {
                meter.spend((next - body) as usize)?;
                next_lap(slots, lap).map(|more| if more { body } else { next })
            }
            Opcode::Builtin(..) | Opcode::General => None,
        };
        match after {
            Some(after) => at = after,
            None => return Ok(at),
        }
    }
}

/// Each of these stores its result and gives it, or else changes nothing.
impl Operands {
    #[inline(always)]
    fn apply(self, slots: &mut [Slot], rule: impl Fn(&Slot, &Slot) -> Option<i64>) -> Option<i64> {
        let result = rule(&slots[self.left as usize], &slots[self.right as usize])?;
        slots[self.to as usize].set(result);
        Some(result)
    }

    #[inline(always)]
    fn arithmetic(self, slots: &mut [Slot], rule: Arithmetic) -> Option<i64> {
        self.apply(slots, |left, right| rule.of(left.as_number()?, right.as_number()?).ok())
    }

    #[inline(always)]
    fn compare(self, slots: &mut [Slot], how: Comparison) -> Option<i64> {
        self.arithmetic(slots, Arithmetic::Compare(how))
            .or_else(|| self.apply(slots, |left, right| how.of(short(left)?, short(right)?)))
    }

    #[inline(always)]
    fn select(self, slots: &mut [Slot]) -> Option<i64> {
        self.apply(slots, |positions, from| match (positions.as_number(), from.value()?) {
            (Some(position), Value::Sequence(members)) => Some(member(members, position)),
            (None, Value::Sequence(members)) => pick(members, short(positions)?.members()?).ok(),
            _ => None,
        })
    }
}

#[inline(always)]
fn short(slot: &Slot) -> Option<&Value> {
    slot.value().filter(|value| value.members().is_some_and(|members| members.len() <= SHORT))
}
