//! The arithmetic that a program is worked out in.

use oddsmith_dice::{Fraction, Ways, Weight};
use oddsmith_solve::Ratio;

use super::sum::{Sum, WholeSum};

pub(crate) trait Precision: Weight {
    type Ratio: Ratio<Weight = Self>;
    type Sum: Sum<Self>;
}

impl Precision for f64 {
    type Ratio = Self;
    type Sum = Self;
}

impl Precision for Ways {
    type Ratio = Fraction;
    type Sum = WholeSum;
}
