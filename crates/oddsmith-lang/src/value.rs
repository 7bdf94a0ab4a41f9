//! What a variable can hold.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use oddsmith_dice::DiceError;

use crate::Diagnostic;
use crate::vm::Hidden;

pub(crate) type Sequence = Arc<Vec<i64>>;

/// A value, where `P` is how dice are represented.
#[derive(Clone, Debug, Default, Eq)]
pub(crate) enum Value<P> {
    Number(i64),
    Sequence(Sequence),
    Dice(P),
    /// Part of a roll that a plan has yet to reveal.
    Hidden(Hidden),
    /// A variable that nothing has assigned.
    #[default]
    Unset,
    /// A variable that an earlier run of the same expansion may have assigned.
    Stale,
}

impl<P> Value<P> {
    pub(crate) fn sequence(members: Vec<i64>) -> Self {
        Self::Sequence(Arc::new(members))
    }

    /// A number, or the sum of a sequence. `role` names it if it is neither.
    pub(crate) fn number(&self, role: &str) -> Result<i64, Diagnostic> {
        match self {
            Self::Number(number) | Self::Hidden(Hidden::Summed { total: number, .. }) => {
                Ok(*number)
            }
            Self::Sequence(members) => Ok(sum(members.iter().copied())?),
            _ => Err(Diagnostic::error(format!("{role} must be a number, not dice")).with_help(
                "pass the dice to a function with a parameter `N:n`, which runs for each outcome",
            )),
        }
    }

    /// The members of a sequence. A number is a sequence of one.
    pub(crate) fn members(&self) -> Option<&[i64]> {
        match self {
            Self::Number(number) => Some(std::slice::from_ref(number)),
            Self::Sequence(members) => Some(members),
            _ => None,
        }
    }

    /// Becomes the sequence `members`, in its present storage if nothing else shares that.
    #[inline]
    pub(crate) fn refill(&mut self, members: &[i64]) {
        if let Self::Sequence(shared) = self
            && let Some(storage) = Arc::get_mut(shared)
        {
            storage.clear();
            storage.extend_from_slice(members);
        } else {
            *self = Self::sequence(members.to_vec());
        }
    }

    /// Gives a short sequence storage of its own, so that threads don't fight over its count.
    pub(crate) fn unshare(&mut self) {
        if let Self::Sequence(members) = self
            && members.len() <= 1000
        {
            Arc::make_mut(members);
        }
    }

    /// The same value with its dice represented another way.
    pub(crate) fn convert<Q, E>(
        &self,
        dice: impl FnOnce(&P) -> Result<Q, E>,
    ) -> Result<Value<Q>, E> {
        Ok(match self {
            Self::Number(number) => Value::Number(*number),
            Self::Sequence(members) => Value::Sequence(members.clone()),
            Self::Dice(pool) => Value::Dice(dice(pool)?),
            Self::Hidden(hidden) => Value::Hidden(*hidden),
            Self::Unset => Value::Unset,
            Self::Stale => Value::Stale,
        })
    }
}

// Plans and remembered calls compare a great many values, nearly all of them numbers.
impl<P: PartialEq> PartialEq for Value<P> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        if let (Self::Number(left), Self::Number(right)) = (self, other) {
            return left == right;
        }
        match (self, other) {
            (Self::Sequence(left), Self::Sequence(right)) => left == right,
            (Self::Dice(left), Self::Dice(right)) => left == right,
            (Self::Hidden(left), Self::Hidden(right)) => left == right,
            _ => matches!((self, other), (Self::Unset, Self::Unset) | (Self::Stale, Self::Stale)),
        }
    }
}

impl<P: Hash> Hash for Value<P> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Number(number) => number.hash(state),
            Self::Sequence(members) => members.hash(state),
            Self::Dice(pool) => pool.hash(state),
            Self::Hidden(Hidden::Summed { total, .. }) => total.hash(state),
            Self::Hidden(Hidden::Pending(fact, added)) => (fact, added).hash(state),
            Self::Hidden(Hidden::Roll { .. }) | Self::Unset | Self::Stale => {}
        }
    }
}

/// A sum that overflows only if its result does.
pub(crate) fn sum(terms: impl Iterator<Item = i64>) -> Result<i64, DiceError> {
    terms.map(i128::from).sum::<i128>().try_into().or(Err(DiceError::Overflow))
}

/// The member at `position`, counted from 1, or 0 if there is none.
#[inline]
pub(crate) fn member(members: &[i64], position: i64) -> i64 {
    usize::try_from(position.wrapping_sub(1))
        .ok()
        .and_then(|at| members.get(at))
        .map_or(0, |member| *member)
}

/// The sum of the members at `positions`.
#[inline(never)]
pub(crate) fn pick(members: &[i64], positions: &[i64]) -> Result<i64, DiceError> {
    sum(positions.iter().map(|position| member(members, *position)))
}
