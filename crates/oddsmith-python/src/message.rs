//! Errors, warnings and notes, as plain data.

use std::io;

use oddsmith::Failure;
use oddsmith_dice::Stop;
use oddsmith_lang::{Diagnostic, Severity, Source};
use oddsmith_report::WriteError;
use pyo3::prelude::*;

/// More remarks or explanations than this are only counted.
const MOST_MESSAGES: usize = 200;

#[derive(IntoPyObject)]
pub(crate) struct Message {
    /// `mistake`, `limit`, `usage`, `warning` or `note`.
    kind: &'static str,
    /// Over the line that it is about, if there is one.
    text: String,
    /// The line and the column.
    position: Option<[usize; 2]>,
}

/// Why there is no result.
pub(crate) enum Fault {
    Told(Message),
    Raised(PyErr),
}

impl Message {
    pub(crate) fn plain(kind: &'static str, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), position: None }
    }

    pub(crate) fn at(diagnostic: &Diagnostic, source: &Source) -> Self {
        let kind = match diagnostic.severity() {
            Severity::Error => "mistake",
            Severity::Limit | Severity::Stopped(_) => "limit",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        let text = source.render(&Failure::worded(diagnostic));
        let text = anstream::adapter::strip_str(&text).to_string();
        // Python says what kind of news it is.
        let text = text.split_once(": ").map_or(&*text, |(_, rest)| rest).to_owned();
        Self { kind, text, position: source.position(diagnostic) }
    }

    /// The first so many of `all`.
    pub(crate) fn each(all: &[Diagnostic], source: &Source) -> Vec<Self> {
        let more = all.len().saturating_sub(MOST_MESSAGES);
        let more = (more > 0).then(|| Self::plain("note", format!("and {more} more")));
        all.iter().take(MOST_MESSAGES).map(|it| Self::at(it, source)).chain(more).collect()
    }

    pub(crate) fn advising(self, advice: Option<&str>) -> Self {
        Self {
            text: advice.into_iter().fold(self.text, |text, it| format!("{text}\nnote: {it}")),
            ..self
        }
    }
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        let text = failure.message().unwrap_or_default();
        Self::Told(match failure {
            Failure::File(kind, text) => return Self::Raised(io::Error::new(kind, text).into()),
            Failure::Usage(_) => Message::plain("usage", text),
            Failure::Input(_) => Message::plain("mistake", text),
            _ => Message::plain("limit", text),
        })
    }
}

macro_rules! by_way_of_failure {
    ($($error:ty),*) => {$(
        impl From<$error> for Fault {
            fn from(error: $error) -> Self {
                Failure::from(error).into()
            }
        }
    )*};
}
by_way_of_failure!(io::Error, Stop, WriteError);

impl From<PyErr> for Fault {
    fn from(error: PyErr) -> Self {
        Self::Raised(error)
    }
}

impl From<Fault> for PyErr {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Raised(error) => error,
            Fault::Told(message) => Python::attach(|py| {
                let made = py
                    .import("oddsmith._messages")
                    .and_then(|it| it.call_method1("error", (message,)));
                made.map_or_else(|error| error, Self::from_value)
            }),
        }
    }
}
