//! Sums of independent dice, as products of polynomials.

use std::borrow::Cow;
use std::ops::Range;

use super::Die;
use crate::{DiceError, Meter, Mixture, Weight};

/// A fair die with this many faces is quicker to add by running sums than term by term.
const RUNNING_SUMS_FROM: usize = 100;

impl<W: Weight> Die<W> {
    /// The sum of this die and `other`.
    pub fn plus(&self, other: &Self, meter: &Meter) -> Result<Self, DiceError> {
        let add = |left: i64, right: i64| left.checked_add(right).ok_or(DiceError::Overflow);
        let (left, right) = match (self.values(), other.values()) {
            ([], _) | (_, []) => return Ok(Self::empty()),
            (_, [shift]) => return self.map(|value| add(value, *shift)),
            ([shift], _) => return other.map(|value| add(value, *shift)),
            both => both,
        };
        let low = add(left[0], right[0])?;
        add(left[left.len() - 1], right[right.len() - 1])?;
        let stride = gcd(self.stride(), other.stride());
        let (left_span, right_span) = (self.span(stride), other.span(stride));
        // A vector step on a gap is some thirty times cheaper than a histogram's step on an outcome.
        if left_span.saturating_mul(right_span) / 32 > left.len() as u128 * right.len() as u128
            || left_span + right_span > 8 * crate::meter::MOST_OUTCOMES as u128
        {
            return self.combine(other, meter, add);
        }
        let span = meter
            .admit(left_span + right_span - 1, (self.total.words() + other.total.words()) as u64)?;
        let weights = multiply(&self.polynomial(stride), &other.polynomial(stride), meter)?;
        let runs = (self.runs(stride), other.runs(stride));
        if let ([_], [_]) = (&runs.0[..], &runs.1[..]) {
            return Ok(Self::from_polynomial(low, stride, weights, |_, _| true));
        }
        let possible = reachable(&runs.0, &runs.1, span, meter)?;
        Ok(Self::from_polynomial(low, stride, weights, |at, _| possible[at]))
    }

    /// The sum of as many dice as this one shows. `kind` gives their die, for counts of either sign.
    pub fn sum_of_as_many(
        &self,
        kind: &dyn Fn(i64) -> Result<Self, DiceError>,
        meter: &Meter,
    ) -> Result<Self, DiceError> {
        let (all, mut mixture) = (Vec::from_iter(self.outcomes()), Mixture::default());
        let (negative, others) = all.split_at(self.values.partition_point(|count| *count < 0));
        for (counts, sign) in [(others.to_vec(), 1), (negative.iter().rev().copied().collect(), -1)]
        {
            let Some((most, _)) = counts.last() else { continue };
            let (die, mut sum, mut summed) = (kind(sign)?, Self::certain(0), 0);
            die.admit_sum(most.unsigned_abs(), meter)?;
            // Each sum builds on the one before.
            for (done, (count, weight)) in (1..).zip(&counts) {
                sum = sum.plus(&die.sum_of(count.unsigned_abs() - summed, meter)?, meter)?;
                summed = count.unsigned_abs();
                mixture.add_die(&sum, weight)?;
                meter.spend(sum.words())?;
                if sum.words() > 100_000 {
                    meter.budget().progress(done * done, (counts.len() as u64).pow(2));
                }
            }
        }
        mixture.finish()
    }

    /// The sum of `count` such dice.
    pub fn sum_of(&self, count: u64, meter: &Meter) -> Result<Self, DiceError> {
        let (Some(&low), Some(&high)) = (self.values.first(), self.values.last()) else {
            return Ok(Self::empty());
        };
        let times = |value| {
            i64::try_from(i128::from(value) * i128::from(count)).or(Err(DiceError::Overflow))
        };
        let (lowest, _) = (times(low)?, times(high)?);
        if count == 0 || low == high {
            return Ok(Self::certain(lowest));
        }
        let faces = self.values.len();
        let words = self.admit_sum(count, meter)?;

        let stride = self.stride();
        if self.span(stride) <= 4 * faces as u128 {
            meter.admit(u128::from(count) * (self.span(stride) - 1) + 1, words)?;
            let base = self.polynomial(stride);
            if let Some(power) = W::power(&base, count, meter) {
                return Ok(Self::from_polynomial(lowest, stride, power?, |_, weight| {
                    *weight != W::default()
                }));
            }
            // Squaring costs the square of the width that doesn't underflow, which grows as √count.
            if is_long_and_flat(&base) && count < (faces as u64).pow(2) / 12 {
                let power = times_flat_power(&[W::of(1)], base.len(), count, meter)?;
                return Ok(Self::from_polynomial(lowest, stride, power, |_, _| true));
            }
        }
        let mut sum = self.clone();
        for bit in (0..count.ilog2()).rev() {
            sum = sum.plus(&sum, meter)?;
            if count >> bit & 1 == 1 {
                sum = sum.plus(self, meter)?;
            }
        }
        Ok(sum)
    }

