//! A game's states and transitions, in flat arrays.
//!
//! The way on from a state is a [`Step`]: a small acyclic graph of chance and decision nodes, whose
//! exits lead to other states. Most often that is one node. But a whole turn may be a [`Stage`],
//! which many states share, so that each stores only its successors.

mod components;
mod stage;
mod subgraph;

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(crate) use self::components::{Component, Components};
pub(crate) use self::stage::Step;
pub use self::stage::{Opening, Stage};
use self::subgraph::Head;
pub(crate) use self::subgraph::{Flows, Node, Nodes};
pub use self::subgraph::{Subgraph, Target};
use crate::ratio::Ratio;

/// The number of a state, in the order in which they were found.
pub type State = u32;
/// What a transition adds to the result. Nothing is 0.
pub type Reward = i64;

/// Someone who decides, by their number. Each wants their own expected utility to be high.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Player(pub u8);

impl Player {
    /// Where a game has only one utility: whoever wants that to be high.
    pub const MAX: Self = Self(0);
    /// Whoever then wants it to be low.
    pub const MIN: Self = Self(1);

    /// Their place in a list that has something for each player.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Who picks a branch at a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mover {
    /// Each is taken with its chance.
    Chance,
    /// A player decides.
    Player(Player),
}

/// A way to get to a state.
#[derive(Clone, Debug, PartialEq)]
pub struct Transition<R> {
    /// Where it leads.
    pub to: State,
    /// What it gains.
    pub reward: Reward,
    /// How likely it is.
    pub chance: R,
}

/// States get their steps in the order of their numbers. One that has none, and is no end, is
/// unexplored.
#[derive(Default)]
pub(crate) struct Graph<R> {
    /// For each state that has been found.
    pub(crate) is_end: Vec<bool>,
    /// For each that has been explored: the end of its successors, and the way to them.
    rows: Vec<(u32, Way)>,
    successors: Vec<State>,
    /// For each branch of the steps that are one node: its chance, and an index into the `rewards`.
    chances: Vec<R>,
    gains: Vec<u32>,
    rewards: Vec<Reward>,
    indices_of_rewards: FxHashMap<Reward, u32>,
    /// 0, 1, 2 …, as such a node leads to each of its exits in turn.
    counting: Vec<u32>,
    /// By their addresses.
    stages: IndexMap<usize, Arc<Stage<R>>, FxBuildHasher>,
    openings: IndexSet<usize, FxBuildHasher>,
}

enum Way {
    None,
    /// With the index of its first reward and chance.
    Node(Head, u32),
    /// The numbers of the stage and of its opening, and its size. Most passes need no more of it.
    Stage {
        number: u32,
        opening: Option<u32>,
        size: u32,
    },
}

impl<R: Ratio> Transition<R> {
    /// Puts `transitions` in order, with those that go the same way as one.
    pub fn merge(transitions: &mut Vec<Self>) {
        transitions.sort_by_key(|it| (it.to, it.reward));
        transitions.dedup_by(|later, kept| {
            let is_same = (later.to, later.reward) == (kept.to, kept.reward);
            if is_same {
                kept.chance.add(&later.chance);
            }
            is_same
        });
    }
}

impl<R: Ratio> Graph<R> {
    pub(crate) fn len(&self) -> usize {
        self.is_end.len()
    }

