//! Where the runs of a Markov chain end, and with what reward.
//!
//! If there are only so many states, and no cycle has a reward, `eliminate` finds that exactly.
//! Otherwise `iterate` makes one move after another until next to no runs are left.

mod eliminate;
mod iterate;
mod rewards;

use oddsmith_dice::{Meter, StepBudget};

pub(crate) use self::rewards::sum;
use crate::explore::{Explorer, Limits, Pause};
use crate::fault::{Error, Fault, Result};
use crate::game::Game;
use crate::graph::{Component, Components, Graph, Transition};
use crate::linear::{Factors, Matrix};
use crate::ratio::Ratio;

/// A graph with more transitions isn't tried for how many runs reach its edge.
const MOST_TRANSITIONS_TRIED: usize = 1_000_000;

/// What becomes of the runs of a chain.
pub struct Absorption<R> {
    /// Where they end, each as one transition from the start.
    pub endings: Vec<Transition<R>>,
    /// How often they come to each state on average, if the game [counts that](Game::counts_visits).
    pub visits: Vec<f64>,
    /// Whether one can come to the same state twice.
    pub has_cycles: bool,
    /// What was left out, if they have no last round.
    pub truncation: Option<Truncation>,
}

impl<R: Ratio> Absorption<R> {
    /// Each ending with a weight, in the proportions of their chances.
    pub fn weighted(&self) -> Result<impl Iterator<Item = (&Transition<R>, R::Weight)>> {
        Ok(self.endings.iter().zip(R::in_common(self.endings.iter().map(|it| &it.chance))?))
    }
}

/// Runs that were never followed to their end.
#[derive(Clone, Copy, Debug)]
pub struct Truncation {
    /// Their chance, which is above 0.
    pub mass: f64,
    /// How many rounds were made until then.
    pub rounds: u64,
}

/// Explores a `game` that has no decisions, and no stages, as far as its runs get.
pub fn solve<G: Game>(
    explorer: &mut Explorer<G::Chance>,
    game: &mut G,
    meter: &Meter,
) -> Result<Absorption<G::Chance>, Error<G::Error>> {
    let may_truncate = explorer.limits.tolerance > 0.0;
    let mut due = if may_truncate { Limits::SURELY_WHOLE } else { usize::MAX };
    let mut skipped = None;
    loop {
        let pause = match explorer.explore(game, due, meter)? {
            Pause::Skipped(error) => {
                skipped.get_or_insert(error);
                continue;
            }
            pause => pause,
        };
        let is_whole = matches!(pause, Pause::Whole) && skipped.is_none();
        let Explorer { graph, starts, limits, .. } = &*explorer;
        if (is_whole || may_truncate)
            && let chain = (Chain {
                graph,
                components: &graph.components(),
                starts,
                limits,
                has_long_rounds: false,
            })
            && let Some(absorption) = chain.absorption(is_whole, game, meter)?
        {
            return Ok(absorption);
        }
        if !matches!(pause, Pause::Due) {
            return Err(skipped.map_or(Fault::TooManyStates.into(), Error::Game));
        }
        due = usize::MAX;
    }
}

pub(crate) struct Chain<'a, R> {
    pub(crate) graph: &'a Graph<R>,
    pub(crate) components: &'a Components,
    pub(crate) starts: &'a [Transition<R>],
    pub(crate) limits: &'a Limits,
    /// Whether a move is only a part of a round, which goes on up to a reward or the end of a cycle.
    pub(crate) has_long_rounds: bool,
}

impl<R: Ratio> Chain<'_, R> {
    /// Unless its graph `is_whole`, too many runs may get lost, and then there is none.
    pub(crate) fn absorption<G: Game<Chance = R>>(
        &self,
        is_whole: bool,
        game: &mut G,
        meter: &Meter,
    ) -> Result<Option<Absorption<R>>, Error<G::Error>> {
        let Self { graph, components, limits, .. } = self;
        if let Some(state) = graph.trap(components) {
            return Err(Fault::Endless(state).into());
        }
        if is_whole && let Some(exact) = eliminate::absorption(self, game, meter)? {
            return Ok(Some(exact));
        }
        let found = iterate::absorption(self, is_whole, game, meter)?;
        // A slow game may yet be sure to end before it gets far.
        if found.is_none()
            && graph.transitions() <= MOST_TRANSITIONS_TRIED
            && self.share_unexplored(meter).is_some_and(|it| it < limits.tolerance / 2.0)
        {
            return iterate::absorption(self, true, game, meter);
        }
        Ok(found)
    }

    /// The share of the runs that ever reach an unexplored state, if that is quickly found.
    fn share_unexplored(&self, meter: &Meter) -> Option<f64> {
        let (graph, mut loads) = (self.graph, vec![0.0; self.graph.len()]);
        self.starts.iter().for_each(|it| loads[it.to as usize] += it.chance.to_f64());
        let all: f64 = loads.iter().sum();
        let budget = StepBudget::moment(meter.budget());
        visit(graph, self.components, R::to_f64, &mut loads, &Meter::new(&budget)).ok()?;
        let is_unexplored =
            |it: &usize| !graph.is_end[*it] && graph.successors(*it as _).is_empty();
        Some((0..loads.len()).filter(is_unexplored).map(|state| loads[state]).sum::<f64>() / all)
    }
}

/// Turns what enters a chain at each state into all that ever passes through there, with each
/// chance `converted`.
pub(crate) fn visit<R: Ratio, T: Ratio>(
    graph: &Graph<R>,
    components: &Components,
    converted: impl Fn(&R) -> T,
    loads: &mut [T],
    meter: &Meter,
) -> Result<()> {
    for component in components.iter().rev() {
        let states = components.states(component);
        if component.is_cyclic {
            let mut own = Vec::from_iter(states.iter().map(|state| loads[*state as usize].clone()));
            factors(graph, components, component, &converted, meter)?.forward(&mut own, meter)?;
            states.iter().zip(own).for_each(|(state, load)| loads[*state as usize] = load);
        }
        for &state in states {
            let load = loads[state as usize].clone();
            for it in graph.row(state).filter(|it| !components.holds(component, it.to)) {
                loads[it.to as usize].add_product(&load, &converted(it.chance));
            }
            meter.spend(graph.row(state).len())?;
        }
    }
    Ok(())
}

/// Those of a component that has cycles and a way out, with each chance `converted`.
fn factors<R: Ratio, T: Ratio>(
    graph: &Graph<R>,
    components: &Components,
    component: &Component,
    converted: impl Fn(&R) -> T,
    meter: &Meter,
) -> Result<Factors<T>> {
    let mut matrix = Matrix::default();
    for state in components.states(component) {
        let to = |state| components.index(component, state).unwrap_or(Matrix::<T>::OUT);
        matrix.push(graph.row(*state).map(|it| (to(it.to), converted(it.chance))));
    }
    Ok(Factors::of(&matrix, meter)?.expect("it is no trap"))
}
