//! Running a function on rolls that are not yet known.
//!
//! Reading a hidden roll gives a pending fact, such as "how many dice show 6". The frame stops to
//! ask for it when its value is first needed, or at once in a loop, so that a pass over the roll
//! asks in the order in which it reads.

use std::sync::Arc;

use indexmap::IndexSet;
use oddsmith_dice::{DiceError, Pattern};
use rustc_hash::FxBuildHasher;

use super::{Exit, Frame, Next};
use crate::builtin::Builtin;
use crate::compile::{Address, CallSite, Instruction, Loop, Operands, Register};
use crate::limits::MOST_OPEN_CALLS;
use crate::making::Scoring;
use crate::operator::{Binary, Comparison, Operation, Test};
use crate::syntax::{Item, Kind};
use crate::value::{Sequence, Value, member, sum};

/// An index into [`Hiding::facts`].
pub(crate) type FactId = u32;

/// What stands in a register for a roll, or for a number read from one. A source is the index of
/// a parameter among those that the call expands over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Hidden {
    Roll {
        source: u8,
        reversed: bool,
    },
    /// A roll whose total has been told.
    Summed {
        source: u8,
        reversed: bool,
        total: i64,
    },
    /// A fact, plus a number that has been added to it.
    Pending(FactId, i32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fact {
    pub(crate) source: u8,
    pub(crate) reading: Reading,
    /// Any larger answer may be given as this.
    pub(crate) cap: i64,
}

/// A number that can be read from a sorted roll.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reading {
    Total,
    Count(Scoring),
    Position(i64),
    Positions(Sequence),
    Pattern(Pattern),
}

impl Reading {
    pub(crate) fn of(&self, roll: &[i64]) -> Result<i64, DiceError> {
        match self {
            Self::Total => sum(roll.iter().copied()),
            Self::Count(scoring) => Ok(scoring.count(roll)),
            Self::Position(position) => Ok(member(roll, *position)),
            Self::Positions(positions) => {
                sum(positions.iter().map(|position| member(roll, *position)))
            }
            Self::Pattern(pattern) => Ok(pattern.in_roll(roll)),
        }
    }
}

/// The rolls hidden from a frame, and all that it has wanted to know of them.
#[derive(Debug, Default)]
pub(crate) struct Hiding {
    /// Each source's number of dice.
    pub(crate) sizes: Vec<i64>,
    /// For each register, the number past which all act alike.
    pub(crate) caps: Vec<i64>,
    pub(crate) facts: IndexSet<Fact, FxBuildHasher>,
}

impl Hiding {
    pub(crate) fn fact(&mut self, source: u8, reading: Reading) -> FactId {
        self.facts.insert_full(Fact { source, reading, cap: i64::MAX }).0 as FactId
    }

    /// The fact for a reading into a register. A count that only grows needn't go past its cap.
    fn fact_for(&mut self, register: Register, source: u8, reading: Reading) -> FactId {
        let grows = matches!(
            reading,
            Reading::Count(Scoring::Members(_) | Scoring::Tests { failure: None, .. })
        );
        let cap = if grows { self.caps[register as usize].max(1) } else { i64::MAX };
        self.facts.insert_full(Fact { source, reading, cap }).0 as FactId
    }

    pub(crate) fn source(&self, hidden: Hidden) -> u8 {
        match hidden {
            Hidden::Roll { source, .. } | Hidden::Summed { source, .. } => source,
            Hidden::Pending(fact, _) => self.facts[fact as usize].source,
        }
    }

    /// What `hidden` becomes once `fact` is known to be `answer`.
    #[inline]
    pub(crate) fn told<P>(&self, hidden: Hidden, fact: FactId, answer: i64) -> Value<P> {
        match (hidden, &self.facts[fact as usize]) {
            (Hidden::Pending(pending, added), _) if pending == fact => {
                Value::Number(answer + i64::from(added))
            }
            (
                Hidden::Roll { source, reversed },
                Fact { source: told, reading: Reading::Total, .. },
            ) if source == *told => {
                Value::Hidden(Hidden::Summed { source, reversed, total: answer })
            }
            _ => Value::Hidden(hidden),
        }
    }
}

/// A hidden roll as an operand.
#[derive(Clone, Copy)]
struct Roll {
    source: u8,
    reversed: bool,
    size: i64,
}

impl Roll {
    fn of<P>(value: &Value<P>, hiding: &Hiding) -> Option<Self> {
        let Value::Hidden(
            Hidden::Roll { source, reversed } | Hidden::Summed { source, reversed, .. },
        ) = *value
        else {
            return None;
        };
        Some(Self { source, reversed, size: hiding.sizes[usize::from(source)] })
    }

    /// The position in the roll as it was sorted, if there is a die there.
    fn position(self, position: i64) -> Option<i64> {
        (1..=self.size)
            .contains(&position)
            .then(|| if self.reversed { self.size + 1 - position } else { position })
    }

