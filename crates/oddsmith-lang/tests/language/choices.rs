//! `choose`: the options, the best play, and how it is listed.

use oddsmith_dice::Unlimited;
use oddsmith_dice::choice::{Advice, Choice};
use oddsmith_lang::{Method, Question};

use crate::expect::{
    METHODS, Polls, SIMULATED, assert_near, chance, comes_to, explanation, failure, gives,
    only_output, parse, situations, solved,
};

fn with_choices(method: Method) -> Question {
    Question { lists_choices: true, ..method.into() }
}

fn choices(source: &str, method: Method) -> Vec<Choice> {
    let answer = parse(source).odds(with_choices(method), &Unlimited::default());
    assert_eq!(answer.failure, None, "{source}");
    answer.choices
}

/// Those of a function's first choice, where all are worth the same.
fn options(choice: &str) -> String {
    let choices =
        choices(&format!("function: f {{ X: choose {choice} result: 0 }} [f]"), Method::Rounded);
    Vec::from_iter(choices[0].situations[0].options.iter().map(|(option, _)| option.to_string()))
        .join(" ")
}

fn mean(source: &str) -> f64 {
    only_output(source, Method::Rounded).summary().unwrap().mean
}

#[test]
fn each_option_comes_once_the_smaller_and_the_earlier_first() {
    assert_eq!(options(r#"one of {3, "a", 3, 1}"#), "3 a 1");
    assert_eq!(options("one of 7"), "7");
    assert_eq!(options("some of {1, 2, 1}"), "{} {1} {2} {1, 2} {1, 1} {2, 1} {1, 2, 1}");
    assert_eq!(options("2 of {5, 5, 4}"), "{5, 5} {5, 4}");
    assert_eq!(options("up to 1 of {5, 4}"), "{} {5} {4}");
    assert_eq!(options("up to 9 of {}"), "{}");
}

#[test]
fn a_player_knows_what_has_been_rolled_and_nothing_else() {
    let bet = "BET: choose one of {1, 2}";
    gives(&format!("function: f COIN:n {{ {bet} result: BET = COIN }} [f d2]"), &[1]);
    comes_to(
        &format!("function: f COIN:d {{ {bet} result: BET = roll COIN }} [f d2]"),
        &[("0", 1), ("1", 1)],
    );
}

#[test]
fn a_choice_is_for_the_result_of_its_own_function() {
    let source = "function: pick { X: choose one of {1, 2} to maximise result: X }
        function: f { Y: choose one of {10, 20} to minimize result: Y - roll [pick] } [f]";
    gives(source, &[8]);
}

#[test]
fn of_a_record_the_first_field_counts() {
    let source =
        "function: f { X: choose one of {1, 2} result: (score: X - 2, cost: 9 - 4 * X) } [f]";
    comes_to(source, &[("(score: 0, cost: 1)", 1)]);
}

#[test]
fn a_tie_goes_to_a_way_that_ends() {
    let source = r#"function: f { while 1 {
        FACE: roll d6 MOVE: choose one of {"again", "stop"} if MOVE = "stop" { result: FACE }
    } } [f]"#;
    gives(source, &[6]);
}

#[test]
fn an_option_that_cannot_end_is_never_taken() {
    let source = "function: f { X: choose one of {1, 0} while X { Y: roll d2 } result: -5 } [f]";
    gives(source, &[-5]);
    assert_eq!(choices(source, Method::Rounded)[0].situations[0].options[1].1, None);
}

#[test]
fn rounding_decides_no_tie_in_a_fair_game() {
    // Each bet has the mean 0, which 0.1 and 0.3 don't add up to.
    let source = "function: f { BET: choose one of {0, 1, -1} result: BET * roll d{9, -1:3, -2:3, 0:3} } [f]";
    gives(source, &[0]);
}

#[test]
fn a_player_avoids_letting_the_other_gain_for_ever() {
    let source = "function: f { SCORE: 0 while 1 {
        GO: choose one of {0, 1} if !GO { result: SCORE }
        SCORE: SCORE + 1
        STOP: choose one of {0, 1} to minimise if STOP { result: SCORE + 5 }
    } } [f]";
    gives(source, &[6]);
}

#[test]
fn bold_play_is_best_against_the_odds() {
    // Dubins and Savage: from a quarter of the goal it takes two wins in a row.
    let source = "function: f { PURSE: 16 while PURSE > 0 & PURSE < 64 {
        STAKE: choose one of {1..[lowest of PURSE and 64 - PURSE]}
        if roll d5 <= 2 { PURSE: PURSE + STAKE } else { PURSE: PURSE - STAKE }
    } result: PURSE = 64 } [f]";
    comes_to(source, &[("0", 21), ("1", 4)]);
}

