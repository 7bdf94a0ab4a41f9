//! Values from outside the program, each of which takes the place of an assignment.
//!
//! Several values become the arms of an `if` on the sweep's counter, so no later step knows of them.

mod data;
mod typed;

use oddsmith_dice::{Name, Outcome, Rational};

use super::Parser;
use crate::diagnostic::{Data, Diagnostic, Result, Span, nearest};
use crate::limits::MOST_OUTPUTS;
use crate::ops::Operation;
use crate::syntax::lexer::{Lexeme, Token};
use crate::syntax::{Atom, Command, Expression, Parameter, Statement, Sweep, Variable};

const EXAMPLES: &str = "write it like `BONUS=5`, `AC=10..22` or `WEAPON=d8,2d6`";
const VARIABLES: &str =
    "a value is for one of the program's variables, whose names are in capitals";

/// One value, or the first of a range.
struct Item {
    value: Expression,
    /// If it makes a sweep even by itself.
    lap: Option<Lap>,
    span: Span,
}

enum Lap {
    /// Where it ends, and how far apart its values are.
    Range(Rational, Rational),
    /// One value, which is shown as this.
    Shown(Outcome),
}

impl<'a> Parser<'a> {
    pub(super) fn parameter(
        &mut self,
        tokens: Vec<Token<'a>>,
        data: Option<(&Data, Span)>,
    ) -> Result<()> {
        (self.tokens, self.next) = (tokens, 0);
        self.grammars.clear();
        let name = self.advance();
        let variable = self.settable(name, if data.is_some() { VARIABLES } else { EXAMPLES })?;
        let mut items = match data {
            Some((data, span)) => self.data_items(data, span)?,
            None => self.typed_items(name)?,
        };
        let (values, mut replaced) =
            (items.iter().map(|it| it.value.clone()).collect(), Vec::new());
        let (assignment, sweep) = match items[..] {
            [Item { lap: None, .. }] => (Statement::Assign(variable, items.remove(0).value), None),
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
        let (name, is_data) = (name.span, data.is_some());
        self.tree.parameters.push(Parameter { variable, name, sweep, values, replaced, is_data });
        Ok(())
    }

    /// The variable with this `name`. If none is like it, the error has this `help`.
    fn settable(&self, name: Token, help: &str) -> Result<Variable> {
        let Some(variable) = self.tree.variables.get_index_of(name.text).map(Variable) else {
            let known = self.tree.variables.iter().map(String::as_str);
            let help = nearest(&name.text.to_uppercase(), known)
                .map_or(help.to_owned(), |it| format!("did you mean `{it}`?"));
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

    /// The statement that gives the `variable` this lap's value, and the laps.
    fn sweep(&mut self, variable: Variable, items: Vec<Item>) -> Result<(Statement, Sweep)> {
        let room = self.tree.sweeps().fold(MOST_OUTPUTS, |room, (_, it)| room / it.values.len());
        let counter = self.tree.unnamed();
        let (mut arms, mut values) = (Vec::new(), Vec::new());
        for Item { mut value, lap, .. } in items {
            let span = value.span;
            let index = || Expression::new(Atom::Variable(counter), span);
            let step = |left: Expression, sign, right: Rational| {
                let right = match Outcome::from(right) {
                    Outcome::Fraction(fraction) => Expression::new(Atom::Fraction(fraction), span),
                    whole => Expression::number(whole.number().unwrap_or(0), span),
                };
                left.then(Operation::of(sign), vec![right], span)
            };
            match (lap, value.quantity(), &value.atom) {
                (Some(Lap::Shown(shown)), ..) => values.push(shown),
                (Some(Lap::Range(last, by)), Some(first), _) => {
                    let laps = step(index(), "+", -Rational::from(values.len()));
                    value = step(step(laps, "*", by.clone()), "+", first.clone());
                    let all = std::iter::successors(Some(first), |it| Some(it + &by));
                    values
                        .extend(all.take_while(|it| *it <= last).take(room + 1).map(Outcome::from));
                }
                (_, Some(number), _) => values.push(number.into()),
                (.., Atom::Name(name)) => values.push(shown(&self.tree.names[*name])),
                _ => values.push(shown(&span.quote(self.source))),
            }
            if values.len() > room {
                let what = "the sweeps have more combinations than";
                return Err(Diagnostic::past_limit(what, MOST_OUTPUTS, "outputs").at(span));
            }
            let assignment = vec![Statement::Assign(variable, value)];
            arms.push((step(index(), "<", values.len().into()), assignment));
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