    /// The sum of this die and `count` of the `other`.
    pub fn plus_sum_of(&self, other: &Self, count: u64, meter: &Meter) -> Result<Self, DiceError> {
        if !self.gains_by_running_sums(other, count) {
            return self.plus(&other.sum_of(count, meter)?, meter);
        }
        let end = |own: Option<&i64>, each: Option<&i64>| {
            let sum = own
                .zip(each)
                .map(|(own, each)| i128::from(*own) + i128::from(*each) * i128::from(count));
            sum.and_then(|sum| i64::try_from(sum).ok()).ok_or(DiceError::Overflow)
        };
        let (low, high) = (
            end(self.values.first(), other.values.first())?,
            end(self.values.last(), other.values.last())?,
        );
        meter.admit(u128::from(high.abs_diff(low)) + 1, 1)?;
        let sums = times_flat_power(&self.weights, other.values.len(), count, meter)?;
        Ok(Self::from_polynomial(low, 1, sums, |_, _| true))
    }

    /// Whether it is quicker to add `count` of the `other` one by one than to add their sum. That
    /// takes a long die without gaps, and floating point, which has no fast product of polynomials.
    pub fn gains_by_running_sums(&self, other: &Self, count: u64) -> bool {
        const SHORTEST: usize = 4096;
        const FEWEST_FACES: usize = 24;
        let (faces, has_no_gaps) =
            (other.values.len(), |die: &Self| die.span(1) == die.values.len() as u128);
        self.values.len() >= SHORTEST
            && self.total.bits() == 0
            && faces >= FEWEST_FACES
            && count < (faces as u64).pow(2)
            && has_no_gaps(self)
            && has_no_gaps(other)
            && is_flat(&other.weights)
    }

    /// Refuses a sum of `count` such dice that is surely too large. Gives the words in its weights.
    pub(crate) fn admit_sum(&self, count: u64, meter: &Meter) -> Result<u64, DiceError> {
        let words = self.total.bits().saturating_mul(count) / 64 + 1;
        let steps = self.values.len().saturating_sub(1) as u128;
        meter.admit(u128::from(count) * steps + 1, words).map(|_| words)
    }

    /// The largest step that reaches every outcome from the lowest.
    fn stride(&self) -> u64 {
        let mut stride = 0;
        for pair in self.values.windows(2) {
            stride = gcd(stride, pair[1].abs_diff(pair[0]));
            if stride == 1 {
                break;
            }
        }
        stride
    }

    fn place(&self, value: i64, stride: u64) -> u64 {
        value.abs_diff(self.values[0]) / stride
    }

    /// The number of terms in its polynomial.
    fn span(&self, stride: u64) -> u128 {
        u128::from(self.place(self.values[self.values.len() - 1], stride)) + 1
    }

    fn polynomial(&self, stride: u64) -> Cow<'_, [W]> {
        let span = self.span(stride) as usize;
        if span == self.values.len() {
            return Cow::Borrowed(&self.weights);
        }
        let mut terms = vec![W::default(); span];
        for (value, weight) in self.outcomes() {
            terms[self.place(value, stride) as usize] = weight.clone();
        }
        Cow::Owned(terms)
    }

    fn from_polynomial(
        low: i64,
        stride: u64,
        mut terms: Vec<W>,
        possible: impl Fn(usize, &W) -> bool,
    ) -> Self {
        let places = (0..terms.len()).filter(|at| possible(*at, &terms[*at]));
        let mut values = Vec::with_capacity(terms.len());
        values.extend(places.map(|at| low.wrapping_add_unsigned(at as u64 * stride)));
        if values.len() < terms.len() {
            let mut places = 0..;
            terms.retain(|term| places.next().is_some_and(|at| possible(at, term)));
        }
        Self::from_columns(values, terms)
    }

    /// The stretches of its polynomial that have no gap.
    fn runs(&self, stride: u64) -> Vec<Range<usize>> {
        let run = |values: &[i64]| {
            let start = self.place(values[0], stride) as usize;
            start..start + values.len()
        };
        if self.span(stride) == self.values.len() as u128 {
            return vec![run(&self.values)];
        }
        self.values.chunk_by(|low, high| high.abs_diff(*low) == stride).map(run).collect()
    }
}

