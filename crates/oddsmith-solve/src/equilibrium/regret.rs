//! The equilibrium of a large part, by counterfactual regret minimisation.
//!
//! The players learn in turn, and discount their early regrets (Brown and Sandholm), which suits games
//! like poker. They also expect a little of the last regret to come again (Farina, Kroer and Sandholm),
//! without which games of bidding take many times as long.

use oddsmith_dice::Meter;

use super::part::{Infoset, Matrix, Part, Plan, Tree};
use crate::fault::Result;
use crate::real::Real;

/// The share of the last regret that is expected again.
const PREDICTED: f64 = 0.1;
/// What is left, after each round, of the regret of an option that has done worse than the others.
const GRUDGE: f64 = 0.5;
/// Measuring a gap costs a few rounds, so each spell of training has so many, or this share of all so far.
const FEWEST_ROUNDS: u32 = 16;
const SHARE_OF_ROUNDS: u32 = 8;

pub(super) struct Regrets {
    sides: [Side; 2],
    rounds: u32,
}

/// What one player keeps, for each of their sequences.
#[derive(Default)]
struct Side {
    /// The end of its cells, each of which is the other's sequence and what the pair is worth to this side.
    ends: Vec<u32>,
    others: Vec<u32>,
    cells: Vec<f64>,
    worths: Vec<f64>,
    regrets: Vec<f64>,
    /// The chance of its last option, and that of all of them.
    mix: Vec<f64>,
    plan: Vec<f64>,
    /// Those of all the rounds, added up by their weights.
    average: Vec<f64>,
}

impl Regrets {
    pub(super) fn new<T>(part: &Part<T>) -> Self {
        Self { sides: part.trees.each_ref().map(Side::new), rounds: 0 }
    }

    /// Plays some more rounds with this `matrix`.
    pub(super) fn train<T: Real>(
        &mut self,
        Part { trees, .. }: &Part<T>,
        matrix: &Matrix<T>,
        meter: &Meter,
    ) -> Result<()> {
        (0..).zip(&mut self.sides).for_each(|(index, side)| side.load(matrix, index));
        for _ in 0..FEWEST_ROUNDS.max(self.rounds / SHARE_OF_ROUNDS) {
            self.rounds += 1;
            // Unlike a power, a root is the same on every machine.
            let round = f64::from(self.rounds);
            let (age, square) = (round * round.sqrt(), round * round);
            let (kept, weight, [first, second]) =
                (age / (age + 1.0), square * square, &mut self.sides);
            first.learn(&trees[0], &second.plan, kept, weight);
            second.learn(&trees[1], &first.plan, kept, weight);
            meter.spend(matrix.len() + first.plan.len() + second.plan.len())?;
        }
        Ok(())
    }

    /// The average of the plans so far, which is what comes near an equilibrium.
    pub(super) fn plans<T: Real>(&self, part: &Part<T>) -> [Plan<T>; 2] {
        let weights = |side: usize| self.sides[side].average.iter().map(|it| T::from_f64(*it));
        [0, 1].map(|side| part.trees[side].plan(weights(side).collect()))
    }
}

impl Side {
    fn new(tree: &Tree) -> Self {
        let mut mix = vec![1.0; tree.sequences()];
        tree.0.iter().for_each(|it| mix[it.options.clone()].fill(1.0 / it.options.len() as f64));
        let [worths, regrets, average] = [(); 3].map(|()| vec![0.0; tree.sequences()]);
        Self { worths, regrets, plan: tree.plan(mix.clone()), mix, average, ..Self::default() }
    }

    /// Sorts a `matrix` by the sequences of the side with this `index`.
    fn load<T: Real>(&mut self, matrix: &Matrix<T>, index: usize) {
        let (sign, mut start) = (if index == 0 { 1.0 } else { -1.0 }, 0);
        self.ends = vec![0; self.plan.len()];
        matrix.iter().for_each(|(sequences, _)| self.ends[sequences[index] as usize] += 1);
        self.ends.iter_mut().for_each(|end| start += std::mem::replace(end, start));
        self.others.resize(matrix.len(), 0);
        self.cells.resize(matrix.len(), 0.0);
        for (sequences, cell) in matrix {
            let end = &mut self.ends[sequences[index] as usize];
            self.others[*end as usize] = sequences[1 - index];
            self.cells[*end as usize] = sign * cell.to_f64();
            *end += 1;
        }
    }

    /// Plays one round against the `other` plan. So much of each regret is `kept`, and the plan that
    /// follows has this `weight`.
    fn learn(&mut self, tree: &Tree, other: &[f64], kept: f64, weight: f64) {
        let Self { ends, others, cells, worths, regrets, mix, plan, average } = self;
        let mut start = 0;
        for (worth, end) in worths.iter_mut().zip(ends) {
            let own = std::mem::replace(&mut start, *end as usize)..*end as usize;
            let terms = others[own.clone()].iter().zip(&cells[own]);
            *worth = terms.map(|(sequence, cell)| other[*sequence as usize] * cell).sum();
        }
        for Infoset { parent, options, .. } in tree.0.iter().rev() {
            let (regrets, mix) = (&mut regrets[options.clone()], &mut mix[options.clone()]);
            let own = &worths[options.clone()];
            let (mean, mut total) = (own.iter().zip(&*mix).map(|(a, b)| a * b).sum::<f64>(), 0.0);
            for ((regret, chance), worth) in regrets.iter_mut().zip(&mut *mix).zip(own) {
                let sum = *regret + (worth - mean);
                *regret = sum * if sum > 0.0 { kept } else { GRUDGE };
                *chance = (*regret + PREDICTED * (worth - mean)).max(0.0);
                total += *chance;
            }
            match total > f64::MIN_POSITIVE {
                true => mix.iter_mut().for_each(|chance| *chance *= total.recip()),
                false => mix.fill(1.0 / options.len() as f64),
            }
            worths[*parent] += mean;
        }
        for Infoset { parent, options, .. } in &tree.0 {
            let (reach, own) = (plan[*parent], plan[options.clone()].iter_mut());
            own.zip(&mix[options.clone()]).for_each(|(plan, chance)| *plan = reach * chance);
        }
        average.iter_mut().zip(plan).for_each(|(sum, chance)| *sum += weight * *chance);
    }
}
