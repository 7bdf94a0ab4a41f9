//! What is too large ends quickly and in order, and what is merely large is answered.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use oddsmith_dice::{Budget, Event, Stop};
use oddsmith_lang::{MOST_SOURCE_BYTES, Method, Severity};

use crate::expect::{
    METHODS, Polls, SIMULATED, answer, assert_near, failure, gives, only_output, parse, rolls_like,
};

#[track_caller]
fn assert_limit(source: &str, method: Method, mentions: &str) {
    let failure = failure(source, method).expect("a limit");
    assert_eq!(failure.severity(), Severity::Limit, "{failure}");
    assert!(failure.message().contains(mentions), "{failure}");
}

#[test]
fn a_program_may_be_a_million_bytes_and_no_more() {
    let longest = "7".to_owned() + &" ".repeat(MOST_SOURCE_BYTES - 1);
    gives(&longest, &[7]);
    assert_limit(&(longest + " "), Method::Rounded, "1,000,000 bytes");
}

#[test]
fn nesting_of_every_kind_is_limited() {
    for opener in ["(", "{", "[f ", "-", "!", "#", "d ", "if 1 {", "loop N over {1} {"] {
        assert_limit(&opener.repeat(50_000), Method::Rounded, "limit of 200");
    }
    gives(&format!("{}7{}", "(".repeat(150), ")".repeat(150)), &[7]);
}

#[test]
fn long_chains_are_not_nesting() {
    gives(&format!("0{}", " + 1".repeat(100_000)), &[100_000]);
    gives(&format!("{} {{ output 7 }}", "if 0 {} else ".repeat(10_000)), &[7]);
}

#[test]
fn endless_recursion_meets_the_limit_of_open_calls() {
    for call in ["[f N + 1]", "1 + [f N + d1]"] {
        let source = format!(
            r#"set "maximum function depth" to 1000000000
            function: f N:n {{ result: {call} }} output [f 0]"#
        );
        for method in METHODS {
            assert_limit(&source, method, "limit");
        }
    }
}

#[test]
fn recursion_may_go_thousands_of_calls_deep() {
    let source = r#"set "maximum function depth" to 9999
        function: f { result: 1 + [f] } output [f]"#;
    assert_eq!(only_output(source, Method::Rounded).values, [9999]);
}

#[test]
fn outcomes_members_and_sorted_dice_are_limited() {
    for (source, limit) in [
        ("d1000000000000", "10,000,000 outcomes"),
        ("1000000000d6", "10,000,000 outcomes"),
        ("#{1..1000000000000}", "10,000,000 members"),
        ("#{1:1000000000000}", "10,000,000 members"),
        ("2000000d6kh1", "1,000,000 dice"),
        ("loop N over {0..100000} { output N }", "100,000 outputs"),
    ] {
        assert_limit(source, Method::Rounded, limit);
    }
}

#[test]
fn a_die_too_large_to_list_can_still_be_rolled() {
    let source = "d1000000000000 > 250000000000";
    let mean = only_output(source, SIMULATED).summary().unwrap().mean;
    assert!((mean - 0.75).abs() < 0.05, "{mean}");
}

#[test]
fn a_simulated_recursion_costs_its_depth_and_not_the_square() {
    let source = r#"set "maximum function depth" to 999
        function: f N:n S:n { if N = 0 { result: 0 } result: 1 + [f N - 1 S + d1000000] }
        output [f 900 0]"#;
    let answer = parse(source).odds(Method::Simulated { rolls: 50, seed: 1 }, &Polls::default());
    assert_eq!((answer.failure, &answer.outputs[0].values), (None, &vec![900]));
}

#[test]
fn a_simulation_gives_up_on_a_result_that_is_too_rare() {
    let source = "function: f N:n { if N = 240 { result: 1 } result: d{} } output [f 40d6]";
    assert_limit(source, SIMULATED, "1,000,000 rolls in a row");
}

#[test]
fn outputs_finished_before_a_failure_are_kept() {
    let answer = answer("output 1 output d1000000000000 output 2", Method::Exact);
    assert_eq!((answer.outputs.len(), answer.failure.is_some()), (1, true));
}

