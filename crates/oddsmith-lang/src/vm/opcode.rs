//! Instructions as the inner loop takes them: decoded ahead, so that one jump finds each.

use crate::ir::{Address, Expected, Instruction, Loop, Register};
use crate::ops::piece::Role;
use crate::ops::{Arithmetic, Comparison, Kind, Operation, chance};

/// `Apply` is any operation without an opcode of its own, and `General` any such instruction.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(super) enum Opcode {
    Copy {
        to: Register,
        from: Register,
    },
    Check(Register),
    CheckFit(Register, Role),
    Add(Operands),
    Subtract(Operands),
    Compare(Comparison, Operands),
    CompareUnless(Comparison, Operands, Address),
    Operator(Operands, Arithmetic),
    Builtin(Operands, Arithmetic),
    Checked(Operands, Arithmetic),
    CheckedUnless(Register, Address),
    Select(Operands),
    Length {
        to: Register,
        of: Register,
    },
    Apply {
        is_call: bool,
    },
    Jump(Address),
    Unless(Register, Address),
    EnterRange(Loop, Address),
    Next(Loop, Address),
    Round(Register),
    EnterCall,
    /// The three instructions of `roll NdS`, by N, S and where the total goes.
    RollDice(Operands),
    Head,
    Choose,
    General,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Operands {
    pub(super) to: Register,
    pub(super) left: Register,
    pub(super) right: Register,
}

impl Opcode {
    /// The opcode for the first of these instructions.
    pub(super) fn of(code: &[Instruction]) -> Self {
        match code[0] {
            Instruction::Copy { to, from } => Self::Copy { to, from },
            Instruction::Check(register, Expected::Assigned(_)) => Self::Check(register),
            Instruction::Check(register, Expected::Fit(role)) => Self::CheckFit(register, role),
            Instruction::Apply { operation: Operation::Put(_), .. } => Self::General,
            Instruction::Apply { ref operation, ref operands, to } => {
                let is_call = operation.is_call();
                let (left, right) = match operands[..] {
                    [left, right] => (left, right),
                    [of] if operation.is_named("#") => return Self::Length { to, of },
                    _ => return Self::Apply { is_call },
                };
                let operands = Operands { to, left, right };
                if let [
                    _,
                    Instruction::Apply { operation: check, operands: dice, to: total },
                    Instruction::Roll(rolls),
                    ..,
                ] = code
                    && operation.is_named("d")
                    && check.is_named(chance::ROLL.name)
                    && (&dice[..], &rolls[..]) == (&[to], &[(*total, Kind::Number)])
                {
                    return Self::RollDice(Operands { to: *total, ..operands });
                }
                match operation.arithmetic() {
                    Some(Arithmetic::Exact(_)) => Self::Apply { is_call },
                    Some(rule) if is_call => Self::Builtin(operands, rule),
                    Some(Arithmetic::Add) => Self::Add(operands),
                    Some(Arithmetic::Subtract) => Self::Subtract(operands),
                    Some(Arithmetic::Compare(how)) => Self::comparison(how, operands, &code[1]),
                    Some(rule) => Self::Operator(operands, rule),
                    None if operation.is_named("@") => Self::Select(operands),
                    None => Self::Apply { is_call },
                }
            }
            Instruction::Jump(target) => Self::Jump(target),
            Instruction::Unless { condition, target, .. } => Self::Unless(condition, target),
            Instruction::EnterRange(lap, exit) => Self::EnterRange(lap, exit),
            Instruction::Next(lap, body) => Self::Next(lap, body),
            Instruction::Round(counter) => Self::Round(counter),
            Instruction::Head { is_counted: false } => Self::Head,
            Instruction::Choose(_) => Self::Choose,
            // A tail call goes deeper with each lap, which only the general step follows.
            Instruction::Call(ref site)
                if site.inlined.as_ref().is_some_and(|it| it.counter.is_none()) =>
            {
                Self::EnterCall
            }
            _ => Self::General,
        }
    }

    /// The same in a program with names or records, whose codes must not be taken for numbers.
    pub(super) fn among_codes(code: &[Instruction]) -> Self {
        match Self::of(code) {
            Self::Add(operands) => Self::Checked(operands, Arithmetic::Add),
            Self::Subtract(operands) => Self::Checked(operands, Arithmetic::Subtract),
            Self::Operator(operands, rule) => Self::Checked(operands, rule),
            Self::Compare(how, operands) | Self::CompareUnless(how, operands, _)
                if how.needs_order() =>
            {
                Self::Checked(operands, Arithmetic::Compare(how))
            }
            Self::Unless(condition, target) => Self::CheckedUnless(condition, target),
            Self::Builtin(..) => Self::Apply { is_call: true },
            Self::Select(_) => Self::Apply { is_call: false },
            same @ (Self::Copy { .. }
            | Self::Check(_)
            | Self::CheckFit(..)
            | Self::Compare(..)
            | Self::CompareUnless(..)
            | Self::Checked(..)
            | Self::CheckedUnless(..)
            | Self::Length { .. }
            | Self::Apply { .. }
            | Self::Jump(_)
            | Self::EnterRange(..)
            | Self::Next(..)
            | Self::Round(_)
            | Self::EnterCall
            | Self::RollDice(_)
            | Self::Head
            | Self::Choose
            | Self::General) => same,
        }
    }

    /// A comparison that only the `next` instruction tests does that one's job too.
    fn comparison(how: Comparison, operands: Operands, next: &Instruction) -> Self {
        match *next {
            Instruction::Unless { condition, target, ref mentions, .. }
                if condition == operands.to && mentions.iter().all(|it| it.1 != condition) =>
            {
                Self::CompareUnless(how, operands, target)
            }
            _ => Self::Compare(how, operands),
        }
    }
}
