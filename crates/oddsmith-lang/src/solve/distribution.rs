//! Dice that are worked out.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use oddsmith_dice::{Die, Meter, Order, Pool, Weight};
use rustc_hash::FxBuildHasher;

use super::codes;
use crate::diagnostic::Result;
use crate::ops::{Cut, Dice, Faces, Form, Outline, Statistic};
use crate::outcome::Codebook;

/// A pool's total is worked out when first needed, as `[highest 3 of 1000d100]` never needs it.
pub(crate) struct Distribution<W> {
    pub(super) pool: Pool<W>,
    total: OnceLock<Arc<Die<W>>>,
    codebook: Codebook,
}

impl<W: Weight> Distribution<W> {
    pub(super) fn dice(pool: Pool<W>, outline: Outline, cut: Cut, codebook: &Codebook) -> Dice {
        Dice::new(Self { pool, total: OnceLock::new(), codebook: codebook.clone() }, outline, cut)
    }

    pub(super) fn die(die: Die<W>, cut: Cut, codebook: &Codebook) -> Dice {
        let outline = if die.is_empty() { Outline::empty(0) } else { Outline::DIE };
        Self::dice(Pool::of(1, Arc::new(die)), outline, cut, codebook)
    }

    pub(crate) fn of(dice: &Dice) -> &Self {
        dice.downcast()
    }

    /// Codes are the lowest faces, and those of names the lowest of them.
    fn codes(&self) -> impl Iterator<Item = i64> {
        let dice = if self.codebook.is_used() { self.pool.dice() } else { Vec::new() };
        let last = |die: &Die<W>| {
            let codes = die.values().partition_point(|face| self.codebook.is_code(*face));
            die.values()[..codes].last().copied()
        };
        dice.into_iter().filter_map(last)
    }

    pub(super) fn has_codes(&self) -> bool {
        self.codes().next().is_some()
    }

    /// Whether it has records or fractions, which don't sort as their codes do.
    pub(super) fn has_amounts(&self) -> bool {
        self.codes().any(|code| !self.codebook.is_name(code))
    }

    pub(crate) fn total(&self, meter: &Meter) -> Result<&Arc<Die<W>>> {
        if let Some((1, die)) = self.pool.alike() {
            return Ok(die);
        }
        if let Some(total) = self.total.get() {
            return Ok(total);
        }
        let Self { pool, codebook, .. } = self;
        let has_codes = self.has_codes();
        let total = match has_codes && pool.sizes().1 > 1 {
            true => codes::sum(pool, &Statistic::Total, Order::HighestFirst, codebook, meter)?,
            false => pool.score(&|face| face, meter)?,
        };
        if !has_codes && let Some(lowest) = total.values().first() {
            codebook.admit(*lowest)?;
        }
        Ok(self.total.get_or_init(|| Arc::new(total)))
    }
}

impl<W: Weight> Form for Distribution<W> {
    fn totals(&self, meter: &Meter) -> Result<&[i64]> {
        Ok(self.total(meter)?.values())
    }

    fn groups(&self, _: &Meter) -> Result<Vec<&dyn Faces>> {
        Ok(self.pool.dice().into_iter().map(|die| die as _).collect())
    }

    fn standard(&self, _: &Meter) -> Option<(u64, u64)> {
        let (count, die) = self.pool.alike()?;
        let sides = die.values().len() as f64;
        // Rounding must not make one arithmetic call a die fair, and the other not.
        let is_fair = (1..).zip(die.outcomes()).all(|(face, (value, weight))| {
            value == face && (weight.share_of(die.total()) * sides - 1.0).abs() < 1e-12
        });
        (is_fair && !die.is_empty()).then_some((count, sides as u64))
    }

    fn words(&self) -> usize {
        let total = self.total.get().map_or(0, |total| total.words());
        match self.pool.alike() {
            Some((_, die)) => total + die.words(),
            None => total + self.pool.dice().into_iter().map(Die::words).sum::<usize>(),
        }
    }

    fn fingerprint(&self) -> u64 {
        FxBuildHasher.hash_one(&self.pool)
    }

    fn is_like(&self, other: &Dice) -> bool {
        self.pool == Self::of(other).pool
    }
}
