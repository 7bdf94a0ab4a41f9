//! What the editor needs to know of a program as it is typed. None of this runs it.

use oddsmith_dice::{Outcome, Rational};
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
    /// It counts in the last of so many decimal `places`, and a `unit` follows: `%` or nothing.
    value: i64,
    places: u32,
    unit: &'static str,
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

/// What sort of choices a program has.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Nature {
    /// None, or it has a mistake.
    Chance,
    /// Such as a search can make.
    Open,
    Secret,
}

/// That of a program.
#[wasm_bindgen]
pub fn nature(text: &str) -> Result<Ts<Nature>, JsError> {
    let nature = match Program::parse(text) {
        Ok(program) if program.suits_search() => Nature::Open,
        Ok(program) if program.chooses() => Nature::Secret,
        _ => Nature::Chance,
    };
    Ok(nature.into_ts()?)
}

/// A slider for each number that this program starts off with.
#[wasm_bindgen]
pub fn sliders(text: &str) -> Result<Ts<Sliders>, JsError> {
    let all = Program::parse(text).ok().map(|program| {
        let constants = program.constants().into_iter();
        constants.filter_map(|it| Slider::of(it, text)).take(MOST_SLIDERS).collect()
    });
    Ok(Sliders(all).into_ts()?)
}

impl Slider {
    fn of(Constant { name, value, span }: Constant, text: &str) -> Option<Self> {
        let written = text[span.clone()].trim_end_matches([')', ' ']);
        let (unit, whole) = if written.ends_with('%') { ("%", 100) } else { ("", 1) };
        let decimals = written.rsplit_once('.').map_or("", |(_, decimals)| decimals);
        let places = (decimals.len() - unit.len().min(decimals.len())) as u32;
        let one = 10i64.checked_pow(places)?.checked_mul(whole)?;
        let value = Outcome::from(value * Rational::from(one)).number();
        let value = value.filter(|it| it.unsigned_abs() <= LARGEST)?;
        // What looks like a chance stays one.
        let most = if one > 1 && (0..=one).contains(&value) { one } else { i64::MAX };
        let far = (2 * value.abs()).max(10).min(most);
        let ends = [if value > 0 || most == one { 0 } else { -far }, far];
        let written = |it: i64| {
            format!("{}{unit}", Outcome::from(Rational::from(it) / Rational::from(one / whole)))
        };
        let sweep = match &around(value, most)[..] {
            [first, second, .., last] if one == 1 && second - first == 1 => {
                format!("{first}..{last}")
            }
            values => Vec::from_iter(values.iter().copied().map(written)).join(","),
        };
        Some(Self { name, value, places, unit, place: Place::of(span, text)?, ends, sweep })
    }
}

/// A number above 0 is often that of dice or of sides, so its sweep stays above 0 too.
fn around(value: i64, most: i64) -> Vec<i64> {
    let least = if value > 0 || most < i64::MAX { value.signum() } else { i64::MIN };
    let step = 10i64.pow((value.unsigned_abs() / REACH as u64).max(1).ilog10());
    (-REACH..=REACH)
        .map(|steps| value + steps * step)
        .filter(|it| (least..=most).contains(it))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slider(number: &str) -> Slider {
        let text = format!("N: {number} output N");
        Slider::of(Program::parse(&text).unwrap().constants().remove(0), &text).unwrap()
    }

    #[test]
    fn a_sweep_has_up_to_eleven_values_around_the_number() {
        let sweep = |number| slider(number).sweep;
        assert_eq!(["15", "3", "0"].map(sweep), ["10..20", "1..8", "-5..5"]);
        assert_eq!(sweep("50"), "10,20,30,40,50,60,70,80,90,100");
        assert_eq!(sweep("-300"), "-350,-340,-330,-320,-310,-300,-290,-280,-270,-260,-250");
        assert_eq!(sweep("0.3%"), "0.1%,0.2%,0.3%,0.4%,0.5%,0.6%,0.7%,0.8%");
    }

    #[test]
    fn a_slider_moves_the_last_digit_and_keeps_a_chance_within_one() {
        let figures =
            |number| Some(slider(number)).map(|it| (it.value, it.places, it.ends)).unwrap();
        assert_eq!(figures("2.50"), (250, 2, [0, 500]));
        assert_eq!(figures("0.8"), (8, 1, [0, 10]));
        assert_eq!(figures("75%"), (75, 0, [0, 100]));
        assert_eq!(slider("90%").sweep, "40%,50%,60%,70%,80%,90%,100%");
    }
}
