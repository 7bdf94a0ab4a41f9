//! A game with its decisions made, which is a Markov chain.

use oddsmith_dice::Meter;

use super::{Policy, Problem, Want, back_up, in_blocks};
use crate::chain::visit;
use crate::fault::Result;
use crate::graph::{Components, Flows, Graph, Mover, Node, State, Step, Transition};
use crate::ratio::Ratio;
use crate::value::{Shares, Signed, Value};

const UNREACHED: State = State::MAX;

/// It has only the states that the policy reaches, and the first is the start.
pub(crate) struct InducedChain<R> {
    pub(crate) graph: Graph<R>,
    pub(crate) components: Components,
    /// The game's number for each of its own.
    pub(crate) states: Vec<State>,
}

/// The transitions from some states in turn, to the game's numbers, and how many each has.
type Rows<R> = (Vec<Transition<R>>, Vec<usize>);

impl<R: Ratio> InducedChain<R> {
    /// No run is followed from the state `horizon` or a later one.
    pub(crate) fn new(
        problem: &Problem<R>,
        policy: &Policy<R>,
        (start, horizon): (State, State),
        meter: &Meter,
    ) -> Result<Self> {
        let game = problem.graph;
        let (mut graph, mut states) = (Graph::default(), vec![start]);
        let mut numbers = vec![UNREACHED; game.len()];
        numbers[start as usize] = 0;
        while let done = graph.len()
            && done < states.len()
        {
            let rows = |states: &[State], meter: &Meter| match problem.is_signed() {
                _ if problem.width() > 1 => {
                    rows::<R, Shares<R>>(problem, policy, states, horizon, meter)
                }
                true => rows::<R, Signed<R>>(problem, policy, states, horizon, meter),
                false => rows::<R, R>(problem, policy, states, horizon, meter),
            };
            // Finding the policy was the first half of the same task.
            let progress = |more| ((game.len() + done + more) as u64, 2 * game.len() as u64);
            let blocks = in_blocks(&states[done..], |it| game.size(*it), rows, progress, meter)?;

            let found = states.len();
            for Transition { to, .. } in blocks.iter().flat_map(|(transitions, _)| transitions) {
                if numbers[*to as usize] == UNREACHED {
                    numbers[*to as usize] = 0;
                    states.push(*to);
                }
            }
            game.group_by_opening(&mut states[found..]);
            (found..states.len()).for_each(|it| numbers[states[it] as usize] = it as State);
            for (transitions, counts) in blocks {
                let renumbered =
                    |it: Transition<R>| Transition { to: numbers[it.to as usize], ..it };
                let mut transitions = transitions.into_iter().map(renumbered);
                for count in counts {
                    graph.is_end.push(game.is_end[states[graph.len()] as usize]);
                    graph.push(Mover::Chance, transitions.by_ref().take(count));
                }
            }
        }
        Ok(Self { components: graph.components(), graph, states })
    }

    /// How often a run comes to each of its states, on average.
    pub(crate) fn visits(&self, meter: &Meter) -> Result<Vec<f64>> {
        let mut visits = vec![0.0; self.states.len()];
        visits[0] = 1.0;
        visit(&self.graph, &self.components, R::to_f64, &mut visits, meter).map(|()| visits)
    }
}

fn rows<R: Ratio, V: Value<R>>(
    problem: &Problem<R>,
    policy: &Policy<R>,
    states: &[State],
    horizon: State,
    meter: &Meter,
) -> Result<Rows<R>> {
    let (mut rows, mut flows) = (Rows::default(), Flows::default());
    let goes_on = |state: &State| *state < horizon && !problem.successors(*state).is_empty();
    let needs_values = |state: &State| goes_on(state) && policy.kept(*state).is_none();
    for alike in states.chunk_by(|left, right| needs_values(left) && needs_values(right)) {
        if needs_values(&alike[0]) {
            let want = Want::Flows(&mut |step, flows| add_row(&mut rows, step, flows));
            back_up::<R, V>(problem, policy, alike, want, meter)?;
        } else if let Some(kept) = policy.kept(alike[0]).filter(|_| goes_on(&alike[0])) {
            let step = problem.graph.step(alike[0]);
            let pick = |node: &Node<R>| kept[node.slot - step.exits().len()] as usize;
            step.flow(&mut flows, pick);
            add_row(&mut rows, &step, &flows);
            meter.spend(step.size())?;
        } else {
            rows.1.push(0);
        }
    }
    Ok(rows)
}

fn add_row<R: Ratio>((transitions, counts): &mut Rows<R>, step: &Step<R>, flows: &Flows<R>) {
    let before = transitions.len();
    transitions.extend(step.exits().enumerate().filter_map(|(slot, (to, reward))| {
        Some(Transition { to, reward, chance: flows.at(slot, 0)?.clone() })
    }));
    counts.push(transitions.len() - before);
}
