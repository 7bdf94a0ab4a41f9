//! The three kinds of value, and what a parameter makes of each.

use std::sync::Arc;

use super::Dice;

pub(crate) type Sequence = Arc<Vec<i64>>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    /// A number, or the code of a name or a record.
    Number(i64),
    Sequence(Sequence),
    Dice(Dice),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Number,
    Sequence,
    Dice,
}

/// What a parameter does with its argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passing {
    AsItIs,
    /// A number becomes a sequence of one.
    Listed,
    /// A number, or a sequence's sum, becomes a die with that face.
    AsDie,
    /// A sequence becomes its sum. That counts as a roll, so the call gives a die.
    Summed,
    /// Dice are rolled: the call expands over them.
    Rolled,
}

impl Passing {
    /// A `parameter` without a kind takes anything.
    #[inline]
    pub(crate) fn of(parameter: Option<Kind>, argument: Kind) -> Self {
        use Kind::{Dice, Number, Sequence};
        match (parameter.unwrap_or(argument), argument) {
            (Number, Number) | (Sequence, Sequence) | (Dice, Dice) => Self::AsItIs,
            (Sequence, Number) => Self::Listed,
            (Dice, Number | Sequence) => Self::AsDie,
            (Number, Sequence) => Self::Summed,
            (Number | Sequence, Dice) => Self::Rolled,
        }
    }
}

impl Value {
    pub(crate) fn sequence(members: Vec<i64>) -> Self {
        Self::Sequence(Arc::new(members))
    }

    pub(crate) fn kind(&self) -> Kind {
        match self {
            Self::Number(_) => Kind::Number,
            Self::Sequence(_) => Kind::Sequence,
            Self::Dice(_) => Kind::Dice,
        }
    }

    /// The members of a sequence. A number is a sequence of one.
    #[inline]
    pub(crate) fn members(&self) -> Option<&[i64]> {
        match self {
            Self::Number(number) => Some(std::slice::from_ref(number)),
            Self::Sequence(members) => Some(members),
            Self::Dice(_) => None,
        }
    }

    pub(crate) fn dice(&self) -> Option<&Dice> {
        if let Self::Dice(dice) = self { Some(dice) } else { None }
    }
}
