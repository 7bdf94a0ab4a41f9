//! Where the runs of a finite chain end, exactly.
//!
//! Each state hands on its runs once all have arrived, which costs one step for each transition.
//! Where there are cycles, their [`Factors`](crate::linear::Factors) first say how often runs come by.

use oddsmith_dice::Meter;

use super::rewards::{Rewards, sum};
use super::{Absorption, Chain, factors};
use crate::fault::{Error, Result};
use crate::game::Game;
use crate::graph::{Component, Components, Graph, Reward, Transition};
use crate::ratio::Ratio;

/// There is none if some cycle has a reward, as the rewards then have no end.
pub(super) fn absorption<G: Game>(
    &Chain { graph, components, starts, .. }: &Chain<G::Chance>,
    game: &mut G,
    meter: &Meter,
) -> Result<Option<Absorption<G::Chance>>, Error<G::Error>> {
    let mut potentials = vec![0; graph.len()];
    for component in components.iter().filter(|component| component.is_cyclic) {
        if !find_potentials(graph, components, component, game, &mut potentials)? {
            return Ok(None);
        }
    }
    let mut runs = Vec::from_iter((0..graph.len()).map(|_| Rewards::default()));
    starts.iter().try_for_each(|it| runs[it.to as usize].add(it.reward, it.chance.clone()))?;
    let (mut endings, mut visits, mut own) = (Vec::new(), vec![0.0; graph.len()], Vec::new());
    for component in components.iter().rev() {
        let states = components.states(component);
        own.extend(states.iter().map(|state| std::mem::take(&mut runs[*state as usize])));
        if component.is_cyclic {
            // Less their state's potential, runs keep their rewards while in the component.
            for (state, here) in states.iter().zip(&mut own) {
                let back = sum(game, 0, -1, potentials[*state as usize])?;
                if back != 0 {
                    let before = std::mem::take(here);
                    here.add_moved(&before, (back, &Ratio::one()), game)?;
                }
            }
            factors(graph, components, component, Clone::clone, meter)?.forward(&mut own, meter)?;
        }
        for (&state, here) in states.iter().zip(own.drain(..)) {
            for it in graph.row(state).filter(|it| !components.holds(component, it.to)) {
                let reward = sum(game, potentials[state as usize], 1, it.reward)?;
                runs[it.to as usize].add_moved(&here, (reward, it.chance), game)?;
            }
            meter.spend(graph.successors(state).len() * here.cost()?)?;
            if game.counts_visits() {
                visits[state as usize] = here.chance();
            }
            if graph.is_end[state as usize] {
                let ending = |(reward, chance)| Transition { to: state, reward, chance };
                endings.extend(here.iter().map(ending));
            }
        }
    }
    Ok(Some(Absorption { endings, visits, has_cycles: components.has_cycles(), truncation: None }))
}

/// Notes what is gained on the way from a component's last state to each. Says whether all ways to a
/// state gain the same, which is so just if no cycle has a reward.
fn find_potentials<G: Game>(
    graph: &Graph<G::Chance>,
    components: &Components,
    component: &Component,
    game: &mut G,
    potentials: &mut [Reward],
) -> Result<bool, Error<G::Error>> {
    // Backwards, each state comes after the one that the search found it from.
    let states = components.states(component);
    let mut is_known = Vec::from_iter((1..=states.len()).map(|count| count == states.len()));
    for &state in states.iter().rev() {
        for it in graph.row(state) {
            let Some(index) = components.index(component, it.to) else { continue };
            let potential = sum(game, potentials[state as usize], 1, it.reward)?;
            let before = std::mem::replace(&mut potentials[it.to as usize], potential);
            if std::mem::replace(&mut is_known[index as usize], true) && before != potential {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
