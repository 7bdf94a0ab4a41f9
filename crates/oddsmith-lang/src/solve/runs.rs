//! Following all the runs of a routine that rolls.
//!
//! Each run goes on until it has to ask, and then waits. Those that wait are taken in the order of
//! their timestamps, so all that can reach a place have met there before any goes on.

use std::collections::BTreeMap;
use std::rc::Rc;

use oddsmith_dice::MOST_OUTCOMES;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Strategy;
use super::falls::{Answers, Falls};
use super::ratio::{Precision, Ratio};
use super::reuse::Reuse;
use super::situation::{Layout, Place, Situation, Situations, Timestamp, save_ending};
use crate::diagnostic::{Diagnostic, Explanation, Result};
use crate::ir::{Address, Instruction};
use crate::ops::{Cut, Dice, Value};
use crate::vm::{Exit, Frame, Machine, Question, Slot};

/// Runs in distinct situations, each with its chance.
#[derive(Default)]
pub(super) struct Runs<W: Precision> {
    pub(super) situations: Situations,
    pub(super) chances: Vec<W::Ratio>,
    carries: Vec<W::Carry>,
    /// What was cut on the way to them.
    pub(super) cut: Cut,
}

impl<W: Precision> Runs<W> {
    /// Adds to the chance of a situation that has just been saved.
    #[inline]
    pub(super) fn add(&mut self, situation: u32, chance: W::Ratio) {
        match self.chances.get_mut(situation as usize) {
            Some(sum) => sum.add_carefully(&chance, &mut self.carries[situation as usize]),
            None => {
                self.chances.push(chance);
                self.carries.push(W::Carry::default());
            }
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Situation<'_>, &W::Ratio)> {
        (0..).zip(&self.chances).map(|(number, chance)| (self.situations.get(number), chance))
    }
}

/// The runs that are under way.
#[derive(Default)]
pub(super) struct Front<W: Precision> {
    waiting: BTreeMap<Timestamp, Runs<W>>,
    /// Those that have returned, reached a command, or finished a round of the loop.
    pub(super) stopped: Runs<W>,
    /// The head of the loop that they make one round of.
    pub(super) within: Option<Address>,
}

impl<W: Precision> Front<W> {
    pub(super) fn within(head: Address) -> Self {
        Self { within: Some(head), ..Self::default() }
    }
}

pub(super) struct Runner<'r, 'm, 'f, W: Precision> {
    pub(super) machine: &'r mut Machine<'m>,
    pub(super) frame: &'r mut Frame<'f>,
    pub(super) layout: &'r Layout,
    pub(super) strategy: Strategy,
    /// The commands up to this time have been carried out, and are passed by.
    pub(super) done: Option<&'r Timestamp>,
    /// For the dice that have had no plan at an address.
    pub(super) falls: FxHashMap<(Address, Dice), Rc<Falls<W>>>,
    pub(super) reuse: Reuse<W::Ratio>,
    /// The heads of the counted loops whose runs go round one by one, and not as a chain.
    pub(super) unchained: FxHashSet<Address>,
}

impl<'r, 'm, 'f, W: Precision> Runner<'r, 'm, 'f, W> {
    pub(super) fn new(
        machine: &'r mut Machine<'m>,
        frame: &'r mut Frame<'f>,
        layout: &'r Layout,
        strategy: Strategy,
    ) -> Self {
        let (falls, reuse, unchained) = Default::default();
        Self { machine, frame, layout, strategy, done: None, falls, reuse, unchained }
    }

    /// Runs the frame from `at` until it has to wait or stop.
    pub(super) fn go(
        &mut self,
        front: &mut Front<W>,
        mut at: Address,
        chance: W::Ratio,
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
                Instruction::Head { .. } if front.within == Some(at) => break false,
                Instruction::Head { .. } if self.unchained.contains(&at) => {}
                Instruction::Head { .. } => break true,
                Instruction::Leave { head, .. } if front.within != Some(head) => {}
                Instruction::Command(..) if is_done(frame, at, self.done) => {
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
        chance: W::Ratio,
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
                Instruction::Head { is_counted } => self.chain(&mut front, at, is_counted, &runs),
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
            ways = ways.max(self.answer(front, situation, &question, chance)?);
        }
        if ways > 0 {
            let branched = Explanation::Branched { runs: runs.chances.len() as u64, ways };
            self.machine.cx.diagnostics.explain(self.frame.routine.span(at), branched);
        }
        Ok(())
    }

    /// The same for one run. Gives the number of ways, if it had to take each.
    fn answer(
        &mut self,
        front: &mut Front<W>,
        situation: Situation,
        question: &Question,
        chance: &W::Ratio,
    ) -> Result<u64> {
        if let Some(head) = front.within
            && let Some((wiring, leaves)) = self.wire(situation.0.at, head)?
        {
            for (leaf, share) in leaves.iter().zip(&*self.reuse.shares(wiring)) {
                self.resume(front, leaf.view(), chance.times(share))?;
            }
            return Ok(0);
        }
        let (cut, ways) = match self.answers(question, front.within)? {
            Answers::Each(falls) => {
                let each = chance.times(&falls.unit);
                let go = |it: &mut Self, at, weight: &W| it.go(front, at, each.times_whole(weight));
                self.each_fall(situation, question, &falls, go)?;
                (question.rolls[0].dice.cut(), falls.count())
            }
            Answers::Planned { die, cut, stops } => {
                let each = chance.times(&Ratio::new(&W::of(1), die.total()));
                for (stop, weight) in die.outcomes() {
                    self.resume(front, stops.get(stop as u32), each.times_whole(weight))?;
                }
                (cut, 0)
            }
        };
        if !cut.is_none() {
            front.stopped.cut = front.stopped.cut.plus(cut.scaled(chance.to_f64()));
        }
        Ok(ways)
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
