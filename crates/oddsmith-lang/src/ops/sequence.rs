//! Sequences in braces.

use std::ops::RangeInclusive;

use oddsmith_dice::Order;

use super::{Context, Reads, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::MOST_MEMBERS;

/// The part that an expression plays between the braces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    /// It is an item by itself.
    Item,
    /// It starts a range, which the next ends.
    From,
    To,
    /// It says how often the item or range before it stands there.
    Times,
    /// The same directly after `d`, where it may be any number.
    Weight,
    /// It is the chance of all of the item before it.
    Chance,
    /// The item before it has what the other chances leave.
    Rest,
}

impl Part {
    pub(super) fn reads(self) -> Reads {
        match self {
            Self::Item => Reads::Spliced,
            _ => Reads::Total,
        }
    }

    /// Whether it makes chances of all the weights in its braces.
    pub(crate) fn is_chance(self) -> bool {
        matches!(self, Self::Chance | Self::Rest)
    }

    /// Whether it follows a `:`.
    pub(crate) fn is_count(self) -> bool {
        !matches!(self, Self::Item | Self::From | Self::To)
    }
}

pub(super) fn build(cx: &mut Context, parts: &[Part], operands: &[&Value]) -> Result<Value> {
    cx.sequence(|members, cx| append(members, parts, operands, cx))
}

pub(crate) fn append(
    members: &mut Vec<i64>,
    parts: &[Part],
    operands: &[&Value],
    cx: &Context,
) -> Result<()> {
    let mut start = members.len();
    for (index, (part, operand)) in parts.iter().zip(operands).enumerate() {
        let before = members.len();
        match (part, operand) {
            (Part::Item, Value::Number(number)) => members.push(*number),
            (Part::Item, Value::Sequence(inner)) => members.extend_from_slice(inner),
            (Part::Item, Value::Dice(dice)) => {
                members.extend(dice.form().totals(&cx.meter)?);
                if cx.codebook.has_amounts() {
                    cx.codebook.sort(&mut members[before..], Order::LowestFirst);
                }
            }
            (Part::From, _) => {}
            (Part::To, _) => members.extend(range(cx, operands[index - 1], operand)?),
            (_, _) => repeat(members, start, cx.number(operand, "the count after `:`")?)?,
        }
        start = before;
        // An item may yet be repeated no times.
        if parts.get(index + 1) != Some(&Part::Times) {
            admit(members.len() as u128)?;
        }
        cx.meter.spend(members.len().abs_diff(before))?;
    }
    Ok(())
}

#[inline]
pub(crate) fn range(cx: &Context, first: &Value, last: &Value) -> Result<RangeInclusive<i64>> {
    let first = cx.number(first, "the start of a range")?;
    let last = cx.number(last, "the end of a range")?;
    if first <= last {
        admit(u128::from(last.abs_diff(first)) + 1)?;
    }
    Ok(first..=last)
}

/// Makes the members from `start` on stand there so many `times`.
fn repeat(members: &mut Vec<i64>, start: usize, times: i64) -> Result<()> {
    let once = members.len() - start;
    let length = admit(start as u128 + once as u128 * times.max(0) as u128)?;
    members.truncate(length);
    while members.len() < length {
        members.extend_from_within(start..start + once);
    }
    Ok(())
}

#[inline]
fn admit(length: u128) -> Result<usize> {
    if length > MOST_MEMBERS.into() {
        return Err(Diagnostic::past_limit(
            "this sequence is longer than",
            MOST_MEMBERS,
            "members",
        ));
    }
    Ok(length as usize)
}
