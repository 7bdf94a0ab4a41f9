//! Results that are written as they are made, so that a long one is never held whole.

use std::io::{self, Write};

use oddsmith_dice::Stop;
use oddsmith_dice::text::grouped;

use crate::TooManyCells;
use crate::table::Row;

/// Why a result wasn't written to its end.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    /// It was refused before it began.
    #[error(transparent)]
    TooManyCells(#[from] TooManyCells),
    /// The same for the mean view, whose variables have too many combinations.
    #[error("the tables of means are past the limit of {} cells", grouped(.0))]
    TooManyMeans(usize),
    /// The budget ran out.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// The writer failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub(crate) type Written = Result<(), WriteError>;

/// Shows each row of a table to a visitor. It may be called again, and makes the same rows.
pub(crate) type EachRow<'a> = &'a dyn Fn(&mut dyn FnMut(&Row) -> Written) -> Written;

/// What `write` writes, where there is neither a budget nor a limit on its size.
pub(crate) fn string(write: impl FnOnce(&mut dyn Write) -> Written) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("it has no limit");
    String::from_utf8(bytes).expect("only text is written")
}
