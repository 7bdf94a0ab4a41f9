//! Names and records.

use oddsmith_dice::Event;
use oddsmith_lang::Method;

use crate::expect::{METHODS, comes_to, failure, gives, labels, rolls_like, solved};

#[test]
fn names_sort_as_they_first_stand_and_before_numbers() {
    comes_to(r#"X: "b" output d{-5, "a":2, "b":3}"#, &[("b", 3), ("a", 2), ("-5", 1)]);
    comes_to(r#"output 1@2d{"low", "high"}"#, &[("low", 1), ("high", 3)]);
}

#[test]
fn the_strings_of_set_and_named_are_no_names() {
    comes_to(r#"output 1 named "b" output d{"a", "b"}"#, &[("a", 1), ("b", 1)]);
    assert_eq!(labels(r#"loop K over {"axe"} { output 1 named "[K]" }"#), ["axe"]);
}

#[test]
fn a_name_is_the_same_with_a_space_that_does_not_break() {
    gives("output \"weak hit\" = \"weak\u{a0}hit\"", &[1]);
}

#[test]
fn names_compare_and_are_counted() {
    gives(
        r#"S: {"a", "b", "a", 1} output S = "a" output S != "b" output "a" = "b" output S = S"#,
        &[2, 3, 0, 1],
    );
    rolls_like(r#"output [count "a" in 2d{"a", "b"}]"#, [0, 1, 1, 2]);
    rolls_like(r#"output d{"a", "b", 0} = "a""#, [0, 0, 1]);
}

#[test]
fn a_name_is_never_taken_for_a_number() {
    for wrong in [
        "K + 0",
        "0 - K",
        "-K",
        "!K",
        "K * 1",
        "K / 1",
        "K ^ 1",
        "K & 1",
        "K | 0",
        "K < 1",
        "1 >= K",
        "{K, 1} > 0",
        "{K} < {1}",
        "{K, 1} + 0",
        "#K",
        "K d 6",
        "{1..K}",
        "{1:K}",
        "K@{1}",
        "{1, 2}@{K, 1}",
        "[absolute K]",
        "[highest K of 2d6]",
        "[sets of K in {1}]",
        "[longest straight in {K}]",
        "2dD",
        "D + 1",
        "D > 0",
        "-D",
        "!D",
        "D d 6",
        "(d2)dD",
        "[highest 2 of 3dD]",
        "(2dD)min1",
        "(2dD)cs>=1",
        "(2dD)ro<1",
        "(2dD)!!",
        "4d6kh(K)",
        "[explode D]",
        "[longest straight in 2dD]",
        "[twice K]",
        "[twice D]",
        "[sum {K, 1}]",
        "[test K]",
        "[count up to K]",
        "[third 30dD]",
        "-9223372036854775807",
        "-9223372036854775807 + d2",
        "2d{-4611686018427387903}",
    ] {
        let source = format!(
            r#"K: "a" D: d{{"a", "b"}}
            function: twice N:n {{ result: N + N }} function: sum N:n {{ result: N }}
            function: test N:n {{ if N {{ result: 1 }} result: 0 }}
            function: count up to N:n {{ loop I over {{1..N}} {{ }} result: 0 }}
            function: third R:s {{ result: 3@R > 0 }}
            output {wrong}"#
        );
        for method in METHODS {
            assert!(failure(&source, method).is_some(), "{wrong}, {method:?}");
        }
    }
}

#[test]
fn records_add_and_scale_field_by_field() {
    comes_to("output (a: 1, b: 2) * 3 - (b: 1, c: 1) + 0", &[("(a: 3, b: 5, c: -1)", 1)]);
    comes_to(
        "output 2d{0, (a: 1), (b: 1)}",
        &[
            ("(a: 0, b: 0)", 1),
            ("(a: 0, b: 1)", 2),
            ("(a: 0, b: 2)", 1),
            ("(a: 1, b: 0)", 2),
            ("(a: 1, b: 1)", 2),
            ("(a: 2, b: 0)", 1),
        ],
    );
    gives("output (a: 1) - (a: 1) = 0 output (a: 1, b: 0) = (a: 1) output 0.a", &[1, 1, 0]);
}

#[test]
fn fields_of_any_size_add_up() {
    let wide = "(a: 4000000000000, b: 4000000000000, c: -4000000000000)";
    rolls_like(&format!("output (2d{{0, {wide}}}).c / 4000000000000"), [-2, -1, -1, 0]);
}

#[test]
fn records_sort_by_their_fields_in_the_order_of_the_program() {
    let sorted = "S: [sort {(a: 1, b: -1), 0, (b: 5), (a: -1, b: 9)}]";
    gives(&format!("{sorted} output S.b = {{-1, 5, 0, 9}}"), &[1]);
    rolls_like("output (1@2d{(a: 1, b: 7), (b: 8)}).b", [7, 7, 7, 8]);
    rolls_like("output ((2d{(a: 1, b: 7), (b: 8)})kl1).b", [7, 8, 8, 8]);
}

#[test]
fn a_field_of_a_pool_is_a_pool_and_of_a_sequence_a_sequence() {
    rolls_like("output 1@(2d{(a: 1, b: 7), (b: 8)}).b", [7, 8, 8, 8]);
    gives("S: {(a: 1), (b: 2), (a: 3)} output #S.a output 3@S.a", &[3, 3]);
}

#[test]
fn each_field_of_a_record_of_dice_is_rolled_on_its_own() {
    let pairs = ["(a: 1, b: x)", "(a: 1, b: y)", "(a: 2, b: x)", "(a: 2, b: y)"];
    comes_to(r#"output (a: d2, b: d{"x", "y"})"#, &pairs.map(|pair| (pair, 1)));
}

#[test]
fn any_word_may_be_a_field_and_two_dots_are_a_range() {
    gives(
        "R: (output: 1, d: 2, roll: 3) output [absolute R.roll] output #{R.output. .R.d}",
        &[3, 2],
    );
    rolls_like("R: (output: 2); dR.output", [1, 2]);
}

#[test]
fn a_field_that_is_always_0_is_still_one_of_the_outputs() {
    comes_to("output (a: 0, b: 0)", &[("(a: 0, b: 0)", 1)]);
    comes_to("function: f { result: (a: 1, b: 0) } output [f]", &[("(a: 1, b: 0)", 1)]);
}

#[test]
fn an_output_of_records_has_the_odds_of_each_field() {
    let output =
        solved(r#"X: roll d3 output (big: X > 1, kind: "any")"#, Method::Exact).outputs.remove(0);
    let [big, kind] = &output.fields[..] else { panic!() };
    let chances = big.chances(Event::Exactly);
    assert_eq!(big.values, [0, 1]);
    assert_eq!([0, 1].map(|value| chances.at(value).fraction().unwrap()), ["1/3", "2/3"]);
    assert_eq!((&*big.label, &*kind.label), ("big", "kind"));
    assert!(big.is_numbers() && !kind.is_numbers() && kind.summary().is_none());
}
