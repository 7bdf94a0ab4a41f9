//! Calls of a program's own functions.

use std::ops::ControlFlow::{Break, Continue};

use smallvec::SmallVec;

use super::step::Flow;
use super::{Call, Exit, Frame, Machine, Question, Slot, Wanted};
use crate::diagnostic::{Diagnostic, Explanation, Result, Span};
use crate::ir::{Address, CallSite, Inlined, Instruction, Register};
use crate::limits::MOST_OPEN_CALLS;
use crate::ops::{Outline, Passing, Value};
use crate::syntax::FunctionId;

/// Why a function is invoked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The program calls it.
    Call,
    /// It is one run of an expansion.
    Run,
}

/// How a call ended.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Returned {
    pub(crate) result: Option<Value>,
    /// Whether it was cut short, in a way that its result doesn't show.
    pub(crate) is_cut: bool,
}

/// What a call does with the input that has this `index`.
#[inline]
pub(crate) fn passing(slots: &[Slot], site: &CallSite, index: usize) -> Passing {
    match (site.kinds.get(index), slots[site.inputs[index] as usize].kind()) {
        (Some(parameter), Some(argument)) => Passing::of(*parameter, argument),
        _ => Passing::AsItIs,
    }
}

fn is_tail_call(frame: &Frame, at: Address, site: &CallSite) -> bool {
    let (routine, callee) = (frame.routine, frame.call.library.routine(site.function));
    let is_returned =
        matches!(routine.code[site.after as usize], Instruction::Return(Some(it)) if it == site.to);
    is_returned && routine.provenance[at as usize].level == 0 && callee.recursive && !callee.rolls
}

