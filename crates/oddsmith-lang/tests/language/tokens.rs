//! Spaces, comments, names, and what word processors do to them.

use crate::brute_force::{dice, scores, total};
use crate::expect::{gives, labels, rolls_like};

#[test]
fn spaces_only_separate_tokens() {
    rolls_like("output 2 d\n4", scores(&dice(2, 4), total));
    rolls_like("X:2 Y:4 outputXdY", scores(&dice(2, 4), total));
    rolls_like("output[highest 1of 2d4]", scores(&dice(2, 4), |roll| roll[0]));
    rolls_like("output {1 . . 3}", 1..=3);
}

#[test]
fn a_comment_runs_from_one_backslash_to_the_next() {
    gives("output 1 \\ + 10 \n output \"5 \\ + 2", &[3]);
    gives(r"output 1 \\ + 2", &[3]);
}

#[test]
fn a_backslash_in_a_label_starts_no_comment() {
    assert_eq!(labels(r#"output 1 named "a\b" output 2 named "c\d""#), [r"a\b", r"c\d"]);
}

#[test]
fn a_variable_has_underscores_but_no_digits_that_it_was_not_assigned_with() {
    gives("_: 1 A_B: 2 output _ + A_B", &[3]);
    gives("function: f A B { result: A * B } D: 7 output [f D6]", &[42]);
}

#[test]
fn keywords_are_ordinary_words_in_a_functions_name() {
    let name = "if X loop over result output else set named to function";
    gives(&format!("function: {name} {{ result: X }} X: 4 output [{name}]"), &[4]);
}

#[test]
fn pasted_typography_reads_as_what_was_typed() {
    gives("\u{feff}output\u{a0}5 − 2\r\noutput 2 × 3 ÷ 2 ≥ 3\u{200b}", &[3, 1]);
    assert_eq!(labels("output 1 named “hit”"), ["hit"]);
}
