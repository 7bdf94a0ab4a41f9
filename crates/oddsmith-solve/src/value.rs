//! Expected rewards.

use oddsmith_dice::{Rational, Ways, Weight};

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

/// How an expected reward is worked with: as [`Signed`], or where nothing is ever lost as one ratio,
/// which is several times quicker.
pub(crate) trait Value<R>: Linear<R> + Clone + Send + Sync {
    fn from_signed(value: &Signed<R>) -> Self;

    fn into_signed(self) -> Signed<R>;

    fn add_whole(&mut self, number: i64);

    fn add_times(&mut self, other: &Self, chance: &R);

    /// Whether it is larger, by more than rounding can explain.
    fn is_above(&self, other: &Self) -> bool;

    /// Whether a `player` prefers it. Neither of two that are tied is preferred.
    #[inline(always)]
    fn beats(&self, other: &Self, player: Player) -> bool {
        if player == Player::Max { self.is_above(other) } else { other.is_above(self) }
    }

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
    fn from_signed(value: &Signed<R>) -> Self {
        value.won.clone()
    }

    #[inline]
    fn into_signed(self) -> Signed<R> {
        Signed { won: self, lost: R::default() }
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
    fn is_above(&self, other: &Self) -> bool {
        self.exceeds(other)
    }

    #[inline(always)]
    fn improve(&mut self, other: &Self, player: Player) {
        if player == Player::Max { self.raise_to(other) } else { self.lower_to(other) }
    }

    #[inline]
    fn sum_cost(&self) -> Result<usize> {
        Ok(self.cost()?)
    }
}

impl<R: Ratio> Value<R> for Signed<R> {
    #[inline]
    fn from_signed(value: &Self) -> Self {
        value.clone()
    }

    #[inline]
    fn into_signed(self) -> Self {
        self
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
    fn is_above(&self, other: &Self) -> bool {
        let (mut left, mut right) = (self.won.clone(), other.won.clone());
        left.add(&other.lost);
        right.add(&self.lost);
        left.exceeds(&right)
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
