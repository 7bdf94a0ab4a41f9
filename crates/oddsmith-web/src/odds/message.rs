//! Errors, warnings and notes, placed as an editor counts.

use std::ops::Range;

use oddsmith_lang::{Diagnostic, Severity};
use serde::Serialize;
use tsify::Tsify;

#[derive(Serialize, Tsify)]
pub(super) struct Message {
    severity: Gravity,
    text: String,
    help: Option<String>,
    place: Option<Place>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
enum Gravity {
    Error,
    Warning,
    Info,
}

/// A stretch of the program in UTF-16 code units, and the line that it starts on.
#[derive(Debug, PartialEq, Eq, Serialize, Tsify)]
struct Place {
    from: usize,
    to: usize,
    line: usize,
}

impl Message {
    pub(super) fn new(diagnostic: &Diagnostic, source: &str) -> Self {
        Self {
            severity: match diagnostic.severity() {
                Severity::Note => Gravity::Info,
                Severity::Warning => Gravity::Warning,
                _ => Gravity::Error,
            },
            text: diagnostic.message().to_owned(),
            help: diagnostic.help().map(str::to_owned),
            place: diagnostic.span().and_then(|bytes| Place::of(bytes, source)),
        }
    }
}

impl Place {
    fn of(bytes: Range<usize>, source: &str) -> Option<Self> {
        let before = source.get(..bytes.start)?;
        let from = before.encode_utf16().count();
        let to = from + source.get(bytes)?.encode_utf16().count();
        Some(Self { from, to, line: before.split('\n').count() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_counted_in_utf16() {
        assert_eq!(Place::of(7..10, "é🎲\n≤6"), Some(Place { from: 4, to: 5, line: 2 }));
    }
}
