//! Monte Carlo tree search, for a game that is too large to explore.
//!
//! Each playout goes down from the decision at hand by upper confidence bounds (UCT) until it finds an
//! option that is new, and is played at random from there. Two things make it far stronger in games of
//! dice: ways to the same state share its node, and what was learnt for one decision is kept for the next.
//! So a node's value is the mean of its successors' values as they now stand, and not of the playouts
//! that once went through it.

use indexmap::IndexMap;
use oddsmith_dice::Stream;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::game::{Moves, Word};
use crate::graph::{Mover, Player, Reward, State};
use crate::interner::Interner;

/// How many standard deviations of a playout an option is given the benefit of.
const EXPLORATION: f64 = 1.4;
/// What was learnt is forgotten between two decisions, once it has so many nodes and edges.
const MOST_KEPT: usize = 1_000_000;

/// A utility for each player. Those that it lacks are 0.
pub type Gains = SmallVec<[f64; 2]>;

/// A game whose chance can be sampled, and needn't be listed.
pub trait Simulator {
    /// What can go wrong in its rules.
    type Error;

    /// Lists the `moves` of a decision, or else one move of chance. An end is a state without words.
    fn sample(&mut self, state: &[Word], moves: &mut Moves<f64>) -> Result<Mover, Self::Error>;

    /// The reward of one run from a `state`, in which every decision is made at random.
    fn play_out(&mut self, state: &[Word]) -> Result<Reward, Self::Error>;

    /// What a `reward` is worth.
    fn gains(&mut self, reward: Reward) -> Result<Gains, Self::Error>;
}

/// What has been learnt of one game.
#[derive(Default)]
pub struct Search {
    states: Interner<(), Word>,
    nodes: Vec<Node>,
    edges: usize,
    rewards: IndexMap<Reward, Gains, FxBuildHasher>,
    /// The most players that any of those has a utility for.
    width: usize,
    /// For each player, how the playouts for the decision at hand have varied.
    spreads: Vec<Spread>,
    moves: Moves<f64>,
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

#[derive(Default)]
struct Node {
    /// Whose decision it is, once its options are known.
    player: Option<Player>,
    is_end: bool,
    is_on_path: bool,
    visits: u64,
    value: Gains,
    /// What the random runs that started here came to, in all.
    own: Gains,
    edges: Vec<Edge>,
}

struct Edge {
    to: State,
    /// Its place among the rewards.
    reward: u32,
    visits: u64,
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
        let root = Self::number(&mut self.states, &mut self.nodes, state);
        self.spreads.clear();
        for _ in 0..playouts {
            let gains = self.descend(game, root, stream);
            self.path.iter().for_each(|(it, _)| self.nodes[*it as usize].is_on_path = false);
            self.back_up(gains?);
        }
        let Node { player, edges, .. } = &self.nodes[root as usize];
        let player = player.expect("it is a decision");
        let estimate = |edge: &Edge| {
            let Node { is_end, visits, .. } = self.nodes[edge.to as usize];
            let error = if is_end { 0.0 } else { self.deviation(player) / (visits as f64).sqrt() };
            (is_end || visits > 0).then(|| Estimate { mean: self.along(edge, player), error })
        };
        Ok(edges.iter().map(estimate).collect())
    }

    fn number(states: &mut Interner<(), Word>, nodes: &mut Vec<Node>, state: &[Word]) -> State {
        let (number, is_new) = states.intern_slice((), state);
        nodes.extend(is_new.then(|| Node { is_end: state.is_empty(), ..Node::default() }));
        number
    }

    /// Takes one playout from a `root`, and gives what it gains once it has left the nodes.
    fn descend<G: Simulator>(
        &mut self,
        game: &mut G,
        root: State,
        stream: &mut Stream,
    ) -> Result<Gains, G::Error> {
        let mut at = root;
        self.path.clear();
        loop {
            let index = self.advance(game, at, stream)?;
            self.path.push((at, index));
            let from = &mut self.nodes[at as usize];
            let is_option = from.player.is_some();
            (from.is_on_path, at) = (true, from.edges[index].to);
            let node = &self.nodes[at as usize];
            if node.is_end {
                return Ok(Gains::new());
            } else if node.is_on_path || is_option && node.visits == 0 {
                break;
            }
        }
        let reward = game.play_out(self.states.get(at).1)?;
        let reward = Self::place((&mut self.rewards, &mut self.width), game, reward)?;
        let gains = self.rewards[reward as usize].clone();
        add(&mut self.nodes[at as usize].own, &gains);
        self.revalue(at);
        Ok(gains)
    }

