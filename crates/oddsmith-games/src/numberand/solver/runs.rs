//! Weighted sets of numbers, stored as runs.
//!
//! An answer leaves two stretches of numbers, and many rules only slide them along, so millions
//! of candidates are often a handful of runs. A rule that scatters them costs a run for each.

use std::ops::{Deref, Range};

use crate::numberand::{Formula, Level, Number};

/// The numbers from `start` up to but not including `end`, each with this `weight`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Run {
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) weight: u32,
}

impl Run {
    pub(super) fn len(self) -> u32 {
        self.end - self.start
    }

    pub(super) fn total_weight(self) -> u32 {
        self.len() * self.weight
    }
}

/// Runs in ascending order that don't overlap.
#[derive(Debug)]
pub(super) struct Runs(Vec<Run>);

impl Runs {
    pub(super) fn everywhere(weight: u32) -> Self {
        Self(vec![Run { start: 0, end: Number::COUNT, weight }])
    }

    pub(super) fn weight(&self) -> u32 {
        self.iter().map(|run| run.total_weight()).sum()
    }

    /// The parts that lie in these `stretches`.
    pub(super) fn within(&self, stretches: &[Range<u32>]) -> impl Iterator<Item = Run> {
        stretches.iter().filter(|stretch| !stretch.is_empty()).flat_map(|&Range { start, end }| {
            let first = self.partition_point(|run| run.end <= start);
            let overlapping = self[first..].iter().take_while(move |run| run.start < end);
            overlapping.map(move |run| Run {
                start: run.start.max(start),
                end: run.end.min(end),
                ..*run
            })
        })
    }

    /// Where `formula` takes these runs. A number that breaks it would have ended the game.
    pub(super) fn moved(runs: impl Iterator<Item = Run>, formula: &Formula, level: Level) -> Self {
        let mut edges = Edges::new();
        for run in runs {
            if let Some(start) = formula.slide(run.start..=run.end - 1, level) {
                let (start, end) = (start.get(), start.get() + run.len());
                edges.add(Run { start, end: end.min(Number::COUNT), ..run });
                edges.add(Run { start: 0, end: end.saturating_sub(Number::COUNT), ..run });
                continue;
            }
            for x in run.start..run.end {
                if let Ok(image) = formula.apply(Number::wrapping(x), level) {
                    edges.add(Run { start: image.get(), end: image.get() + 1, ..run });
                }
            }
        }
        edges.into_runs()
    }
}

impl Deref for Runs {
    type Target = [Run];

    fn deref(&self) -> &[Run] {
        &self.0
    }
}

/// Adds up runs that may overlap.
impl FromIterator<Run> for Runs {
    fn from_iter<I: IntoIterator<Item = Run>>(runs: I) -> Self {
        let mut edges = Edges::new();
        runs.into_iter().for_each(|run| edges.add(run));
        edges.into_runs()
    }
}

/// The numbers at which a sum of runs changes its weight, and by how much.
enum Edges {
    /// A list to be sorted.
    Few(Vec<(u32, i32)>),
    /// The change at every number, which is quicker than sorting so many.
    Many(Vec<i32>),
}

impl Edges {
    const MOST_TO_SORT: usize = 1 << 15;

    fn new() -> Self {
        Self::Few(Vec::new())
    }

    #[inline]
    fn add(&mut self, run: Run) {
        self.change(run.start, run.weight.cast_signed());
        self.change(run.end, -run.weight.cast_signed());
    }

    #[inline]
    fn change(&mut self, number: u32, change: i32) {
        match self {
            Self::Many(changes) => changes[number as usize] += change,
            Self::Few(edges) => {
                edges.push((number, change));
                if edges.len() > Self::MOST_TO_SORT {
                    *self = Self::spread(edges);
                }
            }
        }
    }

    #[cold]
    fn spread(edges: &[(u32, i32)]) -> Self {
        let mut changes = vec![0; Number::COUNT as usize + 1];
        edges.iter().for_each(|&(number, change)| changes[number as usize] += change);
        Self::Many(changes)
    }

    fn into_runs(self) -> Runs {
        match self {
            Self::Many(changes) => sweep((0..).zip(changes)),
            Self::Few(mut edges) => {
                // They mostly come in a few ascending stretches, which the stable sort just merges.
                edges.sort_by_key(|(number, _)| *number);
                let together = edges.chunk_by(|(a, _), (b, _)| a == b);
                sweep(together.map(|same| (same[0].0, same.iter().map(|edge| edge.1).sum())))
            }
        }
    }
}

/// The runs between changes of weight that come in ascending order.
fn sweep(changes: impl Iterator<Item = (u32, i32)>) -> Runs {
    let mut runs = Vec::new();
    let (mut start, mut weight) = (0, 0u32);
    for (end, change) in changes.filter(|(_, change)| *change != 0) {
        if weight > 0 {
            runs.push(Run { start, end, weight });
        }
        (start, weight) = (end, weight.wrapping_add_signed(change));
    }
    Runs(runs)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const FORMULAS: &[&str] = &[
        "x",
        "x + 999970",
        "20 - x",
        "x * 3 - 2 * x - level",
        "x * 2",
        "x * 0",
        "x / 3",
        "x * x",
        "x + x % 2 * 8",
        "x + 0 * (100 / (x - 30))",
        "x + 9223372036854775777",
    ];

    fn one_by_one(runs: impl IntoIterator<Item = Run>) -> impl Iterator<Item = (u32, u32)> {
        runs.into_iter().flat_map(|run| (run.start..run.end).map(move |x| (x, run.weight)))
    }

    fn run() -> impl Strategy<Value = Run> {
        (0..60u32, 1..20u32, 1..4u32).prop_map(|(start, length, weight)| Run {
            start,
            end: start + length,
            weight,
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn runs_move_as_their_numbers_do_one_by_one(
            runs in prop::collection::vec(run(), 0..6),
            formula in prop::sample::select(FORMULAS),
            (a, b, c, d) in (0..20u32, 0..40u32, 40..60u32, 40..90u32),
        ) {
            let formula: Formula = formula.parse().unwrap();
            let stretches = [a..b, c..d];

            let mut expected = BTreeMap::new();
            for (x, weight) in one_by_one(runs.clone()) {
                if stretches.iter().any(|stretch| stretch.contains(&x))
                    && let Ok(image) = formula.apply(Number::wrapping(x), Level::LAST)
                {
                    *expected.entry(image.get()).or_default() += weight;
                }
            }

            let runs = Runs::from_iter(runs);
            let moved = Runs::moved(runs.within(&stretches), &formula, Level::LAST);
            prop_assert_eq!(Vec::from_iter(one_by_one(moved.0)), Vec::from_iter(expected));
        }
    }
}
