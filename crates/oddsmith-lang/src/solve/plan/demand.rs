//! How much of each variable a function can tell apart.
//!
//! If all that is ever asked of `MOST` is whether it reaches 4, runs in which it is 4 and 9 can be
//! merged. So can runs whose lists differ only in an order that `[sort]` will undo.

use std::sync::Arc;

use oddsmith_dice::Order;

use crate::builtin::Builtin;
use crate::ir::{Instruction, Register, Routine};
use crate::operator::{Binary, Comparison, Operation};
use crate::syntax::Kind;
use crate::value::Value;

/// After so many rounds, a bound that is still moving is taken to be going on for ever.
const PATIENT_ROUNDS: u32 = 4;

/// What matters of a register's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Demand {
    /// A number past either bound acts as that bound does.
    low: i64,
    pub(super) high: i64,
    members: Members,
}

/// What matters of a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Members {
    None,
    /// So many from the start.
    First(usize),
    /// So many from the start, once they are sorted.
    Best(usize),
}

impl Demand {
    const NOTHING: Self = Self { low: i64::MAX, high: i64::MIN, members: Members::None };
    const EVERYTHING: Self =
        Self { low: i64::MIN, high: i64::MAX, members: Members::First(usize::MAX) };
    const ANY_ORDER: Self = Self::between(i64::MIN, i64::MAX);
    /// Every member of a sequence, and nothing of a number.
    const SUM: Self = Self::between(i64::MAX, i64::MIN);
    const TRUTH: Self = Self::between(-1, 1);

    const fn between(low: i64, high: i64) -> Self {
        Self { low, high, members: Members::Best(usize::MAX) }
    }

    /// What it takes to be compared with `number`.
    fn against(comparison: Comparison, number: i64) -> Self {
        let (below, above) = (number.saturating_sub(1), number.saturating_add(1));
        match comparison {
            Comparison::Less | Comparison::AtLeast => Self::between(below, number),
            Comparison::Greater | Comparison::AtMost => Self::between(number, above),
            Comparison::Equal | Comparison::Unequal => Self::between(below, above),
        }
    }

    /// What it takes to meet this once `addend` is added.
    fn before_adding(self, addend: i64) -> Self {
        let shift = |bound: i64| {
            if matches!(bound, i64::MIN | i64::MAX) { bound } else { bound.saturating_sub(addend) }
        };
        Self::between(shift(self.low), shift(self.high))
    }

    fn and(self, other: Self) -> Self {
        let members = match (self.members, other.members) {
            (Members::None, members) | (members, Members::None) => members,
            (Members::First(left), Members::First(right)) => Members::First(left.max(right)),
            (Members::Best(left), Members::Best(right)) => Members::Best(left.max(right)),
            _ => Members::First(usize::MAX),
        };
        Self { low: self.low.min(other.low), high: self.high.max(other.high), members }
    }

    /// Replaces a value with the one that stands for all those that act alike.
    #[inline]
    pub(super) fn simplify<P>(self, value: &mut Value<P>, order: Order) {
        match (value, self.members) {
            (Value::Number(number), _) if self.low <= self.high => {
                *number = self.low.max(*number).min(self.high)
            }
            (Value::Sequence(members), Members::First(count)) if members.len() > count => {
                Arc::make_mut(members).truncate(count);
            }
            (Value::Sequence(members), Members::Best(count)) => {
                let members = Arc::make_mut(members);
                order.sort(members);
                members.truncate(count);
            }
            _ => {}
        }
    }
}

