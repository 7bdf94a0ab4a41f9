//! Monte Carlo tree search, for a game that is too large to explore.
//!
//! Each playout goes down from the decision at hand by upper confidence bounds (UCT) until it finds an
//! option that is new, and is played at random from there. Two things make it far stronger in games of
//! dice: ways to the same state share its node, and what was learnt for one decision is kept for the next.
//! So a node's value is the mean of its successors' values as they now stand, and not of the playouts
//! that once went through it.

use indexmap::IndexSet;
use oddsmith_dice::Stream;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::game::{Moves, Word};
use crate::graph::{Mover, Player, Reward, State};
use crate::interner::Interner;

/// How many standard deviations of a playout an option is given the benefit of.
const EXPLORATION: f64 = 1.4;
/// What was learnt is forgotten between two decisions, once it has so many nodes and edges.
const MOST_KEPT: usize = 500_000;

/// A game whose chance can be sampled, and needn't be listed.
pub trait Simulator {
    /// What can go wrong in its rules.
    type Error;

    /// How many players it has.
    fn players(&self) -> usize;

    /// Lists the `moves` of a decision, or else one move of chance. An end is a state without words.
    fn sample(&mut self, state: &[Word], moves: &mut Moves<f64>) -> Result<Mover, Self::Error>;

    /// The reward of one run from a `state`, in which every decision is made at random.
    fn play_out(&mut self, state: &[Word]) -> Result<Reward, Self::Error>;

    /// What a `reward` is worth to each player.
    fn gains(&mut self, reward: Reward) -> Result<Vec<f64>, Self::Error>;
}

/// What has been learnt of one game.
#[derive(Default)]
pub struct Search {
    states: Interner<(), Word>,
    nodes: Vec<Node>,
    edges: usize,
    /// For each node: its value, and what the random runs that started there came to in all.
    values: ByPlayer,
    runs: ByPlayer,
    rewards: IndexSet<Reward, FxBuildHasher>,
    gains: ByPlayer,
    /// For each player, how the playouts for the decision at hand have varied.
    spreads: Vec<Spread>,
    /// The nodes that the playout at hand has left, each with its edge.
    path: Vec<(State, usize)>,
}

/// What a search has found of one option.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// Its player's expected utility from there on, under the search's own play.
    pub mean: f64,
    /// Roughly its standard error.
    pub error: f64,
}

/// For each player, a number for each of some things.
type ByPlayer = Vec<Vec<f64>>;

#[derive(Default)]
struct Node {
    /// Whose decision it is, once its options are known.
    player: Option<Player>,
    is_end: bool,
    is_on_path: bool,
    visits: f64,
    edges: SmallVec<[Edge; 2]>,
}

struct Edge {
    to: State,
    /// Its place among the rewards.
    reward: u32,
    visits: f64,
}

/// Welford's running variance.
#[derive(Clone, Default)]
struct Spread {
    count: f64,
    mean: f64,
    squares: f64,
}

impl Estimate {
    /// The option to take of `all`, of which some have been tried: the best after allowing for luck.
    pub fn best(all: &[Option<Self>]) -> usize {
        let floor = |option: usize| all[option].map_or(f64::NEG_INFINITY, |it| it.mean - it.error);
        (1..all.len()).fold(0, |best, it| if floor(it) > floor(best) { it } else { best })
    }
}

impl Search {
    /// Forgets all that it has learnt, if that is much, and says if so. The game may then reuse its words.
    pub fn make_room(&mut self) -> bool {
        (self.nodes.len() + self.edges > MOST_KEPT).then(|| *self = Self::default()).is_some()
    }

    /// Makes so many `playouts` from a `state` that is a decision, and rates each option that was tried.
    pub fn run<G: Simulator>(
        &mut self,
        game: &mut G,
        state: &[Word],
        playouts: u64,
        stream: &mut Stream,
    ) -> Result<Vec<Option<Estimate>>, G::Error> {
        for all in [&mut self.values, &mut self.runs, &mut self.gains] {
            all.resize(game.players(), Vec::new());
        }
        self.spreads = vec![Spread::default(); game.players()];
        let (root, moves) = (self.number(state), &mut Moves::default());
        for _ in 0..playouts {
            let run = self.descend(game, (root, moves), stream);
            self.path.iter().for_each(|(it, _)| self.nodes[*it as usize].is_on_path = false);
            self.back_up(run?);
        }
        let Node { player, edges, .. } = &self.nodes[root as usize];
        let player = player.expect("it is a decision").index();
        let estimate = |edge: &Edge| {
            let Node { is_end, visits, .. } = self.nodes[edge.to as usize];
            let error = if is_end { 0.0 } else { self.spreads[player].deviation() / visits.sqrt() };
            let mean = along(edge, &self.gains[player], &self.values[player]);
            (is_end || visits > 0.0).then_some(Estimate { mean, error })
        };
        Ok(edges.iter().map(estimate).collect())
    }

    fn number(&mut self, state: &[Word]) -> State {
        let (number, is_new) = self.states.intern_slice((), state);
        if is_new {
            self.nodes.push(Node { is_end: state.is_empty(), ..Node::default() });
            self.values.iter_mut().chain(&mut self.runs).for_each(|own| own.push(0.0));
        }
        number
    }

