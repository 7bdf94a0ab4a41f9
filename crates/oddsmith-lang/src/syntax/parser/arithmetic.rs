//! `floor(X)` and the other functions that are written as in arithmetic, and the numbers in them.

use oddsmith_dice::{Rational, Ways};

use super::{Enclosure, Parser};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::MOST_FRACTION_DIGITS;
use crate::ops::Operation;
use crate::ops::rounding::rounding_named;
use crate::outcome::too_long;
use crate::syntax::lexer::{Gap, Lexeme, Token};
use crate::syntax::{Atom, Expression, exactness};

impl Parser<'_> {
    pub(super) fn function_follows(&self) -> bool {
        let word = self.peek().text;
        (rounding_named(word).is_some() || ["exact", "abs", "min", "max"].contains(&word))
            && self.ahead(1).lexeme == Lexeme::OpenParen
    }

    /// Parses something in which `/` doesn't round, if it `is_exact`.
    pub(super) fn exact_if<T>(&mut self, is_exact: bool, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.is_exact;
        self.is_exact |= is_exact;
        let parsed = parse(self);
        self.is_exact = outer;
        parsed
    }

    pub(super) fn arithmetic_function(&mut self) -> Result<Expression> {
        let (word, open) = (self.advance(), self.advance());
        let (name, rounding) = (word.text, rounding_named(word.text));
        let mut others = self.exact_if(rounding.is_some() || name == "exact", |parser| {
            parser.nested(Enclosure::Brackets, |parser| parser.list(Self::expression))
        })?;
        self.close(open, Lexeme::CloseParen, ')')?;
        let (mut first, span) = (others.remove(0), self.since(word.span));
        let (message, help) = match (name, others.len()) {
            (_, 0) if let Some(rounding) = rounding => {
                return Ok(exactness::rounded(rounding, first, span));
            }
            ("exact", 0) => {
                self.has_own_sign = true;
                exactness::make_exact(&mut first);
                return Ok(Expression { span, ..first });
            }
            ("abs", 0) => {
                return Ok(first.then(
                    Operation::of(name),
                    vec![Expression::number(1, span)],
                    span,
                ));
            }
            ("min" | "max", 1..) => {
                let step = |all: Expression, one| all.then(Operation::of(name), vec![one], span);
                return Ok(others.into_iter().fold(first, step));
            }
            ("min", _) => ("two values or more", "for the lowest die of a pool, write `3d6kl1`"),
            ("max", _) => ("two values or more", "for the highest die of a pool, write `3d6kh1`"),
            _ => ("one value", "a decimal has a point, as in `floor(d6 * 1.5)`"),
        };
        Err(Diagnostic::error(format!("`{name}` takes {message}")).at(span).with_help(help))
    }

    /// Whether the point of a decimal is next.
    pub(super) fn point_follows(&self) -> bool {
        let (point, digits) = (self.peek(), self.ahead(1));
        (point.lexeme, digits.lexeme, digits.gap) == (Lexeme::Dot, Lexeme::Number, Gap::None)
    }

    pub(super) fn number(&mut self) -> Result<Atom> {
        let first = self.peek();
        let whole = if self.eat(Lexeme::Number) { first.text } else { "0" };
        let mut places = None;
        if self.point_follows() && (self.peek().gap == Gap::None || first.lexeme == Lexeme::Dot) {
            self.advance();
            places = Some(self.advance().text.trim_end_matches('0'));
        }
        let is_percent = is_percentage(&self.tokens[self.next - 1..]) && self.eat(Lexeme::Percent);
        let span = self.since(first.span);
        let Ok(whole) = whole.parse::<i64>() else {
            return Err(Diagnostic::error("this number doesn't fit in 64 bits")
                .at(span)
                .with_help("the largest is 9223372036854775807"));
        };
        let Some(places) = places.or(is_percent.then_some("")) else {
            return Ok(Atom::Number(whole));
        };
        let digits = (places.len() <= MOST_FRACTION_DIGITS).then(|| format!("{whole}{places}"));
        let digits: Ways =
            digits.and_then(|it| it.parse().ok()).ok_or_else(|| too_long().at(span))?;
        let parts = Ways::from(10u8).pow(places.len() + if is_percent { 2 } else { 0 });
        Ok(Atom::Fraction(Rational::from_parts(digits.into(), parts).into()))
    }
}

/// Whether some `tokens` start with a number and a `%` that is no remainder: it touches the number,
/// and no operand touches it.
pub(super) fn is_percentage(tokens: &[Token]) -> bool {
    use Lexeme::{Bang, Dot, Number, OpenBrace, OpenBracket, OpenParen, Percent, Variable, Word};
    let [
        Token { lexeme: Number, .. },
        Token { lexeme: Percent, gap: Gap::None, .. },
        next,
        rest @ ..,
    ] = tokens
    else {
        return false;
    };
    let is_operand = match next.lexeme {
        Number | Variable | Word | OpenParen | OpenBracket | OpenBrace | Bang => true,
        Dot => rest.first().is_some_and(|it| it.lexeme == Number),
        _ => next.text == "#",
    };
    next.gap != Gap::None || !is_operand
}
