//! The Bellman backup: a state's value from those of its successors, and where its best options lead.
//!
//! States that share an opening go through it side by side, in lanes that the compiler turns into
//! vector instructions. Each lane does what one state alone would, so no result depends on that.

use multiversion::multiversion;
use oddsmith_dice::Meter;

use super::{Policy, Problem};
use crate::fault::Result;
use crate::graph::{Flows, Mover, Node, Nodes, Player, State, Step};
use crate::ratio::Ratio;
use crate::value::Value;

/// How many states go side by side, and the fewest for which that pays.
const LANES: usize = 16;
const FEWEST_LANES: usize = 4;

/// What is wanted of a backup.
pub(crate) enum Want<'a, R, V> {
    /// Each state's value.
    Value(&'a mut dyn FnMut(State, &V)),
    /// The chance of each exit of its step, if each decision takes the first of its best options.
    Flows(&'a mut dyn FnMut(&Step<R>, &Flows<R>)),
}

/// Room for `N` states.
struct Lanes<R, V, const N: usize> {
    rests: [Vec<[V; 1]>; N],
    opening: Vec<[V; N]>,
    rest_flows: Flows<R>,
    opening_flows: Flows<R, N>,
}

/// Backs up each of the `states` in turn, from the values that the `policy` has for their successors.
/// Those that share an opening should be neighbours.
pub(crate) fn back_up<R: Ratio, V: Value<R>>(
    problem: &Problem<R>,
    policy: &Policy<R>,
    states: &[State],
    mut want: Want<R, V>,
    meter: &Meter,
) -> Result<()> {
    let (mut narrow, mut wide) = (Lanes::<R, V, 1>::new(), Lanes::<R, V, LANES>::new());
    let opening = |state: &State| problem.graph.opening(*state);
    let alike =
        states.chunk_by(|left, right| opening(left).is_some() && opening(left) == opening(right));
    for group in alike.flat_map(|alike| alike.chunks(LANES)) {
        if !R::IS_EXACT && group.len() >= FEWEST_LANES {
            wide.back_up(problem, policy, group, &mut want, meter)?;
        } else {
            group
                .chunks(1)
                .try_for_each(|one| narrow.back_up(problem, policy, one, &mut want, meter))?;
        }
    }
    Ok(())
}

impl<R: Ratio, V: Value<R>, const N: usize> Lanes<R, V, N> {
    fn new() -> Self {
        let (opening, rest_flows, opening_flows) = Default::default();
        Self { rests: std::array::from_fn(|_| Vec::new()), opening, rest_flows, opening_flows }
    }

    fn back_up(
        &mut self,
        problem: &Problem<R>,
        policy: &Policy<R>,
        states: &[State],
        want: &mut Want<R, V>,
        meter: &Meter,
    ) -> Result<()> {
        let (graph, sole) = (problem.graph, problem.sole_player());
        let opening = graph.step(states[0]).opening().map(|(nodes, _)| nodes);
        grow(&mut self.opening, opening.as_ref().map_or(0, Nodes::end));
        for (lane, (state, slots)) in states.iter().zip(&mut self.rests).enumerate() {
            let step = graph.step(*state);
            grow(slots, step.rest.end());
            slots
                .iter_mut()
                .zip(step.exits())
                .for_each(|(slot, exit)| *slot = [policy.along(problem, exit)]);
            fill(&step.rest, slots, sole);
            for (slot, entry) in
                self.opening.iter_mut().zip(step.opening().map_or(&[][..], |it| it.1))
            {
                slot[lane].clone_from(&slots[*entry as usize][0]);
            }
            meter.spend(step.size() * slots[step.rest.end() - 1][0].sum_cost()?)?;
        }
        if let Some(nodes) = &opening {
            fill(nodes, &mut self.opening, sole);
            if let Want::Flows(_) = want {
                self.opening_flows.reset(nodes.end());
                (0..states.len())
                    .for_each(|it| self.opening_flows.add(nodes.end() - 1, it, &R::one()));
                flow(nodes, &self.opening, sole, &mut self.opening_flows);
            }
        }
        for (lane, (state, slots)) in states.iter().zip(&self.rests).enumerate() {
            let (step, flows) = (graph.step(*state), &mut self.rest_flows);
            match (&mut *want, &opening) {
                (Want::Value(take), Some(nodes)) => {
                    take(*state, &self.opening[nodes.end() - 1][lane])
                }
                (Want::Value(take), None) => take(*state, &slots[step.rest.end() - 1][0]),
                (Want::Flows(take), _) => {
                    flows.reset(step.rest.end());
                    match step.opening() {
                        None => flows.add(step.rest.end() - 1, 0, &R::one()),
                        Some((_, entries)) => {
                            entries.iter().enumerate().for_each(|(slot, entry)| {
                                let chance = self.opening_flows.at(slot, lane);
                                chance.inspect(|chance| flows.add(*entry as usize, 0, chance));
                            })
                        }
                    }
                    flow(&step.rest, slots, sole, flows);
                    take(&step, flows);
                }
            }
        }
        Ok(())
    }
}

#[inline]
fn grow<V: Default, const N: usize>(slots: &mut Vec<[V; N]>, length: usize) {
    if slots.len() < length {
        slots.resize_with(length, || std::array::from_fn(|_| V::default()));
    }
}

/// Fills the `slots` of some `nodes` from the earlier ones. A `sole` player decides for all.
#[multiversion(targets("x86_64+avx2"))]
fn fill<R: Ratio, V: Value<R>, const N: usize>(
    nodes: &Nodes<R>,
    slots: &mut [[V; N]],
    sole: Option<Player>,
) {
    for node in nodes.iter() {
        slots[node.slot] = match node.mover {
            Mover::Chance => {
                let mut sum: [V; N] = std::array::from_fn(|_| V::default());
                for (slot, chance) in node.branches() {
                    sum.iter_mut()
                        .zip(&slots[slot])
                        .for_each(|(sum, it)| sum.add_times(it, chance));
                }
                sum
            }
            // Apart, so that each loop is compiled for its player.
            Mover::Player(it) if sole.unwrap_or(it) == Player::MAX => {
                best(&node, slots, Player::MAX)
            }
            Mover::Player(it) => best(&node, slots, sole.unwrap_or(it)),
        };
    }
}

#[inline(always)]
fn best<R, V: Value<R>, const N: usize>(
    node: &Node<R>,
    slots: &[[V; N]],
    player: Player,
) -> [V; N] {
    let mut best = slots[node.option(0)].clone();
    for slot in node.options().skip(1) {
        best.iter_mut().zip(&slots[slot]).for_each(|(best, other)| best.improve(other, player));
    }
    best
}

/// Takes the `flows` on through some `nodes`, whose `slots` have been filled.
#[multiversion(targets("x86_64+avx2"))]
fn flow<R: Ratio, V: Value<R>, const N: usize>(
    nodes: &Nodes<R>,
    slots: &[[V; N]],
    sole: Option<Player>,
    flows: &mut Flows<R, N>,
) {
    flows.pass(
        nodes,
        #[inline(always)]
        |node| match node.mover {
            Mover::Player(it) if sole.unwrap_or(it) == Player::MAX => {
                picks(node, slots, Player::MAX)
            }
            Mover::Player(it) => picks(node, slots, sole.unwrap_or(it)),
            Mover::Chance => unreachable!("it has no picks"),
        },
    );
}

/// The first option that is as good as the best. It looks at them all, as stopping costs more.
#[inline(always)]
fn picks<R, V: Value<R>, const N: usize>(
    node: &Node<R>,
    slots: &[[V; N]],
    player: Player,
) -> [usize; N] {
    let (best, mut picks) = (slots[node.slot].clone(), [0; N]);
    for (option, slot) in node.options().enumerate().rev() {
        for ((pick, best), value) in picks.iter_mut().zip(&best).zip(&slots[slot]) {
            *pick = std::hint::select_unpredictable(best.beats(value, player), *pick, option);
        }
    }
    picks
}