    fn place<G: Simulator>(&mut self, game: &mut G, reward: Reward) -> Result<u32, G::Error> {
        if let Some(place) = self.rewards.get_index_of(&reward) {
            return Ok(place as u32);
        }
        self.gains.iter_mut().zip(game.gains(reward)?).for_each(|(own, gain)| own.push(gain));
        Ok(self.rewards.insert_full(reward).0 as u32)
    }

    /// Takes one playout from a `root`. Gives the place of its reward from there on, if it has left the nodes.
    fn descend<G: Simulator>(
        &mut self,
        game: &mut G,
        (root, moves): (State, &mut Moves<f64>),
        stream: &mut Stream,
    ) -> Result<Option<u32>, G::Error> {
        let mut at = root;
        self.path.clear();
        loop {
            let index = self.advance(game, (at, moves), stream)?;
            self.path.push((at, index));
            let from = &mut self.nodes[at as usize];
            let is_option = from.player.is_some();
            (from.is_on_path, at) = (true, from.edges[index].to);
            let node = &self.nodes[at as usize];
            if node.is_end {
                return Ok(None);
            } else if node.is_on_path || is_option && node.visits == 0.0 {
                break;
            }
        }
        let reward = game.play_out(self.states.get(at).1)?;
        let reward = self.place(game, reward)?;
        for (runs, gains) in self.runs.iter_mut().zip(&self.gains) {
            runs[at as usize] += gains[reward as usize];
        }
        self.revalue(at);
        Ok(Some(reward))
    }

    /// The edge that a playout leaves a node by.
    fn advance<G: Simulator>(
        &mut self,
        game: &mut G,
        (at, moves): (State, &mut Moves<f64>),
        stream: &mut Stream,
    ) -> Result<usize, G::Error> {
        if let Some(player) = self.nodes[at as usize].player {
            return Ok(self.select(at, player, stream));
        }
        moves.clear();
        let (mover, mut index) = (game.sample(self.states.get(at).1, moves)?, 0);
        for (next, reward) in moves.successors().zip(moves.rewards()) {
            let (to, reward) = (self.number(next), self.place(game, reward)?);
            let edges = &mut self.nodes[at as usize].edges;
            let is_same = |it: &Edge| (it.to, it.reward) == (to, reward);
            let known = (mover == Mover::Chance).then(|| edges.iter().position(is_same)).flatten();
            index = known.unwrap_or(edges.len());
            if known.is_none() {
                edges.push(Edge { to, reward, visits: 0.0 });
                self.edges += 1;
            }
        }
        let Mover::Player(player) = mover else { return Ok(index) };
        self.nodes[at as usize].player = Some(player);
        Ok(self.select(at, player, stream))
    }

    /// The option with the highest upper bound, where ties fall at random. A few playouts say too little
    /// of the spread, so none is left with less than the root of its even share.
    fn select(&self, at: State, player: Player, stream: &mut Stream) -> usize {
        let (Node { edges, visits, .. }, player) = (&self.nodes[at as usize], player.index());
        let (edges, gains, values) = (&edges[..], &self.gains[player], &self.values[player]);
        // A logarithm from the library could differ between machines.
        let logarithm = std::f64::consts::LN_2 * f64::from((*visits as u64 + 2).ilog2());
        let reach = EXPLORATION * self.spreads[player].deviation() * logarithm.sqrt();
        let (first, mut best) = (stream.below(edges.len() as u64) as usize, (0, f64::NEG_INFINITY));
        for index in (first..edges.len()).chain(0..first) {
            let mean = along(&edges[index], gains, values);
            let bound = match self.nodes[edges[index].to as usize] {
                Node { is_end: true, .. } => mean,
                Node { visits: own, .. } if own * own * edges.len() as f64 <= *visits => {
                    return index;
                }
                Node { visits: own, .. } => mean + reach / own.sqrt(),
            };
            best = if bound > best.1 { (index, bound) } else { best };
        }
        best.0
    }

    /// Takes a playout back along its path, from any random `run`.
    fn back_up(&mut self, run: Option<u32>) {
        for (spread, gains) in self.spreads.iter_mut().zip(&self.gains) {
            let on_path =
                self.path.iter().map(|&(at, it)| self.nodes[at as usize].edges[it].reward);
            spread.add(on_path.chain(run).map(|reward| gains[reward as usize]).sum());
        }
        while let Some((at, index)) = self.path.pop() {
            self.nodes[at as usize].edges[index].visits += 1.0;
            self.revalue(at);
        }
    }

    /// Counts a visit to a node, and works its value out afresh.
    #[inline]
    fn revalue(&mut self, at: State) {
        let Node { visits, edges, .. } = &mut self.nodes[at as usize];
        *visits += 1.0;
        for ((values, runs), gains) in self.values.iter_mut().zip(&self.runs).zip(&self.gains) {
            let sum: f64 = edges.iter().map(|it| it.visits * along(it, gains, values)).sum();
            values[at as usize] = (runs[at as usize] + sum) / *visits;
        }
    }
}

/// What taking an `edge` is worth, by one player's `gains` and `values`.
#[inline]
fn along(edge: &Edge, gains: &[f64], values: &[f64]) -> f64 {
    gains[edge.reward as usize] + values[edge.to as usize]
}

impl Spread {
    fn add(&mut self, sample: f64) {
        let before = sample - self.mean;
        self.count += 1.0;
        self.mean += before / self.count;
        self.squares += before * (sample - self.mean);
    }

    fn deviation(&self) -> f64 {
        (self.squares / self.count.max(1.0)).sqrt()
    }
}
