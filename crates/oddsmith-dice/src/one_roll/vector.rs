//! The few operations that the kernel needs of a vector, whatever its width.

mod portable;
#[cfg(target_arch = "x86_64")]
pub(super) mod x86;

use std::ops::{BitAnd, BitOr, BitXor};

pub(super) use portable::Portable;

/// Some 64-bit words, each also seen as four 16-bit halves or eight bytes.
///
/// A mask has every bit of a half or byte set where something holds, and none where it doesn't.
/// Code that is generic over this must be `#[inline(always)]`: it gets its instruction set from
/// the function that it ends up in.
pub(super) trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// The words, as an array.
    type Words: AsRef<[u64]> + AsMut<[u64]> + Default;

    fn from_words(words: Self::Words) -> Self;
    fn to_words(self) -> Self::Words;
    fn splat(word: u64) -> Self;
    fn and_not(self, other: Self) -> Self;

    fn add_words(self, other: Self) -> Self;
    fn shift_words_left(self, bits: u32) -> Self;
    fn shift_words_right(self, bits: u32) -> Self;

    /// The high and the low 16 bits of each half times `factor`.
    fn multiply_halves(self, factor: u8) -> (Self, Self);
    /// Not 0 in the halves that are under `least`, even once they are narrowed.
    fn halves_under(self, least: u16) -> Self;
    /// The halves of both as bytes, in an order that is always the same for one type of vector.
    /// Each half must be under 128, or come from [`Self::halves_under`].
    fn narrow(self, other: Self) -> Self;

    /// Each byte, or 8 if it is more.
    fn cap_bytes_at_eight(self) -> Self;
    /// `1 << byte`, which is 0 for 8. No byte may be more.
    fn one_hot_bytes(self) -> Self;
    /// A mask of the bytes that are 0.
    fn zero_bytes(self) -> Self;
    /// Adds 1 to each byte in `mask`, none of which may be 255.
    fn increment_bytes(self, mask: Self) -> Self;

    #[inline(always)]
    fn splat_byte(byte: u8) -> Self {
        Self::splat(u64::from_ne_bytes([byte; 8]))
    }

    #[inline(always)]
    fn rotate_words_left(self, bits: u32) -> Self {
        self.shift_words_left(bits) | self.shift_words_right(64 - bits)
    }

    #[inline(always)]
    fn sum_bytes(self) -> u64 {
        let low_bytes = Self::splat(0x00ff_00ff_00ff_00ff);
        let halves = (self & low_bytes).add_words(self.shift_words_right(8) & low_bytes);
        // The product's top half is the sum of all four.
        halves.to_words().as_ref().iter().sum::<u64>().wrapping_mul(0x0001_0001_0001_0001) >> 48
    }
}

/// Work that can be done with any vector, and gives the same result with each.
pub(super) trait Job {
    type Output;

    fn run<V: Vector>(self) -> Self::Output;
}
