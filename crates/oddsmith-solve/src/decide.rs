//! The optimal policy of a Markov decision process, or of a stochastic game without secrets in
//! which each player wants the highest expected utility of their own.
//!
//! 1. Every state that any policy can reach is explored. If they have no end, that stops at a
//!    `horizon` which no policy is likely to pass.
//! 2. Backward `induction` finds each state's value, one strongly connected component at a time. One
//!    with cycles takes policy `iteration`.
//! 3. The policy induces a Markov chain, which gives the distribution of the reward.

mod horizon;
mod induction;
mod iteration;

use oddsmith_dice::Meter;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use self::horizon::Horizon;
use crate::chain::{Absorption, Chain, visit};
use crate::explore::Explorer;
use crate::fault::{Error, Fault, Result};
use crate::game::Game;
use crate::graph::{Flows, Graph, Mover, Player, State, Transition};
use crate::policy::{Decision, InducedChain, Objective, Policy, Problem, Verdict};
use crate::ratio::Ratio;
use crate::utility::Utilities;
use crate::value::{Shares, Value};

/// The share of what is at stake that may go missing with the runs that are truncated.
const SLACK: f64 = 1e-6;
/// Beside a stake this high, floating point takes a small gain for a tie.
const HUGE_STAKE: f64 = 1e9;
const RARE: f64 = 1e-3;

/// An optimal policy. Its methods take the [`Explorer`] that it was found with.
pub struct Solution<R> {
    utilities: Utilities<R>,
    policy: Policy<R>,
    induced: InducedChain<R>,
    value: Shares<R>,
    horizon: Option<Horizon>,
    has_cycles: bool,
}

/// How a policy's runs come to one state.
#[derive(Clone, Debug)]
pub struct Occupancy {
    /// Which.
    pub state: State,
    /// How often, on average.
    pub visits: f64,
    gained: SmallVec<[f64; 2]>,
    ahead: SmallVec<[f64; 2]>,
}

impl Occupancy {
    /// The utility that a `player` has by then, added up over those visits.
    pub fn gained(&self, player: Player) -> f64 {
        self.gained[player.index().min(self.gained.len() - 1)]
    }

    /// What they expect to add to that at each.
    pub fn ahead(&self, player: Player) -> f64 {
        self.ahead[player.index().min(self.ahead.len() - 1)]
    }
}

/// Solves a `game` from the one start that its `explorer` has been given.
pub fn solve<G: Game>(
    explorer: &mut Explorer<G::Chance>,
    game: &mut G,
    meter: &Meter,
) -> Result<Solution<G::Chance>, Error<G::Error>> {
    let horizon = horizon::explore(explorer, game, meter)?;
    let (utilities, start) = (Utilities::of(explorer, game)?, &explorer.starts[0]);
    let problem = &Problem { graph: &explorer.graph, objective: Objective::Utility(&utilities) };
    let (policy, has_cycles) = induction::optimal(problem, start.to, meter)?;
    let bounds = (start.to, horizon.as_ref().map_or(State::MAX, |it| it.state));
    let induced = InducedChain::new(problem, &policy, bounds, meter)?;
    let value = policy.along(problem, (start.to, start.reward));
    Ok(Solution { utilities, policy, induced, value, horizon, has_cycles })
}

impl<R: Ratio> Solution<R> {
    /// The expected utility of a whole game, to the first player.
    pub fn value(&self) -> f64 {
        self.value.share(0).to_f64()
    }

    /// The same to any `player`, if each has their own.
    pub fn value_for(&self, player: Player) -> f64 {
        match self.utilities.total {
            Some(total) if player == Player::MIN => total - self.value(),
            _ => self.value.share(player.index().min(self.utilities.width - 1)).to_f64(),
        }
    }

    /// Whether the states have no end, and were cut off where no policy is likely to get.
    pub fn is_truncated(&self) -> bool {
        self.horizon.is_some()
    }

    /// Whether the values of a `state` are as they would be without that cut.
    pub fn is_sure(&self, state: State) -> bool {
        self.horizon.as_ref().is_none_or(|it| it.is_far.get(state as usize) == Some(&true))
    }

    /// What to add to the [values](Decision::values) of a `player`'s options, for the utility of a whole
    /// game in which each has `gained` so much.
    pub fn offset(&self, player: Player, gained: &[f64]) -> f64 {
        let gained = |index: usize| gained.get(index).copied().unwrap_or(0.0);
        match self.utilities.total {
            Some(total) if player == Player::MIN => total - gained(0),
            _ => gained(player.index().min(self.utilities.width - 1)),
        }
    }

    /// Whether it breaks every tie by the order of the options, in whatever state.
    pub fn is_uniform(&self) -> bool {
        self.policy.picks.is_empty()
    }

