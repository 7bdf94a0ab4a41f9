//! Which queries a function will ask for, and until when.

use indexmap::IndexMap;
use oddsmith_dice::Order;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::symbolic_frame::SymbolicFrame;
use super::symbols::{QueryId, Symbols};
use crate::ir::Address;
use crate::solve::situation::Timestamp;

/// A query that a run may yet ask for.
#[derive(Clone, Copy, Debug)]
pub(super) struct LiveQuery {
    pub(super) query: QueryId,
    /// Whether it may be asked for after this time.
    pub(super) later: bool,
    /// Whether it is only asked for as its faces are revealed, and can be forgotten with the next.
    pub(super) transient: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct LiveQueries {
    /// For each query and each place that asks for it, the last time that it is known to.
    last: IndexMap<(QueryId, Address), Timestamp, FxBuildHasher>,
    /// The places that have asked for one query at different times.
    wandering: FxHashSet<Address>,
    /// Those of them that keep pace with the roll, as `ROLL = DIE` does in `loop DIE over ROLL`.
    transient: FxHashSet<Address>,
    /// For an unknown that is read inwards from both ends, the end that each place reads from.
    pub(super) ends: FxHashMap<(u8, Address), Order>,
}

impl LiveQueries {
    pub(super) fn note(&mut self, query: QueryId, at: Address, time: &Timestamp) {
        let last = self.last.entry((query, at)).or_insert_with(|| time.clone());
        if time != last {
            self.wandering.insert(at);
        }
        if time > last {
            last.clone_from(time);
        }
    }

    /// Takes the wandering places to keep pace with their rolls, unless they are known to `lag`.
    pub(super) fn forget_sooner(&mut self, lag: impl Fn(Address) -> bool) {
        self.transient = self.wandering.iter().copied().filter(|at| !lag(*at)).collect();
    }

    pub(super) fn remember_longer(&mut self, unknown: u8, at: Address) {
        self.transient.remove(&at);
        self.ends.remove(&(unknown, at));
    }

    /// Whether every place that asks about an unknown keeps to one of its ends.
    pub(super) fn is_read_inwards(&self, unknown: u8, symbols: &Symbols) -> bool {
        let mut asks =
            self.last.keys().filter(|(query, _)| symbols[*query].unknown == unknown).peekable();
        asks.peek().is_some() && asks.all(|(_, at)| self.ends.contains_key(&(unknown, *at)))
    }

    pub(super) fn len(&self) -> usize {
        self.last.len()
    }

    /// The one query that is asked of an unknown, if there is just one and it is no scan.
    pub(super) fn only_query(&self, unknown: u8, symbols: &Symbols) -> Option<QueryId> {
        let mut queries = self
            .last
            .keys()
            .map(|(query, _)| *query)
            .filter(|query| symbols[*query].unknown == unknown);
        queries
            .next()
            .filter(|first| symbols[*first].scan.is_none() && queries.all(|other| other == *first))
    }

    /// The queries that a run may yet ask of an unknown, in order. Along a run the list only shrinks,
    /// so whatever is on it has been tracked from the start.
    pub(super) fn ahead(
        &self,
        SymbolicFrame { frame, symbols, .. }: &SymbolicFrame,
        unknown: u8,
        at: Address,
        now: &Timestamp,
    ) -> Vec<LiveQuery> {
        let live = self.last.iter().filter_map(|(&(query, site), last)| {
            let transient = self.transient.contains(&site);
            let is_live = symbols[query].unknown == unknown
                && frame.routine.liveness().reaches(at, site)
                && (transient || last >= now);
            is_live.then(|| LiveQuery { query, later: transient || last > now, transient })
        });
        let mut ahead: Vec<_> = live.collect();
        ahead.sort_by_key(|live| live.query);
        ahead.dedup_by(|other, kept| {
            let same = other.query == kept.query;
            if same {
                (kept.later, kept.transient) =
                    (kept.later || other.later, kept.transient && other.transient);
            }
            same
        });
        ahead
    }
}