    fn reads<P>(self, reading: Reading) -> Use<P> {
        Use::Reads(self.source, reading)
    }

    fn picks<P>(self, positions: &[i64]) -> Use<P> {
        let mut valid = positions.iter().filter_map(|position| self.position(*position));
        match (valid.next(), valid.next()) {
            (None, _) => Use::Gives(Value::Number(0)),
            (Some(position), None) => self.reads(Reading::Position(position)),
            (Some(first), Some(second)) => self.reads(Reading::Positions(Arc::new(
                [first, second].into_iter().chain(valid).collect(),
            ))),
        }
    }

    fn facing<P>(self, reversed: bool) -> Use<P> {
        Use::Gives(Value::Hidden(Hidden::Roll { source: self.source, reversed }))
    }
}

/// What an instruction does with a hidden roll.
enum Use<P> {
    Gives(Value<P>),
    Reads(u8, Reading),
    /// It treats the roll as its total.
    Sums,
    Whole,
}

/// Deals with the instruction `at`, if it touches anything hidden that isn't yet known well enough.
pub(super) fn intercept<P: Clone>(frame: &mut Frame<P>, at: Address) -> Option<Next> {
    let hiding = Some(&frame.hiding).filter(|hiding| !hiding.sizes.is_empty())?;
    let instruction = &frame.routine.code[at as usize];
    if let Some((to, sum)) = pending_sum(frame, instruction) {
        frame[to] = Value::Hidden(sum);
        return Some(Next::Go(at + 1));
    }
    let reads = instruction.reads();
    let mut has_roll = false;
    for register in &reads {
        match frame[*register] {
            Value::Hidden(Hidden::Pending(fact, _)) => {
                return Some(Next::Exit(Exit::Asks(fact, at)));
            }
            Value::Hidden(_) => has_roll = true,
            _ => {}
        }
    }
    if !has_roll {
        return None;
    }
    let roll = |register: Register| Roll::of(&frame[register], hiding);
    let mut summed = &reads[..];
    let arguments: Vec<Register>;
    let (usage, to) = match *instruction {
        Instruction::EnterSequence(lap, exit) => {
            return Some(next_lap(frame, lap, 0, at + 1, exit));
        }
        Instruction::NextInSequence(lap, body) => {
            let done = frame[lap.counter].number("a count").ok()?;
            return Some(next_lap(frame, lap, done, body, at + 1));
        }
        Instruction::Sequence { to, ref items } => match items[..] {
            [Item { first, last: None, repeat: None }] => (Use::Gives(frame[first].clone()), to),
            _ if items.iter().any(|item| item.last.is_none() && roll(item.first).is_some()) => {
                (Use::Whole, to)
            }
            _ => (Use::Sums, to),
        },
        Instruction::Call(ref site) if frame.may_call_at(at) => {
            arguments = summed_arguments(site);
            summed = &arguments;
            let stays_hidden = site.inlined.is_some()
                && !expands(frame, site)
                && frame.open_at(at) < MOST_OPEN_CALLS;
            let passed = |(index, input): (usize, &Register)| {
                roll(*input).is_some()
                    && !matches!(site.kinds.get(index), Some(Kind::Number | Kind::Dice))
            };
            (
                if !stays_hidden && site.inputs.iter().enumerate().any(passed) {
                    Use::Whole
                } else {
                    Use::Sums
                },
                site.to,
            )
        }
        Instruction::EnterRange(..) | Instruction::Return(_) => (Use::Sums, 0),
        _ => match instruction.operation()? {
            (Operation::Builtin(_), ..) if !frame.may_call_at(at) => return None,
            (operation, _, to) => {
                (usage(operation, &frame[reads[0]], &frame[reads[reads.len() - 1]], hiding), to)
            }
        },
    };
    match usage {
        Use::Whole => Some(Next::Exit(Exit::NeedsWholeRoll(at))),
        Use::Sums => {
            let source = summed.iter().find_map(|register| match frame[*register] {
                Value::Hidden(Hidden::Roll { source, .. }) => Some(source),
                _ => None,
            })?;
            Some(Next::Exit(Exit::Asks(frame.hiding.fact(source, Reading::Total), at)))
        }
        usage => Some(deliver(frame, usage, to, at + 1, frame.routine.sites[at as usize].in_loop)),
    }
}

/// A count can be added to while it is pending, so `HITS: HITS + 1` doesn't run ahead of a pass.
fn pending_sum<P>(frame: &Frame<P>, instruction: &Instruction) -> Option<(Register, Hidden)> {
    let (to, pending, number, sign) = match *instruction {
        Instruction::Add(Operands { to, left, right })
            if matches!(frame[left], Value::Number(_)) =>
        {
            (to, right, left, 1)
        }
        Instruction::Add(Operands { to, left, right }) => (to, left, right, 1),
        Instruction::Subtract(Operands { to, left, right }) => (to, left, right, -1),
        _ => return None,
    };
    let (&Value::Hidden(Hidden::Pending(fact, added)), &Value::Number(number)) =
        (&frame[pending], &frame[number])
    else {
        return None;
    };
    let added = added.checked_add(i32::try_from(number).ok()?.checked_mul(sign)?)?;
    matches!(frame.hiding.facts[fact as usize].reading, Reading::Count(_))
        .then_some((to, Hidden::Pending(fact, added)))
}

