//! A dice program as it stands on the command line, and telling its author about it.

use std::io::Write;
use std::path::Path;

use clap::Args;
use oddsmith_dice::Budget;
use oddsmith_lang::{Answer, Diagnostic, Program, Severity};

use crate::failure::Failure;
use crate::output::{Output, Writer};
use crate::script::{Given, Script};
use crate::tell;

/// Warnings past this many are only counted.
const MOST_REMARKS: usize = 20;

#[derive(Args, Debug)]
pub(crate) struct SourceArgs {
    /// The program, in quotes; or - to read it from standard input
    #[arg(required_unless_present = "file", allow_hyphen_values = true)]
    program: Option<String>,

    #[arg(hide = true, allow_negative_numbers = true)]
    unquoted: Vec<String>,

    #[command(flatten)]
    script: Script,
}

/// A program's text.
pub(crate) struct Source {
    text: oddsmith_lang::Source,
}

impl SourceArgs {
    /// Reads the program, whose results will go to any `output`.
    pub(crate) fn read(&self, output: Option<&Output>) -> Result<Source, Failure> {
        let given = match self.typed()? {
            Some("-") => Given { file: Some(Path::new("-")), ..Given::default() },
            text => Given { text, ..Given::default() },
        };
        Ok(Source { text: self.script.read(given, output)? })
    }

    /// The program that stands on the command line.
    fn typed(&self) -> Result<Option<&str>, Failure> {
        match self.program.as_deref() {
            Some(option) if is_option(option) => {
                Err(Failure::Usage(format!("there is no option `{option}`; --help lists them")))
            }
            _ if let Some(name) = self.spread_by_the_shell() => Err(Failure::Usage(format!(
                "the shell has spread braces into several arguments; a sweep is like \
                 --set {name}=10..20 or --set {name}=4,6,8"
            ))),
            Some(first) if !self.unquoted.is_empty() => {
                let words: Vec<_> =
                    [first].into_iter().chain(self.unquoted.iter().map(String::as_str)).collect();
                let are_rolls =
                    words.iter().all(|word| word.contains('d') && Program::parse(word).is_ok());
                let program = words.join(if are_rolls { "; " } else { " " });
                // Windows' cmd.exe passes single quotes on, and splits what is between them.
                let quoted = match program.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')) {
                    Some(inside) => format!("double quotes: \"{inside}\""),
                    None => format!("quotes: '{program}'"),
                };
                Err(Failure::Usage(format!("a program is one argument, so put it in {quoted}")))
            }
            program => Ok(program),
        }
    }

    /// The variable of a `--set N={1..3}`, which arrives as `--set N=1 N=2 N=3`.
    fn spread_by_the_shell(&self) -> Option<&str> {
        let beside_files = self.program.as_ref().filter(|_| !self.script.file.is_empty());
        let (name, _) = self.unquoted.last().or(beside_files)?.split_once('=')?;
        self.script.sets(name).then_some(name)
    }
}

/// `--exactly` is a slip, while `--d6` and `-2` are programs.
fn is_option(argument: &str) -> bool {
    let name = argument.strip_prefix("--").unwrap_or_default();
    name.bytes().take(2).filter(u8::is_ascii_lowercase).count() == 2
}

impl Source {
    pub(crate) fn parse(&self) -> Result<Program, Failure> {
        Program::read(&self.text).map_err(|mistake| {
            let failure = self.fail(&mistake);
            if mistake.severity() == Severity::Error && self.text.is_about_parameter(&mistake) {
                return Failure::Explained(Failure::Usage(mistake.to_string()).into());
            }
            Script::advice(&self.text).inspect(|advice| tell("note", advice));
            failure
        })
    }

    /// Has a `writer` show an answer's outputs, then shows its remarks and whatever ended it early.
    pub(crate) fn deliver(
        &self,
        answer: &Answer,
        output: &Output,
        budget: &dyn Budget,
        writer: Writer,
    ) -> Result<(), Failure> {
        let written = match answer.failure {
            None => output.stream(writer, budget),
            Some(_) if answer.outputs.is_empty() => Ok(()),
            Some(_) => output.for_partial_result().stream(writer, budget),
        };
        self.conclude(answer, written)
    }

    /// The same, once the outputs have been `written`.
    pub(crate) fn conclude(
        &self,
        answer: &Answer,
        written: Result<(), Failure>,
    ) -> Result<(), Failure> {
        if matches!(written, Err(Failure::ClosedPipe)) {
            return written;
        }
        self.show_remarks(&answer.remarks);
        if let (Err(Failure::Limit(why)), Some(_)) = (&written, &answer.failure) {
            tell("warning", &format!("what was finished couldn't all be shown: {why}"));
        }
        answer.failure.as_ref().map_or(written, |failure| Err(self.fail(failure)))
    }

    pub(crate) fn show_remarks(&self, remarks: &[Diagnostic]) {
        self.show_some(remarks, MOST_REMARKS, "warnings and notes");
    }

    /// Shows the first so many of `all`, which are of this `kind`, and counts the others.
    pub(crate) fn show_some(&self, all: &[Diagnostic], most: usize, kind: &str) {
        all.iter().take(most).for_each(|diagnostic| self.show(diagnostic));
        if let more @ 1.. = all.len().saturating_sub(most) {
            tell("note", &format!("and {more} more {kind}"));
        }
    }

    fn show(&self, diagnostic: &Diagnostic) {
        let _ = writeln!(anstream::stderr(), "{}", self.text.render(diagnostic));
    }

    /// Shows a `diagnostic` that ends the work.
    pub(crate) fn fail(&self, diagnostic: &Diagnostic) -> Failure {
        self.show(&Failure::worded(diagnostic));
        Failure::Explained(Box::new(diagnostic.into()))
    }
}
