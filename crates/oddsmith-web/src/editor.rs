//! What the editor needs to know of a program as it is typed. None of this runs it.

use oddsmith_lang::{Constant, Program};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::place::Place;

const MOST_SLIDERS: usize = 24;
/// A slider counts in JavaScript's numbers, and has to reach past its value.
const LARGEST: u64 = 1 << 50;
/// How many values a sweep takes on each side of the number.
const REACH: i64 = 5;

/// The names to complete.
#[derive(Serialize, Tsify)]
pub struct Vocabulary {
    variables: Vec<String>,
    functions: Vec<String>,
    builtins: Vec<&'static str>,
}

/// The sliders of a program, unless it has a mistake.
#[derive(Serialize, Tsify)]
pub struct Sliders(Option<Vec<Slider>>);

#[derive(Serialize, Tsify)]
struct Slider {
    name: String,
    value: i64,
    place: Place,
    /// Its lowest and highest position.
    ends: [i64; 2],
    /// Some values around its own, as `--set` takes them.
    sweep: String,
}

/// What can be named in this program.
#[wasm_bindgen]
pub fn vocabulary(text: &str) -> Result<Ts<Vocabulary>, JsError> {
    let oddsmith_lang::Vocabulary { variables, functions, builtins } =
        oddsmith_lang::Vocabulary::of(text);
    Ok(Vocabulary { variables, functions, builtins }.into_ts()?)
}

/// A slider for each number that this program starts off with.
#[wasm_bindgen]
pub fn sliders(text: &str) -> Result<Ts<Sliders>, JsError> {
    let slider = |Constant { name, value, span }| {
        let place = Place::of(span, text)?;
        Some(Slider { name, value, place, ends: ends(value), sweep: sweep(value) })
    };
    let all = Program::parse(text).ok().map(|program| {
        let constants = program.constants().into_iter();
        let constants = constants.filter(|it| it.value.unsigned_abs() <= LARGEST);
        constants.take(MOST_SLIDERS).filter_map(slider).collect()
    });
    Ok(Sliders(all).into_ts()?)
}

fn ends(value: i64) -> [i64; 2] {
    let far = (2 * value.abs()).max(10);
    [if value > 0 { 0 } else { -far }, far]
}

/// A number above 0 is often that of dice or of sides, so its sweep stays above 0 too.
fn sweep(value: i64) -> String {
    let lowest = if value > 0 { 1 } else { i64::MIN };
    match value.unsigned_abs() {
        ..50 => format!("{}..{}", (value - REACH).max(lowest), value + REACH),
        size => {
            let step = 10i64.pow((size / REACH as u64).ilog10());
            let values = (-REACH..=REACH).map(|steps| value + steps * step);
            Vec::from_iter(values.filter(|it| *it >= lowest).map(|it| it.to_string())).join(",")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_has_up_to_eleven_values_around_the_number() {
        assert_eq!([15, 3, 0].map(sweep), ["10..20", "1..8", "-5..5"]);
        assert_eq!(sweep(50), "10,20,30,40,50,60,70,80,90,100");
        assert_eq!(sweep(-300), "-350,-340,-330,-320,-310,-300,-290,-280,-270,-260,-250");
    }
}
