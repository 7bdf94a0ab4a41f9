//! The compact form of a function.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use smallvec::{SmallVec, smallvec};

use super::Liveness;
use crate::Diagnostic;
use crate::builtin::Builtin;
use crate::diagnostic::Span;
use crate::operator::{Binary, Comparison, Operation};
use crate::syntax::{Command, FunctionId, Item, Kind, Shape, Variable};
use crate::value::Value;

/// An index into a frame's values, which are variables, constants and intermediate results alike.
pub(crate) type Register = u32;
/// An index into [`Routine::code`].
pub(crate) type Address = u32;

/// A function, or an expression outside one, with its small helpers written out in place.
///
/// Its first registers are its inputs: its parameters, then the variables that it inherits.
#[derive(Debug, Default)]
pub(crate) struct Routine {
    pub(crate) code: Vec<Instruction>,
    /// One for each instruction.
    pub(crate) sites: Vec<Site>,
    /// What each register holds before the inputs are set. No constant is dice.
    pub(crate) registers: Vec<Value<()>>,
    pub(crate) kinds: Vec<Kind>,
    pub(crate) inherited: Vec<Variable>,
    /// The inputs that it assigns to.
    pub(crate) overwritten: Vec<Register>,
    /// Each loop's body and closing instruction, and its counter. Outer loops come first.
    pub(crate) loops: Vec<(RangeInclusive<Address>, Register)>,
    /// Those of the loops that are helpers calling themselves.
    pub(crate) recursions: Vec<(RangeInclusive<Address>, Register)>,
    /// The most calls that it opens within itself, built-ins and helpers written out in place.
    pub(crate) levels: u32,
    /// Whether it can end up calling itself.
    pub(crate) recursive: bool,
    pub(crate) name: Span,
    pub(super) liveness: OnceLock<Liveness>,
}

/// Where an instruction came from.
#[derive(Debug)]
pub(crate) struct Site {
    pub(crate) span: Span,
    /// How many helpers written out in place are open here.
    pub(crate) level: u32,
    pub(crate) in_loop: bool,
    /// The variables in a condition, to say which of them holds dice.
    pub(crate) mentions: Vec<(Variable, Register)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Operands {
    pub(crate) to: Register,
    pub(crate) left: Register,
    pub(crate) right: Register,
}

/// A loop's registers. `bound` is the end of its range, or its sequence.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Loop {
    pub(crate) variable: Register,
    pub(crate) counter: Register,
    pub(crate) bound: Register,
}

/// The commonest operations have an instruction each, so that one jump finds them.
#[derive(Debug)]
#[repr(u8)]
pub(crate) enum Instruction {
    Copy {
        to: Register,
        from: Register,
    },
    /// Fails if the variable has no value.
    Check(Register, Variable),
    Add(Operands),
    Subtract(Operands),
    Compare(Comparison, Operands),
    /// A comparison just before an `Unless` that tests it. With numbers it does that one's job too.
    CompareUnless(Comparison, Operands, Address),
    Binary(Binary, Operands),
    /// A `Binary` that was written as a built-in, and so counts as a call.
    Extreme(Binary, Operands),
    Select(Operands),
    Operate(Box<Operate>),
    Sequence {
        to: Register,
        items: Box<[Item<Register>]>,
    },
    Jump(Address),
    Unless(Register, Address),
    /// Starts a loop whose counter and bound hold a range's ends, or jumps past it.
    EnterRange(Loop, Address),
    /// Jumps back to the body, unless that was the last lap.
    NextInRange(Loop, Address),
    EnterSequence(Loop, Address),
    NextInSequence(Loop, Address),
    Call(Box<CallSite>),
    /// A call outside functions, where it depends on which definitions have run what it calls.
    CallByName {
        shape: Shape,
        arguments: Vec<Register>,
        to: Register,
    },
    Command(Box<Command<Register>>),
    /// The end of a helper written out in place, reached without a result.
    NoResult {
        to: Register,
    },
    Return(Register),
    /// The end of the routine.
    Finish,
    /// A call that fits no function.
    Unknown(Shape),
    Fail(Diagnostic),
}

#[derive(Debug)]
pub(crate) struct Operate {
    pub(crate) operation: Operation,
    pub(crate) to: Register,
    pub(crate) operands: Vec<Register>,
}

