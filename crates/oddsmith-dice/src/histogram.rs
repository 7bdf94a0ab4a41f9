//! Weights added up by value, in an array while the values lie close and in a map otherwise.

use rustc_hash::FxHashMap;

use crate::meter::MOST_OUTCOMES;
use crate::{DiceError, Weight};

/// A span this short is always kept as an array.
const SHORT_SPAN: u64 = 512;
/// A longer one is, while at least one value in so many is in use.
const SPARSEST: u64 = 8;
/// An array that has to grow gets room for at least so many more.
const LEAST_SPARE: i64 = 8;

#[derive(Clone, Debug)]
pub(crate) enum Histogram<W: Weight> {
    Dense(Dense<W>),
    Sparse(FxHashMap<i64, (W, W::Carry)>),
}

/// The values `low..low + weights.len()`. A weight can underflow, so `seen` says what is possible.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dense<W: Weight> {
    low: i64,
    weights: Vec<W>,
    /// There are none until a single value is added.
    carries: Vec<W::Carry>,
    seen: Vec<bool>,
}

impl<W: Weight> Default for Histogram<W> {
    fn default() -> Self {
        Self::Dense(Dense::default())
    }
}

impl<W: Weight> Histogram<W> {
    /// How many weights it stores, which is the cost of going through it.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Dense(dense) => dense.weights.len(),
            Self::Sparse(sparse) => sparse.len(),
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, value: i64, weight: &W) -> Result<(), DiceError> {
        if let Self::Dense(dense) = self
            && let Some(index) = dense.index(value)
        {
            if index >= dense.carries.len() {
                dense.carries.resize(dense.weights.len(), W::Carry::default());
            }
            dense.weights[index].add_carefully(weight, &mut dense.carries[index]);
            dense.seen[index] = true;
            return Ok(());
        }
        self.add_outside(value, weight)
    }

    fn add_outside(&mut self, value: i64, weight: &W) -> Result<(), DiceError> {
        self.cover(value, value, 1);
        let Self::Sparse(sparse) = self else { return self.add(value, weight) };
        let before = sparse.len();
        let (sum, carry) = sparse.entry(value).or_default();
        sum.add_carefully(weight, carry);
        if sparse.len() > MOST_OUTCOMES {
            return Err(DiceError::TooManyOutcomes);
        }
        if sparse.len() > before && before.is_power_of_two() {
            self.condense();
        }
        Ok(())
    }

    /// Adds `factor × weights[i]` to each of the ascending `values[i]`.
    pub(crate) fn add_all(
        &mut self,
        values: &[i64],
        weights: &[W],
        factor: &W,
    ) -> Result<(), DiceError> {
        let (Some(&low), Some(&high)) = (values.first(), values.last()) else { return Ok(()) };
        if let Some((dense, start)) = self.cover(low, high, values.len())
            && high.abs_diff(low) == values.len() as u64 - 1
        {
            W::add_scaled(&mut dense.weights[start..], weights, factor);
            dense.seen[start..][..values.len()].fill(true);
            return Ok(());
        }
        values
            .iter()
            .zip(weights)
            .try_for_each(|(value, weight)| self.add(*value, &weight.times(factor)))
    }

    /// Adds `factor × other`, with `shift` added to each of its values.
    pub(crate) fn add_shifted(
        &mut self,
        other: &Self,
        shift: i64,
        factor: &W,
    ) -> Result<(), DiceError> {
        let shifted = |value: i64| value.checked_add(shift).ok_or(DiceError::Overflow);
        if let Self::Dense(from) = other
            && let Some(first) = from.seen.iter().position(|seen| *seen)
            && let Some(last) = from.seen.iter().rposition(|seen| *seen)
            && let (low, high) =
                (shifted(from.low + first as i64)?, shifted(from.low + last as i64)?)
            && let Some((into, start)) = self.cover(low, high, last - first + 1)
        {
            W::add_scaled(&mut into.weights[start..], &from.weights[first..=last], factor);
            for (seen, added) in into.seen[start..].iter_mut().zip(&from.seen[first..=last]) {
                *seen |= added;
            }
            return Ok(());
        }
        other
            .entries()
            .try_for_each(|(value, weight)| self.add(shifted(value)?, &weight.times(factor)))
    }

    pub(crate) fn scale(&mut self, factor: &W) {
        if *factor == W::of(1) {
            return;
        }
        let scale = |weight: &mut W| *weight = weight.times(factor);
        match self {
            Self::Dense(dense) => dense.weights.iter_mut().for_each(scale),
            Self::Sparse(sparse) => sparse.values_mut().for_each(|(weight, _)| scale(weight)),
        }
    }

    /// The values that were added to, lowest first.
    pub(crate) fn entries(&self) -> Box<dyn Iterator<Item = (i64, &W)> + '_> {
        match self {
            Self::Dense(dense) => {
                Box::new(dense.values().map(|(at, value)| (value, &dense.weights[at])))
            }
            Self::Sparse(sparse) => {
                let mut entries: Vec<_> =
                    sparse.iter().map(|(value, (weight, _))| (*value, weight)).collect();
                entries.sort_unstable_by_key(|(value, _)| *value);
                Box::new(entries.into_iter())
            }
        }
    }

    pub(crate) fn into_columns(self) -> (Vec<i64>, Vec<W>) {
        let Self::Dense(mut dense) = self else {
            return self.entries().map(|(value, weight)| (value, weight.clone())).unzip();
        };
        let (used, first) = (dense.used(), dense.seen.iter().position(|seen| *seen).unwrap_or(0));
        if used > 0 && !dense.seen[first..first + used].contains(&false) {
            dense.weights.truncate(first + used);
            dense.weights.drain(..first);
            let low = dense.low + first as i64;
            return ((0..used).map(|at| low + at as i64).collect(), dense.weights);
        }
        let mut values = Vec::with_capacity(used);
        values.extend(dense.values().map(|(_, value)| value));
        let mut seen = dense.seen.into_iter();
        dense.weights.retain(|_| seen.next() == Some(true));
        (values, dense.weights)
    }

    /// Makes room for `count` values from `low` to `high`. Returns the array and the index of
    /// `low` in it, unless they are too far apart for one.
    #[inline]
    fn cover(&mut self, low: i64, high: i64, count: usize) -> Option<(&mut Dense<W>, usize)> {
        if let Self::Dense(dense) = self
            && (dense.index(low).is_none() || dense.index(high).is_none())
            && !dense.widen(low, high, count)
        {
            let entries =
                self.entries().map(|(value, weight)| (value, (weight.clone(), Default::default())));
            *self = Self::Sparse(entries.collect());
        }
        match self {
            Self::Dense(dense) => dense.index(low).map(|start| (dense, start)),
            Self::Sparse(_) => None,
        }
    }

    /// Goes back to an array if the gaps have filled in.
    fn condense(&mut self) {
        let Self::Sparse(sparse) = self else { return };
        let (low, high) = sparse
            .keys()
            .fold((i64::MAX, i64::MIN), |(low, high), value| (low.min(*value), high.max(*value)));
        let mut dense = Dense::default();
        if dense.widen(low, high, sparse.len() / 2) {
            dense.carries.resize(dense.weights.len(), W::Carry::default());
            for (value, (weight, carry)) in sparse.drain() {
                let at = (value - dense.low) as usize;
                (dense.weights[at], dense.carries[at], dense.seen[at]) = (weight, carry, true);
            }
            *self = Self::Dense(dense);
        }
    }
}

