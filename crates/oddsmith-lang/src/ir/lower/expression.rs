//! Emitting expressions.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::Lowering;
use crate::diagnostic::Span;
use crate::ir::{Expected, Instruction, Pitfall, Register, Sides};
use crate::ops::piece::Role;
use crate::ops::{Kind, Operation, Value};
use crate::outcome::{FIRST_NUMBER, name_code, short_code};
use crate::syntax::{Atom, Expression, Variable};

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
        self.steps(first, expression, 0..steps.len(), wish)
    }

    /// Applies `some` of an expression's steps in turn to the value `so_far`.
    pub(super) fn steps(
        &mut self,
        mut so_far: Register,
        expression: &Expression,
        some: Range<usize>,
        wish: Option<Register>,
    ) -> Register {
        for index in some.clone() {
            let step = &expression.steps[index];
            if index == 0 {
                so_far = self.kept(
                    so_far,
                    &Expression::changed_by(&step.operands),
                    expression.atom_span,
                );
            }
            let operands = [so_far].into_iter().chain(self.compute_each(&step.operands)).collect();
            so_far = self.destination(wish.filter(|_| index + 1 == some.end));
            self.apply(step.operation.clone(), operands, so_far, step.span);
            if step.operation.is_comparison() {
                self.watch_comparison(expression, index);
            }
        }
        so_far
    }

    fn watch_comparison(&mut self, left: &Expression, index: usize) {
        let (step, right) = (&left.steps[index], &left.steps[index].operands[0]);
        let sides = [(left, index), (right, right.steps.len())];
        let other =
            sides.iter().position(|(it, steps)| it.is_percentile_after(*steps)).map(|it| 1 - it);
        let is_written =
            |(it, steps): (&Expression, _)| steps == 0 && matches!(it.atom, Atom::Fraction(_));
        let percentage = other.map(|other| (other, is_written(sides[other])));
        let percentage = percentage.filter(|it| it.1 || self.definitions.tree.keeps_fractions);
        if self.in_roll || percentage.is_some() {
            let (spans, sign) =
                (sides.map(|(it, steps)| it.span_after(steps)), step.operation.name());
            self.beware(Pitfall::Compared(Sides {
                spans,
                sign,
                are_rolled: self.in_roll,
                percentage,
            }));
        }
    }

    pub(super) fn compute_each<'e>(
        &mut self,
        expressions: impl IntoIterator<Item = &'e Expression, IntoIter: Clone>,
    ) -> Vec<Register> {
        self.in_turn(expressions, |it, expression| it.compute(expression, None))
    }

    /// Has each of some `expressions` emitted, from left to right.
    pub(super) fn in_turn<'e>(
        &mut self,
        expressions: impl IntoIterator<Item = &'e Expression, IntoIter: Clone>,
        emit: fn(&mut Self, &Expression) -> Register,
    ) -> Vec<Register> {
        let expressions = expressions.into_iter();
        let changed = Expression::changed_by(expressions.clone().skip(1));
        let each = |expression| {
            let value = emit(self, expression);
            self.kept(value, &changed, expression.span)
        };
        expressions.map(each).collect()
    }

    /// A `value` that has been read, in a register of its own if its variable is about to be `changed`.
    fn kept(&mut self, value: Register, changed: &FixedBitSet, span: Span) -> Register {
        if !self.routine.variables.get(&value).is_some_and(|it| changed.contains(it.0)) {
            return value;
        }
        let to = self.destination(None);
        self.emit(Instruction::Copy { to, from: value }, span);
        to
    }

    pub(super) fn destination(&mut self, wish: Option<Register>) -> Register {
        wish.unwrap_or_else(|| {
            let temporary = self.free.pop().unwrap_or_else(|| self.register(None));
            self.taken.extend(self.is_top_level.then_some(temporary));
            temporary
        })
    }

    pub(super) fn apply(
        &mut self,
        operation: impl Into<Operation>,
        operands: Vec<Register>,
        to: Register,
        span: Span,
    ) {
        self.emit(Instruction::Apply { operation: operation.into(), operands, to }, span);
    }

    /// Marks the instruction that was emitted last.
    pub(super) fn beware(&mut self, pitfall: Pitfall) {
        self.routine.provenance.last_mut().expect("there is one").pitfall = Some(pitfall.into());
    }

    pub(super) fn read(&mut self, variable: Variable, span: Span) -> Register {
        let register = self.variable(variable);
        if self.set.as_ref().is_some_and(|set| !set.contains(register as usize)) {
            self.emit(Instruction::Check(register, Expected::Assigned(variable)), span);
            self.mark_set(register);
        }
        register
    }

    /// Checks that a `value`, which is in this `register`, suits its `role`.
    pub(super) fn check(&mut self, value: &Expression, register: Register, role: Role) {
        let is_rolled =
            matches!((&value.atom, &value.steps[..]), (Atom::Roll(Kind::Number, _), []));
        if !is_rolled && value.literal().is_none() {
            self.emit(Instruction::Check(register, Expected::Fit(role)), value.span);
        }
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
            Atom::Fraction(number) if let Some(code) = short_code(number) => self.number(code),
            Atom::Fraction(number) => {
                let to = self.destination(wish);
                self.apply(Operation::Fraction(number.clone()), Vec::new(), to, span);
                to
            }
            Atom::Name(place) => self.number(name_code(*place)),
            Atom::Variable(variable) => self.read(*variable, span),
            Atom::Roll(kind, dice) => self.roll(*kind, dice, wish, span),
            Atom::Draw { count, deck } => self.draw(count.as_deref(), deck, wish, span),
            Atom::Choose(choice) => {
                let to = self.destination(wish);
                self.choose(choice, to, span);
                to
            }
            _ if let Some(members) = atom.written_members() => {
                self.register(Some(Value::sequence(members)))
            }
            Atom::List(operation, operands) => {
                let (operands, to) = (self.compute_each(operands), self.destination(wish));
                self.apply(operation.clone(), operands, to, span);
                to
            }
            Atom::Call(shape, arguments) => {
                let (arguments, to) = (self.compute_each(arguments), self.destination(wish));
                self.call(*shape, arguments, to, span);
                to
            }
            Atom::Step(call) => {
                let to = self.destination(wish);
                self.step(call, to, span);
                to
            }
            Atom::Checked(role, value) => {
                let register = self.compute(value, wish);
                self.check(value, register, *role);
                register
            }
            Atom::Mistake(mistake) => {
                self.emit(Instruction::Fail(mistake.clone()), span);
                self.destination(wish)
            }
        }
    }
}
