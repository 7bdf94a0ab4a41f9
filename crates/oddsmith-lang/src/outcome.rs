//! Names, records and fractions, as codes that go wherever whole numbers do.
//!
//! A program that has any gives up its lowest numbers to them. Sequences, dice and registers then
//! hold any outcome as they are, and only what adds or sorts needs the [`Codebook`]. Equal outcomes
//! have equal codes.

mod fraction;
mod meaning;
mod table;

use std::cmp::Ordering;
use std::sync::Arc;

use oddsmith_dice::{DiceError, Name, Order};
use smallvec::SmallVec;

pub(crate) use self::fraction::{HOW_TO_ROUND, short_code, too_long};
pub(crate) use self::meaning::Columns;
pub(crate) use self::table::Lease;
use self::table::{Entry, Table};
use crate::diagnostic::Result;
use crate::limits::MOST_SOURCE_BYTES;

// Each kind has a range of codes. Names come first, so that their codes sort as they do.
const FIRST_RECORD: i64 = i64::MIN + MOST_SOURCE_BYTES as i64;
const FIRST_SEQUENCE: i64 = FIRST_RECORD + (1 << 31);
const FIRST_FRACTION: i64 = FIRST_SEQUENCE + (1 << 31);
const FIRST_SHORT_FRACTION: i64 = FIRST_FRACTION + (1 << 31);
/// No program has a code from here up.
pub(crate) const FIRST_NUMBER: i64 = FIRST_SHORT_FRACTION + (1 << fraction::SHORT_BITS);

/// A field's place among those of its program.
pub(crate) type Field = u32;
/// The fields that aren't 0, in order, each with what it holds.
pub(crate) type Record = SmallVec<[(Field, i64); 4]>;

/// What the codes of one run of a program stand for. Most programs have none.
#[derive(Clone, Debug)]
pub(crate) struct Codebook {
    book: Option<Arc<Book>>,
    /// All that is below this is a code.
    pub(crate) first_number: i64,
    /// Who holds the codes that are made through it.
    lease: Lease,
    /// Its own lease, while it has the one for scratch.
    after_scratch: Option<Lease>,
}

#[derive(Debug)]
struct Book {
    names: Vec<Name>,
    fields: Vec<Name>,
    table: Table,
}

/// The code of the name with this place among those of its program.
pub(crate) fn name_code(place: usize) -> i64 {
    i64::MIN + place as i64
}

impl Codebook {
    pub(crate) const UNUSED: Self =
        Self { book: None, first_number: i64::MIN, lease: Lease::FOR_GOOD, after_scratch: None };

    pub(crate) fn new<'a, Texts: Iterator<Item = &'a String>>(
        names: Texts,
        fields: Texts,
        has_fractions: bool,
    ) -> Self {
        let [names, fields] = [names, fields]
            .map(|texts| Vec::from_iter(texts.enumerate().map(|(at, text)| Name::new(at, text))));
        Self {
            book: Some(Arc::new(Book { names, fields, table: Table::default() })),
            first_number: if has_fractions { FIRST_NUMBER } else { FIRST_FRACTION },
            ..Self::UNUSED
        }
    }

    fn book(&self) -> &Book {
        self.book.as_ref().expect("only a program with a book has codes")
    }

    #[inline]
    pub(crate) fn is_used(&self) -> bool {
        self.book.is_some()
    }

    pub(crate) fn has_records(&self) -> bool {
        self.book.as_ref().is_some_and(|book| !book.fields.is_empty())
    }

    #[inline]
    pub(crate) fn has_fractions(&self) -> bool {
        self.first_number > FIRST_FRACTION
    }

    /// Whether it has codes that can be added up, and that don't sort as their outcomes do.
    #[inline]
    pub(crate) fn has_amounts(&self) -> bool {
        self.has_fractions() || self.has_records()
    }

    #[inline]
    pub(crate) fn is_code(&self, value: i64) -> bool {
        value < self.first_number
    }

    #[inline]
    pub(crate) fn any_code(&self, values: &[i64]) -> bool {
        self.is_used() && values.iter().any(|value| self.is_code(*value))
    }

    pub(crate) fn is_name(&self, value: i64) -> bool {
        self.is_code(value) && value < FIRST_RECORD
    }

    #[inline]
    pub(crate) fn is_record(&self, value: i64) -> bool {
        self.is_code(value) && (FIRST_RECORD..FIRST_SEQUENCE).contains(&value)
    }

    #[inline]
    pub(crate) fn is_sequence(&self, value: i64) -> bool {
        self.is_code(value) && (FIRST_SEQUENCE..FIRST_FRACTION).contains(&value)
    }

    #[inline]
    pub(crate) fn is_fraction(&self, value: i64) -> bool {
        self.is_code(value) && value >= FIRST_FRACTION
    }

    /// Whether it is a number, whole or not.
    #[inline]
    pub(crate) fn is_quantity(&self, value: i64) -> bool {
        !self.is_code(value) || value >= FIRST_FRACTION
    }

