//! `oddsmith numberand`. Seed 7 first hides 321,210, and draws `0` in scenario 0 and `x - 5` in 1.

use std::fs;

use crate::run::run;

fn count(lines: &str, wanted: &str) -> usize {
    lines.lines().filter(|line| *line == wanted).count()
}

#[test]
fn a_won_game_ends_with_its_whole_history() {
    let game = run("numberand --seed 7", format!("easy_test\n321 210\n{}", "0\n".repeat(21)));
    assert_eq!((game.code, count(&game.out, "EXACT")), (0, 22));
    let (play, ending) = game.out.split_once("YOU ARE VICTORIOUS\n").unwrap();
    assert!(play.contains("Level 7, range 7,812.") && play.contains("Level 21, range 0."));
    assert!(ending.starts_with("Level reached: 21\nRange: 0\nRule: 0\nSeed: 7\n\n"));
    assert_eq!(ending.matches("EXACT").count(), 22);
}

#[test]
fn a_lost_game_is_plain_text_and_exits_with_0() {
    let game = run("numberand 1 --seed 7", "500,000\n321205\n571200\n");
    let ending = "\
GAME OVER
Level reached: 2
Range: 250,000
Rule: x - 5
Seed: 7

Level      Range   Hidden     Pick   Off by  Answer
    0  1,000,000  321,210  500,000  178,790  WARM
    1    500,000  321,205  321,205        0  EXACT
    2    250,000  321,200  571,200  250,000  MISS

Play this game again: oddsmith numberand 1 --seed 7
";
    assert!(game.out.ends_with(ending) && game.out.is_ascii() && game.code == 0, "{game:?}");
    assert!(!game.out.contains('\x1b'));
}

#[test]
fn questions_and_bad_picks_cost_nothing() {
    let huge = vec![b'9'; 5_000_000];
    let lines = [b"?" as &[u8], b"ten", b"\xff", &huge, b"1000000", b"-1", b"321210"];
    let game = run("numberand 1 --seed 7", lines.join(&b'\n'));
    assert_eq!(game.out.matches("Opening pick, range 1,000,000.").count(), 7);
    assert_eq!(game.out.matches("isn't a whole number").count(), 3);
    assert_eq!(game.out.matches("out of bounds").count(), 2);
    assert!(game.out.contains("less than 25% of the range") && count(&game.out, "EXACT") == 1);
    assert_eq!((game.code, game.err.lines().count()), (1, 1));
}

#[test]
fn hints_change_no_hidden_number_and_the_ending_tells_of_them() {
    let ending = |options: &str, input: &str| {
        let game = run(&format!("numberand 2 --seed 7{options}"), input);
        (
            game.out.matches("Suggested pick").count(),
            game.out.split_once("GAME OVER").unwrap().1.to_owned(),
        )
    };
    let (none, plain) = ending("", "1\n999999\n");
    let told =
        |words| plain.replace("Seed: 7\n", &format!("Seed: 7\nHints were used for {words}.\n"));
    assert_eq!(none, 0);
    assert_eq!(ending("", "1\nhint\nHINT\n999999\n"), (2, told("1 pick")));
    assert_eq!(ending(" --hints", "1\n999999\n"), (2, told("2 picks")));
}

#[test]
fn a_bad_rule_is_located_before_the_game_starts() {
    run("numberand --rule x --rule (x+y)", "").assert_refused(2, "rule 2 at column 4");
    run("numberand --rule x+\x1b[2J", "").assert_refused(2, "\n  x+�[2J\n    ^\n");
    run(&format!("numberand --rule {}", "(".repeat(50_000)), "")
        .assert_refused(2, "200 characters");
    run(&format!("numberand{}", " --rule x".repeat(22)), "").assert_refused(2, "1 to 21 rules");
}

#[test]
fn a_rule_that_breaks_ends_the_game_with_a_message() {
    for (rule, cause) in [("-x/0", "division by zero"), ("x*x*x*x", "overflow")] {
        let game = run(&format!("numberand --rule {rule} --seed 7"), "5\n5\n");
        assert!(game.out.contains("GAME OVER\nThe rule broke at x = 321210"), "{game:?}");
        assert!(game.code == 1 && game.err.contains(cause), "{game:?}");
    }
    let trial = run("numberand --rule x/0 --solve --games 5", "");
    assert!(trial.code == 0 && trial.err.contains("ended 5 of the games"), "{trial:?}");
}

#[test]
fn bad_options_say_what_is_allowed() {
    run("numberand 22", "").assert_refused(2, "from 0 to 21");
    run("numberand 1 --rule x", "").assert_refused(2, "cannot be used with");
    run("numberand 1 --games 5", "").assert_refused(2, "--solve");
    run("numberand 1 --solve --games 0", "").assert_refused(2, "from 1 to");
    run("numberand 1 --format json", "").assert_refused(2, "--solve");
    run("numberand 2 --solve --games 1e9 --time-limit 0.01", "").assert_refused(3, "time limit");
}

#[test]
fn the_list_is_also_data() {
    let list = run("numberand --list --format json", "").json();
    assert_eq!(list["scenarios"][1]["name"], "add_mult_easy");
    assert_eq!(list["scenarios"][21]["number"], 21);
}

#[test]
fn the_solver_reports_its_promised_keys() {
    // After one move the number is 5 for good, so every game is won.
    for (options, games) in [("", 1), (" --games 40", 40)] {
        let json = run(&format!("numberand --rule 5 --solve --format json{options}"), "").json();
        let entry = &json["scenarios"][0];
        assert!(entry["number"].is_null() && entry["name"] == "custom" && json["seed"].is_string());
        assert!(entry["games"] == games && entry["wins"] == games && entry["mean_level"] == 21.0);
    }
}

#[test]
fn the_solvers_picks_get_the_same_answers_when_a_player_makes_them() {
    let json = run("numberand 2 --solve --seed 7 --format json", "").json();
    let picks = json["scenarios"][0]["picks"].as_array().unwrap();
    let typed: String = picks.iter().map(|pick| format!("{}\n", pick["pick"])).collect();
    let game = run("numberand 2 --seed 7", typed).out;
    let answers = game.lines().skip_while(|line| !line.starts_with("Opening")).skip(1).step_by(2);
    assert!(picks.iter().map(|pick| pick["answer"].as_str().unwrap()).eq(answers.take(22)));
}

#[test]
#[ignore = "plays 22,000 games"]
fn every_scenario_is_fair_and_the_docs_have_the_table() {
    let table = run("numberand --solve --games 1000 --seed 1 --format markdown", "").out;
    let table = &table[table.find('|').unwrap()..];
    let wins_column = |row: &str| row.split('|').nth(4)?.trim().parse::<u32>().ok();
    let wins: Vec<_> = table.lines().filter_map(wins_column).collect();
    assert!(wins.len() == 22 && wins.iter().all(|wins| *wins >= 50), "{wins:?}");

    let ladder = &wins[2..];
    assert!(ladder[0] >= 800 && ladder[19] <= 150, "{ladder:?}");
    for (index, easier) in ladder.iter().enumerate() {
        assert!(ladder[index..].iter().all(|harder| *harder <= easier + 30), "{ladder:?}");
    }
    assert!(ladder.array_windows().all(|[a, b]| a.abs_diff(*b) <= 120), "{ladder:?}");

    let page = fs::read_to_string("../../docs/numberand.md").unwrap();
    assert!(page.contains(table), "docs/numberand.md should have this table:\n{table}");
}
