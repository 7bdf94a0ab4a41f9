//! The definitions of functions and steps.

use super::Parser;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::ops::Kind;
use crate::syntax::lexer::Lexeme;
use crate::syntax::{Command, Function, FunctionId, Shape, Variable};

type Parameters = Vec<(Variable, Option<Kind>)>;

impl Parser<'_> {
    pub(super) fn function(&mut self) -> Result<Command> {
        let function = self.definition("`:` after `function`")?;
        if self.survey.steps.contains(&self.tree.shapes[function.shape.0]) {
            return Err(defined_twice(function.name));
        }
        self.tree.defined.grow_and_insert(function.shape.0);
        self.tree.functions.push(function);
        Ok(Command::Define(FunctionId(self.tree.functions.len() - 1)))
    }

    pub(super) fn step(&mut self) -> Result<()> {
        let (first, is_nested) = (self.peek(), self.nesting > 0);
        let Function { shape, parameters, body, name, .. } = self.definition("`:` after `step`")?;
        let (own, kinds): (Vec<_>, Vec<_>) = parameters.into_iter().unzip();
        let is_repeated = |(at, it): (usize, &Variable)| own[..at].contains(it);
        let (message, help, span) = if is_nested {
            ("a step is defined once, outside any block", "move it above this block", first.span)
        } else if kinds.iter().any(Option::is_some) {
            let help =
                "take `:n`, `:s` or `:d` away. For one roll of dice, write `X: roll X` in the step";
            ("a step's parameters have no type", help, name)
        } else if own.iter().enumerate().any(is_repeated) {
            ("two of these parameters have one name", "give each its own", name)
        } else {
            self.has_own_sign = true;
            let earlier = self.steps.insert(shape, (own, body, name));
            return earlier.map_or(Ok(()), |_| Err(defined_twice(name)));
        };
        Err(Diagnostic::error(message).at(span).with_help(help))
    }

    fn definition(&mut self, colon: &str) -> Result<Function> {
        self.advance();
        let colon = self.expect(Lexeme::Colon, colon)?;
        let start = if self.peek().lexeme == Lexeme::OpenBrace { colon } else { self.peek() };
        let (shape, parameters) = self.signature()?;
        let (name, in_loop) = (self.since(start.span), std::mem::take(&mut self.in_loop));
        self.in_function = true;
        let body = self.block()?;
        (self.in_function, self.in_loop) = (false, in_loop);
        let (end, rolls, chooses) = (self.since(name).end, false, false);
        Ok(Function { shape, parameters, body, name, end, rolls, chooses })
    }

    fn signature(&mut self) -> Result<(Shape, Parameters)> {
        let (mut parts, mut parameters) = (Vec::new(), Vec::new());
        while self.peek().lexeme != Lexeme::OpenBrace {
            if self.peek().lexeme == Lexeme::Word {
                parts.push(self.advance().text);
            } else {
                let name =
                    self.expect(Lexeme::Variable, "a lower-case word, a PARAMETER or `{`")?.text;
                parameters.push((self.variable(name), self.kind()?));
                parts.push("_");
            }
        }
        Ok((self.shape(parts.join(" ")), parameters))
    }

    fn kind(&mut self) -> Result<Option<Kind>> {
        if !self.eat(Lexeme::Colon) {
            return Ok(None);
        }
        let token = self.advance();
        match token.text {
            "?" => Ok(None),
            "n" => Ok(Some(Kind::Number)),
            "s" => Ok(Some(Kind::Sequence)),
            "d" => Ok(Some(Kind::Dice)),
            _ => Err(Diagnostic::error("expected a parameter's type")
                .at(token.span)
                .with_help("write `n` for a number, `s` for a sequence or `d` for dice")),
        }
    }
}

fn defined_twice(name: Span) -> Diagnostic {
    Diagnostic::error("a step has this name too, and a step holds for the whole program")
        .at(name)
        .with_help("give one of them another word, or give the step a parameter for what differs")
}
