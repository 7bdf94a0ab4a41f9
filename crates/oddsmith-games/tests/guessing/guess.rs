use oddsmith_games::guess::Answer::{Correct, High, Low};
use oddsmith_games::guess::{Answer, Bounds, Clue, Event, Game, Reply, Strategy};
use proptest::prelude::{ProptestConfig, any, prop, prop_assert, prop_assert_eq, proptest};
use proptest::test_runner::RngSeed;

/// The guesses of an honest game, up to `most`.
pub(crate) fn guesses(mut game: Game, secret: i64, most: usize) -> Vec<i64> {
    let mut guesses = vec![game.guess()];
    while game.guess() != secret && guesses.len() < most {
        let answer = if game.guess() > secret { High } else { Low };
        assert_eq!(game.reply(Reply::Answer(answer)), Event::Guessed);
        guesses.push(game.guess());
    }
    guesses
}

fn bisect_after(answers: &[Answer]) -> (Game, Event) {
    let mut game = Game::new(Bounds::default(), Strategy::Bisect, 0);
    let event = answers.iter().fold(Event::Guessed, |_, a| game.reply(Reply::Answer(*a)));
    (game, event)
}

/// The expected guesses are from a separate implementation.
#[test]
fn value_stability() {
    let play = |strategy, min, max, secret, most| {
        guesses(Game::new(Bounds::new(min, max).unwrap(), strategy, 7), secret, most)
    };
    assert_eq!(play(Strategy::Classic, 1, 20, 13, 99), [7, 9, 10, 12, 14, 12, 15, 14, 12, 13]);
    assert_eq!(play(Strategy::Careful, 1, 20, 13, 99), [7, 9, 10, 12, 14, 13]);
    assert_eq!(play(Strategy::Careful, 1, 1000, 500, 7), [322, 386, 387, 449, 528, 450, 527]);
    assert_eq!(
        play(Strategy::Classic, i64::MIN, i64::MAX, 0, 3),
        [-3_298_085_998_913_169_267, -2_125_454_331_162_947_014, -2_108_042_307_048_374_143]
    );
}

#[test]
fn bisect_finds_any_64_bit_number_within_65_guesses() {
    let game = Game::new(Bounds::new(i64::MIN, i64::MAX).unwrap(), Strategy::Bisect, 0);
    for secret in [i64::MIN, -1, 0, 123_456_789, i64::MAX] {
        assert_eq!(guesses(game.clone(), secret, 65).last(), Some(&secret));
    }
}

#[test]
fn an_answer_out_of_bounds_leaves_the_guess_standing() {
    for (strategy, answer) in Strategy::ALL.into_iter().flat_map(|s| [(s, High), (s, Low)]) {
        for only in [i64::MIN, 20, i64::MAX] {
            let bounds = Bounds::new(only, only).unwrap();
            let mut game = Game::new(bounds, strategy, 0);
            let event = game.reply(Reply::Answer(answer));
            assert_eq!(event, Event::OutOfBounds(Clue { guess: only, answer }, bounds));
            assert_eq!((game.guess(), game.clues()), (only, &[][..]));
        }
    }
}

#[test]
fn a_contradiction_names_both_answers() {
    // The guesses are 10, 15, 12 and 11.
    let (game, event) = bisect_after(&[Low, High, High, High]);
    let (earlier, latest) = (Clue { guess: 10, answer: Low }, Clue { guess: 11, answer: High });
    assert_eq!(event, Event::Contradiction { earlier, latest });
    assert_eq!(game.guess(), 11);
}

#[test]
fn undo_takes_back_one_answer_at_a_time() {
    let (mut game, _) = bisect_after(&[Low, High, High, High]);
    for (guess, answer) in [(11, High), (12, High), (15, High), (10, Low)] {
        assert_eq!(game.reply(Reply::Undo), Event::TookBack(Clue { guess, answer }));
        assert_eq!(game.guess(), guess);
    }
    assert_eq!(game.reply(Reply::Undo), Event::NothingToTakeBack);
}

