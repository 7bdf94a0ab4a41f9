//! Dice whose number is itself rolled.

use std::sync::Arc;

use super::Group;
use crate::pool::{Dice, Keep, Pool, admit_handfuls};
use crate::{DiceError, Die, Meter, Mixture, Weight};

/// As many dice as `counts` shows.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::pool) struct Varying<W> {
    pub(in crate::pool) counts: Arc<Die<W>>,
    /// Two dice: the kind that is rolled, and the kind that a negative count rolls.
    pub(in crate::pool) kinds: Pool<W>,
}

impl<W: Weight> Pool<W> {
    /// As many of the first of these `kinds` as `counts` shows, or of the second where that is negative.
    pub fn varying(counts: Arc<Die<W>>, kinds: [Arc<Die<W>>; 2]) -> Self {
        let kinds = Self::join(&kinds.map(|die| Self::of(1, die)));
        Self { groups: vec![Group::Varying(Varying { counts, kinds })], keeps: Vec::new() }
    }
}

impl<W: Weight> Varying<W> {
    pub(super) fn group(&self, kinds: Pool<W>) -> Group<W> {
        Group::Varying(Self { counts: self.counts.clone(), kinds })
    }

    /// The dice that are rolled where the count is this.
    fn case(&self, count: i64) -> Group<W> {
        let mut case = self.kinds.groups[usize::from(count < 0)].clone();
        if let Group::Alike { count: dice, .. } | Group::Exploding { count: dice, .. } = &mut case {
            *dice = count.unsigned_abs();
        }
        case
    }

    /// The fewest and the most dice.
    pub(super) fn sizes(&self) -> (u64, u64) {
        let sizes = self.counts.values().iter().map(|count| self.case(*count).sizes());
        sizes.fold((u64::MAX, 0), |all, one| (all.0.min(one.0), all.1.max(one.1)))
    }

    /// The sum of `score(face)` over its dice.
    pub(super) fn score(
        &self,
        score: &dyn Fn(i64) -> i64,
        meter: &Meter,
    ) -> Result<Die<W>, DiceError> {
        let one = |sign| self.case(sign).added_to(&Die::certain(0), score, meter);
        self.counts.sum_of_as_many(&one, meter)
    }

    /// The same over those that are kept. Each case is a pool of its own, with the short cuts of one.
    pub(in crate::pool) fn score_kept(
        &self,
        keeps: &[Keep],
        score: &dyn Fn(i64) -> i64,
        meter: &Meter,
    ) -> Result<Die<W>, DiceError> {
        let mut mixture = Mixture::default();
        for (count, weight) in self.counts.outcomes() {
            let case = Pool { groups: vec![self.case(count)], keeps: keeps.to_vec() };
            mixture.add_die(&case.score(score, meter)?, weight)?;
            meter.spend(64)?;
        }
        mixture.finish()
    }

    /// The choices of every case. Each case weighs its own, so a mixture brings them to one scale.
    pub(super) fn choices(&self, meter: &Meter) -> Result<Vec<(Dice<W>, W)>, DiceError> {
        let (mut all, mut by_index) = (Vec::new(), Mixture::default());
        for (count, weight) in self.counts.outcomes() {
            let (choices, weights): (Vec<_>, _) =
                self.case(count).choices(meter)?.into_iter().unzip();
            let indices = (all.len() as i64..).take(choices.len()).collect();
            by_index.add_die(&Die::from_columns(indices, weights), weight)?;
            all.extend(choices);
            admit_handfuls(all.len())?;
            meter.spend(64)?;
        }
        Ok(all.into_iter().zip(by_index.finish()?.weights().iter().cloned()).collect())
    }
}