#[test]
fn pig_has_the_odds_that_value_iteration_finds() {
    const GOAL: usize = 30;
    let mut win = [[[0.0f64; GOAL]; GOAL]; GOAL];
    for _ in 0..300 {
        for (mine, theirs) in (0..GOAL).rev().flat_map(|a| (0..GOAL).rev().map(move |b| (a, b))) {
            for total in (mine..GOAL).rev() {
                let onward =
                    (2..=6).map(|face| win[mine][theirs].get(total + face).unwrap_or(&1.0));
                let roll = (1.0 - win[theirs][mine][theirs] + onward.sum::<f64>()) / 6.0;
                let hold = if total > mine { 1.0 - win[theirs][total][theirs] } else { 0.0 };
                win[mine][theirs][total] = roll.max(hold);
            }
        }
    }
    let source = include_str!("../../../../bench/games/pig.dice").replace("100", &GOAL.to_string());
    assert_near(mean(&source), win[0][0][0]);
    assert!(explanation(&source).contains("with cycles, and"), "a whole turn is shared");
    let simulated = only_output(&source, SIMULATED).summary().unwrap().mean;
    assert!((simulated - win[0][0][0]).abs() < 0.05);
}

#[test]
fn a_score_is_no_part_of_a_situation() {
    let game = |result: &str| {
        format!(
            "function: f {{ S: 0 loop I over {{1..30}} {{ X: choose one of {{2, 3}} S: S + roll dX }} result: {result} }} [f]"
        )
    };
    for result in ["S", "100 - 2 * S", "(score: S, rounds: 30)", "S + d6"] {
        assert!(!explanation(&game(result)).contains("S takes"), "{result}");
    }
    // From 0 to 29 × 3, before the last roll.
    assert!(explanation(&game("S >= 60")).contains("S takes 88 values"));
}

#[test]
fn a_game_whose_situations_have_no_end_is_cut_where_no_play_gets() {
    let bounded = include_str!("../../../../examples/hold_or_roll.dice");
    let endless =
        parse(&bounded.replace("POINTS < 30", "1")).odds(Method::Exact, &Polls::default());
    let (odds, due) = (&endless.outputs[0], only_output(bounded, Method::Exact));
    assert_eq!(odds.values, due.values);
    odds.values.iter().for_each(|value| assert_near(chance(odds, *value), chance(&due, *value)));
    assert!(endless.outputs[0].cut.is_some_and(|cut| cut < 1e-15) && endless.remarks.len() == 1);
}

#[test]
fn the_listed_mean_has_what_was_scored_before() {
    let source = "function: f { S: 10 * roll d2 FACE: roll d3 X: choose one of {FACE, 2} result: S + X } [f]";
    for method in METHODS {
        let [choice] = &choices(source, method)[..] else { panic!("there is one choice") };
        assert_eq!((&choice.variables[..], choice.may_recur), (&["FACE".to_owned()][..], false));
        for (advice, best) in choice.situations.iter().zip([2, 2, 3]) {
            assert_near(advice.visits, 1.0 / 3.0);
            assert_eq!(advice.options[0].0.to_string(), best.to_string());
            assert_near(advice.options[0].1.unwrap(), 15.0 + f64::from(best));
        }
    }
}

#[test]
fn a_simulation_follows_the_play_through_dice_that_are_held() {
    let source = "function: f { DIE: d2 loop I over {1, 2} { M: choose one of {0, 1} if M { DIE: DIE + d2 } } result: DIE } [f]";
    comes_to(source, &[("3", 1), ("4", 3), ("5", 3), ("6", 1)]);
}

#[test]
fn a_simulation_follows_the_play_through_a_score_that_is_rolled_with_its_dice() {
    let source = "function: f { S: 1 OPEN: {1, 2} while #OPEN > 0 { S: roll S + d2 H: roll each 1d2
                  B: choose one of OPEN OPEN: [OPEN without B] S: S + (H = B) * 10 } result: S } [f]";
    // The first die always finds its box, and the second half the time.
    comes_to(source, &[("13", 1), ("14", 2), ("15", 1), ("23", 1), ("24", 2), ("25", 1)]);
}

#[test]
fn the_play_does_not_depend_on_the_threads() {
    let source =
        include_str!("../../../../bench/games/solitaire_short.dice").replace("{1..13}", "{6..13}");
    let on = |threads| parse(&source).odds(with_choices(Method::Rounded), &Unlimited { threads });
    let (one, two) = (on(1), on(2));
    assert_eq!(one.outputs, two.outputs);
    assert!(
        one.choices.iter().map(|it| &it.situations).eq(two.choices.iter().map(|it| &it.situations))
    );
    assert_eq!(one.outputs, solved(&source, Method::Rounded).outputs);
}