fn deliver<P>(
    frame: &mut Frame<P>,
    usage: Use<P>,
    to: Register,
    next: Address,
    at_once: bool,
) -> Next {
    match usage {
        Use::Reads(source, reading) => {
            let fact = frame.hiding.fact_for(to, source, reading);
            frame[to] = Value::Hidden(Hidden::Pending(fact, 0));
            if at_once {
                return Next::Exit(Exit::Asks(fact, next));
            }
        }
        Use::Gives(value) => frame[to] = value,
        _ => {}
    }
    Next::Go(next)
}

fn next_lap<P>(frame: &mut Frame<P>, lap: Loop, done: i64, body: Address, exit: Address) -> Next {
    let roll = Roll::of(&frame[lap.bound], &frame.hiding);
    let Some(roll) = roll.filter(|roll| done < roll.size) else { return Next::Go(exit) };
    frame[lap.counter] = Value::Number(done + 1);
    deliver(frame, roll.picks(&[done + 1]), lap.variable, body, true)
}

fn summed_arguments(site: &CallSite) -> Vec<Register> {
    let arguments = site.kinds.iter().zip(&site.inputs);
    arguments
        .filter(|(kind, _)| matches!(kind, Kind::Number | Kind::Dice))
        .map(|(_, input)| *input)
        .collect()
}

fn expands<P>(frame: &Frame<P>, site: &CallSite) -> bool {
    site.kinds.iter().zip(&site.inputs).any(|(kind, input)| match (kind, &frame[*input]) {
        (Kind::Number, value) => !matches!(value, Value::Number(_)),
        (Kind::Sequence, value) => matches!(value, Value::Dice(_)),
        _ => false,
    })
}

/// What an operation does with the hidden rolls among its operands, of which these are the ends.
fn usage<P>(operation: Operation, first: &Value<P>, last: &Value<P>, hiding: &Hiding) -> Use<P> {
    use Value::{Dice, Number};
    let count = |roll: Roll, test| roll.reads(Reading::Count(Scoring::test(test)));
    let pattern = |roll: Roll, pattern| roll.reads(Reading::Pattern(pattern));
    // For operations with a roll on just one side: that roll, the other side, and whether it is first.
    let (roll, other, leads) = match (Roll::of(first, hiding), Roll::of(last, hiding)) {
        (Some(roll), _) => (roll, last, true),
        (None, Some(roll)) => (roll, first, false),
        (None, None) => return Use::Sums,
    };
    match (operation, other, leads) {
        (Operation::Length, ..) => Use::Gives(Number(roll.size)),
        (Operation::Select, _, false) => {
            other.members().map_or(Use::Whole, |positions| roll.picks(positions))
        }
        (Operation::Binary(Binary::Compare(how)), Number(n), true) => count(roll, Test(how, *n)),
        (Operation::Binary(Binary::Compare(how)), Number(n), false) => {
            count(roll, Test(how.flipped(), *n))
        }
        (Operation::Binary(Binary::Compare(_)), Dice(_), _) => Use::Sums,
        (Operation::Binary(Binary::Add), Number(0), _)
        | (Operation::Binary(Binary::Multiply), Number(1), _) => roll.reads(Reading::Total),
        (Operation::Builtin(Builtin::Count), ..) => match other.members() {
            Some([face]) => count(roll, Test(Comparison::Equal, *face)),
            Some(faces) => roll.reads(Reading::Count(Scoring::members(faces))),
            None => Use::Whole,
        },
        (Operation::Builtin(Builtin::Contains), Number(face), true) => {
            pattern(roll, Pattern::Contains(*face))
        }
        (Operation::Builtin(Builtin::SetsOf), Number(size), false) => {
            pattern(roll, Pattern::SetsOf(*size))
        }
        (Operation::Builtin(Builtin::LargestSet), ..) => pattern(roll, Pattern::LargestSet),
        (Operation::Builtin(Builtin::LongestStraight), ..) => {
            pattern(roll, Pattern::LongestStraight)
        }
        (Operation::Builtin(Builtin::Sort), ..) => roll.facing(false),
        (Operation::Builtin(Builtin::Reverse), ..) if roll.size == 0 => Use::Gives(Number(0)),
        (Operation::Builtin(Builtin::Reverse), ..) => roll.facing(!roll.reversed),
        (Operation::Dice, Value::Hidden(_), _) | (Operation::Dice, _, false) => Use::Whole,
        (Operation::Select | Operation::Binary(Binary::Compare(_)), ..) => Use::Whole,
        (Operation::Builtin(builtin), ..) if !builtin.adds_up_sequences() => Use::Whole,
        _ => Use::Sums,
    }
}
