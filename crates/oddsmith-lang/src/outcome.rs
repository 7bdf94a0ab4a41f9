//! Names and records, as codes that go wherever numbers do.
//!
//! A program that has either gives up the lowest few billion numbers to them. Sequences, dice and
//! registers then hold any outcome as they are, and only what adds or sorts needs the [`Codebook`].

use std::cmp::Ordering;
use std::sync::{Arc, PoisonError, RwLock};

use indexmap::IndexSet;
use oddsmith_dice::{DiceError, Name, Order, Outcome};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::diagnostic::{Diagnostic, Result};
use crate::limits::MOST_SOURCE_BYTES;

/// Names come first, so that their codes sort as they do. Records are numbered as they are made.
const FIRST_RECORD: i64 = i64::MIN + MOST_SOURCE_BYTES as i64;
pub(crate) const FIRST_NUMBER: i64 = FIRST_RECORD + (1 << 32);

/// A field's place among those of its program.
pub(crate) type Field = u32;
/// The fields that aren't 0, in order, each with its number or name.
pub(crate) type Record = SmallVec<[(Field, i64); 4]>;

/// What the codes of one run of a program stand for. Without names and records, there are none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Codebook(Option<Arc<Book>>);

#[derive(Debug)]
struct Book {
    names: Vec<Name>,
    fields: Vec<Name>,
    records: RwLock<IndexSet<Record, FxBuildHasher>>,
}

/// The code of the name with this place among those of its program.
pub(crate) fn name_code(place: usize) -> i64 {
    i64::MIN + place as i64
}

impl Codebook {
    pub(crate) fn new<'a, Texts: Iterator<Item = &'a String>>(names: Texts, fields: Texts) -> Self {
        let [names, fields] = [names, fields]
            .map(|texts| Vec::from_iter(texts.enumerate().map(|(at, text)| Name::new(at, text))));
        Self(Some(Arc::new(Book { names, fields, records: RwLock::default() })))
    }

    #[inline]
    pub(crate) fn is_used(&self) -> bool {
        self.0.is_some()
    }

    /// Whether codes depend on the order in which they were made.
    pub(crate) fn has_records(&self) -> bool {
        self.0.as_ref().is_some_and(|book| !book.fields.is_empty())
    }

    #[inline]
    pub(crate) fn is_code(&self, value: i64) -> bool {
        value < FIRST_NUMBER && self.is_used()
    }

    #[inline]
    pub(crate) fn any_code(&self, values: &[i64]) -> bool {
        self.is_used() && values.iter().any(|value| *value < FIRST_NUMBER)
    }

    #[inline]
    pub(crate) fn is_record(&self, value: i64) -> bool {
        self.is_code(value) && value >= FIRST_RECORD
    }

    pub(crate) fn is_name(&self, value: i64) -> bool {
        self.is_code(value) && value < FIRST_RECORD
    }

    /// Checks that a number that has been worked out can't be taken for a code.
    #[inline]
    pub(crate) fn admit(&self, number: i64) -> Result<i64> {
        if self.is_code(number) { Err(DiceError::Overflow.into()) } else { Ok(number) }
    }

    /// Checks that a `value` that plays this `role` is a number.
    #[inline]
    pub(crate) fn number(&self, value: i64, role: &str) -> Result<i64> {
        if self.is_code(value) { Err(self.not_a_number(value, role)) } else { Ok(value) }
    }

    /// The same for each of the `values`.
    pub(crate) fn numbers(&self, values: &[i64], role: &str) -> Result<()> {
        values.iter().try_for_each(|value| self.number(*value, role).map(drop))
    }

    /// Checks that a field can hold `value`.
    pub(crate) fn in_field(&self, value: i64) -> Result<i64> {
        if self.is_record(value) {
            let error = Diagnostic::error("a field holds a number or a name, and this is a record");
            return Err(error.with_help("add the two records with `+`, or take one field with `.`"));
        }
        Ok(value)
    }

    #[cold]
    pub(crate) fn not_a_number(&self, code: i64, role: &str) -> Diagnostic {
        let outcome = self.outcome(code);
        let (kind, help) = match self.first_field(code) {
            Some(field) => ("record", format!("take one of its fields, as in `X.{field}`")),
            _ => (
                "name",
                format!(
                    "compare it, as in `X = {outcome:#}`, or count it, as in `[count {outcome:#} in X]`"
                ),
            ),
        };
        Diagnostic::error(format!("{role} must be a number, not the {kind} {outcome:#}"))
            .with_help(help)
    }

    /// The first field of a record, as it is written.
    pub(crate) fn first_field(&self, code: i64) -> Option<&str> {
        let (field, _) = *self.record(code)?.first()?;
        Some(self.book().fields[field as usize].as_str())
    }

