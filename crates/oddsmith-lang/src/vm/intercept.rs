//! Running a function on rolls that are not yet known.
//!
//! Statistic a hidden roll gives a pending query, such as "how many dice show 6". The frame stops to
//! ask for it when its value is first needed, or at once in a loop, so that a pass over the roll
//! asks in the order in which it reads.

mod usage;

use self::usage::{Roll, Use, usage};
use super::{Exit, Frame, Hidden, Next, Statistic};
use crate::ir::{Address, CallSite, Instruction, Loop, Operands, Register};
use crate::limits::MOST_OPEN_CALLS;
use crate::operator::Operation;
use crate::syntax::{Item, Kind};
use crate::value::Value;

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
            Value::Hidden(Hidden::Pending(query, _)) => {
                return Some(Next::Exit(Exit::Asks(query, at)));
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
            let unknown = summed.iter().find_map(|register| match frame[*register] {
                Value::Hidden(Hidden::Roll { unknown, .. }) => Some(unknown),
                _ => None,
            })?;
            Some(Next::Exit(Exit::Asks(frame.hiding.query(unknown, Statistic::Total), at)))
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
    let (&Value::Hidden(Hidden::Pending(query, added)), &Value::Number(number)) =
        (&frame[pending], &frame[number])
    else {
        return None;
    };
    let added = added.checked_add(i32::try_from(number).ok()?.checked_mul(sign)?)?;
    matches!(frame.hiding.queries[query as usize].statistic, Statistic::Count(_))
        .then_some((to, Hidden::Pending(query, added)))
}

fn deliver<P>(
    frame: &mut Frame<P>,
    usage: Use<P>,
    to: Register,
    next: Address,
    at_once: bool,
) -> Next {
    match usage {
        Use::Reads(unknown, statistic) => {
            let query = frame.hiding.query_for(to, unknown, statistic);
            frame[to] = Value::Hidden(Hidden::Pending(query, 0));
            if at_once {
                return Next::Exit(Exit::Asks(query, next));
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
