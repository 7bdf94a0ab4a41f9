//! Each operator and built-in, defined once: its name, its rule, and what it reads of a roll.
//!
//! The definitions are the rows of two tables, in `operators` and `builtins`. A rule works on
//! numbers and sequences by itself. On dice it comes down to a few [`DiceOp`]s, which a [`Backend`]
//! either works out or keeps to be rolled.

mod arithmetic;
mod builtins;
pub(crate) mod chance;
mod choice;
mod context;
mod cut;
mod dice;
mod dice_op;
mod lifting;
mod operators;
pub(crate) mod piece;
mod record;
pub(crate) mod rounding;
mod sequence;
mod statistic;
mod suffix;
mod value;
pub(crate) mod weights;

use std::sync::Arc;

use oddsmith_dice::{Pattern, Rational};

pub(crate) use self::arithmetic::{Arithmetic, Comparison, Test, neither_true_nor_false};
pub(crate) use self::choice::{OPTION, Offer};
pub(crate) use self::context::{Backend, Context, Settings};
pub(crate) use self::cut::Cut;
pub(crate) use self::dice::{Dice, Faces, Form, Outline};
pub(crate) use self::dice_op::{Change, DiceOp, Term};
use self::piece::Path;
pub(crate) use self::sequence::{Part, append, range};
pub(crate) use self::statistic::{Score, Statistic, matches, member, pick};
pub(crate) use self::suffix::Suffix;
pub(crate) use self::value::{Kind, Passing, Sequence, Value};
use crate::diagnostic::Result;
use crate::outcome::Field;

/// Anything that turns values into a value, other than a call of the program's own function.
#[derive(Clone, Debug)]
pub(crate) enum Operation {
    Defined(&'static Definition),
    Suffix(Suffix),
    /// `(d6, d8)`
    Mix,
    /// `{1, 2..4:2}`, with the part that each operand plays.
    Sequence(Arc<[Part]>),
    /// `(hits: 1, banes: 2)`, with the field that each operand fills.
    Record(Arc<[Field]>),
    /// `.hits`
    Field(Field),
    /// Its first operand with one piece changed. The positions on the way follow, and the new piece.
    Put(Path),
    /// The options of a choice, as members of a sequence.
    Options(Offer<()>),
    /// A number that is too long to be its own code.
    Fraction(Arc<Rational>),
}

/// An operator or a built-in.
#[derive(Debug)]
pub(crate) struct Definition {
    /// Its symbol, or its words with a capitalised name for each parameter.
    pub(crate) name: &'static str,
    syntax: Syntax,
    rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Syntax {
    Prefix,
    /// A higher level binds tighter.
    Infix(u8),
    Call,
    /// The grammar has a rule of its own for it.
    Implied,
}

/// What an operation gives, and what it [`Reads`] of a sequence. The first three kinds of rule
/// imply what they read.
#[derive(Debug)]
enum Rule {
    Arithmetic(Arithmetic),
    /// The size of a pattern in its one operand.
    Pattern(Pattern),
    /// The same in the operand with this index, where the other is a number.
    PatternOf(usize, fn(i64) -> Pattern),
    Unary(fn(&mut Context, &Value) -> Result<Value>, Reads),
    Binary(fn(&mut Context, &Value, &Value) -> Result<Value>, fn(Operand) -> Reads),
    Variadic(fn(&mut Context, &[&Value]) -> Result<Value>, Reads),
}

/// How much of a sequence an operation needs. A plan reveals no more of a roll than this, and runs
/// are merged if they differ in nothing else. [`Reads::Whole`] is never wrong, only slow.
#[derive(Clone, Debug)]
pub(crate) enum Reads {
    /// Its sum.
    Total,
    /// Whether its sum is 0.
    Truth,
    /// Its length, which is the result.
    Length,
    /// A statistic of it, which is the result.
    Statistic(Statistic),
    /// The result is its members in the position order.
    Sorted,
    /// The result is its members backwards.
    Reversed,
    /// Its members stand in the result as they are.
    Spliced,
    /// The result is this field of each member.
    Field(Field),
    /// Every member, in any order.
    Members,
    /// Every member, in order.
    Whole,
}

/// One of an operation's operands.
#[derive(Clone, Copy)]
pub(crate) struct Operand<'a> {
    pub(crate) index: usize,
    /// The other one of two, if its value is known.
    pub(crate) other: Option<&'a Value>,
}

impl Operation {
    pub(crate) fn prefix(symbol: &str) -> Option<Self> {
        let mut prefixes = operators::ALL.iter().filter(|it| it.syntax == Syntax::Prefix);
        prefixes.find(|it| it.name == symbol).map(Self::Defined)
    }

    /// The infix operator with this symbol, and its level.
    pub(crate) fn infix(symbol: &str) -> Option<(Self, u8)> {
        operators::ALL.iter().find_map(|it| match it.syntax {
            Syntax::Infix(level) if it.name == symbol => Some((Self::Defined(it), level)),
            _ => None,
        })
    }

    /// The first operator with a symbol that some operator has.
    pub(crate) fn of(symbol: &str) -> Self {
        Self::Defined(
            operators::ALL.iter().find(|it| it.name == symbol).expect("it is in the table"),
        )
    }

    /// The built-in with this shape, such as `highest _ of _`.
    pub(crate) fn builtin(shape: &str) -> Option<Self> {
        Definition::builtins().find(|it| it.shape().eq(shape.split(' '))).map(Self::Defined)
    }

