//! `oddsmith guess`.

use crate::run::{Run, run};

fn guesses(game: &Run) -> Vec<i64> {
    let announced = game.out.lines().filter_map(|line| line.strip_prefix("The computer guesses "));
    announced.map(|guess| guess.trim_end_matches('.').parse().unwrap()).collect()
}

#[test]
fn the_sample_game_for_10_is_played_word_for_word() {
    let mut expected = "Think of a number in your head and the computer will try to guess it!\n\
        Once you see the guess, you can tell the computer if the guess was too high, too low, or \
        correct.\n"
        .to_owned();
    for guess in [11, 7, 8, 11, 7, 10] {
        expected += &format!(
            "The computer guesses {guess}.\nEnter h if the guess was too high.\n\
             Enter l if the guess was too low.\nEnter c if the guess was correct.\n"
        );
    }
    let game = run("guess --seed 29701", "h\nl\nl\nh\nl\nc\n");
    assert!(game.out.starts_with(&(expected + "Nice work!")), "{game:?}");
    assert!(game.out.contains("It took me 6 guesses.") && game.code == 0);
}

#[test]
fn the_sample_game_for_20_survives_an_impossible_answer() {
    let game = run("guess --seed 1937", " Low\r\n".repeat(9) + "CORRECT");
    assert_eq!(guesses(&game), [5, 7, 10, 12, 13, 14, 16, 18, 20, 20]);
    assert!(game.out.contains("20 can't be too low") && game.out.contains("9 guesses"));
}

#[test]
fn classic_says_that_answers_contradict_each_other_and_plays_on() {
    let game = run("guess --seed 29701", "h\nl\nh\nu\nc\n");
    let remark = "you said 7 was too low, and now that 8 was too high.\nI only go by your last";
    assert!(game.out.contains(remark) && game.out.contains("Let's forget that 8 was too high."));
    assert!(matches!(guesses(&game)[..], [11, 7, 8, 4..8, 8]), "{game:?}");
}

#[test]
fn a_bad_answer_gets_a_reminder_and_the_same_guess() {
    let huge = vec![b'h'; 5_000_000];
    let lines = [b"" as &[u8], b"maybe", b"\xff\xfe", b"\x1b[2J", &huge, b"c"];
    let game = run("guess --seed 29701", lines.join(&b'\n'));
    assert_eq!(guesses(&game), [11; 6]);
    assert_eq!(game.out.matches("Please answer h, l or c.").count(), 5);
    assert!(game.out.contains("1 guess.") && !game.out.contains('\x1b'));
}

#[test]
fn input_that_ends_mid_game_gets_one_line_and_exit_1() {
    let game = run("guess --strategy bisect", "h\n");
    assert_eq!((game.code, &*game.err), (1, "error: the input ended before the game did\n"));
}

#[test]
fn bounds_may_be_any_64_bit_integers() {
    let widest = format!("guess --strategy bisect --min {} --max {}", i64::MIN, i64::MAX);
    assert_eq!(guesses(&run(&widest, "l\nc\n")), [-1, i64::MAX / 2]);
    assert_eq!(guesses(&run("guess --strategy bisect --min -1,000 --max 3k", "c")), [1000]);
}

#[test]
fn bad_options_say_what_is_allowed() {
    run("guess --min 21", "").assert_refused(2, "--max must be at least --min");
    run("guess --max 9223372036854775808", "").assert_refused(2, "to 9223372036854775807");
    run("guess --strategy psychic", "").assert_refused(2, "classic, careful, bisect");
    run("guess --format json", "").assert_refused(2, "--analyze");
    run("guess --analyze --max 1025", "").assert_refused(3, "up to 1024 numbers");
}

#[test]
fn the_analysis_has_its_promised_keys() {
    let json = run("guess --analyze --min -9 --max 10 --format json", "").json();
    assert_eq!((json["min"].as_i64(), json["max"].as_i64()), (Some(-9), Some(10)));
    let expected =
        [("classic", 6.183_201, None), ("careful", 4.894_138, Some(20)), ("bisect", 3.7, Some(5))];
    for (index, (name, mean, worst)) in expected.into_iter().enumerate() {
        let strategy = &json["strategies"][index];
        assert_eq!((strategy["name"].as_str(), strategy["worst"].as_u64()), (Some(name), worst));
        assert!((strategy["mean"].as_f64().unwrap() - mean).abs() < 5e-7);
        assert_eq!(strategy["by_secret"].as_array().unwrap().len(), 20);
        assert_eq!(strategy["distribution"][0]["guesses"], 1);
    }
}

