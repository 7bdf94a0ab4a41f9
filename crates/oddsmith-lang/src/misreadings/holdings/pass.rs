//! One pass through the program, which follows values through branches, loops, calls and steps.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Source, Table, address};
use crate::misreadings::holding::{Form, Holding, Names};
use crate::ops::{Kind, Offer, Operation};
use crate::outcome::Field;
use crate::syntax::{
    Access, Atom, Choice, Expression, Function, Place, Shape, Statement, StepCall, Tree, Variable,
};

fn add<K: Hash + Eq>(table: &mut Table<K>, key: K, holding: Holding) {
    match table.entry(key) {
        Entry::Occupied(mut known) => *known.get_mut() = known.get().or(holding),
        Entry::Vacant(place) => _ = place.insert(holding),
    }
}

pub(super) struct Pass<'a> {
    tree: &'a Tree,
    /// The last definition of each shape.
    functions: FxHashMap<Shape, &'a Function>,
    pub(super) called: FxHashSet<Shape>,
    pub(super) earlier: Table<Source>,
    pub(super) found: Table<Source>,
    /// What each open block has assigned, innermost last.
    blocks: Vec<Table<Variable>>,
    /// The results of the function or the step that this is in.
    results: Option<Holding>,
    pub(super) values: Table<usize>,
}

impl<'a> Pass<'a> {
    pub(super) fn over(tree: &'a Tree, earlier: Table<Source>) -> Self {
        let functions = tree.functions.iter().map(|it| (it.shape, it)).collect();
        let counters = tree.sweeps().map(|(_, sweep)| (sweep.counter, Holding::NUMBER));
        let (called, found, values) = Default::default();
        let blocks = vec![counters.collect()];
        let mut pass =
            Self { tree, functions, called, earlier, found, blocks, results: None, values };
        pass.block(&tree.statements);
        for function in &tree.functions {
            pass.blocks = vec![Table::default()];
            for (index, (variable, kind)) in function.parameters.iter().enumerate().rev() {
                let argument = pass.elsewhere(Source::Argument(function.shape, index));
                pass.assign(*variable, kind.map_or(argument, |kind| argument.taken_as(kind)));
            }
            pass.block(&function.body);
            if let Some(results) = pass.results.take() {
                add(&mut pass.found, Source::Result(function.shape), results);
            }
        }
        pass
    }

    fn elsewhere(&self, source: Source) -> Holding {
        self.earlier.get(&source).copied().unwrap_or(Holding::UNKNOWN)
    }

    fn in_field(&self, field: Field) -> Holding {
        self.earlier.get(&Source::Field(field)).copied().unwrap_or(Holding::NUMBER)
    }

    fn own(&self, variable: Variable) -> Option<Holding> {
        self.blocks.iter().rev().find_map(|block| block.get(&variable)).copied()
    }

    fn read(&self, variable: Variable) -> Holding {
        self.own(variable).unwrap_or_else(|| self.elsewhere(Source::Variable(variable)))
    }

    fn set(&mut self, variable: Variable, holding: Holding) {
        self.blocks.last_mut().expect("a block is open").insert(variable, holding);
    }

    fn assign(&mut self, variable: Variable, holding: Holding) {
        self.set(variable, holding);
        add(&mut self.found, Source::Variable(variable), holding);
    }

