//! One move of the hidden number, as arithmetic on `x` and `level`.

mod parser;

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

pub use parser::FormulaError;

use super::{Level, Number};

/// A way to move the hidden number, such as `x * 3 + 7`.
///
/// `x` is the hidden number and `level` the level about to be played, from 1 to 21. Values are
/// 64-bit integers: `/` rounds to the nearest, a tie going to the even one, and `%` is never
/// negative. The result is taken modulo 1,000,000.
#[derive(Clone, Debug)]
pub struct Formula {
    text: String,
    term: Term,
    /// Whether, at any one level, it has the form `a * x + b`.
    linear: bool,
}

/// Why a formula has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// A value doesn't fit in 64 bits.
    #[error("overflow of 64-bit arithmetic")]
    Overflow,
    /// The right side of `/` or `%` is zero.
    #[error("division by zero")]
    DivisionByZero,
}

#[derive(Clone, Debug)]
enum Term {
    X,
    Level,
    Constant(i64),
    Binary(Operator, Box<[Term; 2]>),
    /// A function of `x` that arithmetic would only obscure.
    Function(fn(u32) -> u32),
}

#[derive(Clone, Copy, Debug)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Formula {
    /// A formula that is told in words and given as code.
    pub(super) fn function(words: &str, function: fn(u32) -> u32) -> Self {
        Self { text: words.to_owned(), term: Term::Function(function), linear: false }
    }

    /// Where `x` moves to on the way into `level`.
    #[inline]
    pub(super) fn apply(&self, x: Number, level: Level) -> Result<Number, Fault> {
        self.term.value(x.get(), level).map(Number::wrapping)
    }

    /// The lowest value that `numbers` take, if they slide or flip as one piece.
    pub(super) fn slide(&self, numbers: RangeInclusive<u32>, level: Level) -> Option<Number> {
        let (first, last) = numbers.into_inner();
        if !self.linear || first == last {
            return None;
        }
        // Every part of a linear term is linear, so nothing overflows between two ends that don't.
        let (a, b) = (self.term.value(first, level).ok()?, self.term.value(last, level).ok()?);
        (a.abs_diff(b) == u64::from(last - first)).then(|| Number::wrapping(a.min(b)))
    }
}

impl FromStr for Formula {
    type Err = FormulaError;

    fn from_str(text: &str) -> Result<Self, FormulaError> {
        let term = parser::parse(text)?;
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        Ok(Self { text, linear: term.degree().is_some_and(|degree| degree <= 1), term })
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Term {
    /// The solver calls this millions of times, so only operators cost a call.
    #[inline(always)]
    fn value(&self, x: u32, level: Level) -> Result<i64, Fault> {
        match self {
            Self::X => Ok(x.into()),
            Self::Level => Ok(level.number().into()),
            Self::Constant(value) => Ok(*value),
            Self::Function(function) => Ok(function(x).into()),
            Self::Binary(operator, sides) => operator.value(sides, x, level),
        }
    }

    /// Its degree in `x` as written, if it is a polynomial.
    fn degree(&self) -> Option<u32> {
        match self {
            Self::X => Some(1),
            Self::Level | Self::Constant(_) => Some(0),
            Self::Function(_) => None,
            Self::Binary(operator, sides) => {
                let (left, right) = (sides[0].degree()?, sides[1].degree()?);
                match operator {
                    Operator::Add | Operator::Subtract => Some(left.max(right)),
                    Operator::Multiply => Some(left + right),
                    Operator::Divide | Operator::Remainder => (left + right == 0).then_some(0),
                }
            }
        }
    }
}

impl Operator {
    fn value(self, sides: &[Term; 2], x: u32, level: Level) -> Result<i64, Fault> {
        let (left, right) = (sides[0].value(x, level)?, sides[1].value(x, level)?);
        let value = match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide | Self::Remainder if right == 0 => return Err(Fault::DivisionByZero),
            Self::Divide => divide_to_nearest(left, right),
            Self::Remainder => Some(left.wrapping_rem_euclid(right)),
        };
        value.ok_or(Fault::Overflow)
    }
}

fn divide_to_nearest(dividend: i64, divisor: i64) -> Option<i64> {
    let toward_zero = dividend.checked_div(divisor)?;
    let twice_the_rest = 2 * (dividend % divisor).unsigned_abs();
    // An odd quotient wins the tie, and so moves on to the even one.
    let away = twice_the_rest + (toward_zero & 1).unsigned_abs() > divisor.unsigned_abs();
    Some(toward_zero + i64::from(away) * dividend.signum() * divisor.signum())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn apply(text: &str, x: u32) -> Result<u32, Fault> {
        let formula: Formula = text.parse().unwrap();
        formula.apply(Number::wrapping(x), Level::LAST).map(Number::get)
    }

    #[test]
    fn arithmetic_binds_as_it_does_at_school() {
        assert_eq!(apply("x * 3 + 7", 10), Ok(37));
        assert_eq!(apply("100 - x - 2 * (1 + LEVEL)", 10), Ok(46));
        assert_eq!(apply("x / 5 * 2 % 7", 25), Ok(3));
        assert_eq!(apply("2 * -x + --30", 10), Ok(10));
    }

    #[test]
    fn results_wrap_and_are_never_negative() {
        assert_eq!(apply("x - 5", 2), Ok(999_997));
        assert_eq!(apply("x * 5", 999_999), Ok(999_995));
        assert_eq!(apply("-x % 7", 1), Ok(6));
        assert_eq!(apply("x % -7", 8), Ok(1));
    }

    #[test]
    fn each_division_rounds_to_the_nearest_with_ties_to_even() {
        for (dividend, divisor) in (-50..=50).flat_map(|a| (-8..=8).map(move |b| (a, b))) {
            let expected = (dividend as f64 / divisor as f64).round_ties_even() as i64;
            assert_eq!(divide_to_nearest(dividend, divisor), (divisor != 0).then_some(expected));
        }
        assert_eq!(divide_to_nearest(i64::MAX, i64::MIN), Some(-1));
        assert_eq!(apply("x / 2 * 2", 5), Ok(4));
    }

    #[test]
    fn overflow_and_division_by_zero_are_faults() {
        assert_eq!(apply("x * x * x * x", 999_999), Err(Fault::Overflow));
        assert_eq!(apply("(-9223372036854775807 - 1) / -1", 0), Err(Fault::Overflow));
        assert_eq!(apply("(-9223372036854775807 - 1) % -1", 0), Ok(0));
        assert_eq!(apply("1 / x", 0), Err(Fault::DivisionByZero));
        assert_eq!(apply("x % (level - 21)", 5), Err(Fault::DivisionByZero));
    }
}
