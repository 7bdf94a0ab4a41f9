//! How every crate writes a count, a chance and a stranger's words.

use std::borrow::Cow;
use std::fmt;

/// `1234567` as `1,234,567`. The number must be whole.
pub fn grouped(number: impl ToString) -> String {
    let number = number.to_string();
    let (sign, digits) = number.split_at(number.starts_with('-').into());
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    sign.to_owned() + &groups.collect::<Vec<_>>().join(",")
}

/// `1 guess` or `2 guesses`.
pub fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", grouped(count), if count == 1 { one } else { many })
}

/// The first few `statements` as one, unless there are none.
pub fn all_of(statements: impl Iterator<Item = String>) -> Option<String> {
    const MOST_SHOWN: usize = 8;
    match Vec::from_iter(statements.take(MOST_SHOWN)).split_last()? {
        (last, []) => Some(last.clone()),
        (last, others) => Some(format!("{} and {last}", others.join(", "))),
    }
}

/// `number` to so many decimal `places`, with a tie rounded away from 0. Rounding error doesn't break a
/// tie, so a value is rounded alike however it was worked out.
pub fn rounded(number: f64, places: usize) -> f64 {
    let scale = 10f64.powi(places as i32);
    let steps = number.abs() * scale;
    // More than rounding error takes from a tie, and far less than shows.
    let nudge = (steps * 4e-15).clamp(1e-7, 1e-2);
    ((steps + nudge).round() / scale).copysign(number)
}

/// A probability and its decimal places, shown so that only 0 reads as 0%, and only 1 as 100%.
///
/// `{}` is for tables, as in `<0.01%`, and `{:#}` for sentences, as in `under 0.01%`.
#[derive(Clone, Copy, Debug)]
pub struct Percent(pub f64, pub usize);

/// A probability that rounding would pass off as 0% or 100%.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extreme {
    /// Just over 0%.
    Rare,
    /// Just under 100%.
    NearlyCertain,
}

impl Percent {
    /// Which end it would be mistaken for, if either.
    pub fn extreme(self) -> Option<Extreme> {
        // A hair over half a step, so that no tie is left for the formatter to round away.
        let margin = 0.500_001 * self.step() / 100.0;
        match self.0 {
            p if p > 0.0 && p < margin => Some(Extreme::Rare),
            p if p < 1.0 && p > 1.0 - margin => Some(Extreme::NearlyCertain),
            _ => None,
        }
    }

    fn step(self) -> f64 {
        10f64.powi(-(self.1 as i32))
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self(probability, places) = *self;
        let (under, over) = if f.alternate() { ("under ", "over ") } else { ("<", ">") };
        match self.extreme() {
            Some(Extreme::Rare) => write!(f, "{under}{:.places$}%", self.step()),
            Some(Extreme::NearlyCertain) => write!(f, "{over}{:.places$}%", 100.0 - self.step()),
            None if f.alternate() && probability >= 1.0 => f.write_str("100%"),
            None => write!(f, "{:.places$}%", rounded(probability * 100.0, places)),
        }
    }
}

/// What becomes of a text's line ends and tabs.
#[derive(Clone, Copy, Debug)]
pub enum Layout {
    /// They turn into spaces.
    OneLine,
    /// They stay.
    Kept,
}

/// Whether a character would steer a terminal, reorder its neighbours or break an XML parser.
pub fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(character, '\u{fffe}' | '\u{ffff}')
}

/// A stranger's text, with `�` for each character that is more than text.
pub fn printable(text: &str, layout: Layout) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let stand_in = |character: char| match layout {
        _ if !is_unprintable(character) => character,
        Layout::Kept if matches!(character, '\n' | '\t') => character,
        Layout::OneLine if character.is_whitespace() => ' ',
        _ => char::REPLACEMENT_CHARACTER,
    };
    text.chars().map(stand_in).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_grouped_in_threes() {
        assert_eq!([0, 999, 1000, 1_002_030].map(grouped), ["0", "999", "1,000", "1,002,030"]);
        assert_eq!([-100, -1000].map(grouped), ["-100", "-1,000"]);
    }

    #[test]
    fn only_the_impossible_and_the_certain_read_so() {
        let chances = [0.0, 1e-300, 0.000_05, 0.000_051, 0.999_95, 1.0];
        let shown = chances.map(|chance| Percent(chance, 2).to_string());
        assert_eq!(shown, ["0.00%", "<0.01%", "<0.01%", "0.01%", ">99.99%", "100.00%"]);
        let said = [1e-9, 0.25, 0.999_99, 1.0].map(|chance| format!("{:#}", Percent(chance, 1)));
        assert_eq!(said, ["under 0.1%", "25.0%", "over 99.9%", "100%"]);
    }

    #[test]
    fn escapes_and_direction_overrides_never_get_through() {
        let text = "a\x1b[2J\tb\u{202e}\r\n";
        assert_eq!(printable(text, Layout::OneLine), "a�[2J b�  ");
        assert_eq!(printable(text, Layout::Kept), "a�[2J\tb��\n");
    }
}
