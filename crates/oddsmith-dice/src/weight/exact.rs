//! Weights as whole numbers of ways.

use std::borrow::Cow;

use dashu_int::ops::{BitTest, Gcd};
use dashu_int::{UBig, Word};

use super::Weight;
use crate::fraction::ratio;
use crate::{DiceError, Meter, Weights};

/// Polynomials shorter than this are multiplied term by term.
const PACKING_FROM: usize = 12;
/// The most words in one packed factor, which bounds the time between polls.
const MOST_PACKED_WORDS: usize = 1 << 19;

impl Weight for UBig {
    type Carry = ();

    fn of(count: u64) -> Self {
        count.into()
    }

    fn among(ways: &Self, _: &Self) -> Self {
        ways.clone()
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        *self += other;
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self * other
    }

    #[inline]
    fn add_product(&mut self, left: &Self, right: &Self) {
        if right.is_one() { *self += left } else { *self += left * right }
    }

    #[inline]
    fn times_ratio(&self, above: u32, below: u32) -> Self {
        self * above / below
    }

    fn add_scaled(into: &mut [Self], from: &[Self], factor: &Self) {
        let pairs = into.iter_mut().zip(from).filter(|(_, term)| !term.is_zero());
        if factor.is_one() {
            pairs.for_each(|(sum, term)| *sum += term);
        } else {
            pairs.for_each(|(sum, term)| *sum += term * factor);
        }
    }

    fn normalise(weights: &mut [Self]) -> Self {
        let mut divisor = weights.iter().min().cloned().unwrap_or(Self::ONE);
        for weight in &*weights {
            if divisor.is_one() {
                break;
            }
            let remainder = weight % &divisor;
            if !remainder.is_zero() {
                divisor = divisor.gcd(remainder);
            }
        }
        if !divisor.is_one() {
            weights.iter_mut().for_each(|weight| *weight /= &divisor);
        }
        super::sum(&*weights)
    }

    fn common_factors(left: &Self, right: &Self) -> (Self, Self) {
        if left == right {
            return (Self::ONE, Self::ONE);
        }
        let divisor = left.gcd(right);
        (right / &divisor, left / &divisor)
    }

    fn binomial(
        dice: u32,
        hit: &Self,
        _miss: &Self,
        meter: &Meter,
    ) -> Result<Vec<Self>, DiceError> {
        ways_to_hit(dice, hit, dice, meter)
    }

    /// Whole numbers can be subtracted without loss, which saves a long row of long weights.
    fn binomial_head(
        dice: u32,
        (hit, miss): (&Self, &Self),
        first: u32,
        meter: &Meter,
    ) -> Result<(Vec<Self>, Self), DiceError> {
        if dice / 8 <= first {
            return Ok((ways_to_hit(dice, hit, dice, meter)?, Self::ZERO));
        }
        let head = ways_to_hit(dice, hit, first, meter)?;
        let settled = head.iter().fold(Self::ZERO, |sum, ways| sum * miss + ways);
        let all = Self::settle(dice, &(hit + miss));
        meter.spend(all.words().pow(2))?;
        Ok((head, all - settled * Self::settle(dice - first, miss)))
    }

    fn settle(dice: u32, mass: &Self) -> Self {
        mass.pow(dice as usize)
    }

    fn hypergeometric(cards: u32, hits: u32, misses: u32) -> Vec<Self> {
        let fewest = cards.saturating_sub(misses);
        let mut weights = vec![Self::settle_cards(fewest, hits)];
        for dealt in fewest..cards.min(hits) {
            weights.push(weights[weights.len() - 1].times_ratio(hits - dealt, dealt + 1));
        }
        weights
    }

    fn settle_cards(cards: u32, deck: u32) -> Self {
        let few = cards.min(deck - cards);
        (0..few).fold(Self::of(1), |ways, dealt| ways.times_ratio(deck - dealt, dealt + 1))
    }

