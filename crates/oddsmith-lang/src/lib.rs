//! The dice language: AnyDice's, with table notation and a rulebook's forms on top.
//!
//! ```
//! use oddsmith_dice::Unlimited;
//! use oddsmith_lang::{Method, Program};
//!
//! let program = Program::parse("4d6kh3")?;
//! let answer = program.odds(Method::Exact, &Unlimited::default());
//! assert_eq!(answer.failure, None);
//! assert_eq!(answer.outputs[0].values, Vec::from_iter(3..=18));
//! # Ok::<(), oddsmith_lang::Diagnostic>(())
//! ```
//!
//! [`Program::read`] takes a [`Source`], which may have several files, parameters or a tabletop's
//! notation. A [`Question`] in place of the method can ask for a comparison, or for the best play.
//! [`Program::roll`] shows the dice of single rolls, and a [`Session`] plays one.
//!
//! The modules are listed in the order in which a program flows through them, and each uses only
//! those before it.

// The fixed limits.
mod limits;
// Messages.
mod diagnostic;
// Names, records and fractions.
mod outcome;
// Each operator and built-in.
mod ops;
// From text to a tree.
mod syntax;
// Finds what in a tree is likely to be misread.
mod misreadings;
// From the tree to instructions.
mod ir;
// Gives each member and field a variable of its own.
mod pieces;
// Runs the instructions until it has to ask for a roll.
mod vm;
// Answers in every way that the dice can fall.
mod solve;
// Answers by rolling.
mod simulate;
// The public face.
mod program;
// Playing one run.
mod session;

#[cfg(test)]
mod tests;

pub use diagnostic::{Data, Diagnostic, Notation, Severity, Source};
pub use limits::{MOST_PLAYOUTS, MOST_SOURCE_BYTES};
pub use program::{Answer, Method, Program, Question};
pub use session::{Position, Session};
pub use simulate::{Fate, Roll, Seating, Setup, TakeRoll, Throw, Turn};
pub use syntax::{Constant, Vocabulary};
