//! Dice whose faces are names, records or fractions.
//!
//! Their codes neither sort nor add up as they do. For one operation the faces are swapped for
//! numbers that do, which leaves all the work to the algorithms for numbers.

use std::collections::BTreeMap;
use std::sync::Arc;

use oddsmith_dice::{DiceError, Die, Meter, Mixture, Order, Pool, Rational, Rolls, Weight};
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
        let (ranking, ranks) = Self::new(pool.faces(), codebook);
        Ok((pool.relabelled(&|face| ranks[&face])?, ranking))
    }

    /// With the rank of each.
    fn new(mut faces: Vec<i64>, codebook: &Codebook) -> (Self, FxHashMap<i64, i64>) {
        codebook.sort(&mut faces, Order::LowestFirst);
        faces.dedup();
        let ranks = faces.iter().copied().zip(1..).collect();
        (Self(faces.into()), ranks)
    }

    /// A position that isn't there gives 0, which stays 0.
    pub(super) fn face(&self, rank: i64) -> i64 {
        if rank == 0 { 0 } else { self.0[rank as usize - 1] }
    }

    pub(super) fn faces(&self) -> &[i64] {
        &self.0
    }
}

/// Records of numbers as the digits of one whole number, with room for some sum of them. That adds
/// and sorts as they do, and is dense. A number is like a record of one field.
pub(super) struct Packing<'a> {
    codebook: &'a Codebook,
    meter: &'a Meter<'a>,
    digits: BTreeMap<Field, Digit>,
}

/// The field in which a number is taken to lie.
const ALONE: Field = Field::MAX;

#[derive(Clone, Copy)]
struct Digit {
    /// The common denominator of its values, which it counts in.
    parts: i64,
    /// Its lowest and its highest sum.
    low: i64,
    high: i64,
    /// What 1 in it counts for.
    unit: i64,
}

impl<'a> Packing<'a> {
    /// For a sum that has up to so many of each set of faces. There is none unless the faces are
    /// all numbers or all records of numbers, and near enough together.
    pub(super) fn new(
        codebook: &'a Codebook,
        meter: &'a Meter<'a>,
        terms: &[(&[i64], i64)],
    ) -> Option<Self> {
        let mut packing = Self { codebook, meter, digits: BTreeMap::new() };
        for face in terms.iter().flat_map(|(faces, _)| *faces) {
            for (field, value) in packing.fields(*face) {
                let new = Digit { parts: 1, low: 0, high: 0, unit: 1 };
                let Digit { parts, .. } = packing.digits.entry(field).or_insert(new);
                if codebook.is_code(value) {
                    let value = codebook.is_fraction(value).then(|| codebook.rational(value))?;
                    *parts = parts.checked_mul(
                        (value * Rational::from(*parts)).denominator().try_into().ok()?,
                    )?;
                }
            }
        }
        for (faces, count) in terms {
            let mut own = BTreeMap::<Field, (i64, i64)>::new();
            for (field, value) in faces.iter().flat_map(|face| packing.fields(*face)) {
                let value = packing.counted(field, value)?.checked_mul(*count)?;
                let (low, high) = own.entry(field).or_default();
                (*low, *high) = (value.min(*low), value.max(*high));
            }
            for (field, own) in own {
                let Digit { low, high, .. } = packing.digits.get_mut(&field)?;
                (*low, *high) = (low.checked_add(own.0)?, high.checked_add(own.1)?);
            }
        }
        let mut unit = 1i64;
        for digit in packing.digits.values_mut().rev() {
            digit.unit = unit;
            let values = digit.high.checked_sub(digit.low)?.checked_add(1)?;
            unit = unit.checked_mul(values).filter(|it| *it < 1 << 62)?;
        }
        (packing.digits.len() < 2 || !packing.digits.contains_key(&ALONE)).then_some(packing)
    }

    fn fields(&self, face: i64) -> Record {
        self.codebook.record(face).unwrap_or_else(|| [(ALONE, face)][..].into())
    }

    /// A `value` in the parts of its `field`.
    fn counted(&self, field: Field, value: i64) -> Option<i64> {
        match self.digits[&field].parts {
            1 => Some(value),
            parts => {
                (self.codebook.rational(value) * Rational::from(parts)).numerator().try_into().ok()
            }
        }
    }

    pub(super) fn pack(&self, face: i64) -> i64 {
        let digit = |(field, value)| Some(self.counted(field, value)? * self.digits[&field].unit);
        self.fields(face).into_iter().filter_map(digit).sum()
    }

    pub(super) fn unpack(&self, sum: i64) -> Result<i64> {
        let mut rest = sum - self.digits.values().map(|it| it.low * it.unit).sum::<i64>();
        let mut fields = Record::new();
        for (&field, &Digit { parts, low, unit, .. }) in &self.digits {
            let value = match (low + rest / unit, parts) {
                (whole, 1) => whole,
                (counted, _) => {
                    self.codebook.of_rational(Rational::from(counted) / Rational::from(parts))?
                }
            };
            fields.push((field, value));
            rest %= unit;
        }
        Ok(if let [(ALONE, number)] = fields[..] {
            number
        } else {
            self.codebook.of_record(fields)
        })
    }

    pub(super) fn packed<W: Weight>(&self, die: &Die<W>, sign: i64) -> Result<Die<W>, DiceError> {
        die.map(|face| {
            self.meter.spend(RECORD_STEPS)?;
            Ok(sign * self.pack(face))
        })
    }

    pub(super) fn unpacked<W: Weight>(&self, die: &Die<W>) -> Result<Die<W>> {
        self.meter.budget().reserve((die.values().len() * size_of::<Record>()) as u64)?;
        die.map(|sum| {
            self.meter.spend(RECORD_STEPS)?;
            self.unpack(sum)
        })
    }
}

/// `plainly` is the same for whole numbers.
pub(super) fn combined<W: Weight>(
    rule: Arithmetic,
    [left, right]: [&Die<W>; 2],
    (book, meter): (&Codebook, &Meter),
    plainly: impl Fn(Die<W>, Die<W>) -> Result<Die<W>>,
) -> Result<Die<W>> {
    let faces = || [left, right].into_iter().flat_map(Die::values).copied();
    if matches!(rule, Arithmetic::Compare(_) | Arithmetic::Highest | Arithmetic::Lowest)
        && faces().all(|face| book.is_quantity(face))
    {
        let (ranking, ranks) = Ranking::new(faces().collect(), book);
        let ranked = |die: &Die<W>| die.map(|face| Ok::<_, DiceError>(ranks[&face]));
        let result = plainly(ranked(left)?, ranked(right)?)?;
        return match rule {
            Arithmetic::Compare(_) => Ok(result),
            _ => result.map(|rank| Ok(ranking.face(rank))),
        };
    }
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
