//! Policy iteration, for states that lead back to each other.
//!
//! It starts from a policy that is *proper*, or sure to end, works out that one's values exactly, and
//! switches to whichever options those show to be better. Such a switch makes the game endless only
//! if going round pays. Players who switch at once can chase each other, so if that doesn't settle
//! soon they take turns: one switches only once the later ones have the best reply (Hoffman and Karp).
//! That is sure to settle only for two who are opposed.

use oddsmith_dice::Meter;

use crate::fault::{Fault, Result};
use crate::graph::{Flows, Mover, Node, Player, Reward, State, Step};
use crate::linear::{Factors, Matrix};
use crate::policy::{Objective, Policy, Problem};
use crate::ratio::Ratio;
use crate::value::Value;

/// How often all players may switch at once, and how often anyone may in all.
const HASTY_ROUNDS: u32 = 12;
const MOST_ROUNDS: u32 = 10_000;

/// One component, with the slots of its states' steps one after another.
pub(super) struct Iteration<'a, R, V> {
    problem: &'a Problem<'a, R>,
    meter: &'a Meter<'a>,
    members: Vec<Member<'a, R>>,
    /// The exits that stay within it.
    links: Vec<Link>,
    /// For each slot: its value, its pick, and whether some policy from there is proper.
    values: Vec<V>,
    picks: Vec<u32>,
    can_end: Vec<bool>,
    /// For each slot, whether it is an exit to a state outside from which the game can end.
    is_way_out: Vec<bool>,
    flows: Flows<R>,
}

struct Member<'a, R> {
    state: State,
    step: Step<'a, R>,
    /// Its first slot, and its last, which has the state's own value.
    first: usize,
    last: usize,
    links: std::ops::Range<usize>,
}

struct Link {
    slot: usize,
    /// The index of a member.
    to: u32,
    reward: Reward,
}

impl<'a, R: Ratio, V: Value<R>> Iteration<'a, R, V> {
    pub(super) fn new(problem: &'a Problem<'a, R>, meter: &'a Meter<'a>) -> Self {
        let (members, links, values, picks, can_end, is_way_out, flows) = Default::default();
        Self { problem, meter, members, links, values, picks, can_end, is_way_out, flows }
    }

    /// Solves the `states` of a component, which know each other by `index`. The `policy` has all
    /// else that they lead to.
    pub(super) fn solve(
        &mut self,
        policy: &Policy<R>,
        states: &[State],
        index: impl Fn(State) -> Option<u32>,
    ) -> Result<()> {
        self.lay_out(policy, states, index);
        // Most often the policy that is greedy for a guess is proper, and all but optimal.
        let may_guess = !self.can_end.contains(&false) && !self.has_closed_options();
        let guess = self.is_way_out.iter().position(|it| *it).filter(|_| may_guess);
        if let Some(guess) = guess {
            self.members.iter().for_each(|it| self.values[it.last] = self.values[guess].clone());
            self.improve(None)?;
        }
        if guess.is_none() || !self.evaluate()? {
            self.find_proper_policy()?;
            self.evaluate()?;
        }
        self.iterate()?;
        self.break_ties()?;
        self.members.iter().try_for_each(|it| self.values[it.last].reduce().map(drop))
    }

    /// The value of the state with this `index` if it has one, and the picks of its nodes.
    pub(super) fn state(&self, index: usize) -> (Option<&V>, &[u32]) {
        let Member { step, first, last, .. } = &self.members[index];
        let picks = &self.picks[first + step.exits().len()..=*last];
        (self.can_end[*last].then(|| &self.values[*last]), picks)
    }

    fn lay_out(
        &mut self,
        policy: &Policy<R>,
        states: &[State],
        index: impl Fn(State) -> Option<u32>,
    ) {
        let Self { problem, members, links, values, picks, can_end, is_way_out, .. } = self;
        let slots = states.iter().map(|state| problem.graph.step(*state).slots()).sum();
        members.clear();
        links.clear();
        picks.clear();
        can_end.clear();
        is_way_out.clear();
        values.resize(slots, V::default());
        picks.resize(slots, 0);
        can_end.resize(slots, true);
        is_way_out.resize(slots, false);
        for &state in states {
            let (step, first) =
                (problem.graph.step(state), members.last().map_or(0, |it| it.last + 1));
            let first_link = links.len();
            for (slot, exit @ (to, reward)) in (first..).zip(step.exits()) {
                match index(to) {
                    Some(to) => links.push(Link { slot, to, reward }),
                    None if policy.is_endless(to) => can_end[slot] = false,
                    None => (values[slot], is_way_out[slot]) = (policy.along(problem, exit), true),
                }
            }
            let last = first + step.slots() - 1;
            members.push(Member { state, step, first, last, links: first_link..links.len() });
        }
    }

    fn has_closed_options(&self) -> bool {
        matches!(self.problem.objective, Objective::Soonest(_))
    }

