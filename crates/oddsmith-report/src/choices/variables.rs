//! What a card may go by: a choice's variables, its arguments, and their fields.

use oddsmith_dice::Outcome;
use oddsmith_dice::choice::{Advice, Choice, Held};

/// Those of the variables of a `choice`, and then of its arguments.
pub(super) fn names(choice: &Choice) -> impl Iterator<Item = &String> {
    choice.variables.iter().chain(choice.arguments.iter().map(|(name, _)| name))
}

/// That of the variable, the argument or the field with this `name`.
pub(super) fn value(choice: &Choice, advice: &Advice, name: &str) -> Held {
    let values = advice.values.iter().chain(choice.arguments.iter().map(|(_, value)| value));
    let found = names(choice).zip(values).find_map(|(own, value)| match own == name {
        true => Some(value.clone()),
        false => {
            is_part(name, own).then(|| field(value, name).unwrap_or(Held::One(Outcome::Number(0))))
        }
    });
    found.unwrap_or(Held::Words(String::new()))
}

/// Whether a `choice` has any of those by this `name`.
pub(super) fn has(choice: &Choice, name: &str) -> bool {
    let has_field = |at: usize| {
        let mut values = choice.situations.iter().filter_map(|it| it.values.get(at)).peekable();
        values.peek().is_none() || values.any(|it| field(it, name).is_some())
    };
    names(choice).enumerate().any(|(at, own)| own == name || is_part(name, own) && has_field(at))
}

/// Whether a `name` is like `HAND.total`, for this `whole`.
fn is_part(name: &str, whole: &str) -> bool {
    name.rsplit_once('.').is_some_and(|it| it.0 == whole)
}

/// What a record holds in the field that such a `name` ends in. It leaves out those that are 0.
pub(super) fn field(record: &Held, name: &str) -> Option<Held> {
    let (Held::One(Outcome::Record(fields)), Some((_, name))) = (record, name.rsplit_once('.'))
    else {
        return None;
    };
    fields.iter().find(|it| it.0.as_str() == name).map(|(_, value)| match value {
        Outcome::Sequence(members) => Held::Sequence(members.clone()),
        _ => Held::One(value.clone()),
    })
}
