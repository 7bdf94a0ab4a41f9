//! Random numbers that a seed fixes for good.

use dashu_int::ops::BitTest;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use crate::Ways;

/// One of the 2^64 streams of xoshiro256++ that a seed names.
#[derive(Clone, Debug)]
pub struct Stream(Xoshiro256PlusPlus);

impl Stream {
    /// The stream with this `number`: a block of work, a game, or a purpose within one.
    pub fn new(seed: u64, number: u64) -> Self {
        // Scrambling the seed first keeps neighbouring seeds from sharing streams.
        let key = SplitMix64::seed_from_u64(seed).next_u64();
        let key = SplitMix64::seed_from_u64(key ^ number).next_u64();
        Self(Xoshiro256PlusPlus::seed_from_u64(key))
    }

    /// Sixty-four random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Another stream, from its next bits.
    pub fn split(&mut self) -> Self {
        Self::new(self.bits(), 0)
    }

    /// A number in `0..bound`, which must not be empty.
    ///
    /// Lemire's method: the high half of `bits × bound` is the number, and redrawing when the low
    /// half is under `2^64 mod bound` leaves every number equally many ways, so there is no bias.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        loop {
            let product = u128::from(self.bits()) * u128::from(bound);
            let low = product as u64;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }

    /// The same for a `bound` of any size. As many bits as it has are drawn until they are under it.
    pub fn below_any(&mut self, bound: &Ways) -> Ways {
        if let Ok(bound) = u64::try_from(bound) {
            return self.below(bound).into();
        }
        let draws = bound.bit_len().div_ceil(64);
        loop {
            let bits = (0..draws).fold(Ways::ZERO, |all, _| (all << 64) + self.bits());
            let number = bits >> (64 * draws - bound.bit_len());
            if number < *bound {
                return number;
            }
        }
    }
}

/// A fair die that is rolled several times from each draw of 64 bits.
///
/// Multiplying by the sides again and again peels off the digits of `bits × sides^k / 2^64`, so this
/// is [`Stream::below`] with that bound and is as free of bias.
#[derive(Clone, Copy, Debug)]
pub struct FairDie {
    sides: u64,
    rolls_per_draw: usize,
    bound: u64,
    /// `2^64 mod bound`.
    least_remainder: u64,
}

impl FairDie {
    /// A die with the faces `0..sides`, which must not be empty.
    pub fn new(sides: u64) -> Self {
        // Under 2^56, fewer than one draw in 256 is thrown away.
        let rolls_per_draw = (1u64 << 56).checked_ilog(sides).unwrap_or(56).max(1);
        let bound = sides.pow(rolls_per_draw);
        Self {
            sides,
            rolls_per_draw: rolls_per_draw as usize,
            bound,
            least_remainder: bound.wrapping_neg() % bound,
        }
    }

    /// Rolls it `count` times, and hands over each face.
    #[inline(always)]
    pub fn roll(self, mut count: usize, stream: &mut Stream, mut take: impl FnMut(u64)) {
        while count > 0 {
            let mut bits = stream.bits();
            if bits.wrapping_mul(self.bound) < self.least_remainder {
                continue;
            }
            let rolls = count.min(self.rolls_per_draw);
            for _ in 0..rolls {
                let product = u128::from(bits) * u128::from(self.sides);
                bits = product as u64;
                take((product >> 64) as u64);
            }
            count -= rolls;
        }
    }
}
