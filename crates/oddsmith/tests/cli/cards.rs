//! Strategy cards.

use crate::run::{odds, run};

const HOLD_OR_ROLL: &str = include_str!("../../../../examples/hold_or_roll.dice");
const BLACKJACK: &str = include_str!("../../../../examples/basic_strategy.dice");
/// Bet that a d4 and a d6 come to more than 5, or that they don't.
const BET: &str = r#"function: bet {
    SMALL: roll d4  LARGE: roll d6
    CALL: choose one of {"over", "under"}
    result: (SMALL + LARGE > 5) = (CALL = "over")
} output [bet]"#;

fn card(program: &str, options: &str) -> Vec<String> {
    odds(program, &format!("--view summary --choices {options}")).lines()
}

#[track_caller]
fn assert_has(lines: &[String], wanted: &[&str]) {
    assert!(lines.windows(wanted.len()).any(|it| it == wanted), "{}", lines.join("\n"));
}

#[test]
fn one_number_gives_ranges_as_far_as_any_play_goes() {
    // One more roll gains 20/6 and risks a sixth of the points.
    assert_has(&card(HOLD_OR_ROLL, ""), &["POINTS best", "2 to 19 roll", "20 or more hold"]);
    let all = odds(HOLD_OR_ROLL, "--choices --format json").json();
    let situations = all["choices"][0]["situations"].as_array().unwrap();
    assert_eq!(situations.len(), (2..=35).count());
    assert!(situations.iter().any(|it| it["variables"]["POINTS"] == 35 && it["visits"] == 0.0));
}

#[test]
fn blackjack_has_the_basic_strategy() {
    let stands = |total, is_soft, up| match (total, is_soft) {
        (12, false) => (4..=6).contains(&up),
        (13..=16, false) => up <= 6,
        (18, true) => up <= 8,
        _ => total >= if is_soft { 19 } else { 17 },
    };
    let lines = card(BLACKJACK, "");
    for (is_soft, lowest) in [(false, 4), (true, 12)] {
        let row = |total| {
            let cells = (2..=11).map(|up| if stands(total, is_soft, up) { " S" } else { " H" });
            format!("{total}{}", String::from_iter(cells))
        };
        let rows = Vec::from_iter((lowest..=21).map(row));
        assert_has(&lines, &Vec::from_iter(rows.iter().map(String::as_str)));
    }
    odds(BLACKJACK, "--choices --format svg").assert_draws(&["H: hit", "S: stand", "HAND.soft: 1"]);
}

#[test]
fn by_marks_what_it_leaves_out_and_says_what_that_loses() {
    // By the d6 alone, its 2, 3 and 4 are called wrongly 1, 2 and 1 times in 4: a sixth of all games.
    let lines = card(BET, "--by LARGE");
    assert!(lines.iter().any(|it| it.ends_with("that loses 0.17 of the mean.")), "{lines:?}");
    assert_has(&lines, &["1 under"]);
    assert_has(&lines, &["5 or more over"]);
    let choice = &odds(BET, "--by LARGE --format json").json()["choices"][0];
    assert!((choice["loss"].as_f64().unwrap() - 1.0 / 6.0).abs() < 1e-12, "{choice}");
    let situations = choice["situations"].as_array().unwrap();
    assert_eq!(situations.iter().filter(|it| it["marked"] == true).count(), 3);
    run("odds - --by SIDE", BET).assert_refused(2, "SMALL, LARGE");
}

#[test]
fn the_loss_of_a_card_is_that_of_playing_by_it() {
    let pig =
        include_str!("../../../../bench/games/pig_turns.dice").replace("GOAL: 100", "GOAL: 50");
    let all = odds(&pig, "--by POINTS --format json").json();
    let holds = all["choices"][0]["situations"].as_array().unwrap().iter();
    let holds =
        holds.filter(|it| it["best"] == "hold").map(|it| it["variables"]["POINTS"].to_string());
    let choice = pig.lines().find(|line| line.contains("choose")).unwrap();
    let rule = format!(
        r#"MOVE: "roll" if POINTS = {{{}}} {{ MOVE: "hold" }}"#,
        Vec::from_iter(holds).join(", ")
    );
    let by_rule = odds(&pig.replace(choice, &rule), "--format json").json();
    let [best, ruled] = [&all, &by_rule].map(|it| it["outputs"][0]["mean"].as_f64().unwrap());
    let loss = all["choices"][0]["loss"].as_f64().unwrap();
    assert!(loss > 0.0 && (ruled - best - loss).abs() < 1e-9, "{loss} from {best} to {ruled}");
}

#[test]
fn calls_share_a_card() {
    let program = r#"function: sure N:n { X: choose one of {"keep", "roll"} if X = "keep" { result: N } result: d10 }
        loop N over {1..60} { output [sure N] }"#;
    assert_has(&card(program, ""), &["N best", "1 to 5 roll", "6 or more keep"]);
}

#[test]
fn a_column_of_csv_holds_one_kind_of_value() {
    let program = "function: f { N: roll d6 FLAG: roll d{0..2} X: choose one of {0, 1}
        if FLAG { result: X * (N >= 4) } result: !X } output [f]";
    let csv = odds(program, "--choices --format csv").out;
    assert!(csv.lines().count() > 2 && !csv.contains(" or "), "{csv}");
}

#[test]
fn what_is_left_out_is_owned_up_to_and_csv_has_it() {
    let program = "function: f { A: roll d40 B: roll d40 C: roll d3 X: choose one of {0, 1}
        result: X = (A * B + C) % 2 } output [f]";
    assert!(card(program, "").iter().any(|it| it.ends_with("CSV and JSON have every situation.")));
    assert_eq!(odds(program, "--choices --format csv").out.lines().count(), 1 + 40 * 40 * 3);
}

#[test]
fn a_deck_is_written_by_its_counts() {
    let program = r#"function: f {
        DECK: {"land":9, "spell":9}  BURNT: draw from DECK
        CALL: choose one of {"land", "spell"}  result: CALL = draw from DECK
    } output [f]"#;
    assert_has(&card(program, ""), &[r#"{"land":9, "spell":8} land"#]);
}