    fn block(&mut self, block: &[Statement]) {
        for statement in block {
            match statement {
                Statement::Assign(variable, value) => {
                    let mut holding = self.expression(value);
                    // A sweep may pass the top face on purpose.
                    holding.faces.take_if(|_| self.tree.source.is_parameter(value.span));
                    self.assign(*variable, holding);
                }
                Statement::Put(place, value) => {
                    place.positions().for_each(|position| _ = self.expression(position));
                    let piece = self.expression(value);
                    self.assign(place.variable, self.read(place.variable).with(piece));
                    if let Some(&Access::Field(field)) = place.path.last() {
                        self.fill(field, piece);
                    }
                }
                Statement::If { arms, otherwise } => {
                    arms.iter().for_each(|(condition, _)| _ = self.expression(condition));
                    self.one_of(arms.iter().map(|(_, body)| &body[..]).chain([&otherwise[..]]));
                }
                Statement::Loop { variable, over, body } => {
                    let member = self.expression(over).member();
                    self.allow_for(body);
                    self.assign(*variable, member);
                    self.one_of([&body[..], &[]]);
                }
                Statement::While { condition, body } => {
                    self.allow_for(std::slice::from_ref(statement));
                    self.expression(condition);
                    self.one_of([&body[..], &[]]);
                }
                Statement::Result(value) => {
                    let result = self.expression(value);
                    self.results = Some(self.results.map_or(result, |others| others.or(result)));
                }
                Statement::Secret(_, body) => self.block(body),
                Statement::Perform(_)
                | Statement::Show { .. }
                | Statement::Players(_)
                | Statement::Break(_)
                | Statement::Given(_)
                | Statement::Command(_) => {
                    statement.expressions().into_iter().for_each(|it| _ = self.expression(it))
                }
            }
        }
    }

    /// Dice are rolled on their way into a field.
    fn fill(&mut self, field: Field, held: Holding) {
        add(
            &mut self.found,
            Source::Field(field),
            if held.is_dice() { held.member() } else { held },
        );
    }