    pub(crate) fn explored(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn transitions(&self) -> usize {
        self.successors.len()
    }

    /// Gives the next state no step.
    pub(crate) fn skip(&mut self) {
        self.rows.push((self.successors.len() as u32, Way::None));
    }

    /// Gives the next state one node.
    pub(crate) fn push(&mut self, mover: Mover, branches: impl Iterator<Item = Transition<R>>) {
        let first = self.gains.len() as u32;
        for Transition { to, reward, chance } in branches {
            self.successors.push(to);
            self.gains.push(*self.indices_of_rewards.entry(reward).or_insert_with(|| {
                self.rewards.push(reward);
                self.rewards.len() as u32 - 1
            }));
            self.chances.push(chance.reduced());
        }
        let count = self.gains.len() as u32 - first;
        self.counting.extend(self.counting.len() as u32..count);
        self.rows.push((
            self.successors.len() as u32,
            Way::Node(Head { mover, end: count, chances: 0 }, first),
        ));
    }

    /// Gives the next state a stage.
    pub(crate) fn push_stage(&mut self, stage: Arc<Stage<R>>, to: impl Iterator<Item = State>) {
        self.successors.extend(to);
        let opening = stage.opening.as_ref().map(|it| Arc::as_ptr(it).addr());
        let opening = opening.map(|it| self.openings.insert_full(it).0 as u32);
        let (size, entry) = (stage.size() as u32, self.stages.entry(Arc::as_ptr(&stage).addr()));
        let way = Way::Stage { number: entry.index() as u32, opening, size };
        entry.or_insert(stage);
        self.rows.push((self.successors.len() as u32, way));
    }

    /// Forgets the steps of all but the first so many `states`.
    pub(crate) fn truncate(&mut self, states: usize) {
        self.rows.truncate(states);
    }

    #[inline]
    pub(crate) fn successors(&self, state: State) -> &[State] {
        let Some((end, _)) = self.rows.get(state as usize) else { return &[] };
        let start = state.checked_sub(1).map_or(0, |before| self.rows[before as usize].0);
        &self.successors[start as usize..*end as usize]
    }

    #[inline]
    fn way(&self, state: State) -> &Way {
        self.rows.get(state as usize).map_or(&Way::None, |(_, way)| way)
    }

    /// Who decides in a state whose step is one node, if anyone does.
    #[inline]
    pub(crate) fn player(&self, state: State) -> Option<Player> {
        match self.way(state) {
            Way::Node(Head { mover: Mover::Player(player), .. }, _) => Some(*player),
            _ => None,
        }
    }

    pub(crate) fn has_stage(&self, state: State) -> bool {
        matches!(self.way(state), Way::Stage { .. })
    }

    /// The number of its stage's opening, if it has one.
    #[inline]
    pub(crate) fn opening(&self, state: State) -> Option<u32> {
        if let Way::Stage { opening, .. } = self.way(state) { *opening } else { None }
    }

    /// Roughly what a pass over a state's step costs.
    #[inline]
    pub(crate) fn size(&self, state: State) -> usize {
        match self.way(state) {
            Way::Stage { size, .. } => *size as usize,
            Way::Node(..) | Way::None => 1 + 2 * self.successors(state).len(),
        }
    }

    /// Makes neighbours of the `states` that share an opening.
    pub(crate) fn group_by_opening(&self, states: &mut [State]) {
        if !self.openings.is_empty() {
            states.sort_by_cached_key(|state| self.opening(*state).unwrap_or(u32::MAX));
        }
    }

    /// That of a state that has successors.
    #[inline]
    pub(crate) fn step(&self, state: State) -> Step<'_, R> {
        let successors = self.successors(state);
        match self.way(state) {
            Way::Stage { number, .. } => self.stages[*number as usize].step(successors),
            Way::Node(head, first) => {
                let own = *first as usize..*first as usize + successors.len();
                let (targets, chances) = (&self.counting[..own.len()], &self.chances[own.clone()]);
                let heads = std::slice::from_ref(head);
                let node = Nodes { heads, targets, chances, base: 0, first: own.len() };
                Step::of(node, (&self.gains[own], &self.rewards), successors)
            }
            Way::None => unreachable!("it has successors"),
        }
    }

    /// The transitions from a state whose step is one node, as those of a Markov chain are.
    #[inline(always)]
    pub(crate) fn row(&self, state: State) -> impl ExactSizeIterator<Item = Transition<&R>> {
        let first = match self.way(state) {
            Way::Node(_, first) => *first as usize,
            Way::Stage { .. } => unreachable!("a chain has no stages"),
            Way::None => 0,
        };
        let branches =
            self.successors(state).iter().zip(&self.gains[first..]).zip(&self.chances[first..]);
        branches.map(|((&to, gain), chance)| Transition {
            to,
            reward: self.rewards[*gain as usize],
            chance,
        })
    }

    /// The one of those with this `index`.
    #[inline]
    pub(crate) fn branch(&self, state: State, index: usize) -> Transition<&R> {
        let Way::Node(_, first) = self.way(state) else { unreachable!("its step is one node") };
        let own = *first as usize + index;
        let (to, reward) = (self.successors(state)[index], self.rewards[self.gains[own] as usize]);
        Transition { to, reward, chance: &self.chances[own] }
    }

    /// Each reward that it has, and some more than once.
    pub(crate) fn rewards(&self) -> impl Iterator<Item = Reward> {
        self.rewards.iter().chain(self.stages.values().flat_map(|it| &it.rewards)).copied()
    }

    pub(crate) fn components(&self) -> Components {
        Components::of(self.len(), |state| self.successors(state))
    }

    /// The first state of those in `components` that have no way out.
    pub(crate) fn trap(&self, components: &Components) -> Option<State> {
        let is_trap = |component: &&Component| {
            let states = components.states(component).iter();
            let mut successors = states.flat_map(|state| self.successors(*state));
            component.is_cyclic && successors.all(|to| components.holds(component, *to))
        };
        components.iter().filter(is_trap).flat_map(|trap| components.states(trap)).min().copied()
    }
}
