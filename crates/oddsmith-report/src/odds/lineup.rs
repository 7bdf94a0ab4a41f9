//! Several outputs over one list of outcomes.

use std::borrow::Cow;

use oddsmith_dice::{Event, Odds, Outcome, sort};

use super::item::{Item, ends};
use super::rounding;
use crate::ends::Ends;

/// What the values of several items stand for, once they all count in the same way.
pub(super) struct Lineup {
    /// Unless they are all numbers.
    outcomes: Option<Vec<Outcome>>,
    ends: Ends,
}

impl Lineup {
    pub(super) fn shared<'a>(items: &[Item<'a>], event: Event) -> (Self, Vec<Item<'a>>) {
        let ends = ends(items, event);
        if items.iter().all(Item::is_numbers) {
            return (Self { outcomes: None, ends }, items.to_vec());
        }
        let all = Vec::from_iter(sort::set(items.iter().flat_map(Item::outcomes)));
        let recounted = items.iter().map(|item| {
            // What was folded away goes between two places, so that it counts as beyond either.
            let place = |value| match all.binary_search(&item.outcome(value)) {
                Ok(place) => 2 * place as i64,
                Err(place) => 2 * place as i64 - 1,
            };
            let recount = |odds: &Odds| Cow::Owned(odds.map(place));
            let whole = item.whole.as_deref().map(recount);
            Item { odds: recount(item), whole, outcomes: None, ..item.clone() }
        });
        let recounted = recounted.collect();
        (Self { outcomes: Some(all), ends }, recounted)
    }

    /// Whether a `value` is just a number, and so may be part of a run.
    pub(super) fn is_plain(&self, value: i64) -> bool {
        self.outcomes.is_none() && self.ends.label(value).is_none()
    }

    /// Names one value, or a folded run of numbers.
    pub(super) fn label(&self, values: &[i64]) -> String {
        match self.outcomes.as_ref().map(|all| &all[values[0] as usize / 2]) {
            None => rounding::run_label(values, self.ends),
            Some(Outcome::Number(number)) => rounding::run_label(&[*number], self.ends),
            Some(outcome) => outcome.to_string(),
        }
    }
}
