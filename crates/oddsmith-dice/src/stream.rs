//! Random numbers that a seed fixes for good.

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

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
}
