//! The intermediate form: functions and the top level alike, as routines for a register machine.
//!
//! Scope is dynamic, but once it is known which functions are defined, so is every variable that a
//! call can read from its caller. Those become extra arguments. Every variable is then a register,
//! and a call's arguments are all that its result depends on.

mod definitions;
mod demand;
mod free_variables;
mod grounds;
mod instruction;
mod leaks;
mod liveness;
mod lower;
mod pages;
mod routine;
mod scores;
mod taint;
mod traps;

pub(crate) use self::definitions::Definitions;
pub(crate) use self::demand::{Demand, demands};
pub(crate) use self::free_variables::maybe_unassigned;
pub(crate) use self::grounds::{games_of_outputs, sight};
pub(crate) use self::instruction::{
    Address, CallSite, Decision, Expected, Inlined, Instruction, Loop, Register,
};
pub(crate) use self::pages::{FunctionTable, PerFunction};
pub(crate) use self::routine::{Calculation, Pitfall, Repetition, Routine, Sides, Telling};
pub(crate) use self::scores::{Worth, scores};
pub(crate) use self::taint::Taint;
pub(crate) use self::traps::traps;
