//! The register machine that runs routines, whichever way dice are represented.

mod call;
mod fast_path;
mod frame;
mod hidden;
mod intercept;
mod memo;
mod mistakes;
mod operate;
mod registers;
mod suffix;

use std::sync::Arc;

use oddsmith_dice::text::grouped;
use oddsmith_dice::{Budget, Die, Meter, Weight};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use self::call::{Call, Purpose};
pub(crate) use self::frame::{Exit, Frame};
pub(crate) use self::hidden::{Hidden, Hiding, Query, QueryId, Statistic};
use self::memo::Memo;
use self::mistakes::{bad_condition, bad_loop, unset_variable};
use crate::Diagnostic;
use crate::builtin::Builtin;
use crate::diagnostic::Span;
use crate::diagnostic::{Diagnostics, Explanation};
use crate::ir::{Address, Instruction, Loop, Register};
use crate::limits::{MOST_GROUPS, MOST_NESTING};
use crate::making::{Making, Outline, Outlined};
use crate::operator::Operation;
use crate::solve::Known;
use crate::value::Value;

/// The remembered dice are forgotten when they take up this many words.
const MOST_REMEMBERED_WORDS: usize = 4 << 20;

/// A way to represent dice: worked out exactly, or as recipes for rolling.
pub(crate) trait Dice: Copy + Sync {
    type Pool: Outlined;
    /// The arithmetic of its exact answers.
    type Weight: Weight;

    /// Makes dice from parts that aren't the empty die.
    fn build(
        machine: &mut Machine<Self>,
        making: &Making<Self::Pool>,
        outline: Outline,
    ) -> Result<Self::Pool, Diagnostic>;

    /// The die of a call that has dice for a `:n` or `:s` parameter.
    fn expand(
        machine: &mut Machine<Self>,
        call: Call<Self::Pool>,
    ) -> Result<Self::Pool, Diagnostic>;

    /// The die of a call, or the empty die if that is what it comes to.
    fn resolve(_: &mut Machine<Self>, die: Self::Pool) -> Result<Self::Pool, Diagnostic> {
        Ok(die)
    }

    /// The dice, worked out.
    fn exactly(
        machine: &mut Machine<Self>,
        pool: &Self::Pool,
    ) -> Result<Known<Self::Weight>, Diagnostic>;
}

/// One thread's evaluator.
pub(crate) struct Machine<'a, D: Dice> {
    pub(crate) dice: D,
    pub(crate) meter: Meter<'a>,
    pub(crate) diagnostics: Diagnostics,
    /// The most calls that were open, or refused, since the innermost remembered call began.
    pub(crate) deepest: u32,
    /// What is being worked on.
    pub(crate) span: Span,
    calls: Memo<D::Pool>,
    made: FxHashMap<Making<D::Pool>, D::Pool>,
    made_words: usize,
    /// Room to build a sequence in.
    members: Vec<i64>,
}

/// What follows an instruction.
enum Next {
    Go(Address),
    Exit(Exit),
}

impl<'a, D: Dice> Machine<'a, D> {
    pub(crate) fn new(dice: D, budget: &'a dyn Budget) -> Self {
        Self {
            dice,
            meter: Meter::new(budget),
            diagnostics: Diagnostics::default(),
            deepest: 0,
            span: Span::default(),
            calls: Memo::default(),
            made: FxHashMap::default(),
            made_words: 0,
            members: Vec::new(),
        }
    }

    /// Runs a frame from the instruction `at`.
    #[inline]
    pub(crate) fn run(
        &mut self,
        frame: &mut Frame<D::Pool>,
        mut at: Address,
    ) -> Result<Exit, Diagnostic> {
        loop {
            at = self.fast_path(frame, at)?;
            if let Instruction::Return(result) = frame.routine.code[at as usize]
                && !matches!(frame[result], Value::Hidden(_))
            {
                return Ok(Exit::Result(result));
            }
            let span = frame.routine.sites[at as usize].span;
            match self.step(frame, at, span).map_err(|fault| fault.at(span))? {
                Next::Go(next) => at = next,
                Next::Exit(exit) => return Ok(exit),
            }
        }
    }

    /// Runs a frame for as long as it needs only numbers and sequences, and says where it stopped.
    #[inline]
    pub(crate) fn fast_path(
        &mut self,
        frame: &mut Frame<D::Pool>,
        at: Address,
    ) -> Result<Address, Diagnostic> {
        self.deepest = self.deepest.max(frame.deepest_from(at));
        fast_path::fast_path(frame, at, &mut self.members, &self.meter)
            .map_err(|stop| Diagnostic::from(stop).at(self.span))
    }

