//! Reading the numbers in a form. They arrive as text, as JavaScript's numbers stop at 53 bits.

use std::fmt::Display;
use std::ops::RangeInclusive;

use oddsmith_dice::quantity;
use oddsmith_dice::text::grouped;
use oddsmith_lang::MOST_PLAYOUTS;
use wasm_bindgen::JsError;

pub(crate) fn seed(text: &str) -> Result<u64, JsError> {
    count("The seed", text, 0..=u64::MAX)
}

pub(crate) fn playouts(search: Option<u64>) -> Result<Option<u64>, JsError> {
    search.map(|it| count("The playouts", &it.to_string(), 1..=MOST_PLAYOUTS)).transpose()
}

pub(crate) fn count(name: &str, text: &str, allowed: RangeInclusive<u64>) -> Result<u64, JsError> {
    quantity::count(allowed.clone())(text).map_err(|_| refusal(name, allowed))
}

pub(crate) fn integer(name: &str, text: &str, lowest: i64) -> Result<i64, JsError> {
    let number = quantity::integer(text.trim()).ok().filter(|number| *number >= lowest);
    number.ok_or_else(|| refusal(name, lowest..=i64::MAX))
}

/// What is typed in a field that may be left blank.
pub(crate) fn given(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}

fn refusal(name: &str, allowed: RangeInclusive<impl Display>) -> JsError {
    let (lowest, highest) = (grouped(allowed.start()), grouped(allowed.end()));
    JsError::new(&format!("{name} must be a whole number from {lowest} to {highest}."))
}
