//! Emitting expressions.

use super::Lowering;
use crate::diagnostic::Span;
use crate::ir::{Instruction, Pitfall, Register};
use crate::ops::{Operation, Value};
use crate::outcome::{FIRST_NUMBER, name_code};
use crate::syntax::{Atom, Expression, Step, Variable};

impl Lowering<'_> {
    pub(super) fn compute_into(&mut self, expression: &Expression, to: Register) {
        let from = self.compute(expression, Some(to));
        if from != to {
            self.emit(Instruction::Copy { to, from }, expression.span);
        }
    }

    /// Gives the register with the expression's value, which is `wish` if that saves a copy.
    pub(super) fn compute(&mut self, expression: &Expression, wish: Option<Register>) -> Register {
        if let Some(number @ FIRST_NUMBER..) = expression.literal() {
            return self.number(number);
        }
        let Expression { atom, atom_span, steps, .. } = expression;
        let first = self.atom(atom, *atom_span, wish.filter(|_| steps.is_empty()));
        self.steps(first, *atom_span, steps, wish)
    }

    /// Applies each step in turn to the value `so_far`, which has this `span`.
    pub(super) fn steps(
        &mut self,
        mut so_far: Register,
        mut span: Span,
        steps: &[Step],
        wish: Option<Register>,
    ) -> Register {
        for (done, step) in (1..).zip(steps) {
            let operands = [so_far].into_iter().chain(self.compute_each(&step.operands)).collect();
            let (operation, to) =
                (step.operation.clone(), self.destination(wish.filter(|_| done == steps.len())));
            self.emit(Instruction::Apply { operation, operands, to }, step.span);
            if let Operation::Defined(sign) = step.operation
                && self.in_roll
                && step.operation.is_comparison()
            {
                self.beware(Pitfall::Compared([span, step.operands[0].span], sign.name));
            }
            (so_far, span) = (to, step.span);
        }
        so_far
    }

    pub(super) fn compute_each(&mut self, expressions: &[Expression]) -> Vec<Register> {
        expressions.iter().map(|expression| self.compute(expression, None)).collect()
    }

    pub(super) fn destination(&mut self, wish: Option<Register>) -> Register {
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

    pub(super) fn atom(&mut self, atom: &Atom, span: Span, wish: Option<Register>) -> Register {
        match atom {
            Atom::Number(number) => self.number(*number),
            Atom::Name(place) => self.number(name_code(*place)),
            // A `draw` further on in the expression must not change what has been read.
            Atom::Variable(deck) if self.definitions.tree.decks.contains(deck.0) => {
                let (from, to) = (self.read(*deck, span), self.destination(None));
                self.emit(Instruction::Copy { to, from }, span);
                to
            }
            Atom::Variable(variable) => self.read(*variable, span),
            Atom::Roll(kind, dice) => self.roll(*kind, dice, wish, span),
            Atom::Draw { count, deck, deck_span } => {
                self.draw(count.as_deref(), (*deck, *deck_span), span)
            }
            Atom::Choose { offer, from, player } => {
                let to = self.destination(wish);
                self.choose((offer, from), *player, to, span);
                to
            }
            _ if let Some(members) = atom.written_members() => {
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
