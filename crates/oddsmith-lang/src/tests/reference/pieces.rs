//! Reading and changing a member or a field.

use super::value::Value::{self, Number, Sequence};
use super::{Interpreter, Mistake, Result, Scope, outcomes};
use crate::ops::Operation;
use crate::syntax::{Access, Place};

#[derive(Clone, Copy)]
pub(super) enum Key {
    Field(u32),
    Position(i64),
}

impl Interpreter<'_> {
    pub(super) fn keys(&mut self, place: &Place, scope: &mut Scope) -> Result<Vec<Key>> {
        let key = |access: &Access| match access {
            Access::Field(field) => Ok(Key::Field(*field)),
            Access::Position(it) if let Number(it) = self.evaluate(it, scope)? => {
                Ok(Key::Position(it))
            }
            Access::Position(_) => Err(Mistake),
        };
        place.path.iter().map(key).collect()
    }

    pub(super) fn piece(&self, whole: &Value, keys: &[Key]) -> Result<Value> {
        keys.iter().try_fold(whole.clone(), |whole, key| match *key {
            Key::Field(field) => outcomes::field(&whole, field),
            Key::Position(position) => {
                self.operate(&Operation::of("@"), &[Number(position), whole])
            }
        })
    }

    /// The `whole` from which these `keys` would read a new `piece`.
    pub(super) fn with_piece(&self, whole: &Value, keys: &[Key], piece: Value) -> Result<Value> {
        let [first, rest @ ..] = keys else { return Ok(piece) };
        let changed = self.with_piece(&self.piece(whole, &[*first])?, rest, piece)?;
        match (whole, *first, changed) {
            (Number(record), Key::Field(field), held @ (Number(_) | Sequence(_))) => {
                outcomes::with_field(*record, field, held).map(Number)
            }
            (Sequence(records), Key::Field(field), Sequence(held)) if !rest.is_empty() => {
                let each = |(record, held): (&i64, i64)| {
                    outcomes::with_field(*record, field, Number(held))
                };
                records.iter().zip(held).map(each).collect::<Result<_>>().map(Sequence)
            }
            (Sequence(members), Key::Position(position @ 1..), Number(member)) => {
                let mut members = members.clone();
                *members.get_mut(position as usize - 1).ok_or(Mistake)? = member;
                Ok(Sequence(members))
            }
            _ => Err(Mistake),
        }
    }
}
