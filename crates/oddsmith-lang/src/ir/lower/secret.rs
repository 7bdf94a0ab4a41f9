//! Emitting `secret`, `show` and `players`.
//!
//! In a game with secrets, each open roll, draw and choice is followed by a `Show` of its outcome. So no
//! solver knows what is secret, and the analyses keep whatever is seen.

use super::Lowering;
use crate::diagnostic::Span;
use crate::ir::{Expected, Instruction, Register};
use crate::ops::piece::Role;
use crate::syntax::{Expression, Statement};

impl Lowering<'_> {
    pub(super) fn secretly(&mut self, body: &[Statement]) {
        let outer = std::mem::replace(&mut self.in_secret, true);
        self.block(body);
        self.in_secret = outer;
    }

    /// Shows an `outcome` that is on its way to the register `name`, unless it is secret.
    pub(super) fn let_see(&mut self, outcome: Register, name: Register, span: Span) {
        if self.routine.has_secrets && !self.in_secret {
            self.emit(Instruction::Show { value: outcome, to: None, name: Some(name) }, span);
        }
    }

    /// Without secrets it tells the solver nothing, but may still be for someone who isn't seated.
    pub(super) fn show(&mut self, shown: &Expression, to: Option<&Expression>) {
        let operands = self.compute_each([shown].into_iter().chain(to));
        let (value, to) = (operands[0], operands.get(1).copied());
        self.emit(Instruction::Check(value, Expected::Fit(Role::Shown)), shown.span);
        if self.is_in_game() && (self.routine.has_secrets || to.is_some()) {
            self.emit(Instruction::Show { value, to, name: None }, shown.span);
        }
    }

    pub(super) fn seat(&mut self, players: &Expression) {
        let names = self.compute(players, None);
        if self.is_in_game() {
            self.emit(Instruction::Seat(names), players.span);
        }
    }

    /// Whether this is in a function that chooses, and not in one that it calls.
    fn is_in_game(&self) -> bool {
        self.routine.chooses && self.inlining.is_empty()
    }
}
