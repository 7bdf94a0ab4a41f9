//! Running the statements outside functions, in the order in which they are written.

use std::ops::Range;
use std::sync::Arc;

use oddsmith_dice::Budget;
use oddsmith_dice::text::grouped;

use crate::diagnostic::Span;
use crate::ir::Libraries;
use crate::limits::{MOST_LABEL_BYTES, MOST_OUTPUTS};
use crate::making::Outlined;
use crate::syntax::{Atom, Command, Expression, LabelPart, Statement, Tree, Variable};
use crate::value::Value;
use crate::vm::{Dice, Frame, Machine, bad_condition, bad_loop, unset_variable};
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
        tree,
        libraries: Libraries::new(tree),
        machine: Machine::new(dice, budget),
        variables: vec![Value::Unset; tree.variables.len()],
        outputs: 0,
        show: &mut |machine, output| show(machine, output, &mut outputs),
    };
    let failure = script.block(&tree.statements).err();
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
    tree: &'a Tree,
    libraries: Libraries,
    machine: Machine<'a, D>,
    variables: Vec<Value<D::Pool>>,
    outputs: usize,
    show: &'a mut Show<'a, D>,
}

impl<D: Dice> Script<'_, D> {
    fn block(&mut self, statements: &[Statement]) -> Result<(), Diagnostic> {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Result<(), Diagnostic> {
        match statement {
            Statement::Assign(variable, value) => {
                self.variables[variable.0] = self.evaluate(value)?
            }
            Statement::If { arms, otherwise } => {
                for (condition, body) in arms {
                    if self.holds(condition)? {
                        return self.block(body);
                    }
                }
                self.block(otherwise)?;
            }
            Statement::Loop { variable, over, body } => {
                let members = match self.evaluate(over)? {
                    Value::Sequence(members) => members,
                    other => return Err(bad_loop(self.tree, over.span, &other)),
                };
                for member in members.iter() {
                    self.machine
                        .meter
                        .spend(8 + body.len())
                        .map_err(|stop| Diagnostic::from(stop).at(over.span))?;
                    self.variables[variable.0] = Value::Number(*member);
                    self.block(body)?;
                }
            }
            Statement::Command(command) => self.command(command)?,
            Statement::Result(_) => {}
        }
        Ok(())
    }

    fn command(&mut self, command: &Command) -> Result<(), Diagnostic> {
        match command {
            Command::Output { value, label } => {
                self.output(value, label.as_deref()).map_err(|fault| fault.at(value.span))?;
            }
            Command::Define(function) => self.libraries.define(*function),
            Command::SetOrder(order) => self.libraries.settings().order = *order,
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

    fn evaluate(&mut self, expression: &Expression) -> Result<Value<D::Pool>, Diagnostic> {
        let (library, routine) = self.libraries.compile(expression);
        let inputs: Vec<_> =
            routine.inherited.iter().map(|variable| self.variables[variable.0].clone()).collect();
        self.machine.span = expression.span;
        self.machine
            .meter
            .spend(32 + routine.registers.len())
            .map_err(|stop| Diagnostic::from(stop).at(expression.span))?;
        Ok(self
            .machine
            .run_once(&mut Frame::new(&library, &routine, 0, &inputs))?
            .unwrap_or_default())
    }

    fn holds(&mut self, condition: &Expression) -> Result<bool, Diagnostic> {
        let value = self.evaluate(condition)?;
        if let Value::Number(number) = value {
            return Ok(number != 0);
        }
        let mut mentions = Vec::new();
        condition.visit_atoms(&mut |atom| {
            if let Atom::Variable(variable) = *atom {
                mentions.push((variable, &self.variables[variable.0]));
            }
        });
        Err(bad_condition(self.tree, condition.span, &value, mentions.into_iter()))
    }

    fn depth(&mut self, expression: &Expression) -> Result<u64, Diagnostic> {
        match self.evaluate(expression)? {
            Value::Number(depth @ 1..) => Ok(depth.unsigned_abs()),
            _ => {
                Err(Diagnostic::error("a depth must be a number, and at least 1")
                    .at(expression.span))
            }
        }
    }

    fn output(
        &mut self,
        expression: &Expression,
        label: Option<&[LabelPart]>,
    ) -> Result<(), Diagnostic> {
        if self.outputs == MOST_OUTPUTS {
            return Err(Diagnostic::limit(format!(
                "there are more than the limit of {} outputs",
                grouped(MOST_OUTPUTS)
            )));
        }
        let value = self.evaluate(expression)?;
        let label = match label {
            Some(parts) => self.label(parts)?,
            None => format!("output {}", self.outputs + 1),
        };
        self.machine.span = expression.span;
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
                LabelPart::Value(variable, span) => label += &self.describe(*variable, *span)?,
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
    fn describe(&self, variable: Variable, span: Span) -> Result<String, Diagnostic> {
        const MOST_LISTED: usize = 100;
        Ok(match &self.variables[variable.0] {
            Value::Number(number) => number.to_string(),
            Value::Sequence(members) => {
                let listed: Vec<_> = members.iter().take(MOST_LISTED).map(i64::to_string).collect();
                format!(
                    "{{{}{}}}",
                    listed.join(","),
                    if members.len() > MOST_LISTED { ",…" } else { "" }
                )
            }
            Value::Dice(pool) => match pool.standard() {
                Some((1, sides)) => format!("d{sides}"),
                Some((count, sides)) => format!("{count}d{sides}"),
                None => "d{?}".to_owned(),
            },
            _ => return Err(unset_variable(self.tree, variable).at(span)),
        })
    }
}
