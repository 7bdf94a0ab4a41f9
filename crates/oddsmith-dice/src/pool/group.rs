//! The parts of a pool.

mod explosion;
mod relabel;
mod varying;

use std::sync::Arc;

use self::explosion::Explosion;
use self::relabel::Projection;
pub(super) use self::varying::Varying;
use super::{Deck, Dice, Handful, Like, Pool};
use crate::meter::MOST_SORTED_DICE;
use crate::{DiceError, Die, Meter, Weight};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Group<W> {
    Alike {
        count: u64,
        die: Arc<Die<W>>,
    },
    /// Dice that may each add more dice to the pool.
    Exploding {
        count: u64,
        explosion: Arc<Explosion<W>>,
    },
    Varying(Varying<W>),
    /// The dice that a smaller pool kept.
    Nested(Pool<W>),
    Projected(Arc<Projection<W>>),
    Hand {
        count: u64,
        deck: Arc<Deck<W>>,
    },
}

type Change<'a, W> = &'a dyn Fn(&Die<W>, &Die<W>) -> Result<Die<W>, DiceError>;

impl<W: Weight> Group<W> {
    /// The fewest and the most dice that it gives to its pool.
    pub(super) fn sizes(&self) -> (u64, u64) {
        match self {
            Self::Alike { count, .. } | Self::Hand { count, .. } => (*count, *count),
            Self::Exploding { count, explosion } => {
                (*count, count.saturating_mul(explosion.most_dice()))
            }
            Self::Varying(varying) => varying.sizes(),
            Self::Nested(pool) => pool.sizes(),
            Self::Projected(projection) => projection.pool.sizes(),
        }
    }

    /// `sum` plus `score(face)` for each of its dice.
    pub(super) fn added_to(
        &self,
        sum: &Die<W>,
        score: &dyn Fn(i64) -> i64,
        meter: &Meter,
    ) -> Result<Die<W>, DiceError> {
        let part = match self {
            Self::Alike { count, die } => {
                let scored = die.map(|face| Ok::<_, DiceError>(score(face)))?;
                return sum.plus_sum_of(&scored, *count, meter);
            }
            Self::Exploding { count, explosion } => {
                explosion.score(score, meter)?.sum_of(*count, meter)?
            }
            Self::Varying(varying) => varying.score(score, meter)?,
            Self::Nested(pool) => pool.score(score, meter)?,
            Self::Projected(it) => it.pool.score(&|face| score(it.face(face)), meter)?,
            // Faces that score alike are revealed together.
            Self::Hand { count, deck } => {
                let hand = Handful::new(vec![Like::cards(*count, deck.map(score).into())], &[])?;
                hand.score(&|face| face, |order| hand.kept(order), meter)?
            }
        };
        sum.plus(&part, meter)
    }

    /// Changes each die, given what a fresh roll of it would be.
    pub(super) fn with_dice(&self, change: Change<W>) -> Result<Self, DiceError> {
        Ok(match self {
            Self::Alike { count, die } => {
                Self::Alike { count: *count, die: change(die, die)?.into() }
            }
            Self::Exploding { count, explosion } => {
                Self::Exploding { count: *count, explosion: explosion.with_dice(change)?.into() }
            }
            Self::Varying(it) => it.group(it.kinds.with_groups(|kind| kind.with_dice(change))?),
            Self::Nested(_) | Self::Projected(_) | Self::Hand { .. } => self.clone(),
        })
    }

    pub(super) fn choices(&self, meter: &Meter) -> Result<Vec<(Dice<W>, W)>, DiceError> {
        match self {
            Self::Alike { count, .. } | Self::Exploding { count, .. }
                if *count > MOST_SORTED_DICE =>
            {
                Err(DiceError::TooManyDice)
            }
            Self::Alike { count, die } => {
                Ok(vec![(vec![Like::dice(*count, die.clone())], W::of(1))])
            }
            Self::Hand { count, deck } => {
                Ok(vec![(vec![Like::cards(*count, deck.clone())], W::of(1))])
            }
            Self::Exploding { count, explosion } => explosion.choices(*count, meter),
            Self::Varying(varying) => varying.choices(meter),
            Self::Nested(pool) => as_certain_dice(pool, |face| face, meter),
            Self::Projected(it) => as_certain_dice(&it.pool, |face| it.face(face), meter),
        }
    }
}

/// Each roll of a pool, as dice that are sure to show its faces.
fn as_certain_dice<W: Weight>(
    pool: &Pool<W>,
    face: impl Fn(i64) -> i64,
    meter: &Meter,
) -> Result<Vec<(Dice<W>, W)>, DiceError> {
    let certain = |shown| Like::dice(1, Arc::new(Die::certain(face(shown))));
    let rolls = pool.list_rolls(meter)?.into_iter();
    Ok(rolls.map(|(roll, weight)| (roll.into_iter().map(certain).collect(), weight)).collect())
}
