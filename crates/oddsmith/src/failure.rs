//! How a command fails, and the exit code of each way.

use std::io;

use oddsmith_dice::Stop;
use oddsmith_lang::{Diagnostic, Severity};

/// A command's early end. Each message is one that a user can act on.
#[derive(Debug)]
pub enum Failure {
    /// A bad program, or input that ended mid-game.
    Input(String),
    /// Something can't be read or written.
    File(io::ErrorKind, String),
    /// Options that make no sense.
    Usage(String),
    /// A limit was reached.
    Limit(String),
    /// Ctrl-C.
    Interrupted,
    /// Whoever was reading our output has had enough.
    ClosedPipe,
    /// So has the player.
    Quit,
    /// A failure that the command has already explained in its own way.
    Explained(Box<Failure>),
}

impl Failure {
    pub(crate) fn exit_code(&self) -> u8 {
        match self {
            Self::ClosedPipe | Self::Quit => 0,
            Self::Input(_) | Self::File(..) => 1,
            Self::Usage(_) => 2,
            Self::Limit(_) => 3,
            Self::Interrupted => 130,
            Self::Explained(failure) => failure.exit_code(),
        }
    }

    /// A `diagnostic` that says which option raises its limit, if one does.
    pub fn worded(diagnostic: &Diagnostic) -> Diagnostic {
        diagnostic.clone().with_message(Self::from(diagnostic).message().unwrap_or_default())
    }

    /// What is still to be said of it.
    pub fn message(&self) -> Option<&str> {
        match self {
            Self::Input(message) | Self::Usage(message) | Self::Limit(message) => Some(message),
            Self::File(_, message) => Some(message),
            Self::Interrupted => Some("interrupted"),
            Self::ClosedPipe | Self::Quit | Self::Explained(_) => None,
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            kind => Self::File(kind, error.to_string()),
        }
    }
}

impl From<&Diagnostic> for Failure {
    fn from(fault: &Diagnostic) -> Self {
        match fault.severity() {
            Severity::Stopped(stop) => stop.into(),
            Severity::Limit => Self::Limit(fault.to_string()),
            _ => Self::Input(fault.to_string()),
        }
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Cancelled => Self::Interrupted,
            Stop::Time => Self::Limit(format!("{stop}; raise it with --time-limit")),
            Stop::Memory => Self::Limit(format!("{stop}; raise it with --memory-limit")),
        }
    }
}
