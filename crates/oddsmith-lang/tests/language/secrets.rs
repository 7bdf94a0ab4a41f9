//! `secret`, `show` and `players`. The expected values are worked out by hand, or by `generated`.

mod generated;

use oddsmith_dice::choice::Choice;
use oddsmith_dice::play::Play;
use oddsmith_dice::{Odds, Unlimited};
use oddsmith_lang::{Method, Question};

use crate::expect::{
    METHODS, SIMULATED, answer, assert_near, comes_to, explanation, has_mean, is_refused,
    only_output, outputs, parse, rolls_like, solved,
};

const TWO: &str = r#"players {"ann", "bob"}"#;

/// A program whose one output is a game with this `body`.
fn game(body: &str) -> String {
    format!("function: game {{ {body} }} output [game]")
}

/// The chance of guessing the secret face of a d4 is this `fraction`, after some `hints`.
#[track_caller]
fn is_guessed(hints: &str, fraction: &str) {
    let body = format!(
        "secret FACE: roll d4  {hints}  GUESS: choose one of {{1..4}}  result: GUESS = FACE"
    );
    has_mean(
        &format!(
            "step: hint X {{ show X }} function: half X:n {{ result: X + d2 }} {}",
            game(&body)
        ),
        fraction,
    );
}

fn play(output: &Odds) -> Option<&Play> {
    output.origin.as_ref()?.play.as_ref()
}

fn choices(source: &str) -> Vec<Choice> {
    let question = Question { lists_choices: true, ..Method::Rounded.into() };
    parse(source).odds(question, &Unlimited::default()).choices
}

#[test]
fn a_player_learns_what_happens_at_the_table_and_never_a_variable() {
    is_guessed("", "1/4");
    is_guessed("COPY: FACE  FACE: COPY", "1/4");
    is_guessed("show FACE", "1/1");
    is_guessed("show FACE > 2", "1/2");
    is_guessed("show {FACE % 2, FACE / 3}", "1/1");
    is_guessed("show (odd: FACE % 2)", "1/2");
    // Each of the five sums leaves one face, or two alike.
    is_guessed("SUM: roll FACE + d2", "5/8");
    is_guessed("SUM: roll [half FACE]", "5/8");
    is_guessed("secret SUM: roll FACE + d2", "1/4");
    is_guessed("HIT: roll FACE + d2 >= 5", "1/2");
    is_guessed("DECK: [{1..4} without FACE]  CARD: draw from DECK", "1/3");
    is_guessed("DECK: [{1..4} without FACE]  CARDS: draw 2 from DECK", "1/2");
    is_guessed("DECK: [{1..4} without FACE]  secret CARD: draw from DECK", "1/4");
}

#[test]
fn a_player_knows_which_statement_ran_unless_it_is_secret() {
    is_guessed("if FACE = 1 { X: roll d2 }", "1/2");
    is_guessed("if FACE = 1 { X: roll d2 } else { X: roll d2 }", "1/2");
    is_guessed("if FACE = 1 { secret X: roll d2 }", "1/4");
    is_guessed("loop N over {1..FACE} { show 0 }", "1/1");
    is_guessed("secret loop N over {1..FACE} { X: roll d2 }", "1/4");
    is_guessed("if FACE = 1 { [hint 0] } else { [hint 0] }", "1/4");
    // Where the steps between two things that are seen differ, they are still the same two.
    is_guessed("[hint 0]  if FACE = 1 { secret X: roll d6  FACE: FACE + X - X }  [hint 1]", "1/4");
}

#[test]
fn a_player_knows_the_set_of_their_options_and_not_its_order() {
    is_guessed("X: choose one of {0, FACE > 2}", "1/2");
    is_guessed("X: choose one of {FACE > 2, FACE <= 2}", "1/4");
    is_guessed("X: choose one of {0, 1} where X <= FACE / 4", "1/2");
    is_guessed("secret X: choose one of {1:(FACE = 1)} otherwise 0", "1/2");
}

#[test]
fn what_is_read_no_more_is_still_evidence() {
    // The better of two d4 is seen, and a secret first roll has the same face 4 times in 7.
    let best = "secret A: roll d4  secret B: roll d4  show [highest of A and B]  B: 0";
    has_mean(&game(&format!("{best}  GUESS: choose one of {{1..4}}  result: GUESS = A")), "5/8");
    // A score is no part of a situation, but whoever sees it in a roll learns from it.
    let score = "secret SCORE: roll d{0, 10}  SIDE: SCORE / 10  SCORE: roll SCORE + d2";
    has_mean(
        &game(&format!("{score}  GUESS: choose one of {{0, 1}}  result: SCORE + (GUESS = SIDE)")),
        "15/2",
    );
}

