//! A program's outputs, each rolled a few times with a record of the dice.

use super::course::{Course, Sight};
use super::recipe::Recipe;
use super::roller::Roller;
use super::{Roll, stream};
use crate::diagnostic::{NEGLIGIBLE_CUT, Result};
use crate::ops::{Cut, Dice};
use crate::vm::{Heading, Machine, Outputs, TopLevel};

pub(crate) struct Rolled {
    pub(crate) rolls: Vec<Roll>,
    pub(crate) times: u64,
    pub(crate) seed: u64,
}

impl Outputs for Rolled {
    fn show(
        &mut self,
        machine: &mut Machine,
        heading: &Heading,
        dice: &Dice,
        cut: Cut,
    ) -> Result<()> {
        for turn in 0..self.times {
            let mut roller =
                Roller::new(machine, stream(self.seed, heading.number, turn)).recording();
            let value = roller.outcome(Recipe::of(dice))?;
            let is_cut = roller.is_cut || !cut.is_none();
            self.rolls.push(conclude(&mut roller, heading, value, is_cut));
        }
        Ok(())
    }

    /// Each roll lists the dice that were thrown since the output before it.
    fn fork(&mut self, machine: &mut Machine, top: &mut TopLevel) -> Result<()> {
        let course = Course::survey(machine, top);
        let mut rolls = vec![Vec::new(); course.len()];
        for turn in 0..self.times {
            let mut roller =
                Roller::new(machine, stream(self.seed, course.number(), turn)).recording();
            course.run(&mut roller, 1, |roller, Sight { output, value, is_cut }| {
                rolls[output].push(conclude(roller, course.heading(output), Some(value), is_cut));
            })?;
        }
        course.deliver(machine, self, |it, _, place, _| it.rolls.append(&mut rolls[place]))
    }
}

fn conclude(roller: &mut Roller, heading: &Heading, value: Option<i64>, is_cut: bool) -> Roll {
    let record = roller.take_record();
    let cx = &mut roller.machine.cx;
    // No roll at the table will ever meet it.
    cx.diagnostics.retract(NEGLIGIBLE_CUT);
    if is_cut {
        cx.diagnostics.report_depth(None, cx.span);
    }
    record.into_roll(heading, heading.outcomes(&cx.codebook, value.as_slice()).pop())
}
