//! Errors, warnings and notes that point into a program.

mod explanation;
mod likeness;
mod log;
mod misreading;
mod source;

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use oddsmith_dice::text::{Layout, grouped, printable};
use oddsmith_dice::{DiceError, Stop};

pub(crate) use self::explanation::{Census, Explanation, Obstacle};
pub(crate) use self::likeness::{Slip, nearest};
pub(crate) use self::log::{Diagnostics, Listing, NEGLIGIBLE_CUT};
pub(crate) use self::misreading::{Dialect, Misreading};
pub use self::source::{Data, Notation, Source};

pub(crate) type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// The most characters of a program that a message quotes.
const LONGEST_QUOTE: usize = 60;

/// A stretch of the source, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    pub(crate) fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    /// From the start of this to the end of `last`.
    pub(crate) fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Its text on one line, cut short if it is long.
    pub(crate) fn quote(self, source: &str) -> String {
        let whole = &source[self.range()];
        // Only the start is looked at, as a long sum may be quoted at each of its steps.
        let start = &whole[..whole.floor_char_boundary(20 * LONGEST_QUOTE)];
        let text = start.split_whitespace().collect::<Vec<_>>().join(" ");
        match text.char_indices().nth(LONGEST_QUOTE) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None if start.len() < whole.len() => text + "…",
            None => text,
        }
    }
}

/// What kind of news a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The program is wrong.
    Error,
    /// The program is too large for one of the language's limits.
    Limit,
    /// The budget ran out.
    Stopped(Stop),
    /// The result may not be what was meant.
    Warning,
    /// Something worth knowing about the result.
    Note,
}

/// Something to tell the author of a program: what, where, and what to type instead.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    severity: Severity,
    message: String,
    span: Option<Span>,
    help: Option<String>,
    retry: Option<Retry>,
    /// What a remark is about, however it is worded.
    topic: &'static str,
    /// For a limit on a whole loop or game: the situations of the largest that is known to have met it.
    situations: Option<u64>,
}

/// A failure that another way of working avoids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Retry {
    /// A run read what an earlier run may have left.
    InOrder,
    /// Floating point isn't fine enough.
    Exactly,
    /// Fractions are too long.
    Rounded,
    /// A loop without a last round, or an explosion, was left too soon.
    Further,
    /// It is no failure in a run so rare that a loop may leave it out.
    Without,
    /// A simulation got nowhere, and exact work may say why.
    Diagnose,
}

impl Diagnostic {
    fn new(severity: Severity, message: String) -> Self {
        let (span, help, retry, topic, situations) = Default::default();
        Self(Box::new(Details { severity, message, span, help, retry, topic, situations }))
    }

