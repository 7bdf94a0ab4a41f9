//! A program's text, which may have come in several parts.

use std::ops::{Deref, Range};

use super::{Diagnostic, Span};

/// A virtual tabletop's way of writing rolls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Roll20's.
    Roll20,
    /// Foundry Virtual Tabletop's.
    Foundry,
}

/// The parts of a program, and then its parameters, as one text that spans point into.
#[derive(Clone, Debug, Default)]
pub struct Source {
    text: String,
    /// What to call each part, and where it stands.
    parts: Vec<(String, Range<usize>)>,
    /// How many of the last parts are parameters.
    parameters: usize,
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
        let mut source = Self { parameters: parameters.len(), notation, ..Self::default() };
        for (name, text) in parts.iter().chain(parameters) {
            source.text.extend(source.parts.last().map(|_| '\n'));
            source.parts.push((name.clone(), source.text.len()..source.text.len() + text.len()));
            source.text += text;
        }
        source
    }

    /// The text without the parameters.
    pub fn program(&self) -> &str {
        &self.text[..self.files().last().map_or(0, |(_, last)| last.end)]
    }

    pub(crate) fn parameters(&self) -> impl Iterator<Item = Range<usize>> {
        self.parts[self.files().len()..].iter().map(|(_, part)| part.clone())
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
        &self.parts[..self.parts.len() - self.parameters]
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
