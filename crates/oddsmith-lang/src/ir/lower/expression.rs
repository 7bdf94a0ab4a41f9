//! Emitting expressions.

use super::Lowering;
use crate::diagnostic::Span;
use crate::ir::{Instruction, Register};
use crate::ops::{Operation, Part, Value};
use crate::syntax::{Atom, Expression, Variable};

/// The longest range of plain numbers that is made a constant.
const CONSTANT_RANGE: u64 = 100;

impl Lowering<'_> {
    pub(super) fn compute_into(&mut self, expression: &Expression, to: Register) {
        let from = self.compute(expression, Some(to));
        if from != to {
            self.emit(Instruction::Copy { to, from }, expression.span);
        }
    }

    /// Gives the register with the expression's value, which is `wish` if that saves a copy.
    pub(super) fn compute(&mut self, expression: &Expression, wish: Option<Register>) -> Register {
        if let Some(number) = expression.literal() {
            return self.number(number);
        }
        let steps = expression.steps.len();
        let mut to = self.atom(&expression.atom, expression.atom_span, wish.filter(|_| steps == 0));
        for (done, step) in (1..).zip(&expression.steps) {
            let operands = [to].into_iter().chain(self.compute_each(&step.operands)).collect();
            to = self.destination(wish.filter(|_| done == steps));
            let operation = step.operation.clone();
            self.emit(Instruction::Apply { operation, operands, to }, step.span);
        }
        to
    }

    pub(super) fn compute_each(&mut self, expressions: &[Expression]) -> Vec<Register> {
        expressions.iter().map(|expression| self.compute(expression, None)).collect()
    }

    fn destination(&mut self, wish: Option<Register>) -> Register {
        wish.unwrap_or_else(|| {
            let temporary = self.free.pop().unwrap_or_else(|| self.register(None));
            self.taken.extend(self.is_top_level.then_some(temporary));
            temporary
        })
    }

    pub(super) fn read(&mut self, variable: Variable, span: Span) -> Register {
        let register = self.variable(variable);
        if self.set.as_ref().is_some_and(|set| !set.contains(register as usize)) {
            self.emit(Instruction::Check(register, variable), span);
            self.mark_set(register);
        }
        register
    }

    pub(super) fn number(&mut self, number: i64) -> Register {
        let known = self.numbers.get(&number).copied();
        let register = known.unwrap_or_else(|| self.register(Some(Value::Number(number))));
        self.numbers.insert(number, register);
        register
    }

    fn atom(&mut self, atom: &Atom, span: Span, wish: Option<Register>) -> Register {
        match atom {
            Atom::Number(number) => self.number(*number),
            Atom::Variable(variable) => self.read(*variable, span),
            Atom::List(Operation::Sequence(parts), numbers)
                if let Some(members) = constant(parts, numbers) =>
            {
                self.register(Some(Value::sequence(members)))
            }
            Atom::List(operation, operands) => {
                let (operands, to) = (self.compute_each(operands), self.destination(wish));
                self.emit(Instruction::Apply { operation: operation.clone(), operands, to }, span);
                to
            }
            Atom::Call(shape, arguments) => {
                let (arguments, to) = (self.compute_each(arguments), self.destination(wish));
                self.call(*shape, arguments, to, span);
                to
            }
            Atom::Mistake(mistake) => {
                self.emit(Instruction::Fail(mistake.clone()), span);
                self.destination(wish)
            }
        }
    }
}

/// The members of a sequence that is written with plain numbers and short ranges.
fn constant(parts: &[Part], numbers: &[Expression]) -> Option<Vec<i64>> {
    let (mut members, mut first) = (Vec::new(), 0);
    for (part, number) in parts.iter().zip(numbers) {
        match (part, number.literal()?) {
            (Part::Item, member) => members.push(member),
            (Part::From, from) => first = from,
            (Part::To, last) if last.abs_diff(first) < CONSTANT_RANGE => {
                members.extend(first..=last)
            }
            (Part::To | Part::Times, _) => return None,
        }
    }
    Some(members)
}
