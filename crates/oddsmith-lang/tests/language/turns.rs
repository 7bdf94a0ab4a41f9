//! A turn is worked out once for many states, however it is spelt.

use oddsmith_dice::Odds;
use oddsmith_lang::Method;

use crate::expect::{self, Polls, assert_near, chance, parse};

/// Yahtzee with four dice and nine boxes. The words that `PLAIN` lists stand for parts of its turn.
const GAME: &str = "
    function: drop X:n from S:s { R: {} loop Y over S { if Y != X { R: {R, Y} } } result: R }
    ALL: {1..9}
    function: game {
      OPEN: ALL  SCORE: 0  LEFT: 1  N: 4
      while #OPEN > 0 {
        FIRST
        DICE: roll each N d 6
        KEPT: choose some of DICE  BETWEEN
        DICE: [sort {KEPT, roll each (N - #KEPT)d6}]
        LIST
        BOX: choose one of BOXES
        CLOSE
        SCORE: SCORE + BOX * (DICE = BOX) + (BOX > 6) * [largest set in DICE]
      }
      result: SCORE
    }
    output [game]";
const PLAIN: [(&str, &str); 4] = [
    ("FIRST", ""),
    ("BETWEEN", ""),
    ("LIST", "BOXES: OPEN"),
    ("CLOSE", "OPEN: [OPEN without BOX]"),
];

/// The odds of the game with some `parts` of its own, its situations, and its work in polls.
fn solved(parts: &[(&str, &str)]) -> (Odds, u32, u32) {
    let fill = |source: String, (hole, part): &(&str, &str)| source.replace(hole, part);
    let (source, polls) =
        (parts.iter().chain(&PLAIN).fold(GAME.to_owned(), fill), Polls::default());
    let mut answer = parse(&source).odds(Method::Rounded, &polls);
    assert_eq!(answer.failure, None, "{parts:?}");
    let said = String::from_iter(answer.explanations.iter().map(|it| it.message()));
    (answer.outputs.remove(0), expect::situations(&said), polls.made())
}

#[test]
fn the_open_boxes_may_be_worked_out_in_any_way() {
    let by_loop = "BOXES: {} loop B over ALL { if OPEN = B { BOXES: {BOXES, B} } }";
    let by_ifs = String::from_iter(
        (1..=9).map(|it| format!("if OPEN = {it} {{ BOXES: {{BOXES, {it}}} }} ")),
    );
    let (plain, situations, work) = solved(&[]);
    assert_eq!(situations, 1 << 9);
    for parts in [
        &[("LIST", "BOXES: [OPEN without 0]")][..],
        &[("LIST", by_loop)],
        &[("LIST", &format!("BOXES: {{}} {by_ifs}"))],
        &[("FIRST", by_loop), ("LIST", "")],
        &[("CLOSE", "OPEN: [drop BOX from OPEN]")],
        &[("CLOSE", "OPEN: {} loop B over BOXES { if B != BOX { OPEN: {OPEN, B} } }")],
    ] {
        let (odds, own_situations, own_work) = solved(parts);
        assert_eq!((&odds.values, own_situations), (&plain.values, situations), "{parts:?}");
        plain.values.iter().for_each(|it| assert_near(chance(&odds, *it), chance(&plain, *it)));
        assert!(2 * own_work <= 3 * work, "{own_work} polls, beside {work}: {parts:?}");
    }
}

#[test]
fn a_turn_goes_on_while_its_dice_are_still_to_be_read() {
    for (parts, values) in [
        (("BETWEEN", "SCORE: SCORE - (#KEPT < 4)"), 1),
        (("BETWEEN", "if #KEPT = 0 & LEFT { LEFT: 0  KEPT: {6} }"), 2),
        (("CLOSE", "OPEN: [OPEN without BOX]  N: 4 - (1@DICE = 6)"), 2),
    ] {
        let (_, situations, _) = solved(&[parts]);
        assert!(situations <= values << 9, "{situations}: {parts:?}");
    }
}

#[test]
fn a_choice_before_the_dice_does_not_have_them_rolled_for_each_state() {
    let ((.., work), called) = (solved(&[]), "CALLED: choose one of OPEN");
    let (.., own_work) = solved(&[("FIRST", called), ("LIST", "BOXES: {CALLED}")]);
    assert!(own_work <= 3 * work, "{own_work} polls, beside {work}");
}
