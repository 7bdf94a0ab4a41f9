//! Chances that can be added and divided whatever they are out of.

use oddsmith_dice::{DiceError, Weight, admit_bits};

/// One weight over another. In floating point the one below is always 1.
#[derive(Clone)]
pub(super) struct Ratio<W: Weight> {
    above: W,
    below: W,
    carry: W::Carry,
}

impl<W: Weight> Ratio<W> {
    /// In lowest terms.
    pub(super) fn new(above: &W, below: &W) -> Self {
        let (below, above) = W::common_factors(above, below);
        Self::unreduced(above, below)
    }

    #[inline]
    fn unreduced(above: W, below: W) -> Self {
        Self { above, below, carry: W::Carry::default() }
    }

    pub(super) fn one() -> Self {
        Self::unreduced(W::of(1), W::of(1))
    }

    /// The very value of a `chance` from 0 to 1, or the least there is in place of 0.
    pub(super) fn of(chance: f64) -> Self {
        const STEP: u64 = 1 << 10;
        let (mut digits, mut ratio) = (chance.max(f64::MIN_POSITIVE), Self::one());
        let smaller = Self::new(&W::of(1), &W::of(STEP));
        while digits < 1.0 {
            (digits, ratio) = (digits * STEP as f64, ratio.times(&smaller));
        }
        ratio.times(&Self::new(&W::of((digits * (1u64 << 53) as f64) as u64), &W::of(1 << 53)))
    }

    pub(super) fn to_f64(&self) -> f64 {
        self.above.share_of(&self.below)
    }

    pub(super) fn reduced(&self) -> Self {
        Self::new(&self.above, &self.below)
    }

    #[inline]
    pub(super) fn add(&mut self, other: &Self) {
        if self.below == other.below {
            return self.above.add_carefully(&other.above, &mut self.carry);
        }
        let (growth, factor) = W::common_factors(&self.below, &other.below);
        (self.above, self.below) = (self.above.times(&growth), self.below.times(&growth));
        self.above.add_product(&other.above, &factor);
    }

    #[inline]
    pub(super) fn times(&self, other: &Self) -> Self {
        Self::unreduced(self.above.times(&other.above), self.below.times(&other.below))
    }

    #[inline]
    pub(super) fn times_whole(&self, weight: &W) -> Self {
        Self::unreduced(self.above.times(weight), self.below.clone())
    }

    pub(super) fn inverse(&self) -> Result<Self, DiceError> {
        if self.above.vanishes_in(&self.below) {
            return Err(DiceError::Underflow);
        }
        Ok(Self::new(&self.below, &self.above))
    }

    /// The sum of `ratios`, unless there are none.
    pub(super) fn sum<'a>(mut ratios: impl Iterator<Item = &'a Self>) -> Option<Self> {
        let mut sum = ratios.next()?.clone();
        ratios.for_each(|ratio| sum.add(ratio));
        Some(sum)
    }

    /// Roughly what a sum costs, unless it has grown too long to go on with.
    #[inline]
    pub(super) fn cost(&self) -> Result<usize, DiceError> {
        admit_bits(self.below.bits()).map(|()| 8 * self.below.words())
    }

    /// Weights in the same proportions as the `ratios`.
    pub(super) fn in_common(ratios: &[Self]) -> Result<impl Iterator<Item = W>, DiceError> {
        let mut below = W::of(1);
        for ratio in ratios {
            below = below.times(&W::common_factors(&below, &ratio.below).0);
            admit_bits(below.bits())?;
        }
        Ok(ratios.iter().map(move |it| it.above.times(&W::common_factors(&below, &it.below).1)))
    }
}
