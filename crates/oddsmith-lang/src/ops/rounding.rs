//! Division and powers that round, those that don't, and `floor`, `ceil` and `round`.

use dashu_int::IBig;
use dashu_int::ops::{Abs, BitTest, DivEuclid, UnsignedAbs};
use oddsmith_dice::{Outcome, Rational};

use super::Arithmetic::{Exact, Other};
use super::arithmetic::{Formula, fitting};
use super::{Definition, Rule};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::MOST_FRACTION_DIGITS;
use crate::outcome::{HOW_TO_ROUND, too_long};

/// `/`, which rounds toward zero. As everywhere, anything over 0 is 0.
pub(super) static DIVISION: Formula = Formula(
    |a, b| if b == 0 { Ok(0) } else { fitting(a.checked_div(b)) },
    |a, b| {
        let fraction = Outcome::from(if a.is_int() { b } else { a });
        Err(Diagnostic::error(format!("`/` rounds, so it takes whole numbers, and not {fraction}"))
            .with_help(HOW_TO_DIVIDE))
    },
);
pub(super) static REMAINDER: Formula = Formula(
    |a, b| Ok(a.checked_rem(b).unwrap_or(0)),
    |a, b| Ok(if b.is_zero() { b } else { &a - &b * (&a / &b).trunc() }),
);
pub(super) static POWER: Formula = Formula(cut_power, power);

const HOW_TO_DIVIDE: &str =
    "for the true quotient, write `exact(A / B)`; to round it, `floor(A / B)` or `round(A / B)`";

/// What `/` and `^` are where they don't round.
pub(crate) static EXACT_DIVISION: Definition =
    Definition::implied("exact /", Rule::Arithmetic(Exact(|a, b| Ok(quotient(a, b)))));
pub(crate) static EXACT_POWER: Definition =
    Definition::implied("exact ^", Rule::Arithmetic(Exact(power)));

/// Each takes a quotient as its two terms, so that `floor(A / B)` has no use for fractions.
static ROUNDINGS: [Definition; 3] = [
    rounding("floor", &Formula(|a, b| floor(a.into(), b.into()), |a, b| long_floor(terms(a, b)))),
    rounding(
        "ceil",
        &Formula(
            |a, b| floor(i128::from(a) + i128::from(b - b.signum()), b.into()),
            |a, b| Ok(-long_floor(terms(-a, b))?),
        ),
    ),
    // Halves go up.
    rounding(
        "round",
        &Formula(
            |a, b| floor(2 * i128::from(a) + i128::from(b), 2 * i128::from(b)),
            |a, b| {
                let (above, below) = terms(a, b);
                long_floor((2 * above + &below, 2 * below))
            },
        ),
    ),
];

pub(crate) fn rounding_named(name: &str) -> Option<&'static Definition> {
    ROUNDINGS.iter().find(|it| it.name == name)
}

const fn rounding(name: &'static str, formula: &'static Formula) -> Definition {
    Definition::implied(name, Rule::Arithmetic(Other(formula)))
}

fn floor(above: i128, below: i128) -> Result<i64> {
    let floor = (above * below.signum()).checked_div_euclid(below.abs());
    fitting(floor.unwrap_or(0).try_into().ok())
}

fn long_floor((above, below): (IBig, IBig)) -> Result<Rational> {
    Ok(if below.is_zero() { below } else { (above * below.sign()).div_euclid(below.abs()) }.into())
}

/// Those of a quotient. To find its lowest would take longer than to round it.
fn terms(above: Rational, below: Rational) -> (IBig, IBig) {
    (above.numerator() * below.denominator(), below.numerator() * above.denominator())
}

fn quotient(above: Rational, below: Rational) -> Rational {
    if below.is_zero() { below } else { above / below }
}

/// A power, cut toward zero.
fn cut_power(base: i64, exponent: i64) -> Result<i64> {
    match (base, exponent) {
        (_, 0) | (1, _) => Ok(1),
        (0, ..0) => Err(Diagnostic::error(format!("0 to the power {exponent} divides by zero"))),
        (-1, _) => Ok(if exponent % 2 == 0 { 1 } else { -1 }),
        (0, _) | (_, ..0) => Ok(0),
        _ => fitting(exponent.try_into().ok().and_then(|exponent| base.checked_pow(exponent))),
    }
}

fn power(base: Rational, exponent: Rational) -> Result<Rational> {
    let exponent = Outcome::from(exponent);
    let Some(exponent) = exponent.number() else {
        return Err(Diagnostic::error(format!("a power must be a whole number, not {exponent}"))
            .with_help(HOW_TO_ROUND));
    };
    if let Some(base) = Outcome::from(base.clone()).number()
        && (exponent >= 0 || (-1..=1).contains(&base))
    {
        return cut_power(base, exponent).map(Rational::from);
    }
    // A digit has under four bits, so this refuses none that is short enough.
    let bits = base.numerator().unsigned_abs().bit_len().max(base.denominator().bit_len()) - 1;
    if exponent.unsigned_abs().saturating_mul(bits as u64) > 4 * MOST_FRACTION_DIGITS as u64 {
        return Err(too_long());
    }
    let power = base.pow(exponent.unsigned_abs() as _);
    Ok(if exponent < 0 { Rational::ONE / power } else { power })
}
