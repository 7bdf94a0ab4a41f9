//! What codes stand for, in an answer or in a message.

use std::collections::BTreeSet;

use oddsmith_dice::Outcome;

use super::{Codebook, Field, HOW_TO_ROUND, of};
use crate::diagnostic::{Diagnostic, Result};

/// The fields that the records of one answer are all shown with, and those of the records in each.
#[derive(Default)]
pub(crate) struct Columns(pub(crate) Vec<(Field, Columns)>);

impl Codebook {
    /// What a value stands for. A record has only the fields that aren't 0.
    pub(crate) fn outcome(&self, value: i64) -> Outcome {
        let own = self.record(value).into_iter().flatten().map(|it| (it.0, Columns::default()));
        self.outcome_with(value, &Columns(own.collect()))
    }

    /// The same with these `columns`. If there are any, 0 is a record too.
    pub(crate) fn outcome_with(&self, value: i64, columns: &Columns) -> Outcome {
        if let Some(members) = self.sequence(value) {
            let member = |it: &i64| self.outcome_with(*it, columns);
            return Outcome::Sequence(members.iter().map(member).collect());
        }
        match self.record(value) {
            Some(record) if !columns.0.is_empty() => {
                let field = |(field, within): &(Field, Columns)| {
                    let name = self.book().fields[*field as usize].clone();
                    (name, self.outcome_with(of(&record, *field), within))
                };
                Outcome::Record(columns.0.iter().map(field).collect())
            }
            Some(record) if !record.is_empty() => self.outcome(value),
            _ if self.is_name(value) => {
                Outcome::Name(self.book().names[value.abs_diff(i64::MIN) as usize].clone())
            }
            _ if self.is_code(value) => self.rational(value).into(),
            _ => Outcome::Number(value),
        }
    }

    /// The records that some `values` have in a `field`, alone or in a sequence. Each is there once.
    pub(crate) fn records_in(&self, values: &[i64], field: Field) -> Vec<i64> {
        let held = values.iter().filter_map(|it| Some(of(&self.record(*it)?, field)));
        let held = BTreeSet::from_iter(held.filter(|it| self.is_code(*it)));
        let all =
            held.into_iter().flat_map(|it| self.sequence(it).map_or(vec![it], |it| it.to_vec()));
        Vec::from_iter(BTreeSet::from_iter(all.filter(|it| self.is_record(*it))))
    }

    /// Checks that a `value` is small enough to have a mean and a variance in floating point.
    pub(crate) fn admit_size(&self, value: i64) -> Result<()> {
        const LARGEST: f64 = 1e150;
        if self.is_fraction(value) && self.rational(value).to_f64_fast().abs() > LARGEST {
            return Err(Diagnostic::error("this can be larger than 1e150, which no result may be")
                .with_help("cap it with `min`, or divide it by a unit with `exact(X / UNIT)`"));
        }
        let fields = self.record(value).into_iter().flatten();
        fields.into_iter().try_for_each(|(_, held)| self.admit_size(held))
    }

    pub(crate) fn field_name(&self, field: Field) -> &str {
        self.book().fields[field as usize].as_str()
    }

    /// The first field of a record, as it is written.
    pub(crate) fn first_field(&self, code: i64) -> Option<&str> {
        Some(self.field_name(self.record(code)?.first()?.0))
    }

    #[cold]
    pub(crate) fn not_a_number(&self, code: i64, role: &str) -> Diagnostic {
        let outcome = self.outcome(code);
        let (kind, help) = match self.first_field(code) {
            _ if self.is_fraction(code) => {
                let message = format!("{role} must be a whole number, not {outcome}");
                return Diagnostic::error(message).with_help(HOW_TO_ROUND);
            }
            _ if self.is_sequence(code) => {
                ("sequence", "for its sum, add `+ 0` where it is put in the field".to_owned())
            }
            Some(field) => ("record", format!("take one of its fields, as in `X.{field}`")),
            None => (
                "name",
                format!(
                    "compare it, as in `X = {outcome:#}`, or count it, as in `[count {outcome:#} in X]`"
                ),
            ),
        };
        Diagnostic::error(format!("{role} must be a number, not the {kind} {outcome:#}"))
            .with_help(help)
    }

    #[cold]
    pub(super) fn has_no_field(&self, value: i64, field: Field) -> Diagnostic {
        let (outcome, field) = (self.outcome(value), self.field_name(field));
        Diagnostic::error(format!("only a record has fields, and this is {outcome:#}"))
            .with_help(format!("a record looks like `({field}: {outcome:#})`"))
    }

    #[cold]
    pub(crate) fn several_sequences(&self, field: Field) -> Diagnostic {
        let field = self.field_name(field);
        Diagnostic::error(format!(
            "`{field}` holds a sequence, so it is taken from one record at a time"
        ))
        .with_help(format!(
            "pick the record first, as in `(I@PARTY).{field}` or `(roll D).{field}`"
        ))
    }
}
