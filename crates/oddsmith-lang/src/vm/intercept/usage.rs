//! What each operation needs of a hidden roll.

use std::sync::Arc;

use oddsmith_dice::Pattern;

use crate::builtin::Builtin;
use crate::making::Scoring;
use crate::operator::{Binary, Comparison, Operation, Test};
use crate::value::Value;
use crate::vm::{Hidden, Hiding, Statistic};

/// A hidden roll as an operand.
#[derive(Clone, Copy)]
pub(super) struct Roll {
    unknown: u8,
    reversed: bool,
    pub(super) size: i64,
}

impl Roll {
    pub(super) fn of<P>(value: &Value<P>, hiding: &Hiding) -> Option<Self> {
        let Value::Hidden(
            Hidden::Roll { unknown, reversed } | Hidden::Summed { unknown, reversed, .. },
        ) = *value
        else {
            return None;
        };
        Some(Self { unknown, reversed, size: hiding.sizes[usize::from(unknown)] })
    }

    /// The position in the roll as it was sorted, if there is a die there.
    fn position(self, position: i64) -> Option<i64> {
        (1..=self.size)
            .contains(&position)
            .then(|| if self.reversed { self.size + 1 - position } else { position })
    }

    fn reads<P>(self, statistic: Statistic) -> Use<P> {
        Use::Reads(self.unknown, statistic)
    }

    pub(super) fn picks<P>(self, positions: &[i64]) -> Use<P> {
        let mut valid = positions.iter().filter_map(|position| self.position(*position));
        match (valid.next(), valid.next()) {
            (None, _) => Use::Gives(Value::Number(0)),
            (Some(position), None) => self.reads(Statistic::Position(position)),
            (Some(first), Some(second)) => self.reads(Statistic::Positions(Arc::new(
                [first, second].into_iter().chain(valid).collect(),
            ))),
        }
    }

    fn facing<P>(self, reversed: bool) -> Use<P> {
        Use::Gives(Value::Hidden(Hidden::Roll { unknown: self.unknown, reversed }))
    }
}

/// What an instruction does with a hidden roll.
pub(super) enum Use<P> {
    Gives(Value<P>),
    Reads(u8, Statistic),
    /// It treats the roll as its total.
    Sums,
    Whole,
}

/// What an operation does with the hidden rolls among its operands, of which these are the ends.
pub(super) fn usage<P>(
    operation: Operation,
    first: &Value<P>,
    last: &Value<P>,
    hiding: &Hiding,
) -> Use<P> {
    use Value::{Dice, Number};
    let count = |roll: Roll, test| roll.reads(Statistic::Count(Scoring::test(test)));
    let pattern = |roll: Roll, pattern| roll.reads(Statistic::Pattern(pattern));
    // For operations with a roll on just one side: that roll, the other side, and whether it is first.
    let (roll, other, leads) = match (Roll::of(first, hiding), Roll::of(last, hiding)) {
        (Some(roll), _) => (roll, last, true),
        (None, Some(roll)) => (roll, first, false),
        (None, None) => return Use::Sums,
    };
    match (operation, other, leads) {
        (Operation::Length, ..) => Use::Gives(Number(roll.size)),
        (Operation::Select, _, false) => {
            other.members().map_or(Use::Whole, |positions| roll.picks(positions))
        }
        (Operation::Binary(Binary::Compare(how)), Number(n), true) => count(roll, Test(how, *n)),
        (Operation::Binary(Binary::Compare(how)), Number(n), false) => {
            count(roll, Test(how.flipped(), *n))
        }
        (Operation::Binary(Binary::Compare(_)), Dice(_), _) => Use::Sums,
        (Operation::Binary(Binary::Add), Number(0), _)
        | (Operation::Binary(Binary::Multiply), Number(1), _) => roll.reads(Statistic::Total),
        (Operation::Builtin(Builtin::Count), ..) => match other.members() {
            Some([face]) => count(roll, Test(Comparison::Equal, *face)),
            Some(faces) => roll.reads(Statistic::Count(Scoring::members(faces))),
            None => Use::Whole,
        },
        (Operation::Builtin(Builtin::Contains), Number(face), true) => {
            pattern(roll, Pattern::Contains(*face))
        }
        (Operation::Builtin(Builtin::SetsOf), Number(size), false) => {
            pattern(roll, Pattern::SetsOf(*size))
        }
        (Operation::Builtin(Builtin::LargestSet), ..) => pattern(roll, Pattern::LargestSet),
        (Operation::Builtin(Builtin::LongestStraight), ..) => {
            pattern(roll, Pattern::LongestStraight)
        }
        (Operation::Builtin(Builtin::Sort), ..) => roll.facing(false),
        (Operation::Builtin(Builtin::Reverse), ..) if roll.size == 0 => Use::Gives(Number(0)),
        (Operation::Builtin(Builtin::Reverse), ..) => roll.facing(!roll.reversed),
        (Operation::Dice, Value::Hidden(_), _) | (Operation::Dice, _, false) => Use::Whole,
        (Operation::Select | Operation::Binary(Binary::Compare(_)), ..) => Use::Whole,
        (Operation::Builtin(builtin), ..) if !builtin.adds_up_sequences() => Use::Whole,
        _ => Use::Sums,
    }
}
