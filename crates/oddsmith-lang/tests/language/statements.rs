//! Outputs, variables, conditions, loops and settings.

use crate::brute_force::{dice, rolls, scores, total};
use crate::expect::{METHODS, gives, labels, only_output, rolls_like};

#[test]
fn the_default_label_counts_named_outputs_too() {
    assert_eq!(labels(r#"output 1 output 1 named "b" output 1"#), ["output 1", "b", "output 3"]);
}

#[test]
fn a_label_shows_the_variables_in_brackets() {
    let source = r#"N: -2 S: {1, 3} P: 2d6 output 1 named "[N] [S] [P] [n] N""#;
    assert_eq!(labels(source), ["-2 {1,3} 2d6 [n] N"]);
}

#[test]
fn a_label_shows_a_die_by_its_odds_however_it_was_made() {
    let source = r#"function: f N:n { result: 5 - N }
        A: d{3, 2, 1}  B: 2d[f d4]  C: d{0..5} + 1  D: d6 * 2  E: 3d(2d6)
        output 1 named "[A] [B] [C] [D] [E]""#;
    for method in METHODS {
        assert_eq!(only_output(source, method).label, "d3 2d4 d6 d{?} d{?}", "{method:?}");
    }
}

#[test]
fn output_shows_a_sequence_as_a_die_with_those_faces() {
    rolls_like("output {1, 1, 4}", [1, 1, 4]);
    rolls_like("output {}", []);
}

#[test]
fn assignment_rebinds_a_name_and_changes_no_value() {
    gives("A: {1} B: A A: {A, 2} output #A output #B", &[2, 1]);
}

#[test]
fn each_use_of_a_die_is_a_new_roll() {
    rolls_like("A: d4 output A - A", rolls(&dice(2, 4)).iter().map(|roll| roll[0] - roll[1]));
}

#[test]
fn the_first_condition_that_is_not_zero_wins() {
    let source = "loop N over {-1..2} {
        if N = 1 { output 10 } else if N { output 20 } else { output 30 }
    }";
    gives(source, &[20, 30, 10, 20]);
}

#[test]
fn blocks_have_no_scope_so_a_loops_variable_outlives_it() {
    gives("loop N over {4, 7} { if 1 { M: N * 2 } } output N output M", &[7, 14]);
}

#[test]
fn a_loop_keeps_to_the_sequence_that_it_began_with() {
    gives("S: {1, 2} loop N over S { S: {S, 9} output N N: 50 }", &[1, 2]);
    gives("N: 5 loop N over {} { output 0 } output N", &[5]);
}

#[test]
fn ranges_and_repeats_are_spliced_into_a_sequence() {
    let members = |sequence: &str| format!("loop N over {sequence} {{ output N }}");
    gives(&members("{2..4, 9..8, -1}"), &[2, 3, 4, -1]);
    gives(&members("{1..2:2, 7:3, 8:0}"), &[1, 2, 1, 2, 7, 7, 7]);
    gives(&members("{{1, {5}}:2}"), &[1, 5, 1, 5]);
}

#[test]
fn a_die_in_a_sequence_gives_each_total_once_lowest_first() {
    gives("loop N over {2d{3, 1, 1}} { output N }", &[2, 4, 6]);
}

#[test]
fn a_sequence_as_a_bound_or_a_repeat_count_is_summed() {
    gives("loop N over {{1, 1}..{1, 2}, 9:{1, 1}} { output N }", &[2, 3, 9, 9]);
}

#[test]
fn the_position_order_turns_pools_and_digits_round_but_not_sequences() {
    let lowest_first = r#"set "position order" to "lowest first""#;
    rolls_like(&format!("{lowest_first} output 1@3d4"), scores(&dice(3, 4), |roll| roll[2]));
    gives(&format!("{lowest_first} output 1@246 output 1@{{5, 2}}"), &[6, 5]);
}

#[test]
fn a_setting_holds_from_where_it_stands() {
    let source = r#"output 1@12 set "position order" to "lowest first" output 1@12
        set "position order" to "highest first" output 1@12"#;
    gives(source, &[1, 2, 1]);
}

#[test]
fn a_pool_is_shown_as_its_total() {
    rolls_like("output 3d4", scores(&dice(3, 4), total));
}
