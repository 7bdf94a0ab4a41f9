//! Moving one frame from situation to situation, and on in each way that a roll can fall.

use std::cell::RefCell;
use std::rc::Rc;

use oddsmith_dice::{Die, Meter};
use oddsmith_solve::{Player, Ratio, Reward, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Strategy;
use super::axis::Axis;
use super::packing::{Packer, Words};
use super::plan::{self, Halt, Onward};
use super::precision::Precision;
use super::seats::Seats;
use super::situation::{Layout, Situations, Timestamp};
use crate::diagnostic::{Explanation, Obstacle, Result};
use crate::ir::{Address, Instruction, Register};
use crate::ops::{Cut, Dice, Value};
use crate::vm::{Exit, Frame, Machine, Question, Slot};

/// The outcomes of dice are forgotten once they are known for so many.
const MOST_REMEMBERED: usize = 1 << 12;

pub(super) struct Driver<'r, 'm, 'f, W: Precision> {
    pub(super) machine: &'r mut Machine<'m>,
    pub(super) frame: &'r mut Frame<'f>,
    pub(super) layout: &'r Layout,
    pub(super) strategy: Strategy,
    /// The commands up to this time have been carried out, and are passed by.
    pub(super) done: Option<&'r Timestamp>,
    /// The heads of the counted loops whose runs go round one by one, and not as a chain.
    pub(super) unchained: FxHashSet<Address>,
    pub(super) packer: Packer,
    pub(super) seats: Seats,
    /// For the dice that have had no plan at an address.
    unplanned: FxHashMap<(Address, Dice), Rc<Outcomes<W>>>,
}

/// The ways that some dice can fall.
pub(super) struct Outcomes<W: Precision> {
    axis: Axis<W>,
    /// The chance of one whose weight is 1.
    pub(super) unit: W::Ratio,
}

/// How a question is answered.
pub(super) enum Answers<W: Precision> {
    /// Its first roll falls in each of these ways.
    Each(Rc<Outcomes<W>>),
    /// A plan has taken the run further. Each outcome of the die is the number of one of the `stops`.
    Planned { die: Die<W>, cut: Cut, stops: Situations },
}

impl<W: Precision> Outcomes<W> {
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

    /// For each outcome of a `question`'s first roll, `go` gets the address to go on from, something
    /// that puts the outcome in a frame, and its weight.
    #[inline]
    pub(super) fn each(
        &self,
        question: &Question,
        mut go: impl FnMut(Address, &mut dyn FnMut(&mut Frame), &W) -> Result<()>,
    ) -> Result<()> {
        let (next, to) =
            (question.resume - Address::from(question.rolls.len() > 1), question.rolls[0].register);
        let (mut cursor, mut spare) = (self.axis.rolls.at(0), Slot::Unset);
        for _ in 0..self.count() {
            let (roll, weight) = cursor.get();
            go(next, &mut |frame| self.axis.fill(&mut frame[to], roll, &mut spare), weight)?;
            cursor.advance();
        }
        Ok(())
    }
}

impl<'r, 'm, 'f, W: Precision> Driver<'r, 'm, 'f, W> {
    pub(super) fn new(
        machine: &'r mut Machine<'m>,
        frame: &'r mut Frame<'f>,
        layout: &'r Layout,
        strategy: Strategy,
    ) -> Self {
        let (done, unchained, packer, seats, unplanned) = Default::default();
        Self { machine, frame, layout, strategy, done, unchained, packer, seats, unplanned }
    }

    #[inline]
    pub(super) fn instruction(&self, at: Address) -> &'f Instruction {
        &self.frame.routine.code[at as usize]
    }

    /// Those that make up a situation `at` an address.
    #[inline]
    pub(super) fn registers(&self, at: Address) -> &'r [Register] {
        self.layout.registers(self.frame.routine, at)
    }

    /// Only among players is a name a reward, so any other program without amounts has only plain ones.
    pub(super) fn least_plain_reward(&self) -> Reward {
        let codebook = &self.machine.cx.codebook;
        let has_codes = codebook.has_amounts() || self.frame.routine.has_players;
        if has_codes { codebook.first_number } else { Reward::MIN }
    }

    /// The state of the frame, which has stopped `at`.
    #[inline]
    pub(super) fn pack(&mut self, at: Address) -> Words {
        self.packer.state(self.layout, self.frame, at)
    }

    /// The same once it has returned this `result`.
    pub(super) fn pack_ending(&mut self, result: Option<Value>) -> Words {
        self.packer.ending(self.frame.cut, result)
    }

    /// Puts a `state` back in the frame, and gives its address.
    #[inline]
    pub(super) fn unpack(&mut self, state: &[Word]) -> Address {
        self.packer.restore(self.layout, self.frame, state)
    }

    /// That of the roll `at` which the frame has stopped.
    pub(super) fn question(&mut self, at: Address) -> Result<Question> {
        let Exit::Ask(question) = self.machine.run(self.frame, at)? else {
            unreachable!("it asked here before")
        };
        Ok(question)
    }

    /// Who makes the choice `at` which the frame has stopped.
    pub(super) fn player(&mut self, at: Address) -> Result<Player> {
        let player = self.seats.chooser(self.frame, at, &self.machine.cx.codebook)?;
        self.seats.note(player, at);
        Ok(player)
    }

    /// Takes an `option` of the choice in a `state`, and gives the address to go on from.
    pub(super) fn take(&mut self, state: &[Word], option: Slot) -> Address {
        let at = self.unpack(state);
        let to = self.frame.routine.choice(at).to;
        self.frame[to] = option;
        at + 1
    }

    /// The result of a `state` that is an ending.
    pub(super) fn result(&self, state: &[Word]) -> Option<Value> {
        self.packer.result(state)
    }

    /// `within` is the head of the loop that the run makes one round of.
    pub(super) fn answers(
        &mut self,
        question: &Question,
        within: Option<Address>,
    ) -> Result<Answers<W>> {
        let key = (question.resume, question.rolls[0].dice.clone());
        if let Some(known) = self.unplanned.get(&key) {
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
        let outcomes = Rc::new(Outcomes::new(axis, &cx.meter)?);
        if self.unplanned.len() == MOST_REMEMBERED {
            self.unplanned.clear();
        }
        self.unplanned.insert(key, outcomes.clone());
        Ok(Answers::Each(outcomes))
    }
}
