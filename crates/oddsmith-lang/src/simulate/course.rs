//! Trials of a top level that rolls, from its first roll until its runs are one again.
//!
//! All runs meet the same commands in the same order. So one run that passes every `given` carries
//! them out, and the trials only need to know what came of each.

use std::sync::Arc;

use oddsmith_dice::Stream;

use super::recipe::Recipe;
use super::roller::{Policy, Roller, too_many_tries};
use crate::diagnostic::{Diagnostic, Explanation, Result};
use crate::ir::Address;
use crate::limits::MOST_TRIES;
use crate::ops::{Cut, Dice, Value};
use crate::vm::{CutShort, Exit, Heading, Library, Machine, Outputs, Script, Slot, TopLevel};

pub(super) struct Course<'a> {
    script: &'a Script,
    start: Run,
    /// The library for the way to each command, and for what follows the last.
    libraries: Vec<Arc<Library>>,
    /// For each command, its place among the `outputs` if it is one that comes from a roll.
    commands: Vec<Option<usize>>,
    outputs: Vec<Awaited>,
    /// What ended the program on the way.
    failure: Option<Diagnostic>,
}

/// An output that the trials will pass.
struct Awaited {
    heading: Heading,
    at: Address,
    /// Its dice, if it comes from no roll.
    dice: Option<(Dice, Cut)>,
}

#[derive(Clone)]
pub(super) struct Run {
    slots: Vec<Slot>,
    at: Address,
    cut: CutShort,
    /// How many commands it has passed.
    passed: usize,
}

enum Stop {
    Command,
    LeftOut,
    End,
}

/// What one trial gives to one output.
pub(super) struct Sight {
    /// The output's place in the course.
    pub(super) output: usize,
    pub(super) value: i64,
    pub(super) is_cut: bool,
}

impl<'a> Course<'a> {
    /// Takes the `top` level to where its runs are one again.
    pub(super) fn survey(machine: &mut Machine, top: &mut TopLevel<'a>, policy: Policy) -> Self {
        machine.cx.diagnostics.explain(top.script.span(top.at), Explanation::Trials);
        let start = Run { slots: top.slots.clone(), at: top.at, cut: top.cut, passed: 0 };
        let (libraries, commands, outputs) = (vec![top.library()], Vec::new(), Vec::new());
        let mut course =
            Self { script: top.script, start, libraries, commands, outputs, failure: None };
        let roller = &mut Roller::new(machine, Stream::new(0, 0), policy.for_any_run());
        course.failure = course.carry_out(roller, top).err();
        course
    }

    fn carry_out(&mut self, roller: &mut Roller, top: &mut TopLevel) -> Result<()> {
        let (mut run, mut tries) = (self.start.clone(), 0);
        loop {
            match self.advance(&mut run, roller)? {
                Stop::End => {
                    top.at = self.script.end();
                    return Ok(());
                }
                Stop::LeftOut if tries == MOST_TRIES => return Err(none_passed(roller)),
                Stop::LeftOut => {
                    run.restart(&self.start);
                    tries += 1;
                }
                Stop::Command if run.passed < self.commands.len() => run.move_on(),
                Stop::Command => {
                    (top.slots, top.at, top.cut, tries) = (run.slots.clone(), run.at, run.cut, 0);
                    let (cx, is_rolled) =
                        (&mut roller.machine.cx, self.script.rolled_output(run.at));
                    let mut place = None;
                    if let Some(heading) = top.carry_out(cx)? {
                        let dice = match is_rolled {
                            Some(it) => self
                                .script
                                .outcome(run.at, &run.slots[it as usize])
                                .and(Ok(None))?,
                            None => Some(top.dice(cx)?),
                        };
                        place = is_rolled.map(|_| self.outputs.len());
                        self.outputs.push(Awaited { heading, at: run.at, dice });
                    }
                    self.commands.push(place);
                    self.libraries.push(top.library());
                    if self.script.rejoins_after(run.at) {
                        top.move_on();
                        return Ok(());
                    }
                    run.move_on();
                }
            }
        }
    }

    fn advance(&self, run: &mut Run, roller: &mut Roller) -> Result<Stop> {
        let library = &self.libraries[run.passed];
        let mut frame = self.script.frame(library, std::mem::take(&mut run.slots), run.cut);
        roller.machine.cx.meter.spend(frame.slots.len())?;
        let exit = roller.proceed((&mut frame, run.at))?;
        (run.slots, run.cut) = (frame.slots, frame.cut);
        Ok(match exit {
            Exit::Return(None) => Stop::End,
            Exit::Return(Some(_)) => Stop::LeftOut,
            Exit::Ask(_) => unreachable!("the roller answers"),
            Exit::Yield(at) => {
                run.at = at;
                Stop::Command
            }
        })
    }

