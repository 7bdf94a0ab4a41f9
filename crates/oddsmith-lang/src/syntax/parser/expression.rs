//! Operators, atoms and calls.

use super::braces::sequence;
use super::{Enclosure, Parser, level};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::ops::{Operation, Part};
use crate::syntax::lexer::{Gap, Lexeme, Token};
use crate::syntax::{Atom, Expression, advice};

/// Tighter than any infix operator.
const PREFIX_LEVEL: u8 = u8::MAX;

/// Which grammar a call's arguments follow.
#[derive(Clone, Debug)]
pub(super) enum Grammar {
    AnyDice,
    WithSuffixes,
    /// AnyDice's, with no function to fit it, where the other has this mistake.
    Mistaken(Diagnostic),
    Neither(Diagnostic),
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Expression> {
        self.tighter_than(0)
    }

    /// What follows an operator of the level `outer`, or none if that is 0.
    pub(super) fn tighter_than(&mut self, outer: u8) -> Result<Expression> {
        let first = self.dice(outer)?;
        self.operators(first, outer)
    }

    /// Applies each operator that follows, for as long as it binds tighter than `outer`.
    pub(super) fn operators(&mut self, mut left: Expression, outer: u8) -> Result<Expression> {
        while let Some((operation, level)) = Operation::infix(self.peek().symbol())
            && level > outer
            && !self.line_ends_here()
        {
            self.advance();
            let right = self.tighter_than(level)?;
            let span = left.span.to(right.span);
            left = left.then(operation, vec![right], span);
        }
        Ok(left)
    }

    /// Whether a line end separates bare expressions at this point.
    fn line_ends_here(&self) -> bool {
        let bare =
            !self.survey.has_output && !self.in_function && self.enclosure == Enclosure::Statement;
        bare && self.peek().gap == Gap::LineEnd
    }

    pub(super) fn dice(&mut self, outer: u8) -> Result<Expression> {
        let first = self.next;
        let mut pool = self.unary(outer)?;
        let minus = (self.tokens[first].lexeme == Lexeme::Minus).then(|| pool.steps.len() - 1);
        let mut suffixed = false;
        loop {
            if self.suffix_follows() {
                pool = self.suffixes(pool)?;
                suffixed = true;
            } else if self.d_follows() && !self.line_ends_here() {
                pool = self.faces(pool)?;
            } else {
                break;
            }
        }
        // To a player `-2d6kh1` is minus the higher die, not the higher of two negative ones.
        if let Some(minus) = minus.filter(|_| suffixed) {
            pool.steps[minus..].rotate_left(1);
        }
        Ok(pool)
    }

    fn d_follows(&self) -> bool {
        let (token, faces) = (self.peek(), self.ahead(1));
        let starts_faces = [Lexeme::Number, Lexeme::Percent, Lexeme::OpenBrace, Lexeme::OpenParen];
        token.is_word("d")
            || self.is_free(token, "D")
                && faces.gap == Gap::None
                && starts_faces.contains(&faces.lexeme)
    }

    /// Whether `token` is this capital letter, and the program has no variable of that name.
    fn is_free(&self, token: Token, letter: &str) -> bool {
        token.lexeme == Lexeme::Variable
            && token.text == letter
            && !self.survey.variables.contains(letter)
    }

    /// Parses a `d` and what follows it, and makes `count` such dice.
    fn faces(&mut self, count: Expression) -> Result<Expression> {
        let (letter, token) = (self.advance(), self.peek());
        self.has_own_sign |=
            letter.text == "D" || token.lexeme == Lexeme::Percent || self.is_free(token, "F");
        let number = |value| Expression::number(value, token.span);
        let faces = if self.eat(Lexeme::Percent) {
            number(100)
        } else if self.is_free(token, "F") {
            self.advance();
            Expression::new(sequence([(Part::From, number(-1)), (Part::To, number(1))]), token.span)
        } else if token.lexeme == Lexeme::OpenBrace {
            self.deeper(Self::weighted_faces)?
        } else {
            self.deeper(|it| it.unary(level("d")))?
        };
        let span = count.span.to(faces.span);
        Ok(count.then(Operation::of("d"), vec![faces], span))
    }

