//! Statements and labels.

use oddsmith_dice::Order;

use super::{Enclosure, Parser};
use crate::diagnostic::{Diagnostic, Result, Span, nearest};
use crate::ops::Operation;
use crate::syntax::lexer::{Gap, Lexeme, Token};
use crate::syntax::{Atom, Command, Expression, LabelPart, Place, Statement, advice};

const SETTINGS: [&str; 3] = ["position order", "maximum function depth", "explode depth"];

impl Parser<'_> {
    pub(super) fn statements(&mut self, end: Lexeme) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        while ![end, Lexeme::End].contains(&self.peek().lexeme) {
            if self.eat(Lexeme::Semicolon) {
                self.has_own_sign = true;
            } else if self.peek().is_word("step") && !self.in_function {
                self.step()?;
            } else {
                statements.push(self.statement()?);
            }
        }
        Ok(statements)
    }

    pub(super) fn block(&mut self) -> Result<Vec<Statement>> {
        let open = self.expect(Lexeme::OpenBrace, "`{`")?;
        let statements =
            self.nested(Enclosure::Statement, |parser| parser.statements(Lexeme::CloseBrace))?;
        self.close(open, Lexeme::CloseBrace, '}')?;
        Ok(statements)
    }

    fn loop_body(&mut self) -> Result<Vec<Statement>> {
        let outer = std::mem::replace(&mut self.in_loop, true);
        self.block().inspect(|_| self.in_loop = outer)
    }

    fn statement(&mut self) -> Result<Statement> {
        let first = self.peek();
        if !self.survey.variables.contains(first.text)
            && let Some(mistake) =
                advice::miswritten_keyword(self.source, &self.tokens[self.next..])
        {
            return Err(mistake);
        }
        match (first.lexeme, first.text) {
            (Lexeme::Variable, name) if self.ahead(1).lexeme == Lexeme::Colon => {
                self.next += 2;
                let variable = self.variable(name);
                let is_choice = self.peek().is_word("choose");
                let value = if is_choice { self.choice(variable) } else { self.expression() };
                Ok(Statement::Assign(variable, value?))
            }
            (Lexeme::Word, "if") => self.conditional(),
            (Lexeme::Word, "while") => {
                self.advance();
                Ok(Statement::While { condition: self.expression()?, body: self.loop_body()? })
            }
            (Lexeme::Word, "break") if self.in_loop => Ok(Statement::Break(self.advance().span)),
            (Lexeme::Word, "break") => Err(Diagnostic::error("`break` is only allowed in a loop")
                .at(first.span)
                .with_help(
                    "to leave a function or a step, write `result: 0`, and test that in its caller",
                )),
            (Lexeme::Word, "given") => {
                self.advance();
                self.expression().map(Statement::Given)
            }
            (Lexeme::Word, "secret" | "show" | "players")
                if self.ahead(1).lexeme == Lexeme::Colon =>
            {
                Err(self.keyword_with_colon())
            }
            (Lexeme::Word, "secret") => {
                self.advance();
                let statement = self.deeper(Self::statement)?;
                Ok(Statement::Secret(self.since(first.span), vec![statement]))
            }
            (Lexeme::Word, "show") => self.show(),
            (Lexeme::Word, "players") => self.players(),
            (Lexeme::Word, "loop") => {
                self.advance();
                let name = self.expect(Lexeme::Variable, "a variable")?.text;
                self.expect_word("over")?;
                let (variable, over) = (self.variable(name), self.expression()?);
                Ok(Statement::Loop { variable, over, body: self.loop_body()? })
            }
            (Lexeme::Word, "result") if self.in_function => {
                self.advance();
                self.expect(Lexeme::Colon, "`:` after `result`")?;
                Ok(Statement::Result(self.expression()?))
            }
            (Lexeme::Word, "result") => {
                Err(Diagnostic::error("`result` is only allowed in a function or a step")
                    .at(first.span)
                    .with_help("to show a value, write `output` before it"))
            }
            (Lexeme::Word, "output" | "function" | "step" | "set") if self.in_function => {
                Err(Diagnostic::error(format!(
                    "`{}` isn't allowed in a function or a step",
                    first.text
                ))
                .at(first.span)
                .with_help("is a `}` missing above? A function gives its value with `result: …`"))
            }
            (Lexeme::Word, "output") => self.output().map(Statement::Command),
            (Lexeme::Word, "function") => self.function().map(Statement::Command),
            (Lexeme::Word, "set") => self.setting().map(Statement::Command),
            _ => self.value_first(),
        }
    }

    /// A statement that starts with a value: a piece that is assigned to, a step's call, or a bare
    /// expression.
    fn value_first(&mut self) -> Result<Statement> {
        let (first, is_bare) = (self.next, !self.survey.has_output && !self.in_function);
        if self.peek().lexeme == Lexeme::OpenBracket
            && let Ok(call @ Expression { atom: Atom::Call(shape, _), .. }) = self.atom()
            && self.survey.steps.contains(&self.tree.shapes[shape.0])
            && self.stands_alone(is_bare)
        {
            return Ok(Statement::Perform(call));
        }
        self.next = first;
        match self.expression() {
            Ok(target)
                if self.peek().lexeme == Lexeme::Colon
                    && let Some(place) = Place::of(target.clone()) =>
            {
                self.advance();
                let is_choice = self.peek().is_word("choose");
                let value = if is_choice { self.choice_for(place.span) } else { self.expression() };
                Ok(match (place.path.is_empty(), value?) {
                    (true, value) => Statement::Assign(place.variable, value),
                    (false, value) => Statement::Put(place, value),
                })
            }
            value if is_bare => self.bare_expression(first, value?).map(Statement::Command),
            Err(index)
                if self.tokens[first + 1..]
                    .first()
                    .is_some_and(|it| it.text == "[" && it.gap == Gap::None) =>
            {
                Err(index)
            }
            _ => {
                self.next = first;
                Err(self.unexpected("a statement"))
            }
        }
    }

    /// Whether the call of a step that has just been read is a whole statement. A program that
    /// `is_bare` shows the value of one that ends it.
    fn stands_alone(&self, is_bare: bool) -> bool {
        let (next, mut rest) = (self.peek(), self.tokens[self.next..].iter());
        let goes_on = Operation::infix(next.symbol()).is_some() || next.lexeme == Lexeme::Dot;
        let is_last = rest.all(|it| matches!(it.lexeme, Lexeme::Semicolon | Lexeme::End));
        !(goes_on && next.gap != Gap::LineEnd || is_bare && (is_last || next.is_word("named")))
    }

    fn conditional(&mut self) -> Result<Statement> {
        let mut arms = Vec::new();
        while self.eat_word("if") {
            arms.push((self.expression()?, self.block()?));
            if !self.eat_word("else") {
                return Ok(Statement::If { arms, otherwise: Vec::new() });
            }
        }
        Ok(Statement::If { arms, otherwise: self.block()? })
    }

    fn output(&mut self) -> Result<Command> {
        self.advance();
        if self.peek().is_word("legacy") {
            return Err(advice::legacy(self.peek(), self.ahead(1)));
        }
        Ok(Command::Output { value: self.expression()?, label: self.label()? })
    }

    /// One whose `value` has been read, from the `first` token on.
    fn bare_expression(&mut self, first: usize, value: Expression) -> Result<Command> {
        let tokens = &self.tokens[first..self.next];
        if let Some(mistake) = advice::assignment_with_equals(tokens, &self.survey) {
            return Err(mistake);
        }
        let text = self.source[value.span.range()].split_whitespace().collect::<Vec<_>>().join(" ");
        let label = self.label()?.unwrap_or_else(|| vec![LabelPart::Bare(text)]);
        let next = self.peek();
        if next.gap != Gap::LineEnd
            && ![Lexeme::Semicolon, Lexeme::CloseBrace].contains(&next.lexeme)
        {
            return Err(self.unexpected(advice::BETWEEN_ROLLS));
        }
        Ok(Command::Output { value, label: Some(label) })
    }

    fn label(&mut self) -> Result<Option<Vec<LabelPart>>> {
        if !self.eat_word("named") {
            return Ok(None);
        }
        let (text, offset) = self.expect(Lexeme::Text, "a label in double quotes")?.content();
        let literal = |text: &str| LabelPart::Text(text.replace("\r\n", "\n"));
        let (mut parts, mut taken) = (Vec::new(), 0);
        for (open, _) in text.match_indices('[') {
            let after = &text[open + 1..];
            let is_letter = |c: char| c.is_ascii_uppercase() || c == '_';
            let name = &after[..after.find(|c| !is_letter(c) && !c.is_ascii_digit()).unwrap_or(0)];
            let is_variable = name.chars().all(is_letter) || self.survey.variables.contains(name);
            if !name.is_empty() && is_variable && after[name.len()..].starts_with(']') {
                parts.push(literal(&text[taken..open]));
                taken = open + name.len() + 2;
                parts.push(LabelPart::Value(
                    self.variable(name),
                    Span::new(offset + open + 1..offset + taken - 1),
                ));
            }
        }
        parts.push(literal(&text[taken..]));
        Ok(Some(parts))
    }

    fn setting(&mut self) -> Result<Command> {
        self.advance();
        let name = self.expect(Lexeme::Text, "the name of a setting in double quotes")?;
        self.expect_word("to")?;
        match words(name).as_str() {
            "position order" => {
                let value = self.advance();
                match words(value).as_str() {
                    "highest first" => Ok(Command::SetOrder(Order::HighestFirst)),
                    "lowest first" => Ok(Command::SetOrder(Order::LowestFirst)),
                    _ => Err(Diagnostic::error("this isn't a position order")
                        .at(value.span)
                        .with_help(r#"write "highest first" or "lowest first""#)),
                }
            }
            "maximum function depth" => Ok(Command::SetFunctionDepth(self.expression()?)),
            "explode depth" => Ok(Command::SetExplodeDepth(self.expression()?)),
            unknown => Err(Diagnostic::error("there is no such setting").at(name.span).with_help(
                match nearest(unknown, SETTINGS) {
                    Some(setting) => format!("did you mean \"{setting}\"?"),
                    None => format!("the settings are \"{}\"", SETTINGS.join("\", \"")),
                },
            )),
        }
    }
}

/// A string's words with plain spaces between them.
fn words(string: Token) -> String {
    string.content().0.split_whitespace().collect::<Vec<_>>().join(" ")
}
