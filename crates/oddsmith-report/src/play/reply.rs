//! What a person types at a choice.

use std::collections::BTreeMap;

use oddsmith_dice::Outcome;
use oddsmith_dice::choice::Held;
use oddsmith_dice::story::Prompt;

use super::{MOST_ASKED, MOST_LISTED, either, plain, range};

/// One line that has been understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    /// The option with this index.
    Take(usize),
    /// Rank the options.
    Hint,
    /// Take back a move.
    Undo,
    /// Leave the game.
    Quit,
}

impl Reply {
    /// What else there is to type.
    pub const COMMANDS: &str = "Enter ? for a hint, u to take back a move, or q to quit.";

    /// What a `line` says at a `prompt`, or else why it says nothing. An option in full comes before a
    /// command, and that before the beginning of one.
    pub fn read(line: &str, Prompt { options, .. }: &Prompt) -> Result<Self, String> {
        let names = Vec::from_iter(options.iter().map(Held::to_string));
        let typed = bare(line);
        let exact = names.iter().position(|name| name == line.trim());
        let fitting = match (exact, &typed[..]) {
            (Some(option), _) => vec![option],
            _ if let found @ [_, ..] = &places(&names, |name| name == typed)[..] => found.to_vec(),
            (_, "?" | "hint" | "help") => return Ok(Self::Hint),
            (_, "u" | "undo") => return Ok(Self::Undo),
            (_, "q" | "quit") => return Ok(Self::Quit),
            (_, "") => Vec::new(),
            _ if let Some(members) = members(options) => {
                Vec::from_iter(part(line, options, &members))
            }
            _ => beginning(&typed, &names),
        };
        let reason = match fitting[..] {
            [option] => return Ok(Self::Take(option)),
            [] => "That isn't an option.",
            _ => "That fits more than one option.",
        };
        let named = if fitting.is_empty() {
            options.clone()
        } else {
            fitting.iter().map(|it| options[*it].clone()).collect()
        };
        let advice = match handful(options) {
            Some(_) => {
                let example =
                    options.iter().rfind(|it| matches!(it, Held::Sequence(it) if it.len() == 2));
                let example =
                    example.unwrap_or(&options[0]).to_string().replace(['{', '}', ','], "");
                let none =
                    options.contains(&Held::Sequence(Vec::new())).then_some(", or the word none");
                format!("Enter its members, as in “{example}”{}.", none.unwrap_or_default())
            }
            _ if let Some(range) = range(&named) => format!("Enter a number from {range}."),
            _ if named.len() > MOST_LISTED => {
                format!("The first few are {}.", either(&named[..MOST_LISTED]))
            }
            _ => format!("Enter {}.", either(&named)),
        };
        Err(plain(format!("{reason} {advice}")))
    }
}

/// The members that some `options` are parts of, if it is easier to pick among those.
pub fn handful(options: &[Held]) -> Option<Vec<Outcome>> {
    members(options).filter(|it| options.len() > MOST_ASKED || has_every_part(options, it))
}

/// If all the `options` are parts, the members that they are taken from.
fn members(options: &[Held]) -> Option<Vec<Outcome>> {
    let mut members = Vec::new();
    for option in options.iter().rev() {
        let Held::Sequence(part) = option else { return None };
        let mut had = counts(&members);
        let is_new = |it: &&Outcome| {
            had.get_mut(*it).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
        };
        let new = Vec::from_iter(part.iter().filter(is_new).cloned());
        members.extend(new);
    }
    Some(members)
}

/// Whether any part of the `members` is one of the `options`, but perhaps the empty one.
fn has_every_part(options: &[Held], members: &[Outcome]) -> bool {
    let parts = counts(members).values().try_fold(1usize, |all, count| all.checked_mul(count + 1));
    parts.is_some_and(|all| options.len() > 3 && options.len() + 1 >= all)
}

fn counts(members: &[Outcome]) -> BTreeMap<Outcome, usize> {
    let mut counts = BTreeMap::new();
    members.iter().for_each(|member| *counts.entry(member.clone()).or_default() += 1);
    counts
}

/// The option that has the `members` which a `line` names, in that order if there is one.
fn part(line: &str, options: &[Held], members: &[Outcome]) -> Option<usize> {
    let kinds = Vec::from_iter(counts(members).into_keys());
    let names = Vec::from_iter(kinds.iter().map(Outcome::to_string));
    let member = |word: &str| {
        let (word, all) = (bare(word), &names);
        let exact = places(all, |name| name == word);
        let fitting = if exact.is_empty() { beginning(&word, all) } else { exact };
        if let [only] = fitting[..] { Some(kinds[only].clone()) } else { None }
    };
    let line = line.trim().trim_start_matches('{').trim_end_matches('}');
    let by = |is_gap: fn(char) -> bool| {
        line.split(is_gap).filter(|it| !it.trim().is_empty()).map(member).collect()
    };
    // `664` is three dice, unless some member has two digits.
    let digits = line.split_inclusive(|_| true).filter(|it| !it.trim().is_empty()).map(member);
    let are_digits = names.iter().all(|it| it.len() == 1)
        && line.chars().all(|it| it.is_ascii_digit() || it == ' ');
    let typed: Vec<_> = match &bare(line)[..] {
        "none" | "-" if member(line).is_none() => Vec::new(),
        "all" if member(line).is_none() => members.to_vec(),
        _ if are_digits => digits.collect::<Option<_>>()?,
        _ => Option::or_else(by(|it| it == ','), || by(|it| it == ',' || it.is_whitespace()))?,
    };
    let (wanted, in_order) = (counts(&typed), Held::Sequence(typed));
    let is_alike = |option: &Held| matches!(option, Held::Sequence(it) if counts(it) == wanted);
    options.iter().position(|it| *it == in_order).or_else(|| options.iter().position(is_alike))
}

/// The `names` that begin with a word. The beginning of a number is another number.
fn beginning(typed: &str, names: &[String]) -> Vec<usize> {
    let is_word = typed.chars().any(char::is_alphabetic);
    places(names, |name| is_word && name.starts_with(typed))
}

fn places(names: &[String], fits: impl Fn(&str) -> bool) -> Vec<usize> {
    (0..names.len()).filter(|it| fits(&bare(&names[*it]))).collect()
}

/// Without capitals, quotes, or the spaces that don't part two words.
fn bare(text: &str) -> String {
    let text = text.replace(['"', '“', '”'], "").to_lowercase();
    Vec::from_iter(text.split_whitespace()).join(" ").replace(", ", ",").replace(": ", ":")
}
