//! Whoever follows a hint gets a program that runs, and has nothing said about it.

use oddsmith_lang::{Diagnostic, Program};

use crate::expect::said_and_mean;

fn said(source: &str) -> Vec<Diagnostic> {
    said_and_mean(Program::parse(source)).0
}

/// The first thing said about `source` has `advice` in it. Putting `right` for `wrong` mends it.
#[track_caller]
fn follow(source: &str, advice: &str, [wrong, right]: [&str; 2]) {
    let first = said(source).into_iter().next().unwrap_or_else(|| panic!("nothing on {source}"));
    let told = format!("{first} {}", first.help().unwrap_or_default());
    assert!(told.contains(advice), "{source}: {told}");
    let mended = source.replace(wrong, right);
    assert_eq!(said(&mended), [], "{mended}");
}

#[test]
fn following_the_hint_for_a_mistake_gives_a_program_that_runs() {
    for (source, hint, mend) in [
        ("# stats\noutput 3d6", r"`\ stats \`", ["# stats", r"\ stats \"]),
        ("3d6 // it's stats", r"`\ it's stats \`", ["// it's stats", r"\ it's stats \"]),
        ("/* a b */ 3d6", r"`\ a b \`", ["/* a b */", r"\ a b \"]),
        ("7 // 2", "a single `/`", ["//", "/"]),
        ("4d6kh 3", "`4d6kh3`", ["h 3", "h3"]),
        ("output 4d6 kh 3", "`4d6kh3`", [" kh ", "kh"]),
        ("4DF", "`4dF`", ["D", "d"]),
        ("4d6kh3\noutput 3d6", "write `output` before", ["4d6", "output 4d6"]),
        ("loop N in {1..9} { N }", "`loop N over", [" in ", " over "]),
        ("loop N over [1, 2, 3] { N }", "`{1, 2, 3}`", ["[1, 2, 3]", "{1, 2, 3}"]),
        ("loop n over {1} { 2 }", "`N`", [" n ", " N "]),
        ("output 3d6 named my damage", "`named \"my damage\"`", ["my damage", "\"my damage\""]),
        ("function f X { result: X } [f 1]", "`function:`", ["function", "function:"]),
        ("function: f X { result X } [f 1]", "`result:`", ["result", "result:"]),
        ("import \"rules.dice\"\n3d6", "`--file A --file B`", ["import \"rules.dice\"", ""]),
        ("```dice\n4d6\n```", "Markdown fence", ["```dice\n4d6\n```", "4d6"]),
        ("3d6 &gt; 10", "write `>`", ["&gt;", ">"]),
        (r"2 \* d6", "Markdown", [r"\*", "*"]),
        (r"\[highest 1 of 2d20\] + 1", "Markdown", [r"\", ""]),
        ("out\u{200b}put 3d6", "U+200B", ["\u{200b}", ""]),
        (
            "https://anydice.com/program/1",
            "copy the program",
            ["https://anydice.com/program/1", "d6"],
        ),
        ("'4d6'", "leave them out: 4d6", ["'", ""]),
        ("output legacy \"4d6h3+2\"", "`output 4d6kh3+2`", ["legacy \"4d6h3+2\"", "4d6kh3+2"]),
        (
            "[[lowest 1 of 2d6] + 1]",
            "use parentheses",
            ["[[lowest 1 of 2d6] + 1]", "([lowest 1 of 2d6] + 1)"],
        ),
        ("Floor(d6 / 2)", "lower case", ["F", "f"]),
        ("max(3d6)", "`3d6kh1`", ["max(3d6)", "3d6kh1"]),
        ("Dice: d20 DICE", "`DICE`", ["Dice", "DICE"]),
        ("BONUS: 2; d6 + bonus", "`BONUS`", ["bonus", "BONUS"]),
        ("output 2 (d6)", "`*`", ["2 ", "2 * "]),
        ("output 5d12 1d6", "`+`", ["12 ", "12 + "]),
        (
            "function: f N { if N = 0 { result: 1 } result: [count {1..[f N - 1]} in {1}] } [f 20]",
            "maximum function depth of 10",
            ["function:", "set \"maximum function depth\" to 100 function:"],
        ),
    ] {
        follow(source, hint, mend);
    }
}

#[test]
fn a_mark_without_its_partner_is_blamed_on_its_own_line() {
    for (second, mark) in [("output 2 named \"b", "\""), ("output 2 \\ b", "\\"), ("b \\", "\\")] {
        let source = format!("\\ a \\\n{second}\noutput 3 named \"c\" \\ it's c \\\n\\ d\n e \\");
        assert_eq!(
            said(&source)[0].span().unwrap().start,
            6 + second.find(mark).unwrap(),
            "{source}"
        );
    }
}

#[test]
fn a_tabletop_formula_names_the_flag_that_reads_it() {
    for source in ["/roll 1d20", "3d6\n/r 1d20+5", "[[1d20+5]]", "Hit [[1d20cs>18 + 4[skill]]]"] {
        assert!(said(source)[0].help().unwrap().contains("--notation roll20"), "{source}");
    }
}

#[test]
fn where_nothing_is_likely_there_is_no_hint() {
    for source in [
        "8 sided dice",
        "output mean(d10)",
        "1 1 1",
        "output fated",
        "output 3d'4",
        "[[f 1] g [h]] ?",
    ] {
        assert_eq!(said(source)[0].help(), None, "{source}");
    }
    for old in ["1d6ch", "6d10<5", "d6h"] {
        assert!(!said(&format!("output legacy \"{old}\""))[0].help().unwrap().contains("output"));
    }
}
