//! The inner loop: a short cut for the commonest instructions, on numbers and short sequences.
//!
//! It has no rules of its own. Whatever it can't do at once, it leaves to `Machine::step`.

use oddsmith_dice::Stop;

use super::laps::{first_lap, next_lap};
use super::opcode::{Opcode, Operands};
use super::rounds::is_checked;
use super::{Frame, Prompter, Slot, passing};
use crate::ir::{Address, CallSite, Instruction, Loop, Register};
use crate::ops::{Arithmetic, Comparison, Context, Passing, Value, member, pick, range};
use crate::outcome::FIRST_NUMBER;

/// Longer sequences are left to the general step, which counts their cost.
const SHORT: usize = 256;

/// Runs from `at` up to the first instruction that needs the general step, and gives its address.
/// It `has_room` if no call on the way can be too deep.
#[inline(never)]
pub(super) fn run(
    frame: &mut Frame,
    mut at: Address,
    has_room: bool,
    cx: &mut Context,
    prompter: &mut dyn Prompter,
) -> Result<Address, Stop> {
    let (routine, opcodes, slots) = (frame.routine, frame.opcodes, &mut frame.slots[..]);
    loop {
        let (Some(opcode), next) = (opcodes.get(at as usize), at + 1) else { return Ok(at) };
        let after = match *opcode {
            Opcode::Copy { to, from } => {
                copy(slots, from, to);
                Some(next)
            }
            Opcode::Check(register) => slots[register as usize].kind().and(Some(next)),
            Opcode::CheckFit(register, role) => {
                slots[register as usize].kind().filter(|kind| role.takes(*kind)).and(Some(next))
            }
            Opcode::Add(it) => it.arithmetic(slots, Arithmetic::Add).and(Some(next)),
            Opcode::Subtract(it) => it.arithmetic(slots, Arithmetic::Subtract).and(Some(next)),
            Opcode::Operator(it, rule) => it.arithmetic(slots, rule).and(Some(next)),
            Opcode::Builtin(it, rule) if has_room => it.arithmetic(slots, rule).and(Some(next)),
            Opcode::Compare(how, it) => {
                it.compare(slots, how).map(|count| slots[it.to as usize].set(count)).and(Some(next))
            }
            Opcode::CompareUnless(how, it, target) => {
                it.compare(slots, how).map(|holds| if holds != 0 { next + 1 } else { target })
            }
            Opcode::Checked(it, rule) => it.checked(slots, rule).and(Some(next)),
            Opcode::CheckedUnless(condition, target) => no_code(&slots[condition as usize])
                .map(|holds| if holds != 0 { next } else { target }),
            Opcode::Select(it) => it.select(slots).and(Some(next)),
            Opcode::Length { to, of }
                if let Slot::Value(Value::Sequence(it)) = &slots[of as usize] =>
            {
                let length = it.len();
                slots[to as usize].set(length as i64);
                Some(next)
            }
            Opcode::Apply { is_call } if has_room || !is_call => {
                cx.span = routine.span(at);
                apply(slots, &routine.code[at as usize], cx).and(Some(next))
            }
            Opcode::Jump(target) => Some(target),
            Opcode::Unless(condition, target) => slots[condition as usize]
                .as_number()
                .map(|holds| if holds != 0 { next } else { target }),
            Opcode::EnterRange(lap, exit) => {
                enter_range(slots, lap, cx).map(|more| if more { next } else { exit })
            }
            Opcode::Next(lap, body) => {
                cx.meter.spend((next - body) as usize)?;
                next_lap(slots, lap).map(|more| if more { body } else { next })
            }
            Opcode::Round(counter) => {
                cx.meter.spend(32)?;
                let round = slots[counter as usize].as_number().map(|done| done + 1);
                let round = round.filter(|round| !is_checked(*round));
                round.map(|round| slots[counter as usize].set(round)).and(Some(next))
            }
            Opcode::EnterCall if has_room => enter_call(slots, &routine.code[at as usize]),
            Opcode::RollDice(it) => {
                let (count, sides) = it.get(slots);
                let dice = count.as_number().zip(sides.as_number());
                let total = dice.and_then(|(count, sides)| prompter.total(count, sides));
                cx.span = routine.span(at);
                let rolled = total.map(|total| slots[it.to as usize].set(total)).and(Some(at + 3));
                rolled.or_else(|| apply(slots, &routine.code[at as usize], cx).and(Some(next)))
            }
            Opcode::Head if prompter.starts_round(at) => cx.meter.spend(32).map(|()| Some(next))?,
            Opcode::Choose => {
                let choice = routine.choice(at);
                match prompter.option((at, choice), slots, cx) {
                    Some(Value::Number(number)) => slots[choice.to as usize].set(number),
                    Some(option) => slots[choice.to as usize].replace(Slot::Value(option)),
                    None => return Ok(at),
                }
                Some(next)
            }
            _ => None,
        };
        match after {
            Some(after) => at = after,
            None => return Ok(at),
        }
    }
}

