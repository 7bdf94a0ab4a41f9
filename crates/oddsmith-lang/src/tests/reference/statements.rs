//! Statements, each carried out for all the runs at once.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::value::Value::{self, Number, Sequence};
use super::{Interpreter, Mistake, Result, Scope};
use crate::syntax::{Command, Expression, Statement, Variable};

/// Each run's variables and how it has ended, if it has, with its chance.
#[derive(Default)]
pub(super) struct Runs(pub(super) BTreeMap<(Scope, Option<End>), RBig>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum End {
    Result(Value),
    Break,
}

impl Runs {
    pub(super) fn one(scope: Scope) -> Self {
        Self([((scope, None), RBig::ONE)].into())
    }

    fn add(&mut self, scope: Scope, result: Option<End>, chance: RBig) {
        *self.0.entry((scope, result)).or_default() += chance;
    }

    fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|((scope, result), chance)| self.add(scope, result, chance));
    }

    fn take_ended(&mut self) -> Self {
        Self(self.0.extract_if(.., |(_, result), _| result.is_some()).collect())
    }

    /// At the end of a loop's round.
    fn take_leaving(&mut self) -> Self {
        let mut leaving = Self::default();
        for ((scope, end), chance) in self.take_ended().0 {
            leaving.add(scope, end.filter(|it| *it != End::Break), chance);
        }
        leaving
    }

    fn assign(self, variable: Variable, value: &Value) -> Self {
        let mut runs = Self::default();
        for ((mut scope, result), chance) in self.0 {
            scope.insert(variable, value.clone());
            runs.add(scope, result, chance);
        }
        runs
    }

    fn chance(&self) -> f64 {
        self.0.values().map(|chance| chance.to_f64().value()).sum()
    }
}

impl Interpreter<'_> {
    pub(super) fn block(&mut self, statements: &[Statement], mut runs: Runs) -> Result<Runs> {
        let mut ended = Runs::default();
        for statement in statements {
            ended.merge(runs.take_ended());
            if !runs.0.is_empty() {
                runs = self.statement(statement, runs)?;
            }
        }
        ended.merge(runs);
        Ok(ended)
    }

    fn statement(&mut self, statement: &Statement, mut runs: Runs) -> Result<Runs> {
        let mut after = Runs::default();
        match statement {
            Statement::Assign(variable, value) => {
                for (value, runs) in self.split(value, runs)? {
                    after.merge(runs.assign(*variable, &value));
                }
            }
            Statement::Put(place, value) => {
                let put = |it: &mut Self, scope: &mut Scope| {
                    let (keys, piece) = (it.keys(place, scope)?, it.evaluate(value, scope)?);
                    it.with_piece(scope.get(&place.variable).ok_or(Mistake)?, &keys, piece)
                };
                for ((scope, _), p) in runs.0 {
                    for (whole, mut scope, q) in self.every_way_to(&scope, put)? {
                        scope.insert(place.variable, whole);
                        after.add(scope, None, &p * q);
                    }
                }
            }
            Statement::Perform(step) => {
                self.split(step, runs)?.into_values().for_each(|it| after.merge(it))
            }
            Statement::Break(_) => {
                runs.0.into_iter().for_each(|((scope, _), p)| after.add(scope, Some(End::Break), p))
            }
            Statement::If { arms, otherwise } => {
                for (condition, body) in arms {
                    let passing;
                    (passing, runs) = self.test(condition, runs)?;
                    after.merge(self.block(body, passing)?);
                }
                after.merge(self.block(otherwise, runs)?);
            }
            Statement::Loop { variable, over, body, .. } => {
                for (members, mut runs) in self.split(over, runs)? {
                    let Sequence(members) = members else { return Err(Mistake) };
                    for member in members {
                        runs = self.block(body, runs.assign(*variable, &Number(member)))?;
                        after.merge(runs.take_leaving());
                    }
                    after.merge(runs);
                }
            }
            Statement::While { condition, body, .. } => {
                let negligible = runs.chance() * 1e-15;
                while runs.chance() > negligible {
                    let (passing, failing) = self.test(condition, runs)?;
                    after.merge(failing);
                    runs = self.block(body, passing)?;
                    after.merge(runs.take_leaving());
                }
                self.is_rough |= !runs.0.is_empty();
            }
            Statement::Secret(..) | Statement::Show { .. } | Statement::Players(_) => {
                unreachable!("games with secrets have a reference of their own")
            }
            Statement::Given(condition) => after = self.test(condition, runs)?.0,
            Statement::Result(value) => {
                for (value, runs) in self.split(value, runs)? {
                    runs.0.into_iter().for_each(|((scope, _), p)| {
                        after.add(scope, Some(End::Result(value.clone())), p)
                    });
                }
            }
            Statement::Command(Command::Output { value, .. }) => {
                let mut faces = Vec::new();
                for (value, runs) in self.split(value, runs)? {
                    let chance = runs.0.values().fold(RBig::ZERO, |sum, chance| sum + chance);
                    faces.extend(value.faces()?.into_iter().map(|(face, p)| (face, p * &chance)));
                    after.merge(runs);
                }
                self.outputs.extend((!after.0.is_empty()).then(|| faces.into_iter().collect()));
            }
            Statement::Command(command) => {
                let mut scope = runs.0.keys().next().ok_or(Mistake)?.0.clone();
                self.command(command, &mut scope)?;
                after = runs;
            }
        }
        Ok(after)
    }

    fn command(&mut self, command: &Command, scope: &mut Scope) -> Result<()> {
        match command {
            Command::Output { .. } => unreachable!("it takes all the runs"),
            Command::Define(id) => {
                let function = &self.tree.functions[id.0];
                self.functions.insert(function.shape, function);
            }
            Command::SetOrder(order) => {
                self.highest_first = *order == oddsmith_dice::Order::HighestFirst
            }
            Command::SetFunctionDepth(depth) => {
                self.function_depth = self.evaluate(depth, scope)?.number()?
            }
            Command::SetExplodeDepth(depth) => {
                self.explode_depth = self.evaluate(depth, scope)?.number()?
            }
        }
        Ok(())
    }

    /// The runs, by the value that an expression comes to in them.
    fn split(&mut self, expression: &Expression, runs: Runs) -> Result<BTreeMap<Value, Runs>> {
        let mut parts = BTreeMap::<Value, Runs>::new();
        for ((scope, _), p) in runs.0 {
            for (value, scope, q) in self.every_way(expression, &scope)? {
                parts.entry(value).or_default().add(scope, None, &p * q);
            }
        }
        Ok(parts)
    }

    /// The runs that pass a condition, and those that don't.
    fn test(&mut self, condition: &Expression, runs: Runs) -> Result<(Runs, Runs)> {
        let (mut passing, mut failing) = (Runs::default(), Runs::default());
        for (value, runs) in self.split(condition, runs)? {
            match value {
                Number(0) => failing.merge(runs),
                Number(_) => passing.merge(runs),
                _ => return Err(Mistake),
            }
        }
        Ok((passing, failing))
    }
}
