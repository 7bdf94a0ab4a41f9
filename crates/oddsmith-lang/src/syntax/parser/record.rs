//! Records and their fields.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::{Enclosure, Parser};
use crate::diagnostic::{Diagnostic, Result, Slip, Span, nearest};
use crate::ops::Operation;
use crate::outcome::Field;
use crate::syntax::lexer::Lexeme;
use crate::syntax::{Atom, Expression, Statement};

impl Parser<'_> {
    /// Whether a parenthesis opens a record, even one whose first field is miswritten.
    pub(super) fn record_follows(&self) -> bool {
        let is_letters =
            |it: &usize| matches!(self.ahead(*it).lexeme, Lexeme::Word | Lexeme::Variable);
        let end = (1..8).find(|distance| !is_letters(distance)).unwrap_or(1);
        end > 1 && self.ahead(end).lexeme == Lexeme::Colon
    }

    pub(super) fn record(&mut self) -> Result<Atom> {
        let open = self.advance();
        let entries = self.nested(Enclosure::Brackets, |parser| parser.list(Self::entry))?;
        self.close(open, Lexeme::CloseParen, ')')?;
        let mut seen = FixedBitSet::with_capacity(self.tree.fields.len());
        if let Some(((_, span), _)) = entries.iter().find(|((it, _), _)| seen.put(*it as usize)) {
            return Err(Diagnostic::error("this field is given twice")
                .at(*span)
                .with_help("give it once, and add the two values with `+`"));
        }
        Ok(self.record_of(entries.into_iter().map(|((field, _), value)| (field, value)).collect()))
    }

    pub(super) fn record_of(&mut self, (fields, values): (Vec<Field>, Vec<Expression>)) -> Atom {
        let fields = Arc::<[_]>::from(fields);
        self.tree.records.insert(fields.clone());
        Atom::List(Operation::Record(fields), values)
    }

    pub(super) fn field_named(&mut self, name: &str) -> Field {
        self.tree.fields.insert_full(name.to_owned()).0 as Field
    }

    fn entry(&mut self) -> Result<((Field, Span), Expression)> {
        let field = self.field()?;
        self.expect(Lexeme::Colon, "`:` after a field").map_err(|it| it.with_help(FIELDS))?;
        Ok((field, self.expression()?))
    }

    /// Applies each `.field` that follows. Two dots make a range.
    pub(super) fn fields(&mut self, mut value: Expression) -> Result<Expression> {
        while self.peek().lexeme == Lexeme::Dot
            && matches!(self.ahead(1).lexeme, Lexeme::Word | Lexeme::Variable)
        {
            self.advance();
            let (field, span) = self.field()?;
            self.fields_read.push((field, span));
            let whole = value.span.to(span);
            value = value.then(Operation::Field(field), Vec::new(), whole);
        }
        Ok(value)
    }

    fn field(&mut self) -> Result<(Field, Span)> {
        let word = self.expect(Lexeme::Word, "a field").map_err(|it| it.with_help(FIELDS))?;
        Ok((self.field_named(word.text), word.span))
    }

    /// A field that no record has would always be 0, and so is a slip. One that is assigned to is new,
    /// unless it is nearly another.
    pub(super) fn check_fields(&self) -> Result<()> {
        let written = self.tree.records.iter().flat_map(|fields| fields.iter());
        let written: FixedBitSet = written.map(|field| *field as usize).collect();
        let (fields, mut known) = (&self.tree.fields, written.clone());
        for statement in
            self.tree.all_statements().filter(|_| written.count_ones(..) < fields.len())
        {
            let Statement::Put(place, _) = statement else { continue };
            let is_new = |new: &usize| {
                written.ones().all(|it| Slip::between(&fields[*new], &fields[it]).is_none())
            };
            known.extend(place.fields().iter().flatten().map(|it| *it as usize).filter(is_new));
        }
        let is_unknown = |(field, _): &&(Field, Span)| !known.contains(*field as usize);
        let Some(&(field, span)) = self.fields_read.iter().find(is_unknown) else { return Ok(()) };
        let name = &self.tree.fields[field as usize];
        let help = match nearest(name, written.ones().map(|it| self.tree.fields[it].as_str())) {
            Some(other) => format!("did you mean `{other}`?"),
            None => format!("a record with that field looks like `({name}: 1)`"),
        };
        Err(Diagnostic::error(format!("no record has a field `{name}`")).at(span).with_help(help))
    }
}

const FIELDS: &str = "a field is one lower-case word, as in `(hits: 2, banes: 1)` and `R.hits`";
