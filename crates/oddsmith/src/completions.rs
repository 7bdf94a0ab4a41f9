//! `oddsmith completions`: a shell's script, made from the arguments' own help.

use std::io::{self, Write};

use clap::Command;
use clap_complete::Shell;

use crate::failure::Failure;

pub(crate) fn script(shell: Shell, mut program: Command) -> Result<(), Failure> {
    // The generator panics if it can't write, as to a closed pipe.
    let mut script = Vec::new();
    let name = program.get_name().to_owned();
    clap_complete::generate(shell, &mut program, name, &mut script);
    Ok(io::stdout().write_all(&script)?)
}
