//! A program's outputs, estimated from many trials.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use oddsmith_dice::play::Standing;
use oddsmith_dice::{
    DiceError, Interval, MOST_OUTCOMES, Meter, Odds, StepBudget, Weights, run_blocks,
};

use super::counts::Counts;
use super::course::{Course, Sight};
use super::recipe::Recipe;
use super::roller::{Policy, Roller};
use super::{Simulated, stream};
use crate::diagnostic::{Diagnostic, Result};
use crate::ops::{Context, Cut, Dice};
use crate::outcome::Lease;
use crate::vm::{Heading, Machine, Outputs, TopLevel};

/// Trials in a block, unless each is a search. Each block has its own stream, so threads don't change the counts.
const BLOCK: u64 = 1 << 13;

pub(crate) struct Sampled {
    pub(crate) solver: Simulated,
    pub(crate) outputs: Vec<Odds>,
    pub(crate) trials: u64,
    pub(crate) seed: u64,
    /// Whether the codes of a trial outlast it, as they do in the best play that it follows.
    pub(crate) shares_codes: bool,
}

impl Outputs for Sampled {
    fn show(
        &mut self,
        machine: &mut Machine,
        heading: &Heading,
        dice: &Dice,
        cut: Cut,
    ) -> Result<()> {
        let recipe = Recipe::of(dice);
        let (counts, status) = self.count(machine, heading.number, 1, |roller, trials, counts| {
            let counts = &mut counts[0];
            for _ in 0..trials {
                let value = roller.outcome(recipe)?;
                if roller.is_cut {
                    (counts.cut, roller.is_cut) = (counts.cut + 1, false);
                }
                let Some(value) = value else { break };
                counts.add(value, 1);
                roller.machine.cx.codebook.keep(value);
                roller.machine.give_back_codes();
            }
            Ok(())
        });
        counts.iter().try_for_each(|counts| {
            self.publish(
                heading,
                (counts, recipe.game().and_then(|it| it.standing.get())),
                cut,
                &mut machine.cx,
            )
        })?;
        status
    }

    fn fork(&mut self, machine: &mut Machine, top: &mut TopLevel) -> Result<()> {
        let course = Course::survey(machine, top, self.solver.0);
        let (counts, status) =
            self.count(machine, course.number(), course.len(), |roller, trials, counts| {
                course.run(roller, trials, |roller, Sight { output, value, is_cut }| {
                    roller.machine.cx.codebook.keep(value);
                    counts[output].add(value, 1);
                    counts[output].cut += u64::from(is_cut);
                    Ok(())
                })
            });
        if counts.len() == course.len() {
            course.deliver(machine, self, |it, machine, place, heading| {
                it.publish(heading, (&counts[place], None), Cut::NONE, &mut machine.cx)
            })?;
        }
        status
    }
}

impl Sampled {
    /// Counts so many `outputs`, the first of which has this `number`, block by block. If it is
    /// stopped, the trials made so far still make an estimate. After any other failure there are none.
    fn count(
        &self,
        machine: &mut Machine,
        number: usize,
        outputs: usize,
        block: impl Fn(&mut Roller, u64, &mut [Counts]) -> Result<()> + Sync,
    ) -> (Vec<Counts>, Result<()>) {
        let (budget, span, codebook) =
            (machine.cx.meter.budget(), machine.cx.span, machine.cx.codebook.clone());
        let size = if let Policy::Search(_) = self.solver.0 { 1 } else { BLOCK };
        let (blocks, mut done) = (self.trials.div_ceil(size), 0);
        let nothing = || Vec::from_iter((0..outputs).map(|_| Counts::default()));
        let (mut all, block) = (nothing(), &block);
        let workers = AtomicU32::new(0);
        let worker = || {
            let codebook = match self.shares_codes {
                true => codebook.clone(),
                false => codebook.leased(Lease::of_thread(workers.fetch_add(1, Relaxed))),
            };
            let mut machine = Machine::new(&self.solver, codebook, budget);
            machine.cx.span = span;
            move |index| {
                let mut roller =
                    Roller::new(&mut machine, stream(self.seed, number, index), self.solver.0);
                let mut counts = nothing();
                block(&mut roller, size.min(self.trials - index * size), &mut counts)?;
                Ok::<_, Diagnostic>((counts, std::mem::take(&mut machine.cx.diagnostics)))
            }
        };
        let status = run_blocks(blocks, budget.threads(), worker, |(counts, remarks)| {
            machine.cx.diagnostics.append(remarks);
            all.iter_mut().zip(&counts).for_each(|(all, more)| all.merge(more));
            done += 1;
            budget.progress(done, blocks);
            budget.poll()?;
            let is_too_many = all.iter().any(|counts| counts.outliers() > MOST_OUTCOMES);
            if is_too_many { Err(DiceError::TooManyOutcomes.into()) } else { Ok(()) }
        });
        let has_estimate =
            status.is_ok() || done > 0 && status.as_ref().is_err_and(Diagnostic::is_stop);
        (if has_estimate { all } else { Vec::new() }, status)
    }

    /// How often a run is cut short is an estimate too, so the upper end of its interval is given.
    fn publish(
        &mut self,
        heading: &Heading,
        (counts, standing): (&Counts, Option<&Standing>),
        cut: Cut,
        cx: &mut Context,
    ) -> Result<()> {
        let mut entries: Vec<_> = counts.entries().collect();
        entries.sort_unstable();
        let (values, hits): (_, Vec<_>) = entries.into_iter().unzip();
        let trials = hits.iter().sum::<u64>().max(counts.cut);
        let cut =
            cut.chance().or((counts.cut > 0).then(|| Interval::wilson(counts.cut, trials).high));
        if cut.is_some() {
            cx.report_depth(cut)?;
        }
        let odds = Odds::new(heading.label.clone(), values, Weights::Sampled(hits));
        // A simulation that has been stopped still gives its estimate, unless that takes long too.
        let (budget, play) = (cx.meter.budget(), heading.play(standing, &cx.diagnostics));
        let output = match budget.poll() {
            Ok(()) => heading.output(&cx.codebook, odds, play, &cx.meter)?,
            Err(stop) => heading
                .output(&cx.codebook, odds, play, &Meter::new(&StepBudget::grace(budget)))
                .or(Err(stop))?,
        };
        self.outputs.push(output.with_cut(cut));
        Ok(())
    }
}