    /// The number of its first output, which tells its dice from those of all others.
    pub(super) fn number(&self) -> usize {
        self.outputs.first().map_or(0, |it| it.heading.number)
    }

    pub(super) fn heading(&self, output: usize) -> &Heading {
        &self.outputs[output].heading
    }

    pub(super) fn len(&self) -> usize {
        self.outputs.len()
    }

    /// Makes trials until each output that comes from a roll has been seen so many `times`.
    pub(super) fn run(
        &self,
        roller: &mut Roller,
        times: u64,
        see: impl FnMut(&mut Roller, Sight) -> Result<()>,
    ) -> Result<()> {
        self.run_for(self.commands.iter().map(|it| it.map_or(0, |_| times)).collect(), roller, see)
    }

    /// The same until only the one in this `place` has been seen, once.
    pub(super) fn run_to(
        &self,
        place: usize,
        roller: &mut Roller,
        see: impl FnMut(&mut Roller, Sight) -> Result<()>,
    ) -> Result<()> {
        self.run_for(
            self.commands.iter().map(|it| (*it == Some(place)).into()).collect(),
            roller,
            see,
        )
    }

    fn run_for(
        &self,
        mut wanted: Vec<u64>,
        roller: &mut Roller,
        mut see: impl FnMut(&mut Roller, Sight) -> Result<()>,
    ) -> Result<()> {
        let (mut run, mut tries, mut bookmark) = (self.start.clone(), 0, roller.bookmark());
        while let Some(last) = wanted.iter().rposition(|times| *times > 0) {
            roller.retract(bookmark)?;
            bookmark = roller.bookmark();
            run.restart(&self.start);
            roller.start_afresh();
            roller.machine.give_back_codes();
            tries += 1;
            while run.passed <= last && matches!(self.advance(&mut run, roller)?, Stop::Command) {
                if let (Some(output), 1..) = (self.commands[run.passed], wanted[run.passed])
                    && let Some((value, is_cut)) = self.value(&run, roller)?
                {
                    see(roller, Sight { output, value, is_cut })?;
                    wanted[run.passed] -= 1;
                    tries = if run.passed == last { 0 } else { tries };
                }
                run.move_on();
            }
            if let (true, Some(output)) =
                (tries > MOST_TRIES && run.passed > last, self.commands[last])
            {
                return Err(
                    too_many_tries("an outcome").at(self.script.span(self.outputs[output].at))
                );
            }
            if tries > MOST_TRIES {
                return Err(none_passed(roller));
            }
        }
        Ok(())
    }

    /// What a run gives to the output that it is at, and whether that was cut short.
    fn value(&self, run: &Run, roller: &mut Roller) -> Result<Option<(i64, bool)>> {
        let register = self.script.rolled_output(run.at).expect("it comes from a roll");
        let was_cut = roller.is_cut;
        let value = match self.script.outcome(run.at, &run.slots[register as usize])? {
            Value::Dice(dice) => {
                roller.result(Recipe::of(dice), (&self.script.tree, self.script.span(run.at)))?
            }
            outcome => Some(roller.machine.cx.total(outcome)?),
        };
        let is_cut = std::mem::replace(&mut roller.is_cut, was_cut) || run.cut.is_so();
        Ok(value.map(|value| (value, is_cut)))
    }

    /// Hands over its outputs in order, then ends as the program did. `rolled` hands over the one
    /// with this place, which comes from a roll.
    pub(super) fn deliver<T: Outputs>(
        &self,
        machine: &mut Machine,
        to: &mut T,
        mut rolled: impl FnMut(&mut T, &mut Machine, usize, &Heading) -> Result<()>,
    ) -> Result<()> {
        for (place, Awaited { heading, at, dice }) in self.outputs.iter().enumerate() {
            machine.cx.span = self.script.span(*at);
            let shown = match dice {
                Some((dice, cut)) => to.show(machine, heading, dice, *cut),
                None => rolled(to, machine, place, heading),
            };
            shown.map_err(|it| it.at(self.script.span(*at)))?;
        }
        self.failure.clone().map_or(Ok(()), Err)
    }
}

impl Run {
    fn restart(&mut self, start: &Self) {
        self.slots.clone_from(&start.slots);
        (self.at, self.cut, self.passed) = (start.at, start.cut, 0);
    }

    fn move_on(&mut self) {
        (self.at, self.cut, self.passed) = (self.at + 1, self.cut.lasting(), self.passed + 1);
    }
}

fn none_passed(roller: &Roller) -> Diagnostic {
    too_many_tries("getting past this").at(roller.machine.left_out_at)
}
