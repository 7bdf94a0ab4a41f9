//! A token that the grammar has no place for. It gets a hint only where one is likely to be right.

use super::{BETWEEN_ROLLS, CAPITAL_SUFFIX, KEYWORDS, assignment_help, miswritten_keyword};
use crate::diagnostic::{Diagnostic, Span, nearest};
use crate::ops::Comparison::{Equal, Greater, Less, Unequal};
use crate::ops::Definition;
use crate::syntax::lexer::Lexeme::{self, *};
use crate::syntax::lexer::{Gap, Token};
use crate::syntax::survey::Survey;

const SUFFIXES: [&str; 10] = ["k", "kh", "kl", "dh", "dl", "ro", "rr", "min", "max", "cs"];

/// The token `at` which the parser `wanted` something else.
pub(in crate::syntax) struct Unexpected<'a> {
    pub(in crate::syntax) source: &'a str,
    pub(in crate::syntax) tokens: &'a [Token<'a>],
    pub(in crate::syntax) at: usize,
    pub(in crate::syntax) wanted: &'a str,
    pub(in crate::syntax) survey: &'a Survey<'a>,
    pub(in crate::syntax) in_function: bool,
}

impl<'a> Unexpected<'a> {
    pub(in crate::syntax) fn error(&self) -> Diagnostic {
        let (Self { source, wanted, .. }, [before, token, _]) = (self, self.around());
        if self.is_glued()
            && let Some(help) = foreign_operator(before.lexeme, token.lexeme)
        {
            let span = before.span.to(token.span);
            return Diagnostic::error(format!("there is no `{}` operator", span.quote(source)))
                .at(span)
                .with_help(help);
        }
        if let Some(mistake) = miswritten_keyword(source, &self.tokens[self.at..]) {
            return mistake;
        }
        let error = match token.lexeme {
            End => Diagnostic::error(format!("the program ends where {wanted} should follow"))
                .at(before.span),
            _ => Diagnostic::error(format!(
                "expected {wanted}, found `{}`",
                token.span.quote(source)
            ))
            .at(token.span),
        };
        let help =
            self.for_statement().or_else(|| self.for_dice()).or_else(|| match token.lexeme {
                Word if token.text != "d" => self.for_word(),
                _ => self.for_sign(),
            });
        match help {
            Some(help) => error.with_help(help),
            None => error,
        }
    }

    /// The token, between its neighbours.
    fn around(&self) -> [Token<'a>; 3] {
        [self.at.saturating_sub(1), self.at, (self.at + 1).min(self.tokens.len() - 1)]
            .map(|at| self.tokens[at])
    }

    fn is_glued(&self) -> bool {
        self.tokens[self.at].gap == Gap::None
    }

    /// Whether dice start so many tokens on.
    fn dice_follow(&self, distance: usize) -> bool {
        let mut rest = self
            .tokens
            .iter()
            .skip(self.at + distance)
            .skip_while(|it| matches!(it.lexeme, Number | Dot));
        rest.next().is_some_and(|it| it.text.eq_ignore_ascii_case("d"))
    }

    fn starts_a_statement(&self) -> bool {
        let [before, token, _] = self.around();
        self.at == 0 || token.gap == Gap::LineEnd || matches!(before.lexeme, Semicolon | OpenBrace)
    }

    /// The tokens from the one at `first` on, for as long as they `belong`.
    fn text(&self, first: usize, belongs: fn(&Token) -> bool) -> String {
        let last = self.tokens[first + 1..].iter().take_while(|it| belongs(it)).last();
        let first = self.tokens[first].span;
        first.to(last.map_or(first, |last| last.span)).quote(self.source)
    }

    fn rest_of_line(&self) -> String {
        self.text(self.at, |it| {
            it.gap != Gap::LineEnd && it.lexeme != CloseBrace && !it.is_word("output")
        })
    }

