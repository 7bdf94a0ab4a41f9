//! Reads a formula.
//!
//! ```text
//! sum     = product (("+" | "-") product)*
//! product = factor (("*" | "/" | "%") factor)*
//! factor  = ("-" | "+") factor | "(" sum ")" | "x" | "level" | digits
//! ```

use std::ops::Range;

use super::{Operator, Term};

/// Also bounds the depth of recursion, and the work of a hint.
const MOST_CHARACTERS: usize = 200;

const SUM: &[(&str, Operator)] = &[("+", Operator::Add), ("-", Operator::Subtract)];
const PRODUCT: &[(&str, Operator)] =
    &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)];

/// What is wrong with a formula, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem}")]
pub struct FormulaError {
    problem: Problem,
    span: Range<usize>,
}

impl FormulaError {
    /// The bytes of the text that are at fault. It is empty if the text ended too soon.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
enum Problem {
    #[error("expected x, level, a whole number or (")]
    ExpectedValue,
    #[error("expected one of + - * / %")]
    ExpectedOperator,
    #[error("unknown name: a rule knows only x and level")]
    UnknownName,
    #[error("this number doesn't fit in 64 bits")]
    HugeNumber,
    #[error("this ( is never closed")]
    Unclosed,
    #[error("this ) closes nothing")]
    Unopened,
    #[error("a rule may have up to {MOST_CHARACTERS} characters")]
    TooLong,
}

pub(super) fn parse(text: &str) -> Result<Term, FormulaError> {
    if let Some((excess, _)) = text.char_indices().nth(MOST_CHARACTERS) {
        return Err(FormulaError { problem: Problem::TooLong, span: excess..text.len() });
    }
    let mut parser = Parser { text, span: 0..0 };
    parser.advance();
    let term = parser.sum()?;
    match parser.token() {
        "" => Ok(term),
        ")" => Err(parser.error(Problem::Unopened)),
        _ => Err(parser.error(Problem::ExpectedOperator)),
    }
}

struct Parser<'a> {
    text: &'a str,
    /// Where the current token is.
    span: Range<usize>,
}

impl<'a> Parser<'a> {
    fn sum(&mut self) -> Result<Term, FormulaError> {
        self.chain(SUM, |parser| parser.chain(PRODUCT, Self::factor))
    }

    fn chain(
        &mut self,
        operators: &[(&str, Operator)],
        operand: fn(&mut Self) -> Result<Term, FormulaError>,
    ) -> Result<Term, FormulaError> {
        let mut left = operand(self)?;
        while let Some((_, operator)) = operators.iter().find(|(sign, _)| *sign == self.token()) {
            self.advance();
            left = Term::Binary(*operator, Box::new([left, operand(self)?]));
        }
        Ok(left)
    }

    fn factor(&mut self) -> Result<Term, FormulaError> {
        let (token, span) = (self.token().to_ascii_lowercase(), self.span.clone());
        let here = |problem| FormulaError { problem, span };
        self.advance();
        match token.as_str() {
            "x" => Ok(Term::X),
            "level" => Ok(Term::Level),
            "+" => self.factor(),
            "-" => {
                Ok(Term::Binary(Operator::Subtract, Box::new([Term::Constant(0), self.factor()?])))
            }
            "(" => {
                let inside = self.sum()?;
                match self.token() {
                    ")" => self.advance(),
                    "" => return Err(here(Problem::Unclosed)),
                    _ => return Err(self.error(Problem::ExpectedOperator)),
                }
                Ok(inside)
            }
            digits if digits.starts_with(|c: char| c.is_ascii_digit()) => {
                digits.parse().map(Term::Constant).map_err(|_| here(Problem::HugeNumber))
            }
            name if name.starts_with(char::is_alphabetic) => Err(here(Problem::UnknownName)),
            _ => Err(here(Problem::ExpectedValue)),
        }
    }

    /// Moves on to the next run of digits, run of letters, or other character.
    fn advance(&mut self) {
        let rest = self.text[self.span.end..].trim_start();
        let run = |fits: fn(char) -> bool| rest.len() - rest.trim_start_matches(fits).len();
        let length = match rest.chars().next() {
            Some('0'..='9') => run(|c| c.is_ascii_digit()),
            Some(letter) if letter.is_alphabetic() => run(char::is_alphabetic),
            other => other.map_or(0, char::len_utf8),
        };
        let start = self.text.len() - rest.len();
        self.span = start..start + length;
    }

    fn token(&self) -> &'a str {
        &self.text[self.span.clone()]
    }

    fn error(&self, problem: Problem) -> FormulaError {
        FormulaError { problem, span: self.span.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_points_at_its_cause() {
        for (text, problem, span) in [
            ("", Problem::ExpectedValue, 0..0),
            ("x +", Problem::ExpectedValue, 3..3),
            ("x ** 2", Problem::ExpectedValue, 3..4),
            ("3x", Problem::ExpectedOperator, 1..2),
            ("(x × 2)", Problem::ExpectedOperator, 3..5),
            ("x * 1.5", Problem::ExpectedOperator, 5..6),
            ("x + levels", Problem::UnknownName, 4..10),
            ("9223372036854775808", Problem::HugeNumber, 0..19),
            ("2 * (x + (1)", Problem::Unclosed, 4..5),
            ("x + 1)", Problem::Unopened, 5..6),
            (&"(".repeat(100_000), Problem::TooLong, 200..100_000),
        ] {
            assert_eq!(parse(text).unwrap_err(), FormulaError { problem, span }, "{text}");
        }
    }
}
