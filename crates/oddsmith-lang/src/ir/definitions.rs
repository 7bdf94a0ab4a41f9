//! The functions that are defined at one point of a program.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::free_variables::{FreeVariables, Uses};
use super::{CallSite, FunctionTable, PerFunction, Register};
use crate::diagnostic::{Diagnostic, Result};
use crate::syntax::{FunctionId, Shape, Statement, Tree, Variable};

#[derive(Debug)]
pub(crate) struct Definitions {
    pub(crate) tree: Arc<Tree>,
    table: FunctionTable,
    uses: Arc<[Uses]>,
    free_variables: PerFunction<FreeVariables>,
}

impl Definitions {
    /// Those at the start of a program, which are none.
    pub(crate) fn new(tree: &Arc<Tree>) -> Self {
        let table = FunctionTable::new(tree.shapes.len());
        let uses = tree.functions.iter().map(Uses::of);
        Self {
            tree: tree.clone(),
            table,
            uses: uses.collect(),
            free_variables: PerFunction::new(0),
        }
    }

    /// Those at another point of the same program.
    pub(crate) fn with(&self, table: FunctionTable) -> Self {
        let free_variables = PerFunction::new(self.uses.len());
        Self { tree: self.tree.clone(), table, uses: self.uses.clone(), free_variables }
    }

    pub(crate) fn get(&self, shape: Shape) -> Option<FunctionId> {
        self.table.get(shape)
    }

    /// The variables that any function may read from its caller.
    pub(super) fn all_free_variables(&self) -> impl Iterator<Item = Variable> {
        let all: FixedBitSet = self.uses.iter().flat_map(|uses| uses.free.ones()).collect();
        all.into_ones().map(Variable)
    }

    /// Fails if nothing reads one of the program's parameters, which would then change nothing.
    pub(crate) fn admit_parameters(&self) -> Result<()> {
        let read =
            Uses::of_parameters(&self.tree, &self.all_free_variables().map(|it| it.0).collect());
        let Some(unread) = self.tree.parameters.iter().find(|it| !read.contains(it.variable.0))
        else {
            return Ok(());
        };
        let name = &self.tree.variables[unread.variable.0];
        let help = self.tree.all_statements().find_map(|statement| match statement {
            Statement::Loop { variable, over, .. } if *variable == unread.variable => {
                let place = self.tree.source.place(over.span);
                Some(format!(
                    "the loop on {place} gives it others: take that away, and `{name}` can be swept"
                ))
            }
            _ => None,
        });
        let otherwise =
            "it is read only after it has another, or only as a function's own variable";
        Err(Diagnostic::error(format!("the program never uses this value of `{name}`"))
            .at(unread.name)
            .with_help(help.as_deref().unwrap_or(otherwise)))
    }

    pub(super) fn uses(&self, function: FunctionId) -> &Uses {
        &self.uses[function.0]
    }

    pub(super) fn free_variables(&self, function: FunctionId) -> &FreeVariables {
        let callee = |shape| self.get(shape).map(|function| (function, self.uses(function)));
        self.free_variables
            .get_or_init(function, || self.uses(function).free_variables(Some(function), callee))
    }

    /// A call with these arguments, from a caller that keeps each variable in this `register`.
    pub(crate) fn call(
        &self,
        function: FunctionId,
        mut inputs: Vec<Register>,
        to: Register,
        register: impl FnMut(Variable) -> Register,
    ) -> CallSite {
        inputs.extend(self.free_variables(function).variables.iter().copied().map(register));
        let kinds = self.tree.functions[function.0].parameters.iter().map(|(_, kind)| *kind);
        CallSite { function, inputs, kinds: kinds.collect(), inlined: None, to, after: 0 }
    }
}
