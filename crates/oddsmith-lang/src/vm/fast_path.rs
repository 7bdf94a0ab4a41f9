//! The inner loop: instructions on numbers and sequences, with no allocation.

use oddsmith_dice::{Meter, Stop};

use super::Frame;
use super::registers::Registers;
use crate::ir::{Address, Instruction, Operands};
use crate::limits::MOST_MEMBERS;
use crate::value::Value;

/// Runs from `at` up to the first instruction that is not plain sailing, and gives its address.
/// `members` is room to build a sequence in.
pub(super) fn fast_path<P: Clone>(
    frame: &mut Frame<P>,
    mut at: Address,
    members: &mut Vec<i64>,
    meter: &Meter,
) -> Result<Address, Stop> {
    let (code, has_room) =
        (&frame.routine.code[..], frame.deepest_from(at) <= frame.library.settings.function_depth);
    let order = frame.library.settings.order;
    let mut registers = Registers(&mut frame.registers);
    loop {
        let next = at + 1;
        let after = match code[at as usize] {
            Instruction::Copy { to, from } => {
                registers.copy(from, to);
                Some(next)
            }
            Instruction::Check(register, _) => {
                (!matches!(registers.get(register), Value::Unset | Value::Stale)).then_some(next)
            }
            Instruction::Add(operands) => {
                registers.binary(operands, i64::checked_add).and(Some(next))
            }
            Instruction::Subtract(operands) => {
                registers.binary(operands, i64::checked_sub).and(Some(next))
            }
            Instruction::Binary(binary, operands) => registers
                .binary(operands, |left, right| binary.checked(left, right))
                .and(Some(next)),
            Instruction::Extreme(binary, operands) if has_room => registers
                .binary(operands, |left, right| binary.checked(left, right))
                .and(Some(next)),
            Instruction::Compare(comparison, Operands { to, left, right }) => {
                let count = registers.count(comparison, left, right);
                count.map(|count| registers.set(to, count)).and(Some(next))
            }
            Instruction::CompareUnless(comparison, Operands { left, right, .. }, target) => {
                registers
                    .count(comparison, left, right)
                    .map(|count| if count != 0 { next + 1 } else { target })
            }
            Instruction::Select(Operands { to, left, right }) => registers
                .select(left, right)
                .map(|picked| registers.set(to, picked))
                .and(Some(next)),
            Instruction::Operate(ref operate) => {
                registers.operate(operate, has_room, order, members).and(Some(next))
            }
            Instruction::Sequence { to, ref items } => {
                registers.gather(items, to, members).and(Some(next))
            }
            Instruction::Jump(target) => Some(target),
            Instruction::Unless(condition, target) => {
                registers.number(condition).map(|holds| if holds != 0 { next } else { target })
            }
            Instruction::EnterRange(lap, exit) => match registers.numbers(lap.counter, lap.bound) {
                Some((first, last)) if first > last => Some(exit),
                Some((first, last)) if last.abs_diff(first) < MOST_MEMBERS => {
                    registers.set(lap.variable, first);
                    Some(next)
                }
                _ => None,
            },
            Instruction::NextInRange(lap, body) => {
                match registers.numbers(lap.counter, lap.bound) {
                    Some((current, last)) if current < last => {
                        registers.set(lap.counter, current + 1);
                        registers.set(lap.variable, current + 1);
                        meter.spend((next - body) as usize)?;
                        Some(body)
                    }
                    _ => Some(next),
                }
            }
            Instruction::EnterSequence(lap, exit) => {
                registers.lap(lap, 0).map(|more| if more { next } else { exit })
            }
            Instruction::NextInSequence(lap, body) => {
                meter.spend((next - body) as usize)?;
                let more = registers.number(lap.counter).and_then(|done| registers.lap(lap, done));
                more.map(|more| if more { body } else { next })
            }
            Instruction::Call(ref site) if has_room => registers.enter(site).and(Some(next)),
            _ => None,
        };
        match after {
            Some(after) => at = after,
            None => return Ok(at),
        }
    }
}
