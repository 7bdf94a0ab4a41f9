//! What is known of one roll, and how revealing more of it answers a query.

mod both_ends;
mod fold;
mod note;
mod partial_roll;
mod tracker;

use std::sync::Arc;

use oddsmith_dice::{DiceError, Die, Meter, Order, Weight};

pub(super) use self::both_ends::{BothEnds, Ends};
pub(super) use self::partial_roll::PartialRoll;
use self::tracker::Tracker;
use super::Unknown;
use super::live_queries::{LiveQueries, LiveQuery};
use super::symbolic_frame::SymbolicFrame;
use super::symbols::{QueryId, Symbols};
use crate::diagnostic::Result;
use crate::ops::DiceOp;
use crate::solve::Distribution;
use crate::vm::Machine;

/// The number of a state of knowledge about one unknown.
pub(super) type State = u32;
/// Nothing more can be asked, and every die is accounted for.
pub(super) const SETTLED: State = 0;
/// Nothing is revealed.
pub(super) const UNTOUCHED: State = 1;

/// A sum that is wanted later, such as a roll's total. While another query is asked it is only added
/// to, so states that differ in nothing else share their steps.
pub(super) type Tally = i32;

/// One way that a step of revealing can go.
pub(super) struct Reveal<W> {
    /// The answer, if that is now known.
    pub(super) answer: Option<i64>,
    pub(super) state: State,
    pub(super) gain: Tally,
    pub(super) weight: W,
}

pub(super) enum Knowledge<W> {
    /// An unknown with only one query, which can be revealed all at once.
    Whole(Whole<W>),
    /// A roll, and the query being put to it.
    Roll(Box<PartialRoll<W>>, Option<Tracker>),
    /// A roll whose single dice are read inwards from both ends.
    BothEnds(Box<BothEnds<W>>),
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
        machine: &mut Machine,
        symbolic: &mut SymbolicFrame,
        live: &LiveQueries,
        (index, unknown, order): (u8, &Unknown<W>, Order),
    ) -> Result<Self> {
        let whole = |query, die, rereadable| {
            Self::Whole(Whole { query, die, rereadable, asked: query, recurs: false })
        };
        let (sorted, symbols) = (symbolic.order(), &mut symbolic.symbols);
        let (handful, pool) = match unknown {
            Unknown::Number(die) => {
                return Ok(whole(symbols.outcome(index), die.clone(), false));
            }
            Unknown::Roll { handful, pool, .. } => (handful, pool),
        };
        if let (Some(pool), Some(query)) = (pool, live.only_query(index, symbols))
            && symbols.values(query).is_none()
        {
            let cx = &mut machine.cx;
            let read =
                cx.make(DiceOp::Read(pool.clone(), symbols[query].statistic.clone(), sorted));
            match read.and_then(|die| Ok(Distribution::of(&die).total(&cx.meter)?.clone())) {
                Ok(die) => return Ok(whole(query, die, true)),
                Err(fault) if fault.is_stop() => return Err(fault),
                // The rolls that overflow may be ones that are never read.
                Err(_) => {}
            }
        }
        if live.is_read_inwards(index, symbols)
            && let Some(ends) = BothEnds::new(handful, sorted)
        {
            return Ok(Self::BothEnds(ends.into()));
        }
        Ok(Self::Roll(Box::new(PartialRoll::new(handful, sorted, order)?), None))
    }

    /// Gets ready for `query` to be asked, given those of this unknown that lie `ahead`, and the `end`
    /// that it reads from if the roll is read inwards.
    pub(super) fn prepare(
        &mut self,
        query: QueryId,
        end: Option<Order>,
        ahead: &[LiveQuery],
        symbols: &Symbols,
    ) {
        match self {
            Self::Whole(whole) => {
                whole.asked = query;
                whole.recurs =
                    whole.rereadable && ahead.iter().any(|live| live.query == query && live.later);
            }
            Self::Roll(roll, tracker) => {
                *tracker = Some(roll.track(query, ahead, symbols));
            }
            Self::BothEnds(ends) => ends.prepare(query, end, symbols),
        }
    }

    /// The state with only what can still matter, and its tally apart from that. There is none if the
    /// query being asked is lost by now.
    #[inline]
    pub(super) fn admit(&mut self, state: State) -> Option<(State, Tally)> {
        match self {
            Self::Whole(whole) => {
                (state != SETTLED && whole.asked == whole.query).then_some((state, 0))
            }
            Self::Roll(roll, tracker) => roll.admit(state, tracker.as_mut()?),
            Self::BothEnds(ends) => Some((ends.admit(state)?, 0)),
        }
    }

    /// The whole state again, once the query has its answer.
    #[inline]
    pub(super) fn with_tally(&mut self, state: State, tally: Tally) -> State {
        match self {
            Self::Roll(roll, Some(tracker)) if tally != 0 => roll.with_tally(state, tally, tracker),
            _ => state,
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
            Self::BothEnds(ends) => return ends.steps(state, meter, steps),
            Self::Roll(roll, tracker) => {
                return tracker
                    .iter_mut()
                    .try_for_each(|tracker| roll.steps(state, tracker, meter, steps));
            }
        };
        let step = |state, value, weight| Reveal {
            answer: Some(value),
            state: if whole.recurs { state } else { SETTLED },
            gain: 0,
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
        match self {
            Self::Whole(_) => 0,
            Self::Roll(roll, _) => roll.place(state),
            Self::BothEnds(ends) => ends.place(state),
        }
    }

    /// The factor for never revealing any more.
    pub(super) fn settle(&self, state: State) -> W {
        match self {
            Self::Whole(whole) if state == UNTOUCHED => W::settle(1, whole.die.total()),
            Self::Roll(roll, _) if state != SETTLED => roll.settle(state),
            Self::BothEnds(ends) if state != SETTLED => ends.settle(state),
            _ => W::of(1),
        }
    }

    /// Roughly how many machine words it takes up.
    pub(super) fn words(&self) -> usize {
        match self {
            Self::Whole(_) => 0,
            Self::Roll(roll, _) => roll.words(),
            Self::BothEnds(ends) => ends.words(),
        }
    }
}
