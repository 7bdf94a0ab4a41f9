//! Running the top level, and carrying out its commands.

use std::ops::Range;
use std::sync::Arc;

use oddsmith_dice::Budget;
use oddsmith_dice::text::grouped;

use crate::ir::{Instruction, Libraries, Register};
use crate::limits::{MOST_LABEL_BYTES, MOST_OUTPUTS};
use crate::making::Outlined;
use crate::syntax::{Command, LabelPart, Tree, Variable};
use crate::value::Value;
use crate::vm::{Dice, Exit, Frame, Machine};
use crate::{Answer, Diagnostic, Severity};

/// An output that has been reached, and has yet to be worked out or rolled.
pub(crate) struct Output<P> {
    /// How many came before it.
    pub(crate) number: usize,
    pub(crate) label: String,
    pub(crate) dice: P,
}

/// Runs a program. `show` turns each output into results.
pub(crate) fn run<D: Dice, T>(
    tree: &Arc<Tree>,
    dice: D,
    budget: &dyn Budget,
    mut show: impl FnMut(&mut Machine<D>, Output<D::Pool>, &mut Vec<T>) -> Result<(), Diagnostic>,
) -> Answer<T> {
    let mut outputs = Vec::new();
    let mut script = Script {
        libraries: Libraries::new(tree),
        machine: Machine::new(dice, budget),
        variables: Vec::new(),
        outputs: 0,
        show: &mut |machine, output| show(machine, output, &mut outputs),
    };
    let failure = script.run().err();
    let (made, explanations) = script.machine.diagnostics.finish(&tree.source);
    let mut remarks = [&tree.remarks[..], &made].concat();
    if let Some(mistake) = failure
        .as_ref()
        .filter(|failure| failure.severity() == Severity::Error)
        .and_then(Diagnostic::span)
    {
        // A note about the result of something that has none would only distract.
        let is_apart = |span: Range<usize>| span.end <= mistake.start || mistake.end <= span.start;
        remarks.retain(|remark| {
            remark.severity() != Severity::Note || remark.span().is_none_or(is_apart)
        });
    }
    if script.outputs == 0 && failure.is_none() {
        remarks.push(
            Diagnostic::warning("the program has no output")
                .with_help("add one, such as `output 3d6`"),
        );
    }
    Answer { outputs, remarks, explanations, failure }
}

type Show<'a, D> =
    dyn FnMut(&mut Machine<D>, Output<<D as Dice>::Pool>) -> Result<(), Diagnostic> + 'a;

struct Script<'a, D: Dice> {
    libraries: Libraries,
    machine: Machine<'a, D>,
    variables: Vec<Value<D::Pool>>,
    outputs: usize,
    show: &'a mut Show<'a, D>,
}

impl<D: Dice> Script<'_, D> {
    fn run(&mut self) -> Result<(), Diagnostic> {
        let routine = &self.libraries.top_level();
        self.variables = Frame::new(&self.libraries.in_force(), routine, 0, &[]).registers;
        let mut at = 0;
        loop {
            while let Instruction::Command(command) = &routine.code[at as usize] {
                self.machine.span = routine.sites[at as usize].span;
                self.command(command).map_err(|fault| fault.at(self.machine.span))?;
                at += 1;
            }
            let (library, registers) =
                (&self.libraries.in_force(), std::mem::take(&mut self.variables));
            let mut frame =
                Frame { library, routine, open: 0, registers, hiding: Default::default() };
            let Exit::Command(next) = self.machine.run(&mut frame, at)? else { return Ok(()) };
            (self.variables, at) = (frame.registers, next);
        }
    }

    fn command(&mut self, command: &Command<Register>) -> Result<(), Diagnostic> {
        match *command {
            Command::Output { value, ref label } => self.output(value, label.as_deref())?,
            Command::Define(function) => self.libraries.define(function),
            Command::SetOrder(order) => self.libraries.settings().order = order,
            Command::SetFunctionDepth(depth) => {
                // No call gets this deep, and depths can still be added to.
                self.libraries.settings().function_depth =
                    self.depth(depth)?.min(i32::MAX as u64) as u32;
            }
            Command::SetExplodeDepth(depth) => {
                let (depth, settings) = (self.depth(depth)?, self.libraries.settings());
                (settings.explode_depth, settings.explode_depth_is_set) = (depth, true);
            }
        }
        Ok(())
    }

    fn depth(&self, register: Register) -> Result<u64, Diagnostic> {
        match self.variables[register as usize] {
            Value::Number(depth @ 1..) => Ok(depth.unsigned_abs()),
            _ => Err(Diagnostic::error("a depth must be a number, and at least 1")),
        }
    }

    fn output(&mut self, value: Register, label: Option<&[LabelPart]>) -> Result<(), Diagnostic> {
        if self.outputs == MOST_OUTPUTS {
            return Err(Diagnostic::limit(format!(
                "there are more than the limit of {} outputs",
                grouped(MOST_OUTPUTS)
            )));
        }
        let value = self.variables[value as usize].clone();
        let label = match label {
            Some(parts) => self.label(parts)?,
            None => format!("output {}", self.outputs + 1),
        };
        self.machine.meter.spend(label.len())?;
        let output = Output { number: self.outputs, label, dice: self.machine.faces(&value)? };
        self.outputs += 1;
        (self.show)(&mut self.machine, output)
    }

    fn label(&self, parts: &[LabelPart]) -> Result<String, Diagnostic> {
        let mut label = String::new();
        for part in parts {
            match part {
                LabelPart::Text(text) => label += text,
                LabelPart::Value(variable, _) => label += &self.describe(*variable),
            }
            if label.len() > MOST_LABEL_BYTES {
                return Err(Diagnostic::limit(format!(
                    "its label is longer than the limit of {} bytes",
                    grouped(MOST_LABEL_BYTES)
                )));
            }
        }
        Ok(label)
    }

    /// A variable's value as a label shows it.
    fn describe(&self, variable: Variable) -> String {
        const MOST_LISTED: usize = 100;
        match &self.variables[variable.0] {
            Value::Number(number) => number.to_string(),
            Value::Sequence(members) => {
                let listed: Vec<_> = members.iter().take(MOST_LISTED).map(i64::to_string).collect();
                format!(
                    "{{{}{}}}",
                    listed.join(","),
                    if members.len() > MOST_LISTED { ",…" } else { "" }
                )
            }
            Value::Dice(pool) => match pool.standard(self.machine.meter.budget()) {
                Some((1, sides)) => format!("d{sides}"),
                Some((count, sides)) => format!("{count}d{sides}"),
                None => "d{?}".to_owned(),
            },
            _ => String::new(),
        }
    }
}
