//! A parameter's values as data, which become expressions without ever being text.

use oddsmith_dice::{DiceError, Outcome, Rational};

use super::{Item, Lap, shown};
use crate::diagnostic::{Data, Diagnostic, Result, Span};
use crate::ops::{Operation, Part};
use crate::syntax::lexer::Lexeme;
use crate::syntax::parser::{Parser, braces};
use crate::syntax::{Atom, Expression};

impl Parser<'_> {
    /// Those of some `data`. Every part of them points at one `span`.
    pub(super) fn data_items(&mut self, data: &Data, span: Span) -> Result<Vec<Item>> {
        self.expect(Lexeme::End, "only the name of a variable")?;
        let mut item = |value, lap| Ok(Item { value: self.written_out(value, span)?, lap, span });
        let all = match data {
            Data::One(value) => return Ok(vec![item(value, None)?]),
            Data::Sweep(all) if all.is_empty() => {
                return Err(Diagnostic::error("this sweep has no values").at(span));
            }
            Data::Sweep(all) => all,
        };
        if let Some(range) = range(all) {
            return Ok(vec![item(&all[0].1, Some(range))?]);
        }
        let lap = |name: &Option<String>, value: &Outcome| {
            Lap::Shown(name.as_deref().map_or_else(|| value.clone(), shown))
        };
        all.iter().map(|(name, value)| item(value, Some(lap(name, value)))).collect()
    }

    /// What a program would have for a `value`.
    fn written_out(&mut self, value: &Outcome, span: Span) -> Result<Expression> {
        let mut within = |part| self.deeper(|parser| parser.written_out(part, span));
        let atom = match value {
            Outcome::Name(name) => self.name(name.as_str()),
            Outcome::Number(number @ 0..) => Atom::Number(*number),
            // The minus is what checks that it isn't among the codes.
            Outcome::Number(number) if let Some(size) = number.checked_neg() => {
                let minus = Operation::prefix("-").expect("it is in the table");
                return Ok(Expression::number(size, span).then(minus, Vec::new(), span));
            }
            Outcome::Fraction(number) if !number.is_int() => Atom::Fraction(number.clone()),
            Outcome::Number(_) | Outcome::Fraction(_) => {
                return Err(Diagnostic::from(DiceError::Overflow).at(span));
            }
            Outcome::Sequence(members) => {
                let items = members.iter().map(|member| Ok((Part::Item, within(member)?)));
                braces::sequence(items.collect::<Result<Vec<_>>>()?)
            }
            Outcome::Record(entries) if entries.is_empty() => Atom::Number(0),
            Outcome::Record(entries) => {
                let values = entries.iter().map(|(_, it)| within(it)).collect::<Result<_>>()?;
                let fields = entries.iter().map(|(name, _)| self.field_named(name.as_str()));
                let fields = fields.collect();
                self.record_of((fields, values))
            }
        };
        Ok(Expression::new(atom, span))
    }
}

/// Numbers that rise evenly take one arm of the `if`, however many they are.
fn range(all: &[(Option<String>, Outcome)]) -> Option<Lap> {
    let number = |(name, value): &(Option<_>, Outcome)| value.rational().filter(|_| name.is_none());
    let numbers = Option::<Vec<_>>::from_iter(all.iter().map(number))?;
    let [first, second, .., last] = &numbers[..] else { return None };
    let by = second - first;
    let is_even =
        by > Rational::ZERO && numbers.array_windows().all(|[low, high]| high - low == by);
    is_even.then(|| Lap::Range(last.clone(), by))
}
