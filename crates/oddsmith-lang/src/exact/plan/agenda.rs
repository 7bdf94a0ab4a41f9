//! Which facts a function will ask for, and until when.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use crate::compile::Address;
use crate::machine::{FactId, Frame, Hiding};
use crate::value::Value;

/// How far a run has come: each open loop's address and lap, then the instruction's address.
/// It only ever grows, so runs that are taken in this order meet wherever they can.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment(SmallVec<[i64; 5]>);

impl Moment {
    pub(super) fn of<P>(frame: &Frame<P>, at: Address) -> Self {
        let mut parts = SmallVec::new();
        for (body, counter) in &frame.routine.loops {
            if let (true, Value::Number(lap)) = (body.contains(&at), &frame[*counter]) {
                parts.extend_from_slice(&[(*body.start()).into(), *lap]);
            }
        }
        parts.push(at.into());
        Self(parts)
    }
}

/// A fact that a run may yet ask for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Due {
    pub(super) fact: FactId,
    /// Whether it may be asked for after this moment.
    pub(super) later: bool,
    /// Whether it is only asked for as its faces are revealed, and can be forgotten with the next.
    pub(super) fleeting: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Agenda {
    /// For each fact and each place that asks for it, the last moment that it is known to.
    last: IndexMap<(FactId, Address), Moment, FxBuildHasher>,
    /// The places that have asked for one fact at different moments.
    wandering: FxHashSet<Address>,
    /// Those of them that keep pace with the roll, as `ROLL = DIE` does in `loop DIE over ROLL`.
    fleeting: FxHashSet<Address>,
}

impl Agenda {
    pub(super) fn note(&mut self, fact: FactId, at: Address, moment: &Moment) {
        let last = self.last.entry((fact, at)).or_insert_with(|| moment.clone());
        if moment != last {
            self.wandering.insert(at);
        }
        if moment > last {
            last.clone_from(moment);
        }
    }

    /// Takes the wandering places to keep pace with their rolls, unless they are known to `lag`.
    pub(super) fn forget_sooner(&mut self, lag: impl Fn(Address) -> bool) {
        self.fleeting = self.wandering.iter().copied().filter(|at| !lag(*at)).collect();
    }

    pub(super) fn remember_longer(&mut self, at: Address) {
        self.fleeting.remove(&at);
    }

    pub(super) fn len(&self) -> usize {
        self.last.len()
    }

    /// The one fact that is asked of a source, if there is just one.
    pub(super) fn only_fact(&self, source: u8, hiding: &Hiding) -> Option<FactId> {
        let mut facts = self
            .last
            .keys()
            .map(|(fact, _)| *fact)
            .filter(|fact| hiding.facts[*fact as usize].source == source);
        facts.next().filter(|first| facts.all(|other| other == *first))
    }

    /// The facts that a run may yet ask of a source, in order. Along a run the list only shrinks,
    /// so whatever is on it has been tracked from the start.
    pub(super) fn ahead<P>(
        &self,
        frame: &Frame<P>,
        source: u8,
        at: Address,
        now: &Moment,
    ) -> Vec<Due> {
        let due = self.last.iter().filter_map(|(&(fact, site), last)| {
            let fleeting = self.fleeting.contains(&site);
            let is_due = frame.hiding.facts[fact as usize].source == source
                && frame.routine.flow().reaches(at, site)
                && (fleeting || last >= now);
            is_due.then(|| Due { fact, later: fleeting || last > now, fleeting })
        });
        let mut ahead: Vec<_> = due.collect();
        ahead.sort_unstable_by_key(|due| due.fact);
        ahead.dedup_by(|other, kept| {
            let same = other.fact == kept.fact;
            if same {
                (kept.later, kept.fleeting) =
                    (kept.later || other.later, kept.fleeting && other.fleeting);
            }
            same
        });
        ahead
    }
}
