//! The one channel between long work and whoever is waiting for it.

/// Why work was told to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    /// The user asked.
    #[error("stopped on request")]
    Cancelled,
    /// The time limit passed.
    #[error("the time limit was reached")]
    Time,
    /// The work needs more memory than it may have.
    #[error("the memory limit was reached")]
    Memory,
}

/// What long work may spend, and where it says how far it has come.
pub trait Budget: Sync {
    /// Asks whether to go on. It may read a clock, so work calls it every 0.1 to 10 ms.
    fn poll(&self) -> Result<(), Stop>;

    /// Asks whether `bytes` more may be allocated at once.
    fn reserve(&self, _bytes: u64) -> Result<(), Stop> {
        Ok(())
    }

    /// Hears how much of the current task is done. A new `total`, or a smaller `done`, is a new task.
    fn progress(&self, _done: u64, _total: u64) {}

    /// Hears how far from an equilibrium the play so far is, in the units of its result.
    fn gap(&self, _gap: f64) {}

    /// How many threads the work may use. No result depends on it.
    fn threads(&self) -> usize {
        1
    }
}

/// A budget that never runs out.
#[derive(Clone, Copy, Debug)]
pub struct Unlimited {
    /// How many threads the work may use.
    pub threads: usize,
}

impl Default for Unlimited {
    fn default() -> Self {
        Self { threads: 1 }
    }
}

impl Budget for Unlimited {
    fn poll(&self) -> Result<(), Stop> {
        Ok(())
    }

    fn threads(&self) -> usize {
        self.threads
    }
}