#[test]
fn a_player_knows_the_arguments_of_the_game() {
    let guess = "secret X: roll d2  GUESS: choose one of {1..5}  result: GUESS = N + X";
    has_mean(&format!("function: game N:n {{ {guess} }} output [game d3]"), "1/2");
}

#[test]
fn a_large_roll_is_planned_in_secret_and_seen_whole_in_the_open() {
    let guess = "GUESS: choose one of {0, 1}  result: GUESS = (1@DICE = 10)";
    has_mean(&game(&format!("secret DICE: roll each 5d10  {guess}")), "59049/100000");
    has_mean(&game(&format!("secret X: roll d2  DICE: roll each 5d10  {guess}")), "1/1");
}

#[test]
fn the_odds_keep_what_is_won_with_the_secret_that_won_it() {
    let bet =
        "secret X: roll d2  SCORE: X  BET: choose one of {0, 1}  result: SCORE + 10 * X * BET";
    rolls_like(&game(bet), [11, 22]);
}

#[test]
fn changing_a_secret_that_a_player_has_not_seen_never_changes_what_they_do() {
    let alone = "secret X: roll d2  PICK: choose one of {X, 3 - X}  result: (won: PICK = X, x: X, pick: PICK)";
    let rival = r#"secret X: choose one of {1, 2} as "bob"  PICK: choose one of {X, 3 - X} as "ann"
        result: (ann: PICK = X, bob: PICK != X, x: X, pick: PICK)"#;
    for (source, method) in [game(alone), game(&format!("{TWO} {rival}"))]
        .iter()
        .flat_map(|it| METHODS.map(|method| (it, method)))
    {
        let output = only_output(source, method);
        let chance = |wanted: &[&str]| {
            let has_all = |value: &&i64| {
                wanted.iter().all(|it| output.outcome(**value).to_string().contains(it))
            };
            output
                .values
                .iter()
                .filter(has_all)
                .map(|it| crate::expect::chance(&output, *it))
                .sum::<f64>()
        };
        let [first, second] = ["x: 1", "x: 2"].map(|x| chance(&[x, "pick: 1"]) / chance(&[x]));
        assert!((first - second).abs() < if method == SIMULATED { 0.1 } else { 1e-12 }, "{source}");
    }
}

#[test]
fn pasts_that_lead_to_one_belief_are_one_situation() {
    // Each range is believed once it is asked about, and the start and the ends are a few more.
    let guessing = game(
        "secret N: roll d40  TRIES: 0
        while 1 {
          GUESS: choose one of {1..40} to minimise  TRIES: TRIES + 1
          if GUESS = N { result: TRIES }
          show GUESS < N
        }",
    );
    assert!(explanation(&guessing).contains("for 821 beliefs"), "{}", explanation(&guessing));
    // 1, 2, 4, 8 and 16 numbers take 1 to 5 guesses, and the other 9 take 6.
    has_mean(&guessing, "183/40");
}

#[test]
fn a_player_who_may_listen_for_ever_stops_when_it_pays() {
    // The tiger problem: listening until one door leads by three is best, which is a gambler's ruin.
    let tiger = game(
        r#"secret TIGER: roll d2  SCORE: 0
        while 1 {
          MOVE: choose one of {"listen", 1, 2}
          if MOVE != "listen" { result: SCORE + 10 - 110 * (MOVE = TIGER) }
          SCORE: SCORE - 1
          HEARD: roll d{TIGER:85, 3 - TIGER:15}
        }"#,
    );
    let wrong = 0.15f64.powi(3) / (0.15f64.powi(3) + 0.85f64.powi(3));
    let mean = 10.0 - 110.0 * wrong - 3.0 * (1.0 - 2.0 * wrong) / 0.7;
    for method in [Method::Rounded, Method::Exact] {
        assert_near(only_output(&tiger, method).summary().unwrap().mean, mean);
    }
}

#[test]
fn a_game_with_secrets_and_no_last_situation_is_cut_off_where_no_play_gets() {
    // Each round is the last half the time, and the count can grow for ever.
    let rounds = game(
        "secret SIDE: roll d2  COUNT: 0
        while roll d2 = 1 { MOVE: choose one of {0, 1}  COUNT: COUNT + 1 + (MOVE = SIDE) }
        result: COUNT * COUNT",
    );
    // With N rounds, the count is N or 2N. The mean of N² is 3.
    let output = only_output(&rounds, Method::Rounded);
    assert_near(output.summary().unwrap().mean, 3.0 * (1.0 + 4.0) / 2.0);
    assert!(output.cut.is_some_and(|cut| cut < 1e-15) && choices(&rounds).len() == 1);
}

