//! Names, parameters, expansion, scope and depth.

use oddsmith_lang::{Method, Severity};

use crate::brute_force::{dice, explosion, rolls, scores, total};
use crate::expect::{Expected, SIMULATED, answer, failure, gives, only_output, rolls_like};

#[test]
fn a_function_is_known_by_its_words_and_the_places_of_its_parameters() {
    let source = "function: f X { result: 1 } function: X f { result: 2 }
        output [f 0] output [0 f] function: f Y:n { result: 3 } output [f 0]";
    gives(source, &[1, 2, 3]);
}

#[test]
fn a_name_may_have_no_words_or_nothing_at_all() {
    gives(
        "function: A B { result: A - B } function: { result: 9 } output [5 3] output []",
        &[2, 9],
    );
}

#[test]
fn an_argument_is_the_longest_expression_that_parses() {
    let functions = "function: f A { result: 1 } function: f A B { result: 2 }";
    gives(&format!("{functions} output [f 1 -2] output [f 4 d6] output [f 1 (-2)]"), &[1, 1, 2]);
}

#[test]
fn the_first_of_two_parameters_with_one_name_wins() {
    gives("function: f A and A { result: A } output [f 1 and 2]", &[1]);
}

#[test]
fn a_definition_replaces_a_built_in_from_where_it_runs() {
    let source = "output [absolute -1] if 0 { function: absolute N { result: 5 } }
        output [absolute -1] function: absolute N { result: 7 } output [absolute -1]";
    gives(source, &[1, 1, 7]);
}

#[test]
fn a_call_uses_the_definition_in_force_when_it_is_made() {
    let source = "function: outer { result: [inner] }
        function: inner { result: 1 } output [outer] function: inner { result: 2 } output [outer]";
    gives(source, &[1, 2]);
}

#[test]
fn a_result_returns_at_once() {
    gives("function: f { loop N over {3, 4} { result: N } result: 9 } output [f]", &[3]);
}

#[test]
fn an_untyped_parameter_takes_its_argument_as_it_is() {
    for parameter in ["X", "X:?"] {
        let size = format!("function: size {parameter} {{ result: #X }}");
        gives(
            &format!("{size} output [size 55] output [size {{1..3}}] output [size 4d6]"),
            &[2, 3, 4],
        );
    }
}

#[test]
fn a_number_parameter_expands_over_totals() {
    let square = "function: square N:n { result: N * N }";
    rolls_like(
        &format!("{square} output [square 2d3]"),
        scores(&dice(2, 3), |roll| total(roll).pow(2)),
    );
}

#[test]
fn a_sequence_given_as_a_number_expands_like_a_die_of_its_sum() {
    let pair = "function: pair N:n { result: {N, 1} }";
    rolls_like(&format!("{pair} output [pair 5]"), [5, 1]);
    rolls_like(&format!("{pair} output [pair {{2, 3}}]"), [6]);
}

