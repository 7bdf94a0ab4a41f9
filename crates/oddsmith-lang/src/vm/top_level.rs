//! Running the top level, and carrying out its commands.

mod heading;

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use oddsmith_dice::Outcome;
use rustc_hash::FxHashMap;

pub(crate) use self::heading::{Heading, describe};
use super::library::{Code, Libraries};
use super::{Call, CutShort, Exit, Frame, Library, Machine, Slot, mistakes};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::ir::{Address, Instruction, Loop, Register, Routine, Taint, games_of_outputs};
use crate::limits::MOST_OUTPUTS;
use crate::ops::{Context, Cut, Dice, Value};
use crate::syntax::{Command, FunctionId, Tree, Variable};

/// Whoever works out or rolls a program's outputs.
pub(crate) trait Outputs {
    /// Takes an output that is the same `dice` in every run. It may have been `cut` on its way.
    fn show(
        &mut self,
        machine: &mut Machine,
        heading: &Heading,
        dice: &Dice,
        cut: Cut,
    ) -> Result<()>;

    /// Takes over where the `top` level first rolls, and goes on until its runs are one again.
    fn fork(&mut self, machine: &mut Machine, top: &mut TopLevel) -> Result<()>;
}

/// The top level's code, which all its runs share.
pub(crate) struct Script {
    pub(crate) tree: Arc<Tree>,
    code: Code,
    taint: Taint,
    /// For each output, the games that it rests on.
    games: FxHashMap<Span, FixedBitSet>,
}

/// A run that outlives the libraries that it runs with.
pub(crate) struct TopLevel<'a> {
    pub(crate) script: &'a Script,
    pub(crate) slots: Vec<Slot>,
    pub(crate) at: Address,
    pub(crate) cut: CutShort,
    /// The values that the sweeps are at.
    swept: Vec<(Variable, &'a Outcome)>,
    libraries: Libraries,
    outputs: usize,
}

impl Machine<'_> {
    /// Runs a whole program, and hands over each output as it is reached. Gives their number.
    pub(crate) fn run_program(
        &mut self,
        tree: &Arc<Tree>,
        outputs: &mut dyn Outputs,
    ) -> Result<usize> {
        let libraries = Libraries::new(tree);
        let code = Code::new(Routine::top_level(&libraries.start), tree);
        let taint = Taint::of_top_level(&code.routine, tree)?;
        let lasting = taint.lasting_given(&code.routine).map(|it| tree.dialect.judge(it));
        if let Some(warning) = lasting.transpose()? {
            self.cx.diagnostics.remark(warning.place().unwrap_or_default(), "rules", || warning);
        }
        let script = &Script { tree: tree.clone(), code, taint, games: games_of_outputs(tree) };
        let (slots, swept) = Default::default();
        let mut top =
            TopLevel { script, slots, at: 0, cut: CutShort::No, swept, libraries, outputs: 0 };
        for lap in 0..tree.sweeps().map(|(_, sweep)| sweep.values.len()).product() {
            self.cx.meter.spend(script.code.slots.len())?;
            top.start(lap);
            self.run_top_level(&mut top, outputs)?;
        }
        Ok(top.outputs)
    }

    fn run_top_level(&mut self, top: &mut TopLevel, outputs: &mut dyn Outputs) -> Result<()> {
        let script = top.script;
        loop {
            // A row of definitions needs no library until its end.
            while let Instruction::Command(..) = script.code.routine.code[top.at as usize] {
                if let Some(heading) = top.carry_out(&mut self.cx)? {
                    top.show(self, &heading, outputs)?;
                }
                top.move_on();
            }
            let library = top.library();
            let mut frame = script.frame(&library, std::mem::take(&mut top.slots), top.cut);
            let exit = self.run(&mut frame, top.at)?;
            (top.slots, top.cut) = (frame.slots, frame.cut);
            top.at = match exit {
                Exit::Return(None) => return Ok(()),
                Exit::Return(Some(_)) => return Err(mistakes::none_pass(self.left_out_at)),
                Exit::Ask(question) => question.resume - 1,
                Exit::Yield(at) => at,
            };
            if !matches!(script.code.routine.code[top.at as usize], Instruction::Command(..)) {
                outputs.fork(self, top)?;
            }
        }
    }
}

