//! One piece of a sequence or a record: changing it, and picking one of several.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Context, Definition, Kind, Reads, Rule, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::outcome::Field;

/// The way into a value: each step is a field, or else a position.
pub(crate) type Path = Arc<[Option<Field>]>;

/// `I@{A, B}` without the braces, so that each may be a sequence.
pub(crate) static PICK: Definition =
    Definition::implied("pick", Rule::Variadic(pick, Reads::Whole));

/// What a value is for, where not every kind will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Position,
    Member,
    Field,
    StepResult,
    Shown,
}

impl Role {
    pub(crate) fn at_end_of(path: &[Option<Field>]) -> Self {
        if let [.., None] = path { Self::Member } else { Self::Field }
    }

    #[inline]
    pub(crate) fn takes(self, kind: Kind) -> bool {
        kind == Kind::Number
            || kind == Kind::Sequence
                && matches!(self, Self::Field | Self::StepResult | Self::Shown)
    }

    pub(crate) fn admit(self, kind: Kind) -> Result<()> {
        let (message, help) = match (self, kind) {
            _ if self.takes(kind) => return Ok(()),
            (Self::Position, _) => (
                "one member is assigned to at a time, so its position is one number",
                "for several, write `loop I over {1, 2} { I@S: … }`; for a random one, `(roll d6)@S: …`",
            ),
            (Self::StepResult, _) => (
                "a step gives a plain value, and this is dice",
                "roll them, as in `result: roll d6`",
            ),
            (Self::Shown, _) => {
                ("`show` takes a plain value, and this is dice", "put `roll` before them")
            }
            (_, Kind::Dice) => {
                ("a piece holds a plain value, and this is dice", "put `roll` before them")
            }
            (_, _) => (
                "a member is one value, and this is a sequence",
                "for its sum, add `+ 0`; to nest it, put it in a record, as in `(bag: {1, 2})`",
            ),
        };
        Err(Diagnostic::error(message).with_help(help))
    }
}

fn pick(cx: &mut Context, operands: &[&Value]) -> Result<Value> {
    let index = usize::try_from(cx.number(operands[0], "a position")?).ok().filter(|it| *it > 0);
    Ok(index.and_then(|it| operands.get(it)).map_or(Value::Number(0), |it| (*it).clone()))
}

#[derive(Clone, Copy)]
enum Access {
    Field(Field),
    Position(i64),
}

/// Changes the piece of a `whole` that a `path` leads to. The `operands` are its positions and then
/// the new piece.
pub(crate) fn put(cx: &Context, whole: &mut Value, path: &Path, operands: &[&Value]) -> Result<()> {
    let (mut operands, mut accesses) = (operands.iter(), SmallVec::<[_; 4]>::new());
    let mut next = || *operands.next().expect("there is one for each");
    for field in path.iter() {
        accesses.push(match field {
            Some(field) => Access::Field(*field),
            None => {
                let position = next();
                Role::Position.admit(position.kind())?;
                Access::Position(cx.number(position, "a position")?)
            }
        });
    }
    put_within(cx, whole, &mut accesses, (next(), Role::at_end_of(path)))
}

fn put_within(
    cx: &Context,
    whole: &mut Value,
    path: &mut [Access],
    piece @ (value, role): (&Value, Role),
) -> Result<()> {
    let book = &cx.codebook;
    match (&mut *whole, &*path) {
        (_, []) => *whole = role.admit(value.kind()).map(|()| value.clone())?,
        (Value::Dice(_), _) => {
            return Err(Diagnostic::error("dice have no pieces to assign to")
                .with_help("keep one roll of them first, as in `DICE: roll each 5d6`"));
        }
        (Value::Number(record), &[Access::Field(field), ..]) => {
            let mut fields = book.record_with(*record, field)?;
            let place = fields.binary_search_by_key(&field, |it| it.0).unwrap_or_else(|place| {
                fields.insert(place, (field, 0));
                place
            });
            let mut held = cx.unboxed(fields[place].1);
            put_within(cx, &mut held, &mut path[1..], piece)?;
            fields[place].1 = book.in_field(cx.boxed(&held))?;
            *record = book.of_record(fields);
        }
        (Value::Number(one), [Access::Position(_), ..]) => {
            let one = book.outcome(*one);
            return Err(Diagnostic::error(format!(
                "only a sequence has members, and this is {one:#}"
            ))
            .with_help("start with a sequence, such as `TOKENS: {0, 0, 0}`"));
        }
        (Value::Sequence(members), &[Access::Position(position), ..]) => {
            let index =
                usize::try_from(position).ok().filter(|it| (1..=members.len()).contains(it));
            let index = index.ok_or_else(|| not_there(position, members.len()))? - 1;
            let mut member = Value::Number(members[index]);
            put_within(cx, &mut member, &mut path[1..], piece)?;
            if Arc::strong_count(members) > 1 {
                cx.meter.spend(members.len())?;
            }
            Arc::make_mut(members)[index] = cx.boxed(&member);
        }
        // `I@PARTY.hp` reads as a member of all their `hp`, which is the `hp` of that member.
        (Value::Sequence(members), &[Access::Field(field), ..]) => {
            let Some(fields) = path.iter().position(|it| matches!(it, Access::Position(_))) else {
                let field = book.field_name(field);
                return Err(Diagnostic::error(format!("this is the `{field}` of several records"))
                    .with_help(format!("assign to one at a time, as in `I@PARTY.{field}: …`")));
            };
            let mut held = members.first().copied().unwrap_or(0);
            for access in &path[..fields] {
                if let Access::Field(field) = *access {
                    held = book.single_field(held, field)?;
                }
            }
            path[..=fields].rotate_right(1);
            put_within(cx, whole, path, piece)?;
        }
    }
    Ok(())
}

fn not_there(position: i64, length: usize) -> Diagnostic {
    let members = if length == 1 { "member" } else { "members" };
    Diagnostic::error(format!(
        "there is no position {position} in a sequence of {length} {members}"
    ))
    .with_help("positions count from 1. To add a member, write `S: {S, NEW}`")
}
