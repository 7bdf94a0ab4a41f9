//! Threads, sizes and times, read the way people type them.

use std::num::NonZeroUsize;
use std::time::Duration;

use bytesize::ByteSize;
use oddsmith_dice::quantity::ungrouped;
pub(crate) use oddsmith_dice::quantity::{count, integer, range};

const MOST_THREADS: u64 = 1024;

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

#[cfg(test)]
mod tests {
    use super::*;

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
