//! Cards, which are dealt without replacement.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Die, Weight};

/// A deck: the die of one card from it, and how many copies it has of each of that die's faces.
#[derive(Debug, PartialEq)]
pub(super) struct Deck<W> {
    pub(super) die: Arc<Die<W>>,
    pub(super) copies: Vec<u32>,
}

impl<W: Weight> Deck<W> {
    /// Each face may come several times, with some of its copies.
    pub(super) fn new(cards: impl Iterator<Item = (i64, u32)>) -> Self {
        let mut all = BTreeMap::<i64, u32>::default();
        cards.for_each(|(face, copies)| *all.entry(face).or_default() += copies);
        let (faces, copies): (_, Vec<_>) = all.into_iter().unzip();
        let weights = copies.iter().map(|copies| W::of((*copies).into())).collect();
        Self { die: Arc::new(Die::from_columns(faces, weights)), copies }
    }

    /// Each face with its number of copies, lowest first.
    pub(super) fn cards(&self) -> impl DoubleEndedIterator<Item = (i64, u32)> {
        self.die.values().iter().copied().zip(self.copies.iter().copied())
    }

    /// The same deck with new faces.
    pub(super) fn map(&self, rule: &dyn Fn(i64) -> i64) -> Self {
        Self::new(self.cards().map(|(face, copies)| (rule(face), copies)))
    }

    /// Roughly how many distinct hands of this `size` it can deal, or a vast number short of that.
    pub(super) fn hand_count(&self, size: u32) -> f64 {
        let size = size.min(self.copies.iter().sum::<u32>() - size) as usize;
        // The number of hands of each size up to that, from the faces so far.
        let mut hands = vec![1.0];
        for copies in self.copies.iter().map(|copies| *copies as usize) {
            hands.resize((hands.len() + copies).min(size + 1), 0.0);
            (1..hands.len()).for_each(|cards| hands[cards] += hands[cards - 1]);
            (copies + 1..hands.len())
                .rev()
                .for_each(|cards| hands[cards] -= hands[cards - copies - 1]);
            if let Some(vast) = hands.iter().find(|count| **count > 1e30) {
                return *vast;
            }
        }
        hands[size]
    }
}

/// The distinct hands of a deck, in dictionary order. A hand is the place of each card's face.
#[derive(Debug)]
pub(super) struct Hands {
    pub(super) size: usize,
    /// Each face with its number of copies, in the order in which a hand is sorted.
    pub(super) faces: Vec<(i64, u32)>,
    /// The place of each card of the sorted deck.
    cards: Vec<usize>,
    /// For each place, how many hands of each size the faces from there on can make.
    counts: Vec<Vec<u64>>,
}

impl Hands {
    pub(super) fn new(size: usize, faces: Vec<(i64, u32)>) -> Self {
        let copies = |(place, (_, copies)): (usize, &(i64, u32))| vec![place; *copies as usize];
        let cards = faces.iter().enumerate().flat_map(copies).collect();
        let mut counts = vec![(0..=size).map(|cards| u64::from(cards == 0)).collect::<Vec<_>>()];
        for (_, copies) in faces.iter().rev() {
            let later = &counts[counts.len() - 1];
            let hands = |cards: usize| {
                let rests = &later[cards.saturating_sub(*copies as usize)..=cards];
                rests.iter().copied().fold(0, u64::saturating_add)
            };
            counts.push((0..=size).map(hands).collect());
        }
        counts.reverse();
        Self { size, faces, cards, counts }
    }

    /// How many there are, unless they are too many to count.
    pub(super) fn count(&self) -> Option<u64> {
        Some(self.counts[0][self.size]).filter(|count| *count < u64::MAX)
    }

    /// The hand with this `number`, from 0.
    pub(super) fn at(&self, mut number: u64) -> Vec<usize> {
        let mut hand = Vec::with_capacity(self.size);
        for (place, (_, copies)) in self.faces.iter().enumerate() {
            let left = self.size - hand.len();
            let mut taken = left.min(*copies as usize);
            while let Some(later) = number.checked_sub(self.counts[place + 1][left - taken]) {
                (number, taken) = (later, taken - 1);
            }
            hand.resize(hand.len() + taken, place);
        }
        hand
    }

    /// Moves to the next hand, or from the last to the first. Says from where it has changed.
    #[inline]
    pub(super) fn advance(&self, hand: &mut [usize]) -> usize {
        let next_face = |at: usize| {
            let start = self.cards.partition_point(|place| *place <= hand[at]);
            (start + self.size - at <= self.cards.len()).then_some((at, start))
        };
        let (from, start) = (0..self.size).rev().find_map(next_face).unwrap_or((0, 0));
        hand[from..].copy_from_slice(&self.cards[start..start + self.size - from]);
        from
    }
}