#[derive(Debug)]
pub(crate) struct CallSite {
    pub(crate) function: FunctionId,
    pub(crate) to: Register,
    /// The arguments, then the variables that the function inherits.
    pub(crate) inputs: Vec<Register>,
    pub(crate) kinds: Vec<Kind>,
    /// The registers of the parameters, if the function's body follows in place. A call that
    /// expands over dice skips that.
    pub(crate) inlined: Option<Vec<Register>>,
    /// For a helper's last call of itself, which is a lap of a loop: the start of its body, and the
    /// register that counts the calls that are then open within it.
    pub(crate) again: Option<(Address, Register)>,
    /// Where to go on with the result.
    pub(crate) after: Address,
}

/// A way to leave an instruction: where to, and which registers it has then written.
pub(crate) type Edge = (Address, SmallVec<[Register; 2]>);

impl Instruction {
    /// What it does in general, if it is an operation: to which operands, and into which register.
    pub(crate) fn operation(&self) -> Option<(Operation, SmallVec<[Register; 4]>, Register)> {
        let (operation, Operands { to, left, right }) = match *self {
            Self::Add(operands) => (Operation::Binary(Binary::Add), operands),
            Self::Subtract(operands) => (Operation::Binary(Binary::Subtract), operands),
            Self::Compare(comparison, operands) | Self::CompareUnless(comparison, operands, _) => {
                (Operation::Binary(Binary::Compare(comparison)), operands)
            }
            Self::Binary(binary, operands) => (Operation::Binary(binary), operands),
            Self::Extreme(binary, operands) => {
                (Operation::Builtin(Builtin::Extreme(binary)), operands)
            }
            Self::Select(operands) => (Operation::Select, operands),
            Self::Operate(ref operate) => {
                return Some((
                    operate.operation,
                    SmallVec::from_slice(&operate.operands),
                    operate.to,
                ));
            }
            _ => return None,
        };
        Some((operation, smallvec![left, right], to))
    }

    pub(crate) fn reads(&self) -> SmallVec<[Register; 4]> {
        match self {
            Self::Copy { from, .. }
            | Self::Check(from, _)
            | Self::Unless(from, _)
            | Self::Return(from) => {
                smallvec![*from]
            }
            Self::Sequence { items, .. } => items.iter().flat_map(Item::parts).copied().collect(),
            Self::EnterSequence(lap, _) => smallvec![lap.bound],
            Self::EnterRange(lap, _) | Self::NextInRange(lap, _) | Self::NextInSequence(lap, _) => {
                smallvec![lap.counter, lap.bound]
            }
            Self::Call(call) => SmallVec::from_slice(&call.inputs),
            _ => self.operation().map_or_else(SmallVec::new, |(_, operands, _)| operands),
        }
    }

    /// Every way to leave it, given its address.
    pub(crate) fn edges(&self, at: Address) -> SmallVec<[Edge; 2]> {
        let next = at + 1;
        match *self {
            Self::Copy { to, .. } | Self::Sequence { to, .. } | Self::NoResult { to } => {
                smallvec![(next, smallvec![to])]
            }
            Self::Jump(target) => smallvec![(target, smallvec![])],
            Self::Unless(_, target) => smallvec![(next, smallvec![]), (target, smallvec![])],
            Self::EnterRange(lap, exit) | Self::EnterSequence(lap, exit) => {
                smallvec![(next, smallvec![lap.variable, lap.counter]), (exit, smallvec![])]
            }
            Self::NextInRange(lap, body) | Self::NextInSequence(lap, body) => {
                smallvec![(body, smallvec![lap.variable, lap.counter]), (next, smallvec![])]
            }
            Self::Call(ref call) => {
                let body = call.again.map_or(next, |(body, _)| body);
                let inlined =
                    call.inlined.iter().map(|parameters| (body, SmallVec::from_slice(parameters)));
                inlined.chain([(call.after, smallvec![call.to])]).collect()
            }
            Self::Return(_) | Self::Finish | Self::Unknown(_) | Self::Fail(_) => smallvec![],
            _ => smallvec![(next, self.operation().map(|(.., to)| to).into_iter().collect())],
        }
    }
}

impl Routine {
    /// The inherited variables that it assigns to, which one run of an expansion leaves to the next.
    pub(crate) fn carried(&self) -> impl Iterator<Item = Register> {
        self.overwritten.iter().copied().filter(|register| *register as usize >= self.kinds.len())
    }

    /// Whether all that it does from `at` on is to return this register.
    pub(crate) fn returns(&self, at: Address, register: Register) -> bool {
        match self.code[at as usize] {
            Instruction::Jump(target) => self.returns(target, register),
            Instruction::Return(result) => result == register,
            _ => false,
        }
    }

    pub(crate) fn liveness(&self) -> &Liveness {
        self.liveness.get_or_init(|| Liveness::of(self))
    }
}
