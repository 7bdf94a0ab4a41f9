//! A first look at the tokens, for the facts that decide whether table notation may apply.
//!
//! A valid AnyDice program keeps its meaning, and whether `3D6` or `[f 3d6k 2]` is one depends on
//! what the rest of the program defines.

use rustc_hash::FxHashSet;

use super::lexer::{Lexeme, Token};

#[derive(Debug, Default)]
pub(super) struct Survey<'a> {
    pub(super) has_output: bool,
    /// The variables that something gives a value.
    pub(super) variables: FxHashSet<&'a str>,
    /// The shapes of the program's own functions and steps.
    pub(super) shapes: FxHashSet<String>,
    /// Those of them that are steps.
    pub(super) steps: FxHashSet<String>,
    /// The words in those.
    pub(super) words: FxHashSet<&'a str>,
}

impl<'a> Survey<'a> {
    pub(super) fn of(tokens: &[Token<'a>]) -> Self {
        let mut survey = Self::default();
        let (mut calls_open, mut is_step) = (0usize, false);
        let mut name: Option<Vec<&str>> = None;
        for (at, token) in tokens.iter().enumerate() {
            let before = &tokens[at.saturating_sub(1)];
            let colon_follows = tokens.get(at + 1).is_some_and(|next| next.lexeme == Lexeme::Colon);
            match (token.lexeme, &mut name) {
                (Lexeme::OpenBrace, Some(parts)) => {
                    survey.shapes.insert(parts.join(" "));
                    survey.steps.extend(is_step.then(|| parts.join(" ")));
                    name = None;
                }
                (Lexeme::Variable, Some(parts)) => {
                    parts.push("_");
                    survey.variables.insert(token.text);
                }
                (Lexeme::Word, Some(parts))
                    if before.lexeme != Lexeme::Colon || parts.is_empty() =>
                {
                    parts.push(token.text);
                    survey.words.insert(token.text);
                }
                (_, Some(_)) => {}
                (Lexeme::OpenBracket, _) => calls_open += 1,
                (Lexeme::CloseBracket, _) => calls_open = calls_open.saturating_sub(1),
                _ if calls_open > 0 => {}
                // A field may be any word.
                _ if before.lexeme == Lexeme::Dot && token.lexeme == Lexeme::Word => {}
                (Lexeme::Word, _) if matches!(before.lexeme, Lexeme::OpenParen | Lexeme::Comma) => {
                }
                _ if token.is_word("output") => survey.has_output = true,
                (Lexeme::Word, _)
                    if colon_follows && ["function", "step"].contains(&token.text) =>
                {
                    (name, is_step) = (Some(Vec::new()), token.text == "step")
                }
                (Lexeme::Variable, _)
                    if before.is_word("loop") || colon_follows && !before.is_word("d") =>
                {
                    survey.variables.insert(token.text);
                }
                _ => {}
            }
        }
        survey
    }
}