    fn unary(&mut self, outer: u8) -> Result<Expression> {
        let first = self.peek();
        if self.d_follows() {
            return self.faces(Expression::number(1, first.span));
        }
        let operation = Operation::prefix(first.symbol());
        match (first.lexeme, first.text) {
            (Lexeme::Word, "roll") => return self.roll(outer),
            (Lexeme::Word, "draw") => return self.draw(),
            (Lexeme::Word, "chance") => return self.chance(),
            (Lexeme::Word, "choose") => return Err(self.misplaced_choice()),
            (Lexeme::Plus, _) => {}
            _ if operation.is_some() => {}
            _ => return self.atom().and_then(|atom| self.fields(atom)),
        }
        self.advance();
        let outer = match first.lexeme {
            Lexeme::Plus => outer,
            // To a reader, `!roll d20 >= 15` negates the comparison.
            Lexeme::Bang => outer.max(level("&")),
            _ => PREFIX_LEVEL,
        };
        let operand = self.deeper(|it| it.unary(outer))?;
        let span = self.since(first.span);
        Ok(match operation {
            Some(operation) => operand.then(operation, Vec::new(), span),
            None => Expression { span, ..operand },
        })
    }

    pub(super) fn atom(&mut self) -> Result<Expression> {
        let first = self.peek();
        let atom = match first.lexeme {
            Lexeme::Number => self.number()?,
            Lexeme::Dot if self.point_follows() => self.number()?,
            Lexeme::Word if self.function_follows() => return self.arithmetic_function(),
            Lexeme::Variable => {
                let mistake = advice::die_taken_away(&self.tokens[..=self.next], &self.survey);
                self.advance();
                self.refuse_index(first)?;
                mistake.map_or_else(|| Atom::Variable(self.variable(first.text)), Atom::Mistake)
            }
            Lexeme::Text => {
                let (text, _) = self.advance().content();
                self.name(text)
            }
            Lexeme::OpenParen if self.record_follows() => self.record()?,
            Lexeme::OpenParen => {
                self.advance();
                let mut parts =
                    self.nested(Enclosure::Brackets, |parser| parser.list(Self::expression))?;
                self.close(first, Lexeme::CloseParen, ')')?;
                if parts.len() == 1 {
                    return Ok(Expression { span: self.since(first.span), ..parts.remove(0) });
                }
                Atom::List(Operation::Mix, parts)
            }
            Lexeme::OpenBrace => self.braces()?,
            Lexeme::OpenBracket => {
                let inner = self.ahead(2);
                let is_double = self.ahead(1).lexeme == Lexeme::OpenBracket
                    && (inner.lexeme != Lexeme::Word || inner.text == "d");
                let call = self.call()?;
                match call {
                    Atom::Call(shape, _)
                        if is_double
                            && self.tree.shapes[shape.0] == "_"
                            && !self.is_defined(&call) =>
                    {
                        Atom::Mistake(advice::from_a_tabletop("[[").at(self.since(first.span)))
                    }
                    _ => call,
                }
            }
            _ => return Err(self.unexpected("a number, dice or a variable")),
        };
        Ok(Expression::new(atom, self.since(first.span)))
    }

    pub(super) fn list<T>(&mut self, member: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut members = vec![member(self)?];
        while self.eat(Lexeme::Comma) {
            members.push(member(self)?);
        }
        Ok(members)
    }

