//! Sets and straights in one field of some records, where many faces have the same value.

use oddsmith_dice::{Pattern, Progress, Ranks, Shown};

/// Each of the four parts of a running partial has so many bits.
const BITS: u32 = 15;

pub(super) struct Sets {
    pattern: Pattern,
    /// The distinct values, as the sweep meets them.
    values: Vec<i64>,
    /// If a value can come back after others: a partial has a digit in this base for each value.
    /// Otherwise it has the pattern's progress, and the count of the value that is being passed.
    base: Option<i64>,
}

impl Sets {
    /// For so many `dice`, with these `values` on the faces of a sweep, if a partial has room.
    pub(super) fn new(pattern: Pattern, values: &[i64], dice: u32) -> Option<Self> {
        let mut distinct = values.to_vec();
        if values.is_sorted() || values.iter().rev().is_sorted() {
            distinct.dedup();
            let fits = distinct.len().max(dice as usize) < 1 << BITS;
            return fits.then_some(Self { pattern, values: distinct, base: None });
        }
        distinct.sort_unstable();
        distinct.dedup();
        let base = i64::from(dice) + 1;
        base.checked_pow(distinct.len().try_into().ok()?)?;
        Some(Self { pattern, values: distinct, base: Some(base) })
    }

    /// The score of a face with this value, which is never 0.
    pub(super) fn score(&self, value: i64) -> i64 {
        let index = self.values.iter().position(|it| *it == value).expect("it is on a face");
        self.base.map_or(index as i64 + 1, |base| base.pow(index as u32))
    }

    /// Takes in so many `dice` on a face with this `score`.
    #[inline(never)]
    pub(super) fn step(&self, partial: i64, score: i64, dice: i64) -> i64 {
        let [size, straight, count, passing] = unpack(partial);
        if self.base.is_some() {
            partial + score * dice
        } else if score == passing {
            pack([size, straight, count + dice, passing])
        } else {
            let progress = self.progress(partial).to_bits();
            pack([progress & i64::from(u32::MAX), progress >> 32, dice, score])
        }
    }

    #[inline(never)]
    pub(super) fn finish(&self, mut partial: i64) -> i64 {
        let Some(base) = self.base else { return self.progress(partial).size() };
        let mut roll = Vec::new();
        for value in &self.values {
            roll.resize(roll.len() + (partial % base) as usize, *value);
            partial /= base;
        }
        self.pattern.in_roll(&roll)
    }

    /// The progress of a running partial, once the value that it is passing is done with.
    fn progress(&self, partial: i64) -> Progress {
        let [size, straight, count, passing] = unpack(partial);
        let Some(index) = (passing as usize).checked_sub(1) else { return Progress::default() };
        let face = self.values[index];
        let consecutive = index > 0 && self.values[index - 1].abs_diff(face) == 1;
        let shown = Shown { face, consecutive, ranks: 0..count as u32 };
        self.pattern.step(
            Progress::from_bits(straight << 32 | size),
            &shown,
            &Ranks::Window(0..u32::MAX),
        )
    }
}

fn pack(parts: [i64; 4]) -> i64 {
    parts.into_iter().rfold(0, |all, part| all << BITS | part)
}

fn unpack(partial: i64) -> [i64; 4] {
    [0, 1, 2, 3].map(|part| partial >> (part * BITS) & ((1 << BITS) - 1))
}
