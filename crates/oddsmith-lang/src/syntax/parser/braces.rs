//! Sequences, and the weights and chances of a die's faces.

use super::arithmetic::is_percentage;
use super::{Enclosure, Parser};
use crate::diagnostic::{Diagnostic, Result};
use crate::ops::{Operation, Part};
use crate::syntax::lexer::Lexeme;
use crate::syntax::{Atom, Expression, dialect, exactness};

type Item = Vec<(Part, Expression)>;

impl Parser<'_> {
    pub(super) fn braces(&mut self) -> Result<Atom> {
        Ok(sequence(self.items(|it| it.item(Self::repeats))?.into_iter().flatten()))
    }

    /// Braces directly after a `d`.
    pub(super) fn weighted_faces(&mut self) -> Result<Expression> {
        let (first, outer) = (self.peek(), std::mem::take(&mut self.has_own_sign));
        let mut items = self.items(|it| it.item(Self::weight))?;
        let parts = || items.iter().flatten();
        let are_chances = parts().any(|(part, _)| part.is_chance());
        let is_anydice = !self.has_own_sign
            && !are_chances
            && parts().all(|(_, it)| dialect::is_plain(&self.tree, it));
        self.has_own_sign |= outer;
        if let Some((_, second)) = parts().filter(|(part, _)| *part == Part::Rest).nth(1) {
            return Err(Diagnostic::error("only one item can have the `rest`")
                .at(second.span)
                .with_help(r#"to share it evenly, make them one item, as in `{"a", "b"}: rest`"#));
        }
        for (part, last) in items.iter_mut().filter_map(|item| item.last_mut()) {
            if are_chances && !part.is_count() {
                return Err(Diagnostic::error("the other items have chances, and this has none")
                    .at(last.span)
                    .with_help("give it one, as in `: 10%`, or give it `: rest`"));
            }
            if are_chances && *part == Part::Weight {
                *part = Part::Chance;
            }
            if !is_anydice && part.is_count() {
                exactness::make_exact(last);
            }
        }
        self.fields(Expression::new(sequence(items.into_iter().flatten()), self.since(first.span)))
    }

    fn items(&mut self, item: fn(&mut Self) -> Result<Item>) -> Result<Vec<Item>> {
        let open = self.advance();
        let items = match self.peek().lexeme {
            Lexeme::CloseBrace => Vec::new(),
            _ => self.nested(Enclosure::Brackets, |parser| parser.list(item))?,
        };
        self.close(open, Lexeme::CloseBrace, '}').and(Ok(items))
    }

    fn item(&mut self, count: fn(&mut Self) -> Result<(Part, Expression)>) -> Result<Item> {
        let first = self.expression()?;
        let mut item = if self.eat_two_dots() {
            vec![(Part::From, first), (Part::To, self.expression()?)]
        } else {
            vec![(Part::Item, first)]
        };
        if self.eat(Lexeme::Colon) {
            item.push(count(self)?);
        }
        Ok(item)
    }

    fn repeats(&mut self) -> Result<(Part, Expression)> {
        let first = self.peek();
        let count = if self.eat_word("rest") { None } else { Some(self.expression()?) };
        match count.filter(|it| it.quantity().is_none() || it.literal().is_some()) {
            Some(count) => Ok((Part::Times, count)),
            None => Err(Diagnostic::error("a sequence repeats an item a whole number of times")
                .at(self.since(first.span))
                .with_help("for weights or chances, put `d` directly before the braces")),
        }
    }

    fn weight(&mut self) -> Result<(Part, Expression)> {
        let (first, start) = (self.peek(), self.next);
        if self.eat_word("rest") {
            return Ok((Part::Rest, Expression::number(0, first.span)));
        }
        let weight = self.expression()?;
        let is_chance = (start..self.next).any(|at| is_percentage(&self.tokens[at..]));
        Ok((if is_chance { Part::Chance } else { Part::Weight }, weight))
    }
}

pub(super) fn sequence(parts: impl IntoIterator<Item = (Part, Expression)>) -> Atom {
    let (parts, operands): (Vec<_>, _) = parts.into_iter().unzip();
    Atom::List(Operation::Sequence(parts.into()), operands)
}
