//! A distribution over integers.

mod mixture;
mod sum;

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

pub use self::mixture::Mixture;
use crate::histogram::Histogram;
use crate::meter::{MOST_OUTCOMES, admit_bits};
use crate::{DiceError, Meter, Odds, Weight};

/// A die: the values that it can show, lowest first, each with a weight.
///
/// Every value listed is possible, even where its weight has underflowed to 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Die<W> {
    values: Vec<i64>,
    weights: Vec<W>,
    total: W,
}

impl<W: Weight> Die<W> {
    /// The die without outcomes.
    pub fn empty() -> Self {
        Self::from_columns(Vec::new(), Vec::new())
    }

    /// The die that always shows `value`.
    pub fn certain(value: i64) -> Self {
        Self::from_columns(vec![value], vec![W::of(1)])
    }

    /// The fair die with the faces `low..=high`.
    pub fn fair(low: i64, high: i64, meter: &Meter) -> Result<Self, DiceError> {
        let faces = meter.admit(u128::from(high.abs_diff(low)) + 1, 1)?;
        meter.spend(faces)?;
        Ok(Self::from_columns((low..=high).collect(), vec![W::of(1); faces]))
    }

    /// The fair die with these faces, which may repeat.
    pub fn with_faces(faces: &[i64]) -> Self {
        let mut faces = faces.to_vec();
        faces.sort_unstable();
        let (values, weights) =
            faces.chunk_by(i64::eq).map(|run| (run[0], W::of(run.len() as u64))).unzip();
        Self::from_columns(values, weights)
    }

    pub(crate) fn from_columns(values: Vec<i64>, mut weights: Vec<W>) -> Self {
        let total = W::normalise(&mut weights);
        Self { values, weights, total }
    }

    fn from_histogram(histogram: Histogram<W>) -> Self {
        let (values, weights) = histogram.into_columns();
        Self::from_columns(values, weights)
    }

    /// Whether it has no outcomes.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Its outcomes, lowest first.
    pub fn values(&self) -> &[i64] {
        &self.values
    }

    /// The weight of each of those.
    pub fn weights(&self) -> &[W] {
        &self.weights
    }

    /// The sum of its weights.
    pub fn total(&self) -> &W {
        &self.total
    }

    /// Each outcome with its weight.
    pub fn outcomes(&self) -> impl DoubleEndedIterator<Item = (i64, &W)> {
        self.values.iter().copied().zip(&self.weights)
    }

    /// The outcome with this `index`, and its weight.
    pub fn outcome(&self, index: usize) -> (i64, &W) {
        (self.values[index], &self.weights[index])
    }

    /// Roughly how many machine words it takes up.
    pub fn words(&self) -> usize {
        self.values.len() * (1 + self.total.words())
    }

    /// The die of `rule(value)`.
    pub fn map<E: From<DiceError>>(
        &self,
        rule: impl FnMut(i64) -> Result<i64, E>,
    ) -> Result<Self, E> {
        let mut values = Vec::with_capacity(self.values.len());
        for value in self.values.iter().copied().map(rule) {
            values.push(value?);
        }
        Ok(self.with_values(values)?)
    }

    /// The die that has these `values` in place of its own, one for each.
    fn with_values(&self, mut values: Vec<i64>) -> Result<Self, DiceError> {
        let (mut weights, total) = (self.weights.clone(), self.total.clone());
        if values.first() > values.last() {
            values.reverse();
            weights.reverse();
        }
        if values.is_sorted_by(i64::lt) {
            return Ok(Self { values, weights, total });
        }
        if values.is_sorted() {
            let mut rest = &weights[..];
            let sum =
                |run: &[i64]| crate::weight::sum(rest.split_off(..run.len()).unwrap_or_default());
            let sums = values.chunk_by(i64::eq).map(sum).collect();
            values.dedup();
            return Ok(Self::from_columns(values, sums));
        }
        let mut histogram = Histogram::default();
        values
            .iter()
            .zip(&weights)
            .try_for_each(|(value, weight)| histogram.add(*value, weight))?;
        Ok(Self::from_histogram(histogram))
    }

