//! What happens between one thing that a player sees and the next.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::MEMBERS_PER_STATE;
use crate::chain;
use crate::derived::{Attempt, Base, Derived};
use crate::explore::Explorer;
use crate::game::{Game, Moves, Sight, Turn, Word};
use crate::graph::{Player, Reward, State, Transition};
use crate::interner::Interner;
use crate::ratio::Ratio;

/// A dash sees no more things than this, so that one round a cycle ends.
const LONGEST_DASH: usize = 64;

/// Where the game stands once something has been seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    Waiting,
    /// The player has been asked to decide.
    Asked,
    Over,
}

/// A way to a state, with what is seen on it.
#[derive(Clone, Copy)]
pub(super) struct Leap {
    /// Its number among the [`Leaps::paths`].
    pub(super) path: u32,
    pub(super) to: State,
    pub(super) reward: Reward,
}

impl Leap {
    pub(super) const NONE: Self = Self { path: u32::MAX, to: 0, reward: 0 };
}

pub(super) struct Leaps<R> {
    player: Player,
    /// The lists of things that are seen, each with the phase after it.
    pub(super) paths: Interner<Phase, Sight>,
    leaps: Vec<(Leap, R)>,
    of_states: FxHashMap<State, Range<usize>>,
    /// For each option of a decision, its dash or else [`Leap::NONE`].
    pub(super) dashes: Vec<Leap>,
    first_dashes: FxHashMap<State, usize>,
}

impl<R: Ratio> Leaps<R> {
    pub(super) fn new(player: Player) -> Self {
        let (paths, leaps, of_states, dashes, first_dashes) = Default::default();
        Self { player, paths, leaps, of_states, dashes, first_dashes }
    }

    /// The ways from a `state` to the next thing that is seen or to the end, each with its chance.
    pub(super) fn from<G: Game<Chance = R>>(
        &mut self,
        base: &mut Base<G>,
        state: State,
    ) -> Attempt<&[(Leap, R)], G> {
        if !self.of_states.contains_key(&state) {
            let first = self.leaps.len();
            for Transition { to, reward, chance } in unseen_runs(base, self.player, state)? {
                let leap = self.past(base, to, reward)?;
                self.leaps.push((leap, chance));
            }
            base.held += (self.leaps.len() - first) / MEMBERS_PER_STATE;
            self.of_states.insert(state, first..self.leaps.len());
        }
        Ok(&self.leaps[self.of_states[&state].clone()])
    }

    /// The leap that has come to a `state` which is seen or is an end, with a `reward`.
    fn past<G: Game<Chance = R>>(
        &mut self,
        base: &mut Base<G>,
        state: State,
        mut reward: Reward,
    ) -> Attempt<Leap, G> {
        let (sight, mut to) = (base.explorer.observation(state).by(self.player), state);
        let phase = match base.explorer.player(state) {
            Some(_) => Phase::Asked,
            None if base.is_end(state) => Phase::Over,
            None => {
                let Transition { to: next, reward: more, .. } =
                    base.explorer.graph.branch(state, 0);
                (to, reward) = (next, base.add(reward, more)?);
                Phase::Waiting
            }
        };
        Ok(Leap { path: self.paths.intern_slice(phase, sight.as_slice()).0, to, reward })
    }

    /// Where the dashes of a decision start. A *dash* is the way from an option to the next decision
    /// or to the end, where chance has no part in that. It spares the beliefs in between.
    #[inline]
    pub(super) fn first_dash<G: Game<Chance = R>>(
        &mut self,
        base: &mut Base<G>,
        state: State,
    ) -> Attempt<usize, G> {
        if let Some(first) = self.first_dashes.get(&state) {
            return Ok(*first);
        }
        let first = self.dashes.len();
        for option in 0..base.explorer.successors(state).len() {
            let Transition { to, reward, .. } = base.explorer.graph.branch(state, option);
            let dash = self.dash(base, to, reward)?;
            self.dashes.push(dash.unwrap_or(Leap::NONE));
        }
        self.first_dashes.insert(state, first);
        Ok(first)
    }

    fn dash<G: Game<Chance = R>>(
        &mut self,
        base: &mut Base<G>,
        mut to: State,
        mut reward: Reward,
    ) -> Attempt<Option<Leap>, G> {
        let mut seen = Vec::new();
        while seen.len() < LONGEST_DASH
            && let &[(leap, _)] = self.from(base, to)?
        {
            let (phase, sights) = self.paths.get(leap.path);
            seen.extend_from_slice(sights);
            (to, reward) = (leap.to, base.add(reward, leap.reward)?);
            if phase != Phase::Waiting {
                return Ok(Some(Leap {
                    path: self.paths.intern_slice(phase, &seen).0,
                    to,
                    reward,
                }));
            }
        }
        Ok(None)
    }
}

/// Where the runs from a `start` first come to something that a `player` sees, or to the end.
fn unseen_runs<G: Game>(
    base: &mut Base<G>,
    player: Player,
    start: State,
) -> Attempt<Vec<Transition<G::Chance>>, G> {
    let is_stop = |base: &mut Base<G>, state: State| -> Attempt<bool, G> {
        base.reach(state)?;
        Ok(base.is_end(state) || base.explorer.observation(state).by(player).is_some())
    };
    if is_stop(base, start)? {
        return Ok(vec![Transition { to: start, reward: 0, chance: Ratio::one() }]);
    }
    let rule = &mut |base: &mut Base<G>, state: &[Word], moves: &mut Moves<G::Chance>| {
        if is_stop(base, state[0])? {
            moves.push(&state[..1], 0, Ratio::one());
        } else {
            let row = base.explorer.graph.row(state[0]);
            row.for_each(|it| moves.push(&[it.to, 0], it.reward, it.chance.clone()));
        }
        Ok(Turn::Chance)
    };
    let mut explorer = Explorer::new(base.explorer.limits);
    let mut unseen = Derived { base, rule, player: None };
    explorer.start(&unseen, &[start, 0], 0, Ratio::one());
    let mut endings = unseen.solve(&mut explorer, chain::solve)?.endings;
    endings.iter_mut().for_each(|ending| ending.to = explorer.state(ending.to)[0]);
    Ok(endings)
}
