//! Situations and the moves between them, with nothing left of the program.

use oddsmith_dice::Meter;
use rustc_hash::FxHashMap;

use super::components::{Component, Components};
use super::factors::{Factors, Matrix};
use super::gains::{Gain, Gains};
use super::{eliminate, iterate};
use crate::diagnostic::Result;
use crate::ops::Cut;
use crate::solve::Spell;
use crate::solve::ratio::{Precision, Ratio};

/// A graph with more moves isn't tried for how many runs reach its edge.
const MOST_MOVES_TRIED: usize = 1_000_000;

/// Nodes get their moves in the order of their numbers. One that has none, and is no exit, is
/// unexplored.
#[derive(Default)]
pub(in crate::solve) struct Graph<W: Precision> {
    /// For each node, whether it is an exit.
    pub(in crate::solve) exits: Vec<bool>,
    moves: Vec<Move<W::Ratio>>,
    ends: Vec<usize>,
    /// What is cut each time that a run leaves a node, where anything is.
    cuts: FxHashMap<u32, Cut>,
}

#[derive(Clone)]
pub(in crate::solve) struct Move<R> {
    pub(in crate::solve) to: u32,
    pub(in crate::solve) gain: Gain,
    pub(in crate::solve) chance: R,
}

/// Where the runs leave a graph, each as a move from its start, and what was cut on the way.
pub(in crate::solve) type Exits<R> = (Vec<Move<R>>, Cut);

/// What becomes of the runs that enter a graph.
pub(in crate::solve) enum Outlook<R> {
    /// There is no way out from this node.
    Trapped(u32),
    Ended {
        exits: Exits<R>,
        has_cycles: bool,
    },
    /// Next to none were left after so many rounds.
    Unending {
        exits: Exits<R>,
        rounds: u64,
    },
    /// Too many reach nodes that are unexplored.
    Unknown,
}

impl<R: Ratio> Move<R> {
    /// Puts the `moves` in order, with those that go the same way as one.
    pub(in crate::solve) fn merge(moves: &mut Vec<Self>) {
        moves.sort_by_key(|it| (it.to, it.gain));
        moves.dedup_by(|later, kept| {
            let is_same = (later.to, later.gain) == (kept.to, kept.gain);
            if is_same {
                kept.chance.add(&later.chance);
            }
            is_same
        });
    }
}

impl<W: Precision> Graph<W> {
    /// Gives the next node its `moves`.
    pub(in crate::solve) fn push(
        &mut self,
        moves: impl IntoIterator<Item = Move<W::Ratio>>,
        cut: Cut,
    ) {
        self.cuts.extend((!cut.is_none()).then_some((self.ends.len() as u32, cut)));
        self.moves.extend(moves);
        self.ends.push(self.moves.len());
    }

    #[inline]
    pub(in crate::solve) fn moves(&self, node: u32) -> &[Move<W::Ratio>] {
        let Some(end) = self.ends.get(node as usize) else { return &[] };
        &self.moves[node.checked_sub(1).map_or(0, |before| self.ends[before as usize])..*end]
    }

    #[inline]
    pub(super) fn cut(&self, node: u32) -> Cut {
        if self.cuts.is_empty() {
            Cut::NONE
        } else {
            self.cuts.get(&node).copied().unwrap_or_default()
        }
    }

    pub(super) fn size(&self) -> usize {
        self.moves.len()
    }

    pub(in crate::solve) fn components(&self) -> Components {
        Components::of(self.exits.len(), |node| self.moves(node).iter().map(|it| it.to))
    }

    /// Pushes the `entries` through it. Unless it `is_whole`, too much may get lost. If the runs have
    /// no last round, the share `tolerance` of them is left out.
    pub(in crate::solve) fn outlook(
        &self,
        (entries, gains): (&[Move<W::Ratio>], &mut Gains),
        components: &Components,
        is_whole: bool,
        tolerance: f64,
        meter: &Meter,
    ) -> Result<Outlook<W::Ratio>> {
        let leaves = |component: &Component, node: &u32| {
            self.moves(*node).iter().any(|it| components.index(component, it.to).is_none())
        };
        let traps = components
            .iter()
            .filter(|it| it.is_cyclic && !components.nodes(it).iter().any(|node| leaves(it, node)));
        if let Some(node) = traps.flat_map(|it| components.nodes(it)).min() {
            return Ok(Outlook::Trapped(*node));
        }
        if is_whole && let Some(exits) = eliminate::exits(self, components, entries, gains, meter)?
        {
            return Ok(Outlook::Ended { exits, has_cycles: components.has_cycles() });
        }
        let mut ended = iterate::exits(self, entries, gains, tolerance, is_whole, meter)?;
        // A slow game may yet be sure to end before it gets far.
        if ended.is_none()
            && self.size() <= MOST_MOVES_TRIED
            && self
                .share_unexplored(components, entries, meter)
                .is_some_and(|it| it < tolerance / 2.0)
        {
            ended = iterate::exits(self, entries, gains, tolerance, true, meter)?;
        }
        Ok(ended.map_or(Outlook::Unknown, |(exits, rounds)| Outlook::Unending { exits, rounds }))
    }

    /// The share of the runs that ever reach an unexplored node, if that is quickly found.
    fn share_unexplored(
        &self,
        components: &Components,
        entries: &[Move<W::Ratio>],
        meter: &Meter,
    ) -> Option<f64> {
        let mut visits = vec![0.0; self.exits.len()];
        entries.iter().for_each(|it| visits[it.to as usize] += it.chance.to_f64());
        let all: f64 = visits.iter().sum();
        self.visit(components, &mut visits, &Meter::new(&Spell::moment(meter.budget()))).ok()?;
        let is_unexplored =
            |node: &usize| !self.exits[*node] && self.moves(*node as u32).is_empty();
        Some((0..visits.len()).filter(is_unexplored).map(|node| visits[node]).sum::<f64>() / all)
    }

    /// Turns what enters at each node into all that ever passes through there.
    pub(in crate::solve) fn visit(
        &self,
        components: &Components,
        loads: &mut [f64],
        meter: &Meter,
    ) -> Result<()> {
        for component in components.iter().rev() {
            let nodes = components.nodes(component);
            if component.is_cyclic {
                let mut own = Vec::from_iter(nodes.iter().map(|node| loads[*node as usize]));
                self.factors(components, component, Ratio::to_f64, meter)?
                    .forward(&mut own, meter)?;
                nodes.iter().zip(own).for_each(|(node, load)| loads[*node as usize] = load);
            }
            for &node in nodes {
                for it in self
                    .moves(node)
                    .iter()
                    .filter(|it| components.index(component, it.to).is_none())
                {
                    loads[it.to as usize] += loads[node as usize] * it.chance.to_f64();
                }
                meter.spend(self.moves(node).len())?;
            }
        }
        Ok(())
    }

    /// Those of a component that has cycles and a way out, with each chance `converted`.
    pub(super) fn factors<R: Ratio>(
        &self,
        components: &Components,
        component: &Component,
        converted: impl Fn(&W::Ratio) -> R,
        meter: &Meter,
    ) -> Result<Factors<R>> {
        let mut matrix = Matrix::default();
        for node in components.nodes(component) {
            let to = |node| components.index(component, node).unwrap_or(Matrix::<R>::OUT);
            matrix.push(self.moves(*node).iter().map(|it| (to(it.to), converted(&it.chance))));
        }
        Ok(Factors::of(&matrix, meter)?.expect("it is no trap"))
    }
}
