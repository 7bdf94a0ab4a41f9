//! What a table or a picture says of estimates: that they are estimates, and how good.

use oddsmith_dice::Interval;
use oddsmith_dice::text::counted;

use super::item::Item;
use crate::cell::{places_for, widened};

/// That these `outputs` were sampled, if they were.
pub(super) fn estimate(outputs: &[Item]) -> Option<String> {
    let (fewest, most) = trials(outputs).min().zip(trials(outputs).max())?;
    let at_least = if fewest < most { "at least " } else { "" };
    let rolls = counted(fewest, "simulated roll", "simulated rolls");
    let relation = if outputs.iter().any(|it| it.exact.is_some()) { "beside" } else { "not" };
    Some(format!("An estimate from {at_least}{rolls}, {relation} the exact odds."))
}

/// The same where each figure has its interval in brackets.
pub(super) fn of_ranges(outputs: &[Item]) -> Option<String> {
    estimate(outputs).map(|note| note + " Ranges are 95% intervals.")
}

/// The same where there are chances without their intervals.
pub(super) fn of_chances(outputs: &[Item]) -> Vec<String> {
    // No Wilson interval reaches further than this from its estimate.
    let error = trials(outputs).min().map(|fewest| 100.0 / (fewest as f64).sqrt());
    let precision =
        error.map(|it| format!("Every 95% interval is within {} percentage points.", margin(it)));
    estimate(outputs).into_iter().chain(precision).collect()
}

/// The same for means, which have these `intervals`.
pub(super) fn of_means(outputs: &[Item], intervals: impl Iterator<Item = Interval>) -> Vec<String> {
    let error = intervals.map(|interval| (interval.high - interval.low) / 2.0).reduce(f64::max);
    let precision = error.map(|it| format!("Every mean's 95% interval is within {}.", margin(it)));
    estimate(outputs).into_iter().chain(precision).collect()
}

fn trials(outputs: &[Item]) -> impl Iterator<Item = u64> {
    outputs.iter().filter_map(|it| it.trials()).filter(|&trials| trials > 0)
}

/// An error, rounded up.
fn margin(error: f64) -> String {
    let [_, high] = widened(Interval { low: -error, high: error }, places_for(error, 2));
    format!("±{high}")
}
