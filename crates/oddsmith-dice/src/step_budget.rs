//! A little work, for a question that is worth asking only if the answer comes soon.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::{Budget, Stop};

/// A budget that ends after so many polls, which are the same on every machine.
pub struct StepBudget<'a> {
    budget: &'a dyn Budget,
    most_polls: u32,
    polls: AtomicU32,
    /// Whether it goes on though the budget has said to stop.
    is_grace: bool,
}

impl<'a> StepBudget<'a> {
    /// About a second's work.
    pub fn second(budget: &'a dyn Budget) -> Self {
        Self { budget, most_polls: 2000, polls: AtomicU32::new(0), is_grace: false }
    }

    /// About half of that, to finish off work that has been stopped.
    pub fn grace(budget: &'a dyn Budget) -> Self {
        Self { most_polls: 1000, is_grace: true, ..Self::second(budget) }
    }

    /// About a tenth of a second.
    pub fn moment(budget: &'a dyn Budget) -> Self {
        Self { most_polls: 200, ..Self::second(budget) }
    }
}

impl Budget for StepBudget<'_> {
    fn poll(&self) -> Result<(), Stop> {
        match self.polls.fetch_add(1, Relaxed) < self.most_polls {
            true if self.is_grace => Ok(()),
            true => self.budget.poll(),
            false => Err(Stop::Time),
        }
    }

    fn reserve(&self, bytes: u64) -> Result<(), Stop> {
        self.budget.reserve(bytes)
    }
}
