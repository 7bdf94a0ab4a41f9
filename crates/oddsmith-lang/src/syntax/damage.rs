//! Mistakes whose cause isn't where the parser stopped: a mark that was never closed, or something
//! that came along when the program was pasted.

use std::ops::Range;

use super::advice::from_a_tabletop;
use super::lexer::{is_blank, is_invisible, never_ends};
use super::{parser, rulebook};
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::limits::SHALLOW_NESTING;

/// The most lines that are each tried as the one where a closing mark is missing.
const MOST_TRIES: usize = 8;

const CHAT_COMMANDS: [&str; 11] =
    ["r", "roll", "gr", "gmr", "gmroll", "br", "blindroll", "sr", "selfroll", "pr", "publicroll"];
const ENTITIES: [(&str, char); 5] =
    [("&gt;", '>'), ("&lt;", '<'), ("&amp;", '&'), ("&quot;", '"'), ("&nbsp;", ' ')];
/// What other tools start a comment or a roll with.
const SIGNS: [char; 5] = ['/', '*', '#', '-', '['];
const MARKDOWN_SIGNS: [char; 9] = ['*', '[', ']', '_', '{', '}', '<', '>', '#'];

/// A better account of a `mistake` that the parser found, if there is one.
pub(super) fn cause(source: &str, mistake: &Diagnostic) -> Option<Diagnostic> {
    let at = mistake.span().filter(|_| mistake.severity() == Severity::Error)?.start;
    let around = |is_edge: fn(char) -> bool| {
        let start = source[..at].trim_end_matches(|it| !is_edge(it)).len();
        start..source.len() - source[at..].trim_start_matches(|it| !is_edge(it)).len()
    };
    let (line, word) = (around(|it| matches!(it, '\n' | '\r')), around(char::is_whitespace));
    command(source)
        .or_else(|| stray_header(source))
        .or_else(|| escaped(source))
        .or_else(|| unclosed(source, mistake))
        .or_else(|| pasted_word(&source[word.clone()]).map(|it| it.at(Span::new(word))))
        .or_else(|| foreign_line(source, line.clone(), at))
        .or_else(|| rulebook::formula_in(source, line, mistake, parses))
}

/// `oddsmith odds '3d6'`, from a terminal or from the docs.
pub(super) fn command(source: &str) -> Option<Diagnostic> {
    let line = source.trim_start_matches(|it| is_blank(it) || it == '$' || it == '>');
    let arguments =
        ["oddsmith odds ", "oddsmith roll "].iter().find_map(|it| line.strip_prefix(it))?;
    let quote = arguments.chars().find(|it| ['\'', '"'].contains(it));
    let program = match quote.filter(|_| !arguments.trim_start().starts_with("--f")) {
        Some(quote) => arguments.split(quote).nth(1),
        None => arguments.split_whitespace().next().filter(|it| !it.starts_with('-')),
    };
    let help = program.map_or("give the program alone".to_owned(), |it| {
        format!("write the program alone: `{it}`")
    });
    let start = source.len() - line.len();
    let error = Diagnostic::error("this is a command for a terminal, and not a program");
    Some(error.at(Span::new(start..source.len() - arguments.len() - 1)).with_help(help))
}

/// A line of a file's header, which whoever reads the file takes off if it is right.
pub(super) fn stray_header(source: &str) -> Option<Diagnostic> {
    let starts_line =
        |at: &usize| source[..*at].chars().next_back().is_none_or(|it| matches!(it, '\n' | '\r'));
    let start = source.match_indices("#! ").map(|(at, _)| at).find(starts_line)?;
    let error = Diagnostic::error("this belongs to a file's header, and can't be read here")
        .with_help(
            "a header opens its file, with lines like `#! notation: roll20` or `#! set: AC=15`;\n\
             in place of pasting such a file, use `--file`",
        );
    Some(error.at(Span::new(start..start + 2)))
}

/// Whether this is how a tabletop's chat is told to roll, but for its slash.
pub(super) fn is_chat_command(word: &str) -> bool {
    CHAT_COMMANDS.iter().any(|command| word.eq_ignore_ascii_case(command))
}

fn parses(source: &str) -> bool {
    parser::parse(&source.into(), SHALLOW_NESTING, &|it| it).is_ok()
}

/// `2 \* d6`, as Markdown writes it.
fn escaped(source: &str) -> Option<Diagnostic> {
    let is_escape = |at: &usize| {
        source[*at..].starts_with('\\') && source[at + 1..].starts_with(MARKDOWN_SIGNS)
    };
    let first = source.char_indices().map(|(at, _)| at).find(is_escape)?;
    let plain: String =
        source.char_indices().filter(|(at, _)| !is_escape(at)).map(|it| it.1).collect();
    parses(&plain).then(|| {
        Diagnostic::error("this backslash came from Markdown, and here it starts a comment")
            .at(Span::new(first..first + 2))
            .with_help(format!(
                "remove it, and any like it: write `{}`",
                &source[first + 1..first + 2]
            ))
    })
}

