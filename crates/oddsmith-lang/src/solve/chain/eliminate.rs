//! Where the runs of a finite chain end, exactly.
//!
//! Nodes are taken out one by one. Each hands on the runs that it has, and whatever led to it is
//! joined straight to where it led. A move from a node to itself only delays, so the others are
//! scaled up by their own sum, and nothing is ever subtracted (Grassmann, Taksar and Heyman). That
//! costs one step for each move, where there are no cycles. Within a strongly connected part, taking
//! first the node with the fewest ways through it keeps the new moves few.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexMap;
use oddsmith_dice::{Budget, Meter, Weight};
use petgraph::graph::NodeIndex;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Exits;
use super::graph::{Gain, Gains, Graph, Move, Node};
use crate::diagnostic::Result;
use crate::ops::Cut;
use crate::outcome::Codebook;
use crate::solve::Spell;
use crate::solve::ratio::Ratio;

struct Elimination<'a, 'm, W: Weight> {
    nodes: &'a mut [Node<W>],
    gains: &'a mut Gains,
    /// For each node, the chance of the runs that are at it, by what they have gained.
    runs: Vec<IndexMap<Gain, Ratio<W>, FxBuildHasher>>,
    exits: Exits<W>,
    meter: &'a Meter<'m>,
}

pub(super) fn exits<W: Weight>(
    Graph { nodes, gains }: &mut Graph<W>,
    parts: &[Vec<NodeIndex>],
    entries: &[Move<W>],
    meter: &Meter,
) -> Result<Exits<W>> {
    let runs = nodes.iter().map(|_| IndexMap::default()).collect();
    let mut work = Elimination { nodes, gains, runs, exits: (Vec::new(), Cut::NONE), meter };
    work.hand_on(Gains::NOTHING, &Ratio::one(), entries)?;
    for part in parts {
        match part[..] {
            [node] => work.take_out(node.index() as u32).map(drop)?,
            _ => work.take_apart(part)?,
        }
    }
    Ok(work.exits)
}

/// The share of the runs that ever reach an unexplored node, if that is quickly found.
pub(super) fn share_unexplored<W: Weight>(
    graph: &Graph<W>,
    parts: &[Vec<NodeIndex>],
    entries: &[Move<W>],
    budget: &dyn Budget,
) -> Option<f64> {
    let rough = |moves: &[Move<W>]| {
        let rough = |it: &Move<W>| Move {
            to: it.to,
            gain: Gains::NOTHING,
            chance: Ratio::new(&it.chance.to_f64(), &1.0),
        };
        Move::merged(moves.iter().map(rough).collect())
    };
    let node = |node: &Node<W>| Node {
        moves: rough(&node.moves),
        cut: Cut::NONE,
        is_exit: node.moves.is_empty(),
    };
    let mut copy = Graph {
        nodes: graph.nodes.iter().map(node).collect(),
        ..Graph::new(0, Codebook::default())
    };
    let (ends, _) =
        exits(&mut copy, parts, &rough(entries), &Meter::new(&Spell::moment(budget))).ok()?;
    let unexplored = ends.iter().filter(|end| !graph.nodes[end.to as usize].is_exit);
    let [unexplored, all] =
        [Ratio::sum(unexplored.map(|it| &it.chance)), Ratio::sum(ends.iter().map(|it| &it.chance))];
    Some(unexplored.map_or(0.0, |it| it.to_f64()) / all?.to_f64())
}

impl<W: Weight> Elimination<'_, '_, W> {
    fn hand_on(&mut self, gained: Gain, chance: &Ratio<W>, moves: &[Move<W>]) -> Result<()> {
        for it in moves {
            let (runs, chance) = (&mut self.runs[it.to as usize], chance.times(&it.chance));
            let entry = runs.entry(self.gains.sum(gained, it.gain)?);
            entry.and_modify(|sum| sum.add(&chance)).or_insert(chance);
        }
        Ok(self.meter.spend(moves.len() * chance.cost()?)?)
    }

