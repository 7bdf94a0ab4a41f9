//! The arithmetic that every algorithm is written over.

mod exact;
mod rounded;

use std::borrow::Cow;
use std::fmt::Debug;

use crate::{DiceError, Meter, Ways};

/// How likely something is: an `f64` probability, or a [`Ways`] count out of a total.
///
/// No algorithm subtracts weights, so in floating point even the rarest keep their relative
/// accuracy. Dice that are not yet revealed are handled by [`binomial`](Self::binomial) and
/// [`settle`](Self::settle) together: a probability divides by what is left as it goes, while a
/// count multiplies by it at the end.
pub trait Weight: Clone + Debug + Default + PartialEq + Send + Sync + 'static {
    /// The rounding error of a running sum, if it has any.
    type Carry: Copy + Debug + Default + Send + Sync;

    /// The weight of `count` equal things.
    fn of(count: u64) -> Self;

    /// The weight of so many `ways`, among others of which the same `total` is given.
    fn among(ways: &Ways, total: &Ways) -> Self;

    /// Adds `other`.
    fn add(&mut self, other: &Self);

    /// Adds `other` to a sum of so many terms that their rounding errors would add up.
    fn add_carefully(&mut self, other: &Self, _carry: &mut Self::Carry) {
        self.add(other);
    }

    /// The product.
    fn times(&self, other: &Self) -> Self;

    /// Adds `left × right`.
    #[inline]
    fn add_product(&mut self, left: &Self, right: &Self) {
        self.add(&left.times(right));
    }

    /// `self × above / below`, which must be whole where weights are.
    fn times_ratio(&self, above: u32, below: u32) -> Self;

    /// Adds `factor × from[i]` to each `into[i]`.
    fn add_scaled(into: &mut [Self], from: &[Self], factor: &Self);

    /// Puts `weights` in lowest terms, and returns their new total.
    fn normalise(weights: &mut [Self]) -> Self;

    /// The factors that bring two totals to a common one.
    fn common_factors(left: &Self, right: &Self) -> (Self, Self);

    /// The weights of 0, 1 … `dice` of as many dice showing a `hit` rather than a `miss`.
    /// The dice that miss are not yet revealed.
    fn binomial(dice: u32, hit: &Self, miss: &Self, meter: &Meter) -> Result<Vec<Self>, DiceError>;

    /// Those weights, at least as far as that of `first` hits, and the sum of all the others once their misses are
    /// [settled](Self::settle).
    fn binomial_head(
        dice: u32,
        hit_and_miss: (&Self, &Self),
        first: u32,
        meter: &Meter,
    ) -> Result<(Vec<Self>, Self), DiceError>;

    /// The factor for `dice` that are never revealed, whose possible faces weigh `mass`.
    fn settle(dice: u32, mass: &Self) -> Self;

    /// As [`binomial`](Self::binomial) for `cards` from a deck of so many `hits` and `misses`. It
    /// starts from the fewest hits that are possible, and ends with the most.
    fn hypergeometric(cards: u32, hits: u32, misses: u32) -> Vec<Self>;

    /// As [`settle`](Self::settle) for `cards` from a `deck` of this size.
    fn settle_cards(cards: u32, deck: u32) -> Self;

    /// The product of two polynomials. It may use the room of one that is given up.
    fn convolve(long: Cow<[Self]>, short: &[Self], meter: &Meter) -> Result<Vec<Self>, DiceError>;

    /// A power of a polynomial, if there is a quicker way than multiplying. Only what can't
    /// happen is zero in it.
    fn power(
        _base: &[Self],
        _exponent: u64,
        _meter: &Meter,
    ) -> Option<Result<Vec<Self>, DiceError>> {
        None
    }

    /// `self / whole`, near enough for a message or a threshold.
    fn share_of(&self, whole: &Self) -> f64;

    /// Whether `self`, as part of `whole`, is too small to be scaled back up.
    fn vanishes_in(&self, _whole: &Self) -> bool {
        false
    }

    /// How many bits a product grows by with this as a factor.
    fn bits(&self) -> u64;

    /// Its size in machine words, which is also roughly the cost of a sum.
    fn words(&self) -> usize {
        1 + (self.bits() / 64) as usize
    }

    /// Some bits that equal weights share, for hashing.
    fn fingerprint(&self) -> u64;

    /// The form that reports take.
    fn publish(weights: Vec<Self>) -> Weights;
}

/// How likely each value is.
#[derive(Clone, Debug, PartialEq)]
pub enum Weights {
    /// Probabilities in floating point. The rarest may have underflowed to 0.
    Rounded(Vec<f64>),
    /// Numbers of ways, each out of their sum.
    Exact(Vec<Ways>),
    /// How often each value came up in a simulation.
    Sampled(Vec<u64>),
}

/// The sum of `weights`, however many they are.
pub fn sum<'a, W: Weight>(weights: impl IntoIterator<Item = &'a W>) -> W {
    let (mut sum, mut carry) = (W::default(), W::Carry::default());
    for weight in weights {
        sum.add_carefully(weight, &mut carry);
    }
    sum
}

/// The product of two polynomials, either of which may be the longer.
pub(crate) fn product<W: Weight>(
    left: Cow<[W]>,
    right: &[W],
    meter: &Meter,
) -> Result<Vec<W>, DiceError> {
    match (left.len(), right.len()) {
        (0, _) | (_, 0) => Ok(Vec::new()),
        (long, short) if long >= short => W::convolve(left, right, meter),
        _ => W::convolve(right.into(), &left, meter),
    }
}

/// The sum of these `chances`, settled on faces that weigh `mass`: the first leaves so many `dice`,
/// and each one fewer.
#[inline]
pub(crate) fn settle_each<W: Weight>(chances: &[W], dice: u32, mass: &W) -> W {
    // Horner's rule settles one more die at each step.
    let (mut sum, one_miss) = (W::default(), W::settle(1, mass));
    for chance in chances {
        sum = sum.times(&one_miss);
        sum.add(chance);
    }
    match dice + 1 - chances.len() as u32 {
        0 => sum,
        left => sum.times(&W::settle(left, mass)),
    }
}
