//! Several outputs over one list of outcomes.

use std::borrow::Cow;
use std::collections::BTreeSet;

use oddsmith_dice::{Event, Odds, Outcome};

use super::item::{Item, ends};
use super::rounding;
use crate::ends::Ends;

/// What the values of several items stand for, once they all count in the same way.
pub(super) struct Lineup<'a> {
    legend: Legend<'a>,
    ends: Ends,
}

enum Legend<'a> {
    Numbers,
    /// There is only one, so it counts in its own way.
    Own(&'a Odds),
    /// A value is twice its outcome's place here.
    Shared(Vec<Outcome>),
}

impl<'a> Lineup<'a> {
    pub(super) fn shared(items: &[Item<'a>], event: Event) -> (Self, Vec<Item<'a>>) {
        let ends = ends(items, event);
        if items.iter().all(Item::is_numbers) {
            return (Self { legend: Legend::Numbers, ends }, items.to_vec());
        }
        if let [item @ Item { outcomes: Some(output), .. }] = items {
            let item = Item { outcomes: None, ..item.clone() };
            return (Self { legend: Legend::Own(output), ends }, vec![item]);
        }
        let all = Vec::from_iter(BTreeSet::from_iter(items.iter().flat_map(Item::outcomes)));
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
        (Self { legend: Legend::Shared(all), ends }, recounted)
    }

    /// Whether a `value` is just a number, and so may be part of a run.
    pub(super) fn is_plain(&self, value: i64) -> bool {
        matches!(self.legend, Legend::Numbers) && self.ends.label(value).is_none()
    }

    /// Names one value, or a folded run of numbers.
    pub(super) fn label(&self, values: &[i64]) -> String {
        let outcome = match &self.legend {
            Legend::Numbers => return rounding::run_label(values, self.ends),
            Legend::Own(output) => output.outcome(values[0]),
            Legend::Shared(all) => all[values[0] as usize / 2].clone(),
        };
        match outcome {
            Outcome::Number(number) => rounding::run_label(&[number], self.ends),
            outcome => outcome.to_string(),
        }
    }
}
