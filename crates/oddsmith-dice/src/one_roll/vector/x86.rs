//! AVX2 and AVX-512, from one definition.
//!
//! The vector types are private, and a job is handed one only by [`Avx2::run`] or [`Avx512::run`],
//! whose receivers exist only once the processor has been asked. So whenever a vector's method is
//! called, its instructions are there.

#![allow(unsafe_code)]

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{BitAnd, BitOr, BitXor};

use super::{Job, Vector};

/// Calls intrinsics from a vector's method.
macro_rules! intrinsics {
    ($call:expr) => {
        // SAFETY: the instructions are there, as the module's comment shows, and touch no memory.
        unsafe { $call }
    };
}

macro_rules! instruction_set {
    (
        $proof:ident($($feature:tt),+), $vector:ident($register:ty, $class:ident, [$($word:literal),+]),
        splat: $splat:ident, and: $and:ident, or: $or:ident, xor: $xor:ident, not_and: $not_and:ident,
        add_words: $add_words:ident, shift_left: $shift_left:ident, shift_right: $shift_right:ident,
        multiply_low: $low:ident, narrow: $narrow:ident,
        min_bytes: $min_bytes:ident, subtract_bytes: $subtract_bytes:ident, look_up: $look_up:ident,
        subtract_halves: $subtract_halves:ident, equal_bytes: $equal_bytes:expr,
    ) => {
        /// Proof that the processor has these instructions.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(in crate::one_roll) struct $proof(());

        impl $proof {
            pub(in crate::one_roll) fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
            }

            pub(in crate::one_roll) fn run<J: Job>(self, job: J) -> J::Output {
                $(#[target_feature(enable = $feature)])+
                fn run<J: Job>(job: J) -> J::Output {
                    job.run::<$vector>()
                }
                // SAFETY: `self` came from `detect`, which found these very features.
                unsafe { run(job) }
            }
        }

        #[derive(Clone, Copy)]
        struct $vector($register);

        instruction_set!(@operator $vector, BitAnd::bitand, $and);
        instruction_set!(@operator $vector, BitOr::bitor, $or);
        instruction_set!(@operator $vector, BitXor::bitxor, $xor);

        impl Vector for $vector {
            type Words = [u64; size_of::<$register>() / 8];

            #[inline(always)]
            fn from_words(words: Self::Words) -> Self {
                // SAFETY: the two are the same size, and any bits are valid in both.
                Self(unsafe { transmute::<Self::Words, $register>(words) })
            }

            #[inline(always)]
            fn to_words(self) -> Self::Words {
                // SAFETY: the two are the same size, and any bits are valid in both.
                unsafe { transmute::<$register, Self::Words>(self.0) }
            }

            #[inline(always)]
            fn splat(word: u64) -> Self {
                Self(intrinsics!($splat(word as i64)))
            }

            #[inline(always)]
            fn and_not(self, other: Self) -> Self {
                Self(intrinsics!($not_and(other.0, self.0)))
            }

            #[inline(always)]
            fn add_words(self, other: Self) -> Self {
                Self(intrinsics!($add_words(self.0, other.0)))
            }

            #[inline(always)]
            fn shift_words_left(self, bits: u32) -> Self {
                Self(intrinsics!($shift_left(self.0, Self::splat(bits.into()).0)))
            }

            #[inline(always)]
            fn shift_words_right(self, bits: u32) -> Self {
                Self(intrinsics!($shift_right(self.0, Self::splat(bits.into()).0)))
            }

            #[inline(always)]
            fn multiply_halves(self, factor: u8) -> (Self, Self) {
                // The intrinsic widens to 32 bits, which LLVM fails to undo once it has moved the
                // factor out of the loop. That takes seven instructions, and halves the speed.
                #[inline]
                $(#[target_feature(enable = $feature)])+
                fn high(a: $register, b: $register) -> $register {
                    let high;
                    // SAFETY: it touches only these registers, and the features include it.
                    unsafe {
                        asm!(
                            "vpmulhuw {}, {}, {}", lateout($class) high, in($class) a, in($class) b,
                            options(pure, nomem, nostack, preserves_flags),
                        );
                    }
                    high
                }
                let factor = Self::splat(each_half(factor.into())).0;
                intrinsics!((Self(high(self.0, factor)), Self($low(self.0, factor))))
            }

            #[inline(always)]
            fn halves_under(self, least: u16) -> Self {
                Self(intrinsics!($subtract_halves(Self::splat(each_half(least)).0, self.0)))
            }

            #[inline(always)]
            fn narrow(self, other: Self) -> Self {
                Self(intrinsics!($narrow(self.0, other.0)))
            }

            #[inline(always)]
            fn cap_bytes_at_eight(self) -> Self {
                Self(intrinsics!($min_bytes(self.0, Self::splat_byte(8).0)))
            }

            #[inline(always)]
            fn one_hot_bytes(self) -> Self {
                // Each 16 bytes look up in their own copy of the table, whose entry 8 is 0.
                const TABLE: [u64; 2] = [0x8040_2010_0804_0201, 0];
                let table = Self::from_words([$(TABLE[$word % 2]),+]);
                Self(intrinsics!($look_up(table.0, self.0)))
            }

            #[inline(always)]
            fn zero_bytes(self) -> Self {
                Self(intrinsics!($equal_bytes(self.0, Self::splat(0).0)))
            }

            #[inline(always)]
            fn increment_bytes(self, mask: Self) -> Self {
                Self(intrinsics!($subtract_bytes(self.0, mask.0)))
            }
        }
    };
    (@operator $vector:ident, $operator:ident :: $method:ident, $intrinsic:ident) => {
        impl $operator for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(intrinsics!($intrinsic(self.0, other.0)))
            }
        }
    };
}

instruction_set! {
    Avx2("avx2"), Vector256(__m256i, ymm_reg, [0, 1, 2, 3]),
    splat: _mm256_set1_epi64x,
    and: _mm256_and_si256,
    or: _mm256_or_si256,
    xor: _mm256_xor_si256,
    not_and: _mm256_andnot_si256,
    add_words: _mm256_add_epi64,
    shift_left: _mm256_sllv_epi64,
    shift_right: _mm256_srlv_epi64,
    multiply_low: _mm256_mullo_epi16,
    narrow: _mm256_packs_epi16,
    min_bytes: _mm256_min_epu8,
    subtract_bytes: _mm256_sub_epi8,
    look_up: _mm256_shuffle_epi8,
    subtract_halves: _mm256_subs_epu16,
    equal_bytes: _mm256_cmpeq_epi8,
}

instruction_set! {
    Avx512("avx512f", "avx512bw"), Vector512(__m512i, zmm_reg, [0, 1, 2, 3, 4, 5, 6, 7]),
    splat: _mm512_set1_epi64,
    and: _mm512_and_si512,
    or: _mm512_or_si512,
    xor: _mm512_xor_si512,
    not_and: _mm512_andnot_si512,
    add_words: _mm512_add_epi64,
    shift_left: _mm512_sllv_epi64,
    shift_right: _mm512_srlv_epi64,
    multiply_low: _mm512_mullo_epi16,
    narrow: _mm512_packs_epi16,
    min_bytes: _mm512_min_epu8,
    subtract_bytes: _mm512_sub_epi8,
    look_up: _mm512_shuffle_epi8,
    subtract_halves: _mm512_subs_epu16,
    equal_bytes: equal_bytes_512,
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn equal_bytes_512(a: __m512i, b: __m512i) -> __m512i {
    _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b))
}

#[inline(always)]
fn each_half(half: u16) -> u64 {
    u64::from(half) * 0x0001_0001_0001_0001
}
