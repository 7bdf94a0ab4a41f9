//! Reading the numbers in a form. They arrive as text, as JavaScript's numbers stop at 53 bits.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use wasm_bindgen::JsError;

pub(crate) fn seed(text: &str) -> Result<u64, JsError> {
    whole_number("The seed", text, 0..=u64::MAX)
}

pub(crate) fn whole_number<T: Display + FromStr + PartialOrd>(
    name: &str,
    text: &str,
    allowed: RangeInclusive<T>,
) -> Result<T, JsError> {
    text.trim().parse().ok().filter(|number| allowed.contains(number)).ok_or_else(|| {
        let (lowest, highest) = allowed.into_inner();
        JsError::new(&format!("{name} must be a whole number from {lowest} to {highest}."))
    })
}