    /// Goes through `blocks` of which one runs.
    fn one_of<'b>(&mut self, blocks: impl IntoIterator<Item = &'b [Statement]>) {
        let (mut after, mut assigners, mut count) = (Table::default(), FxHashMap::default(), 0);
        for block in blocks {
            self.blocks.push(Table::default());
            self.block(block);
            for (variable, holding) in self.blocks.pop().expect("it was opened") {
                add(&mut after, variable, holding);
                *assigners.entry(variable).or_insert(0) += 1;
            }
            count += 1;
        }
        for (variable, holding) in after {
            let may_stay = assigners[&variable] < count;
            self.set(variable, if may_stay { holding.or(self.read(variable)) } else { holding });
        }
    }

    /// Allows for all that a `body` may have assigned: in an earlier round, or before it was left.
    fn allow_for(&mut self, body: &[Statement]) {
        for statement in Statement::all_of(body) {
            if let Some(variable) = statement.target()
                && let Some(anywhere) = self.earlier.get(&Source::Variable(variable))
            {
                self.set(variable, self.read(variable).or(*anywhere));
            }
        }
    }

    fn expression(&mut self, expression: &Expression) -> Holding {
        let mut holding = self.atom(&expression.atom);
        self.values.insert(address(expression), holding);
        for (index, step) in expression.steps.iter().enumerate() {
            let operands = Vec::from_iter(step.operands.iter().map(|it| self.expression(it)));
            if index == 0 && step.operation.is_comparison() {
                self.tell_apart(&expression.atom, &step.operands[0].atom);
            }
            holding = match step.operation {
                Operation::Field(field) => holding.field(self.in_field(field)),
                _ => holding.then(operands.first().copied(), step, expression.literal_after(index)),
            };
            self.values.insert(address(step), holding);
        }
        holding
    }

    /// Whoever tests cards for a name has seen that some are names.
    fn tell_apart(&mut self, one: &Atom, other: &Atom) {
        for (cards, test) in [(one, other), (other, one)] {
            let is_name = |atom: &Atom| matches!(atom, Atom::Name(_));
            if let Atom::Variable(cards) = *cards
                && (is_name(test) || test.parts().any(|it| is_name(&it.atom)))
            {
                self.set(cards, Holding { is_mixed: false, ..self.read(cards) });
            }
        }
    }

    fn atom(&mut self, atom: &Atom) -> Holding {
        if let Atom::Choose(choice) = atom {
            return self.choice(choice);
        }
        let parts = Vec::from_iter(atom.parts().map(|part| self.expression(part)));
        match atom {
            Atom::Number(_) | Atom::Fraction(_) => Holding::NUMBER,
            Atom::Name(name) => Holding { names: Names::only(*name), ..Holding::NUMBER },
            Atom::Variable(variable) => self.read(*variable),
            Atom::Roll(kind, _) => parts[0].taken_as(*kind),
            Atom::Draw { count: None, deck } => self.deck(deck).member(),
            Atom::Draw { count: Some(count), deck } => self.deck(deck).dealt(Form::Hand, count),
            Atom::Step(call) => self.step(call, &parts),
            Atom::List(operation, written) => {
                if let Operation::Record(fields) = operation {
                    fields.iter().zip(&parts).for_each(|(field, held)| self.fill(*field, *held));
                }
                Holding::made(operation, written, &parts)
            }
            Atom::Call(shape, written) if let Some(builtin) = self.tree.builtin(*shape) => {
                if let [one, other] = &written[..] {
                    self.tell_apart(&one.atom, &other.atom);
                }
                Holding::made(&builtin, written, &parts)
            }
            Atom::Call(shape, _) => self.call(*shape, &parts),
            Atom::Choose(_) | Atom::Checked(..) | Atom::Mistake(_) => Holding::UNKNOWN,
        }
    }

    fn deck(&self, place: &Place) -> Holding {
        let whole = self.read(place.variable);
        if place.path.is_empty() {
            whole
        } else {
            Holding { names: whole.names, ..Holding::UNKNOWN }
        }
    }

    fn choice(&mut self, choice: &Choice) -> Holding {
        let Choice { offer, from, test, otherwise, .. } = choice;
        choice.seat().into_iter().chain(offer.size()).for_each(|it| _ = self.expression(it));
        let from = self.expression(from);
        let option = if let Offer::One = offer { from.member() } else { from.part() };
        if let Some((variable, test)) = test {
            self.hiding(&[*variable], &[option], |pass| _ = pass.expression(test));
        }
        otherwise.as_ref().map_or(option, |value| option.or(self.expression(value)))
    }

    fn step(&mut self, StepCall { own, body, .. }: &StepCall, arguments: &[Holding]) -> Holding {
        let outer = self.results.take();
        self.hiding(own, arguments, |pass| {
            pass.block(body);
            pass.allow_for(body);
        });
        let results = std::mem::replace(&mut self.results, outer).unwrap_or(Holding::NUMBER);
        let may_end = !matches!(body.last(), Some(Statement::Result(_)));
        if may_end { results.or(Holding::NUMBER) } else { results }
    }

    /// Goes through something that has variables of its `own`, the first of which hold these `values`.
    fn hiding(&mut self, own: &[Variable], values: &[Holding], go: impl FnOnce(&mut Self)) {
        let hidden = Vec::from_iter(own.iter().map(|variable| self.read(*variable)));
        own.iter().zip(values).for_each(|(variable, value)| self.assign(*variable, *value));
        go(self);
        own.iter().zip(hidden).for_each(|(variable, value)| self.set(*variable, value));
    }

    fn call(&mut self, shape: Shape, arguments: &[Holding]) -> Holding {
        let Some(function) = self.functions.get(&shape) else { return Holding::UNKNOWN };
        let (mut expands, mut may_expand) = (function.rolls, false);
        for (index, (argument, (_, kind))) in arguments.iter().zip(&function.parameters).enumerate()
        {
            add(&mut self.found, Source::Argument(shape, index), *argument);
            if matches!(kind, Some(Kind::Number | Kind::Sequence)) && argument.kind() != *kind {
                expands |= argument.is_dice();
                may_expand |= argument.kind() != Some(Kind::Number);
            }
        }
        self.called.insert(shape);
        let result = self.elsewhere(Source::Result(shape));
        let die = Holding { form: Form::Dice, ..result.member() };
        match (expands, may_expand) {
            (true, _) => die,
            (false, true) => result.or(die),
            (false, false) => result,
        }
    }
}
