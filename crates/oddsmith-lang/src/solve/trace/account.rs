//! Whether to trace from an address, and what to hide there.

use oddsmith_solve::Word;

use super::Scope;
use crate::ir::{Address, Register};
use crate::ops::Kind;
use crate::solve::Sharing;
use crate::solve::driver::Driver;
use crate::solve::packing::{Packer, Words, symbol};
use crate::solve::precision::Precision;
use crate::vm::Slot;

/// Tracing is given up once it has cost so many runs more than it has saved. What a game explores
/// without it is kept for good, so there it gets more.
const CREDIT_IN_A_GAME: i64 = 2_000_000;
const CREDIT_IN_A_LOOP: i64 = 100_000;
/// So many states come first, except in the loops of a game.
const PATIENCE: u32 = 8;

pub(super) struct Account {
    patience: u32,
    pub(super) credit: i64,
    /// For each register of a state, any value that isn't hidden. A reward rides along as 0. And where
    /// a game resets a count after some rounds, as it does a turn's points, those rounds are one turn.
    shown: Box<[Option<Word>]>,
}

impl Account {
    pub(super) fn new<W: Precision>(driver: &mut Driver<W>, at: Address, scope: Scope) -> Self {
        let (routine, registers) = (driver.frame.routine, driver.registers(at));
        let around = routine.chain_around(at).filter(|_| scope.head().is_none());
        let shown = |&register: &Register| match scope {
            Scope::Game(scores) if scores.at(at).any(|it| it == register) => Some(0),
            Scope::Round(_, tallies) => tallies.contains(&register).then_some(0),
            Scope::Game(_) => {
                let reset = routine.repetitions[&around?].reset(routine, register)?;
                Some(driver.packer.word(&Slot::Value(reset.clone())))
            }
        };
        let shown = registers.iter().map(shown).collect();
        let (patience, credit) = match (driver.strategy.sharing, scope) {
            (Sharing::Never, _) => (0, 0),
            (Sharing::Always, _) => (0, CREDIT_IN_A_GAME),
            (_, Scope::Game(_)) => (if around.is_some() { 0 } else { PATIENCE }, CREDIT_IN_A_GAME),
            (_, Scope::Round(..)) => (PATIENCE, CREDIT_IN_A_LOOP),
        };
        Self { patience, credit, shown }
    }

    /// Whether to trace from the next state.
    #[inline]
    pub(super) fn is_open(&mut self) -> bool {
        let is_due = self.patience == 0;
        self.patience -= u32::from(!is_due);
        is_due && self.credit > 0
    }

    /// A `state` with a symbol in the place of each number and sequence that is to be hidden.
    #[inline]
    pub(super) fn masked(&self, packer: &Packer, state: &[Word]) -> Words {
        let mut masked = Words::from_slice(state);
        for (index, (word, shown)) in (0..).zip(masked[1..].iter_mut().zip(&self.shown)) {
            if let Some(kind @ (Kind::Number | Kind::Sequence)) = packer.kind(*word)
                && *shown != Some(*word)
            {
                *word = symbol(kind, index);
            }
        }
        masked
    }
}
