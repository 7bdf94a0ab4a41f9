//! `roll`, `draw` and `chance`.

use super::{Parser, level};
use crate::diagnostic::{Diagnostic, Misreading, Result, Span};
use crate::ops::weights::CHANCE;
use crate::ops::{Kind, Operation};
use crate::syntax::lexer::{Lexeme, Token};
use crate::syntax::{Atom, Expression, Place, Step, exactness};

impl Parser<'_> {
    /// A `roll` that follows an operator of the level `outer`.
    pub(super) fn roll(&mut self, outer: u8) -> Result<Expression> {
        let (before, first) = (self.tokens[self.next.saturating_sub(1)], self.advance());
        let atom = match self.eat_word("each") {
            true => Atom::Roll(Kind::Sequence, self.deeper(|it| it.dice(outer))?.into()),
            false => Atom::Roll(Kind::Number, self.deeper(|it| it.rolled(before, outer))?.into()),
        };
        Ok(Expression::new(atom, self.since(first.span)))
    }

    /// What `roll` takes after a `sign`. That is all arithmetic, even where the sign binds as tightly.
    fn rolled(&mut self, sign: Token, outer: u8) -> Result<Expression> {
        if self.peek().is_word("chance") {
            return self.chance();
        }
        let near = self.tighter_than(outer)?;
        let (near_span, near_steps) = (near.span, near.steps.len());
        let all = self.operators(near, outer.min(level("=")))?;
        let is_regrouped_freely = |step: &Step| {
            let signs: &[&str] = match sign.symbol() {
                "+" => &["+", "-"],
                "*" if self.is_exact => &["*", "/"],
                "*" => &["*"],
                "-" if outer > level("-") => &["*", "/", "%"],
                _ => &[],
            };
            signs.iter().any(|it| step.operation.is_named(it))
        };
        if !all.steps[near_steps..].iter().all(is_regrouped_freely) {
            let rest = Span { start: near_span.end, ..all.span };
            let [whole, near, rest] = [all.span, near_span, rest].map(|it| it.quote(self.source));
            let misreading = Misreading::new(format!(
                "after `{}`, this `roll` takes all of `{whole}`",
                sign.text
            ))
            .offer("for that", format!("(roll {whole})"))
            .offer(format!("for `{rest}` to come afterwards"), format!("(roll {near}) {rest}"));
            self.tree.misreading.get_or_insert(misreading.at(sign.span.to(all.span)));
        }
        // In `floor(roll HARM / 2)` the harm may be a number, and then so is its half.
        let span = all.span;
        Ok(match self.is_exact && !all.steps.is_empty() {
            true => Expression::new(Atom::List(Operation::Mix, vec![all]), span),
            false => all,
        })
    }

    pub(super) fn chance(&mut self) -> Result<Expression> {
        let first = self.advance();
        let mut chance = self.exact_if(true, |it| it.deeper(|it| it.tighter_than(level("="))))?;
        exactness::make_exact(&mut chance);
        let atom = Atom::List(Operation::Defined(&CHANCE), vec![chance]);
        Ok(Expression::new(atom, self.since(first.span)))
    }

    pub(super) fn draw(&mut self) -> Result<Expression> {
        let first = self.advance();
        let count = match self.peek().is_word("from") {
            true => None,
            false => Some(self.deeper(Self::expression)?.into()),
        };
        if !self.eat_word("from") {
            let mistake = self.unexpected("`from`");
            return Err(mistake.with_help("write `draw 5 from DECK`, or `draw from DECK` for one"));
        }
        let help = "the deck loses the cards, so give it a name first: `DECK: {1..13:4}`";
        if !matches!(self.peek().lexeme, Lexeme::Variable | Lexeme::OpenParen) {
            return Err(self.unexpected("the variable that holds the deck").with_help(help));
        }
        let deck = self.atom().and_then(|atom| self.fields(atom))?;
        let mistake = Diagnostic::error("this is no variable, nor a piece of one").at(deck.span);
        let deck = Place::of(deck).ok_or_else(|| mistake.with_help(help))?.into();
        Ok(Expression::new(Atom::Draw { count, deck }, self.since(first.span)))
    }
}
