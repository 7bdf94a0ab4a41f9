//! `oddsmith odds --choices`, and following the best play with real dice.

use serde_json::json;

use crate::run::run;

/// Keep a d4, or swap it for another: 3 and 4 are kept, and the mean is 3.
const SWAP: &str = r#"function: swap FACE:n {
    MOVE: choose one of {"keep", "=<b>swap"}
    if MOVE = "keep" { result: FACE }
    result: roll d4
}"#;

fn shown(call: &str, options: &str) -> String {
    let run = run(&format!("odds - --choices {options}"), format!("{SWAP} output {call}"));
    assert_eq!((run.code, &*run.err), (0, ""));
    run.out
}

#[test]
fn json_has_the_keys_that_scripts_depend_on() {
    let all: serde_json::Value = shown("[swap 3]", "--format json").parse().unwrap();
    let options = json!([{"option": "keep", "mean": 3.0}, {"option": "=<b>swap", "mean": 2.5}]);
    let situation = json!({
        "variables": {"FACE": 3}, "visits": 1.0, "best": "keep", "mean": 3.0, "options": options,
    });
    let choice = json!({
        "call": "[swap 3]",
        "line": 2,
        "choice": r#"MOVE: choose one of {"keep", "=<b>swap"}"#,
        "complete": true,
        "situations": [situation],
    });
    assert_eq!(all["choices"], json!([choice]));
    assert_eq!(run("odds - --format json", format!("{SWAP} [swap 3]")).json().get("choices"), None);
}

#[test]
fn csv_has_a_row_for_each_situation() {
    let csv = shown("[swap d4]", "--format csv");
    assert!(csv.starts_with("call,line,choice,FACE,visits,rank,option,mean\n"), "{csv}");
    for end in [",1,0.25,1,'=<b>swap,2.5", ",2,0.25,1,'=<b>swap,2.5", ",3,0.25,1,keep,3.0"] {
        assert!(csv.lines().any(|row| row.ends_with(end)), "{end} in {csv}");
    }
    assert_eq!(csv.lines().count(), 5);
}

#[test]
fn an_option_stays_text() {
    assert!(shown("[swap d4]", "--format svg").contains("=&lt;b&gt;swap"));
    for format in ["svg", "markdown"] {
        assert!(!shown("[swap d4]", &format!("--format {format}")).contains("<b>"), "{format}");
    }
}

#[test]
fn a_roll_follows_the_best_play() {
    let rolls =
        run("roll - --times 200 --seed 1 --format json", format!("{SWAP} [swap d4]")).json();
    for roll in rolls["rolls"].as_array().unwrap() {
        let dice = roll["dice"].as_array().unwrap();
        assert_eq!(dice.len(), if dice[0]["face"].as_i64() < Some(3) { 2 } else { 1 }, "{roll}");
        assert_eq!(roll["value"], dice[dice.len() - 1]["face"]);
    }
}
