//! Emitting what changes a variable in part: an assignment to a piece, and `draw`.

use super::Lowering;
use crate::diagnostic::Span;
use crate::ir::{Instruction, Register, Telling};
use crate::ops::{Kind, Operation, chance};
use crate::syntax::{Expression, Place};

impl Lowering<'_> {
    pub(super) fn put(&mut self, place: &Place, value: &Expression) {
        let operands = self.compute_each(place.positions().chain([value]));
        self.store(place, operands);
    }

    /// The `operands` are the positions on the way to the `place`, and then its new value.
    fn store(&mut self, place: &Place, mut operands: Vec<Register>) {
        let whole = self.read(place.variable, place.span);
        operands.insert(0, whole);
        self.apply(Operation::Put(place.fields()), operands, whole, place.span);
    }

    pub(super) fn draw(
        &mut self,
        count: Option<&Expression>,
        deck: &Place,
        wish: Option<Register>,
        span: Span,
    ) -> Register {
        let (count, kind) = match count {
            Some(count) => (self.compute(count, None), Kind::Sequence),
            None => (self.number(1), Kind::Number),
        };
        let count = self.rolled(count, span);
        let mut positions = self.compute_each(deck.positions());
        let (held, cards) = (self.fetch(deck, &positions), self.destination(None));
        self.apply(&chance::HAND, vec![count, held], cards, span);
        let (at, name) =
            (self.emit(Instruction::Roll(vec![(cards, kind)]), span), wish.unwrap_or(cards));
        self.routine.provenance[at as usize].telling = Telling::Draw(name);
        self.let_see(cards, name, span);
        self.apply(&chance::WITHOUT, vec![held, cards], held, span);
        if !deck.path.is_empty() {
            positions.push(held);
            self.store(deck, positions);
        }
        cards
    }

    /// What a `place` holds, whose `positions` have been worked out.
    fn fetch(&mut self, place: &Place, positions: &[Register]) -> Register {
        let (mut held, mut positions) = (self.read(place.variable, place.span), positions.iter());
        for field in place.fields().iter() {
            let (operation, operands) = match *field {
                Some(field) => (Operation::Field(field), vec![held]),
                None => (Operation::of("@"), vec![*positions.next().expect("it has one"), held]),
            };
            held = self.destination(None);
            self.apply(operation, operands, held, place.span);
        }
        held
    }
}
