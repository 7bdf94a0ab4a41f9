//! Places in a program, as an editor counts them.

use std::ops::Range;

use serde::Serialize;
use tsify::Tsify;

/// A stretch of the program in UTF-16 code units, and the line that it starts on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Tsify)]
pub(crate) struct Place {
    from: usize,
    to: usize,
    line: usize,
}

impl Place {
    /// There is none for `bytes` beyond the `source`, which are those of a parameter.
    pub(crate) fn of(bytes: Range<usize>, source: &str) -> Option<Self> {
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
