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
    /// The players never settle on a policy for the cycles through this state.
    Unsettled(State),
    /// The game comes back to this state again and again while two players have secrets.
    Unfinished(State),
    /// The beliefs that one player can come to are past the limit, at so many.
    TooManyBeliefs(usize),
    /// Fractions were asked for, and those of a belief about this state grow past the limit.
    BeliefTooLong(State),
    /// The histories that two players can have are past the limit.
    TooManyHistories,
    /// The two who decide have secrets, and their utilities don't add up to a constant.
    NotOpposed,
    /// Fractions were asked for, and the part of the game from this state on is too large for them.
    TooLargeForFractions(State),
    /// The same where the game comes back to this state, so that there may be none.
    Irrational(State),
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

impl Fault {
    /// The same with any state of it numbered `anew`.
    pub(crate) fn renumbered(mut self, anew: impl FnOnce(State) -> State) -> Self {
        if let Self::Endless(state)
        | Self::Unbounded(state)
        | Self::NoOptimum(state)
        | Self::Unsettled(state) = &mut self
        {
            *state = anew(*state);
        }
        self
    }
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
