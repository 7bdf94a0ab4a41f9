//! The syntax tree.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use oddsmith_dice::{Order, Outcome};
use oddsmith_solve::Player;
use rustc_hash::FxBuildHasher;

use crate::diagnostic::{Diagnostic, Dialect, Misreading, Source, Span};
use crate::ops::{Kind, Offer, Operation, Part};
use crate::outcome::{Codebook, FIRST_NUMBER, Field, name_code};

pub(crate) type Names = IndexSet<String, FxBuildHasher>;

/// A whole program.
#[derive(Debug, Default)]
pub(crate) struct Tree {
    pub(crate) source: Source,
    pub(crate) statements: Vec<Statement>,
    pub(crate) functions: Vec<Function>,
    pub(crate) variables: Names,
    /// Functions' names with `_` for each parameter, such as `highest _ of _`.
    pub(crate) shapes: Names,
    /// The shapes that some function of the program has.
    pub(crate) defined: FixedBitSet,
    /// The strings that are values, and the fields of records, each as they first stand.
    pub(crate) names: Names,
    pub(crate) fields: Names,
    /// The fields of each record that is written out.
    pub(crate) records: IndexSet<Arc<[Field]>, FxBuildHasher>,
    /// The variables that are drawn from.
    pub(crate) decks: FixedBitSet,
    /// Whether the top level has `roll`, `draw` or `given`.
    pub(crate) rolls: bool,
    /// Whether it has no `output`, so that each expression is one.
    pub(crate) is_bare: bool,
    pub(crate) dialect: Dialect,
    /// The first that shows only in how its operators are read.
    pub(crate) misreading: Option<Misreading>,
    pub(crate) parameters: Vec<Parameter>,
}

impl Tree {
    pub(crate) fn has_codes(&self) -> bool {
        !self.names.is_empty() || !self.fields.is_empty()
    }

    /// The fields of some `values`, in order, where these were `written`. One that is 0 in all of them
    /// is still theirs, if the program never writes one of the others without it.
    pub(crate) fn fields_of(
        &self,
        values: impl Iterator<Item = i64>,
        written: &[Field],
        codebook: &Codebook,
    ) -> Vec<Field> {
        let set = |fields: &[Field]| FixedBitSet::from_iter(fields.iter().map(|it| *it as usize));
        let records = values.filter_map(|value| codebook.record(value));
        let present: FixedBitSet = records.flatten().map(|(field, _)| field as usize).collect();
        let mut fields = &present | &set(written);
        for field in present.ones() {
            let written = self.records.iter().filter(|it| it.contains(&(field as Field)));
            let beside = written.map(|fields| set(fields)).reduce(|all, one| &all & &one);
            fields.union_with(&beside.unwrap_or_default());
        }
        fields.ones().map(|field| field as Field).collect()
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
            true => Codebook::new(self.names.iter(), self.fields.iter()),
            false => Codebook::default(),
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

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    Assign(Variable, Expression),
    If {
        arms: Vec<(Expression, Vec<Statement>)>,
        otherwise: Vec<Statement>,
    },
    Loop {
        variable: Variable,
        over: Expression,
        body: Vec<Statement>,
        /// Whether chance decides where its rounds lead: it rolls, and has no command.
        is_chain: bool,
    },
    While {
        condition: Expression,
        body: Vec<Statement>,
        is_chain: bool,
    },
    Given(Expression),
    /// Only in a function.
    Result(Expression),
    /// Only outside functions.
    Command(Command),
}

/// A statement that acts on more than variables. `T` is how its operand is given.
#[derive(Clone, Debug)]
pub(crate) enum Command<T = Expression> {
    Output { value: T, label: Option<Vec<LabelPart>> },
    Define(FunctionId),
    SetOrder(Order),
    SetFunctionDepth(T),
    SetExplodeDepth(T),
}

impl Statement {
    /// Those that are its own, and not of a statement within it.
    pub(crate) fn expressions(&self) -> Vec<&Expression> {
        match self {
            Self::If { arms, .. } => arms.iter().map(|(condition, _)| condition).collect(),
            Self::Assign(_, it)
            | Self::Loop { over: it, .. }
            | Self::While { condition: it, .. }
            | Self::Given(it)
            | Self::Result(it) => vec![it],
            Self::Command(command) => command.operand().into_iter().collect(),
        }
    }

    /// Each statement of a `block` and those within it, as they stand.
    pub(crate) fn all_of(block: &[Self]) -> Vec<&Self> {
        let (mut all, mut pending) = (Vec::new(), Vec::from_iter(block.iter().rev()));
        while let Some(statement) = pending.pop() {
            all.push(statement);
            match statement {
                Self::If { arms, otherwise } => {
                    pending.extend(arms.iter().flat_map(|(_, body)| body).chain(otherwise).rev())
                }
                Self::Loop { body, .. } | Self::While { body, .. } => {
                    pending.extend(body.iter().rev())
                }
                Self::Assign(..) | Self::Given(_) | Self::Result(_) | Self::Command(_) => {}
            }
        }
        all
    }
}

impl<T> Command<T> {
    pub(crate) fn operand(&self) -> Option<&T> {
        match self {
            Self::Output { value, .. } => Some(value),
            Self::SetFunctionDepth(depth) | Self::SetExplodeDepth(depth) => Some(depth),
            Self::Define(_) | Self::SetOrder(_) => None,
        }
    }

