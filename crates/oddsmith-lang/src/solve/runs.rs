//! Following all the runs of a routine that rolls.
//!
//! Each run goes on until it has to ask, and then waits. Those that wait are taken in the order of
//! their timestamps, so all that can reach a place have met there before any goes on.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use oddsmith_dice::{MOST_OUTCOMES, Meter, Weight};
use rustc_hash::FxHashMap;

use super::Strategy;
use super::axis::Axis;
use super::plan::{self, Halt, Onward};
use super::ratio::Ratio;
use super::situation::{Layout, Place, Situation, Situations, Timestamp, save_ending};
use crate::diagnostic::{Diagnostic, Explanation, Obstacle, Result};
use crate::ir::{Address, Instruction};
use crate::ops::{Cut, Dice, Value};
use crate::vm::{Exit, Frame, Machine, Question, Slot};

/// The ways that dice can fall are forgotten once they are known for so many.
const MOST_REMEMBERED: usize = 1 << 12;

/// Runs in distinct situations, each with its chance.
#[derive(Default)]
pub(super) struct Runs<W: Weight> {
    pub(super) situations: Situations,
    pub(super) chances: Vec<Ratio<W>>,
    /// What was cut on the way to them.
    pub(super) cut: Cut,
}

impl<W: Weight> Runs<W> {
    /// Adds to the chance of a situation that has just been saved.
    #[inline]
    pub(super) fn add(&mut self, situation: u32, chance: Ratio<W>) {
        match self.chances.get_mut(situation as usize) {
            Some(sum) => sum.add(&chance),
            None => self.chances.push(chance),
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Situation<'_>, &Ratio<W>)> {
        (0..).zip(&self.chances).map(|(number, chance)| (self.situations.get(number), chance))
    }
}

/// The runs that are under way.
#[derive(Default)]
pub(super) struct Front<W: Weight> {
    waiting: BTreeMap<Timestamp, Runs<W>>,
    /// Those that have returned, reached a command, or finished a round of the loop.
    pub(super) stopped: Runs<W>,
    /// The head of the loop that they make one round of.
    pub(super) within: Option<Address>,
}

impl<W: Weight> Front<W> {
    pub(super) fn within(head: Address) -> Self {
        Self { within: Some(head), ..Self::default() }
    }
}

pub(super) struct Runner<'r, 'm, 'f, W: Weight> {
    pub(super) machine: &'r mut Machine<'m>,
    pub(super) frame: &'r mut Frame<'f>,
    pub(super) layout: &'r Layout,
    pub(super) strategy: Strategy,
    /// The commands up to this time have been carried out, and are passed by.
    pub(super) done: Option<&'r Timestamp>,
    /// For the dice that have had no plan at an address.
    falls: FxHashMap<(Address, Dice), Rc<Falls<W>>>,
}

/// The ways that some dice can fall.
struct Falls<W: Weight> {
    axis: Axis<W>,
    /// The chance of a roll whose weight is 1.
    unit: Ratio<W>,
}

impl<W: Weight> Falls<W> {
    fn new(axis: Axis<W>, meter: &Meter) -> Result<Self> {
        let (mut total, mut carry, mut cursor) =
            (W::default(), Default::default(), axis.rolls.at(0));
        for _ in 0..axis.rolls.count() {
            total.add_carefully(cursor.get().1, &mut carry);
            cursor.advance();
            meter.spend(8 * total.words())?;
        }
        Ok(Self { axis, unit: Ratio::new(&W::of(1), &total) })
    }
}

impl<'r, 'm, 'f, W: Weight> Runner<'r, 'm, 'f, W> {
    pub(super) fn new(
        machine: &'r mut Machine<'m>,
        frame: &'r mut Frame<'f>,
        layout: &'r Layout,
        strategy: Strategy,
    ) -> Self {
        Self { machine, frame, layout, strategy, done: None, falls: FxHashMap::default() }
    }

    /// Runs the frame from `at` until it has to wait or stop.
    pub(super) fn go(
        &mut self,
        front: &mut Front<W>,
        mut at: Address,
        chance: Ratio<W>,
    ) -> Result<()> {
        let Self { machine, frame, layout, .. } = self;
        machine.cx.meter.spend(24 + chance.cost()?)?;
        let waits = loop {
            at = match machine.run(frame, at)? {
                Exit::Return(result) => {
                    let ending = save_ending(frame, result, &mut front.stopped.situations);
                    front.stopped.add(ending, chance);
                    return Ok(());
                }
                Exit::Ask(question) => question.resume - 1,
                Exit::Yield(at) => at,
            };
            match frame.routine.code[at as usize] {
                Instruction::Roll(_) => break true,
                Instruction::Head => break front.within != Some(at),
                Instruction::Leave { .. } if front.within.is_none() => {}
                Instruction::Command(_) if is_done(frame, at, self.done) => {
                    frame.cut = frame.cut.lasting()
                }
                _ => break false,
            }
            at += 1;
        };
        let runs = match waits {
            true => front.waiting.entry(Timestamp::of(frame, at)).or_default(),
            false => &mut front.stopped,
        };
        let (situation, _) = layout.save(frame, at, &mut runs.situations);
        runs.add(situation, chance);
        if runs.chances.len() > MOST_OUTCOMES {
            return Err(Diagnostic::past_limit(
                "here the runs differ in more than",
                MOST_OUTCOMES,
                "ways",
            )
            .at(frame.routine.span(at))
            .with_help("keep less in variables that are read later, or simulate it"));
        }
        Ok(())
    }