    /// The index and the slot of each branch of a `node` that may be taken.
    #[inline]
    fn open(
        &self,
        member: &Member<R>,
        node: &Node<'a, R>,
    ) -> impl Iterator<Item = (u32, usize)> + use<'a, R, V> {
        let closed =
            if let Objective::Soonest(it) = &self.problem.objective { Some(it) } else { None };
        let (state, slot) = (member.state, node.slot - member.first);
        let is_open =
            move |it: &(u32, _)| closed.is_none_or(|all| !all.contains(&(state, slot, it.0 as _)));
        (0..).zip(node.options()).filter(is_open)
    }

    /// Each node, with its member.
    fn nodes(&self) -> impl Iterator<Item = (&Member<'a, R>, Node<'a, R>)> {
        self.members.iter().flat_map(|it| it.step.nodes(it.first).map(move |node| (it, node)))
    }

    /// Adds to the slots that are `marked` each node that passes a `test`, and each exit to a marked
    /// state, until there are no more.
    fn spread(
        &self,
        marked: &mut [bool],
        mut test: impl FnMut(&Member<R>, &Node<'a, R>, &[bool]) -> bool,
    ) -> Result<()> {
        let (count, mut is_backwards) = (self.members.len(), false);
        loop {
            let mut changed = false;
            for index in (0..count).map(|it| if is_backwards { count - 1 - it } else { it }) {
                let member = &self.members[index];
                for Link { slot, to, .. } in &self.links[member.links.clone()] {
                    marked[*slot] |= marked[self.members[*to as usize].last];
                }
                for node in member.step.nodes(member.first) {
                    if !marked[node.slot] && test(member, &node, marked) {
                        (marked[node.slot], changed) = (true, true);
                    }
                }
                self.meter.spend(member.step.size())?;
            }
            if !changed {
                return Ok(());
            }
            is_backwards = !is_backwards;
        }
    }

    /// Finds the slots from which some policy is proper, and picks such a policy.
    fn find_proper_policy(&mut self) -> Result<()> {
        let mut picks = self.picks.clone();
        loop {
            let mut ends = self.is_way_out.clone();
            self.spread(&mut ends, |member, node, ends| {
                let Some((way, _)) = self.open(member, node).find(|it| ends[it.1]) else {
                    return false;
                };
                picks[node.slot] = way;
                self.can_end[node.slot]
                    && (node.mover != Mover::Chance || node.options().all(|it| self.can_end[it]))
            })?;
            if ends == self.can_end {
                self.picks = picks;
                return Ok(());
            }
            let mut is_lost = Vec::from_iter(ends.iter().map(|ends| !ends));
            self.spread(&mut is_lost, |member, node, is_lost| match node.mover {
                Mover::Chance => node.options().any(|slot| is_lost[slot]),
                Mover::Player(_) => self.open(member, node).all(|it| is_lost[it.1]),
            })?;
            self.can_end = is_lost.into_iter().map(|is_lost| !is_lost).collect();
        }
    }

    /// Improves a proper policy that has been evaluated, until it is optimal.
    fn iterate(&mut self) -> Result<()> {
        let (mut hasty_rounds, mut before, mut earlier) = (HASTY_ROUNDS, Vec::new(), Vec::new());
        for round in 1..=MOST_ROUNDS {
            before.clone_from(&self.picks);
            let mover = match hasty_rounds.checked_sub(1) {
                Some(left) if self.improve(None)? => {
                    hasty_rounds = left;
                    None
                }
                None if let Some(mover) = self.improve_in_turn()? => Some(mover),
                _ => return Ok(()),
            };
            // Players who take turns and come back to a policy will do so for ever.
            if mover.is_some() && before == earlier {
                break;
            } else if mover.is_some() && round.is_power_of_two() {
                earlier.clone_from(&before);
            }
            if self.evaluate()? {
                continue;
            }
            if mover.is_some() {
                // Going round pays that player, so another has to find a way out.
                let is_other = |it: &Self, node: &Node<R>, _| it.player(node) != mover;
                if let Some(state) = self.take_ways_out(is_other)? {
                    return Err(Fault::Unbounded(state));
                }
            } else {
                std::mem::swap(&mut self.picks, &mut before);
                hasty_rounds = 0;
            }
            self.evaluate()?;
        }
        Err(Fault::Unsettled(self.members[self.members.len() - 1].state))
    }

    /// Has the last of the players who can do better do so, and gives that player.
    fn improve_in_turn(&mut self) -> Result<Option<Player>> {
        for player in (0..self.problem.width().max(2) as u8).rev().map(Player) {
            if self.improve(Some(player))? {
                return Ok(Some(player));
            }
        }
        Ok(None)
    }

    #[inline]
    fn player(&self, node: &Node<R>) -> Option<Player> {
        if let Mover::Player(it) = node.mover {
            Some(self.problem.sole_player().unwrap_or(it))
        } else {
            None
        }
    }

    /// Finds the states' values under the present policy, and says whether it is proper. Within a
    /// step there is nothing to solve for, so the equations have only one unknown for each state.
    fn evaluate(&mut self) -> Result<bool> {
        let (mut matrix, mut values) = (Matrix::default(), Vec::with_capacity(self.members.len()));
        for Member { step, first, last, links, .. } in &self.members {
            let (mut value, mut leaves) = (V::default(), None::<R>);
            if !self.can_end[*last] {
                matrix.push([(Matrix::<R>::OUT, R::one())]);
                values.push(value);
                continue;
            }
            step.flow(&mut self.flows, |node| self.picks[first + node.slot] as usize);
            for slot in (0..step.exits().len()).filter(|slot| self.is_way_out[first + slot]) {
                let Some(chance) = self.flows.at(slot, 0) else { continue };
                value.add_times(&self.values[first + slot], chance);
                leaves.get_or_insert_default().add(chance);
            }
            let stays = self.links[links.clone()].iter().filter_map(|link| {
                let (chance, mut utility) = (self.flows.at(link.slot - first, 0)?, V::default());
                self.problem.add_utility(&mut utility, link.reward);
                value.add_times(&utility, chance);
                Some((link.to, chance.clone()))
            });
            matrix.push(stays.chain(leaves.map(|chance| (Matrix::<R>::OUT, chance))));
            values.push(value);
        }
        let Some(factors) = Factors::of(&matrix, self.meter)? else { return Ok(false) };
        factors.backward(&mut values, self.meter)?;
        self.members.iter().zip(values).for_each(|(it, value)| self.values[it.last] = value);
        Ok(true)
    }

    /// Has one `mover`, or else all, take any better option, and says if there was one. Each node already sees
    /// what has got better before it, which saves most of the rounds.
    fn improve(&mut self, mover: Option<Player>) -> Result<bool> {
        let (mut changed, mut values) = (false, std::mem::take(&mut self.values));
        let mut picks = std::mem::take(&mut self.picks);
        for member in self.members.iter().filter(|member| self.can_end[member.last]) {
            for Link { slot, to, reward } in &self.links[member.links.clone()] {
                values[*slot] = values[self.members[*to as usize].last].clone();
                self.problem.add_utility(&mut values[*slot], *reward);
            }
            // Until something has changed, that would only be the same value less simply.
            let own = values[member.last].clone();
            for part in member.step.parts(member.first) {
                for node in part.iter() {
                    let Some(player) = self.player(&node) else {
                        let mut sum = V::default();
                        node.branches().for_each(|(slot, it)| sum.add_times(&values[slot], it));
                        values[node.slot] = sum;
                        continue;
                    };
                    let mut best = node.option(picks[node.slot] as usize);
                    if mover.is_none_or(|it| it == player) && self.can_end[node.slot] {
                        for (option, slot) in self.open(member, &node) {
                            if values[slot].beats(&values[best], player) && self.can_end[slot] {
                                (picks[node.slot], best, changed) = (option, slot, true);
                            }
                        }
                    }
                    values[node.slot] = values[best].clone();
                }
            }
            if !changed {
                values[member.last] = own;
            }
            self.meter.spend(member.step.size() * values[member.last].reduce()?)?;
        }
        (self.values, self.picks) = (values, picks);
        Ok(changed)
    }

    /// Takes the first of the best options, unless the game then doesn't end.
    fn break_ties(&mut self) -> Result<()> {
        let is_best = |it: &Self, node: &Node<R>, slot: usize| {
            let beats = |player| it.values[node.slot].beats(&it.values[slot], player);
            it.can_end[slot] && it.player(node).is_some_and(|player| !beats(player))
        };
        let decisions = self.nodes().filter(|(_, node)| node.mover != Mover::Chance);
        let switches = Vec::from_iter(decisions.filter_map(|(member, node)| {
            let (first, _) = self.open(member, &node).find(|it| is_best(self, &node, it.1))?;
            (first != self.picks[node.slot] && self.can_end[member.last])
                .then_some((node.slot, first))
        }));
        if !switches.is_empty() {
            let before = self.picks.clone();
            switches.into_iter().for_each(|(slot, first)| self.picks[slot] = first);
            if self.take_ways_out(is_best)?.is_some() {
                self.picks = before;
            }
        }
        Ok(())
    }

    /// Wherever the present policy can't end, takes the first option that `may` be taken and can.
    /// Gives a state that is left without a way out, if there is one.
    fn take_ways_out(
        &mut self,
        may: impl Fn(&Self, &Node<R>, usize) -> bool,
    ) -> Result<Option<State>> {
        let mut ends = self.is_way_out.clone();
        loop {
            self.spread(&mut ends, |_, node, ends| match node.mover {
                _ if !self.can_end[node.slot] => false,
                Mover::Chance => node.options().any(|slot| ends[slot]),
                Mover::Player(_) => ends[node.option(self.picks[node.slot] as usize)],
            })?;
            let stuck = || self.nodes().filter(|(_, it)| self.can_end[it.slot] && !ends[it.slot]);
            let ways_out = Vec::from_iter(stuck().filter_map(|(member, node)| {
                let mut options = self.open(member, &node);
                Some((node.slot, options.find(|it| ends[it.1] && may(self, &node, it.1))?.0))
            }));
            if ways_out.is_empty() {
                return Ok(stuck().next().map(|(member, _)| member.state));
            }
            ways_out.into_iter().for_each(|(slot, option)| self.picks[slot] = option);
        }
    }
}
