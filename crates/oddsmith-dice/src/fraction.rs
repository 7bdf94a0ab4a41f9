//! Ratios of big integers.

use std::fmt;

use dashu_int::ops::{BitTest, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};

/// An exact ratio. It is reduced only when displayed, because that is the costly part.
#[derive(Clone, Debug)]
pub struct Fraction {
    numerator: IBig,
    denominator: UBig,
}

impl Fraction {
    /// `numerator / denominator`, where the denominator is not 0.
    pub fn new(numerator: impl Into<IBig>, denominator: impl Into<UBig>) -> Self {
        Self { numerator: numerator.into(), denominator: denominator.into() }
    }

    /// Whether it is exactly 0, which [`Self::to_f64`] can't tell.
    pub fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    /// Whether it is exactly 1, which [`Self::to_f64`] can't tell.
    pub fn is_one(&self) -> bool {
        self.numerator.as_ubig() == Some(&self.denominator)
    }

    /// Its value to within two units in the last place, however many digits it has.
    pub fn to_f64(&self) -> f64 {
        self.numerator.sign() * ratio(&(&self.numerator).unsigned_abs(), &self.denominator)
    }
}

/// In lowest terms and always with a denominator: `1/216`, `-7/2`, `3/1`.
impl fmt::Display for Fraction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let common = (&self.numerator).gcd(&self.denominator);
        write!(formatter, "{}/{}", &self.numerator / &common, &self.denominator / &common)
    }
}

/// Divides numbers that may each be too large for floating point.
pub(crate) fn ratio(numerator: &UBig, denominator: &UBig) -> f64 {
    let (top, top_exponent) = leading_bits(numerator);
    let (bottom, bottom_exponent) = leading_bits(denominator);
    // In two steps, since the whole power of two can underflow where the result doesn't.
    let exponent = (top_exponent - bottom_exponent).clamp(-2000, 2000);
    top / bottom * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2)
}

/// The number as `bits × 2^exponent`.
fn leading_bits(number: &UBig) -> (f64, i64) {
    let exponent = number.bit_len().saturating_sub(64);
    (u64::try_from(number >> exponent).unwrap_or(u64::MAX) as f64, exponent as i64)
}

fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fractions_display_in_lowest_terms() {
        assert_eq!(Fraction::new(1500, 7776u32).to_string(), "125/648");
        assert_eq!(Fraction::new(-14, 4u32).to_string(), "-7/2");
        assert_eq!(Fraction::new(0, 36u32).to_string(), "0/1");
    }

    #[test]
    fn huge_terms_keep_their_ratio() {
        let huge = UBig::from(6u8).pow(5000);
        let ten_to = |power| UBig::from(10u8).pow(power);
        for (power, expected) in [(0, 1.0), (1, 0.1), (300, 1e-300), (320, 1e-320), (900, 0.0)] {
            let actual = Fraction::new(huge.clone(), &huge * ten_to(power)).to_f64();
            assert!((actual - expected).abs() <= expected * 1e-15, "{actual} for {expected}");
        }
    }
}
