//! What a player may see next, of all that can still bear on a decision of theirs.

use oddsmith_dice::Meter;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::explore::Explorer;
use crate::fault::Result;
use crate::game::Sight;
use crate::graph::{Components, Player, State};
use crate::interner::Interner;
use crate::ratio::Ratio;

pub(super) struct Foresight<'a, R> {
    explorer: &'a Explorer<R>,
    player: Player,
    /// For each state, whether they may decide there or later.
    may_decide: Vec<bool>,
    /// For some states, the number of their set.
    known: FxHashMap<State, u32>,
    sets: Interner<(), Sight>,
}

impl<'a, R: Ratio> Foresight<'a, R> {
    pub(super) fn new(explorer: &'a Explorer<R>, components: &Components, player: Player) -> Self {
        let mut may_decide = vec![false; explorer.graph.len()];
        for states in components.iter().map(|component| components.states(component)) {
            let may = states.iter().any(|state| {
                explorer.player(*state) == Some(player)
                    || explorer.successors(*state).iter().any(|to| may_decide[*to as usize])
            });
            states.iter().for_each(|state| may_decide[*state as usize] = may);
        }
        Self {
            explorer,
            player,
            may_decide,
            known: FxHashMap::default(),
            sets: Interner::default(),
        }
    }

    /// What they see in a `state`, if that can matter.
    #[inline]
    pub(super) fn sight(&self, state: State) -> Option<Sight> {
        self.explorer.observation(state).by(self.player).filter(|_| self.may_decide[state as usize])
    }

    /// The number of the set of things that they may see first, from a `start` on.
    pub(super) fn of(&mut self, start: State, meter: &Meter) -> Result<u32> {
        if let Some(set) = self.known.get(&start) {
            return Ok(*set);
        }
        let (mut sights, mut pending, mut met) = (Vec::new(), vec![start], FxHashSet::default());
        while let Some(state) = pending.pop() {
            if let Some(sight) = self.sight(state) {
                sights.push(sight);
            } else if let Some(set) = self.known.get(&state) {
                sights.extend_from_slice(self.set(*set));
            } else if self.may_decide[state as usize] {
                pending
                    .extend(self.explorer.successors(state).iter().filter(|it| met.insert(**it)));
            }
        }
        meter.spend(8 * (met.len() + sights.len()))?;
        sights.sort_unstable();
        sights.dedup();
        Ok(*self.known.entry(start).or_insert(self.sets.intern_slice((), &sights).0))
    }

    /// In order.
    #[inline]
    pub(super) fn set(&self, number: u32) -> &[Sight] {
        self.sets.get(number).1
    }

    #[inline]
    pub(super) fn has(&self, set: u32, sight: Sight) -> bool {
        self.set(set).binary_search(&sight).is_ok()
    }

    pub(super) fn overlap(&self, one: u32, other: u32) -> bool {
        self.set(one).iter().any(|sight| self.has(other, *sight))
    }
}
