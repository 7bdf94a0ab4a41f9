//! A fixed set of dice, and the one dynamic programme that answers questions about its sorted roll.

mod sweep;

use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub use self::sweep::{Deal, Left, Sweep};
use super::{Deck, Keep, Order, Pattern, Progress, Ranks, Shown};
use crate::histogram::Histogram;
use crate::meter::MOST_SORTED_DICE;
use crate::{DiceError, Die, Meter, Mixture, Weight};

/// So many like dice, or so many cards from one `deck`.
#[derive(Clone)]
pub(super) struct Like<W> {
    pub(super) count: u64,
    pub(super) die: Arc<Die<W>>,
    pub(super) deck: Option<Arc<Deck<W>>>,
}

impl<W> Like<W> {
    pub(super) fn dice(count: u64, die: Arc<Die<W>>) -> Self {
        Self { count, die, deck: None }
    }

    pub(super) fn cards(count: u64, deck: Arc<Deck<W>>) -> Self {
        Self { count, die: deck.die.clone(), deck: Some(deck) }
    }
}

pub(super) type Dice<W> = Vec<Like<W>>;

/// So many dice of each kind, and the ranks that are kept, from 0 for the highest.
#[derive(Clone, Debug)]
pub struct Handful<W> {
    groups: Vec<(u32, Arc<Die<W>>)>,
    /// For each group, the deck that it is dealt from if it is cards.
    pub(super) decks: Vec<Option<Arc<Deck<W>>>>,
    dice: u32,
    window: Range<u32>,
}

type States<K, W> = IndexMap<K, Histogram<W>, FxBuildHasher>;

impl<W: Weight> Handful<W> {
    pub(super) fn new(dice: Dice<W>, keeps: &[Keep]) -> Result<Self, DiceError> {
        let total = dice.iter().fold(0u64, |total, like| total.saturating_add(like.count));
        if total > MOST_SORTED_DICE {
            return Err(DiceError::TooManyDice);
        }
        let mut groups: Vec<(u32, Arc<Die<W>>)> = Vec::new();
        let mut decks = Vec::new();
        for Like { count, die, deck } in dice.into_iter().filter(|like| like.count > 0) {
            let is_alike =
                |at: &usize| deck.is_none() && decks[*at] == deck && groups[*at].1 == die;
            match (0..groups.len()).find(is_alike) {
                Some(alike) => groups[alike].0 += count as u32,
                None => {
                    groups.push((count as u32, die));
                    decks.push(deck);
                }
            }
        }
        let window = Keep::window(keeps, total);
        Ok(Self {
            groups,
            decks,
            dice: total as u32,
            window: window.start as u32..window.end as u32,
        })
    }

    /// Its groups of like dice.
    pub fn groups(&self) -> &[(u32, Arc<Die<W>>)] {
        &self.groups
    }

    /// Its one die, if all are alike and none is a card.
    pub fn alike(&self) -> Option<&Arc<Die<W>>> {
        let ([(_, die)], [None]) = (&self.groups[..], &self.decks[..]) else { return None };
        Some(die)
    }

    /// How many dice are rolled.
    pub fn dice(&self) -> u32 {
        self.dice
    }

    /// How many dice are kept.
    pub fn size(&self) -> u32 {
        self.window.end - self.window.start
    }

    /// The ranks that are kept, in a roll sorted by `order`.
    pub fn window(&self, order: Order) -> Range<u32> {
        match order {
            Order::HighestFirst => self.window.clone(),
            Order::LowestFirst => self.dice - self.window.end..self.dice - self.window.start,
        }
    }

    /// Every kept die, in a roll sorted by `order`.
    pub fn kept(&self, order: Order) -> Ranks {
        Ranks::Window(self.window(order))
    }

    /// The kept dice at `positions`, counted from 1 in `counting` order, in a roll sorted by `order`.
    pub fn positions(&self, positions: &[i64], counting: Order, order: Order) -> Ranks {
        let window = self.window(order);
        let valid =
            positions.iter().filter(|position| (1..=window.len() as i64).contains(position));
        let rank = |position: &i64| match counting == order {
            true => window.start + *position as u32 - 1,
            false => window.end - *position as u32,
        };
        let mut ranks: Vec<u32> = valid.map(rank).collect();
        ranks.sort_unstable();
        Ranks::Listed(ranks)
    }