    /// Checks that a number that has been worked out can't be taken for a code.
    #[inline]
    pub(crate) fn admit(&self, number: i64) -> Result<i64> {
        if self.is_code(number) { Err(DiceError::Overflow.into()) } else { Ok(number) }
    }

    /// Checks that a `value` that plays this `role` is a whole number.
    #[inline]
    pub(crate) fn number(&self, value: i64, role: &str) -> Result<i64> {
        if self.is_code(value) { Err(self.not_a_number(value, role)) } else { Ok(value) }
    }

    /// The same for each of the `values`.
    pub(crate) fn numbers(&self, values: &[i64], role: &str) -> Result<()> {
        values.iter().try_for_each(|value| self.number(*value, role).map(drop))
    }

    /// The same where a fraction will do.
    #[inline]
    pub(crate) fn quantity(&self, value: i64, role: &str) -> Result<i64> {
        if self.is_quantity(value) { Ok(value) } else { Err(self.not_a_number(value, role)) }
    }

    /// The fields of a record. The number 0 is the record that has none.
    pub(crate) fn record(&self, value: i64) -> Option<Record> {
        match self.is_record(value).then(|| self.book().table.get(value)) {
            Some(Entry::Record(record)) => Some(record),
            _ => (value == 0).then(Record::new),
        }
    }

    /// The code of the record with these `fields`, which are in order.
    pub(crate) fn of_record(&self, fields: impl IntoIterator<Item = (Field, i64)>) -> i64 {
        let record: Record = fields.into_iter().filter(|(_, value)| *value != 0).collect();
        if record.is_empty() { 0 } else { self.book().table.code(Entry::Record(record), self) }
    }

    /// The members of a sequence that stands as one value, as in a field.
    pub(crate) fn sequence(&self, value: i64) -> Option<Arc<Vec<i64>>> {
        match self.is_sequence(value).then(|| self.book().table.get(value))? {
            Entry::Sequence(members) => Some(members),
            Entry::Record(_) | Entry::Fraction(_) => None,
        }
    }

    pub(crate) fn of_sequence(&self, members: &Arc<Vec<i64>>) -> i64 {
        self.book().table.code(Entry::Sequence(members.clone()), self)
    }

    /// The fields of a `value` that is asked for this `field`.
    pub(crate) fn record_with(&self, value: i64, field: Field) -> Result<Record> {
        self.record(value).ok_or_else(|| self.has_no_field(value, field))
    }

    /// What a field holds, which may be the code of a sequence.
    pub(crate) fn field(&self, value: i64, field: Field) -> Result<i64> {
        self.record_with(value, field).map(|record| of(&record, field))
    }

    /// The same for one record among several, whose fields are to be members or faces.
    pub(crate) fn single_field(&self, value: i64, field: Field) -> Result<i64> {
        let held = self.field(value, field)?;
        if self.is_sequence(held) { Err(self.several_sequences(field)) } else { Ok(held) }
    }

    /// Names come first. Records sort by their fields, and numbers lie where 0 does among them.
    pub(crate) fn compare(&self, left: i64, right: i64) -> Ordering {
        if left == right || !self.is_code(left.min(right)) || self.is_name(left.min(right)) {
            return left.cmp(&right);
        }
        match [left, right].map(|it| self.sequence(it)) {
            [Some(left), Some(right)] => self.compare_members(&left, &right),
            [None, None] if self.is_record(left) || self.is_record(right) => {
                let [left, right] = [left, right].map(|it| self.record(it).unwrap_or_default());
                let mut by_field = side_by_side(&left, &right).map(|(_, a, b)| self.compare(a, b));
                by_field.find(|ordering| ordering.is_ne()).unwrap_or(Ordering::Equal)
            }
            [None, None] => self.rational(left).cmp(&self.rational(right)),
            [left, right] => left.is_some().cmp(&right.is_some()),
        }
    }

    /// By the first members that differ. A prefix is less.
    pub(crate) fn compare_members(&self, left: &[i64], right: &[i64]) -> Ordering {
        let mut by_member = left.iter().zip(right).map(|(a, b)| self.compare(*a, *b));
        by_member.find(|ordering| ordering.is_ne()).unwrap_or(left.len().cmp(&right.len()))
    }

    /// The highest of a die's `faces`, which are in the order of their codes, or 0 if it has none.
    pub(crate) fn highest(&self, faces: &[i64]) -> i64 {
        let highest = match self.has_amounts() {
            true => faces.iter().max_by(|a, b| self.compare(**a, **b)),
            false => faces.last(),
        };
        highest.copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn sort(&self, members: &mut [i64], order: Order) {
        match order {
            _ if !self.has_amounts() => order.sort(members),
            _ => {
                members.sort_unstable_by(|a, b| self.compare(*a, *b));
                if order == Order::HighestFirst {
                    members.reverse();
                }
            }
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
