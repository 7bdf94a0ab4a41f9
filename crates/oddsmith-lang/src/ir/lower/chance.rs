//! Emitting `roll`.

use super::Lowering;
use crate::diagnostic::Span;
use crate::ir::{Instruction, Pitfall, Register, Telling};
use crate::ops::{Kind, Operation, chance};
use crate::syntax::{Atom, Expression, Step};

impl Lowering<'_> {
    pub(super) fn roll(
        &mut self,
        kind: Kind,
        dice: &Expression,
        wish: Option<Register>,
        span: Span,
    ) -> Register {
        let outer = std::mem::replace(&mut self.in_roll, kind == Kind::Number);
        let (operand, check) = match kind {
            Kind::Sequence => (self.pool(dice), &chance::ROLL_EACH),
            _ => (self.compute(dice, None), &chance::ROLL),
        };
        self.in_roll = outer;
        let to = self.destination(wish);
        self.apply(check, vec![operand], to, span);
        self.beware(Pitfall::Rolled(dice.span));
        let at = self.emit(Instruction::Roll(vec![(to, kind)]), span);
        self.routine.provenance[at as usize].telling = Telling::Roll(to);
        self.let_see(to, to, span);
        to
    }

    /// A pool whose dice are each to be seen. Its number of dice is rolled first, and may be none.
    fn pool(&mut self, pool: &Expression) -> Register {
        let keeps_a_pool = |step: &Step| {
            matches!(step.operation, Operation::Suffix(_) | Operation::Field(_))
                || step.is_negation()
        };
        let made =
            pool.steps.iter().rposition(|step| !keeps_a_pool(step)).map_or(0, |last| last + 1);
        let dice = match (&pool.atom, pool.steps[..made].last()) {
            (_, Some(last)) if last.operation.is_named("d") => {
                let count = self.atom(&pool.atom, pool.atom_span, None);
                let count = self.steps(count, pool, 0..made - 1, None);
                let count = self.rolled(count, last.span);
                let (faces, to) = (self.compute(&last.operands[0], None), self.destination(None));
                self.apply(&chance::DICE, vec![count, faces], to, last.span);
                to
            }
            (Atom::List(Operation::Mix, parts), None) => {
                let (operands, to) = (self.in_turn(parts, Self::pool), self.destination(None));
                self.apply(Operation::Mix, operands, to, pool.atom_span);
                to
            }
            _ => return self.compute(pool, None),
        };
        self.steps(dice, pool, made..pool.steps.len(), None)
    }

    /// A count, which is rolled if it is dice.
    pub(super) fn rolled(&mut self, count: Register, span: Span) -> Register {
        if self.routine.constants[count as usize].is_some() {
            return count;
        }
        let to = self.destination(None);
        self.emit(Instruction::Copy { to, from: count }, span);
        self.emit(Instruction::Roll(vec![(to, Kind::Number)]), span);
        to
    }
}
