//! What people probably meant: the mistakes that they really make, and the fix for each.

mod unexpected;

pub(super) use self::unexpected::Unexpected;
use super::lexer::{Gap, Lexeme, Token};
use super::survey::Survey;
use crate::diagnostic::{Diagnostic, Span};
use crate::ops::Comparison::Equal;

const KEYWORDS: [&str; 19] = [
    "output", "function", "result", "loop", "over", "if", "else", "named", "set", "while", "given",
    "roll", "draw", "choose", "step", "break", "secret", "show", "players",
];

/// What may follow a bare expression.
pub(super) const BETWEEN_ROLLS: &str = "an operator, `;` or a new line";
pub(super) const CAPITAL_SUFFIX: &str = "suffixes are written in lower case: `4d6kh3`";

pub(super) fn never_closed(open: Token, bracket: char) -> Diagnostic {
    Diagnostic::error(format!("this `{}` is never closed", open.text))
        .at(open.span)
        .with_help(format!("add the missing `{bracket}`"))
}

/// `Output` or `OUTPUT`, where that can't be a variable.
pub(super) fn miswritten_keyword(source: &str, tokens: &[Token]) -> Option<Diagnostic> {
    let [first @ Token { lexeme: Lexeme::Variable, .. }, second, ..] = tokens else { return None };
    let span = match (second.lexeme, second.gap) {
        (Lexeme::Word, Gap::None) => first.span.to(second.span),
        (Lexeme::Colon, _) | (_, Gap::LineEnd) => return None,
        // These make good names for variables.
        _ if matches!(first.text, "ROLL" | "DRAW" | "STEP" | "BREAK" | "PLAYERS") => return None,
        (
            Lexeme::Word | Lexeme::Number | Lexeme::Variable | Lexeme::OpenBracket | Lexeme::Text,
            _,
        ) => first.span,
        _ => return None,
    };
    let keyword =
        KEYWORDS.into_iter().find(|keyword| source[span.range()].eq_ignore_ascii_case(keyword))?;
    Some(
        Diagnostic::error("keywords are written in lower case")
            .at(span)
            .with_help(format!("write `{keyword}`")),
    )
}

/// A bare `X = 3`, where nothing gives `X` a value.
pub(super) fn assignment_with_equals(tokens: &[Token], survey: &Survey) -> Option<Diagnostic> {
    let [name @ Token { lexeme: Lexeme::Variable, .. }, sign, ..] = tokens else { return None };
    (sign.lexeme == Lexeme::Compare(Equal) && !survey.variables.contains(name.text)).then(|| {
        Diagnostic::error("`=` compares, and doesn't assign")
            .at(sign.span)
            .with_help(assignment_help(*name))
    })
}

/// The last of these `tokens`, if it is the `L` of `4d6-L` or the like, and no variable.
pub(super) fn die_taken_away(tokens: &[Token], survey: &Survey) -> Option<Diagnostic> {
    let [.., count, d, sides, minus, letter] = tokens else { return None };
    let (which, suffix) = match letter.text {
        "L" => ("lowest", "dl1"),
        "H" => ("highest", "dh1"),
        _ => return None,
    };
    let is_dice = count.lexeme == Lexeme::Number && d.text.eq_ignore_ascii_case("d");
    (is_dice && minus.lexeme == Lexeme::Minus && !survey.variables.contains(letter.text)).then(
        || {
            let dice = [count.text, "d", sides.text].concat();
            Diagnostic::error(format!("`{}` has no value", letter.text))
                .at(letter.span)
                .with_help(format!("to drop the {which} die, write `{dice}{suffix}`"))
        },
    )
}

/// A `variable` and then `brackets`, as other languages pick a member.
pub(super) fn index(source: &str, variable: Token, brackets: Span) -> Diagnostic {
    let position = Span { start: brackets.start + 1, end: brackets.end - 1 }.quote(source);
    let is_simple = position.chars().all(|it| it.is_alphanumeric() || it == '_');
    let position = match &*position {
        "" | "0" => "1".to_owned(),
        _ if is_simple => position,
        _ => format!("({position})"),
    };
    Diagnostic::error("square brackets call a function, and don't pick a member")
        .at(variable.span.to(brackets))
        .with_help(format!("write `{position}@{}`; positions count from 1", variable.text))
}

fn assignment_help(name: Token) -> String {
    format!("give a variable its value with a colon: `{}: …`", name.text.to_uppercase())
}

pub(super) fn from_a_tabletop(sign: &str) -> Diagnostic {
    Diagnostic::error(format!(
        "`{sign}` is a tabletop's notation, where some signs mean other things"
    ))
    .with_help("say whose it is, with `--notation roll20` or `--notation foundry`")
}

/// `output legacy "4d6h3"`. That notation has no manual, so only the plainest is rewritten.
pub(super) fn legacy(keyword: Token, program: Token) -> Diagnostic {
    let old = if program.lexeme == Lexeme::Text {
        program.content().0.to_lowercase()
    } else {
        String::new()
    };
    let is_number = |text: &str| text.parse::<u16>().is_ok();
    let is_dice = |text: &str| {
        text.split_once('d').is_some_and(|(count, sides)| {
            is_number(sides) && (count.is_empty() || is_number(count))
        })
    };
    let is_plain = |term: &str| match term.split_once(['h', 'l']) {
        Some((dice, kept)) => is_dice(dice) && is_number(kept),
        None => is_dice(term) || is_number(term),
    };
    let help = match old.split(['+', '-']).all(|term| is_plain(term.trim())) {
        true => format!("write `output {}`", old.replace('h', "kh").replace('l', "kl")),
        false => {
            "say it with suffixes: `4d6kh3` keeps the highest 3, and `6d10cs>=8` counts".to_owned()
        }
    };
    Diagnostic::error("the legacy notation isn't supported")
        .at(keyword.span.to(program.span))
        .with_help(help)
}
