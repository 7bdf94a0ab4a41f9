//! Where the runs of a chain without a last round end, all but for a few.
//!
//! Every run makes one move at a time. The result has no fractions, so this is in floating point.

use indexmap::IndexMap;
use oddsmith_dice::Meter;
use rustc_hash::FxBuildHasher;

use super::rewards::sum;
use super::{Absorption, Chain, Truncation};
use crate::explore::Limits;
use crate::fault::{Error, Fault, Result};
use crate::game::Game;
use crate::graph::{Graph, Reward, State, Transition};
use crate::ratio::Ratio;

/// The moves to make where nothing says that the runs ever end.
const PATIENCE: usize = 20_000_000;
/// Runs whose chance is this share of the tolerance are dropped as they arise.
const NEGLIGIBLE: f64 = 1e-12;

/// For each reward, the states that runs have reached with it, each with a chance.
type Round = IndexMap<Reward, Vec<(State, f64)>, FxBuildHasher>;

/// There is none if too many runs reach an unexplored state, or if they take long and aren't `sure`
/// to end.
pub(super) fn absorption<G: Game>(
    &Chain { graph, starts, limits: Limits { tolerance, most_rewards, .. } }: &Chain<G::Chance>,
    is_sure: bool,
    game: &mut G,
    meter: &Meter,
) -> Result<Option<Absorption<G::Chance>>, Error<G::Error>> {
    let whole = Ratio::sum(starts.iter().map(|it| &it.chance)).expect("some run starts");
    let (share, scale) = (whole.inverse()?, whole.to_f64());
    let mut round = Round::default();
    for it in starts {
        round.entry(it.reward).or_default().push((it.to, it.chance.times(&share).to_f64()));
    }
    let mut moves_made = 0;
    let mut ended = IndexMap::<(State, Reward), f64, FxBuildHasher>::default();
    let (mut lost, mut sums, mut visits) = (0.0, vec![0.0; graph.len()], vec![0.0; graph.len()]);
    for rounds in 0.. {
        let mut going = 0.0;
        for (reward, runs) in &mut round {
            runs.iter().for_each(|(state, chance)| sums[*state as usize] += chance);
            runs.retain_mut(|&mut (state, ref mut chance)| {
                *chance = std::mem::take(&mut sums[state as usize]);
                match *chance {
                    0.0 => {}
                    chance if graph.is_end[state as usize] => {
                        *ended.entry((state, *reward)).or_default() += chance
                    }
                    chance if chance < tolerance * NEGLIGIBLE => lost += chance,
                    chance if graph.successors(state).is_empty() => lost += chance,
                    chance => {
                        going += chance;
                        visits[state as usize] += chance * scale;
                        return true;
                    }
                }
                false
            });
        }
        if going + lost < tolerance {
            let mass = ((going + lost) * scale).max(f64::MIN_POSITIVE);
            let ending = |((to, reward), share)| Transition {
                to,
                reward,
                chance: G::Chance::of(share).times(&whole),
            };
            let endings = ended.into_iter().map(ending).collect();
            let truncation = Some(Truncation { mass, rounds });
            return Ok(Some(Absorption { endings, visits, has_cycles: true, truncation }));
        }
        if lost >= tolerance || !is_sure && moves_made > PATIENCE {
            break;
        }
        if ended.len().max(round.len()).max(game.size()) > most_rewards {
            return Err(Fault::TooManyRewards.into());
        }
        round = next(graph, &round, game, (&mut moves_made, meter))?;
    }
    Ok(None)
}

/// Has every run of a `round` make one move.
fn next<G: Game>(
    graph: &Graph<G::Chance>,
    round: &Round,
    game: &mut G,
    (moves_made, meter): (&mut usize, &Meter),
) -> Result<Round, Error<G::Error>> {
    // For each of the graph's rewards: the last group that it was added to, and that sum's place.
    let (mut next, mut sums) = (Round::default(), vec![(usize::MAX, 0); graph.rewards.len()]);
    for (group, (gained, runs)) in round.iter().enumerate() {
        for &(state, chance) in runs {
            for (to, reward, step) in graph.branches(state) {
                if sums[reward].0 != group {
                    let entry = next.entry(sum(game, *gained, 1, graph.rewards[reward])?);
                    sums[reward] = (group, entry.index());
                    entry.or_insert_with(|| Vec::with_capacity(2 * runs.len()));
                }
                next[sums[reward].1].push((to, chance * step.to_f64()));
            }
            *moves_made += graph.branches(state).len();
            meter.spend(2 * graph.branches(state).len())?;
        }
    }
    Ok(next)
}