#[test]
fn given_sets_what_is_believed_at_the_start() {
    is_guessed("given FACE > 1", "1/3");
    let hide = r#"secret X: roll d4  given X > 2  show X to "bob"
        SAID: choose one of {3, 4} as "bob"  GUESS: choose one of {3, 4} as "ann"  result: GUESS = X"#;
    has_mean(&game(&format!("{TWO} {hide}")), "1/2");
}

#[test]
fn where_nobody_chooses_secrets_change_no_odds() {
    rolls_like("secret X: roll d2  show X  output X", [1, 2]);
    rolls_like(
        &game(&format!(r#"{TWO}  secret X: roll d2  show X + roll d2 to "ann"  result: X"#)),
        [1, 2],
    );
}

#[test]
fn two_players_mix_their_options() {
    // The matrix ((3, −1), (−2, 1)) has the plays 3/7 and 2/7.
    let matrix = "result: (2 * A + B + 1)@{3, -1, -2, 1}";
    let seated = format!(
        r#"{TWO} secret A: choose one of {{0, 1}} as "ann"  B: choose one of {{0, 1}} as "bob" {matrix}"#
    );
    let sides =
        format!("secret A: choose one of {{0, 1}}  B: choose one of {{0, 1}} to minimise {matrix}");
    for body in [seated, sides] {
        comes_to(&game(&body), &[("-2", 8), ("-1", 15), ("1", 20), ("3", 6)]);
    }
}

#[test]
fn a_game_is_cut_where_its_secrets_stop_mattering_though_nothing_is_shown() {
    // Pennies are matched thirty times, which without cuts would have 4³⁰ runs.
    let round = "secret A: choose one of {0, 1}  secret B: choose one of {0, 1} to minimise";
    has_mean(
        &game(&format!(
            "WON: 0  loop N over {{1..30}} {{ {round}  WON: WON + (A = B) }} result: WON"
        )),
        "15/1",
    );
    let hands = round.replace("{0, 1}", "{0..2}");
    has_mean(
        &game(&format!("while 1 {{ {hands}  if A != B {{ result: (A + 1) % 3 = B }} }}")),
        "1/2",
    );
}

#[test]
fn each_player_gets_what_the_result_says() {
    let means = |players: &str, choice: &str, result: &str| {
        let output = only_output(
            &game(&format!("players {{{players}}}  X: choose one of {choice}  result: {result}")),
            Method::Exact,
        );
        let players = &play(&output).unwrap().standing.players;
        Vec::from_iter((0..players.len()).map(|seat| output.mean_of(players, seat)))
    };
    let (two, four) = (r#""a", "b""#, r#""a", "b", "c", "d""#);
    assert_eq!(means(r#""a""#, r#"{1, 2} as "a""#, "X"), [2.0]);
    assert_eq!(means(two, r#"{1, 2} as "b""#, "X"), [1.0, -1.0]);
    assert_eq!(means(four, r#"{"a", "c"} as "c""#, "X"), [0.0, 0.0, 1.0, 0.0]);
    assert_eq!(means(four, r#"{"a", "draw"} as "c""#, "X"), [0.25; 4]);
    assert_eq!(means(four, r#"{1, 2} as "b""#, "(a: -X, b: X, turns: 9)"), [-2.0, 2.0, 0.0, 0.0]);
    // Alone with a secret, any seat plays for its own.
    assert_eq!(
        means(four, r#"{1, 2} as "c"  secret Y: roll d{1, 3}"#, "(a: -X, c: X * Y)"),
        [-2.0, 0.0, 4.0, 0.0]
    );
}

#[test]
fn a_tie_that_matters_to_another_player_is_noted() {
    let notes = |result: &str| {
        let body = format!(r#"{TWO}  X: choose one of {{1, 2}} as "bob"  result: {result}"#);
        Vec::from_iter(
            solved(&game(&body), Method::Rounded).remarks.iter().map(|it| it.message().to_owned()),
        )
    };
    assert_eq!(
        notes("(ann: X, bob: 1)"),
        [r#"some options here are as good as each other for "bob", but not for "ann""#]
    );
    assert_eq!(notes("(ann: X, bob: X)"), [""; 0]);
    assert_eq!(notes("(ann: 2, bob: 1, x: X)"), [""; 0]);
}

#[test]
fn every_output_that_rests_on_a_choice_says_what_was_seen() {
    let program =
        "function: open { MINE: roll d2  THEIRS: roll d2  X: choose one of {0, 1}  LATE: roll d2
          result: X * (MINE - THEIRS) + LATE }
        function: hidden { secret HOLE: roll d2  X: choose one of {1, 2} to maximise  result: X = HOLE }
        function: twice { result: 2d[hidden] }
        output [open]  output d6  output [twice]
        G: [open]  output G > 1  G: d6  output G
        if roll [hidden] { WON: 1 } else { WON: 0 }  output WON";
    let (open, hidden) = (Some("seeing MINE and THEIRS"), Some("seeing all but HOLE"));
    for method in METHODS {
        let outputs = outputs(program, method);
        let sights = Vec::from_iter(outputs.iter().map(|it| Some(&*play(it)?.sight)));
        assert_eq!(sights, [open, None, hidden, open, None, hidden], "{method:?}");
    }
}

#[test]
fn a_secret_that_is_shown_before_a_choice_is_not_said_to_be_unseen() {
    let (hide, guess) = ("secret CARD: roll d2", "X: choose one of {1, 2}");
    for (body, sight) in [
        (format!("{hide}  show CARD  {guess}"), "seeing all but CARD, unless shown"),
        (format!("{hide}  {guess}  show CARD"), "seeing all but CARD"),
        (format!(r#"{hide}  show "ready"  {guess}"#), "seeing all but CARD"),
    ] {
        let program = format!("function: game {{ {body}  result: X = CARD }}  output [game]");
        let outputs = outputs(&program, METHODS[0]);
        assert_eq!(play(&outputs[0]).map(|it| &*it.sight), Some(sight), "{body}");
    }
}

#[test]
fn a_choice_is_listed_by_what_its_player_knows() {
    let body = format!(
        r#"{TWO}  STAKE: roll d2  secret CARD: roll d2  show CARD to "ann"
        SAID: choose one of {{1, 2}} as "ann"  GUESS: choose one of {{1, 2}} as "bob"
        result: STAKE * (GUESS != CARD) * (1 + (SAID = CARD))"#
    );
    let [ann, bob] = &choices(&game(&body))[..] else { panic!("it has two") };
    assert_eq!(
        (ann.player.as_deref(), &*ann.variables),
        (Some("ann"), &["STAKE", "CARD"].map(String::from)[..])
    );
    assert_eq!(bob.variables, ["STAKE", "SAID"]);
    for advice in &bob.situations {
        assert_eq!(
            Vec::from_iter(advice.seen.iter().flat_map(|it| it.0.as_deref())),
            ["STAKE", "SAID"]
        );
        assert_near(advice.mix.iter().map(|it| it.1).sum(), 1.0);
    }
}

#[test]
fn a_roll_that_is_only_there_to_be_seen_gets_no_warning() {
    let body =
        "secret X: roll d2  HINT: roll X + d2  GUESS: choose one of {1, 2}  result: GUESS = X";
    assert_eq!(answer(&game(body), Method::Rounded).remarks, []);
}

#[test]
fn mistakes_with_players_are_located() {
    let choice = r#"X: choose one of {1, 2} as "ann""#;
    for (body, cause) in [
        (format!("{choice} {TWO} result: X"), "isn't seated"),
        (format!(r#"{TWO} show 1 to "cat" {choice} result: X"#), "isn't seated"),
        (format!("players {{1, 2}} {choice} result: X"), "players are names"),
        (format!("players {{}} {choice} result: X"), "players are names"),
        (format!(r#"players {{"ann", "ann"}} {choice} result: X"#), "one name"),
        (
            format!(r#"players {{"ann", roll d{{"a", "b"}}}} {choice} result: X"#),
            "the same in every run",
        ),
        (
            format!(r#"{TWO} X: choose one of {{1, 2}} as {{"ann", "bob"}} result: X"#),
            "one player's",
        ),
        (
            format!(r#"{TWO} X: choose one of {{1, 2}} as d{{"ann", "bob"}} result: X"#),
            "this is dice",
        ),
        (format!(r#"players {{"ann", "b", "c"}} {choice} result: 0"#), "doesn't say how each"),
        (format!("{TWO} {choice} result: (bob: X)"), r#"doesn't say how "ann" did"#),
        (format!(r#"{TWO} {choice} result: (ann: "won", bob: X)"#), "field is a number"),
    ] {
        is_refused(&game(&body), cause);
    }
}

#[test]
fn a_secret_reaches_no_game_from_outside_unless_it_has_been_shown() {
    let inner = "function: guess N { X: choose one of {1, 2} to maximise  result: X = N }";
    let outer = |show: &str| {
        format!(
            "{inner} {}",
            game(&format!("secret N: roll d2  X: choose one of {{0}}  {show}  result: [guess N]"))
        )
    };
    is_refused(&outer(""), "a secret from outside");
    has_mean(&outer("show N"), "1/1");
    is_refused(
        &format!("{inner} secret N: roll d2  M: 3 - N  output [guess M]"),
        "a secret from outside",
    );
    assert_eq!(
        outputs(&format!("{inner} secret N: roll d2  output N  output [guess 1]"), Method::Exact)
            .len(),
        2
    );
}
