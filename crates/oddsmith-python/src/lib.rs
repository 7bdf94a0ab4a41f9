//! The native half of the Python package, whose other half is in `python/oddsmith`.
//!
//! Options arrive as the command line's arguments, and results leave as plain dicts. `_native.pyi`
//! has the types of both.

mod choices;
mod flat;
mod game;
mod glance;
mod message;
mod odds;
mod options;
mod output;
mod report;
mod request;
mod rolls;
mod value;
mod watch;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        choices::Choice, game::Game, odds::odds, output::Output, report::Report, rolls::Rolls,
        rolls::roll,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The `oddsmith` command.
    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| oddsmith::main(&arguments))
    }
}
