//! Choosing a pick that survives and teaches.
//!
//! A pick splits the possible numbers among the six safe answers, with chances p₁ … p₆, and scores
//! Σ √pᵢ. A number out of range adds nothing, which rewards survival. The sum also grows as the
//! split gets more even (its logarithm is a Rényi entropy), which rewards learning. Unlike
//! logarithms, square roots round alike on every machine, so the picks are the same everywhere.
//!
//! A score changes only where the edge of a band crosses a possible number. So the picks tried
//! are those that put an edge on a landmark: one of a few evenly spaced quantiles.

use super::runs::Runs;
use crate::numberand::{Answer, Level, Number};

const LANDMARKS: u64 = 32;

/// The possible numbers at one level, ready to be asked how much weight lies where.
pub(super) struct Target<'a> {
    runs: &'a Runs,
    /// The weight before each run.
    before: Vec<u32>,
    total: u32,
    /// How far each safe answer reaches.
    reaches: [i64; 6],
}

impl<'a> Target<'a> {
    /// A target, if there is anything to aim at.
    pub(super) fn new(runs: &'a Runs, level: Level) -> Option<Self> {
        let mut total = 0;
        let running = runs.iter().map(|run| {
            total += run.total_weight();
            total - run.total_weight()
        });
        let before = running.collect();
        let reaches = Answer::SAFE.map(|answer| answer.reach(level).into());
        (total > 0).then_some(Self { runs, before, total, reaches })
    }

    pub(super) fn best_pick(&self) -> Number {
        let mut picks = Vec::new();
        for landmark in self.landmarks() {
            for reach in self.reaches {
                picks.extend([1 - reach, reach - 1].map(|offset| landmark + offset));
            }
        }
        picks.iter_mut().for_each(|pick| *pick = (*pick).clamp(0, i64::from(Number::COUNT) - 1));
        picks.sort_unstable();
        picks.dedup();

        let scored = picks.into_iter().map(|pick| (self.score(pick), pick));
        let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
        Number::wrapping(best.map_or(0, |(_, pick)| pick))
    }

    /// The weight of the numbers that `pick` survives.
    pub(super) fn weight_in_range(&self, pick: Number) -> u32 {
        let [.., range] = self.reaches;
        self.weight_near(pick.get().into(), range)
    }

    /// The score, and then the weight of an exact hit to settle ties.
    fn score(&self, pick: i64) -> (f64, u32) {
        let nested = self.reaches.map(|reach| self.weight_near(pick, reach));
        let [exact, ..] = nested;
        let bands = nested.array_windows().map(|[inner, outer]| outer - inner).chain([exact]);
        (bands.map(|weight| f64::from(weight).sqrt()).sum(), exact)
    }

    /// The quantiles, from the lowest possible number to the highest.
    fn landmarks(&self) -> Vec<i64> {
        let rank = |index| (u64::from(self.total - 1) * index / LANDMARKS) as u32;
        let mut landmarks: Vec<_> = (0..=LANDMARKS).map(|i| self.number_at(rank(i))).collect();
        landmarks.dedup();
        landmarks
    }

    fn number_at(&self, rank: u32) -> i64 {
        let index = self.before.partition_point(|before| *before <= rank) - 1;
        let run = self.runs[index];
        (run.start + (rank - self.before[index]) / run.weight).into()
    }

    /// The weight of the numbers less than `reach` away from `pick`.
    fn weight_near(&self, pick: i64, reach: i64) -> u32 {
        self.weight_below(pick + reach) - self.weight_below(pick - reach + 1)
    }

    fn weight_below(&self, limit: i64) -> u32 {
        let limit = limit.max(0) as u32;
        let index = self.runs.partition_point(|run| run.end <= limit);
        self.runs.get(index).map_or(self.total, |run| {
            self.before[index] + limit.saturating_sub(run.start) * run.weight
        })
    }
}
