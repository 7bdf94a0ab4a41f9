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

    /// For each player, what each of the `rewards` is worth to them. A game that has only plain
    /// rewards has one list, which is that of [`Player::MAX`].
    fn utilities(&mut self, rewards: &[Reward]) -> Result<Vec<Vec<Rational>>, Self::Error> {
        Ok(vec![rewards.iter().copied().map(Rational::from).collect()])
    }

    /// Whether the runs that come to this `end` don't count. No decision may lead there.
    fn is_left_out(&self, _end: &[Word]) -> bool {
        false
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

/// What some players see on coming to a state. In a game with secrets they know nothing else, but
/// for the options that they have taken.
///
/// Such a state has one move, or else is a decision. Each decision has one for its player alone, and
/// those that have the same have the same options.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Observation {
    /// Two that have the same number can't be told apart.
    pub sight: Sight,
    /// A bit for each player who sees it.
    pub audience: u32,
}

/// The number of something that can be seen.
pub type Sight = u32;

impl Observation {
    /// The most players that a game can have.
    pub const MOST_PLAYERS: usize = u32::BITS as usize;

    /// What a `player` sees of it.
    #[inline]
    pub fn by(self, player: Player) -> Option<Sight> {
        (self.audience >> player.0 & 1 == 1).then_some(self.sight)
    }
}

/// The moves from one state: for each the next state, and a reward and a chance.
#[derive(Default)]
pub struct Moves<R> {
    /// What is seen before any is made.
    pub observation: Option<Observation>,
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

    /// The reward of each.
    pub fn rewards(&self) -> impl Iterator<Item = Reward> {
        self.weights.iter().map(|(reward, _)| *reward)
    }

    /// Forgets them all.
    pub fn clear(&mut self) {
        self.observation = None;
        self.words.clear();
        self.ends.clear();
        self.weights.clear();
    }
}
