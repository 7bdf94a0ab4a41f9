//! JSON that is safe to print.

use oddsmith_dice::Outcome;
use oddsmith_dice::text::is_unprintable;
use serde::{Serialize, Serializer};

/// One line of JSON, in which every control code is escaped, not only those that JSON forbids.
///
/// # Panics
///
/// If `value` has no JSON form, as a map whose keys aren't strings has none.
pub fn to_json(value: &impl Serialize) -> String {
    let mut json = serde_json::to_string(value).expect("reports have a JSON form");
    if json.contains(is_unprintable) {
        json = json.chars().fold(String::new(), |mut json, character| {
            match is_unprintable(character) {
                true => json += &format!("\\u{:04x}", u32::from(character)),
                false => json.push(character),
            }
            json
        });
    }
    json + "\n"
}

/// An outcome as a number, a string or an object.
pub struct OutcomeJson(pub Outcome);

impl Serialize for OutcomeJson {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Outcome::Number(number) => serializer.serialize_i64(*number),
            Outcome::Record(fields) => serializer
                .collect_map(fields.iter().map(|(name, it)| (name.as_str(), Self(it.clone())))),
            name => serializer.collect_str(name),
        }
    }
}
