//! Answering questions about one unknown of dice.

mod fold;
mod note;
mod partial_roll;
mod tracker;

use std::sync::Arc;

use oddsmith_dice::{DiceError, Die, Meter, Order, Weight};

pub(super) use self::partial_roll::PartialRoll;
use self::tracker::Tracker;
use super::Unknown;
use super::live_queries::{LiveQueries, LiveQuery};
use super::symbolic_frame::SymbolicFrame;
use crate::Diagnostic;
use crate::making::Making;
use crate::solve::{Exact, Known};
use crate::vm::{Hiding, Machine, QueryId, Statistic};

/// The number of a state of knowledge about one unknown.
pub(super) type State = u32;
/// Nothing more can be asked, and every die is accounted for.
pub(super) const SETTLED: State = 0;
/// Nothing is revealed.
pub(super) const UNTOUCHED: State = 1;

/// One way that a step of revealing can go.
pub(crate) struct Reveal<W> {
    /// The query, if that is now known.
    pub(super) answer: Option<i64>,
    pub(super) state: State,
    pub(super) weight: W,
}

pub(super) enum Knowledge<W> {
    /// An unknown of which only one query is wanted, and so can be revealed all at once.
    Whole(Whole<W>),
    /// A roll, and the question being put to it.
    Roll(Box<PartialRoll<W>>, Option<Tracker>),
}

/// Its states after [`UNTOUCHED`] are its outcomes.
pub(super) struct Whole<W> {
    query: QueryId,
    die: Arc<Die<W>>,
    /// Whether its query can be read again after it is told. A number's can't.
    rereadable: bool,
    asked: QueryId,
    recurs: bool,
}

impl<W: Weight> Knowledge<W> {
    /// The quickest knowledge for the `unknown` with this `index`. A roll would be revealed in `order`.
    pub(super) fn new(
        machine: &mut Machine<Exact<W>>,
        symbolic: &mut SymbolicFrame<W>,
        live: &LiveQueries,
        (index, unknown, order): (u8, &Unknown<W>, Order),
    ) -> Result<Self, Diagnostic> {
        let whole = |query, die, rereadable| {
            Self::Whole(Whole { query, die, rereadable, asked: query, recurs: false })
        };
        let (hiding, sorted) = (&mut symbolic.frame.hiding, symbolic.call.library.settings.order);
        let (handful, pool) = match unknown {
            Unknown::Number(die) => {
                return Ok(whole(hiding.query(index, Statistic::Total), die.clone(), false));
            }
            Unknown::Roll { handful, pool } => (handful, pool),
        };
        if let (Some(pool), Some(query)) = (pool, live.only_query(index, hiding)) {
            match read(machine, pool, &hiding.queries[query as usize].statistic, sorted) {
                Ok(die) => return Ok(whole(query, die, true)),
                Err(fault) if fault.is_stop() => {
                    return Err(fault);
                }
                // The rolls that overflow may be ones that are never read.
                Err(_) => {}
            }
        }
        Ok(Self::Roll(Box::new(PartialRoll::new(handful, sorted, order)?), None))
    }

    /// Gets ready for `query` to be asked, given those of this unknown that lie `ahead`.
    pub(super) fn prepare(&mut self, query: QueryId, ahead: &[LiveQuery], hiding: &Hiding) {
        match self {
            Self::Whole(whole) => {
                whole.asked = query;
                whole.recurs =
                    whole.rereadable && ahead.iter().any(|live| live.query == query && live.later);
            }
            Self::Roll(roll, tracker) => {
                *tracker = Some(Tracker::new(query, ahead, |query| roll.fold(query, hiding)))
            }
        }
    }

    /// The state with only what can still matter, unless the query being asked is lost by now.
    pub(super) fn admit(&mut self, state: State) -> Option<State> {
        match self {
            Self::Whole(whole) => (state != SETTLED && whole.asked == whole.query).then_some(state),
            Self::Roll(roll, tracker) => roll.admit(state, tracker.as_mut()?),
        }
    }

    /// Adds the ways that asking can go from `state`.
    pub(super) fn steps(
        &mut self,
        state: State,
        meter: &Meter,
        steps: &mut Vec<Reveal<W>>,
    ) -> Result<(), DiceError> {
        let whole = match self {
            Self::Whole(whole) => whole,
            Self::Roll(roll, tracker) => {
                return tracker
                    .iter_mut()
                    .try_for_each(|tracker| roll.steps(state, tracker, meter, steps));
            }
        };
        let step = |state, value, weight| Reveal {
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
        if let Self::Roll(roll, _) = self { roll.place(state) } else { 0 }
    }

    /// The factor for never revealing any more.
    pub(super) fn settle(&self, state: State) -> W {
        match self {
            Self::Whole(whole) if state == UNTOUCHED => W::settle(1, whole.die.total()),
            Self::Roll(roll, _) if state != SETTLED => roll.settle(state),
            _ => W::of(1),
        }
    }

    /// Roughly how many machine words it takes up.
    pub(super) fn words(&self) -> usize {
        if let Self::Roll(roll, _) = self { roll.words() } else { 0 }
    }
}

/// The die of a statistic, as the same operator on the pool itself gives it.
fn read<W: Weight>(
    machine: &mut Machine<Exact<W>>,
    pool: &Known<W>,
    statistic: &Statistic,
    order: Order,
) -> Result<Arc<Die<W>>, Diagnostic> {
    let pool = pool.clone();
    let die = machine.make(match statistic {
        Statistic::Total => Making::total(pool),
        Statistic::Count(scoring) => Making::Count(pool, scoring.clone()),
        Statistic::Position(position) => {
            Making::Pick { pool, positions: Arc::new(vec![*position]), order }
        }
        Statistic::Positions(positions) => {
            Making::Pick { pool, positions: positions.clone(), order }
        }
        Statistic::Pattern(pattern) => Making::Find(pool, *pattern),
    })?;
    machine.outcomes(&die)
}
