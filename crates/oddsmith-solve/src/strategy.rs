//! How one player plays a game with secrets: an automaton that is told only what they see and do.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::game::{Observation, Sight};
use crate::graph::Player;

/// What a player knows, as far as their play depends on it.
pub type Knowledge = u32;

/// Something that a player remembers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Event {
    /// They saw this.
    Saw(Sight),
    /// They took the option with this index.
    Took(u32),
}

/// An event, and the knowledge at its other end. A link without one is a *restart*: the past may no
/// longer matter, and then the next event is one of that fresh start's.
type Link = (Option<Event>, Knowledge);

/// One player's.
pub struct Strategy<R> {
    /// Whose.
    pub player: Player,
    /// For each knowledge, where its links are. They are in order.
    rows: Vec<Range<u32>>,
    links: Vec<Link>,
    /// Those that have yet to be [sealed](Self::seal).
    draft: FxHashMap<(Knowledge, Event), Knowledge>,
    restarts: Vec<(Knowledge, Knowledge)>,
    pub(crate) mixes: FxHashMap<Knowledge, Mix<R>>,
}

/// What a player does at a decision: each option that they may take, with its chance.
pub type Mix<R> = Vec<(u32, R)>;

impl<R> Strategy<R> {
    /// What is known when the game starts.
    pub const START: Knowledge = 0;
    /// Past a player's last decision, or where no play was worked out.
    const LOST: Knowledge = Knowledge::MAX;

    pub(crate) fn new(player: Player) -> Self {
        let (rows, links, draft, restarts, mixes) = Default::default();
        Self { player, rows, links, draft, restarts, mixes }
    }

    /// What the player knows after an `event`.
    pub fn after(&self, knowledge: Knowledge, event: Event) -> Knowledge {
        let (mut places, mut tried): (SmallVec<[_; 8]>, _) = (smallvec![knowledge], 0);
        while let Some(links) = places.get(tried).map(|place| self.links(*place)) {
            if let Ok(index) = links.binary_search_by_key(&Some(event), |link| link.0) {
                // Many pasts are one where nothing can follow but the same fresh start.
                let next = links[index].1;
                return if let [(None, start)] = *self.links(next) { start } else { next };
            }
            for (_, start) in links.iter().take_while(|link| link.0.is_none()) {
                places.extend((!places.contains(start)).then_some(*start));
            }
            tried += 1;
        }
        Self::LOST
    }

    /// The same after what they see of an `observation`.
    #[inline]
    pub fn seeing(&self, knowledge: Knowledge, observation: Observation) -> Knowledge {
        observation.by(self.player).map_or(knowledge, |it| self.after(knowledge, Event::Saw(it)))
    }

    /// What they do once they have been asked, if their own play can get there.
    pub fn mix(&self, knowledge: Knowledge) -> Option<&Mix<R>> {
        self.mixes.get(&knowledge)
    }

    fn links(&self, knowledge: Knowledge) -> &[Link] {
        let Some(row) = self.rows.get(knowledge as usize) else { return &[] };
        &self.links[row.start as usize..row.end as usize]
    }

    pub(crate) fn add_start(&mut self) -> Knowledge {
        self.rows.push(0..0);
        self.rows.len() as Knowledge - 1
    }

    /// Whether the draft has an `event` after some `knowledge`.
    #[inline]
    pub(crate) fn has(&self, knowledge: Knowledge, event: Event) -> bool {
        self.draft.contains_key(&(knowledge, event))
    }

    /// What follows by an `event` in the draft, and whether that is new.
    #[inline]
    pub(crate) fn extend(&mut self, knowledge: Knowledge, event: Event) -> (Knowledge, bool) {
        let fresh = self.rows.len() as Knowledge;
        let next = *self.draft.entry((knowledge, event)).or_insert(fresh);
        self.rows.extend((next == fresh).then_some(0..0));
        (next, next == fresh)
    }

    /// Has an `event` lead to what is `known` by another way.
    pub(crate) fn join(&mut self, knowledge: Knowledge, event: Event, known: Knowledge) {
        self.draft.insert((knowledge, event), known);
    }

    pub(crate) fn add_restart(&mut self, knowledge: Knowledge, start: Knowledge) {
        self.restarts.push((knowledge, start));
    }

    /// Ends the draft, whose knowledge then gets no more links. One table for a whole game would miss
    /// the cache at every step.
    pub(crate) fn seal(&mut self) {
        let drafted = std::mem::take(&mut self.draft)
            .into_iter()
            .map(|((from, it), to)| (from, Some(it), to));
        let mut all = Vec::from_iter(
            self.restarts.drain(..).map(|(from, to)| (from, None, to)).chain(drafted),
        );
        all.sort_unstable();
        for own in all.chunk_by(|left, right| left.0 == right.0) {
            let first = self.links.len() as u32;
            self.links.extend(own.iter().map(|&(_, event, to)| (event, to)));
            self.rows[own[0].0 as usize] = first..self.links.len() as u32;
        }
    }
}
