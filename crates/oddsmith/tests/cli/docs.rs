//! The documentation's examples are true.
//!
//! A `console` block is a command and its output. A `text` block that starts with `$ oddsmith` is
//! a game at a terminal, in which each line that starts with `> ` is typed. A `dice` block is a
//! program, and a `shellsession` block after it is a command that reads it from a file.

use std::fs;
use std::path::PathBuf;

use crate::run::run;

fn pages() -> impl Iterator<Item = String> {
    let docs = fs::read_dir("../../docs").unwrap().map(|entry| entry.unwrap().path());
    docs.chain([PathBuf::from("../../README.md")]).flat_map(fs::read_to_string)
}

/// Each block of `text` that starts with `opening`, without that, and the text up to the next one.
fn blocks<'a>(text: &'a str, opening: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    text.split(opening).skip(1).map(|rest| rest.split_once("```").unwrap())
}

#[test]
fn every_command_prints_what_the_docs_show() {
    trycmd::TestCases::new().case("../../*.md").case("../../docs/*.md");
}

#[test]
fn every_program_runs_and_prints_what_the_docs_show() {
    let mut checked = 0;
    for page in pages() {
        for (program, after) in blocks(&page, "```dice\n") {
            assert_eq!(run("odds -", program).code, 0, "{program}");
            for (block, _) in blocks(after, "```shellsession\n$ oddsmith odds --file ") {
                let (command, shown) = block.split_once('\n').unwrap();
                let options = command.find(' ').map_or("", |end_of_name| &command[end_of_name..]);
                assert_eq!(run(&format!("odds -{options}"), program).out, shown);
                checked += 1;
            }
        }
    }
    assert!(checked >= 4, "the tutorial has programs");
}

#[cfg(unix)]
#[test]
fn every_transcript_is_what_a_terminal_shows() {
    let mut checked = 0;
    for page in pages() {
        for (block, _) in blocks(&page, "```text\n$ oddsmith ") {
            let (arguments, transcript) = block.split_once('\n').unwrap();
            let typed = transcript.lines().filter_map(|line| line.strip_prefix("> "));
            assert_eq!(crate::terminal::transcript(arguments, typed), transcript);
            checked += 1;
        }
    }
    assert!(checked >= 2, "each guessing game has a transcript");
}
