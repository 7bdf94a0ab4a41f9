//! Table notation's suffixes, such as the `kh3` of `4d6kh3`.

use oddsmith_dice::Order::{HighestFirst, LowestFirst};

use super::{Enclosure, Parser};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::ops::{Comparison, Operation, Part, Suffix};
use crate::syntax::lexer::{Gap, Lexeme};
use crate::syntax::{Atom, Expression, Step, advice};

/// A name comes before any that it starts with.
const NAMES: [&str; 13] =
    ["kh", "kl", "k", "dh", "dl", "df", "ro", "rr", "r", "min", "max", "cs", "x"];

/// The suffixes that make up a word: `xkh` is `x` and `kh`.
fn split(mut word: &str) -> Option<Vec<&'static str>> {
    let mut names = Vec::new();
    while !word.is_empty() {
        let name = NAMES.into_iter().find(|name| word.starts_with(name))?;
        word = &word[name.len()..];
        names.push(name);
    }
    Some(names)
}

impl Parser<'_> {
    /// Whether a suffix starts here and may be taken.
    pub(super) fn suffix_follows(&mut self) -> bool {
        let token = self.peek();
        let follows = token.gap == Gap::None
            && (token.lexeme == Lexeme::Bang
                || token.lexeme == Lexeme::Word && split(token.text).is_some());
        match &mut self.enclosure {
            Enclosure::PlainCall { passed_suffix } => {
                *passed_suffix |= follows;
                false
            }
            _ => follows,
        }
    }

    /// Applies a whole run of suffixes to `pool`.
    pub(super) fn suffixes(&mut self, mut pool: Expression) -> Result<Expression> {
        pool = braces_as_pool(pool)?;
        let mut written: Vec<(Suffix, Span)> = Vec::new();
        while self.suffix_follows() {
            let token = self.advance();
            let names = split(token.text).unwrap_or_else(|| vec!["!"]);
            let mut start = token.span.start;
            for (index, name) in names.iter().enumerate() {
                let span = Span { start, end: start + name.len() as u32 };
                let open = index + 1 == names.len();
                let (suffix, operands) = self.suffix(name, span, open)?;
                let span = if open { self.since(span) } else { span };
                let whole = pool.span.to(span);
                pool = pool.then(Operation::Suffix(suffix), operands, whole);
                written.push((suffix, span));
                start = span.end;
            }
        }
        if written.is_sorted_by_key(|(suffix, _)| suffix.stage()) {
            return Ok(pool);
        }
        let dice = Span { start: pool.span.start, end: written[0].1.start };
        written.sort_by_key(|(suffix, _)| suffix.stage());
        let spans = [dice].into_iter().chain(written.into_iter().map(|(_, span)| span));
        let sorted: String = spans.map(|span| span.quote(self.source)).collect();
        Err(Diagnostic::error("these suffixes are in the wrong order").at(pool.span).with_help(
            format!(
                "what changes each die comes first, then keeping, then counting: write `{sorted}`"
            ),
        ))
    }

    /// Parses what follows the suffix `name`, which is nothing unless it is `open`: last in its word.
    fn suffix(&mut self, name: &str, span: Span, open: bool) -> Result<(Suffix, Vec<Expression>)> {
        let needs = |what: &str, example: &str| {
            Diagnostic::error(format!("`{name}` needs {what}")).at(span).with_help(format!(
                "write it with no space, such as `{name}{example}` or `{name}(N)`"
            ))
        };
        match name {
            "r" => {
                let end = self.test(open)?.map_or(span.end, |(_, amount)| amount.span.end);
                let test = Some(Span { start: span.end, end }.quote(self.source))
                    .filter(|test| !test.is_empty());
                let test = test.as_deref().unwrap_or("1");
                Err(Diagnostic::error("`r` rerolls once in Foundry but for ever in Roll20")
                    .at(Span { start: span.start, end })
                    .with_help(format!(
                        "write `ro{test}` to reroll once, or `rr{test}` to keep rerolling"
                    )))
            }
            "df" => Err(Diagnostic::error(
                "`df` takes failures away from successes, so it follows `cs`",
            )
            .at(span)
            .with_help("such as `6d10cs>=7df1`; Fudge dice are `4dF`")),
            "ro" | "rr" => {
                let (test, amount) = self.test(open)?.ok_or_else(|| needs("a test", "<=2"))?;
                Ok((Suffix::Reroll { once: name == "ro", test }, vec![amount]))
            }
            "min" | "max" => {
                let amount = self.amount(open)?.ok_or_else(|| needs("a number", "2"))?;
                Ok((if name == "min" { Suffix::Minimum } else { Suffix::Maximum }, vec![amount]))
            }
            "cs" => {
                let (success, amount) = self.test(open)?.ok_or_else(|| needs("a test", ">=8"))?;
                let (mut failure, mut amounts) = (None, vec![amount]);
                if self.peek().gap == Gap::None && self.eat_word("df") {
                    let (test, amount) =
                        self.test(true)?.ok_or_else(|| self.unexpected("a test after `df`"))?;
                    failure = Some(test);
                    amounts.push(amount);
                }
                Ok((Suffix::Count { success, failure }, amounts))
            }
            "!" | "x" => self.explosion(name == "!", open),
            _ => {
                let order = if name.ends_with('l') { LowestFirst } else { HighestFirst };
                let amount = self.amount(open)?.unwrap_or_else(|| Expression::number(1, span));
                Ok((
                    if name.starts_with('k') { Suffix::Keep(order) } else { Suffix::Drop(order) },
                    vec![amount],
                ))
            }
        }
    }

    fn explosion(&mut self, may_compound: bool, open: bool) -> Result<(Suffix, Vec<Expression>)> {
        let may_compound = may_compound && self.peek().gap == Gap::None;
        // The lexer sees `!!=6` as `!` and `!=`.
        if may_compound && self.peek().text == "!=" {
            self.advance();
            let suffix = Suffix::Explode { compound: true, test: Some(Comparison::Equal) };
            return Ok((suffix, vec![self.signed_amount()?]));
        }
        let compound = may_compound && self.eat(Lexeme::Bang);
        let (test, amount) = self.test(open)?.unzip();
        Ok((Suffix::Explode { compound, test }, amount.into_iter().collect()))
    }

    fn test(&mut self, open: bool) -> Result<Option<(Comparison, Expression)>> {
        match self.peek().lexeme {
            Lexeme::Compare(test)
                if open && self.peek().gap == Gap::None && test != Comparison::Unequal =>
            {
                self.advance();
                Ok(Some((test, self.signed_amount()?)))
            }
            _ => Ok(self.amount(open)?.map(|amount| (Comparison::Equal, amount))),
        }
    }

    fn amount(&mut self, open: bool) -> Result<Option<Expression>> {
        let token = self.peek();
        match token.lexeme {
            _ if !open || token.gap != Gap::None => Ok(None),
            Lexeme::Number | Lexeme::OpenParen => self.atom().map(Some),
            Lexeme::Variable
                if matches!(token.text, "H" | "L")
                    && !self.survey.variables.contains(token.text) =>
            {
                Err(Diagnostic::error("this suffix has a capital letter")
                    .at(token.span)
                    .with_help(advice::CAPITAL_SUFFIX))
            }
            Lexeme::Variable => self.signed_amount().map(Some),
            _ => Ok(None),
        }
    }

    fn signed_amount(&mut self) -> Result<Expression> {
        let first = self.peek();
        let negative = self.eat(Lexeme::Minus);
        let token = self.peek();
        let amount = match token.lexeme {
            Lexeme::Number | Lexeme::OpenParen => self.atom()?,
            Lexeme::Variable => {
                return Err(Diagnostic::error("a variable in a suffix needs parentheses")
                    .at(token.span)
                    .with_help(format!("write `({})`", token.span.quote(self.source))));
            }
            _ => return Err(self.unexpected("a number, or an expression in parentheses")),
        };
        Ok(if negative {
            amount.then(Operation::of("-"), Vec::new(), self.since(first.span))
        } else {
            amount
        })
    }
}

/// Before a suffix, `{d8, d6}` is the pool `(d8, d6)`.
fn braces_as_pool(mut pool: Expression) -> Result<Expression> {
    if let Atom::List(operation, _) = &mut pool.atom
        && let Operation::Sequence(parts) = operation
        && pool.steps.iter().all(Step::is_negation)
    {
        if parts.is_empty() || parts.iter().any(|part| *part != Part::Item) {
            return Err(Diagnostic::error("before a suffix, braces list the dice of a pool")
                .at(pool.atom_span)
                .with_help("write them out, such as `{2d6, d8}kh2`"));
        }
        *operation = Operation::Mix;
    }
    Ok(pool)
}
