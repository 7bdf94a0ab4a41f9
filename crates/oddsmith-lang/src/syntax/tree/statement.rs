//! What can be read off statements.

use smallvec::{SmallVec, smallvec};

use super::{Atom, Command, Expression, LabelPart, Place, Statement, Variable};
use crate::diagnostic::Span;

/// What there is among some statements, and in the steps that they call.
#[derive(Clone, Copy, Default)]
pub(crate) struct Contents {
    /// Any of `roll`, `draw`, `given` and `choose`.
    pub(crate) rolls: bool,
    pub(crate) chooses: bool,
    pub(crate) givens: bool,
    pub(crate) commands: bool,
    pub(crate) secrets: bool,
    pub(crate) players: bool,
}

impl Contents {
    pub(crate) fn of(block: &[Statement]) -> Self {
        Statement::all_of(block).into_iter().fold(Self::default(), Self::with)
    }

    /// With what there is in an `expression`.
    pub(crate) fn and(self, expression: &Expression) -> Self {
        let mut in_steps = Vec::new();
        expression.add_steps_to(&mut in_steps);
        in_steps
            .into_iter()
            .fold(Self { rolls: self.rolls || expression.rolls(), ..self }, Self::with)
    }

    fn with(mut self, statement: &Statement) -> Self {
        self.givens |= matches!(statement, Statement::Given(_));
        self.secrets |= matches!(statement, Statement::Secret(..));
        self.players |= matches!(statement, Statement::Players(_));
        self.commands |= matches!(statement, Statement::Command(_));
        for expression in statement.expressions() {
            self.rolls |= expression.rolls();
            self.chooses |= matches!(expression.atom, Atom::Choose(_));
        }
        Self { rolls: self.rolls || self.givens, ..self }
    }

    /// Whether chance decides where the rounds of a loop lead.
    pub(crate) fn make_a_chain(self) -> bool {
        self.rolls && !self.commands
    }
}

impl Statement {
    /// Those that are its own, and not of a statement within it.
    pub(crate) fn expressions(&self) -> SmallVec<[&Expression; 2]> {
        match self {
            Self::If { arms, .. } => arms.iter().map(|(condition, _)| condition).collect(),
            Self::Put(place, it) => place.positions().chain([it]).collect(),
            Self::Assign(_, it)
            | Self::Perform(it)
            | Self::Loop { over: it, .. }
            | Self::While { condition: it, .. }
            | Self::Given(it)
            | Self::Players(it)
            | Self::Result(it) => smallvec![it],
            Self::Show { value, to } => [value].into_iter().chain(to).collect(),
            Self::Break(_) | Self::Secret(..) => smallvec![],
            Self::Command(command) => command.operand().into_iter().collect(),
        }
    }

    /// Whether one of its own expressions rolls, draws or chooses.
    pub(crate) fn rolls(&self) -> bool {
        self.expressions().into_iter().any(Expression::rolls)
    }

    /// The blocks that are its own.
    pub(crate) fn blocks(&self) -> SmallVec<[&[Self]; 2]> {
        match self {
            Self::If { arms, otherwise } => {
                arms.iter().map(|(_, body)| &body[..]).chain([&otherwise[..]]).collect()
            }
            Self::Loop { body, .. } | Self::While { body, .. } | Self::Secret(_, body) => {
                smallvec![&body[..]]
            }
            _ => smallvec![],
        }
    }

    /// Its expressions, and its blocks.
    pub(crate) fn parts_mut(&mut self) -> (Vec<&mut Expression>, Vec<&mut Vec<Self>>) {
        match self {
            Self::If { arms, otherwise } => {
                let (conditions, mut blocks): (_, Vec<_>) =
                    arms.iter_mut().map(|(condition, body)| (condition, body)).unzip();
                blocks.push(otherwise);
                (conditions, blocks)
            }
            Self::Loop { over: it, body, .. } | Self::While { condition: it, body } => {
                (vec![it], vec![body])
            }
            Self::Secret(_, body) => (Vec::new(), vec![body]),
            Self::Show { value, to } => ([value].into_iter().chain(to).collect(), Vec::new()),
            Self::Put(place, it) => (place.positions_mut().chain([it]).collect(), Vec::new()),
            Self::Assign(_, it)
            | Self::Perform(it)
            | Self::Given(it)
            | Self::Players(it)
            | Self::Result(it)
            | Self::Command(
                Command::Output { value: it, .. }
                | Command::SetFunctionDepth(it)
                | Command::SetExplodeDepth(it),
            ) => (vec![it], Vec::new()),
            Self::Break(_) | Self::Command(Command::Define(_) | Command::SetOrder(_)) => {
                Default::default()
            }
        }
    }

    /// The variable that it gives a value, or changes a piece of.
    pub(crate) fn target(&self) -> Option<Variable> {
        match *self {
            Self::Assign(variable, _)
            | Self::Put(Place { variable, .. }, _)
            | Self::Loop { variable, .. } => Some(variable),
            _ => None,
        }
    }

    /// The variable that it works out from its old value, as `HP: HP - 1` does, and where. To copy
    /// or to roll one is no update.
    pub(crate) fn update(&self) -> Option<(Variable, Span)> {
        let is_only = |value: &Expression| value.variable().is_some();
        match self {
            Self::Put(place, value) => Some((place.variable, place.span.to(value.span))),
            Self::Assign(_, Expression { atom: Atom::Roll(_, dice), steps, .. })
                if steps.is_empty() && is_only(dice) =>
            {
                None
            }
            Self::Assign(_, Expression { atom: Atom::Choose(_), .. }) => None,
            Self::Assign(variable, value) if !is_only(value) && value.reads(*variable) => {
                Some((*variable, value.span))
            }
            _ => None,
        }
    }

    /// Whether it assigns to a member or a field, or draws from one.
    pub(crate) fn changes_a_piece(&self) -> bool {
        let mut draws = false;
        for expression in self.expressions() {
            expression.visit_atoms(&mut |it| {
                draws |= matches!(it, Atom::Draw { deck, .. } if !deck.path.is_empty())
            });
        }
        draws || matches!(self, Self::Put(..))
    }

    /// Whether it may leave the loop that it stands in by `break`.
    pub(crate) fn breaks(&self) -> bool {
        match self {
            Self::If { .. } | Self::Secret(..) => {
                self.blocks().into_iter().flatten().any(Self::breaks)
            }
            _ => matches!(self, Self::Break(_)),
        }
    }

    /// Each statement of a `block`, of the blocks within it and of the steps it calls, as they stand.
    pub(crate) fn all_of(block: &[Self]) -> Vec<&Self> {
        let mut all = Vec::new();
        block.iter().for_each(|statement| statement.add_to(&mut all));
        all
    }

    pub(super) fn add_to<'a>(&'a self, all: &mut Vec<&'a Self>) {
        self.expressions().into_iter().for_each(|expression| expression.add_steps_to(all));
        all.push(self);
        self.blocks().into_iter().flatten().for_each(|statement| statement.add_to(all));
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

    /// The same with its operand in another form.
    pub(crate) fn map<U>(&self, change: impl FnOnce(&T) -> U) -> Command<U> {
        match self {
            Self::Output { value, label } => {
                Command::Output { value: change(value), label: label.clone() }
            }
            Self::Define(function) => Command::Define(*function),
            Self::SetOrder(order) => Command::SetOrder(*order),
            Self::SetFunctionDepth(depth) => Command::SetFunctionDepth(change(depth)),
            Self::SetExplodeDepth(depth) => Command::SetExplodeDepth(change(depth)),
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
