//! Following all the runs of a routine that rolls.
//!
//! Each run goes on until it has to ask, and then waits. Those that wait are taken in the order of
//! their timestamps, so all that can reach a place have met there before any goes on.

mod loops;

use std::collections::BTreeMap;

use oddsmith_dice::MOST_OUTCOMES;
use oddsmith_solve::{Moves, Ratio, Word};
use smallvec::SmallVec;

use super::driver::{Answers, Driver};
use super::precision::Precision;
use super::situation::{Place, Situation, Situations, Timestamp, is_done, save_ending};
use super::trace::{Scope, Tracer};
use crate::diagnostic::{Diagnostic, Explanation, Result};
use crate::ir::{Address, Instruction};
use crate::ops::Cut;
use crate::vm::{Exit, Question};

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

pub(super) struct Runner<'r, 'm, 'f, W: Precision> {
    pub(super) driver: Driver<'r, 'm, 'f, W>,
    tracer: Tracer<W>,
    /// Room for those of a traced turn.
    moves: Moves<W::Ratio>,
}

impl<W: Precision> Front<W> {
    fn within(head: Address) -> Self {
        Self { within: Some(head), ..Self::default() }
    }

    /// Runs the frame from `at` until it has to wait or stop.
    pub(super) fn go(
        &mut self,
        driver: &mut Driver<W>,
        mut at: Address,
        chance: W::Ratio,
    ) -> Result<()> {
        let Driver { machine, frame, layout, done, unchained, .. } = driver;
        machine.cx.meter.spend(24 + chance.cost()?)?;
        let waits = loop {
            at = match machine.run(frame, at)? {
                Exit::Return(result) => {
                    let ending = save_ending(frame, result, &mut self.stopped.situations);
                    self.stopped.add(ending, chance);
                    return Ok(());
                }
                Exit::Ask(question) => question.resume - 1,
                Exit::Yield(at) => at,
            };
            match frame.routine.code[at as usize] {
                Instruction::Roll(_) => break true,
                Instruction::Head { .. } if self.within == Some(at) => break false,
                Instruction::Head { .. } if unchained.contains(&at) => {}
                Instruction::Head { .. } => break true,
                Instruction::Leave { head, .. } if self.within != Some(head) => {}
                Instruction::Command(..) if is_done(frame, at, *done) => {
                    frame.cut = frame.cut.lasting()
                }
                _ => break false,
            }
            at += 1;
        };
        let runs = match waits {
            true => self.waiting.entry(Timestamp::of(frame, at)).or_default(),
            false => &mut self.stopped,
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
        driver: &mut Driver<W>,
        situation: Situation,
        chance: W::Ratio,
    ) -> Result<()> {
        let (place, slots) = situation;
        if place.at == Place::ENDED {
            let (ending, _) = self.stopped.situations.intern_slice(place, slots);
            self.stopped.add(ending, chance);
            return Ok(());
        }
        driver.layout.restore(driver.frame, situation);
        self.go(driver, place.at, chance)
    }

    /// The same from a packed one.
    fn resume_state(
        &mut self,
        driver: &mut Driver<W>,
        state: &[Word],
        chance: W::Ratio,
    ) -> Result<()> {
        let slots =
            SmallVec::<[_; 8]>::from_iter(state[1..].iter().map(|it| driver.packer.slot(*it)));
        self.resume(driver, (Place::of(state), &slots), chance)
    }
}

impl<'r, 'm, 'f, W: Precision> Runner<'r, 'm, 'f, W> {
    pub(super) fn new(driver: Driver<'r, 'm, 'f, W>) -> Self {
        Self { driver, tracer: Tracer::default(), moves: Moves::default() }
    }

    /// Answers the runs that wait, until all have stopped.
    pub(super) fn finish(&mut self, mut front: Front<W>) -> Result<Runs<W>> {
        while let Some((_, runs)) = front.waiting.pop_first() {
            let (at, routine) = (runs.situations.get(0).0.at, self.driver.frame.routine);
            match routine.code[at as usize] {
                Instruction::Head { is_counted } => {
                    loops::pass(self, &mut front, (at, is_counted), &runs)
                }
                _ => self.branch(&mut front, at, &runs),
            }
            .map_err(|fault| fault.at(routine.span(at)))?;
        }
        Ok(front.stopped)
    }

    /// Has `go` take each way that a turn of a loop leads from a `state`, with its chance. Says no if
    /// that isn't traced.
    #[inline]
    fn traced<E: From<Diagnostic>>(
        &mut self,
        root: (&[Word], Scope),
        mut go: impl FnMut(&mut Driver<W>, &[Word], &W::Ratio) -> Result<(), E>,
    ) -> Result<bool, E> {
        let Self { driver, tracer, moves } = self;
        moves.clear();
        let Some(stage) = tracer.stage(driver, root, moves)? else { return Ok(false) };
        for (next, chance) in moves.successors().zip(stage.chances()) {
            go(driver, next, chance)?;
        }
        Ok(true)
    }

    /// Has each of the `runs` go on in every way that the roll `at` an address can fall.
    fn branch(&mut self, front: &mut Front<W>, at: Address, runs: &Runs<W>) -> Result<()> {
        let mut ways = 0;
        for (situation @ (place, slots), chance) in runs.iter() {
            if let Some(head) = front.within.filter(|head| self.tracer.may_pay(*head, at))
                && let state = self.driver.packer.words(place, slots.iter())
                && self.traced((&state, Scope::Round(head, &[])), |driver, next, share| {
                    front.resume_state(driver, next, chance.times(share))
                })?
            {
                continue;
            }
            self.driver.layout.restore(self.driver.frame, situation);
            let question = self.driver.question(at)?;
            ways = ways.max(self.answer(front, situation, &question, chance)?);
        }
        if ways > 0 {
            let branched = Explanation::Branched { runs: runs.chances.len() as u64, ways };
            self.driver
                .machine
                .cx
                .diagnostics
                .explain(self.driver.frame.routine.span(at), branched);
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
        let (cut, ways) = match self.driver.answers(question, front.within)? {
            Answers::Each(outcomes) => {
                let each = chance.times(&outcomes.unit);
                outcomes.each(question, |at, fill, weight| {
                    self.driver.layout.restore(self.driver.frame, situation);
                    fill(self.driver.frame);
                    front.go(&mut self.driver, at, each.times_whole(weight))
                })?;
                (question.rolls[0].dice.cut(), outcomes.count())
            }
            Answers::Planned { die, cut, stops } => {
                let each = chance.times(&Ratio::new(&W::of(1), die.total()));
                for (stop, weight) in die.outcomes() {
                    front.resume(
                        &mut self.driver,
                        stops.get(stop as u32),
                        each.times_whole(weight),
                    )?;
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
