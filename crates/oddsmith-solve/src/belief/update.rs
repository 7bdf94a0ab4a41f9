//! Bayes' rule: the beliefs that can follow from one.

use std::hash::{Hash, Hasher};

use oddsmith_dice::Weight;

use super::MEMBERS_PER_STATE;
use super::leaps::{Leap, Leaps, Phase};
use crate::derived::{Attempt, Base};
use crate::fault::{Fault, Result};
use crate::game::Game;
use crate::graph::{Player, Reward, State, Transition};
use crate::interner::Interner;
use crate::ratio::Ratio;

/// In floating point, weights that differ only in so many of their last bits are the same.
const BLURRED_BITS: u32 = 12;
/// A weight below this is 0. Further down floating point gets coarse, and equal beliefs would part.
const NEGLIGIBLE: f64 = 1e-200;
/// The most digits that the fractions of a belief may have. Those of one who can listen for ever have no end.
pub const MOST_DIGITS: u64 = 500;

/// The number of a belief.
pub(super) type Belief = u32;

/// A state that the game may be in, and how likely that is. Two that differ only by rounding are equal.
#[derive(Clone)]
pub(super) struct Member<R> {
    pub(super) state: State,
    pub(super) weight: R,
}

/// What may be seen next, and what is then believed unless the game is over.
pub(super) struct Branch<R> {
    pub(super) path: u32,
    /// A state that it may lead to.
    pub(super) state: State,
    pub(super) belief: Option<Belief>,
    pub(super) reward: Reward,
    pub(super) chance: R,
}

/// A way to a belief.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Arrival {
    pub(super) from: Belief,
    pub(super) option: Option<u32>,
    pub(super) path: u32,
}

pub(super) struct Beliefs<R> {
    pub(super) all: Interner<Phase, Member<R>>,
    /// For each, the first way there and whether that is the only one.
    pub(super) arrivals: Vec<(Arrival, bool)>,
    pub(super) leaps: Leaps<R>,
    /// The belief that is being updated, its members, and where the dashes of each start.
    belief: Belief,
    members: Vec<Member<R>>,
    first_dashes: Vec<usize>,
    groups: Groups<R>,
}

/// For each path, the runs that take it; and the paths that any take.
#[derive(Default)]
struct Groups<R> {
    all: Vec<Group<R>>,
    taken: Vec<u32>,
}

#[derive(Default)]
struct Group<R> {
    members: Vec<Member<R>>,
    /// Each reward, with the end of some neighbouring members that have it.
    rewards: Vec<(Reward, usize)>,
}

impl<R: Ratio> Member<R> {
    #[inline]
    fn likeness(&self) -> u64 {
        (self.weight.to_f64().to_bits() + (1 << (BLURRED_BITS - 1))) >> BLURRED_BITS
    }
}

impl<R: Ratio> PartialEq for Member<R> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let is_exactly = || self.weight.terms() == other.weight.terms();
        (self.state, self.likeness()) == (other.state, other.likeness())
            && (!R::IS_EXACT || is_exactly())
    }
}

impl<R: Ratio> Eq for Member<R> {}

impl<R: Ratio> Hash for Member<R> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.likeness() ^ u64::from(self.state).rotate_right(24));
    }
}

impl<R: Ratio> Beliefs<R> {
    /// With the first belief, which is that the game is in its `start`.
    pub(super) fn new(player: Player, start: State) -> Self {
        let (mut all, members, first_dashes, groups): (Interner<_, _>, _, _, _) =
            Default::default();
        all.intern_slice(Phase::Waiting, &[Member { state: start, weight: R::one() }]);
        let (arrivals, leaps) = (vec![Default::default()], Leaps::new(player));
        Self { all, arrivals, leaps, belief: 0, members, first_dashes, groups }
    }

    /// Makes a `belief` the one that is updated.
    pub(super) fn take_up<G: Game<Chance = R>>(
        &mut self,
        base: &mut Base<G>,
        belief: Belief,
    ) -> Attempt<Phase, G> {
        let (phase, members) = self.all.get(belief);
        self.belief = belief;
        members.clone_into(&mut self.members);
        self.first_dashes.clear();
        for member in self.members.iter().filter(|_| phase == Phase::Asked) {
            self.first_dashes.push(self.leaps.first_dash(base, member.state)?);
        }
        Ok(phase)
    }

    /// Lists the `branches` from that belief, after an `option` if the player has been asked.
    pub(super) fn update<G: Game<Chance = R>>(
        &mut self,
        base: &mut Base<G>,
        option: Option<usize>,
        branches: &mut Vec<Branch<R>>,
    ) -> Attempt<(), G> {
        if !option.is_some_and(|option| self.dash(option)) {
            self.leap(base, option)?;
        }
        branches.clear();
        for &path in &self.groups.taken {
            let (group, phase) =
                (&mut self.groups.all[path as usize], self.leaps.paths.get(path).0);
            let (first, state, mut start) = (branches.len(), group.members[0].state, 0);
            // What tells the player nothing is common, and needs no arithmetic.
            if let [(reward, _)] = group.rewards[..]
                && self.groups.taken.len() == 1
                && (phase, &group.members[..]) == self.all.get(self.belief)
            {
                branches.push(Branch {
                    path,
                    state,
                    belief: Some(self.belief),
                    reward,
                    chance: R::one(),
                });
                return Ok(base.meter.spend(group.members.len())?);
            }
            for &(reward, end) in &group.rewards {
                let alike = &group.members[std::mem::replace(&mut start, end)..end];
                branches.push(Branch { path, state, belief: None, reward, chance: total(alike) });
            }
            base.meter.spend(group.members.len() * branches[first].chance.cost()?)?;
            if phase != Phase::Over {
                let chance = R::sum(branches[first..].iter().map(|it| &it.chance));
                normalise(&mut group.members, &chance.expect("it has a branch"))?;
                let (belief, is_new) = self.all.intern_slice(phase, &group.members);
                base.held += usize::from(is_new) * group.members.len() / MEMBERS_PER_STATE;
                let state = group.members[0].state;
                branches[first..]
                    .iter_mut()
                    .for_each(|it| (it.state, it.belief) = (state, Some(belief)));
            }
        }
        Ok(())
    }

