//! Steps, `break`, the moves that a choice allows, and functions that should have been steps.

use oddsmith_lang::{Method, Program, Severity};

use crate::expect::{comes_to, failure, gives, has_mean, rolls_like, said_and_mean};

#[test]
fn only_parameters_and_loop_variables_are_a_steps_own() {
    let step = "step: f N { N: N + 1 loop I over {1..N} { T: T + I } NEW: N }";
    gives(
        &format!("{step} N: 7 I: 8 T: 0 [f 2] output N output I output T output NEW"),
        &[7, 8, 6, 3],
    );
    gives(
        "function: peek { result: N } step: f N { result: [peek] } N: 1 output [f 2] + 10 * [peek]",
        &[12],
    );
    gives(
        "step: inner { N: N + 1 } step: outer N { [inner] result: N } N: 1 output [outer 5] output N",
        &[6, 1],
    );
}

#[test]
fn an_expression_is_worked_out_from_left_to_right() {
    let next = "step: next { X: X + 1 result: X } X: 1";
    gives(&format!("{next} output X + 10 * [next] + 100 * X"), &[221]);
    gives(&format!("{next} output {{X, [next], X}} = {{1, 2, 2}}"), &[1]);
    gives(&format!("{next} T: {{0, 0}} X@T: [next] output 1@T"), &[2]);
}

#[test]
fn a_steps_rolls_are_its_callers_and_dice_stay_dice() {
    rolls_like("step: twice D { result: (roll D) + (roll D) } output [twice d2]", [2, 3, 3, 4]);
    rolls_like(
        "DECK: {1, 2} step: card { result: draw from DECK } output [card] - [card]",
        [-1, 1],
    );
    rolls_like("step: f { if roll d2 = 1 { result: 5 } } output [f]", [0, 5]);
}

#[test]
fn break_leaves_the_innermost_loop() {
    gives(
        "T: 0 loop I over {1..3} { loop J over {1..3} { if J > I { break } T: T + 1 } } output T",
        &[6],
    );
    rolls_like("loop I over {1..3} { if roll d2 = 1 { break } } output I", [1, 1, 2, 3]);
    rolls_like("while 1 { X: roll d4 if X > 1 { break } } output X", [2, 3, 4]);
    let mistake =
        failure("loop I over {1..3} { output I if roll d2 = 1 { break } }", Method::Rounded);
    assert!(mistake.unwrap().message().contains("a roll decides on"));
}

#[test]
fn a_choice_in_a_step_plays_for_the_game() {
    let pick = "pick { M: choose one of {1, 2} AIM result: M } function: game { result: 0 - (roll [pick]) } output [game]";
    gives(&format!("step: {}", pick.replace("AIM", "")), &[-1]);
    gives(&format!("function: {}", pick.replace("AIM", "to maximise")), &[-2]);
    // The second pick knows the roll, and the first doesn't.
    let guess = "step: guess { M: choose one of {1, 2} result: M } function: game";
    has_mean(&format!("{guess} {{ result: [guess] = (roll d2) }} output [game]"), "1/2");
    has_mean(&format!("{guess} {{ result: (roll d2) = [guess] }} output [game]"), "1/1");
}

#[test]
fn only_legal_moves_are_offered() {
    let best = |choice: &str| {
        format!("function: game {{ X: 9 F: roll d3 X: choose {choice} result: X }} output [game]")
    };
    rolls_like(&best("one of {1..3} where X != F"), [3, 3, 2]);
    rolls_like(&best("one of {1..3} where X < F otherwise X"), [9, 1, 2]);
    rolls_like(&best("at least F of {1, 2} otherwise 7 to minimise"), [1, 3, 7]);
    rolls_like(&best("some of {1, 2, 4} where #X = F to minimize"), [1, 3, 7]);
    rolls_like(&best("one of {2..F} otherwise -1"), [-1, 2, 3]);
}

#[test]
fn an_option_may_go_straight_to_a_piece() {
    let game =
        "function: game { S: {0, 0} I: roll d2 I@S: choose one of {1, 2} result: 1@S - 2@S }";
    rolls_like(&format!("{game} output [game]"), [2, -1]);
    gives(
        "function: game { H: (hp: 4) H.hp: choose one of {H.hp, 2} result: H.hp } output [game]",
        &[4],
    );
}

#[test]
fn a_game_starts_from_the_runs_that_given_passes() {
    let game = "function: game { X: roll d4 given X > 2 M: choose one of {0, 1} if M { result: 3.5 } result: X } output [game]";
    comes_to(game, &[("3.5", 1), ("4", 1)]);
    let late = failure(&game.replace("if M {", "given X > 3 if M {"), Method::Rounded).unwrap();
    assert!(late.help().unwrap().contains("where"), "{late}");
}

#[test]
fn a_function_whose_changes_would_be_lost_is_refused() {
    let (card, hurt) = (
        "DECK: {1..3} function: card { result: draw from DECK }",
        "HP: 9 function: hurt { HP: HP - roll d2 result: HP }",
    );
    for lost in [
        format!("{card} A: roll [card] output A + (roll [card])"),
        format!("{card} function: outer {{ result: [card] }} A: roll [outer] + 1 output A + #DECK"),
        format!(
            "{hurt} function: game {{ loop I over {{1, 2}} {{ X: roll [hurt] }} result: X }} output [game]"
        ),
        "H: (hp: 9) function: hurt { H.hp: 0 result: 1 } output [hurt]".to_owned(),
    ] {
        assert!(Program::parse(&lost).unwrap_err().help().unwrap().contains("step:"), "{lost}");
    }
    for (sound, mean) in [
        (format!("{card} output [card] output #DECK"), 2.0),
        (format!("{card} A: roll [card] DECK: {{1..3}} output A + (roll [card])"), 4.0),
        (format!("{hurt} output [hurt] output HP"), 7.5),
        (format!("{hurt} output HP - (roll [hurt])"), 1.5),
        ("D: d3 function: f { D: roll D result: D - D } output (roll [f]) + (roll D)".to_owned(), 2.0),
        ("N: 0 function: f { N: N + 1 if roll d1 { result: [g] } } function: g { result: N } output [f]".to_owned(), 1.0),
    ] {
        assert_eq!(said_and_mean(Program::parse(&sound)), (Vec::new(), Some(mean)), "{sound}");
    }
    let (said, mean) = said_and_mean(Program::parse(
        "HP: 9 function: hurt N { HP: HP - N result: N } output [hurt 2]",
    ));
    assert_eq!((said[0].severity(), mean), (Severity::Warning, Some(2.0)));
}

#[test]
fn steps_that_would_be_too_long_written_out_are_refused() {
    let name = |level: usize| "x".repeat(level + 1);
    let steps = (0..40).map(|it| format!("step: {} {{ [{1}] [{1}] }}\n", name(it), name(it + 1)));
    let source = format!("{} step: {} {{ X: 1 }} [x] output X", String::from_iter(steps), name(40));
    assert_eq!(Program::parse(&source).unwrap_err().severity(), Severity::Limit);
}
