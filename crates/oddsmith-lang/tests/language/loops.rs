//! `while`.

use oddsmith_dice::{Event, Unlimited, Weights};
use oddsmith_lang::{Method, Severity};

use crate::expect::{
    METHODS, Polls, assert_near, chance, comes_to, failure, gives, only_output, parse, solved,
};

const SIX: &str = "N: 1 while roll d6 != 6 { N: N + 1 }";

#[test]
fn a_loop_without_rolls_gives_a_plain_value() {
    gives(
        "function: log N:n { K: 0 while N > 1 { N: N / 2 K: K + 1 } result: K } output [log 5000]@{1..20}",
        &[12],
    );
    gives("N: 0 while N < 3000000 { N: N + 1 } output N", &[3_000_000]);
}

#[test]
fn a_game_that_comes_back_to_a_situation_has_fractions() {
    // The gambler's ruin: (1 - r^3) / (1 - r^7), with r = 2.
    let ruin = "X: 3 while X > 0 & X < 7 { X: X + roll d{-1:2, 1} } output X";
    comes_to(ruin, &[("0", 120), ("7", 7)]);
    assert!(matches!(only_output(ruin, Method::Exact).weights, Weights::Exact(_)));
}

#[test]
fn only_adding_makes_a_tally() {
    // One round and two are equally likely.
    for (step, once, twice) in
        [("N * 3", "3", "9"), ("N + N", "2", "4"), ("-3 - N", "-4", "1"), ("N + 1 + N", "3", "7")]
    {
        let source = format!("X: 0 N: 1 while X < 2 {{ X: X + roll d2 N: {step} }} output N");
        comes_to(&source, &[(once, 1), (twice, 1)]);
    }
}

#[test]
fn a_finite_game_lists_its_rarest_outcome() {
    let source = "A: 150 B: 150 while A > 0 & B > 0 { if roll d2 = 1 { A: A - 1 } else { B: B - 1 } } output A";
    let output = solved(source, Method::Rounded).outputs.remove(0);
    assert_eq!(output.cut, None);
    assert_near(chance(&output, 150), 0.5f64.powi(150));
}

#[test]
fn a_count_without_end_leaves_out_next_to_nothing_and_says_so() {
    let answer = solved(&format!("{SIX} output N output d2"), Method::Exact);
    let [count, coin] = &answer.outputs[..] else { panic!() };
    assert_near(count.summary().unwrap().mean, 6.0);
    assert_near(chance(count, 100), (5.0f64 / 6.0).powi(99) / 6.0);
    let left_out = (5.0f64 / 6.0).powi(*count.values.last().unwrap() as i32);
    assert!(left_out <= count.cut.unwrap() * 1.000_001 && count.cut.unwrap() < 1e-15);
    assert!(matches!(count.weights, Weights::Rounded(_)));
    assert!(matches!(coin.weights, Weights::Exact(_)) && coin.cut.is_none());
    assert_eq!(Vec::from_iter(answer.remarks.iter().map(|it| it.severity())), [Severity::Note]);
}

#[test]
fn a_count_that_is_never_read_or_only_compared_takes_no_fractions_away() {
    for (output, fraction) in [("N <= 2", "11/36"), ("roll d2", "1/2")] {
        let odds = only_output(&format!("{SIX} output {output}"), Method::Exact);
        assert_eq!(odds.chances(Event::Exactly).at(1).fraction().unwrap(), fraction);
    }
}

#[test]
fn what_is_left_out_is_counted_after_given_and_for_each_use() {
    let function = format!("function: six {{ {SIX} result: N }}");
    for (source, mean) in [
        (format!("{SIX} given N > 500 output N"), 506.0),
        (format!("function: f {{ {SIX} given N > 500 result: N }} output [f]"), 506.0),
        (format!("{function} X: roll [six] given X > 500 output X"), 506.0),
        (format!("{function} output 100d[six]"), 600.0),
    ] {
        let output = solved(&source, Method::Rounded).outputs.remove(0);
        assert_near(output.summary().unwrap().mean, mean);
        assert!(output.cut.unwrap() < 1e-15, "{source}");
    }
}

#[test]
fn situations_without_end_are_followed_as_far_as_they_matter() {
    // A walk that drifts down by 1/3 a step takes three steps for each that it has to fall.
    let walk = "X: 4 N: 0 while X > 0 { X: X + roll d{-1:2, 1} N: N + 1 } output N";
    assert_near(only_output(walk, Method::Rounded).summary().unwrap().mean, 12.0);
    let symbols = "R: 0 while roll d3 = 1 { R: R + (hits: 2) } output R.hits";
    assert_near(only_output(symbols, Method::Rounded).summary().unwrap().mean, 1.0);
}

#[test]
fn a_mean_that_rests_on_the_last_rounds_has_a_warning() {
    let warns = |source: &str| {
        let remarks = solved(source, Method::Rounded).remarks;
        remarks.iter().any(|it| it.severity() == Severity::Warning && it.message().contains("mean"))
    };
    assert!(warns("X: 1 while roll d2 = 1 { X: 2 * X } output X"));
    assert!(warns("X: 1 while roll d2 = 1 { X: 2 * X } output (stake: -X, coin: d2)"));
    assert!(!warns("X: 1 while roll d20 = 1 { X: 2 * X } output X"));
    assert!(!warns(&format!("{SIX} output N * N")));
}

#[test]
fn a_loop_that_may_never_end_is_an_error_with_its_variables() {
    for (source, variables) in [
        ("X: 5 N: 0 while X > 0 { N: N + 1 } output N", "X is 5"),
        ("X: 2 while X != 0 { X: 3 - X } output X", "X is "),
        (r#"K: roll d{"in", "out"} while K = "in" { X: roll d6 } output K"#, r#"K is "in""#),
    ] {
        for method in METHODS {
            let mistake = failure(source, method).unwrap();
            assert_eq!(mistake.severity(), Severity::Error, "{source}");
            assert!(
                mistake.message().contains(&format!("never ends once {variables}")),
                "{mistake}"
            );
        }
    }
}

#[test]
fn a_loop_that_grows_without_end_meets_a_limit() {
    for source in [
        "X: 1 while X != 0 { X: X + 1 } output X",
        "X: 1 while X != 0 { X: X + roll d2 } output X",
        "S: {1} while #S > 0 { S: {S, 1:100} } output #S",
    ] {
        let failure = parse(source).odds(Method::Rounded, &Unlimited::default()).failure.unwrap();
        assert_eq!(failure.severity(), Severity::Limit, "{source}: {failure}");
    }
}

#[test]
fn a_long_count_is_no_part_of_a_situation() {
    let source = "X: 30 N: 0 while X > 0 & X < 60 { X: X + roll d{-1, 1} N: N + 1 } output N";
    let answer = parse(source).odds(Method::Rounded, &Polls::default());
    assert_near(answer.outputs[0].summary().unwrap().mean, 900.0);
    assert!(answer.explanations.iter().any(|it| it.message().contains("over 61 situations")));
}
