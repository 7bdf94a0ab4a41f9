//! A program's outputs, each rolled a few times with a record of the dice.

use std::collections::VecDeque;

use oddsmith_dice::Stop;

use super::course::{Course, Sight};
use super::recipe::Recipe;
use super::roller::{Policy, Roller};
use super::{Roll, stream};
use crate::diagnostic::{NEGLIGIBLE_CUT, Result};
use crate::ops::{Cut, Dice};
use crate::vm::{Heading, Machine, Outputs, TopLevel};

/// Roughly the most throws that wait for an earlier output's rolls to be over.
const MOST_WAITING: usize = 100_000;

/// Is given each roll in turn, and may stop the rolling.
pub type TakeRoll<'a> = &'a mut (dyn FnMut(Roll) -> Result<(), Stop> + Send);

pub(crate) struct Rolled<'a> {
    pub(crate) take: TakeRoll<'a>,
    pub(crate) times: u64,
    pub(crate) seed: u64,
}

impl Outputs for Rolled<'_> {
    fn show(
        &mut self,
        machine: &mut Machine,
        heading: &Heading,
        dice: &Dice,
        cut: Cut,
    ) -> Result<()> {
        for turn in 0..self.times {
            let mut roller =
                Roller::new(machine, stream(self.seed, heading.number, turn), Self::POLICY)
                    .recording();
            let value = roller.outcome(Recipe::of(dice))?;
            let is_cut = roller.is_cut || !cut.is_none();
            (self.take)(conclude(&mut roller, heading, value, is_cut)?)?;
        }
        Ok(())
    }

    /// Each roll lists the dice that were thrown since the output before it.
    fn fork(&mut self, machine: &mut Machine, top: &mut TopLevel) -> Result<()> {
        let (course, mut waiting) = (Course::survey(machine, top, Self::POLICY), VecDeque::new());
        course.deliver(machine, self, |it, machine, place, _| {
            match waiting.pop_front_if(|(output, _)| *output == place) {
                Some((_, rolls)) => Ok(Vec::into_iter(rolls).try_for_each(&mut it.take)?),
                None => it.run(&course, place, machine).map(|later| waiting = later),
            }
        })
    }
}

impl Rolled<'_> {
    pub(crate) const POLICY: Policy = Policy::Best { lists_choices: false };

    /// Hands over the rolls of the output in this `place`, and gives those of as many later ones as
    /// there is room for. The others need the same runs to be made again.
    fn run(
        &mut self,
        course: &Course,
        place: usize,
        machine: &mut Machine,
    ) -> Result<VecDeque<(usize, Vec<Roll>)>> {
        let (mut later, mut size) = (vec![Vec::new(); course.len() - place - 1], 0);
        let size_of = |roll: &Roll| 1 + roll.throws.len();
        for turn in 0..self.times {
            let mut roller =
                Roller::new(machine, stream(self.seed, course.number(), turn), Self::POLICY)
                    .recording();
            course.run(&mut roller, 1, |roller, Sight { output, value, is_cut }| {
                let roll = conclude(roller, course.heading(output), Some(value), is_cut)?;
                if output == place {
                    (self.take)(roll)?;
                } else if let Some(rolls) =
                    output.checked_sub(place + 1).and_then(|it| later.get_mut(it))
                {
                    size += size_of(&roll);
                    rolls.push(roll);
                }
                while size > MOST_WAITING
                    && let Some(last) = later.pop()
                {
                    size -= last.iter().map(size_of).sum::<usize>();
                }
                Ok(())
            })?;
        }
        Ok((place + 1..).zip(later).filter(|(_, rolls)| !rolls.is_empty()).collect())
    }
}

fn conclude(
    roller: &mut Roller,
    heading: &Heading,
    value: Option<i64>,
    is_cut: bool,
) -> Result<Roll> {
    let record = roller.take_record();
    let cx = &mut roller.machine.cx;
    // No roll at the table will ever meet it.
    cx.diagnostics.retract(NEGLIGIBLE_CUT);
    if is_cut {
        cx.report_depth(None)?;
    }
    Ok(record
        .into_roll(heading, heading.outcomes(&cx.codebook, value.as_slice(), &cx.meter)?.pop()))
}
