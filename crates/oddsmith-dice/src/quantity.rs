//! Whole numbers, read the way people type them.

use std::ops::RangeInclusive;

/// A parser of whole numbers in `allowed`: `1000000`, `1,000,000`, `1_000_000`, `1e6` or `1M`.
pub fn count(allowed: RangeInclusive<u64>) -> impl Fn(&str) -> Result<u64, String> + Clone {
    move |text| {
        whole_number(text).filter(|count| allowed.contains(count)).ok_or_else(|| {
            format!("expected a whole number from {} to {}", allowed.start(), allowed.end())
        })
    }
}

/// A count, which may have a minus sign.
pub fn integer(text: &str) -> Result<i64, String> {
    let value = match text.strip_prefix('-') {
        Some(digits) => whole_number(digits).and_then(|count| 0i64.checked_sub_unsigned(count)),
        None => whole_number(text).and_then(|count| count.try_into().ok()),
    };
    value.ok_or_else(|| format!("expected a whole number from {} to {}", i64::MIN, i64::MAX))
}

/// Reads `5..15` or `-3..3`.
pub fn range(text: &str) -> Result<[i64; 2], String> {
    let end = |text: &str| integer(text.trim()).ok();
    let ends = text.split_once("..").and_then(|(low, high)| Some([end(low)?, end(high)?]));
    ends.filter(|[low, high]| low < high).ok_or_else(|| {
        "expected a whole number, two dots and a higher one, such as 5..15".to_owned()
    })
}

fn whole_number(text: &str) -> Option<u64> {
    let text = text.trim().to_ascii_lowercase();
    let (number, scale) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let exponent: u32 = match scale {
        "" => 0,
        "k" => 3,
        "m" => 6,
        "g" | "b" => 9,
        "t" => 12,
        _ => scale.strip_prefix('e')?.parse().ok()?,
    };
    let number = ungrouped(number.trim_end())?;
    let (whole, decimals) = number.split_once('.').unwrap_or((&number, ""));
    let zeros = exponent.checked_sub(decimals.len().try_into().ok()?)?;
    format!("{whole}{decimals}").parse::<u64>().ok()?.checked_mul(10u64.checked_pow(zeros)?)
}

/// Removes separators, if they stand between groups of three: `1,5` may well mean one and a half.
pub fn ungrouped(number: &str) -> Option<String> {
    let mut groups = number.split([',', '_', ' ']).skip(1);
    let regular =
        groups.all(|group| group.split('.').next().is_some_and(|digits| digits.len() == 3));
    regular.then(|| number.replace([',', '_', ' '], ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_million_has_many_spellings() {
        for text in ["1000000", "1,000,000", "1_000_000", "1 000 000", "1e6", "1M", "0.001b"] {
            assert_eq!(whole_number(text), Some(1_000_000), "{text}");
        }
    }

    #[test]
    fn what_is_not_clearly_a_whole_number_is_refused() {
        for text in ["", "M", "-1", "1.5", "1.000", "1,5M", "1e99", "18446744073709551616", "ten"] {
            assert_eq!(whole_number(text), None, "{text}");
        }
    }
}
