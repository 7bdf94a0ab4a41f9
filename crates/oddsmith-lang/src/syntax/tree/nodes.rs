//! The kinds of statement and expression.

use std::sync::Arc;

use oddsmith_dice::{Order, Rational};
use oddsmith_solve::Player;

use super::{FunctionId, Shape, Variable};
use crate::diagnostic::{Diagnostic, Span};
use crate::ops::piece::Role;
use crate::ops::{Kind, Offer, Operation};
use crate::outcome::Field;

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    Assign(Variable, Expression),
    /// Assigns to a member or a field.
    Put(Place, Expression),
    /// The call of a step, whose value isn't wanted.
    Perform(Expression),
    If {
        arms: Vec<(Expression, Vec<Statement>)>,
        otherwise: Vec<Statement>,
    },
    Loop {
        variable: Variable,
        over: Expression,
        body: Vec<Statement>,
    },
    While {
        condition: Expression,
        body: Vec<Statement>,
    },
    /// Only in a loop.
    Break(Span),
    Given(Expression),
    /// One statement, whose rolls, draws and choices nobody sees. It may have been split into several.
    Secret(Span, Vec<Statement>),
    /// To everybody, unless it says to whom.
    Show {
        value: Expression,
        to: Option<Expression>,
    },
    Players(Expression),
    /// Only in a function or a step.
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
    /// A number that is written with a point or as a percentage, though it may be whole.
    Fraction(Arc<Rational>),
    /// An index into the tree's names.
    Name(usize),
    Variable(Variable),
    /// One outcome as a number, or each die as a sequence.
    Roll(Kind, Box<Expression>),
    /// So many cards, or one as a value.
    Draw {
        count: Option<Box<Expression>>,
        deck: Box<Place>,
    },
    /// Only as all of an assignment's value.
    Choose(Box<Choice>),
    /// A sequence in braces, a mixed pool, a record, a rounding or a chance.
    List(Operation, Vec<Expression>),
    Call(Shape, Vec<Expression>),
    Step(Box<StepCall>),
    /// A value that has to be of a kind that suits its role.
    Checked(Role, Box<Expression>),
    /// A mistake that only counts if the program gets this far.
    Mistake(Diagnostic),
}

#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub(crate) offer: Offer<Expression>,
    pub(crate) from: Expression,
    /// What follows `where`, and the variable that stands for each option in it.
    pub(crate) test: Option<(Variable, Expression)>,
    pub(crate) otherwise: Option<Expression>,
    /// If it says whose it is.
    pub(crate) chooser: Option<Chooser>,
}

/// Who makes a choice. `T` is how a name is given.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Chooser<T = Expression> {
    /// Whoever wants the result high, or low.
    Side(Player),
    /// One of the `players`.
    Seat(T),
}

/// A step, written out where it is called.
#[derive(Clone, Debug)]
pub(crate) struct StepCall {
    pub(crate) arguments: Vec<Expression>,
    /// The variables that hide their namesakes in its body. The first take the arguments.
    pub(crate) own: Vec<Variable>,
    pub(crate) body: Vec<Statement>,
}

/// An operation whose first operand is the value so far.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) operation: Operation,
    pub(crate) operands: Vec<Expression>,
    pub(crate) span: Span,
}

/// What can be assigned to or drawn from: a variable, or a piece of one.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub(crate) variable: Variable,
    /// As it is read, so `I@PARTY.hp` has its field first.
    pub(crate) path: Vec<Access>,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Access {
    Field(Field),
    Position(Expression),
}
