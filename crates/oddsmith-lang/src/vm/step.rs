//! What each instruction does.

use std::ops::ControlFlow::{self, Break, Continue};

use smallvec::SmallVec;

use super::laps::{first_lap, next_lap};
use super::{Exit, Frame, Machine, Question, Slot, Wanted, mistakes};
use crate::diagnostic::{Explanation, Result};
use crate::ir::{Address, CallSite, Instruction, Register};
use crate::ops::{Kind, Operation, Value, range};

/// Where to go on, or why to stop.
pub(super) type Flow = ControlFlow<Exit, Address>;

impl Machine<'_> {
    /// Carries out the one instruction `at`, where [`Self::run`] has stopped.
    pub(crate) fn step(&mut self, frame: &mut Frame, at: Address) -> Result<Flow> {
        let span = frame.routine.origins[at as usize].span;
        self.cx.span = span;
        self.execute(frame, at).map_err(|fault| fault.at(span))
    }

    fn execute(&mut self, frame: &mut Frame, at: Address) -> Result<Flow> {
        self.cx.meter.spend(16)?;
        let (routine, definitions) = (frame.routine, &frame.call.library.definitions);
        let (tree, span) = (&*definitions.tree, self.cx.span);
        let yielded = || Ok(Break(Exit::Yield(at)));
        match routine.code[at as usize] {
            Instruction::Copy { to, from } => frame[to] = frame[from].clone(),
            Instruction::Check(register, variable) => match frame[register] {
                Slot::Unset => return Err(mistakes::unset_variable(tree, variable)),
                Slot::Stale => return Err(mistakes::stale_variable(tree, variable)),
                Slot::Value(_) | Slot::Symbol(..) => {}
            },
            Instruction::Apply { ref operation, ref operands, to } => {
                return self.apply(frame, at, operation, operands, to);
            }
            Instruction::Roll(ref registers) => return self.ask(frame, at, registers),
            Instruction::Jump(target) => return Ok(Continue(target)),
            Instruction::Unless { condition, target, ref mentions } => {
                match frame[condition].value() {
                    Some(Value::Number(0)) => return Ok(Continue(target)),
                    Some(Value::Number(_)) => {}
                    Some(Value::Sequence(_)) => {
                        return Err(mistakes::sequence_condition(tree, span));
                    }
                    Some(Value::Dice(_)) => {
                        let dice =
                            mentions.iter().filter(|it| frame[it.1].kind() == Some(Kind::Dice));
                        return Err(mistakes::dice_condition(tree, span, dice.map(|it| it.0)));
                    }
                    None => return yielded(),
                }
            }
            Instruction::EnterRange(lap, exit) => {
                let ends = frame[lap.counter].value().zip(frame[lap.bound].value());
                let Some((first, last)) = ends else { return yielded() };
                let range = range(first, last)?;
                return Ok(Continue(if first_lap(&mut frame.slots, lap, range) {
                    at + 1
                } else {
                    exit
                }));
            }
            Instruction::EnterSequence(lap, exit) => {
                if let Some(value @ (Value::Number(_) | Value::Dice(_))) = frame[lap.bound].value()
                {
                    return Err(mistakes::bad_loop(tree, span, value));
                }
                frame[lap.counter].set(0);
                let Some(more) = next_lap(&mut frame.slots, lap) else { return yielded() };
                return Ok(Continue(if more { at + 1 } else { exit }));
            }
            Instruction::Next(lap, body) => {
                let Some(more) = next_lap(&mut frame.slots, lap) else { return yielded() };
                return Ok(Continue(if more { body } else { at + 1 }));
            }
            Instruction::Call(ref site) => return self.call(frame, at, site),
            Instruction::CallByName { shape, ref arguments, to } => {
                if let Some(function) = definitions.get(shape) {
                    let site =
                        definitions.call(function, arguments.clone(), to, |it| it.0 as Register);
                    return self.call(frame, at, &CallSite { after: at + 1, ..site });
                }
                let builtin = Operation::builtin(&tree.shapes[shape.0]);
                let builtin = builtin.ok_or_else(|| mistakes::undefined_function(tree, shape))?;
                return self.apply(frame, at, &builtin, arguments, to);
            }
            Instruction::NoResult { to } => frame[to] = Slot::Value(self.no_result(span)?),
            Instruction::Return(None) => return Ok(Break(Exit::Return(None))),
            Instruction::Return(Some(result)) => {
                let Some(result) = frame[result].value() else { return yielded() };
                return Ok(Break(Exit::Return(Some(result.clone()))));
            }
            Instruction::Command(_) => return yielded(),
            Instruction::Undefined(shape) => return Err(mistakes::undefined_function(tree, shape)),
            Instruction::Fail(ref mistake) => return Err(mistake.clone()),
        }
        Ok(Continue(at + 1))
    }

    fn apply(
        &mut self,
        frame: &mut Frame,
        at: Address,
        operation: &Operation,
        operands: &[Register],
        to: Register,
    ) -> Result<Flow> {
        if operation.is_call() && !frame.may_call_at(at) {
            frame[to] = Slot::Value(self.cut_short()?);
            return Ok(Continue(at + 1));
        }
        let (mut values, mut length) = (SmallVec::<[_; 4]>::new(), 0);
        for operand in operands {
            let Slot::Value(value) = &frame[*operand] else { return Ok(Break(Exit::Yield(at))) };
            match value {
                Value::Sequence(members) => length += members.len(),
                Value::Dice(_) if operation.is_call() => {
                    self.cx.diagnostics.explain(self.cx.span, Explanation::Builtin);
                }
                Value::Number(_) | Value::Dice(_) => {}
            }
            values.push(value);
        }
        self.cx.meter.spend(length)?;
        let result = operation.apply(&mut self.cx, &values)?;
        drop(values);
        frame[to] = Slot::Value(result);
        Ok(Continue(at + 1))
    }

    fn ask(&mut self, frame: &Frame, at: Address, registers: &[(Register, Kind)]) -> Result<Flow> {
        let wanted = |&(register, kind): &(Register, Kind)| {
            Some(Wanted { register, kind, dice: frame[register].value()?.dice()?.clone() })
        };
        let rolls: SmallVec<_> = registers.iter().filter_map(wanted).collect();
        Ok(if rolls.is_empty() {
            Continue(at + 1)
        } else if rolls.iter().any(|roll: &Wanted| roll.dice.is_empty()) {
            Break(Exit::Return(Some(self.cx.empty_die()?)))
        } else {
            Break(Exit::Ask(Question { rolls, resume: at + 1 }))
        })
    }
}
