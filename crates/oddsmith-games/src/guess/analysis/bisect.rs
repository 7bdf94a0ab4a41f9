//! `bisect` has no randomness: its guesses form a balanced tree, with 2^k numbers at depth k.

use super::Analysis;
use crate::guess::Bounds;

pub(super) fn analyse(bounds: Bounds) -> Analysis {
    let worst = u64::from(bounds.count().ilog2()) + 1;
    let share = |secrets| secrets as f64 / bounds.count() as f64;
    let exactly = |guesses| found_within(guesses, bounds) - found_within(guesses - 1, bounds);
    Analysis {
        by_secret: depths(Some(bounds), 1.0),
        distribution: (1..=worst).map(exactly).map(share).collect(),
        worst: Some(worst),
    }
}

/// The chance of needing no more than this many guesses, for bounds of any width.
pub(in crate::guess) fn chance_within(guesses: u64, bounds: Bounds) -> f64 {
    match found_within(guesses, bounds) {
        found if found == bounds.count() => 1.0,
        found => (found as f64 / bounds.count() as f64).min(1f64.next_down()),
    }
}

fn found_within(guesses: u64, bounds: Bounds) -> u128 {
    bounds.count().min((1 << guesses.min(65)) - 1)
}

fn depths(possible: Option<Bounds>, depth: f64) -> Vec<f64> {
    let Some(possible) = possible else { return Vec::new() };
    let (below, above) = (possible.below(possible.middle()), possible.above(possible.middle()));
    [depths(below, depth + 1.0), vec![depth], depths(above, depth + 1.0)].concat()
}
