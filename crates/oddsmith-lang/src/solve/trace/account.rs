//! Whether to trace from an address, and what to hide there.

use oddsmith_solve::Word;

use super::Scope;
use crate::ir::{Address, Register};
use crate::ops::Kind;
use crate::solve::Sharing;
use crate::solve::driver::Driver;
use crate::solve::packing::{Packer, Words, as_small, symbol};
use crate::solve::precision::Precision;
use crate::vm::Slot;

/// What the first turn may cost, in runs. What a game explores without tracing is kept for good, so
/// there it gets the most at once.
const MOST_CREDIT: i64 = 2_000_000;
const FIRST_CREDIT_IN_A_LOOP: i64 = 20_000;
/// From then on, tracing is given up once it has cost so many times that more than it has saved.
const TURNS_OF_CREDIT: i64 = 200;
/// So many states come first, except in the loops of a game.
const PATIENCE: i64 = 8;
/// The credit that each state earns for a loop whose first turn was too long for what it had.
const INCOME: i64 = 8000;

pub(super) struct Account {
    patience: i64,
    /// What the first turn may cost, until one has been traced.
    granted: Option<i64>,
    pub(super) credit: i64,
    /// For each register of a state.
    shown: Box<[Shown]>,
}

/// When a register isn't hidden. A reward rides along as 0. And where a game resets a count after
/// some rounds, as it does a turn's points, those rounds are one turn.
#[derive(Clone, Copy)]
enum Shown {
    Never,
    /// It says who chooses.
    Always,
    At(Word),
    /// When it is the same number as another register, from which it may have been reset.
    AsCopy,
}

impl Account {
    pub(super) fn new<W: Precision>(driver: &mut Driver<W>, at: Address, scope: Scope) -> Self {
        let (routine, registers) = (driver.frame.routine, driver.registers(at));
        let around = scope.loop_around(routine, at);
        let shown = |&register: &Register| {
            let resets = around.map(|it| it.resets(routine, register));
            let resets =
                resets.into_iter().flatten().map(|it| driver.layout.constant(driver.frame, it));
            match (scope, &Vec::from_iter(resets)[..]) {
                _ if driver.instruction(at).seat() == Some(register) => Shown::Always,
                (Scope::Game(scores), _) if scores.at(at).any(|it| it == register) => Shown::At(0),
                (Scope::Round(_, tallies), _) if tallies.contains(&register) => Shown::At(0),
                (_, all) if all.contains(&None) => Shown::AsCopy,
                (_, [Some(first), others @ ..]) if others.iter().all(|it| *it == Some(first)) => {
                    Shown::At(driver.packer.word(&Slot::Value((*first).clone())))
                }
                _ => Shown::Never,
            }
        };
        let shown = registers.iter().map(shown).collect();
        let (patience, credit) = match (driver.strategy.sharing, scope) {
            (Sharing::Never, _) => (0, 0),
            (Sharing::Always, _) => (0, MOST_CREDIT),
            (_, Scope::Game(_)) => (if around.is_some() { 0 } else { PATIENCE }, MOST_CREDIT),
            (_, Scope::Round(..)) => (PATIENCE, FIRST_CREDIT_IN_A_LOOP),
        };
        Self { patience, granted: Some(credit), credit, shown }
    }

    /// Whether to trace from the next state.
    #[inline]
    pub(super) fn is_open(&mut self) -> bool {
        self.patience -= 1;
        self.patience < 0 && self.credit > 0
    }

    /// Takes note of a turn of this `size`, which has left so much `credit`.
    #[inline]
    pub(super) fn succeed(&mut self, size: i64, credit: i64) {
        let first_cost = self.granted.take().map(|granted| granted - credit);
        self.credit = first_cost.map_or(credit + size, |it| MOST_CREDIT.min(TURNS_OF_CREDIT * it));
    }

    /// Gives up, unless the first turn has only run out of `credit`, and may fit into more.
    pub(super) fn fail(&mut self, credit: i64) {
        self.granted = self
            .granted
            .filter(|it| credit < 0 && *it < MOST_CREDIT)
            .map(|it| MOST_CREDIT.min(4 * it));
        self.credit = self.granted.unwrap_or(0);
        self.patience = self.credit / INCOME;
    }

    /// A `state` with a symbol in the place of each number and sequence that is to be hidden.
    #[inline]
    pub(super) fn masked(&self, packer: &Packer, state: &[Word]) -> Words {
        let mut masked = Words::from_slice(state);
        for (index, (word, shown)) in (0..).zip(masked[1..].iter_mut().zip(&self.shown)) {
            let is_shown = match *shown {
                Shown::Never => false,
                Shown::Always => true,
                Shown::At(value) => *word == value,
                Shown::AsCopy => {
                    as_small(*word).is_some()
                        && state[1..].iter().filter(|it| *it == word).count() > 1
                }
            };
            if let (false, Some(kind @ (Kind::Number | Kind::Sequence))) =
                (is_shown, packer.kind(*word))
            {
                *word = symbol(kind, index);
            }
        }
        masked
    }
}
