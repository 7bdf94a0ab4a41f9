//! The operators, and what they do to plain numbers.

use std::cmp::Ordering;

use oddsmith_dice::{DiceError, Order};

use crate::Diagnostic;
use crate::builtin::Builtin;

/// Anything that turns values into a value, other than a call of the program's own function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Negate,
    Not,
    /// `#`
    Length,
    /// `d`
    Dice,
    /// `@`
    Select,
    /// `(d6, d8)`
    Mix,
    Binary(Binary),
    Suffix(Suffix),
    Builtin(Builtin),
}

/// An operation on two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    And,
    Or,
    Highest,
    Lowest,
    Compare(Comparison),
}

impl Binary {
    /// The result, unless there is none that fits in 64 bits.
    #[inline]
    pub(crate) fn checked(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide if right == 0 => Some(0),
            Self::Divide => left.checked_div(right),
            Self::Power => power(left, right),
            Self::And => Some((left != 0 && right != 0).into()),
            Self::Or => Some((left != 0 || right != 0).into()),
            Self::Highest => Some(left.max(right)),
            Self::Lowest => Some(left.min(right)),
            Self::Compare(comparison) => Some(comparison.holds(left, right).into()),
        }
    }

    #[inline]
    pub(crate) fn apply(self, left: i64, right: i64) -> Result<i64, Diagnostic> {
        self.checked(left, right).ok_or_else(|| match self {
            Self::Power if left == 0 => {
                Diagnostic::error(format!("0 to the power {right} divides by zero"))
            }
            _ => DiceError::Overflow.into(),
        })
    }

    /// Whether the empty die counts as 0 when it is on just one side.
    pub(crate) fn forgives_the_empty_die(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Or)
    }
}

/// A power, cut toward zero.
fn power(base: i64, exponent: i64) -> Option<i64> {
    match (base, exponent) {
        (_, 0) | (1, _) => Some(1),
        (0, _) => (exponent > 0).then_some(0),
        (-1, _) => Some(if exponent % 2 == 0 { 1 } else { -1 }),
        (_, ..0) => Some(0),
        _ => base.checked_pow(exponent.try_into().ok()?),
    }
}

/// Each is the set of orderings that it accepts, as bits: less, equal, greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    Less = 0b001,
    Equal = 0b010,
    AtMost = 0b011,
    Greater = 0b100,
    Unequal = 0b101,
    AtLeast = 0b110,
}

impl Comparison {
    #[inline]
    pub(crate) fn accepts(self, ordering: Ordering) -> bool {
        self as u8 >> (ordering as i8 + 1) & 1 == 1
    }

    #[inline]
    pub(crate) fn holds(self, left: i64, right: i64) -> bool {
        self.accepts(left.cmp(&right))
    }

    /// The same comparison with its sides swapped.
    pub(crate) fn flipped(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            Self::Equal | Self::Unequal => self,
        }
    }
}

/// A comparison with a fixed number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Test(pub(crate) Comparison, pub(crate) i64);

impl Test {
    #[inline]
    pub(crate) fn passes(self, face: i64) -> bool {
        self.0.holds(face, self.1)
    }

    #[inline]
    pub(crate) fn count(self, faces: &[i64]) -> i64 {
        let count = match self {
            Self(Comparison::Equal, wanted) => faces.iter().filter(|face| **face == wanted).count(),
            _ => faces.iter().filter(|face| self.passes(**face)).count(),
        };
        count as i64
    }
}

/// Table notation that follows a pool. Its numbers are further operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Suffix {
    Reroll {
        once: bool,
        test: Comparison,
    },
    /// Without a test, a die explodes on its top face.
    Explode {
        compound: bool,
        test: Option<Comparison>,
    },
    Minimum,
    Maximum,
    Keep(Order),
    Drop(Order),
    Count {
        success: Comparison,
        failure: Option<Comparison>,
    },
}

/// Suffixes come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    EachDie,
    Keeping,
    Counting,
}

impl Suffix {
    pub(crate) fn stage(self) -> Stage {
        match self {
            Self::Keep(_) | Self::Drop(_) => Stage::Keeping,
            Self::Count { .. } => Stage::Counting,
            _ => Stage::EachDie,
        }
    }
}