    #[cold]
    pub(crate) fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message.into())
    }

    #[cold]
    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(Severity::Limit, message.into())
    }

    /// A limit on the size of a whole loop or game.
    #[cold]
    pub(crate) fn outgrown(message: impl Into<String>) -> Self {
        let mut fault = Self::limit(message);
        fault.0.situations = Some(0);
        fault
    }

    /// Points such a limit, or that of time or memory, at the loop or game that has this `name` and
    /// `span`, and says what made that large. One within it that was larger keeps the blame.
    pub(crate) fn with_census(mut self, name: &str, span: Span, census: Census) -> Self {
        let is_spent = matches!(self.severity(), Severity::Stopped(Stop::Time | Stop::Memory));
        let known = self.0.situations;
        if known == Some(0) || is_spent && known < Some(census.situations) {
            let advice = self.0.help.take().filter(|_| known == Some(0));
            let found = census.describe(&format!("this {name} had"), " by then");
            self.0.help = Some([found].into_iter().chain(advice).collect::<Vec<_>>().join("\n"));
            (self.0.span, self.0.situations) = (Some(span), Some(census.situations));
        }
        self
    }

    /// Says that `what` is past one of the fixed limits, of so many `units`.
    #[cold]
    pub(crate) fn past_limit(what: &str, limit: impl fmt::Display, units: &str) -> Self {
        Self::limit(format!("{what} the limit of {} {units}", grouped(limit)))
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message.into())
    }

    pub(crate) fn note(message: impl Into<String>) -> Self {
        Self::new(Severity::Note, message.into())
    }

    /// Whether a loop or a game was too large, for a fixed limit or for that of time or memory.
    pub fn is_about_size(&self) -> bool {
        self.0.situations.is_some()
    }

    /// Points at `span`, unless it already points somewhere more precise.
    pub(crate) fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub(crate) fn with_retry(mut self, retry: Retry) -> Self {
        self.0.retry = Some(retry);
        self
    }

    pub(crate) fn retry(&self) -> Option<Retry> {
        self.0.retry
    }

    /// The same for two remarks that two ways of working make about one thing.
    pub(crate) fn subject(&self) -> (Option<Span>, &str) {
        (self.0.span, if self.0.topic.is_empty() { self.message() } else { self.0.topic })
    }

    /// Whether the budget ran out, through no fault of the program.
    pub(crate) fn is_stop(&self) -> bool {
        matches!(self.severity(), Severity::Stopped(_))
    }

    pub(crate) fn place(&self) -> Option<Span> {
        self.0.span
    }

    /// The same in other words, for a caller who knows more of the cause.
    pub fn with_message(mut self, message: impl Into<String>) -> Self {
        self.0.message = message.into();
        self
    }

    /// Points it into another text, to which `place` maps its bytes.
    pub(crate) fn relocate(&mut self, place: impl FnOnce(Range<usize>) -> Range<usize>) {
        self.0.span = self.span().map(place).map(Span::new);
    }

    /// What kind of news it is.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// What happened, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The bytes of the source that it is about.
    pub fn span(&self) -> Option<Range<usize>> {
        self.0.span.map(Span::range)
    }

    /// What to do about it. It may run to several lines.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The message over the line of `source` that it is about, with ANSI colours.
    pub fn render(&self, source: &str, name: &str) -> String {
        let level = match self.severity() {
            Severity::Error | Severity::Limit | Severity::Stopped(_) => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut group = Group::with_title(level.primary_title(inert(self.message())));
        if let Some(span) = self.span().filter(|span| source.get(span.clone()).is_some()) {
            let span = inert(&source[..span.start]).len()..inert(&source[..span.end]).len();
            let snippet = Snippet::source(inert(source)).path(inert(name));
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(span)));
        }
        if let Some(help) = self.help() {
            group = group.element(Level::HELP.message(inert(help)));
        }
        Renderer::styled().term_width(100).render(&[group])
    }
}

/// `text` as it can be shown, whichever way its lines end.
fn inert(text: &str) -> String {
    printable(&text.replace("\r\n", " \n").replace('\r', "\n"), Layout::Kept).into_owned()
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.message())
    }
}

impl std::error::Error for Diagnostic {}

impl From<Stop> for Diagnostic {
    #[cold]
    fn from(stop: Stop) -> Self {
        Self::new(Severity::Stopped(stop), stop.to_string())
    }
}

impl From<DiceError> for Diagnostic {
    #[cold]
    fn from(error: DiceError) -> Self {
        let message = error.to_string();
        match error {
            DiceError::Stopped(stop) => stop.into(),
            DiceError::Underflow => Self::limit(message).with_retry(Retry::Exactly),
            DiceError::TooManyDigits => Self::limit(message).with_retry(Retry::Rounded),
            DiceError::TooManyExplosions => {
                Self::limit(message).with_help(r#"set "explode depth" to less"#)
            }
            DiceError::Overflow => Self::error(message)
                .with_help(
                    "values run from -9,223,372,036,854,775,808 to 9,223,372,036,854,775,807",
                )
                .with_retry(Retry::Without),
            DiceError::TooManyOutcomes | DiceError::TooManyDice => {
                Self::limit(message).with_help("use fewer or smaller dice")
            }
            DiceError::TooManyRolls => {
                Self::limit(message).with_help("use fewer dice, or simulate it")
            }
        }
    }
}
