//! The ways that a run can go on from a roll, or from a choice.

use std::cell::RefCell;
use std::rc::Rc;

use oddsmith_dice::{Die, Meter};

use super::axis::Axis;
use super::plan::{self, Halt, Onward};
use super::ratio::{Precision, Ratio};
use super::runs::Runner;
use super::situation::{Situation, Situations};
use crate::diagnostic::{Explanation, Obstacle, Result};
use crate::ir::{Address, Register};
use crate::ops::{Cut, Value};
use crate::vm::{Question, Slot};

/// The ways that dice can fall are forgotten once they are known for so many.
const MOST_REMEMBERED: usize = 1 << 12;

/// The ways that some dice can fall.
pub(super) struct Falls<W: Precision> {
    axis: Axis<W>,
    /// The chance of a roll whose weight is 1.
    pub(super) unit: W::Ratio,
}

/// How a question is answered.
pub(super) enum Answers<W: Precision> {
    /// Its first roll falls in each of these ways.
    Each(Rc<Falls<W>>),
    /// A plan has taken the run further. Each outcome of the die is the number of one of the `stops`.
    Planned { die: Die<W>, cut: Cut, stops: Situations },
}

impl<W: Precision> Falls<W> {
    pub(super) fn new(axis: Axis<W>, meter: &Meter) -> Result<Self> {
        let (mut total, mut carry, mut cursor) =
            (W::default(), Default::default(), axis.rolls.at(0));
        for _ in 0..axis.rolls.count() {
            total.add_carefully(cursor.get().1, &mut carry);
            cursor.advance();
            meter.spend(8 * total.words())?;
        }
        Ok(Self { axis, unit: Ratio::new(&W::of(1), &total) })
    }

    pub(super) fn count(&self) -> u64 {
        self.axis.rolls.count()
    }
}

impl<W: Precision> Runner<'_, '_, '_, W> {
    /// `within` is the head of the loop that the run makes one round of.
    pub(super) fn answers(
        &mut self,
        question: &Question,
        within: Option<Address>,
    ) -> Result<Answers<W>> {
        let key = (question.resume, question.rolls[0].dice.clone());
        if let Some(known) = self.falls.get(&key) {
            return Ok(Answers::Each(known.clone()));
        }
        let span = self.frame.routine.span(question.resume - 1);
        let stops = RefCell::default();
        let onward = Onward { layout: self.layout, done: self.done, within, stops: &stops };
        let because =
            match plan::solve::<W>(self.machine, self.frame, question, self.strategy, Some(onward))
            {
                Err(Halt::Blocked(obstacle)) => obstacle,
                Err(halt) => return Err(halt.into_fault()),
                Ok(results) => {
                    let (die, cut) = results.finish()?;
                    return Ok(Answers::Planned { die, cut, stops: stops.into_inner() });
                }
            };
        let (cx, order) = (&mut self.machine.cx, self.frame.call.library.settings.order);
        let axis = Axis::<W>::new(&question.rolls[0], order, cx)
            .inspect_err(|_| cx.diagnostics.explain(span, Explanation::Abandoned(because)))?;
        if !matches!(because, Obstacle::FewRolls | Obstacle::NothingToMerge) {
            let rolls = axis.rolls.count() as f64;
            cx.diagnostics.explain(span, Explanation::Enumerated { rolls, because });
        }
        let falls = Rc::new(Falls::new(axis, &cx.meter)?);
        if self.falls.len() == MOST_REMEMBERED {
            self.falls.clear();
        }
        self.falls.insert(key, falls.clone());
        Ok(Answers::Each(falls))
    }

    /// Sets the frame up with each way that the first roll of a `question` can fall in a
    /// `situation`. Each time, `go` gets the address to go on from, and the weight of that way.
    #[inline]
    pub(super) fn each_fall(
        &mut self,
        situation: Situation,
        question: &Question,
        Falls { axis, .. }: &Falls<W>,
        mut go: impl FnMut(&mut Self, Address, &W) -> Result<()>,
    ) -> Result<()> {
        let next = question.resume - Address::from(question.rolls.len() > 1);
        let (mut cursor, mut spare) = (axis.rolls.at(0), Slot::Unset);
        for _ in 0..axis.rolls.count() {
            let (roll, weight) = cursor.get();
            self.layout.restore(self.frame, situation);
            axis.fill(&mut self.frame[question.rolls[0].register], roll, &mut spare);
            go(self, next, weight)?;
            cursor.advance();
        }
        Ok(())
    }

    /// The same for the `options` of the choice in a `situation`, which go `to` a register.
    #[inline]
    pub(super) fn each_option(
        &mut self,
        situation: Situation,
        (options, to): (Vec<Value>, Register),
        mut go: impl FnMut(&mut Self, Address) -> Result<()>,
    ) -> Result<()> {
        for option in options {
            self.layout.restore(self.frame, situation);
            self.frame[to] = Slot::Value(option);
            go(self, situation.0.at + 1)?;
        }
        Ok(())
    }
}