    /// The part of a statement that is missing or miswritten.
    fn for_statement(&self) -> Option<String> {
        let [before, token, next] = self.around();
        let is_known = |it: Token| it.lexeme == Variable && self.survey.variables.contains(it.text);
        let is_value = matches!(token.lexeme, Number | OpenParen | OpenBracket)
            || token.is_word("d")
            || is_known(token);
        // A program with `output` stops at the variable, and any other at its value.
        let at = self.at + usize::from(self.wanted == "a statement");
        let is_unassigned = |variable: Token, value: Token| {
            variable.lexeme == Variable
                && value.gap == Gap::Space
                && (value.lexeme == Number || value.is_word("d"))
        };
        Some(match self.wanted {
            _ if token.lexeme == End => return None,
            "`over`" => format!("write `loop {} over {{1..9}} {{ … }}`", before.text),
            "a label in double quotes" => format!("write `named \"{}\"`", self.rest_of_line()),
            "`:` after `function`" | "`:` after `step`" | "`:` after `result`" => {
                format!("write it with a colon: `{}:`", before.text)
            }
            "a variable" if token.lexeme == Word && !token.is_word("over") => capitals(token.text),
            _ if let Some(&[variable, value]) = self.tokens.get(at.max(1) - 1..=at)
                && is_unassigned(variable, value)
                && (Self { at: at - 1, ..*self }).starts_a_statement() =>
            {
                let value = self.text(at, |it| it.gap == Gap::None);
                format!("to give it a value, write `{}: {value}`", variable.text)
            }
            _ if !self.starts_a_statement() => return None,
            _ if matches!(token.lexeme, Variable | Word) && next.lexeme == Compare(Equal) => {
                assignment_help(token)
            }
            "a statement" if token.lexeme == OpenBracket => {
                let keyword = if self.in_function { "result:" } else { "output" };
                format!(
                    "only a step's call stands alone: define this with `step:`, or write `{keyword}` before it"
                )
            }
            "a statement" if is_value && self.in_function => {
                "to give this value, write `result:` before it".to_owned()
            }
            "a statement" if is_value => {
                "in a program that has an `output`, write `output` before each value".to_owned()
            }
            _ => return None,
        })
    }

    /// Dice whose suffix has a space, capitals or an unknown name.
    fn for_dice(&self) -> Option<String> {
        let [before, token, next] = self.around();
        let is_suffix = |it: Token| SUFFIXES.iter().any(|name| it.text.eq_ignore_ascii_case(name));
        let joined = || {
            let first =
                self.tokens[..self.at].iter().rposition(|it| it.gap != Gap::None).unwrap_or(0);
            let [dice, rest] = [first, self.at].map(|at| self.text(at, |it| it.gap == Gap::None));
            let amount =
                if next.lexeme == Number && next.gap == Gap::Space { next.text } else { "" };
            format!("a suffix has no spaces: `{dice}{rest}{amount}`")
        };
        let is_dice_before = before.lexeme == Number
            && self.at > 1
            && self.tokens[self.at - 2].text.eq_ignore_ascii_case("d");
        Some(match (before.lexeme, token.lexeme, token.gap) {
            (Word, Number, Gap::Space) if is_suffix(before) && before.gap == Gap::None => joined(),
            (_, Word, Gap::Space) if is_dice_before && is_suffix(token) => joined(),
            (Number, Variable, Gap::None)
                if token.text == "DF" || token.text == "D" && next.is_word("f") =>
            {
                format!("Fudge dice are `{}dF`", before.text)
            }
            (Number, Variable, Gap::None) if is_suffix(token) => CAPITAL_SUFFIX.to_owned(),
            (Number | CloseParen, Word, Gap::Space) if token.text == "x" => {
                "multiply with `*`".to_owned()
            }
            (Word, Number, Gap::Space) if before.text == "x" => "multiply with `*`".to_owned(),
            (Bang, Word, Gap::None) if token.text == "p" => {
                "`!p` is Roll20's penetrating die, so use `--notation roll20`".to_owned()
            }
            (Number, Word, Gap::None) => {
                "the suffixes are kh, kl, dh, dl, ro, rr, !, !!, min, max and cs".to_owned()
            }
            _ => return None,
        })
    }

