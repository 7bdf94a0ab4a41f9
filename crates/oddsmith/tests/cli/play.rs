//! `oddsmith play`.

use serde_json::json;

use crate::run::{Run, run, run_with};

const POKER: &str = "play --file ../../examples/poker.dice";
/// Keep a d6, or swap it for another, which is worth 3.5.
const SWAP: &str = r#"function: swap {
    FACE: roll d6
    MOVE: choose one of {"keep", "kick", "swap"}
    if MOVE = "swap" { result: roll d6 }
    result: FACE * (MOVE = "keep")
} output [swap]"#;

fn play(program: &str, options: &str, typed: &str) -> Run {
    let arguments = ["play", program].into_iter().chain(options.split_whitespace());
    run_with(&Vec::from_iter(arguments), typed)
}

/// The option that a `line` takes at a `choice`, if any.
fn taken(choice: &str, line: &str) -> serde_json::Value {
    let program = format!("function: game {{ X: choose {choice} result: 1 }} output [game]");
    play(&program, "--format json", line).json()["events"][0]["value"].clone()
}

#[test]
fn each_example_can_be_watched() {
    insta::glob!("../../../../examples", "*.dice", |path| {
        // A whole game of Yahtzee takes too long to solve in a test.
        let search = if path.ends_with("solitaire.dice") { "--search=20" } else { "--threads=1" };
        let run = run_with(
            &["play", "--watch", "--seed=1", search, "--file", path.to_str().unwrap()],
            "",
        );
        assert_eq!(run.code, 0, "{run:?}");
        insta::assert_snapshot!(run.out);
    });
}

#[test]
fn json_has_the_keys_that_scripts_depend_on() {
    let game = play(SWAP, "--seed 1 --format json", "kick\n").json();
    let face = game["events"][0]["value"].as_f64().unwrap();
    let events = json!([
        {"line": 2, "kind": "roll", "name": "FACE", "value": face as i64},
        {"line": 3, "kind": "choice", "name": "MOVE", "value": "kick", "player": "first"},
    ]);
    assert_eq!((&game["seed"], &game["result"]), (&json!("1"), &json!(0)));
    assert_eq!((&game["finished"], &game["events"]), (&json!(true), &events));
    assert_eq!(game["mistakes"][0]["cost"], face.max(3.5));
}

#[test]
fn an_answer_is_an_option_its_beginning_or_its_members() {
    let names = r#"one of {"hit", "hold", "hold on", "quit", "Stand"}"#;
    for (line, option) in [("hi", "hit"), ("hold", "hold"), (" STA\r", "Stand"), ("quit", "quit")] {
        assert_eq!(taken(names, line), option, "{line}");
    }
    for line in ["6 6 4", "4,6,6", "664", "{6, 6, 4}"] {
        assert_eq!(taken("some of {6, 6, 4, 3}", line), json!([6, 6, 4]), "{line}");
    }
    assert_eq!(taken("some of {6, 6, 4, 3}", "none"), json!([]));
    assert_eq!(taken("some of {12, 2, 1}", "12"), json!([12]));
    for (choice, line) in
        [(names, "h"), (names, ""), ("one of {10, 20}", "1"), ("some of {6, 4}", "66")]
    {
        assert_eq!(taken(choice, line), json!(null), "{line}");
    }
}

#[test]
fn wrong_answers_hints_and_moves_that_are_taken_back_change_nothing() {
    let game = |typed: &[u8]| {
        let run = run("play --file ../../examples/hold_or_roll.dice --seed 4 --format json", typed);
        (run.code, run.json())
    };
    let plain = game(b"roll\nhold\n");
    assert_eq!(plain.1["finished"], true);
    assert_eq!(game(b"u\nzz\n\xff\n?\nr\nu\n\nr\n?\nh\n"), plain);
}

#[test]
fn leaving_is_clean() {
    for typed in ["q\n", ""] {
        let run = play(SWAP, "--seed 1 --format json", typed);
        assert_eq!((run.code, &run.json()["finished"]), (0, &json!(false)));
    }
}

#[test]
fn a_game_starts_without_its_solution() {
    // Its second choice has more situations than the memory holds.
    let program = r#"function: vast {
        A: choose one of {1, 2}
        B: roll d9999  C: roll d9999  D: choose one of {1, 2}
        result: A * B * D > C
    } output [vast]"#;
    let run = play(program, "--seed 1 --time-limit 0.5", "1\n?\n2\n");
    assert!(run.code == 0 && run.out.contains("Result"), "{run:?}");
    assert!(run.err.contains("there is no hint") && run.err.contains("--search"), "{run:?}");
}

#[test]
fn the_ending_tells_the_secrets_and_what_a_mistake_cost() {
    // To call a bet with the lowest card loses 2, where folding loses 1.
    let game = |seed: u32| run(&format!("{POKER} --seed {seed}"), "check\ncall\n").out;
    let is_it = |out: &String| out.contains("ANNS: 1.") && out.contains("REPLY: bet.");
    let out = (0..100).map(game).find(is_it).unwrap();
    let (before, after) = out.split_once("Result").unwrap();
    assert!(!before.contains("BOBS") && after.contains("BOBS was"), "{out}");
    assert!(after.contains("You lose 2.") && after.contains("You gave away 1.00 "), "{out}");
}

#[test]
fn what_cannot_be_played_says_why() {
    run(&format!("{POKER} --as carl"), "").assert_refused(1, r#"seats "ann" and "bob""#);
    run(&format!("{POKER} --search 10"), "").assert_refused(1, "has secrets");
    run(&format!("{POKER} --as bob --watch"), "").assert_refused(2, "--watch");
    play(r#"output d4 named "a""#, "--label b", "").assert_refused(1, r#"has "a""#);
    for endless in [
        "N: 0 while 1 { N: N + roll d6 } output N",
        "function: game { while 1 { X: choose one of {1, 2} } result: 1 } output [game]",
    ] {
        for options in ["--watch", "--watch --search 5"] {
            let run = play(endless, options, "");
            assert!(run.code == 1 && run.err.contains("a way out"), "{run:?}");
        }
    }
}

#[test]
fn a_label_picks_the_output() {
    let run = play(r#"output d1 named "a" output 2d1 named "b""#, "--label b --format json", "");
    assert_eq!(run.json()["result"], 2);
}

#[test]
fn a_name_stays_text() {
    let program = "function: f { X: choose one of {\"a\u{202e}b\", \"c\"} result: 1 } output [f]";
    let run = play(program, "", "zz\n?\na\n");
    assert!(!run.out.contains('\u{202e}') && !run.err.contains('\u{202e}'), "{run:?}");
}
