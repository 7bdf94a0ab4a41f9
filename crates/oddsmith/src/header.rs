//! The lines that may open a program's file, such as `#! notation: roll20`.

use clap::ValueEnum;
use oddsmith_lang::{MOST_SOURCE_BYTES, Notation};

/// What the playground keeps there besides. None of it changes the odds.
const PLAYGROUND_KEYS: [&str; 18] = [
    "name",
    "view",
    "transpose",
    "exact",
    "rolls",
    "lastRolls",
    "compare",
    "times",
    "seed",
    "title",
    "xLabel",
    "digits",
    "range",
    "by",
    "search",
    "label",
    "seats",
    "watch",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum NotationName {
    Roll20,
    Foundry,
}

/// How a file says that it is to be read.
#[derive(Default)]
pub(crate) struct Header {
    pub(crate) file: String,
    pub(crate) notation: Option<NotationName>,
    /// Each is like `AC=15` or `AC=10..22`.
    pub(crate) parameters: Vec<String>,
}

impl Header {
    /// Empties its lines in a `file`'s `text`, so that the others keep their numbers. A line that isn't
    /// right ends it, and is left for the parser to point at.
    pub(crate) fn take(file: &str, text: &mut String) -> Self {
        let mut header = Self { file: file.to_owned(), ..Self::default() };
        let (mut line_ends, mut length) = (String::new(), 0);
        // One that is too long may not have been read to its end, and must stay too long.
        for line in text.split_inclusive(['\n', '\r']).filter(|_| text.len() <= MOST_SOURCE_BYTES) {
            if !line.trim().is_empty() && header.read(line.trim()).is_none() {
                break;
            }
            line_ends.extend(line.matches(['\n', '\r']));
            length += line.len();
        }
        text.replace_range(..length, &line_ends);
        header
    }

    fn read(&mut self, line: &str) -> Option<()> {
        let (key, value) = line.strip_prefix("#! ")?.split_once(':')?;
        match key {
            "notation" => self.notation = Some(NotationName::from_str(value.trim(), true).ok()?),
            "set" => self.parameters.push(value.trim().to_owned()),
            _ => return PLAYGROUND_KEYS.contains(&key).then_some(()),
        }
        Some(())
    }
}

impl From<NotationName> for Notation {
    fn from(name: NotationName) -> Self {
        match name {
            NotationName::Roll20 => Self::Roll20,
            NotationName::Foundry => Self::Foundry,
        }
    }
}
