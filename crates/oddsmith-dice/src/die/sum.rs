//! Sums of independent dice, as products of polynomials.

use std::borrow::Cow;
use std::ops::Range;

use super::Die;
use crate::{DiceError, Meter, Weight};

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
                let power = flat_power(base.len(), count, meter)?;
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

    /// Refuses a sum of `count` such dice that is surely too large. Gives the words in its weights.
    pub fn admit_sum(&self, count: u64, meter: &Meter) -> Result<u64, DiceError> {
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
        _ if left.len() >= right.len() => W::convolve(left, right, meter)?,
        _ => W::convolve(right, left, meter)?,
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
    terms.len() >= RUNNING_SUMS_FROM && terms.iter().all(|term| *term == terms[0])
}

/// A power of the polynomial of a fair die, up to a constant factor.
fn flat_power<W: Weight>(faces: usize, exponent: u64, meter: &Meter) -> Result<Vec<W>, DiceError> {
    // Two buffers take turns, as fresh memory costs more than the sums do.
    let buffer = || Vec::with_capacity(exponent as usize * (faces - 1) + 1);
    let (mut power, mut spare) = (buffer(), buffer());
    power.push(W::of(1));
    for done in 1..=exponent {
        (power, spare) = (running_sums(&power, faces, spare, meter)?, power);
        // Sixteen dice of up to 10^7 faces can't overflow floating point.
        if done % 16 == 0 {
            W::normalise(&mut power);
        }
        meter.budget().progress(done.pow(2), exponent.pow(2));
    }
    Ok(power)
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
        for (at, sum) in sums[start..start + width].iter_mut().enumerate() {
            block.get(at).inspect(|term| head.add(term));
            sum.add(&head);
        }
        for (sum, term) in
            sums[start + width..][..block.len() - 1].iter_mut().zip(&block[1..]).rev()
        {
            tail.add(term);
            sum.add(&tail);
        }
        meter.spend(width * head.words())?;
    }
    Ok(sums)
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
