//! Revealing a roll inwards from both ends, for a function that pairs off its dice.
//!
//! A sweep would have to remember one half of such a roll until the other showed. But the dice that
//! lie between two known faces are a plain roll of the faces between those, so each end needs only
//! the face that it has got to.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use oddsmith_dice::{DiceError, Die, Handful, Meter, Order, Weight, sum_of};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Reveal, State};
use crate::ops::Statistic;
use crate::solve::plan::symbols::{QueryId, Symbols};

pub(in crate::solve::plan) struct BothEnds<W> {
    handful: Handful<W>,
    sorted: Order,
    die: Arc<Die<W>>,
    states: IndexSet<Ends, FxBuildHasher>,
    /// The weight of each number of hidden dice, from the fewest, that can show the next face.
    deals: FxHashMap<(Hidden, Order), Vec<W>>,
    dealt_words: usize,
    /// The die that is asked for, unless the query is of another kind, and the answer on each face.
    asked: Option<(Order, u32)>,
    answers: Vec<i64>,
}

/// The highest end, then the lowest.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(in crate::solve::plan) struct Ends([End; 2]);

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct End {
    /// How many faces and dice are revealed.
    faces: u32,
    dice: u32,
    /// How far in the last die that was read lies. It and those revealed after it show the last face.
    depth: u32,
}

/// So many dice, on some of the die's faces.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Hidden {
    dice: u32,
    faces: Range<usize>,
}

impl Ends {
    /// Moves on to the die at some `depth` from one `end` of so many `dice`, unless either end has
    /// passed it by.
    pub(in crate::solve::plan) fn reading(
        mut self,
        end: Order,
        depth: u32,
        dice: u32,
    ) -> Option<Self> {
        let before = std::mem::replace(&mut self.0[end as usize].depth, depth);
        (before <= depth && self.0[0].depth + self.0[1].depth < dice).then_some(self)
    }
}

impl<W: Weight> BothEnds<W> {
    /// There is none unless the dice are alike. The function sees them `sorted` one way.
    pub(in crate::solve::plan) fn new(handful: &Handful<W>, sorted: Order) -> Option<Self> {
        let settled = Ends([End { depth: u32::MAX, ..End::default() }; 2]);
        Some(Self {
            handful: handful.clone(),
            sorted,
            die: handful.alike()?.clone(),
            states: [settled, Ends::default()].into_iter().collect(),
            deals: FxHashMap::default(),
            dealt_words: 0,
            asked: None,
            answers: Vec::new(),
        })
    }

    /// How far from one `end` the die lies that a query reads, if it reads just one.
    pub(in crate::solve::plan) fn depth(
        &self,
        query: QueryId,
        end: Order,
        symbols: &Symbols,
    ) -> Option<u32> {
        let (Statistic::Position(position), None) =
            (&symbols[query].statistic, symbols[query].scan)
        else {
            return None;
        };
        self.handful.positions(&[*position], self.sorted, end).reach().checked_sub(1)
    }

    pub(super) fn prepare(&mut self, query: QueryId, end: Option<Order>, symbols: &Symbols) {
        self.asked = end.and_then(|end| Some((end, self.depth(query, end, symbols)?)));
        let seen = |face: &i64| symbols.values(query).map_or(*face, |it| it[*face as usize - 1]);
        self.answers = self.die.values().iter().map(seen).collect();
    }

    pub(super) fn admit(&mut self, state: State) -> Option<State> {
        let (end, depth) = self.asked?;
        let ends = self.states[state as usize].reading(end, depth, self.handful.dice())?;
        Some(self.states.insert_full(ends).0 as State)
    }

    /// Answers the query if `state` can, or else reveals the next face at the end that is read.
    pub(super) fn steps(
        &mut self,
        state: State,
        meter: &Meter,
        steps: &mut Vec<Reveal<W>>,
    ) -> Result<(), DiceError> {
        let (before, (end, _)) =
            (self.states[state as usize], self.asked.expect("it was admitted"));
        if let answer @ Some(_) = self.answer(before, end) {
            steps.push(Reveal { answer, state, gain: 0, weight: W::of(1) });
            return Ok(());
        }
        let key = (self.hidden(before), end);
        if let Entry::Vacant(vacant) = self.deals.entry(key.clone()) {
            let weights = vacant.insert(key.0.deal(&self.die, end, meter)?);
            self.dealt_words += weights.iter().map(W::words).sum::<usize>();
        }
        let weights = &self.deals[&key];
        for (count, weight) in (key.0.dice + 1 - weights.len() as u32..).zip(weights) {
            let mut after = before;
            after.0[end as usize].faces += 1;
            after.0[end as usize].dice += count;
            let (answer, state) =
                (self.answer(after, end), self.states.insert_full(after).0 as State);
            steps.push(Reveal { answer, state, gain: 0, weight: weight.clone() });
        }
        Ok(meter.spend(8 * weights.len())?)
    }

    /// What the die shows that is being read from one `end`, if either has revealed it.
    fn answer(&self, ends @ Ends([high, low]): Ends, end: Order) -> Option<i64> {
        let (dice, faces) = (self.handful.dice(), self.hidden(ends).faces);
        let rank = if end == Order::HighestFirst { high.depth } else { dice - 1 - low.depth };
        if rank < high.dice {
            return Some(self.answers[faces.end]);
        }
        (rank >= dice - low.dice).then(|| self.answers[faces.start - 1])
    }

    fn hidden(&self, Ends([high, low]): Ends) -> Hidden {
        let faces = low.faces as usize..self.die.values().len() - high.faces as usize;
        Hidden { dice: self.handful.dice() - high.dice - low.dice, faces }
    }

    pub(super) fn place(&self, state: State) -> u32 {
        let Ends([high, low]) = self.states[state as usize];
        high.faces + low.faces
    }

    pub(super) fn settle(&self, state: State) -> W {
        let Hidden { dice, faces } = self.hidden(self.states[state as usize]);
        W::settle(dice, &sum_of(&self.die.weights()[faces]))
    }

    pub(super) fn words(&self) -> usize {
        5 * self.states.len() + self.dealt_words
    }
}

impl Hidden {
    /// The weights for the face at one `end`.
    fn deal<W: Weight>(
        &self,
        die: &Die<W>,
        end: Order,
        meter: &Meter,
    ) -> Result<Vec<W>, DiceError> {
        meter.spend(self.faces.len())?;
        match (&die.weights()[self.faces.clone()], end) {
            ([], _) => unreachable!("the last face takes all the dice"),
            ([last], _) => Ok(vec![W::settle(self.dice, last)]),
            ([rest @ .., next], Order::HighestFirst) | ([next, rest @ ..], Order::LowestFirst) => {
                W::binomial(self.dice, next, &sum_of(rest), meter)
            }
        }
    }
}
