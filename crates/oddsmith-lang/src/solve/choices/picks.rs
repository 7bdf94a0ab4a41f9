//! The options that the best play of a game without secrets has been found to take.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use indexmap::IndexMap;
use oddsmith_solve::{State, Word};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::rules::Rules;
use super::{Solved, advice};
use crate::diagnostic::Result;
use crate::ops::Value;
use crate::solve::packing::Words;
use crate::solve::situation::Place;

/// Picks are forgotten once there are so many.
const MOST_REMEMBERED: usize = 2_000_000;

/// Those between the states that runs have come to and the next. A choice within a stage has no state of
/// its own, so the first run that gets there needs its trail.
#[derive(Default)]
pub(super) struct Picks {
    states: FxHashSet<State>,
    /// The place of each situation's option. A look-up costs little but its misses of the cache, so the
    /// table has only fingerprints. One that breaks a tie in a way that another state might not has that too.
    situations: FxHashMap<u64, u32>,
    /// Each by what it is chosen from and its index, and then itself once it has been made.
    options: IndexMap<(Words, u32), OnceLock<Value>, FxBuildHasher>,
}

impl Picks {
    #[inline]
    pub(super) fn find(
        &self,
        situation: &[Word],
        under: Option<State>,
    ) -> Option<(u32, &OnceLock<Value>)> {
        let place = self.situations.get(&fingerprint(situation, under))?;
        self.options.get_index(*place as usize).map(|((_, index), option)| (*index, option))
    }

    pub(super) fn learn(
        &mut self,
        rules: &mut Rules<f64>,
        solved: &Solved<f64>,
        state: State,
    ) -> Result<()> {
        if self.states.contains(&state) {
            return Ok(());
        } else if self.situations.len() > MOST_REMEMBERED {
            *self = Self::default();
        }
        for (situation, decision) in advice::decisions(rules, solved, state, advice::Reach::Best)? {
            let under = (decision.is_tied && !solved.solution.is_uniform()).then_some(state);
            let (situation, driver) = (rules.without_scores(&situation), &rules.driver);
            let (at, words) = (Place::of(&situation).at, situation[1..].iter());
            let is_source = |it| driver.frame.routine.choice(at).operands().any(|own| own == it);
            let source = driver.registers(at).iter().zip(words).filter(|it| is_source(*it.0));
            let source = [at].into_iter().chain(source.map(|it| *it.1)).collect();
            let option = self.options.entry((source, decision.pick as u32));
            self.situations.entry(fingerprint(&situation, under)).or_insert(option.index() as u32);
            option.or_default();
        }
        self.states.insert(state);
        Ok(())
    }
}

#[inline]
fn fingerprint(situation: &[Word], under: Option<State>) -> u64 {
    FxBuildHasher.hash_one((situation, under))
}
