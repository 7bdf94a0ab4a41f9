//! The games' wording, reflowed from a terminal to a page.

use oddsmith_dice::text::grouped;
use serde::Serialize;
use tsify::Tsify;

/// A piece of text that the page may wrap as it likes.
#[derive(Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(tag = "kind", content = "text", rename_all = "camelCase")]
pub(crate) enum Passage {
    Paragraph(String),
    /// An indented line, whose spaces line it up with its neighbours.
    Listed(String),
}

/// Joins lines that break in mid-sentence, and drops those about what to type: a page has buttons.
pub(crate) fn reflow(text: &str) -> Vec<Passage> {
    let mut passages = Vec::new();
    for line in text.lines().filter(|line| !line.starts_with("Enter ")) {
        match passages.last_mut() {
            _ if line.starts_with(' ') => passages.push(Passage::Listed(line.trim().to_owned())),
            Some(Passage::Paragraph(open)) if !open.ends_with(['.', '!']) => {
                open.extend([" ", line]);
            }
            _ => passages.push(Passage::Paragraph(line.to_owned())),
        }
    }
    passages
}

/// The `text` with separators in its whole numbers, which a terminal leaves out for the sake of scripts.
pub(crate) fn with_separators(text: &str) -> String {
    let word = |word: &str| {
        let number = word.trim_end_matches([' ', '\n', '.', ',']);
        number
            .parse::<i64>()
            .map_or_else(|_| word.to_owned(), |it| grouped(it) + &word[number.len()..])
    };
    text.split_inclusive([' ', '\n']).map(word).collect()
}

#[cfg(test)]
mod tests {
    use super::Passage::{Listed, Paragraph};
    use super::*;

    #[test]
    fn only_whole_numbers_gain_separators() {
        let text = with_separators("From -1000 to 25000, in 10,000 games: 12.3456% or 1000000.");
        assert_eq!(text, "From -1,000 to 25,000, in 10,000 games: 12.3456% or 1,000,000.");
    }

    #[test]
    fn only_a_finished_sentence_or_a_list_keeps_its_line_break() {
        let passages = reflow("It is\nhot.\nHow hot:\n  HOT  5%\nEnter ? for more.");
        let expected = [
            Paragraph("It is hot.".into()),
            Paragraph("How hot:".into()),
            Listed("HOT  5%".into()),
        ];
        assert_eq!(passages, expected);
    }
}
