//! A loop's situations and the moves between them, with nothing left of the program.

use oddsmith_dice::Weight;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use smallvec::SmallVec;

use crate::diagnostic::Result;
use crate::ops::{Arithmetic, Cut};
use crate::outcome::Codebook;
use crate::solve::ratio::Ratio;
use crate::vm::Interner;

/// The number that [`Gains`] knows an amount for each tally by.
pub(super) type Gain = u32;

pub(super) struct Graph<W: Weight> {
    pub(super) nodes: Vec<Node<W>>,
    pub(super) gains: Gains,
}

/// A node that has no moves and is no exit has yet to be explored.
#[derive(Default)]
pub(super) struct Node<W: Weight> {
    /// In the order of where they lead, and each only once.
    pub(super) moves: Vec<Move<W>>,
    /// What is cut each time that a round starts here.
    pub(super) cut: Cut,
    pub(super) is_exit: bool,
}

#[derive(Clone)]
pub(super) struct Move<W: Weight> {
    pub(super) to: u32,
    pub(super) gain: Gain,
    pub(super) chance: Ratio<W>,
}

/// An amount is a number, or the code of a record.
pub(super) struct Gains {
    amounts: Interner<(), i64>,
    codebook: Codebook,
}

pub(super) enum Outlook {
    /// There is no way out from this node.
    Trapping(u32),
    /// Some cycle gains something, so a tally has no end.
    Unending(Parts),
    Finite(Parts),
}

/// The strongly connected parts, in an order in which no move goes back.
pub(super) type Parts = Vec<Vec<NodeIndex>>;

impl<W: Weight> Move<W> {
    /// The `moves` in order, with those that go the same way as one.
    pub(super) fn merged(mut moves: Vec<Self>) -> Vec<Self> {
        moves.sort_by_key(|it| (it.to, it.gain));
        moves.dedup_by(|later, kept| {
            let is_same = (later.to, later.gain) == (kept.to, kept.gain);
            if is_same {
                kept.chance.add(&later.chance);
            }
            is_same
        });
        moves
    }
}

impl Gains {
    pub(super) const NOTHING: Gain = 0;

    pub(super) fn number(&mut self, amounts: &[i64]) -> Gain {
        if amounts.is_empty() { Self::NOTHING } else { self.amounts.intern((), amounts.iter()).0 }
    }

    pub(super) fn get(&self, gain: Gain) -> &[i64] {
        self.amounts.get(gain).1
    }

    pub(super) fn len(&self) -> usize {
        self.amounts.len()
    }

    #[inline]
    pub(super) fn sum(&mut self, left: Gain, right: Gain) -> Result<Gain> {
        if left == Self::NOTHING || right == Self::NOTHING {
            return Ok(left.max(right));
        }
        let pairs = self.get(left).iter().zip(self.get(right));
        let sums = pairs.map(|(left, right)| Arithmetic::Add.of_any(&self.codebook, *left, *right));
        Ok(self.number(&sums.collect::<Result<SmallVec<[_; 2]>>>()?))
    }
}

impl<W: Weight> Graph<W> {
    pub(super) fn new(tallies: usize, codebook: Codebook) -> Self {
        let mut amounts = Interner::default();
        amounts.intern((), vec![0; tallies].iter());
        Self { nodes: Vec::new(), gains: Gains { amounts, codebook } }
    }

    /// Whether some move leads back to where it starts.
    pub(super) fn has_loops(&self) -> bool {
        (0..).zip(&self.nodes).any(|(from, node)| node.moves.iter().any(|it| it.to == from))
    }

    pub(super) fn outlook(&mut self) -> Result<Outlook> {
        let parts = self.parts();
        let mut part_of = vec![0; self.nodes.len()];
        for (index, part) in parts.iter().enumerate() {
            part.iter().for_each(|node| part_of[node.index()] = index);
        }
        for (index, part) in parts.iter().enumerate() {
            let mut moves = part.iter().flat_map(|node| &self.nodes[node.index()].moves).peekable();
            if moves.peek().is_some() && moves.all(|it| part_of[it.to as usize] == index) {
                return Ok(Outlook::Trapping(part.iter().min().map_or(0, |it| it.index() as u32)));
            }
        }
        // No cycle gains anything just if all the ways to a node within its part gain the same.
        let mut gained = vec![None; self.nodes.len()];
        let mut pending: Vec<_> =
            parts.iter().map(|part| (part[0].index(), Gains::NOTHING)).collect();
        while let Some((node, gain)) = pending.pop().filter(|_| self.gains.len() > 1) {
            match gained[node].replace(gain) {
                Some(other) if other != gain => return Ok(Outlook::Unending(parts)),
                Some(_) => continue,
                None => {}
            }
            for it in
                self.nodes[node].moves.iter().filter(|it| part_of[it.to as usize] == part_of[node])
            {
                pending.push((it.to as usize, self.gains.sum(gain, it.gain)?));
            }
        }
        Ok(Outlook::Finite(parts))
    }

    fn parts(&self) -> Parts {
        let mut links = DiGraph::<(), ()>::with_capacity(self.nodes.len(), 0);
        self.nodes.iter().for_each(|_| _ = links.add_node(()));
        for (from, node) in (0..).zip(&self.nodes) {
            let targets = node.moves.chunk_by(|a, b| a.to == b.to);
            links.extend_with_edges(targets.map(|same| (from, same[0].to)));
        }
        let mut parts = kosaraju_scc(&links);
        parts.reverse();
        parts
    }
}