    /// The edge that a playout leaves a node by.
    fn advance<G: Simulator>(
        &mut self,
        game: &mut G,
        at: State,
        stream: &mut Stream,
    ) -> Result<usize, G::Error> {
        if let Some(player) = self.nodes[at as usize].player {
            return Ok(self.select(at, player, stream));
        }
        let Self { states, nodes, edges: count, rewards, width, moves, .. } = self;
        moves.clear();
        let (mover, mut index) = (game.sample(states.get(at).1, moves)?, 0);
        for (next, reward) in moves.successors().zip(moves.rewards()) {
            let to = Self::number(states, nodes, next);
            let reward = Self::place((rewards, width), game, reward)?;
            let edges = &mut nodes[at as usize].edges;
            let is_same = |it: &Edge| (it.to, it.reward) == (to, reward);
            let known = (mover == Mover::Chance).then(|| edges.iter().position(is_same)).flatten();
            index = known.unwrap_or(edges.len());
            edges.extend(known.is_none().then_some(Edge { to, reward, visits: 0 }));
            *count += usize::from(known.is_none());
        }
        let Mover::Player(player) = mover else { return Ok(index) };
        nodes[at as usize].player = Some(player);
        Ok(self.select(at, player, stream))
    }

    fn place<G: Simulator>(
        (rewards, width): (&mut IndexMap<Reward, Gains, FxBuildHasher>, &mut usize),
        game: &mut G,
        reward: Reward,
    ) -> Result<u32, G::Error> {
        if let Some(place) = rewards.get_index_of(&reward) {
            return Ok(place as u32);
        }
        let gains = game.gains(reward)?;
        *width = gains.len().max(*width);
        Ok(rewards.insert_full(reward, gains).0 as u32)
    }

    /// The option with the highest upper bound, where ties fall at random. A few playouts say too little
    /// of the spread, so none is left with less than the root of its even share.
    fn select(&self, at: State, player: Player, stream: &mut Stream) -> usize {
        let Node { edges, visits, .. } = &self.nodes[at as usize];
        // A logarithm from the library could differ between machines.
        let logarithm = std::f64::consts::LN_2 * f64::from((visits + 2).ilog2());
        let reach = EXPLORATION * self.deviation(player) * logarithm.sqrt();
        let even = visits / edges.len() as u64;
        let bound = |edge: &Edge| match &self.nodes[edge.to as usize] {
            Node { is_end: true, .. } => self.along(edge, player),
            Node { visits, .. } if visits.saturating_pow(2) <= even => f64::INFINITY,
            Node { visits, .. } => self.along(edge, player) + reach / (*visits as f64).sqrt(),
        };
        let first = stream.below(edges.len() as u64) as usize;
        let bounds = (first..edges.len()).chain(0..first).map(|it| (it, bound(&edges[it])));
        bounds.reduce(|best, it| if it.1 > best.1 { it } else { best }).map_or(0, |it| it.0)
    }

    /// What taking an `edge` is worth to a `player`.
    #[inline]
    fn along(&self, edge: &Edge, player: Player) -> f64 {
        let Self { rewards, nodes, .. } = self;
        share(&rewards[edge.reward as usize], player)
            + share(&nodes[edge.to as usize].value, player)
    }

    fn deviation(&self, player: Player) -> f64 {
        self.spreads.get(player.index()).map_or(0.0, |it| (it.squares / it.count).sqrt())
    }

    /// Takes the `gains` of a playout back along its path.
    fn back_up(&mut self, mut gains: Gains) {
        while let Some((at, index)) = self.path.pop() {
            let edge = &mut self.nodes[at as usize].edges[index];
            edge.visits += 1;
            add(&mut gains, &self.rewards[edge.reward as usize]);
            self.revalue(at);
        }
        self.spreads.resize(self.spreads.len().max(gains.len()), Spread::default());
        for (Spread { count, mean, squares }, gain) in self.spreads.iter_mut().zip(gains) {
            let before = gain - *mean;
            *count += 1.0;
            *mean += before / *count;
            *squares += before * (gain - *mean);
        }
    }

    /// Counts a visit to a node, and works its value out afresh.
    fn revalue(&mut self, at: State) {
        let node = &self.nodes[at as usize];
        let mean = |player: Player| {
            let sum = node.edges.iter().map(|it| it.visits as f64 * self.along(it, player));
            (share(&node.own, player) + sum.sum::<f64>()) / (node.visits + 1) as f64
        };
        let value = (0..self.width as u8).map(Player).map(mean).collect();
        let node = &mut self.nodes[at as usize];
        (node.value, node.visits) = (value, node.visits + 1);
    }
}

#[inline]
fn share(gains: &[f64], player: Player) -> f64 {
    gains.get(player.index()).copied().unwrap_or(0.0)
}

#[inline]
fn add(sum: &mut Gains, more: &[f64]) {
    if sum.len() < more.len() {
        sum.resize(more.len(), 0.0);
    }
    sum.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}
