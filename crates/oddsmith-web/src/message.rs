//! Errors, warnings and notes, and how a run ended.

use oddsmith_dice::Stop;
use oddsmith_lang::{Answer, Diagnostic, Severity, Source};
use serde::Serialize;
use tsify::Tsify;

use crate::place::Place;

/// More remarks or explanations than this would be read by nobody.
const MOST_MESSAGES: usize = 100;

/// All that a run has to say, beside its results.
#[derive(Serialize, Tsify)]
pub(crate) struct Verdict {
    ending: Ending,
    /// Any error, and then the warnings and notes.
    messages: Vec<Message>,
    explanations: Vec<Message>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
enum Ending {
    Finished,
    Mistake,
    /// It failed for its size, so that a simulation may do better.
    TooLarge,
    Stopped,
}

#[derive(Serialize, Tsify)]
struct Message {
    severity: Gravity,
    text: String,
    help: Option<String>,
    place: Option<Place>,
    /// Whether it is about what is set or swept, and not about the program.
    parameter: bool,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
enum Gravity {
    Error,
    Warning,
    Info,
}

impl Verdict {
    pub(crate) fn new(answer: &Answer, source: &Source) -> Self {
        let Answer { failure, remarks, explanations, .. } = answer;
        let ending = match failure.as_ref().map(Diagnostic::severity) {
            None => Ending::Finished,
            Some(Severity::Stopped(Stop::Cancelled)) => Ending::Stopped,
            Some(Severity::Limit | Severity::Stopped(_)) => Ending::TooLarge,
            Some(_) => Ending::Mistake,
        };
        let error = failure.as_ref().filter(|_| !matches!(ending, Ending::Stopped));
        let message = |diagnostic| Message::new(diagnostic, source);
        Self {
            ending,
            messages: error.into_iter().chain(remarks).take(MOST_MESSAGES).map(message).collect(),
            explanations: explanations.iter().take(MOST_MESSAGES).map(message).collect(),
        }
    }
}

impl Message {
    fn new(diagnostic: &Diagnostic, source: &Source) -> Self {
        Self {
            severity: match diagnostic.severity() {
                Severity::Note => Gravity::Info,
                Severity::Warning => Gravity::Warning,
                _ => Gravity::Error,
            },
            text: diagnostic.message().to_owned(),
            help: diagnostic.help().map(str::to_owned),
            place: diagnostic.span().and_then(|bytes| Place::of(bytes, source.program())),
            parameter: source.is_about_parameter(diagnostic),
        }
    }
}
