//! The formulas of Roll20 and Foundry.

use oddsmith_dice::{Odds, Unlimited};
use oddsmith_lang::Notation::{Foundry, Roll20};
use oddsmith_lang::{Answer, Diagnostic, Method, Notation};

use crate::expect::{SIMULATED, only_output, translate};

fn answer(formulas: &str, notation: Notation, method: Method) -> Result<Answer, Diagnostic> {
    let mut answer = translate(formulas, notation)?.odds(method, &Unlimited::default());
    answer.failure.take().map_or(Ok(answer), Err)
}

fn mean(odds: &Odds) -> f64 {
    odds.summary().unwrap().mean
}

/// Each formula has its mean by every method, and so has the program that is shown for it.
fn check(notation: Notation, cases: &[(&str, f64)]) {
    for &(formula, expected) in cases {
        let run = |method| {
            answer(formula, notation, method).unwrap_or_else(|it| panic!("{formula}: {it}"))
        };
        let (rounded, sampled) =
            (run(Method::Rounded), run(SIMULATED).outputs[0].summary().unwrap());
        let ours = only_output(rounded.explanations[0].help().unwrap(), Method::Rounded);
        for found in [&rounded.outputs[0], &run(Method::Exact).outputs[0], &ours].map(mean) {
            assert!((found - expected).abs() < 1e-9, "{formula}: {found}, not {expected}");
        }
        assert!((sampled.mean - expected).abs() <= sampled.stddev / 8.0, "{formula}, simulated");
    }
}

#[test]
fn roll20_formulas_have_the_means_that_icepool_gives() {
    check(
        Roll20,
        &[
            ("/roll {3d6, 2d10}kh1", 12.785_972_222_2),
            ("{2d6+2d10}k2", 12.543_888_888_9),
            ("{2d6, d12, 3d4}>8", 4.0 / 3.0),
            ("5d8d2", 17.447_753_906_3),
            ("7d10>8f1", 1.4),
            ("3d8r<2", 16.5),
            ("2d6ro<2", 25.0 / 3.0),
            ("[[3d8!p]]", 15.0),
            ("1d20cs>18 + 4[skill]", 14.5),
        ],
    );
}

#[test]
fn foundry_formulas_have_the_means_that_icepool_gives() {
    check(
        Foundry,
        &[
            ("/r {d10x, d6x}kh", 7.241_129_877_8),
            ("3d8r1", 14.8125),
            ("4d6xo", 49.0 / 3.0),
            ("1d(1d12)", 3.75),
            ("2d8x3=8", 84213.0 / 8192.0),
            ("2d6[fire] + 1d4[cold] # burn", 9.5),
            ("4df", 0.0),
            ("5d10cs>=8", 1.5),
        ],
    );
}

#[test]
fn roll20_rerolls_as_the_dice_roll_and_tests_each_die() {
    check(
        Roll20,
        &[
            ("2d8r1r3r5r7", 10.0),
            ("8d6r", 32.0),
            ("2d6ro1ro2", 25.0 / 3.0),
            // A die of 2 to 6, rolled 5/4 times.
            ("1d6!r1", 4.0 * 1.25),
            ("{3d20+5}>21f<10", 3.0 * (5.0 - 5.0) / 20.0),
            ("{3d6-1}>4", 1.0),
            ("3d6+1>3", 2.5),
            ("{[[d2 + d2]]}<3", 0.75),
            ("{1d6+[[1d2]]}>7", 0.25),
            ("{5d6!!}>8", 5.0 * 5.0 / 36.0),
            ("{{1d20, 1d20}kh1+5}>15", 1.0 - 0.45 * 0.45),
            ("{2d2+3}k1", 4.75),
            ("{1d6, 5}kh1", 31.0 / 6.0),
            ("[[ 3d6>[[1+3]] ]]", 1.5),
            ("/roll [[2d6]]d5", 21.0),
            ("[hit] 1d20+[[2]]", 12.5),
            ("-[[1d6]]", -3.5),
            ("(1d4/2)d6", 1.5 * 3.5),
            ("(1d2-1)d6<2", 1.0 / 6.0),
            ("2D6sd + 4DF &{tracker} - 2**2 % 3", 6.0),
            ("(1d6*2)/2", 3.5),
            ("floor(1d6/2) - -1", 2.5),
            ("1d6/2", 1.75),
        ],
    );
}

