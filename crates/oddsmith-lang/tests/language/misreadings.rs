//! A likely misreading is refused, and following what it offers gives the odds that were meant.

use oddsmith_lang::Notation::{Foundry, Roll20};
use oddsmith_lang::{Diagnostic, Method, Notation, Program, Severity, Source};

use crate::expect::{METHODS, failure, only_output, said_and_mean, solved, translate};

/// A part of a program, what its message offers in its place, and the mean of the first output then.
type Mend<'a> = (&'a str, &'a str, f64);

#[track_caller]
fn has_mean(program: Result<Program, Diagnostic>, expected: f64, text: &str) {
    let (said, mean) = said_and_mean(program);
    assert_eq!(said, [], "{text}");
    assert!((mean.unwrap() - expected).abs() < 1e-9, "{text}: {mean:?}, not {expected}");
}

/// The `text` is an error with no figures. Where a mend has a `»`, only what follows that is offered.
#[track_caller]
fn refuses(text: &str, mends: &[Mend], read: impl Fn(&str) -> Result<Program, Diagnostic>) {
    let (said, mean) = said_and_mean(read(text));
    let [error] = &said[..] else { panic!("{text}: {said:?}") };
    assert_eq!((error.severity(), mean), (Severity::Error, None), "{text}");
    for &(wrong, right, expected) in mends {
        let (right, offered) = right.split_once('»').unwrap_or((right, right));
        assert!(error.help().unwrap().contains(offered), "{text}: {error:?} lacks {offered}");
        let mended = text.replacen(wrong, right, 1);
        has_mean(read(&mended), expected, &mended);
    }
}

#[track_caller]
fn refused(source: &str, mends: &[Mend]) {
    refuses(source, mends, Program::parse);
}

#[track_caller]
fn refused_in(notation: Notation, formula: &str, mends: &[(&str, f64)]) {
    let mends = Vec::from_iter(mends.iter().map(|&(right, mean)| (formula, right, mean)));
    refuses(formula, &mends, |text| translate(text, notation));
}

fn with(program: &str, parameter: &str) -> Result<Program, Diagnostic> {
    let part = |text: &str| [(String::new(), text.to_owned())];
    Program::read(&Source::new(&part(program), &part(parameter), None))
}

#[test]
fn plain_anydice_keeps_its_answer_beside_a_warning() {
    for (source, mean) in [
        ("L: d20 H: L >= 10 C: L = 20 output H + C", 0.6),
        ("output 8 <= 3d6 <= 12", 1.0),
        ("output 3d+2", 4.5),
        ("output 2d6 + 3\nd12 + 3", 29.5),
        ("function: f H:s { result: [highest 3 of H] } output [f 4d6]", 14.0),
        ("function: f X:n { result: 1@X } output [f 2d2]", 3.0),
        ("WHITE: 1 WHITES: 2 output WHITE", 1.0),
        ("function: f { result: 1 + [f] } output [f]", 10.0),
    ] {
        let (said, found) = said_and_mean(Program::parse(source));
        assert_eq!(Vec::from_iter(said.iter().map(Diagnostic::severity)), [Severity::Warning]);
        assert!((found.unwrap() - mean).abs() < 1e-9, "{source}: {found:?}");
        refused(&format!("{source};"), &[]);
    }
}

#[test]
fn a_program_is_plain_just_if_anydice_would_run_it() {
    let is_plain = |more: &str| Program::parse(&format!("{more} output d6 = {{1, 2}}")).is_ok();
    for more in [
        "F: 4 D: 2 output dF + D",
        "output 2 × d6 named “two”",
        "function: roll N:n { result: N } output [roll 2]",
        "function: largest set in S:s { result: 1 } output [largest set in 2d6]",
    ] {
        assert!(is_plain(more), "{more}");
    }
    for value in [
        "d%",
        "4dF",
        "3D6",
        "7 % 2",
        "2d6kh1",
        "(d4, d6)",
        "abs(1)",
        "floor(1)",
        "roll d6",
        "\"a\"",
        "(a: 1)",
        "[largest set in 2d6]",
        "1 given 1",
        "1 while 0 {}",
        "1;",
    ] {
        assert!(!is_plain(&format!("output {value}")), "{value}");
    }
    assert!(with("P: d6 output P = {1, 2}", "P=4d6kh3").is_ok());
    assert!(with("P: d6 output P", "P=3d+2").is_err());
}

