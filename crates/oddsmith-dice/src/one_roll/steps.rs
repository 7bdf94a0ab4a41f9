//! The hot loop: deal, judge, count.

use super::deal::{Dealer, Draw, LANES, Lane};
use super::judge::{self, Band, LARGEST_SET};
use super::rules::{Outcome, Outcomes, Rules, Scoring, Tally};
use super::vector::{Job, Vector};

/// A batch of dice stays in the first-level cache.
const BATCH_BYTES: usize = 24 << 10;

/// Advances every lane by some steps, and tallies the rolls that are kept.
pub(super) struct Steps<'a> {
    pub(super) rules: Rules,
    pub(super) plan: &'a [Draw],
    pub(super) lanes: &'a mut [Lane; LANES],
    pub(super) steps: u64,
}

impl Job for Steps<'_> {
    type Output = Tally;

    /// With the number of outcomes a constant, the compiler drops the work on the others.
    #[inline(always)]
    fn run<V: Vector>(self) -> Tally {
        match self.rules.wanted {
            Outcomes::Classic => self.by_shape::<V, 3>(),
            Outcomes::All => self.by_shape::<V, { Outcome::ALL.len() }>(),
        }
    }
}

impl Steps<'_> {
    /// The game's own five small dice get a copy of the same loops, in which the lengths and the
    /// scoring are constants.
    #[inline(always)]
    fn by_shape<V: Vector, const OUTCOMES: usize>(self) -> Tally {
        let bands = Band::<V>::all(self.rules);
        match (self.plan, &bands[..], self.rules.scoring()) {
            (&[Draw { dice: 5, threshold }], &[band], Scoring::EveryMatch) => {
                let plan = [Draw { dice: 5, threshold }];
                self.tally::<V, OUTCOMES>(&plan, &[band], Scoring::EveryMatch, 5)
            }
            (plan, bands, scoring) => {
                let dice = usize::from(self.rules.dice()).max(LARGEST_SET);
                self.tally::<V, OUTCOMES>(plan, bands, scoring, dice)
            }
        }
    }

    /// Deals a batch and then judges it: two short loops overlap their steps better than one long one.
    #[inline(always)]
    fn tally<V: Vector, const OUTCOMES: usize>(
        self,
        plan: &[Draw],
        bands: &[Band<V>],
        scoring: Scoring,
        dice: usize,
    ) -> Tally {
        let Self { rules, lanes, steps, .. } = self;
        let sides = rules.sides();
        let stays_open = V::splat(match scoring {
            Scoring::EveryMatch => u64::MAX,
            Scoring::FirstMatch => 0,
        });
        // Each step of a batch is its dice, and then the mask of the rolls to keep. A batch is
        // counted in bytes, so it has at most 255 steps.
        let batch_steps = (BATCH_BYTES / size_of::<V>() / (dice + 1)).min(u8::MAX.into()) as u64;
        let mut batch = vec![judge::blank(bands); batch_steps.min(steps) as usize * (dice + 1)];
        let mut tally = Tally::default();
        for lanes in lanes.chunks_exact_mut(Dealer::<V>::LANES) {
            let mut dealer = Dealer::<V>::load(lanes);
            for done in (0..steps).step_by(batch_steps as usize) {
                let batch = &mut batch[..batch_steps.min(steps - done) as usize * (dice + 1)];
                for step in batch.chunks_exact_mut(dice + 1) {
                    step[dice] = dealer.deal(plan, sides, &mut step[..dice]);
                }
                let (mut rolls, mut counts) = (V::splat(0), [V::splat(0); OUTCOMES]);
                for step in batch.chunks_exact(dice + 1) {
                    let (misses, mut open) = (judge::misses(&step[..dice], bands), step[dice]);
                    rolls = rolls.increment_bytes(open);
                    for (count, &misses) in counts.iter_mut().zip(&misses) {
                        *count = count.increment_bytes(open.and_not(misses));
                        open = open & (misses | stays_open);
                    }
                }
                tally.rolls += rolls.sum_bytes();
                for (total, count) in tally.counts.iter_mut().zip(counts) {
                    *total += count.sum_bytes();
                }
            }
            dealer.store(lanes);
        }
        tally
    }
}
