//! A little work, for a question that is worth asking only if the answer comes soon.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use oddsmith_dice::{Budget, Stop};

/// A budget that ends after so many polls, which are the same on every machine.
pub(crate) struct Spell<'a> {
    budget: &'a dyn Budget,
    most_polls: u32,
    polls: AtomicU32,
}

impl<'a> Spell<'a> {
    /// About a second's work.
    pub(crate) fn second(budget: &'a dyn Budget) -> Self {
        Self { budget, most_polls: 2000, polls: AtomicU32::new(0) }
    }

    /// About a tenth of that.
    pub(super) fn moment(budget: &'a dyn Budget) -> Self {
        Self { most_polls: 200, ..Self::second(budget) }
    }
}

impl Budget for Spell<'_> {
    fn poll(&self) -> Result<(), Stop> {
        let has_time = self.polls.fetch_add(1, Relaxed) < self.most_polls;
        if has_time { self.budget.poll() } else { Err(Stop::Time) }
    }

    fn reserve(&self, bytes: u64) -> Result<(), Stop> {
        self.budget.reserve(bytes)
    }
}
