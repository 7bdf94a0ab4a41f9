//! Writing each step out where it is called, so that nothing later has to look one up.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Atom, Expression, Shape, Statement, StepCall, Tree, Variable};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::limits::MOST_PARTS_WITH_STEPS;

/// Each step's parameters, body and name.
pub(super) type Steps = IndexMap<Shape, (Vec<Variable>, Vec<Statement>, Span), FxBuildHasher>;

pub(super) fn write_out(tree: &mut Tree, steps: &Steps, most_nesting: usize) -> Result<()> {
    if steps.is_empty() {
        return Ok(());
    }
    let mut writer = Writer { steps, open: Vec::new(), parts: 0, most_nesting };
    // One that nothing calls may still call itself.
    for (shape, (.., name)) in steps {
        writer.call(*shape, Vec::new(), *name, 0)?;
    }
    writer.parts = 0;
    let mut blocks = tree.functions.iter_mut().map(|it| &mut it.body).chain([&mut tree.statements]);
    blocks.try_for_each(|block| writer.block(block, 0))
}

struct Writer<'a> {
    steps: &'a Steps,
    /// Those that are being written out, and where each is called.
    open: Vec<(Shape, Span)>,
    parts: usize,
    most_nesting: usize,
}

impl Writer<'_> {
    fn block(&mut self, block: &mut [Statement], depth: usize) -> Result<()> {
        for statement in block {
            self.parts += 1;
            let (expressions, blocks) = statement.parts_mut();
            expressions.into_iter().try_for_each(|it| self.expression(it, depth))?;
            blocks.into_iter().try_for_each(|it| self.block(it, depth + 1))?;
        }
        Ok(())
    }

    fn expression(&mut self, expression: &mut Expression, depth: usize) -> Result<()> {
        self.parts += 1 + expression.steps.len();
        self.admit(depth)?;
        expression.parts_mut().try_for_each(|it| self.expression(it, depth + 1))?;
        if let Atom::Call(shape, arguments) = &mut expression.atom
            && self.steps.contains_key(shape)
        {
            let call = self.call(*shape, std::mem::take(arguments), expression.atom_span, depth)?;
            expression.atom = Atom::Step(call.into());
        }
        Ok(())
    }

    fn call(
        &mut self,
        shape: Shape,
        arguments: Vec<Expression>,
        span: Span,
        depth: usize,
    ) -> Result<StepCall> {
        if self.open.iter().any(|(open, _)| *open == shape) {
            return Err(Diagnostic::error("a step can't call itself, even through another")
                .at(span)
                .with_help(
                    "to do it again, write `while CONDITION { … }`, and leave that with `break`",
                ));
        }
        let (mut own, mut body, _) = self.steps[&shape].clone();
        for statement in Statement::all_of(&body) {
            if let Statement::Loop { variable, .. } = statement
                && !own.contains(variable)
            {
                own.push(*variable);
            }
        }
        self.open.push((shape, span));
        self.block(&mut body, depth + 1)?;
        self.open.pop();
        Ok(StepCall { arguments, own, body })
    }

    fn admit(&self, depth: usize) -> Result<()> {
        let fault = match self.open.first() {
            Some((_, call)) if depth > self.most_nesting => {
                let what = "the steps that this calls are nested deeper than";
                Diagnostic::past_limit(what, self.most_nesting, "levels").at(*call)
            }
            Some((_, call)) if self.parts > MOST_PARTS_WITH_STEPS => {
                let what = "with each step written out where it is called, the program is past";
                Diagnostic::past_limit(what, MOST_PARTS_WITH_STEPS, "parts").at(*call)
            }
            _ => return Ok(()),
        };
        Err(fault.with_help("call a step once, in a loop, in place of several times"))
    }
}
