//! Reading `--rule`, and pointing at what is wrong with one.

use oddsmith_games::numberand::{Formula, FormulaError, Scenario};

use crate::failure::Failure;

/// How many characters are shown on either side of an error's start.
const CONTEXT: usize = 36;

/// The scenario that applies these rules in turn, if there are any.
pub(super) fn scenario(rules: &[String]) -> Result<Option<Scenario>, Failure> {
    if rules.is_empty() {
        return Ok(None);
    }
    let parse = |(text, number): (&String, usize)| {
        let which = if rules.len() > 1 { format!("rule {number}") } else { "the rule".to_owned() };
        text.parse::<Formula>().map_err(|error| Failure::Usage(locate(&error, text, &which)))
    };
    let formulas = rules.iter().zip(1..).map(parse).collect::<Result<_, _>>()?;
    Scenario::custom(formulas).map(Some).map_err(|error| Failure::Usage(error.to_string()))
}

fn locate(error: &FormulaError, text: &str, which: &str) -> String {
    let before = text[..error.span().start].chars().count();
    let skipped = before.saturating_sub(CONTEXT);
    let excerpt: String = text.chars().skip(skipped).take(2 * CONTEXT).map(one_column).collect();
    let indent = " ".repeat(before - skipped);
    let carets = "^".repeat(text[error.span()].chars().count().clamp(1, CONTEXT));
    format!("in {which} at column {}: {error}\n  {excerpt}\n  {indent}{carets}", before + 1)
}

/// Keeps the carets in line, and control codes off the terminal.
fn one_column(character: char) -> char {
    match character {
        _ if character.is_whitespace() => ' ',
        '!'..='~' | '×' | '÷' | '−' => character,
        _ => char::REPLACEMENT_CHARACTER,
    }
}
