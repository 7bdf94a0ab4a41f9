//! Telling plain AnyDice from our own language, by what AnyDice has.

use super::{Atom, Expression, Statement, Tree};

/// Whether AnyDice has every statement, value and operation of a `tree`.
pub(super) fn is_anydice(tree: &Tree) -> bool {
    let is_known = |statement: &Statement| match statement {
        Statement::Assign(..)
        | Statement::If { .. }
        | Statement::Loop { .. }
        | Statement::Result(_)
        | Statement::Command(_) => statement.expressions().into_iter().all(|it| is_plain(tree, it)),
        Statement::Put(..) | Statement::Perform(_) | Statement::Break(_) => false,
        Statement::While { .. } | Statement::Given(_) => false,
        Statement::Secret(..) | Statement::Show { .. } | Statement::Players(_) => false,
    };
    !tree.is_bare && tree.all_statements().all(is_known)
}

pub(super) fn is_plain(tree: &Tree, expression: &Expression) -> bool {
    let has_plain_atom = match &expression.atom {
        Atom::Number(_) | Atom::Variable(_) | Atom::Mistake(_) => true,
        Atom::List(operation, _) => operation.is_in_anydice(),
        Atom::Call(shape, _) => tree.builtin(*shape).is_none_or(|it| it.is_in_anydice()),
        Atom::Name(_) | Atom::Roll(..) | Atom::Draw { .. } | Atom::Choose(_) => false,
        Atom::Fraction(_) | Atom::Step(_) | Atom::Checked(..) => false,
    };
    has_plain_atom
        && expression.steps.iter().all(|step| step.operation.is_in_anydice())
        && expression.parts().all(|part| is_plain(tree, part))
}
