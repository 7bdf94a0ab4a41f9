//! A parameter's values as they are typed, such as `10..22` or `d8,2d6`.

use oddsmith_dice::{Outcome, Rational};

use super::{EXAMPLES, Item, Lap};
use crate::diagnostic::{Diagnostic, Misreading, Result, Slip};
use crate::ops::Comparison;
use crate::syntax::lexer::{Lexeme, Token};
use crate::syntax::parser::Parser;
use crate::syntax::{Atom, Expression};

impl Parser<'_> {
    /// Those that follow the `name` of its variable.
    pub(super) fn typed_items(&mut self, name: Token) -> Result<Vec<Item>> {
        if !self.eat(Lexeme::Compare(Comparison::Equal)) || self.peek().lexeme == Lexeme::End {
            let message = format!("expected `=` and a value after `{}`", name.text);
            return Err(Diagnostic::error(message).at(name.span).with_help(EXAMPLES));
        }
        let items = self.list(Self::parameter_item)?;
        self.expect(Lexeme::End, "`,` or `..`").map_err(|it| it.with_help(EXAMPLES))?;
        if items.iter().any(|it| it.value.rolls()) {
            return Err(Diagnostic::error("a parameter can't be rolled here")
                .at(self.since(name.span))
                .with_help("give it dice, and roll those in the program"));
        }
        self.admit_commas(&items).and(Ok(items))
    }

    /// Checks that the commas between some `items` aren't those of a number such as `1,500`.
    fn admit_commas(&self, items: &[Item]) -> Result<()> {
        let texts = Vec::from_iter(items.iter().map(|it| &self.source[it.span.range()]));
        let is_group = |at: usize| {
            items[at].span.start == items[at - 1].span.end + 1
                && texts[at].len() == 3
                && items[at].value.literal().is_some()
        };
        let lead = match &items[0].lap {
            Some(Lap::Range(last, _)) => Outcome::from(last.clone()).number(),
            _ => items[0].value.literal(),
        };
        let lead = lead.map(i64::abs).filter(|it| (1..1000).contains(it));
        // `50,100` is as good a sweep as `4,6`, but nobody lists `000`, and few leap from 1 to 500.
        let leaps =
            || lead.zip(items[1].value.literal()).is_some_and(|(lead, next)| next > 10 * lead);
        let is_number = (1..items.len()).any(|at| is_group(at) && texts[at].starts_with('0'))
            || items.len() > 1 && (1..items.len()).all(is_group) && leaps();
        if !is_number {
            return Ok(());
        }
        let joined = (0..items.len()).map(|at| {
            if at == 0 || is_group(at) { texts[at].to_owned() } else { format!(",{}", texts[at]) }
        });
        let misreading = Misreading::new("here a comma separates values, not thousands")
            .offer("for a number", String::from_iter(joined))
            .advise(format!("for several, put spaces after the commas: `{}`", texts.join(", ")));
        Err(misreading.at(self.since(items[0].span)).into())
    }

    fn parameter_item(&mut self) -> Result<Item> {
        let value = self.unquoted_name().unwrap_or_else(|| self.expression())?;
        if !self.eat_two_dots() {
            return Ok(Item { span: value.span, value, lap: None });
        }
        let last = self.expression()?.quantity();
        let by = self.eat_word("by").then(|| self.expression()).transpose()?;
        let (span, ends) = (self.since(value.span), value.quantity().zip(last));
        let (message, help) =
            match (ends.filter(|(first, last)| first <= last), by.map(|it| it.quantity())) {
                (None, _) => ("a sweep goes from one number up to another", EXAMPLES),
                (Some((_, last)), Some(Some(by))) if by > Rational::ZERO => {
                    return Ok(Item { span, value, lap: Some(Lap::Range(last, by)) });
                }
                (Some((_, last)), None) if last.is_int() && value.literal().is_some() => {
                    return Ok(Item { span, value, lap: Some(Lap::Range(last, Rational::ONE)) });
                }
                _ => (
                    "this sweep has to say how far apart its values are, as a number above 0",
                    "write it like `P=10%..50% by 10%` or `X=0.5..3 by 0.5`",
                ),
            };
        Err(Diagnostic::error(message).at(span).with_help(help))
    }

    /// A shell takes the quotes away, so one of the program's names may come without them.
    fn unquoted_name(&mut self) -> Option<Result<Expression>> {
        let is_word = |token: &&Token| matches!(token.lexeme, Lexeme::Word | Lexeme::Variable);
        let words = self.tokens[self.next..].iter().take_while(is_word).count();
        let span = self.peek().span.to(self.ahead(words.checked_sub(1)?).span);
        let text =
            Some(&self.source[span.range()]).filter(|it| !self.survey.variables.contains(it))?;
        let Some(name) = self.tree.names.get_index_of(text) else {
            return Slip::in_name(text, self.tree.names.iter()).map(|it| Err(it.at(span).into()));
        };
        self.next += words;
        Some(Ok(Expression::new(Atom::Name(name), span)))
    }
}