/// The demand on each register, worked backwards from the result until nothing changes.
/// `constant` gives the values of those registers that are the same in every run.
pub(super) fn demands<'a, P: 'a>(
    routine: &Routine,
    constant: impl Fn(Register) -> Option<&'a Value<P>>,
) -> Vec<Demand> {
    let mut demands = vec![Demand::NOTHING; routine.registers.len()];
    for round in 0.. {
        let before = demands.clone();
        for instruction in routine.code.iter().rev() {
            // A call that turns out to expand adds up its result.
            if let Instruction::Call(site) = instruction {
                demands[site.to as usize] = demands[site.to as usize].and(Demand::SUM);
            }
            for (index, register) in instruction.reads().into_iter().enumerate() {
                let demand = on_operand(instruction, index, &demands, &constant);
                demands[register as usize] = demands[register as usize].and(demand);
            }
        }
        if demands == before {
            break;
        }
        for (demand, before) in demands.iter_mut().zip(before).filter(|_| round >= PATIENT_ROUNDS) {
            demand.low = if demand.low < before.low { i64::MIN } else { demand.low };
            demand.high = if demand.high > before.high { i64::MAX } else { demand.high };
        }
    }
    demands
}

/// What an instruction needs of the operand with this `index` among those that it reads.
fn on_operand<'a, P: 'a>(
    instruction: &Instruction,
    index: usize,
    demands: &[Demand],
    constant: impl Fn(Register) -> Option<&'a Value<P>>,
) -> Demand {
    let (operation, operands, result) = match instruction {
        Instruction::Copy { to, .. } => return demands[*to as usize],
        Instruction::Check(..) => return Demand::NOTHING,
        Instruction::Unless(..) => return Demand::TRUTH,
        Instruction::Return(_) => return Demand::ANY_ORDER,
        Instruction::Sequence { to, items }
            if items.iter().all(|item| item.parts().count() == 1) =>
        {
            return Demand { members: demands[*to as usize].members, ..Demand::EVERYTHING };
        }
        Instruction::Call(site) if let Some(parameters) = &site.inlined => {
            return match parameters.get(index).map(|parameter| demands[*parameter as usize]) {
                // A helper reads the variables that it inherits for itself.
                None => Demand::NOTHING,
                Some(demand) if matches!(site.kinds[index], Kind::Any | Kind::Sequence) => demand,
                Some(demand) => demand.and(Demand::SUM),
            };
        }
        _ => match instruction.operation() {
            Some((operation, operands, to)) => (operation, operands, demands[to as usize]),
            None => return Demand::EVERYTHING,
        },
    };
    let other = constant(operands[operands.len() - 1 - index]);
    match (operation, other, index) {
        (Operation::Binary(Binary::Compare(how)), Some(Value::Number(number)), 0) => {
            Demand::against(how, *number)
        }
        (Operation::Binary(Binary::Compare(how)), Some(Value::Number(number)), _) => {
            Demand::against(how.flipped(), *number)
        }
        (Operation::Binary(Binary::Add), Some(Value::Number(addend)), _) => {
            result.before_adding(*addend)
        }
        (Operation::Not | Operation::Binary(Binary::And), ..) => Demand::TRUTH,
        // Beside the empty die, `|` gives back its other side.
        (Operation::Binary(Binary::Or), ..) | (Operation::Builtin(Builtin::Extreme(_)), ..) => {
            let passed_on = Demand::between(result.low, result.high);
            if operation == Operation::Binary(Binary::Or) {
                passed_on.and(Demand::TRUTH)
            } else {
                passed_on
            }
        }
        (Operation::Select, Some(positions), 1) if let Some(positions) = positions.members() => {
            let last = positions
                .iter()
                .max()
                .map_or(0, |last| usize::try_from(*last.max(&0)).unwrap_or(usize::MAX));
            Demand { members: Members::First(last), ..Demand::EVERYTHING }
        }
        (Operation::Builtin(Builtin::Sort), ..) if let Members::First(count) = result.members => {
            Demand { members: Members::Best(count), ..Demand::EVERYTHING }
        }
        (Operation::Builtin(builtin), ..) if !builtin.ignores_order() => Demand::EVERYTHING,
        (Operation::Binary(Binary::Compare(_)) | Operation::Select, ..) => Demand::EVERYTHING,
        _ => Demand::ANY_ORDER,
    }
}