    fn for_sign(&self) -> Option<String> {
        let ([before, token, next], is_glued) = (self.around(), self.is_glued());
        let follows_a_value = token.gap != Gap::LineEnd
            && matches!(before.lexeme, Number | CloseParen | CloseBracket);
        let is_in_number = is_glued && next.lexeme == Number && next.gap == Gap::None;
        let help = match token.lexeme {
            Dot if is_in_number && before.lexeme == Number => "a number has only one point",
            Dot if next.lexeme == Word && before.lexeme != Dot => {
                "to take a field of all that, put it in parentheses: `(4dSKILLkh2).hits`"
            }
            Dot if next.lexeme == Dot || before.lexeme == Dot => {
                "a range has two dots and goes in braces: `{1..6}`"
            }
            Colon | Comma if before.is_word("output") => {
                "nothing goes between `output` and its value"
            }
            Comma if self.is_in_bare_brackets() => "a sequence goes in braces: `{1, 2, 3}`",
            Comma if is_in_number && next.text.len() == 3 => "a number has no separators: `1000`",
            Comma if self.wanted.starts_with("a number") => return None,
            Comma if self.dice_follow(1) && self.wanted == BETWEEN_ROLLS => {
                "to show each roll, put `;` between them"
            }
            Comma if self.dice_follow(1) => {
                "each roll has an `output` of its own, and one pool of several is `(2d6, d8)`"
            }
            _ if before.lexeme == Percent && self.wanted.starts_with("a number") => {
                "a percentage touches its number, as in `50%`; for X percent, write `X * 1%`"
            }
            _ if before.lexeme == Percent && token.gap == Gap::Space => {
                "that `%` is a percentage. For a remainder, write `10 % 3`; for a share, `50% * X`"
            }
            Text if follows_a_value => r#"a label follows `named`: `output 3d6 named "damage"`"#,
            CloseParen | CloseBracket | CloseBrace if self.wanted == "a statement" => {
                "it closes nothing: remove it, or add the opening bracket"
            }
            Number if is_glued && before.lexeme == Variable => {
                let name = [before.text, token.text].concat();
                return Some(format!("nothing gives `{name}` a value: write `{name}: …` above"));
            }
            Variable if next.gap == Gap::None && self.tokens.get(self.at + 2)?.lexeme == Colon => {
                return Some(capitals(&[token.text, next.text].concat()));
            }
            OpenParen if follows_a_value => "to multiply, write `*` before it",
            Number if follows_a_value && self.dice_follow(0) => {
                "to add these dice, write `+` before them; to show them apart, `;` or `output`"
            }
            _ => return None,
        };
        Some(help.to_owned())
    }

    /// Whether the innermost brackets are square, and so far have no word of a function's name.
    fn is_in_bare_brackets(&self) -> bool {
        let is_telling = |it: &&Token| {
            matches!(it.lexeme, OpenBracket | CloseBracket | OpenBrace | OpenParen)
                || it.lexeme == Word && it.text != "d"
        };
        self.tokens[..self.at].iter().rfind(is_telling).is_some_and(|it| it.lexeme == OpenBracket)
    }

