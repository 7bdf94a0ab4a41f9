//! The built-in functions.

use crate::brute_force::{count, dice, explosion, rolls, scores, total};
use crate::expect::{gives, rolls_like};

#[test]
fn absolute_drops_the_sign() {
    rolls_like("output [absolute d5 - 3]", [2, 1, 0, 1, 2]);
}

#[test]
fn highest_and_lowest_of_two_compare_totals() {
    let pairs = rolls(&[vec![2, 3, 3, 4], vec![1, 2, 3, 4]]);
    rolls_like("output [highest of 2d2 and d4]", pairs.iter().map(|pair| pair[0].max(pair[1])));
    rolls_like("output [lowest of 2d2 and d4]", pairs.iter().map(|pair| pair[0].min(pair[1])));
}

#[test]
fn contains_gives_one_however_many_match() {
    gives("output [{2, 2} contains 2] output [{2, 2} contains 4]", &[1, 0]);
    rolls_like("output [3d4 contains 2]", scores(&dice(3, 4), |roll| roll.contains(&2).into()));
}

#[test]
fn count_adds_the_matches_of_each_value() {
    gives("output [count {6, 6} in {6}] output [count {} in {6}]", &[2, 0]);
    let score = |roll: &[i64]| count(roll, |face| face == 3) + 2 * count(roll, |face| face == 4);
    rolls_like("output [count {3, 4, 4} in 3d4]", scores(&dice(3, 4), score));
}

#[test]
fn keeping_more_dice_than_there_are_keeps_all_and_fewer_than_one_none() {
    for end in ["highest", "lowest", "middle"] {
        rolls_like(&format!("output [{end} 5 of 2d3]"), scores(&dice(2, 3), total));
        gives(&format!("output [{end} 0 of 2d3] output [{end} -1 of 2d3]"), &[0, 0]);
    }
}

#[test]
fn highest_and_lowest_take_two_or_three_pools_together() {
    let (two, three) = ([dice(2, 3), dice(1, 5)], [dice(2, 3), dice(1, 5), dice(1, 2)]);
    rolls_like("output [highest 2 of 2d3 and d5]", scores(&two.concat(), |roll| total(&roll[..2])));
    let lowest = scores(&three.concat(), |roll| total(&roll[2..]));
    rolls_like("output [lowest 2 of 2d3 and d5 and d2]", lowest);
}

#[test]
fn middle_drops_the_odd_die_from_the_low_end() {
    rolls_like("output [middle 1 of 4d4]", scores(&dice(4, 4), |roll| roll[1]));
    rolls_like("output [middle 2 of 4d4]", scores(&dice(4, 4), |roll| roll[1] + roll[2]));
}

#[test]
fn maximum_is_the_largest_total_as_a_number() {
    gives("if [maximum of 3d6] = 18 { output 1 } output [maximum of d{}]", &[1, 0]);
}

#[test]
fn only_the_runs_that_keep_none_of_the_empty_die_count() {
    gives("output [highest 0 of d{}] output [highest d{0, 1} of d{}]", &[0, 0]);
}

#[test]
fn explode_rolls_the_whole_pool_again_on_its_largest_total() {
    let exploded = |throws: usize| {
        let rolls = rolls(&vec![vec![2, 3, 3, 4]; throws]);
        rolls.into_iter().map(|throws| total(explosion(&throws, |total| total == 4)))
    };
    rolls_like("output [explode 2d2]", exploded(3));
    rolls_like(r#"set "explode depth" to 1 output [explode 2d2]"#, exploded(2));
}

#[test]
fn sort_follows_the_position_order() {
    let sorted = "loop N over [sort {2, 3, 1}] { output N }";
    gives(sorted, &[3, 2, 1]);
    gives(&format!(r#"set "position order" to "lowest first" {sorted}"#), &[1, 2, 3]);
}

#[test]
fn reverse_turns_a_sequence_round_and_an_empty_one_into_zero() {
    gives("loop N over [reverse {2, 3, 1}] { output N } output [reverse {}]", &[1, 3, 2, 0]);
}

#[test]
fn the_yahtzee_built_ins_take_a_sequence_as_one_roll() {
    let source = "R: {5, 2, 9, 3, 2, 4, 9, 9, 5}
        output [largest set in R] output [longest straight in R] output [sets of 2 in R]";
    gives(source, &[3, 4, 2]);
}

#[test]
fn a_programs_own_function_wins_over_a_yahtzee_built_in() {
    gives("function: largest set in R:s { result: 99 } output [largest set in 5d6]", &[99]);
}
