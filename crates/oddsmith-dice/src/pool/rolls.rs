//! Going through every sorted roll of a pool, starting anywhere.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::deck::{Deck, Hands};
use super::{Group, Handful, Order, Pool, Shown};
use crate::{DiceError, Die, Meter, Mixture, Weight};

/// With more dice than this, a binomial coefficient could overflow floating point.
const MOST_STREAMED_DICE: u32 = 1000;

/// Rolls that can't be streamed are all held at once, and more than this would take terabytes.
const MOST_LISTED_ROLLS: f64 = 1e10;

/// The distinct rolls of a pool, each sorted, in dictionary order from the extreme that comes
/// first. The rolls of a single die always go lowest first.
#[derive(Debug)]
pub struct Rolls<W> {
    storage: Storage<W>,
    count: u64,
}

#[derive(Debug)]
enum Storage<W> {
    /// Like dice, whose rolls are made as they are needed.
    Streamed {
        dice: usize,
        faces: Vec<(i64, W)>,
    },
    Dealt(Hands),
    Listed(Vec<(Vec<i64>, W)>),
}

impl<W: Weight> Handful<W> {
    /// How many distinct sorted rolls it has: exactly for like dice, and at most otherwise.
    pub fn roll_count(&self) -> f64 {
        let faces = self.groups().iter().flat_map(|(_, die)| die.values());
        let faces = faces.collect::<IndexSet<_, FxBuildHasher>>().len();
        let together = multisets(self.window(Order::HighestFirst).len(), faces);
        let apart = self.groups().iter().zip(&self.decks).map(|((count, die), deck)| match deck {
            Some(deck) => deck.hand_count(*count),
            None => multisets(*count as usize, die.values().len()),
        });
        together.min(apart.product())
    }
}

impl<W: Weight> Rolls<W> {
    /// The rolls of `pool`, each sorted by `order`.
    pub fn new(pool: &Pool<W>, order: Order, meter: &Meter) -> Result<Self, DiceError> {
        if let Some((dice, die)) = pool.alike()
            && (1..=MOST_STREAMED_DICE.into()).contains(&dice)
        {
            return Self::streamed(dice as usize, die, order);
        }
        if let ([Group::Hand { count, deck }], []) = (&pool.groups[..], &pool.keeps[..])
            && let Some(rolls) = Self::dealt(*count as usize, deck, order)
        {
            return Ok(rolls);
        }
        let mut rolls = pool.list_rolls(meter)?;
        rolls.iter_mut().for_each(|(roll, _)| order.sort(roll));
        rolls.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        if order == Order::HighestFirst && pool.sizes().1 > 1 {
            rolls.reverse();
        }
        Ok(Self { count: rolls.len() as u64, storage: Storage::Listed(rolls) })
    }

    fn streamed(dice: usize, die: &Arc<Die<W>>, order: Order) -> Result<Self, DiceError> {
        let mut faces: Vec<_> =
            die.outcomes().map(|(face, weight)| (face, weight.clone())).collect();
        if dice > 1 && order == Order::HighestFirst {
            faces.reverse();
        }
        let count = exact_multisets(dice, faces.len()).ok_or(DiceError::TooManyRolls)?;
        Ok(Self { storage: Storage::Streamed { dice, faces }, count })
    }

    /// Gives `None` if the hands are too many to count, or their weights could overflow.
    fn dealt(size: usize, deck: &Deck<W>, order: Order) -> Option<Self> {
        let cards = deck.copies.iter().sum::<u32>() as usize;
        let is_modest = size <= MOST_STREAMED_DICE as usize
            && multisets(size, cards - size + 1) < 1e200
            && deck.hand_count(size as u32) < u64::MAX as f64;
        let faces = match order {
            _ if !is_modest => return None,
            Order::HighestFirst => deck.cards().rev().collect(),
            Order::LowestFirst => deck.cards().collect(),
        };
        let hands = Hands::new(size, faces);
        Some(Self { count: hands.count()?, storage: Storage::Dealt(hands) })
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// A cursor on the roll with this `number`, from 0.
    pub fn at(&self, number: u64) -> Cursor<'_, W> {
        let mut cursor = Cursor {
            rolls: self,
            number,
            places: Vec::new(),
            roll: Vec::new(),
            prefixes: Vec::new(),
        };
        if let Storage::Streamed { dice, faces } = &self.storage {
            let (mut skipped, mut place) = (number, 0);
            for left in (1..=*dice).rev() {
                // Of the rolls that go on from `place`, those that go on from `later` are the last.
                let from =
                    |later: usize| exact_multisets(left, faces.len() - later).unwrap_or(u64::MAX);
                let remaining = from(place) - skipped;
                place = last_where(place..faces.len(), |later| from(later) >= remaining);
                skipped = from(place) - remaining;
                cursor.places.push(place);
            }
            cursor.roll = vec![0; *dice];
            cursor.prefixes = vec![(W::of(1), 0); dice + 1];
            cursor.refill(0, faces);
        } else if let Storage::Dealt(hands) = &self.storage {
            cursor.places = hands.at(number);
            cursor.roll = vec![0; hands.size];
            cursor.prefixes = vec![(W::of(1), 0); hands.size + 1];
            cursor.redeal(0, hands);
        }
        cursor
    }
}