    /// Hands on a node's runs, and gives it as it is without its move to itself.
    fn take_out(&mut self, number: u32) -> Result<Node<W>> {
        let mut node = std::mem::take(&mut self.nodes[number as usize]);
        let has_cycle = node.moves.extract_if(.., |it| it.to == number).count() > 0;
        if has_cycle {
            let away = Ratio::sum(node.moves.iter().map(|it| &it.chance)).expect("it is no trap");
            let stay = away.inverse()?;
            node.moves.iter_mut().for_each(|it| it.chance = it.chance.times(&stay).reduced());
            node.cut = node.cut.scaled(stay.to_f64());
        }
        for (gain, chance) in std::mem::take(&mut self.runs[number as usize]) {
            let chance = if has_cycle { chance.reduced() } else { chance };
            self.hand_on(gain, &chance, &node.moves)?;
            if !node.cut.is_none() {
                self.exits.1 = self.exits.1.plus(node.cut.scaled(chance.to_f64()));
            }
            self.exits.0.extend(node.is_exit.then_some(Move { to: number, gain, chance }));
        }
        Ok(node)
    }

    /// Takes out all the nodes of a part that has cycles.
    fn take_apart(&mut self, part: &[NodeIndex]) -> Result<()> {
        let part = || part.iter().map(|node| node.index() as u32);
        let mut sources: FxHashMap<_, _> = part().map(|it| (it, FxHashSet::default())).collect();
        part().for_each(|from| link(&mut sources, from, &self.nodes[from as usize].moves));
        let ways = |nodes: &[Node<W>], sources: &Sources, node: u32| {
            Some(Reverse((sources.get(&node)?.len() * nodes[node as usize].moves.len(), node)))
        };
        let mut queue: BinaryHeap<_> =
            part().flat_map(|it| ways(self.nodes, &sources, it)).collect();
        while let Some(queued @ Reverse((_, number))) = queue.pop() {
            match ways(self.nodes, &sources, number) {
                Some(now) if now >= queued => {}
                outdated => {
                    queue.extend(outdated);
                    continue;
                }
            }
            let (from, node) =
                (sources.remove(&number).unwrap_or_default(), self.take_out(number)?);
            node.moves
                .iter()
                .for_each(|it| _ = sources.get_mut(&it.to).map(|it| it.remove(&number)));
            for from in from {
                self.bypass(from, number, &node, &mut sources)?;
            }
        }
        Ok(())
    }

    /// Replaces the move `from` one node to the one with this `number` by that `node`'s own moves.
    fn bypass(
        &mut self,
        from: u32,
        number: u32,
        node: &Node<W>,
        sources: &mut Sources,
    ) -> Result<()> {
        let Node { moves, cut, .. } = &mut self.nodes[from as usize];
        let first = moves.remove(moves.partition_point(|it| it.to < number));
        let chance = first.chance.reduced();
        // Both lists are in the order of where they lead.
        let (known, mut at) = (moves.len(), 0);
        for second in &node.moves {
            let (to, gain) = (second.to, self.gains.sum(first.gain, second.gain)?);
            let chance = chance.times(&second.chance);
            at += moves[at..known].iter().take_while(|it| it.to < to).count();
            match moves[at..known]
                .iter_mut()
                .take_while(|it| it.to == to)
                .find(|it| it.gain == gain)
            {
                Some(same) => same.chance.add(&chance),
                None => moves.push(Move { to, gain, chance }),
            }
        }
        if moves.len() > known {
            link(sources, from, &moves[known..]);
            moves.sort_by_key(|it| it.to);
        }
        *cut = cut.plus(node.cut.scaled(chance.to_f64()));
        Ok(self.meter.spend(moves.len() * chance.cost()?)?)
    }
}

/// For each node that is left of a part, the others that have a move to it.
type Sources = FxHashMap<u32, FxHashSet<u32>>;

fn link<W: Weight>(sources: &mut Sources, from: u32, moves: &[Move<W>]) {
    for it in moves.iter().filter(|it| it.to != from) {
        sources.entry(it.to).and_modify(|sources| _ = sources.insert(from));
    }
}
