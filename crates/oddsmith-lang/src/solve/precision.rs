//! The arithmetic that a program is worked out in.

use oddsmith_dice::{Ways, Weight};
use oddsmith_solve::{Quotient, Ratio};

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
    type Ratio = Quotient;
    type Sum = WholeSum;
}
