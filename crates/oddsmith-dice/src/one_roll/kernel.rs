//! Rolling a block of rolls, with whichever instructions the processor has.

use std::array;

use super::deal::{Draw, LANES, Lane, ROLLS_PER_STEP};
use super::plain;
use super::rules::{Rules, Tally};
use super::steps::Steps;
#[cfg(target_arch = "x86_64")]
use super::vector::x86::{Avx2, Avx512};
use super::vector::{Job, Portable};
use crate::Stream;

/// A way of rolling that this processor can run. All give the same counts for the same seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(pub(super) Option<Instructions>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Instructions {
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    Portable,
    /// Portable arithmetic at the width of AVX-512, which tests that width on any processor.
    #[cfg(test)]
    Portable512,
}

impl Kernel {
    /// One roll at a time, without vectors: the slow twin that the others are held to.
    pub const PLAIN: Self = Self(None);

    /// Every kernel that can run here, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let vectors = [
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Instructions::Avx512),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Instructions::Avx2),
            Some(Instructions::Portable),
            #[cfg(test)]
            Some(Instructions::Portable512),
        ];
        vectors.into_iter().filter(Option::is_some).map(Self).chain([Self::PLAIN])
    }

    /// The first of [`Self::available`].
    pub fn fastest() -> Self {
        Self::available().next().unwrap_or(Self::PLAIN)
    }

    /// `avx512`, `avx2`, `portable` or `plain`.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Some(Instructions::Avx512(_)) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Some(Instructions::Avx2(_)) => "avx2",
            Some(Instructions::Portable) => "portable",
            #[cfg(test)]
            Some(Instructions::Portable512) => "portable512",
            None => "plain",
        }
    }

    /// Makes exactly `rolls` rolls, which the seed and the number of the block fix for good.
    pub fn roll_block(self, rules: Rules, seed: u64, block: u64, rolls: u64) -> Tally {
        let mut stream = Stream::new(seed, block);
        let mut lanes: [Lane; LANES] = array::from_fn(|_| array::from_fn(|_| stream.bits()));
        let plan = &Draw::plan(rules);
        let mut tally = match self.0 {
            Some(instructions) => whole_steps(rolls, |steps| {
                instructions.run(Steps { rules, plan, lanes: &mut lanes, steps })
            }),
            None => {
                let mut generators = lanes.map(plain::generator);
                whole_steps(rolls, |steps| plain::run_steps(rules, plan, &mut generators, steps))
            }
        };
        while tally.rolls < rolls {
            let roll = (0..rules.dice()).map(|_| stream.below(rules.sides().into()) as u8);
            tally += plain::judge(rules, roll);
        }
        tally
    }
}

/// Takes steps while they can't overshoot, so no result depends on the order of rolls in a vector.
fn whole_steps(rolls: u64, mut run: impl FnMut(u64) -> Tally) -> Tally {
    let mut tally = Tally::default();
    while let steps @ 1.. = (rolls - tally.rolls) / ROLLS_PER_STEP {
        tally += run(steps);
    }
    tally
}

impl Instructions {
    pub(super) fn run<J: Job>(self, job: J) -> J::Output {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(avx512) => avx512.run(job),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.run(job),
            Self::Portable => job.run::<Portable<2>>(),
            #[cfg(test)]
            Self::Portable512 => job.run::<Portable<8>>(),
        }
    }
}
