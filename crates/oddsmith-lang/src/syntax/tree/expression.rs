//! Making expressions, and what can be read off them.

use fixedbitset::FixedBitSet;
use oddsmith_dice::Rational;
use smallvec::SmallVec;

use super::{Atom, Choice, Chooser, Expression, Statement, Step, Variable};
use crate::diagnostic::Span;
use crate::ops::{Kind, Operation, Part};
use crate::outcome::{FIRST_NUMBER, name_code};

/// The expressions directly within an atom, by shared or by mutable reference.
macro_rules! parts {
    ($atom:expr, $size:ident, $positions:ident $(, $mut:tt)?) => {{
        let (few, many): (SmallVec<[_; 4]>, &$($mut)? [Expression]) = match $atom {
            Atom::List(_, parts) | Atom::Call(_, parts) => (SmallVec::new(), parts),
            Atom::Step(call) => (SmallVec::new(), &$($mut)? call.arguments),
            Atom::Roll(_, part) | Atom::Checked(_, part) => {
                ([&$($mut)? **part].into_iter().collect(), &$($mut)? [])
            }
            Atom::Draw { count, deck } => {
                let count = count.into_iter().map(|it| &$($mut)? **it);
                (count.chain(deck.$positions()).collect(), &$($mut)? [])
            }
            Atom::Choose(choice) => {
                let Choice { offer, from, test, otherwise, chooser } = &$($mut)? **choice;
                let seat = if let Some(Chooser::Seat(it)) = chooser { Some(it) } else { None };
                let test = test.into_iter().map(|(_, it)| it);
                let offered = seat.into_iter().chain(offer.$size()).chain([from]);
                (offered.chain(test).chain(otherwise).collect(), &$($mut)? [])
            }
            Atom::Number(_)
            | Atom::Fraction(_)
            | Atom::Name(_)
            | Atom::Variable(_)
            | Atom::Mistake(_) => (SmallVec::new(), &$($mut)? []),
        };
        few.into_iter().chain(many)
    }};
}

impl Atom {
    /// The expressions directly within it. A step's body is none of them.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Expression> {
        parts!(self, size, positions)
    }

    pub(crate) fn parts_mut(&mut self) -> impl Iterator<Item = &mut Expression> {
        parts!(self, size_mut, positions_mut, mut)
    }

    /// The same with each of its parts made `anew`.
    pub(crate) fn with_parts(&self, mut anew: impl FnMut(&Expression) -> Expression) -> Self {
        let mut atom = self.clone();
        atom.parts_mut().for_each(|part| *part = anew(part));
        atom
    }

    /// What follows `where` in a choice.
    pub(crate) fn test(&self) -> Option<&Expression> {
        let Self::Choose(choice) = self else { return None };
        choice.test.as_ref().map(|(_, test)| test)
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

impl Choice {
    /// What follows `as`.
    pub(crate) fn seat(&self) -> Option<&Expression> {
        if let Some(Chooser::Seat(seat)) = &self.chooser { Some(seat) } else { None }
    }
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

    pub(crate) fn number(number: i64, span: Span) -> Self {
        Self::new(Atom::Number(number), span)
    }

    pub(crate) fn take(&mut self) -> Self {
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

    /// The same where a fraction will do.
    pub(crate) fn quantity_after(&self, steps: usize) -> Option<Rational> {
        match (&self.atom, &self.steps[..steps]) {
            (Atom::Fraction(it), []) => Some((**it).clone()),
            (Atom::Fraction(it), [step]) if step.is_negation() => Some(-&**it),
            _ => self.literal_after(steps).map(Rational::from),
        }
    }

    pub(crate) fn quantity(&self) -> Option<Rational> {
        self.quantity_after(self.steps.len())
    }

    /// Its two ends, if it is a number less one thing and has no parentheses, as `1-10` is.
    pub(crate) fn dash(&self) -> Option<(Rational, &Self)> {
        let (last, before) = self.steps.split_last()?;
        let to = last
            .operands
            .first()
            .filter(|it| last.operation.is_named("-") && it.steps.is_empty())?;
        Some((self.quantity_after(before.len()).filter(|_| last.span == self.span)?, to))
    }

    /// Whether it has `roll`, `draw` or `choose`, outside the bodies of steps.
    pub(crate) fn rolls(&self) -> bool {
        matches!(self.atom, Atom::Roll(..) | Atom::Draw { .. } | Atom::Choose(_))
            || self.parts().any(Self::rolls)
    }

    /// The variable that is all of it.
    pub(crate) fn variable(&self) -> Option<Variable> {
        if let (Atom::Variable(it), []) = (&self.atom, &self.steps[..]) { Some(*it) } else { None }
    }

    /// Whether it calls a function or a step.
    pub(crate) fn calls(&self) -> bool {
        matches!(self.atom, Atom::Call(..) | Atom::Step(_)) || self.parts().any(Self::calls)
    }

    /// Whether it is a number other than 0, as in `while 1`.
    pub(crate) fn always_holds(&self) -> bool {
        self.literal().is_some_and(|number| number != 0)
    }

    /// Whether its first so many `steps` are a bare `d100`, which may be rolled.
    pub(crate) fn is_percentile_after(&self, steps: usize) -> bool {
        match (&self.atom, &self.steps[..steps]) {
            (Atom::Roll(Kind::Number, dice), []) => dice.is_percentile_after(dice.steps.len()),
            (Atom::Number(1), [Step { operation, operands, .. }]) => {
                operation.is_named("d") && operands[0].literal() == Some(100)
            }
            _ => false,
        }
    }

    /// Where its first so many `steps` stand.
    pub(crate) fn span_after(&self, steps: usize) -> Span {
        self.steps[..steps].last().map_or(self.atom_span, |step| step.span)
    }

    /// Adds every statement of the steps that it calls.
    pub(crate) fn add_steps_to<'a>(&'a self, all: &mut Vec<&'a Statement>) {
        self.visit(&mut |part| {
            if let Atom::Step(call) = &part.atom {
                call.body.iter().for_each(|statement| statement.add_to(all));
            }
        });
    }

    /// The variables that working out some `expressions` may change, by a `draw` or a step.
    pub(crate) fn changed_by<'a>(expressions: impl IntoIterator<Item = &'a Self>) -> FixedBitSet {
        let mut changed = FixedBitSet::new();
        for expression in expressions {
            let mut statements = Vec::new();
            expression.add_steps_to(&mut statements);
            changed.extend(statements.iter().filter_map(|it| it.target()).map(|it| it.0));
            for part in statements.iter().flat_map(|it| it.expressions()).chain([expression]) {
                part.visit_atoms(&mut |atom| {
                    if let Atom::Draw { deck, .. } = atom {
                        changed.grow_and_insert(deck.variable.0);
                    }
                });
            }
        }
        changed
    }

    /// Visits each variable that it reads or draws from, outside the bodies of steps.
    pub(crate) fn visit_reads(&self, visit: &mut impl FnMut(Variable)) {
        self.visit_atoms(&mut |atom| match atom {
            Atom::Variable(variable) => visit(*variable),
            Atom::Draw { deck, .. } => visit(deck.variable),
            _ => {}
        });
    }

    pub(crate) fn reads(&self, variable: Variable) -> bool {
        let mut reads = false;
        self.visit_reads(&mut |it| reads |= it == variable);
        reads
    }

    /// The expressions directly within it.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Self> {
        self.atom.parts().chain(self.steps.iter().flat_map(|step| &step.operands))
    }

    pub(crate) fn parts_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        self.atom.parts_mut().chain(self.steps.iter_mut().flat_map(|step| &mut step.operands))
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