    /// `TOKENS[I]`, unless those brackets may be the call of a function whose name starts with a value.
    fn refuse_index(&self, variable: Token) -> Result<()> {
        let rest = &self.tokens[self.next..];
        let inside = rest.iter().skip(1).take_while(|it| {
            !matches!(it.lexeme, Lexeme::OpenBracket | Lexeme::CloseBracket | Lexeme::Word)
        });
        let [open @ Token { lexeme: Lexeme::OpenBracket, gap: Gap::None, .. }, ..] = rest else {
            return Ok(());
        };
        let close = rest.get(1 + inside.count()).filter(|it| it.lexeme == Lexeme::CloseBracket);
        match close.filter(|_| self.survey.shapes.iter().all(|it| it.contains(char::is_alphabetic)))
        {
            Some(close) => Err(advice::index(self.source, variable, open.span.to(close.span))),
            None => Ok(()),
        }
    }

    /// Reads a call as AnyDice would if a function fits that, and otherwise with suffixes.
    fn call(&mut self) -> Result<Atom> {
        let start = self.next;
        let plain = Enclosure::PlainCall { passed_suffix: false };
        match self.grammars.get(&start).cloned() {
            Some(Grammar::AnyDice) => return self.call_in(plain).0,
            Some(Grammar::WithSuffixes) => return self.call_in(Enclosure::Brackets).0,
            Some(Grammar::Mistaken(mistake)) => {
                return self.call_in(plain).0.map(|_| Atom::Mistake(mistake));
            }
            Some(Grammar::Neither(mistake)) => return Err(mistake),
            None => {}
        }
        let (as_anydice, enclosure) = self.call_in(plain);
        let end = self.next;
        let (grammar, call) = match as_anydice {
            Ok(call) if enclosure == plain || self.is_defined(&call) => {
                (Grammar::AnyDice, Ok(call))
            }
            Err(mistake) if enclosure == plain || mistake.severity() == Severity::Limit => {
                (Grammar::Neither(mistake.clone()), Err(mistake))
            }
            as_anydice => {
                self.next = start;
                match self.call_in(Enclosure::Brackets).0 {
                    Ok(call) => (Grammar::WithSuffixes, Ok(call)),
                    Err(mistake) if as_anydice.is_ok() => {
                        self.next = end;
                        (Grammar::Mistaken(mistake.clone()), Ok(Atom::Mistake(mistake)))
                    }
                    Err(mistake) => (Grammar::Neither(mistake.clone()), Err(mistake)),
                }
            }
        };
        self.grammars.insert(start, grammar);
        call
    }

    fn is_defined(&self, call: &Atom) -> bool {
        let Atom::Call(shape, _) = call else { return false };
        let name = &self.tree.shapes[shape.0];
        self.survey.shapes.contains(name) || Operation::builtin(name).is_some()
    }

    /// Whether the next word of a call is part of its name. `max` is, if the program's functions use it.
    fn name_goes_on(&self) -> bool {
        !self.d_follows()
            && (!self.function_follows() || self.survey.words.contains(self.peek().text))
    }

    /// Parses a call in `enclosure`, and says what that had become by the end.
    fn call_in(&mut self, enclosure: Enclosure) -> (Result<Atom>, Enclosure) {
        let outer = std::mem::replace(&mut self.enclosure, enclosure);
        let call = self.deeper(|parser| {
            let open = parser.advance();
            let (mut parts, mut arguments) = (Vec::new(), Vec::new());
            while !parser.eat(Lexeme::CloseBracket) {
                match parser.peek().lexeme {
                    Lexeme::End | Lexeme::CloseBrace | Lexeme::CloseParen => {
                        return Err(advice::never_closed(open, ']'));
                    }
                    Lexeme::Word if parser.name_goes_on() => parts.push(parser.advance().text),
                    _ => {
                        arguments.push(parser.expression()?);
                        parts.push("_");
                    }
                }
            }
            Ok(Atom::Call(parser.shape(parts.join(" ")), arguments))
        });
        (call, std::mem::replace(&mut self.enclosure, outer))
    }
}
