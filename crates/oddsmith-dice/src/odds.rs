//! The finished answer to a question, however it was found.

mod chance;
mod summary;

use dashu_int::UBig;

use crate::weight::{self, Weight};

pub use chance::{Chance, Chances, Event};
pub use summary::Summary;

/// A labelled distribution, ready to be shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Odds {
    /// What the user called it.
    pub label: String,
    /// Every value that can occur (or did, if sampled), lowest first. The empty die has none.
    pub values: Vec<i64>,
    /// One weight for each value.
    pub weights: Weights,
}

/// How likely each value is.
#[derive(Clone, Debug, PartialEq)]
pub enum Weights {
    /// Probabilities in floating point. The rarest may have underflowed to 0.
    Rounded(Vec<f64>),
    /// Numbers of ways, each out of their sum.
    Exact(Vec<UBig>),
    /// How often each value came up in a simulation.
    Sampled(Vec<u64>),
}

impl Odds {
    /// The same odds with any fractions in floating point.
    pub fn rounded(mut self) -> Self {
        if let Weights::Exact(ways) = &self.weights {
            let all = weight::sum(ways);
            self.weights = Weights::Rounded(ways.iter().map(|ways| ways.share_of(&all)).collect());
        }
        self
    }

    /// The odds of `rule(value)`.
    #[doc(hidden)]
    pub fn map(&self, rule: impl Fn(i64) -> i64) -> Self {
        let (values, weights) = self.weights.gathered(self.values.iter().map(|value| rule(*value)));
        Self { label: self.label.clone(), values, weights }
    }

    /// How many rolls an estimate rests on, or `None` if these odds were computed.
    pub fn trials(&self) -> Option<u64> {
        match &self.weights {
            Weights::Sampled(counts) => Some(counts.iter().sum()),
            Weights::Rounded(_) | Weights::Exact(_) => None,
        }
    }
}

impl Weights {
    /// Given a key for each, the distinct keys in order and the sum for each of them.
    pub(crate) fn gathered<K: Ord>(&self, keys: impl Iterator<Item = K>) -> (Vec<K>, Self) {
        let mut places = Vec::from_iter(keys.zip(0usize..));
        places.sort_by(|(left, _), (right, _)| left.cmp(right));
        let groups = places
            .chunk_by(|left, right| left.0 == right.0)
            .map(|group| group.iter().map(|it| it.1));
        let sums = match self {
            Self::Rounded(all) => {
                Self::Rounded(groups.map(|it| weight::sum(it.map(|at| &all[at]))).collect())
            }
            Self::Exact(all) => Self::Exact(groups.map(|it| it.map(|at| &all[at]).sum()).collect()),
            Self::Sampled(all) => {
                Self::Sampled(groups.map(|it| it.map(|at| all[at]).sum()).collect())
            }
        };
        places.dedup_by(|left, right| left.0 == right.0);
        (places.into_iter().map(|(key, _)| key).collect(), sums)
    }
}

/// A running sum that carries its rounding error along, so a million terms lose no more than one.
#[derive(Default)]
struct CompensatedSum {
    sum: f64,
    lost: f64,
}

impl CompensatedSum {
    fn of(terms: impl Iterator<Item = f64>) -> f64 {
        let mut sum = Self::default();
        terms.fold(0.0, |_, term| sum.add(term))
    }

    /// Returns the sum so far.
    fn add(&mut self, term: f64) -> f64 {
        let sum = self.sum + term;
        let absorbed = sum - self.sum;
        self.lost += (self.sum - (sum - absorbed)) + (term - absorbed);
        self.sum = sum;
        sum + self.lost
    }
}
