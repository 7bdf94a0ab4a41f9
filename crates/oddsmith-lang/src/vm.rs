//! The register machine. It runs a routine until that returns, or has to ask for a roll.
//!
//! The machine doesn't know who answers. A [`Solver`] may answer in every way that the dice can
//! fall, put a symbol in their place and reveal only what is read, or really roll them.

mod call;
mod fast_path;
mod frame;
mod laps;
mod library;
mod memo;
mod mistakes;
mod opcode;
mod prompter;
mod rounds;
mod slot;
mod step;
mod top_level;

use std::ops::ControlFlow::{Break, Continue};

use oddsmith_dice::Budget;
use smallvec::SmallVec;

pub(crate) use self::call::{Purpose, Returned, passing};
pub(crate) use self::frame::{Call, CutShort, Frame, KeptCall};
pub(crate) use self::laps::lap_value;
pub(crate) use self::library::Library;
use self::memo::Memo;
pub(crate) use self::mistakes::none_pass;
pub(crate) use self::prompter::Prompter;
use self::prompter::Silent;
pub(crate) use self::rounds::{
    CAP_THE_STAKE, LoopMistake, admit_round, endless_loop, is_checked, too_many_situations,
    variable_in_words,
};
pub(crate) use self::slot::Slot;
pub(crate) use self::step::Flow;
pub(crate) use self::top_level::{Heading, Outputs, Script, TopLevel, describe};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::ir::{Address, CallSite, Instruction, Register};
use crate::ops::{Backend, Context, Dice, Kind, Value};
use crate::outcome::Codebook;

// These count the steps that leave the fast path.
const STEPS_OF_A_SHORT_RUN: usize = 16;
const STEPS_BETWEEN_COLLECTIONS: usize = 1024;

/// Whoever answers the machine's questions.
pub(crate) trait Solver: Backend {
    /// The die of all that a `frame` can go on to return, which has stopped to ask.
    fn answer(&self, machine: &mut Machine, frame: &mut Frame, question: Question) -> Result<Dice>;

    /// The die of all that a function that rolls can return. Its `frame` has yet to start.
    fn play(&self, machine: &mut Machine, frame: &mut Frame) -> Result<Dice>;

    /// The `die` that a frame has from a call, or the empty die if that is what it comes to. Only
    /// a solver that puts its answers off has anything to find out.
    fn resolve(&self, _: &mut Machine, _: &Frame, _: &CallSite, die: Dice) -> Result<Dice> {
        Ok(die)
    }
}

/// Why a frame stopped.
pub(crate) enum Exit {
    /// A run that is left out returns the empty die.
    Return(Option<Value>),
    Ask(Question),
    /// This instruction is for whoever runs the frame: it is a command or a game's own, it bounds a loop
    /// that chance decides, it reads a symbol, or the frame was to go only [so far](Frame::up_to).
    Yield(Address),
}

/// The frame goes on from `resume` once each register has its roll.
pub(crate) struct Question {
    pub(crate) rolls: SmallVec<[Wanted; 2]>,
    pub(crate) resume: Address,
}

/// Dice to be rolled into a register: their total for a number, or each die for a sequence.
#[derive(Clone, PartialEq)]
pub(crate) struct Wanted {
    pub(crate) register: Register,
    pub(crate) kind: Kind,
    pub(crate) dice: Dice,
}

/// One thread's evaluator.
pub(crate) struct Machine<'a> {
    pub(crate) cx: Context<'a>,
    solver: &'a dyn Solver,
    /// How many pieces of the solver's own work are under way, one within another.
    pub(crate) nesting: u32,
    /// The most calls that were open, or refused, since the innermost remembered call began.
    pub(crate) deepest: u32,
    /// Where a run was last left out.
    pub(crate) left_out_at: Span,
    memo: Memo,
    /// How many codes had been made when it last gave its own back.
    codes_made: usize,
}

impl<'a> Machine<'a> {
    pub(crate) fn new(solver: &'a dyn Solver, codebook: Codebook, budget: &'a dyn Budget) -> Self {
        let cx = Context::new(solver, codebook, budget);
        Self {
            cx,
            solver,
            nesting: 0,
            deepest: 0,
            left_out_at: Span::default(),
            memo: Memo::default(),
            codes_made: 0,
        }
    }

