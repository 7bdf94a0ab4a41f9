//! From text to tokens, forgiving what word processors do to a program.

use logos::Logos;

use crate::diagnostic::{Diagnostic, Span};
use crate::ops::{Comparison, Operation};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Logos)]
#[logos(skip r"[\s\u{200b}-\u{200f}\u{2060}\u{feff}\u{ad}]+")]
#[logos(skip r"\\[^\\]*\\")]
pub(super) enum Lexeme {
    #[regex("[0-9]+")]
    Number,
    #[regex("[A-Z_]+")]
    Variable,
    #[regex("[a-z]+")]
    Word,
    #[regex(r#""[^"]*""#)]
    #[regex(r#"[“”„][^"“”]*["“”]"#)]
    Text,
    #[token("<", |_| Comparison::Less)]
    #[token("=", |_| Comparison::Equal)]
    #[token(">", |_| Comparison::Greater)]
    #[regex("<=|≤", |_| Comparison::AtMost)]
    #[regex(">=|≥", |_| Comparison::AtLeast)]
    #[regex("!=|≠", |_| Comparison::Unequal)]
    Compare(Comparison),
    #[token("+")]
    Plus,
    #[regex("[-−–‐‑]")]
    Minus,
    #[regex("[*×]")]
    Star,
    #[regex("[/÷]")]
    Slash,
    /// An operator that no hint has to tell from the others, in any sign that is still free.
    #[regex("[#@^~$`]", |lexer| Operation::infix(lexer.slice()).is_some() || Operation::prefix(lexer.slice()).is_some())]
    Symbol,
    #[token("&")]
    Ampersand,
    #[token("|")]
    Bar,
    #[token("!")]
    Bang,
    #[token("%")]
    Percent,
    #[token("?")]
    Question,
    #[token(".")]
    Dot,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token(";")]
    Semicolon,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) lexeme: Lexeme,
    pub(super) text: &'a str,
    pub(super) span: Span,
    pub(super) gap: Gap,
}

/// What stands between a token and the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gap {
    None,
    Space,
    LineEnd,
}

impl<'a> Token<'a> {
    pub(super) fn is_word(&self, word: &str) -> bool {
        self.lexeme == Lexeme::Word && self.text == word
    }

    /// Its text as a keyboard has it.
    pub(super) fn symbol(&self) -> &'a str {
        match self.lexeme {
            Lexeme::Minus => "-",
            Lexeme::Star => "*",
            Lexeme::Slash => "/",
            Lexeme::Compare(Comparison::AtMost) => "<=",
            Lexeme::Compare(Comparison::AtLeast) => ">=",
            Lexeme::Compare(Comparison::Unequal) => "!=",
            _ => self.text,
        }
    }

    /// What is between a string's quotes, and the offset at which that starts.
    pub(super) fn content(&self) -> (&'a str, usize) {
        let mut characters = self.text.chars();
        let opening = characters.next().map_or(0, char::len_utf8);
        characters.next_back();
        (characters.as_str(), self.span.start as usize + opening)
    }
}

/// The tokens of `source` from a `start` on, the last of which is [`Lexeme::End`].
pub(super) fn tokens(source: &str, start: usize) -> Result<Vec<Token<'_>>, Diagnostic> {
    let mut tokens = each_token(source, start).collect::<Result<Vec<_>, _>>()?;
    let end = tokens.last().map_or(start, |last| last.span.end as usize);
    let span = Span::new(end..end);
    tokens.push(Token { lexeme: Lexeme::End, text: "", span, gap: Gap::LineEnd });
    Ok(tokens)
}

/// Those of a text in mid-typing. What is no token is passed over.
pub(super) fn sound_tokens(source: &str) -> Vec<Token<'_>> {
    each_token(source, 0).filter_map(Result::ok).collect()
}

fn each_token(source: &str, start: usize) -> impl Iterator<Item = Result<Token<'_>, Diagnostic>> {
    let (mut end, mut lexer) = (start, Lexeme::lexer(source));
    lexer.bump(start);
    lexer.spanned().map(move |(lexeme, range)| {
        let gap = match &source[end..range.start] {
            "" if end > start => Gap::None,
            gap if gap.contains(['\n', '\r', '\u{2028}']) => Gap::LineEnd,
            _ => Gap::Space,
        };
        end = range.end;
        let lexeme = lexeme.map_err(|()| stray_character(source, range.start))?;
        Ok(Token { lexeme, text: &source[range.clone()], span: Span::new(range), gap })
    })
}

/// A character at `offset` that starts no token.
fn stray_character(source: &str, offset: usize) -> Diagnostic {
    let character = source[offset..].chars().next().unwrap_or_default();
    let error = match character {
        '\\' | '"' | '“' | '”' | '„' => never_ends(character),
        _ => {
            let shown = if character == '\'' {
                character.to_string()
            } else {
                character.escape_debug().to_string()
            };
            let error = Diagnostic::error(format!("`{shown}` has no meaning here"));
            match character {
                '\'' | '‘' | '’' if source[..offset].trim_end().ends_with("named") => {
                    error.with_help(r#"labels go in double quotes: `named "damage"`"#)
                }
                '…' => error.with_help("a range has two dots: `{1..6}`"),
                '—' => error.with_help("subtract with `-`"),
                _ if character.is_alphabetic() => {
                    error.with_help("names use only the letters A to Z")
                }
                _ => error,
            }
        }
    };
    error.at(Span::new(offset..offset + character.len_utf8()))
}

/// A comment or a text that this `mark` opens.
pub(super) fn never_ends(mark: char) -> Diagnostic {
    match mark {
        '\\' => Diagnostic::error("this comment never ends")
            .with_help(r"a comment runs from one backslash to the next: \ like this \"),
        _ => Diagnostic::error("this text never ends").with_help(r#"close it with `"`"#),
    }
}

/// Whether it is one of the characters without width that are skipped as a space is.
pub(super) fn is_invisible(character: char) -> bool {
    matches!(character, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}')
}

pub(super) fn is_blank(character: char) -> bool {
    character.is_whitespace() || is_invisible(character)
}
