//! Distributions, pools, random streams and simulation kernels.

mod blocks;
mod budget;
pub mod choice;
mod die;
mod estimate;
mod fraction;
mod histogram;
mod meter;
mod odds;
pub mod one_roll;
pub mod origin;
mod outcome;
pub mod play;
mod pool;
pub mod quantity;
mod step_budget;
pub mod story;
mod stream;
pub mod text;
mod weight;

pub use blocks::{on_deep_stack, run_blocks};
pub use budget::{Budget, Stop, Unlimited};
pub use die::{Die, Mixture};
pub use estimate::Interval;
pub use meter::{DiceError, MOST_OUTCOMES, MOST_SORTED_DICE, Meter, admit_bits};
pub use odds::{Chance, Chances, Event, Odds, Summary};
pub use outcome::{Name, Outcome};
pub use pool::{
    Cursor, Deal, Handful, Keep, Left, Order, Pattern, Pool, Progress, Ranks, Rolls, Shown, Sweep,
};
pub use step_budget::StepBudget;
pub use stream::{FairDie, Stream};
pub use weight::{Weight, Weights, sum as sum_of};

/// The exact [`Weight`]: a whole number of ways, of any size.
pub type Ways = dashu_int::UBig;

/// An exact ratio. It isn't kept in lowest terms, because finding those is the costly part.
pub type Fraction = dashu_ratio::Relaxed;

/// An exact number in lowest terms, so that equal ones are the same.
pub type Rational = dashu_ratio::RBig;
