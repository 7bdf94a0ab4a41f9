//! Values from outside the program, each of which takes the place of an assignment.
//!
//! Several values become the arms of an `if` on the sweep's counter, so no later step knows of them.

use oddsmith_dice::{Name, Outcome, Rational};

use super::Parser;
use crate::diagnostic::{Diagnostic, Misreading, Result, Slip, Span, nearest};
use crate::limits::MOST_OUTPUTS;
use crate::ops::{Comparison, Operation};
use crate::syntax::lexer::{Lexeme, Token};
use crate::syntax::{Atom, Command, Expression, Parameter, Statement, Sweep, Variable};

const EXAMPLES: &str = "write it like `BONUS=5`, `AC=10..22` or `WEAPON=d8,2d6`";

/// One value, or the first of a range.
struct Item {
    value: Expression,
    /// Where a range ends, and how far apart its values are.
    range: Option<(Rational, Rational)>,
    span: Span,
}

impl<'a> Parser<'a> {
    pub(super) fn parameter(&mut self, tokens: Vec<Token<'a>>) -> Result<()> {
        (self.tokens, self.next) = (tokens, 0);
        self.grammars.clear();
        let name = self.advance();
        let variable = self.settable(name)?;
        if !self.eat(Lexeme::Compare(Comparison::Equal)) || self.peek().lexeme == Lexeme::End {
            let message = format!("expected `=` and a value after `{}`", name.text);
            return Err(Diagnostic::error(message).at(name.span).with_help(EXAMPLES));
        }
        let mut items = self.list(Self::parameter_item)?;
        self.expect(Lexeme::End, "`,` or `..`").map_err(|it| it.with_help(EXAMPLES))?;
        if items.iter().any(|it| it.value.rolls()) {
            return Err(Diagnostic::error("a parameter can't be rolled here")
                .at(self.since(name.span))
                .with_help("give it dice, and roll those in the program"));
        }
        self.admit_commas(&items)?;
        let (values, mut replaced) =
            (items.iter().map(|it| it.value.clone()).collect(), Vec::new());
        let (assignment, sweep) = match items[..] {
            [Item { range: None, .. }] => {
                (Statement::Assign(variable, items.remove(0).value), None)
            }
            _ => self.sweep(variable, items).map(|(arms, sweep)| (arms, Some(sweep)))?,
        };
        match replace_first(&mut self.tree.statements, variable, &assignment, &mut replaced) {
            Some(First::Replaced) => {}
            Some(First::Loop(over)) => {
                let (name, place) = (name.text, self.tree.source.place(over));
                return Err(Diagnostic::error(format!("`{name}` belongs to the loop on {place}"))
                    .at(self.tokens[0].span)
                    .with_help(format!("take that loop away, and `{name}` can be set or swept")));
            }
            Some(First::Update) | None => {
                // Its value may call the functions that the program starts with.
                let is_definition = |it: &&_| matches!(it, Statement::Command(Command::Define(_)));
                let place = self.tree.statements.iter().take_while(is_definition).count();
                self.tree.statements.insert(place, assignment);
            }
        }
        self.tree.parameters.push(Parameter { variable, name: name.span, sweep, values, replaced });
        Ok(())
    }

    fn settable(&self, name: Token) -> Result<Variable> {
        let Some(variable) = self.tree.variables.get_index_of(name.text).map(Variable) else {
            let known = self.tree.variables.iter().map(String::as_str);
            let help = nearest(&name.text.to_uppercase(), known)
                .map_or(EXAMPLES.to_owned(), |it| format!("did you mean `{it}`?"));
            let message = match name.lexeme {
                Lexeme::Variable | Lexeme::Word => {
                    format!("the program never uses `{}`", name.text)
                }
                _ => "expected the name of a variable".to_owned(),
            };
            return Err(Diagnostic::error(message).at(name.span).with_help(help));
        };
        if self.tree.parameters.iter().any(|it| it.variable == variable) {
            return Err(Diagnostic::error(format!("`{}` is set twice", name.text))
                .at(name.span)
                .with_help("to sweep it over several values, put commas between them"));
        }
        Ok(variable)
    }

