//! A value as an expression for each of its pieces.

use super::structure::{Key, Pieces, Sort, Structure};
use crate::diagnostic::Span;
use crate::ops::piece::PICK;
use crate::ops::{Kind, Operation, Part, weights};
use crate::outcome::Field;
use crate::syntax::{Atom, Expression, Variable};

/// Its fields are as they were written.
pub(super) type Value = Pieces<(Expression, Sort)>;

impl Value {
    pub(super) fn of(expression: Expression, sort: Sort) -> Self {
        let only = expression.literal();
        Self::Whole((expression, Sort { only, ..sort }))
    }

    pub(super) fn number(number: i64, span: Span) -> Self {
        Self::of(Expression::number(number, span), Sort::NUMBER)
    }

    pub(super) fn structure(&self) -> Structure {
        match self {
            Self::Whole((_, sort)) => Pieces::Whole(*sort),
            Self::List(members) => Pieces::List(members.iter().map(Self::structure).collect()),
            Self::Record(fields) => {
                let mut fields =
                    Vec::from_iter(fields.iter().map(|(field, it)| (*field, it.structure())));
                fields.sort_by_key(|(field, _)| *field);
                Pieces::Record(fields)
            }
        }
    }

    pub(super) fn sort(&self) -> Sort {
        self.structure().sort()
    }

    /// Puts it together again.
    pub(super) fn whole(self, span: Span) -> Expression {
        let (operation, parts) = match self {
            Self::Whole((expression, _)) => return expression,
            Self::List(members) => {
                (Operation::Sequence(vec![Part::Item; members.len()].into()), members)
            }
            Self::Record(fields) => {
                let (fields, held): (Vec<_>, _) = fields.into_iter().unzip();
                (Operation::Record(fields.into()), held)
            }
        };
        Expression::new(
            Atom::List(operation, parts.into_iter().map(|it| it.whole(span)).collect()),
            span,
        )
    }

    /// Whether it can be worked out several times, or not at all, to the same end and at little cost.
    pub(super) fn is_simple(&self) -> bool {
        const MOST_PARTS: usize = 40;
        match self {
            Self::Whole((expression, _)) => {
                let mut parts = 0;
                expression.visit(&mut |part| parts += 1 + part.steps.len());
                parts <= MOST_PARTS && !expression.rolls() && !expression.calls()
            }
            Self::List(members) => members.iter().all(Self::is_simple),
            Self::Record(fields) => fields.iter().all(|(_, held)| held.is_simple()),
        }
    }

    /// A `field` of a simple value, or of each of its members, if that is sure to be no mistake.
    pub(super) fn field(&self, field: Field, span: Span) -> Option<Self> {
        match self {
            Self::List(members) => {
                let single = |it: &Self| it.field(field, span).filter(|held| held.sort().is_one());
                members.iter().map(single).collect::<Option<_>>().map(Self::List)
            }
            Self::Record(_) | Self::Whole((_, Sort::ZERO)) => {
                Some(self.clone().into_part(&[Key::Field(field)]).unwrap_or(Self::number(0, span)))
            }
            Self::Whole(_) => None,
        }
    }

    /// That of some simple `members` which is at a `position`, or 0 if none is.
    pub(super) fn pick(position: Self, mut members: Vec<Self>, span: Span) -> Self {
        if let Some(position) = position.sort().only {
            let is_there = (1..=members.len() as i64).contains(&position);
            return if is_there {
                members.swap_remove(position as usize - 1)
            } else {
                Self::number(0, span)
            };
        }
        let any = members
            .iter()
            .fold(Pieces::Whole(Sort::ZERO), |any, it| any.widened(&[], &it.structure()));
        if let Pieces::Record(fields) = &any
            && position.is_simple()
            && members.iter().all(|it| it.structure().is_record())
        {
            let each = |field| members.iter().filter_map(|it| it.field(field, span)).collect();
            let pick = |&(field, _): &_| (field, Self::pick(position.clone(), each(field), span));
            return Self::Record(fields.iter().map(pick).collect());
        }
        let parts = [position].into_iter().chain(members).map(|it| it.whole(span)).collect();
        Self::of(Expression::new(Atom::List((&PICK).into(), parts), span), any.sort())
    }

    /// Adds each of these variables to some `pairs`, with its part of a `value` that they have room for.
    pub(super) fn pair_with(
        self,
        value: Self,
        span: Span,
        pairs: &mut Vec<(Variable, Expression)>,
    ) {
        match (self, value) {
            (Self::Whole((target, _)), value) => {
                pairs.extend(target.variable().map(|it| (it, value.whole(span))))
            }
            (Self::List(targets), Self::List(members)) => targets
                .into_iter()
                .zip(members)
                .for_each(|(it, member)| it.pair_with(member, span, pairs)),
            (Self::Record(mut targets), Self::Record(fields)) => {
                for (field, held) in fields {
                    let found = targets.extract_if(.., |it| it.0 == field).next();
                    found.into_iter().for_each(|(_, it)| it.pair_with(held.clone(), span, pairs));
                }
                targets
                    .into_iter()
                    .for_each(|(_, it)| it.pair_with(Self::number(0, span), span, pairs));
            }
            // It is 0, or else it fails as it reads a variable that has no value.
            (targets, value) => pairs.extend(targets.taken_from(value.whole(span))),
        }
    }

    /// Each of these variables, with what reads its part from a `whole`.
    pub(super) fn taken_from(self, whole: Expression) -> Vec<(Variable, Expression)> {
        let span = whole.span;
        match self {
            Self::Whole((target, _)) => Vec::from_iter(target.variable().map(|it| (it, whole))),
            Self::List(members) => Vec::from_iter((1..).zip(members).flat_map(|(position, it)| {
                it.taken_from(Expression::number(position, span).then(
                    Operation::of("@"),
                    vec![whole.clone()],
                    span,
                ))
            })),
            Self::Record(fields) => Vec::from_iter(fields.into_iter().flat_map(|(field, it)| {
                it.taken_from(whole.clone().then(Operation::Field(field), Vec::new(), span))
            })),
        }
    }

    /// What an `operation` may give for these `operands`.
    pub(super) fn sort_of(operation: &Operation, operands: &[Self]) -> Sort {
        let all = operands.iter().fold(Sort::NOTHING, |all, it| all.or(it.sort()));
        let is_arithmetic =
            operation.arithmetic().is_some() || ["-", "!", "@"].contains(&operation.name());
        let of_plain = match operation {
            Operation::Field(_) if all == Sort::NOTHING => return all,
            Operation::Field(_) => Sort::PLAIN,
            Operation::Sequence(parts) if !weights::are_among(parts) => {
                return Kind::Sequence.into();
            }
            Operation::Record(_) => Sort::NUMBER,
            _ if operation.is_named("#") => return Sort::NUMBER,
            // A built-in gives a die for a sequence, and past the function depth.
            _ if is_arithmetic && operation.is_call() => Sort::ANY.without(Kind::Sequence),
            _ if is_arithmetic => Sort::NUMBER,
            _ => Sort::ANY,
        };
        if all.may_be(Kind::Dice) { of_plain.or(Kind::Dice.into()) } else { of_plain }
    }
}