#[test]
fn foundry_applies_one_modifier_after_another() {
    check(
        Foundry,
        &[
            // The first roll has a mean of 47/12 and is a six in 7 of 36. Later rolls are plain.
            ("1d6r1x", 47.0 / 12.0 + 7.0 / 36.0 * 4.2),
            // In 7 of 36 it is then a 2, which becomes a plain roll.
            ("1d6r1r2", 47.0 / 12.0 + 7.0 / 36.0 * 1.5),
            ("1d6rr<3", 4.5),
            ("2d6r1=1", 7.0 + 11.0 / 36.0 * 2.5),
            ("2d6xo1>5", 7.0 + 11.0 / 36.0 * 3.5),
            ("1d20x<10kh", 15.0),
            ("2d2d", 1.75),
            ("1d4kh1min3", 3.25),
            ("3d5even + 3d5odd * 2", 1.2 + 3.6),
            ("10d20cf<10 + 6d6cs6", 5.5),
            ("10d10cs>=6df=1", 4.0),
            ("6d6cs>=2df<=3", 0.0),
            ("6d6cs>4df", -2.0),
            ("3d6sf<3", 7.5),
            ("3d6ms>10 + 1d6ms<=5", 2.0),
            ("{4d6}kh + {1d4, 3}cs>2", 15.5),
            ("(1d3)d(1d3) + 4dc", 5.0),
            ("[[/r max(1d2, 1d2)]]{Attack}", 1.75),
        ],
    );
}

#[test]
fn rolled_sides_are_the_same_for_every_die() {
    let odds = &answer("2d(1d2)", Foundry, Method::Exact).unwrap().outputs[0];
    assert_eq!(crate::expect::chance(odds, 2), 0.5 + 0.5 / 4.0);
}

#[test]
fn each_line_and_each_inline_roll_is_an_output_however_the_file_was_saved() {
    let lines =
        ["# sword", "/roll 1d20+5 to hit  ", "", "\t/em hits for [[2d6[cut]]] and [[1d4]]!", ""];
    for line_end in ["\n", "\r\n", "\r"] {
        let formulas = format!("\u{feff}{}", lines.join(line_end));
        let Answer { outputs, remarks, .. } = answer(&formulas, Roll20, Method::Rounded).unwrap();
        let labels = Vec::from_iter(outputs.iter().map(|odds| odds.label.as_str()));
        assert_eq!((labels, remarks), (vec!["1d20+5", "[[2d6[cut]]]", "[[1d4]]"], vec![]));
    }
}

#[test]
fn text_with_numbers_is_passed_over_with_a_warning_unless_it_is_marked() {
    for (formula, notation, warnings) in
        [("4d6 vs AC 3", Roll20, 1), (r"4d6 \ kh3", Roll20, 0), ("4d6 # kh3", Foundry, 0)]
    {
        let answer = answer(formula, notation, Method::Rounded).unwrap();
        assert_eq!((answer.outputs[0].values[0], answer.remarks.len()), (4, warnings), "{formula}");
    }
}

#[test]
fn what_cannot_be_read_is_refused_by_name_and_on_its_own_line() {
    for (notation, formula, blamed, cause) in [
        (Foundry, "(1d6/2)d6", "(1d6/2)", "floor("),
        (Roll20, "6d6mt", "mt", "matches"),
        (Roll20, "1t[loot]", "t", "rollable table"),
        (Roll20, "d20+@{str}", "@{str}", "attribute"),
        (Roll20, "d20 @{bonus}", "@{bonus}", "attribute"),
        (Roll20, "?{dice|2}d6", "?{dice|2}d6", "query"),
        (Roll20, "1d20+1d4>15", "1d20+1d4>15", "successes"),
        (Roll20, "{1d20+1d4}>15", "{1d20+1d4}>15", "group"),
        (Roll20, "3d6 > 10", ">", "no spaces"),
        (Roll20, "(1d4-2)d6", "(1d4-2)", "negative"),
        (Roll20, "floor(d6/(d2-1))", "(d2-1)", "divisor"),
        (Roll20, "-2**2", "-2**2", "two ways"),
        (Roll20, "1d6x", "x", "modifier"),
        (Roll20, "1d1!", "1d1!", "for ever"),
        (Foundry, "1d6!", "!", "modifier"),
        (Foundry, "sqrt(1d20)", "sqrt(1d20)", "function"),
        (Foundry, "4d6kh3r1", "r1", "after"),
        (Foundry, "4d6xo6kh3", "4d6xo6kh3", "keeping"),
    ] {
        let formulas = format!("3d6\n{formula}\n3d6");
        let refusal = answer(&formulas, notation, Method::Rounded).expect_err(formula);
        let said = format!("{refusal} {}", refusal.help().unwrap_or_default());
        assert!(said.contains(cause), "{formula}: {said}");
        assert_eq!(&formulas[refusal.span().unwrap()], blamed);
    }
}

#[test]
fn brackets_may_not_be_nested_without_end() {
    for open in ["(", "{", "[[ ", "floor(", "1d("] {
        let refusal = answer(&open.repeat(50_000), Roll20, Method::Rounded).unwrap_err();
        assert!(refusal.message().contains("limit"), "{open}: {refusal}");
    }
}
