//! `secret`, `show` and `players`.

use rustc_hash::FxHashSet;

use super::Parser;
use crate::diagnostic::{Diagnostic, Misreading, Result, Span};
use crate::syntax::lexer::Lexeme;
use crate::syntax::{Atom, Contents, Expression, Statement, Tree};

/// Checks what shows only once the steps are written out.
pub(super) fn admit(tree: &Tree) -> Result<()> {
    if tree.has_secrets {
        for statement in tree.all_statements() {
            if let Statement::Secret(span, body) = statement {
                admit_secret(*span, body)?;
            }
        }
    }
    for statement in Statement::all_of(&tree.statements) {
        if let Statement::Players(players) = statement {
            return Err(Diagnostic::error("`players` is only allowed in a function")
                .at(players.span)
                .with_help("move it into the game's function, before the first choice"));
        }
    }
    tree.functions.iter().filter(|it| it.chooses).try_for_each(|game| admit_game(tree, &game.body))
}

fn admit_secret(span: Span, body: &[Statement]) -> Result<()> {
    let (message, help) = if Contents::of(body).commands {
        ("an output, a function or a setting can't be secret", "take `secret` away")
    } else if !Statement::all_of(body).into_iter().any(Statement::rolls) {
        (
            "`secret` hides a roll, a draw or a choice, and this statement has none",
            "variables are never seen, so they need no hiding; to roll in secret, write `secret X: roll …`",
        )
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(message).at(span).with_help(help))
}

fn open_roll_shown(tree: &Tree, value: &Expression, to: &Expression) -> Misreading {
    let (span, [value, to]) = (value.span, [value, to].map(|it| it.span.quote(&tree.source)));
    Misreading::new("everybody sees this roll or draw, as it isn't secret")
        .offer(format!("for only {to} to see it"), format!("secret X: {value}  show X to {to}"))
        .offer("for everybody to see it", format!("X: {value}"))
        .at(span)
}

/// A game names its players everywhere or nowhere, and what it shows to only some is no open roll.
fn admit_game(tree: &Tree, body: &[Statement]) -> Result<()> {
    let (players, mut hidden) = (Contents::of(body).players, FxHashSet::default());
    for statement in Statement::all_of(body) {
        let (seat, span) = match statement {
            Statement::Secret(_, body) => {
                hidden.extend(Statement::all_of(body).into_iter().map(std::ptr::from_ref));
                continue;
            }
            Statement::Show { value, to: Some(to) }
                if value.rolls() && !hidden.contains(&std::ptr::from_ref(statement)) =>
            {
                return Err(open_roll_shown(tree, value, to).into());
            }
            Statement::Assign(_, Expression { atom: Atom::Choose(choice), span, .. }) => {
                (choice.seat(), *span)
            }
            Statement::Show { to: Some(to), .. } => (Some(to), to.span),
            _ => continue,
        };
        let (message, help, span) = match (seat, players) {
            (Some(seat), false) => (
                "nobody is seated in this game",
                "start its function with the players, as in `players {\"ann\", \"bob\"}`",
                seat.span,
            ),
            (None, true) => (
                "this game has `players`, so each choice says whose it is",
                "end it with `as` and a player, in the place of any `to minimise`",
                span,
            ),
            _ => continue,
        };
        return Err(Diagnostic::error(message).at(span).with_help(help));
    }
    Ok(())
}

impl Parser<'_> {
    pub(super) fn show(&mut self) -> Result<Statement> {
        self.advance();
        let value = self.expression()?;
        if self.peek().lexeme == Lexeme::Comma {
            let mistake = Diagnostic::error("`show` takes one value").at(self.peek().span);
            return Err(mistake.with_help("write `show A  show B`"));
        }
        Ok(Statement::Show { value, to: self.eat_word("to").then(|| self.audience()).transpose()? })
    }

    pub(super) fn players(&mut self) -> Result<Statement> {
        self.advance();
        self.audience().map(Statement::Players)
    }

    /// For one of the three that is next, and that may be meant as a variable.
    pub(super) fn keyword_with_colon(&self) -> Diagnostic {
        let keyword = self.peek().text;
        let example = match keyword {
            "secret" => "secret X: roll d6",
            "show" => "show X",
            _ => r#"players {"ann", "bob"}"#,
        };
        let misreading = Misreading::new(format!("`{keyword}` takes no colon"))
            .offer("for the keyword", example)
            .offer("for a variable", format!("{}:", keyword.to_uppercase()));
        misreading.at(self.ahead(1).span).into()
    }

    /// One player, or several.
    fn audience(&mut self) -> Result<Expression> {
        let players = self.expression()?;
        if self.peek().lexeme == Lexeme::Comma || self.peek().is_word("and") {
            let mistake = Diagnostic::error("several players stand in braces").at(self.peek().span);
            return Err(mistake.with_help(r#"write them as in `{"ann", "bob"}`"#));
        }
        Ok(players)
    }
}
