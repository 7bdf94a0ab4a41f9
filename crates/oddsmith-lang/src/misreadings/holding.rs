//! What can be told of a value without running the program, and what each operation makes of that.

use crate::diagnostic::Span;
use crate::ops::weights::are_chances;
use crate::ops::{Arithmetic, Kind, Operation, Part, Suffix};
use crate::syntax::{Atom, Expression, Step};

/// All but its `names` is sure to hold, whichever way the program has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Holding {
    pub(super) form: Form,
    /// The lowest and the highest of its dice's faces or of its members, where those are written out.
    pub(super) faces: Option<(i64, i64)>,
    /// Its number of dice or of members.
    pub(super) size: Option<i64>,
    pub(super) names: Names,
    /// Whether it is cards of which some are names and some numbers, and nothing has told them apart.
    pub(super) is_mixed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Unknown,
    /// One number, name or record.
    Outcome,
    /// The sum of one roll of several dice.
    Total,
    Sequence,
    /// Several members that are written in braces, and whether two are sure to differ.
    List {
        is_varied: bool,
    },
    /// The dice of one roll, or the cards of one deal, in the position order.
    Hand,
    Dice,
    /// Several dice that can be kept or counted.
    Pool,
    /// Dice that are added up there, and whether they are several.
    Sum(Span, bool),
}

/// The names that a value may have in it. Past 128, several names share a bit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Names(u128);

impl Names {
    pub(super) const NONE: Self = Self(0);

    pub(super) fn only(name: usize) -> Self {
        Self(1 << (name % 128))
    }

    pub(super) fn may_have(self, name: usize) -> bool {
        self.0 & Self::only(name).0 != 0
    }

    /// Its one name, in a program that has so `many`.
    pub(super) fn single(self, many: usize) -> Option<usize> {
        (self.0.count_ones() == 1 && many <= 128).then(|| self.0.trailing_zeros() as usize)
    }

    fn of<'a>(parts: impl IntoIterator<Item = &'a Holding>) -> Self {
        Self(parts.into_iter().fold(0, |all, part| all | part.names.0))
    }
}

impl Holding {
    pub(super) const UNKNOWN: Self = Self { names: Names(u128::MAX), ..Self::plain(Form::Unknown) };
    pub(super) const NUMBER: Self = Self::plain(Form::Outcome);

    const fn plain(form: Form) -> Self {
        Self { form, faces: None, size: None, names: Names::NONE, is_mixed: false }
    }

    pub(super) fn kind(self) -> Option<Kind> {
        match self.form {
            Form::Unknown => None,
            Form::Outcome | Form::Total => Some(Kind::Number),
            Form::Sequence | Form::List { .. } | Form::Hand => Some(Kind::Sequence),
            Form::Dice | Form::Pool | Form::Sum(..) => Some(Kind::Dice),
        }
    }

    pub(super) fn is_dice(self) -> bool {
        self.kind() == Some(Kind::Dice)
    }

    pub(super) fn is_sequence(self) -> bool {
        self.kind() == Some(Kind::Sequence)
    }

    /// The range of what it shows, which for added dice is not that of their faces.
    fn shown(self) -> Option<(i64, i64)> {
        self.faces.filter(|_| !matches!(self.form, Form::Total | Form::Pool | Form::Sum(..)))
    }

    /// What holds for a value that is either this or the `other`.
    pub(super) fn or(self, other: Self) -> Self {
        let form = match self.kind().filter(|kind| other.kind() == Some(*kind)) {
            _ if self.form == other.form => self.form,
            Some(Kind::Number) => Form::Outcome,
            Some(Kind::Sequence) => Form::Sequence,
            Some(Kind::Dice) => Form::Dice,
            None => Form::Unknown,
        };
        let faces = |it: Self| if it.form == form { it.faces } else { it.shown() };
        Self {
            form,
            faces: hull([self, other].map(faces)),
            size: self.size.filter(|size| other.size == Some(*size)),
            names: Names::of([&self, &other]),
            is_mixed: self.is_mixed && other.is_mixed,
        }
    }

    /// One of its members, or what one of its dice shows.
    pub(super) fn member(self) -> Self {
        Self { form: Form::Outcome, faces: None, size: None, ..self }
    }

    /// Some of its members, in their order.
    pub(super) fn part(self) -> Self {
        Self {
            form: if self.form == Form::Hand { self.form } else { Form::Sequence },
            faces: self.shown(),
            size: None,
            ..self
        }
    }