#[test]
fn overflow_is_an_error_by_every_method() {
    for source in
        ["2^62 + 2^62", "d{2} * 2^62", "2d{2^62}", "-(-2^63)", "-2^63 / -1", "{2^62:2} + 0"]
    {
        for method in METHODS {
            let failure = failure(source, method).unwrap_or_else(|| panic!("{source}, {method:?}"));
            assert!(failure.message().contains("64 bits"), "{source}: {failure}");
        }
    }
}

#[test]
fn far_apart_outcomes_take_no_room_between_them() {
    rolls_like("2d{0, 10^15}", [0, 1, 1, 2].map(|count| count * 10i64.pow(15)));
}

#[test]
fn the_rarest_outcome_is_listed_though_it_underflows() {
    let odds = only_output("1000d6", Method::Rounded);
    assert_eq!(odds.values, Vec::from_iter(1000..=6000));
    assert_eq!(odds.chances(Event::Exactly).at(6000).probability(), 0.0);
}

#[test]
fn tiny_chances_keep_their_relative_accuracy() {
    // One way for all sixes, and 370 for one five among them: about 1e-288.
    let odds = only_output("370d6", Method::Rounded);
    for (value, ways) in [(2220, 1.0), (2219, 370.0)] {
        let ratio = odds.chances(Event::Exactly).at(value).probability() * 6f64.powi(370) / ways;
        assert!((ratio - 1.0).abs() < 1e-12, "{ratio}");
    }
}

#[test]
fn outcomes_that_underflow_are_scaled_up_rightly() {
    let source = "function: f N:n { if N >= 2999 { result: N } result: d{} } output [f 500d6]";
    let all_sixes = only_output(source, Method::Rounded).chances(Event::Exactly).at(3000);
    assert!((all_sixes.probability() - 1.0 / 501.0).abs() < 1e-12, "{all_sixes:?}");
}

struct Spent;

impl Budget for Spent {
    fn poll(&self) -> Result<(), Stop> {
        Err(Stop::Time)
    }
}

#[test]
fn every_kind_of_long_work_heeds_the_budget() {
    for source in [
        "loop A over {1..99999} { loop B over {1..99999} { C: A } }",
        "function: f { loop A over {1..99999} { loop B over {1..99999} { C: A } } result: C } [f]",
        "function: f R:s { N: 0 loop D over R { N: N * 3 + D } result: N } [f 30d30]",
        "9000d100",
        "9000d100kh4500",
        "[longest straight in 3000d3000]",
    ] {
        for method in
            [Method::Rounded, Method::Exact, Method::Simulated { rolls: 1 << 40, seed: 1 }]
        {
            let failure = parse(source).odds(method, &Spent).failure.map(|it| it.severity());
            assert_eq!(failure, Some(Severity::Stopped(Stop::Time)), "{source}, {method:?}");
        }
    }
}

#[test]
fn the_best_of_a_huge_pool_has_fractions_or_else_falls_back_to_floating_point() {
    for (source, has_fractions) in
        [("100000d6kh1", true), ("100000d6kh3", true), ("130000d6kh1", false)]
    {
        let answer = parse(source).odds(Method::Exact, &Polls::default());
        let summary = answer.outputs[0].summary().unwrap();
        assert_eq!(
            (summary.mean_fraction().is_some(), answer.remarks.is_empty()),
            (has_fractions, has_fractions)
        );
        assert_near(summary.mean, summary.max.quantity().unwrap());
    }
}

#[test]
fn a_product_with_too_many_outcomes_is_refused_before_they_are_kept() {
    /// Too few polls to keep ten million of them.
    #[derive(Default)]
    struct Hurried(AtomicU32);

    impl Budget for Hurried {
        fn poll(&self) -> Result<(), Stop> {
            if self.0.fetch_add(1, Relaxed) < 250 { Ok(()) } else { Err(Stop::Time) }
        }
    }

    let failure = parse("d10000 * d10000").odds(Method::Rounded, &Hurried::default()).failure;
    assert!(failure.unwrap().message().contains("10,000,000 outcomes"));
}

#[test]
fn a_loop_may_have_just_so_many_rounds() {
    let count = |rounds: u32| {
        failure(&format!("N: 0 while N < {rounds} {{ N: N + 1 }} output N"), Method::Rounded)
    };
    assert_eq!(count(10_000_000), None);
    assert_eq!(count(10_000_001).unwrap().severity(), Severity::Limit);
}
