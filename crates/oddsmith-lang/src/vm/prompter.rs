//! Answers that take so little that the machine needn't stop for them.

use super::Slot;
use crate::ir::{Address, Decision};
use crate::ops::{Context, Value};

/// It stands by the inner loop, and does what its caller would do if the machine stopped. Whatever it
/// declines, the machine does stop for.
pub(crate) trait Prompter {
    /// The total of so many fair dice, for a `roll` of just those.
    fn total(&mut self, _count: i64, _sides: i64) -> Option<i64> {
        None
    }

    /// Whether to go on from the head of a `while` that chance decides, which is `at` an address.
    fn starts_round(&mut self, _at: Address) -> bool {
        false
    }

    /// The option to take at a choice.
    fn option(&mut self, _: (Address, &Decision), _slots: &[Slot], _: &Context) -> Option<Value> {
        None
    }
}

/// It declines everything.
pub(super) struct Silent;

impl Prompter for Silent {}
