//! The outcomes that are too large to be their own codes, each kept once.
//!
//! A solver keeps nearly all that it makes, so its codes are for good. A simulation keeps next to
//! nothing, and nor does a long loop. So those take a [`Lease`], and give their codes back now and then.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use hashbrown::HashTable;
use oddsmith_dice::Rational;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Codebook, FIRST_FRACTION, FIRST_RECORD, FIRST_SEQUENCE, FIRST_SHORT_FRACTION, Record};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::{MOST_IN_A_FIELD, MOST_RECORD_DEPTH};

/// Codes aren't given back before so many entries have been made.
const FEWEST_TO_RETURN: usize = 1 << 15;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Entry {
    Record(Record),
    Sequence(Arc<Vec<i64>>),
    Fraction(Rational),
}

/// How deep an entry goes, and how many values it has in all. Parts are shared, so a short loop can
/// make either too much to walk through.
#[derive(Clone, Copy, Debug, Default)]
struct Bulk {
    depth: u32,
    values: u32,
}

/// One bit among the holders of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lease(u64);

#[derive(Debug, Default)]
pub(super) struct Table(RwLock<Places>);

#[derive(Debug, Default)]
struct Places {
    /// Each with its holders. One that has none is vacant.
    entries: Vec<(Entry, AtomicU64, Bulk)>,
    index: HashTable<u32>,
    vacant: Vec<u32>,
    made: usize,
    /// Those that are on the scratch lease, if some run has that.
    scratch: Option<FxHashSet<u32>>,
}

impl Entry {
    fn parts(&self) -> impl Iterator<Item = i64> {
        let (fields, members) = match self {
            Self::Record(fields) => (&fields[..], &[][..]),
            Self::Sequence(members) => (&[][..], &members[..]),
            Self::Fraction(_) => (&[][..], &[][..]),
        };
        fields.iter().map(|(_, value)| value).chain(members).copied()
    }
}

impl Lease {
    pub(super) const FOR_GOOD: Self = Self(1);

    const SCRATCH: Self = Self(2);

    /// That of the thread with this `number`, while there are bits enough.
    pub(crate) fn of_thread(number: u32) -> Self {
        1u64.checked_shl(number + 2).map_or(Self::FOR_GOOD, Self)
    }
}

impl Table {
    pub(super) fn get(&self, code: i64) -> Entry {
        self.read().entries[place(code)].0.clone()
    }

    pub(super) fn code(&self, entry: Entry, book: &Codebook) -> i64 {
        let first = match entry {
            Entry::Record(_) => FIRST_RECORD,
            Entry::Sequence(_) => FIRST_SEQUENCE,
            Entry::Fraction(_) => FIRST_FRACTION,
        };
        let hash = FxBuildHasher.hash_one(&entry);
        let known = self.read().hold(hash, &entry, book.lease);
        let place = known.unwrap_or_else(|| self.write().add(hash, entry, book));
        if book.lease == Lease::SCRATCH {
            self.write().scratch.get_or_insert_default().insert(place);
        }
        first + i64::from(place)
    }

    fn read(&self) -> RwLockReadGuard<'_, Places> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Places> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

fn place(code: i64) -> usize {
    (code.abs_diff(FIRST_RECORD) % FIRST_SEQUENCE.abs_diff(FIRST_RECORD)) as usize
}

impl Places {
    fn hold(&self, hash: u64, entry: &Entry, lease: Lease) -> Option<u32> {
        let place = *self.index.find(hash, |it| self.entries[*it as usize].0 == *entry)?;
        let holders = &self.entries[place as usize].1;
        if holders.load(Relaxed) & lease.0 == 0 {
            holders.fetch_or(lease.0, Relaxed);
        }
        Some(place)
    }

    fn add(&mut self, hash: u64, entry: Entry, book: &Codebook) -> u32 {
        // Another thread may have come first.
        if let Some(place) = self.hold(hash, &entry, book.lease) {
            return place;
        }
        let bulk = entry.parts().fold(Bulk::default(), |all, part| {
            let one =
                if book.is_in_table(part) { self.entries[place(part)].2 } else { Bulk::default() };
            let values = all.values.saturating_add(one.values.max(1));
            Bulk { depth: all.depth.max(one.depth + 1), values }
        });
        let Self { entries, index, vacant, made, .. } = self;
        let place = vacant.pop().unwrap_or(entries.len() as u32);
        match entries.get_mut(place as usize) {
            Some(vacancy) => *vacancy = (entry, book.lease.0.into(), bulk),
            None => entries.push((entry, book.lease.0.into(), bulk)),
        }
        index.insert_unique(hash, place, |it| FxBuildHasher.hash_one(&entries[*it as usize].0));
        *made += 1;
        place
    }

    fn release(&mut self, place: u32, lease: Lease) {
        let (entry, holders, _) = &mut self.entries[place as usize];
        if holders.fetch_and(!lease.0, Relaxed) == lease.0 {
            let hash =
                FxBuildHasher.hash_one(std::mem::replace(entry, Entry::Record(Record::new())));
            self.index.find_entry(hash, |it| *it == place).expect("it was held").remove();
            self.vacant.push(place);
        }
    }