#[test]
fn after_an_operator_a_roll_stops_at_a_comparison() {
    for (source, mean) in [
        ("B: 5 output B + roll d20 >= 15", 0.55),
        ("output roll d6 + roll d6 >= 7", 7.0 / 12.0),
        ("HP: 5 output 11 <= roll d20 & HP > 0", 0.5),
        ("output 1 & roll d20 + d4 > 23", 1.0 / 80.0),
        ("output 0 & roll d2 = 1 | 1 > 0", 1.0),
        ("output -roll d6 >= -2", 1.0 / 3.0),
        ("output 2d roll d1 > 1", 1.0),
        ("output !roll d20 >= 15", 0.7),
        ("if roll d6 >= 3 & d6 >= 4 { X: 1 } else { X: 0 } output X", 1.0 / 3.0),
    ] {
        has_mean(Program::parse(source), mean, source);
    }
}

#[test]
fn a_roll_that_takes_more_than_its_operator_would_is_refused() {
    let (whole, near) = ("(roll d8 + 3)", "(roll d8) + 3");
    refused("20 - roll d8 + 3", &[("roll d8 + 3", whole, 12.5), ("roll d8 + 3", near, 18.5)]);
    refused("2 * roll d8 + 3", &[("roll d8 + 3", whole, 15.0), ("roll d8 + 3", near, 12.0)]);
    refused("3 * roll d2 / 2", &[("roll d2 / 2", "(roll d2) / 2", 2.0)]);
    refused("-roll d8 + 3", &[("roll d8 + 3", near, -1.5)]);
}

#[test]
fn the_dice_of_a_roll_are_not_taken_for_their_total() {
    let of = |value: &str| format!("H: roll each 4d6 output {value}");
    refused(
        &of("[highest 3 of H]"),
        &[("[highest 3 of H]", "{1..3}@H", 15869.0 / 1296.0), ("[highest 3 of H]", "H + 0", 14.0)],
    );
    refused(&of("[lowest 1 of H]"), &[("[lowest 1 of H]", "1@[reverse H]", 2275.0 / 1296.0)]);
    refused(&of("[maximum of H]"), &[("[maximum of H]", "1@H", 6797.0 / 1296.0)]);
    refused(
        "output [highest 1 of {(roll d2), 1}]",
        &[("[highest 1 of {(roll d2), 1}]", "1@[sort {(roll d2), 1}]", 1.5)],
    );
    let beside = "[highest 1 of H and d2]";
    refused(
        &format!("H: roll each 2d2 output {beside}"),
        &[
            (beside, "1@[sort {H, (roll each d2)}]»1@[sort {H, ", 15.0 / 8.0),
            ("H and", "H + 0 and»H + 0", 3.0),
        ],
    );
    refused("H: roll each 3d6 output H >= 10", &[("H >= 10", "H + 0 >= 10", 0.625)]);
    refused("H: roll each 3d6 output 10 >= H", &[("10 >= H", "10 >= H + 0", 0.5)]);
    refused("H: roll each 3d6 output H = {1, 2, 3}", &[("{1, 2, 3}", "{3, 2, 1}", 1.0 / 36.0)]);
    refused("H: roll each 3d6 output H = {6, 5}", &[("H = {6, 5}", "[count {6, 5} in H]", 1.0)]);
}

#[test]
fn a_total_is_not_taken_for_its_dice() {
    refused("X: roll 4d6 output 1@X", &[("roll", "roll each", 6797.0 / 1296.0)]);
    refused(
        "X: roll 4d6 output [count {6} in X]",
        &[("roll", "roll each", 2.0 / 3.0), ("X]", "(X + 0)]»(X + 0)", 10.0 / 1296.0)],
    );
    refused("X: roll d2 + d4 output 1@X", &[("d2 + d4", "each (d2, d4)»`(2d6, d8)`", 21.0 / 8.0)]);
    refused("X: roll 2d6 output [largest set in X]", &[("roll", "roll each", 7.0 / 6.0)]);
}

