//! What each instruction does.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use smallvec::SmallVec;

use super::laps::{first_lap, next_lap};
use super::{Exit, Frame, Machine, Question, Slot, Wanted, mistakes};
use crate::diagnostic::{Diagnostic, Explanation, Result, Severity};
use crate::ir::{Address, CallSite, Expected, Instruction, Register};
use crate::ops::piece::put;
use crate::ops::{
    Cut, Dice, DiceOp, Kind, Operation, Outline, Value, append, neither_true_nor_false, range,
};

/// Where to go on, or why to stop.
pub(crate) type Flow = ControlFlow<Exit, Address>;

impl Machine<'_> {
    /// Carries out the one instruction `at`, where [`Self::run`] has stopped.
    pub(crate) fn step(&mut self, frame: &mut Frame, at: Address) -> Result<Flow> {
        let span = frame.routine.span(at);
        self.cx.span = span;
        self.execute(frame, at).map_err(|fault| self.cause(frame, at, fault).at(span))
    }

    /// A call past the function depth gives the empty die, which a mistake mustn't be blamed on.
    #[cold]
    fn cause(&self, frame: &Frame, at: Address, fault: Diagnostic) -> Diagnostic {
        let is_empty =
            |it: Register| frame[it].value().and_then(Value::dice).is_some_and(Dice::is_empty);
        let is_own = fault.severity() == Severity::Error && fault.place().is_none();
        match self.cx.diagnostics.too_deep() {
            Some((call, depth))
                if is_own && frame.routine.code[at as usize].reads().into_iter().any(is_empty) =>
            {
                mistakes::too_deep(frame.call.library.tree(), call, depth)
            }
            _ => fault,
        }
    }

    fn execute(&mut self, frame: &mut Frame, at: Address) -> Result<Flow> {
        self.cx.meter.spend(16)?;
        let (routine, definitions) = (frame.routine, &frame.call.library.definitions);
        let (tree, span) = (&*definitions.tree, self.cx.span);
        let (next, yielded) = (at + 1, || Ok(Break(Exit::Yield(at))));
        Ok(Continue(match routine.code[at as usize] {
            Instruction::Copy { to, from } => {
                frame[to] = frame[from].clone();
                next
            }
            Instruction::Check(register, Expected::Fit(role)) => {
                frame[register].kind().map_or(Ok(()), |kind| role.admit(kind)).and(Ok(next))?
            }
            Instruction::Check(register, Expected::Assigned(variable)) => match frame[register] {
                Slot::Value(_) | Slot::Symbol(..) => next,
                Slot::Unset => return Err(mistakes::unset_variable(tree, variable)),
                Slot::Stale => return Err(mistakes::stale_variable(tree, variable)),
            },
            ref it @ Instruction::Apply { ref operation, ref operands, to } => {
                if it.works_in_place() && self.change_in_place(frame, it)? {
                    return Ok(Continue(next));
                }
                return self.apply(frame, at, operation, operands, to);
            }
            Instruction::Roll(ref registers) => return self.ask(frame, at, registers),
            Instruction::LeaveOut => return self.leave_out(Outline::NOT_GIVEN),
            Instruction::Jump(target) => target,
            Instruction::Unless { condition, target, ref mentions, keyword } => {
                let is_dice = |it: &&(_, Register)| frame[it.1].kind() == Some(Kind::Dice);
                let dice = mentions.iter().filter(is_dice).map(|(variable, _)| *variable);
                match frame[condition].value() {
                    Some(Value::Number(0)) => target,
                    Some(Value::Number(it)) if self.cx.codebook.is_fraction(*it) => {
                        return Err(neither_true_nor_false());
                    }
                    Some(Value::Number(it)) => {
                        self.cx.codebook.number(*it, "a condition").and(Ok(next))?
                    }
                    Some(Value::Sequence(_)) => {
                        return Err(mistakes::sequence_in_condition(tree, span, keyword));
                    }
                    Some(Value::Dice(_)) => {
                        return Err(mistakes::dice_in_condition(tree, span, keyword, dice));
                    }
                    None => return yielded(),
                }
            }
            Instruction::EnterRange(lap, exit) => {
                let ends = frame[lap.counter].value().zip(frame[lap.bound].value());
                let Some((first, last)) = ends else { return yielded() };
                let range = range(&self.cx, first, last)?;
                if first_lap(&mut frame.slots, lap, range) { next } else { exit }
            }
            Instruction::EnterSequence(lap, exit) => {
                if let Some(it @ (Value::Number(_) | Value::Dice(_))) = frame[lap.bound].value() {
                    return Err(mistakes::bad_loop(tree, span, it));
                }
                frame[lap.counter].set(0);
                let Some(more) = next_lap(&mut frame.slots, lap) else { return yielded() };
                if more { next } else { exit }
            }
            Instruction::Next(lap, body) => {
                let Some(more) = next_lap(&mut frame.slots, lap) else { return yielded() };
                if more { body } else { next }
            }
            Instruction::Round(counter) => self.round(frame, at, counter).and(Ok(next))?,
            Instruction::Call(ref site) => return self.call(frame, at, site),
            Instruction::CallByName { shape, ref arguments, ref variables, to } => {
                if let Some(function) = definitions.get(shape) {
                    let register = |free| variables[variables.partition_point(|it| it.0 < free)].1;
                    let site = definitions.call(function, arguments.clone(), to, register);
                    return self.call(frame, at, &CallSite { after: next, ..site });
                }
                let builtin = Operation::builtin(&tree.shapes[shape.0]);
                let builtin = builtin.ok_or_else(|| mistakes::undefined_function(tree, shape))?;
                return self.apply(frame, at, &builtin, arguments, to);
            }
            Instruction::NoResult { to } => {
                frame[to] = Slot::Value(self.no_result(span)?);
                next
            }
            Instruction::Return(None) => return Ok(Break(Exit::Return(None))),
            Instruction::Return(Some(result)) => {
                let Some(result) = frame[result].value() else { return yielded() };
                return Ok(Break(Exit::Return(Some(result.clone()))));
            }
            Instruction::Command(..)
            | Instruction::Choose(_)
            | Instruction::Show { .. }
            | Instruction::Seat(_)
            | Instruction::Head { .. }
            | Instruction::Leave { .. } => {
                return yielded();
            }
            Instruction::Undefined(shape) => return Err(mistakes::undefined_function(tree, shape)),
            Instruction::Fail(ref mistake) => return Err(mistake.clone()),
        }))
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
            frame[to] = Slot::Value(self.cut_short(frame, at)?);
            return Ok(Continue(at + 1));
        }
        let (mut values, mut length, mut cut) = (SmallVec::<[_; 4]>::new(), 0, Cut::NONE);
        for operand in operands {
            let Slot::Value(value) = &frame[*operand] else { return Ok(Break(Exit::Yield(at))) };
            match value {
                Value::Sequence(members) => length += members.len(),
                Value::Dice(dice) => {
                    cut = cut.plus(dice.cut());
                    if operation.is_call() {
                        self.cx.diagnostics.explain(self.cx.span, Explanation::Builtin);
                    }
                }
                Value::Number(_) => {}
            }
            values.push(value);
        }
        self.cx.meter.spend(length)?;
        if let Some(pitfall) = &frame.routine.provenance[at as usize].pitfall {
            mistakes::avoid(frame.call.library.tree(), &self.cx.codebook, pitfall, &values)?;
        }
        let result = operation.apply(&mut self.cx, &values)?;
        drop(values);
        // What is read off the outcomes of dice lacks those that were cut.
        if cut.chance().is_some() && result.dice().is_none() && !operation.is_named("#") {
            if cut.loops > 0.0 {
                return Err(mistakes::no_last_outcome());
            }
            frame.cut_short(at);
        }
        frame[to] = Slot::Value(result);
        Ok(Continue(at + 1))
    }

    /// Carries out an `instruction` that works in place without a copy, if its other operands are
    /// plain. Says if so.
    fn change_in_place(&self, frame: &mut Frame, instruction: &Instruction) -> Result<bool> {
        let Instruction::Apply { operation, operands, to } = instruction else { return Ok(false) };
        let plain = |it: &Register| frame[*it].value().filter(|it| it.dice().is_none()).cloned();
        let values: Option<SmallVec<[_; 2]>> = operands[1..].iter().map(plain).collect();
        let (Some(values), Slot::Value(whole)) = (values, &mut frame[*to]) else {
            return Ok(false);
        };
        let values = SmallVec::<[_; 2]>::from_iter(&values);
        let (parts, members) = match (operation, whole) {
            (Operation::Put(path), whole) => {
                return put(&self.cx, whole, path, &values).and(Ok(true));
            }
            (Operation::Sequence(parts), Value::Sequence(members)) => (&parts[1..], members),
            _ => return Ok(false),
        };
        if Arc::strong_count(members) > 1 {
            self.cx.meter.spend(members.len())?;
        }
        append(Arc::make_mut(members), parts, &values, &self.cx).and(Ok(true))
    }

    /// The options of the choice `at` which a frame has stopped. None is made from a symbol.
    pub(crate) fn options(&self, frame: &Frame, at: Address) -> Result<Vec<Value>> {
        let options = frame.routine.choice(at).options(|it| frame[it].value(), &self.cx);
        options.map_err(|fault| fault.at(frame.routine.span(at)))
    }

    /// Ends a run with the empty die of this `size`.
    fn leave_out(&mut self, size: u64) -> Result<Flow> {
        self.left_out_at = self.cx.span;
        Ok(Break(Exit::Return(Some(Value::Dice(self.cx.make(DiceOp::Empty(size))?)))))
    }

    fn ask(
        &mut self,
        frame: &mut Frame,
        at: Address,
        registers: &[(Register, Kind)],
    ) -> Result<Flow> {
        let wanted = |&(register, kind): &(Register, Kind)| {
            Some(Wanted { register, kind, dice: frame[register].value()?.dice()?.clone() })
        };
        if registers.iter().any(|(it, _)| matches!(frame[*it], Slot::Symbol(Kind::Dice, _))) {
            return Ok(Break(Exit::Yield(at)));
        }
        let rolls: SmallVec<_> = registers.iter().filter_map(wanted).collect();
        Ok(if rolls.is_empty() {
            Continue(at + 1)
        } else if rolls.iter().any(|roll: &Wanted| roll.dice.is_empty()) {
            self.leave_out(0)?
        } else {
            // Only now is it known that the call has other runs, which may have left something.
            if at == 0 && frame.routine.rolls {
                frame.hide_carried();
            }
            Break(Exit::Ask(Question { rolls, resume: at + 1 }))
        })
    }
}
