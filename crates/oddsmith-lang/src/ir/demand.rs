//! How much of each variable a function can tell apart.
//!
//! If all that is ever asked of `MOST` is whether it reaches 4, runs in which it is 4 and 9 can be
//! merged. So can runs whose lists differ only in an order that `[sort]` will undo.

use std::sync::Arc;

use oddsmith_dice::Order;
use oddsmith_dice::choice::Beyond;

use super::{Instruction, Register, Routine};
use crate::ops::{Arithmetic, Comparison, Kind, Operand, Operation, Reads, Test, Value};
use crate::outcome::FIRST_NUMBER;

/// After so many rounds, a bound that is still moving is taken to be going on for ever.
const PATIENT_ROUNDS: u32 = 4;

/// What matters of a register's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Demand {
    /// A number past either bound acts as that bound does.
    low: i64,
    pub(crate) high: i64,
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

    /// What it takes to be put to a test.
    fn against(Test(comparison, number): Test) -> Self {
        if number < FIRST_NUMBER {
            return Self::ANY_ORDER;
        }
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

    /// Whether it takes some numbers for others.
    pub(crate) fn is_bounded(self) -> bool {
        self.low <= self.high && (self.low, self.high) != (i64::MIN, i64::MAX)
    }

    /// Whether all that matters of a number is its sign.
    pub(crate) fn is_truth(self) -> bool {
        self.low >= Self::TRUTH.low && self.high <= Self::TRUTH.high
    }

    /// Whether it takes some values of this `kind` for others.
    pub(crate) fn simplifies(self, kind: Kind) -> bool {
        match kind {
            Kind::Number => self.is_bounded(),
            _ => !matches!(self.members, Members::None | Members::First(usize::MAX)),
        }
    }

    /// The side on which a `number` stands for others too, if it does.
    pub(crate) fn beyond(self, number: i64) -> Option<Beyond> {
        let side = if number == self.high { Beyond::More } else { Beyond::Less };
        (self.is_bounded() && [self.low, self.high].contains(&number)).then_some(side)
    }

    /// The words for a value that stands for others too, or `None` if there are none.
    pub(crate) fn qualify(self, value: &Value) -> Option<&'static str> {
        match (value, self.members) {
            (Value::Number(number), _) => Some(match self.beyond(*number) {
                Some(Beyond::More) => " or more",
                Some(Beyond::Less) => " or less",
                None => "",
            }),
            (_, Members::None | Members::First(usize::MAX)) => Some(""),
            (_, Members::Best(usize::MAX)) => Some(" in some order"),
            (_, Members::First(_) | Members::Best(_)) => None,
        }
    }

    /// Replaces a value with the one that stands for all those that act alike. What may be a code stays.
    #[inline]
    pub(crate) fn simplify(self, value: &mut Value, order: Order) {
        match (value, self.members) {
            (Value::Number(number), _) => *number = self.clamp(*number),
            (Value::Sequence(members), Members::First(count)) if members.len() > count => {
                Arc::make_mut(members).truncate(count);
            }
            (Value::Sequence(members), Members::Best(count))
                if count == usize::MAX || members.iter().all(|member| *member >= FIRST_NUMBER) =>
            {
                if members.len() <= count && members.is_sorted_by(|a, b| is_in_order(a, b, order)) {
                    return;
                }
                let members = Arc::make_mut(members);
                order.sort(members);
                members.truncate(count);
            }
            _ => {}
        }
    }

    /// The same for a number.
    #[inline]
    pub(crate) fn clamp(self, number: i64) -> i64 {
        let is_bounded = number >= FIRST_NUMBER && self.low <= self.high;
        if is_bounded { number.clamp(self.low, self.high) } else { number }
    }
}

fn is_in_order(first: &i64, second: &i64, order: Order) -> bool {
    if order == Order::HighestFirst { first >= second } else { first <= second }
}

/// The demand on each register, worked backwards from the result until nothing changes.
/// `constant` gives the values of those registers that are the same in every run.
pub(crate) fn demands<'a>(
    routine: &Routine,
    constant: impl Fn(Register) -> Option<&'a Value>,
) -> Vec<Demand> {
    let mut demands = vec![Demand::NOTHING; routine.constants.len()];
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
fn on_operand<'a>(
    instruction: &Instruction,
    index: usize,
    demands: &[Demand],
    constant: impl Fn(Register) -> Option<&'a Value>,
) -> Demand {
    match instruction {
        Instruction::Copy { to, .. } => demands[*to as usize],
        Instruction::Check(..) | Instruction::Roll(_) => Demand::NOTHING,
        Instruction::Apply { operation, operands, to } => {
            let other = if operands.len() == 2 { constant(operands[1 - index]) } else { None };
            by_operation(operation, Operand { index, other }, demands[*to as usize])
        }
        Instruction::Choose(choice)
            if let Some(mention) = index.checked_sub(choice.operands().count())
                && mention < choice.mentions.len() =>
        {
            Demand::NOTHING
        }
        Instruction::Unless { .. } => Demand::TRUTH,
        Instruction::Return(_) => Demand::ANY_ORDER,
        Instruction::Call(site) if let Some(inlined) = &site.inlined => {
            // The body reads its free variables for itself.
            let Some(parameter) = inlined.parameters.get(index) else { return Demand::NOTHING };
            match site.kinds[index] {
                None | Some(Kind::Sequence) => demands[*parameter as usize],
                Some(Kind::Number | Kind::Dice) => demands[*parameter as usize].and(Demand::SUM),
            }
        }
        // To need everything is never wrong.
        _ => Demand::EVERYTHING,
    }
}

/// What an operation needs of an operand, to meet the demand on its `result`.
fn by_operation(operation: &Operation, operand: Operand, result: Demand) -> Demand {
    let passed_on = Demand::between(result.low, result.high);
    let of_members = |members| Demand { members, ..Demand::EVERYTHING };
    match (operation.arithmetic(), operand.other) {
        (Some(Arithmetic::Compare(how)), Some(&Value::Number(number))) => {
            Demand::against(how.test(operand, number))
        }
        (Some(Arithmetic::Add), Some(&Value::Number(addend @ FIRST_NUMBER..))) => {
            result.before_adding(addend)
        }
        (Some(Arithmetic::Highest | Arithmetic::Lowest), _) => passed_on,
        // Beside the empty die, `|` gives back its other side.
        (Some(Arithmetic::Or), _) => passed_on.and(Demand::TRUTH),
        _ => match (operation.reads(operand), result.members) {
            (Reads::Truth, _) => Demand::TRUTH,
            (Reads::Statistic(ref statistic), _) if let Some(positions) = statistic.positions() => {
                let last = positions.iter().fold(0, |last, position| last.max(*position));
                of_members(Members::First(last.try_into().unwrap_or(usize::MAX)))
            }
            (Reads::Spliced, members) => of_members(members),
            (Reads::Sorted, Members::First(count)) => of_members(Members::Best(count)),
            (Reads::Total | Reads::Length | Reads::Statistic(_), _)
            | (Reads::Sorted | Reads::Members, _) => Demand::ANY_ORDER,
            (Reads::Reversed | Reads::Field(_) | Reads::Whole, _) => Demand::EVERYTHING,
        },
    }
}
