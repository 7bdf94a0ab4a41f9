//! What stands in for a roll that is not yet known, and the queries that can be asked of one.

use std::ops::Index;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use oddsmith_dice::{DiceError, Pattern, Weight};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Unknown;
use super::sets::Sets;
use crate::ir::Register;
use crate::ops::{Kind, Statistic};
use crate::outcome::{Codebook, Field};
use crate::solve::codes::Ranking;
use crate::solve::situation::Snapshot;
use crate::vm::Slot;

/// The number that [`Symbols`] knows a query by.
pub(super) type QueryId = u32;

/// A number to be read from an unknown, which is the index of one of the question's rolls.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Query {
    pub(super) unknown: u8,
    /// The field that it reads, if the faces are records.
    pub(super) field: Option<Field>,
    pub(super) statistic: Statistic,
    /// Any larger answer may be given as this.
    pub(super) cap: i64,
    /// If that is only the first query of a whole loop: the number of its scan.
    pub(super) scan: Option<u32>,
}

/// A whole loop over a roll, as an automaton that starts in state 0.
#[derive(Default)]
pub(super) struct Scan {
    /// Each is a situation in the loop, with the query that it waits for unless it is about to leave.
    pub(super) states: Vec<(Snapshot, Option<QueryId>)>,
    /// The state that follows a state and an answer.
    pub(super) next: FxHashMap<(u32, i64), u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Symbol {
    Roll(HiddenRoll),
    /// The answer to a query, plus a number that has been added to it.
    Pending(QueryId, i32),
    /// What a register holds that the loop of a scan doesn't read.
    Aside(Register, Kind),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct HiddenRoll {
    pub(super) unknown: u8,
    pub(super) field: Option<Field>,
    pub(super) size: u32,
    pub(super) reversed: bool,
    /// Its total, once that has been told.
    pub(super) total: Option<i64>,
}

/// The symbols of one plan, and all that it has wanted to know of them.
pub(super) struct Symbols {
    symbols: IndexSet<Symbol, FxBuildHasher>,
    /// Each with the value that it sees on each face, if its unknown's faces are ranks.
    queries: IndexMap<Query, Option<Vec<i64>>, FxBuildHasher>,
    /// For each such unknown, its faces and how many dice it keeps.
    rankings: Vec<Option<(Ranking, u32)>>,
    scans: Vec<Rc<Scan>>,
    pub(super) codebook: Codebook,
}

impl Symbols {
    pub(super) fn new<W: Weight>(unknowns: &[Unknown<W>], codebook: &Codebook) -> Self {
        let ranking = |unknown: &Unknown<W>| match unknown {
            Unknown::Roll { ranking, handful, .. } => ranking.clone().zip(Some(handful.size())),
            Unknown::Number(_) => None,
        };
        let (symbols, queries, scans) = Default::default();
        Self {
            symbols,
            queries,
            scans,
            rankings: unknowns.iter().map(ranking).collect(),
            codebook: codebook.clone(),
        }
    }

    pub(super) fn slot(&mut self, symbol: Symbol) -> Slot {
        let kind = match symbol {
            Symbol::Roll(_) => Kind::Sequence,
            Symbol::Pending(..) => Kind::Number,
            Symbol::Aside(_, kind) => kind,
        };
        Slot::Symbol(kind, self.symbols.insert_full(symbol).0 as u32)
    }

    #[inline]
    pub(super) fn get(&self, slot: &Slot) -> Option<Symbol> {
        if let Slot::Symbol(_, number) = *slot { Some(self.symbols[number as usize]) } else { None }
    }

    /// Its number, unless it takes the codebook or may be a mistake. Those are left to enumeration.
    pub(super) fn query(&mut self, query: Query) -> Option<QueryId> {
        if let Some(known) = self.queries.get_index_of(&query) {
            return Some(known as QueryId);
        }
        let Query { unknown, field, ref statistic, .. } = query;
        let values = match &self.rankings[usize::from(unknown)] {
            Some((ranking, size)) => {
                let values = self.values_of(ranking, field)?;
                let is_foldable = match statistic {
                    Statistic::Pattern(Pattern::Contains(_)) => false,
                    Statistic::Pattern(pattern) => Sets::new(*pattern, &values, *size).is_some(),
                    _ => true,
                };
                Some(is_foldable.then_some(values)?)
            }
            None => field.map_or(Some(None), |_| None)?,
        };
        let is_plain = statistic.is_plain(&self.codebook, values.as_deref().unwrap_or_default());
        is_plain.then(|| self.queries.insert_full(query, values).0 as QueryId)
    }

    /// Whether every face of an unknown has this field.
    pub(super) fn has_field(&self, unknown: u8, field: Field) -> bool {
        let ranking = self.rankings[usize::from(unknown)].as_ref();
        ranking.is_some_and(|(ranking, _)| self.values_of(ranking, Some(field)).is_some())
    }

    fn values_of(&self, ranking: &Ranking, field: Option<Field>) -> Option<Vec<i64>> {
        let value =
            |&face: &i64| field.map_or(Some(face), |it| self.codebook.single_field(face, it).ok());
        ranking.faces().iter().map(value).collect()
    }

    /// The one query of an unknown that is a number.
    pub(super) fn outcome(&mut self, unknown: u8) -> QueryId {
        let query =
            Query { unknown, field: None, statistic: Statistic::Total, cap: i64::MAX, scan: None };
        self.queries.insert_full(query, None).0 as QueryId
    }

    /// The query for a whole `scan`, which asks this one `first`.
    pub(super) fn scan(&mut self, first: QueryId, scan: Scan) -> QueryId {
        let query = Query { scan: Some(self.scans.len() as u32), ..self[first].clone() };
        self.scans.push(scan.into());
        self.queries.insert_full(query, None).0 as QueryId
    }

    #[inline]
    pub(super) fn scan_of(&self, query: QueryId) -> Option<&Rc<Scan>> {
        if self.scans.is_empty() { None } else { Some(&self.scans[self[query].scan? as usize]) }
    }

    /// What a query sees on the face with each rank, from 1.
    pub(super) fn values(&self, query: QueryId) -> Option<&[i64]> {
        self.queries[query as usize].as_deref()
    }

    /// The answer to a query for a real `roll`. If it is a scan, adds those that it `asks` in turn.
    pub(super) fn answer(
        &self,
        query: QueryId,
        roll: &[i64],
        asks: &mut Vec<QueryId>,
    ) -> Result<i64, DiceError> {
        if let Some(scan) = self.scan_of(query) {
            let mut state = 0;
            while let (_, Some(query)) = scan.states[state as usize] {
                state = scan.next[&(state, self.answer(query, roll, asks)?.min(self[query].cap))];
                asks.push(query);
            }
            return Ok(state.into());
        }
        let Some(values) = self.values(query) else { return self[query].statistic.of(roll) };
        self[query]
            .statistic
            .of(&Vec::from_iter(roll.iter().map(|rank| values[*rank as usize - 1])))
    }

    pub(super) fn unknown(&self, symbol: Symbol) -> Option<u8> {
        match symbol {
            Symbol::Roll(roll) => Some(roll.unknown),
            Symbol::Pending(query, _) => Some(self[query].unknown),
            Symbol::Aside(..) => None,
        }
    }

    /// Puts in a slot what a `symbol` becomes, once `query` is known to be `answer`.
    #[inline(always)]
    pub(super) fn tell(&mut self, slot: &mut Slot, symbol: u32, query: QueryId, answer: i64) {
        match self.symbols[symbol as usize] {
            Symbol::Pending(it, added) if it == query => slot.set(answer + i64::from(added)),
            Symbol::Pending(..) => *slot = Slot::Symbol(Kind::Number, symbol),
            Symbol::Aside(_, kind) => *slot = Slot::Symbol(kind, symbol),
            Symbol::Roll(roll) => {
                *slot = match self[query] {
                    Query { unknown, field, statistic: Statistic::Total, scan: None, .. }
                        if (unknown, field) == (roll.unknown, roll.field) =>
                    {
                        self.slot(Symbol::Roll(HiddenRoll { total: Some(answer), ..roll }))
                    }
                    _ => Slot::Symbol(Kind::Sequence, symbol),
                }
            }
        }
    }

    /// Roughly how many machine words it takes up.
    pub(super) fn words(&self) -> usize {
        5 * self.symbols.len() + 8 * self.queries.len()
    }
}

impl Index<QueryId> for Symbols {
    type Output = Query;

    fn index(&self, query: QueryId) -> &Query {
        self.queries.get_index(query as usize).expect("it was numbered here").0
    }
}