    /// Checks that the commas between some `items` aren't those of a number such as `1,500`.
    fn admit_commas(&self, items: &[Item]) -> Result<()> {
        let texts = Vec::from_iter(items.iter().map(|it| &self.source[it.span.range()]));
        let is_group = |at: usize| {
            items[at].span.start == items[at - 1].span.end + 1
                && texts[at].len() == 3
                && items[at].value.literal().is_some()
        };
        let lead = (items[0].range.as_ref())
            .map_or(items[0].value.literal(), |(last, _)| Outcome::from(last.clone()).number())
            .map(i64::abs)
            .filter(|it| (1..1000).contains(it));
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
            return Ok(Item { span: value.span, value, range: None });
        }
        let last = self.expression()?.quantity();
        let by = self.eat_word("by").then(|| self.expression()).transpose()?;
        let (span, ends) = (self.since(value.span), value.quantity().zip(last));
        let (message, help) =
            match (ends.filter(|(first, last)| first <= last), by.map(|it| it.quantity())) {
                (None, _) => ("a sweep goes from one number up to another", EXAMPLES),
                (Some((_, last)), Some(Some(by))) if by > Rational::ZERO => {
                    return Ok(Item { span, value, range: Some((last, by)) });
                }
                (Some((_, last)), None) if last.is_int() && value.literal().is_some() => {
                    return Ok(Item { span, value, range: Some((last, Rational::ONE)) });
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

    /// The statement that gives the `variable` this lap's value, and the laps.
    fn sweep(&mut self, variable: Variable, items: Vec<Item>) -> Result<(Statement, Sweep)> {
        let room = self.tree.sweeps().fold(MOST_OUTPUTS, |room, (_, it)| room / it.values.len());
        let counter = self.tree.unnamed();
        let (mut arms, mut values) = (Vec::new(), Vec::new());
        for Item { mut value, range, .. } in items {
            let span = value.span;
            let lap = || Expression::new(Atom::Variable(counter), span);
            let step = |left: Expression, sign, right: Rational| {
                let right = match Outcome::from(right) {
                    Outcome::Fraction(fraction) => Expression::new(Atom::Fraction(fraction), span),
                    whole => Expression::number(whole.number().unwrap_or(0), span),
                };
                left.then(Operation::of(sign), vec![right], span)
            };
            match (value.quantity(), &value.atom) {
                (Some(first), _) => {
                    let (last, by) = range.unwrap_or((first.clone(), Rational::ONE));
                    let laps = step(lap(), "+", -Rational::from(values.len()));
                    value = step(step(laps, "*", by.clone()), "+", first.clone());
                    let all = std::iter::successors(Some(first), |it| Some(it + &by));
                    values
                        .extend(all.take_while(|it| *it <= last).take(room + 1).map(Outcome::from));
                }
                (None, Atom::Name(name)) => values.push(shown(&self.tree.names[*name])),
                (None, _) => values.push(shown(&span.quote(self.source))),
            }
            if values.len() > room {
                let what = "the sweeps have more combinations than";
                return Err(Diagnostic::past_limit(what, MOST_OUTPUTS, "outputs").at(span));
            }
            let assignment = vec![Statement::Assign(variable, value)];
            arms.push((step(lap(), "<", values.len().into()), assignment));
        }
        let (_, otherwise) = arms.pop().expect("a list has an item");
        Ok((Statement::If { arms, otherwise }, Sweep { counter, values }))
    }
}

/// A sweep keeps the order in which its values were given, so their names need no rank.
fn shown(text: &str) -> Outcome {
    Outcome::Name(Name::new(0, text))
}

/// What first gives a variable a value.
enum First {
    Replaced,
    /// An assignment such as `N: N + 1`, which needs a value from before.
    Update,
    Loop(Span),
}

/// Puts an `assignment` in the place of the `variable`'s first. Each arm of an `if` has its own first.
/// Their values join those that are `replaced`.
fn replace_first(
    block: &mut [Statement],
    variable: Variable,
    assignment: &Statement,
    replaced: &mut Vec<Expression>,
) -> Option<First> {
    block.iter_mut().find_map(|statement| match statement {
        Statement::Assign(it, value) if *it == variable && value.reads(variable) => {
            Some(First::Update)
        }
        Statement::Put(place, _) if place.variable == variable => Some(First::Update),
        Statement::Assign(it, value) if *it == variable => {
            replaced.push(value.take());
            *statement = assignment.clone();
            Some(First::Replaced)
        }
        Statement::Loop { variable: it, over, .. } if *it == variable => {
            Some(First::Loop(over.span))
        }
        Statement::Loop { body, .. } | Statement::While { body, .. } => {
            replace_first(body, variable, assignment, replaced)
        }
        Statement::If { arms, otherwise } => {
            let arms = arms.iter_mut().map(|(_, body)| body).chain([otherwise]);
            arms.map(|arm| replace_first(arm, variable, assignment, replaced))
                .fold(None, Option::or)
        }
        _ => None,
    })
}
