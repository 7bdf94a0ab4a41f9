//! Dice whose faces are names or records.
//!
//! Their codes neither sort nor add up as they do. For one operation the faces are swapped for
//! numbers that do, which leaves all the work to the algorithms for numbers.

use std::collections::BTreeMap;
use std::sync::Arc;

use oddsmith_dice::{DiceError, Die, Meter, Mixture, Order, Pool, Rolls, Weight};
use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Result};
use crate::ops::{Arithmetic, Statistic};
use crate::outcome::{Codebook, Field, Record};

/// Roughly the steps that it takes to make a record, or to look into one.
pub(super) const RECORD_STEPS: usize = 64;

/// Faces in their true order. Each is known by its place, counted from 1.
#[derive(Clone)]
pub(super) struct Ranking(Arc<[i64]>);

impl Ranking {
    /// The `pool` with ranks for faces.
    pub(super) fn of<W: Weight>(
        pool: &Pool<W>,
        codebook: &Codebook,
    ) -> Result<(Pool<W>, Self), DiceError> {
        let mut faces = pool.faces();
        codebook.sort(&mut faces, Order::LowestFirst);
        let ranks: FxHashMap<_, _> = faces.iter().copied().zip(1..).collect();
        Ok((pool.relabelled(&|face| ranks[&face])?, Self(faces.into())))
    }

    /// A position that isn't there gives 0, which stays 0.
    pub(super) fn face(&self, rank: i64) -> i64 {
        if rank == 0 { 0 } else { self.0[rank as usize - 1] }
    }

    pub(super) fn faces(&self) -> &[i64] {
        &self.0
    }
}

/// Records of numbers as the digits of one number, with room for some sum of them. That adds and
/// sorts as they do, and is dense.
pub(super) struct Packing<'a> {
    codebook: &'a Codebook,
    meter: &'a Meter<'a>,
    /// Each field's lowest sum, and what 1 in it counts for.
    digits: BTreeMap<Field, (i64, i64)>,
}

impl<'a> Packing<'a> {
    /// For a sum that has up to so many of each set of faces. There is none if a face isn't a
    /// record of numbers, or they are too far apart.
    pub(super) fn new(
        codebook: &'a Codebook,
        meter: &'a Meter<'a>,
        terms: &[(&[i64], i64)],
    ) -> Option<Self> {
        let mut ranges = BTreeMap::<Field, (i64, i64)>::new();
        for (faces, count) in terms {
            let mut own = BTreeMap::<Field, (i64, i64)>::new();
            for face in *faces {
                for (field, value) in codebook.record(*face)? {
                    let value = codebook.admit(value).ok()?.checked_mul(*count)?;
                    let (low, high) = own.entry(field).or_default();
                    (*low, *high) = (value.min(*low), value.max(*high));
                }
            }
            for (field, own) in own {
                let (low, high) = ranges.entry(field).or_default();
                (*low, *high) = (low.checked_add(own.0)?, high.checked_add(own.1)?);
            }
        }
        let (mut digits, mut unit) = (BTreeMap::new(), 1i64);
        for (field, (low, high)) in ranges.into_iter().rev() {
            digits.insert(field, (low, unit));
            unit = unit
                .checked_mul(high.checked_sub(low)?.checked_add(1)?)
                .filter(|it| *it < 1 << 62)?;
        }
        Some(Self { codebook, meter, digits })
    }

    fn pack(&self, face: i64) -> i64 {
        let fields = self.codebook.record(face).into_iter().flatten();
        fields.map(|(field, value)| value * self.digits[&field].1).sum()
    }

    pub(super) fn packed<W: Weight>(&self, die: &Die<W>, sign: i64) -> Result<Die<W>, DiceError> {
        die.map(|face| {
            self.meter.spend(RECORD_STEPS)?;
            Ok(sign * self.pack(face))
        })
    }

    pub(super) fn unpacked<W: Weight>(&self, die: &Die<W>) -> Result<Die<W>> {
        let lowest: i64 = self.digits.values().map(|(low, unit)| low * unit).sum();
        self.meter.budget().reserve((die.values().len() * size_of::<Record>()) as u64)?;
        die.map(|sum| {
            self.meter.spend(RECORD_STEPS)?;
            let mut rest = sum - lowest;
            Ok(self.codebook.code(self.digits.iter().map(|(field, (low, unit))| {
                let digit = rest / unit;
                rest %= unit;
                (*field, low + digit)
            })))
        })
    }
}

pub(super) fn combined<W: Weight>(
    rule: Arithmetic,
    left: &Die<W>,
    right: &Die<W>,
    book: &Codebook,
    meter: &Meter,
) -> Result<Die<W>> {
    let sign =
        [(Arithmetic::Add, 1), (Arithmetic::Subtract, -1)].into_iter().find(|it| it.0 == rule);
    if let Some((_, sign)) = sign
        && let Some(packing) =
            Packing::new(book, meter, &[(left.values(), 1), (right.values(), sign)])
    {
        return packing
            .unpacked(&packing.packed(left, 1)?.plus(&packing.packed(right, sign)?, meter)?);
    }
    left.combine(right, meter, |left, right| {
        meter.spend(RECORD_STEPS)?;
        rule.of_any(book, left, right)
    })
}

/// A `statistic` that adds up some of a pool's dice.
pub(super) fn sum<W: Weight>(
    pool: &Pool<W>,
    statistic: &Statistic,
    order: Order,
    book: &Codebook,
    meter: &Meter,
) -> Result<Die<W>> {
    let terms = statistic.positions().map_or(pool.sizes().1, |positions| positions.len() as u64);
    if let Some(packing) =
        Packing::new(book, meter, &[(&pool.faces(), terms.clamp(1, 1 << 62) as i64)])
    {
        let pool = pool.relabelled(&|face| packing.pack(face))?;
        return packing.unpacked(&match statistic.positions() {
            Some(positions) => pool.pick(positions, order, meter)?,
            None => pool.score(&|face| face, meter)?,
        });
    }
    // Going through the rolls finds the mistake, if that is what it is.
    let (ranked, ranking) = Ranking::of(pool, book)?;
    let rolls = Rolls::new(&ranked, order, meter).map_err(|error| match error {
        DiceError::TooManyRolls => not_summable(ranking.faces(), book),
        error => error.into(),
    })?;
    let (mut sums, mut cursor) = (Mixture::default(), rolls.at(0));
    for _ in 0..rolls.count() {
        let (roll, weight) = cursor.get();
        let roll: Vec<_> = roll.iter().map(|rank| ranking.face(*rank)).collect();
        sums.add(statistic.of_any(book, &roll)?, weight)?;
        meter.spend(64 * roll.len())?;
        cursor.advance();
    }
    Ok(sums.finish()?)
}

pub(super) fn not_summable(faces: &[i64], book: &Codebook) -> Diagnostic {
    let mut sums =
        faces.iter().flat_map(|a| [faces[0], *a].map(|b| Arithmetic::Add.of_any(book, *a, b)));
    sums.find_map(Result::err).unwrap_or_else(|| DiceError::TooManyOutcomes.into())
}
