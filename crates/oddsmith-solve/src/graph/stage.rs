//! What lies between a state and its successors.

use std::sync::Arc;

use super::subgraph::{Flows, Head, Node, Nodes, Subgraph, Target};
use super::{Mover, Reward, State};
use crate::ratio::Ratio;

/// A turn that many states share.
pub struct Stage<R> {
    pub(super) opening: Option<Arc<Opening<R>>>,
    /// The slot of the rest that each way out of the opening leads to.
    entries: Vec<u32>,
    rest: Subgraph<R>,
    /// For each way out of the rest, or *exit*: the index of its successor, and that of its reward.
    successors: Vec<u32>,
    gains: Vec<u32>,
    pub(super) rewards: Vec<Reward>,
}

/// The start of a turn, which many stages share. The rolls of Yahtzee are one, whatever boxes are open.
pub struct Opening<R> {
    subgraph: Subgraph<R>,
    /// To a pass over a whole step, each way out is a chance node with one branch.
    joints: Vec<Head>,
    certain: [R; 1],
}

/// The way on from one state. Its slots are those of its exits, of the rest and of the opening, and
/// it starts at the last.
pub(crate) struct Step<'a, R> {
    pub(crate) rest: Nodes<'a, R>,
    opening: Option<(&'a Opening<R>, &'a [u32])>,
    indices: &'a [u32],
    gains: &'a [u32],
    rewards: &'a [Reward],
    successors: &'a [State],
}

impl<R: Ratio> Opening<R> {
    /// It starts at the last node of a `subgraph`, which has so many ways out.
    pub fn new(subgraph: &Subgraph<R>, ways_out: usize) -> Self {
        let joints =
            (1..=ways_out as u32).map(|end| Head { mover: Mover::Chance, end, chances: 0 });
        Self { subgraph: subgraph.closed(ways_out), joints: joints.collect(), certain: [R::one()] }
    }
}

impl<R: Ratio> Stage<R> {
    /// It starts with an `opening`, whose ways out have these targets in the `rest`, or else at the
    /// last node of the rest. Each way out of that has one of the `exits`: the index of a successor,
    /// and a reward.
    pub fn new(
        opening: Option<(Arc<Opening<R>>, &[Target])>,
        rest: &Subgraph<R>,
        exits: &[(u32, Reward)],
    ) -> Self {
        let (opening, entries) = opening.unzip();
        let entries = entries.unwrap_or(&[]).iter().map(|it| it.slot(exits.len())).collect();
        let (successors, rewards) = exits.iter().copied().unzip();
        let (rest, gains) = (rest.closed(exits.len()), (0..exits.len() as u32).collect());
        let stage = Self { opening, entries, rest, successors, gains, rewards };
        let (step, mut flows) = (stage.step(&[]), Flows::default());
        if step.parts(0).iter().any(|it| it.heads.iter().any(|head| head.mover != Mover::Chance)) {
            return stage;
        }
        // With nothing to decide, one node does as well.
        step.flow(&mut flows, |_| 0);
        let (mut rest, exits) = (Subgraph::default(), 0..exits.len());
        let chances =
            Vec::from_iter(exits.clone().filter_map(|it| flows.at(it, 0).map(R::reduced)));
        rest.push(Mover::Chance, &Vec::from_iter(exits.map(Target::out)), &chances);
        Self { opening: None, entries: Vec::new(), rest: rest.closed(chances.len()), ..stage }
    }

    /// The chance of each exit, if it has no decisions.
    pub fn chances(&self) -> &[R] {
        &self.rest.chances
    }

    /// How many nodes and branches it has.
    pub fn size(&self) -> usize {
        self.step(&[]).size()
    }

    #[inline]
    pub(super) fn step<'a>(&'a self, successors: &'a [State]) -> Step<'a, R> {
        let opening = self.opening.as_deref().map(|opening| (opening, &self.entries[..]));
        let (indices, gains, rewards) = (&self.successors[..], &self.gains[..], &self.rewards[..]);
        Step { rest: self.rest.nodes(0), opening, indices, gains, rewards, successors }
    }
}

impl<'a, R: Ratio> Step<'a, R> {
    /// One `node`, which leads to each of its `successors` in turn.
    #[inline]
    pub(super) fn of(
        node: Nodes<'a, R>,
        (gains, rewards): (&'a [u32], &'a [Reward]),
        successors: &'a [State],
    ) -> Self {
        Self { indices: node.targets, rest: node, opening: None, gains, rewards, successors }
    }

    /// Its nodes, with slots of their own, and the slot of the rest that each way out leads to.
    #[inline]
    pub(crate) fn opening(&self) -> Option<(Nodes<'a, R>, &'a [u32])> {
        self.opening.map(|(opening, entries)| (opening.subgraph.nodes(0), entries))
    }

    #[inline]
    pub(crate) fn slots(&self) -> usize {
        self.rest.end() + self.opening().map_or(0, |(nodes, _)| nodes.end())
    }

    /// How many chance and decision nodes it has, without its joints.
    pub(crate) fn forks(&self) -> usize {
        self.rest.heads.len() + self.opening().map_or(0, |(nodes, _)| nodes.heads.len())
    }

    /// Roughly what a pass over it costs.
    #[inline]
    pub(crate) fn size(&self) -> usize {
        self.slots() + self.rest.targets.len() + self.opening().map_or(0, |it| it.0.targets.len())
    }

    /// Where each exit leads, and with what reward.
    #[inline]
    pub(crate) fn exits(&self) -> impl ExactSizeIterator<Item = (State, Reward)> + use<'a, R> {
        let Self { indices, gains, rewards, successors, .. } = *self;
        indices
            .iter()
            .zip(gains)
            .map(|(to, gain)| (successors[*to as usize], rewards[*gain as usize]))
    }

    /// All its nodes, with their slots counted from `base`.
    #[inline(always)]
    pub(crate) fn parts(&self, base: usize) -> [Nodes<'a, R>; 3] {
        let rest = Nodes { base, first: base + self.rest.first, ..self.rest };
        let Some((Opening { subgraph, joints, certain }, targets)) = self.opening else {
            return [rest, Nodes::NONE, Nodes::NONE];
        };
        let first = rest.end();
        [
            rest,
            Nodes { heads: joints, targets, chances: certain, base, first },
            subgraph.nodes(first),
        ]
    }

    /// The same one by one, each after all that it leads to.
    pub(crate) fn nodes(&self, base: usize) -> impl Iterator<Item = Node<'a, R>> + use<'a, R> {
        self.parts(base).into_iter().flat_map(|part| part.iter())
    }

    /// Finds the chance of each slot, if each decision takes the option that `pick` gives.
    #[inline]
    pub(crate) fn flow(&self, flows: &mut Flows<R>, mut pick: impl FnMut(&Node<R>) -> usize) {
        flows.reset(self.slots());
        flows.add(self.slots() - 1, 0, &R::one());
        for part in self.parts(0).iter().rev() {
            flows.pass(part, |node| [pick(node)]);
        }
    }
}
