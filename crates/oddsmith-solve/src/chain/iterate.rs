//! Where the runs of a chain without a last round end, all but for a few.
//!
//! Every run makes one round at a time. The result has no fractions, so this is in floating point.

use std::collections::BinaryHeap;

use indexmap::{IndexMap, IndexSet};
use oddsmith_dice::Meter;
use rustc_hash::FxBuildHasher;

use super::rewards::sum;
use super::{Absorption, Chain, Truncation};
use crate::explore::Limits;
use crate::fault::{Error, Fault, Result};
use crate::game::Game;
use crate::graph::{Components, Reward, State, Transition};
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
    chain @ &Chain { graph, components, starts, limits, .. }: &Chain<G::Chance>,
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
    let mut stepper = Stepper::new(chain);
    let mut ended = IndexMap::<(State, Reward), f64, FxBuildHasher>::default();
    let (mut lost, mut sums) = (0.0, vec![0.0; graph.len()]);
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
            let visits = stepper.visits.iter().map(|visits| visits * scale).collect();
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
struct Stepper<'a> {
    components: &'a Components,
    rows: Vec<Row>,
    ways: IndexSet<(State, Reward), FxBuildHasher>,
    sums: Vec<f64>,
    /// For each state, the runs that have come to it within the round, and have yet to go on.
    waiting: Vec<f64>,
    visits: Vec<f64>,
    moves_made: usize,
}

/// A state's transitions, each with its chance.
struct Row {
    /// Those that end a round, by the index of their way.
    ways: Box<[(usize, f64)]>,
    /// The others, by their states. Without them, runs that have gained the same would drift apart.
    onward: Box<[(State, f64)]>,
}

impl<'a> Stepper<'a> {
    fn new<R: Ratio>(&Chain { graph, components, has_long_rounds, .. }: &Chain<'a, R>) -> Self {
        let mut ways = IndexSet::default();
        let mut row = |from: State| {
            let goes_on = |it: &Transition<&R>| {
                has_long_rounds
                    && it.reward == 0
                    && components.place(it.to) < components.place(from)
                    && !graph.successors(it.to).is_empty()
            };
            let way =
                |it: Transition<&R>| (ways.insert_full((it.to, it.reward)).0, it.chance.to_f64());
            Row {
                ways: graph.row(from).filter(|it| !goes_on(it)).map(way).collect(),
                onward: graph
                    .row(from)
                    .filter(goes_on)
                    .map(|it| (it.to, it.chance.to_f64()))
                    .collect(),
            }
        };
        let rows = (0..graph.len() as State).map(&mut row).collect();
        let (sums, waiting) = (vec![0.0; ways.len()], vec![0.0; graph.len()]);
        Self { components, rows, ways, sums, visits: waiting.clone(), waiting, moves_made: 0 }
    }

    fn next<G: Game>(
        &mut self,
        round: &Round,
        game: &mut G,
        meter: &Meter,
    ) -> Result<Round, Error<G::Error>> {
        let (mut next, mut taken, mut open) = (Round::default(), Vec::new(), BinaryHeap::new());
        for (gained, runs) in round {
            let mut runs = runs.iter().copied();
            while let Some((state, chance)) = runs.next().or_else(|| {
                open.pop().map(|(_, it)| (it, std::mem::take(&mut self.waiting[it as usize])))
            }) {
                let Row { ways, onward } = &self.rows[state as usize];
                for &(way, step) in ways {
                    taken.extend((self.sums[way] == 0.0).then_some(way));
                    self.sums[way] += chance * step;
                }
                for &(to, step) in onward {
                    let waiting = &mut self.waiting[to as usize];
                    open.extend(
                        (*waiting == 0.0 && chance * step > 0.0)
                            .then(|| (self.components.place(to), to)),
                    );
                    *waiting += chance * step;
                }
                self.visits[state as usize] += chance;
                self.moves_made += ways.len() + onward.len();
                meter.spend(2 * (ways.len() + onward.len()))?;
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
