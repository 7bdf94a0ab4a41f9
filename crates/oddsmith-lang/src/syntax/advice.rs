//! What people probably meant: the mistakes that they really make, and the fix for each.

use super::lexer::{Gap, Lexeme, Token};
use super::survey::Survey;
use crate::diagnostic::{Diagnostic, Span, nearest};
use crate::ops::Comparison::{Equal, Greater, Less, Unequal};
use crate::ops::Definition;

const KEYWORDS: [&str; 14] = [
    "output", "function", "result", "loop", "over", "if", "else", "named", "set", "while", "given",
    "roll", "draw", "choose",
];

pub(super) const CAPITAL_SUFFIX: &str = "suffixes are written in lower case: `4d6kh3`";

fn is_suffix(word: &str) -> bool {
    ["K", "KH", "KL", "DH", "DL", "RO", "RR", "MIN", "MAX", "CS"].contains(&word)
}

/// A character at `offset` that starts no token.
pub(super) fn stray_character(source: &str, offset: usize) -> Diagnostic {
    let character = source[offset..].chars().next().unwrap_or_default();
    let error = match character {
        '\\' => Diagnostic::error("this comment never ends")
            .with_help(r"a comment runs from one backslash to the next: \ like this \"),
        '"' | '“' | '”' | '„' => {
            Diagnostic::error("this text never ends").with_help(r#"close it with `"`"#)
        }
        _ => {
            let shown = if character == '\'' {
                character.to_string()
            } else {
                character.escape_debug().to_string()
            };
            let error = Diagnostic::error(format!("`{shown}` has no meaning here"));
            match character {
                '\'' | '‘' | '’' => {
                    error.with_help(r#"labels go in double quotes: `named "damage"`"#)
                }
                '…' => error.with_help("a range has two dots: `{1..6}`"),
                '—' => error.with_help("subtract with `-`"),
                '\0' => error.with_help(
                    "this looks like a binary file, or UTF-16 without a byte order mark",
                ),
                _ if character.is_alphabetic() => {
                    error.with_help("names use only the letters A to Z")
                }
                _ => error,
            }
        }
    };
    error.at(Span::new(offset..offset + character.len_utf8()))
}

pub(super) fn never_closed(open: Token, bracket: char) -> Diagnostic {
    Diagnostic::error(format!("this `{}` is never closed", open.text))
        .at(open.span)
        .with_help(format!("add the missing `{bracket}`"))
}

/// The token `at` where the grammar has `wanted`.
pub(super) fn unexpected(source: &str, tokens: &[Token], at: usize, wanted: &str) -> Diagnostic {
    let (before, token) = (tokens[at.saturating_sub(1)], tokens[at]);
    if at > 0
        && token.gap == Gap::None
        && let Some(help) = foreign_operator(before.lexeme, token.lexeme)
    {
        let span = before.span.to(token.span);
        return Diagnostic::error(format!("there is no `{}` operator", span.quote(source)))
            .at(span)
            .with_help(help);
    }
    if let Some(mistake) = miswritten_keyword(source, &tokens[at..]) {
        return mistake;
    }
    let error = match token.lexeme {
        Lexeme::End => Diagnostic::error(format!("the program ends where {wanted} should follow"))
            .at(before.span),
        _ => Diagnostic::error(format!("expected {wanted}, found `{}`", token.span.quote(source)))
            .at(token.span),
    };
    match help_for(source, before, &tokens[at..], wanted) {
        Some(help) => error.with_help(help),
        None => error,
    }
}

fn foreign_operator(first: Lexeme, second: Lexeme) -> Option<&'static str> {
    use Lexeme::{Ampersand, Bar, Compare, Slash, Star};
    Some(match (first, second) {
        (Compare(Equal), Compare(Equal)) => "compare with a single `=`",
        (Compare(Equal), Compare(Greater)) => "write `>=`",
        (Compare(Equal), Compare(Less)) => "write `<=`",
        (Compare(Less), Compare(Greater)) | (Compare(Unequal), Compare(Equal)) => "write `!=`",
        (Ampersand, Ampersand) => "write a single `&`",
        (Bar, Bar) => "write a single `|`",
        (Star, Star) => "write `^` for a power",
        (Slash, Slash | Star) => r"comments go between backslashes: \ like this \",
        _ => return None,
    })
}

fn help_for(source: &str, before: Token, tokens: &[Token], wanted: &str) -> Option<String> {
    let (token, next) = (tokens[0], tokens[1.min(tokens.len() - 1)]);
    let glued = token.gap == Gap::None;
    let help = match token.lexeme {
        Lexeme::Word => return help_for_word(source, before, tokens),
        Lexeme::Dot | Lexeme::Comma
            if glued && before.lexeme == Lexeme::Number && next.lexeme == Lexeme::Number =>
        {
            "numbers are whole and have no separators: for 1.5 times X, write `X * 3 / 2`"
        }
        Lexeme::Dot if next.lexeme == Lexeme::Word && before.lexeme != Lexeme::Dot => {
            "to take a field of all that, put it in parentheses: `(4dSKILLkh2).hits`"
        }
        Lexeme::Dot => "a range has two dots and goes in braces: `{1..6}`",
        Lexeme::Percent => {
            "there is no remainder or percent operator: the remainder of A by B is `A - A / B * B`"
        }
        Lexeme::Text => r#"a label follows `named`: `output 3d6 named "damage"`"#,
        Lexeme::Colon | Lexeme::Comma if before.is_word("output") => {
            "nothing goes between `output` and its value"
        }
        Lexeme::Comma => "dice rolled together go in parentheses: `(2d6, d8)`",
        Lexeme::CloseParen | Lexeme::CloseBracket | Lexeme::CloseBrace
            if wanted == "a statement" =>
        {
            "it closes nothing: remove it, or add the opening bracket"
        }
        Lexeme::Variable if next.lexeme == Lexeme::Compare(Equal) && wanted == "a statement" => {
            return Some(assignment_help(token));
        }
        Lexeme::Variable if glued && before.lexeme == Lexeme::Number && is_suffix(token.text) => {
            CAPITAL_SUFFIX
        }
        Lexeme::Number if glued && before.lexeme == Lexeme::Variable => {
            "a variable's name has no digits"
        }
        Lexeme::Variable if next.gap == Gap::None && next.lexeme == Lexeme::Number => {
            "a variable's name has no digits"
        }
        Lexeme::Variable if next.gap == Gap::None && next.lexeme == Lexeme::Word => {
            "a variable is all capitals, and any other word is all lower case"
        }
        _ if wanted == "a statement" && token.gap == Gap::LineEnd => {
            "to show a value write `output` before it, or in a function `result:`"
        }
        Lexeme::Number | Lexeme::Variable | Lexeme::OpenParen | Lexeme::OpenBracket
            if !wanted.contains("word") =>
        {
            "is an operator such as `+` or `*` missing before it?"
        }
        _ => return None,
    };
    Some(help.to_owned())
}

fn help_for_word(source: &str, before: Token, tokens: &[Token]) -> Option<String> {
    let (word, next) = (tokens[0].span.quote(source), tokens.get(1)?);
    let after_dice = tokens[0].gap == Gap::None && before.lexeme == Lexeme::Number;
    let as_variable = format!("variables are written in capitals: `{}`", word.to_uppercase());
    let starts_so = |builtin: &&Definition| builtin.shape().next() == Some(&word);
    Some(match word.as_str() {
        _ if next.lexeme == Lexeme::Colon && !KEYWORDS.contains(&word.as_str()) => {
            match nearest(&word, KEYWORDS) {
                Some(keyword @ ("function" | "result")) => format!("did you mean `{keyword}`?"),
                _ => as_variable,
            }
        }
        "else" => "`else` follows the `}` of an `if`".to_owned(),
        "elif" | "elseif" | "elsif" => "write `else if`".to_owned(),
        "return" => "a function gives its value with `result: …`".to_owned(),
        "for" => "repeat with `loop N over {1..6} { … }`".to_owned(),
        "until" | "repeat" | "do" => "repeat with `while CONDITION { … }`".to_owned(),
        "break" => "leave a loop by its condition, or in a function with `result: …`".to_owned(),
        "choose" => "keep what is chosen in a variable: `X: choose …`".to_owned(),
        "roll" | "draw" => format!("keep what comes up in a variable: `X: {word} …`"),
        "and" | "or" | "not" => "write `&` for and, `|` for or, and `!` for not".to_owned(),
        "x" if before.lexeme == Lexeme::Number => "multiply with `*`".to_owned(),
        "vs" | "versus" | "against" => "compare with `>=`, as in `d20 + 5 >= 15`".to_owned(),
        "d" => "to show a value, write `output` before it".to_owned(),
        "max" | "min" => "write `[highest of A and B]` or `[lowest of A and B]`".to_owned(),
        "kh" | "kl" | "k" | "dh" | "dl" | "ro" | "rr" | "cs" => {
            "a suffix follows its dice with no space: `4d6kh3`".to_owned()
        }
        "drop" | "keep" => {
            "write `4d6kh3` to keep the highest 3, or `4d6dl1` to drop the lowest".to_owned()
        }
        _ if after_dice => {
            "the suffixes are kh, kl, dh, dl, ro, rr, !, !!, min, max and cs".to_owned()
        }
        _ if KEYWORDS.contains(&word.as_str()) => return None,
        _ => match (Definition::builtins().find(starts_so), nearest(&word, KEYWORDS)) {
            (Some(call), _) => format!("a call goes in square brackets: `[{}]`", call.name),
            (_, Some(keyword)) => format!("did you mean `{keyword}`?"),
            _ => as_variable + ", and a call goes in square brackets",
        },
    })
}

/// `Output` or `OUTPUT`, where that can't be a variable.
pub(super) fn miswritten_keyword(source: &str, tokens: &[Token]) -> Option<Diagnostic> {
    let [first @ Token { lexeme: Lexeme::Variable, .. }, second, ..] = tokens else { return None };
    let span = match (second.lexeme, second.gap) {
        (Lexeme::Word, Gap::None) => first.span.to(second.span),
        (Lexeme::Colon, _) | (_, Gap::LineEnd) => return None,
        // These make good names for variables.
        _ if matches!(first.text, "ROLL" | "DRAW") => return None,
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

fn assignment_help(name: Token) -> String {
    format!("give a variable its value with a colon: `{}: …`", name.text)
}

/// `output legacy "4d6h3"`.
pub(super) fn legacy(keyword: Token, program: Token) -> Diagnostic {
    let old = if program.lexeme == Lexeme::Text { program.content().0 } else { "4d6h3" };
    let today = old.to_lowercase().replace('h', "kh").replace('l', "kl");
    Diagnostic::error("the legacy notation isn't supported")
        .at(keyword.span.to(program.span))
        .with_help(format!("write `output {today}`"))
}

/// `4d6d1`, which other tools read as dropping a die.
pub(super) fn one_sided_dice(source: &str, tokens: &[Token]) -> Option<Diagnostic> {
    let [count, d, sides, again, dropped] = tokens else { return None };
    let number = |token: &Token| token.text.parse::<u64>().ok();
    let glued = tokens[1..].iter().all(|token| token.gap == Gap::None);
    let plausible =
        number(sides).is_some() && number(dropped)? < number(count)? && number(dropped)? <= 3;
    (glued && plausible && d.text.eq_ignore_ascii_case("d") && again.is_word("d")).then(|| {
        let (pool, dropped) = (count.span.to(sides.span).quote(source), dropped.text);
        Diagnostic::warning(format!("this rolls {pool} and then that many d{dropped}"))
            .at(count.span.to(tokens[4].span))
            .with_help(format!("to drop the lowest {dropped}, write `{pool}dl{dropped}`"))
    })
}

/// A bare expression that other tools read differently.
pub(super) fn bare_surprises(source: &str, tokens: &[Token]) -> Option<Diagnostic> {
    let is_d = |token: &Token| token.text.eq_ignore_ascii_case("d");
    if let Some([d, sides]) =
        tokens.array_windows().find(|[d, sides]| is_d(d) && sides.text == "66")
    {
        return Some(
            Diagnostic::note("this is one die with 66 sides")
                .at(d.span.to(sides.span))
                .with_help("two d6 read as digits are `10*d6 + d6`"),
        );
    }
    let [count, d, sides, sign, target] = tokens else { return None };
    let number = |token: &Token| token.text.parse::<u64>().ok();
    let compares = matches!(sign.lexeme, Lexeme::Compare(comparison) if comparison != Unequal);
    let counts_dice = number(count)? > 1 && number(target)? <= number(sides)?;
    (is_d(d) && compares && counts_dice).then(|| {
        let pool = count.span.to(sides.span).quote(source);
        Diagnostic::note(format!("this compares the total of {pool}"))
            .at(count.span.to(target.span))
            .with_help(format!(
                "to count the dice that pass, write `{pool}cs{}{}`",
                sign.text, target.text
            ))
    })
}