#[test]
fn the_opening_choice_has_the_means_of_a_game_that_starts_though_it_may_come_again() {
    let source = "function: f { TURNS: 10 while 1 {
        SIDES: choose one of {2, 4} to minimise  TURNS: TURNS + 1
        if roll dSIDES = 1 { result: TURNS }
    } } [f]";
    let Advice { visits, options, .. } = &choices(source, Method::Exact)[0].situations[0];
    let figures = [*visits, options[0].1.unwrap(), options[1].1.unwrap()];
    assert_eq!(figures, [2.0, 12.0, 11.0 + 0.75 * 2.0]);
}

#[test]
fn a_turn_that_is_an_inner_loop_has_each_of_its_situations_once() {
    let source = r#"function: pig {
      A: 0 B: 0 TURN: "a"
      while A < 60 & B < 60 {
        POT: 0  GO: 1
        while GO {
          FACE: roll d6
          if FACE = 1 { POT: 0  GO: 0 }
          else {
            POT: POT + FACE
            if TURN = "a" { if A + POT >= 60 { GO: 0 } else { GO: choose one of {0, 1} } }
            else { if B + POT >= 60 { GO: 0 } else { GO: choose one of {0, 1} to minimise } }
          }
        }
        if TURN = "a" { A: A + POT  TURN: "b" } else { B: B + POT  TURN: "a" }
      }
      result: A >= 60
    }
    output [pig]"#;
    let said = explanation(source);
    let within = said.split_once(" within their turns").unwrap().0.rsplit_once(' ').unwrap().1;
    // Two players, two scores, on average half as many pots, and a roll and a choice for each.
    assert!(within.replace(',', "").parse::<u32>().unwrap() <= 2 * 60 * 60 * 30 * 2, "{said}");
}

#[test]
fn a_turn_is_shared_however_its_scores_are_spelt() {
    let spellings = [
        include_str!("../../../../bench/games/pig.dice"),
        include_str!("../../../../bench/games/pig_scores.dice"),
        include_str!("../../../../bench/games/pig_list.dice"),
    ];
    let sources = spellings.map(|source| source.replace("100", "30"));
    for source in &sources {
        assert_near(mean(source), mean(&sources[0]));
        // Two players and two scores, of which the winner's may pass the goal by 5.
        let said = explanation(source);
        assert!(situations(&said) <= 2 * 30 * 36, "{said}");
    }
}

#[test]
fn states_side_by_side_get_what_fractions_give_each_alone() {
    let source = include_str!("../../../../bench/games/solitaire.dice")
        .replace("{1..13}", "{1..4}")
        .replace("63", "9")
        .replace("5d6", "3d4")
        .replace("(5 - #KEPT)d6", "(3 - #KEPT)d4");
    // A result below 0 takes another kind of value.
    for source in [source.replace("result: SCORE", "result: SCORE - 50"), source] {
        let [rounded, exact] = [Method::Rounded, Method::Exact].map(|it| only_output(&source, it));
        assert_eq!(rounded.values, exact.values);
        exact.values.iter().for_each(|it| assert_near(chance(&rounded, *it), chance(&exact, *it)));
    }
}

#[test]
fn a_mistake_in_a_shared_turn_is_found_though_nothing_reads_its_value() {
    let source = "function: f { HP: 5 while HP > 0 { M: choose one of {1, 2} X: (9 - HP) ^ 23 HP: HP - M } result: 1 } [f]";
    let fault = failure(source, Method::Rounded).unwrap();
    assert_eq!(&source[fault.span().unwrap()], "(9 - HP) ^ 23", "{fault}");
}

#[test]
fn a_game_or_a_loop_that_runs_out_of_time_says_what_made_it_large() {
    let (stone, war) = (
        include_str!("../../../../bench/games/stone.dice"),
        "A: 9000 B: 50 while A > 0 & B > 0 { A: A - roll d20 B: B - roll d{0:9, 1} } output A",
    );
    for (source, place, name, cause) in
        [(stone, "stone", "game", "; OPEN takes "), (war, "A > 0 & B > 0", "loop", "; A takes ")]
    {
        let fault = parse(source).odds(Method::Rounded, &Polls::up_to(20)).failure.unwrap();
        let help = fault.help().unwrap();
        assert_eq!(&source[fault.span().unwrap()], place);
        assert!(help.starts_with(&format!("this {name} had ")) && help.contains(cause), "{help}");
    }
}
