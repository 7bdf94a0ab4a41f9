//! JSON that is safe to print.

use std::cell::Cell;
use std::io::{self, Write};

use oddsmith_dice::choice::Held;
use oddsmith_dice::text::is_unprintable;
use oddsmith_dice::{Meter, Outcome, Stop};
use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

use crate::stream::string;

/// One line of JSON, in which every control code is escaped, not only those that JSON forbids.
///
/// # Panics
///
/// If `value` has no JSON form, as a map whose keys aren't strings has none.
pub fn to_json(value: &impl Serialize) -> String {
    string(|out| Ok(write_json(value, out)?))
}

/// Writes the same as it is made.
pub(crate) fn write_json(value: &impl Serialize, mut out: &mut dyn Write) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut out, Printable))?;
    writeln!(out)
}

/// A serializer's error is only words, so why it was stopped is kept here.
pub(crate) struct Pace<'a> {
    pub(crate) meter: &'a Meter<'a>,
    pub(crate) stop: Cell<Option<Stop>>,
}

struct Printable;

impl Formatter for Printable {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let mut written = 0;
        for (at, character) in text.char_indices().filter(|(_, it)| is_unprintable(*it)) {
            write!(out, "{}\\u{:04x}", &text[written..at], u32::from(character))?;
            written = at + character.len_utf8();
        }
        out.write_all(&text.as_bytes()[written..])
    }
}

/// An outcome as a number, a string, an object or an array.
pub struct OutcomeJson(pub Outcome);

impl Serialize for OutcomeJson {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Outcome::Number(number) => serializer.serialize_i64(*number),
            Outcome::Record(fields) => serializer
                .collect_map(fields.iter().map(|(name, it)| (name.as_str(), Self(it.clone())))),
            Outcome::Fraction(number) => serializer.serialize_f64(number.to_f64().value()),
            Outcome::Sequence(members) => serializer.collect_seq(members.iter().cloned().map(Self)),
            Outcome::Name(name) => serializer.serialize_str(name.as_str()),
        }
    }
}

/// The same for what a variable holds.
pub(crate) struct HeldJson<'a>(pub(crate) &'a Held);

impl Serialize for HeldJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Held::One(outcome) => OutcomeJson(outcome.clone()).serialize(serializer),
            Held::Bound(number, _) => serializer.serialize_i64(*number),
            Held::Sequence(members) => {
                serializer.collect_seq(members.iter().cloned().map(OutcomeJson))
            }
            Held::Words(words) => serializer.serialize_str(words),
        }
    }
}