#[test]
fn what_a_variable_holds_is_followed_through_calls_branches_and_loops() {
    for source in [
        "function: best H { result: [highest 3 of H] } output [best (roll each 4d6)]",
        "function: best { result: [highest 3 of H] } H: roll each 4d6 output [best]",
        "H: roll each 3d6 if roll d2 = 1 { H: roll each 2d6 } G: H output G >= 10",
        "H: roll each 3d6 while H + 0 < 9 { H: roll each 3d6 } output H >= 10",
        "function: f { H: roll each 3d6 K: choose some of H H: {K, roll each (3 - #K)d6} result: H >= 10 } output [f]",
    ] {
        refused(source, &[]);
    }
}

#[test]
fn conditions_as_they_are_spoken_are_refused() {
    let test = "X: roll 2d6 if X != {7, 11} { R: 1 } else { R: 0 } output R";
    refused(test, &[("X != {7, 11}", "!(X = {7, 11})", 7.0 / 9.0)]);
    refused(
        "WINS: {7, 11} X: roll 2d6 given X != WINS output X = 2",
        &[("X != WINS", "!(X = WINS)", 1.0 / 28.0)],
    );
    let mixed = "X = 20 | X >= 10 & X < 15";
    refused(
        &format!("X: roll d20 output {mixed}"),
        &[
            (mixed, "X = 20 | (X >= 10 & X < 15)", 0.3),
            (mixed, "(X = 20 | X >= 10) & X < 15", 0.25),
        ],
    );
    refused("X: roll d6 output X = 1 | 2", &[("X = 1 | 2", "X = {1, 2}", 1.0 / 3.0)]);
    refused("X: roll d6 output X != 1 & 2 & 3", &[("X != 1 & 2 & 3", "!(X = {1, 2, 3})", 0.5)]);
    refused("X: roll d6 output X = (5 | 6)", &[("X = (5 | 6)", "X = {5, 6}", 1.0 / 3.0)]);
    refused(
        "X: roll d6 output X != 1 | X != 2",
        &[("X != 1 | X != 2", "!(X = {1, 2})", 2.0 / 3.0)],
    );
    refused("d6 = 5 | 6", &[("d6 = 5 | 6", "(roll d6) = {5, 6}", 1.0 / 3.0)]);
    let between = 125.0 / 216.0;
    refused(
        "X: roll 3d6 output 8 <= X <= 12",
        &[("8 <= X <= 12", "X = {8..12}", between), ("8 <= X <= 12", "(8 <= X) <= 12", 1.0)],
    );
    refused("7 < 3d6 < 13", &[("7 < 3d6 < 13", "(roll 3d6) = {8..12}", between)]);
    refused("d6 >= 3 <= 4", &[("d6 >= 3 <= 4", "(roll d6) = {3..4}", 1.0 / 3.0)]);
    refused("A: 2 X: roll d6 output A < X < 5", &[("A < X < 5", "A < X & X < 5", 1.0 / 3.0)]);
}