    /// So many cards that are dealt from it, in this `form`.
    pub(super) fn dealt(self, form: Form, count: &Expression) -> Self {
        Self { form, faces: self.shown(), size: count.literal(), ..self }
    }

    /// What a parameter of this `kind` makes of it, or `roll` or `roll each` does.
    pub(super) fn taken_as(self, kind: Kind) -> Self {
        match (kind, self.form) {
            (Kind::Number, Form::Pool) if self.size != Some(1) => {
                Self { form: Form::Total, ..self }
            }
            (Kind::Number, Form::Sum(..)) if self.faces.is_some() => {
                Self { form: Form::Total, ..self }
            }
            (Kind::Sequence, Form::Pool) => Self { form: Form::Hand, ..self },
            _ if self.kind() == Some(kind) => self,
            (Kind::Number, _) => self.member(),
            (Kind::Sequence, Form::Unknown) => self.part(),
            (Kind::Sequence, _) => Self { size: Some(1), ..self.part() },
            // A die that always shows the same can't be misread.
            (Kind::Dice, _) => Self { form: Form::Unknown, ..self.member() },
        }
    }

    /// A field of it, or of each of its members. The program gives that field what is `held`.
    pub(super) fn field(self, held: Self) -> Self {
        let form = match (self.kind(), held.kind()) {
            // Records are sorted by their first field alone.
            (Some(Kind::Sequence), _) | (Some(Kind::Number), Some(Kind::Sequence)) => {
                Form::Sequence
            }
            (Some(Kind::Number), None) => Form::Unknown,
            _ => self.form,
        };
        Self {
            form,
            faces: None,
            is_mixed: false,
            size: self.size.filter(|_| self.is_dice() || self.is_sequence()),
            ..self
        }
    }

    /// It with one `piece` changed.
    pub(super) fn with(self, piece: Self) -> Self {
        let form = if self.is_sequence() { Form::Sequence } else { self.form };
        Self { form, faces: None, names: Names::of([&self, &piece]), is_mixed: false, ..self }
    }

    /// The result of arithmetic on all these `parts`.
    fn computed(parts: &[Self]) -> Self {
        let form = match parts.iter().any(|it| it.is_dice()) {
            true => Form::Dice,
            false if parts.iter().any(|it| it.form == Form::Unknown) => Form::Unknown,
            false => Form::Outcome,
        };
        Self { names: Names::of(parts), ..Self::plain(form) }
    }

    /// The result of a `step` on it. `right` is the first operand, and `count` its own value as written.
    pub(super) fn then(self, right: Option<Self>, step: &Step, count: Option<i64>) -> Self {
        let terms = [self, right.unwrap_or(Self::NUMBER)];
        let computed = Self::computed(&terms);
        let amount = step.operands.first().and_then(Expression::literal);
        match (&step.operation, right) {
            (Operation::Suffix(suffix), _) => self.suffixed(*suffix, amount),
            _ if step.is_negation() && self.is_dice() => Self { faces: None, ..self },
            (operation, _) if operation.is_named("#") => Self::NUMBER,
            (operation, Some(die)) if operation.is_named("d") => die.thrown(count, amount),
            (operation, _) => match operation.arithmetic() {
                Some(Arithmetic::Compare(_) | Arithmetic::And | Arithmetic::Or) => {
                    Self::plain(computed.form)
                }
                Some(how @ (Arithmetic::Add | Arithmetic::Subtract)) if computed.is_dice() => {
                    let is_several = terms.iter().all(|it| it.is_dice())
                        || terms
                            .iter()
                            .any(|it| matches!(it.form, Form::Pool | Form::Sum(_, true)));
                    let faces = hull(terms.map(|it| it.faces.filter(|_| it.is_dice())))
                        .filter(|_| how == Arithmetic::Add);
                    Self { form: Form::Sum(step.span, is_several), faces, ..computed }
                }
                _ => computed,
            },
        }
    }

    /// `COUNT d SIDES`, where it is the sides. Each is given if it is written out.
    fn thrown(self, count: Option<i64>, sides: Option<i64>) -> Self {
        let faces = sides.filter(|it| *it > 0).map(|it| (1, it)).or(self.shown());
        match (count, self.form) {
            (Some(1), Form::Pool) => self,
            (Some(1), _) => Self { form: Form::Dice, faces, size: None, ..self },
            (Some(..=0), _) => Self { form: Form::Pool, faces: None, size: None, ..self },
            _ => Self { form: Form::Pool, faces, size: count, ..self },
        }
    }