    pub(crate) fn builtin_names() -> impl Iterator<Item = &'static str> {
        Definition::builtins().map(|it| it.name)
    }

    /// That of its definition, if it has one.
    pub(crate) fn name(&self) -> &'static str {
        if let Self::Defined(definition) = self { definition.name } else { "" }
    }

    pub(crate) fn is_named(&self, name: &str) -> bool {
        self.name() == name
    }

    pub(crate) fn is_in_anydice(&self) -> bool {
        match self {
            Self::Defined(it) if it.syntax == Syntax::Call => builtins::is_in_anydice(it),
            Self::Defined(it) => it.syntax != Syntax::Implied && it.name != "%",
            Self::Sequence(parts) => !weights::are_chances(parts),
            Self::Suffix(_) | Self::Mix | Self::Record(_) | Self::Field(_) => false,
            Self::Put(_) | Self::Options(_) | Self::Fraction(_) => false,
        }
    }

    /// Whether it is a built-in, and so counts towards the function depth.
    pub(crate) fn is_call(&self) -> bool {
        matches!(self, Self::Defined(Definition { syntax: Syntax::Call, .. }))
    }

    pub(crate) fn arithmetic(&self) -> Option<Arithmetic> {
        match self {
            Self::Defined(Definition { rule: Rule::Arithmetic(rule), .. }) => Some(*rule),
            _ => None,
        }
    }

    /// Whether it can give a fraction where it is given none.
    pub(crate) fn makes_fractions(&self) -> bool {
        matches!(self.arithmetic(), Some(Arithmetic::Exact(_)))
    }

    pub(crate) fn is_comparison(&self) -> bool {
        matches!(self.arithmetic(), Some(Arithmetic::Compare(_)))
    }

    #[inline(always)]
    pub(crate) fn apply(&self, cx: &mut Context, operands: &[&Value]) -> Result<Value> {
        let rule = match self {
            Self::Defined(definition) => &definition.rule,
            Self::Suffix(suffix) => return suffix.apply(cx, operands).map(Value::Dice),
            Self::Mix => return cx.join(operands).map(Value::Dice),
            Self::Sequence(parts) if weights::are_among(parts) => {
                return weights::build(cx, parts, operands);
            }
            Self::Sequence(parts) => return sequence::build(cx, parts, operands),
            Self::Record(fields) => return record::build(cx, fields, operands),
            Self::Field(field) => return record::field(cx, operands[0], *field),
            Self::Put(path) => {
                let mut whole = operands[0].clone();
                return piece::put(cx, &mut whole, path, &operands[1..]).and(Ok(whole));
            }
            Self::Options(offer) => return offer.map(|()| operands[1]).listed(cx, operands[0]),
            Self::Fraction(it) => {
                return cx.codebook.of_rational((**it).clone()).map(Value::Number);
            }
        };
        match *rule {
            Rule::Arithmetic(rule) if self.is_call() => rule.call(cx, operands[0], operands[1]),
            Rule::Arithmetic(rule) => rule.operate(cx, operands[0], operands[1]),
            Rule::Pattern(pattern) => cx.read(operands[0], Statistic::Pattern(pattern)),
            Rule::PatternOf(roll, pattern) => cx.for_each_number(operands[1 - roll], |cx, n| {
                cx.read(operands[roll], Statistic::Pattern(pattern(n)))
            }),
            Rule::Unary(rule, _) => rule(cx, operands[0]),
            Rule::Binary(rule, _) => rule(cx, operands[0], operands[1]),
            Rule::Variadic(rule, _) => rule(cx, operands),
        }
    }

    /// What it reads of an operand that is a sequence.
    pub(crate) fn reads(&self, operand: Operand) -> Reads {
        let rule = match self {
            Self::Defined(definition) => &definition.rule,
            Self::Suffix(_) | Self::Mix | Self::Fraction(_) => return Reads::Total,
            Self::Record(_) | Self::Put(_) | Self::Options(_) => return Reads::Whole,
            Self::Field(field) => return Reads::Field(*field),
            Self::Sequence(parts) => return parts[operand.index].reads(),
        };
        match *rule {
            Rule::Arithmetic(rule) => rule.reads(operand),
            Rule::Pattern(pattern) => Reads::Statistic(Statistic::Pattern(pattern)),
            Rule::PatternOf(roll, _) if roll != operand.index => Reads::Total,
            Rule::PatternOf(_, pattern) => match operand.other {
                Some(Value::Number(n)) => Reads::Statistic(Statistic::Pattern(pattern(*n))),
                _ => Reads::Members,
            },
            Rule::Unary(_, ref reads) | Rule::Variadic(_, ref reads) => reads.clone(),
            Rule::Binary(_, reads) => reads(operand),
        }
    }
}

impl From<&'static Definition> for Operation {
    fn from(definition: &'static Definition) -> Self {
        Self::Defined(definition)
    }
}

impl Definition {
    /// One that the grammar has a rule of its own for.
    const fn implied(name: &'static str, rule: Rule) -> Self {
        Self { name, syntax: Syntax::Implied, rule }
    }

    pub(crate) fn builtins() -> impl Iterator<Item = &'static Self> {
        builtins::all()
    }

    /// A built-in's words, with `_` for each parameter.
    pub(crate) fn shape(&self) -> impl Iterator<Item = &'static str> {
        self.name
            .split(' ')
            .map(|part| if part.starts_with(char::is_uppercase) { "_" } else { part })
    }
}
