//! One step of an expression, as a check sees it.

use super::holding::Holding;
use super::holdings::Holdings;
use crate::diagnostic::Span;
use crate::ops::{Arithmetic, Comparison, Operation, Suffix};
use crate::syntax::{Atom, Expression, Step};

#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub(super) holdings: &'a Holdings<'a>,
    pub(super) expression: &'a Expression,
    pub(super) index: usize,
    pub(super) step: &'a Step,
    /// Whether all that counts of its result is whether it is 0.
    pub(super) is_condition: bool,
}

/// What a step is applied to, or its first operand.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub(super) holds: Holding,
    pub(super) span: Span,
    /// The expression that it is, or of which it is the first so many `steps`.
    pub(super) expression: &'a Expression,
    pub(super) steps: usize,
}

impl<'a> Site<'a> {
    pub(super) fn all(
        holdings: &'a Holdings,
        expression: &'a Expression,
    ) -> impl Iterator<Item = Self> {
        let steps = expression.steps.iter().enumerate();
        steps.map(move |(index, step)| Self {
            holdings,
            expression,
            index,
            step,
            is_condition: false,
        })
    }

    pub(super) fn previous(&self) -> Option<Self> {
        let index = self.index.checked_sub(1)?;
        Some(Self { index, step: &self.expression.steps[index], ..*self })
    }

    pub(super) fn next(&self) -> Option<Self> {
        let index = self.index + 1;
        Some(Self { index, step: self.expression.steps.get(index)?, ..*self })
    }

    /// The step before it, unless that is closed off by parentheses.
    pub(super) fn previous_in_line(&self) -> Option<Self> {
        self.previous().filter(|it| it.step.span.start == self.step.span.start)
    }

    pub(super) fn left(&self) -> Side<'a> {
        let span = self.expression.span_after(self.index);
        let holds = self.holdings.after(self.expression, self.index);
        Side { holds, span, expression: self.expression, steps: self.index }
    }

    pub(super) fn right(&self) -> Option<Side<'a>> {
        self.operand().map(|operand| Side::of(self.holdings, operand))
    }

    /// Its two sides, in each order.
    pub(super) fn either_way(self) -> impl Iterator<Item = [Side<'a>; 2]> {
        let left = self.left();
        self.right().into_iter().flat_map(move |right| [[left, right], [right, left]])
    }

    pub(super) fn operand(&self) -> Option<&'a Expression> {
        self.step.operands.first()
    }

    pub(super) fn text(&self, start: u32, end: u32) -> &'a str {
        self.holdings.tree.source.get(start as usize..end as usize).unwrap_or_default()
    }

    pub(super) fn quote(&self, span: Span) -> String {
        self.holdings.quote(span)
    }

    /// All that stands between its two sides: its sign, and any spaces, comments and parentheses.
    pub(super) fn sign(&self) -> &'a str {
        self.text(self.left().span.end, self.operand().map_or(0, |it| it.span.start))
    }

    /// The step as it is written, such as `kh3`.
    pub(super) fn written(&self) -> &'a str {
        self.text(self.left().span.end, self.step.span.end).trim_start_matches([')', ' '])
    }

    pub(super) fn is(&self, name: &str) -> bool {
        self.step.operation.is_named(name)
    }

    pub(super) fn is_logic(&self) -> bool {
        self.is("&") || self.is("|") || self.is("!")
    }

    pub(super) fn suffix(&self) -> Option<Suffix> {
        if let Operation::Suffix(suffix) = self.step.operation { Some(suffix) } else { None }
    }

    pub(super) fn comparison(&self) -> Option<Comparison> {
        if let Arithmetic::Compare(how) = self.step.operation.arithmetic()? {
            Some(how)
        } else {
            None
        }
    }
}

impl<'a> Side<'a> {
    pub(super) fn of(holdings: &Holdings, expression: &'a Expression) -> Self {
        let steps = expression.steps.len();
        Self { holds: holdings.after(expression, steps), span: expression.span, expression, steps }
    }

    /// Its atom, if that is all of it.
    pub(super) fn atom(&self) -> Option<&'a Atom> {
        (self.steps == 0).then_some(&self.expression.atom)
    }

    pub(super) fn literal(&self) -> Option<i64> {
        self.expression.literal_after(self.steps)
    }
}
