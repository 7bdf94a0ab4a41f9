//! Talking with a player, who may be at a terminal or at the far end of a pipe.

use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Read, Write};

use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use crate::failure::Failure;

const PROMPT: &str = "> ";
/// No answer needs more bytes than this, so a longer line isn't kept.
const LONGEST_LINE: u64 = 4096;
/// Stands in for a line that is too long or not UTF-8. No game takes it for an answer.
const GARBLE: &str = "\u{fffd}";
const BYTE_ORDER_MARK: char = '\u{feff}';

pub(crate) struct Console {
    /// Line editing, if there is a terminal.
    editor: Option<DefaultEditor>,
}

impl Console {
    pub(crate) fn open() -> Self {
        // Without bracketed paste, each pasted line is an answer of its own.
        let config = Config::builder().auto_add_history(true).bracketed_paste(false).build();
        let at_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        Self { editor: at_terminal.then(|| DefaultEditor::with_config(config).ok()).flatten() }
    }

    pub(crate) fn is_terminal(&self) -> bool {
        self.editor.is_some()
    }

    /// Prints a line, less any colour that isn't wanted.
    pub(crate) fn say(&self, line: impl Display) -> io::Result<()> {
        writeln!(anstream::stdout(), "{line}")
    }

    /// Waits for the player's next line. Any game ends at `quit`.
    pub(crate) fn listen(&mut self) -> Result<String, Failure> {
        let line = match &mut self.editor {
            None => read_line(&mut io::stdin().lock())?,
            Some(editor) => edit_line(editor)?,
        };
        let line =
            line.ok_or_else(|| Failure::Input("the input ended before the game did".to_owned()))?;
        match line.trim_start_matches(BYTE_ORDER_MARK) {
            word if word.trim().eq_ignore_ascii_case("quit") => Err(Failure::Quit),
            line => Ok(line.to_owned()),
        }
    }
}

fn edit_line(editor: &mut DefaultEditor) -> Result<Option<String>, Failure> {
    match editor.readline(PROMPT) {
        Ok(line) => Ok(Some(line)),
        Err(ReadlineError::Eof) => Ok(None),
        Err(ReadlineError::Interrupted) => Err(Failure::Interrupted),
        Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
            Ok(Some(GARBLE.to_owned()))
        }
        Err(error) => Err(Failure::Input(format!("can't read the terminal: {error}"))),
    }
}

fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    let length = input.take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64;
    if length == LONGEST_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        return Ok(Some(GARBLE.to_owned()));
    }
    Ok((length > 0).then(|| String::from_utf8(line).unwrap_or_else(|_| GARBLE.to_owned())))
}
