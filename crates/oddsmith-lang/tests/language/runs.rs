//! `roll`, `roll each` and `given`.

use oddsmith_dice::{Unlimited, Weights};
use oddsmith_lang::Method;

use crate::expect::{
    METHODS, SIMULATED, assert_near, chance, explanation, failure, gives, only_output, outputs,
    parse, rolls_like,
};

#[test]
fn a_roll_is_one_outcome_however_often_it_is_read() {
    gives("X: roll d6 output X - X", &[0]);
    rolls_like("X: roll d3 output X * X", [1, 4, 9]);
    rolls_like("function: f { X: roll d3 result: X * X } output [f]", [1, 4, 9]);
}

#[test]
fn roll_takes_all_that_stands_to_its_right_and_roll_each_one_pool() {
    rolls_like("if roll d2 + d2 >= 4 { X: 1 } else { X: 0 } output X", [0, 0, 0, 1]);
    rolls_like("output roll each 2d2 >= 2", [0, 1, 1, 2]);
    rolls_like("output #roll each 3d2kh2", [2]);
}

#[test]
fn roll_each_is_in_the_position_order() {
    rolls_like("R: roll each 2d2 output 1@R", [1, 2, 2, 2]);
    rolls_like(
        r#"set "position order" to "lowest first" R: roll each 2d2 output 1@R"#,
        [1, 1, 1, 2],
    );
}

#[test]
fn roll_each_of_no_dice_is_no_dice() {
    gives("P: 0d6 output #roll each 0d6 output #roll each P output #P", &[0, 0, 1]);
    gives("N: 0 output #roll each (N d 6, 2d8) output #roll each N d 6!kh1", &[2, 0]);
    rolls_like("output #roll each (d3 - 1)d6", [0, 1, 2]);
}

#[test]
fn a_word_in_a_call_is_part_of_its_name() {
    gives(
        "function: roll N:n given K:n while { result: N + K } output [roll 4 given 3 while]",
        &[7],
    );
    rolls_like("function: f X { result: X * X } output [f (roll d2)]", [1, 4]);
    assert_eq!(only_output("ROLL: 2; ROLL d 1", Method::Exact).values, [2]);
}

#[test]
fn a_function_that_rolls_gives_one_die() {
    let pair = "function: pair { result: roll each 2d2 }";
    rolls_like(&format!("{pair} output 1@[pair]"), [2, 3, 3, 4]);
    rolls_like("function: f { X: roll d2 result: X d 2 } output [f]", [1, 1, 2, 2, 2, 3, 3, 4]);
    rolls_like("function: f { given 1 result: {1, 2} } output [f]", [3]);
}

#[test]
fn a_call_is_scaled_once_over_its_expansions() {
    rolls_like("function: f N:n { given roll d2 <= N result: N } output [f d2]", [1, 2, 2]);
}

#[test]
fn given_holds_for_every_later_output_and_no_earlier_one() {
    for method in METHODS {
        let all =
            outputs("X: roll d4 output X given X > 2 output X output X - 1 output d2", method);
        let values = Vec::from_iter(all.iter().map(|odds| &odds.values[..]));
        assert_eq!(values, [&[1, 2, 3, 4][..], &[3, 4], &[2, 3], &[1, 2]]);
        assert!(all.iter().all(|odds| odds.trials().is_none_or(|trials| trials == 2000)));
    }
}

#[test]
fn a_run_that_no_given_passes_is_an_error_only_outside_functions() {
    for method in METHODS {
        assert!(
            failure("X: roll d2 given X > 2 output X", method)
                .unwrap()
                .message()
                .contains("no run")
        );
        assert_eq!(
            only_output("function: f { given roll d2 > 2 result: 1 } output [f]", method).values,
            []
        );
    }
    rolls_like("X: roll d3 if X = 2 { Y: roll d{} } output X", [1, 3]);
}

#[test]
fn a_given_too_rare_for_floating_point_still_has_its_odds() {
    let odds = only_output("X: roll 500d6 given X <= 501 output X", Method::Rounded);
    assert_near(chance(&odds, 500), 1.0 / 501.0);
}

#[test]
fn one_simulated_run_feeds_all_the_outputs_that_share_its_rolls() {
    let all = outputs("X: roll d1000 output X output X + 1", SIMULATED);
    assert!(matches!(&all[0].weights, Weights::Sampled(counts) if counts.len() > 500));
    assert_eq!(all[0].weights, all[1].weights);
}

#[test]
fn a_simulation_starts_afresh_where_no_roll_is_read_again() {
    // Were they one run, one in 2^40 would pass.
    let all = outputs("loop N over {1..40} { X: roll d2 given X = 1 output X + N }", SIMULATED);
    assert_eq!(all[39].values, [41]);
}

#[test]
fn simulated_runs_dont_depend_on_the_number_of_threads() {
    let program = parse("R: (a: roll d50, b: roll d50) given R.a > 9 output R");
    let on = |threads| {
        program.odds(Method::Simulated { rolls: 50_000, seed: 3 }, &Unlimited { threads }).outputs
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn runs_that_agree_on_what_is_left_to_read_are_one() {
    let source =
        "HITS: 0 loop I over {1..100} { X: roll d20 if X > 15 { HITS: HITS + 1 } } output HITS";
    assert!(explanation(source).contains("Markov chain of 85 situations"));
    assert!(
        explanation(&source.replace("X > 15", "X > 15 & HITS < 100"))
            .contains("100 runs went on in each of 20 ways")
    );
    assert_near(only_output(source, Method::Rounded).summary().unwrap().mean, 25.0);
}

#[test]
fn a_large_pool_goes_through_the_planner() {
    let sixes = |source: &str| {
        assert!(explanation(source).contains("dynamic programming"), "{source}");
        assert_near(outputs(source, Method::Rounded).pop().unwrap().summary().unwrap().mean, 6.0);
    };
    sixes("R: roll each 60d10 output 1@R output {1..3}@R output R = 6");
    sixes("function: f { R: roll each 60d10 result: R = 6 } output [f]");
    sixes("function: sixes in R:s { result: R = 6 } R: roll each 60d10 output [sixes in R]");
    sixes("A: roll each 30d10 B: roll each 30d10 output (A = 6) + (B = 6)");
    sixes("R: roll each 30d10 X: roll (R = 1)d{0, 2} output X + (R = 6)");
    sixes(
        "function: f { while 1 { R: roll each 60d10 if roll d2 = 1 { result: R = 6 } } } output [f]",
    );
}

#[test]
fn a_loop_that_no_roll_steers_may_have_outputs() {
    for method in METHODS {
        let all = outputs("N: 1 while N < 3 { X: roll d2 output X * N N: N + 1 }", method);
        assert_eq!(Vec::from_iter(all.iter().map(|odds| &odds.values[..])), [[1, 2], [2, 4]]);
    }
}
