//! From an expression to the place that it reads, and back.

use super::{Access, Atom, Expression, Place};
use crate::ops::Operation;
use crate::ops::piece::Path;

impl Place {
    /// The one that an `expression` reads, if that is all it does.
    pub(crate) fn of(mut expression: Expression) -> Option<Self> {
        let (span, mut path) = (expression.span, Vec::new());
        while let Some(mut step) = expression.steps.pop() {
            expression.span = expression.span_after(expression.steps.len());
            path.push(match step.operation {
                Operation::Field(field) => Access::Field(field),
                operation if operation.is_named("@") => {
                    Access::Position(std::mem::replace(&mut expression, step.operands.pop()?))
                }
                _ => return None,
            });
        }
        path.reverse();
        let Atom::Variable(variable) = expression.atom else { return None };
        Some(Self { variable, path, span })
    }

    /// The expression that reads it.
    pub(crate) fn read(&self) -> Expression {
        let whole = Expression::new(Atom::Variable(self.variable), self.span);
        self.path.iter().fold(whole, |so_far, access| match access {
            Access::Field(field) => so_far.then(Operation::Field(*field), Vec::new(), self.span),
            Access::Position(it) => it.clone().then(Operation::of("@"), vec![so_far], self.span),
        })
    }

    pub(crate) fn fields(&self) -> Path {
        self.path
            .iter()
            .map(|it| if let Access::Field(it) = it { Some(*it) } else { None })
            .collect()
    }

    pub(crate) fn positions(&self) -> impl Iterator<Item = &Expression> + Clone {
        self.path
            .iter()
            .filter_map(|it| if let Access::Position(it) = it { Some(it) } else { None })
    }

    pub(crate) fn positions_mut(&mut self) -> impl Iterator<Item = &mut Expression> {
        let path = self.path.iter_mut();
        path.filter_map(|it| if let Access::Position(it) = it { Some(it) } else { None })
    }
}
