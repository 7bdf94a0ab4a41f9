//! All that a solver may ask of a game.

use std::sync::Arc;

use oddsmith_dice::Rational;

use crate::graph::{Player, Reward, Stage};
use crate::ratio::Ratio;

/// A state is a few of these, in whatever way its game likes. Equal words are the same state.
pub type Word = u32;

/// A game of chance and decisions, whose result is the sum of its rewards.
pub trait Game {
    /// The arithmetic of its chances.
    type Chance: Ratio;
    /// What can go wrong in its rules.
    type Error;

    /// Whether the game is over in a `state`.
    fn is_end(&self, state: &[Word]) -> bool;

    /// Lists the `moves` from a `state` that is no end, and says who picks among them.
    fn moves(
        &mut self,
        state: &[Word],
        moves: &mut Moves<Self::Chance>,
    ) -> Result<Turn<Self::Chance>, Self::Error>;

    /// Rewards from this up are plain numbers. Those below are codes that only the next methods know.
    fn least_plain_reward(&self) -> Reward {
        Reward::MIN
    }

    /// `left + right`, or with the `sign` −1 `left − right`, where one of the three isn't plain.
    fn add(&mut self, left: Reward, sign: i64, right: Reward) -> Result<Reward, Self::Error> {
        Ok(left + sign * right)
    }

    /// What each of its `rewards` is worth to [`Player::Max`].
    fn utilities(&mut self, rewards: &[Reward]) -> Result<Vec<Rational>, Self::Error> {
        Ok(rewards.iter().copied().map(Rational::from).collect())
    }

    /// Whether an error doesn't matter in a state that is rare enough to be truncated, as when a
    /// stake has doubled past all bounds.
    fn is_harmless_if_rare(_: &Self::Error) -> bool {
        false
    }

    /// Whether it wants to know how often the runs of a chain come to each state.
    fn counts_visits(&self) -> bool {
        true
    }

    /// As how many states its own tables count towards the limit.
    fn size(&self) -> usize {
        0
    }
}

/// Who picks among the moves from a state.
#[derive(Clone)]
pub enum Turn<R> {
    /// Each is taken with its chance.
    Chance,
    /// A player takes one, and the first of those that are as good.
    Decision(Player),
    /// They are the successors of a stage, which has the chances, the decisions and the rewards.
    Stage(Arc<Stage<R>>),
}

/// The moves from one state: for each the next state, and a reward and a chance.
#[derive(Default)]
pub struct Moves<R> {
    words: Vec<Word>,
    ends: Vec<usize>,
    pub(crate) weights: Vec<(Reward, R)>,
}

impl<R> Moves<R> {
    /// Adds a move. That of a decision has the chance 1.
    #[inline]
    pub fn push(&mut self, next: &[Word], reward: Reward, chance: R) {
        self.push_successor(next);
        self.weights.push((reward, chance));
    }

    /// Adds the next successor of a [`Turn::Stage`].
    #[inline]
    pub fn push_successor(&mut self, next: &[Word]) {
        self.words.extend_from_slice(next);
        self.ends.push(self.words.len());
    }

    /// The next state of each move.
    #[inline]
    pub fn successors(&self) -> impl Iterator<Item = &[Word]> {
        let mut start = 0;
        self.ends.iter().map(move |end| &self.words[std::mem::replace(&mut start, *end)..*end])
    }

    /// Forgets them all.
    pub fn clear(&mut self) {
        self.words.clear();
        self.ends.clear();
        self.weights.clear();
    }
}
