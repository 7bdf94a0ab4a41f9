//! A dice program: where it comes from, and telling its author about it.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use oddsmith_dice::Budget;
use oddsmith_lang::{Answer, Diagnostic, MOST_SOURCE_BYTES, Notation, Program, Severity};

use crate::failure::Failure;
use crate::output::{Output, Writer};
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

    /// Read the program from this file; several run as one, and then any PROGRAM
    #[arg(long, short, value_name = "PATH")]
    file: Vec<PathBuf>,

    /// Give a variable this value; with 10..22 or d8,2d6, run the program once for each
    #[arg(long, value_name = "NAME=VALUE", conflicts_with = "notation")]
    set: Vec<String>,

    /// Read formulas, one to a line, as this virtual tabletop does
    #[arg(long, value_name = "TABLETOP", ignore_case = true)]
    notation: Option<NotationName>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum NotationName {
    Roll20,
    Foundry,
}

/// A program's text.
pub(crate) struct Source {
    text: oddsmith_lang::Source,
    notation: Option<Notation>,
}

impl SourceArgs {
    pub(crate) fn read(&self) -> Result<Source, Failure> {
        let notation = self.notation.map(|name| match name {
            NotationName::Roll20 => Notation::Roll20,
            NotationName::Foundry => Notation::Foundry,
        });
        let typed = self.typed()?;
        let mut parts = self.file.iter().map(|path| load(path)).collect::<Result<Vec<_>, _>>()?;
        match typed {
            Some("-") => parts.push(load(Path::new("-"))?),
            Some(text) => parts.push(("program".to_owned(), text.to_owned())),
            None => {}
        }
        let parameters = Vec::from_iter(self.set.iter().map(|it| ("--set".to_owned(), it.clone())));
        Ok(Source { text: oddsmith_lang::Source::new(&parts, &parameters), notation })
    }

    /// The program that stands on the command line.
    fn typed(&self) -> Result<Option<&str>, Failure> {
        match self.program.as_deref() {
            Some(option) if is_option(option) => {
                Err(Failure::Usage(format!("there is no option `{option}`; --help lists them")))
            }
            Some(first) if !self.unquoted.is_empty() => {
                let words: Vec<_> =
                    [first].into_iter().chain(self.unquoted.iter().map(String::as_str)).collect();
                let are_rolls =
                    words.iter().all(|word| word.contains('d') && Program::parse(word).is_ok());
                let program = words.join(if are_rolls { "; " } else { " " });
                Err(Failure::Usage(format!(
                    "a program is one argument, so put it in quotes: '{program}'"
                )))
            }
            program => Ok(program),
        }
    }
}

/// `--exactly` is a slip, while `--d6` and `-2` are programs.
fn is_option(argument: &str) -> bool {
    let name = argument.strip_prefix("--").unwrap_or_default();
    name.bytes().take(2).filter(u8::is_ascii_lowercase).count() == 2
}

/// What to call a file, and its text.
fn load(path: &Path) -> Result<(String, String), Failure> {
    let mut bytes = Vec::new();
    let mut read = |from: &mut dyn Read| from.take(MOST_FILE_BYTES).read_to_end(&mut bytes);
    let (name, outcome) = match path == "-" {
        true => ("standard input".to_owned(), read(&mut io::stdin())),
        false => (path.display().to_string(), File::open(path).and_then(|mut it| read(&mut it))),
    };
    outcome.map_err(|error| Failure::Input(format!("can't read {name}: {error}")))?;
    Ok((name, decode(&bytes)))
}

impl Source {
    pub(crate) fn parse(&self) -> Result<Program, Failure> {
        let program = match self.notation {
            Some(notation) => Program::translate(&self.text, notation),
            None => Program::assemble(&self.text),
        };
        program.map_err(|mistake| {
            let failure = self.fail(&mistake);
            if mistake.severity() == Severity::Error && self.text.is_about_parameter(&mistake) {
                return Failure::Explained(Failure::Usage(mistake.to_string()).into());
            }
            let last_line = self.text.program().lines().last().unwrap_or_default();
            let path = Path::new(last_line);
            if path.is_file()
                || path.extension().is_some_and(|ending| ending == "dice" || ending == "txt")
            {
                tell("note", &format!("to run a file of that name, write: --file {last_line}"));
            }
            failure
        })
    }

    /// Has a `writer` show an answer's outputs, then shows its remarks and whatever ended it early.
    pub(crate) fn deliver<T>(
        &self,
        answer: &Answer<T>,
        output: &Output,
        budget: &dyn Budget,
        writer: Writer,
    ) -> Result<(), Failure> {
        let written = match answer.failure {
            None => output.stream(writer, budget),
            Some(_) if answer.outputs.is_empty() => Ok(()),
            Some(_) => output.for_partial_result().stream(writer, budget),
        };
        if matches!(written, Err(Failure::ClosedPipe)) {
            return written;
        }
        self.show_some(&answer.remarks, MOST_REMARKS, "warnings and notes");
        if let (Err(Failure::Limit(why)), Some(_)) = (&written, &answer.failure) {
            tell("warning", &format!("what was finished couldn't all be shown: {why}"));
        }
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
        let _ = writeln!(anstream::stderr(), "{}", self.text.render(diagnostic));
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
