//! Acyclic graphs of chance and decision nodes.
//!
//! A pass over one keeps a *slot* for each way out and then for each node. A node leads only to
//! earlier slots.

use super::Mover;
use crate::ratio::Ratio;

/// Nodes in flat arrays, each of which leads to earlier ones or out.
#[derive(Default)]
pub struct Subgraph<R> {
    ways_out: usize,
    heads: Vec<Head>,
    targets: Vec<u32>,
    /// Only chance nodes have these.
    pub(super) chances: Vec<R>,
}

/// Where a branch of a [`Subgraph`] leads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Target(u32);

#[derive(Clone, Copy)]
pub(super) struct Head {
    pub(super) mover: Mover,
    /// The end of its targets, and its first chance.
    pub(super) end: u32,
    pub(super) chances: u32,
}

/// Some nodes, borrowed.
pub(crate) struct Nodes<'a, R> {
    pub(super) heads: &'a [Head],
    pub(super) targets: &'a [u32],
    pub(super) chances: &'a [R],
    /// The slot that their targets count from, and that of the first of them.
    pub(super) base: usize,
    pub(super) first: usize,
}

pub(crate) struct Node<'a, R> {
    pub(crate) slot: usize,
    pub(crate) mover: Mover,
    base: usize,
    targets: &'a [u32],
    chances: &'a [R],
}

/// The chance of each slot, for each of `N` states side by side.
#[derive(Default)]
pub(crate) struct Flows<R, const N: usize = 1> {
    chances: Vec<[R; N]>,
    /// A bit for each state that can get there at all.
    possible: Vec<u32>,
}

impl Target {
    const NODE: u32 = 1 << 31;

    /// The way out with this number.
    pub fn out(number: usize) -> Self {
        Self(number as u32)
    }

    #[inline]
    pub(super) fn slot(self, ways_out: usize) -> u32 {
        self.0.checked_sub(Self::NODE).map_or(self.0, |node| ways_out as u32 + node)
    }
}

impl<R: Ratio> Subgraph<R> {
    /// Adds a node. One of chance has a chance for each of its `targets`, and a decision needs none.
    #[inline]
    pub fn push(&mut self, mover: Mover, targets: &[Target], chances: &[R]) -> Target {
        let first = self.chances.len() as u32;
        if mover == Mover::Chance {
            // Neighbours that lead the same way, as most faces do in a test, become one branch.
            let mut chances = chances.iter();
            for alike in targets.chunk_by(Target::eq) {
                self.targets.push(alike[0].0);
                self.chances.extend(R::sum(chances.by_ref().take(alike.len())));
            }
        } else {
            self.targets.extend(targets.iter().map(|target| target.0));
        }
        self.heads.push(Head { mover, end: self.targets.len() as u32, chances: first });
        Target(Target::NODE | (self.heads.len() as u32 - 1))
    }

    /// Forgets its nodes.
    pub fn clear(&mut self) {
        self.heads.clear();
        self.targets.clear();
        self.chances.clear();
    }

    /// A copy whose targets are slots, now that it is known to have so many ways out.
    pub(super) fn closed(&self, ways_out: usize) -> Self {
        let targets = self.targets.iter().map(|target| Target(*target).slot(ways_out)).collect();
        Self { ways_out, heads: self.heads.clone(), targets, chances: self.chances.clone() }
    }

    /// With its slots counted from `base`.
    #[inline]
    pub(super) fn nodes(&self, base: usize) -> Nodes<'_, R> {
        let Self { ways_out, heads, targets, chances } = self;
        Nodes { heads, targets, chances, base, first: base + ways_out }
    }
}

impl<'a, R> Nodes<'a, R> {
    pub(super) const NONE: Self =
        Self { heads: &[], targets: &[], chances: &[], base: 0, first: 0 };

    /// The slot after the last of them.
    #[inline]
    pub(crate) fn end(&self) -> usize {
        self.first + self.heads.len()
    }

    /// Each after all that it leads to.
    #[inline(always)]
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = Node<'a, R>> + use<'a, R> {
        let Self { heads, targets, chances, base, first } = *self;
        heads.iter().enumerate().map(move |(index, head)| {
            let start = index.checked_sub(1).map_or(0, |before| heads[before].end);
            let targets = &targets[start as usize..head.end as usize];
            let chances = &chances[head.chances as usize..];
            Node { slot: first + index, mover: head.mover, base, targets, chances }
        })
    }
}

impl<'a, R> Node<'a, R> {
    /// The slot that each branch leads to.
    #[inline(always)]
    pub(crate) fn options(
        &self,
    ) -> impl ExactSizeIterator<Item = usize> + DoubleEndedIterator + use<'a, R> {
        let base = self.base;
        self.targets.iter().map(move |target| base + *target as usize)
    }

    #[inline(always)]
    pub(crate) fn option(&self, index: usize) -> usize {
        self.base + self.targets[index] as usize
    }

    /// The same for a chance node, each with its chance.
    #[inline(always)]
    pub(crate) fn branches(&self) -> impl Iterator<Item = (usize, &'a R)> + use<'a, R> {
        self.options().zip(self.chances)
    }
}

impl<R: Ratio, const N: usize> Flows<R, N> {
    /// Starts afresh with so many `slots`, none of which is possible yet.
    #[inline]
    pub(crate) fn reset(&mut self, slots: usize) {
        self.chances.clear();
        self.chances.resize(slots, std::array::from_fn(|_| R::default()));
        self.possible.clear();
        self.possible.resize(slots, 0);
    }

    #[inline(always)]
    pub(crate) fn at(&self, slot: usize, lane: usize) -> Option<&R> {
        (self.possible[slot] >> lane & 1 == 1).then(|| &self.chances[slot][lane])
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, slot: usize, lane: usize, chance: &R) {
        self.chances[slot][lane].add(chance);
        self.possible[slot] |= 1 << lane;
    }

    /// Takes them on through some `nodes`, where each decision takes the options that `picks` gives.
    #[inline(always)]
    pub(crate) fn pass(&mut self, nodes: &Nodes<R>, mut picks: impl FnMut(&Node<R>) -> [usize; N]) {
        let (chances, possible) = (&mut self.chances[..], &mut self.possible[..]);
        for node in nodes.iter().rev() {
            let lanes = possible[node.slot];
            if lanes == 0 {
                continue;
            }
            let flows = chances[node.slot].clone();
            if node.mover == Mover::Chance {
                for (slot, chance) in node.branches() {
                    chances[slot]
                        .iter_mut()
                        .zip(&flows)
                        .for_each(|(it, flow)| it.add_product(flow, chance));
                    possible[slot] |= lanes;
                }
                continue;
            }
            for (lane, pick) in picks(&node).into_iter().enumerate() {
                let slot = node.option(pick);
                chances[slot][lane].add(&flows[lane]);
                possible[slot] |= lanes & 1 << lane;
            }
        }
    }
}
