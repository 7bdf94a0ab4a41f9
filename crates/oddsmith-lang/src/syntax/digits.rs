//! Digits in the names of variables.
//!
//! To AnyDice `X1` is a variable and a number, as in `[f X1]`. It is one name only in a program that
//! assigns to that name, which no program of AnyDice's does.

use rustc_hash::FxHashSet;

use super::lexer::{Gap, Lexeme, Token};
use super::survey::Survey;

/// The names with digits that a program's `tokens` give a value.
pub(super) fn names<'a>(source: &'a str, tokens: &[Token<'a>]) -> FxHashSet<&'a str> {
    let mut all = joined(source, tokens, |_| true);
    if all.len() == tokens.len() {
        return FxHashSet::default();
    }
    // In `d{D6: 30%, 2D8: rest}` these are dice.
    for at in 1..all.len() {
        let is_item = matches!(all[at - 1].lexeme, Lexeme::Comma)
            || all[at - 1].lexeme == Lexeme::Number && all[at].gap == Gap::None
            || all[at - 1].lexeme == Lexeme::OpenBrace && all[at.max(2) - 2].is_word("d");
        if is_item && all[at].lexeme == Lexeme::Variable {
            all[at].lexeme = Lexeme::Number;
        }
    }
    let mut names = Survey::of(&all).variables;
    names.retain(|name| name.contains(|it: char| it.is_ascii_digit()));
    names
}

/// The `tokens`, with the longest run of letters and digits that `is_name` as one each time.
pub(super) fn joined<'a>(
    source: &'a str,
    mut tokens: &[Token<'a>],
    is_name: impl Fn(&str) -> bool,
) -> Vec<Token<'a>> {
    const MOST_PARTS: usize = 16;
    let mut all = Vec::with_capacity(tokens.len());
    while let [first, rest @ ..] = tokens {
        let goes_on = |it: &&Token| {
            first.lexeme == Lexeme::Variable
                && it.gap == Gap::None
                && matches!(it.lexeme, Lexeme::Number | Lexeme::Variable)
        };
        let up_to = |last: usize| {
            let span = first.span.to(tokens[last].span);
            Token { text: &source[span.range()], span, ..*first }
        };
        let run = rest.iter().take(MOST_PARTS).take_while(goes_on).count();
        let last = (1..=run).rfind(|last| is_name(up_to(*last).text)).unwrap_or(0);
        all.push(up_to(last));
        tokens = &rest[last..];
    }
    all
}
