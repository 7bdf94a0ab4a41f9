//! Emitting calls, with small helpers written out in place so that a plan can see into them.

use super::{Lowering, Scope};
use crate::builtin::Builtin;
use crate::diagnostic::Span;
use crate::ir::{Address, CallSite, Instruction, Library, Register};
use crate::operator::Operation;
use crate::syntax::{Atom, Expression, Function, FunctionId, Kind, Shape, Statement, Variable};
use crate::value::Value;

/// Helpers are written out in place while the routine is shorter than this, and not deeper than that.
const INLINE_LENGTH: usize = 2000;
const INLINE_LEVELS: u32 = 8;

/// A helper that is being written out.
pub(super) struct Helper {
    function: FunctionId,
    parameters: Vec<Register>,
    /// If it walks by calling itself: the start of its body, and the counter of those calls.
    again: Option<(Address, Register)>,
}

impl Lowering<'_> {
    pub(super) fn call(
        &mut self,
        shape: Shape,
        arguments: Vec<Register>,
        to: Register,
        span: Span,
    ) {
        self.routine.levels = self.routine.levels.max(self.scope.level + 1);
        if self.library.is_none() && self.tree.defined.contains(shape.0) {
            self.emit(Instruction::CallByName { shape, arguments, to }, span);
            return;
        }
        let defined = self.library.and_then(|library| Some((library, library.defined(shape)?)));
        let Some((library, id)) = defined else {
            match Builtin::named(&self.tree.shapes[shape.0]) {
                Some(builtin) => self.operate(Operation::Builtin(builtin), arguments, to, span),
                None => _ = self.emit(Instruction::Unknown(shape), span),
            }
            return;
        };
        let function = &library.tree.functions[id.0];
        let inline = (!library.free_variables(id).recursive || walks(function))
            && self.helpers.iter().all(|helper| helper.function != id)
            && self.routine.code.len() < INLINE_LENGTH
            && self.scope.level < INLINE_LEVELS;
        let inlined: Option<Vec<_>> = inline
            .then(|| function.parameters.iter().map(|_| self.register(Value::Unset)).collect());
        let site = CallSite { inlined: inlined.clone(), ..self.site(library, id, arguments, to) };
        let call = self.emit(Instruction::Call(Box::new(site)), span);
        if let Some(parameters) = inlined {
            self.inline(library, id, parameters, to);
        }
        self.land(call);
    }

    /// Emits a `result` as a jump back to the start of the helper, if it is just a call of that.
    pub(super) fn call_again(&mut self, result: &Expression, to: Register) -> bool {
        let (Some(library), Some(&Helper { function, ref parameters, again: again @ Some(_) })) =
            (self.library, self.helpers.last())
        else {
            return false;
        };
        let Some(arguments) = arguments_to(self.tree.functions[function.0].shape, result) else {
            return false;
        };
        let (inlined, arguments) = (Some(parameters.clone()), self.compute_each(arguments));
        self.routine.levels = self.routine.levels.max(self.scope.level + 1);
        let site = CallSite { inlined, again, ..self.site(library, function, arguments, to) };
        let call = self.emit(Instruction::Call(Box::new(site)), result.atom_span);
        self.land(call);
        true
    }

    fn site(
        &mut self,
        library: &Library,
        function: FunctionId,
        mut inputs: Vec<Register>,
        to: Register,
    ) -> CallSite {
        inputs.extend(
            library
                .free_variables(function)
                .variables
                .iter()
                .map(|variable| self.variable(*variable)),
        );
        let kinds =
            library.tree.functions[function.0].parameters.iter().map(|(_, kind)| *kind).collect();
        CallSite { function, to, inputs, kinds, inlined: None, again: None, after: 0 }
    }

    /// Writes a helper's body out in place, with registers of its own for whatever it assigns.
    fn inline(
        &mut self,
        library: &Library,
        id: FunctionId,
        parameters: Vec<Register>,
        to: Register,
    ) {
        let set_before = self.set.clone();
        let function = &library.tree.functions[id.0];
        let mut scope = Scope {
            level: self.scope.level + 1,
            exits: Some((to, Vec::new())),
            ..Scope::default()
        };
        for ((variable, _), register) in function.parameters.iter().zip(&parameters) {
            scope.variables.entry(*variable).or_insert(*register);
            self.mark_set(*register);
        }
        for variable in &library.free_variables(id).variables {
            let from = self.variable(*variable);
            let own =
                library.uses(id).assigned.contains(variable.0).then(|| self.register(Value::Unset));
            if let Some(to) = own {
                self.emit(Instruction::Copy { to, from }, function.name);
            }
            scope.variables.insert(*variable, own.unwrap_or(from));
        }
        let again = walks(function).then(|| {
            let (to, from) = (self.register(Value::Unset), self.number(0));
            (self.emit(Instruction::Copy { to, from }, function.name) + 1, to)
        });

        let outer = std::mem::replace(&mut self.scope, scope);
        self.helpers.push(Helper { function: id, parameters, again });
        self.loops_open += usize::from(again.is_some());
        self.block(&function.body);
        let end = self.emit(Instruction::NoResult { to }, function.name);
        if let Some((start, counter)) = again {
            self.routine.loops.push((start..=end, counter));
            self.routine.recursions.push((start..=end, counter));
            self.loops_open -= 1;
        }
        self.helpers.pop();
        let scope = std::mem::replace(&mut self.scope, outer);
        scope.exits.into_iter().flat_map(|(_, exits)| exits).for_each(|exit| self.land(exit));
        self.set = set_before;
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
    let is_roll = |(_, kind): &(Variable, Kind)| *kind == Kind::Sequence;
    function.parameters.iter().any(is_roll) && ends_in_call(function.shape, &function.body)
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