    fn keep(&self, value: i64, codebook: &Codebook) {
        let (entry, holders, _) = &self.entries[place(value)];
        if holders.load(Relaxed) & Lease::FOR_GOOD.0 != 0 {
            return;
        }
        holders.fetch_or(Lease::FOR_GOOD.0, Relaxed);
        entry.parts().filter(|it| codebook.is_in_table(*it)).for_each(|it| self.keep(it, codebook));
    }
}

impl Codebook {
    /// Checks that a field can hold a `value`.
    #[inline]
    pub(crate) fn in_field(&self, value: i64) -> Result<i64> {
        if !self.is_in_table(value) {
            return Ok(value);
        }
        let Bulk { depth, values } = self.book().table.read().entries[place(value)].2;
        if depth >= MOST_RECORD_DEPTH {
            let what = "records are nested here past";
            return Err(Diagnostic::past_limit(what, MOST_RECORD_DEPTH, "levels")
                .with_help("keep a list in a sequence, as in `{LIST, ONE}`"));
        }
        if values > MOST_IN_A_FIELD {
            return Err(Diagnostic::past_limit(
                "this field holds more than",
                MOST_IN_A_FIELD,
                "values",
            ));
        }
        Ok(value)
    }

    /// How many values there are in a `value`.
    pub(crate) fn size_of(&self, value: i64) -> usize {
        match self.is_in_table(value) {
            true => self.book().table.read().entries[place(value)].2.values as usize,
            false => 1,
        }
    }

    /// The same book, whose new codes are on a `lease`.
    pub(crate) fn leased(&self, lease: Lease) -> Self {
        Self { lease, ..self.clone() }
    }

    /// Holds a `value` for good, with all that is in it.
    #[inline]
    pub(crate) fn keep(&self, value: i64) {
        if self.is_in_table(value) {
            self.book().table.read().keep(value, self);
        }
    }

    #[inline]
    fn is_in_table(&self, value: i64) -> bool {
        self.is_code(value) && (FIRST_RECORD..FIRST_SHORT_FRACTION).contains(&value)
    }

    /// Gives back the codes of its lease, if many have been `made` since it last did. Says if so.
    #[inline]
    pub(crate) fn give_back(&self, made: &mut usize) -> bool {
        let Some(book) = self.book.as_ref().filter(|_| self.lease != Lease::FOR_GOOD) else {
            return false;
        };
        let is_due = |it: &Places| it.made - *made > FEWEST_TO_RETURN.max(it.entries.len() / 2);
        if !is_due(&book.table.read()) {
            return false;
        }
        let places = &mut *book.table.write();
        (0..places.entries.len() as u32).for_each(|place| places.release(place, self.lease));
        *made = places.made;
        true
    }

    /// Puts its new codes on the scratch lease, unless some run has that already.
    pub(crate) fn start_scratch(&mut self) {
        let Some(mut places) = self.book.as_ref().map(|book| book.table.write()) else { return };
        if places.scratch.is_none() {
            places.scratch = Some(FxHashSet::default());
            self.after_scratch = Some(std::mem::replace(&mut self.lease, Lease::SCRATCH));
        }
    }

    /// Goes back to its own lease, with what is left on that one.
    #[inline]
    pub(crate) fn end_scratch(&mut self) {
        let Some(own) = self.after_scratch.take() else { return };
        self.lease = own;
        let places = &mut *self.book().table.write();
        for place in places.scratch.take().into_iter().flatten() {
            *places.entries[place as usize].1.get_mut() |= own.0;
            places.release(place, Lease::SCRATCH);
        }
    }

    /// Gives back all on the scratch lease that no `roots` lead to, once that has as many codes as are
    /// `due`. The next is due when it has made up for this one's work.
    pub(crate) fn collect(&self, roots: impl Iterator<Item = i64>, due: &mut usize) {
        let Some(mut places) = self.after_scratch.map(|_| self.book().table.write()) else {
            return;
        };
        let Some(mut unused) = places.scratch.take_if(|it| it.len() >= *due) else { return };
        let (mut pending, mut used, mut work) = (Vec::from_iter(roots), FxHashSet::default(), 0);
        while let Some(value) = pending.pop() {
            if self.is_in_table(value) && unused.remove(&(place(value) as u32)) {
                used.insert(place(value) as u32);
                pending.extend(places.entries[place(value)].0.parts());
            }
            work += 1;
        }
        unused.into_iter().for_each(|place| places.release(place, Lease::SCRATCH));
        (*due, places.scratch) = (used.len() + work / 2, Some(used));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_grows_with_what_is_kept_and_not_with_what_is_made() {
        let fields = ["a".to_owned()];
        let mut book = Codebook::new([].iter(), fields.iter(), false);
        book.start_scratch();
        let (kept, mut due) = (book.of_record([(0, book.of_record([(0, -1)]))]), 0);
        for number in 1..10_000 {
            book.collect([kept, book.of_record([(0, number)])].into_iter(), &mut due);
        }
        book.end_scratch();
        assert_eq!(book.outcome(kept).to_string(), "(a: (a: -1))");
        assert!(book.book().table.read().entries.len() < 10);
    }
}
