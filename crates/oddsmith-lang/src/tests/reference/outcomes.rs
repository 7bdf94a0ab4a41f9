//! Names and records, as numbers that add up and sort as they do.
//!
//! That is enough for programs that make no mistake with them, and that keep to three small fields.

use oddsmith_dice::Outcome;

use super::value::Value::{self, Number, Pool, Sequence};
use super::{Chances, Result};
use crate::syntax::Tree;

const FIRST_NAME: i64 = -30_000;

pub(super) fn name(place: usize) -> i64 {
    FIRST_NAME + place as i64
}

/// What 1 in a field counts for.
fn unit(field: u32) -> i64 {
    1 << (48 - 16 * field)
}

pub(super) fn record(fields: &[u32], values: &[Value]) -> Result<Value> {
    let mut records = Chances::even([0]);
    for (field, value) in fields.iter().zip(values) {
        let values = value.total()?;
        records = records.then(|record| values.map(|value| record + value * unit(*field)));
    }
    let is_rolled = values.iter().any(Value::is_dice);
    Ok(if is_rolled { Value::die(records) } else { Number(records.into_iter().next().unwrap().0) })
}

fn digit(record: i64, field: u32) -> i64 {
    i64::from((record + unit(field) / 2).div_euclid(unit(field)) as i16)
}

/// That of a record that has only the first two fields, or else the number itself.
pub(super) fn first_field(outcome: i64) -> i64 {
    if outcome.abs() < unit(1) / 2 { outcome } else { digit(outcome, 0) }
}

pub(super) fn field(of: &Value, field: u32) -> Value {
    let take = |record: &i64| digit(*record, field);
    match of {
        Number(record) => Number(take(record)),
        Sequence(records) => Sequence(records.iter().map(take).collect()),
        Pool(heaps) => {
            Pool(heaps.iter().map(|it| it.each_die(&|face| Chances::even([take(face)]))).collect())
        }
        empty => empty.clone(),
    }
}

/// The number that stands for an outcome of the program with this `tree`.
pub(crate) fn encoded(outcome: &Outcome, tree: &Tree) -> i64 {
    match outcome {
        Outcome::Number(number) => *number,
        Outcome::Name(it) => name(tree.names.get_index_of(it.as_str()).unwrap()),
        Outcome::Record(fields) => {
            let place = |field: &str| tree.fields.get_index_of(field).unwrap() as u32;
            fields.iter().map(|(it, value)| encoded(value, tree) * unit(place(it.as_str()))).sum()
        }
    }
}
