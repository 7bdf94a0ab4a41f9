//! Which facts a function will ask for, and until when.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::compile::{Address, Flow};
use crate::machine::{FactId, Frame};
use crate::value::Value;

/// How far a run has come: each open loop's address and lap, then the instruction's address.
/// It only ever grows, so runs that are taken in this order meet wherever they can.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment(SmallVec<[i64; 5]>);

impl Moment {
    #[inline]
    pub(super) fn update<P>(&mut self, frame: &Frame<P>, at: Address) {
        self.0.clear();
        for (body, counter) in &frame.routine.loops {
            if let (true, Value::Number(lap)) = (body.contains(&at), &frame[*counter]) {
                self.0.push((*body.start()).into());
                self.0.push(*lap);
            }
        }
        self.0.push(at.into());
    }
}

/// For each fact and each place that asks for it, the last moment that it is known to.
#[derive(Clone, Debug, Default)]
pub(super) struct Agenda(IndexMap<(FactId, Address), Moment, FxBuildHasher>);

impl Agenda {
    pub(super) fn note(&mut self, fact: FactId, at: Address, moment: &Moment) {
        let last = self.0.entry((fact, at)).or_default();
        if moment > last {
            last.clone_from(moment);
        }
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// The facts that a run may yet ask for, in order, each with whether it may after this moment.
    /// Along a run the list only shrinks, so whatever is on it has been tracked from the start.
    pub(super) fn ahead(&self, flow: &Flow, at: Address, now: &Moment) -> Vec<(FactId, bool)> {
        let due = self.0.iter().filter(|((_, site), last)| *last >= now && flow.reaches(at, *site));
        let mut facts: Vec<_> = due.map(|((fact, _), last)| (*fact, last > now)).collect();
        facts.sort_unstable_by_key(|(fact, later)| (*fact, !later));
        facts.dedup_by_key(|(fact, _)| *fact);
        facts
    }
}
