//! Making records, reading their fields, and their arithmetic.

use super::{Arithmetic, Change, Context, DiceOp, Term, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::outcome::{Codebook, Field, Record, side_by_side};

/// `(hits: 2, banes: d6)`: the sum of a record for each field, so that each is rolled on its own.
pub(super) fn build(cx: &mut Context, fields: &[Field], operands: &[&Value]) -> Result<Value> {
    let (mut fixed, mut rolled) = (Vec::new(), Vec::new());
    for (field, operand) in fields.iter().zip(operands) {
        match cx.term(operand)? {
            Term::Number(value) => fixed.push((*field, in_field(&cx.codebook, value)?)),
            Term::Dice(_) => rolled.push(DiceOp::EachDie(cx.die(operand)?, Change::Wrap(*field))),
        }
    }
    fixed.sort_unstable();
    let mut sum = Term::Number(cx.codebook.code(fixed));
    for field in rolled {
        let field = Term::Dice(cx.make(field)?);
        sum = Term::Dice(cx.make(DiceOp::Arithmetic(Arithmetic::Add, sum, field))?);
    }
    Ok(sum.into())
}

/// Checks that a field can hold `value`.
pub(super) fn in_field(codebook: &Codebook, value: i64) -> Result<i64> {
    if codebook.is_record(value) {
        return Err(Diagnostic::error("a field holds a number or a name, and this is a record")
            .with_help("add the two records with `+`, or take one field with `.`"));
    }
    Ok(value)
}

/// `R.hits`
pub(super) fn field(cx: &mut Context, value: &Value, field: Field) -> Result<Value> {
    match value {
        Value::Number(record) => cx.codebook.field(*record, field).map(Value::Number),
        Value::Sequence(records) => cx.sequence(|members, cx| {
            records
                .iter()
                .try_for_each(|it| cx.codebook.field(*it, field).map(|it| members.push(it)))
        }),
        Value::Dice(pool) => {
            cx.make(DiceOp::EachDie(pool.clone(), Change::Field(field))).map(Value::Dice)
        }
    }
}

/// Arithmetic in which either side may be a name or a record.
#[inline(never)]
pub(super) fn arithmetic(book: &Codebook, rule: Arithmetic, left: i64, right: i64) -> Result<i64> {
    use Arithmetic::{Add, And, Compare, Highest, Lowest, Multiply, Or, Other, Subtract};
    if !book.is_code(left.min(right)) {
        return book.admit(rule.of(left, right)?);
    }
    let code = if book.is_code(left) { left } else { right };
    let each = |left: &[_], right: &[_], rule: &dyn Fn(i64, i64) -> Result<i64>| {
        let fields = side_by_side(left, right).map(|(field, a, b)| Ok((field, rule(a, b)?)));
        Ok(book.code(fields.collect::<Result<Record>>()?))
    };
    match (rule, book.record(left), book.record(right)) {
        (Compare(how), ..) if how.needs_order() => Err(book.not_a_number(code, how.role())),
        (Compare(_), ..) => rule.of(left, right),
        (Highest | Lowest, ..) if !book.is_record(left) && !book.is_record(right) => {
            rule.of(left, right)
        }
        // A name stays as it is beside a field that is left out.
        (Add | Subtract, Some(left), Some(right)) => each(&left, &right, &|a, b| match (a, b) {
            (_, 0) => Ok(a),
            (0, _) if matches!(rule, Add) => Ok(b),
            _ => rule.of_any(book, a, b),
        }),
        (Multiply, Some(record), _) if !book.is_code(right) => {
            each(&record, &[], &|value, _| rule.of_any(book, value, right))
        }
        (Multiply, _, Some(_)) if !book.is_code(left) => arithmetic(book, rule, right, left),
        (Add | Subtract, ..)
            if book.is_record(code) && book.is_code(left) != book.is_code(right) =>
        {
            let number = if book.is_code(left) { right } else { left };
            let field = book.first_field(code).unwrap_or_default();
            Err(Diagnostic::error(format!("there is no telling which field {number} belongs to"))
                .with_help(format!("name the field, as in `({field}: {number})`")))
        }
        (Add | Subtract, Some(_), _) => Err(book.not_a_number(right, "a term in arithmetic")),
        (Add | Subtract | Multiply | And | Or | Highest | Lowest | Other(_), ..) => {
            Err(book.not_a_number(code, "a term in arithmetic"))
        }
    }
}
