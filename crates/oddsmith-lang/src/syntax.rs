//! From text to a tree in which every name is a number.

mod advice;
mod constants;
mod damage;
mod dialect;
mod digits;
mod exactness;
mod lexer;
mod parser;
mod rulebook;
mod steps;
mod survey;
mod tabletop;
mod tree;
mod vocabulary;

pub use constants::Constant;
pub(crate) use constants::constants;
pub(crate) use damage::invisible;
pub(crate) use rulebook::has_dice;
pub(crate) use tabletop::{Translation, translate};
pub(crate) use tree::*;
pub use vocabulary::Vocabulary;

use crate::diagnostic::{Diagnostic, Result, Source};

pub(crate) fn parse(source: &Source, most_nesting: usize) -> Result<Tree> {
    let cause = |mistake: Diagnostic| damage::cause(source.program(), &mistake).unwrap_or(mistake);
    parser::parse(source, most_nesting, &cause)
}
