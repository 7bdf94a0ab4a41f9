//! What a table or a picture says of its figures: what they add up, and how good an estimate is.

use oddsmith_dice::text::counted;
use oddsmith_dice::{Event, Interval};

use super::item::Item;
use crate::cell::{places_for, widened};

/// What "at least" or "at most" means of outcomes that aren't numbers.
pub(super) fn order(outputs: &[Item], event: Event) -> Option<String> {
    let [first, last] = outputs.iter().find_map(|item| match item.values[..] {
        [first, .., last] if !item.is_numbers() => Some([first, last].map(|it| item.outcome(it))),
        _ => None,
    })?;
    let (bound, side, from, to) = match event {
        Event::Exactly => return None,
        Event::AtLeast => ("at least", "after", first, last),
        Event::AtMost => ("at most", "before", last, first),
    };
    Some(format!(r#"Each adds up the outcomes {side} it too: {bound} "{from}" includes "{to}"."#))
}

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

/// All that a picture of this `event` has to say.
pub(super) fn of_event(outputs: &[Item], event: Event) -> Vec<String> {
    order(outputs, event).into_iter().chain(of_chances(outputs)).collect()
}

/// How good an estimate is of means that have these `intervals`.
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