#[test]
fn the_analysis_as_csv_has_one_figure_to_a_row() {
    assert_eq!(
        run("guess --analyze --strategy bisect --max 2 --format csv", "").out,
        "strategy,measure,secret,guesses,value\nbisect,mean,,,1.5\nbisect,worst,,,2\n\
         bisect,mean_by_secret,1,,1.0\nbisect,mean_by_secret,2,,2.0\n\
         bisect,probability,,1,0.5\nbisect,probability,,2,0.5\n"
    );
}

#[test]
fn the_analysis_as_svg_draws_both_charts_even_at_the_ends_of_the_integers() {
    for min in [1, i64::MIN, i64::MAX - 19] {
        let svg =
            run(&format!("guess --analyze --format svg --min {min} --max {}", min + 19), "").out;
        assert!(svg.starts_with("<svg") && !svg.contains("NaN"), "{min}");
        assert!(svg.contains("mean 6.183201") && svg.contains("Mean guesses by secret"), "{min}");
    }
}

#[test]
fn the_example_of_the_classic_strategy_agrees_with_its_analysis() {
    let analysis = run("guess --analyze --strategy classic --format json", "").json();
    let example = run("odds --file ../../examples/guess.dice --format json", "").json();
    let (analysis, example) = (&analysis["strategies"][0], &example["outputs"][0]);
    let differ = |a: &serde_json::Value, b: &serde_json::Value| {
        (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() > 1e-12
    };
    assert!(!differ(&analysis["mean"], &example["mean"]));
    for guesses in 0..50 {
        let (one, other) = (&analysis["distribution"][guesses], &example["distribution"][guesses]);
        assert!(
            one["guesses"] == other["value"] && !differ(&one["probability"], &other["probability"])
        );
    }
}

#[test]
fn the_textbook_case_takes_at_most_eleven_guesses() {
    let bisect = &run("guess --analyze --max 1024 --strategy bisect --format json", "").json()["strategies"]
        [0];
    // 2^(k-1) secrets take k guesses up to 10, and one takes 11.
    assert_eq!(
        [&bisect["worst"], &bisect["mean"]].map(|it| it.as_f64().unwrap()),
        [11.0, 9228.0 / 1024.0]
    );
}

#[test]
fn verbose_says_what_is_left_after_each_answer() {
    let left = |options: &str, answers| {
        let lines = run(&format!("guess --verbose {options}"), answers).lines();
        Vec::from_iter(
            lines.into_iter().filter(|it| it.starts_with("Still") || it.starts_with("No number")),
        )
    };
    let expected =
        ["10 numbers, from 11 to 20", "4 numbers, from 11 to 14", "10 numbers, from 11 to 20"];
    assert_eq!(
        left("--strategy bisect", "l\nh\nu\nc\n"),
        expected.map(|it| format!("Still possible: {it}."))
    );
    assert_eq!(left("--strategy bisect --max 3", "h\nc\n"), ["Still possible: only 1."]);
    assert_eq!(
        left("--max 2 --seed 1", "l\nh\nl\nh\nc\n").pop().unwrap(),
        "No number fits all your answers."
    );
}

#[test]
fn quit_ends_either_game_well_and_a_byte_order_mark_is_no_part_of_an_answer() {
    for (game, answers) in [
        ("guess", "l\n QUIT \n"),
        ("numberand", "quit"),
        ("numberand 2", "5\nquit\r\n"),
        ("guess", "\u{feff}c\r\n"),
    ] {
        let game = run(game, answers);
        assert!(game.code == 0 && game.err.is_empty() && !game.out.contains("Sorry"), "{game:?}");
    }
    assert_eq!(
        run("numberand 2 --seed 1", "\u{feff}5\n").out,
        run("numberand 2 --seed 1", "5\n").out
    );
}
