//! Where the runs of a chain without a last round end, all but for a few.
//!
//! Every run makes one move at a time. The result has no fractions, so this is in floating point.

use indexmap::{IndexMap, IndexSet};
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
    let mut mover = Mover::new(graph);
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
        if lost >= tolerance || !is_sure && mover.moves_made > PATIENCE {
            break;
        }
        if ended.len().max(round.len()).max(game.size()) > most_rewards {
            return Err(Fault::TooManyRewards.into());
        }
        round = mover.next(&round, game, meter)?;
    }
    Ok(None)
}

/// Makes the moves of a round, and adds each two rewards only once.
struct Mover<'a, R> {
    graph: &'a Graph<R>,
    /// For each state, the index of its first transition; and for each of those an index into
    /// `rewards`, and its chance.
    firsts: Vec<usize>,
    transitions: Vec<(u32, f64)>,
    /// Each with the sum that it was last part of, and that sum's place in the next round.
    rewards: Vec<(Reward, usize, usize)>,
    sums_made: usize,
    moves_made: usize,
}

impl<'a, R: Ratio> Mover<'a, R> {
    fn new(graph: &'a Graph<R>) -> Self {
        let (mut transitions, mut firsts) = (Vec::new(), Vec::new());
        let mut rewards = IndexSet::<Reward, FxBuildHasher>::default();
        for state in 0..graph.len() as State {
            firsts.push(transitions.len());
            let row = graph.row(state);
            transitions.extend(
                row.map(|it| (rewards.insert_full(it.reward).0 as u32, it.chance.to_f64())),
            );
        }
        let rewards = rewards.into_iter().map(|reward| (reward, 0, 0)).collect();
        Self { graph, firsts, transitions, rewards, sums_made: 0, moves_made: 0 }
    }

    fn next<G: Game>(
        &mut self,
        round: &Round,
        game: &mut G,
        meter: &Meter,
    ) -> Result<Round, Error<G::Error>> {
        let mut next = Round::default();
        for (gained, runs) in round {
            self.sums_made += 1;
            for &(state, chance) in runs {
                let successors = self.graph.successors(state);
                let transitions = &self.transitions[self.firsts[state as usize]..];
                for (&to, &(reward, step)) in successors.iter().zip(transitions) {
                    let (reward, last_sum, place) = &mut self.rewards[reward as usize];
                    if std::mem::replace(last_sum, self.sums_made) != self.sums_made {
                        let entry = next.entry(sum(game, *gained, 1, *reward)?);
                        *place = entry.index();
                        entry.or_default();
                    }
                    next[*place].push((to, chance * step));
                }
                self.moves_made += successors.len();
                meter.spend(2 * successors.len())?;
            }
        }
        Ok(next)
    }
}
