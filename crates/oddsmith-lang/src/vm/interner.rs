//! Numbering lists, so that equal ones share a number.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use rustc_hash::FxHasher;

/// Distinct entries in the order of their arrival, each a heading and a list. All the lists share
/// one allocation, and looking one up makes none.
pub(crate) struct Interner<Heading, Item> {
    table: HashTable<u32>,
    entries: Vec<Entry<Heading>>,
    items: Vec<Item>,
}

struct Entry<Heading> {
    hash: u64,
    heading: Heading,
    start: u32,
    end: u32,
}

impl<Heading, Item> Default for Interner<Heading, Item> {
    fn default() -> Self {
        Self { table: HashTable::new(), entries: Vec::new(), items: Vec::new() }
    }
}

impl<Heading: Copy + Eq + Hash, Item: Clone + Eq + Hash> Interner<Heading, Item> {
    /// The entry's number, and whether it is new.
    #[inline]
    pub(crate) fn intern<'a>(
        &mut self,
        heading: Heading,
        list: impl Iterator<Item = &'a Item> + Clone,
    ) -> (u32, bool)
    where
        Item: 'a,
    {
        let hash = Self::hash(heading, list.clone());
        if let Some(number) = self.find_by(hash, heading, list.clone()) {
            return (number, false);
        }
        let (number, start) = (self.entries.len() as u32, self.items.len() as u32);
        self.items.extend(list.cloned());
        self.entries.push(Entry { hash, heading, start, end: self.items.len() as u32 });
        self.table.insert_unique(hash, number, |number| self.entries[*number as usize].hash);
        (number, true)
    }

    /// The entry's number, if it is there.
    pub(crate) fn find(&self, heading: Heading, list: &[Item]) -> Option<u32> {
        self.find_by(Self::hash(heading, list.iter()), heading, list.iter())
    }

    #[inline(always)]
    fn hash<'a>(heading: Heading, list: impl Iterator<Item = &'a Item>) -> u64
    where
        Item: 'a,
    {
        let mut hasher = FxHasher::default();
        heading.hash(&mut hasher);
        list.for_each(|item| item.hash(&mut hasher));
        hasher.finish()
    }

    #[inline(always)]
    fn find_by<'a>(
        &self,
        hash: u64,
        heading: Heading,
        list: impl Iterator<Item = &'a Item> + Clone,
    ) -> Option<u32>
    where
        Item: 'a,
    {
        let is_it = |number: &u32| {
            let (other, items) = self.get(*number);
            other == heading && list.clone().eq(items)
        };
        self.table.find(hash, is_it).copied()
    }

    #[inline]
    pub(crate) fn get(&self, number: u32) -> (Heading, &[Item]) {
        let entry = &self.entries[number as usize];
        (entry.heading, &self.items[entry.start as usize..entry.end as usize])
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn clear(&mut self) {
        self.table.clear();
        self.entries.clear();
        self.items.clear();
    }

    /// Roughly how many machine words it takes up.
    pub(crate) fn words(&self) -> usize {
        self.entries.len() + (size_of_val(&self.entries[..]) + size_of_val(&self.items[..])) / 8
    }
}