impl Script {
    pub(crate) fn frame<'a>(
        &'a self,
        library: &'a Arc<Library>,
        slots: Vec<Slot>,
        cut: CutShort,
    ) -> Frame<'a> {
        let function = FunctionId(self.tree.functions.len());
        let call = Call { library, function, inputs: &[], open: 0, span: self.code.routine.name };
        Frame { cut, ..Frame::with(call, &self.code, slots) }
    }

    pub(crate) fn span(&self, at: Address) -> Span {
        self.code.routine.span(at)
    }

    /// The address of the instruction that ends the program.
    pub(crate) fn end(&self) -> Address {
        self.code.routine.code.len() as Address - 1
    }

    /// The register that the output `at` an address shows, if it comes from a roll.
    pub(crate) fn rolled_output(&self, at: Address) -> Option<Register> {
        self.operand(at).filter(|register| self.taint.is_rolled(at, *register))
    }

    /// What one run gives to such an output.
    pub(crate) fn outcome<'a>(&self, at: Address, slot: &'a Slot) -> Result<&'a Value> {
        match checked(slot) {
            Value::Sequence(_) => {
                Err(mistakes::rolled_sequence_as_output(&self.tree, self.span(at))
                    .at(self.span(at)))
            }
            outcome => Ok(outcome),
        }
    }

    /// Whether the runs are all the same after the command `at` an address.
    pub(crate) fn rejoins_after(&self, at: Address) -> bool {
        self.taint.ends_at(at, &self.code.routine)
    }

    /// The command `at` an address, and the loops around it.
    fn command(&self, at: Address) -> (&Command<Register>, &[Loop]) {
        match &self.code.routine.code[at as usize] {
            Instruction::Command(command, laps) => (command, laps),
            other => unreachable!("{other:?} is no command"),
        }
    }

    fn operand(&self, at: Address) -> Option<Register> {
        self.command(at).0.operand().copied()
    }
}

impl TopLevel<'_> {
    /// Starts the program afresh, for one combination of the sweeps. The last sweep turns fastest.
    fn start(&mut self, mut lap: usize) {
        (self.slots, self.at, self.cut) = (self.script.code.slots.clone(), 0, CutShort::No);
        self.libraries.restart();
        self.swept.clear();
        for (variable, sweep) in self.script.tree.sweeps().rev() {
            let index = lap % sweep.values.len();
            lap /= sweep.values.len();
            self.slots[sweep.counter.0].set(index as i64);
            self.swept.insert(0, (variable, &sweep.values[index]));
        }
    }

    pub(crate) fn library(&mut self) -> Arc<Library> {
        self.libraries.in_force().clone()
    }

    /// Goes past the command that it is at.
    pub(crate) fn move_on(&mut self) {
        (self.at, self.cut) = (self.at + 1, self.cut.lasting());
    }

    /// Carries out the command that it is at. Of an output, it only gives the heading.
    pub(crate) fn carry_out(&mut self, cx: &mut Context) -> Result<Option<Heading>> {
        cx.span = self.script.span(self.at);
        match *self.script.command(self.at).0 {
            Command::Output { value, ref label } => {
                if self.outputs == MOST_OUTPUTS {
                    let refusal =
                        Diagnostic::past_limit("there are more than", MOST_OUTPUTS, "outputs");
                    return Err(refusal.at(cx.span));
                }
                let heading = Heading::new(self, self.outputs, value, label.as_deref(), cx);
                self.outputs += 1;
                return heading.map(Some).map_err(|it| it.at(cx.span));
            }
            Command::Define(function) => self.libraries.define(function),
            Command::SetOrder(order) => self.libraries.settings().order = order,
            Command::SetFunctionDepth(depth) => {
                // No call gets this deep, and depths can still be added to.
                let depth = self.depth(depth)?.min(i32::MAX as u64) as u32;
                let settings = self.libraries.settings();
                (settings.function_depth, settings.is_function_depth_chosen) = (depth, true);
            }
            Command::SetExplodeDepth(depth) => {
                self.libraries.settings().explode_depth = Some(self.depth(depth)?);
            }
        }
        Ok(None)
    }

    /// The dice of the output that it is at, which comes from no roll.
    pub(crate) fn dice(&self, cx: &mut Context) -> Result<(Dice, Cut)> {
        let value = self.value(self.script.operand(self.at).expect("an output has a value"));
        let dice = cx.faces(value).map_err(|fault| fault.at(self.script.span(self.at)))?;
        Ok((dice, Cut::by_depth_if(self.cut.is_so())))
    }

    /// Hands over that output.
    pub(crate) fn show(
        &self,
        machine: &mut Machine,
        heading: &Heading,
        to: &mut dyn Outputs,
    ) -> Result<()> {
        let (dice, cut) = self.dice(&mut machine.cx)?;
        to.show(machine, heading, &dice, cut).map_err(|fault| fault.at(self.script.span(self.at)))
    }

    fn value(&self, register: Register) -> &Value {
        checked(&self.slots[register as usize])
    }

    fn depth(&self, register: Register) -> Result<u64> {
        match self.value(register) {
            Value::Number(depth @ 1..) => Ok(depth.unsigned_abs()),
            _ => Err(Diagnostic::error("a depth must be a number, and at least 1")
                .at(self.script.span(self.at))),
        }
    }
}

fn checked(slot: &Slot) -> &Value {
    slot.value().expect("what a command reads is checked before it")
}
