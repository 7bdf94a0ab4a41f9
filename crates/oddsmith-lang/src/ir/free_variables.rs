//! Which of its caller's variables a function can read or change.

use std::iter::{repeat, zip};

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::diagnostic::Span;
use crate::syntax::{Atom, Expression, Function, FunctionId, Shape, Statement, Tree, Variable};

/// How one body uses variables, whichever functions are defined. Each set is of variables.
#[derive(Debug, Default)]
pub(super) struct Uses {
    /// Those that it may read before it assigns them.
    pub(super) free: FixedBitSet,
    pub(super) assigned: FixedBitSet,
    /// Those that it draws from, or changes a piece of.
    pub(super) in_part: FixedBitSet,
    /// Where it first changes each of those that may be its caller's.
    pub(super) changes: IndexMap<Variable, Change, FxBuildHasher>,
    /// For each function that it calls, those that are its own at every such call.
    calls: IndexMap<Shape, FixedBitSet, FxBuildHasher>,
}

/// A `draw`, or an update such as `HP: HP - 1`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Change {
    pub(super) span: Span,
    pub(super) is_draw: bool,
}

/// What a body needs from outside, through all the calls that it can make.
#[derive(Debug)]
pub(super) struct FreeVariables {
    pub(super) variables: Vec<Variable>,
    /// Those of them whose copies it changes.
    pub(super) changes: Vec<(Variable, Change)>,
    pub(super) recursive: bool,
}

/// Goes through a body in the order in which it runs.
struct Walk<'a> {
    uses: Uses,
    /// Whether the value at a place is set from outside, and so isn't the body's own.
    is_outside: &'a dyn Fn(Span) -> bool,
    /// The variables that are surely the body's own, or `None` where nothing can arrive.
    own: Option<FixedBitSet>,
    /// The same after the innermost loop by way of a `break`, and after the step by way of a result.
    broken: Option<FixedBitSet>,
    returned: Option<FixedBitSet>,
}

impl Uses {
    pub(super) fn of(function: &Function) -> Self {
        let own = function.parameters.iter().map(|(variable, _)| variable.0).collect();
        Self::in_block(&function.body, own, &|_| false)
    }

    /// The functions that it calls.
    pub(super) fn callees(&self) -> impl Iterator<Item = Shape> {
        self.calls.keys().copied()
    }

    fn in_block(block: &[Statement], own: FixedBitSet, is_outside: &dyn Fn(Span) -> bool) -> Self {
        let (uses, broken, returned) = Default::default();
        let mut walk = Walk { uses, is_outside, own: Some(own), broken, returned };
        walk.block(block);
        walk.uses
    }

    /// The variables whose value from outside the program may be read: by the top level before it gives
    /// them another, or by a function that it calls, if they are `free_in_functions`.
    pub(super) fn of_parameters(tree: &Tree, free_in_functions: &FixedBitSet) -> FixedBitSet {
        let is_outside = |span| tree.source.is_parameter(span);
        let uses = Self::in_block(&tree.statements, FixedBitSet::new(), &is_outside);
        let in_calls = uses.calls.values().flat_map(|own| free_in_functions.difference(own));
        in_calls.chain(uses.free.ones()).collect()
    }

    /// Follows its calls, tracking for each function reached which variables are hidden from it on
    /// every way there. `itself` is the function that this is the body of.
    pub(super) fn free_variables<'a, Callees: IntoIterator<Item = (FunctionId, &'a Self)>>(
        &'a self,
        itself: Option<FunctionId>,
        callees: impl Fn(Shape) -> Callees,
    ) -> FreeVariables {
        let (mut free, mut changes) = (FixedBitSet::new(), Vec::new());
        let mut hidden_from = FxHashMap::<FunctionId, FixedBitSet>::default();
        let mut pending = vec![(self, FixedBitSet::new())];
        while let Some((uses, hidden)) = pending.pop() {
            free.extend(uses.free.difference(&hidden));
            let shown = uses.changes.iter().filter(|(variable, _)| !hidden.contains(variable.0));
            changes.extend(shown.map(|(variable, change)| (*variable, *change)));
            let calls = uses.calls.iter();
            for ((function, uses), own) in
                calls.flat_map(|(it, own)| zip(callees(*it), repeat(own)))
            {
                let mut hidden = &hidden | own;
                if let Some(before) = hidden_from.get(&function) {
                    if before.is_subset(&hidden) {
                        continue;
                    }
                    hidden.intersect_with(before);
                }
                hidden_from.insert(function, hidden.clone());
                pending.push((uses, hidden));
            }
        }
        changes.sort_by_key(|(variable, _)| *variable);
        changes.dedup_by_key(|(variable, _)| *variable);
        let recursive = itself.is_some_and(|it| hidden_from.contains_key(&it));
        FreeVariables { variables: free.ones().map(Variable).collect(), changes, recursive }
    }
}

/// The variables that a program may read while they have no value, whichever functions are defined then.
pub(crate) fn maybe_unassigned(tree: &Tree) -> Vec<Variable> {
    let mut functions = vec![Vec::new(); tree.shapes.len()];
    let uses = Vec::from_iter(tree.functions.iter().map(Uses::of));
    for (id, function) in tree.functions.iter().enumerate() {
        functions[function.shape.0].push((FunctionId(id), &uses[id]));
    }
    let top_level = Uses::in_block(&tree.statements, FixedBitSet::new(), &|_| false);
    top_level.free_variables(None, |shape| functions[shape.0].iter().copied()).variables
}

