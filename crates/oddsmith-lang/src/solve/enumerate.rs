//! Answering a question with each combination of rolls in turn.

use oddsmith_dice::{Cursor, DiceError, Weight, run_blocks};
use smallvec::SmallVec;

use super::axis::Axis;
use super::results::Results;
use super::{Exact, Precision};
use crate::diagnostic::{Diagnostic, Explanation, Obstacle, Result};
use crate::vm::{Call, Frame, Machine, Purpose, Question, Returned, Slot, Wanted};

impl<W: Precision> Exact<W> {
    pub(super) fn enumerate(
        &self,
        machine: &mut Machine,
        frame: &mut Frame,
        question: &Question,
        because: Obstacle,
    ) -> Result<Results<W>> {
        let (cx, call) = (&mut machine.cx, frame.call);
        let (mut axes, mut count) = (SmallVec::<[_; 2]>::new(), 1u64);
        for wanted in &question.rolls {
            let counted = Axis::new(wanted, call.library.settings.order, cx).and_then(|axis| {
                count = count.checked_mul(axis.rolls.count()).ok_or(DiceError::TooManyRolls)?;
                Ok(axis)
            });
            let abandon =
                |_: &_| cx.diagnostics.explain(call.span, Explanation::Abandoned(because));
            axes.push(counted.inspect_err(abandon)?);
        }
        cx.diagnostics.explain(call.span, Explanation::Enumerated { rolls: count as f64, because });
        let blocks = count.div_ceil(self.strategy.block);
        let in_order = matches!(because, Obstacle::ReadsEarlierRun(_));
        let walk = Walk { solver: self, question, axes: &axes, in_order, count, blocks };
        if blocks == 1 {
            return walk.block(machine, frame, 0);
        }
        // The outermost long walk has the threads and the progress bar. A recursive function lives
        // on remembered calls, which threads don't share, and threads would number codes by chance.
        machine.nesting += 1;
        let has_lasting_codes =
            machine.cx.codebook.has_records() || call.library.tree().keeps_fractions;
        let is_alone = in_order || frame.routine.recursive || has_lasting_codes;
        let results = if machine.nesting == 1 && !is_alone {
            walk.in_parallel(machine, frame)
        } else {
            walk.in_turn(machine, frame)
        };
        machine.nesting -= 1;
        results
    }
}

/// Its blocks are added up in order, so that threads don't change the rounding.
struct Walk<'a, W> {
    solver: &'a Exact<W>,
    question: &'a Question,
    /// The ways that each of the question's rolls can fall. The first changes fastest.
    axes: &'a [Axis<W>],
    /// Whether each run starts with the variables that the last one left.
    in_order: bool,
    count: u64,
    blocks: u64,
}

impl<W: Precision> Walk<'_, W> {
    fn in_turn(&self, machine: &mut Machine, frame: &mut Frame) -> Result<Results<W>> {
        let mut all = Results::default();
        for block in 0..self.blocks {
            all.merge(&self.block(machine, frame, block)?)?;
            if machine.nesting == 1 {
                machine.cx.meter.budget().progress(block + 1, self.blocks);
            }
        }
        Ok(all)
    }

    fn in_parallel(&self, machine: &mut Machine, frame: &Frame) -> Result<Results<W>> {
        let (budget, mut all, mut done) = (machine.cx.meter.budget(), Results::default(), 0);
        let codebook = machine.cx.codebook.clone();
        let worker = || {
            let (mut machine, mut frame) =
                (Machine::new(self.solver, codebook.clone(), budget), frame.clone());
            (machine.cx.span, machine.nesting) = (frame.call.span, 1);
            frame.slots.iter_mut().for_each(Slot::unshare);
            move |block| {
                let results = self.block(&mut machine, &mut frame, block)?;
                Ok((results, std::mem::take(&mut machine.cx.diagnostics), machine.deepest))
            }
        };
        run_blocks(self.blocks, budget.threads(), worker, |(results, remarks, deepest)| {
            machine.cx.diagnostics.append(remarks);
            machine.deepest = machine.deepest.max(deepest);
            done += 1;
            budget.progress(done, self.blocks);
            all.merge(&results).map_err(Diagnostic::from)
        })?;
        Ok(all)
    }

    fn block(&self, machine: &mut Machine, frame: &mut Frame, block: u64) -> Result<Results<W>> {
        let (routine, size) = (frame.routine, self.solver.strategy.block);
        let mut rest = block * size;
        let start = |(wanted, axis)| Digit::new(wanted, axis, &mut rest);
        let mut digits: SmallVec<[_; 2]> =
            self.question.rolls.iter().zip(self.axes).map(start).collect();
        let remember = machine.remembers_runs(frame);
        let (mut results, mut moved, mut others) = (Results::default(), digits.len(), W::of(1));
        for _ in 0..size.min(self.count - block * size) {
            if self.in_order {
                frame.restore_parameters()
            } else {
                frame.rewind()
            }
            let changed = if routine.overwritten.is_empty() { moved } else { digits.len() };
            digits[..changed].iter_mut().for_each(|digit| digit.set(frame));
            if moved > 1 {
                let weights = digits[1..].iter().map(|digit| digit.cursor.get().1);
                others = weights.fold(W::of(1), |product, weight| product.times(weight));
            }
            let weight = digits[0].cursor.get().1.times(&others);
            let Returned { result, is_cut } = if remember {
                let call = Call { inputs: &frame.slots[..routine.inputs], ..frame.call };
                machine.invoke(call, Purpose::Run)?
            } else {
                let result = machine.finish(frame, self.question.resume)?;
                Returned { result, is_cut: frame.cut.is_so() }
            };
            results.add(result.as_ref(), is_cut, &weight, &machine.cx)?;
            machine.cx.meter.spend(8 + routine.code.len())?;
            moved =
                digits.iter_mut().position(|it| !it.cursor.advance()).map_or(0, |last| last + 1);
        }
        Ok(results)
    }
}

/// Where one roll has got to, as the combinations are counted through.
struct Digit<'a, W> {
    wanted: &'a Wanted,
    axis: &'a Axis<W>,
    cursor: Cursor<'a, W>,
    spare: Slot,
}

impl<'a, W: Weight> Digit<'a, W> {
    /// Takes its digit off the `number` of a combination.
    fn new(wanted: &'a Wanted, axis @ Axis { rolls, .. }: &'a Axis<W>, number: &mut u64) -> Self {
        let cursor = rolls.at(*number % rolls.count());
        *number /= rolls.count();
        Self { wanted, axis, cursor, spare: Slot::Unset }
    }

    #[inline]
    fn set(&mut self, frame: &mut Frame) {
        self.axis.fill(&mut frame[self.wanted.register], self.cursor.get().0, &mut self.spare);
    }
}