#[test]
fn a_sequence_parameter_expands_over_sorted_rolls() {
    let digits = "function: digits S:s { result: 10 * 1@S + 2@S }";
    gives(&format!("{digits} output [digits 12] output [digits {{1, 2}}]"), &[120, 12]);
    let call = format!("{digits} output [digits 2d4]");
    rolls_like(&call, scores(&dice(2, 4), |roll| 10 * roll[0] + roll[1]));
    let lowest_first = format!(r#"set "position order" to "lowest first" {call}"#);
    rolls_like(&lowest_first, scores(&dice(2, 4), |roll| 10 * roll[1] + roll[0]));
}

#[test]
fn a_dice_parameter_makes_a_die_of_one_face_from_anything_else() {
    let twice = "function: twice D:d { result: 2dD }";
    gives(&format!("{twice} output [twice 6] output [twice {{1, 3}}]"), &[12, 8]);
    gives("function: size D:d { result: #D } output [size 3d6]", &[3]);
}

#[test]
fn expansion_sums_a_sequence_and_folds_in_a_die() {
    let source = "function: f N:n { if N = 1 { result: {10, 20} } result: d2 } output [f d2]";
    rolls_like(source, [30, 30, 1, 2]);
}

#[test]
fn runs_that_give_nothing_are_left_out_and_the_rest_scaled_up() {
    rolls_like("function: f N:n { if N = 1 { result: d{} } result: N } output [f d4]", 2..=4);
    rolls_like("function: f N:n { if N > 1 { result: N } } output [f d4]", 2..=4);
}

#[test]
fn runs_are_scaled_up_at_their_own_expansion() {
    let source = "function: inner N:n { if N = 4 { result: 1 } result: d{} }
        function: outer N:n { if N = 1 { result: [inner d4] } result: 0 }
        output [outer d2]";
    rolls_like(source, [1, 0]);
}

#[test]
fn expanding_over_the_empty_die_gives_the_empty_die() {
    rolls_like("function: f N:n { result: 1 } output [f d{}]", []);
    rolls_like("function: f S:s { result: 1 } output [f 2d{}]", []);
}

#[test]
fn a_call_that_never_has_a_result_is_the_empty_die_to_every_operation() {
    let never = "function: f N:n { result: d{} } function: g N:n { result: [f N + d2] }";
    for empty in ["[f d6]", "[g d6]", "(2 * [g d6])"] {
        let program = |output: &str| format!("{never} E: {empty} output {output}");
        rolls_like(&program("[highest 1 of (E + 3d6)]"), scores(&dice(3, 6), |roll| roll[0]));
        rolls_like(&program("d(E + 3)"), 1..=3);
        rolls_like(&program("E!"), []);
        gives(&program("#E output #(E, d4) output [lowest 0 of E]"), &[0, 1, 0]);
    }
}

#[test]
fn a_call_sees_its_callers_variables_and_changes_none() {
    let source = "function: inner { X: X + 1 result: X }
        function: outer X { Y: [inner] result: 10 * X + Y }
        X: 7 output [outer 2] output [inner] output X";
    gives(source, &[23, 8, 7]);
}

#[test]
fn a_repeated_call_sees_what_has_changed_since() {
    let source = "function: inner N:n { result: N * 0 + X } function: outer { result: [inner d4] }
        loop X over {1, 2, 1} { output [outer] }";
    gives(source, &[1, 2, 1]);
}

#[test]
fn parameters_are_set_afresh_for_each_run() {
    rolls_like("function: f N:n and K:n { K: K + N result: K } output [f d3 and 10]", 11..=13);
}

/// Each run gives its own number, if its parameters come in the expected order.
#[track_caller]
fn runs_in_order(function: &str, call: &str, key: &str, order: &str, ways: &[u64]) {
    let source = format!(
        "RUN: 0 function: {function} {{ RUN: RUN + 1 result: RUN * ({key} = RUN@{order}) }} {call}"
    );
    let expected = Expected::from_iter((1..).zip(ways.iter().copied()));
    for method in [Method::Rounded, Method::Exact] {
        expected.check(&only_output(&source, method), &source);
    }
    let refusal = failure(&source, SIMULATED).expect("a simulation has no order of runs");
    assert_eq!(&source[refusal.span().unwrap()], "RUN");
}

#[test]
fn runs_share_variables_and_the_first_parameter_changes_fastest() {
    runs_in_order("f A:n B:n", "output [f (d2) (d2)]", "10 * A + B", "{11, 21, 12, 22}", &[1; 4]);
}

#[test]
fn runs_over_a_pool_follow_the_position_order() {
    let key = "10 * 1@S + 2@S";
    runs_in_order("f S:s", "output [f 2d3]", key, "{33, 32, 31, 22, 21, 11}", &[1, 2, 2, 1, 2, 1]);
    let call = r#"set "position order" to "lowest first" output [f 2d3]"#;
    runs_in_order("f S:s", call, key, "{11, 12, 13, 22, 23, 33}", &[1, 2, 2, 1, 2, 1]);
    runs_in_order("f S:s", "output [f d3]", "1@S", "{1, 2, 3}", &[1; 3]);
}

#[test]
fn a_call_past_the_maximum_depth_gives_the_empty_die() {
    let endless = "function: deeper { result: 1 + [deeper] } output [deeper]";
    gives(endless, &[10]);
    gives(&format!(r#"set "maximum function depth" to 3 {endless}"#), &[3]);
}

#[test]
fn recursion_over_dice_ends_at_the_maximum_depth() {
    let source = r#"set "maximum function depth" to 3
        function: open N:n { if N = 3 { result: N + [open d3] } result: N } output [open d3]"#;
    let throws = rolls(&dice(3, 3));
    rolls_like(source, throws.iter().map(|throws| total(explosion(throws, |face| face == 3))));
}

#[test]
fn one_call_is_cut_short_differently_at_different_depths() {
    let source = "function: deeper { result: 1 + [deeper] } function: wrapped { result: [deeper] }
        output [deeper] output [wrapped] output [deeper]";
    gives(source, &[10, 9, 10]);
}

#[test]
fn being_cut_short_is_warned_of_once() {
    let source = "function: f { result: 1 + [f] + [f] } output [f] output [f]";
    let remarks = answer(source, Method::Rounded).remarks;
    assert_eq!(Vec::from_iter(remarks.iter().map(|it| it.severity())), [Severity::Warning]);
}

#[test]
fn a_pass_over_a_huge_pool_is_not_enumerated() {
    // 100d10 has 4 × 10^12 sorted rolls. Each face is missing with chance 0.9^100.
    let source = "function: faces missing from ROLL:s {
        MISSING: 0
        loop FACE over {1..10} { if ![ROLL contains FACE] { MISSING: MISSING + 1 } }
        result: MISSING
    }
    output [faces missing from 100d10]";
    let mean = only_output(source, Method::Rounded).summary().unwrap().mean;
    assert!((mean / (10.0 * 0.9f64.powi(100)) - 1.0).abs() < 1e-12, "{mean}");
}