impl Walk<'_> {
    fn block(&mut self, block: &[Statement]) {
        for statement in block {
            if !matches!(statement, Statement::If { .. }) {
                statement.expressions().into_iter().for_each(|it| self.expression(it));
            }
            if let Some((variable, span)) = statement.update() {
                self.change(variable, Change { span, is_draw: false });
            }
            match statement {
                Statement::Assign(variable, value) => {
                    self.assign(*variable, !(self.is_outside)(value.span))
                }
                Statement::Put(place, _) => {
                    self.assign(place.variable, true);
                    self.uses.in_part.grow_and_insert(place.variable.0);
                }
                Statement::If { arms, otherwise } => {
                    let mut after = None;
                    for (condition, body) in arms {
                        self.expression(condition);
                        let before = self.own.clone();
                        self.block(body);
                        after = common(after, std::mem::replace(&mut self.own, before));
                    }
                    self.block(otherwise);
                    self.own = common(after, self.own.take());
                }
                Statement::Loop { variable, over, body } => {
                    let before = self.own.clone();
                    self.assign(*variable, true);
                    let has_rounds = over.atom.written_members().is_some_and(|it| !it.is_empty());
                    let after =
                        if has_rounds && over.steps.is_empty() { self.own.clone() } else { before };
                    self.repeat(body, after);
                }
                Statement::While { condition, body } => {
                    self.repeat(body, self.own.clone().filter(|_| !condition.always_holds()))
                }
                Statement::Break(_) => self.broken = common(self.broken.take(), self.own.take()),
                Statement::Result(_) => {
                    self.returned = common(self.returned.take(), self.own.take())
                }
                Statement::Command(command) => command.shown().for_each(|it| self.read(it.0)),
                Statement::Secret(_, body) => self.block(body),
                Statement::Perform(_)
                | Statement::Given(_)
                | Statement::Show { .. }
                | Statement::Players(_) => {}
            }
        }
    }

    /// `after` is what is its own where the loop ends of itself.
    fn repeat(&mut self, body: &[Statement], after: Option<FixedBitSet>) {
        let outer = self.broken.take();
        self.block(body);
        self.own = common(after, std::mem::replace(&mut self.broken, outer));
    }

    fn expression(&mut self, expression: &Expression) {
        match &expression.atom {
            Atom::Choose(choice) if let Some((variable, test)) = &choice.test => {
                let others = choice.seat().into_iter().chain(choice.offer.size());
                let others = others.chain([&choice.from]);
                others.for_each(|part| self.expression(part));
                self.hiding(&[*variable], |walk| walk.expression(test));
                choice.otherwise.iter().for_each(|part| self.expression(part));
            }
            atom => atom.parts().for_each(|part| self.expression(part)),
        }
        match (&expression.atom, &self.own) {
            (Atom::Variable(variable), _) => self.read(*variable),
            (Atom::Draw { deck, .. }, _) => {
                self.change(deck.variable, Change { span: deck.span, is_draw: true });
                self.uses.assigned.grow_and_insert(deck.variable.0);
                self.uses.in_part.grow_and_insert(deck.variable.0);
            }
            (Atom::Call(shape, _), Some(own)) => {
                self.uses.calls.entry(*shape).or_insert_with(|| own.clone()).intersect_with(own)
            }
            (Atom::Step(call), _) => self.hiding(&call.own, |walk| {
                let outer = walk.returned.take();
                walk.block(&call.body);
                walk.own = common(walk.own.take(), std::mem::replace(&mut walk.returned, outer));
            }),
            _ => {}
        }
        expression.steps.iter().flat_map(|it| &it.operands).for_each(|it| self.expression(it));
    }

    /// Goes through something in which these `variables` are others than their namesakes.
    fn hiding(&mut self, variables: &[Variable], walk: impl FnOnce(&mut Self)) {
        let held = |it: &Variable| Vec::from_iter(self.sets().map(|set| set.contains(it.0)));
        let before = Vec::from_iter(variables.iter().map(held));
        self.own.iter_mut().for_each(|own| own.extend(variables.iter().map(|it| it.0)));
        walk(self);
        for (variable, before) in variables.iter().zip(before) {
            for (set, was_in) in self.sets().zip(before) {
                set.grow(variable.0 + 1);
                set.set(variable.0, was_in);
            }
        }
    }

    fn sets(&mut self) -> impl Iterator<Item = &mut FixedBitSet> {
        [&mut self.uses.assigned, &mut self.uses.in_part].into_iter().chain(&mut self.own)
    }

    fn is_free(&self, variable: Variable) -> bool {
        self.own.as_ref().is_some_and(|own| !own.contains(variable.0))
    }

    fn read(&mut self, variable: Variable) {
        self.uses.free.extend(self.is_free(variable).then_some(variable.0));
    }

    fn change(&mut self, variable: Variable, change: Change) {
        self.read(variable);
        if self.is_free(variable) {
            self.uses.changes.entry(variable).or_insert(change);
        }
    }

    fn assign(&mut self, variable: Variable, is_own: bool) {
        self.uses.assigned.grow_and_insert(variable.0);
        if let Some(own) = &mut self.own {
            own.grow(variable.0 + 1);
            own.set(variable.0, is_own);
        }
    }
}

/// What two paths have in common, where `None` is a path that never arrives.
pub(super) fn common(left: Option<FixedBitSet>, right: Option<FixedBitSet>) -> Option<FixedBitSet> {
    match (left, right) {
        (Some(left), Some(right)) => Some(&left & &right),
        (left, right) => left.or(right),
    }
}
