//! Distributions, pools, random streams and simulation kernels.

mod blocks;
mod budget;
mod estimate;
mod fraction;
mod odds;
pub mod one_roll;
mod stream;

pub use blocks::run_blocks;
pub use budget::{Budget, Stop, Unlimited};
pub use estimate::Interval;
pub use fraction::Fraction;
pub use odds::{Chance, Chances, Event, Odds, Summary, Weights};
pub use stream::Stream;
