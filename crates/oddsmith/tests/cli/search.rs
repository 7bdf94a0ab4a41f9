//! `oddsmith odds --simulate --search`.

use crate::run::{odds, run};

const HOLD_OR_ROLL: &str = include_str!("../../../../examples/hold_or_roll.dice");

#[test]
fn it_says_what_it_is() {
    let options = "--simulate 20 --search 50 --seed 1";
    assert!(odds(HOLD_OR_ROLL, options).out.contains("50 playouts a choice, which may be worse"));
    assert_eq!(
        odds(HOLD_OR_ROLL, &format!("{options} --format json")).json()["outputs"][0]["search"],
        50
    );
}

#[test]
fn threads_change_no_count() {
    let on = |threads| {
        odds(HOLD_OR_ROLL, &format!("--simulate 300 --search 30 --seed 1 --threads {threads}")).out
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn each_player_plays_for_their_own() {
    // With the last of ten matches, whoever leaves a multiple of 4 wins.
    let nim = r#"function: nim {
        players {"ann", "bob"}  LEFT: 10
        while 1 { loop WHO over {"ann", "bob"} {
            TAKEN: choose one of {1..min(3, LEFT)} as WHO
            LEFT: LEFT - TAKEN
            if LEFT = 0 { result: WHO }
        } }
    } output [nim]"#;
    // The third would rather have 2 than 1, so the first had better not leave it to them.
    let three = r#"function: three {
        players {"a", "b", "c"}
        A: choose one of {0, 1} as "a"  if A { result: (a: 1, b: 1, c: 1) }
        C: choose one of {0, 1} as "c"  if C { result: (a: 5, b: 0, c: 1) }
        result: (a: 0, b: 0, c: 2)
    } output [three] = (a: 1, b: 1, c: 1)"#;
    for (program, winner) in [
        (nim, "ann".into()),
        (&nim.replace("10", "8"), "bob".into()),
        (three, serde_json::json!(1)),
    ] {
        let all = odds(program, "--simulate 20 --search 2000 --seed 1 --format json").json();
        let first = &all["outputs"][0]["distribution"][0];
        assert_eq!((&first["value"], &first["count"]), (&winner, &20.into()), "{program}");
    }
}

#[test]
fn it_is_suggested_and_never_taken() {
    let skirmish = "odds --file ../../bench/search/skirmish_large.dice";
    let refused = run(&format!("{skirmish} --time-limit 0.3"), "");
    assert!(
        refused.code != 0 && refused.out.is_empty() && refused.err.contains("--search"),
        "{refused:?}"
    );
    assert_eq!(run(&format!("{skirmish} --simulate 2 --search 5"), "").code, 0);
}

#[test]
fn what_it_cannot_do_is_refused() {
    run("odds - --search 10", HOLD_OR_ROLL).assert_refused(2, "--simulate");
    run("odds - --simulate 9 --search 0", HOLD_OR_ROLL).assert_refused(2, "--search");
    run("odds - --simulate 9 --search 9 --choices", HOLD_OR_ROLL).assert_refused(2, "--choices");
    run("odds --file ../../examples/poker.dice --simulate 9 --search 9", "")
        .assert_refused(1, "has secrets");
}
