//! Backward induction: the value of each state, from those of its successors.

use oddsmith_dice::Meter;

use super::iteration::Iteration;
use crate::fault::{Fault, Result};
use crate::graph::{Component, Components, State};
use crate::policy::{Objective, Policy, Problem, Verdict, Want, back_up, in_blocks};
use crate::ratio::Ratio;
use crate::value::{Shares, Signed, Value};

/// What has been found for some states. Their verdicts count picks from the first that is here.
#[derive(Default)]
struct Solved<R> {
    states: Vec<(State, Verdict)>,
    /// The shares of each in turn.
    values: Vec<Signed<R>>,
    picks: Vec<u32>,
}

impl<R: Ratio> Solved<R> {
    #[inline]
    fn push(&mut self, state: State, verdict: Verdict, value: &impl Value<R>, width: usize) {
        self.states.push((state, verdict));
        self.values.extend((0..width).map(|index| value.share(index)));
    }
}

/// The optimal policy, and whether the game has cycles.
pub(super) fn optimal<R: Ratio>(
    problem: &Problem<R>,
    start: State,
    meter: &Meter,
) -> Result<(Policy<R>, bool)> {
    let (count, width) = (problem.graph.len(), problem.width());
    let components = Components::of(count, |state| problem.successors(state));
    let (values, verdicts) =
        (vec![Signed::default(); count * width], vec![Verdict::ByValues; count]);
    let (mut policy, mut done) = (Policy { values, width, verdicts, picks: Vec::new() }, 0);
    for level in components.levels() {
        let size =
            |it: &Component| components.states(it).iter().map(|it| problem.graph.size(*it)).sum();
        let solve = |some: &[Component], meter: &Meter| match problem.is_signed() {
            _ if width > 1 => solve::<R, Shares<R>>(problem, &policy, (&components, some), meter),
            true => solve::<R, Signed<R>>(problem, &policy, (&components, some), meter),
            false => solve::<R, R>(problem, &policy, (&components, some), meter),
        };
        // The induced chain is the second half of the same task.
        let progress = |more: usize| {
            ((done + more) as u64 * count as u64 / components.iter().len() as u64, 2 * count as u64)
        };
        for Solved { states, values, picks } in in_blocks(level, size, solve, progress, meter)? {
            for ((state, mut verdict), shares) in states.into_iter().zip(values.chunks(width)) {
                if let Verdict::Picked(start) = &mut verdict {
                    *start += policy.picks.len() as u32;
                }
                policy.values[state as usize * width..][..width].clone_from_slice(shares);
                policy.verdicts[state as usize] = verdict;
            }
            policy.picks.extend(picks);
        }
        done += level.len();
    }
    if policy.is_endless(start) {
        let cyclic = components.iter().filter(|component| component.is_cyclic);
        let mut cyclic = cyclic.flat_map(|component| components.states(component).iter().rev());
        let cause = cyclic.find(|state| policy.is_endless(**state)).expect("it has a cause");
        return Err(Fault::Endless(*cause));
    }
    Ok((policy, components.has_cycles()))
}

/// Solves `some` components, each of which leads only to itself and to states that the `policy` has.
fn solve<R: Ratio, V: Value<R>>(
    problem: &Problem<R>,
    policy: &Policy<R>,
    (components, some): (&Components, &[Component]),
    meter: &Meter,
) -> Result<Solved<R>> {
    let (mut solved, mut acyclic, width) = (Solved::default(), Vec::new(), problem.width());
    let mut iteration = Iteration::<R, V>::new(problem, meter);
    for component in some {
        let states = components.states(component);
        let successors = problem.successors(states[0]);
        if successors.is_empty() {
            let mut value = V::default();
            let is_beyond = !problem.graph.is_end[states[0] as usize];
            value.add_whole(
                (is_beyond && matches!(problem.objective, Objective::Reaching(_))).into(),
            );
            solved.push(states[0], Verdict::ByValues, &value, width);
        } else if component.is_cyclic
            || matches!(problem.objective, Objective::Soonest(_))
            || successors.iter().any(|to| policy.is_endless(*to))
        {
            iteration.solve(policy, states, |state| components.index(component, state))?;
            for (index, state) in states.iter().enumerate() {
                let (value, picks) = iteration.state(index);
                let start = solved.picks.len() as u32;
                let verdict = value.map_or(Verdict::Endless, |_| Verdict::Picked(start));
                solved.push(*state, verdict, value.unwrap_or(&V::default()), width);
                solved.picks.extend_from_slice(picks);
            }
        } else {
            acyclic.push(states[0]);
        }
    }
    problem.graph.group_by_opening(&mut acyclic);
    let mut take = |state, value: &V| solved.push(state, Verdict::ByValues, value, width);
    back_up(problem, policy, &acyclic, Want::Value(&mut take), meter)?;
    Ok(solved)
}
