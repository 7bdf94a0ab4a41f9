//! What runs add to their tallies, and the chance of each amount.

use oddsmith_dice::Mixture;
use smallvec::{SmallVec, smallvec};

use super::factors::Linear;
use crate::diagnostic::Result;
use crate::ops::Arithmetic;
use crate::outcome::Codebook;
use crate::solve::ratio::{Precision, Ratio};
use crate::vm::Interner;

/// An amount for each tally, which is a number or the code of a record. With one tally it is that
/// amount itself, and with more it is the number that [`Gains`] knows them by. Nothing is 0.
pub(in crate::solve) type Gain = i64;

pub(in crate::solve) struct Gains {
    several: Option<Interner<(), i64>>,
    codebook: Codebook,
}

impl Gains {
    pub(in crate::solve) fn new(tallies: usize, codebook: Codebook) -> Self {
        let mut gains = Self { several: (tallies > 1).then(Interner::default), codebook };
        gains.of(&vec![0; tallies]);
        gains
    }

    #[inline]
    pub(super) fn of(&mut self, amounts: &[i64]) -> Gain {
        match &mut self.several {
            Some(several) => several.intern((), amounts.iter()).0.into(),
            None => amounts.first().copied().unwrap_or(0),
        }
    }

    pub(super) fn amounts(&self, gain: Gain) -> SmallVec<[i64; 2]> {
        self.several.as_ref().map_or(smallvec![gain], |it| it.get(gain as u32).1.into())
    }

    /// How many it has had to number.
    pub(super) fn len(&self) -> usize {
        self.several.as_ref().map_or(0, Interner::len)
    }

    #[inline]
    pub(super) fn sum(&mut self, left: Gain, right: Gain) -> Result<Gain> {
        if left == 0 || right == 0 {
            Ok(left | right)
        } else {
            self.apply(Arithmetic::Add, left, right)
        }
    }

    pub(super) fn apply(&mut self, rule: Arithmetic, left: Gain, right: Gain) -> Result<Gain> {
        let pairs = self.amounts(left).into_iter().zip(self.amounts(right));
        let amounts = pairs.map(|(left, right)| rule.of_any(&self.codebook, left, right));
        Ok(self.of(&amounts.collect::<Result<SmallVec<[_; 2]>>>()?))
    }

    /// Whether they add up as numbers do.
    fn are_numbers(&self) -> bool {
        self.several.is_none() && !self.codebook.has_records()
    }
}

/// The chances of some runs, by what they have gained.
#[derive(Default)]
pub(super) enum Tallies<W: Precision> {
    #[default]
    None,
    One(Gain, W::Ratio, W::Carry),
    Many(Box<Mixture<W>>),
}

impl<W: Precision> Tallies<W> {
    pub(super) fn add(&mut self, gain: Gain, chance: W::Ratio) -> Result<()> {
        match self {
            Self::None => *self = Self::One(gain, chance, W::Carry::default()),
            Self::One(same, sum, carry) if *same == gain => sum.add_carefully(&chance, carry),
            _ => self.mixture()?.add_ratio(gain, chance.terms())?,
        }
        Ok(())
    }

    /// Adds the `other` runs as they are after a move with this `gain` and `chance`.
    #[inline]
    pub(super) fn add_moved(
        &mut self,
        other: &Self,
        (gain, chance): (Gain, &W::Ratio),
        gains: &mut Gains,
    ) -> Result<()> {
        match other {
            Self::One(gained, it, _) => self.add(gains.sum(*gained, gain)?, it.times(chance)),
            Self::Many(all) if gain == 0 || gains.are_numbers() => {
                Ok(self.mixture()?.add_shifted(all, gain, chance.terms())?)
            }
            _ => other
                .iter()
                .try_for_each(|(gained, it)| self.add(gains.sum(gained, gain)?, it.times(chance))),
        }
    }

    fn mixture(&mut self) -> Result<&mut Mixture<W>> {
        if !matches!(self, Self::Many(_)) {
            let mut mixture = Mixture::default();
            self.iter().try_for_each(|(gain, chance)| mixture.add_ratio(gain, chance.terms()))?;
            *self = Self::Many(mixture.into());
        }
        let Self::Many(mixture) = self else { unreachable!("it has just been made") };
        Ok(mixture)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Gain, W::Ratio)> {
        let (one, many) = match self {
            Self::None => (None, None),
            Self::One(gain, chance, _) => (Some((*gain, chance.clone())), None),
            Self::Many(mixture) => (None, Some(mixture.ratios())),
        };
        let many = many.into_iter().flatten();
        one.into_iter().chain(many.map(|(gain, (above, below))| (gain, Ratio::new(above, below))))
    }

    /// The chance of them all.
    pub(super) fn chance(&self) -> f64 {
        self.iter().map(|(_, chance)| chance.to_f64()).sum()
    }

    /// Roughly what a move costs.
    #[inline]
    pub(super) fn cost(&self) -> Result<usize> {
        Ok(match self {
            Self::None => 0,
            Self::One(_, chance, _) => 4 * chance.cost()?,
            Self::Many(mixture) => 16 + mixture.words(),
        })
    }
}

impl<W: Precision> Linear<W::Ratio> for Tallies<W> {
    fn add_scaled(&mut self, other: &Self, factor: &W::Ratio) -> Result<()> {
        self.add_moved(
            other,
            (0, factor),
            &mut Gains { several: None, codebook: Codebook::default() },
        )
    }

    fn reduce(&mut self) -> Result<usize> {
        match self {
            Self::One(_, chance, _) => *chance = chance.reduced(),
            // Only whole numbers have bits, and common factors.
            Self::Many(_) if W::of(1).bits() > 0 => {
                let all = std::mem::take(self);
                all.iter().try_for_each(|(gain, chance)| self.add(gain, chance.reduced()))?;
            }
            _ => {}
        }
        self.cost()
    }
}
