//! Answering questions about one source of dice.

use std::sync::Arc;

use oddsmith_dice::{DiceError, Die, Meter, Order, Weight};

use super::Source;
use super::agenda::{Agenda, Due};
use super::question::Question;
use super::revealer::Revealer;
use super::stage::Stage;
use crate::Diagnostic;
use crate::exact::{Exact, Known};
use crate::machine::{FactId, Hiding, Machine, Reading};
use crate::making::Making;

/// The number of a state of knowledge about one source.
pub(super) type State = u32;
/// Nothing more can be asked, and every die is accounted for.
pub(super) const SETTLED: State = 0;
/// Nothing is revealed.
pub(super) const UNTOUCHED: State = 1;

/// One way that a step of revealing can go.
pub(super) struct Step<W> {
    /// The fact, if that is now known.
    pub(super) answer: Option<i64>,
    pub(super) state: State,
    pub(super) weight: W,
}

pub(super) enum Witness<W> {
    /// A source of which only one fact is wanted, and so can be revealed all at once.
    Whole(Whole<W>),
    /// A roll, and the question being put to it.
    Roll(Box<Revealer<W>>, Option<Question>),
}

/// Its states after [`UNTOUCHED`] are its outcomes.
pub(super) struct Whole<W> {
    fact: FactId,
    die: Arc<Die<W>>,
    /// Whether its fact can be read again after it is told. A number's can't.
    rereadable: bool,
    asked: FactId,
    recurs: bool,
}

impl<W: Weight> Witness<W> {
    /// The quickest witness for the `source` with this `index`. A roll would be revealed in `order`.
    pub(super) fn new(
        machine: &mut Machine<Exact<W>>,
        stage: &mut Stage<W>,
        agenda: &Agenda,
        (index, source, order): (u8, &Source<W>, Order),
    ) -> Result<Self, Diagnostic> {
        let whole = |fact, die, rereadable| {
            Self::Whole(Whole { fact, die, rereadable, asked: fact, recurs: false })
        };
        let (hiding, sorted) = (&mut stage.frame.hiding, stage.call.library.settings.order);
        let (handful, pool) = match source {
            Source::Number(die) => {
                return Ok(whole(hiding.fact(index, Reading::Total), die.clone(), false));
            }
            Source::Roll { handful, pool } => (handful, pool),
        };
        if let (Some(pool), Some(fact)) = (pool, agenda.only_fact(index, hiding)) {
            match read(machine, pool, &hiding.facts[fact as usize].reading, sorted) {
                Ok(die) => return Ok(whole(fact, die, true)),
                Err(fault) if fault.is_stop() => {
                    return Err(fault);
                }
                // The rolls that overflow may be ones that are never read.
                Err(_) => {}
            }
        }
        Ok(Self::Roll(Box::new(Revealer::new(handful, sorted, order)?), None))
    }

    /// Gets ready for `fact` to be asked, given those of this source that lie `ahead`.
    pub(super) fn prepare(&mut self, fact: FactId, ahead: &[Due], hiding: &Hiding) {
        match self {
            Self::Whole(whole) => {
                whole.asked = fact;
                whole.recurs =
                    whole.rereadable && ahead.iter().any(|due| due.fact == fact && due.later);
            }
            Self::Roll(revealer, question) => {
                *question = Some(Question::new(fact, ahead, |fact| revealer.measure(fact, hiding)))
            }
        }
    }

    /// The state with only what can still matter, unless the fact being asked is lost by now.
    pub(super) fn admit(&mut self, state: State) -> Option<State> {
        match self {
            Self::Whole(whole) => (state != SETTLED && whole.asked == whole.fact).then_some(state),
            Self::Roll(revealer, question) => revealer.admit(state, question.as_mut()?),
        }
    }

    /// Adds the ways that asking can go from `state`.
    pub(super) fn steps(
        &mut self,
        state: State,
        meter: &Meter,
        steps: &mut Vec<Step<W>>,
    ) -> Result<(), DiceError> {
        let whole = match self {
            Self::Whole(whole) => whole,
            Self::Roll(revealer, question) => {
                return question
                    .iter_mut()
                    .try_for_each(|question| revealer.steps(state, question, meter, steps));
            }
        };
        let step = |state, value, weight| Step {
            answer: Some(value),
            state: if whole.recurs { state } else { SETTLED },
            weight,
        };
        if state == UNTOUCHED {
            let outcomes = (UNTOUCHED + 1..).zip(whole.die.outcomes());
            steps.extend(
                outcomes.map(|(state, (value, weight))| step(state, value, weight.clone())),
            );
        } else {
            steps.push(step(state, whole.die.values()[(state - UNTOUCHED - 1) as usize], W::of(1)));
        }
        Ok(())
    }

    /// How many faces are revealed.
    pub(super) fn place(&self, state: State) -> u32 {
        if let Self::Roll(revealer, _) = self { revealer.place(state) } else { 0 }
    }

    /// The factor for never revealing any more.
    pub(super) fn settle(&self, state: State) -> W {
        match self {
            Self::Whole(whole) if state == UNTOUCHED => W::settle(1, whole.die.total()),
            Self::Roll(revealer, _) if state != SETTLED => revealer.settle(state),
            _ => W::of(1),
        }
    }

    /// Roughly how many machine words it takes up.
    pub(super) fn words(&self) -> usize {
        if let Self::Roll(revealer, _) = self { revealer.words() } else { 0 }
    }
}

/// The die of a reading, as the same operator on the pool itself gives it.
fn read<W: Weight>(
    machine: &mut Machine<Exact<W>>,
    pool: &Known<W>,
    reading: &Reading,
    order: Order,
) -> Result<Arc<Die<W>>, Diagnostic> {
    let pool = pool.clone();
    let die = machine.make(match reading {
        Reading::Total => Making::total(pool),
        Reading::Count(scoring) => Making::Count(pool, scoring.clone()),
        Reading::Position(position) => {
            Making::Pick { pool, positions: Arc::new(vec![*position]), order }
        }
        Reading::Positions(positions) => Making::Pick { pool, positions: positions.clone(), order },
        Reading::Pattern(pattern) => Making::Find(pool, *pattern),
    })?;
    machine.outcomes(&die)
}
