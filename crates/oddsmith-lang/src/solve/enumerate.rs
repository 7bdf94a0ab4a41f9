//! Running a function once for every combination of rolls.

use std::ops::Range;

use oddsmith_dice::{Cursor, DiceError, Pool, Rolls, Weight, run_blocks};
use smallvec::SmallVec;

use super::expand::Results;
use super::{Exact, Known};
use crate::Diagnostic;
use crate::diagnostic::{Explanation, Obstacle};
use crate::ir::Register;
use crate::syntax::Kind;
use crate::value::Value;
use crate::vm::{Call, Exit, Frame, Machine, Purpose};

/// Runs in a block. Blocks are added up in order, so that threads don't change the rounding.
const BLOCK: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Runs {
    /// None may read what another left.
    Independent,
    /// Each starts with the variables that the last one left.
    InOrder,
}

/// A parameter, and the rolls that it goes through.
struct Axis<W> {
    register: Register,
    kind: Kind,
    rolls: Rolls<W>,
}

pub(super) fn enumerate<W: Weight>(
    machine: &mut Machine<Exact<W>>,
    call: Call<Known<W>>,
    runs: Runs,
    because: Obstacle,
) -> Result<Results<W>, Diagnostic> {
    let (mut axes, mut count) = (SmallVec::<[_; 2]>::new(), Some(1u64));
    for (register, kind, known) in call.expansions() {
        let (meter, order) = (&machine.meter, call.library.settings.order);
        let rolls = match kind {
            Kind::Sequence => Rolls::new(known.pool(), order, meter),
            _ => Rolls::new(&Pool::of(1, known.total(meter)?.clone()), order, meter),
        };
        let rolls = rolls.inspect_err(|_| {
            machine.diagnostics.explain(call.span, Explanation::Abandoned(because))
        })?;
        count = count.and_then(|count| count.checked_mul(rolls.count()));
        axes.push(Axis { register, kind, rolls });
    }
    let Some(count) = count else {
        machine.diagnostics.explain(call.span, Explanation::Abandoned(because));
        return Err(DiceError::TooManyRolls.into());
    };
    machine
        .diagnostics
        .explain(call.span, Explanation::Enumerated { rolls: count as f64, because });
    let walk = Walk { call, axes: &axes, runs, count };
    if count <= BLOCK {
        return walk.block(machine, &mut call.frame(), 0);
    }
    let outermost = !std::mem::replace(&mut machine.dice.busy, true);
    // A recursive function lives on remembered calls, which threads don't share.
    let results = if outermost && runs == Runs::Independent && !call.routine().recursive {
        walk.in_parallel(machine)
    } else {
        walk.in_turn(machine, outermost)
    };
    machine.dice.busy = !outermost;
    results
}

struct Walk<'a, W> {
    call: Call<'a, Known<W>>,
    /// The first changes fastest.
    axes: &'a [Axis<W>],
    runs: Runs,
    count: u64,
}

impl<W: Weight> Walk<'_, W> {
    fn blocks(&self) -> Range<u64> {
        0..self.count.div_ceil(BLOCK)
    }

    fn in_turn(
        &self,
        machine: &mut Machine<Exact<W>>,
        show_progress: bool,
    ) -> Result<Results<W>, Diagnostic> {
        let (mut all, mut frame) = (Results::default(), self.call.frame());
        for block in self.blocks() {
            all.merge(&self.block(machine, &mut frame, block)?)?;
            if show_progress {
                machine.meter.budget().progress(block + 1, self.blocks().end);
            }
        }
        Ok(all)
    }

    fn in_parallel(&self, machine: &mut Machine<Exact<W>>) -> Result<Results<W>, Diagnostic> {
        let (dice, budget) = (machine.dice, machine.meter.budget());
        let (diagnostics, deepest) = (&mut machine.diagnostics, &mut machine.deepest);
        let (mut all, mut done) = (Results::default(), 0);
        let worker = || {
            let (mut machine, mut frame) = (Machine::new(dice, budget), self.call.frame());
            machine.span = self.call.span;
            frame.registers.iter_mut().for_each(Value::unshare);
            move |block| {
                let results = self.block(&mut machine, &mut frame, block)?;
                Ok((results, std::mem::take(&mut machine.diagnostics), machine.deepest))
            }
        };
        run_blocks(self.blocks().end, budget.threads(), worker, |(results, remarks, depth)| {
            diagnostics.append(remarks);
            *deepest = depth.max(*deepest);
            done += 1;
            budget.progress(done, self.blocks().end);
            all.merge(&results).map_err(Diagnostic::from)
        })?;
        Ok(all)
    }

    fn block(
        &self,
        machine: &mut Machine<Exact<W>>,
        frame: &mut Frame<Known<W>>,
        block: u64,
    ) -> Result<Results<W>, Diagnostic> {
        let (call, routine) = (self.call, frame.routine);
        let mut rest = block * BLOCK;
        let start = |axis| Place::new(axis, &mut rest);
        let mut places: SmallVec<[_; 2]> = self.axes.iter().map(start).collect();
        let remember = machine.remembers_runs(call);
        let (mut results, mut moved, mut others) = (Results::default(), places.len(), W::of(1));
        for _ in 0..BLOCK.min(self.count - block * BLOCK) {
            match self.runs {
                Runs::Independent => frame.reset(call.inputs),
                Runs::InOrder => frame.reset_parameters(call.inputs),
            }
            let changed = if routine.overwritten.is_empty() { moved } else { places.len() };
            places[..changed].iter_mut().for_each(|place| place.set(frame));
            if moved > 1 {
                others = places[1..]
                    .iter()
                    .fold(W::of(1), |product, place| product.times(place.cursor.get().1));
            }
            let weight = places[0].cursor.get().1.times(&others);
            if remember {
                let result = machine.invoke(
                    Call { inputs: &frame.registers[..call.inputs.len()], ..call },
                    Purpose::Run,
                )?;
                results.add(result.as_ref(), &weight, &machine.meter)?;
            } else {
                let result = if let Exit::Result(result) = machine.run(frame, 0)? {
                    Some(&frame[result])
                } else {
                    None
                };
                results.add(result, &weight, &machine.meter)?;
            }
            machine.meter.spend(8 + routine.code.len())?;
            moved = places
                .iter_mut()
                .position(|place| !place.cursor.advance())
                .map_or(0, |last| last + 1);
        }
        Ok(results)
    }
}

/// Where one parameter has got to.
struct Place<'a, W> {
    axis: &'a Axis<W>,
    cursor: Cursor<'a, W>,
    /// The roll before last. Copies of the last one linger in registers, but this one's storage is free.
    spare: Value<Known<W>>,
}

impl<'a, W: Weight> Place<'a, W> {
    /// Takes this axis's digit off the `number` of a combination.
    fn new(axis: &'a Axis<W>, number: &mut u64) -> Self {
        let cursor = axis.rolls.at(*number % axis.rolls.count());
        *number /= axis.rolls.count();
        Self { axis, cursor, spare: Value::Unset }
    }

    #[inline]
    fn set(&mut self, frame: &mut Frame<Known<W>>) {
        let (roll, parameter) = (self.cursor.get().0, &mut frame[self.axis.register]);
        if self.axis.kind == Kind::Sequence {
            std::mem::swap(parameter, &mut self.spare);
            parameter.refill(roll);
        } else {
            *parameter = Value::Number(roll[0]);
        }
    }
}
