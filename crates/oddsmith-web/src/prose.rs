//! The games' wording, reflowed from a terminal to a page.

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

#[cfg(test)]
mod tests {
    use super::Passage::{Listed, Paragraph};
    use super::*;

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
