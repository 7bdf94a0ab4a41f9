//! A function that chooses: its best play, and its odds under that play.
//!
//! `rules` makes it a game for the solver, whose `secrets` take other methods. `advice` and `knowledge`
//! list the play that was found, and a `follower` takes a simulation along it.

mod advice;
mod follower;
mod knowledge;
mod listing;
mod mistakes;
mod rules;
mod secrets;
mod sights;

use oddsmith_dice::choice::Choice;
use oddsmith_dice::play::Standing;
use oddsmith_dice::{Budget, Meter};
use oddsmith_solve::chain::Absorption;
use oddsmith_solve::decide::{self, Solution};
use oddsmith_solve::{Error, Explorer, Game, Ratio, Reward};

pub(crate) use self::follower::{BestPlay, Follower};
use self::rules::Rules;
use self::secrets::Hidden;
use super::Strategy;
use super::driver::Driver;
use super::exploring::{Aside, census};
use super::precision::Precision;
use super::results::Results;
use super::situation::{Layout, Place};
use crate::diagnostic::{Diagnostic, Explanation, Result};
use crate::ops::{Cut, Value};
use crate::vm::{Frame, Machine};

/// A game without secrets, and all that is found of it short of its odds.
struct Solved<R> {
    explorer: Explorer<R>,
    solution: Solution<R>,
}

/// Where the runs of any game end, under the play that was found.
struct Played<R> {
    explorer: Explorer<R>,
    absorption: Absorption<R>,
    is_truncated: bool,
    standing: Standing,
    choices: Vec<Choice>,
}

/// The results of a `frame` that has yet to start, under the best play.
pub(super) fn results<W: Precision>(
    machine: &mut Machine,
    frame: &mut Frame,
    strategy: Strategy,
) -> Result<(Results<W>, Standing)> {
    let (layout, routine, function) = (Layout::from(frame, 0), frame.routine, frame.call.function);
    let lists_choices = strategy.lists_choices && machine.cx.diagnostics.has_room_for_choices();
    let mut rules = Rules::new(Driver::<W>::new(machine, frame, &layout, strategy));
    let Played { explorer, absorption, is_truncated, standing, choices } = match routine.has_secrets
    {
        true => Hidden::find(&mut rules)?.into_played(&mut rules, lists_choices)?,
        false => Solved::find(&mut rules)?.into_played(&mut rules, lists_choices)?,
    };

    let mut results = Results::default();
    results.rolled = rules.cuts.total(&explorer, &absorption);
    if is_truncated {
        results.rolled = results.rolled.plus(Cut { loops: f64::MIN_POSITIVE, ..Cut::NONE });
    }
    let (is_plain, cx) = (rules.least_plain_reward() == Reward::MIN, &mut rules.driver.machine.cx);
    cx.diagnostics.list_choices(&choices);
    cx.diagnostics.played(function.0, &standing);
    if let Some(head) = routine.repetitions.keys().min().filter(|_| results.rolled.loops > 0.0) {
        cx.diagnostics.cut_loop(routine.span(*head));
    }
    for (ending, weight) in absorption.weighted()? {
        let Place { at, cut } = Place::of(explorer.state(ending.to));
        let result = if is_plain { cx.codebook.admit(ending.reward)? } else { ending.reward };
        let result = if at == Place::LEFT_OUT { cx.empty_die()? } else { Value::Number(result) };
        results.add(Some(&result), cut.is_so(), &weight, cx)?;
    }
    Ok((results, standing))
}

impl<R: Ratio> Solved<R> {
    fn find<W: Precision<Ratio = R>>(rules: &mut Rules<W>) -> Result<Self> {
        let mut explorer = rules.explorer()?;
        let solution = metered(rules, |rules, meter| decide::solve(&mut explorer, rules, meter));
        let solution = solution.map_err(|error| mistakes::blame(rules, &explorer, error))?;
        let explanation = Explanation::Game {
            census: census(&rules.driver, &explorer, rules),
            shared: explorer.nodes_within_stages(),
            has_cycles: solution.has_cycles(),
        };
        rules.driver.machine.cx.diagnostics.explain(rules.driver.frame.call.span, explanation);
        let solved = Self { explorer, solution };
        advice::note_tie(rules, &solved).map(|()| solved)
    }

    fn play_out<W: Precision<Ratio = R>>(&mut self, rules: &mut Rules<W>) -> Result<Absorption<R>> {
        let Self { explorer, solution } = self;
        let absorption = metered(rules, |rules, meter| solution.play_out(explorer, rules, meter));
        absorption.map_err(|error| mistakes::blame(rules, explorer, error))
    }

    fn into_played<W: Precision<Ratio = R>>(
        mut self,
        rules: &mut Rules<W>,
        lists_choices: bool,
    ) -> Result<Played<R>> {
        let absorption = self.play_out(rules)?;
        let choices = lists_choices.then(|| advice::choices(rules, &self, &absorption));
        Ok(Played {
            choices: choices.transpose()?.unwrap_or_default(),
            is_truncated: self.solution.is_truncated(),
            standing: rules.standing(),
            explorer: self.explorer,
            absorption,
        })
    }
}

impl<R: Ratio> Hidden<R> {
    fn into_played<W: Precision<Ratio = R>>(
        mut self,
        rules: &mut Rules<W>,
        lists_choices: bool,
    ) -> Result<Played<R>> {
        let runs = self.play_out(rules)?;
        let choices = lists_choices.then(|| knowledge::choices(rules, &mut self, &runs));
        Ok(Played {
            choices: choices.transpose()?.unwrap_or_default(),
            is_truncated: runs.is_truncated,
            standing: self.standing(rules),
            explorer: self.explorer,
            absorption: runs.absorption,
        })
    }
}

/// Has the solver do some `work`. Only a game that is no part of other work gets all the threads.
fn metered<W: Precision, T>(
    rules: &mut Rules<W>,
    work: impl FnOnce(&mut Rules<W>, &Meter) -> Result<T, Error<Diagnostic>>,
) -> Result<T, Error<Diagnostic>> {
    let (whole, is_outermost) =
        (rules.driver.machine.cx.meter.budget(), rules.driver.machine.nesting == 0);
    let budget: &dyn Budget = if is_outermost { whole } else { &Aside(whole) };
    work(rules, &Meter::new(budget))
}
