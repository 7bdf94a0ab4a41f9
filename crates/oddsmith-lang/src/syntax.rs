//! From text to a tree in which every name is a number.

mod advice;
mod damage;
mod lexer;
mod parser;
mod rounding;
mod survey;
mod tabletop;
mod tree;
mod vocabulary;
mod warnings;

pub use tabletop::Notation;
pub(crate) use tabletop::{Translation, translate};
pub(crate) use tree::*;
pub use vocabulary::Vocabulary;

use crate::diagnostic::{Diagnostic, Result, Source};

pub(crate) fn parse(source: &Source) -> Result<Tree> {
    let cause = |mistake: Diagnostic| match source.is_about_parameter(&mistake) {
        true => mistake,
        false => damage::cause(source.program(), &mistake).unwrap_or(mistake),
    };
    let mut tree = parser::parse(source).map_err(cause)?;
    tree.remarks = warnings::about(&tree);
    Ok(tree)
}
