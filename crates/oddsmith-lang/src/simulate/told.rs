//! The one output of a program that a story is of.

use oddsmith_dice::story::Ending;
use oddsmith_dice::{Stream, play};
use oddsmith_solve::Player;

use super::course::{Course, Sight};
use super::recipe::Recipe;
use super::roller::{Policy, Roller};
use super::story::{Story, Turn};
use crate::diagnostic::Result;
use crate::ops::{Cut, Dice};
use crate::vm::{Heading, Machine, Outputs, TopLevel};

pub(crate) struct Told<'a> {
    pub(crate) story: &'a mut Story,
    /// What the outputs that were passed over are called.
    pub(crate) passed: Vec<String>,
}

impl Told<'_> {
    /// Whether an output isn't the one that is played. It is then noted.
    fn passes_over(&mut self, heading: &Heading) -> bool {
        let caption = heading.origin.caption(&heading.label);
        let is_other = |label: &String| *label != heading.label && *label != caption;
        let is_passed = self.story.setup.label.as_ref().is_some_and(is_other);
        self.passed.extend(is_passed.then_some(caption));
        is_passed
    }

    fn roller<'r, 'm>(&'r mut self, machine: &'r mut Machine<'m>) -> Roller<'r, 'm> {
        Roller::new(machine, Stream::new(0, 0), Policy::Random).telling(self.story)
    }

    /// Ends the story with a `value`, which `is_result` of the last game if it is nothing else.
    fn end(
        &mut self,
        machine: &mut Machine,
        heading: &Heading,
        (value, is_result): (Option<i64>, bool),
    ) -> Result<()> {
        let (story, cx) = (&mut *self.story, &machine.cx);
        let result = heading.outcomes(&cx.codebook, value.as_slice(), &cx.meter)?.pop();
        let players = if is_result { &story.telling.players[..] } else { &[] };
        let gain = |seat: usize| {
            let gain = play::gain(result.as_ref()?, players, seat)?;
            Some((story.seat(Player(seat as u8), players), gain))
        };
        let gains = (0..players.len()).filter_map(gain).collect();
        let label = heading.origin.is_named.then(|| heading.origin.caption(&heading.label));
        story.halt(Turn::Over(Ending { label, result, gains }))
    }
}

impl Outputs for Told<'_> {
    fn show(
        &mut self,
        machine: &mut Machine,
        heading: &Heading,
        dice: &Dice,
        cut: Cut,
    ) -> Result<()> {
        if self.passes_over(heading) {
            return Ok(());
        }
        let (recipe, span) = (Recipe::of(dice), machine.cx.span);
        let mut roller = self.roller(machine);
        let value = roller.result(recipe, (&heading.tree, span))?;
        if roller.is_cut || !cut.is_none() {
            machine.cx.report_depth(None)?;
        }
        self.end(machine, heading, (value, recipe.game().is_some()))
    }

    fn fork(&mut self, machine: &mut Machine, top: &mut TopLevel) -> Result<()> {
        let course = Course::survey(machine, top, Policy::Random);
        course.deliver(machine, self, |it, machine, place, heading| {
            if it.passes_over(heading) {
                return Ok(());
            }
            let mut result = None;
            course.run_to(
                place,
                &mut it.roller(machine),
                |roller, Sight { value, is_cut, .. }| {
                    result = Some(value);
                    if is_cut { roller.machine.cx.report_depth(None) } else { Ok(()) }
                },
            )?;
            it.end(machine, heading, (result, false))
        })
    }
}
