//! Results that are written as they are made, so that a long one is never held whole.

use std::io::{self, Write};

use oddsmith_dice::Stop;
use oddsmith_dice::text::grouped;

/// Outputs that share few values make a table far larger than they are themselves.
pub(crate) const MOST_CELLS: usize = 2_000_000;

/// Why a result wasn't written to its end.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    /// A transposed table of so many outputs and values was refused before it began.
    #[error(
        "a transposed table of {0} outputs by {1} values or more is past the limit of {MOST_CELLS} cells"
    )]
    TooManyCells(usize, usize),
    /// The same for the mean view, whose variables have too many combinations.
    #[error("the tables of means are past the limit of {} cells", grouped(.0))]
    TooManyMeans(usize),
    /// A workbook has no room for something.
    #[error("{what} is past a workbook's limit of {} {units}", grouped(.limit))]
    PastWorkbook {
        /// What is too large.
        what: &'static str,
        /// How large it may be.
        limit: usize,
        /// What that counts.
        units: &'static str,
    },
    /// The budget ran out.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// The writer failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub(crate) type Written = Result<(), WriteError>;

/// What `write` writes, where there is neither a budget nor a limit on its size.
pub(crate) fn string(write: impl FnOnce(&mut dyn Write) -> Written) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("it has no limit");
    String::from_utf8(bytes).expect("only text is written")
}
