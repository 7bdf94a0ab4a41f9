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
    &Chain { graph, components, starts, limits }: &Chain<G::Chance>,
    is_sure: bool,
    game: &mut G,
    meter: &Meter,
) -> Result<Option<Absorption<G::Chance>>, Error<G::Error>> {
    let Limits { tolerance, most_rewards, .. } = *limits;
    let whole = Ratio::sum(starts.iter().map(|it| &it.chance)).expect("some run starts");
    let (share, scale) = (whole.inverse()?, whole.to_f64());
    let mut round = Round::default();
    for it in starts {
        round.entry(it.reward).or_default().push((it.to, it.chance.times(&share).to_f64()));
    }
    let mut stepper = Stepper::new(graph);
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
            let (has_cycles, truncation) =
                (components.has_cycles(), Some(Truncation { mass, rounds }));
            return Ok(Some(Absorption { endings, visits, has_cycles, truncation }));
        }
        if lost >= tolerance || !is_sure && stepper.moves_made > PATIENCE {
            break;
        }
        if ended.len().max(round.len()).max(game.size()) > most_rewards {
            return Err(Fault::TooManyRewards.into());
        }
        round = stepper.next(&round, game, meter)?;
    }
    Ok(None)
}

/// Makes the moves of a round. Runs that have gained the same, and go to the same state with the same
/// reward, take one *way*, and are added up first.
struct Stepper {
    /// For each state, its transitions: the index of the way, and the chance.
    rows: Vec<Box<[(usize, f64)]>>,
    ways: IndexSet<(State, Reward), FxBuildHasher>,
    sums: Vec<f64>,
    moves_made: usize,
}

impl Stepper {
    fn new<R: Ratio>(graph: &Graph<R>) -> Self {
        let mut ways = IndexSet::default();
        let mut way =
            |it: Transition<&R>| (ways.insert_full((it.to, it.reward)).0, it.chance.to_f64());
        let rows =
            (0..graph.len() as State).map(|it| graph.row(it).map(&mut way).collect()).collect();
        Self { rows, sums: vec![0.0; ways.len()], ways, moves_made: 0 }
    }

    fn next<G: Game>(
        &mut self,
        round: &Round,
        game: &mut G,
        meter: &Meter,
    ) -> Result<Round, Error<G::Error>> {
        let (mut next, mut taken) = (Round::default(), Vec::new());
        for (gained, runs) in round {
            for &(state, chance) in runs {
                let row = &self.rows[state as usize];
                for &(way, step) in row {
                    taken.extend((self.sums[way] == 0.0).then_some(way));
                    self.sums[way] += chance * step;
                }
                self.moves_made += row.len();
                meter.spend(2 * row.len())?;
            }
            for alike in taken.chunk_by(|left, right| self.ways[*left].1 == self.ways[*right].1) {
                let runs = alike
                    .iter()
                    .map(|way| (self.ways[*way].0, std::mem::take(&mut self.sums[*way])));
                next.entry(sum(game, *gained, 1, self.ways[alike[0]].1)?).or_default().extend(runs);
            }
            taken.clear();
        }
        Ok(next)
    }
}