    fn book(&self) -> &Book {
        self.0.as_ref().expect("only a program with names or records has codes")
    }

    /// The fields of a record. The number 0 is the record that has none.
    pub(crate) fn record(&self, value: i64) -> Option<Record> {
        if !self.is_record(value) {
            return (value == 0).then(Record::new);
        }
        let records = self.book().records.read().unwrap_or_else(PoisonError::into_inner);
        Some(records[value.abs_diff(FIRST_RECORD) as usize].clone())
    }

    /// The code of the record with these `fields`, which are in order.
    pub(crate) fn code(&self, fields: impl IntoIterator<Item = (Field, i64)>) -> i64 {
        let record: Record = fields.into_iter().filter(|(_, value)| *value != 0).collect();
        if record.is_empty() {
            return 0;
        }
        let records = &self.book().records;
        let known = records.read().unwrap_or_else(PoisonError::into_inner).get_index_of(&record);
        let add = || records.write().unwrap_or_else(PoisonError::into_inner).insert_full(record).0;
        FIRST_RECORD + known.unwrap_or_else(add) as i64
    }

    pub(crate) fn field(&self, value: i64, field: Field) -> Result<i64> {
        let record = self.record(value).ok_or_else(|| {
            let (outcome, field) = (self.outcome(value), &self.book().fields[field as usize]);
            let field = field.as_str();
            Diagnostic::error(format!("only a record has fields, and this is {outcome:#}"))
                .with_help(format!("a record looks like `({field}: {outcome:#})`"))
        })?;
        Ok(of(&record, field))
    }

    /// Names come first. Records sort by their fields, and numbers lie where 0 does among them.
    pub(crate) fn compare(&self, left: i64, right: i64) -> Ordering {
        if self.is_name(left)
            || self.is_name(right)
            || !self.is_record(left) && !self.is_record(right)
        {
            return left.cmp(&right);
        }
        let [left, right] = [left, right].map(|it| self.record(it).unwrap_or_default());
        let mut by_field = side_by_side(&left, &right).map(|(_, left, right)| left.cmp(&right));
        by_field.find(|ordering| ordering.is_ne()).unwrap_or(Ordering::Equal)
    }

    /// The highest of a die's `faces`, which are in the order of their codes, or 0 if it has none.
    pub(crate) fn highest(&self, faces: &[i64]) -> i64 {
        let highest = match self.has_records() {
            true => faces.iter().max_by(|a, b| self.compare(**a, **b)),
            false => faces.last(),
        };
        highest.copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn sort(&self, members: &mut [i64], order: Order) {
        match order {
            _ if !self.has_records() => order.sort(members),
            _ => {
                members.sort_unstable_by(|a, b| self.compare(*a, *b));
                if order == Order::HighestFirst {
                    members.reverse();
                }
            }
        }
    }

    /// What a value stands for. A record has only the fields that aren't 0.
    pub(crate) fn outcome(&self, value: i64) -> Outcome {
        let record = self.record(value).unwrap_or_default();
        self.outcome_with(value, &Vec::from_iter(record.iter().map(|(field, _)| *field)))
    }

    /// The same, where a record has these `fields`. If there are any, 0 is a record too.
    pub(crate) fn outcome_with(&self, value: i64, fields: &[Field]) -> Outcome {
        match self.record(value) {
            Some(record) if !fields.is_empty() => {
                let name = |field: Field| self.book().fields[field as usize].clone();
                let fields = fields.iter().map(|it| (name(*it), self.outcome(of(&record, *it))));
                Outcome::Record(fields.collect())
            }
            _ if self.is_code(value) => {
                Outcome::Name(self.book().names[value.abs_diff(i64::MIN) as usize].clone())
            }
            _ => Outcome::Number(value),
        }
    }
}

fn of(record: &Record, field: Field) -> i64 {
    record.iter().find(|(other, _)| *other == field).map_or(0, |(_, value)| *value)
}

/// Each field that either record has, in order, with its value in both.
pub(crate) fn side_by_side<'a>(
    mut left: &'a [(Field, i64)],
    mut right: &'a [(Field, i64)],
) -> impl Iterator<Item = (Field, i64, i64)> {
    std::iter::from_fn(move || {
        let field = left.first().into_iter().chain(right.first()).map(|(field, _)| *field).min()?;
        let take = |rest: &mut &[(Field, i64)]| match **rest {
            [(first, value), ..] if first == field => {
                *rest = &rest[1..];
                value
            }
            _ => 0,
        };
        Some((field, take(&mut left), take(&mut right)))
    })
}
