//! `floor`, `ceil`, `round`, `abs`, `min`, `max` and `%`.

use dashu_ratio::RBig;
use oddsmith_dice::Stream;

use crate::brute_force::{dice, rolls};
use crate::expect::{gives, has_mean, is_refused, rolls_like};

#[test]
fn everyday_formulas_have_the_means_that_icepool_gives() {
    for (source, mean) in [
        ("floor((4d6kh3 - 10) / 2)", "283/324"),
        ("ceil(3d6 / 4)", "3/1"),
        ("round(2d8 * 1.5)", "55/4"),
        ("max(2d6, d12)", "1223/144"),
        ("abs(d8 - d6)", "59/24"),
        ("d20 % 6", "12/5"),
    ] {
        has_mean(source, mean);
    }
}

#[test]
fn floor_goes_down_ceil_goes_up_and_so_do_halves() {
    gives("floor(-7 / 2); ceil(-7 / 2); round(-7 / 2); round(7 / 2)", &[-4, -3, -3, 4]);
    gives("floor(7 / -2); ceil(7 / -2); round(2.49); round(-2.51); ceil(.1)", &[-4, -3, 2, -3, 1]);
}

#[test]
fn a_remainder_has_the_sign_of_what_is_divided() {
    gives("7 % 3; -7 % 3; 7 % -3; 7 % 0; 1 + 7 % 4 * 2", &[1, -1, 1, 0, 7]);
    gives("(-9223372036854775807 - 1) % -1", &[0]);
    rolls_like("d% % 2", [0, 1]);
}

#[test]
fn nothing_is_lost_to_floating_point_or_to_packing() {
    gives("floor(0.1 * 3 * 10); floor(1/3 + 1/3 + 1/3); ceil(1.1 * 10)", &[3, 1, 11]);
    gives("floor(9223372036854775807 / 2); floor(2^62 / 1)", &[i64::MAX / 2, 1 << 62]);
}

#[test]
fn only_the_inside_of_a_rounding_is_exact() {
    gives("max(7 / 2 * 2, 0); floor(max(7 / 2, 0) * 2); floor(7 / 2) * 2", &[6, 7, 6]);
    gives("function: half N { result: N / 2 } floor([half 7] * 2)", &[6]);
    gives("floor(floor(7 / 2) * 1.5); floor(2^-1 * 4); floor(1.5^2 * 4)", &[4, 2, 9]);
    rolls_like("floor(roll d2 / 2 * 3)", [1, 3]);
    rolls_like("floor((4 / 2)d1 / 4 + d2)", [1, 2]);
}

#[test]
fn a_fraction_is_refused_where_only_a_whole_number_will_do() {
    for source in ["floor((3 / 2)d6)", "floor(4d6kh(3 / 2))", "floor(4^0.5)"] {
        is_refused(source, "whole number");
    }
    is_refused("floor(d2.5)", "2.5 sides");
    is_refused("floor(!0.5)", "neither true nor false");
}

#[test]
fn these_words_stay_free_for_the_names_of_functions() {
    gives("function: max A B { result: A - B } output [max (5) (2)] output max(5, 2)", &[3, 5]);
    gives("output [highest of floor(7 / 2) and min(9, 4, 5)]", &[4]);
    rolls_like("d4min(3)", [3, 3, 3, 4]);
}

/// A random formula of dice with these `faces`, and its value in fractions.
fn formula(stream: &mut Stream, depth: u32, faces: &mut dyn FnMut() -> i64) -> (String, RBig) {
    if depth == 0 {
        return match stream.below(4) {
            0 => ("1.25".to_owned(), RBig::from(5) / RBig::from(4)),
            1 => ("-2".to_owned(), RBig::from(-2)),
            _ => ("(d3 - 1)".to_owned(), RBig::from(faces() - 1)),
        };
    }
    let [(left, a), (right, b)] = [(); 2].map(|()| formula(stream, depth - 1, faces));
    let quotient = if b.is_zero() { RBig::ZERO } else { &a / &b };
    let remainder = if b.is_zero() { RBig::ZERO } else { &a - &b * quotient.trunc() };
    match stream.below(10) {
        0 => (format!("({left} + {right})"), a + b),
        1 => (format!("(-{left} - {right})"), -a - b),
        2 => (format!("({left} * {right})"), a * b),
        3 => (format!("({left} % {right})"), remainder),
        4 => (format!("max({left}, {right})"), a.max(b)),
        5 => (format!("abs(min({left}, {right}))"), a.clone().min(b.clone()).max(-a.min(b))),
        6 => (format!("({left} <= {right})"), RBig::from(u8::from(a <= b))),
        _ => (format!("({left} / {right})"), quotient),
    }
}

#[test]
fn each_die_of_a_formula_is_rolled_once_and_nothing_rounds_early() {
    for seed in 0..150 {
        let mut source = String::new();
        let values = Vec::from_iter(rolls(&dice(4, 3)).into_iter().map(|mut roll| {
            let value;
            (source, value) = formula(&mut Stream::new(seed, 0), 2, &mut || roll.pop().unwrap());
            let half = RBig::ONE / RBig::from(2);
            let rounded = [value.floor(), value.ceil(), (value + half).floor()];
            i64::try_from(&rounded[seed as usize % 3]).unwrap()
        }));
        let name = ["floor", "ceil", "round"][seed as usize % 3];
        rolls_like(&format!("{name}({source})"), values);
    }
}
