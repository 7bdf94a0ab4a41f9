//! Going round a loop.

use std::ops::RangeInclusive;

use super::Slot;
use crate::ir::Loop;
use crate::ops::Value;

/// Says whether there is a lap to run.
#[inline]
pub(super) fn first_lap(slots: &mut [Slot], lap: Loop, range: RangeInclusive<i64>) -> bool {
    let (first, last) = range.into_inner();
    if first <= last {
        slots[lap.counter as usize].set(first);
        slots[lap.bound as usize].set(last);
        slots[lap.variable as usize].set(first);
    }
    first <= last
}

/// The same, or `None` for a loop over a symbol.
#[inline(always)]
pub(super) fn next_lap(slots: &mut [Slot], lap: Loop) -> Option<bool> {
    let counter = slots[lap.counter as usize].as_number()?;
    let next = match &slots[lap.bound as usize] {
        Slot::Value(Value::Number(last)) => (counter < *last).then(|| counter + 1),
        Slot::Value(Value::Sequence(members)) => members.get(counter as usize).copied(),
        _ => return None,
    };
    let Some(next) = next else { return Some(false) };
    slots[lap.counter as usize].set(counter + 1);
    slots[lap.variable as usize].set(next);
    Some(true)
}

/// The value that a loop gave its variable for this lap, whatever has been assigned to that since.
pub(crate) fn lap_value(slots: &[Slot], lap: Loop) -> Option<i64> {
    let counter = slots[lap.counter as usize].as_number()?;
    match slots[lap.bound as usize].value()? {
        Value::Sequence(members) => members.get(counter as usize - 1).copied(),
        _ => Some(counter),
    }
}
