//! What a register holds.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::ops::{Kind, Value};

#[derive(Clone, Debug, Default, Eq)]
pub(crate) enum Slot {
    Value(Value),
    /// A variable that nothing has assigned.
    #[default]
    Unset,
    /// A variable that an earlier run of the same expansion may have assigned.
    Stale,
    /// A value that the solver has yet to reveal, and knows by this number. The machine copies it
    /// about, and yields when it needs more.
    Symbol(Kind, u32),
}

impl Slot {
    pub(crate) const fn number(number: i64) -> Self {
        Self::Value(Value::Number(number))
    }

    #[inline(always)]
    pub(crate) fn as_number(&self) -> Option<i64> {
        if let Self::Value(Value::Number(number)) = self { Some(*number) } else { None }
    }

    #[inline(always)]
    pub(crate) fn value(&self) -> Option<&Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    #[inline]
    pub(crate) fn kind(&self) -> Option<Kind> {
        match self {
            Self::Value(value) => Some(value.kind()),
            Self::Symbol(kind, _) => Some(*kind),
            Self::Unset | Self::Stale => None,
        }
    }

    /// Becomes a number. Most slots that do were one before, and then nothing has to be freed.
    #[inline(always)]
    pub(crate) fn set(&mut self, number: i64) {
        match self {
            Self::Value(Value::Number(old)) => *old = number,
            _ => self.replace(Self::number(number)),
        }
    }

    #[inline(never)]
    pub(super) fn replace(&mut self, other: Self) {
        *self = other;
    }

    /// Becomes the sequence `members`, in its present storage if nothing else shares that.
    #[inline]
    pub(crate) fn refill(&mut self, members: &[i64]) {
        if let Self::Value(Value::Sequence(shared)) = self
            && let Some(storage) = Arc::get_mut(shared)
        {
            members.clone_into(storage);
        } else {
            *self = Self::Value(Value::sequence(members.to_vec()));
        }
    }

    /// Gives a short sequence storage of its own, so that threads don't fight over its count.
    pub(crate) fn unshare(&mut self) {
        if let Self::Value(Value::Sequence(members)) = self
            && members.len() <= 1000
        {
            Arc::make_mut(members);
        }
    }
}

// Plans and the memo compare and hash a great many slots, nearly all of them numbers.
impl PartialEq for Slot {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        if let (Some(left), Some(right)) = (self.as_number(), other.as_number()) {
            return left == right;
        }
        match (self, other) {
            (Self::Symbol(_, left), Self::Symbol(_, right)) => left == right,
            (Self::Value(left), Self::Value(right)) => left == right,
            _ => matches!((self, other), (Self::Unset, Self::Unset) | (Self::Stale, Self::Stale)),
        }
    }
}

impl Hash for Slot {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Value(Value::Number(number)) => number.hash(state),
            Self::Value(value) => value.hash(state),
            Self::Symbol(_, symbol) => symbol.hash(state),
            Self::Unset | Self::Stale => {}
        }
    }
}