/// A `"` or a `\` without its partner takes the next one, and so puts all that follow out of step.
/// The culprit is a line with an odd number of them, and the program is right once that is closed.
fn unclosed(source: &str, mistake: &Diagnostic) -> Option<Diagnostic> {
    ['"', '\\'].into_iter().find_map(|mark| {
        let is_mark = |it: char| it == mark || mark == '"' && matches!(it, '“' | '”' | '„');
        let lines = Vec::from_iter(source.split_inclusive(['\n', '\r']));
        let is_odd = |line: &usize| lines[*line].matches(is_mark).count() % 2 == 1;
        let odd = Vec::from_iter((0..lines.len()).filter(is_odd));
        let is_mended_by = |culprits: &&[usize]| {
            [[None, Some(mark)], [Some(mark), None]].into_iter().any(|[before, after]| {
                let mut mended = String::new();
                for (number, line) in lines.iter().enumerate() {
                    let is_culprit = culprits.binary_search(&number).is_ok();
                    mended.extend(before.filter(|_| is_culprit));
                    mended += line;
                    mended.extend(after.filter(|_| is_culprit));
                }
                parses(&mended)
            })
        };
        let mut tries =
            odd.chunks(1).take(MOST_TRIES).chain(Some(&odd[..]).filter(|it| it.len() > 1));
        // Text over several lines is rare, unlike such a comment, so it needs no proof.
        let is_open_text = mark == '"' && mistake.message() == never_ends(mark).message();
        let line = *tries.find(is_mended_by).or(is_open_text.then_some(&odd))?.first()?;
        let start: usize = lines[..line].iter().map(|line| line.len()).sum();
        let (at, last) = lines[line].rmatch_indices(is_mark).next()?;
        Some(never_ends(mark).at(Span::new(start + at..start + at + last.len())))
    })
}

pub(super) fn pasted_word(word: &str) -> Option<Diagnostic> {
    let (message, help) = if word.starts_with("```") || word.starts_with("~~~") {
        ("this is a Markdown fence".to_owned(), "remove both lines of it".to_owned())
    } else if let Some((entity, sign)) = ENTITIES.iter().find(|(it, _)| word.contains(it)) {
        (format!("`{entity}` came from a web page's HTML"), format!("write `{sign}` in its place"))
    } else if word.contains("anydice.com") {
        let help = "open it in a browser, and copy the program from there";
        ("this is a link to a program, and not the program".to_owned(), help.to_owned())
    } else {
        return invisible(word);
    };
    Some(Diagnostic::error(message).with_help(help))
}

/// A character without width inside some `text`.
pub(crate) fn invisible(text: &str) -> Option<Diagnostic> {
    let character = text.trim_matches(is_invisible).chars().find(|it| is_invisible(*it))?;
    let message = format!("an invisible character, U+{:04X}, splits this", u32::from(character));
    let whole = text.replace(is_invisible, "");
    Some(Diagnostic::error(message).with_help(format!("type it again: `{whole}`")))
}

/// The `line` with a mistake `at` some offset, if it is written as in some other tool.
fn foreign_line(source: &str, line: Range<usize>, at: usize) -> Option<Diagnostic> {
    const QUOTES: [char; 4] = ['\'', '`', '‘', '’'];
    let text = source[line.clone()].trim_matches(is_blank);
    if let Some(inner) = text.strip_prefix(QUOTES).and_then(|it| it.strip_suffix(QUOTES)) {
        let error = Diagnostic::error("these quotes were pasted with the program");
        return Some(error.at(Span::new(line)).with_help(format!("leave them out: {inner}")));
    }
    let (mut is_quoted, mut is_first) = (false, true);
    for (offset, character) in source[line.clone()].char_indices() {
        let start = line.start + offset;
        is_quoted ^= matches!(character, '"' | '\\');
        if !is_quoted
            && (start <= at || character == '[')
            && SIGNS.contains(&character)
            && !source[..start].ends_with(SIGNS)
            && let Some((length, error)) =
                foreign_sign(&source[start..line.end], is_first, start == at)
        {
            return Some(error.at(Span::new(start..start + length)));
        }
        is_first &= character.is_whitespace();
    }
    None
}

/// A chat command, an inline roll or a comment at the start of the `rest` of a line, and its length.
fn foreign_sign(rest: &str, starts_line: bool, is_blamed: bool) -> Option<(usize, Diagnostic)> {
    let length = rest.len() - rest.trim_start_matches(SIGNS).len();
    let (sign, after) = rest.split_at(length);
    let text = after.trim_start();
    let word = &text[..text.len() - text.trim_start_matches(char::is_alphabetic).len()];
    let is_prose = word.len() > 1 && word.contains(char::is_lowercase) && !word.starts_with("dF");
    let is_comment = match sign {
        "/" if is_chat_command(word) && text == after => {
            return Some((1 + word.len(), from_a_tabletop(&rest[..=word.len()])));
        }
        "[[" | "[[/"
            if (word.is_empty() || word == "d" || is_chat_command(word)) && text.contains("]]") =>
        {
            return Some((2, from_a_tabletop("[[")));
        }
        _ if sign.starts_with("//") => starts_line || word.len() > 1,
        _ if sign.starts_with('#') => {
            is_blamed || text != after && (starts_line || is_prose) || starts_line && is_prose
        }
        _ if sign.starts_with("--") => is_prose,
        _ => sign.starts_with("/*"),
    };
    is_comment.then(|| {
        let text = text.split("*/").next().unwrap_or_default().trim_end();
        let error = Diagnostic::error(format!("`{sign}` doesn't start a comment"));
        (length, error.with_help(format!("a comment goes between backslashes: `\\ {text} \\`")))
    })
}
