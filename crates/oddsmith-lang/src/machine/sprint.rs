//! The inner loop: instructions on numbers and sequences, with no allocation.

use oddsmith_dice::{Meter, Stop};

use super::{Frame, Hidden};
use crate::builtin::{Builtin, matches};
use crate::compile::{Address, CallSite, Instruction, Loop, Operands, Operate, Register};
use crate::limits::MOST_MEMBERS;
use crate::operator::{Comparison, Operation, Test};
use crate::syntax::Kind;
use crate::value::Value::{self, Number, Sequence};
use crate::value::member;

/// Sequences longer than this are left to the general step, which counts their cost.
const SHORT: usize = 1000;

/// Runs from `at` up to the first instruction that is not plain sailing, and gives its address.
pub(super) fn sprint<P: Clone>(
    frame: &mut Frame<P>,
    mut at: Address,
    meter: &Meter,
) -> Result<Address, Stop> {
    let (code, has_room) = (&frame.routine.code[..], frame.has_room());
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
            Instruction::Select(Operands { to, left, right }) => {
                match (registers.get(left), registers.get(right)) {
                    (Number(position), Sequence(members)) => {
                        registers.set(to, member(members, *position));
                        Some(next)
                    }
                    _ => None,
                }
            }
            Instruction::Operate(ref operate) => registers
                .read(operate, has_room)
                .map(|number| registers.set(operate.to, number))
                .and(Some(next)),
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

/// Each method that gives `None` has changed nothing.
struct Registers<'a, P>(&'a mut [Value<P>]);

impl<P: Clone> Registers<'_, P> {
    #[inline(always)]
    fn get(&self, register: Register) -> &Value<P> {
        &self.0[register as usize]
    }

    #[inline(always)]
    fn number(&self, register: Register) -> Option<i64> {
        if let Number(number) = self.get(register) { Some(*number) } else { None }
    }

    #[inline(always)]
    fn numbers(&self, left: Register, right: Register) -> Option<(i64, i64)> {
        Some((self.number(left)?, self.number(right)?))
    }

    #[inline(always)]
    fn short(&self, register: Register) -> Option<&[i64]> {
        self.get(register).members().filter(|members| members.len() <= SHORT)
    }

    #[inline(always)]
    fn set(&mut self, register: Register, number: i64) {
        match &mut self.0[register as usize] {
            Number(old) => *old = number,
            other => replace(other, Number(number)),
        }
    }

    #[inline(always)]
    fn copy(&mut self, from: Register, to: Register) {
        match self.get(from) {
            Number(number) => self.set(to, *number),
            other => {
                let value = other.clone();
                replace(&mut self.0[to as usize], value);
            }
        }
    }

    #[inline(always)]
    fn binary(&mut self, operands: Operands, rule: impl Fn(i64, i64) -> Option<i64>) -> Option<()> {
        let (left, right) = self.numbers(operands.left, operands.right)?;
        self.set(operands.to, rule(left, right)?);
        Some(())
    }

    #[inline(always)]
    fn count(&self, comparison: Comparison, left: Register, right: Register) -> Option<i64> {
        match (self.get(left), self.get(right)) {
            (Number(left), Number(right)) => Some(comparison.holds(*left, *right).into()),
            (_, Number(right)) => Some(Test(comparison, *right).count(self.short(left)?)),
            (Number(left), _) => Some(Test(comparison.flipped(), *left).count(self.short(right)?)),
            _ => None,
        }
    }

    /// The operations that only read a number off their operands.
    #[inline(never)]
    fn read(&self, operate: &Operate, has_room: bool) -> Option<i64> {
        match (operate.operation, &operate.operands[..]) {
            (Operation::Length, [of]) => match self.get(*of) {
                Sequence(members) => Some(members.len() as i64),
                _ => None,
            },
            (Operation::Not, [of]) => Some((self.number(*of)? == 0).into()),
            (Operation::Negate, [of]) => self.number(*of)?.checked_neg(),
            (Operation::Builtin(Builtin::Count), [values, roll]) if has_room => {
                Some(matches(self.short(*values)?, self.short(*roll)?))
            }
            (Operation::Builtin(Builtin::Contains), [roll, face]) if has_room => {
                Some(self.short(*roll)?.contains(&self.number(*face)?).into())
            }
            _ => None,
        }
    }

    /// Starts a loop's next lap after so many are `done`, and says if there is one.
    #[inline(always)]
    fn lap(&mut self, lap: Loop, done: i64) -> Option<bool> {
        let Sequence(members) = self.get(lap.bound) else { return None };
        let Some(&member) = members.get(done as usize) else { return Some(false) };
        self.set(lap.counter, done + 1);
        self.set(lap.variable, member);
        Some(true)
    }

    /// Enters a helper that is written out in place, if its arguments suit it as they are.
    #[inline(never)]
    fn enter(&mut self, site: &CallSite) -> Option<()> {
        let parameters = site.inlined.as_ref()?;
        let suits = |(kind, argument): (&Kind, &Register)| {
            matches!(
                (kind, self.get(*argument)),
                (Kind::Any, _)
                    | (Kind::Number, Number(_) | Value::Hidden(Hidden::Pending(_)))
                    | (
                        Kind::Sequence,
                        Sequence(_) | Value::Hidden(Hidden::Roll { .. } | Hidden::Summed { .. })
                    )
                    | (Kind::Dice, Value::Dice(_))
            )
        };
        site.kinds.iter().zip(&site.inputs).all(suits).then(|| {
            site.inputs.iter().zip(parameters).for_each(|(from, to)| self.copy(*from, *to));
        })
    }
}

/// Kept out of the loop, as the old value may need freeing.
#[inline(never)]
fn replace<P>(register: &mut Value<P>, value: Value<P>) {
    *register = value;
}
