//! Sweeps, and the mean view.

use serde_json::json;

use crate::run::{odds, run};

const CHECK: &str = r#"output d20 + BONUS >= DC named "check""#;
const MOVE: &str = r#"X: "miss" if roll d4 + BONUS >= 4 { X: "hit" } output X named "move""#;

#[test]
fn json_has_the_variables_of_loops_and_sweeps_and_keeps_its_labels() {
    let program = r#"loop S over {"a"} { output N } output N + M"#;
    let outputs = &odds(program, "--set N=4..5 --set M=1 --format json").json()["outputs"];
    assert_eq!(outputs[2]["variables"], json!({"N": 5, "S": "a"}));
    assert_eq!(
        [&outputs[2]["label"], &outputs[3]["variables"]],
        [&json!("output 3"), &json!({"N": 5})]
    );
    assert_eq!(odds("d6", "--format json").json()["outputs"][0].get("variables"), None);
}

#[test]
fn a_label_gains_the_variables_that_would_tell_it_from_others() {
    let labels = |program, options| {
        let lines = odds(program, &format!("--view summary {options}")).lines();
        Vec::from_iter(lines[1..].iter().map(|line| line.split(" 1.00").next().unwrap().to_owned()))
    };
    assert_eq!(labels("loop N over {7} { output 1 }", ""), ["output 1 (N = 7)"]);
    assert_eq!(labels("loop N over {7} { N / N }", ""), ["N / N (N = 7)"]);
    assert_eq!(labels(r#"loop N over {7} { output 1 named "own" }"#, ""), ["own"]);
    assert_eq!(labels(r#"output A / A named "[B]""#, "--set A=2..2 --set B=3..3"), ["3 (A = 2)"]);
    odds("loop N over {7} { output 1 }", "--format svg").assert_draws(&["output 1 (N = 7)"]);
    assert!(run("roll - --set N=1..2", "N").out.contains("N (N = 2)"));
}

#[test]
fn csv_has_a_last_column_for_each_sweep_and_loop() {
    assert_eq!(odds("output 1", "--format csv").out, "label,value,probability\noutput 1,1,1.0\n");
    for view in ["", " --transpose", " --view summary"] {
        let swept = odds("N", &format!("--set N=8..9 --format csv{view}"));
        let looped = odds("loop N over {8..9} { N }", &format!("--format csv{view}"));
        for lines in [swept.lines(), looped.lines()] {
            assert!(
                lines[0].ends_with(",N") && lines[1].ends_with(",8") && lines[2].ends_with(",9")
            );
        }
    }
}

#[test]
fn a_variable_that_is_set_to_one_value_is_shown_with_it() {
    let options = "--set BONUS=2 --set DC=13 --view mean";
    assert_eq!(odds(CHECK, options).lines()[1], "check (BONUS = 2, DC = 13) 50.00%");
    assert_eq!(odds(CHECK, &format!("{options} --format csv")).lines()[0], "label,mean");
    let swept = odds(CHECK, "--set BONUS=2 --set DC=13..14 --view mean");
    assert_eq!(swept.lines()[1], "DC check (BONUS = 2)");
}

#[test]
fn one_variable_gives_a_column_and_a_line_for_each_statement() {
    let program = r#"loop N over {1..3} { output Nd4 named "[N]d4" output N - d6 }"#;
    let table = ["Mean by N", "N Nd4 N - d6", "1 2.50 -2.50", "2 5.00 -1.50", "3 7.50 -0.50"];
    assert_eq!(odds(program, "--view mean").lines(), table);
    assert_eq!(odds(program, "--view mean --transpose").lines()[2], "Nd4 2.50 5.00 7.50");
    assert!(odds(program, "--view mean --format markdown").out.contains("| 2 | 5.00 | -1.50 |"));
    odds(program, "--view mean --format svg")
        .assert_draws(&["Nd4", "N - d6", "N", "mean", "-4", "8"]);
    assert_eq!(
        odds(program, "--view mean --format csv").lines()[..3],
        ["label,N,mean", "[N]d4,1,2.5", "[N]d4,2,5.0"]
    );
    assert_eq!(odds(program, "--view mean --format json").out, odds(program, "--format json").out);
}

#[test]
fn two_give_a_grid_and_a_test_reads_as_a_percentage() {
    let options = "--set BONUS=0,5 --set DC=10,25 --view mean";
    assert_eq!(
        odds(CHECK, options).lines()[2..],
        ["BONUS \\ DC 10 25", "0 55.00% 0.00%", "5 80.00% 5.00%"]
    );
    assert_eq!(
        odds(CHECK, &format!("{options} --transpose --exact")).lines()[3],
        "10 55.00% (11/20) 80.00% (4/5)"
    );
    odds(CHECK, &format!("{options} --format svg"))
        .assert_draws(&["BONUS", "DC", "55.00%", "0.00%"]);
    let sheet = odds(CHECK, &format!("{options} --format csv --exact")).lines();
    assert_eq!([&sheet[0], &sheet[4]], ["label,BONUS,DC,mean,fraction", "check,5,25,0.05,1/20"]);
}

#[test]
fn a_third_gives_a_grid_for_each_of_its_values_and_none_a_list() {
    let lines = odds("A + B + C", "--set A=100,200 --set B=10,20 --set C=1,2 --view mean").lines();
    assert_eq!([&lines[6], &lines[10]], ["A + B + C (A = 200)", "20 221.00 222.00"]);
    assert_eq!(odds("d6; d4 > 1", "--view mean").lines()[1..], ["d6 3.50", "d4 > 1 75.00%"]);
}

#[test]
fn names_give_each_its_chance_and_records_each_field() {
    let options = "--set BONUS=0,3 --view mean";
    assert_eq!(
        odds(MOVE, options).lines()[1..],
        ["BONUS move: miss move: hit", "0 75.00% 25.00%", "3 0.00% 100.00%"]
    );
    odds(MOVE, &format!("{options} --format svg"))
        .assert_draws(&["miss", "hit", "75.00%", "100.00%"]);
    assert_eq!(
        odds(MOVE, &format!("{options} --format csv")).lines()[..2],
        ["label,BONUS,mean,value,probability", "move,0,,miss,0.75"]
    );
    let record = r#"X: roll dN output (a: X, b: X = 1) named "r""#;
    assert_eq!(
        odds(record, "--set N=2,4 --view mean").lines()[1..],
        ["N r: a r: b", "2 1.50 50.00%", "4 2.50 25.00%"]
    );
}

#[test]
fn no_figure_is_lost_or_invented_where_laps_are_missing_or_repeat() {
    let lines = odds(
        "loop A over {1..2} { loop B over {A..2} { output 10 * A + B } }",
        "--view mean --format markdown",
    )
    .out;
    assert!(lines.contains("| 2 |  | 22.00 |"), "{lines}");
    let repeated = odds("T: 0 loop N over {1, 1} { T: T + 5 output T }", "--view mean").lines();
    assert_eq!(repeated[2], "1 5.00 10.00");
    assert_eq!(
        odds("loop N over {1} { output d{} }", "--view mean --format csv").lines()[1],
        "d{},1,"
    );
}

#[test]
fn an_estimated_mean_says_how_good_it_is() {
    let options = "--set N=1..2 --view mean --simulate 100 --seed 1";
    let lines = odds("Nd6", options).lines();
    assert!(lines[1].starts_with("An estimate from 100") && lines[3].contains(" to "), "{lines:?}");
    assert_eq!(
        odds("Nd6", &format!("{options} --format csv")).lines()[0],
        "label,N,mean,rolls,low,high"
    );
    assert!(odds("Nd6", &format!("{options} --format svg")).out.contains("95% interval is within"));
}

#[test]
fn a_grid_that_is_nearly_all_gaps_is_refused() {
    let program = "loop A over {1..2000} { loop B over {A} { output 1 } }";
    run("odds - --view mean", program).assert_refused(3, "2,000,000 cells");
}

#[test]
fn a_wrong_parameter_is_bad_usage() {
    run("odds - --set BONSU=1", "d6 + BONUS").assert_refused(2, "did you mean `BONUS`?");
    run("odds d6 --set N=1 --notation roll20", "").assert_refused(2, "cannot be used with");
}

#[test]
fn a_program_may_follow_files_and_each_keeps_its_own_lines() {
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("library.dice");
    let text = "\nfunction: half N:n { result: 10 / N + (2 - N)^99 }";
    std::fs::write(&library, text).unwrap();
    let with_library =
        |program: &str| run(&format!("odds -f {} - --view mean", library.display()), program);
    assert_eq!(with_library("[half 2]").lines()[1], "[half 2] 5.00");
    with_library("\n\n[half 0]").assert_refused(1, "library.dice:2:");
    with_library("\n\n[half 2] +* 1").assert_refused(1, "standard input:3:");

    let mixing = "function: mix R:s { N: 0 loop I over {1..#R} {\n N: N * 31 + I@R * (#R + 1 - I)@R } result: N }";
    std::fs::write(&library, mixing).unwrap();
    let explained =
        run(&format!("odds -f - -f {} [mix(8d8)] --explain", library.display()), "\n\n\n");
    assert!(
        explained.err.contains(&format!("on line 2 of {}", library.display())),
        "{}",
        explained.err
    );
}
