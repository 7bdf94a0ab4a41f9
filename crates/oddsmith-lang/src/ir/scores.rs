//! The values that a function only adds into its result, such as a score.
//!
//! They move the mean of every option alike, so they needn't be part of a player's situation.

use rustc_hash::FxHashMap;

use super::{Address, Instruction, Register, Routine};
use crate::ops::{Arithmetic, Kind, Operation, Value, chance};
use crate::outcome::Field;

/// How a value counts towards the result, whichever way a run goes on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Worth {
    pub(crate) factor: i64,
    /// The field of the result that it is added to.
    pub(crate) field: Option<Field>,
}

#[derive(Clone, Default, PartialEq)]
struct Worths {
    /// Whether a result can follow.
    returns: bool,
    /// Each register that isn't worth 0: its worth, or `None` if it has any other bearing on the run.
    of: FxHashMap<Register, Option<Worth>>,
}

/// For each instruction, the registers that hold scores on reaching it. `constant` gives the values
/// of those that are the same in every run.
pub(crate) fn scores<'a>(
    routine: &Routine,
    constant: impl Fn(Register) -> Option<&'a Value>,
) -> Vec<Vec<(Register, Worth)>> {
    let mut all = vec![Worths::default(); routine.code.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (at, instruction) in routine.code.iter().enumerate().rev() {
            let mut worths = all[at].clone();
            if let Instruction::Return(Some(result)) = instruction {
                worths = Worths { returns: true, ..Worths::default() };
                worths.of.insert(*result, Some(Worth { factor: 1, field: None }));
            }
            for (next, writes) in instruction.edges(at as Address) {
                let mut before = all[next as usize].clone();
                let result = writes.first().map_or(Some(Worth::default()), |it| before.get(*it));
                writes.iter().for_each(|it| _ = before.of.remove(it));
                for (index, register) in instruction.reads().into_iter().enumerate() {
                    let worth = result.and_then(|it| of_operand(instruction, index, it, &constant));
                    let sum = before.get(register).zip(worth).and_then(|(sum, it)| sum.plus(it));
                    before.of.insert(register, sum);
                }
                before.of.retain(|it, worth| {
                    constant(*it).is_none() && *worth != Some(Worth::default())
                });
                worths.join(before);
            }
            changed |= worths != all[at];
            all[at] = worths;
        }
    }
    let scores = |(at, worths): (Address, &Worths)| {
        let live = routine.liveness().live(at).ones().map(|it| it as Register);
        live.filter(|it| constant(*it).is_none())
            .filter_map(|it| Some((it, worths.get(it)?)))
            .collect()
    };
    (0..).zip(&all).map(scores).collect()
}

impl Worths {
    fn get(&self, register: Register) -> Option<Worth> {
        self.of.get(&register).copied().unwrap_or(Some(Worth::default()))
    }

    /// Keeps what holds whichever of two ways a run takes. One that has no result says only what
    /// steers it, as the run is then a mistake whatever its score.
    fn join(&mut self, mut other: Self) {
        if other.returns && !self.returns {
            std::mem::swap(self, &mut other);
        }
        for register in Vec::from_iter(self.of.keys().chain(other.of.keys()).copied()) {
            let worth = other.get(register);
            if worth != self.get(register) && (other.returns || worth.is_none()) {
                self.of.insert(register, None);
            }
        }
    }
}

/// The worth of the operand with this `index`, where what the instruction writes has that of `result`.
fn of_operand<'a>(
    instruction: &Instruction,
    index: usize,
    result: Worth,
    constant: impl Fn(Register) -> Option<&'a Value>,
) -> Option<Worth> {
    let (operation, operands) = match instruction {
        Instruction::Copy { .. } => return Some(result),
        Instruction::Check(..) => return Some(Worth::default()),
        Instruction::Roll(rolls) if rolls[index].1 == Kind::Number => return Some(Worth::default()),
        Instruction::Apply { operation, operands, .. } => (operation, operands),
        _ => return None,
    };
    let factor = match (operation.arithmetic(), operation) {
        (Some(Arithmetic::Subtract), _) if index == 1 => -1,
        (Some(Arithmetic::Add | Arithmetic::Subtract), _) => 1,
        (Some(Arithmetic::Multiply), _)
            if let Some(Value::Number(it)) = constant(operands[1 - index]) =>
        {
            *it
        }
        (None, Operation::Record(fields)) if result.field.is_none() => {
            return Some(Worth { field: Some(fields[index]), ..result }.normal());
        }
        (None, _) if operation.is_named("-") => -1,
        (None, _) if operation.is_named(chance::ROLL.name) => 1,
        _ => return None,
    };
    Some(Worth { factor: result.factor.checked_mul(factor)?, ..result }.normal())
}

impl Worth {
    fn normal(self) -> Self {
        if self.factor == 0 { Self::default() } else { self }
    }

    fn plus(self, other: Self) -> Option<Self> {
        match (self.factor, other.factor) {
            (0, _) => Some(other),
            (_, 0) => Some(self),
            (left, right) => {
                let sum = Self { factor: left.checked_add(right)?, ..self };
                (self.field == other.field).then_some(sum.normal())
            }
        }
    }
}
