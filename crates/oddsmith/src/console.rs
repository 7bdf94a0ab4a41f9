//! Talking with a player, who may be at a terminal or at the far end of a pipe.

use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Read, Write};

use anstyle::Style;
use oddsmith_report::Table;
use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use crate::failure::Failure;
use crate::output::terminal_look;

const PROMPT: &str = "> ";
/// No answer needs more bytes than this, so a longer line isn't kept.
const LONGEST_LINE: u64 = 4096;
/// Stands in for a line that is too long or not UTF-8. No game takes it for an answer.
const GARBLE: &str = "\u{fffd}";
const BYTE_ORDER_MARK: char = '\u{feff}';

pub(crate) struct Console {
    /// Line editing, if there is a terminal.
    editor: Option<DefaultEditor>,
    /// Whether stdout is kept for a result.
    is_aside: bool,
}

impl Console {
    pub(crate) fn open() -> Self {
        // Without bracketed paste, each pasted line is an answer of its own.
        let config = Config::builder().auto_add_history(true).bracketed_paste(false).build();
        let at_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        let editor = at_terminal.then(|| DefaultEditor::with_config(config).ok()).flatten();
        Self { editor, is_aside: false }
    }

    /// One that talks on stderr.
    pub(crate) fn aside() -> Self {
        Self { editor: None, is_aside: true }
    }

    pub(crate) fn is_terminal(&self) -> bool {
        self.editor.is_some()
    }

    /// Prints a line, less any colour that isn't wanted.
    pub(crate) fn say(&self, line: impl Display) -> io::Result<()> {
        match self.is_aside {
            true => writeln!(anstream::stderr(), "{line}"),
            false => writeln!(anstream::stdout(), "{line}"),
        }
    }

    /// The same in a `style`, for a line that may be too long for the terminal.
    pub(crate) fn tell(&self, style: Style, line: &str) -> io::Result<()> {
        self.say(format_args!("{style}{}{style:#}", terminal_look().wrap(line)))
    }

    pub(crate) fn show(&self, table: &Table) -> io::Result<()> {
        self.say(table.render(terminal_look()).trim_end())
    }

    /// Waits for the player's next line. Any game ends at `quit`.
    pub(crate) fn listen(&mut self) -> Result<String, Failure> {
        match self.read()? {
            None => Err(Failure::Input("the input ended before the game did".to_owned())),
            Some(word) if word.trim().eq_ignore_ascii_case("quit") => Err(Failure::Quit),
            Some(line) => Ok(line),
        }
    }

    /// The same whatever it says, unless the input has ended.
    pub(crate) fn read(&mut self) -> Result<Option<String>, Failure> {
        let line = match &mut self.editor {
            None => read_line(&mut io::stdin().lock())?,
            Some(editor) => edit_line(editor)?,
        };
        Ok(line.map(|it| it.trim_start_matches(BYTE_ORDER_MARK).to_owned()))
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
