//! What each operator does to each kind of value.

use std::ops::RangeInclusive;
use std::sync::Arc;

use oddsmith_dice::text::grouped;
use oddsmith_dice::{DiceError, Order};

use super::{Dice, Frame, Machine};
use crate::Diagnostic;
use crate::ir::{Register, Settings};
use crate::limits::MOST_MEMBERS;
use crate::making::{Making, Outlined, Term};
use crate::operator::{Binary, Comparison, Operation, Test};
use crate::syntax::Item;
use crate::value::{Value, pick};

type Operand<D> = Value<<D as Dice>::Pool>;
type Applied<D> = Result<Operand<D>, Diagnostic>;

impl<D: Dice> Machine<'_, D> {
    pub(super) fn operate(
        &mut self,
        operation: Operation,
        operands: &[&Operand<D>],
        settings: Settings,
    ) -> Applied<D> {
        self.meter
            .spend(operands.iter().filter_map(|operand| operand.members()).map(<[_]>::len).sum())?;
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        match (operation, first) {
            (Operation::Negate, Value::Dice(pool)) => self.make_value(Making::Negate(pool.clone())),
            (Operation::Negate, _) => self.binary(Binary::Subtract, &Value::Number(0), first),
            (Operation::Not, Value::Dice(_)) => {
                self.binary(Binary::Compare(Comparison::Equal), first, &Value::Number(0))
            }
            (Operation::Not, _) => Ok(Value::Number((first.number("this")? == 0).into())),
            (Operation::Length, _) => length(first).map(Value::Number),
            (Operation::Dice, _) => self.dice(first, last).map(Value::Dice),
            (Operation::Select, _) => self.select(first, last, settings.order),
            (Operation::Mix, _) => self.join(operands).map(Value::Dice),
            (Operation::Binary(binary), _) => self.binary(binary, first, last),
            (Operation::Suffix(suffix), _) => {
                self.suffix(suffix, first, &operands[1..], settings).map(Value::Dice)
            }
            (Operation::Builtin(builtin), _) => self.builtin(builtin, operands, settings),
        }
    }

    pub(crate) fn binary(
        &mut self,
        binary: Binary,
        left: &Operand<D>,
        right: &Operand<D>,
    ) -> Applied<D> {
        use Value::{Dice, Number, Sequence};
        let is_empty = |value: &Operand<D>| matches!(value, Dice(pool) if pool.outline().empty);
        if binary.forgives_the_empty_die() && is_empty(left) != is_empty(right) {
            return match (is_empty(left), left, right) {
                (true, _, Dice(pool)) if binary == Binary::Subtract => {
                    self.make_value(Making::Negate(pool.clone()))
                }
                (true, _, pool @ Dice(_)) | (false, pool @ Dice(_), _) => Ok(pool.clone()),
                (true, ..) => self.binary(binary, &Number(0), right),
                (false, ..) => self.binary(binary, left, &Number(0)),
            };
        }
        Ok(Number(match (binary, left, right) {
            (_, Dice(_), _) | (_, _, Dice(_)) => {
                return self.make_value(Making::Binary(
                    binary,
                    self.term(left)?,
                    self.term(right)?,
                ));
            }
            (Binary::Compare(how), Sequence(left), Sequence(right)) => {
                how.accepts(left.cmp(right)).into()
            }
            (Binary::Compare(how), Sequence(members), Number(number)) => {
                Test(how, *number).count(members)
            }
            (Binary::Compare(how), Number(number), Sequence(members)) => {
                Test(how.flipped(), *number).count(members)
            }
            _ => binary.apply(left.number("this")?, right.number("this")?)?,
        }))
    }

    pub(crate) fn term(&self, value: &Operand<D>) -> Result<Term<D::Pool>, Diagnostic> {
        match value {
            Value::Dice(pool) => Ok(Term::Dice(pool.clone())),
            _ => value.number("this").map(Term::Number),
        }
    }

    /// `value` as a parameter `X:d` takes it.
    pub(crate) fn pool(&mut self, value: &Operand<D>) -> Result<D::Pool, Diagnostic> {
        match self.term(value)? {
            Term::Dice(pool) => Ok(pool),
            Term::Number(number) => self.make(Making::certain(number)),
        }
    }

    /// One die that shows the total of `value`.
    pub(crate) fn die(&mut self, value: &Operand<D>) -> Result<D::Pool, Diagnostic> {
        let pool = self.pool(value)?;
        self.make(Making::total(pool))
    }

    pub(crate) fn join(&mut self, parts: &[&Operand<D>]) -> Result<D::Pool, Diagnostic> {
        let pools = parts.iter().map(|part| self.pool(part)).collect::<Result<_, _>>()?;
        self.make(Making::Join(pools))
    }

    /// `value` as `output` shows it, and as `d` takes it unless it is a number.
    pub(crate) fn faces(&mut self, value: &Operand<D>) -> Result<D::Pool, Diagnostic> {
        match value {
            Value::Sequence(faces) if faces.is_empty() => self.make(Making::Empty { size: 0 }),
            Value::Sequence(faces) => self.make(Making::Faces(faces.clone())),
            _ => self.pool(value),
        }
    }

    fn dice(&mut self, count: &Operand<D>, faces: &Operand<D>) -> Result<D::Pool, Diagnostic> {
        let die = match *faces {
            Value::Number(sides @ 1..) => self.make(Making::Fair { low: 1, high: sides })?,
            Value::Number(sides @ ..=-1) => self.make(Making::Fair { low: sides, high: -1 })?,
            _ => self.faces(faces)?,
        };
        match self.term(count)? {
            Term::Dice(count) => self.make(Making::RepeatRandom { count, die }),
            Term::Number(1) => Ok(die),
            Term::Number(0) if !die.outline().empty => self.make(Making::certain(0)),
            Term::Number(count) => {
                let pool = self.make(Making::Repeat { count: count.unsigned_abs(), die })?;
                if count < 0 { self.make(Making::Negate(pool)) } else { Ok(pool) }
            }
        }
    }

    fn select(&mut self, positions: &Operand<D>, from: &Operand<D>, order: Order) -> Applied<D> {
        let Some(positions) = positions.members() else {
            return Err(Diagnostic::error("the position before `@` can't be dice").with_help(
                "the position comes first, as in `1@3d6`; for a random one, pass the die to a parameter `N:n`",
            ));
        };

        Ok(Value::Number(match from {
            Value::Dice(pool) => {
                return self.make_value(Making::Pick {
                    pool: pool.clone(),
                    positions: Arc::new(positions.to_vec()),
                    order,
                });
            }
            Value::Sequence(members) => pick(members, positions)?,
            _ => pick(&digits(from.number("this")?, order), positions)?,
        }))
    }

    /// Builds a sequence's members in `self.members`.
    pub(super) fn gather(
        &mut self,
        items: &[Item<Register>],
        frame: &Frame<D::Pool>,
    ) -> Result<(), Diagnostic> {
        self.members.clear();
        for item in items {
            let start = self.members.len();
            match (&frame[item.first], item.last) {
                (first, Some(last)) => self.members.extend(range(first, &frame[last])?),
                (Value::Dice(pool), None) => {
                    let outcomes = self.outcomes(pool)?;
                    self.members.extend(outcomes.values());
                }
                (value, None) => self.members.extend(value.members().unwrap_or_default()),
            }
            let repeat =
                item.repeat.map_or(Ok(1), |repeat| frame[repeat].number("the count after `:`"))?;
            let once = self.members.len() - start;
            let length = check_length(start as u128 + once as u128 * repeat.max(0) as u128)?;
            self.members.truncate(length);
            while self.members.len() < length {
                self.members.extend_from_within(start..start + once);
            }
            self.meter.spend(length - start + once)?;
        }
        Ok(())
    }
}