impl<W: Weight> Dense<W> {
    #[inline]
    fn index(&self, value: i64) -> Option<usize> {
        let offset = value.wrapping_sub(self.low) as u64;
        (offset < self.weights.len() as u64).then_some(offset as usize)
    }

    fn used(&self) -> usize {
        self.seen.iter().filter(|seen| **seen).count()
    }

    fn values(&self) -> impl Iterator<Item = (usize, i64)> {
        self.seen
            .iter()
            .enumerate()
            .filter(|(_, seen)| **seen)
            .map(|(at, _)| (at, self.low + at as i64))
    }

    /// Grows to hold `count` more values from `low` to `high`, unless it would be mostly gaps.
    fn widen(&mut self, low: i64, high: i64, count: usize) -> bool {
        let length = self.weights.len() as i64;
        let (old_low, old_high) =
            if length == 0 { (low, high) } else { (self.low, self.low + (length - 1)) };
        let span = high.max(old_high).abs_diff(low.min(old_low));
        if span >= MOST_OUTCOMES as u64
            || span > SHORT_SPAN && span > SPARSEST * (self.used() + count) as u64
        {
            return false;
        }
        // Spare room on the side that grew makes growing one value at a time linear.
        let spare = (length / 2).max(LEAST_SPARE).min((MOST_OUTCOMES as i64 - 1 - span as i64) / 2);
        let low = if low < old_low { low.saturating_sub(spare) } else { old_low };
        let high = if high > old_high { high.saturating_add(spare) } else { old_high };
        let (before, length) = ((old_low - low) as usize, (high - low) as usize + 1);
        pad(&mut self.weights, before, length);
        if !self.carries.is_empty() {
            pad(&mut self.carries, before, length);
        }
        pad(&mut self.seen, before, length);
        self.low = low;
        true
    }
}

fn pad<T: Clone + Default>(column: &mut Vec<T>, before: usize, length: usize) {
    let mut padded = Vec::with_capacity(length);
    padded.resize(before, T::default());
    padded.append(column);
    padded.resize(length, T::default());
    *column = padded;
}
