//! Fitting labels into the room that there is.

use std::collections::HashMap;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// A generous width for one character, since the reader's font is unknown.
pub(super) const CHARACTER: f64 = 7.4;

pub(super) fn text_width(text: &str) -> f64 {
    text.width() as f64 * CHARACTER
}

pub(super) fn widest(texts: impl IntoIterator<Item: AsRef<str>>) -> f64 {
    texts.into_iter().map(|text| text_width(text.as_ref())).fold(0.0, f64::max)
}

/// The text, with its middle left out if it is wider than `room`: labels often differ at the end.
pub(super) fn shortened(text: &str, room: f64) -> String {
    if text_width(text) <= room {
        return text.to_owned();
    }
    let half = |characters: &mut dyn Iterator<Item = char>| -> usize {
        let mut used = CHARACTER;
        let fits = |character: &char| {
            used += character.width().unwrap_or(1) as f64 * CHARACTER;
            used <= room / 2.0
        };
        characters.take_while(fits).map(char::len_utf8).sum()
    };
    let start = start_of_number(text, half(&mut text.chars()));
    let end = end_of_number(text, text.len() - half(&mut text.chars().rev()));
    match (start, text.len() - end) {
        // It is one long number, which the dots show to be cut.
        (0, 0) => format!("{}…", &text[..half(&mut text.chars())]),
        _ => format!("{}…{}", &text[..start], &text[end..]),
    }
}

/// Each of the `labels` shortened. Those that would then look alike keep the part where they differ.
pub(super) fn fitted(labels: &[impl AsRef<str>], room: f64) -> Vec<String> {
    let mut fitted = Vec::from_iter(labels.iter().map(|it| shortened(it.as_ref(), room)));
    let mut alike = HashMap::<_, Vec<_>>::new();
    for (index, label) in fitted.iter().enumerate().filter(|(_, it)| it.contains('…')) {
        alike.entry(label.clone()).or_default().push(index);
    }
    for group in alike.values() {
        let whole = Vec::from_iter(group.iter().map(|index| labels[*index].as_ref()));
        let Some([before, after]) = shared_ends(&whole) else { continue };
        let middles = whole.iter().map(|it| &it[before.len()..it.len() - after.len()]);
        let middles = Vec::from_iter(middles.map(|it| shortened(it, room - 2.0 * CHARACTER)));
        let [before, after] =
            [before, after].map(|it| shortened(it, (room - widest(&middles)) / 2.0));
        for (index, middle) in group.iter().zip(middles) {
            fitted[*index] = format!("{before}{middle}{after}");
        }
    }
    fitted
}

/// What all the `labels` start with and end with, unless they are all the same.
fn shared_ends<'a>(labels: &[&'a str]) -> Option<[&'a str; 2]> {
    fn shared(left: impl Iterator<Item = char>, right: impl Iterator<Item = char>) -> usize {
        left.zip(right).take_while(|(a, b)| a == b).map(|(it, _)| it.len_utf8()).sum()
    }
    let first = labels[0];
    let others = || labels.iter().filter(|it| **it != first);
    let start = others().map(|it| shared(first.chars(), it.chars())).min()?;
    let start = first[..start].trim_end_matches(is_digit).len();
    let end = others().map(|it| shared(first[start..].chars().rev(), it[start..].chars().rev()));
    Some([&first[..start], first[first.len() - end.min()?..].trim_start_matches(is_digit)])
}

/// Moves a cut out of a number, as part of one would be read as another.
fn start_of_number(text: &str, at: usize) -> usize {
    if text[at..].starts_with(is_digit) { text[..at].trim_end_matches(is_digit).len() } else { at }
}

fn end_of_number(text: &str, at: usize) -> usize {
    match text[..at].ends_with(is_digit) {
        true => text.len() - text[at..].trim_start_matches(is_digit).len(),
        false => at,
    }
}

fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_number_is_cut_in_two() {
        let room = 10.5 * CHARACTER;
        assert_eq!(shortened("hit 1250 or miss 3750", room), "hit …3750");
        assert_eq!(shortened("hi 1250 or miss 13750", room), "hi …");
        assert_eq!(shortened("123456789012345", room), "1234…");
    }

    #[test]
    fn labels_that_differ_only_in_the_middle_stay_apart() {
        let label = |armour| format!("a sword against armour {armour} with a shield in hand");
        let room = 20.5 * CHARACTER;
        let short = fitted(&[label("1"), label("12"), label("112"), "short".to_owned()], room);
        assert_eq!(short, ["a s…ur 1 wi…and", "a s…ur 12 wi…and", "a s…ur 112 wi…and", "short"]);
        assert!(widest(short) <= room);
    }

    #[test]
    fn labels_that_are_the_same_stay_so() {
        assert_eq!(fitted(&["ééééééééé"; 2], 6.5 * CHARACTER), ["éé…éé"; 2]);
    }
}
