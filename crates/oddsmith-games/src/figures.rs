//! Numbers as they appear in the games' sentences.

/// `1234567` as `1,234,567`.
pub(crate) fn grouped(number: impl Into<u64>) -> String {
    match number.into() {
        small @ ..1000 => small.to_string(),
        large => format!("{},{:03}", grouped(large / 1000), large % 1000),
    }
}

/// `1 guess` or `2 guesses`.
pub(crate) fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", grouped(count), if count == 1 { one } else { many })
}

/// A percentage that never rounds a doubt to a certainty.
pub(crate) fn percent(chance: f64) -> String {
    match 100.0 * chance {
        ..0.1 => "under 0.1%".to_owned(),
        100.0.. => "100%".to_owned(),
        percent if percent > 99.9 => "over 99.9%".to_owned(),
        percent => format!("{percent:.1}%"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_grouped_in_threes() {
        let numbers = [0u32, 999, 1000, 1_002_030].map(grouped);
        assert_eq!(numbers, ["0", "999", "1,000", "1,002,030"]);
    }

    #[test]
    fn only_a_certainty_is_a_hundred_percent() {
        let chances = [1e-9, 0.25, 0.999_99, 1.0].map(percent);
        assert_eq!(chances, ["under 0.1%", "25.0%", "over 99.9%", "100%"]);
    }
}
