//! `oddsmith yahtzee`.

use assert_cmd::Command;
use assert_cmd::cargo::cargo_bin_cmd;
use oddsmith_games::yahtzee::Kernel;
use serde_json::Value;

use crate::run::run;

fn yahtzee(arguments: &str) -> Command {
    let mut command = cargo_bin_cmd!("oddsmith");
    command.arg("yahtzee").args(arguments.split_whitespace()).env_remove("ODDSMITH_KERNEL");
    command
}

fn stdout(command: &mut Command) -> String {
    String::from_utf8_lossy(&command.assert().success().stderr("").get_output().stdout).into()
}

fn json(arguments: &str) -> Value {
    run(format!("yahtzee --format json {arguments}").trim_end(), "").json()
}

#[test]
fn the_default_report_has_the_classic_form() {
    let outcomes = &json("--seed 1")["outcomes"];
    let lines = |index: usize| {
        let count = outcomes[index]["count"].as_f64().unwrap();
        format!("{count}\nPercent: {:.2}%\n", count / 20_000.0 * 100.0)
    };
    let expected = format!(
        "Number of Rolls: 20000\n---------------------\nNumber of High Rolls: {}\n\
         Number of Three of a Kinds: {}\nNumber of Large Straights: {}",
        lines(0),
        lines(1),
        lines(2)
    );
    assert_eq!(stdout(&mut yahtzee("--seed 1")), expected);
}

#[test]
fn json_has_the_keys_that_scripts_depend_on() {
    let report = json("--all --rolls 1M --seed 18446744073709551615");
    assert_eq!([&report["rolls"], &report["dice"], &report["sides"]], [1_000_000, 5, 6]);
    assert_eq!(report["seed"], "18446744073709551615");
    let known = [
        ("high_roll", 32.0),
        ("three_of_a_kind", 1500.0),
        ("large_straight", 240.0),
        ("small_straight", 1200.0),
        ("full_house", 300.0),
        ("four_of_a_kind", 150.0),
        ("yahtzee", 6.0),
    ];
    for (index, (name, ways)) in known.into_iter().enumerate() {
        let outcome = &report["outcomes"][index];
        let [count, probability, low, high, exact] =
            ["count", "probability", "low", "high", "exact"]
                .map(|key| outcome[key].as_f64().unwrap());
        assert_eq!(outcome["name"], name);
        assert!((exact - ways / 7776.0).abs() < 1e-16 && (probability - count / 1e6).abs() < 1e-16);
        assert!(
            low < probability && probability < high && (probability - exact).abs() < high - low
        );
    }
}

#[test]
fn a_seed_gives_the_same_report_with_every_kernel_and_thread_count() {
    let arguments = "--all --dice 90 --sides 100 --rolls 30000 --seed 3";
    let expected = stdout(&mut yahtzee(arguments));
    for (kernel, threads) in Kernel::available().zip(["1", "2", "5", "3"]) {
        let mut command = yahtzee(arguments);
        command.env("ODDSMITH_KERNEL", kernel.name()).args(["--threads", threads]);
        assert_eq!(stdout(&mut command), expected, "{kernel:?}");
    }
}

#[test]
fn runs_without_a_seed_differ() {
    assert_ne!(json("")["seed"], json("")["seed"]);
}

#[test]
fn first_match_changes_the_exact_odds_too() {
    let outcomes = &json("--all --first-match")["outcomes"];
    assert_eq!(outcomes[1]["exact_fraction"], "185/972");
    assert_eq!([&outcomes[4]["count"], &outcomes[4]["exact"]], [0.0, 0.0]);
}

#[test]
fn bad_options_say_what_is_allowed() {
    for (arguments, allowed) in [
        ("--rolls 0", "from 1 to 1000000000000000"),
        ("--rolls 2e15", "from 1 to 1000000000000000"),
        ("--rolls -5", "from 1 to 1000000000000000"),
        ("--dice 101", "from 1 to 100"),
        ("--sides 1", "from 2 to 100"),
        ("--format xml", "text, markdown, csv, json, svg"),
    ] {
        run(&format!("yahtzee {arguments}"), "").assert_refused(2, allowed);
    }
    let refusal = yahtzee("").env("ODDSMITH_KERNEL", "mmx").assert().code(2);
    assert!(String::from_utf8_lossy(&refusal.get_output().stderr).contains("portable, plain"));
}

#[test]
fn a_time_limit_still_reports_the_rolls_made() {
    let run = run("yahtzee --rolls 1e15 --time-limit 1e-9 --format json", "");
    assert_eq!((run.code, &run.json()["finished"]), (3, &false.into()));
    assert!(run.err.contains(&format!("the {} rolls made so far", run.json()["rolls"])));
}

#[cfg(unix)]
#[test]
fn a_terminal_shows_progress_and_ctrl_c_reports_the_rolls_made() {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_oddsmith"));
    command.args(["yahtzee", "--rolls=1e15", "--threads=1"]).env("TERM", "xterm");
    let mut terminal = rexpect::session::spawn_command(command, Some(60_000)).unwrap();
    terminal.exp_string("0%").unwrap();
    terminal.send_control('c').unwrap();
    let (_, line) = terminal.exp_regex(r"Number of Rolls: \d+\r").unwrap();
    let rolls = line.trim().rsplit(' ').next().unwrap();
    terminal.exp_string("Number of Large Straights").unwrap();
    terminal.exp_string(&format!("the {rolls} rolls made so far")).unwrap();
}

#[test]
fn convergence_gives_what_shorter_runs_of_the_same_seed_give() {
    let shown =
        |options: &str| run(&format!("yahtzee --seed 7 --rolls 2500 --convergence {options}"), "");
    let stages = shown("--format json").json()["convergence"].clone();
    assert_eq!(stages.as_array().unwrap().len(), 4);
    for (stage, rolls) in [10, 100, 1000, 2500].into_iter().enumerate() {
        let shorter = run(&format!("yahtzee --seed 7 --rolls {rolls} --format json"), "").json();
        assert_eq!(
            [&stages[stage]["rolls"], &stages[stage]["outcomes"]],
            [&shorter["rolls"], &shorter["outcomes"]]
        );
    }
    let count = &stages[2]["outcomes"][1]["count"];
    assert!(
        shown("--format text")
            .lines()
            .iter()
            .any(|line| line.starts_with(&format!("1000 {count} ")))
    );
    assert!(shown("--format markdown").out.contains(&format!("| 1000 | {count} |")));
    assert!(shown("--format csv").out.contains(&format!("three_of_a_kind,{count},1000,")));
    shown("--format svg").assert_draws(&["Large Straight", "The exact chance is 3.09%.", "1,000"]);
    run("yahtzee --rolls 1 --convergence --format svg", "").assert_draws(&["High Roll"]);
    let stopped = run("yahtzee --rolls 1e15 --time-limit 0.05 --convergence --format json", "");
    assert_eq!((stopped.code, &stopped.json()["convergence"][0]["rolls"]), (3, &10.into()));
}
