//! Dice that are rolled again, and count as well, when they show certain faces.

use std::sync::Arc;

use super::{Change, Dice, Group, Like, Pool};
use crate::meter::{MOST_SORTED_DICE, admit_bits};
use crate::{DiceError, Die, Meter, Mixture, Weight};

/// A roll's face, whether it goes again, and its weight.
type Roll<W> = (i64, bool, W);

/// One die's chain of rolls: some that go `again`, then one that doesn't, unless the depth is reached.
#[derive(Debug, PartialEq)]
pub(in crate::pool) struct Explosion<W> {
    fresh: Die<W>,
    again: (Arc<Die<W>>, W),
    stop: (Arc<Die<W>>, W),
    depth: u64,
}

impl<W: Weight> Explosion<W> {
    fn new(die: &Die<W>, test: &dyn Fn(i64) -> bool, depth: u64) -> Result<Self, DiceError> {
        if depth >= MOST_SORTED_DICE {
            return Err(DiceError::TooManyExplosions);
        }
        let part = |passing: bool| {
            let belongs = |face| test(face) == passing;
            Ok::<_, DiceError>((Arc::new(die.given(belongs)?), die.mass(belongs)))
        };
        Ok(Self { fresh: die.clone(), again: part(true)?, stop: part(false)?, depth })
    }

    pub(in crate::pool) fn fresh(&self) -> &Die<W> {
        &self.fresh
    }

    pub(in crate::pool) fn most_dice(&self) -> u64 {
        self.depth + 1
    }

    pub(super) fn with_dice(&self, change: Change<W>) -> Result<Self, DiceError> {
        let part = |(die, mass): &(Arc<Die<W>>, W)| {
            Ok::<_, DiceError>((change(die, &self.fresh)?.into(), mass.clone()))
        };
        let fresh = change(&self.fresh, &self.fresh)?;
        Ok(Self { fresh, again: part(&self.again)?, stop: part(&self.stop)?, depth: self.depth })
    }

    /// The sum of `score(face)` over one chain.
    pub(super) fn score(
        &self,
        score: &dyn Fn(i64) -> i64,
        meter: &Meter,
    ) -> Result<Die<W>, DiceError> {
        let scored = |die: &Die<W>| die.map(|face| Ok::<_, DiceError>(score(face)));
        self.chain(&scored(&self.again.0)?, &scored(&self.stop.0)?, meter)
    }

    /// Adds up the chains of each length, from the shortest. The rolls that they don't make are settled.
    fn chain(&self, again: &Die<W>, stop: &Die<W>, meter: &Meter) -> Result<Die<W>, DiceError> {
        let (mut whole, mut mixture) = (self.again.1.clone(), Mixture::default());
        whole.add(&self.stop.1);
        admit_bits(whole.bits().saturating_sub(1) * self.depth)?;
        let (mut so_far, mut weight) = (Die::certain(0), W::of(1));
        for unmade in (0..=self.depth as u32).rev() {
            let ending = weight.times(&self.stop.1).times(&W::settle(unmade, &whole));
            mixture.add_die(&so_far.plus(stop, meter)?, &ending)?;
            (so_far, weight) = (so_far.plus(again, meter)?, weight.times(&self.again.1));
            meter.spend(so_far.words() + 16 * ending.words())?;
        }
        mixture.add_die(&so_far, &weight)?;
        mixture.finish()
    }

    /// The ways in which one roll can fall, and their total weight.
    pub(in crate::pool) fn rolls(&self) -> Result<(Vec<Roll<W>>, W), DiceError> {
        let (mut faces, mut by_index) = (Vec::new(), Mixture::default());
        for ((die, mass), goes_again) in [(&self.again, true), (&self.stop, false)] {
            let index = |face| {
                faces.push((face, goes_again));
                Ok::<_, DiceError>(faces.len() as i64)
            };
            by_index.add_die(&die.map(index)?, mass)?;
        }
        let by_index = by_index.finish()?;
        let rolls = faces
            .into_iter()
            .zip(by_index.weights())
            .map(|((face, again), it)| (face, again, it.clone()));
        Ok((rolls.collect(), by_index.total().clone()))
    }

    /// How many rolls of each kind `count` chains can make. Given that, the rolls are independent.
    pub(super) fn choices(
        &self,
        count: u64,
        meter: &Meter,
    ) -> Result<Vec<(Dice<W>, W)>, DiceError> {
        // There are at most `count` last rolls, so one number can hold both counts.
        let base = count + 1;
        let chain = self.chain(&Die::certain(base as i64), &Die::certain(1), meter)?;
        let choice = |(both, weight): (i64, &W)| {
            let (again, stop) = (both as u64 / base, both as u64 % base);
            let dice = [(again, &self.again.0), (stop, &self.stop.0)];
            (dice.map(|(count, die)| Like::dice(count, die.clone())).into(), weight.clone())
        };
        Ok(chain.sum_of(count, meter)?.outcomes().map(choice).collect())
    }
}

impl<W: Weight> Pool<W> {
    /// A pool, not yet trimmed or exploding, in which a die that passes a test is rolled again. The
    /// new roll is added to that die if it is to `compound`, or else to the pool.
    ///
    /// `rules` has the test for each of its [`dice`](Self::dice), and how many times one die may
    /// explode. The last roll stands, whatever it shows.
    pub fn exploded<Test: Fn(i64) -> bool>(
        &self,
        mut rules: impl Iterator<Item = (Test, u64)>,
        compound: bool,
        meter: &Meter,
    ) -> Result<Self, DiceError> {
        let mut explode = |group: &Group<W>| {
            let (&Group::Alike { count, ref die }, Some((test, depth))) = (group, rules.next())
            else {
                return Ok(group.clone());
            };
            if !die.values().iter().copied().any(&test) {
                return Ok(group.clone());
            }
            let explosion = Explosion::new(die, &test, depth)?;
            Ok(match compound {
                true => Group::Alike { count, die: explosion.score(&|face| face, meter)?.into() },
                false => Group::Exploding { count, explosion: explosion.into() },
            })
        };
        self.with_groups(|group| match group {
            Group::Varying(it) => Ok(it.group(it.kinds.with_groups(&mut explode)?)),
            _ => explode(group),
        })
    }
}
