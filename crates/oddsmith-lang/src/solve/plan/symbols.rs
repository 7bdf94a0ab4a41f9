//! What stands in for a roll that is not yet known, and the queries that can be asked of one.

use std::ops::Index;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::ops::{Kind, Statistic};
use crate::vm::Slot;

/// The number that [`Symbols`] knows a query by.
pub(super) type QueryId = u32;

/// A number to be read from an unknown, which is the index of one of the question's rolls.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Query {
    pub(super) unknown: u8,
    pub(super) statistic: Statistic,
    /// Any larger answer may be given as this.
    pub(super) cap: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Symbol {
    Roll(HiddenRoll),
    /// The answer to a query, plus a number that has been added to it.
    Pending(QueryId, i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct HiddenRoll {
    pub(super) unknown: u8,
    pub(super) size: u32,
    pub(super) reversed: bool,
    /// Its total, once that has been told.
    pub(super) total: Option<i64>,
}

/// The symbols of one plan, and all that it has wanted to know of them.
#[derive(Debug, Default)]
pub(super) struct Symbols {
    symbols: IndexSet<Symbol, FxBuildHasher>,
    queries: IndexSet<Query, FxBuildHasher>,
}

impl Symbols {
    pub(super) fn slot(&mut self, symbol: Symbol) -> Slot {
        let kind = if let Symbol::Roll(_) = symbol { Kind::Sequence } else { Kind::Number };
        Slot::Symbol(kind, self.symbols.insert_full(symbol).0 as u32)
    }

    #[inline]
    pub(super) fn get(&self, slot: &Slot) -> Option<Symbol> {
        if let Slot::Symbol(_, number) = *slot { Some(self.symbols[number as usize]) } else { None }
    }

    pub(super) fn query(&mut self, query: Query) -> QueryId {
        self.queries.insert_full(query).0 as QueryId
    }

    pub(super) fn total(&mut self, unknown: u8) -> QueryId {
        self.query(Query { unknown, statistic: Statistic::Total, cap: i64::MAX })
    }

    pub(super) fn unknown(&self, symbol: Symbol) -> u8 {
        match symbol {
            Symbol::Roll(roll) => roll.unknown,
            Symbol::Pending(query, _) => self[query].unknown,
        }
    }

    /// Puts in a slot what a `symbol` becomes, once `query` is known to be `answer`.
    #[inline(always)]
    pub(super) fn tell(&mut self, slot: &mut Slot, symbol: u32, query: QueryId, answer: i64) {
        match self.symbols[symbol as usize] {
            Symbol::Pending(it, added) if it == query => slot.set(answer + i64::from(added)),
            Symbol::Pending(..) => *slot = Slot::Symbol(Kind::Number, symbol),
            Symbol::Roll(roll) => {
                *slot = match self[query] {
                    Query { unknown, statistic: Statistic::Total, .. }
                        if unknown == roll.unknown =>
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
        &self.queries[query as usize]
    }
}
