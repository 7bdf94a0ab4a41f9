//! Remembered calls.
//!
//! A result that the function depth didn't cut short holds wherever there is as much room below.
//! One that it did holds only at the same depth.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Call;
use crate::making::Outlined;
use crate::syntax::FunctionId;
use crate::value::Value;

/// Everything is forgotten when it takes up this many words.
const MOST_WORDS: usize = 32 << 20;

pub(super) struct Memo<P> {
    /// Indices into `entries`.
    table: HashTable<u32>,
    entries: Vec<Entry<P>>,
    words: usize,
}

struct Entry<P> {
    hash: u64,
    library: u64,
    function: FunctionId,
    inputs: Box<[Value<P>]>,
    /// The result, and how many calls it opened within itself.
    whole: Option<(Option<Value<P>>, u32)>,
    /// Results that were cut short, by the number of calls that were open.
    cut: Vec<(u32, Option<Value<P>>)>,
}

impl<P> Default for Memo<P> {
    fn default() -> Self {
        Self { table: HashTable::new(), entries: Vec::new(), words: 0 }
    }
}

impl<P: Outlined> Memo<P> {
    pub(super) fn hash(&self, call: Call<P>) -> u64 {
        FxBuildHasher.hash_one((call.library.number, call.function, call.inputs))
    }

    fn find(&self, hash: u64, call: Call<P>) -> Option<usize> {
        let is_it = |index: &u32| {
            let entry = &self.entries[*index as usize];
            (entry.library, entry.function, &*entry.inputs)
                == (call.library.number, call.function, call.inputs)
        };
        self.table.find(hash, is_it).map(|index| *index as usize)
    }

    /// The call's result, and the most calls that working it out again would open.
    pub(super) fn recall(&self, hash: u64, call: Call<P>) -> Option<(&Option<Value<P>>, u32)> {
        let entry = &self.entries[self.find(hash, call)?];
        match &entry.whole {
            Some((result, height))
                if call.open + height <= call.library.settings.function_depth =>
            {
                Some((result, call.open + height))
            }
            _ => entry
                .cut
                .iter()
                .rfind(|(open, _)| *open == call.open)
                .map(|(_, result)| (result, u32::MAX)),
        }
    }

    pub(super) fn remember(
        &mut self,
        hash: u64,
        call: Call<P>,
        result: Option<Value<P>>,
        deepest: u32,
    ) {
        self.words += 16 + call.inputs.iter().chain(&result).map(words).sum::<usize>();
        if self.words > MOST_WORDS {
            *self = Self::default();
        }
        let index = self.find(hash, call).unwrap_or_else(|| {
            let (library, function, inputs) =
                (call.library.number, call.function, call.inputs.into());
            self.entries.push(Entry {
                hash,
                library,
                function,
                inputs,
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
}

fn words<P: Outlined>(value: &Value<P>) -> usize {
    match value {
        Value::Sequence(members) => 8 + members.len(),
        Value::Dice(pool) => 32 + pool.words(),
        _ => 2,
    }
}
