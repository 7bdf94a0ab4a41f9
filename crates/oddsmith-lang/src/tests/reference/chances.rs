//! Outcomes with their chances.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

/// The chances add up to 1, unless there are no outcomes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Chances<T>(pub(crate) BTreeMap<T, RBig>);

impl<T: Ord + Clone> Chances<T> {
    pub(super) fn even(outcomes: impl IntoIterator<Item = T>) -> Self {
        outcomes.into_iter().map(|outcome| (outcome, RBig::ONE)).collect()
    }

    /// Follows each outcome with a further throw.
    pub(super) fn then<U: Ord>(&self, next: impl Fn(&T) -> Chances<U>) -> Chances<U> {
        let after = |(first, p)| next(first).into_iter().map(move |(second, q)| (second, p * q));
        self.0.iter().flat_map(after).collect()
    }

    pub(super) fn map<U: Ord>(&self, rule: impl Fn(&T) -> U) -> Chances<U> {
        self.0.iter().map(|(outcome, p)| (rule(outcome), p.clone())).collect()
    }

    pub(super) fn given(&self, holds: impl Fn(&T) -> bool) -> Self {
        self.clone().into_iter().filter(|(outcome, _)| holds(outcome)).collect()
    }
}

/// Adds up the weights of equal outcomes, and scales them to 1.
impl<T: Ord> FromIterator<(T, RBig)> for Chances<T> {
    fn from_iter<I: IntoIterator<Item = (T, RBig)>>(weights: I) -> Self {
        let (mut sums, mut all) = (BTreeMap::<T, RBig>::new(), RBig::ZERO);
        for (outcome, weight) in weights {
            all += &weight;
            *sums.entry(outcome).or_default() += weight;
        }
        Self(sums.into_iter().map(|(outcome, weight)| (outcome, weight / &all)).collect())
    }
}

impl<T> IntoIterator for Chances<T> {
    type Item = (T, RBig);
    type IntoIter = std::collections::btree_map::IntoIter<T, RBig>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
