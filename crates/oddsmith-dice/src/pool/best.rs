//! The total of the first few of many like dice, whose faces count up one by one.
//!
//! Say that the last die that counts shows `t`, and that `m` dice show a face before that. Those are a
//! plain roll of such faces, and the others that count all show `t`. If `Q` is the polynomial of how far
//! those faces are from `t`, the totals are `Σₘ wₘ Qᵐ`, which Horner's rule finds with one small product
//! for each `m`. That takes about `count² × faces³ / 6` sums, where a sweep takes `count³ × faces² / 6`
//! products.

use super::{Handful, Order};
use crate::{DiceError, Die, Meter, Weight, weight};

impl<W: Weight> Handful<W> {
    /// The sum of `score(face)` over the first `count` dice in this `order`, if this way suits.
    pub(super) fn first_few(
        &self,
        order: Order,
        count: u32,
        score: &dyn Fn(i64) -> i64,
        meter: &Meter,
    ) -> Result<Option<Die<W>>, DiceError> {
        let (dice, Some(die)) = (self.dice(), self.alike()) else { return Ok(None) };
        let scores = Vec::from_iter(die.values().iter().map(|face| score(*face)));
        let counts_up = scores.array_windows().all(|[low, high]| low.checked_add(1) == Some(*high));
        if !counts_up || scores.len() > 3 * count as usize || die.weights().contains(&W::default())
        {
            return Ok(None);
        }
        let [low, high] =
            [scores[0], scores[scores.len() - 1]].map(|it| it.checked_mul(count.into()));
        let (low, high) = low.zip(high).ok_or(DiceError::Overflow)?;
        meter
            .admit(u128::from(high.abs_diff(low)) + 1, die.total().bits() * u64::from(dice) / 64)?;
        let mut faces = die.weights().to_vec();
        if order == Order::LowestFirst {
            faces.reverse();
        }
        let mut totals = best_totals(&faces, dice, count, meter)?;
        if order == Order::LowestFirst {
            totals.reverse();
        }
        Ok(Some(Die::from_columns((low..=high).collect(), totals)))
    }
}

/// The weight of each total of the best `count` of so many `dice`, whose `faces` go from worst to best.
fn best_totals<W: Weight>(
    faces: &[W],
    dice: u32,
    count: u32,
    meter: &Meter,
) -> Result<Vec<W>, DiceError> {
    let mut totals = vec![W::default(); count as usize * (faces.len() - 1) + 1];
    for (place, last) in faces.iter().enumerate() {
        let (worse, better) = (weight::sum(&faces[..place]), &faces[place + 1..]);
        // A chance is given that the face is among the better ones, and a count of ways is as it is.
        let mass = weight::sum(better);
        let unit = W::common_factors(&mass, &W::settle(1, &mass)).1;
        let factors = Vec::from_iter(better.iter().map(|face| W::common_factors(face, &unit).1));
        let by_better =
            W::binomial_head(dice, (&unit, &weight::sum([&worse, last])), count, meter)?.0;
        let mut sums = Vec::new();
        for ahead in (0..if better.is_empty() { 1 } else { count }).rev() {
            let (others, wanted) = (dice - ahead, count - ahead);
            let (chances, more) = W::binomial_head(others, (last, &worse), wanted, meter)?;
            let mut enough =
                weight::settle_each(&chances[wanted as usize..], others - wanted, &worse);
            enough.add(&more);
            sums = weight::product(sums.into(), &factors, meter)?;
            sums.insert(0, enough.times(&by_better[ahead as usize]));
            meter.spend(sums.len() * sums[0].words())?;
        }
        W::add_scaled(&mut totals[count as usize * place..], &sums, &W::of(1));
    }
    Ok(totals)
}
