//! How often each value has come up.

use rustc_hash::FxHashMap;

/// The values that most rolls stay within, which are counted without hashing.
const LOWEST: i64 = -128;
const USUAL: usize = 512;

pub(super) struct Counts {
    usual: Box<[u64; USUAL]>,
    others: FxHashMap<i64, u64>,
    /// How many trials met the function depth.
    pub(super) cut: u64,
}

impl Default for Counts {
    fn default() -> Self {
        Self { usual: Box::new([0; USUAL]), others: FxHashMap::default(), cut: 0 }
    }
}

impl Counts {
    #[inline]
    pub(super) fn add(&mut self, value: i64, count: u64) {
        match usize::try_from(value.wrapping_sub(LOWEST)).ok().and_then(|at| self.usual.get_mut(at))
        {
            Some(usual) => *usual += count,
            None => *self.others.entry(value).or_default() += count,
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        other.entries().for_each(|(value, count)| self.add(value, count));
        self.cut += other.cut;
    }

    /// How many different values are outside the usual ones.
    pub(super) fn outliers(&self) -> usize {
        self.others.len()
    }

    /// The values that have come up, in no order.
    pub(super) fn entries(&self) -> impl Iterator<Item = (i64, u64)> {
        let usual = (LOWEST..).zip(*self.usual).filter(|(_, count)| *count > 0);
        usual.chain(self.others.iter().map(|(value, count)| (*value, *count)))
    }
}
