//! Sets and straights, found one face at a time.

use super::{Ranks, Shown};

/// Something to look for in a roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    /// The most dice that show one face.
    LargestSet,
    /// The longest run of consecutive faces.
    LongestStraight,
    /// How many faces show on exactly so many dice. A face that doesn't show is no set.
    SetsOf(i64),
    /// 1 if this face shows, or else 0.
    Contains(i64),
}

/// What a pattern remembers of the faces so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Progress {
    size: u32,
    /// The length of the straight that ends on the last face.
    straight: u32,
}

impl Progress {
    /// The pattern's size so far.
    pub fn size(self) -> i64 {
        self.size.into()
    }

    /// It as one number, which is 0 at the start.
    pub fn to_bits(self) -> i64 {
        i64::from(self.straight) << 32 | self.size()
    }

    /// Undoes [`to_bits`](Self::to_bits).
    pub fn from_bits(bits: i64) -> Self {
        Self { size: bits as u32, straight: (bits >> 32) as u32 }
    }
}

impl Pattern {
    /// Its size in one roll.
    pub fn in_roll(self, roll: &[i64]) -> i64 {
        if let Self::Contains(face) = self {
            return roll.contains(&face).into();
        }
        let mut roll = roll.to_vec();
        roll.sort_unstable();
        let (mut progress, mut last) = (Progress::default(), None);
        for set in roll.chunk_by(i64::eq) {
            let consecutive = last.replace(set[0]).is_some_and(|last: i64| last + 1 == set[0]);
            let shown = Shown { face: set[0], consecutive, ranks: 0..set.len() as u32 };
            progress = self.step(progress, &shown, &Ranks::Window(0..u32::MAX));
        }
        progress.size()
    }

    /// Takes in the next face, in either order. Only `kept` dice count.
    #[inline]
    pub fn step(self, before: Progress, shown: &Shown, kept: &Ranks) -> Progress {
        let count = kept.within(shown.ranks.clone());
        let (size, straight) = match self {
            _ if count == 0 => (before.size, 0),
            Self::LargestSet => (before.size.max(count as u32), 0),
            Self::SetsOf(size) => (before.size + u32::from(count == size), 0),
            Self::Contains(face) => (before.size | u32::from(shown.face == face), 0),
            Self::LongestStraight => {
                let straight = if shown.consecutive { before.straight + 1 } else { 1 };
                (before.size.max(straight), straight)
            }
        };
        Progress { size, straight }
    }
}