    /// How often a run comes to each of some decisions if they take other options, unless the game may then
    /// never end. The `changes` are each a state, a node and any other option, in the order of their states.
    pub fn visits_with(
        &mut self,
        explorer: &Explorer<R>,
        changes: &[(State, usize, Option<u32>)],
        meter: &Meter,
    ) -> Result<Option<Vec<f64>>> {
        let (graph, by_state) = (&explorer.graph, changes.chunk_by(|a, b| a.0 == b.0));
        let (verdicts, picks) = (self.policy.verdicts.clone(), self.policy.picks.len());
        for own in by_state.clone() {
            let (state, first) = (own[0].0, self.policy.picks.len());
            let slots = self.policy.slots::<Shares<R>>(&self.problem(graph), state);
            self.policy.picks.extend(graph.step(state).nodes(0).map(|it| slots[it.slot].1 as u32));
            let others = own.iter().filter_map(|(_, node, option)| Some((node, (*option)?)));
            others.for_each(|(node, option)| self.policy.picks[first + node] = option);
            self.policy.verdicts[state as usize] = Verdict::Picked(first as u32);
        }
        let visits = self.induce(graph, explorer.starts[0].to, meter).and_then(|induced| {
            if induced.graph.trap(&induced.components).is_some() {
                return Ok(None);
            }
            let reached = FxHashMap::from_iter(induced.states.iter().zip(induced.visits(meter)?));
            let (mut all, mut flows) = (Vec::new(), Flows::default());
            for own in by_state {
                let (step, visits) = (graph.step(own[0].0), reached.get(&own[0].0).unwrap_or(&0.0));
                let (kept, exits) =
                    (self.policy.kept(own[0].0).expect("it is"), step.exits().len());
                step.flow(&mut flows, |node| kept[node.slot - exits] as usize);
                let chance = |node| flows.at(exits + node, 0).map_or(0.0, R::to_f64);
                all.extend(own.iter().map(|(_, node, _)| visits * chance(node)));
            }
            Ok(Some(all))
        });
        self.policy.verdicts = verdicts;
        self.policy.picks.truncate(picks);
        visits
    }

    /// Whether some policy can come to the same state twice.
    pub fn has_cycles(&self) -> bool {
        self.has_cycles
    }

    /// Whether this policy can.
    pub fn may_recur(&self) -> bool {
        self.induced.components.has_cycles()
    }

    /// The decisions between a `state` and the next, each after those that follow it.
    pub fn decisions(&self, explorer: &Explorer<R>, state: State) -> Vec<Decision> {
        self.policy.decisions(&self.problem(&explorer.graph), state)
    }

    /// A state with a decision that [sways](Decision::swayed) another player: one that it reaches, or
    /// else one that a player may be steering clear of.
    pub fn swaying_tie(&self, explorer: &Explorer<R>) -> Option<State> {
        let count = (self.utilities.width > 1).then_some(explorer.explored() as State)?;
        let mut states = self.states().iter().copied().chain(0..count);
        let sways = |state| {
            let mut decisions = self.decisions(explorer, state).into_iter();
            decisions.any(|it| it.chance.is_some() && it.swayed.is_some())
        };
        states.find(|state| !explorer.successors(*state).is_empty() && sways(*state))
    }

    /// The states that it reaches.
    pub(crate) fn states(&self) -> &[State] {
        &self.induced.states
    }

    /// Each state that it reaches, and goes on from.
    pub fn occupancy(&self, explorer: &Explorer<R>, meter: &Meter) -> Result<Vec<Occupancy>> {
        let InducedChain { graph, components, states } = &self.induced;
        let visits = self.induced.visits(meter)?;
        let gained = |index: usize| {
            let (mut gained, utility) =
                (vec![0.0; states.len()], |it| self.utilities.to_f64(it, index));
            gained[0] = utility(explorer.starts[0].reward);
            for (state, visits) in (0..).zip(&visits) {
                for Transition { to, reward, chance } in graph.row(state) {
                    gained[to as usize] += visits * chance.to_f64() * utility(reward);
                }
            }
            visit(graph, components, R::to_f64, &mut gained, meter).map(|()| gained)
        };
        let gained = (0..self.utilities.width).map(gained).collect::<Result<Vec<_>>>()?;
        let going = (0..states.len()).filter(|it| !graph.successors(*it as State).is_empty());
        let occupancy = |it: usize| {
            let (state, visits) = (states[it], visits[it]);
            let shares = gained.iter().zip(self.policy.shares(state));
            let mut gained =
                SmallVec::<[f64; 2]>::from_iter(shares.clone().map(|(gained, _)| gained[it]));
            let mut ahead =
                SmallVec::<[f64; 2]>::from_iter(shares.map(|(_, ahead)| ahead.to_f64()));
            if let Some(total) = self.utilities.total {
                gained.push(total * visits - gained[0]);
                ahead.push(-ahead[0]);
            }
            Occupancy { state, visits, gained, ahead }
        };
        Ok(going.map(occupancy).collect())
    }

