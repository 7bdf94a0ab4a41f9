//! Vectors made of ordinary 64-bit arithmetic, for any processor and for WebAssembly.

use std::ops::{BitAnd, BitOr, BitXor};

use super::Vector;

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const LOW_BYTES: u64 = 0x00ff_00ff_00ff_00ff;
const EVEN_HALVES: u64 = 0x0000_ffff_0000_ffff;
const EACH_EVEN_HALF: u64 = 0x0000_0001_0000_0001;

#[derive(Clone, Copy)]
pub(in crate::one_roll) struct Portable<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Portable<WORDS> {
    #[inline(always)]
    fn map(self, operation: impl Fn(u64) -> u64) -> Self {
        self.zip(self, |word, _| operation(word))
    }

    #[inline(always)]
    fn zip(mut self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        for index in 0..WORDS {
            self.0[index] = operation(self.0[index], other.0[index]);
        }
        self
    }
}

macro_rules! bitwise {
    ($($operator:ident :: $method:ident),*) => {$(
        impl<const WORDS: usize> $operator for Portable<WORDS> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, u64::$method)
            }
        }
    )*};
}

bitwise!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

impl<const WORDS: usize> Vector for Portable<WORDS>
where
    [u64; WORDS]: Default,
{
    type Words = [u64; WORDS];

    #[inline(always)]
    fn from_words(words: Self::Words) -> Self {
        Self(words)
    }

    #[inline(always)]
    fn to_words(self) -> Self::Words {
        self.0
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([word; WORDS])
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    #[inline(always)]
    fn add_words(self, other: Self) -> Self {
        self.zip(other, u64::wrapping_add)
    }

    #[inline(always)]
    fn shift_words_left(self, bits: u32) -> Self {
        self.map(|word| word << bits)
    }

    #[inline(always)]
    fn shift_words_right(self, bits: u32) -> Self {
        self.map(|word| word >> bits)
    }

    /// Takes the even and the odd halves in turn, so that each product has 32 bits to grow into.
    #[inline(always)]
    fn multiply_halves(self, factor: u8) -> (Self, Self) {
        let even = self.map(|word| (word & EVEN_HALVES) * u64::from(factor));
        let odd = self.map(|word| (word >> 16 & EVEN_HALVES) * u64::from(factor));
        (
            even.zip(odd, |even, odd| (even >> 16 & EVEN_HALVES) | (odd & !EVEN_HALVES)),
            even.zip(odd, |even, odd| (even & EVEN_HALVES) | (odd << 16 & !EVEN_HALVES)),
        )
    }

    /// Adding `2^16 - least` carries out of just the halves that are large enough.
    #[inline(always)]
    fn halves_under(self, least: u16) -> Self {
        let complement = (0x1_0000 - u64::from(least)) * EACH_EVEN_HALF;
        let under = |word: u64| !((word & EVEN_HALVES) + complement) >> 16 & EACH_EVEN_HALF;
        self.map(|word| under(word) | under(word >> 16) << 16)
    }

    #[inline(always)]
    fn narrow(self, other: Self) -> Self {
        self.zip(other, |a, b| (a & LOW_BYTES) | (b & LOW_BYTES) << 8)
    }

    #[inline(always)]
    fn cap_bytes_at_eight(self) -> Self {
        self.map(|word| {
            let is_small = zero_bytes(word & (0xf8 * EACH_BYTE));
            (word & is_small) | ((8 * EACH_BYTE) & !is_small)
        })
    }

    /// Starts from 1 (or from 0, for 8), and shifts by 1, 2 and 4 where the byte has that bit.
    #[inline(always)]
    fn one_hot_bytes(self) -> Self {
        self.map(|word| {
            let shifted = |hot: u64, bit: u32| {
                let mask = (word >> bit & EACH_BYTE) * 0xff;
                (hot & !mask) | (hot & mask) << (1 << bit)
            };
            let hot = (!word >> 3 & EACH_BYTE) + (word & EACH_BYTE);
            shifted(shifted(hot, 1), 2)
        })
    }

    #[inline(always)]
    fn zero_bytes(self) -> Self {
        self.map(zero_bytes)
    }

    #[inline(always)]
    fn increment_bytes(self, mask: Self) -> Self {
        self.zip(mask, |counts, mask| counts + (mask & EACH_BYTE))
    }
}

/// Adding 127 to a byte's low seven bits carries into its eighth unless they are all 0.
#[inline(always)]
fn zero_bytes(word: u64) -> u64 {
    const LOW_BITS: u64 = 0x7f * EACH_BYTE;
    let any_bit = ((word & LOW_BITS) + LOW_BITS) | word;
    (!any_bit >> 7 & EACH_BYTE) * 0xff
}
