//! Rewriting expressions.

use super::Pass;
use super::structure::{MOST_MEMBERS, Pieces, Sort};
use super::value::Value;
use crate::diagnostic::Span;
use crate::ops::piece::Role;
use crate::ops::{Kind, Offer, Operation, Part};
use crate::syntax::{Atom, Expression, Step, StepCall};

impl Pass<'_> {
    pub(super) fn whole(&mut self, expression: &Expression) -> Expression {
        Expression { span: expression.span, ..self.value(expression).whole(expression.span) }
    }

    pub(super) fn value(&mut self, expression: &Expression) -> Value {
        let mut value = self.atom(&expression.atom, expression.atom_span);
        for (index, step) in expression.steps.iter().enumerate() {
            let operands = [value].into_iter().chain(step.operands.iter().map(|it| self.value(it)));
            value = applied(step, operands.collect(), expression.span_after(index));
        }
        value
    }

    fn atom(&mut self, atom: &Atom, span: Span) -> Value {
        match atom {
            Atom::Variable(variable) => return self.read(*variable, span),
            Atom::Step(call) => return self.step(call, span),
            Atom::Draw { count, deck }
                if !deck.path.is_empty()
                    && !matches!(self.structure(deck.variable), Pieces::Whole(_)) =>
            {
                let call = self.draw(count.as_deref(), deck, span);
                return self.step(&call, span);
            }
            _ => {}
        }
        let mut parts = Vec::from_iter(atom.parts().map(|part| self.value(part)));
        self.pass_on(atom, &parts);
        let sort = match atom {
            Atom::List(operation, _) if let Some(pieces) = constructed(operation, &parts) => {
                return pieces;
            }
            Atom::List(operation, _) => Value::sort_of(operation, &parts),
            Atom::Checked(role, _) if is_fit(parts[0].sort(), *role) => return parts.remove(0),
            Atom::Checked(role, _) if role.takes(Kind::Sequence) => {
                parts[0].sort().without(Kind::Dice)
            }
            Atom::Call(shape, _) if let Some(builtin) = self.tree.builtin(*shape) => {
                Value::sort_of(&builtin, &parts)
            }
            Atom::Number(_) | Atom::Fraction(_) | Atom::Name(_) | Atom::Checked(..) => Sort::NUMBER,
            Atom::Roll(kind, _) => Sort::from(*kind),
            Atom::Draw { count, deck } => {
                if deck.path.is_empty() {
                    self.widen((deck.variable, &[]), &Pieces::Whole(Kind::Sequence.into()));
                }
                count.as_ref().map_or(Sort::NUMBER, |_| Kind::Sequence.into())
            }
            Atom::Choose(choice) => {
                let option =
                    if let Offer::One = choice.offer { Kind::Number } else { Kind::Sequence };
                let otherwise = choice.otherwise.as_ref().and(parts.last());
                otherwise.map_or(Sort::NOTHING, Value::sort).or(option.into())
            }
            Atom::Variable(_) | Atom::Step(_) | Atom::Call(..) | Atom::Mistake(_) => Sort::ANY,
        };
        let mut parts = parts.into_iter();
        let atom = atom.with_parts(|old| Expression {
            span: old.span,
            ..parts.next().expect("it has one for each").whole(old.span)
        });
        Value::of(Expression::new(atom, span), sort)
    }

    fn step(&mut self, StepCall { arguments, own, body }: &StepCall, span: Span) -> Value {
        let pairs =
            own.iter().zip(arguments).flat_map(|(it, argument)| self.pairs((*it, &[]), argument));
        let (mut pieces, values): (Vec<_>, _) = pairs.unzip();
        pieces.extend(&own[arguments.len()..]);
        let outer = std::mem::replace(&mut self.results, Sort::NUMBER);
        let call = StepCall { arguments: values, own: pieces, body: self.block(body) };
        let results = std::mem::replace(&mut self.results, outer).without(Kind::Dice);
        Value::of(Expression::new(Atom::Step(call.into()), span), results)
    }
}

fn is_fit(sort: Sort, role: Role) -> bool {
    [Kind::Sequence, Kind::Dice].into_iter().all(|kind| role.takes(kind) || !sort.may_be(kind))
}

/// What a `step` makes of its `operands`, the first of which stands at a `span`.
fn applied(step: &Step, mut operands: Vec<Value>, span: Span) -> Value {
    match (&step.operation, &mut operands[..]) {
        (Operation::Field(field), [it])
            if it.is_simple()
                && let Some(held) = it.field(*field, step.span) =>
        {
            return held;
        }
        (length, [Pieces::List(members)])
            if length.is_named("#") && members.iter().all(Value::is_simple) =>
        {
            return Value::number(members.len() as i64, step.span);
        }
        (at, [position, Pieces::List(members)])
            if at.is_named("@")
                && position.sort().is_one()
                && members.iter().all(Value::is_simple) =>
        {
            let members = std::mem::take(members);
            return Value::pick(operands.remove(0), members, step.span);
        }
        _ => {}
    }
    let sort = Value::sort_of(&step.operation, &operands);
    let spans = [span].into_iter().chain(step.operands.iter().map(|it| it.span));
    let mut operands =
        operands.into_iter().zip(spans).map(|(it, span)| Expression { span, ..it.whole(span) });
    let first = operands.next().expect("there is a value so far");
    Value::of(first.then(step.operation.clone(), operands.collect(), step.span), sort)
}

/// A record or a sequence that is written out, if its structure is sure.
fn constructed(operation: &Operation, parts: &[Value]) -> Option<Value> {
    let pieces = match operation {
        Operation::Record(_) if parts.iter().any(|it| it.sort().may_be(Kind::Dice)) => None,
        Operation::Record(fields) => {
            Some(Pieces::Record(fields.iter().copied().zip(parts.to_vec()).collect()))
        }
        Operation::Sequence(roles) => members(roles, parts).map(Pieces::List),
        _ => None,
    };
    pieces.filter(Pieces::is_small)
}

fn members(roles: &[Part], parts: &[Value]) -> Option<Vec<Value>> {
    let (mut members, mut start) = (Vec::new(), 0);
    let few = |count: i64| usize::try_from(count).ok().filter(|it| *it <= MOST_MEMBERS);
    for (index, (role, part)) in roles.iter().zip(parts).enumerate() {
        if !role.is_count() {
            start = members.len();
        }
        match (role, part) {
            (Part::Item, Pieces::List(inner)) => members.extend_from_slice(inner),
            (Part::Item, _) if part.sort().is_one() => members.push(part.clone()),
            (Part::From, _) => {}
            (Part::To, Pieces::Whole((to, _))) => {
                let (first, last) = (parts[index - 1].sort().only?, to.literal()?);
                few(last.checked_sub(first)?)?;
                members.extend((first..=last).map(|number| Value::number(number, to.span)));
            }
            (Part::Times, _) if members[start..].iter().all(Value::is_simple) => {
                let item = members.split_off(start);
                (0..few(part.sort().only?)?).for_each(|_| members.extend_from_slice(&item));
            }
            _ => return None,
        }
        few(members.len() as i64)?;
    }
    Some(members)
}
