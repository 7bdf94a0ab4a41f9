//! The kernel's plain twin: the same rolls, one at a time, by ordinary arithmetic.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::deal::{Draw, Lane};
use super::rules::{Faces, Rules, Sets, Tally};

/// Tallies one roll, whose faces are counted from 0.
pub(super) fn judge(rules: Rules, roll: impl IntoIterator<Item = u8>) -> Tally {
    let mut sizes = [0; *Rules::SIDES.end() as usize];
    for face in roll {
        sizes[usize::from(face)] += 1;
    }
    let (mut faces, mut sets) = (Faces::default(), Sets::default());
    for (face, size) in (0..rules.sides()).zip(sizes) {
        faces = if size > 0 { faces.and_shown(rules.is_low(face)) } else { faces.and_missing() };
        sets = sets.and(size);
    }
    let mut tally = Tally { rolls: 1, ..Tally::default() };
    for outcome in rules.matches(faces, sets) {
        tally.counts[outcome as usize] = 1;
    }
    tally
}

pub(super) fn generator(lane: Lane) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::from_seed(std::array::from_fn(|byte| {
        lane[byte / 8].to_le_bytes()[byte % 8]
    }))
}

pub(super) fn run_steps(
    rules: Rules,
    plan: &[Draw],
    generators: &mut [Xoshiro256PlusPlus],
    steps: u64,
) -> Tally {
    let mut tally = Tally::default();
    for generator in generators {
        for _ in 0..steps {
            let mut word = || u128::from(generator.next_u64());
            let bits: Vec<u128> = plan.iter().map(|_| word() | word() << 64).collect();
            for slot in 0..8 {
                let draws = plan.iter().zip(&bits);
                let dice =
                    draws.map(|(draw, bits)| dice(rules, *draw, (bits >> (16 * slot)) as u16));
                if let Some(dice) = dice.collect::<Option<Vec<_>>>() {
                    tally += judge(rules, dice.into_iter().flatten());
                }
            }
        }
    }
    tally
}

/// The digits of one number under `sides^dice`, unless the draw is spoilt.
pub(super) fn dice(rules: Rules, draw: Draw, bits: u16) -> Option<impl Iterator<Item = u8>> {
    let (sides, dice) = (u64::from(rules.sides()), draw.dice as u32);
    let product = u64::from(bits) * sides.pow(dice);
    let digit = move |place| ((product >> 16) / sides.pow(place) % sides) as u8;
    (product as u16 >= draw.threshold).then(|| (0..dice).rev().map(digit))
}
