//! Ratios of big integers.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_ratio::RBig;

/// In lowest terms and always with a denominator: `1/216`, `-7/2`, `3/1`.
pub(crate) fn written(fraction: &RBig) -> String {
    format!("{}/{}", fraction.numerator(), fraction.denominator())
}

/// With all its places, unless those never end.
pub(crate) fn decimal(fraction: &RBig) -> Option<String> {
    let mut rest = fraction.denominator().clone();
    let places = [2u8, 5].map(|prime| rest.remove(&prime.into()).unwrap_or(0)).into_iter().max()?;
    rest.is_one().then(|| {
        let digits = fraction.numerator().unsigned_abs() * UBig::from(10u8).pow(places);
        let digits = format!("{:0>1$}", (digits / fraction.denominator()).to_string(), places + 1);
        let (whole, part) = digits.split_at(digits.len() - places);
        let (sign, point) = (if *fraction < RBig::ZERO { "-" } else { "" }, &"."[..places.min(1)]);
        format!("{sign}{whole}{point}{part}")
    })
}

/// Divides numbers that may each be too large for floating point, to within two units in the last place.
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
        for (above, below, shown) in [(1500, 7776u32, "125/648"), (-14, 4, "-7/2"), (0, 36, "0/1")]
        {
            assert_eq!(written(&RBig::from_parts(above.into(), below.into())), shown);
        }
    }

    #[test]
    fn a_decimal_has_all_its_places_or_is_none() {
        let shown = [(5, 2u32), (-1, 40), (7, 100), (1, 3), (1, 30)]
            .map(|(above, below)| decimal(&RBig::from_parts(above.into(), below.into())));
        let expected = [Some("2.5"), Some("-0.025"), Some("0.07"), None, None];
        assert_eq!(shown.each_ref().map(Option::as_deref), expected);
    }

    #[test]
    fn huge_terms_keep_their_ratio() {
        let huge = UBig::from(6u8).pow(5000);
        let ten_to = |power| UBig::from(10u8).pow(power);
        for (power, expected) in [(0, 1.0), (1, 0.1), (300, 1e-300), (320, 1e-320), (900, 0.0)] {
            let actual = ratio(&huge, &(&huge * ten_to(power)));
            assert!((actual - expected).abs() <= expected * 1e-15, "{actual} for {expected}");
        }
    }
}
