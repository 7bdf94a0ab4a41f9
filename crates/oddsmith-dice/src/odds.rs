//! The finished answer to a question, however it was found.

use dashu_int::UBig;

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
