//! Numbers with a sign, which an equilibrium can't do without.

use std::ops::Neg;

use oddsmith_dice::Rational;

/// In floating point, or a fraction. Its default is 0.
pub trait Real: Clone + Default + PartialOrd + Neg<Output = Self> {
    /// How large, beside the numbers that it came from, a difference may be and yet be only rounding.
    const ROUNDING: f64;

    /// The nearest to a `number`.
    fn of(number: &Rational) -> Self;

    /// The very value of a finite `number`.
    fn from_f64(number: f64) -> Self;

    /// The nearest in floating point.
    fn to_f64(&self) -> f64;

    /// Adds `other`.
    fn add(&mut self, other: &Self);

    /// The product.
    fn times(&self, other: &Self) -> Self;

    /// The quotient.
    fn over(&self, other: &Self) -> Self;

    /// 1.
    #[inline]
    fn one() -> Self {
        Self::from_f64(1.0)
    }

    /// The difference.
    #[inline]
    fn minus(&self, other: &Self) -> Self {
        let mut difference = -other.clone();
        difference.add(self);
        difference
    }

    /// Adds `left × right`.
    #[inline]
    fn add_product(&mut self, left: &Self, right: &Self) {
        self.add(&left.times(right));
    }
}

impl Real for f64 {
    const ROUNDING: f64 = 1e-12;

    fn of(number: &Rational) -> Self {
        number.to_f64().value()
    }

    #[inline]
    fn from_f64(number: f64) -> Self {
        number
    }

    #[inline]
    fn to_f64(&self) -> f64 {
        *self
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        *self += other;
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self * other
    }

    #[inline]
    fn over(&self, other: &Self) -> Self {
        self / other
    }
}

impl Real for Rational {
    const ROUNDING: f64 = 0.0;

    fn of(number: &Rational) -> Self {
        number.clone()
    }

    fn from_f64(number: f64) -> Self {
        number.try_into().expect("it is finite")
    }

    fn to_f64(&self) -> f64 {
        self.to_f64().value()
    }

    fn add(&mut self, other: &Self) {
        *self += other;
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn over(&self, other: &Self) -> Self {
        self / other
    }
}
