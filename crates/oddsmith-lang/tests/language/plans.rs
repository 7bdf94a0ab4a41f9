//! The ways that people write a pass, on pools with far too many rolls to enumerate.

use oddsmith_dice::Event;
use oddsmith_lang::{Method, Program};

use crate::expect::Polls;

/// Holds `[f ARGUMENTS]` equal to an expression that needs no plan.
#[track_caller]
fn assert_planned(functions: &str, arguments: &str, expected: &str) {
    let source = format!(
        "set \"maximum function depth\" to 99 {functions} output [f {arguments}] output {expected}"
    );
    let answer = Program::parse(&source).unwrap().odds(Method::Rounded, &Polls::default());
    assert_eq!(answer.failure, None, "{functions}");
    assert!(answer.explanations.iter().any(|note| note.message().contains("dynamic programming")));
    let [planned, direct] = &answer.outputs[..] else { panic!("{functions}") };
    assert_eq!(planned.values, direct.values, "{functions}");
    let chances = [planned, direct].map(|odds| odds.chances(Event::Exactly));
    for &value in &direct.values {
        let [planned, direct] = chances.each_ref().map(|it| it.at(value).probability());
        assert!((planned - direct).abs() <= 1e-11 * direct, "at {value}: {functions}");
    }
}

#[test]
fn the_largest_set_is_planned_however_it_is_written() {
    for body in [
        "loop F over {1..10} { W: [highest of W and [count F in R]] }",
        "loop F over [reverse {1..10}] { if (R = F) > W { W: R = F } }",
        "loop F over {1..10} { W: [highest of W and (R >= F) - (R > F)] }",
        "loop D over R { W: [highest of W and R = D] }",
        "N: 0 L: 0 loop D over R { N: N * (D = L) + 1 L: D W: [highest of W and N] }",
        "N: 0 loop I over {1..#R} { N: N * (I@R = (I - 1)@R) + 1 W: [highest of W and N] }",
        "ALL: {} loop F over {1..10} { ALL: {ALL, R = F} } W: 1@[sort ALL]",
        "W: [widest R from 1 past 0]",
    ] {
        let functions = format!(
            "function: widest R:s from F:n past W:n {{
               if F > 10 {{ result: W }}
               result: [widest R from F + 1 past [highest of W and R = F]]
             }}
             function: f R:s {{ W: 0 {body} result: W }}"
        );
        assert_planned(&functions, "40d10", "[largest set in 40d10]");
    }
}

#[test]
fn a_window_over_faces_remembers_only_which_showed() {
    let function = "function: f R:s {
        loop F over {1..26} { if (R = F) & (R = F + 1) & (R = F + 2) & (R = F + 3) & (R = F + 4) { result: 1 } }
        result: 0
    }";
    assert_planned(function, "30d30", "[longest straight in 30d30] >= 5");
}

#[test]
fn a_total_that_is_read_after_the_pass_is_carried_along() {
    let function = "function: f R:s { N: 0 loop F over {1..12} { N: N + (R = F) } result: R - N }";
    assert_planned(function, "30d12", "30d12 - 30");
}

#[test]
fn a_number_that_chooses_what_to_count_gets_a_plan_for_each_outcome() {
    let functions = "function: f R:s T:n { N: R >= T  loop F over {1..10} { if (R = F) > 40 { N: N + 1 } } result: N }
                     function: hits T:n { result: 40d10cs>=(T) }";
    assert_planned(functions, "40d10 (d4 + 5)", "[hits d4 + 5]");
}

#[test]
fn two_uneven_pools_are_read_side_by_side() {
    let function = "function: f A:s B:s { N: 0 loop I over {1..3} { N: N + I@A - I@B } result: N }";
    assert_planned(function, "20d{1, 1, 2, 5} (9d4, 9d6)", "20d{1, 1, 2, 5}kh3 - (9d4, 9d6)kh3");
}

#[test]
fn a_roll_is_paired_off_from_both_ends() {
    let function =
        "function: f R:s { N: 0 loop I over {1..15} { N: N + I@R + (31 - I)@R } result: N }";
    assert_planned(function, "30d{1..8, 2, 12}", "30d{1..8, 2, 12}");
}

#[test]
fn a_million_equal_terms_add_up_without_drifting() {
    assert_planned(
        "function: f A:n B:n { result: (A > 100000) + B }",
        "1d1000000 1d90",
        "(d10 > 1) + d90",
    );
}

#[test]
fn positions_are_one_query_in_whatever_order_they_come() {
    let source = "function: f R:s N:n { TOP: {1..N}@R result: [absolute R = 10] + TOP } [f 9d10 2]";
    let answer = Program::parse(source).unwrap().odds(Method::Rounded, &Polls::default());
    let [plan] = &answer.explanations[..] else { panic!("{:?}", answer.explanations) };
    assert!(plan.message().ends_with("in place of 48,620 rolls"), "{plan}");
}
