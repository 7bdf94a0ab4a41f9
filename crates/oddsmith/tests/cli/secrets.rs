//! What is said of a game with secrets or players, in each format.

use serde_json::json;

use crate::run::{odds, run};

const POKER: &str = include_str!("../../../../examples/poker.dice");
const LIARS: &str = include_str!("../../../../bench/secrets/liars.dice");
const SIGHT: &str = "Best play, seeing all but ANNS and BOBS, unless shown";

#[test]
fn every_view_says_what_was_seen() {
    for view in ["normal", "at-least", "normal --transpose", "summary", "mean"] {
        for format in ["text", "markdown"] {
            let shown = odds(POKER, &format!("--view {view} --format {format}")).out;
            assert!(shown.contains(SIGHT) && shown.contains("An equilibrium"), "{shown}");
        }
        odds(POKER, &format!("--view {view} --format svg")).assert_draws(&[SIGHT]);
    }
    let two = format!(r#"{POKER} output d6 named "die""#);
    assert!(odds(&two, "--view summary").out.contains("unless shown (for Ann wins)\n"));
}

#[test]
fn json_has_the_gap_and_each_players_mean() {
    let output = &odds(POKER, "--exact --format json").json()["outputs"][0];
    assert_eq!((&output["gap"], &output["mean_fraction"]), (&json!(0.0), &json!("-1/18")));
    for (seat, (name, mean)) in [("ann", -1.0 / 18.0), ("bob", 1.0 / 18.0)].into_iter().enumerate()
    {
        assert_eq!(output["players"][seat]["name"], name);
        assert!((output["players"][seat]["mean"].as_f64().unwrap() - mean).abs() < 1e-15);
    }
    let plain = &odds("d6", "--format json").json()["outputs"][0];
    assert_eq!((plain.get("gap"), plain.get("players")), (None, None));
}

#[test]
fn a_mixed_play_gives_the_chance_of_each_option() {
    // In every equilibrium, Bob bluffs after a check with a third of his lowest cards.
    let all = odds(POKER, "--exact --choices --format json").json();
    let choice = all["choices"].as_array().unwrap().iter().find(|it| it["line"] == 15).unwrap();
    let seen = json!([{"name": "BOBS", "value": 1}, {"name": "OPENING", "value": "check"}]);
    let bluff =
        choice["situations"].as_array().unwrap().iter().find(|it| it["seen"] == seen).unwrap();
    assert_eq!((&choice["player"], &bluff["variables"]), (&json!("bob"), &json!({})));
    assert_eq!(
        bluff["mix"],
        json!([{"option": "check", "chance": 2.0 / 3.0}, {"option": "bet", "chance": 1.0 / 3.0}])
    );
    let csv = odds(POKER, "--exact --choices --format csv").out;
    assert!(
        csv.starts_with("call,line,choice,visits,rank,option,mean,player,seen,chance\n"),
        "{csv}"
    );
    assert!(csv.contains(r#",bob,"BOBS: 1, OPENING: check",0.333333"#), "{csv}");
}

#[test]
fn no_digit_of_a_mean_is_shown_that_the_gap_makes_unsure() {
    // With four sides the first player wins 1/16.
    let (options, truth) = ("--set SIDES=4 --view summary", 1.0 / 16.0);
    let shown = odds(LIARS, &format!("{options} --digits 9")).lines().pop().unwrap();
    let mean = shown.split(' ').find(|it| it.starts_with("0.06")).unwrap();
    assert!(mean.len() < 9 && mean == format!("{truth:.*}", mean.len() - 2), "{shown}");
}

#[test]
fn fractions_of_a_large_equilibrium_are_declined() {
    let declined = odds(LIARS, "--set SIDES=4 --exact --format json");
    assert!(declined.err.contains("too large for fractions"), "{declined:?}");
    assert_eq!(declined.json()["outputs"][0].get("mean_fraction"), None);
}

#[test]
fn a_game_that_is_too_large_says_what_made_it_so() {
    let wide = "function: game { secret N: roll d3000  TRIES: 0  while 1 {
        GUESS: choose one of {1..3000} to minimise  TRIES: TRIES + 1
        if GUESS = N { result: TRIES }  show GUESS < N } } output [game]";
    run("odds - --memory-limit 100MB", wide).assert_refused(3, "N takes 3,000 values, GUESS 3,000");
}
