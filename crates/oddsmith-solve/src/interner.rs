//! Numbering lists, so that equal ones share a number.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use rustc_hash::FxHasher;

/// Distinct entries in the order of their arrival, each a heading and a list. All the lists share
/// one allocation, and looking one up makes none.
pub struct Interner<Heading, Item> {
    table: HashTable<u32>,
    entries: Vec<Entry<Heading>>,
    items: Vec<Item>,
}

struct Entry<Heading> {
    hash: u32,
    heading: Heading,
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
    pub fn intern<'a>(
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
        let number = self.entries.len() as u32;
        self.items.extend(list.cloned());
        self.entries.push(Entry { hash, heading, end: self.items.len() as u32 });
        if self.table.len() == self.table.capacity() {
            self.grow();
        } else {
            self.table.insert_unique(spread(hash), number, |_| unreachable!("there is room"));
        }
        (number, true)
    }

    /// The same for a slice.
    #[inline]
    pub fn intern_slice(&mut self, heading: Heading, list: &[Item]) -> (u32, bool) {
        self.intern(heading, list.iter())
    }

    /// The entry's number, if it is there.
    pub fn find(&self, heading: Heading, list: &[Item]) -> Option<u32> {
        self.find_by(Self::hash(heading, list.iter()), heading, list.iter())
    }

    /// Makes the table anew. Going through the entries in order misses the cache half as often.
    #[cold]
    fn grow(&mut self) {
        self.table = HashTable::with_capacity(self.entries.len());
        for (number, entry) in (0..).zip(&self.entries) {
            self.table.insert_unique(spread(entry.hash), number, |_| unreachable!("there is room"));
        }
    }

    #[inline(always)]
    fn hash<'a>(heading: Heading, list: impl Iterator<Item = &'a Item>) -> u32
    where
        Item: 'a,
    {
        let mut hasher = FxHasher::default();
        heading.hash(&mut hasher);
        list.for_each(|item| item.hash(&mut hasher));
        (hasher.finish() >> 32 ^ hasher.finish()) as u32
    }

    #[inline(always)]
    fn find_by<'a>(
        &self,
        hash: u32,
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
        self.table.find(spread(hash), is_it).copied()
    }

    /// The entry with this number.
    #[inline]
    pub fn get(&self, number: u32) -> (Heading, &[Item]) {
        let entry = &self.entries[number as usize];
        let start = number.checked_sub(1).map_or(0, |before| self.entries[before as usize].end);
        (entry.heading, &self.items[start as usize..entry.end as usize])
    }

    /// How many entries it has.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Forgets them all.
    pub fn clear(&mut self) {
        self.table.clear();
        self.entries.clear();
        self.items.clear();
    }

    /// Roughly how many machine words it takes up.
    pub fn words(&self) -> usize {
        self.entries.len() + (size_of_val(&self.entries[..]) + size_of_val(&self.items[..])) / 8
    }
}

/// The table reads both ends of a hash.
#[inline(always)]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