    /// Carries out an instruction that needs more than numbers and sequences as they stand.
    fn step(
        &mut self,
        frame: &mut Frame<D::Pool>,
        at: Address,
        span: Span,
    ) -> Result<Next, Diagnostic> {
        self.meter.spend(16)?;
        if let Some(next) = intercept::intercept(frame, at) {
            return Ok(next);
        }
        self.span = span;
        let (routine, tree) = (frame.routine, &frame.library.tree);
        match routine.code[at as usize] {
            Instruction::Check(register, variable) => {
                return Err(match frame[register] {
                    Value::Stale => mistakes::stale_variable(tree, variable),
                    _ => unset_variable(tree, variable),
                });
            }
            Instruction::Sequence { to, ref items } => {
                self.gather(items, frame)?;
                frame[to].refill(&self.members);
            }
            Instruction::Unless(condition, _) => {
                let mentions = routine.sites[at as usize].mentions.iter();
                let mentions = mentions.map(|(variable, register)| (*variable, &frame[*register]));
                return Err(bad_condition(tree, span, &frame[condition], mentions));
            }
            Instruction::EnterRange(Loop { counter, bound, .. }, _) => {
                let range = operate::range(&frame[counter], &frame[bound])?;
                (frame[counter], frame[bound]) =
                    (Value::Number(*range.start()), Value::Number(*range.end()));
                return Ok(Next::Go(at));
            }
            Instruction::EnterSequence(lap, _) => {
                return Err(bad_loop(tree, span, &frame[lap.bound]));
            }
            Instruction::Call(ref site) => return self.call_from(frame, site, at).map(Next::Go),
            Instruction::CallByName { shape, ref arguments, to } => {
                if let Some(function) = frame.library.defined(shape) {
                    let site = frame.library.site(function, arguments, to, at + 1);
                    return self.call_from(frame, &site, at).map(Next::Go);
                }
                let builtin = Builtin::named(&tree.shapes[shape.0])
                    .ok_or_else(|| frame.library.unknown_function(shape))?;
                frame[to] = self.apply(frame, at, Operation::Builtin(builtin), arguments)?;
            }
            Instruction::Command(_) => return Ok(Next::Exit(Exit::Command(at))),
            Instruction::NoResult { to } => frame[to] = self.no_result(span)?,
            Instruction::Return(result) => return Ok(Next::Exit(Exit::Result(result))),
            Instruction::Finish => return Ok(Next::Exit(Exit::NoResult)),
            Instruction::Unknown(shape) => return Err(frame.library.unknown_function(shape)),
            Instruction::Fail(ref mistake) => return Err(mistake.clone()),
            ref instruction => {
                if let Some((operation, operands, to)) = instruction.operation() {
                    frame[to] = self.apply(frame, at, operation, &operands)?;
                }
            }
        }
        Ok(Next::Go(at + 1))
    }

    fn apply(
        &mut self,
        frame: &Frame<D::Pool>,
        at: Address,
        operation: Operation,
        operands: &[Register],
    ) -> Result<Value<D::Pool>, Diagnostic> {
        let operands: SmallVec<[_; 4]> =
            operands.iter().map(|register| &frame[*register]).collect();
        let is_call = matches!(operation, Operation::Builtin(_));
        if is_call && !frame.may_call_at(at) {
            return self.cut_short(frame.library.settings);
        }
        if is_call && operands.iter().any(|operand| matches!(operand, Value::Dice(_))) {
            self.diagnostics.explain(self.span, Explanation::Builtin);
        }
        self.operate(operation, &operands, frame.library.settings)
    }

    /// Makes dice, or finds them among those made before.
    pub(crate) fn make(&mut self, making: Making<D::Pool>) -> Result<D::Pool, Diagnostic> {
        let making = making.without_empty_parts();
        if let Some(pool) = self.made.get(&making) {
            return Ok(pool.clone());
        }
        let outline = making.outline();
        if outline.groups > MOST_GROUPS {
            return Err(Diagnostic::limit(format!(
                "this pool has more than the limit of {} parts",
                grouped(MOST_GROUPS)
            )));
        }
        if outline.trims as usize > MOST_NESTING {
            return Err(Diagnostic::limit(format!(
                "these dice are kept or dropped more than {MOST_NESTING} times over"
            )));
        }
        let pool = D::build(self, &making, outline)?;
        let words =
            32 + pool.words() + making.parts().iter().map(|part| part.words()).sum::<usize>();
        self.meter.spend(words)?;
        self.made_words += words;
        if self.made_words > MOST_REMEMBERED_WORDS {
            self.made.clear();
            self.made_words = 0;
        }
        self.made.insert(making, pool.clone());
        Ok(pool)
    }

    pub(crate) fn make_value(
        &mut self,
        making: Making<D::Pool>,
    ) -> Result<Value<D::Pool>, Diagnostic> {
        self.make(making).map(Value::Dice)
    }

    /// The distribution of a pool's total, worked out exactly even in a simulation.
    pub(crate) fn outcomes(&mut self, pool: &D::Pool) -> Result<Arc<Die<D::Weight>>, Diagnostic> {
        Ok(D::exactly(self, pool)?.total(&self.meter)?.clone())
    }
}
