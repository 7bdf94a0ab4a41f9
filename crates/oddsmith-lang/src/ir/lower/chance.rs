//! Emitting `roll`, `draw`, `given`, `choose` and `while`.

use oddsmith_solve::Player;

use super::Lowering;
use crate::diagnostic::Span;
use crate::ir::{Decision, Instruction, Pitfall, Register, Repetition};
use crate::ops::{Definition, Kind, Offer, Operation, chance};
use crate::syntax::{Atom, Expression, Statement, Step, Variable};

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
        self.emit(Instruction::Roll(vec![(to, kind)]), span);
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
        let (making, changes) = pool.steps.split_at(made);
        let dice = match (&pool.atom, making.split_last()) {
            (_, Some((last, counting))) if last.operation.is_named("d") => {
                let count = self.atom(&pool.atom, pool.atom_span, None);
                let count = self.steps(count, pool.atom_span, counting, None);
                let count = self.rolled(count, last.span);
                let (faces, to) = (self.compute(&last.operands[0], None), self.destination(None));
                self.apply(&chance::DICE, vec![count, faces], to, last.span);
                to
            }
            (Atom::List(Operation::Mix, parts), None) => {
                let operands = parts.iter().map(|part| self.pool(part)).collect();
                let (operation, to) = (Operation::Mix, self.destination(None));
                self.emit(Instruction::Apply { operation, operands, to }, pool.atom_span);
                to
            }
            _ => return self.compute(pool, None),
        };
        self.steps(dice, pool.span, changes, None)
    }

    /// A count, which is rolled if it is dice.
    fn rolled(&mut self, count: Register, span: Span) -> Register {
        if self.routine.constants[count as usize].is_some() {
            return count;
        }
        let to = self.destination(None);
        self.emit(Instruction::Copy { to, from: count }, span);
        self.emit(Instruction::Roll(vec![(to, Kind::Number)]), span);
        to
    }

    pub(super) fn draw(
        &mut self,
        count: Option<&Expression>,
        deck: (Variable, Span),
        span: Span,
    ) -> Register {
        let (count, kind) = match count {
            Some(count) => (self.compute(count, None), Kind::Sequence),
            None => (self.number(1), Kind::Number),
        };
        let count = self.rolled(count, span);
        let (deck, cards) = (self.read(deck.0, deck.1), self.destination(None));
        self.apply(&chance::HAND, vec![count, deck], cards, span);
        self.emit(Instruction::Roll(vec![(cards, kind)]), span);
        self.apply(&chance::WITHOUT, vec![deck, cards], deck, span);
        cards
    }

    fn apply(
        &mut self,
        it: &'static Definition,
        operands: Vec<Register>,
        to: Register,
        span: Span,
    ) {
        self.emit(Instruction::Apply { operation: Operation::Defined(it), operands, to }, span);
    }

    /// Marks the instruction that was emitted last.
    pub(super) fn beware(&mut self, pitfall: Pitfall) {
        self.routine.provenance.last_mut().expect("there is one").pitfall = Some(pitfall.into());
    }

    pub(super) fn given(&mut self, condition: &Expression) {
        let fails = self.skip_unless(condition, "given");
        let passes = self.emit(Instruction::Jump(0), condition.span);
        self.land(fails);
        self.emit(Instruction::LeaveOut, condition.span);
        self.land(passes);
    }

    pub(super) fn choose(
        &mut self,
        (offer, from): (&Offer<Box<Expression>>, &Expression),
        player: Player,
        to: Register,
        span: Span,
    ) {
        let mut mentions = Vec::new();
        for part in offer.size().into_iter().map(|size| &**size).chain([from]) {
            mentions.extend(self.mentions(part).into_iter().map(|(_, register)| register));
        }
        let (offer, from) = (offer.map(|size| self.compute(size, None)), self.compute(from, None));
        self.emit(Instruction::Choose(Decision { offer, from, player, to, mentions }), span);
    }

    pub(super) fn repeat_while(
        &mut self,
        condition: &Expression,
        body: &[Statement],
        is_chain: bool,
    ) {
        let counter = (!is_chain).then(|| {
            let zero = self.number(0);
            self.copy(zero, condition.span)
        });
        let head = self.here();
        match counter {
            Some(counter) => _ = self.emit(Instruction::Round(counter), condition.span),
            None => self.open_chain(false, condition.span),
        }
        self.loops_open += usize::from(!is_chain);
        let skip = self.skip_unless(condition, "while");
        let set_before = self.set.clone();
        self.block(body);
        let end = self.emit(Instruction::Jump(head), condition.span);
        self.loops_open -= usize::from(!is_chain);
        self.set = set_before;
        self.land(skip);
        let Some(counter) = counter else { return self.close_chain(condition.span) };
        self.routine.repetitions.insert(head, Repetition::new(head, end + 1));
        self.routine.loops.push((head..=end, counter));
    }

    pub(super) fn open_chain(&mut self, is_counted: bool, span: Span) {
        let head = self.emit(Instruction::Head { is_counted }, span);
        self.chains_open.push(head);
    }

    pub(super) fn close_chain(&mut self, span: Span) {
        let head = self.chains_open.pop().expect("it was opened");
        let exit = self.emit(Instruction::Leave { head, for_good: false }, span);
        self.routine.repetitions.insert(head, Repetition::new(head, exit));
    }
}
