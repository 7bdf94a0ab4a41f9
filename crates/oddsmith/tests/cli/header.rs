//! A file says how it is to be read.

use crate::run::{odds, run, run_with};

const SWEPT: &str =
    "#! name: Épée ⚔️\n#! set: AC=11,16\n#! view: mean\nAC: 1 output d20 >= AC named \"hit\"";

#[test]
fn a_header_gives_the_notation_however_the_file_is_saved() {
    for file in [
        "#! notation: roll20\n5d10>7",
        "\u{feff}#! name: a: b\r\n#! notation: Roll20 \r\n\r\n5d10>7\r\n",
        "\n  #! notation: roll20\r#! set: N=3\r5d10>7",
    ] {
        // Four faces in ten are 7 or more.
        assert!(odds(file, "").out.contains("mean 2.00,"), "{file}");
    }
}

#[test]
fn a_header_sets_and_sweeps() {
    assert_eq!(odds(SWEPT, "--view mean").lines()[2..], ["11 50.00%", "16 25.00%"]);
}

#[test]
fn an_option_takes_the_place_of_a_headers_line() {
    assert_eq!(odds(SWEPT, "--view mean --set AC=6..6").lines()[2..], ["6 75.00%"]);
    let foundry = odds("#! notation: roll20\n2d4r1", "--notation foundry");
    assert!(foundry.out.contains("min 2,"), "it rerolls only once");
}

#[test]
fn lines_keep_their_numbers() {
    run("odds -", "#! name: a\n#! exact: true\nd6 +").assert_refused(1, "standard input:3:");
}

#[test]
fn a_line_that_is_not_understood_is_never_passed_over() {
    for file in ["#! notaton: roll20\n5d10>7", "#! notation: rol20\n5d10>7", "d6\n#! set: N=1"] {
        run("odds -", file).assert_refused(1, "belongs to a file's header");
    }
}

#[test]
fn a_tabletops_file_takes_no_variables_and_no_program_in_another_notation() {
    let file = "#! notation: roll20\n5d10>7";
    run("odds - --set N=1", file).assert_refused(2, "has no variables for --set");
    run_with(&["odds", "--file", "-", "d6 > 3"], file).assert_refused(2, "can't run as one");
}
