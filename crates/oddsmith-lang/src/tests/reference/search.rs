//! A function that chooses, by trying every option in every run. Its games must have a last move.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use oddsmith_solve::Player;

use super::statements::Runs;
use super::value::Value::{self, Number, Sequence};
use super::{Chances, Interpreter, Mistake, Result, Scope, outcomes};
use crate::ops::Offer;
use crate::syntax::{Atom, Expression, Statement, Variable};

/// Something that a run has yet to do.
#[derive(Clone)]
enum Task<'a> {
    Do(&'a Statement),
    /// To try the arms of an `if` from the one with this index on.
    Try(&'a Statement, usize),
    Assign(Variable, i64),
}

/// The results from each list of tasks, with each scope.
type Known = BTreeMap<(Vec<(usize, i64)>, Scope), Chances<i64>>;

impl<'a> Interpreter<'a> {
    pub(super) fn best_play(
        &mut self,
        body: &'a [Statement],
        scope: Scope,
    ) -> Result<Chances<i64>> {
        self.search(before(&[], body), scope, &mut Known::new())
    }

    /// The next of the `tasks` is the last.
    fn search(
        &mut self,
        mut tasks: Vec<Task<'a>>,
        scope: Scope,
        known: &mut Known,
    ) -> Result<Chances<i64>> {
        let key = (tasks.iter().map(Task::identity).collect(), scope.clone());
        if let Some(results) = known.get(&key) {
            return Ok(results.clone());
        }
        let mut ways = Vec::new();
        match tasks.pop().ok_or(Mistake)? {
            Task::Assign(variable, number) => {
                ways.push((tasks, with(scope, variable, Number(number)), RBig::ONE))
            }
            Task::Do(Statement::Assign(
                variable,
                Expression { atom: Atom::Choose { offer, from, player }, .. },
            )) => {
                let mut best: Option<(RBig, Chances<i64>)> = None;
                for option in self.options(offer, from, &mut scope.clone())? {
                    let results =
                        self.search(tasks.clone(), with(scope.clone(), *variable, option), known)?;
                    let mean =
                        if *player == Player::Max { mean(&results) } else { -mean(&results) };
                    best = best.filter(|(other, _)| *other >= mean).or(Some((mean, results)));
                }
                return Ok(known.entry(key).or_insert(best.ok_or(Mistake)?.1).clone());
            }
            Task::Do(it @ Statement::If { .. }) => {
                ways.push(([tasks, vec![Task::Try(it, 0)]].concat(), scope, RBig::ONE))
            }
            Task::Try(it @ Statement::If { arms, otherwise }, index) => match arms.get(index) {
                None => ways.push((before(&tasks, otherwise), scope, RBig::ONE)),
                Some((condition, body)) => {
                    for (holds, scope, chance) in self.every_way(condition, &scope)? {
                        let others = [&tasks[..], &[Task::Try(it, index + 1)]].concat();
                        ways.push((
                            if holds.number()? != 0 { before(&tasks, body) } else { others },
                            scope,
                            chance,
                        ));
                    }
                }
            },
            Task::Do(it @ Statement::While { condition, body, .. }) => {
                let again = before(&[&tasks[..], &[Task::Do(it)]].concat(), body);
                for (holds, scope, chance) in self.every_way(condition, &scope)? {
                    ways.push((
                        if holds.number()? != 0 { again.clone() } else { tasks.clone() },
                        scope,
                        chance,
                    ));
                }
            }
            Task::Do(Statement::Loop { variable, over, body, .. }) => {
                for (members, scope, chance) in self.every_way(over, &scope)? {
                    let lap = |later: Vec<_>, member| {
                        [before(&later, body), vec![Task::Assign(*variable, member)]].concat()
                    };
                    ways.push((
                        members.members()?.into_iter().rev().fold(tasks.clone(), lap),
                        scope,
                        chance,
                    ));
                }
            }
            Task::Do(statement) | Task::Try(statement, _) => {
                let (runs, mut results) =
                    (self.block(std::slice::from_ref(statement), Runs::one(scope))?, Vec::new());
                for ((scope, result), chance) in runs.0 {
                    match result {
                        Some(result) => results
                            .extend(result.total()?.into_iter().map(|(it, p)| (it, p * &chance))),
                        None => ways.push((tasks.clone(), scope, chance)),
                    }
                }
                if ways.is_empty() {
                    return if results.is_empty() {
                        Err(Mistake)
                    } else {
                        Ok(results.into_iter().collect())
                    };
                }
            }
        }
        let mut results = Vec::new();
        for (tasks, scope, chance) in ways {
            results.extend(
                self.search(tasks, scope, known)?.into_iter().map(|(it, p)| (it, p * &chance)),
            );
        }
        Ok(known.entry(key).or_insert(results.into_iter().collect()).clone())
    }

    /// Every set of places is tried, the smaller first and then the earlier.
    fn options(
        &mut self,
        offer: &Offer<Box<Expression>>,
        from: &Expression,
        scope: &mut Scope,
    ) -> Result<Vec<Value>> {
        let members = self.evaluate(from, scope)?.members()?;
        let sizes = match offer {
            Offer::One => return Ok(members.into_iter().map(Number).collect()),
            Offer::Some => 0..=i64::MAX,
            Offer::Exactly(size) => self.evaluate(size, scope)?.number().map(|it| it..=it)?,
            Offer::UpTo(size) => 0..=self.evaluate(size, scope)?.number()?,
        };
        let places =
            |bits: u32| Vec::from_iter((0..members.len()).filter(|it| bits >> it & 1 == 1));
        let mut parts = Vec::from_iter(
            (0..1 << members.len()).map(places).filter(|it| sizes.contains(&(it.len() as i64))),
        );
        parts.sort_by_key(|places| (places.len(), places.clone()));
        Ok(parts
            .iter()
            .map(|places| Sequence(places.iter().map(|it| members[*it]).collect()))
            .collect())
    }
}

impl Task<'_> {
    fn identity(&self) -> (usize, i64) {
        match *self {
            Self::Do(statement) => (std::ptr::from_ref(statement).addr(), -1),
            Self::Try(statement, arm) => (std::ptr::from_ref(statement).addr(), arm as i64),
            Self::Assign(variable, number) => (variable.0, number),
        }
    }
}

/// The tasks of a `block`, and then the `later` ones.
fn before<'a>(later: &[Task<'a>], block: &'a [Statement]) -> Vec<Task<'a>> {
    later.iter().cloned().chain(block.iter().rev().map(Task::Do)).collect()
}

fn with(mut scope: Scope, variable: Variable, value: Value) -> Scope {
    scope.insert(variable, value);
    scope
}

fn mean(results: &Chances<i64>) -> RBig {
    results.0.iter().fold(RBig::ZERO, |sum, (result, chance)| {
        sum + RBig::from(outcomes::first_field(*result)) * chance
    })
}
