//! The syntax tree.

mod expression;
mod nodes;
mod place;
mod statement;

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use oddsmith_dice::Outcome;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(crate) use self::nodes::{
    Access, Atom, Choice, Chooser, Command, Expression, LabelPart, Place, Statement, Step, StepCall,
};
pub(crate) use self::statement::Contents;
use crate::diagnostic::{Dialect, Misreading, Source, Span};
use crate::ops::{Kind, Operation};
use crate::outcome::{Codebook, Columns, Field};

pub(crate) type Names = IndexSet<String, FxBuildHasher>;

/// A whole program.
#[derive(Debug, Default)]
pub(crate) struct Tree {
    pub(crate) source: Source,
    pub(crate) statements: Vec<Statement>,
    pub(crate) functions: Vec<Function>,
    pub(crate) variables: Names,
    /// For each that holds a piece of another, that other.
    pub(crate) wholes: FxHashMap<Variable, Variable>,
    /// Functions' names with `_` for each parameter, such as `highest _ of _`.
    pub(crate) shapes: Names,
    /// The shapes that some function of the program has.
    pub(crate) defined: FixedBitSet,
    /// The strings that are values, and the fields of records, each as they first stand.
    pub(crate) names: Names,
    pub(crate) fields: Names,
    /// The fields of each record that is written out.
    pub(crate) records: IndexSet<Arc<[Field]>, FxBuildHasher>,
    /// Whether it can make a fraction, and whether it can do so outside a rounding.
    pub(crate) has_fractions: bool,
    pub(crate) keeps_fractions: bool,
    /// Whether a choice among parts has `where` or `otherwise`, so that its options are listed.
    pub(crate) lists_parts: bool,
    /// Whether the top level has `roll`, `draw` or `given`.
    pub(crate) rolls: bool,
    /// Whether it or any function has `secret`.
    pub(crate) has_secrets: bool,
    /// Whether any choice is `to minimise`.
    pub(crate) minimises: bool,
    /// Whether it has no `output`, so that each expression is one.
    pub(crate) is_bare: bool,
    pub(crate) dialect: Dialect,
    /// The first that shows only in how its operators are read.
    pub(crate) misreading: Option<Misreading>,
    pub(crate) parameters: Vec<Parameter>,
}

impl Tree {
    pub(crate) fn has_codes(&self) -> bool {
        !self.names.is_empty() || !self.fields.is_empty() || self.has_fractions || self.lists_parts
    }

    /// Adds a variable that the program doesn't name, as none of its own starts in lower case.
    pub(crate) fn unnamed(&mut self) -> Variable {
        Variable(self.variables.insert_full(format!("unnamed {}", self.variables.len())).0)
    }

    /// What to call a `variable` in a message.
    pub(crate) fn name(&self, variable: Variable) -> Option<&str> {
        let is_named = !self.variables[self.whole(variable).0].starts_with(char::is_lowercase);
        is_named.then(|| &self.variables[variable.0][..])
    }

    /// The variable that the program has for one that may be a piece.
    pub(crate) fn whole(&self, variable: Variable) -> Variable {
        self.wholes.get(&variable).copied().unwrap_or(variable)
    }

    pub(crate) fn sets_depth(&self) -> bool {
        let sets_depth = |it: &_| matches!(it, Statement::Command(Command::SetFunctionDepth(_)));
        Statement::all_of(&self.statements).into_iter().any(sets_depth)
    }

    /// The fields of some `values`, in order, where these were `written`. One that is 0 in all of them
    /// is still theirs, if the program never writes one of the others without it.
    pub(crate) fn fields_of(
        &self,
        values: &[i64],
        written: &[Field],
        codebook: &Codebook,
    ) -> Vec<Field> {
        let set = |fields: &[Field]| FixedBitSet::from_iter(fields.iter().map(|it| *it as usize));
        let records = values.iter().filter_map(|value| codebook.record(*value));
        let present: FixedBitSet = records.flatten().map(|(field, _)| field as usize).collect();
        let mut fields = &present | &set(written);
        for field in present.ones() {
            let written = self.records.iter().filter(|it| it.contains(&(field as Field)));
            let beside = written.map(|fields| set(fields)).reduce(|all, one| &all & &one);
            fields.union_with(&beside.unwrap_or_default());
        }
        fields.ones().map(|field| field as Field).collect()
    }

    /// The same for the records in those fields too.
    pub(crate) fn columns_of(&self, values: &[i64], written: &[Field], book: &Codebook) -> Columns {
        let column = |field| (field, self.columns_of(&book.records_in(values, field), &[], book));
        Columns(self.fields_of(values, written, book).into_iter().map(column).collect())
    }

    pub(crate) fn sweeps(&self) -> impl DoubleEndedIterator<Item = (Variable, &Sweep)> {
        self.parameters.iter().filter_map(|it| Some((it.variable, it.sweep.as_ref()?)))
    }

    /// Every statement of the functions and of the top level.
    pub(crate) fn all_statements(&self) -> impl Iterator<Item = &Statement> {
        let blocks = self.functions.iter().map(|it| &it.body).chain([&self.statements]);
        blocks.flat_map(|block| Statement::all_of(block))
    }

    /// Their expressions, and those that parameters have taken the place of.
    pub(crate) fn all_expressions(&self) -> impl Iterator<Item = &Expression> {
        let replaced = self.parameters.iter().flat_map(|it| &it.replaced);
        self.all_statements().flat_map(Statement::expressions).chain(replaced)
    }

    /// The built-in that a call of this `shape` is, unless the program has a function of its own for it.
    pub(crate) fn builtin(&self, shape: Shape) -> Option<Operation> {
        Operation::builtin(&self.shapes[shape.0]).filter(|_| !self.defined.contains(shape.0))
    }

    /// A codebook for one run.
    pub(crate) fn codebook(&self) -> Codebook {
        match self.has_codes() {
            true => Codebook::new(self.names.iter(), self.fields.iter(), self.has_fractions),
            false => Codebook::UNUSED,
        }
    }
}

/// An index into [`Tree::variables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Variable(pub(crate) usize);

/// An index into [`Tree::shapes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape(pub(crate) usize);

/// An index into [`Tree::functions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FunctionId(pub(crate) usize);

/// A variable that is given its value from outside the program.
#[derive(Debug)]
pub(crate) struct Parameter {
    pub(crate) variable: Variable,
    pub(crate) name: Span,
    pub(crate) sweep: Option<Sweep>,
    /// Its values as they are written, and those of the program that they take the place of.
    pub(crate) values: Vec<Expression>,
    pub(crate) replaced: Vec<Expression>,
    /// Whether nobody has typed them.
    pub(crate) is_data: bool,
}

/// The program runs once for each of several values.
#[derive(Debug)]
pub(crate) struct Sweep {
    /// Holds the index of this lap's value, from the program's start.
    pub(crate) counter: Variable,
    /// As they are shown.
    pub(crate) values: Vec<Outcome>,
}

#[derive(Debug)]
pub(crate) struct Function {
    pub(crate) shape: Shape,
    pub(crate) parameters: Vec<(Variable, Option<Kind>)>,
    pub(crate) body: Vec<Statement>,
    pub(crate) name: Span,
    /// The offset at which its body ends.
    pub(crate) end: u32,
    /// Whether its body has `roll`, `draw`, `given` or `choose`, so that it gives one die.
    pub(crate) rolls: bool,
    pub(crate) chooses: bool,
}
