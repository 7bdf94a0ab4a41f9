//! Where the runs of a finite chain end, exactly.
//!
//! Each node hands on its runs once all have arrived, which costs one step for each move. Where
//! there are cycles, their [`Factors`](super::factors::Factors) first say how often runs come by.

use oddsmith_dice::Meter;

use super::components::{Component, Components};
use super::gains::{Gain, Gains, Tallies};
use super::graph::{Exits, Graph, Move};
use crate::diagnostic::Result;
use crate::ops::{Arithmetic, Cut};
use crate::solve::ratio::{Precision, Ratio};

/// There are none if some cycle gains something, as a tally then has no end.
pub(super) fn exits<W: Precision>(
    graph: &Graph<W>,
    components: &Components,
    entries: &[Move<W::Ratio>],
    gains: &mut Gains,
    meter: &Meter,
) -> Result<Option<Exits<W::Ratio>>> {
    let mut gained = vec![0; graph.exits.len()];
    for component in components.iter().filter(|component| component.is_cyclic) {
        if !gain_within(graph, components, component, gains, &mut gained)? {
            return Ok(None);
        }
    }
    let mut runs = Vec::from_iter(graph.exits.iter().map(|_| Tallies::<W>::default()));
    entries.iter().try_for_each(|it| runs[it.to as usize].add(it.gain, it.chance.clone()))?;
    let (mut exits, mut cut, mut own) = (Vec::new(), Cut::NONE, Vec::new());
    for component in components.iter().rev() {
        let nodes = components.nodes(component);
        own.extend(nodes.iter().map(|node| std::mem::take(&mut runs[*node as usize])));
        if component.is_cyclic {
            // Less what they gain within the component, runs keep their tallies while in it.
            for (node, here) in nodes.iter().zip(&mut own).filter(|it| gained[*it.0 as usize] != 0)
            {
                let back = gains.apply(Arithmetic::Subtract, 0, gained[*node as usize])?;
                let before = std::mem::take(here);
                here.add_moved(&before, (back, &Ratio::one()), gains)?;
            }
            graph.factors(components, component, Clone::clone, meter)?.forward(&mut own, meter)?;
        }
        for (&node, here) in nodes.iter().zip(own.drain(..)) {
            for it in
                graph.moves(node).iter().filter(|it| components.index(component, it.to).is_none())
            {
                let gain = gains.sum(gained[node as usize], it.gain)?;
                runs[it.to as usize].add_moved(&here, (gain, &it.chance), gains)?;
            }
            meter.spend(graph.moves(node).len() * here.cost()?)?;
            if !graph.cut(node).is_none() {
                cut = cut.plus(graph.cut(node).scaled(here.chance()));
            }
            if graph.exits[node as usize] {
                exits.extend(here.iter().map(|(gain, chance)| Move { to: node, gain, chance }));
            }
        }
    }
    Ok(Some((exits, cut)))
}

/// Notes what is `gained` on the way from a component's last node to each. Says whether all ways to a
/// node gain the same, which is so just if no cycle gains anything.
fn gain_within<W: Precision>(
    graph: &Graph<W>,
    components: &Components,
    component: &Component,
    gains: &mut Gains,
    gained: &mut [Gain],
) -> Result<bool> {
    // Backwards, each node comes after the one that the search found it from.
    let nodes = components.nodes(component);
    let mut is_known = Vec::from_iter((1..=nodes.len()).map(|count| count == nodes.len()));
    for &node in nodes.iter().rev() {
        for it in graph.moves(node) {
            let Some(index) = components.index(component, it.to) else { continue };
            let gain = gains.sum(gained[node as usize], it.gain)?;
            let before = std::mem::replace(&mut gained[it.to as usize], gain);
            if std::mem::replace(&mut is_known[index as usize], true) && before != gain {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