#[test]
fn taking_back_the_earlier_answer_lets_the_later_one_count() {
    let (mut game, _) = bisect_after(&[Low, High, High, High]);
    assert_eq!(game.reply(Reply::Retract(3)), Event::NothingToTakeBack);
    assert_eq!(game.reply(Reply::Retract(10)), Event::TookBack(Clue { guess: 10, answer: Low }));
    assert_eq!(game.guess(), 5, "the middle of 1 to 10");
    let Event::Found(victory) = game.reply(Reply::Answer(Correct)) else { panic!() };
    assert_eq!(victory.guesses, 4, "15, 12, 11 and 5");
    assert!(victory.to_string().ends_with("that says nothing of my luck."));
}

#[test]
fn classic_points_out_a_contradiction_and_plays_on() {
    // The guesses are 7, 9, 10, 12, 14 and 12 again.
    let mut game = Game::new(Bounds::default(), Strategy::Classic, 7);
    for answer in [Low, Low, Low, Low, High] {
        assert_eq!(game.reply(Reply::Answer(answer)), Event::Guessed);
    }
    let [earlier, latest] = [Low, High].map(|answer| Clue { guess: 12, answer });
    assert_eq!(game.reply(Reply::Answer(High)), Event::Overlooked { earlier, latest });
    assert!(game.guess() < 12);
}

#[test]
fn correct_can_be_taken_back_too() {
    let (mut game, _) = bisect_after(&[Low, Correct]);
    assert_eq!(game.reply(Reply::Undo), Event::TookBack(Clue { guess: 15, answer: Correct }));
    assert_eq!((game.guess(), game.clues().len()), (15, 1));
}

#[test]
fn undo_returns_classic_to_its_last_guess_though_it_made_that_one_before() {
    // The guesses are 7, 9, 10, 12, 14 and 12 again.
    let mut game = Game::new(Bounds::default(), Strategy::Classic, 7);
    for answer in [Low, Low, Low, Low, High, High] {
        game.reply(Reply::Answer(answer));
    }
    assert_eq!(game.reply(Reply::Undo), Event::TookBack(Clue { guess: 12, answer: High }));
    assert_eq!((game.guess(), game.clues().len()), (12, 5));
    game.reply(Reply::Answer(High));
    assert!(game.guess() < 12, "it still remembers nothing");
}

#[test]
fn there_are_several_congratulations() {
    let ending =
        |seed| Game::new(Bounds::default(), Strategy::Bisect, seed).reply(Reply::Answer(Correct));
    let remarks: std::collections::BTreeSet<_> = (0..50).flat_map(|s| ending(s).remark()).collect();
    assert!(remarks.len() >= 5);
    assert!(remarks.iter().all(|remark| remark.starts_with("Nice work! ")));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn whatever_the_player_says_the_guess_fits_the_answers_that_stand(
        seed in any::<u64>(),
        strategy in prop::sample::select(&[Strategy::Careful, Strategy::Bisect]),
        replies in prop::collection::vec((0..6, 1..=20i64), 0..60),
    ) {
        let mut game = Game::new(Bounds::default(), strategy, seed);
        for (kind, guess) in replies {
            let event = game.reply(match kind {
                0 | 1 => Reply::Answer(High),
                2 | 3 => Reply::Answer(Low),
                4 => Reply::Undo,
                _ => Reply::Retract(guess),
            });
            if let Event::Contradiction { earlier, latest } = event {
                prop_assert!(earlier.answer != latest.answer);
                prop_assert_eq!(earlier.guess.abs_diff(latest.guess), 1);
            }
            prop_assert!((1..=20).contains(&game.guess()));
            for clue in game.clues() {
                let side = if clue.answer == High { -1 } else { 1 };
                prop_assert_eq!((game.guess() - clue.guess).signum(), side);
            }
        }
    }
}
