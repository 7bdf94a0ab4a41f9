//! Truncating a game whose states have no end, such as one whose stake can grow for ever.
//!
//! Its horizon lies where no policy at all is likely to get. Looking for one costs about as much as
//! solving the game does, so that is done only now and then.

use oddsmith_dice::Meter;

use super::induction;
use crate::explore::{Explorer, Limits, Pause};
use crate::fault::{Error, Fault, Result};
use crate::game::Game;
use crate::graph::State;
use crate::policy::{Objective, Problem};
use crate::ratio::Ratio;

/// The nearest edge that is tried, and how much further each next one is.
const NEAREST: usize = 1000;
const GROWTH: usize = 4;
/// A game that has got no deeper than this by its first check is wide, and not long.
const LEAST_DEPTH: usize = 32;
/// The chance of getting to the horizon below which a state's value doesn't feel it.
const FAR: f64 = 1e-12;

/// Where a game is truncated.
pub(super) struct Horizon {
    /// The first state that no run is followed from.
    pub(super) state: State,
    /// For each before it: whether no policy is likely to get there from that one either.
    pub(super) is_far: Vec<bool>,
}

/// Explores a whole `game`, or else up to its horizon.
pub(super) fn explore<G: Game>(
    explorer: &mut Explorer<G::Chance>,
    game: &mut G,
    meter: &Meter,
) -> Result<Option<Horizon>, Error<G::Error>> {
    let (mut growth, mut tried) = (1, 0);
    loop {
        let due = Limits::SURELY_WHOLE * growth;
        let failure = match explorer.explore(game, due, meter)? {
            Pause::Whole => return Ok(None),
            Pause::Due => None,
            Pause::TooLarge => Some(Fault::TooManyStates.into()),
            Pause::Skipped(error) => {
                explorer.graph.truncate(explorer.graph.explored() - 1);
                Some(Error::Game(error))
            }
        };
        if (failure.is_some() || explorer.depth >= LEAST_DEPTH * growth)
            && let Some(horizon) = find(explorer, &mut tried, meter)?
        {
            return Ok(Some(horizon));
        }
        failure.map_or(Ok(()), Err)?;
        growth *= GROWTH;
    }
}

/// Truncates the graph, if what has been explored is enough. No edge up to `tried` was.
fn find<R: Ratio>(
    Explorer { graph, starts, limits, .. }: &mut Explorer<R>,
    tried: &mut usize,
    meter: &Meter,
) -> Result<Option<Horizon>> {
    let start = starts[0].to;
    while *tried < graph.explored() {
        *tried = (*tried * GROWTH).max(NEAREST).min(graph.explored());
        // Players see beyond the horizon, so that they don't shy from it.
        let horizon = (*tried - *tried / 8) as State;
        let reaching = Problem { graph, objective: Objective::Reaching(horizon) };
        match induction::optimal(&reaching, start, meter) {
            Ok((policy, _)) if policy.values[start as usize].to_f64() < limits.tolerance / 2.0 => {
                graph.truncate(*tried);
                let is_far = policy.values[..horizon as usize].iter().map(|it| it.to_f64() < FAR);
                return Ok(Some(Horizon { state: horizon, is_far: is_far.collect() }));
            }
            Ok(_) | Err(Fault::Endless(_) | Fault::Unbounded(_)) => {}
            Err(fault) => return Err(fault),
        }
    }
    Ok(None)
}
