//! What a plan for each part is worth in the whole game, and how far that is from an equilibrium.

use oddsmith_dice::Meter;

use super::part::{Leaf, Part, Plan, stake, value};
use crate::fault::Result;
use crate::graph::{Component, Components};
use crate::linear::{Factors, Linear, Matrix};
use crate::ratio::Ratio;
use crate::real::Real;

/// For each part, the plan of each side.
pub(super) type Plans<T> = Vec<[Plan<T>; 2]>;

/// The parts of a game.
pub(super) struct Whole<R: Ratio> {
    pub(super) parts: Vec<Part<R::Real>>,
    pub(super) components: Components,
}

/// The first player's mean, as linear equations take it.
#[derive(Default)]
struct Mean<R: Ratio>(R::Real);

impl<R: Ratio> Linear<R> for Mean<R> {
    fn add_scaled(&mut self, other: &Self, factor: &R) -> Result<()> {
        self.0.add_product(&other.0, &factor.to_real());
        Ok(())
    }

    fn reduce(&mut self) -> Result<usize> {
        Ok(1)
    }
}

impl<R: Ratio> Whole<R> {
    pub(super) fn new(parts: Vec<Part<R::Real>>) -> Self {
        let components = Components::of(parts.len(), |part| &parts[part as usize].successors);
        Self { parts, components }
    }

    /// Those that aren't ends, each after all that it leads to.
    pub(super) fn components(&self) -> impl Iterator<Item = (&Component, &[u32])> {
        let all = self.components.iter().map(|it| (it, self.components.states(it)));
        all.filter(|(_, members)| !self.parts[members[0] as usize].leaves.is_empty())
    }

    /// Finds the `values` of a `component`'s parts from those of later ones, where its members have these
    /// `plans` in turn. Says if those are sure to end.
    pub(super) fn evaluate<'a>(
        &self,
        component: &Component,
        plans: impl Iterator<Item = &'a [Plan<R::Real>; 2]>,
        values: &mut [R::Real],
        meter: &Meter,
    ) -> Result<bool> {
        let members = self.components.states(component);
        let (mut matrix, mut means) = (Matrix::default(), Vec::new());
        for (member, plans) in members.iter().zip(plans) {
            let part = &self.parts[*member as usize];
            meter.spend(4 * part.leaves.len())?;
            if !component.is_cyclic {
                values[*member as usize] = value(&part.matrix(values), plans);
                return Ok(true);
            }
            let mut mean = R::Real::default();
            matrix.push(part.leaves.iter().filter_map(|Leaf { sequences, to, chance, gain }| {
                let reach = plans[0][sequences[0] as usize].times(&plans[1][sequences[1] as usize]);
                mean.add_product(&reach, gain);
                let (to, chance) =
                    (to.filter(|_| reach != R::Real::default())?, chance.times(&reach));
                let index = self.components.index(component, to).unwrap_or_else(|| {
                    mean.add_product(&chance, &values[to as usize]);
                    Matrix::<R>::OUT
                });
                Some((index, R::from_real(&chance)))
            }));
            means.push(Mean::<R>(mean));
        }
        let Some(factors) = Factors::of(&matrix, meter)? else { return Ok(false) };
        factors.backward(&mut means, meter)?;
        members.iter().zip(means).for_each(|(member, mean)| values[*member as usize] = mean.0);
        Ok(true)
    }

    /// What the players could gain together, by each changing their `plans` alone. If one could gain
    /// for ever, it gives a part where they could.
    pub(super) fn gap(
        &self,
        plans: &Plans<R::Real>,
        meter: &Meter,
    ) -> Result<Result<R::Real, u32>> {
        let mut bounds = [0, 1].map(|_| vec![R::Real::default(); self.parts.len()]);
        for (side, values) in bounds.iter_mut().enumerate() {
            for (component, members) in self.components() {
                if !self.respond(component, (side, plans), values, meter)? {
                    return Ok(Err(members[0]));
                }
            }
        }
        Ok(Ok(bounds[0][0].minus(&bounds[1][0])))
    }

    /// Finds the `values` of a `component` under the best response of one side. With cycles that is
    /// policy iteration from the side's own plans, and says whether going round doesn't pay.
    fn respond(
        &self,
        component: &Component,
        (side, plans): (usize, &Plans<R::Real>),
        values: &mut [R::Real],
        meter: &Meter,
    ) -> Result<bool> {
        let members = self.components.states(component).iter().map(|it| *it as usize);
        if !component.is_cyclic {
            for member in members {
                let part = &self.parts[member];
                values[member] =
                    part.respond(&part.matrix(values), side, &plans[member][1 - side]).1;
                meter.spend(8 * part.leaves.len())?;
            }
            return Ok(true);
        }
        let mut responses = Vec::from_iter(members.clone().map(|member| plans[member].clone()));
        while self.evaluate(component, responses.iter(), values, meter)? {
            let mut is_best = true;
            for (member, plans) in members.clone().zip(&mut responses) {
                let (part, before) = (&self.parts[member], &values[member]);
                let matrix = part.matrix(values);
                let (plan, after) = part.respond(&matrix, side, &plans[1 - side]);
                let gain = if side == 0 { after.minus(before) } else { before.minus(&after) };
                let rounding = R::Real::ROUNDING * stake(&matrix).max(before.to_f64().abs());
                if gain > R::Real::from_f64(rounding) && plan != plans[side] {
                    (plans[side], is_best) = (plan, false);
                }
            }
            if is_best {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
