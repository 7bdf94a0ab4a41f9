//! What a table or a picture says of its figures: what they add up, what play they rest on, and how
//! good an estimate is.

use indexmap::{IndexMap, IndexSet};
use oddsmith_dice::text::{all_of, counted};
use oddsmith_dice::{Event, Interval};

use super::item::Item;
use super::rounding::NO_GAP;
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

/// What the players of these `outputs` saw, and how they came about unless they are simply exact.
pub(super) fn basis(outputs: &[Item]) -> Vec<String> {
    play(outputs).chain(estimate(outputs)).collect()
}

fn play(outputs: &[Item]) -> impl Iterator<Item = String> {
    sights(outputs).into_iter().chain(equilibrium(outputs).into_iter().flatten())
}

/// A line for each thing that is seen. It names its outputs, unless it holds for all.
fn sights(outputs: &[Item]) -> Vec<String> {
    let mut sights = IndexMap::<_, Vec<_>>::new();
    for item in outputs {
        let Some((origin, play)) = item.origin.zip(item.play()) else { continue };
        let name = if origin.is_named { &origin.title } else { item.name };
        sights
            .entry((play.standing.is_unfinished, play.standing.search, &play.sight))
            .or_default()
            .push(name);
    }
    let line = |((is_unfinished, search, sight), names): ((_, Option<u64>, _), Vec<&str>)| {
        let play = match search.map(|it| counted(it, "playout", "playouts")) {
            Some(playouts) => {
                format!("Play by search with {playouts} a choice, which may be worse than the best")
            }
            None => if is_unfinished { "Play so far" } else { "Best play" }.to_owned(),
        };
        let distinct = IndexSet::<_>::from_iter(&names).into_iter().map(|it| it.to_string());
        match all_of(distinct).filter(|_| names.len() < outputs.len()) {
            Some(which) => format!("{play}, {sight} (for {which})"),
            None => format!("{play}, {sight}"),
        }
    };
    sights.into_iter().map(line).collect()
}

/// How far those `outputs` that rest on an equilibrium may be from one.
fn equilibrium(outputs: &[Item]) -> Option<[String; 2]> {
    let gap = outputs.iter().filter_map(Item::gap).reduce(f64::max)?;
    let all = || outputs.iter().filter(|it| it.gap().is_some());
    let what = match all().filter_map(Item::play).any(|it| it.standing.is_unfinished) {
        true => "The search for an equilibrium ended early",
        false => "An equilibrium",
    };
    let (meaning, others) = match all().all(Item::is_at_stake) {
        true => (": the mean is that close to the true one", "spread the same mean differently"),
        false => (" in what is played for", "give other odds, and other means of anything else"),
    };
    let gap = match gap {
        ..NO_GAP => "no gap".to_owned(),
        _ => format!("a gap of {}{meaning}", rounded_up(gap)),
    };
    Some([format!("{what}, with {gap}."), format!("Other best plays may {others}.")])
}

/// That these `outputs` were sampled, if they were.
fn estimate(outputs: &[Item]) -> Option<String> {
    let (fewest, most) = trials(outputs).min().zip(trials(outputs).max())?;
    let at_least = if fewest < most { "at least " } else { "" };
    let rolls = counted(fewest, "simulated roll", "simulated rolls");
    let relation = if outputs.iter().any(|it| it.exact.is_some()) { "beside" } else { "not" };
    Some(format!("An estimate from {at_least}{rolls}, {relation} the exact odds."))
}

/// The same where each figure has its interval in brackets.
pub(super) fn of_ranges(outputs: &[Item]) -> Vec<String> {
    let estimate = estimate(outputs).map(|note| note + " Ranges are 95% intervals.");
    play(outputs).chain(estimate).collect()
}

/// The same where there are chances without their intervals.
pub(super) fn of_chances(outputs: &[Item]) -> Vec<String> {
    // No Wilson interval reaches further than this from its estimate.
    let error = trials(outputs).min().map(|fewest| 100.0 / (fewest as f64).sqrt());
    let precision =
        error.map(|it| format!("Every 95% interval is within {} percentage points.", margin(it)));
    basis(outputs).into_iter().chain(precision).collect()
}

/// All that a picture of this `event` has to say.
pub(super) fn of_event(outputs: &[Item], event: Event) -> Vec<String> {
    order(outputs, event).into_iter().chain(of_chances(outputs)).collect()
}

/// How good an estimate is of means that have these `intervals`.
pub(super) fn of_means(outputs: &[Item], intervals: impl Iterator<Item = Interval>) -> Vec<String> {
    let error = intervals.map(|interval| (interval.high - interval.low) / 2.0).reduce(f64::max);
    let precision = error.map(|it| format!("Every mean's 95% interval is within {}.", margin(it)));
    basis(outputs).into_iter().chain(precision).collect()
}

fn trials(outputs: &[Item]) -> impl Iterator<Item = u64> {
    outputs.iter().filter_map(|it| it.trials()).filter(|&trials| trials > 0)
}

/// A `gap` to two digits, and no smaller.
fn rounded_up(gap: f64) -> String {
    let places = (1.0 - gap.log10().floor()).max(0.0) as usize;
    let [_, high] = widened(Interval { low: 0.0, high: gap }, places);
    high
}

/// An error, rounded up.
fn margin(error: f64) -> String {
    let [_, high] = widened(Interval { low: -error, high: error }, places_for(error, 2));
    format!("±{high}")
}
