//! Making records, and reading their fields.

use super::{Arithmetic, Change, Context, DiceOp, Term, Value};
use crate::diagnostic::Result;
use crate::outcome::Field;

/// `(hits: 2, banes: d6)`: the sum of a record for each field, so that each is rolled on its own.
pub(super) fn build(cx: &mut Context, fields: &[Field], operands: &[&Value]) -> Result<Value> {
    let (mut fixed, mut rolled) = (Vec::new(), Vec::new());
    for (field, operand) in fields.iter().zip(operands) {
        match operand {
            Value::Dice(_) => rolled.push(DiceOp::EachDie(cx.die(operand)?, Change::Wrap(*field))),
            _ => fixed.push((*field, cx.codebook.in_field(cx.boxed(operand))?)),
        }
    }
    fixed.sort_unstable();
    let mut sum = Term::Number(cx.codebook.of_record(fixed));
    for field in rolled {
        let field = Term::Dice(cx.make(field)?);
        sum = Term::Dice(cx.make(DiceOp::Arithmetic(Arithmetic::Add, sum, field))?);
    }
    Ok(sum.into())
}

/// `R.hits`
pub(super) fn field(cx: &mut Context, value: &Value, field: Field) -> Result<Value> {
    match value {
        Value::Number(record) => cx.codebook.field(*record, field).map(|it| cx.unboxed(it)),
        Value::Sequence(records) => cx.sequence(|members, cx| {
            records
                .iter()
                .try_for_each(|it| cx.codebook.single_field(*it, field).map(|it| members.push(it)))
        }),
        Value::Dice(pool) => {
            cx.make(DiceOp::EachDie(pool.clone(), Change::Field(field))).map(Value::Dice)
        }
    }
}
