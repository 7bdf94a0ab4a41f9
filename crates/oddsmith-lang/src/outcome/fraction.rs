//! The codes of fractions. A short one is its own code, so that sums of money take no memory.

use std::sync::LazyLock;

use dashu_int::ops::UnsignedAbs;
use oddsmith_dice::{DiceError, Rational, Ways};

use super::{Codebook, Entry, FIRST_SHORT_FRACTION};
use crate::diagnostic::{Diagnostic, Result, Retry};
use crate::limits::MOST_FRACTION_DIGITS;

/// From the top, the bits of a short fraction are its denominator and its numerator.
pub(super) const SHORT_BITS: u32 = 56;
const NUMERATOR_BITS: u32 = 34;
const LOWEST_NUMERATOR: i64 = -1 << (NUMERATOR_BITS - 1);

static TOO_LONG: LazyLock<Ways> = LazyLock::new(|| Ways::from(10u8).pow(MOST_FRACTION_DIGITS));

pub(crate) const HOW_TO_ROUND: &str =
    "say how it rounds: put it in `floor(…)`, `ceil(…)` or `round(…)`";

/// What stands for a `number` in any program that has fractions, unless that takes a table.
pub(crate) fn short_code(number: &Rational) -> Option<i64> {
    let above = i64::try_from(number.numerator()).ok()?;
    match i64::try_from(number.denominator()).ok()? {
        1 => Some(above).filter(|whole| *whole >= super::FIRST_NUMBER),
        below => ((LOWEST_NUMERATOR..-LOWEST_NUMERATOR).contains(&above)
            && below >> (SHORT_BITS - NUMERATOR_BITS) == 0)
            .then(|| FIRST_SHORT_FRACTION + (below << NUMERATOR_BITS | (above - LOWEST_NUMERATOR))),
    }
}

impl Codebook {
    /// The value of a [quantity](Self::is_quantity).
    pub(crate) fn rational(&self, value: i64) -> Rational {
        if !self.is_code(value) {
            return value.into();
        }
        if value < FIRST_SHORT_FRACTION {
            let Entry::Fraction(long) = self.book().table.get(value) else {
                unreachable!("it is a quantity")
            };
            return long;
        }
        let both = value - FIRST_SHORT_FRACTION;
        let above = (both & ((1 << NUMERATOR_BITS) - 1)) + LOWEST_NUMERATOR;
        // This way is quicker to find that they are in lowest terms.
        let below = (both >> NUMERATOR_BITS).unsigned_abs();
        Rational::from_parts_const((above < 0).into(), above.unsigned_abs().into(), below.into())
    }

    /// A `number` itself if it is whole, and else its code.
    pub(crate) fn of_rational(&self, number: Rational) -> Result<i64> {
        if number.is_int() {
            return self.admit(number.numerator().try_into().or(Err(DiceError::Overflow))?);
        }
        if let Some(code) = short_code(&number) {
            return Ok(code);
        }
        if number.numerator().unsigned_abs() >= *TOO_LONG || *number.denominator() >= *TOO_LONG {
            return Err(too_long());
        }
        Ok(self.book().table.code(Entry::Fraction(number), self))
    }
}

pub(crate) fn too_long() -> Diagnostic {
    let what = "above or below its line, this fraction is longer than";
    Diagnostic::past_limit(what, MOST_FRACTION_DIGITS, "digits")
        .with_help("round it as it grows: `X: exact(round(X * 100) / 100)` keeps two places")
        .with_retry(Retry::Without)
}
