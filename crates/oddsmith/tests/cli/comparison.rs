//! An estimate beside the exact odds.

use crate::run::{Run, odds, run};

const FEW_ROLLS: &str = "--simulate 3 --seed 1";

fn compared(program: &str, options: &str) -> Run {
    odds(program, format!("{FEW_ROLLS} --compare {options}").trim_end())
}

#[test]
fn every_possible_value_is_listed_with_the_same_counts_as_without_comparing() {
    for program in ["d8", r#"d{"a", "b", "c", "d", 1, 2, 3, 4}"#, "(a: roll d2, b: roll d4)"] {
        let [alone, beside] = [
            odds(program, &format!("{FEW_ROLLS} --format json")),
            compared(program, "--format json"),
        ]
        .map(|run| run.json()["outputs"][0].clone());
        let entries = beside["distribution"].as_array().unwrap();
        assert!(entries.len() == 8 && entries.iter().all(|entry| entry["exact"] == 0.125));
        assert_eq!([&entries[1]["at_least_exact"], &entries[1]["at_most_exact"]], [0.875, 0.25]);
        let seen = entries.iter().filter(|entry| entry["count"] != 0);
        let counts = |entry: &serde_json::Value| {
            ["value", "count", "at_least_count"].map(|key| entry[key].clone())
        };
        assert!(seen.map(counts).eq(alone["distribution"].as_array().unwrap().iter().map(counts)));
    }
    let output = &compared("d1000", "--format json").json()["outputs"][0];
    assert!(output["min"] != 1 && output["max"] != 1000 && output["mean_exact"] == 500.5);
}

#[test]
fn a_listing_gains_a_column() {
    let lines = compared("d4", "--exact").lines();
    assert_eq!(lines[4], "value estimate count 95% interval exact fraction");
    assert!(
        lines[2].starts_with("exact: mean 2.50") && lines[5].ends_with("25.00% 1/4"),
        "{lines:?}"
    );
    assert!(compared("d4", "--view at-least --format markdown").out.contains("| 75.00% |"));
    let sheet = compared("d4", "--format csv --range 2..4").lines();
    assert!(sheet[0].ends_with("low,high,exact") && sheet[1].ends_with(",0.5"), "{sheet:?}");
    assert!(
        compared("30d6", "").lines().iter().any(|line| line.ends_with("each 0.00% each <0.01%"))
    );
}

#[test]
fn other_views_gain_a_row_or_a_line() {
    for (view, exact) in [
        ("summary", "d4, exact 2.50 1.12"),
        ("mean", "d4, exact 2.50"),
        ("at-most --transpose", "d4, exact 25.00% 50.00%"),
    ] {
        let lines = compared("d4", &format!("--view {view}")).lines();
        assert!(
            lines[lines.len() - 1].starts_with(exact)
                && lines[lines.len() - 2].starts_with("d4, estimate"),
            "{lines:?}"
        );
        assert!(
            compared("d4", &format!("--view {view} --format csv")).out.contains("\"d4, exact\"")
        );
        compared("d4", &format!("--view {view} --format svg"))
            .assert_draws(&["d4, estimate", "d4, exact"]);
    }
    compared("d8", "--format svg").assert_draws(&["d8, estimate", "d8, exact"]);
}

#[test]
fn the_estimate_is_still_shown_where_the_exact_odds_are_out_of_reach() {
    let stopped = run(&format!("odds - {FEW_ROLLS} --compare"), "d2; d1000000000000");
    assert!(
        stopped.code == 3
            && stopped.out.contains("beside the exact")
            && stopped.out.contains("not the exact"),
        "{stopped:?}"
    );
    run("odds d6 --compare", "").assert_refused(2, "--simulate");
}
