//! `choose`.

use oddsmith_solve::Player;

use super::Parser;
use crate::diagnostic::{Diagnostic, Result};
use crate::ops::Offer;
use crate::syntax::lexer::Lexeme;
use crate::syntax::{Atom, Expression};

const FORMS: &str =
    "write `choose one of S`, `choose some of S`, `choose 2 of S` or `choose up to 2 of S`";

impl Parser<'_> {
    pub(super) fn choice(&mut self) -> Result<Expression> {
        if !self.in_function {
            return Err(self.misplaced_choice());
        }
        let first = self.advance();
        let offer = self.offer()?;
        if !self.eat_word("of") {
            return Err(self.unexpected("`of`").with_help(FORMS));
        }
        let from = self.expression()?.into();
        let player = if self.eat_word("to") { self.player()? } else { Player::Max };
        (self.seen.rolls, self.seen.chooses) = (true, true);
        Ok(Expression::new(Atom::Choose { offer, from, player }, self.since(first.span)))
    }

    fn offer(&mut self) -> Result<Offer<Box<Expression>>> {
        let next = self.peek();
        Ok(if self.eat_word("one") {
            Offer::One
        } else if self.eat_word("some") {
            Offer::Some
        } else if self.eat_word("up") {
            self.expect_word("to")?;
            Offer::UpTo(self.expression()?.into())
        } else if next.lexeme == Lexeme::Word
            && !["d", "roll"].contains(&next.text)
            && !self.function_follows()
        {
            return Err(self.unexpected("how many to choose").with_help(FORMS));
        } else {
            Offer::Exactly(self.expression()?.into())
        })
    }

    fn player(&mut self) -> Result<Player> {
        let player = match self.peek().text {
            "minimise" | "minimize" => Player::Min,
            "maximise" | "maximize" => Player::Max,
            _ => {
                let help = "a choice plays for the function's result; to play for a win, give 1 for one, and else 0";
                return Err(self.unexpected("`minimise` or `maximise`").with_help(help));
            }
        };
        self.advance();
        Ok(player)
    }

    /// For a `choose` that is next, where none may stand.
    pub(super) fn misplaced_choice(&self) -> Diagnostic {
        let (message, help) = match self.in_function {
            true => (
                "a choice must be all that is assigned to a variable",
                "write `X: choose …` on a line of its own, and then use `X`",
            ),
            false => (
                "`choose` is only allowed in a function, whose result says what to play for",
                "write `function: game { … result: SCORE }`, and then `output [game]`",
            ),
        };
        Diagnostic::error(message).at(self.peek().span).with_help(help)
    }
}
