//! Why a game has no answer.

use oddsmith_dice::{DiceError, Stop};

use crate::graph::State;

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

/// What the solver finds wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The budget ran out, or the arithmetic is past its limits.
    Dice(DiceError),
    /// The states are past the limit, and too many runs get beyond those that were explored.
    TooManyStates,
    /// A chain's rewards are past the limit before its runs have ended.
    TooManyRewards,
    /// No policy is sure to end the game from this state, and some run gets there.
    Endless(State),
    /// A player can gain for ever from this state.
    Unbounded(State),
    /// It still pays to go on in this state, which is at the edge of what was explored.
    NoOptimum(State),
    /// Policy iteration hasn't settled in so many rounds.
    Unsettled(u32),
    /// The value lies in runs that are too rare for floating point.
    Imprecise,
}

/// A fault, or a game's own error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error<E> {
    /// The game failed to give its moves, or to add its rewards.
    Game(E),
    /// The solver found this wrong.
    Solver(Fault),
}

impl From<DiceError> for Fault {
    fn from(error: DiceError) -> Self {
        Self::Dice(error)
    }
}

impl From<Stop> for Fault {
    fn from(stop: Stop) -> Self {
        Self::Dice(stop.into())
    }
}

impl<E, F: Into<Fault>> From<F> for Error<E> {
    fn from(fault: F) -> Self {
        Self::Solver(fault.into())
    }
}