    /// Takes note of where the `branches` after an `option` lead, as they are first listed.
    #[inline]
    pub(super) fn note_arrivals(&mut self, option: Option<u32>, branches: &[Branch<R>]) {
        for (path, belief) in branches.iter().filter_map(|it| Some((it.path, it.belief?))) {
            let arrival = Arrival { from: self.belief, option, path };
            match self.arrivals.get_mut(belief as usize) {
                Some((first, is_only)) => *is_only &= *first == arrival || belief == self.belief,
                None => self.arrivals.push((arrival, true)),
            }
        }
    }

    /// Sorts the members into groups by their dashes after an `option`, if they all have one.
    fn dash(&mut self, option: usize) -> bool {
        self.groups.clear();
        let (dashes, mut done) = (&self.leaps.dashes[option..], 0);
        while let Some(&Leap { path, reward, .. }) =
            self.first_dashes.get(done).map(|it| &dashes[*it])
        {
            if path == Leap::NONE.path {
                return false;
            }
            let rest = self.members[done..].iter().zip(&self.first_dashes[done..]);
            let alike = rest.map_while(|(member, first)| {
                let dash = &dashes[*first];
                let is_alike = dash.path == path && dash.reward == reward;
                is_alike.then(|| Member { state: dash.to, weight: member.weight.clone() })
            });
            done += self.groups.add(path, reward, alike);
        }
        true
    }

    /// The same by their leaps.
    fn leap<G: Game<Chance = R>>(
        &mut self,
        base: &mut Base<G>,
        option: Option<usize>,
    ) -> Attempt<(), G> {
        self.groups.clear();
        for Member { state, weight } in &self.members {
            let taken = option.map(|option| base.explorer.graph.branch(*state, option));
            let (from, gained) =
                taken.map_or((*state, 0), |Transition { to, reward, .. }| (to, reward));
            for (leap, chance) in self.leaps.from(base, from)? {
                let member = Member { state: leap.to, weight: weight.times(chance) };
                self.groups.add(leap.path, base.add(gained, leap.reward)?, [member].into_iter());
            }
        }
        Ok(())
    }
}

impl<R: Ratio> Groups<R> {
    fn clear(&mut self) {
        for path in self.taken.drain(..) {
            self.all[path as usize].members.clear();
            self.all[path as usize].rewards.clear();
        }
    }

    /// Adds some `members` that take a `path` with a `reward`, and says how many they are.
    #[inline(always)]
    fn add(
        &mut self,
        path: u32,
        reward: Reward,
        members: impl Iterator<Item = Member<R>>,
    ) -> usize {
        if self.all.len() <= path as usize {
            self.all.resize_with(path as usize + 1, Group::default);
        }
        let group = &mut self.all[path as usize];
        let before = group.members.len();
        group.members.extend(members);
        self.taken.extend((before == 0).then_some(path));
        group.rewards.pop_if(|last| last.0 == reward);
        group.rewards.push((reward, group.members.len()));
        group.members.len() - before
    }
}

#[inline]
fn total<R: Ratio>(members: &[Member<R>]) -> R {
    let mut total = R::default();
    members.iter().for_each(|member| total.add(&member.weight));
    total
}

/// Puts `members` in order, each state once, and scales them up from their `total` weight.
#[inline]
fn normalise<R: Ratio>(members: &mut Vec<Member<R>>, total: &R) -> Result<()> {
    if !members.is_sorted_by(|left, right| left.state < right.state) {
        members.sort_by_key(|member| member.state);
        members.dedup_by(|later, kept| {
            let is_same = later.state == kept.state;
            is_same.then(|| kept.weight.add(&later.weight)).is_some()
        });
    }
    let is_negligible = |weight: &R| !R::IS_EXACT && weight.to_f64() < NEGLIGIBLE;
    if is_negligible(total) {
        // What is all but impossible has happened, so any belief will do.
        let each = R::whole(members.len() as u64).inverse()?;
        members.iter_mut().for_each(|member| member.weight = each.clone());
        return Ok(());
    }
    let scale = total.inverse()?;
    for Member { state, weight } in members {
        *weight = if is_negligible(weight) { R::default() } else { weight.times(&scale).reduced() };
        if R::IS_EXACT && weight.terms().1.bits() > MOST_DIGITS * 10 / 3 {
            return Err(Fault::BeliefTooLong(*state));
        }
    }
    Ok(())
}