    /// Kronecker's substitution: each polynomial becomes one huge number with a slot for each
    /// term, so that fast multiplication does the work.
    fn convolve(long: Cow<[Self]>, short: &[Self], meter: &Meter) -> Result<Vec<Self>, DiceError> {
        if short.iter().all(Self::is_one) {
            return moving_sums(long.into_owned(), short.len(), meter);
        }
        let mut product = vec![Self::ZERO; long.len() + short.len() - 1];
        let widest = |terms: &[Self]| terms.iter().map(BitTest::bit_len).max().unwrap_or(0);
        let bits = widest(&long) + widest(short) + short.len().ilog2() as usize + 1;
        let slot = bits.div_ceil(Word::BITS as usize);
        if short.len() < PACKING_FROM {
            for (offset, factor) in short.iter().enumerate() {
                Self::add_scaled(&mut product[offset..], &long, factor);
                meter.spend(long.len() * slot)?;
            }
            return Ok(product);
        }
        let piece = (MOST_PACKED_WORDS / slot).max(1);
        for (i, left) in long.chunks(piece).enumerate() {
            let left = pack(left, slot);
            for (j, right) in short.chunks(piece).enumerate() {
                let packed = &left * pack(right, slot);
                let terms = packed.as_words().chunks(slot).map(Self::from_words);
                product[(i + j) * piece..]
                    .iter_mut()
                    .zip(terms)
                    .for_each(|(sum, term)| *sum += term);
                meter.spend(packed.words() * 64)?;
            }
        }
        Ok(product)
    }

    fn power(base: &[Self], exponent: u64, meter: &Meter) -> Option<Result<Vec<Self>, DiceError>> {
        (base.len() as u64 <= exponent).then(|| power_by_recurrence(base, exponent, meter))
    }

    fn share_of(&self, whole: &Self) -> f64 {
        ratio(self, whole)
    }

    #[inline]
    fn bits(&self) -> u64 {
        self.bit_len() as u64
    }

    fn fingerprint(&self) -> u64 {
        self.as_words().first().map_or(0, |word| u128::from(*word) as u64)
    }

    fn publish(weights: Vec<Self>) -> Weights {
        Weights::Exact(weights)
    }
}

/// The ways for 0, 1 … `most` of so many `dice` to show a `hit`.
fn ways_to_hit(dice: u32, hit: &UBig, most: u32, meter: &Meter) -> Result<Vec<UBig>, DiceError> {
    meter.admit(most.into(), u64::from(most) * hit.bits() / 64)?;
    let mut weights = vec![UBig::ONE];
    for hits in 0..most {
        let next = (&weights[hits as usize] * hit).times_ratio(dice - hits, hits + 1);
        meter.spend(next.words() * hit.words())?;
        weights.push(next);
    }
    Ok(weights)
}

/// The product with a fair die of so many `faces`: running totals, less those from that far back.
fn moving_sums(mut terms: Vec<UBig>, faces: usize, meter: &Meter) -> Result<Vec<UBig>, DiceError> {
    terms.resize(terms.len() + faces - 1, UBig::ZERO);
    for at in 1..terms.len() {
        let (before, rest) = terms.split_at_mut(at);
        rest[0] += &before[at - 1];
        meter.spend(2 * rest[0].words())?;
    }
    for at in (faces..terms.len()).rev() {
        let (before, rest) = terms.split_at_mut(at);
        rest[0] -= &before[at - faces];
        meter.spend(2 * rest[0].words())?;
    }
    Ok(terms)
}

fn pack(terms: &[UBig], slot: usize) -> UBig {
    let mut words = vec![0; terms.len() * slot];
    for (slot, term) in words.chunks_mut(slot).zip(terms) {
        slot[..term.as_words().len()].copy_from_slice(term.as_words());
    }
    UBig::from_words(&words)
}

/// Miller's recurrence for `a = pⁿ`, from `p a' = n p' a`: `k p₀ aₖ = Σⱼ ((n + 1) j − k) pⱼ aₖ₋ⱼ`.
/// It costs one product for each face and outcome, but subtracts, so it suits only exact weights.
fn power_by_recurrence(base: &[UBig], n: u64, meter: &Meter) -> Result<Vec<UBig>, DiceError> {
    let mut power = vec![base[0].pow(n as usize)];
    for k in 1..=(base.len() - 1) * n as usize {
        let (mut gain, mut loss) = (UBig::ZERO, UBig::ZERO);
        for (j, face) in base.iter().enumerate().take(k + 1).skip(1) {
            let multiple = (n + 1) * j as u64;
            let side = if multiple >= k as u64 { &mut gain } else { &mut loss };
            *side += &power[k - j] * (face * multiple.abs_diff(k as u64));
        }
        meter.spend(gain.words() * base.len())?;
        power.push((gain - loss) / (&base[0] * k));
    }
    Ok(power)
}
