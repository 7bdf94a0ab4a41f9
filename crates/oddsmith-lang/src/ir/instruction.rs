//! The instructions, and how values and control flow through each.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use crate::diagnostic::{Diagnostic, Result};
use crate::ops::piece::Role;
use crate::ops::{Arithmetic, Context, Kind, Offer, Operation, Part, Value, weights};
use crate::syntax::{Chooser, Command, FunctionId, Shape, Variable};

/// An index into a frame, which holds variables, constants and intermediate results alike.
pub(crate) type Register = u32;
/// An index into a routine's instructions.
pub(crate) type Address = u32;

#[derive(Debug)]
pub(crate) enum Instruction {
    Copy {
        to: Register,
        from: Register,
    },
    /// Fails unless a register holds what is expected of it.
    Check(Register, Expected),
    Apply {
        operation: Operation,
        operands: Vec<Register>,
        to: Register,
    },
    /// Asks for a roll of whichever of these hold dice: the total for a number, or each die for a
    /// sequence. A function with parameters `:n` or `:s` starts with it.
    Roll(Vec<(Register, Kind)>),
    Choose(Decision),
    /// Has the players of a game see a value: all of them, or those in `to`. Only this tells them anything.
    Show {
        value: Register,
        to: Option<Register>,
        /// The variable's, if the value has been rolled, drawn or chosen for one.
        name: Option<Register>,
    },
    /// Seats the players of a game.
    Seat(Register),
    /// Ends a run that `given` doesn't pass.
    LeaveOut,
    Jump(Address),
    /// `mentions` are the condition's variables, so that an error can say which holds dice.
    Unless {
        condition: Register,
        target: Address,
        mentions: Vec<(Variable, Register)>,
        keyword: &'static str,
    },
    /// Starts a loop from its counter up to its bound, or jumps past it.
    EnterRange(Loop, Address),
    /// Starts a loop over its bound, or jumps past it. The counter then counts the laps.
    EnterSequence(Loop, Address),
    /// Jumps back to the body, unless that was the last lap.
    Next(Loop, Address),
    /// Starts a round of a `while` that goes the same way for every run, and counts it.
    Round(Register),
    /// Starts a round of a loop that chance decides. Whoever answers the rolls keeps track.
    Head {
        /// Whether it is a `loop`, and so sure to end.
        is_counted: bool,
    },
    /// Stands where a run can no longer go round the loop with this `head`: after it, or on the
    /// way to a `break` or a result. That of a function leaves it for good.
    Leave {
        head: Address,
        for_good: bool,
    },
    Call(CallSite),
    /// A call at the top level, whose callee depends on which definitions have run.
    CallByName {
        shape: Shape,
        arguments: Vec<Register>,
        /// The variables that any function may read from its caller.
        variables: Arc<[(Variable, Register)]>,
        to: Register,
    },
    /// The end of an inlined function, reached without a result.
    NoResult {
        to: Register,
    },
    Return(Option<Register>),
    /// With the `loop`s around it, outermost first, whose laps an output remembers.
    Command(Command<Register>, Arc<[Loop]>),
    /// A call that fits no function.
    Undefined(Shape),
    Fail(Diagnostic),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Expected {
    /// Any value, as it is this variable's.
    Assigned(Variable),
    Fit(Role),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Loop {
    pub(crate) variable: Register,
    pub(crate) counter: Register,
    pub(crate) bound: Register,
}

/// Asks a player for one of the options.
#[derive(Debug)]
pub(crate) struct Decision {
    pub(crate) offer: Offer<Register>,
    pub(crate) from: Register,
    pub(crate) chooser: Chooser<Register>,
    pub(crate) to: Register,
    /// The variables that the options are made from. They are kept, to say what the situation is.
    pub(crate) mentions: Vec<Register>,
}

impl Decision {
    pub(crate) fn operands(&self) -> impl Iterator<Item = Register> {
        [self.from].into_iter().chain(self.offer.size().copied())
    }

    /// Its options, where the registers `hold` these values.
    pub(crate) fn options<'a>(
        &self,
        hold: impl Fn(Register) -> Option<&'a Value>,
        cx: &Context,
    ) -> Result<Vec<Value>> {
        let value = |register: &Register| hold(*register).expect("it is no symbol");
        self.offer.map(value).options(cx, value(&self.from))
    }
}

#[derive(Debug)]
pub(crate) struct CallSite {
    pub(crate) function: FunctionId,
    /// The arguments, then the function's free variables.
    pub(crate) inputs: Vec<Register>,
    /// The kind of each parameter.
    pub(crate) kinds: Vec<Option<Kind>>,
    /// A copy of the function's body. A call that expands over dice doesn't use it.
    pub(crate) inlined: Option<Inlined>,
    pub(crate) to: Register,
    /// Where to go on with the result.
    pub(crate) after: Address,
}

#[derive(Clone, Debug)]
pub(crate) struct Inlined {
    pub(crate) parameters: Vec<Register>,
    pub(crate) body: Address,
    /// For a tail call from within the body: the register that counts how many are then open.
    pub(crate) counter: Option<Register>,
}

/// A way to leave an instruction: where to, and which registers it has then written.
pub(super) type Edge = (Address, SmallVec<[Register; 2]>);

impl Instruction {
    /// Whether the machine leaves it to whoever runs the frame, whatever the registers hold.
    pub(crate) fn always_yields(&self) -> bool {
        self.is_turn() || matches!(self, Self::Command(..) | Self::Leave { .. })
    }

