//! What is rolled, and what a roll counts for.

use std::ops::{AddAssign, RangeInclusive};

/// Something that a roll may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Every die shows one of the top two faces.
    HighRoll,
    /// Some face shows on exactly three dice.
    ThreeOfAKind,
    /// Five consecutive faces show.
    LargeStraight,
    /// Four consecutive faces show.
    SmallStraight,
    /// One face shows on exactly three dice, and another on exactly two.
    FullHouse,
    /// Some face shows on exactly four dice.
    FourOfAKind,
    /// Some face shows on five dice or more.
    Yahtzee,
}

impl Outcome {
    pub(super) const ALL: [Self; 7] = [
        Self::HighRoll,
        Self::ThreeOfAKind,
        Self::LargeStraight,
        Self::SmallStraight,
        Self::FullHouse,
        Self::FourOfAKind,
        Self::Yahtzee,
    ];

    /// Its name in JSON and CSV.
    pub fn key(self) -> &'static str {
        match self {
            Self::HighRoll => "high_roll",
            Self::ThreeOfAKind => "three_of_a_kind",
            Self::LargeStraight => "large_straight",
            Self::SmallStraight => "small_straight",
            Self::FullHouse => "full_house",
            Self::FourOfAKind => "four_of_a_kind",
            Self::Yahtzee => "yahtzee",
        }
    }

    /// Its name for people.
    pub fn name(self) -> &'static str {
        match self {
            Self::HighRoll => "High Roll",
            Self::ThreeOfAKind => "Three of a Kind",
            Self::LargeStraight => "Large Straight",
            Self::SmallStraight => "Small Straight",
            Self::FullHouse => "Full House",
            Self::FourOfAKind => "Four of a Kind",
            Self::Yahtzee => "Yahtzee",
        }
    }

    /// When a roll counts for it.
    pub fn definition(self) -> &'static str {
        match self {
            Self::HighRoll => "Every die shows one of the top two faces.",
            Self::ThreeOfAKind => "A face shows on exactly three dice.",
            Self::LargeStraight => "Five consecutive faces show.",
            Self::SmallStraight => "At least four consecutive faces show.",
            Self::FullHouse => "One face shows on exactly three dice, and another on exactly two.",
            Self::FourOfAKind => "A face shows on exactly four dice.",
            Self::Yahtzee => "A face shows on at least five dice.",
        }
    }

    fn fits(self, faces: Faces, sets: Sets) -> bool {
        match self {
            Self::HighRoll => !faces.any_low,
            Self::ThreeOfAKind => sets.has(3),
            Self::LargeStraight => faces.longest_straight >= 5,
            Self::SmallStraight => faces.longest_straight >= 4,
            Self::FullHouse => sets.has(3) && sets.has(2),
            Self::FourOfAKind => sets.has(4),
            Self::Yahtzee => sets.has(5),
        }
    }
}

/// Which outcomes are looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcomes {
    /// High Roll, Three of a Kind and Large Straight.
    Classic,
    /// All seven.
    All,
}

/// What a roll that fits several outcomes counts for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scoring {
    /// All of them.
    EveryMatch,
    /// The first, in the order of [`Outcome`].
    FirstMatch,
}

/// A pool of like dice, and how its rolls are tallied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    dice: u8,
    sides: u8,
    pub(super) wanted: Outcomes,
    scoring: Scoring,
}

/// A pool outside [`Rules::DICE`] or [`Rules::SIDES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a roll needs 1 to 100 dice of 2 to 100 sides")]
pub struct BadPool;

impl Rules {
    /// How many dice a pool may have.
    pub const DICE: RangeInclusive<u64> = 1..=100;
    /// How many sides they may have.
    pub const SIDES: RangeInclusive<u64> = 2..=100;

    /// Checks the size of the pool.
    pub fn new(dice: u64, sides: u64, wanted: Outcomes, scoring: Scoring) -> Result<Self, BadPool> {
        if !Self::DICE.contains(&dice) || !Self::SIDES.contains(&sides) {
            return Err(BadPool);
        }
        Ok(Self { dice: dice as u8, sides: sides as u8, wanted, scoring })
    }

    /// How many dice are rolled.
    pub fn dice(self) -> u8 {
        self.dice
    }

    /// How many sides each has.
    pub fn sides(self) -> u8 {
        self.sides
    }

    /// What a roll that fits several outcomes counts for.
    pub fn scoring(self) -> Scoring {
        self.scoring
    }

    /// The outcomes that are looked for, in order.
    pub fn outcomes(self) -> &'static [Outcome] {
        match self.wanted {
            Outcomes::Classic => &Outcome::ALL[..3],
            Outcomes::All => &Outcome::ALL,
        }
    }

    /// Whether a face, counted from 0, is under the top two.
    pub(super) fn is_low(self, face: u8) -> bool {
        face + 2 < self.sides
    }

    /// The outcomes that a roll of this shape counts for.
    pub(super) fn matches(self, faces: Faces, sets: Sets) -> impl Iterator<Item = Outcome> {
        let most = match self.scoring {
            Scoring::EveryMatch => usize::MAX,
            Scoring::FirstMatch => 1,
        };
        self.outcomes().iter().copied().filter(move |outcome| outcome.fits(faces, sets)).take(most)
    }
}

/// All that matters about which faces show, gathered from the lowest face up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Faces {
    any_low: bool,
    /// The straight that ends at the latest face. Like the longest, it stops growing at five.
    straight: u8,
    longest_straight: u8,
}

impl Faces {
    pub(super) fn and_shown(self, is_low: bool) -> Self {
        let straight = (self.straight + 1).min(5);
        let longest_straight = self.longest_straight.max(straight);
        Self { any_low: self.any_low || is_low, straight, longest_straight }
    }

    pub(super) fn and_missing(self) -> Self {
        Self { straight: 0, ..self }
    }
}

/// All that matters about how often they show: whether there is a set of 2, of 3, of 4, and of more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sets(u8);

impl Sets {
    pub(super) fn and(self, size: u8) -> Self {
        if size < 2 { self } else { Self(self.0 | 1 << size.min(5)) }
    }

    fn has(self, size: u8) -> bool {
        self.0 & 1 << size != 0
    }
}

/// How many rolls were made, and what they counted for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub(super) rolls: u64,
    pub(super) counts: [u64; Outcome::ALL.len()],
}

impl Tally {
    /// One that was written down: its `counts` are in the order of [`Outcome`].
    pub fn new(rolls: u64, counts: &[u64]) -> Self {
        let count = |outcome| counts.get(outcome).map_or(0, |count| rolls.min(*count));
        Self { rolls, counts: std::array::from_fn(count) }
    }

    /// How many rolls were made.
    pub fn rolls(&self) -> u64 {
        self.rolls
    }

    /// How many counted for this outcome: none, if it wasn't looked for.
    pub fn count(&self, outcome: Outcome) -> u64 {
        self.counts[outcome as usize]
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.rolls += other.rolls;
        for (count, more) in self.counts.iter_mut().zip(other.counts) {
            *count += more;
        }
    }
}
