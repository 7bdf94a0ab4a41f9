//! Going through the parts of a game again and again, until their plans are near an equilibrium.

use oddsmith_dice::Meter;
use rustc_hash::FxHashMap;

use super::measure::{Plans, Whole};
use super::part::{Infoset, Part, Plan, stake, value};
use super::regret::Regrets;
use super::{MOST_EXACT_SEQUENCES, simplex};
use crate::fault::{Fault, Result};
use crate::graph::Component;
use crate::ratio::Ratio;
use crate::real::Real;

/// In a cycle, the first so many sweeps go by what the plans so far are really worth, as Newton's method
/// would. That is quick, but may circle, so later ones are value iteration.
const HASTY_SWEEPS: u32 = 20;
/// In floating point, a part with more options than this is quicker by its regrets.
const MOST_SIMPLEX_SEQUENCES: usize = 1000;
/// How much further than rounding a linear programme's plans may be from an equilibrium.
const SIMPLEX_SLACK: f64 = 1e3;

pub(super) struct Search<'a, R: Ratio> {
    whole: &'a Whole<R>,
    pub(super) plans: Plans<R::Real>,
    /// What each part is thought to be worth.
    values: Vec<R::Real>,
    regrets: FxHashMap<usize, Regrets>,
    pub(super) sweeps: u32,
}

impl<'a, R: Ratio> Search<'a, R> {
    /// It starts with every option alike, which is sure to end if anything is.
    pub(super) fn new(whole: &'a Whole<R>) -> Self {
        let alike = |part: &Part<_>| {
            part.trees.each_ref().map(|tree| tree.plan(vec![R::Real::one(); tree.sequences()]))
        };
        let (plans, values) = whole.parts.iter().map(|it| (alike(it), R::Real::default())).unzip();
        Self { whole, plans, values, regrets: FxHashMap::default(), sweeps: 0 }
    }

    /// Improves the plans of each part, from the last to the first.
    pub(super) fn sweep(&mut self, meter: &Meter) -> Result<()> {
        self.sweeps += 1;
        for (component, members) in self.whole.components() {
            match component.is_cyclic {
                true => self.improve_cycle(component, members, meter)?,
                false => self.improve(members[0] as usize, meter)?,
            }
        }
        Ok(())
    }

    fn improve(&mut self, index: usize, meter: &Meter) -> Result<()> {
        let (part, plans) = (&self.whole.parts[index], &mut self.plans[index]);
        let matrix = part.matrix(&self.values);
        let is_within = |plans: &_, slack: f64| {
            part.gap(&matrix, plans)
                <= R::Real::from_f64(slack * R::Real::ROUNDING * stake(&matrix))
        };
        let most = if R::IS_EXACT { MOST_EXACT_SEQUENCES } else { MOST_SIMPLEX_SEQUENCES };
        let is_small = part.trees[0].sequences() + part.trees[1].sequences() <= most;
        meter.spend(16 * part.leaves.len())?;
        if is_within(plans, 1.0) {
            // Plans that are sure to end aren't given up for a tie.
        } else if is_small
            && !self.regrets.contains_key(&index)
            && let Some(exact) = simplex::solve(part, &matrix, meter)?
            && is_within(&exact, SIMPLEX_SLACK)
        {
            *plans = exact;
        } else if R::IS_EXACT {
            return Err(Fault::TooLargeForFractions(part.root));
        } else {
            let regrets = self.regrets.entry(index).or_insert_with(|| Regrets::new(part));
            let trained = regrets.train(part, &matrix, meter);
            *plans = regrets.plans(part);
            trained?;
        }
        self.values[index] = value(&matrix, plans);
        Ok(())
    }

    /// The same for the `members` of a `component` with cycles, whose plans stay sure to end.
    fn improve_cycle(
        &mut self,
        component: &Component,
        members: &[u32],
        meter: &Meter,
    ) -> Result<()> {
        let members = members.iter().map(|member| *member as usize);
        let before = Vec::from_iter(members.clone().map(|member| self.plans[member].clone()));
        if self.sweeps == 1 {
            self.whole.evaluate(component, before.iter(), &mut self.values, meter)?;
        }
        members.clone().try_for_each(|member| self.improve(member, meter))?;
        let thought = Vec::from_iter(members.clone().map(|member| self.values[member].clone()));
        let plans = members.clone().map(|member| &self.plans[member]);
        if !self.whole.evaluate(component, plans, &mut self.values, meter)? {
            for (member, before) in members.zip(&before) {
                self.plans[member] = blend(&self.whole.parts[member], &self.plans[member], before);
            }
        } else if self.sweeps > HASTY_SWEEPS {
            members.zip(thought).for_each(|(member, value)| self.values[member] = value);
        }
        Ok(())
    }

    /// Its plans without the options that are taken more rarely than the `least`, if regrets made any.
    pub(super) fn without_slips(&self, least: f64) -> Option<Plans<R::Real>> {
        let mut plans = (!self.regrets.is_empty()).then(|| self.plans.clone())?;
        for &index in self.regrets.keys() {
            for (tree, plan) in self.whole.parts[index].trees.iter().zip(&mut plans[index]) {
                let mut weights = plan.clone();
                for Infoset { parent, options, .. } in &tree.0 {
                    let is_slip = |it: &&mut R::Real| it.to_f64() < least * plan[*parent].to_f64();
                    let slips = weights[options.clone()].iter_mut().filter(is_slip);
                    slips.for_each(|slip| *slip = R::Real::default());
                }
                *plan = tree.plan(weights);
            }
        }
        Some(plans)
    }
}

/// The plans that are halfway between two others.
fn blend<T: Real>(part: &Part<T>, one: &[Plan<T>; 2], other: &[Plan<T>; 2]) -> [Plan<T>; 2] {
    [0, 1].map(|side| {
        let mut weights = one[side].clone();
        weights.iter_mut().zip(&other[side]).for_each(|(weight, other)| weight.add(other));
        part.trees[side].plan(weights)
    })
}
