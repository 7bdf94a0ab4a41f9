//! Stepping a scan as its roll is revealed.

use std::rc::Rc;

use oddsmith_dice::Shown;

use super::{Fold, Partial};
use crate::solve::plan::symbols::Scan;

/// In place of a query's partial value: the sweep had already passed what it reads.
const STUCK: i32 = i32::MIN;

/// Its partial value is its state, and that of the state's query in the upper half.
pub(in crate::solve::plan) struct Scanning {
    pub(in crate::solve::plan) scan: Rc<Scan>,
    /// That of each state's query.
    pub(in crate::solve::plan) folds: Vec<Option<Rc<Fold>>>,
    pub(in crate::solve::plan) faces: Vec<i64>,
}

impl Scanning {
    /// Takes in the dice on the face at `place`, and answers every query that is then known.
    pub(super) fn step(&self, partial: Partial, place: usize, shown: &Shown) -> Option<Partial> {
        let (mut state, mut inner) = (partial as u32, (partial >> 32) as i32);
        while let (Some(fold), false) = (&self.folds[state as usize], inner == STUCK) {
            let (_, score) = fold.stretch(place, &self.faces);
            let so_far = fold.step(inner.into(), score, shown)?;
            let Some(rest) = fold.rest(place + 1, shown.ranks.end, &self.faces) else {
                inner = so_far.try_into().ok()?;
                break;
            };
            state = self.scan.next[&(state, fold.finish(so_far, rest, shown.ranks.end)?)];
            let is_late = |next: &Rc<Fold>| next.has_begun(place, shown.ranks.start);
            inner =
                if self.folds[state as usize].as_ref().is_some_and(is_late) { STUCK } else { 0 };
        }
        Some(i64::from(inner) << 32 | i64::from(state))
    }

    /// The state in which it is left, once the last dice have been taken in.
    pub(super) fn finish(partial: Partial) -> i64 {
        (partial as u32).into()
    }
}
