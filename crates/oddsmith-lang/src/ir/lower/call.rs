//! Emitting calls. Small functions are inlined, so that a plan can see into them, and so is every step.

use std::mem::{replace, take};

use super::{Exits, Lowering, Scope};
use crate::diagnostic::Span;
use crate::ir::{CallSite, Inlined, Instruction, Register};
use crate::ops::{Kind, Operation};
use crate::syntax::{Atom, Expression, Function, FunctionId, Shape, Statement, StepCall};

/// Functions are inlined while the routine is shorter than this, and no deeper than that.
const INLINE_LENGTH: usize = 2000;
const INLINE_LEVELS: usize = 8;

impl Lowering<'_> {
    pub(super) fn call(&mut self, shape: Shape, operands: Vec<Register>, to: Register, span: Span) {
        let definitions = self.definitions;
        self.routine.levels = self.routine.levels.max(self.inlining.len() as u32 + 1);
        let Some(id) = definitions.get(shape) else {
            let instruction = match Operation::builtin(&definitions.tree.shapes[shape.0]) {
                _ if self.is_top_level && definitions.tree.defined.contains(shape.0) => {
                    let variables = self.shared.clone();
                    Instruction::CallByName { shape, arguments: operands, variables, to }
                }
                Some(operation) => Instruction::Apply { operation, operands, to },
                None => Instruction::Undefined(shape),
            };
            self.emit(instruction, span);
            return;
        };
        let inline = (!definitions.free_variables(id).recursive
            || walks(&definitions.tree.functions[id.0]))
            && !definitions.tree.functions[id.0].rolls
            && self.inlining.iter().all(|(function, _)| *function != id)
            && self.routine.code.len() < INLINE_LENGTH
            && self.inlining.len() < INLINE_LEVELS;
        let inlined = inline.then(|| Inlined {
            parameters: operands.iter().map(|_| self.register(None)).collect(),
            body: self.here() + 1,
            counter: None,
        });
        let site = definitions.call(id, operands, to, |variable| self.variable(variable));
        let call =
            self.emit(Instruction::Call(CallSite { inlined: inlined.clone(), ..site }), span);
        if let Some(inlined) = inlined {
            self.inline(id, inlined.parameters, to);
        }
        self.land(call);
        self.routine.compounds.push(call..self.here());
    }

    /// Emits a `result` as a jump back into the function being inlined, if it just calls that.
    pub(super) fn tail_call(&mut self, result: &Expression, to: Register) -> bool {
        let definitions = self.definitions;
        let Some((id, inlined @ Some(_))) = self.inlining.last().cloned() else { return false };
        let Some(arguments) = arguments_to(definitions.tree.functions[id.0].shape, result) else {
            return false;
        };
        let arguments = self.compute_each(arguments);
        self.routine.levels = self.routine.levels.max(self.inlining.len() as u32 + 1);
        let site = definitions.call(id, arguments, to, |variable| self.variable(variable));
        let call = self.emit(Instruction::Call(CallSite { inlined, ..site }), result.atom_span);
        self.land(call);
        true
    }

    /// Emits a copy of a function's body, with registers of its own for whatever it assigns.
    fn inline(&mut self, id: FunctionId, parameters: Vec<Register>, to: Register) {
        let (definitions, set_before) = (self.definitions, self.set.clone());
        let function = &definitions.tree.functions[id.0];
        let exits = Some(Exits { to, jumps: Vec::new(), depth: self.open.len(), is_step: false });
        let mut scope = Scope { exits, ..Scope::default() };
        for ((variable, _), register) in function.parameters.iter().zip(&parameters) {
            scope.variables.entry(*variable).or_insert(*register);
            self.routine.variables.insert(*register, *variable);
            self.mark_set(*register);
        }
        for variable in &definitions.free_variables(id).variables {
            let from = self.variable(*variable);
            let is_assigned = definitions.uses(id).assigned.contains(variable.0);
            let own = if is_assigned { self.copy(from, function.name) } else { from };
            scope.variables.insert(*variable, own);
            self.routine.variables.insert(own, *variable);
        }
        let counter = walks(function).then(|| self.counter(function.name));

        let (outer, body) = (replace(&mut self.scope, scope), self.here());
        self.inlining
            .push((id, counter.is_some().then_some(Inlined { parameters, body, counter })));
        self.loops_open += usize::from(counter.is_some());
        let in_roll = take(&mut self.in_roll);
        self.block(&function.body);
        self.in_roll = in_roll;
        let end = self.emit(Instruction::NoResult { to }, function.name);
        if let Some(counter) = counter {
            self.routine.loops.push((body..=end, counter));
            self.routine.recursions.push((body..=end, counter));
            self.loops_open -= 1;
        }
        self.inlining.pop();
        let scope = replace(&mut self.scope, outer);
        scope.exits.into_iter().flat_map(|exits| exits.jumps).for_each(|exit| self.land(exit));
        self.set = set_before;
    }

    /// Emits a step's body as part of its caller's, with its result going `to` a register.
    pub(super) fn step(&mut self, call: &StepCall, to: Register, span: Span) {
        let own = Vec::from_iter(call.own.iter().map(|variable| (*variable, self.register(None))));
        for (argument, &(_, parameter)) in call.arguments.iter().zip(&own) {
            self.compute_into(argument, parameter);
            self.mark_set(parameter);
        }
        let (start, set_before) = (self.here(), self.set.clone());
        let exits = Exits { to, jumps: Vec::new(), depth: self.open.len(), is_step: true };
        let outer = self.scope.exits.replace(exits);
        let statement = (take(&mut self.taken), take(&mut self.in_roll), take(&mut self.in_output));
        self.hiding(&own, |it| it.block(&call.body));
        (self.taken, self.in_roll, self.in_output) = statement;
        if self.set.is_some() {
            let from = self.number(0);
            self.emit(Instruction::Copy { to, from }, span);
        }
        let jumps = replace(&mut self.scope.exits, outer).map_or(Vec::new(), |it| it.jumps);
        if !jumps.is_empty() {
            self.set = set_before;
        }
        jumps.into_iter().for_each(|exit| self.land(exit));
        self.routine.compounds.push(start..self.here());
    }

    pub(super) fn copy(&mut self, from: Register, span: Span) -> Register {
        let to = self.register(None);
        self.emit(Instruction::Copy { to, from }, span);
        to
    }
}

/// Whether a function may go through a roll by ending in calls of itself, as a loop would.
fn walks(function: &Function) -> bool {
    fn ends_in_call(shape: Shape, block: &[Statement]) -> bool {
        block.iter().any(|statement| match statement {
            Statement::Result(result) => arguments_to(shape, result).is_some(),
            Statement::If { arms, otherwise } => arms
                .iter()
                .map(|(_, body)| body)
                .chain([otherwise])
                .any(|body| ends_in_call(shape, body)),
            _ => false,
        })
    }
    function.parameters.iter().any(|(_, kind)| *kind == Some(Kind::Sequence))
        && ends_in_call(function.shape, &function.body)
}

/// The arguments of an expression that is nothing but a call of this `shape`.
fn arguments_to(shape: Shape, expression: &Expression) -> Option<&[Expression]> {
    match &expression.atom {
        Atom::Call(called, arguments) if *called == shape && expression.steps.is_empty() => {
            Some(arguments)
        }
        _ => None,
    }
}
