//! Playing one game.

use std::collections::HashMap;

use oddsmith_dice::story::{Ending, Happening, Hint, Prompt};
use oddsmith_dice::{Event, Stream, Unlimited};
use oddsmith_lang::{Method, Position, Seating, Session, Setup, Turn};

use crate::expect::{assert_near, only_output, parse};

const POKER: &str = include_str!("../../../../examples/poker.dice");
const GUESS: &str = include_str!("../../../../examples/best_guess.dice");
const MONTY: &str = include_str!("../../../../examples/monty_hall.dice");
const HOLD_OR_ROLL: &str = include_str!("../../../../examples/hold_or_roll.dice");
/// Its secret decides which statements run, how many dice there are, and what has been scored.
const DEVIOUS: &str = r#"function: devious {
    secret KIND: roll d3
    SCORE: 10 * KIND
    if KIND = 1 { secret NOISE: roll 2d4 } else { secret NOISE: roll each KINDd2 }
    DOUBLE: 2 * KIND
    show NOISE + 0 > 3
    loop ROUND over {1..2} {
        GUESS: choose one of {1..3}
        SCORE: SCORE + (2 * GUESS = DOUBLE) + roll d2
    }
    result: SCORE
} output [devious]"#;

fn session(source: &str, seating: Seating, seed: u64) -> Session {
    Session::new(parse(source), Setup { seating, seed, ..Setup::default() })
}

fn seat(name: &str) -> Seating {
    Seating::Named(vec![name.to_owned()])
}

fn think(session: &mut Session) -> (Vec<Happening>, Turn) {
    let Position { happenings, turn, .. } = session.think(&Unlimited::default());
    (happenings, turn.unwrap())
}

fn hint(session: &mut Session) -> Hint {
    session.hint(&Unlimited::default()).unwrap().unwrap()
}

/// Games with other secrets that have looked the same so far must go on to: in their prompts and their hints.
#[test]
fn nothing_that_is_shown_before_the_end_depends_on_an_unseen_secret() {
    let guess = &GUESS.replace("20", "5")[..];
    let games = [
        (POKER, seat("ann"), &["BOBS"][..]),
        (POKER, seat("bob"), &["ANNS"]),
        (guess, Seating::First, &["NUMBER"]),
        (DEVIOUS, Seating::First, &["KIND", "NOISE", "SCORE", "DOUBLE"]),
    ];
    for (source, seating, secrets) in games {
        let mut pasts = HashMap::<String, ((Vec<Happening>, Prompt, Hint), String)>::new();
        let mut compared = 0;
        for seed in 0..60 {
            let (mut session, mut whims) =
                (session(source, seating.clone(), seed), Stream::new(seed, 0));
            let mut shown = Vec::new();
            let all = loop {
                match think(&mut session) {
                    (seen, Turn::Asked(prompt)) => {
                        let option = whims.below(prompt.options.len() as u64) as usize;
                        shown.push((seen, prompt, hint(&mut session)));
                        session.choose(option);
                    }
                    (all, _) => break all,
                }
            };
            let hidden = all.iter().filter(|it| secrets.contains(&&it.name[..]));
            let hidden = String::from_iter(hidden.map(|it| it.value.to_string()));
            for now in shown {
                assert!(!now.0.iter().any(|it| secrets.contains(&&it.name[..])), "{now:?}");
                let past = String::from_iter(now.0.iter().map(|it| format!("{};", it.value)));
                let (before, then_hidden) =
                    pasts.entry(past).or_insert((now.clone(), hidden.clone()));
                assert_eq!(*before, now);
                compared += usize::from(*then_hidden != hidden);
            }
        }
        assert!(compared >= 10, "{compared} of {source}");
    }
}

#[test]
fn watched_games_have_the_exact_odds() {
    const GAMES: u64 = 1000;
    let top_level = "N: 0 while N < 5 { N: N + roll d4 } given N != 6 output N";
    for source in
        [POKER, &GUESS.replace("20", "6"), MONTY, &HOLD_OR_ROLL.replace("30", "9"), top_level]
    {
        let odds = crate::expect::outputs(source, Method::Rounded).remove(0);
        let mut counts = HashMap::<_, f64>::new();
        for seed in 0..GAMES {
            let (_, Turn::Over(Ending { result, .. })) =
                think(&mut session(source, Seating::Watching, seed))
            else {
                panic!("nobody is asked")
            };
            *counts.entry(result.unwrap()).or_default() += 1.0;
        }
        for &value in &odds.values {
            let chance = odds.chances(Event::Exactly).at(value).probability();
            let (count, mean) =
                (counts.remove(&odds.outcome(value)).unwrap_or(0.0), chance * GAMES as f64);
            assert!(
                (count - mean).abs() <= 4.0 * (mean * (1.0 - chance)).sqrt(),
                "{count} {value}s in {source}"
            );
        }
        assert!(counts.is_empty(), "{counts:?} in {source}");
    }
}

#[test]
fn a_hint_goes_by_what_its_player_knows() {
    // After 1 is too low, 3 finds one of three numbers in 5/3 more guesses, and 2 or 4 in 2.
    let source = GUESS.replace("20", "4");
    let too_low = |seed| {
        let mut session = session(&source, Seating::First, seed);
        session.choose(0);
        matches!(think(&mut session).1, Turn::Asked(_)).then_some(session)
    };
    let Hint { ratings, .. } = hint(&mut (0..).find_map(too_low).unwrap());
    assert_eq!(Vec::from_iter(ratings.iter().map(|it| it.option + 1)), [3, 2, 4, 1]);
    for (rating, mean) in ratings.iter().zip([8.0 / 3.0, 3.0, 3.0, 11.0 / 3.0]) {
        assert_near(rating.mean.unwrap(), mean);
    }
}

#[test]
fn a_review_accounts_for_what_was_given_away() {
    let source = "function: pick { A: choose one of {1..3} B: choose one of {0, 10} result: A + B + d2 } [pick]";
    let mut session = session(source, Seating::First, 1);
    for _ in 0..2 {
        session.choose(0);
    }
    let review = session.review(&Unlimited::default()).unwrap();
    let mistakes = Vec::from_iter(review.mistakes.iter().map(|it| (it.number, it.loss)));
    assert_eq!(mistakes, [(2, Some(10.0)), (1, Some(2.0))]);
    assert_eq!(
        review.par,
        Some((only_output(source, Method::Rounded).summary().unwrap().mean, false))
    );
}

#[test]
fn a_search_moves_the_same_whatever_was_asked_or_taken_back() {
    let game = |dithers: bool| {
        let program = parse(include_str!("../../../../bench/games/pig.dice"));
        let mut session = Session::new(program, Setup { search: Some(8), ..Setup::default() });
        loop {
            let (happenings, Turn::Asked(_)) = think(&mut session) else {
                break think(&mut session);
            };
            if dithers {
                hint(&mut session);
                session.choose(0);
                think(&mut session);
                session.undo();
            }
            session.choose(happenings.len() % 2);
        }
    };
    assert_eq!(game(true), game(false));
}

#[test]
fn the_dice_stay_the_same_whatever_is_taken_back() {
    let source = "function: game { X: choose one of {1, 2} A: roll d1000 Y: choose one of {1, 2} result: X * Y * A } [game]";
    let mut session = session(source, Seating::First, 1);
    let rolls = [0, 1].map(|option| {
        session.choose(option);
        let roll = think(&mut session).0.pop();
        assert!(session.undo());
        roll
    });
    assert_eq!(rolls[0], rolls[1]);
    assert!(!session.undo());
}
