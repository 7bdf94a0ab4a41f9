//! A program's outputs, worked out.

use std::marker::PhantomData;

use oddsmith_dice::play::Standing;
use oddsmith_dice::{Die, Event, Odds};
use oddsmith_solve::Ratio;

use super::driver::Driver;
use super::precision::Precision;
use super::results::Results;
use super::runs::{Front, Runner, Runs};
use super::situation::{Layout, Place, Timestamp, result};
use super::{Distribution, Strategy};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::Register;
use crate::ops::{Context, Cut, Dice};
use crate::vm::{Frame, Heading, Machine, Outputs, Slot, TopLevel, none_pass};

pub(crate) struct Solved<W> {
    pub(crate) outputs: Vec<Odds>,
    strategy: Strategy,
    arithmetic: PhantomData<W>,
}

impl<W: Precision> Outputs for Solved<W> {
    fn show(
        &mut self,
        machine: &mut Machine,
        heading: &Heading,
        dice: &Dice,
        cut: Cut,
    ) -> Result<()> {
        let die = Distribution::<W>::of(dice).total(&machine.cx.meter)?;
        self.publish(heading, (die, dice.standing()), cut.or(dice.cut()), &mut machine.cx)
    }

    /// The runs are taken from one command to the next. A plan may reach an output without ever
    /// knowing all of a roll. The way to the next one then starts again from before that roll.
    fn fork(&mut self, machine: &mut Machine, top: &mut TopLevel) -> Result<()> {
        let (script, library) = (top.script, top.library());
        let mut frame = script.frame(&library, std::mem::take(&mut top.slots), top.cut);
        let (layout, mut start, mut done) =
            (Layout::from(&frame, top.at), Runs::<W>::default(), None);
        machine.cx.meter.spend(16 * frame.routine.code.len())?;
        let (first, _) = layout.save(&mut frame, top.at, &mut start.situations);
        start.add(first, Ratio::one());
        top.slots = frame.slots;
        loop {
            let library = top.library();
            let mut frame = script.frame(&library, std::mem::take(&mut top.slots), top.cut);
            let mut runner = Runner::new(Driver::new(machine, &mut frame, &layout, self.strategy));
            runner.driver.done = done.as_ref();
            let runs = self.passing(&mut runner, &start)?;
            let (situation @ (Place { at, .. }, _), _) = runs.iter().next().expect("some pass");
            if at == Place::ENDED {
                (top.slots, top.at) = (frame.slots, script.end());
                return Ok(());
            }
            let rolled = script
                .rolled_output(at)
                .map(|it| gather(&runs, it, top, &layout, &frame, &machine.cx));
            layout.restore(&mut frame, situation);
            done = Some(Timestamp::of(&frame, at));
            let cut = runs.iter().map(|((place, _), _)| place.cut).min().unwrap_or_default();
            (top.slots, top.at, top.cut) = (frame.slots, at, cut);
            match (top.carry_out(&mut machine.cx)?, rolled) {
                (Some(heading), Some(rolled)) => rolled
                    .and_then(|(die, cut)| {
                        self.publish(&heading, (&die, None), cut, &mut machine.cx)
                    })
                    .map_err(|fault| fault.at(script.span(at)))?,
                (Some(heading), None) => top.show(machine, &heading, self)?,
                (None, _) => {}
            }
            if script.rejoins_after(at) {
                top.move_on();
                return Ok(());
            }
            if !runs.iter().any(|((_, slots), _)| slots.contains(&Slot::Stale)) {
                start = runs;
            }
        }
    }
}

impl<W: Precision> Solved<W> {
    pub(crate) fn new(strategy: Strategy) -> Self {
        Self { outputs: Vec::new(), strategy, arithmetic: PhantomData }
    }

