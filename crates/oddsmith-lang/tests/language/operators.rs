//! Each operator, on numbers, sequences, dice and the empty die.

use crate::brute_force::{dice, rolls, scores, total};
use crate::expect::{gives, rolls_like};

#[track_caller]
fn evaluate_to(cases: &[(&str, i64)]) {
    for (expression, number) in cases {
        gives(&format!("output {expression}"), &[*number]);
    }
}

#[test]
fn operators_bind_from_prefixes_down_to_logic() {
    evaluate_to(&[("-2^2", 4), ("#30d1", 2), ("2@3d1", 1), ("2^2@{1, 3}", 8), ("2*3^2", 18)]);
    evaluate_to(&[("1+2*3", 7), ("3 = 1+2", 1), ("2 & 3 = 3", 1), ("!0+1", 2)]);
}

#[test]
fn every_binary_operator_groups_from_the_left() {
    evaluate_to(&[("2^3^2", 64), ("8/4/2", 1), ("8-4-2", 2), ("3>2>1", 0), ("1|0&0", 0)]);
}

#[test]
fn powers_are_cut_toward_zero() {
    evaluate_to(&[("2^-1", 0), ("(-1)^-1", -1), ("(-1)^-2", 1), ("1^-5", 1), ("0^0", 1)]);
}

#[test]
fn division_is_cut_toward_zero_and_by_zero_gives_zero() {
    evaluate_to(&[("7/2", 3), ("-7/2", -3), ("7/-2", -3), ("7/0", 0)]);
    rolls_like("output 6 / d{0, 4}", [0, 1]);
}

#[test]
fn comparisons_and_logic_give_one_or_zero() {
    evaluate_to(&[("2<2", 0), ("2<=2", 1), ("2>2", 0), ("2>=2", 1), ("2=2", 1), ("2!=2", 0)]);
    evaluate_to(&[("5&-3", 1), ("5&0", 0), ("0|-3", 1), ("0|0", 0), ("!7", 0)]);
}

#[test]
fn values_use_all_sixty_four_bits() {
    evaluate_to(&[("9223372036854775807", i64::MAX), ("-9223372036854775807 - 1", i64::MIN)]);
    rolls_like("output d2 * 2^61", [1 << 61, 1 << 62]);
}

#[test]
fn arithmetic_and_logic_sum_a_sequence_first() {
    evaluate_to(&[("{1, 2} * {3, 4}", 21), ("-{1, 2}", -3), ("!{1, -1}", 1), ("{1, -1} | 0", 0)]);
}

#[test]
fn a_prefix_plus_changes_nothing() {
    evaluate_to(&[("#+{4, 5, 6}", 3), ("#+(3d6)", 3)]);
}

#[test]
fn a_prefix_minus_negates_each_die_and_keeps_the_pool() {
    rolls_like("output 1@-(3d4)", scores(&dice(3, 4), |roll| -roll[2]));
}

#[test]
fn dice_on_both_sides_give_every_pair_of_outcomes() {
    type Operator = fn(i64, i64) -> i64;
    let operators: [(&str, Operator); 7] = [
        ("-", |a, b| a - b),
        ("*", |a, b| a * b),
        ("/", |a, b| a.checked_div(b).unwrap_or(0)),
        ("^", |a, b| a.pow(b as u32)),
        ("<=", |a, b| (a <= b).into()),
        ("&", |a, b| (a != 0 && b != 0).into()),
        ("|", |a, b| (a != 0 || b != 0).into()),
    ];
    let pairs = rolls(&[vec![-3, 0, 2, 2], vec![0, 1, 2]]);
    for (sign, operator) in operators {
        let source = format!("output d{{-3, 0, 2, 2}} {sign} d{{0..2}}");
        rolls_like(&source, pairs.iter().map(|pair| operator(pair[0], pair[1])));
    }
}

#[test]
fn a_sequence_against_a_number_counts_the_members_that_pass() {
    evaluate_to(&[("{1, 5, 6} >= 5", 2), ("5 > {1, 5, 6}", 1), ("{2, 2, 3} != 3", 2)]);
}

