//! How many guesses a strategy needs, worked out rather than sampled.

pub(super) mod bisect;
mod careful;
mod classic;

use oddsmith_dice::{Budget, Stop};

use super::{Bounds, Strategy};

/// The length of an honest game whose secret is drawn evenly. The correct guess counts.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    /// The mean number of guesses for each secret, lowest secret first.
    pub by_secret: Vec<f64>,
    /// The chances of needing exactly one guess, two guesses and so on.
    ///
    /// It ends at the worst case, or else where all longer games have a chance under 10^-15.
    pub distribution: Vec<f64>,
    /// The most guesses that a game can take, unless it can go on for ever.
    pub worst: Option<u64>,
}

/// Why there is no analysis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AnalysisError {
    /// The bounds hold more than [`Analysis::MOST_NUMBERS`].
    #[error("the analysis handles up to {most} numbers, not the {count} from {0}", most = Analysis::MOST_NUMBERS, count = .0.count())]
    TooWide(Bounds),
    /// The budget ran out.
    #[error(transparent)]
    Stopped(#[from] Stop),
}

impl Analysis {
    /// The widest bounds that can be analysed. The work grows as their cube.
    pub const MOST_NUMBERS: usize = 1024;

    /// Solves the strategy's Markov chain.
    pub fn of(
        strategy: Strategy,
        bounds: Bounds,
        budget: &dyn Budget,
    ) -> Result<Self, AnalysisError> {
        if bounds.count() > Self::MOST_NUMBERS as u128 {
            return Err(AnalysisError::TooWide(bounds));
        }
        let (numbers, longest_step) = (bounds.count() as usize, bounds.longest_step() as usize);
        Ok(match strategy {
            Strategy::Classic => classic::analyse(numbers, longest_step, budget)?,
            Strategy::Careful => careful::analyse(numbers, longest_step, budget)?,
            Strategy::Bisect => bisect::analyse(bounds),
        })
    }

    /// The mean number of guesses.
    pub fn mean(&self) -> f64 {
        self.by_secret.iter().sum::<f64>() / self.by_secret.len() as f64
    }

    /// The chance of needing no more than this many guesses.
    pub fn chance_within(&self, guesses: u64) -> f64 {
        if self.worst.is_some_and(|worst| guesses >= worst) {
            return 1.0;
        }
        let sum = self.distribution.iter().zip(0..guesses).fold(0.0, |sum, (p, _)| sum + p);
        sum.min(1f64.next_down())
    }
}
