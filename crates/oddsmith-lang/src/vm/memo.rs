//! Remembered calls.
//!
//! A result that the function depth didn't cut short holds wherever there is as much room below.
//! One that it did holds only at the same depth.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Call, Slot};
use crate::ops::Value;
use crate::syntax::FunctionId;

/// Everything is forgotten when it takes up this many words.
const MOST_WORDS: usize = 32 << 20;

/// A function's runs get so many chances to be met again, and so many more each time that one is.
const FIRST_CHANCES: u64 = 4096;
const CHANCES_FOR_A_MATCH: u64 = 8;

#[derive(Default)]
pub(super) struct Memo {
    /// Indices into `entries`.
    table: HashTable<u32>,
    entries: Vec<Remembered>,
    /// The inputs of each entry in turn.
    inputs: Vec<Slot>,
    words: usize,
    /// The dice that are counted in `words`, as many entries may share them.
    counted: FxHashSet<usize>,
    /// For each function, how many of its runs were looked up and how many found.
    lookups: Vec<(u64, u64)>,
}

struct Remembered {
    hash: u64,
    library: u64,
    function: FunctionId,
    first_input: usize,
    /// The result, and how many calls it opened within itself.
    whole: Option<(Option<Value>, u32)>,
    /// Results that were cut short, by the number of calls that were open.
    cut: Vec<(u32, Option<Value>)>,
}

impl Memo {
    pub(super) fn hash(&self, call: Call) -> u64 {
        FxBuildHasher.hash_one((call.library.number, call.function, call.inputs))
    }

    fn find(&self, hash: u64, call: Call) -> Option<usize> {
        let is_it = |index: &u32| {
            let entry = &self.entries[*index as usize];
            (entry.hash, entry.library, entry.function)
                == (hash, call.library.number, call.function)
                && self.inputs[entry.first_input..].starts_with(call.inputs)
        };
        self.table.find(hash, is_it).map(|index| *index as usize)
    }

    /// The call's result, and the most calls that working it out again would open.
    pub(super) fn recall(&self, hash: u64, call: Call) -> Option<(Option<Value>, u32)> {
        let entry = &self.entries[self.find(hash, call)?];
        match &entry.whole {
            Some((result, height))
                if call.open + height <= call.library.settings.function_depth =>
            {
                Some((result.clone(), call.open + height))
            }
            _ => entry
                .cut
                .iter()
                .rfind(|(open, _)| *open == call.open)
                .map(|(_, result)| (result.clone(), u32::MAX)),
        }
    }

    pub(super) fn remember(&mut self, hash: u64, call: Call, result: Option<Value>, deepest: u32) {
        if self.words > MOST_WORDS {
            *self = Self::default();
        }
        let values = call.inputs.iter().filter_map(Slot::value).chain(&result);
        self.words +=
            16 + 2 * call.inputs.len() + values.map(|it| self.new_words(it)).sum::<usize>();
        let index = self.find(hash, call).unwrap_or_else(|| {
            let (library, function, first_input) =
                (call.library.number, call.function, self.inputs.len());
            self.inputs.extend_from_slice(call.inputs);
            self.entries.push(Remembered {
                hash,
                library,
                function,
                first_input,
                whole: None,
                cut: Vec::new(),
            });
            let index = self.entries.len() - 1;
            self.table
                .insert_unique(hash, index as u32, |index| self.entries[*index as usize].hash);
            index
        });
        if deepest <= call.library.settings.function_depth {
            self.entries[index].whole = Some((result, deepest - call.open));
        } else {
            self.entries[index].cut.push((call.open, result));
        }
    }

    /// Whether remembering the single runs of a function has paid so far.
    pub(super) fn shares_runs(&self, function: FunctionId) -> bool {
        self.lookups
            .get(function.0)
            .is_none_or(|(all, found)| *all < FIRST_CHANCES + CHANCES_FOR_A_MATCH * found)
    }

    pub(super) fn count_run(&mut self, function: FunctionId, found: bool) {
        if self.lookups.len() <= function.0 {
            self.lookups.resize(function.0 + 1, (0, 0));
        }
        let (all, matches) = &mut self.lookups[function.0];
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
