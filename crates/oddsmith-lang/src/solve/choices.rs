//! A function that chooses: its best play, and its odds under that play.
//!
//! `rules` makes it a game for the solver, whose `secrets` take other methods. The `best_play` may be
//! kept. A `guide` then lists it, by `advice` or by `knowledge`, and a real game that leaves a `trail`
//! gets its `moves` and its `counsel`.

mod advice;
mod best_play;
mod counsel;
mod guide;
mod inference;
mod knowledge;
mod listing;
mod mistakes;
mod moves;
mod picks;
mod rules;
mod secrets;
mod sights;
mod trail;

use std::sync::Arc;

use oddsmith_dice::play::Standing;
use oddsmith_dice::{Budget, Meter};
use oddsmith_solve::chain::Absorption;
use oddsmith_solve::decide::{self, Solution};
use oddsmith_solve::{Error, Explorer, Game, Ratio, Reward};

pub(crate) use self::best_play::BestPlay;
use self::best_play::Found;
pub(crate) use self::counsel::Counsel;
pub(crate) use self::inference::Inference;
pub(crate) use self::listing::{held, named_registers};
pub(crate) use self::moves::ByHeart;
use self::rules::Rules;
use self::secrets::Hidden;
pub(crate) use self::secrets::only_side;
pub(crate) use self::sights::name as name_of;
pub(crate) use self::trail::Trail;
use super::Strategy;
use super::driver::Driver;
use super::exploring::{Aside, census};
use super::precision::Precision;
use super::results::Results;
use super::situation::{Layout, Place};
use crate::diagnostic::{Diagnostic, Explanation, Listing, Result};
use crate::ops::{Cut, Value};
use crate::vm::{Frame, Machine};

/// A game without secrets, and all that is found of it short of its odds.
struct Solved<R> {
    explorer: Explorer<R>,
    solution: Solution<R>,
}

impl<R: Ratio> Solved<R> {
    /// Roughly how many situations it has.
    fn size(&self) -> u64 {
        self.explorer.explored() as u64 + self.explorer.nodes_within_stages()
    }
}

/// Where the runs of any game end, under the play that was found.
struct Played<R> {
    absorption: Absorption<R>,
    is_truncated: bool,
}

/// The results of a `frame` that has yet to start, under the best play.
pub(super) fn results<W: Precision>(
    machine: &mut Machine,
    frame: &mut Frame,
    strategy: Strategy,
) -> Result<(Results<W>, Standing)> {
    let (layout, routine, function) = (Layout::from(frame, 0), frame.routine, frame.call.function);
    let lists_choices = strategy.lists_choices && machine.cx.diagnostics.has_room_for_choices();
    let rules = &mut Rules::new(Driver::<W>::new(machine, frame, &layout, strategy));
    let (mut found, standing) = Found::of(rules)?;
    let played @ Played { absorption, is_truncated } = &found.play_out(rules, lists_choices)?;

    let (mut results, explorer) = (Results::default(), found.explorer());
    results.rolled = rules.cuts.total(explorer, absorption);
    if *is_truncated {
        results.rolled = results.rolled.plus(Cut { loops: f64::MIN_POSITIVE, ..Cut::NONE });
    }
    let (is_plain, cx) = (rules.least_plain_reward() == Reward::MIN, &mut rules.driver.machine.cx);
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
    if lists_choices {
        let (_, listing) = guide::list(rules, found, (played, &standing))?;
        rules.driver.machine.cx.diagnostics.list_choices(&listing);
    }
    Ok((results, standing))
}

impl BestPlay {
    /// That of a `frame` that has yet to start, on a `machine` that works dice out.
    pub(crate) fn find(
        machine: &mut Machine,
        frame: &mut Frame,
        lists_choices: bool,
    ) -> Result<(Arc<Self>, Listing)> {
        frame.routine.admit_rolls()?;
        let layout = Layout::from(frame, 0);
        let rules = &mut Rules::new(Driver::new(machine, frame, &layout, Strategy::QUICKEST));
        let (mut found, standing) = Found::of(rules)?;
        // A search for an equilibrium that was stopped leaves no time to roll.
        rules.driver.machine.cx.diagnostics.stop.map_or(Ok(()), Err)?;
        if lists_choices {
            let played = found.play_out(rules, true)?;
            return guide::list(rules, found, (&played, &standing));
        }
        // Only past a horizon can any value go missing, and ties have to be broken anew.
        if matches!(&found, Found::Open(solved, _) if solved.solution.is_truncated()) {
            found.play_out(rules, false)?;
        }
        Ok((Self::new(rules, found, standing).into(), Listing::default()))
    }
}

impl<R: Ratio> Found<R> {
    fn of<W: Precision<Ratio = R>>(rules: &mut Rules<W>) -> Result<(Self, Standing)> {
        if !rules.driver.frame.routine.has_secrets {
            let solved = Solved::find(rules)?;
            return Ok((Self::Open(solved.into(), Default::default()), rules.standing()));
        }
        let hidden = Hidden::find(rules)?;
        let standing = hidden.standing(rules);
        Ok((Self::Hidden(hidden.into()), standing))
    }

    /// If it `lists_choices`, a game with secrets also notes how often each decision is met.
    fn play_out<W: Precision<Ratio = R>>(
        &mut self,
        rules: &mut Rules<W>,
        lists_choices: bool,
    ) -> Result<Played<R>> {
        let Solved { explorer, solution } = match self {
            Self::Open(solved, _) => &mut **solved,
            Self::Hidden(hidden) => return hidden.play_out(rules, lists_choices),
        };
        let absorption = metered(rules, |rules, meter| solution.play_out(explorer, rules, meter));
        let absorption = absorption.map_err(|error| mistakes::blame(rules, explorer, error))?;
        Ok(Played { absorption, is_truncated: solution.is_truncated() })
    }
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
