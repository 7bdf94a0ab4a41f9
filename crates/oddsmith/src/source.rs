//! A dice program: where it comes from, and telling its author about it.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use oddsmith_lang::{Answer, Diagnostic, MOST_SOURCE_BYTES, Program, Severity};

use crate::failure::Failure;
use crate::output::Output;
use crate::tell;

/// Enough of a file to hold the longest program in any encoding, and to show that one is longer.
const MOST_FILE_BYTES: u64 = 2 * MOST_SOURCE_BYTES as u64 + 4;
/// Warnings past this many are only counted.
const MOST_REMARKS: usize = 20;

#[derive(Args, Debug)]
pub(crate) struct SourceArgs {
    /// The program, in quotes; or - to read it from standard input
    #[arg(required_unless_present = "file", allow_hyphen_values = true)]
    program: Option<String>,

    #[arg(hide = true, allow_negative_numbers = true)]
    unquoted: Vec<String>,

    /// Read the program from this file
    #[arg(long, short, value_name = "PATH")]
    file: Option<PathBuf>,
}

/// A program's text, and what to call it.
pub(crate) struct Source {
    name: String,
    text: String,
}

impl SourceArgs {
    pub(crate) fn read(&self) -> Result<Source, Failure> {
        match (self.program.as_deref(), self.file.as_deref()) {
            (Some(option), _) if is_option(option) => {
                Err(Failure::Usage(format!("there is no option `{option}`; --help lists them")))
            }
            (Some(_), Some(_)) => {
                Err(Failure::Usage("give a program or --file, not both".to_owned()))
            }
            (Some(first), None) if !self.unquoted.is_empty() => {
                let words: Vec<_> =
                    [first].into_iter().chain(self.unquoted.iter().map(String::as_str)).collect();
                let are_rolls =
                    words.iter().all(|word| word.contains('d') && Program::parse(word).is_ok());
                let program = words.join(if are_rolls { "; " } else { " " });
                Err(Failure::Usage(format!(
                    "a program is one argument, so put it in quotes: '{program}'"
                )))
            }
            (Some(text), None) if text != "-" => {
                Ok(Source { name: "program".to_owned(), text: text.to_owned() })
            }
            (_, Some(path)) if path != "-" => {
                Source::load(path.display().to_string(), File::open(path))
            }
            _ => Source::load("standard input".to_owned(), Ok(io::stdin())),
        }
    }
}

/// `--exactly` is a slip, while `--d6` and `-2` are programs.
fn is_option(argument: &str) -> bool {
    let name = argument.strip_prefix("--").unwrap_or_default();
    name.bytes().take(2).filter(u8::is_ascii_lowercase).count() == 2
}

impl Source {
    fn load(name: String, reader: io::Result<impl Read>) -> Result<Self, Failure> {
        let mut bytes = Vec::new();
        match reader.and_then(|reader| reader.take(MOST_FILE_BYTES).read_to_end(&mut bytes)) {
            Ok(_) => Ok(Self { name, text: decode(&bytes) }),
            Err(error) => Err(Failure::Input(format!("can't read {name}: {error}"))),
        }
    }

    pub(crate) fn parse(&self) -> Result<Program, Failure> {
        Program::parse(&self.text).map_err(|mistake| {
            let failure = self.fail(&mistake);
            let path = Path::new(&self.text);
            if path.is_file()
                || path.extension().is_some_and(|ending| ending == "dice" || ending == "txt")
            {
                tell("note", &format!("to run a file of that name, write: --file {}", self.text));
            }
            failure
        })
    }

    /// Writes the `report` of an answer's outputs, then its remarks and whatever ended it early.
    pub(crate) fn deliver<T>(
        &self,
        answer: &Answer<T>,
        output: &Output,
        report: impl FnOnce(&[T]) -> Result<String, Failure>,
    ) -> Result<(), Failure> {
        let written = match answer.failure {
            None => report(&answer.outputs).and_then(|report| output.write(&report)),
            Some(_) if answer.outputs.is_empty() => Ok(()),
            Some(_) => report(&answer.outputs).and_then(|report| output.write_partial(&report)),
        };
        if matches!(written, Err(Failure::ClosedPipe)) {
            return written;
        }
        self.show_some(&answer.remarks, MOST_REMARKS, "warnings and notes");
        answer.failure.as_ref().map_or(written, |failure| Err(self.fail(failure)))
    }

    /// Shows the first so many of `all`, which are of this `kind`, and counts the others.
    pub(crate) fn show_some(&self, all: &[Diagnostic], most: usize, kind: &str) {
        all.iter().take(most).for_each(|diagnostic| self.show(diagnostic));
        if let more @ 1.. = all.len().saturating_sub(most) {
            tell("note", &format!("and {more} more {kind}"));
        }
    }

    fn show(&self, diagnostic: &Diagnostic) {
        let _ = writeln!(anstream::stderr(), "{}", diagnostic.render(&self.text, &self.name));
    }

    fn fail(&self, diagnostic: &Diagnostic) -> Failure {
        let failure = match diagnostic.severity() {
            Severity::Stopped(stop) => stop.into(),
            Severity::Limit => Failure::Limit(diagnostic.to_string()),
            _ => Failure::Input(diagnostic.to_string()),
        };
        self.show(&diagnostic.clone().with_message(failure.message().unwrap_or_default()));
        Failure::Explained(Box::new(failure))
    }
}

/// Reads text as editors save it: by its byte order mark, or else as UTF-16 if every other byte is
/// zero, as UTF-8 if it can be, and otherwise as Windows writes English.
fn decode(bytes: &[u8]) -> String {
    let encoding: &Encoding = match bytes {
        [1..=0x7f, 0, ..] => UTF_16LE,
        [0, 1..=0x7f, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    encoding.decode(bytes).0.into_owned()
}
