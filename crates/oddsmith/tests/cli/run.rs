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

/// What `odds` prints of a program that is right.
#[track_caller]
pub(crate) fn odds(program: &str, options: &str) -> Run {
    let run = run(format!("odds - {options}").trim_end(), program);
    assert_eq!(run.code, 0, "{run:?}");
    run
}

impl Run {
    /// The lines of a table, with single spaces between their entries and without any bars.
    pub(crate) fn lines(&self) -> Vec<String> {
        let line = |line: &str| {
            let entries = line
                .split_whitespace()
                .filter(|it| !it.starts_with(|it| ('█'..='▏').contains(&it)));
            Vec::from_iter(entries).join(" ")
        };
        self.out.lines().map(line).collect()
    }

    /// The words of a picture.
    pub(crate) fn texts(&self) -> Vec<String> {
        let picture = roxmltree::Document::parse(&self.out).unwrap();
        let texts = picture.descendants().filter(|node| node.has_tag_name("text"));
        texts.filter_map(|node| node.text()).map(str::to_owned).collect()
    }

    #[track_caller]
    pub(crate) fn assert_draws(&self, expected: &[&str]) {
        let texts = self.texts();
        expected
            .iter()
            .for_each(|it| assert!(texts.iter().any(|text| text == it), "{it} in {texts:?}"));
    }

    pub(crate) fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }

    /// Checks that it printed no result, and an error that mentions `cause`.
    #[track_caller]
    pub(crate) fn assert_refused(&self, code: i32, cause: &str) {
        assert!(self.code == code && self.out.is_empty() && self.err.contains(cause), "{self:?}");
    }
}
