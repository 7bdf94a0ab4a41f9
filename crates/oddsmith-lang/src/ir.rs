//! From the syntax tree to routines for a register machine.
//!
//! Scope is dynamic, but once it is known which functions are defined, so is every variable that a
//! call can read from its caller. Those become extra arguments. Every variable is then a register,
//! and a call's arguments are all that its result depends on.

mod code;
mod free_variables;
mod library;
mod liveness;
mod lower;

pub(crate) use code::*;
pub(crate) use library::{Libraries, Library, Settings};
pub(crate) use liveness::Liveness;
