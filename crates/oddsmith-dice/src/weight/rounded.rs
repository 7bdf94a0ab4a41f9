//! Weights as floating-point probabilities.
//!
//! The vector kernels never fuse a multiply with an add, and sum each output in the same order,
//! so every instruction set gives the same bits.

use std::borrow::Cow;

use multiversion::multiversion;

use super::Weight;
use crate::{DiceError, Meter, Ways, Weights};

/// Probabilities below this become 0: subnormal numbers are slow, and imprecise anyway.
const SMALLEST: f64 = 1e-306;
/// 2^510. Factors are scaled up by this, so that no product of two is subnormal.
const LIFT: f64 = f64::from_bits((1023 + 510) << 52);
/// Outputs that a convolution keeps in registers at once.
const TILE: usize = 32;

impl Weight for f64 {
    type Carry = f64;

    fn of(count: u64) -> Self {
        count as f64
    }

    fn among(ways: &Ways, total: &Ways) -> Self {
        ways.share_of(total)
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        *self += other;
    }

    /// Kahan's summation.
    #[inline]
    fn add_carefully(&mut self, other: &Self, carry: &mut f64) {
        let term = other - *carry;
        let sum = *self + term;
        *carry = (sum - *self) - term;
        *self = sum;
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self * other
    }

    #[inline]
    fn times_ratio(&self, above: u32, below: u32) -> Self {
        self * (f64::from(above) / f64::from(below))
    }

    #[inline]
    fn add_scaled(into: &mut [Self], from: &[Self], factor: &Self) {
        add_scaled(into, from, *factor);
    }

    fn normalise(weights: &mut [Self]) -> Self {
        let total = pairwise_sum(weights);
        for weight in weights {
            let share = *weight / total;
            *weight = if share >= SMALLEST { share } else { 0.0 };
        }
        1.0
    }

    #[inline]
    fn common_factors(left: &Self, right: &Self) -> (Self, Self) {
        (1.0, left / right)
    }

    /// Works outward from the mode, where nothing underflows, by the ratio of neighbours.
    fn binomial(dice: u32, hit: &Self, miss: &Self, meter: &Meter) -> Result<Vec<Self>, DiceError> {
        let dice = dice as usize;
        meter.spend(dice)?;
        let (hit, miss) = if hit + miss > 0.0 { (*hit, *miss) } else { (0.0, 1.0) };
        let mode = (((dice + 1) as f64 * (hit / (hit + miss))) as usize).min(dice);
        let mut weights = vec![0.0; dice + 1];
        weights[mode] = 1.0;
        for hits in mode..dice {
            weights[hits + 1] =
                weights[hits] * ((dice - hits) as f64 * hit / ((hits + 1) as f64 * miss));
        }
        for hits in (0..mode).rev() {
            weights[hits] =
                weights[hits + 1] * ((hits + 1) as f64 * miss / ((dice - hits) as f64 * hit));
        }
        Self::normalise(&mut weights);
        Ok(weights)
    }

    fn binomial_head(
        dice: u32,
        (hit, miss): (&Self, &Self),
        _first: u32,
        meter: &Meter,
    ) -> Result<(Vec<Self>, Self), DiceError> {
        Ok((Self::binomial(dice, hit, miss, meter)?, Self::default()))
    }

    #[inline]
    fn settle(_dice: u32, _mass: &Self) -> Self {
        1.0
    }

    /// Works outward from the mode too.
    fn hypergeometric(cards: u32, hits: u32, misses: u32) -> Vec<Self> {
        let (fewest, most) = (cards.saturating_sub(misses), cards.min(hits));
        let mode = u64::from(cards + 1) * u64::from(hits + 1) / u64::from(hits + misses + 2);
        let mode = (mode as u32).clamp(fewest, most);
        let growth = |k: u32| {
            f64::from(hits - k) * f64::from(cards - k)
                / (f64::from(k + 1) * f64::from(misses + k + 1 - cards))
        };
        let (mut weights, at) =
            (vec![1.0; (most - fewest + 1) as usize], |k| (k - fewest) as usize);
        (mode..most).for_each(|k| weights[at(k + 1)] = weights[at(k)] * growth(k));
        (fewest..mode).rev().for_each(|k| weights[at(k)] = weights[at(k + 1)] / growth(k));
        Self::normalise(&mut weights);
        weights
    }

    #[inline]
    fn settle_cards(_cards: u32, _deck: u32) -> Self {
        1.0
    }

    /// Term by term, since an FFT would bury the tails in noise.
    fn convolve(long: Cow<[Self]>, short: &[Self], meter: &Meter) -> Result<Vec<Self>, DiceError> {
        let mut product = vec![0.0; long.len() + short.len() - 1];
        if short.len() < 4 {
            for (offset, factor) in short.iter().enumerate() {
                add_scaled(&mut product[offset..], &long, *factor);
            }
            return Ok(product);
        }
        let lift = |weight: &f64| weight * LIFT;
        let margin = [0.0; TILE - 1];
        let padded: Vec<f64> = margin.iter().chain(&*long).chain(&margin).map(lift).collect();
        let reversed: Vec<f64> = short.iter().rev().map(lift).collect();
        for (start, outputs) in (0..).step_by(TILE).zip(product.chunks_mut(TILE)) {
            // Only `short[first..=last]` meets a term of `long` in this tile.
            let first = (start + 1usize).saturating_sub(long.len());
            let last = (start + TILE - 1).min(short.len() - 1);
            let factors = &reversed[short.len() - 1 - last..short.len() - first];
            let sums = convolve_tile(&padded[start + TILE - 1 - last..], factors);
            for (output, sum) in outputs.iter_mut().zip(sums) {
                *output = if sum >= SMALLEST * LIFT * LIFT { sum / (LIFT * LIFT) } else { 0.0 };
            }
            meter.spend(factors.len())?;
        }
        Ok(product)
    }

    fn share_of(&self, whole: &Self) -> f64 {
        self / whole
    }

    fn vanishes_in(&self, whole: &Self) -> bool {
        *self <= whole * 1e-100
    }

    #[inline]
    fn bits(&self) -> u64 {
        0
    }

    fn fingerprint(&self) -> u64 {
        self.to_bits()
    }

    fn publish(weights: Vec<Self>) -> Weights {
        Weights::Rounded(weights)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn add_scaled(into: &mut [f64], from: &[f64], factor: f64) {
    for (sum, term) in into.iter_mut().zip(from) {
        *sum += term * factor;
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn convolve_tile(terms: &[f64], factors: &[f64]) -> [f64; TILE] {
    let mut sums = [0.0; TILE];
    for (window, factor) in terms.array_windows::<TILE>().zip(factors) {
        for (sum, term) in sums.iter_mut().zip(window) {
            *sum += term * factor;
        }
    }
    sums
}

fn pairwise_sum(terms: &[f64]) -> f64 {
    if terms.len() <= 32 {
        return terms.iter().sum();
    }
    let (left, right) = terms.split_at(terms.len() / 2);
    pairwise_sum(left) + pairwise_sum(right)
}
