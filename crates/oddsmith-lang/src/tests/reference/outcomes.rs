//! Names and records, as numbers that add up and sort as they do. A fraction, and a sequence or a
//! record that a field holds, is a small number that stands for it in a list.
//!
//! That is enough for programs that make no mistake with them, and that keep to three small fields.

use std::cell::RefCell;
use std::cmp::Ordering;

use dashu_ratio::RBig;
use indexmap::IndexSet;
use oddsmith_dice::Outcome;

use super::value::Value::{self, Number, Pool, Sequence};
use super::{Chances, Mistake, Result};
use crate::syntax::Tree;

const FIRST_NAME: i64 = -30_000;
const FIRST_LISTED: i64 = -29_000;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Listed {
    Fraction(RBig),
    Sequence(Vec<i64>),
    Record(i64),
}

thread_local!(static LIST: RefCell<IndexSet<Listed>> = RefCell::default());

pub(super) fn start_a_program() {
    LIST.take();
}

fn list(it: Listed) -> i64 {
    let place = LIST.with_borrow_mut(|list| list.insert_full(it).0 as i64);
    assert!(place < 20_000);
    FIRST_LISTED + place
}

fn listed(number: i64) -> Option<Listed> {
    let place = usize::try_from(number.checked_sub(FIRST_LISTED)?).ok()?;
    LIST.with_borrow(|list| list.get_index(place).cloned())
}

pub(super) fn name(place: usize) -> i64 {
    FIRST_NAME + place as i64
}

pub(super) fn is_fraction(number: i64) -> bool {
    matches!(listed(number), Some(Listed::Fraction(_)))
}

pub(super) fn rational(number: i64) -> RBig {
    if let Some(Listed::Fraction(it)) = listed(number) { it } else { number.into() }
}

pub(super) fn of_rational(number: RBig) -> i64 {
    if number.is_int() {
        number.numerator().try_into().unwrap()
    } else {
        list(Listed::Fraction(number))
    }
}

pub(super) fn compare(left: &i64, right: &i64) -> Ordering {
    match is_fraction(*left) || is_fraction(*right) {
        true => rational(*left).cmp(&rational(*right)),
        false => left.cmp(right),
    }
}

pub(super) fn sum(terms: impl IntoIterator<Item = i64>) -> Result<i64> {
    terms.into_iter().try_fold(0, |sum, term| match is_fraction(sum) || is_fraction(term) {
        true => Ok(of_rational(rational(sum) + rational(term))),
        false => sum.checked_add(term).ok_or(Mistake),
    })
}

/// What 1 in a field counts for.
fn unit(field: u32) -> i64 {
    1 << (48 - 16 * field)
}

/// The record that has just one `field`.
fn holding(field: u32, held: i64) -> i64 {
    unit(field) * if i16::try_from(held).is_ok() { held } else { list(Listed::Record(held)) }
}

pub(super) fn record(fields: &[u32], values: &[Value]) -> Result<Value> {
    let mut records = Chances::even([0]);
    for (field, value) in fields.iter().zip(values) {
        let values = match value {
            Sequence(members) => Chances::even([list(Listed::Sequence(members.clone()))]),
            _ => value.total()?,
        };
        records = records.then(|record| values.map(|value| record + holding(*field, *value)));
    }
    let is_rolled = values.iter().any(Value::is_dice);
    Ok(if is_rolled { Value::die(records) } else { Number(records.into_iter().next().unwrap().0) })
}

fn digit(record: i64, field: u32) -> i64 {
    i64::from((record + unit(field) / 2).div_euclid(unit(field)) as i16)
}

/// That of a record that has only the first two fields, or else the number itself.
pub(super) fn first_field(outcome: i64) -> RBig {
    rational(if outcome.abs() < unit(1) / 2 { outcome } else { digit(outcome, 0) })
}

pub(super) fn field(of: &Value, field: u32) -> Result<Value> {
    let take = |record: &i64| match listed(digit(*record, field)) {
        Some(Listed::Sequence(members)) => Sequence(members),
        Some(Listed::Record(record)) => Number(record),
        _ => Number(digit(*record, field)),
    };
    let single = |record: &i64| if let Number(it) = take(record) { Ok(it) } else { Err(Mistake) };
    Ok(match of {
        Number(record) => take(record),
        Sequence(records) => Sequence(records.iter().map(single).collect::<Result<_>>()?),
        Pool(heaps) => {
            Pool(heaps.iter().map(|it| it.each_die(&|face| Chances::even(single(face)))).collect())
        }
        empty => empty.clone(),
    })
}

pub(super) fn with_field(whole: i64, field: u32, held: Value) -> Result<i64> {
    Ok(whole - digit(whole, field) * unit(field) + record(&[field], &[held])?.number()?)
}

/// The number that stands for an outcome of the program with this `tree`.
pub(crate) fn encoded(outcome: &Outcome, tree: &Tree) -> i64 {
    match outcome {
        Outcome::Number(number) => *number,
        Outcome::Fraction(number) => of_rational((**number).clone()),
        Outcome::Name(it) => name(tree.names.get_index_of(it.as_str()).unwrap()),
        Outcome::Sequence(members) => {
            list(Listed::Sequence(members.iter().map(|it| encoded(it, tree)).collect()))
        }
        Outcome::Record(fields) => {
            let place = |field: &str| tree.fields.get_index_of(field).unwrap() as u32;
            fields.iter().map(|(it, value)| holding(place(it.as_str()), encoded(value, tree))).sum()
        }
    }
}