    fn suffixed(self, suffix: Suffix, amount: Option<i64>) -> Self {
        match suffix {
            Suffix::Count { .. } => Self::plain(Form::Dice),
            Suffix::Keep(_) if amount == Some(1) => Self { form: Form::Dice, size: None, ..self },
            Suffix::Keep(_) => Self { size: amount.zip(self.size).map(|(a, b)| a.min(b)), ..self },
            Suffix::Drop(_) => {
                Self { size: amount.zip(self.size).and_then(|(a, b)| b.checked_sub(a)), ..self }
            }
            Suffix::Explode { compound: false, .. }
                if self.form == Form::Dice || self.form == Form::Pool =>
            {
                Self { form: Form::Pool, size: None, ..self }
            }
            Suffix::Reroll { .. } => Self { is_mixed: false, ..self },
            Suffix::Explode { .. } | Suffix::Minimum | Suffix::Maximum => {
                Self { faces: None, ..self }
            }
        }
    }

    /// The result of a list or a built-in, whose `written` operands hold these `parts`.
    pub(super) fn made(operation: &Operation, written: &[Expression], parts: &[Self]) -> Self {
        let (names, is_mixed) = (Names::of(parts), parts.iter().any(|it| it.is_mixed));
        match (operation, operation.name(), parts) {
            (Operation::Sequence(roles), ..) if are_chances(roles) => {
                Self { names, ..Self::plain(Form::Dice) }
            }
            (_, "chance", _) => Self { faces: Some((0, 1)), ..Self::plain(Form::Dice) },
            (Operation::Sequence(roles), ..) => Self::listed(roles, written, parts),
            (Operation::Mix, _, [only]) => *only,
            (Operation::Mix, ..) => {
                let has_faces = |it: &Self| matches!(it.form, Form::Dice | Form::Pool);
                let faces = hull(parts.iter().map(|it| it.faces.filter(|_| has_faces(it))));
                Self { form: Form::Pool, faces, size: None, names, is_mixed }
            }
            (_, "maximum of DICE", _) => Self { names, ..Self::NUMBER },
            (_, "hand of N from DECK", [_, deck]) => deck.dealt(Form::Pool, &written[0]),
            (_, "DECK without CARDS", [deck, _]) => Self { is_mixed: false, ..deck.part() },
            (_, "sort ROLL", [roll]) if roll.is_sequence() => Self { form: Form::Hand, ..*roll },
            (_, "reverse ROLL", [roll]) if roll.is_sequence() => {
                Self { form: Form::Sequence, ..*roll }
            }
            (_, "sort ROLL" | "reverse ROLL", [roll]) if !roll.is_dice() => {
                Self { names, ..Self::UNKNOWN }
            }
            _ => Self::computed(parts),
        }
    }

    fn listed(roles: &[Part], written: &[Expression], parts: &[Self]) -> Self {
        let members = || {
            let all = roles.iter().zip(written.iter().zip(parts));
            all.filter(|(role, _)| !role.is_count()).map(|(_, member)| member)
        };
        let faces = hull(members().map(|(it, part)| {
            it.literal().map(|it| (it, it)).or(part.faces.filter(|_| part.is_sequence()))
        }));
        let names = Names::of(members().map(|(_, part)| part));
        let is_name = |it: &Expression| matches!(it.atom, Atom::Name(_)) && it.steps.is_empty();
        let has_both =
            members().any(|(it, _)| is_name(it)) && members().any(|(it, _)| it.literal().is_some());
        let is_plain = roles.iter().all(|it| *it == Part::Item)
            && parts.iter().all(|it| it.kind() == Some(Kind::Number));
        let form = match roles.len() > 1 && parts.iter().all(|it| it.form != Form::Hand) {
            true => {
                let are_names = members().all(|(it, _)| is_name(it)) && names.0.count_ones() > 1;
                Form::List { is_varied: are_names || faces.is_some_and(|(low, high)| low < high) }
            }
            false => Form::Sequence,
        };
        let is_mixed = has_both || members().any(|(_, part)| part.is_mixed);
        Self { form, faces, size: is_plain.then_some(parts.len() as i64), names, is_mixed }
    }
}

/// The range that has all these in it, unless one is unknown.
fn hull(ranges: impl IntoIterator<Item = Option<(i64, i64)>>) -> Option<(i64, i64)> {
    ranges.into_iter().reduce(|all, one| all.zip(one).map(|(a, b)| (a.0.min(b.0), a.1.max(b.1))))?
}