impl Machine<'_> {
    /// Makes a call, or enters its inlined body.
    pub(super) fn call(&mut self, frame: &mut Frame, at: Address, site: &CallSite) -> Result<Flow> {
        if !frame.may_call_at(at) {
            frame[site.to] = Slot::Value(self.cut_short(frame, at)?);
            return Ok(Continue(site.after));
        }
        let passing = |index| passing(&frame.slots, site, index);
        let any = |wanted| (0..site.kinds.len()).any(|index| passing(index) == wanted);
        let (expands, summed) = (any(Passing::Rolled), any(Passing::Summed));
        let (span, open) = (self.cx.span, frame.open_at(at) + 1);
        let inlined =
            site.inlined.as_ref().filter(|_| !expands && !summed && open <= MOST_OPEN_CALLS);
        if frame.yields_tail_calls && inlined.is_none() && is_tail_call(frame, at, site) {
            return Ok(Break(Exit::Yield(at)));
        }
        let mut inputs = SmallVec::<[_; 4]>::new();
        for (index, input) in site.inputs.iter().enumerate() {
            inputs.push(match (&frame[*input], passing(index)) {
                (Slot::Value(value), passing) => Slot::Value(self.cx.pass(value, passing)?),
                (Slot::Symbol(..), passing) if inlined.is_none() || passing != Passing::AsItIs => {
                    return Ok(Break(Exit::Yield(at)));
                }
                (slot, _) => slot.clone(),
            });
        }
        if let Some(Inlined { parameters, body, counter }) = inlined {
            parameters.iter().zip(inputs).for_each(|(parameter, input)| frame[*parameter] = input);
            if let Some(Slot::Value(Value::Number(calls))) = counter.map(|it| &mut frame[it]) {
                *calls += 1;
            }
            return Ok(Continue(*body));
        }

        let library = frame.call.library;
        if !expands && !library.definitions.tree.functions[site.function.0].rolls {
            self.cx.diagnostics.explain(span, Explanation::OneRun);
        }
        let call = Call { library, function: site.function, inputs: &inputs, open, span };
        let Returned { result, mut is_cut } = self.invoke(call, Purpose::Call)?;
        frame[site.to] = Slot::Value(match result {
            Some(Value::Dice(die)) if *die.outline() == Outline::DIE => {
                let die = self.solver.resolve(self, frame, site, die)?;
                is_cut |= die.is_cut_to_nothing();
                Value::Dice(die)
            }
            Some(result) if summed => Value::Dice(self.cx.die(&result)?),
            Some(result) => result,
            None => self.no_result(library.code(site.function).routine.name)?,
        });
        if is_cut {
            frame.cut_short(at);
        }
        Ok(Continue(site.after))
    }

    /// The tail call `at` which a frame has yielded: its function, its inputs, and what it asks at its door.
    pub(crate) fn tail_call(
        &mut self,
        frame: &Frame,
        at: Address,
    ) -> Result<(FunctionId, SmallVec<[Slot; 4]>, Question)> {
        let Instruction::Call(site) = &frame.routine.code[at as usize] else {
            unreachable!("nothing is hidden")
        };
        let (mut inputs, mut rolls) = (SmallVec::new(), SmallVec::new());
        for (index, input) in site.inputs.iter().enumerate() {
            let passing = passing(&frame.slots, site, index);
            if let (Passing::Rolled, Slot::Value(Value::Dice(dice))) = (passing, &frame[*input]) {
                let kind = site.kinds[index].expect("it is rolled");
                rolls.push(Wanted { register: index as Register, kind, dice: dice.clone() });
            }
            inputs.push(match &frame[*input] {
                Slot::Value(value) => Slot::Value(self.cx.pass(value, passing)?),
                other => other.clone(),
            });
        }
        Ok((site.function, inputs, Question { rolls, resume: 1 }))
    }

    /// Whether to try a frame's tail calls as a chain. That shares nothing with later calls, so only
    /// the first few of a function are tried.
    pub(crate) fn tries_tail_calls(&mut self, frame: &Frame) -> bool {
        frame.routine.recursive && self.memo.is_among_first(frame.call)
    }

    /// How a call ends: remembered, or else worked out and remembered.
    pub(crate) fn invoke(&mut self, call: Call, purpose: Purpose) -> Result<Returned> {
        if call.open > MOST_OPEN_CALLS {
            return Err(Diagnostic::past_limit(
                "more than",
                MOST_OPEN_CALLS,
                "calls are open at once",
            )
            .with_help(r#"give the recursion a way to end, or lower "maximum function depth""#));
        }
        // No collection can see into the memo.
        self.cx.codebook.end_scratch();
        let ticket = self.memo.find(call);
        let recalled = self.memo.recall(ticket, call);
        if purpose == Purpose::Run {
            self.memo.count_run(call.function, recalled.is_some());
        }
        if let Some((result, deepest)) = recalled {
            self.deepest = self.deepest.max(deepest);
            return Ok(result);
        }
        let mut frame = Frame::new(call);
        self.cx.meter.spend(32 + frame.slots.len())?;
        let outer = std::mem::replace(&mut self.deepest, call.open);
        let result =
            self.start(&mut frame).map(|result| Returned { result, is_cut: frame.cut.is_so() });
        let deepest = self.deepest;
        self.deepest = deepest.max(outer);
        result.inspect(|result| self.memo.remember(ticket, call, result.clone(), deepest))
    }

    /// Whether to invoke each run of a frame, so that it is remembered. That is how a recursion such
    /// as `[fight HP - d8]` shares its work, but if the dice are separate arguments no run comes twice.
    pub(crate) fn remembers_runs(&self, frame: &Frame) -> bool {
        frame.routine.recursive
            && frame.routine.carried.is_empty()
            && self.memo.shares_runs(frame.call.function)
    }

    /// The value of a call that is made too deep.
    pub(super) fn cut_short(&mut self, frame: &mut Frame, at: Address) -> Result<Value> {
        frame.cut_short(at);
        self.cx.diagnostics.cut_short(self.cx.span, self.cx.settings.function_depth);
        self.cx.empty_die()
    }

    /// The value of a call that ran once, to the end of the function with this `name`.
    pub(super) fn no_result(&mut self, name: Span) -> Result<Value> {
        self.cx.diagnostics.no_result(name, || "that call gives the empty die".to_owned());
        self.cx.empty_die()
    }
}
