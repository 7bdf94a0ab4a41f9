//! Chances that can be added and divided whatever they are out of.

use oddsmith_dice::{DiceError, Fraction, Rational, Ways, Weight, admit_bits};

use crate::real::Real;

/// Floating-point sums that are this close are taken to be equal.
const TIE: f64 = 1e-12;

/// One weight over another. It is never negative, and its default is 0.
pub trait Ratio: Clone + Default + Send + Sync + 'static {
    /// What its terms are.
    type Weight: Weight;

    /// The same with a sign.
    type Real: Real;

    /// Whether nothing is ever rounded.
    const IS_EXACT: bool;

    /// `above / below`.
    fn new(above: &Self::Weight, below: &Self::Weight) -> Self;

    /// What is above, and what is below.
    fn terms(&self) -> (&Self::Weight, &Self::Weight);

    /// From a `number` that isn't negative.
    fn from_real(number: &Self::Real) -> Self;

    /// As a number that may be subtracted from.
    fn to_real(&self) -> Self::Real;

    /// Adds `other`.
    fn add(&mut self, other: &Self);

    /// Adds to a sum of so many terms that their rounding errors would add up.
    fn add_carefully(&mut self, other: &Self, _: &mut <Self::Weight as Weight>::Carry) {
        self.add(other);
    }

    /// The product.
    fn times(&self, other: &Self) -> Self;

    /// Whether it is larger, by more than rounding can explain.
    fn exceeds(&self, other: &Self) -> bool;

    /// Becomes the larger of the two.
    fn raise_to(&mut self, other: &Self) {
        if other.exceeds(self) {
            self.clone_from(other);
        }
    }

    /// Becomes the smaller of the two.
    fn lower_to(&mut self, other: &Self) {
        if self.exceeds(other) {
            self.clone_from(other);
        }
    }

    /// A whole number.
    #[inline]
    fn whole(count: u64) -> Self {
        Self::new(&Weight::of(count), &Weight::of(1))
    }

    /// The chance of what is certain.
    #[inline]
    fn one() -> Self {
        Self::whole(1)
    }

    /// The very value of a `chance` from 0 to 1, or the least there is in place of 0.
    fn of(chance: f64) -> Self {
        const STEP: u64 = 1 << 10;
        let (mut digits, mut ratio) = (chance.max(f64::MIN_POSITIVE), Self::one());
        let smaller = Self::new(&Weight::of(1), &Weight::of(STEP));
        while digits < 1.0 {
            (digits, ratio) = (digits * STEP as f64, ratio.times(&smaller));
        }
        let digits = Weight::of((digits * (1u64 << 53) as f64) as u64);
        ratio.times(&Self::new(&digits, &Weight::of(1 << 53))).reduced()
    }

    /// Its value, near enough for a message or a threshold.
    #[inline]
    fn to_f64(&self) -> f64 {
        let (above, below) = self.terms();
        above.share_of(below)
    }

    /// In lowest terms.
    #[inline]
    fn reduced(&self) -> Self {
        let (above, below) = self.terms();
        let (below, above) = Weight::common_factors(above, below);
        Self::new(&above, &below)
    }

    /// Adds `left × right`.
    #[inline]
    fn add_product(&mut self, left: &Self, right: &Self) {
        self.add(&left.times(right));
    }

    /// The product with a weight.
    #[inline]
    fn times_whole(&self, weight: &Self::Weight) -> Self {
        let (above, below) = self.terms();
        Self::new(&above.times(weight), below)
    }

    /// 1 over it, unless that is too large for floating point.
    fn inverse(&self) -> Result<Self, DiceError> {
        let (above, below) = self.terms();
        if above.vanishes_in(below) {
            return Err(DiceError::Underflow);
        }
        Ok(Self::new(below, above).reduced())
    }

    /// The sum of `ratios`, unless there are none.
    fn sum<'a>(mut ratios: impl Iterator<Item = &'a Self>) -> Option<Self> {
        let (mut sum, mut carry) = (ratios.next()?.clone(), Default::default());
        ratios.for_each(|ratio| sum.add_carefully(ratio, &mut carry));
        Some(sum)
    }

    /// Roughly what a sum costs, unless it has grown too long to go on with.
    #[inline]
    fn cost(&self) -> Result<usize, DiceError> {
        let (_, below) = self.terms();
        admit_bits(below.bits()).map(|()| 1 + below.bits() as usize / 4)
    }

    /// Weights in the same proportions as the `ratios`.
    fn in_common<'a>(
        ratios: impl Iterator<Item = &'a Self> + Clone,
    ) -> Result<impl Iterator<Item = Self::Weight>, DiceError> {
        let mut common = <Self::Weight>::of(1);
        for (_, below) in ratios.clone().map(Self::terms) {
            common = common.times(&Weight::common_factors(&common, below).0);
            admit_bits(common.bits())?;
        }
        let terms = ratios.map(Self::terms);
        Ok(terms.map(move |(above, below)| above.times(&Weight::common_factors(&common, below).1)))
    }
}

impl Ratio for f64 {
    type Weight = Self;
    type Real = Self;

    const IS_EXACT: bool = false;

    #[inline]
    fn new(above: &Self, below: &Self) -> Self {
        above / below
    }

    #[inline]
    fn terms(&self) -> (&Self, &Self) {
        (self, &1.0)
    }

    #[inline]
    fn from_real(number: &Self) -> Self {
        *number
    }

    #[inline]
    fn to_real(&self) -> Self {
        *self
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        *self += other;
    }

    #[inline]
    fn add_carefully(&mut self, other: &Self, carry: &mut Self) {
        Weight::add_carefully(self, other, carry);
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self * other
    }

    #[inline]
    fn exceeds(&self, other: &Self) -> bool {
        *self > other * (1.0 + TIE)
    }

    // Unlike `f64::max`, these are one instruction each.
    #[inline(always)]
    fn raise_to(&mut self, other: &Self) {
        *self = if *self > *other { *self } else { *other };
    }

    #[inline(always)]
    fn lower_to(&mut self, other: &Self) {
        *self = if *self < *other { *self } else { *other };
    }
}

impl Ratio for Fraction {
    type Weight = Ways;
    type Real = Rational;

    const IS_EXACT: bool = true;

    fn new(above: &Ways, below: &Ways) -> Self {
        Self::from_parts(above.clone().into(), below.clone())
    }

    fn terms(&self) -> (&Ways, &Ways) {
        (self.numerator().as_ubig().expect("it is never negative"), self.denominator())
    }

    fn from_real(number: &Rational) -> Self {
        number.clone().relax()
    }

    fn to_real(&self) -> Rational {
        self.clone().canonicalize()
    }

    /// Over the least common denominator. With `+` that would double in length at each sum.
    fn add(&mut self, other: &Self) {
        let (above, below) = std::mem::take(self).into_parts();
        *self = if below == *other.denominator() {
            Self::from_parts(above + other.numerator(), below)
        } else {
            let (growth, factor) = Ways::common_factors(&below, other.denominator());
            Self::from_parts(above * &growth + other.numerator() * factor, below * growth)
        };
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn exceeds(&self, other: &Self) -> bool {
        self > other
    }
}