    fn for_word(&self) -> Option<String> {
        let ([before, token, next], is_first) = (self.around(), self.starts_a_statement());
        let start = if self.is_glued() && before.lexeme == Variable { before } else { token };
        let word = Span::to(start.span, token.span).quote(self.source).to_lowercase();
        let keyword = nearest(&word, KEYWORDS).filter(|it| *it != word);
        let help = match word.as_str() {
            _ if next.lexeme == Colon && !KEYWORDS.contains(&word.as_str()) => match keyword {
                Some(keyword @ ("function" | "step" | "result")) => {
                    return Some(format!("did you mean `{keyword}`?"));
                }
                _ if word == "return" => "a function gives its value with `result: …`",
                _ => return Some(capitals(&word)),
            },
            _ if self.survey.variables.contains(word.to_uppercase().as_str()) => {
                return Some(capitals(&word));
            }
            "else" => "`else` follows the `}` of an `if`",
            "elif" | "elseif" | "elsif" => "write `else if`",
            "return" => "a function gives its value with `result: …`",
            "for" if is_first => "repeat with `loop N over {1..6} { … }`",
            "until" | "repeat" | "do" if is_first => "repeat with `while CONDITION { … }`",
            "continue" => "put the rest of the round in an `if`",
            "where" | "otherwise" => {
                "a choice goes `X: choose one of S where TEST otherwise VALUE to minimise`, in that order"
            }
            "rest" => "`rest` is a chance in a die's braces, as in `d{1: 30%, 0: rest}`",
            "import" | "include" | "require" | "load" | "use" if is_first => {
                "put that file's text here in its place;\nor run both as one, with `--file A --file B`"
            }
            "choose" | "roll" | "draw" if is_first => {
                return Some(format!("keep what comes of it in a variable: `X: {word} …`"));
            }
            "and" | "or" | "not" => "write `&` for and, `|` for or, and `!` for not",
            "vs" | "versus" | "against" if self.dice_follow(1) && self.wanted == BETWEEN_ROLLS => {
                "to show the rolls side by side, put `;` between them; for a contest, `>`"
            }
            "vs" | "versus" | "against" => "compare with `>=`, as in `d20 + 5 >= 15`",
            "max" | "min" | "floor" | "ceil" | "round" | "abs" | "exact"
                if next.lexeme != OpenParen =>
            {
                "its values go in parentheses, as in `max(2d6, d12)` and `floor(d6 / 2)`"
            }
            "max" | "min" | "floor" | "ceil" | "round" | "abs" | "ceiling"
                if start.text != word || word == "ceiling" =>
            {
                "the functions are `floor`, `ceil`, `round`, `exact`, `abs`, `min` and `max`, in lower case"
            }
            "adv" | "advantage" | "disadvantage" => {
                "write `2d20kh1` for advantage, and `2d20kl1` for disadvantage"
            }
            "drop" | "keep" => {
                "write `4d6kh3` to keep the highest 3, or `4d6dl1` to drop the lowest"
            }
            _ => {
                let mut builtins = Definition::builtins();
                return match builtins.find(|it| it.shape().next() == Some(&word)) {
                    Some(call) => {
                        Some(format!("a call goes in square brackets: `[{}]`", call.name))
                    }
                    None if self.survey.words.contains(word.as_str()) => {
                        Some(format!("a call goes in square brackets: `[{word} …]`"))
                    }
                    None => keyword
                        .filter(|_| is_first || next.lexeme == Text)
                        .map(|it| format!("did you mean `{it}`?")),
                };
            }
        };
        Some(help.to_owned())
    }
}

fn capitals(name: &str) -> String {
    format!("variables are written in capitals: `{}`", name.to_uppercase())
}

fn foreign_operator(first: Lexeme, second: Lexeme) -> Option<&'static str> {
    Some(match (first, second) {
        (Compare(Equal), Compare(Equal)) => "compare with a single `=`",
        (Compare(Equal), Compare(Greater)) => "write `>=`",
        (Compare(Equal), Compare(Less)) => "write `<=`",
        (Compare(Less), Compare(Greater)) | (Compare(Unequal), Compare(Equal)) => "write `!=`",
        (Ampersand, Ampersand) => "write a single `&`",
        (Bar, Bar) => "write a single `|`",
        (Star, Star) => "write `^` for a power",
        (Slash, Slash) => "write a single `/`, which rounds toward zero",
        _ => return None,
    })
}
