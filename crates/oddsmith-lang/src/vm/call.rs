//! Calls of a program's own functions.

use std::sync::Arc;

use smallvec::SmallVec;

use oddsmith_dice::text::grouped;

use super::{Dice, Exit, Frame, Machine};
use crate::Diagnostic;
use crate::diagnostic::Explanation;
use crate::diagnostic::Span;
use crate::ir::{Address, CallSite, Library, Register, Routine, Settings};
use crate::limits::MOST_OPEN_CALLS;
use crate::making::{Making, Outlined};
use crate::syntax::{FunctionId, Kind};
use crate::value::Value;

/// A call, with all that its result depends on.
pub(crate) struct Call<'a, P> {
    pub(crate) library: &'a Arc<Library>,
    pub(crate) function: FunctionId,
    /// The arguments, then the variables that the function inherits.
    pub(crate) inputs: &'a [Value<P>],
    /// How many calls are open, this one among them.
    pub(crate) open: u32,
    pub(crate) span: Span,
}

/// Why a function is invoked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The program calls it.
    Call,
    /// It is one run of an expansion.
    Run,
}

impl<P> Clone for Call<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for Call<'_, P> {}

impl<'a, P: Clone> Call<'a, P> {
    pub(crate) fn routine(self) -> &'a Routine {
        self.library.routine(self.function)
    }

    pub(crate) fn frame(self) -> Frame<'a, P> {
        Frame::new(self.library, self.routine(), self.open, self.inputs)
    }

    /// The parameters that it expands over, first to last, each with its dice.
    pub(crate) fn expansions(self) -> impl Iterator<Item = (Register, Kind, &'a P)> {
        (0..).zip(self.routine().kinds.iter().zip(self.inputs)).filter_map(|(register, pair)| {
            match pair {
                (kind @ (Kind::Number | Kind::Sequence), Value::Dice(pool)) => {
                    Some((register, *kind, pool))
                }
                _ => None,
            }
        })
    }
}

impl<D: Dice> Machine<'_, D> {
    /// Makes the call at `site`, or enters its body if that follows. Gives where to go on.
    pub(super) fn call_from(
        &mut self,
        frame: &mut Frame<D::Pool>,
        site: &CallSite,
        at: Address,
    ) -> Result<Address, Diagnostic> {
        let (library, span, open) = (frame.library, self.span, frame.open_at(at) + 1);
        if !frame.may_call_at(at) {
            frame[site.to] = self.cut_short(library.settings)?;
            return Ok(site.after);
        }
        // A sequence for a `:n` parameter is a die with one face, so the result is a die too.
        let (mut expands, mut summed) = (false, false);
        let mut inputs: SmallVec<[_; 4]> =
            site.inputs.iter().map(|input| frame[*input].clone()).collect();
        for (kind, input) in site.kinds.iter().zip(&mut inputs) {
            match (kind, &*input) {
                (Kind::Number | Kind::Sequence, Value::Dice(_)) => expands = true,
                (Kind::Number, Value::Sequence(_) | Value::Hidden(_)) => {
                    *input = Value::Number(input.number("an argument")?);
                    summed = true;
                }
                (Kind::Sequence, Value::Number(number)) => *input = Value::sequence(vec![*number]),
                (Kind::Dice, _) => *input = Value::Dice(self.pool(input)?),
                _ => {}
            }
        }
        if let Some(parameters) =
            site.inlined.as_ref().filter(|_| !expands && !summed && open <= MOST_OPEN_CALLS)
        {
            parameters.iter().zip(inputs).for_each(|(parameter, input)| frame[*parameter] = input);
            let Some((body, counter)) = site.again else { return Ok(at + 1) };
            frame[counter] = Value::Number(frame[counter].number("a count")? + 1);
            return Ok(body);
        }
        if !expands {
            self.diagnostics.explain(span, Explanation::OneRun);
        }
        let call = Call { library, function: site.function, inputs: &inputs, open, span };
        let result = match self.invoke(call, Purpose::Call)? {
            Some(Value::Dice(die)) if summed || !frame.routine.returns(site.after, site.to) => {
                Some(Value::Dice(D::resolve(self, die)?))
            }
            result => result,
        };
        frame[site.to] = match result {
            Some(result) if summed => Value::Dice(self.die(&result)?),
            Some(result) => result,
            None => self.no_result(call.routine().name)?,
        };
        Ok(site.after)
    }

    /// The result of a call, if it has one: remembered, or else worked out and remembered.
    pub(crate) fn invoke(
        &mut self,
        call: Call<D::Pool>,
        purpose: Purpose,
    ) -> Result<Option<Value<D::Pool>>, Diagnostic> {
        if call.open > MOST_OPEN_CALLS {
            let limit = grouped(MOST_OPEN_CALLS);
            return Err(Diagnostic::limit(format!(
                "more than the limit of {limit} calls are open at once"
            ))
            .with_help(r#"give the recursion a way to end, or lower "maximum function depth""#));
        }
        let hash = self.calls.hash(call);
        let recalled =
            self.calls.recall(hash, call).map(|(result, deepest)| (result.clone(), deepest));
        if purpose == Purpose::Run {
            self.calls.count_run(call.function, recalled.is_some());
        }
        if let Some((result, deepest)) = recalled {
            self.deepest = self.deepest.max(deepest);
            return Ok(result);
        }
        self.meter.spend(32 + call.routine().registers.len())?;
        let outer = std::mem::replace(&mut self.deepest, call.open);
        let result = self.work_out(call);
        let deepest = self.deepest;
        self.deepest = deepest.max(outer);
        result.inspect(|result| self.calls.remember(hash, call, result.clone(), deepest))
    }

    /// Whether to invoke each run of a call, so that it is remembered. That is how a recursion such
    /// as `[fight HP - d8]` shares its work, but if the dice are separate arguments no run comes twice.
    pub(crate) fn remembers_runs(&self, call: Call<D::Pool>) -> bool {
        let routine = call.routine();
        routine.recursive
            && routine.carried().next().is_none()
            && self.calls.shares_runs(call.function)
    }

    fn work_out(&mut self, call: Call<D::Pool>) -> Result<Option<Value<D::Pool>>, Diagnostic> {
        if call.expansions().any(|(.., pool)| pool.outline().empty) {
            return self.make_value(Making::Empty { size: 0 }).map(Some);
        }
        if call.expansions().next().is_some() {
            return Ok(Some(Value::Dice(D::expand(self, call)?)));
        }
        self.run_once(&mut call.frame())
    }

    /// Runs a frame that has nothing hidden from it.
    pub(crate) fn run_once(
        &mut self,
        frame: &mut Frame<D::Pool>,
    ) -> Result<Option<Value<D::Pool>>, Diagnostic> {
        Ok(match self.run(frame, 0)? {
            Exit::Result(result) => Some(frame[result].clone()),
            _ => None,
        })
    }

    /// The value of a call that is made too deep.
    pub(super) fn cut_short(&mut self, settings: Settings) -> Result<Value<D::Pool>, Diagnostic> {
        self.diagnostics.cut_short(self.span, settings.function_depth);
        self.make_value(Making::Empty { size: 0 })
    }

    /// The value of a call that ran once, to the end of the function with this `name`.
    pub(super) fn no_result(&mut self, name: Span) -> Result<Value<D::Pool>, Diagnostic> {
        self.diagnostics.no_result(name, || "that call gives the empty die".to_owned());
        self.make_value(Making::Empty { size: 0 })
    }
}