// From here on, whatever gives `None` has changed nothing.
impl Operands {
    #[inline(always)]
    fn get(self, slots: &[Slot]) -> (&Slot, &Slot) {
        (&slots[self.left as usize], &slots[self.right as usize])
    }

    #[inline(always)]
    fn arithmetic(self, slots: &mut [Slot], rule: Arithmetic) -> Option<()> {
        let (left, right) = self.get(slots);
        let result = rule.of(left.as_number()?, right.as_number()?).ok()?;
        slots[self.to as usize].set(result);
        Some(())
    }

    #[inline(always)]
    fn checked(self, slots: &mut [Slot], rule: Arithmetic) -> Option<()> {
        let (left, right) = self.get(slots);
        let result = rule.of(no_code(left)?, no_code(right)?).ok();
        slots[self.to as usize].set(result.filter(|number| *number >= FIRST_NUMBER)?);
        Some(())
    }

    #[inline(always)]
    fn compare(self, slots: &[Slot], how: Comparison) -> Option<i64> {
        match self.get(slots) {
            (Slot::Value(a @ Value::Number(_)), Slot::Value(b @ Value::Number(_))) => how.of(a, b),
            (left, right) => how.of(short(left)?, short(right)?),
        }
    }

    #[inline(always)]
    fn select(self, slots: &mut [Slot]) -> Option<()> {
        let (positions, Slot::Value(Value::Sequence(members))) = self.get(slots) else {
            return None;
        };
        let picked = match positions.as_number() {
            Some(position) => member(members, position),
            None => pick(members, short(positions)?.members()?).ok()?,
        };
        slots[self.to as usize].set(picked);
        Some(())
    }
}

#[inline(always)]
fn no_code(slot: &Slot) -> Option<i64> {
    slot.as_number().filter(|number| *number >= FIRST_NUMBER)
}

#[inline(always)]
fn short(slot: &Slot) -> Option<&Value> {
    slot.value().filter(|value| value.members().is_some_and(|members| members.len() <= SHORT))
}

#[inline(always)]
fn copy(slots: &mut [Slot], from: Register, to: Register) {
    match slots[from as usize].as_number() {
        Some(number) => slots[to as usize].set(number),
        None => {
            let copy = slots[from as usize].clone();
            slots[to as usize].replace(copy);
        }
    }
}

#[inline(never)]
fn apply(slots: &mut [Slot], instruction: &Instruction, cx: &mut Context) -> Option<()> {
    let Instruction::Apply { operation, operands, to } = instruction else { return None };
    let mut values = [&Value::Number(0); 4];
    let values = values.get_mut(..operands.len())?;
    for (value, operand) in values.iter_mut().zip(operands) {
        *value = short(&slots[*operand as usize])?;
    }
    let result = operation.apply(cx, values).ok()?;
    match (&mut slots[*to as usize], result) {
        (slot, Value::Number(number)) => slot.set(number),
        (Slot::Value(Value::Sequence(old)), Value::Sequence(new)) => {
            cx.recycle(std::mem::replace(old, new));
        }
        (slot, result) => slot.replace(Slot::Value(result)),
    }
    Some(())
}

#[inline(always)]
fn enter_range(slots: &mut [Slot], lap: Loop, cx: &Context) -> Option<bool> {
    let (first, last) = (short(&slots[lap.counter as usize])?, short(&slots[lap.bound as usize])?);
    Some(first_lap(slots, lap, range(cx, first, last).ok()?))
}

/// Enters an inlined function, if its arguments suit it as they are.
#[inline(never)]
fn enter_call(slots: &mut [Slot], call: &Instruction) -> Option<Address> {
    let Instruction::Call(site @ CallSite { inlined: Some(inlined), .. }) = call else {
        return None;
    };
    let suits = (0..site.kinds.len()).all(|index| passing(slots, site, index) == Passing::AsItIs);
    suits.then(|| {
        site.inputs.iter().zip(&inlined.parameters).for_each(|(from, to)| copy(slots, *from, *to));
        inlined.body
    })
}
