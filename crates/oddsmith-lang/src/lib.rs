//! The dice language: AnyDice's, with table notation on top.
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
//! A program flows through `syntax`, `compile` and `machine`, with `script` in charge. The machine
//! leaves dice to `exact`, which works them out, or to `simulate`, which rolls them.

mod builtin;
mod diagnostic;
mod ir;
mod limits;
mod making;
mod operator;
mod program;
mod script;
mod simulate;
mod solve;
mod syntax;
mod value;
mod vm;

pub use diagnostic::{Diagnostic, Severity};
pub use limits::MOST_SOURCE_BYTES;
pub use program::{Answer, Method, Program};
pub use simulate::{Fate, Roll, Throw};
