//! Running the top level, and carrying out its commands.

use std::sync::Arc;

use oddsmith_dice::Meter;

use super::library::{Code, Libraries};
use super::{Call, Exit, Frame, Machine, Slot};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Instruction, Register, Routine};
use crate::limits::{MOST_LABEL_BYTES, MOST_OUTPUTS};
use crate::ops::{Context, Dice, Value};
use crate::syntax::{Command, FunctionId, LabelPart, Tree};

/// An output that has been reached, and has yet to be worked out or rolled.
pub(crate) struct Output {
    /// How many came before it.
    pub(crate) number: usize,
    pub(crate) label: String,
    pub(crate) dice: Dice,
}

type Show<'a> = &'a mut dyn FnMut(&mut Machine, Output) -> Result<()>;

/// A frame that outlives the libraries that it runs with.
struct TopLevel {
    libraries: Libraries,
    slots: Vec<Slot>,
    outputs: usize,
}

impl Machine<'_> {
    /// Runs a whole program, and has each output shown as it is reached. Gives their number.
    pub(crate) fn run_program(&mut self, tree: &Arc<Tree>, show: Show) -> Result<usize> {
        let libraries = Libraries::new(tree);
        let Code { ref routine, ref opcodes, slots } =
            Code::new(Routine::top_level(&libraries.start));
        let (mut top, mut at) = (TopLevel { libraries, slots, outputs: 0 }, 0);
        loop {
            // A row of definitions needs no library until its end.
            while let Instruction::Command(command) = &routine.code[at as usize] {
                let span = routine.origins[at as usize].span;
                self.cx.span = span;
                top.carry_out(command, self, show).map_err(|fault| fault.at(span))?;
                at += 1;
            }
            let (library, function) = (top.libraries.in_force(), FunctionId(tree.functions.len()));
            let call = Call { library, function, inputs: &[], open: 0, span: routine.name };
            let mut frame = Frame { call, routine, opcodes, slots: top.slots, is_rolled: false };
            (at, top.slots) = match self.run(&mut frame, at)? {
                Exit::Yield(command) => (command, frame.slots),
                Exit::Return(_) => return Ok(top.outputs),
                Exit::Ask(_) => unreachable!("only a function's parameters are rolled"),
            };
        }
    }
}

impl TopLevel {
    fn carry_out(
        &mut self,
        command: &Command<Register>,
        machine: &mut Machine,
        show: Show,
    ) -> Result<()> {
        match *command {
            Command::Output { value, ref label } => {
                let output = self.output(value, label.as_deref(), &mut machine.cx)?;
                show(machine, output)?;
            }
            Command::Define(function) => self.libraries.define(function),
            Command::SetOrder(order) => self.libraries.settings().order = order,
            Command::SetFunctionDepth(depth) => {
                // No call gets this deep, and depths can still be added to.
                self.libraries.settings().function_depth =
                    self.depth(depth)?.min(i32::MAX as u64) as u32;
            }
            Command::SetExplodeDepth(depth) => {
                self.libraries.settings().explode_depth = Some(self.depth(depth)?);
            }
        }
        Ok(())
    }

    fn value(&self, register: usize) -> &Value {
        self.slots[register].value().expect("what a command reads is checked before it")
    }

    fn depth(&self, register: Register) -> Result<u64> {
        match self.value(register as usize) {
            Value::Number(depth @ 1..) => Ok(depth.unsigned_abs()),
            _ => Err(Diagnostic::error("a depth must be a number, and at least 1")),
        }
    }

    fn output(
        &mut self,
        value: Register,
        label: Option<&[LabelPart]>,
        cx: &mut Context,
    ) -> Result<Output> {
        let number = self.outputs;
        if number == MOST_OUTPUTS {
            return Err(Diagnostic::past_limit("there are more than", MOST_OUTPUTS, "outputs"));
        }
        self.outputs += 1;
        let label = match label {
            Some(parts) => self.label(parts, &cx.meter)?,
            None => format!("output {}", self.outputs),
        };
        cx.meter.spend(label.len())?;
        Ok(Output { number, label, dice: cx.faces(self.value(value as usize))? })
    }

    fn label(&self, parts: &[LabelPart], meter: &Meter) -> Result<String> {
        let mut label = String::new();
        for part in parts {
            match part {
                LabelPart::Text(text) => label += text,
                LabelPart::Value(variable, _) => label += &describe(self.value(variable.0), meter),
            }
            if label.len() > MOST_LABEL_BYTES {
                return Err(Diagnostic::past_limit(
                    "its label is longer than",
                    MOST_LABEL_BYTES,
                    "bytes",
                ));
            }
        }
        Ok(label)
    }
}

/// A value as a label shows it.
fn describe(value: &Value, meter: &Meter) -> String {
    const MOST_LISTED: usize = 100;
    match value {
        Value::Number(number) => number.to_string(),
        Value::Sequence(members) => {
            let listed: Vec<_> = members.iter().take(MOST_LISTED).map(i64::to_string).collect();
            let more = if members.len() > MOST_LISTED { ",…" } else { "" };
            format!("{{{}{more}}}", listed.join(","))
        }
        Value::Dice(pool) => match pool.form().standard(meter) {
            Some((1, sides)) => format!("d{sides}"),
            Some((count, sides)) => format!("{count}d{sides}"),
            None => "d{?}".to_owned(),
        },
    }
}
