//! A function that chooses, by trying every option in every run. Its games must have a last move, and
//! a step that chooses must be all of a statement or of an assignment's value.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use oddsmith_solve::Player;

use super::chance::leave;
use super::statements::Runs;
use super::value::Value::{self, Number, Sequence};
use super::{Chances, Interpreter, Mistake, Result, Scope, outcomes};
use crate::ops::Offer;
use crate::syntax::{Atom, Choice, Chooser, Expression, Statement, StepCall, Variable};

/// The result of a run that `given` doesn't pass.
const LEFT_OUT: i64 = i64::MIN;

/// Something that a run has yet to do.
#[derive(Clone)]
enum Task<'a> {
    Do(&'a Statement),
    /// To try the arms of an `if` from the one with this index on.
    Try(&'a Statement, usize),
    Assign(Variable, i64),
    EndLoop,
    /// With the variables that the step hides, and the one that takes its result.
    EndStep(&'a StepCall, Scope, Option<Variable>),
}

/// The results from each list of tasks, with each scope.
type Known = BTreeMap<(Vec<(usize, i64, Scope)>, Scope), Chances<i64>>;

impl<'a> Interpreter<'a> {
    /// The die of the runs that `given` passes, and their share.
    pub(super) fn best_play(
        &mut self,
        body: &'a [Statement],
        scope: Scope,
    ) -> Result<(Value, RBig)> {
        let all = self.search(before(&[], body), scope, &mut Known::new())?;
        let share = RBig::ONE - all.0.get(&LEFT_OUT).unwrap_or(&RBig::ZERO);
        Ok((Value::die(all.given(|it| *it != LEFT_OUT)), share))
    }

    /// The next of the `tasks` is the last.
    fn search(
        &mut self,
        mut tasks: Vec<Task<'a>>,
        mut scope: Scope,
        known: &mut Known,
    ) -> Result<Chances<i64>> {
        let key = (tasks.iter().map(Task::identity).collect(), scope.clone());
        if let Some(results) = known.get(&key) {
            return Ok(results.clone());
        }
        let (mut ways, mut results) = (Vec::new(), Vec::new());
        let task = tasks.pop().ok_or(Mistake)?;
        let then = |later: &[Task<'a>]| [&tasks[..], later].concat();
        match task {
            Task::Assign(variable, number) => {
                ways.push((tasks, with(scope, variable, Number(number)), RBig::ONE))
            }
            Task::EndLoop => ways.push((tasks, scope, RBig::ONE)),
            Task::EndStep(call, hidden, to) => {
                let result = leave(call, hidden, &mut scope, Number(0))?;
                scope.extend(to.map(|to| (to, result)));
                ways.push((tasks, scope, RBig::ONE));
            }
            Task::Do(Statement::Assign(
                variable,
                Expression { atom: Atom::Choose(choice), .. },
            )) => {
                let mut best: Option<(RBig, Chances<i64>)> = None;
                for option in self.options(choice, &scope)? {
                    let results =
                        self.search(tasks.clone(), with(scope.clone(), *variable, option), known)?;
                    let mean = if matches!(choice.chooser, Some(Chooser::Side(Player::MIN))) {
                        -mean(&results)?
                    } else {
                        mean(&results)?
                    };
                    best = best.filter(|(other, _)| *other >= mean).or(Some((mean, results)));
                }
                match best {
                    Some((_, best)) => results.extend(best),
                    None => {
                        for (value, scope, chance) in
                            self.every_way(choice.otherwise.as_ref().ok_or(Mistake)?, &scope)?
                        {
                            ways.push((tasks.clone(), with(scope, *variable, value), chance));
                        }
                    }
                }
            }
            Task::Do(it @ (Statement::Assign(_, value) | Statement::Perform(value)))
                if let (Atom::Step(call), []) = (&value.atom, &value.steps[..]) =>
            {
                for (hidden, scope, chance) in
                    self.every_way_to(&scope, |it, scope| it.enter(call, scope))?
                {
                    ways.push((
                        before(&then(&[Task::EndStep(call, hidden, it.target())]), &call.body),
                        scope,
                        chance,
                    ));
                }
            }
            Task::Do(Statement::Result(value)) => {
                let step = tasks.iter().rposition(|it| matches!(it, Task::EndStep(..)));
                for (result, mut scope, chance) in self.every_way(value, &scope)? {
                    if let Some(step) = step
                        && let Task::EndStep(call, hidden, to) = &tasks[step]
                    {
                        let result = leave(call, hidden.clone(), &mut scope, result)?;
                        scope.extend(to.map(|to| (to, result)));
                        ways.push((tasks[..step].to_vec(), scope, chance));
                    } else {
                        results
                            .extend(result.total()?.into_iter().map(|(it, p)| (it, p * &chance)));
                    }
                }
            }
            Task::Do(Statement::Break(_)) => {
                tasks.truncate(tasks.iter().rposition(|it| matches!(it, Task::EndLoop)).unwrap());
                ways.push((tasks, scope, RBig::ONE));
            }
            Task::Do(Statement::Given(condition)) => {
                for (holds, scope, chance) in self.every_way(condition, &scope)? {
                    match holds.number()? {
                        0 => results.push((LEFT_OUT, chance)),
                        _ => ways.push((tasks.clone(), scope, chance)),
                    }
                }
            }
            Task::Do(it @ Statement::If { .. }) => {
                ways.push((then(&[Task::Try(it, 0)]), scope, RBig::ONE))
            }
            Task::Do(it @ Statement::While { .. }) => {
                ways.push((then(&[Task::EndLoop, Task::Try(it, 0)]), scope, RBig::ONE))
            }
            Task::Try(it @ Statement::If { arms, otherwise }, index) => match arms.get(index) {
                None => ways.push((before(&tasks, otherwise), scope, RBig::ONE)),
                Some((condition, body)) => {
                    for (holds, scope, chance) in self.every_way(condition, &scope)? {
                        let others = then(&[Task::Try(it, index + 1)]);
                        ways.push((
                            if holds.number()? != 0 { before(&tasks, body) } else { others },
                            scope,
                            chance,
                        ));
                    }
                }
            },
            Task::Try(it @ Statement::While { condition, body }, _) => {
                let again = before(&then(&[Task::Try(it, 0)]), body);
                for (holds, scope, chance) in self.every_way(condition, &scope)? {
                    ways.push((
                        if holds.number()? != 0 { again.clone() } else { tasks.clone() },
                        scope,
                        chance,
                    ));
                }
            }
            Task::Do(Statement::Loop { variable, over, body }) => {
                for (members, scope, chance) in self.every_way(over, &scope)? {
                    let lap = |later: Vec<_>, member| {
                        [before(&later, body), vec![Task::Assign(*variable, member)]].concat()
                    };
                    ways.push((
                        members.members()?.into_iter().rev().fold(then(&[Task::EndLoop]), lap),
                        scope,
                        chance,
                    ));
                }
            }
            Task::Do(statement) | Task::Try(statement, _) => {
                let runs = self.block(std::slice::from_ref(statement), Runs::one(scope))?;
                ways.extend(
                    runs.0.into_iter().map(|((scope, _), chance)| (tasks.clone(), scope, chance)),
                );
            }
        }
        for (tasks, scope, chance) in ways {
            results.extend(
                self.search(tasks, scope, known)?.into_iter().map(|(it, p)| (it, p * &chance)),
            );
        }
        if results.is_empty() {
            return Err(Mistake);
        }
        Ok(known.entry(key).or_insert(results.into_iter().collect()).clone())
    }

    /// Every set of places is tried, the smaller first and then the earlier.
    fn options(
        &mut self,
        Choice { offer, from, test, .. }: &Choice,
        scope: &Scope,
    ) -> Result<Vec<Value>> {
        let mut value = |expression, mut scope| self.evaluate(expression, &mut scope);
        let members = value(from, scope.clone())?.members()?;
        let size = offer.size().map_or(Ok(0), |size| value(size, scope.clone())?.number())?;
        let sizes = match offer {
            Offer::One => 1..=1,
            Offer::Exactly(_) => size..=size,
            Offer::UpTo(_) => 0..=size,
            Offer::Some | Offer::AtLeast(_) => size..=i64::MAX,
        };
        let places =
            |bits: u32| Vec::from_iter((0..members.len()).filter(|it| bits >> it & 1 == 1));
        let mut parts = Vec::from_iter(
            (0..1 << members.len()).map(places).filter(|it| sizes.contains(&(it.len() as i64))),
        );
        parts.sort_by_key(|places| (places.len(), places.clone()));
        let mut options = Vec::new();
        for places in parts {
            let part = Vec::from_iter(places.iter().map(|it| members[*it]));
            let option = if let Offer::One = offer { Number(part[0]) } else { Sequence(part) };
            let test = test
                .as_ref()
                .map(|(it, test)| value(test, with(scope.clone(), *it, option.clone())));
            options.extend((test.transpose()? != Some(Number(0))).then_some(option));
        }
        Ok(options)
    }
}

impl Task<'_> {
    fn identity(&self) -> (usize, i64, Scope) {
        match *self {
            Self::Do(statement) => (std::ptr::from_ref(statement).addr(), -1, Scope::new()),
            Self::Try(statement, arm) => {
                (std::ptr::from_ref(statement).addr(), arm as i64, Scope::new())
            }
            Self::Assign(variable, number) => (variable.0, number, Scope::new()),
            Self::EndLoop => (usize::MAX, 0, Scope::new()),
            Self::EndStep(call, ref hidden, _) => {
                (std::ptr::from_ref(call).addr(), -2, hidden.clone())
            }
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

/// That of the `results` of an option, none of which may be left out.
fn mean(results: &Chances<i64>) -> Result<RBig> {
    results.0.iter().try_fold(RBig::ZERO, |sum, (result, chance)| match *result {
        LEFT_OUT => Err(Mistake),
        result => Ok(sum + outcomes::first_field(result) * chance),
    })
}
