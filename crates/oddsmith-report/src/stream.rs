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

/// What `write` writes, where there is no budget to run out.
pub(crate) fn try_string(
    write: impl FnOnce(&mut dyn Write) -> Written,
) -> Result<String, TooManyCells> {
    let mut bytes = Vec::new();
    unfailing(write(&mut bytes))?;
    Ok(String::from_utf8(bytes).expect("only text is written"))
}

/// The same for what has no limit on its size.
pub(crate) fn string(write: impl FnOnce(&mut dyn Write) -> Written) -> String {
    try_string(write).expect("nothing is transposed")
}

/// The `result` of work in memory, on a budget without limits.
pub(crate) fn unfailing<T>(result: Result<T, WriteError>) -> Result<T, TooManyCells> {
    result.map_err(|error| match error {
        WriteError::TooManyCells(refusal) => refusal,
        WriteError::TooManyMeans(_) | WriteError::Stopped(_) | WriteError::Io(_) => {
            unreachable!("{error}")
        }
    })
}
