//! One run of the program through pipes.

use assert_cmd::Command;

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

/// Runs the program with `input` on stdin. The arguments are split at spaces.
pub(crate) fn run(arguments: &str, input: impl Into<Vec<u8>>) -> Run {
    run_with(&Vec::from_iter(arguments.split(' ')), input)
}

/// The same, for arguments that have spaces in them.
pub(crate) fn run_with(arguments: &[&str], input: impl Into<Vec<u8>>) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_oddsmith"));
    command.args(arguments).env_remove("CLICOLOR_FORCE").write_stdin(input);
    let output = command.output().unwrap();
    Run {
        code: output.status.code().expect("no signal"),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

impl Run {
    pub(crate) fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }

    /// Checks that it printed no result, and an error that mentions `cause`.
    #[track_caller]
    pub(crate) fn assert_refused(&self, code: i32, cause: &str) {
        assert!(self.code == code && self.out.is_empty() && self.err.contains(cause), "{self:?}");
    }
}
