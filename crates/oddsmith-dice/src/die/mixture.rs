//! Building a die from weighted parts.

use crate::histogram::Histogram;
use crate::meter::admit_bits;
use crate::{DiceError, Die, Weight, weight};

/// Values and dice gathered by weight, some of which may be left out.
#[derive(Clone, Debug)]
pub struct Mixture<W: Weight> {
    histogram: Histogram<W>,
    /// What each weight so far was multiplied by, so that every die's total divides it.
    scale: W,
    /// The weight left out, if any part was.
    left_out: Option<W>,
}

impl<W: Weight> Default for Mixture<W> {
    fn default() -> Self {
        Self { histogram: Histogram::default(), scale: W::of(1), left_out: None }
    }
}

impl<W: Weight> From<Histogram<W>> for Mixture<W> {
    fn from(histogram: Histogram<W>) -> Self {
        Self { histogram, ..Self::default() }
    }
}

impl<W: Weight> Mixture<W> {
    /// Adds one value.
    #[inline]
    pub fn add(&mut self, value: i64, weight: &W) -> Result<(), DiceError> {
        self.histogram.add(value, &weight.times(&self.scale))
    }

    /// Spreads `weight` over a die's outcomes. The empty die is left out.
    pub fn add_die(&mut self, die: &Die<W>, weight: &W) -> Result<(), DiceError> {
        if die.is_empty() {
            self.leave_out(weight);
            return Ok(());
        }
        admit_bits(self.scale.bits().max(die.total().bits()))?;
        let factor = self.make_divisible_by(die.total()).times(weight);
        self.histogram.add_all(die.values(), die.weights(), &factor)
    }

    /// Notes a part that has no outcome.
    pub fn leave_out(&mut self, weight: &W) {
        self.left_out.get_or_insert_default().add(&weight.times(&self.scale));
    }

    /// Adds more parts of the same whole.
    pub fn merge(&mut self, other: &Self) -> Result<(), DiceError> {
        let factor = self.make_divisible_by(&other.scale);
        self.add_scaled(other, &factor)
    }

    /// Spreads `weight` over a whole mixture, including what that leaves out.
    pub fn add_mixture(&mut self, other: &Self, weight: &W) -> Result<(), DiceError> {
        let factor = self.make_divisible_by(&other.whole()).times(weight);
        self.add_scaled(other, &factor)
    }

    /// Adds one value, with the weight `above / below`.
    pub fn add_ratio(&mut self, value: i64, (above, below): (&W, &W)) -> Result<(), DiceError> {
        let factor = self.make_divisible_by(below).times(above);
        self.histogram.add(value, &factor)
    }

    /// Adds `other` times `above / below`, with `shift` added to each of its values.
    pub fn add_shifted(
        &mut self,
        other: &Self,
        shift: i64,
        (above, below): (&W, &W),
    ) -> Result<(), DiceError> {
        admit_bits(self.scale.bits())?;
        let factor = self.make_divisible_by(&other.scale.times(below)).times(above);
        self.histogram.add_shifted(&other.histogram, shift, &factor)
    }

    /// Each value, lowest first, with its weight as one number over another.
    pub fn ratios(&self) -> impl Iterator<Item = (i64, (&W, &W))> {
        self.histogram.entries().map(|(value, weight)| (value, (weight, &self.scale)))
    }

    /// Roughly how many machine words it takes up.
    pub fn words(&self) -> usize {
        self.histogram.size() * self.scale.words()
    }

    /// The share of the weight that was left out.
    pub fn share_left_out(&self) -> f64 {
        self.left_out.as_ref().map_or(0.0, |part| part.share_of(&self.whole()))
    }

    /// The share of the weight that wasn't, which keeps its accuracy where it is tiny.
    pub fn share_kept(&self) -> f64 {
        weight::sum(self.histogram.entries().map(|(_, weight)| weight)).share_of(&self.whole())
    }

    /// The share of the whole that a part with this `weight` has.
    pub fn share(&self, weight: &W) -> f64 {
        weight.times(&self.scale).share_of(&self.whole())
    }

    /// The die of everything that wasn't left out, scaled up to 100%.
    pub fn finish(self) -> Result<Die<W>, DiceError> {
        let (values, weights) = self.histogram.into_columns();
        match self.left_out {
            _ if values.len() == 1 => Ok(Die::certain(values[0])),
            Some(left_out)
                if !values.is_empty() && weight::sum(&weights).vanishes_in(&left_out) =>
            {
                Err(DiceError::Underflow)
            }
            _ => Ok(Die::from_columns(values, weights)),
        }
    }

    fn whole(&self) -> W {
        weight::sum(self.histogram.entries().map(|(_, weight)| weight).chain(&self.left_out))
    }

    fn add_scaled(&mut self, other: &Self, factor: &W) -> Result<(), DiceError> {
        if let Some(left_out) = &other.left_out {
            self.left_out.get_or_insert_default().add(&left_out.times(factor));
        }
        self.histogram.add_shifted(&other.histogram, 0, factor)
    }

    /// Scales everything up until `total` divides the scale, and returns the quotient.
    fn make_divisible_by(&mut self, total: &W) -> W {
        let (growth, quotient) = W::common_factors(&self.scale, total);
        if growth != W::of(1) {
            self.histogram.scale(&growth);
            self.scale = self.scale.times(&growth);
            self.left_out = self.left_out.take().map(|weight| weight.times(&growth));
        }
        quotient
    }
}
