//! A program's text, which may have come in several parts.

use std::ops::{Deref, Range};
use std::sync::Arc;

use oddsmith_dice::Outcome;

use super::{Diagnostic, Span, inert};

/// A virtual tabletop's way of writing rolls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Roll20's.
    Roll20,
    /// Foundry Virtual Tabletop's.
    Foundry,
}

/// A parameter's value that isn't text, so that nothing in it can be taken for a program.
#[derive(Clone, Debug)]
pub enum Data {
    /// The program runs once.
    One(Outcome),
    /// It runs once for each value, which may have a name to be shown by.
    Sweep(Vec<(Option<String>, Outcome)>),
}

/// The parts of a program, and then its parameters, as one text that spans point into.
#[derive(Clone, Debug, Default)]
pub struct Source {
    text: String,
    /// What to call each part, and where it stands.
    parts: Vec<(String, Range<usize>)>,
    /// For each of the last parts, which are the parameters: any data, and where its variable ends.
    parameters: Vec<Option<(Arc<Data>, usize)>>,
    pub(crate) notation: Option<Notation>,
}

impl Source {
    /// The named `parts` run as one. Each parameter is like `AC=15` or `AC=10..22`.
    ///
    /// In a `notation`, the text is that tabletop's formulas, one to a line. Those have no
    /// variables, so the parameters are left out.
    pub fn new(
        parts: &[(String, String)],
        parameters: &[(String, String)],
        notation: Option<Notation>,
    ) -> Self {
        let parameters = if notation.is_none() { parameters } else { &[] };
        let mut source =
            Self { parameters: vec![None; parameters.len()], notation, ..Self::default() };
        parts.iter().chain(parameters).for_each(|(name, text)| _ = source.push(name, text));
        source
    }

    /// Adds a parameter with this `name`, which gives a `variable` some `data`. Its text is only for messages.
    pub fn give(&mut self, name: &str, variable: &str, data: Data) {
        let shown = match &data {
            Data::One(value) => format!("{value:#}"),
            Data::Sweep(all) => {
                Vec::from_iter(all.iter().map(|(_, value)| format!("{value:#}"))).join(", ")
            }
        };
        let text = format!("{variable}={}", Span::new(0..shown.len()).quote(&shown));
        let start = self.push(name, &text);
        self.parameters.push(Some((data.into(), start + variable.len())));
    }

    /// Adds a part, and says where it starts.
    fn push(&mut self, name: &str, text: &str) -> usize {
        self.text.extend(self.parts.last().map(|_| '\n'));
        let start = self.text.len();
        self.parts.push((name.to_owned(), start..start + text.len()));
        self.text += text;
        start
    }

    /// The text without the parameters.
    pub fn program(&self) -> &str {
        &self.text[..self.files().last().map_or(0, |(_, last)| last.end)]
    }

    /// The text of each that is to be parsed, and any data with the text that stands for it.
    pub(crate) fn parameters(&self) -> impl Iterator<Item = (Range<usize>, Option<(&Data, Span)>)> {
        let parts = self.parts[self.files().len()..].iter().zip(&self.parameters);
        parts.map(|((_, part), data)| match data {
            Some((data, end)) => (part.start..*end, Some((&**data, Span::new(end + 1..part.end)))),
            None => (part.clone(), None),
        })
    }

    /// Whether a `diagnostic` points at one of the parameters.
    pub fn is_about_parameter(&self, diagnostic: &Diagnostic) -> bool {
        diagnostic.place().is_some_and(|span| self.is_parameter(span))
    }

    pub(crate) fn is_parameter(&self, span: Span) -> bool {
        span.start as usize > self.program().len()
    }

    /// A `diagnostic` over the line that it is about, in that part's own name and numbering.
    pub fn render(&self, diagnostic: &Diagnostic) -> String {
        let (name, part) = self.part(diagnostic.place().unwrap_or_default());
        let mut diagnostic = diagnostic.clone();
        diagnostic.relocate(|span| span.start - part.start..span.end.min(part.end) - part.start);
        diagnostic.render(&self.text[part.clone()], name)
    }

    /// The line and the column that it points at, from 1 and within that part.
    pub fn position(&self, diagnostic: &Diagnostic) -> Option<[usize; 2]> {
        let span = diagnostic.place()?;
        let before = inert(self.text.get(self.part(span).1.start..span.start as usize)?);
        Some([before.split('\n').count(), before.rsplit('\n').next()?.chars().count() + 1])
    }

    /// The number of the line that a `span` starts on, within its own part.
    pub(crate) fn line(&self, span: Span) -> usize {
        self.text[self.part(span).1.start..span.start as usize].matches('\n').count() + 1
    }

    /// Such as `line 3`, or `line 3 of rules.dice` where there are several parts.
    pub(crate) fn place(&self, span: Span) -> String {
        match self.files() {
            [_] => format!("line {}", self.line(span)),
            _ => format!("line {} of {}", self.line(span), self.part(span).0),
        }
    }

    fn files(&self) -> &[(String, Range<usize>)] {
        &self.parts[..self.parts.len() - self.parameters.len()]
    }

    fn part(&self, span: Span) -> &(String, Range<usize>) {
        &self.parts[self.parts.partition_point(|(_, part)| part.end < span.start as usize)]
    }
}

impl From<&str> for Source {
    fn from(text: &str) -> Self {
        Self::new(&[(String::new(), text.to_owned())], &[], None)
    }
}

impl Deref for Source {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}