/// Which terms of a product are possible. Two runs add up to a run, so only its ends are marked.
fn reachable(
    left: &[Range<usize>],
    right: &[Range<usize>],
    span: usize,
    meter: &Meter,
) -> Result<Vec<bool>, DiceError> {
    let mut end_from = vec![0; span];
    for left in left {
        for right in right {
            let end = &mut end_from[left.start + right.start];
            *end = (*end).max(left.end + right.end - 1);
        }
        meter.spend(right.len())?;
    }
    let mut covered = 0;
    let possible = end_from.into_iter().enumerate().map(|(at, end)| {
        covered = covered.max(end);
        at < covered
    });
    Ok(possible.collect())
}

/// The product of two polynomials, up to a constant factor.
fn multiply<W: Weight>(left: &[W], right: &[W], meter: &Meter) -> Result<Vec<W>, DiceError> {
    let span = left.len() + right.len() - 1;
    let ((left_start, left), (right_start, right)) =
        (without_zero_tails(left), without_zero_tails(right));
    let mut product = match (left, right) {
        (terms, flat) | (flat, terms) if is_long_and_flat(flat) => {
            running_sums(terms, flat.len(), Vec::new(), meter)?
        }
        _ => crate::weight::product(left.into(), right, meter)?,
    };
    product.resize(span, W::default());
    product.rotate_right(left_start + right_start);
    Ok(product)
}

fn without_zero_tails<W: Weight>(terms: &[W]) -> (usize, &[W]) {
    let zero = W::default();
    let start = terms.iter().position(|term| *term != zero).unwrap_or(0);
    let last = terms.iter().rposition(|term| *term != zero).unwrap_or(0);
    (start, &terms[start..=last])
}

fn is_long_and_flat<W: Weight>(terms: &[W]) -> bool {
    terms.len() >= RUNNING_SUMS_FROM && is_flat(terms)
}

fn is_flat<W: Weight>(terms: &[W]) -> bool {
    terms.iter().all(|term| *term == terms[0])
}

/// A polynomial times a power of that of a fair die, up to a constant factor.
fn times_flat_power<W: Weight>(
    terms: &[W],
    faces: usize,
    exponent: u64,
    meter: &Meter,
) -> Result<Vec<W>, DiceError> {
    // Two buffers take turns, as fresh memory costs more than the sums do.
    let span = terms.len() + exponent as usize * (faces - 1);
    let (mut product, mut spare, mut skipped) =
        (Vec::with_capacity(span), Vec::with_capacity(span), 0);
    product.extend_from_slice(terms);
    for done in 1..=exponent {
        let (start, terms) = without_zero_tails(&product);
        (product, spare, skipped) =
            (running_sums(terms, faces, spare, meter)?, product, skipped + start);
        // Sixteen dice of up to 10^7 faces can't overflow floating point.
        if done % 16 == 0 {
            W::normalise(&mut product);
        }
        meter.budget().progress(done.pow(2), exponent.pow(2));
    }
    product.resize(span, W::default());
    product.rotate_right(skipped);
    Ok(product)
}

/// The sum of each `width` neighbouring terms, in linear time and without subtracting: cut the
/// terms into blocks of `width`, and every window is the end of one block and the start of the next.
/// `sums` only lends its memory.
fn running_sums<W: Weight>(
    terms: &[W],
    width: usize,
    mut sums: Vec<W>,
    meter: &Meter,
) -> Result<Vec<W>, DiceError> {
    sums.clear();
    sums.resize(terms.len() + width - 1, W::default());
    for (start, block) in (0..).step_by(width).zip(terms.chunks(width)) {
        let (mut head, mut tail) = (W::default(), W::default());
        let (own, next) = sums[start..].split_at_mut(width);
        let (own, beyond) = own.split_at_mut(block.len());
        let (mut heads, tails) =
            (own.iter_mut().zip(block), next[..block.len() - 1].iter_mut().zip(&block[1..]).rev());
        // Each sum waits for the one before it, so the two kinds are made side by side.
        for ((sum, term), (head_sum, head_term)) in tails.zip(heads.by_ref()) {
            tail.add(term);
            sum.clone_from(&tail);
            head.add(head_term);
            head_sum.add(&head);
        }
        head.add(&block[block.len() - 1]);
        heads.map(|(sum, _)| sum).chain(beyond).for_each(|sum| sum.add(&head));
        meter.spend(width * head.words())?;
    }
    Ok(sums)
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
