//! Carrying out an instruction that reads a symbol.
//!
//! Reading a roll gives a pending query. The frame pauses to ask it when its value is first needed,
//! or at once in a loop, so that a pass over the roll asks in the order in which it reads.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use oddsmith_dice::Pattern;
use smallvec::SmallVec;

use super::{Halt, Pause, Stepped, SymbolicFrame};
use crate::diagnostic::Obstacle;
use crate::ir::{Address, Instruction, Loop, Register};
use crate::ops::{Operand, Operation, Passing, Reads, Score, Statistic, Value, chance};
use crate::solve::plan::symbols::{HiddenRoll, Query, QueryId, Symbol};
use crate::vm::{Exit, Machine, Slot, passing};

impl SymbolicFrame<'_> {
    pub(super) fn step(&mut self, machine: &mut Machine, at: Address) -> Stepped {
        let routine = self.frame.routine;
        let instruction = &routine.code[at as usize];
        if instruction.always_yields() {
            return self.interrupt(at);
        }
        if self.add_to_pending(instruction).is_some()
            || self.is_idle(instruction, at)
            || self.combine_unknowns(machine, at)?
        {
            return Ok(Continue(at + 1));
        }
        let reads = instruction.reads();
        for register in &reads {
            if let Some(Symbol::Pending(query, _)) = self.symbol(*register) {
                return Ok(Break(Pause::Query(query, at)));
            }
        }
        match *instruction {
            Instruction::Apply { ref operation, to, .. } => {
                self.apply(machine, at, operation, &reads, to)
            }
            Instruction::EnterRange(..) | Instruction::Return(_) => {
                self.with_totals(machine, at, &reads)
            }
            Instruction::EnterSequence(lap, exit) => {
                self.frame[lap.counter].set(0);
                self.next_lap(lap, at + 1, exit)
            }
            Instruction::Next(lap, body) => self.next_lap(lap, body, at + 1),
            Instruction::Call(ref site) => {
                let is_whole =
                    |index: &usize| passing(&self.frame.slots, site, *index) == Passing::AsItIs;
                let summed = |register: &Register| {
                    !(0..reads.len()).filter(is_whole).any(|index| reads[index] == *register)
                };
                let summed: Vec<_> = reads.iter().copied().filter(summed).collect();
                self.with_totals(machine, at, &summed)
            }
            // Enumeration is never wrong.
            _ => self.needs_whole_roll(at),
        }
    }

    /// What is left of a deck needn't be known if nothing will look at it.
    fn is_idle(&self, instruction: &Instruction, at: Address) -> bool {
        let Instruction::Apply { operation, to, .. } = instruction else { return false };
        operation.is_named(chance::WITHOUT.name)
            && !self.frame.routine.liveness().live(at + 1).contains(*to as usize)
    }

    /// A count can be added to while it is pending, so `HITS: HITS + 1` doesn't run ahead of a pass.
    fn add_to_pending(&mut self, instruction: &Instruction) -> Option<()> {
        let (rule, pending, number, to) = instruction.addition(|it| self.symbol(it).is_some())?;
        let Symbol::Pending(query, added) = self.symbol(pending)? else { return None };
        let Statistic::Count(_) = self.symbols[query].statistic else { return None };
        let added = rule.of(added.into(), self.frame[number].as_number()?).ok()?.try_into().ok()?;
        self.frame[to] = self.symbols.slot(Symbol::Pending(query, added));
        Some(())
    }

    fn apply(
        &mut self,
        machine: &mut Machine,
        at: Address,
        operation: &Operation,
        operands: &[Register],
        to: Register,
    ) -> Stepped {
        let reads = (0..operands.len()).filter_map(|index| {
            let other =
                if operands.len() == 2 { self.frame[operands[1 - index]].value() } else { None };
            Some((self.roll(operands[index])?, operation.reads(Operand { index, other })))
        });
        let mut reads = reads.filter(|(_, reads)| !matches!(reads, Reads::Total | Reads::Truth));
        let Some((roll, reads)) = reads.next() else {
            return self.with_totals(machine, at, operands);
        };
        let mut facing =
            |reversed| self.symbols.slot(Symbol::Roll(HiddenRoll { reversed, ..roll }));
        self.frame[to] = match reads {
            Reads::Statistic(statistic) => return self.read(roll, statistic, to, at + 1, at),
            Reads::Length => Slot::number(roll.size.into()),
            // The values of a field needn't be in the order of their records.
            Reads::Sorted if roll.field.is_none() => facing(false),
            Reads::Reversed => facing(!roll.reversed),
            Reads::Spliced if operands.len() == 1 => facing(roll.reversed),
            Reads::Field(field)
                if roll.field.is_none() && self.symbols.has_field(roll.unknown, field) =>
            {
                self.symbols.slot(Symbol::Roll(HiddenRoll {
                    field: Some(field),
                    total: None,
                    ..roll
                }))
            }
            Reads::Sorted
            | Reads::Field(_)
            | Reads::Spliced
            | Reads::Members
            | Reads::Whole
            | Reads::Total
            | Reads::Truth => {
                return self.needs_whole_roll(at);
            }
        };
        Ok(Continue(at + 1))
    }

    fn next_lap(&mut self, lap: Loop, body: Address, exit: Address) -> Stepped {
        match self.roll(lap.bound).zip(self.frame[lap.counter].as_number()) {
            Some((roll, done)) if done < roll.size.into() => {
                self.frame[lap.counter].set(done + 1);
                self.read(roll, Statistic::Position(done + 1), lap.variable, body, body)
            }
            _ => Ok(Continue(exit)),
        }
    }

    /// Puts a statistic of a roll in a register, for the instruction `at`.
    fn read(
        &mut self,
        roll: HiddenRoll,
        mut statistic: Statistic,
        to: Register,
        next: Address,
        at: Address,
    ) -> Stepped {
        if let Some(positions) = statistic.positions() {
            if self.symbols.codebook.any_code(positions) {
                return self.needs_whole_roll(at);
            }
            let size = i64::from(roll.size);
            let positions = positions.iter().filter(|position| (1..=size).contains(position));
            let positions = positions.map(|it| if roll.reversed { size + 1 - it } else { *it });
            let positions: SmallVec<[_; 4]> = positions.collect();
            if positions.is_empty() {
                self.frame[to].set(0);
                return Ok(Continue(next));
            }
            statistic = Statistic::at(&positions);
        }
        // A count that only grows needn't go past the number from which all act alike.
        let cap = match statistic {
            Statistic::Count(Score::Members(_) | Score::Tests { failure: None, .. }) => {
                self.layout.demands[to as usize].high.max(1)
            }
            // Among ranks, or in a scan, there is no face to look for but by its score.
            Statistic::Pattern(Pattern::Contains(face))
                if self.symbols.codebook.is_used() || self.scanner.is_some() =>
            {
                statistic = Statistic::Count(Score::members(&[face]));
                1
            }
            _ => i64::MAX,
        };
        let query = self.query(roll, statistic, cap, at)?;
        self.frame[to] = self.symbols.slot(Symbol::Pending(query, 0));
        let in_loop = self.frame.routine.provenance[at as usize].in_loop;
        Ok(if in_loop { Break(Pause::Query(query, next)) } else { Continue(next) })
    }

    fn query(
        &mut self,
        roll: HiddenRoll,
        statistic: Statistic,
        cap: i64,
        at: Address,
    ) -> Result<QueryId, Halt> {
        let query = Query { unknown: roll.unknown, field: roll.field, statistic, cap, scan: None };
        self.symbols
            .query(query)
            .ok_or_else(|| Halt::Blocked(Obstacle::NeedsWholeRoll(self.span(at))))
    }

    /// Has the machine take a step that needs only the totals of the rolls in these `registers`.
    /// A sequence of just the total stands in for each.
    fn with_totals(
        &mut self,
        machine: &mut Machine,
        at: Address,
        registers: &[Register],
    ) -> Stepped {
        let mut rolls = SmallVec::<[_; 2]>::new();
        for &register in registers {
            let Some(roll) = self.roll(register) else { continue };
            let Some(total) = roll.total else {
                return Ok(Break(Pause::Query(
                    self.query(roll, Statistic::Total, i64::MAX, at)?,
                    at,
                )));
            };
            rolls.push((register, self.frame[register].clone(), Arc::new(vec![total])));
        }
        for (register, _, total) in &rolls {
            self.frame[*register] = Slot::Value(Value::Sequence(total.clone()));
        }
        let flow = machine.step(&mut self.frame, at)?;
        for (register, symbol, total) in rolls {
            if let Slot::Value(Value::Sequence(held)) = &self.frame[register]
                && Arc::ptr_eq(held, &total)
            {
                self.frame[register] = symbol;
            }
        }
        match flow {
            Continue(next) => Ok(Continue(next)),
            Break(Exit::Return(result)) => Ok(Break(self.ending(result))),
            Break(Exit::Ask(_) | Exit::Yield(_)) => self.needs_whole_roll(at),
        }
    }

    fn symbol(&self, register: Register) -> Option<Symbol> {
        self.symbols.get(&self.frame[register])
    }

    fn roll(&self, register: Register) -> Option<HiddenRoll> {
        if let Symbol::Roll(roll) = self.symbol(register)? { Some(roll) } else { None }
    }

    pub(super) fn needs_whole_roll(&self, at: Address) -> Stepped {
        Err(Halt::Blocked(Obstacle::NeedsWholeRoll(self.span(at))))
    }
}
