//! Remembered calls.
//!
//! A result that the function depth didn't cut short holds wherever there is as much room below.
//! One that it did holds only at the same depth.

use std::sync::Arc;

use indexmap::IndexSet;
use oddsmith_solve::Interner;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Call, Returned, Slot};
use crate::ops::{Kind, Sequence, Value};
use crate::syntax::FunctionId;

/// Everything is forgotten when it takes up this many words.
const MOST_WORDS: usize = 32 << 20;

/// A function's runs get so many chances to be met again, and so many more each time that one is.
const FIRST_CHANCES: u64 = 4096;
const CHANCES_FOR_A_MATCH: u64 = 8;

#[derive(Default)]
pub(super) struct Memo {
    /// Each call that has been made: its library's number, its function and its inputs.
    calls: Interner<(u64, FunctionId), Slot>,
    results: Vec<Remembered>,
    words: usize,
    /// How often everything has been forgotten.
    era: u64,
    /// The dice that are counted in `words`, as many entries may share them.
    counted: FxHashSet<usize>,
    /// The long sequences among the inputs. Each address is kept in use, so that it stays theirs.
    long: IndexSet<Sequence, FxBuildHasher>,
    long_by_address: FxHashMap<usize, (u32, Sequence)>,
    /// For each function, how many of its runs were looked up and how many found.
    lookups: FxHashMap<FunctionId, (u64, u64)>,
    expansions: FxHashMap<FunctionId, u32>,
}

/// A call's place in the memo, until everything is forgotten.
#[derive(Clone, Copy)]
pub(super) struct Ticket {
    era: u64,
    index: usize,
}

#[derive(Default)]
struct Remembered {
    /// The result, and how many calls it opened within itself.
    whole: Option<(Returned, u32)>,
    /// Results that were cut short, by the number of calls that were open.
    cut: Vec<(u32, Returned)>,
}

impl Memo {
    pub(super) fn find(&mut self, call: Call) -> Ticket {
        if self.words > MOST_WORDS {
            *self = Self { era: self.era + 1, ..Self::default() };
        }
        let key = (call.library.number, call.function);
        let (index, is_new) = if call.inputs.iter().any(|input| long(input).is_some()) {
            let inputs = Vec::from_iter(call.inputs.iter().map(|input| self.shortened(input)));
            self.calls.intern(key, inputs.iter())
        } else {
            self.calls.intern(key, call.inputs.iter())
        };
        self.results.extend(is_new.then(Remembered::default));
        Ticket { era: self.era, index: index as usize }
    }

    /// A long sequence is known by a number, so that passing it again doesn't read it again.
    fn shortened(&mut self, input: &Slot) -> Slot {
        let Some(members) = long(input) else { return input.clone() };
        let (number, _) =
            self.long_by_address.entry(Arc::as_ptr(members).addr()).or_insert_with(|| {
                self.words += members.len();
                (self.long.insert_full(members.clone()).0 as u32, members.clone())
            });
        Slot::Symbol(Kind::Sequence, *number)
    }

    /// The call's result, and the most calls that working it out again would open.
    pub(super) fn recall(&self, ticket: Ticket, call: Call) -> Option<(Returned, u32)> {
        let (entry, depth) = (&self.results[ticket.index], call.library.settings.function_depth);
        match &entry.whole {
            Some((result, height)) if call.open + height <= depth => {
                Some((result.clone(), call.open + height))
            }
            _ => {
                Some((entry.cut.iter().rfind(|(open, _)| *open == call.open)?.1.clone(), u32::MAX))
            }
        }
    }

    pub(super) fn remember(&mut self, ticket: Ticket, call: Call, result: Returned, deepest: u32) {
        if ticket.era != self.era {
            return;
        }
        let values = call
            .inputs
            .iter()
            .filter(|it| long(it).is_none())
            .filter_map(Slot::value)
            .chain(&result.result);
        let held: usize = values.map(|value| self.new_words(value)).sum();
        self.words += 16 + 2 * call.inputs.len() + held;
        if deepest <= call.library.settings.function_depth {
            self.results[ticket.index].whole = Some((result, deepest - call.open));
        } else {
            self.results[ticket.index].cut.push((call.open, result));
        }
    }

    /// Counts a call that expands, and says if it is one of the first few of its function.
    pub(super) fn is_among_first(&mut self, call: Call) -> bool {
        const FEW: u32 = 2;
        let count = self.expansions.entry(call.function).or_default();
        *count = count.saturating_add(1);
        *count <= FEW
    }

    /// Whether remembering the single runs of a function has paid so far.
    pub(super) fn shares_runs(&self, function: FunctionId) -> bool {
        let (all, found) = self.lookups.get(&function).unwrap_or(&(0, 0));
        *all < FIRST_CHANCES + CHANCES_FOR_A_MATCH * found
    }

    pub(super) fn count_run(&mut self, function: FunctionId, found: bool) {
        let (all, matches) = self.lookups.entry(function).or_default();
        (*all, *matches) = (*all + 1, *matches + u64::from(found));
    }

    fn new_words(&mut self, value: &Value) -> usize {
        match value {
            Value::Sequence(members) => 8 + members.len(),
            Value::Dice(pool) if self.counted.insert(pool.address()) => 32 + pool.form().words(),
            Value::Number(_) | Value::Dice(_) => 0,
        }
    }
}

#[inline]
fn long(input: &Slot) -> Option<&Sequence> {
    const SHORTEST: usize = 256;
    match input {
        Slot::Value(Value::Sequence(members)) if members.len() >= SHORTEST => Some(members),
        _ => None,
    }
}