/// One of a pool's rolls, and the way to the next.
#[derive(Debug)]
pub struct Cursor<'a, W> {
    rolls: &'a Rolls<W>,
    number: u64,
    places: Vec<usize>,
    roll: Vec<i64>,
    /// For each start of the roll, its weight and the length of its last run.
    prefixes: Vec<(W, u32)>,
}

impl<W: Weight> Cursor<'_, W> {
    /// The faces, and their weight.
    #[inline]
    pub fn get(&self) -> (&[i64], &W) {
        match &self.rolls.storage {
            Storage::Streamed { dice, .. } | Storage::Dealt(Hands { size: dice, .. }) => {
                (&self.roll, &self.prefixes[*dice].0)
            }
            Storage::Listed(rolls) => {
                let (roll, weight) = &rolls[self.number as usize];
                (roll, weight)
            }
        }
    }

    /// Moves to the next roll, and says if that meant going back to the first.
    #[inline(always)]
    pub fn advance(&mut self) -> bool {
        self.number += 1;
        let wrapped = self.number == self.rolls.count;
        if wrapped {
            self.number = 0;
        }
        if let Storage::Streamed { faces, .. } = &self.rolls.storage {
            let movable = self.places.iter().rposition(|place| place + 1 < faces.len());
            let (from, place) = movable.map_or((0, 0), |from| (from, self.places[from] + 1));
            self.places[from..].fill(place);
            self.refill(from, faces);
        } else if let Storage::Dealt(hands) = &self.rolls.storage {
            self.next_hand(hands);
        }
        wrapped
    }

    #[inline(never)]
    fn next_hand(&mut self, hands: &Hands) {
        let from = hands.advance(&mut self.places);
        self.redeal(from, hands);
    }

    /// A hand's weight is `Π (copies choose run)`, built one card at a time in the same way.
    fn redeal(&mut self, from: usize, hands: &Hands) {
        for at in from..hands.size {
            let (face, copies) = hands.faces[self.places[at]];
            let run = self.run_at(at);
            self.prefixes[at + 1] = (self.prefixes[at].0.times_ratio(copies + 1 - run, run), run);
            self.roll[at] = face;
        }
    }

    /// How many dice, up to the one `at` this index, show its face.
    #[inline]
    fn run_at(&self, at: usize) -> u32 {
        if at > 0 && self.places[at - 1] == self.places[at] { self.prefixes[at].1 + 1 } else { 1 }
    }

    /// A roll's weight is `n! / Π run! × Π face`, built one die at a time so that neighbouring
    /// rolls share most of the work. Every prefix is a whole number where weights are.
    #[inline]
    fn refill(&mut self, from: usize, faces: &[(i64, W)]) {
        let dice = self.places.len();
        for at in from..dice {
            let (face, weight) = &faces[self.places[at]];
            let (prefix, run) = (&self.prefixes[at].0, self.run_at(at));
            self.prefixes[at + 1] =
                (prefix.times(weight).times_ratio((dice - at) as u32, run), run);
            self.roll[at] = *face;
        }
    }
}

impl<W: Weight> Pool<W> {
    /// Every distinct roll that it can make, highest die first.
    pub(super) fn list_rolls(&self, meter: &Meter) -> Result<Vec<(Vec<i64>, W)>, DiceError> {
        let mut rolls = IndexSet::<Vec<i64>, FxBuildHasher>::default();
        let mut numbers = Mixture::default();
        for (handful, weight) in self.handfuls(meter)? {
            if handful.roll_count() > MOST_LISTED_ROLLS {
                return Err(DiceError::TooManyRolls);
            }
            let kept = handful.kept(Order::HighestFirst);
            let step = |roll: &Vec<i64>, shown: Shown| {
                let more = vec![shown.face; kept.within(shown.ranks) as usize];
                Some(([&roll[..], &more].concat(), 0))
            };
            let mut part = Mixture::default();
            for (roll, histogram) in handful.fold(Order::HighestFirst, kept.reach(), step, meter)? {
                let number = rolls.insert_full(roll).0 as i64;
                histogram.entries().try_for_each(|(_, weight)| part.add(number, weight))?;
            }
            numbers.add_mixture(&part, &weight)?;
        }
        Ok(rolls.into_iter().zip(numbers.finish()?.weights().iter().cloned()).collect())
    }
}

/// The number of ways to choose `dice` of so many `faces`, with repeats and in no order.
pub(super) fn multisets(dice: usize, faces: usize) -> f64 {
    let (few, many) = (dice.min(faces.saturating_sub(1)), dice.max(faces.saturating_sub(1)));
    (1..=few).fold(1.0, |ways, k| ways * (many + k) as f64 / k as f64)
}

fn exact_multisets(dice: usize, faces: usize) -> Option<u64> {
    let (few, many) = (dice.min(faces - 1) as u128, dice.max(faces - 1) as u128);
    (1..=few).try_fold(1u64, |ways, k| (u128::from(ways) * (many + k) / k).try_into().ok())
}

/// The last in `range` that passes `test`, which its start does and which fails from some point on.
fn last_where(mut range: Range<usize>, test: impl Fn(usize) -> bool) -> usize {
    while range.len() > 1 {
        let middle = range.start + range.len() / 2;
        if test(middle) { range.start = middle } else { range.end = middle }
    }
    range.start
}
