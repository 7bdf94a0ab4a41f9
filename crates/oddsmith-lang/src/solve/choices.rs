//! A function that chooses: its best play, and its odds under that play.
//!
//! `rules` makes it a game for the solver. `advice` lists the play that was found, and a `follower`
//! takes a simulation along it.

mod advice;
mod follower;
mod listing;
mod mistakes;
mod rules;

use oddsmith_dice::{Budget, Meter};
use oddsmith_solve::chain::Absorption;
use oddsmith_solve::decide::{self, Solution};
use oddsmith_solve::{Error, Explorer, Game, Limits, Ratio, Reward};

pub(crate) use self::follower::{BestPlay, Follower};
use self::rules::Rules;
use super::Strategy;
use super::driver::Driver;
use super::exploring::{Aside, census};
use super::precision::Precision;
use super::results::Results;
use super::situation::{Layout, Place};
use crate::diagnostic::{Diagnostic, Explanation, Result};
use crate::limits::{MOST_GAME_SITUATIONS, MOST_SITUATIONS};
use crate::ops::{Cut, Value};
use crate::vm::{Frame, Machine};

/// A game, and all that is found of it short of its odds.
struct Solved<R> {
    explorer: Explorer<R>,
    solution: Solution<R>,
}

/// The results of a `frame` that has yet to start, under the best play.
pub(super) fn results<W: Precision>(
    machine: &mut Machine,
    frame: &mut Frame,
    strategy: Strategy,
) -> Result<Results<W>> {
    let layout = Layout::from(frame, 0);
    let mut rules = Rules::new(Driver::<W>::new(machine, frame, &layout, strategy));
    let mut solved = Solved::find(&mut rules)?;
    let absorption = solved.play_out(&mut rules)?;
    if strategy.lists_choices && rules.driver.machine.cx.diagnostics.has_room_for_choices() {
        let choices = advice::choices(&mut rules, &solved, &absorption)?;
        rules.driver.machine.cx.diagnostics.list_choices(&choices);
    }

    let mut results = Results::default();
    results.rolled = rules.cuts.total(&solved.explorer, &absorption);
    if solved.solution.is_truncated() {
        results.rolled = results.rolled.plus(Cut { loops: f64::MIN_POSITIVE, ..Cut::NONE });
    }
    let is_plain = rules.least_plain_reward() == Reward::MIN;
    let (routine, cx) = (rules.driver.frame.routine, &mut rules.driver.machine.cx);
    if let Some(head) = routine.repetitions.keys().min().filter(|_| results.rolled.loops > 0.0) {
        cx.diagnostics.cut_loop(routine.span(*head));
    }
    for (ending, weight) in absorption.weighted()? {
        let Place { at, cut } = Place::of(solved.explorer.state(ending.to));
        let result = if is_plain { cx.codebook.admit(ending.reward)? } else { ending.reward };
        let result = if at == Place::LEFT_OUT { cx.empty_die()? } else { Value::Number(result) };
        results.add(Some(&result), cut.is_so(), &weight, cx)?;
    }
    Ok(results)
}

impl<R: Ratio> Solved<R> {
    fn find<W: Precision<Ratio = R>>(rules: &mut Rules<W>) -> Result<Self> {
        let (most_states, tolerance) = (MOST_GAME_SITUATIONS, rules.driver.strategy.tolerance);
        let mut explorer =
            Explorer::new(Limits { most_states, most_rewards: MOST_SITUATIONS, tolerance });
        let (start, reward) = rules.arrive(0)?;
        explorer.start(rules, &start, reward, R::one());
        let solution = metered(rules, |rules, meter| decide::solve(&mut explorer, rules, meter));
        let solution = solution.map_err(|error| mistakes::blame(rules, &explorer, error))?;
        let explanation = Explanation::Game {
            census: census(&rules.driver, &explorer, rules),
            shared: explorer.nodes_within_stages(),
            has_cycles: solution.has_cycles(),
        };
        rules.driver.machine.cx.diagnostics.explain(rules.driver.frame.call.span, explanation);
        Ok(Self { explorer, solution })
    }

    fn play_out<W: Precision<Ratio = R>>(&mut self, rules: &mut Rules<W>) -> Result<Absorption<R>> {
        let Self { explorer, solution } = self;
        let absorption = metered(rules, |rules, meter| solution.play_out(explorer, rules, meter));
        absorption.map_err(|error| mistakes::blame(rules, explorer, error))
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