#[test]
fn a_name_or_a_variable_that_is_nearly_right_is_refused() {
    refused(r#"MOVE: roll d{"hit", "miss"} output MOVE = "Hit""#, &[(r#""Hit""#, r#""hit""#, 0.5)]);
    refused(
        r#"M: roll d{"hit", "miss"} R: "Hit" output (M = "Hit") * (R = R)"#,
        &[(r#""Hit")"#, r#""hit")»"hit""#, 0.5)],
    );
    refused(
        r#"M: roll d{"success", "no"} output M = {"sucess"}"#,
        &[(r#""sucess""#, r#""success""#, 0.5)],
    );
    let lands = r#"DECK: {"land":24, "spell":36} output [count "lands" in [hand of 7 from DECK]]"#;
    refused(lands, &[(r#""lands""#, r#""land""#, 2.8)]);
    refused(
        "WHITE: 3 if roll d2 = 1 { WHITES: WHITE - 1 } output WHITE",
        &[("WHITES:", "WHITE:", 2.5)],
    );
}

#[test]
fn any_other_variable_that_is_never_read_gets_a_warning_outside_plain_anydice() {
    let (said, mean) = said_and_mean(Program::parse("SPARE: 3 output roll d2"));
    assert_eq!((said[0].severity(), said.len(), mean), (Severity::Warning, 1, Some(1.5)));
    has_mean(Program::parse("SPARE: 3 output d2"), 1.5, "plain");
}

#[test]
fn cards_are_not_ranked_while_some_are_names() {
    const WORTH: &str =
        r#"function: worth CARD:n { if CARD = "double" { result: 10 } result: CARD }"#;
    let of = |rest: &str| format!(r#"{WORTH} DECK: {{-1, 0, 1, "double"}} {rest}"#);
    // Half of the six pairs have the name, and the others have 0, 1 and 1 as their best.
    let (offered, mean) = (|text: &str| format!("{text}»{WORTH}"), 32.0 / 6.0);
    let best = offered("max([worth 1@TWO], [worth 2@TWO])");
    refused(&of("TWO: draw 2 from DECK output 1@TWO"), &[("1@TWO", &best, mean)]);
    let best = offered("[worth A] and [worth B]");
    refused(
        &of("A: draw from DECK B: draw from DECK output [highest of A and B]"),
        &[("A and B", &best, mean)],
    );
    refused(&of("output [hand of 2 from DECK]kh1"), &[]);
}

#[test]
fn dice_are_not_taken_for_one_roll_of_them() {
    refused("X: d6 given roll X > 3 output X", &[("given", "X: roll X given»X: roll X", 5.0)]);
    let apart = "L: d20; H: L >= 10  C: L = 20  output H * C";
    let each = "(roll L) >= 10  C: (roll L)»(roll L)";
    refused(apart, &[(";", " L: roll L»L: roll L", 0.05), ("L >= 10  C: L", each, 0.0275)]);
    refused("L: d4 \n L >= 2 & L <= 3", &[("\n", "L: roll L\n»L: roll L", 0.5)]);
    refused("A: d4 \n (A + 1 > 3) * A", &[("\n", "A: roll A\n»A: roll A", 1.75)]);
    let lasting = "X: roll d6 loop N over {4, 2} { given X > N output X }";
    refused(
        lasting,
        &[(
            "X: roll d6 loop N over {4, 2} {",
            "loop N over {4, 2} { X: roll d6»move the `roll`",
            5.5,
        )],
    );
}

#[test]
fn dice_in_braces_are_not_taken_for_their_outcomes() {
    let choice = "function: f { SIDES: choose one of {d4, d12} result: roll SIDES } output [f]";
    refused(
        choice,
        &[(
            "{d4, d12} result: roll SIDES",
            "{4, 12} result: roll dSIDES»`{4, 12}`, and then write `roll dSIDES`",
            6.5,
        )],
    );
    refused(
        "KEPT: roll each 3d6 output {KEPT, 2d6} + 0",
        &[("2d6", "roll each 2d6", 17.5), ("2d6", "{2d6}", 87.5)],
    );
    let bag = "GREEN: d2 RED: d8 output roll d{GREEN:6, RED:3}";
    let kinds = r#"if (roll d{"green":6, "red":3}) = "green" { DIE: GREEN } else { DIE: RED } output DIE»{"green":6, "red":3}"#;
    refused(bag, &[("output roll d{GREEN:6, RED:3}", kinds, 2.5)]);
    let party = "PARTY: {(hp: 12, harm: d8)} output roll d((1@PARTY).harm)";
    refused(party, &[("(hp: 12, harm: d8)", "(hp: 12, harm: 8)", 4.5)]);
}

#[test]
fn braces_are_not_taken_for_what_they_are_elsewhere() {
    refused(
        "{2d2, 2d2}kh1",
        &[
            ("{2d2, 2d2}", "(2d2 + 0, 2d2 + 0)", 27.0 / 8.0),
            ("{2d2, 2d2}", "(2d2, 2d2)", 31.0 / 16.0),
        ],
    );
    refused(
        "d4 != {1, 2}",
        &[("d4 != {1, 2}", "!((roll d4) = {1, 2})", 0.5), ("{1, 2}", "({1, 2} + 0)", 0.75)],
    );
    refused("2d6 = {7, 11}", &[("2d6 =", "(roll 2d6) =", 2.0 / 9.0)]);
    refused(
        "d20 + {0..10}",
        &[("d20 + {0..10}", "loop EACH over {0..10} { output d20 + EACH }", 10.5)],
    );
    refused("loop N over {1-10} { N }", &[("{1-10}", "{1..10}", 1.0), ("1-10", "(1 - 10)", -9.0)]);
    refused("d{(1, 2), 5}", &[("(1, 2)", "(1 + 2)", 4.0)]);
}

#[test]
fn notation_from_other_tables_is_refused() {
    refused("3d+2", &[("3d+2", "3d6 + 2", 12.5), ("3d+2", "3d2", 4.5)]);
    refused("2d-1", &[("2d-1", "2d6 - 1", 6.0), ("2d-1", "2d(-1)", -2.0)]);
    refused("2d6+3 d12+3", &[("2d6+3 d12+3", "2d6+3; d12+3", 10.0), ("3 d12", "3d12", 29.5)]);
    refused("d2 d12", &[("d2 d12", "d2; d12", 1.5), ("d2 d12", "(d2)d12", 9.75)]);
    refused(
        "(d2 + d2)k1",
        &[("(d2 + d2)k1", "(d2, d2)k1", 1.75), ("(d2 + d2)k1", "d(d2 + d2)k1", 3.0)],
    );
    refused("{d2 + d2}dl1", &[("{d2 + d2}dl1", "(d2, d2)dl1", 1.75)]);
    refused("P: 2d6 + d6 Pcs>=6", &[("Pcs>=6", "(2d6, d6)cs>=6 + 0 * P»(2d6, d6)cs>=6", 0.5)]);
    refused("3d6x10", &[("3d6x10", "3d6 * 10", 105.0)]);
    refused("d10x10", &[("d10x10", "d10!10", 55.0 / 9.0)]);
    refused("3d6cs>=10", &[("3d6cs>=10", "3d6 >=10", 0.625)]);
    refused("3d6ro7", &[("7", "6", 9.25)]);
    refused("d8x3=8", &[("d8x3=8", "(d8!3)=8", 1.0 / 8.0 + 1.0 / 64.0 + 1.0 / 512.0)]);
    refused("5d2d4", &[("5d2d4", "5d2dl4", 63.0 / 32.0), ("5d2d4", "(5d2)d4", 18.75)]);
    refused("d00", &[("d00", "d100", 50.5)]);
}

#[test]
fn marks_and_labels_that_are_not_what_they_look_like_are_refused() {
    let two = "function: f A B { result: A + B } [f d20 d20]";
    refused(two, &[("[f d20 d20]", "[f (d20) (d20)]", 21.0)]);
    refused(
        r#"B: 2; 1 named "[B + 10]""#,
        &[(r#"1 named "[B + 10]"#, r#"SHOWN: B + 10; 1 named "[SHOWN]»SHOWN: B + 10"#, 1.0)],
    );
    refused(r"2 \* d6 \* 3", &[(r"\* d6 \*", "* d6 *»`*`", 21.0)]);
    refused(r#""4d6""#, &[(r#""4d6""#, "4d6", 14.0)]);
    refused("# 4d6\n3d6", &[("# 4d6", r"\ like this \", 10.5)]);
    refused(
        "[hig\u{200b}hest 1 of 2d2]",
        &[("[hig\u{200b}hest 1 of 2d2]", "[highest 1 of 2d2]", 1.75)],
    );
}

#[test]
fn what_is_meant_as_written_gets_no_message() {
    for source in [
        "{d8, d6}kh1; (2d6, d8)kh2; (2d6 + 3)min5; (d6 + 1)cs>=4; 3d6!6; 5d10x>=9; 3d6!!cs>=8",
        "A: d20 \n A + A; A > A; (A > 10) + (A > 10); [highest of A and A]",
        "A: d20 H: A > 10 A: d12 output H + (A > 6) + ((roll A) > 3);",
        "function: f R:s T:n { result: R >= T >= 2 } [f 3d6 4]",
        "d6 > 3 = 0; (2 < d6) = (3 < d6); 0 + {1, 2}; {1, 2}@3d6; d6d6; 2d6d6; (4d6)d1; d{1, 5-3}; d0",
        "N: 2 output 3 d6\n+ 2 named \"[highest N of 3d6] [N] [fire]\";",
        r"2 \* a comment *\ * 3; d-6; 1 d20 + 2 d6; 9d{0, 1}d6; {2d6}; 9@{d4, d8}",
        "5 + roll d6 + 1 - 2; 5 - roll d6 * 2; 2 * roll d6 * 3; floor(3 * roll d6 / 2); -roll d6 * 2",
        "H: roll each 2d6; [highest 2 of H]; H >= 6; H > 0; H = {6, 5}; H != 6; H != {1, 1}",
        "H: roll each -2d6 X: roll 10*d6 + d6; H < 0; 1@X",
        "P: 2d6 if roll d2 = 1 { P: d4 } H: roll each 2dP; H >= 10",
        "H: roll each 2d{(a: 1, b: 2), (a: 2, b: 1)}; H.b = {1, 2}",
        "X: roll d6 Y: roll d6; X != 1 | Y != 2; X != 1 & X != 2; X = (Y | 1)",
        "SIDES: 6 TOP: 10 H: roll each 2dSIDES G: roll each 2d6; H >= 10; G >= TOP",
        r#"set "position order" to "lowest first" H: roll each 3d6; H = {1, 2, 3}"#,
        "X: roll 2d6 Y: roll d100 Z: roll 2d20kh1; [count {7, 11} in X]; 1@Y; 1@Z; 1@(X + 0)",
        "X: roll d20; X > 5 & X < 9 | X = 20; (X = 1 | X = 2) & X > 1; {X, 3} != 3",
        r#"M: "advantage" N: "hold" P: "plan a"; M = "disadvantage"; N = "fold"; P = "plan b""#,
        r#"GOODS: "wood"; (GOODS = "wood") + 2 * (GOODS = "wool")"#,
        r#"D: {1, "x"} A: draw from D if A = "x" { A: 5 } output [highest of A and 2]"#,
        r#"ORDER: {"low", "high"} function: f N { M: choose one of {1, 2} result: 1 } loop I over {1} { [f 1] }"#,
        "X: d6 A: roll X given roll X > A B: roll X output A + B",
        "H: roll each 3d6 loop I over {1..3} { given I@H > 1 } output H + 0",
        "function: never H:s { result: [highest 1 of H] } 3",
    ] {
        assert_eq!(said_and_mean(Program::parse(source)).0, [], "{source}");
    }
    assert_eq!(said_and_mean(with("P: 2d10 H: roll each P output H >= 8", "P=2d6,2d10")).0, []);
}

#[test]
fn a_misread_parameter_is_refused_even_in_plain_anydice() {
    let sum = |parameter: &str| with("N: 3 output N * d2", parameter);
    refuses("N=1-5", &[("1-5", "1..5", 1.5), ("1-5", "-4", -6.0)], sum);
    refuses("N=10–20", &[("10–20", "10..20", 15.0)], sum);
    refuses(
        "N={10..20}",
        &[("N={10..20}", "N=10..20", 15.0), ("N={10..20}", "N={10..20}+0", 247.5)],
        sum,
    );
    refuses("N=1,500", &[("1,500", "1500", 2250.0), ("1,500", "1, 500", 1.5)], sum);
    refuses("N=12,000", &[("12,000", "12000", 18000.0)], sum);
    for (parameter, mean) in [("N=50,100", 75.0), ("N=20-1", 28.5), ("N=100,200,300", 150.0)] {
        has_mean(sum(parameter), mean, parameter);
    }
    let name = |parameter: &str| with(r#"MOVE: "stand" output MOVE = "hit""#, parameter);
    refuses("MOVE=Hit", &[("Hit", "hit", 1.0)], name);
    refuses(r#"MOVE="hits""#, &[(r#""hits""#, "hit", 1.0)], name);
    has_mean(name(r#"MOVE="split""#), 0.0, "another name");
    let hidden = "N: 3 loop N over {1..2} { output N }";
    refuses(hidden, &[("loop N over {1..2} { output N }", "output N»take that away", 7.0)], |it| {
        with(it, "N=7,8")
    });
    for program in ["N: 3 N: 4 output N", "N: 3 loop N over {1..2} { X: N } output N"] {
        refuses(program, &[], |it| with(it, "N=7"));
    }
}

#[test]
fn a_depth_that_the_program_did_not_set_cuts_no_run_short() {
    let again = "function: again N:n { if N = 6 { result: N + [again d6] } result: N } [again d6]";
    let depth = r#"set "maximum function depth" to 100"#;
    refused(again, &[("function", &format!("{depth} function»{depth}"), 4.2)]);
    for method in METHODS {
        let endless = "function: f N:n { result: N + [f d2] } [f d2]";
        assert_eq!(failure(endless, method).unwrap().severity(), Severity::Error);
        let chosen = solved(&format!(r#"set "maximum function depth" to 10 {endless}"#), method);
        assert_eq!(chosen.remarks[0].severity(), Severity::Warning);
    }
}

#[test]
fn explode_goes_on_except_in_plain_anydice_which_says_what_that_cuts_off() {
    has_mean(Program::parse("[explode d6]"), 4.2, "ours");
    has_mean(Program::parse(r#"set "explode depth" to 1 [explode d6]"#), 3.5 * 7.0 / 6.0, "set");
    let plain = "loop S over {6, 4, 8} { output [explode dS] }";
    has_mean(Program::parse(plain), 3.5 * 43.0 / 36.0, plain);
    for method in METHODS {
        // Three fours in a row.
        assert!(solved(plain, method).remarks[0].message().contains("1.56%"), "{method:?}");
    }
}

#[test]
fn what_an_explosion_cuts_off_counts_after_a_given() {
    // Past nineteen sixes, or twenty-five, an exploding die starts afresh.
    for (source, mean) in [
        ("X: roll d6! given X > 114 output X", 118.2),
        ("X: roll d6!! given X > 150 output X", 154.2),
        ("function: f { X: roll d6! given X > 114 result: X } output [f]", 118.2),
        ("function: f X:n { if X > 114 { result: X } result: d{} } [f [explode d6]]", 118.2),
        (
            "function: f { X: roll d6! M: choose one of {0, X} result: M } Y: roll [f] given Y > 114 output Y",
            118.2,
        ),
        (
            "function: f X:n N:n { if N { result: [f (d6!) 0] } result: X } Y: roll [f d2 1] given Y > 114 output Y",
            118.2,
        ),
    ] {
        for method in [Method::Rounded, Method::Exact] {
            let found = only_output(source, method).summary().unwrap().mean;
            assert!((found - mean).abs() < 1e-9, "{source}: {found}");
        }
    }
}

#[test]
fn a_game_is_worth_what_it_was_solved_for() {
    let game = |options: &str, round: &str| {
        format!(
            r#"function: g {{ POT: 1 while 1 {{
                MOVE: choose one of {{{options}}} if MOVE = "stop" {{ result: POT }}
                {round}
            }} }} output [g]"#
        )
    };
    let or_nothing = |pot| format!("if roll d2 = 1 {{ result: 0 }} POT: {pot}");
    let pushes = "FACE: roll d3 if FACE = 1 { result: 0 } if FACE = 3 { POT: POT * 2 }";
    for options in [r#""bet", "stop""#, r#""stop", "bet""#] {
        for method in METHODS {
            for fair in [&or_nothing("POT * 2"), pushes] {
                assert_eq!(only_output(&game(options, fair), method).values, [1], "{fair}");
            }
            let refusal = failure(&game(options, &or_nothing("POT * 2 + 1")), method).unwrap();
            assert!(refusal.message().contains("no play is best"), "{method:?}: {refusal}");
        }
        // The best play wins 18 times for 2^19 - 1, or 12 times for 3^12.
        let cap = |pot: &str| format!("{pot} POT: min(POT, 1000000)»POT: min(POT, 1000000)");
        refused(
            &game(options, &or_nothing("POT * 2 + 1")),
            &[("POT * 2 + 1", &cap("POT * 2 + 1"), 524287.0 / 262144.0)],
        );
        refused(
            &game(options, &or_nothing("POT * 3")),
            &[("POT * 3", &cap("POT * 3"), 531441.0 / 4096.0)],
        );
    }
}

#[test]
fn a_tabletop_formula_is_not_read_in_part_or_die_by_die() {
    refused_in(Roll20, "3d6>=10", &[("{[[3d6]]}>=10", 0.625)]);
    refused_in(Roll20, "{3d6+2}<12", &[("{[[3d6+2]]}<12", 0.5)]);
    refused_in(Foundry, "3d6cs>=10", &[("{3d6}cs>=10", 0.625)]);
    refused_in(Foundry, "3d6x10", &[]);
    refused_in(Roll20, "(2d2+d2)k2", &[("{2d2+d2}k2", 27.0 / 8.0)]);
    refused_in(Foundry, "(2d2+d2)k2", &[("{1d2, 1d2, 1d2}k2", 27.0 / 8.0)]);
    for notation in [Roll20, Foundry] {
        refused_in(notation, "2d20 kh", &[("2d20kh", 13.825)]);
        refused_in(notation, "4d2 kl 1", &[("4d2kl1", 17.0 / 16.0)]);
        refused_in(notation, "1d8+3 slashing + 2d6 fire", &[("1d8+3 + 2d6", 14.5)]);
        refused_in(notation, "7 (1d8 + 3)", &[("1d8 + 3", 7.5)]);
        refused_in(notation, "2d6+3, d12+3", &[]);
        has_mean(translate("2d6 max damage", notation), 7.0, "text");
    }
}

#[test]
fn what_foundry_reads_in_its_own_way_is_refused() {
    refused_in(Foundry, "2d2xkh2", &[("2d2x2kh2", 3.25)]);
    refused_in(Foundry, "3d2rkh2", &[("3d2r1kh2", 245.0 / 64.0)]);
    refused_in(Foundry, "6d10xcs>=8", &[("6d10x10cs>=8", 2.0)]);
    refused_in(Foundry, "{d2, d2, d2}khcs>1", &[("{d2, d2, d2}kh1cs>1", 0.875)]);
    refused_in(Foundry, "6d6cs", &[("6d6cs=6", 1.0)]);
    refused_in(Foundry, "6d6cf", &[("6d6cf=1", 1.0)]);
    refused_in(Foundry, "4dFcs>0", &[("4dF", 0.0), ("{1dF, 1dF, 1dF, 1dF}cs>0", 4.0 / 3.0)]);
    refused_in(Foundry, "4dckh", &[("4dc", 2.0), ("{1dc, 1dc, 1dc, 1dc}kh", 15.0 / 16.0)]);
    refused_in(Foundry, "4d6dl0", &[("4d6dl1", 15869.0 / 1296.0), ("4d6", 14.0)]);
    refused_in(Foundry, "4d6kh0", &[("4d6kh1", 6797.0 / 1296.0), ("0", 0.0)]);
    refused_in(Foundry, "2d6d2", &[("2d6", 7.0)]);
    refused_in(Foundry, "4d6kh2dl2", &[]);
    refused_in(Foundry, "6d10cf<3df=1", &[("6d10cf<3df»`df` with no test", -1.2)]);
    refused_in(Foundry, "3d6ms<0", &[("3d6", 10.5), ("0 - 3d6", -10.5)]);
    refused_in(Foundry, "1d6min4max3", &[("1d6min3max4", 3.5)]);
    refused_in(Foundry, "2**3", &[("pow(2, 3)", 8.0)]);
    for (formula, mean) in
        [("2d2xkh", 1.75), ("2dFr", -2.0 / 3.0), ("3d6ms>0", 10.5), ("6d10cf<3df<3", -1.2)]
    {
        has_mean(translate(formula, Foundry), mean, formula);
    }
}

#[test]
fn a_roll_as_people_print_it_gets_a_hint_that_leads_to_its_odds() {
    refused("2d6+3, d12+3", &[(",", ";", 10.0)]);
    refused("2d6+3 vs d12+3", &[(" vs", ";", 10.0)]);
    refused("AC 15\nd20 >= AC", &[("AC 15", "AC: 15", 0.3)]);
    refused("AC 15 output d20 >= AC", &[("AC 15", "AC: 15", 0.3)]);
    for (printed, formula, mean) in [
        ("7 (1d8 + 3)", "1d8 + 3", 7.5),
        ("1d8+3 slashing + 2d6 fire", "1d8+3 + 2d6", 14.5),
        ("7 (1d8 + 3) slashing damage plus 7 (2d6) fire damage.", "1d8 + 3 + 2d6", 14.5),
        ("1d20 + 5 to hit", "1d20 + 5", 15.5),
        ("1d4[cold]", "1d4", 2.5),
        ("3W6+2", "3d6+2", 12.5),
        ("4d6-L", "4d6dl1", 15869.0 / 1296.0),
        ("d20 advantage", "2d20kh1", 13.825),
        ("oddsmith odds '3d6'", "3d6", 10.5),
        ("$ oddsmith roll 3d6 --times 2", "3d6", 10.5),
    ] {
        refused(printed, &[(printed, &format!("{formula}»`{formula}`"), mean)]);
    }
    assert!(Program::parse("2d6!p").unwrap_err().help().unwrap().contains("--notation roll20"));
    has_mean(translate("2d6!p", Roll20), 8.0, "penetrating");
}