    /// The sum of `score(face)` over the dice at `ranks`, revealed from whichever end is nearer.
    pub(super) fn score(
        &self,
        score: &dyn Fn(i64) -> i64,
        ranks: impl Fn(Order) -> Ranks,
        meter: &Meter,
    ) -> Result<Die<W>, DiceError> {
        let (high, low) = (ranks(Order::HighestFirst), ranks(Order::LowestFirst));
        let (order, ranks) = if high.reach() <= low.reach() {
            (Order::HighestFirst, high)
        } else {
            (Order::LowestFirst, low)
        };
        let is_each_first = (0..ranks.reach()).all(|rank| ranks.within(rank..rank + 1) == 1);
        if is_each_first && let Some(die) = self.first_few(order, ranks.reach(), score, meter)? {
            return Ok(die);
        }
        let step = |_: &(), shown: Shown| {
            Some(((), score(shown.face).checked_mul(ranks.within(shown.ranks))?))
        };
        let mut sums = self.fold(order, ranks.reach(), step, meter)?;
        Mixture::from(sums.swap_remove(&()).unwrap_or_default()).finish()
    }

    pub(super) fn find(&self, pattern: Pattern, meter: &Meter) -> Result<Die<W>, DiceError> {
        let kept = self.kept(Order::HighestFirst);
        let step =
            |progress: &Progress, shown: Shown| Some((pattern.step(*progress, &shown, &kept), 0));
        let mut sizes = Histogram::default();
        for (progress, histogram) in self.fold(Order::HighestFirst, kept.reach(), step, meter)? {
            sizes.add_shifted(&histogram, progress.size(), &W::of(1))?;
        }
        Mixture::from(sizes).finish()
    }

    /// Folds `step` over the faces in `order`, for all rolls at once, until `reach` dice are known.
    ///
    /// `step` gets a state and the dice that show the next face. It gives the next state and what to
    /// add to a running sum, or `None` on overflow. Rolls that agree on the state and on the dice
    /// left are merged, with their sums side by side in one histogram. For one group that costs
    /// `faces × states × reach² / 2` vector operations.
    pub(super) fn fold<S: Default + Eq + Hash>(
        &self,
        order: Order,
        reach: u32,
        step: impl Fn(&S, Shown) -> Option<(S, i64)>,
        meter: &Meter,
    ) -> Result<States<S, W>, DiceError> {
        let sweep = Sweep::new(self, order)?;
        let mut nothing = Histogram::default();
        nothing.add(0, &W::of(1))?;
        let mut finished = States::default();
        if reach == 0 {
            nothing.scale(&sweep.settle(0, sweep.start()));
            finished.insert(S::default(), nothing);
            return Ok(finished);
        }
        let mut open: IndexMap<Left, States<S, W>, FxBuildHasher> = IndexMap::default();
        open.entry(sweep.start()).or_default().insert(S::default(), nothing);
        for place in 0..sweep.faces().len() {
            // With the fewest dice left first, sums that stay as they are needn't be copied.
            open.sort_by_cached_key(|left, _| sweep.count(*left));
            for (left, mut states) in std::mem::take(&mut open) {
                let known = self.dice - sweep.count(left);
                for deal in sweep.deal(place..place + 1, left, reach - known, meter)?.iter().rev() {
                    let shown = sweep.shown(place, known..known + deal.count);
                    let next = if shown.ranks.end == reach {
                        &mut finished
                    } else {
                        open.entry(deal.left).or_default()
                    };
                    for (state, sums) in &mut states {
                        let (state, gain) =
                            step(state, shown.clone()).ok_or(DiceError::Overflow)?;
                        meter.spend(16 + sums.size() * deal.weight.words())?;
                        let into = next.entry(state).or_default();
                        if deal.count == 0 && gain == 0 && into.size() == 0 {
                            std::mem::swap(into, sums);
                            into.scale(&deal.weight);
                        } else {
                            into.add_shifted(sums, gain, &deal.weight)?;
                        }
                    }
                }
            }
        }
        Ok(finished)
    }
}
