//! `choose`.

use oddsmith_solve::Player;

use super::Parser;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::ops::Offer;
use crate::syntax::lexer::Lexeme;
use crate::syntax::{Atom, Choice, Chooser, Expression, Statement, StepCall, Tree, Variable};

const FORMS: &str =
    "write `choose one of S` or `choose some of S`; or give a size: `2`, `up to 2` or `at least 2`";

/// Checks what shows only once the steps are written out.
pub(super) fn admit(tree: &Tree) -> Result<()> {
    let choice = |statement| match statement {
        &Statement::Assign(_, ref it @ Expression { atom: Atom::Choose(ref choice), .. }) => {
            Some((it.span, choice))
        }
        _ => None,
    };
    if let Some((span, _)) = Statement::all_of(&tree.statements).into_iter().find_map(choice) {
        return Err(outside_a_function(span));
    }
    let mut mistake = None;
    for (_, test) in tree.all_statements().filter_map(|it| choice(it)?.1.test.as_ref()) {
        test.visit(&mut |part| match part.atom {
            Atom::Roll(..) | Atom::Draw { .. } | Atom::Step(_) => {
                _ = mistake.get_or_insert(part.atom_span)
            }
            _ => {}
        });
    }
    mistake.map_or(Ok(()), |span| {
        Err(Diagnostic::error("the test after `where` can't roll, or call a step")
            .at(span)
            .with_help("do that before the choice, and keep what comes of it in a variable"))
    })
}

fn outside_a_function(span: Span) -> Diagnostic {
    Diagnostic::error("`choose` is only allowed in a function, whose result says what to play for")
        .at(span)
        .with_help("write `function: game { … result: SCORE }`, and then `output [game]`")
}

impl Parser<'_> {
    /// A choice whose option goes to this `variable`.
    pub(super) fn choice(&mut self, variable: Variable) -> Result<Expression> {
        if !self.in_function {
            return Err(self.misplaced_choice());
        }
        let first = self.advance();
        let offer = self.offer()?;
        if !self.eat_word("of") {
            return Err(self.unexpected("`of`").with_help(FORMS));
        }
        let from = self.expression()?;
        let test = self.eat_word("where").then(|| self.expression()).transpose()?;
        let otherwise = self.eat_word("otherwise").then(|| self.expression()).transpose()?;
        let chooser = match self.eat_word("as") {
            true => Some(Chooser::Seat(self.expression()?)),
            false => self.eat_word("to").then(|| self.side()).transpose()?.map(Chooser::Side),
        };
        self.tree.lists_parts |=
            !matches!(offer, Offer::One) && (test.is_some() || otherwise.is_some());
        let choice =
            Choice { offer, from, test: test.map(|it| (variable, it)), otherwise, chooser };
        Ok(Expression::new(Atom::Choose(choice.into()), self.since(first.span)))
    }

    /// One whose option goes to the piece at a `place`, by way of a variable that is named after it.
    pub(super) fn choice_for(&mut self, place: Span) -> Result<Expression> {
        let variable = self.variable(&place.quote(self.source));
        let choice = self.choice(variable)?;
        if choice.atom.test().is_some() {
            return Err(Diagnostic::error(
                "the test after `where` needs a variable to stand for each option",
            )
            .at(choice.span)
            .with_help(format!(
                "write `X: choose …`, and then `{}: X`",
                place.quote(self.source)
            )));
        }
        let (option, span) = (Expression::new(Atom::Variable(variable), choice.span), choice.span);
        let body = vec![Statement::Assign(variable, choice), Statement::Result(option)];
        Ok(Expression::new(
            Atom::Step(StepCall { arguments: Vec::new(), own: Vec::new(), body }.into()),
            span,
        ))
    }

    fn offer(&mut self) -> Result<Offer<Expression>> {
        let next = self.peek();
        Ok(if self.eat_word("one") {
            Offer::One
        } else if self.eat_word("some") {
            Offer::Some
        } else if self.eat_word("up") {
            self.expect_word("to")?;
            Offer::UpTo(self.expression()?)
        } else if next.is_word("at") && self.ahead(1).is_word("least") {
            self.next += 2;
            Offer::AtLeast(self.expression()?)
        } else if next.lexeme == Lexeme::Word
            && !["d", "roll"].contains(&next.text)
            && !self.function_follows()
        {
            return Err(self.unexpected("how many to choose").with_help(FORMS));
        } else {
            Offer::Exactly(self.expression()?)
        })
    }

    fn side(&mut self) -> Result<Player> {
        let player = match self.peek().text {
            "minimise" | "minimize" => Player::MIN,
            "maximise" | "maximize" => Player::MAX,
            _ => {
                let help = "a choice plays for the function's result; to play for a win, give 1 for one, and else 0";
                return Err(self.unexpected("`minimise` or `maximise`").with_help(help));
            }
        };
        self.tree.minimises |= player == Player::MIN;
        self.advance();
        Ok(player)
    }

    /// For a `choose` that is next, where none may stand.
    pub(super) fn misplaced_choice(&self) -> Diagnostic {
        match self.in_function {
            true => Diagnostic::error("a choice must be all that is assigned")
                .at(self.peek().span)
                .with_help("write `X: choose …` on a line of its own, and then use `X`"),
            false => outside_a_function(self.peek().span),
        }
    }
}
