//! What the inner loop can do to a frame's registers.

use oddsmith_dice::Order;

use super::Hidden;
use crate::builtin::{Builtin, matches};
use crate::ir::{CallSite, Loop, Operands, Operate, Register};
use crate::operator::{Comparison, Operation, Test};
use crate::syntax::{Item, Kind};
use crate::value::Value::{self, Number, Sequence};
use crate::value::{member, pick};

/// Sequences longer than this are left to the general step, which counts their cost.
const SHORT: usize = 256;

/// Each method that gives `None` has changed nothing.
pub(super) struct Registers<'a, P>(pub(super) &'a mut [Value<P>]);

impl<P: Clone> Registers<'_, P> {
    #[inline(always)]
    pub(super) fn get(&self, register: Register) -> &Value<P> {
        &self.0[register as usize]
    }

    #[inline(always)]
    pub(super) fn number(&self, register: Register) -> Option<i64> {
        if let Number(number) = self.get(register) { Some(*number) } else { None }
    }

    #[inline(always)]
    pub(super) fn numbers(&self, left: Register, right: Register) -> Option<(i64, i64)> {
        Some((self.number(left)?, self.number(right)?))
    }

    #[inline(always)]
    fn short(&self, register: Register) -> Option<&[i64]> {
        self.get(register).members().filter(|members| members.len() <= SHORT)
    }

    #[inline(always)]
    pub(super) fn set(&mut self, register: Register, number: i64) {
        match &mut self.0[register as usize] {
            Number(old) => *old = number,
            other => replace(other, Number(number)),
        }
    }

    #[inline(always)]
    pub(super) fn copy(&mut self, from: Register, to: Register) {
        match self.get(from) {
            Number(number) => self.set(to, *number),
            other => {
                let value = other.clone();
                replace(&mut self.0[to as usize], value);
            }
        }
    }

    #[inline(always)]
    pub(super) fn binary(
        &mut self,
        operands: Operands,
        rule: impl Fn(i64, i64) -> Option<i64>,
    ) -> Option<()> {
        let (left, right) = self.numbers(operands.left, operands.right)?;
        self.set(operands.to, rule(left, right)?);
        Some(())
    }

    #[inline(always)]
    pub(super) fn count(
        &self,
        comparison: Comparison,
        left: Register,
        right: Register,
    ) -> Option<i64> {
        match (self.get(left), self.get(right)) {
            (Number(left), Number(right)) => Some(comparison.holds(*left, *right).into()),
            (_, Number(right)) => Some(Test(comparison, *right).count(self.short(left)?)),
            (Number(left), _) => Some(Test(comparison.flipped(), *left).count(self.short(right)?)),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn select(&self, positions: Register, from: Register) -> Option<i64> {
        match (self.get(positions), self.get(from)) {
            (Number(position), Sequence(members)) => Some(member(members, *position)),
            (_, Sequence(members)) => pick(members, self.short(positions)?).ok(),
            _ => None,
        }
    }

    /// The less common operations. A sequence is put together in `members`.
    #[inline(never)]
    pub(super) fn operate(
        &mut self,
        operate: &Operate,
        has_room: bool,
        order: Order,
        members: &mut Vec<i64>,
    ) -> Option<()> {
        let number = match (operate.operation, &operate.operands[..]) {
            (Operation::Length, [of]) if let Sequence(members) = self.get(*of) => {
                members.len() as i64
            }
            (Operation::Not, [of]) => (self.number(*of)? == 0).into(),
            (Operation::Negate, [of]) => self.number(*of)?.checked_neg()?,
            (Operation::Builtin(builtin), operands) if has_room => match (builtin, operands) {
                (Builtin::Absolute, [of]) => self.number(*of)?.checked_abs()?,
                (Builtin::Count, [values, roll]) => {
                    matches(self.short(*values)?, self.short(*roll)?)
                }
                (Builtin::Contains, [roll, face]) => {
                    self.short(*roll)?.contains(&self.number(*face)?).into()
                }
                (Builtin::Sort | Builtin::Reverse, [of]) => {
                    self.short(*of).filter(|members| !members.is_empty())?.clone_into(members);
                    if builtin == Builtin::Sort {
                        order.sort(members)
                    } else {
                        members.reverse()
                    }
                    self.0[operate.to as usize].refill(members);
                    return Some(());
                }
                _ => return None,
            },
            _ => return None,
        };
        self.set(operate.to, number);
        Some(())
    }

    /// Puts a short sequence without repeats together in `members`, and copies it `to` a register.
    #[inline(never)]
    pub(super) fn gather(
        &mut self,
        items: &[Item<Register>],
        to: Register,
        members: &mut Vec<i64>,
    ) -> Option<()> {
        members.clear();
        for item in items {
            match *item {
                _ if members.len() > SHORT => return None,
                Item { first, last: None, repeat: None } => {
                    members.extend(self.short(first)?.iter().copied())
                }
                Item { first, last: Some(last), repeat: None } => {
                    let (first, last) = self
                        .numbers(first, last)
                        .filter(|(first, last)| first.abs_diff(*last) < SHORT as u64)?;
                    members.extend(first..=last);
                }
                _ => return None,
            }
        }
        self.0[to as usize].refill(members);
        Some(())
    }

    /// Starts a loop's next lap after so many are `done`, and says if there is one.
    #[inline(always)]
    pub(super) fn lap(&mut self, lap: Loop, done: i64) -> Option<bool> {
        let Sequence(members) = self.get(lap.bound) else { return None };
        let Some(&member) = members.get(done as usize) else { return Some(false) };
        self.set(lap.counter, done + 1);
        self.set(lap.variable, member);
        Some(true)
    }

    /// Enters a helper that is written out in place, if its arguments suit it as they are.
    #[inline(never)]
    pub(super) fn enter(&mut self, site: &CallSite) -> Option<()> {
        let parameters = site.inlined.as_ref().filter(|_| site.again.is_none())?;
        let suits = |(kind, argument): (&Kind, &Register)| {
            matches!(
                (kind, self.get(*argument)),
                (Kind::Any, _)
                    | (Kind::Number, Number(_) | Value::Hidden(Hidden::Pending(..)))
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