    /// The variables that its label shows.
    pub(crate) fn shown(&self) -> impl Iterator<Item = (Variable, Span)> {
        let label = if let Self::Output { label, .. } = self { label.as_ref() } else { None };
        label.into_iter().flatten().filter_map(|part| match *part {
            LabelPart::Value(variable, span) => Some((variable, span)),
            LabelPart::Text(_) | LabelPart::Bare(_) => None,
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) enum LabelPart {
    Text(String),
    Value(Variable, Span),
    /// The text of a bare expression that has no label of its own.
    Bare(String),
}

/// An atom and the steps applied to it in turn. Every operator groups from the left, so
/// `1 + 2 + … + 1000` is a list and not a deep tree.
#[derive(Clone, Debug)]
pub(crate) struct Expression {
    pub(crate) atom: Atom,
    pub(crate) atom_span: Span,
    pub(crate) steps: Vec<Step>,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Atom {
    Number(i64),
    /// An index into [`Tree::names`].
    Name(usize),
    Variable(Variable),
    /// One outcome as a number, or each die as a sequence.
    Roll(Kind, Box<Expression>),
    /// So many cards, or one as a value.
    Draw {
        count: Option<Box<Expression>>,
        deck: Variable,
        deck_span: Span,
    },
    /// Only as all of an assignment's value.
    Choose {
        offer: Offer<Box<Expression>>,
        from: Box<Expression>,
        player: Player,
    },
    /// A sequence in braces, a mixed pool, a record, a rounding or a decimal.
    List(Operation, Vec<Expression>),
    Call(Shape, Vec<Expression>),
    /// A mistake that only counts if the program gets this far.
    Mistake(Diagnostic),
}

impl Atom {
    /// The expressions directly within it.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Expression> {
        let (size, parts) = match self {
            Self::List(_, parts) | Self::Call(_, parts) => (None, &parts[..]),
            Self::Roll(_, part) => (Some(part), &[][..]),
            Self::Draw { count, .. } => (count.as_ref(), &[][..]),
            Self::Choose { offer, from, .. } => (offer.size(), std::slice::from_ref(&**from)),
            Self::Number(_) | Self::Name(_) | Self::Variable(_) | Self::Mistake(_) => {
                (None, &[][..])
            }
        };
        size.map(|size| &**size).into_iter().chain(parts)
    }

    /// The members of a sequence that is written with numbers, names and short ranges.
    pub(crate) fn written_members(&self) -> Option<Vec<i64>> {
        const LONGEST_RANGE: u64 = 100;
        let Self::List(Operation::Sequence(roles), parts) = self else { return None };
        let (mut members, mut first) = (Vec::new(), 0);
        for (role, part) in roles.iter().zip(parts) {
            let number = part.literal().filter(|number| *number >= FIRST_NUMBER);
            match (role, &part.atom, number) {
                (Part::Item, Self::Name(place), _) if part.steps.is_empty() => {
                    members.push(name_code(*place))
                }
                (Part::Item, _, Some(member)) => members.push(member),
                (Part::From, _, Some(from)) => first = from,
                (Part::To, _, Some(last)) if last.abs_diff(first) < LONGEST_RANGE => {
                    members.extend(first..=last)
                }
                _ => return None,
            }
        }
        Some(members)
    }
}

/// An operation whose first operand is the value so far.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) operation: Operation,
    pub(crate) operands: Vec<Expression>,
    pub(crate) span: Span,
}

impl Step {
    pub(crate) fn is_negation(&self) -> bool {
        self.operands.is_empty() && self.operation.is_named("-")
    }
}

impl Expression {
    pub(crate) fn new(atom: Atom, span: Span) -> Self {
        Self { atom, atom_span: span, steps: Vec::new(), span }
    }

    pub(super) fn number(number: i64, span: Span) -> Self {
        Self::new(Atom::Number(number), span)
    }

    pub(super) fn take(&mut self) -> Self {
        std::mem::replace(self, Self::number(0, self.span))
    }

    /// Applies one more step. `span` is the whole expression so far.
    pub(crate) fn then(mut self, operation: Operation, operands: Vec<Self>, span: Span) -> Self {
        self.steps.push(Step { operation, operands, span });
        self.span = span;
        self
    }

    /// Its value, if it is just a number.
    pub(crate) fn literal(&self) -> Option<i64> {
        self.literal_after(self.steps.len())
    }

    /// The same for its first so many `steps`.
    pub(crate) fn literal_after(&self, steps: usize) -> Option<i64> {
        match (&self.atom, &self.steps[..steps]) {
            (Atom::Number(number), []) => Some(*number),
            (Atom::Number(number), [step]) if step.is_negation() => number.checked_neg(),
            _ => None,
        }
    }

    /// Its two ends, if it is a number less one thing and has no parentheses, as `1-10` is.
    pub(crate) fn dash(&self) -> Option<(i64, &Self)> {
        let (last, before) = self.steps.split_last()?;
        let to = last
            .operands
            .first()
            .filter(|it| last.operation.is_named("-") && it.steps.is_empty())?;
        Some((self.literal_after(before.len()).filter(|_| last.span == self.span)?, to))
    }

    pub(super) fn reads(&self, variable: Variable) -> bool {
        let mut reads = false;
        self.visit_atoms(&mut |atom| {
            reads |= matches!(atom, Atom::Variable(it) if *it == variable)
        });
        reads
    }

    /// The expressions directly within it.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Self> {
        self.atom.parts().chain(self.steps.iter().flat_map(|step| &step.operands))
    }

    /// Visits it, and all the expressions within it.
    pub(crate) fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.parts().for_each(|part| part.visit(visit));
    }

    /// The same for the atom of each.
    pub(crate) fn visit_atoms(&self, visit: &mut impl FnMut(&Atom)) {
        self.visit(&mut |expression| visit(&expression.atom));
    }
}