    /// Where its runs end, and with what rewards. Their mean is held to its value.
    ///
    /// A fair game of double or nothing ties at every decision. The policy that always bets has all
    /// its value past the horizon, and so none. Then the ties are broken anew, for the soonest end.
    pub fn play_out<G: Game<Chance = R>>(
        &mut self,
        explorer: &Explorer<R>,
        game: &mut G,
        meter: &Meter,
    ) -> Result<Absorption<R>, Error<G::Error>> {
        for is_hastened in [false, true] {
            if is_hastened {
                self.hasten(explorer, meter)?;
            }
            let absorption = self.absorption(explorer, game, meter)?;
            let rewards = Vec::from_iter(absorption.endings.iter().map(|ending| ending.reward));
            let utilities = game.utilities(&rewards).map_err(Error::Game)?.swap_remove(0);
            let chances = absorption.endings.iter().map(|ending| ending.chance.to_f64());
            if self.is_mean_of(utilities.into_iter().map(|it| it.to_f64().value()).zip(chances))? {
                return Ok(absorption);
            }
        }
        let last = self.induced.states.iter().filter(|it| !explorer.graph.is_end[**it as usize]);
        Err(Fault::NoOptimum(last.max().copied().unwrap_or(0)).into())
    }

    fn problem<'a>(&'a self, graph: &'a Graph<R>) -> Problem<'a, R> {
        Problem { graph, objective: Objective::Utility(&self.utilities) }
    }

    fn absorption<G: Game<Chance = R>>(
        &self,
        explorer: &Explorer<R>,
        game: &mut G,
        meter: &Meter,
    ) -> Result<Absorption<R>, Error<G::Error>> {
        let InducedChain { graph, components, states } = &self.induced;
        let starts = &[Transition { to: 0, ..explorer.starts[0].clone() }];
        let chain =
            Chain { graph, components, starts, limits: &explorer.limits, has_long_rounds: true };
        let is_whole = (0..graph.len()).all(|it| graph.is_end[it] || graph.row(it as _).len() > 0);
        let found = chain.absorption(is_whole, game, meter)?;
        let mut found = found.ok_or(Fault::TooManyStates)?;
        let mut visits = vec![0.0; explorer.graph.len()];
        states.iter().zip(found.visits).for_each(|(state, it)| visits[*state as usize] = it);
        found.endings.iter_mut().for_each(|ending| ending.to = states[ending.to as usize]);
        Ok(Absorption { visits, ..found })
    }

    /// Whether its value is the mean of these utilities, each with its chance.
    fn is_mean_of(&self, outcomes: impl Iterator<Item = (f64, f64)>) -> Result<bool> {
        let (mut mean, mut in_huge_stakes) = (0.0, 0.0);
        for (utility, chance) in outcomes {
            mean += chance * utility;
            if utility.abs() > HUGE_STAKE && chance < RARE {
                in_huge_stakes += chance * utility.abs();
            }
        }
        let slack = SLACK * self.value.share(0).at_stake().max(SLACK);
        if !R::IS_EXACT && self.is_truncated() && in_huge_stakes > slack {
            return Err(Fault::Imprecise);
        }
        Ok((mean - self.value()).abs() <= slack)
    }

    /// Of the best options, takes those that end the game soonest.
    fn hasten(
        &mut self,
        Explorer { graph, starts, .. }: &Explorer<R>,
        meter: &Meter,
    ) -> Result<()> {
        let mut worse = FxHashSet::default();
        for state in (0..graph.explored() as State).filter(|it| !graph.successors(*it).is_empty()) {
            let (step, slots) =
                (graph.step(state), self.policy.slots::<Shares<R>>(&self.problem(graph), state));
            for node in step.nodes(0) {
                let Mover::Player(player) = node.mover else { continue };
                let options = node.options().enumerate();
                let options = options.filter(|it| slots[node.slot].0.beats(&slots[it.1].0, player));
                worse.extend(options.map(|(option, _)| (state, node.slot, option)));
            }
            meter.spend(step.size())?;
        }
        let soonest = &Problem { graph, objective: Objective::Soonest(worse) };
        let (hasty, _) = induction::optimal(soonest, starts[0].to, meter)?;
        (self.policy.verdicts, self.policy.picks) = (hasty.verdicts, hasty.picks);
        self.induced = self.induce(graph, starts[0].to, meter)?;
        Ok(())
    }

    fn induce(&self, graph: &Graph<R>, start: State, meter: &Meter) -> Result<InducedChain<R>> {
        let bounds = (start, self.horizon.as_ref().map_or(State::MAX, |it| it.state));
        InducedChain::new(&self.problem(graph), &self.policy, bounds, meter)
    }
}