pub(super) fn range<P>(
    first: &Value<P>,
    last: &Value<P>,
) -> Result<RangeInclusive<i64>, Diagnostic> {
    let (first, last) = (first.number("the start of a range")?, last.number("the end of a range")?);
    if first <= last {
        check_length(u128::from(last.abs_diff(first)) + 1)?;
    }
    Ok(first..=last)
}

fn check_length(length: u128) -> Result<usize, Diagnostic> {
    if length > MOST_MEMBERS.into() {
        let limit = grouped(MOST_MEMBERS);
        return Err(Diagnostic::limit(format!(
            "this sequence is longer than the limit of {limit} members"
        )));
    }
    Ok(length as usize)
}

fn length<P: Outlined>(value: &Value<P>) -> Result<i64, Diagnostic> {
    match value {
        Value::Sequence(members) => Ok(members.len() as i64),
        Value::Dice(pool) => match pool.outline().sizes {
            (fewest, most) if fewest == most => Ok(most.try_into().or(Err(DiceError::Overflow))?),
            _ => Err(Diagnostic::error(
                "this pool has no fixed number of dice, as explosions add to it",
            )
            .with_help("`!!` adds each new roll to its own die, and so keeps the number")),
        },
        _ => Ok(digits(value.number("this")?, Order::HighestFirst).len() as i64),
    }
}

/// A number's digits, each with its sign.
fn digits(number: i64, order: Order) -> Vec<i64> {
    let rest =
        std::iter::successors(Some(number), |rest| Some(rest / 10).filter(|rest| *rest != 0));
    let mut digits: Vec<i64> = rest.map(|rest| rest % 10).collect();
    if order == Order::HighestFirst {
        digits.reverse();
    }
    digits
}
