//! `roll`, `draw`, `given` and `while`.

use super::{Parser, Seen};
use crate::diagnostic::Result;
use crate::ops::Kind;
use crate::syntax::lexer::Lexeme;
use crate::syntax::{Atom, Expression, Statement};

impl Parser<'_> {
    pub(super) fn roll(&mut self) -> Result<Expression> {
        let first = self.advance();
        let atom = match self.eat_word("each") {
            true => Atom::Roll(Kind::Sequence, self.deeper(Self::dice)?.into()),
            false => Atom::Roll(Kind::Number, self.deeper(Self::expression)?.into()),
        };
        self.seen.rolls = true;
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
        let token =
            self.expect(Lexeme::Variable, "the variable that holds the deck").map_err(|it| {
                it.with_help("the deck loses the cards, so give it a name first: `DECK: {1..13:4}`")
            })?;
        let deck = self.variable(token.text);
        self.tree.decks.grow_and_insert(deck.0);
        self.seen.rolls = true;
        Ok(Expression::new(
            Atom::Draw { count, deck, deck_span: token.span },
            self.since(first.span),
        ))
    }

    pub(super) fn given(&mut self) -> Result<Statement> {
        self.advance();
        self.seen.rolls = true;
        self.expression().map(Statement::Given)
    }

    pub(super) fn repetition(&mut self) -> Result<Statement> {
        self.advance();
        let ((condition, body), is_chain) = self.round(|it| Ok((it.expression()?, it.block()?)))?;
        Ok(Statement::While { condition, body, is_chain })
    }

    /// Parses what a loop repeats, and says whether chance decides where that leads.
    pub(super) fn round<T>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, bool)> {
        let outer = std::mem::take(&mut self.seen);
        let (round, Seen { rolls, chooses, commands }) = (parse(self)?, self.seen);
        self.seen = Seen {
            rolls: outer.rolls || rolls,
            chooses: outer.chooses || chooses,
            commands: outer.commands || commands,
        };
        Ok((round, rolls && !commands))
    }
}
