//! Counts, sizes and times, read the way people type them.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::time::Duration;

use bytesize::ByteSize;

const MOST_THREADS: u64 = 1024;

/// A parser of whole numbers in `allowed`: `1000000`, `1,000,000`, `1_000_000`, `1e6` or `1M`.
pub(crate) fn count(allowed: RangeInclusive<u64>) -> impl Fn(&str) -> Result<u64, String> + Clone {
    move |text| {
        whole_number(text).filter(|count| allowed.contains(count)).ok_or_else(|| {
            format!("expected a whole number from {} to {}", allowed.start(), allowed.end())
        })
    }
}

/// A count, which may have a minus sign.
pub(crate) fn integer(text: &str) -> Result<i64, String> {
    let value = match text.strip_prefix('-') {
        Some(digits) => whole_number(digits).and_then(|count| 0i64.checked_sub_unsigned(count)),
        None => whole_number(text).and_then(|count| count.try_into().ok()),
    };
    value.ok_or_else(|| format!("expected a whole number from {} to {}", i64::MIN, i64::MAX))
}

/// Reads `5..15` or `-3..3`.
pub(crate) fn range(text: &str) -> Result<[i64; 2], String> {
    let end = |text: &str| integer(text.trim()).ok();
    let ends = text.split_once("..").and_then(|(low, high)| Some([end(low)?, end(high)?]));
    ends.filter(|[low, high]| low < high).ok_or_else(|| {
        "expected a whole number, two dots and a higher one, such as 5..15".to_owned()
    })
}

pub(crate) fn threads(text: &str) -> Result<NonZeroUsize, String> {
    count(1..=MOST_THREADS)(text).map(|n| NonZeroUsize::MIN.saturating_add(n as usize - 1))
}

pub(crate) fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().trim_end_matches('s').parse::<f64>().ok();
    seconds
        .filter(|seconds| *seconds > 0.0)
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or_else(|| "expected a number of seconds above 0, such as 5 or 0.5".to_owned())
}

/// Reads `500MB`, `1.5G` or `2GiB`. A bare number is bytes.
pub(crate) fn bytes(text: &str) -> Result<u64, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    ungrouped(number.trim())
        .and_then(|number| (number + unit.trim()).parse::<ByteSize>().ok())
        .filter(|size| *size >= ByteSize::mb(1))
        .map(|size| size.as_u64())
        .ok_or_else(|| "expected a size of at least 1MB, such as 500MB or 4GB".to_owned())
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
fn ungrouped(number: &str) -> Option<String> {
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

    #[test]
    fn sizes_have_decimal_and_binary_units() {
        assert_eq!(bytes("1.5 GB"), Ok(1_500_000_000));
        assert_eq!(bytes("64MiB"), Ok(64 << 20));
        for text in ["2g", "2 Gb ", "2,000MB", "2_000_000k", "2000000000", ".002T"] {
            assert_eq!(bytes(text), Ok(2_000_000_000), "{text}");
        }
        assert!(bytes("500").is_err());
    }
}