    /// The runs that get from `start` to the next command or to the end, scaled up to be all of them.
    fn passing(&self, runner: &mut Runner<W>, start: &Runs<W>) -> Result<Runs<W>> {
        let mut front = Front::default();
        for (situation, chance) in start.iter() {
            front.resume(&mut runner.driver, situation, chance.clone())?;
        }
        let all = runner.finish(front)?;
        let passing =
            || all.iter().filter(|(it, _)| it.0.at != Place::ENDED || result(*it).is_none());
        let cut = all.cut.plus(start.cut).plus(runner.driver.machine.cx.stray_cut.get());
        let Some(share) = W::Ratio::sum(passing().map(|(_, chance)| chance)) else {
            self.strategy.admit(cut.among(0.0))?;
            return Err(none_pass(runner.driver.machine.left_out_at));
        };
        let mut runs = Runs::default();
        runs.cut = cut.among(share.to_f64());
        let scale = share.inverse()?;
        for ((place, slots), chance) in passing() {
            let (situation, _) = runs.situations.intern(place, slots.iter());
            runs.add(situation, chance.times(&scale));
        }
        Ok(runs)
    }

    fn publish(
        &mut self,
        heading: &Heading,
        (die, standing): (&Die<W>, Option<&Standing>),
        cut: Cut,
        cx: &mut Context,
    ) -> Result<()> {
        self.strategy.admit(cut)?;
        cx.meter.spend(die.words())?;
        cx.meter.budget().reserve(8 * die.words() as u64)?;
        let (odds, play) =
            (die.to_odds(heading.label.clone()), heading.play(standing, &cx.diagnostics));
        let mut output = heading.output(&cx.codebook, odds, play, &cx.meter)?;
        if cut.loops > 0.0 {
            output = output.rounded();
            cx.diagnostics.report_loops(cut.loops, cx.span);
            if [&output].into_iter().chain(&output.fields).any(rests_on_its_tail) {
                cx.diagnostics.remark(cx.span, "mean", || {
                    Diagnostic::warning("the mean of this can't be trusted, as the loop's last rounds still move it")
                        .with_help("it may even be infinite. Give the loop a last round, as a table's limit does")
                });
            }
        }
        if cut.depth > 0.0 {
            cx.report_depth(Some(cut.depth))?;
        }
        self.outputs.push(output.with_cut(cut.chance()));
        cx.diagnostics.stop.map_or(Ok(()), |stop| Err(stop.into()))
    }
}

/// The die of what the `runs` have in a register, and how much of it was cut.
fn gather<W: Precision>(
    runs: &Runs<W>,
    register: Register,
    top: &TopLevel,
    layout: &Layout,
    frame: &Frame,
    cx: &Context,
) -> Result<(Die<W>, Cut)> {
    let mut results = Results::default();
    results.rolled = runs.cut;
    for (((place, slots), _), weight) in runs.iter().zip(Ratio::in_common(runs.chances.iter())?) {
        let index = layout.registers(frame.routine, place.at).binary_search(&register);
        let slot = index.map_or(&frame[register], |index| &slots[index]);
        results.add(Some(top.script.outcome(place.at, slot)?), place.cut.is_so(), &weight, cx)?;
    }
    Ok(results.finish()?)
}

/// Whether the rarest outcomes at either end make a difference to the mean, so that those which
/// were cut may well do so too.
fn rests_on_its_tail(odds: &Odds) -> bool {
    const TAIL: f64 = 1e-12;
    const RARE: f64 = 1e-9;
    const NOTICEABLE: f64 = 1e-7;
    if !odds.is_numbers() {
        return false;
    }
    let chances = odds.chances(Event::Exactly);
    let term = |it: &i64| Some((chances.at(*it).probability(), odds.outcome(*it).quantity()?));
    let terms: Vec<_> = odds.values.iter().filter_map(term).collect();
    let size = |(chance, value): &(f64, f64)| chance * value.abs();
    let tail = |terms: &mut dyn Iterator<Item = &(f64, f64)>| {
        let mut passed = 0.0;
        let is_tail = |(index, (chance, _)): &(usize, &(f64, f64))| {
            passed += chance;
            passed < if *index == 0 { RARE } else { TAIL }
        };
        terms.enumerate().take_while(is_tail).map(|(_, term)| size(term)).sum::<f64>()
    };
    let tails = tail(&mut terms.iter()) + tail(&mut terms.iter().rev());
    tails > NOTICEABLE * terms.iter().map(size).sum::<f64>().max(1.0)
}
