//! Assigning to a member or a field, and what a field can hold.

use oddsmith_lang::Method;

use crate::expect::{
    comes_to, explanation, failure, gives, has_mean, is_refused, labels, rolls_like, situations,
};

#[test]
fn one_piece_changes_and_the_rest_stay() {
    gives("T: {1, 2, 3} U: T 2@T: 7 output 1@T output 2@T output 3@T output 2@U", &[1, 7, 3, 2]);
    rolls_like("T: {0, 0, 0} (roll d3)@T: 1 output 1@T + 2 * 2@T + 4 * 3@T", [1, 2, 4]);
    let party = "P: {(hp: 5, kit: (bag: {1, 2})), (hp: 6)} I: 1";
    gives(&format!("{party} I@P.hp: 0 (2@P).hp: 9 output P.hp + 0"), &[9]);
    comes_to(&format!("{party} 2@(I@P).kit.bag: 7 output (1@P).kit"), &[("(bag: {1, 7})", 1)]);
    comes_to("R: 0 R.hits: 2 R.inner.hits: 1 output R", &[("(hits: 2, inner: (hits: 1))", 1)]);
}

#[test]
fn a_long_sequence_changes_as_a_short_one_does() {
    for length in [3, 16, 17, 1000] {
        let source = format!(
            "T: {{0:{length}}} loop I over {{1..{length}}} {{ I@T: I@T + I }} output T + 0"
        );
        gives(&source, &[length * (length + 1) / 2]);
        is_refused(&format!("T: {{0:{length}}} (#T + 1)@T: 1 output T"), "there is no position");
    }
}

#[test]
fn what_a_long_loop_has_kept_outlives_what_it_has_let_go() {
    // Dice, a call and a copy each hold an old record, while thousands of others come and go.
    let source = "function: sum R { if R.n < 0 { result: [sum R] } result: R.n + R.bag }
        P: {(n: 0, bag: {1, 2}):20}
        loop I over {1..30000} {
          (I % 20 + 1)@P.n: I  1@(1@P).bag: I
          if I = 10000 { DIE: d{1@P} } if I = 15000 { SUM: [sum 1@P] } if I = 20000 { OLD: 1@P }
        }
        output DIE.n output SUM output OLD.n + OLD.bag output P.n + (1@P).bag";
    gives(source, &[10_000, 30_002, 40_002, (29_981..=30_000).sum::<i64>() + 30_002]);
}

#[test]
fn all_of_a_new_value_is_worked_out_before_any_is_assigned() {
    gives("T: {1, 2} 1@T: 3 T: {2@T, 1@T} output 10 * 1@T + 2@T", &[23]);
    gives("R: (a: 1, b: 2) R.a: 3 R: (b: R.a, a: R.b) output 10 * R.a + R.b", &[23]);
}

#[test]
fn a_field_keeps_a_sequence_of_any_length() {
    gives("R: (none: {}, one: {7}) output #R.none output #R.one output R.one = {7}", &[0, 1, 1]);
    comes_to(
        "H: (bag: {1, 1, 2}) X: draw from H.bag output H",
        &[("(bag: {1, 1})", 1), ("(bag: {1, 2})", 2)],
    );
    let hands = "P: {(bag: {1, 2}), (bag: {3, 4})} I: roll d2 X: draw from (I@P).bag";
    rolls_like(&format!("{hands} output (1@P).bag + (2@P).bag"), [9, 8, 7, 6]);
}

#[test]
fn what_has_no_place_is_refused() {
    is_refused("T: {1, 2} 0@T: 1 output T", "no position 0");
    is_refused("T: {1, 2} I: {1} I@T: 1 output T", "one member is assigned to at a time");
    is_refused("T: {1, 2} I: d2 I@T: 1 output T", "one member is assigned to at a time");
    is_refused("T: {1, 2} 1@T: {3, 4} output T", "a member is one value");
    is_refused("T: {1, 2} I: 1 I@T: I@T + d2 output T", "this is dice");
    is_refused("H: (mana: 1) H.manna: 2 output H", "no record has a field");
    is_refused("T: 12 1@T: 3 output T", "only a sequence has members");
    is_refused("T: 2d6 1@T: 3 output T", "dice have no pieces");
    is_refused("P: {(hp: 1), (hp: 2)} P.hp: 0 output P", "of several records");
}

#[test]
fn a_variable_has_no_pieces_until_it_has_a_value() {
    let start = "H: {(hp: 1, most: 5), (hp: 2, most: 5)} 1@H.hp: 3";
    for use_ in ["X: 1@H.hp", "X: 1@H.most", "X: #H", "X: 3@H", "2@H.hp: 4 X: 2@H.hp"] {
        for source in [
            format!("{use_} {start} output X"),
            format!("if roll d2 = 1 {{ {start} }} {use_} output X"),
            format!("function: f {{ {use_} result: X }} Y: [f] {start} output Y"),
            format!("function: f {{ {use_} result: X }} output [f] function: f {{ {start} }}"),
        ] {
            is_refused(&source, "`H` has no value");
        }
    }
}

#[test]
fn a_function_changes_a_copy_that_no_run_leaves_to_the_next() {
    let hurt = "H: (hp: 9) function: hurt N:n { H.hp: H.hp - N result: H.hp }";
    rolls_like(&format!("{hurt} output [hurt d3]"), [8, 7, 6]);
    gives("function: f T:s { 1@T: 5 result: T + 0 } T: {1, 2} output [f T] output T + 0", &[7, 3]);
}

#[test]
fn a_piece_may_be_a_score_as_a_variable_may() {
    let game = |start: &str, gain: &str, lead: &str| {
        let source = format!(
            "function: game {{ {start} loop I over {{1..20}} {{ P: choose one of {{1, 2}} F: roll d6 {gain} }}
             result: {lead} }} output [game]"
        );
        has_mean(&source, "70/1");
        situations(&explanation(&source))
    };
    let apart = game("A: 0 B: 0", "if P = 1 { A: A + F } else { B: B + F }", "A - B");
    assert_eq!(game("S: {0, 0}", "P@S: P@S + F", "1@S - 2@S"), apart);
    assert_eq!(game("S: {(won: 0), (won: 0)}", "P@S.won: P@S.won + F", "1@S.won - 2@S.won"), apart);
}

#[test]
fn digits_are_part_of_a_name_only_where_the_program_gives_it_a_value() {
    gives("P1: 3 P2: 4 function: f HP2 { result: HP2 * P1 } output [f P2]", &[12]);
    gives("function: f A B { result: A * B } X: 3 output [f X2]", &[6]);
    assert_eq!(labels(r#"P1: 3 output 1 named "[P1] [P2]""#), ["3 [P2]"]);
    assert!(failure("X: 3 output X2", Method::Rounded).is_some());
}
