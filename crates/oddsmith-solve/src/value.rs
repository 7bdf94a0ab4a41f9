//! Expected rewards.

use oddsmith_dice::{Rational, Ways, Weight};
use smallvec::SmallVec;

use crate::fault::Result;
use crate::graph::Player;
use crate::linear::Linear;
use crate::ratio::Ratio;

/// An expected reward, as what is won and what is lost. Nothing is ever subtracted, so in a fair game
/// both still say how small a difference is only rounding.
#[derive(Clone, Default)]
pub(crate) struct Signed<R> {
    won: R,
    lost: R,
}

/// That of each player, where one's gain isn't another's loss. Those that it lacks are 0.
#[derive(Clone, Default)]
pub(crate) struct Shares<R>(pub(crate) SmallVec<[Signed<R>; 3]>);

/// How an expected reward is worked with: as [`Shares`], as [`Signed`], or where nothing is ever lost
/// as one ratio, which is several times quicker.
pub(crate) trait Value<R>: Linear<R> + Clone + Send + Sync {
    /// From what each player expects, or the one who wants it high.
    fn from_signed(shares: &[Signed<R>]) -> Self;

    /// One of those.
    fn share(&self, index: usize) -> Signed<R>;

    fn add_whole(&mut self, number: i64);

    fn add_times(&mut self, other: &Self, chance: &R);

    /// Whether a `player` prefers it, by more than rounding can explain.
    fn beats(&self, other: &Self, player: Player) -> bool;

    /// Becomes the `other` if that is better. Which of two that are tied it keeps is left open.
    #[inline(always)]
    fn improve(&mut self, other: &Self, player: Player) {
        if other.beats(self, player) {
            self.clone_from(other);
        }
    }

    /// Roughly what a sum costs, unless it has grown too long to go on with.
    fn sum_cost(&self) -> Result<usize>;
}

impl<R: Ratio> From<Rational> for Signed<R> {
    fn from(number: Rational) -> Self {
        let (is_lost, (above, below)) = (number < Rational::ZERO, number.into_parts());
        let weight = |ways: &Ways| Weight::among(ways, &below);
        let (size, none) = (R::new(&weight(&above.into_parts().1), &weight(&below)), R::default());
        if is_lost { Self { won: none, lost: size } } else { Self { won: size, lost: none } }
    }
}

impl<R: Ratio> Signed<R> {
    pub(crate) fn to_f64(&self) -> f64 {
        self.won.to_f64() - self.lost.to_f64()
    }

    /// What is won and what is lost together, beside which an error is large or small.
    pub(crate) fn at_stake(&self) -> f64 {
        self.won.to_f64() + self.lost.to_f64()
    }
}

impl<R: Ratio> Value<R> for R {
    #[inline]
    fn from_signed(shares: &[Signed<R>]) -> Self {
        shares[0].won.clone()
    }

    #[inline]
    fn share(&self, _: usize) -> Signed<R> {
        Signed { won: self.clone(), lost: R::default() }
    }

    #[inline]
    fn add_whole(&mut self, number: i64) {
        if number != 0 {
            self.add(&R::whole(number.unsigned_abs()));
        }
    }

    #[inline(always)]
    fn add_times(&mut self, other: &Self, chance: &R) {
        self.add_product(other, chance);
    }

    #[inline(always)]
    fn beats(&self, other: &Self, player: Player) -> bool {
        if player == Player::MAX { self.exceeds(other) } else { other.exceeds(self) }
    }

    #[inline(always)]
    fn improve(&mut self, other: &Self, player: Player) {
        if player == Player::MAX { self.raise_to(other) } else { self.lower_to(other) }
    }

    #[inline]
    fn sum_cost(&self) -> Result<usize> {
        Ok(self.cost()?)
    }
}

impl<R: Ratio> Value<R> for Signed<R> {
    #[inline]
    fn from_signed(shares: &[Self]) -> Self {
        shares[0].clone()
    }

    #[inline]
    fn share(&self, _: usize) -> Self {
        self.clone()
    }

    #[inline]
    fn add_whole(&mut self, number: i64) {
        if number < 0 { &mut self.lost } else { &mut self.won }.add_whole(number);
    }

    #[inline(always)]
    fn add_times(&mut self, other: &Self, chance: &R) {
        self.won.add_product(&other.won, chance);
        self.lost.add_product(&other.lost, chance);
    }

    #[inline(always)]
    fn beats(&self, other: &Self, player: Player) -> bool {
        let (mut left, mut right) = (self.won.clone(), other.won.clone());
        left.add(&other.lost);
        right.add(&self.lost);
        left.beats(&right, player)
    }

    fn sum_cost(&self) -> Result<usize> {
        Ok(self.won.cost()?.max(self.lost.cost()?))
    }
}

impl<R: Ratio> Linear<R> for Signed<R> {
    #[inline]
    fn add_scaled(&mut self, other: &Self, factor: &R) -> Result<()> {
        self.add_times(other, factor);
        Ok(())
    }

    #[inline]
    fn reduce(&mut self) -> Result<usize> {
        Ok(self.won.reduce()?.max(self.lost.reduce()?))
    }
}

impl<R: Ratio> Value<R> for Shares<R> {
    fn from_signed(shares: &[Signed<R>]) -> Self {
        Self(shares.iter().cloned().collect())
    }

    fn share(&self, index: usize) -> Signed<R> {
        self.0.get(index).cloned().unwrap_or_default()
    }

    fn add_whole(&mut self, number: i64) {
        self.0.iter_mut().for_each(|share| share.add_whole(number));
    }

    fn add_times(&mut self, other: &Self, chance: &R) {
        self.0.resize(self.0.len().max(other.0.len()), Signed::default());
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| own.add_times(other, chance));
    }

    fn beats(&self, other: &Self, player: Player) -> bool {
        match (&self.0[..], &other.0[..]) {
            ([own], [other]) => own.beats(other, player),
            _ => self.share(player.index()).beats(&other.share(player.index()), Player::MAX),
        }
    }

    fn sum_cost(&self) -> Result<usize> {
        self.0.iter().map(Signed::sum_cost).sum()
    }
}

impl<R: Ratio> Linear<R> for Shares<R> {
    fn add_scaled(&mut self, other: &Self, factor: &R) -> Result<()> {
        self.add_times(other, factor);
        Ok(())
    }

    fn reduce(&mut self) -> Result<usize> {
        self.0.iter_mut().map(Signed::reduce).sum()
    }
}
