//! Where `/` and `^` don't round, and whether a program has fractions at all.

use super::{Atom, Expression, Tree};
use crate::diagnostic::Span;
use crate::ops::rounding::{EXACT_DIVISION, EXACT_POWER, rounding_named};
use crate::ops::{Definition, Operation};

/// Keeps all that is written in an `expression` from rounding.
pub(super) fn make_exact(expression: &mut Expression) {
    expression.parts_mut().for_each(make_exact);
    for step in &mut expression.steps {
        step.operation = Operation::Defined(match step.operation.name() {
            "/" => &EXACT_DIVISION,
            "^" if !matches!(step.operands[0].literal(), Some(0..)) => &EXACT_POWER,
            _ => continue,
        });
    }
}

/// `floor(inner)` or another `rounding` of it, which stands at `span`.
pub(super) fn rounded(
    rounding: &'static Definition,
    mut inner: Expression,
    span: Span,
) -> Expression {
    make_exact(&mut inner);
    let division = inner.steps.pop_if(|it| it.operation.is_named(EXACT_DIVISION.name));
    let below = division.map_or(Expression::number(1, span), |mut it| it.operands.remove(0));
    Expression::new(Atom::List(Operation::Defined(rounding), vec![inner, below]), span)
}

pub(super) fn note_fractions(tree: &mut Tree) {
    let any = |also_rounded| tree.all_expressions().any(|it| makes_fractions(it, also_rounded));
    let has_fractions = any(true);
    (tree.keeps_fractions, tree.has_fractions) = (has_fractions && any(false), has_fractions);
}

fn makes_fractions(expression: &Expression, also_rounded: bool) -> bool {
    let within = |part| makes_fractions(part, also_rounded);
    let in_atom = match &expression.atom {
        Atom::Fraction(number) => !number.is_int(),
        Atom::List(it, _) if !also_rounded && rounding_named(it.name()).is_some() => false,
        atom => atom.parts().any(within),
    };
    let mut steps = expression.steps.iter();
    in_atom || steps.any(|it| it.operation.makes_fractions() || it.operands.iter().any(within))
}