    /// Between two trials: lets go of its codes if they are many, and of all that may mention them.
    #[inline]
    pub(crate) fn give_back_codes(&mut self) {
        if self.cx.codebook.give_back(&mut self.codes_made) {
            self.memo = Memo::default();
            self.cx.forget();
        }
    }

    /// Runs a frame from the instruction `at` until it stops.
    #[inline]
    pub(crate) fn run(&mut self, frame: &mut Frame, at: Address) -> Result<Exit> {
        self.run_with(frame, at, &mut Silent)
    }

    /// The same, but not for what a `prompter` answers.
    #[inline]
    pub(crate) fn run_with(
        &mut self,
        frame: &mut Frame,
        at: Address,
        prompter: &mut dyn Prompter,
    ) -> Result<Exit> {
        match self.run_a_while(frame, (at, STEPS_OF_A_SHORT_RUN), prompter)? {
            Break(exit) => Ok(exit),
            Continue(at) => {
                let exit = self.run_long(frame, at, prompter);
                self.cx.codebook.end_scratch();
                exit
            }
        }
    }

    /// Only its own registers can hold what a run has made by itself, so it gives the rest back.
    #[cold]
    fn run_long(
        &mut self,
        frame: &mut Frame,
        mut at: Address,
        prompter: &mut dyn Prompter,
    ) -> Result<Exit> {
        let mut due = frame.members().map(<[_]>::len).sum::<usize>() / 2;
        loop {
            self.cx.codebook.start_scratch();
            let flow = self.run_a_while(frame, (at, STEPS_BETWEEN_COLLECTIONS), prompter)?;
            self.cx.codebook.collect(frame.members().flatten().copied(), &mut due);
            match flow {
                Break(exit) => return Ok(exit),
                Continue(next) => at = next,
            }
        }
    }

    #[inline(always)]
    fn run_a_while(
        &mut self,
        frame: &mut Frame,
        (mut at, steps): (Address, usize),
        prompter: &mut dyn Prompter,
    ) -> Result<Flow> {
        for _ in 0..steps {
            let deepest = frame.deepest_from(at);
            self.deepest = self.deepest.max(deepest);
            self.cx.settings = frame.call.library.settings;
            let has_room = deepest <= self.cx.settings.function_depth;
            at = fast_path::run(frame, at, has_room, &mut self.cx, prompter)
                .map_err(|stop| Diagnostic::from(stop).at(self.cx.span))?;
            if at as usize == frame.opcodes.len() {
                return Ok(Break(Exit::Yield(at)));
            }
            if let Instruction::Return(Some(result)) = frame.routine.code[at as usize]
                && let Slot::Value(result) = &frame[result]
            {
                return Ok(Break(Exit::Return(Some(result.clone()))));
            }
            match self.step(frame, at)? {
                Continue(next) => at = next,
                exit => return Ok(exit),
            }
        }
        Ok(Continue(at))
    }

    /// Carries out only the instruction `at`, for someone who looks on.
    pub(crate) fn run_one(&mut self, frame: &mut Frame, at: Address) -> Result<Flow> {
        self.deepest = self.deepest.max(frame.deepest_from(at));
        self.cx.settings = frame.call.library.settings;
        self.step(frame, at)
    }

    /// Runs a function's frame to its result, and leaves any question to the solver.
    #[inline]
    pub(crate) fn finish(&mut self, frame: &mut Frame, at: Address) -> Result<Option<Value>> {
        match self.run(frame, at)? {
            Exit::Return(result) => Ok(result),
            Exit::Ask(question) => {
                self.cx.span = frame.call.span;
                self.solver.answer(self, frame, question).map(|die| frame.conclude(die))
            }
            Exit::Yield(_) => unreachable!("a function that doesn't roll has nothing to yield for"),
        }
    }

    /// Runs a function's frame from its start.
    fn start(&mut self, frame: &mut Frame) -> Result<Option<Value>> {
        if !frame.routine.rolls {
            return self.finish(frame, 0);
        }
        self.cx.span = frame.call.span;
        self.solver.play(self, frame).map(|die| frame.conclude(die))
    }
}