    /// Whether a game has a state at it, whatever the registers hold.
    #[inline]
    pub(crate) fn is_turn(&self) -> bool {
        matches!(self, Self::Head { .. } | Self::Choose(_) | Self::Show { .. } | Self::Seat(_))
    }

    /// If it is a choice `as` some player, the temporary that has their name.
    pub(crate) fn seat(&self) -> Option<Register> {
        if let Self::Choose(Decision { chooser: Chooser::Seat(it), .. }) = self {
            Some(*it)
        } else {
            None
        }
    }

    /// Whether it is like `S: {S, N}` or `2@S: N`, and so takes no time for what it leaves as it is.
    pub(crate) fn works_in_place(&self) -> bool {
        let Self::Apply { operation, operands, to } = self else { return false };
        match (operation, &operands[..]) {
            (Operation::Put(_), _) => true,
            (Operation::Sequence(parts), [first, rest @ ..]) => {
                let is_plain = parts[0] == Part::Item && parts.get(1) != Some(&Part::Times);
                is_plain && !weights::are_among(parts) && first == to && !rest.contains(to)
            }
            _ => false,
        }
    }

    /// If it adds to an operand that `is_hidden`, or subtracts from one: the rule, that operand, the
    /// other one, and where the result goes.
    pub(crate) fn addition(
        &self,
        is_hidden: impl Fn(Register) -> bool,
    ) -> Option<(Arithmetic, Register, Register, Register)> {
        let Self::Apply { operation, operands, to } = self else { return None };
        match (operation.arithmetic()?, &operands[..]) {
            (rule @ Arithmetic::Add, &[left, right]) if !is_hidden(left) => {
                Some((rule, right, left, *to))
            }
            (rule @ (Arithmetic::Add | Arithmetic::Subtract), &[left, right]) => {
                Some((rule, left, right, *to))
            }
            _ => None,
        }
    }

    /// The registers that it reads.
    pub(crate) fn reads(&self) -> SmallVec<[Register; 4]> {
        match self {
            Self::Copy { from: one, .. }
            | Self::Check(one, _)
            | Self::Round(one)
            | Self::Seat(one)
            | Self::Unless { condition: one, .. }
            | Self::EnterSequence(Loop { bound: one, .. }, _)
            | Self::Return(Some(one)) => smallvec![*one],
            Self::Apply { operands: all, .. } | Self::Call(CallSite { inputs: all, .. }) => {
                SmallVec::from_slice(all)
            }
            Self::Roll(rolls) => rolls.iter().map(|(register, _)| *register).collect(),
            Self::Choose(choice) => choice
                .operands()
                .chain(choice.mentions.iter().copied())
                .chain(self.seat())
                .collect(),
            Self::Show { value, to, .. } => [*value].into_iter().chain(*to).collect(),
            Self::EnterRange(lap, _) | Self::Next(lap, _) => smallvec![lap.counter, lap.bound],
            Self::CallByName { arguments, variables, .. } => {
                arguments.iter().copied().chain(variables.iter().map(|it| it.1)).collect()
            }
            Self::Command(command, laps) => {
                let shown = command.shown().map(|(variable, _)| variable.0 as Register);
                let laps = laps.iter().flat_map(|lap| [lap.counter, lap.bound]);
                command.operand().copied().into_iter().chain(shown).chain(laps).collect()
            }
            Self::Jump(_)
            | Self::LeaveOut
            | Self::Head { .. }
            | Self::Leave { .. }
            | Self::NoResult { .. }
            | Self::Return(None)
            | Self::Undefined(_)
            | Self::Fail(_) => smallvec![],
        }
    }

    /// Every way to leave it, given its address.
    pub(super) fn edges(&self, at: Address) -> SmallVec<[Edge; 2]> {
        let (next, to) = (at + 1, |target| (target, smallvec![]));
        let lap = |body, lap: Loop| (body, smallvec![lap.variable, lap.counter]);
        match *self {
            Self::Copy { to, .. }
            | Self::Apply { to, .. }
            | Self::CallByName { to, .. }
            | Self::Choose(Decision { to, .. })
            | Self::Round(to)
            | Self::NoResult { to } => smallvec![(next, smallvec![to])],
            Self::Check(..)
            | Self::Roll(_)
            | Self::Show { .. }
            | Self::Seat(_)
            | Self::Command(..)
            | Self::Head { .. }
            | Self::Leave { .. } => smallvec![to(next)],
            Self::Jump(target) => smallvec![to(target)],
            Self::Unless { target, .. } => smallvec![to(next), to(target)],
            Self::EnterRange(it, exit) | Self::EnterSequence(it, exit) => {
                smallvec![lap(next, it), to(exit)]
            }
            Self::Next(it, body) => smallvec![lap(body, it), to(next)],
            Self::Call(ref site) => {
                let inlined = site.inlined.iter().map(|it| (it.body, it.parameters[..].into()));
                inlined.chain([(site.after, smallvec![site.to])]).collect()
            }
            Self::Return(_) | Self::LeaveOut | Self::Undefined(_) | Self::Fail(_) => smallvec![],
        }
    }
}