    /// The same from a situation, which may be an ending.
    pub(super) fn resume(
        &mut self,
        front: &mut Front<W>,
        situation: Situation,
        chance: Ratio<W>,
    ) -> Result<()> {
        let (place, slots) = situation;
        if place.at == Place::ENDED {
            let (ending, _) = front.stopped.situations.intern(place, slots.iter());
            front.stopped.add(ending, chance);
            return Ok(());
        }
        self.layout.restore(self.frame, situation);
        self.go(front, place.at, chance)
    }

    /// Answers the runs that wait, until all have stopped.
    pub(super) fn finish(&mut self, mut front: Front<W>) -> Result<Runs<W>> {
        while let Some((_, runs)) = front.waiting.pop_first() {
            let at = runs.situations.get(0).0.at;
            let span = self.frame.routine.span(at);
            match self.frame.routine.code[at as usize] {
                Instruction::Head => self.chain(&mut front, at, &runs),
                _ => self.branch(&mut front, at, &runs),
            }
            .map_err(|fault| fault.at(span))?;
        }
        Ok(front.stopped)
    }

    /// Has each of the `runs` go on in every way that the roll `at` an address can fall.
    fn branch(&mut self, front: &mut Front<W>, at: Address, runs: &Runs<W>) -> Result<()> {
        let mut ways = 0;
        for (situation, chance) in runs.iter() {
            self.layout.restore(self.frame, situation);
            let Exit::Ask(question) = self.machine.run(self.frame, at)? else {
                unreachable!("it asked here before")
            };
            let (first, again) = (&question.rolls[0], question.rolls.len() > 1);
            let Some(falls) = self.falls_or_plan(front, &question, chance)? else { continue };
            let Falls { axis, unit } = &*falls;
            if !first.dice.cut().is_none() {
                front.stopped.cut =
                    front.stopped.cut.plus(first.dice.cut().scaled(chance.to_f64()));
            }
            let (each, mut spare) = (chance.times(unit), Slot::Unset);
            let mut cursor = axis.rolls.at(0);
            for _ in 0..axis.rolls.count() {
                let (roll, weight) = cursor.get();
                self.layout.restore(self.frame, situation);
                axis.fill(&mut self.frame[first.register], roll, &mut spare);
                self.go(front, if again { at } else { question.resume }, each.times_whole(weight))?;
                cursor.advance();
            }
            ways = ways.max(axis.rolls.count());
        }
        if ways > 0 {
            let branched = Explanation::Branched { runs: runs.chances.len() as u64, ways };
            self.machine.cx.diagnostics.explain(self.frame.routine.span(at), branched);
        }
        Ok(())
    }

    /// The ways that the first of a question's rolls can fall, unless a plan has answered it all.
    fn falls_or_plan(
        &mut self,
        front: &mut Front<W>,
        question: &Question,
        chance: &Ratio<W>,
    ) -> Result<Option<Rc<Falls<W>>>> {
        let key = (question.resume, question.rolls[0].dice.clone());
        if let Some(known) = self.falls.get(&key) {
            return Ok(Some(known.clone()));
        }
        let span = self.frame.routine.span(question.resume - 1);
        let stops = RefCell::default();
        let onward = Onward { layout: self.layout, done: self.done, stops: &stops };
        let because =
            match plan::solve::<W>(self.machine, self.frame, question, self.strategy, Some(onward))
            {
                Err(Halt::Blocked(obstacle)) => obstacle,
                Err(halt) => return Err(halt.into_fault()),
                Ok(results) => {
                    let ((die, cut), stops) = (results.finish()?, stops.into_inner());
                    front.stopped.cut = front.stopped.cut.plus(cut.scaled(chance.to_f64()));
                    let each = chance.times(&Ratio::new(&W::of(1), die.total()));
                    for (stop, weight) in die.outcomes() {
                        self.resume(front, stops.get(stop as u32), each.times_whole(weight))?;
                    }
                    return Ok(None);
                }
            };
        let (cx, order) = (&mut self.machine.cx, self.frame.call.library.settings.order);
        let axis = Axis::<W>::new(&question.rolls[0], order, cx)
            .inspect_err(|_| cx.diagnostics.explain(span, Explanation::Abandoned(because)))?;
        if !matches!(because, Obstacle::FewRolls | Obstacle::NothingToMerge) {
            cx.diagnostics.explain(
                span,
                Explanation::Enumerated { rolls: axis.rolls.count() as f64, because },
            );
        }
        let falls = Rc::new(Falls::new(axis, &cx.meter)?);
        if self.falls.len() == MOST_REMEMBERED {
            self.falls.clear();
        }
        self.falls.insert(key, falls.clone());
        Ok(Some(falls))
    }
}

/// Whether the command `at` which a frame has stopped is one of those that are `done`.
pub(super) fn is_done(frame: &Frame, at: Address, done: Option<&Timestamp>) -> bool {
    done.is_some_and(|done| Timestamp::of(frame, at) <= *done)
}

/// The result of a run that has ended.
pub(super) fn result((_, slots): Situation<'_>) -> Option<&Value> {
    slots.first().and_then(Slot::value)
}