    /// The die of `rule` over every pair of outcomes.
    pub fn combine<E: From<DiceError>>(
        &self,
        other: &Self,
        meter: &Meter,
        rule: impl Fn(i64, i64) -> Result<i64, E>,
    ) -> Result<Self, E> {
        admit_bits(self.total.bits() + other.total.bits())?;
        let mut histogram = Histogram::default();
        let mut may_be_too_many =
            self.values.len().saturating_mul(other.values.len()) > MOST_OUTCOMES;
        for (row, (left, left_weight)) in self.outcomes().enumerate() {
            if may_be_too_many && histogram.size().max(other.values.len()) > MOST_OUTCOMES / 16 {
                self.admit_pairs(other, meter, &|left, right| rule(left, right).ok())?;
                may_be_too_many = false;
            }
            for (right, right_weight) in other.outcomes() {
                histogram.add(rule(left, right)?, &left_weight.times(right_weight))?;
            }
            meter.spend(other.words() * self.total.words()).map_err(DiceError::from)?;
            if other.values.len() > 1000 {
                meter.budget().progress(row as u64 + 1, self.values.len() as u64);
            }
        }
        Ok(Self::from_histogram(histogram))
    }

    /// Refuses a `rule` that has too many results, without keeping them. Each sets one bit of a table,
    /// so the bits that are set can only understate their number.
    fn admit_pairs(
        &self,
        other: &Self,
        meter: &Meter,
        rule: &dyn Fn(i64, i64) -> Option<i64>,
    ) -> Result<(), DiceError> {
        // A prime, so that results with a common factor use all of the table.
        const BITS: u64 = 134_217_689;
        meter.budget().reserve(BITS / 8)?;
        let (mut table, mut results) = (vec![0u64; BITS.div_ceil(64) as usize], 0);
        for &left in self.values.iter().rev() {
            for result in other.values.iter().filter_map(|right| rule(left, *right)) {
                let place = result as u64 % BITS;
                let (word, bit) = (&mut table[(place / 64) as usize], 1 << (place % 64));
                results += usize::from(*word & bit == 0);
                *word |= bit;
            }
            if results > MOST_OUTCOMES {
                return Err(DiceError::TooManyOutcomes);
            }
            meter.spend(other.values.len())?;
        }
        Ok(())
    }

    /// The die of `rule` applied to how this compares with `other`, in one pass over both.
    pub fn compare(&self, other: &Self, rule: impl Fn(Ordering) -> i64) -> Result<Self, DiceError> {
        admit_bits(self.total.bits() + other.total.bits())?;
        let mut histogram = Histogram::default();
        for (high, low, ordering) in
            [(self, other, Ordering::Greater), (other, self, Ordering::Less)]
        {
            let (mut below, mut carry, mut passed) = (W::default(), W::Carry::default(), 0);
            for (value, weight) in high.outcomes() {
                while low.values.get(passed).is_some_and(|low| *low < value) {
                    below.add_carefully(&low.weights[passed], &mut carry);
                    passed += 1;
                }
                if passed > 0 {
                    histogram.add(rule(ordering), &weight.times(&below))?;
                }
                if ordering.is_gt() && low.values.get(passed) == Some(&value) {
                    histogram.add(rule(Ordering::Equal), &weight.times(&low.weights[passed]))?;
                }
            }
        }
        Ok(Self::from_histogram(histogram))
    }

    /// This die, given that its outcome passes `test`.
    pub(crate) fn given(&self, test: impl Fn(i64) -> bool) -> Result<Self, DiceError> {
        let mut mixture = Mixture::default();
        for (value, weight) in self.outcomes() {
            if test(value) { mixture.add(value, weight)? } else { mixture.leave_out(weight) }
        }
        mixture.finish()
    }

    /// The weight of the outcomes that pass `test`.
    pub fn mass(&self, test: impl Fn(i64) -> bool) -> W {
        crate::weight::sum(
            self.outcomes().filter(|(value, _)| test(*value)).map(|(_, weight)| weight),
        )
    }

    /// The form that reports take.
    pub fn to_odds(&self, label: String) -> Odds {
        Odds::new(label, self.values.clone(), W::publish(self.weights.clone()))
    }
}

/// Looks at a few outcomes only, since dice are hashed often and can be large.
impl<W: Weight> Hash for Die<W> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let outcomes = self.values.len();
        state.write_usize(outcomes);
        for at in (0..outcomes).rev().step_by(outcomes / 8 + 1) {
            state.write_i64(self.values[at]);
            state.write_u64(self.weights[at].fingerprint());
        }
    }
}
