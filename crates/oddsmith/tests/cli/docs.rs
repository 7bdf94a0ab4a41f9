//! The documentation's examples are true.
//!
//! A `console` block is a command and its output. A `text` block that starts with `$ oddsmith` is
//! a game at a terminal, in which each line that starts with `> ` is typed.

#[test]
fn every_command_prints_what_the_docs_show() {
    trycmd::TestCases::new().case("../../*.md").case("../../docs/*.md");
}

#[cfg(unix)]
#[test]
fn every_transcript_is_what_a_terminal_shows() {
    use std::{fs, path::PathBuf};

    let docs = fs::read_dir("../../docs").unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain([PathBuf::from("../../README.md")]).flat_map(fs::read_to_string);
    let mut checked = 0;
    for page in pages {
        for block in page.split("```text\n$ oddsmith ").skip(1) {
            let (arguments, transcript) =
                block.split("```").next().unwrap().split_once('\n').unwrap();
            let typed = transcript.lines().filter_map(|line| line.strip_prefix("> "));
            assert_eq!(crate::terminal::transcript(arguments, typed), transcript);
            checked += 1;
        }
    }
    assert!(checked >= 2, "each guessing game has a transcript");
}