#[test]
fn two_sequences_compare_as_words_do() {
    evaluate_to(&[
        ("{1, 9} < {2}", 1),
        ("{1} < {1, 0}", 1),
        ("{1, 2} = {2, 1}", 0),
        ("{} = {}", 1),
    ]);
}

#[test]
fn a_sequence_against_a_die_is_summed() {
    rolls_like("output {1, 2} >= d4", [1, 1, 1, 0]);
    rolls_like("output d4 <= {1, 2}", [1, 1, 1, 0]);
}

#[test]
fn the_right_of_d_gives_the_faces() {
    rolls_like("output d3", 1..=3);
    rolls_like("output d-3", -3..=-1);
    rolls_like("output d0", [0]);
    rolls_like("output d{5, 5, 7}", [5, 5, 7]);
    rolls_like("output 2d(2d2)", scores(&dice(4, 2), total));
}

#[test]
fn one_roll_of_a_pool_stays_that_pool() {
    evaluate_to(&[("#d(3d6)", 3), ("#(1d(3d6))", 3), ("#(2d(3d6))", 2)]);
}

#[test]
fn the_left_of_d_gives_the_number_of_dice() {
    rolls_like("output {1, 1}d3", scores(&dice(2, 3), total));
    rolls_like("output -2d3", scores(&dice(2, 3), |roll| -total(roll)));
    evaluate_to(&[("0d6", 0), ("#(0d6)", 1), ("#(-2d6)", 2)]);
}

#[test]
fn a_die_on_the_left_of_d_rolls_that_many_as_one_die() {
    let throws = rolls(&[vec![1, 2], vec![1, 2, 3], vec![1, 2, 3]]);
    rolls_like("output d2d3", throws.iter().map(|roll| total(&roll[1..=roll[0] as usize])));
    evaluate_to(&[("#(d2d3)", 1)]);
}

#[test]
fn at_picks_from_a_sequence_in_written_order() {
    evaluate_to(&[("1@{4, 9}", 4), ("{2, 2, 1}@{4, 9}", 22), ("{0, 3, -1}@{4, 9}", 0)]);
}

#[test]
fn at_picks_from_one_sorted_roll_of_a_pool() {
    rolls_like("output {1, 3, 3, 9}@3d4", scores(&dice(3, 4), |roll| roll[0] + 2 * roll[2]));
}

#[test]
fn at_picks_a_digit_with_the_numbers_sign() {
    evaluate_to(&[("1@246", 2), ("3@-246", -6), ("4@246", 0), ("{1, 2}@246", 6)]);
}

#[test]
fn hash_counts_members_dice_or_digits() {
    evaluate_to(&[("#{7, 7}", 2), ("#{}", 0), ("#(4d6)", 4), ("#d6", 1), ("#-120", 3), ("#0", 1)]);
}

#[test]
fn the_empty_die_counts_as_zero_on_one_side_of_plus_minus_and_or() {
    evaluate_to(&[("d{} + 3", 3), ("d{} - 3", -3), ("3 - d{}", 3), ("d{} | 3", 1)]);
    evaluate_to(&[("d{} + {1, 2}", 3), ("#(d{} + 3d6)", 3)]);
}

#[test]
fn every_other_operation_on_the_empty_die_is_empty() {
    for expression in ["d{} + d{}", "d{} * 2", "2 / d{}", "d{} ^ 2", "d{} = 0", "1 & d{}"] {
        rolls_like(&format!("output {expression}"), []);
    }
    for expression in ["-d{}", "!d{}", "3d{}", "d{}d6", "1@d{}"] {
        rolls_like(&format!("output {expression}"), []);
    }
}

#[test]
fn a_pool_of_empty_dice_has_no_dice() {
    evaluate_to(&[("#d{}", 0), ("#(4d{})", 0), ("#(d2d{})", 1)]);
}
