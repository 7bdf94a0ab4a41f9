//! A pool as a value of the language.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use oddsmith_dice::{Budget, DiceError, Die, Meter, Pool, Weight};
use rustc_hash::FxBuildHasher;

use crate::making::{Outline, Outlined};

/// A pool that is cheap to copy and to compare. Its total is worked out when first needed, as
/// `[highest 3 of 1000d100]` never needs it.
#[derive(Clone, Debug)]
pub(crate) struct Known<W>(Arc<Shared<W>>);

#[derive(Debug)]
struct Shared<W> {
    pool: Pool<W>,
    outline: Outline,
    total: OnceLock<Arc<Die<W>>>,
    hash: OnceLock<u64>,
}

impl<W: Weight> Known<W> {
    pub(super) fn new(pool: Pool<W>, outline: Outline) -> Self {
        Self(Arc::new(Shared { pool, outline, total: OnceLock::new(), hash: OnceLock::new() }))
    }

    pub(super) fn empty(size: u64) -> Self {
        Self::new(Pool::of(1, Arc::new(Die::empty())), Outline::empty(size))
    }

    pub(super) fn die(die: Die<W>) -> Self {
        if die.is_empty() {
            Self::empty(0)
        } else {
            Self::new(Pool::of(1, Arc::new(die)), Outline::DIE)
        }
    }

    pub(super) fn pool(&self) -> &Pool<W> {
        &self.0.pool
    }

    /// The die of each of its groups.
    pub(crate) fn dice(&self) -> Vec<&Die<W>> {
        self.0.pool.dice()
    }

    pub(crate) fn total(&self, meter: &Meter) -> Result<&Arc<Die<W>>, DiceError> {
        if let Some((1, die)) = self.0.pool.alike() {
            return Ok(die);
        }
        if let Some(total) = self.0.total.get() {
            return Ok(total);
        }
        let total = self.0.pool.score(&|face| face, meter)?;
        Ok(self.0.total.get_or_init(|| Arc::new(total)))
    }
}

impl<W: Weight> Outlined for Known<W> {
    fn outline(&self) -> &Outline {
        &self.0.outline
    }

    fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    fn standard(&self, _: &dyn Budget) -> Option<(u64, u64)> {
        let (count, die) = self.0.pool.alike()?;
        let (_, first) = die.outcomes().next()?;
        let is_fair = (1..).zip(die.outcomes()).all(|(face, outcome)| outcome == (face, first));
        is_fair.then_some((count, die.values().len() as u64))
    }

    fn words(&self) -> usize {
        let total = self.0.total.get().map_or(0, |total| total.words());
        match self.0.pool.alike() {
            Some((_, die)) => total + die.words(),
            None => total + self.dice().into_iter().map(Die::words).sum::<usize>(),
        }
    }
}

impl<W: Weight> PartialEq for Known<W> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || self.0.outline == other.0.outline && self.0.pool == other.0.pool
    }
}

/// No weight is ever NaN.
impl<W: Weight> Eq for Known<W> {}

impl<W: Weight> Hash for Known<W> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(*self.0.hash.get_or_init(|| FxBuildHasher.hash_one(&self.0.pool)));
    }
}
