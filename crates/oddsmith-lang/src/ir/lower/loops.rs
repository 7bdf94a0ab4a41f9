//! Emitting loops, and the ways out of them.

use super::Lowering;
use crate::diagnostic::Span;
use crate::ir::{Address, Instruction, Loop, Register, Repetition};
use crate::ops::{Operation, Part};
use crate::syntax::{Atom, Contents, Expression, Statement, Variable};

/// A loop that is being emitted. It has a head if chance decides it, and a run may still go round.
#[derive(Clone, Copy)]
pub(super) struct Open(Option<Address>);

impl Lowering<'_> {
    pub(super) fn repeat(&mut self, variable: Variable, over: &Expression, body: &[Statement]) {
        let (counter, bound) = (self.register(None), self.register(None));
        let lap = Loop { variable: self.variable(variable), counter, bound };
        let enter = match &over.atom {
            Atom::List(Operation::Sequence(parts), ends)
                if **parts == [Part::From, Part::To] && over.steps.is_empty() =>
            {
                self.compute_into(&ends[0], counter);
                self.compute_into(&ends[1], bound);
                Instruction::EnterRange(lap, 0)
            }
            _ => {
                self.compute_into(over, bound);
                Instruction::EnterSequence(lap, 0)
            }
        };
        let is_chain = Contents::of(body).make_a_chain();
        self.laps(lap, enter, over.span, |it| {
            let head = is_chain.then(|| it.emit(Instruction::Head { is_counted: true }, over.span));
            it.open.push(Open(head));
            it.block(body);
        });
        self.close(over.span);
    }

    /// Emits a `body` for each lap of a loop that starts by `enter`.
    pub(super) fn laps(
        &mut self,
        lap: Loop,
        enter: Instruction,
        span: Span,
        body: impl FnOnce(&mut Self),
    ) {
        let (entry, set_before) = (self.emit(enter, span), self.set.clone());
        self.mark_set(lap.variable);
        let within = self.laps.iter().copied().chain([lap]).collect();
        let outer = std::mem::replace(&mut self.laps, within);
        self.loops_open += 1;
        body(self);
        let end = self.emit(Instruction::Next(lap, entry + 1), span);
        self.loops_open -= 1;
        self.routine.loops.push((entry + 1..=end, lap.counter));
        (self.laps, self.set) = (outer, set_before);
        self.land(entry);
    }

    pub(super) fn repeat_while(&mut self, condition: &Expression, body: &[Statement]) {
        let (span, contents) = (condition.span, Contents::of(body).and(condition));
        let counter = (!contents.make_a_chain()).then(|| self.counter(span));
        let start = counter.map_or(Instruction::Head { is_counted: false }, Instruction::Round);
        let head = self.emit(start, span);
        self.open.push(Open(counter.is_none().then_some(head)));
        self.loops_open += usize::from(counter.is_some());
        let skip = (!condition.always_holds()).then(|| self.skip_unless(condition, "while"));
        let set_before = self.set.clone();
        self.block(body);
        let end = self.emit(Instruction::Jump(head), span);
        self.loops_open -= usize::from(counter.is_some());
        self.set = set_before;
        skip.into_iter().for_each(|skip| self.land(skip));
        if let Some(counter) = counter {
            self.routine.repetitions.insert(head, Repetition::new(head, end + 1));
            self.routine.loops.push((head..=end, counter));
        }
        self.close(span);
    }

    /// A new register that holds 0.
    pub(super) fn counter(&mut self, span: Span) -> Register {
        let zero = self.number(0);
        self.copy(zero, span)
    }

    /// Ends the innermost loop.
    fn close(&mut self, span: Span) {
        if let Open(Some(head)) = self.open.pop().expect("it was opened") {
            let exit = self.emit(Instruction::Leave { head, for_good: false }, span);
            self.routine.repetitions.insert(head, Repetition::new(head, exit));
        }
        while let Some((_, jump)) = self.breaks.pop_if(|(depth, _)| *depth == self.open.len()) {
            self.land(jump);
        }
    }

    pub(super) fn break_out(&mut self, span: Span) {
        let depth = self.open.len() - 1;
        self.leave(depth, false, span);
        let jump = self.emit(Instruction::Jump(0), span);
        self.breaks.push((depth, jump));
        self.set = None;
    }

    pub(super) fn leave_for_result(&mut self, span: Span) {
        let depth = self.scope.exits.as_ref().map(|exits| exits.depth);
        self.leave(depth.unwrap_or(0), depth.is_none(), span);
    }

    /// Leaves the loops that no run comes round to from a `block`, so that it is no part of their rounds.
    pub(super) fn leave_early(&mut self, block: &[Statement]) {
        let ends = |it: &Statement| matches!(it, Statement::Result(_) | Statement::Break(_));
        let Some(end) = block.iter().position(ends) else { return };
        match block[end] {
            Statement::Result(ref result) if !block[..end].iter().any(Statement::breaks) => {
                self.leave_for_result(result.span)
            }
            Statement::Result(Expression { span, .. }) | Statement::Break(span) => {
                self.leave(self.open.len() - 1, false, span)
            }
            _ => {}
        }
    }

    /// Leaves the loops from a `depth` inwards.
    fn leave(&mut self, depth: usize, for_good: bool, span: Span) {
        for depth in (depth..self.open.len()).rev() {
            if let Some(head) = self.open[depth].0.take() {
                self.emit(Instruction::Leave { head, for_good }, span);
            }
        }
    }
}
