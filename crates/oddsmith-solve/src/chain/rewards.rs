//! The distribution of what runs have gained.

use oddsmith_dice::{DiceError, Mixture, Weight};

use crate::fault::{Error, Result};
use crate::game::Game;
use crate::graph::Reward;
use crate::linear::Linear;
use crate::ratio::Ratio;

/// `left + sign × right`, as the `game` adds them.
#[inline]
pub(crate) fn sum<G: Game>(
    game: &mut G,
    left: Reward,
    sign: i64,
    right: Reward,
) -> Result<Reward, Error<G::Error>> {
    let least = game.least_plain_reward();
    match (left, sign, right) {
        (same, _, 0) | (0, 1, same) => Ok(same),
        _ if left.min(right) >= least => {
            let sum = if sign < 0 { left.checked_sub(right) } else { left.checked_add(right) };
            Ok(sum.filter(|sum| *sum >= least).ok_or(DiceError::Overflow)?)
        }
        _ => game.add(left, sign, right).map_err(Error::Game),
    }
}

/// The chances of some runs, by their rewards.
#[derive(Default)]
pub(super) enum Rewards<R: Ratio> {
    #[default]
    None,
    One(Reward, R, <R::Weight as Weight>::Carry),
    Many(Box<Mixture<R::Weight>>),
}

impl<R: Ratio> Rewards<R> {
    #[inline]
    pub(super) fn add(&mut self, reward: Reward, chance: R) -> Result<()> {
        match self {
            Self::None => *self = Self::One(reward, chance, Default::default()),
            Self::One(same, sum, carry) if *same == reward => sum.add_carefully(&chance, carry),
            _ => self.mixture()?.add_ratio(reward, chance.terms())?,
        }
        Ok(())
    }

    /// Adds the `other` runs as they are after a transition with this plain `reward` and `chance`.
    #[inline]
    pub(super) fn add_shifted(&mut self, other: &Self, reward: Reward, chance: &R) -> Result<()> {
        match other {
            Self::None => Ok(()),
            Self::One(gained, it, _) => {
                self.add(gained.checked_add(reward).ok_or(DiceError::Overflow)?, it.times(chance))
            }
            Self::Many(all) => Ok(self.mixture()?.add_shifted(all, reward, chance.terms())?),
        }
    }

    /// The same for any reward of a `game`.
    #[inline]
    pub(super) fn add_moved<G: Game>(
        &mut self,
        other: &Self,
        (reward, chance): (Reward, &R),
        game: &mut G,
    ) -> Result<(), Error<G::Error>> {
        let least = game.least_plain_reward();
        let stays_plain = |(lowest, _): (Reward, R)| lowest.saturating_add(reward.min(0)) >= least;
        if reward == 0
            || least == Reward::MIN
            || reward >= least && other.iter().next().is_none_or(stays_plain)
        {
            return Ok(self.add_shifted(other, reward, chance)?);
        }
        other.iter().try_for_each(|(gained, it)| {
            Ok(self.add(sum(game, gained, 1, reward)?, it.times(chance))?)
        })
    }

    fn mixture(&mut self) -> Result<&mut Mixture<R::Weight>> {
        if !matches!(self, Self::Many(_)) {
            let mut mixture = Mixture::default();
            self.iter().try_for_each(|(reward, it)| mixture.add_ratio(reward, it.terms()))?;
            *self = Self::Many(mixture.into());
        }
        let Self::Many(mixture) = self else { unreachable!("it has just been made") };
        Ok(mixture)
    }

    /// Lowest first.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Reward, R)> {
        let (one, many) = match self {
            Self::None => (None, None),
            Self::One(reward, chance, _) => (Some((*reward, chance.clone())), None),
            Self::Many(mixture) => (None, Some(mixture.ratios())),
        };
        let many = many.into_iter().flatten();
        one.into_iter().chain(many.map(|(reward, (above, below))| (reward, R::new(above, below))))
    }

    /// The chance of them all.
    #[inline]
    pub(super) fn chance(&self) -> f64 {
        self.iter().map(|(_, chance)| chance.to_f64()).sum()
    }

    /// Roughly what a transition costs.
    #[inline]
    pub(super) fn cost(&self) -> Result<usize> {
        Ok(match self {
            Self::None => 0,
            Self::One(_, chance, _) => 4 * chance.cost()?,
            Self::Many(mixture) => 16 + mixture.words(),
        })
    }
}

impl<R: Ratio> Linear<R> for Rewards<R> {
    fn add_scaled(&mut self, other: &Self, factor: &R) -> Result<()> {
        self.add_shifted(other, 0, factor)
    }

    fn reduce(&mut self) -> Result<usize> {
        match self {
            Self::One(_, chance, _) => *chance = chance.reduced(),
            Self::Many(_) if R::IS_EXACT => {
                let all = std::mem::take(self);
                all.iter().try_for_each(|(reward, chance)| self.add(reward, chance.reduced()))?;
            }
            _ => {}
        }
        self.cost()
    }
}
