//! Revealing a roll face by face.
//!
//! Given how many dice of each group are left, they are independent rolls over the faces that are
//! left. So how many show the next face is binomial, and nothing else about the past matters. Cards
//! are a deal from the rest of their deck, which makes it hypergeometric.

use std::ops::Range;

use super::Handful;
use crate::meter::admit_bits;
use crate::{DiceError, Meter, Order, Shown, Weight, weight};

/// How many dice of each group are not yet revealed, as the digits of one number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Left(u64);

/// One way that the dice left can fall on some faces.
#[derive(Clone, Debug)]
pub struct Deal<W> {
    /// How many dice show these faces.
    pub count: u32,
    /// The dice that are then left.
    pub left: Left,
    /// Its weight, given the dice that were left before.
    pub weight: W,
}

/// A handful's faces in the order in which they are revealed.
#[derive(Debug)]
pub struct Sweep<W> {
    faces: Vec<i64>,
    groups: Vec<Group<W>>,
    start: Left,
}

#[derive(Debug)]
struct Group<W> {
    count: u32,
    /// The value of this group's digit in a [`Left`].
    unit: u64,
    /// Where each of its own faces stands in the sweep, and its weight.
    places: Vec<usize>,
    weights: Vec<W>,
    /// The weight of its faces from each on.
    rest: Vec<W>,
    /// If it is cards: how many the deck has from each face on.
    deck: Option<Vec<u32>>,
}

/// The weights of so many dice showing a face, from the `fewest` that can.
struct Hits<W> {
    fewest: u32,
    chances: Vec<W>,
    /// The weight of all larger numbers together, settled.
    more: W,
}

impl<W: Weight> Sweep<W> {
    /// Prepares to reveal `handful` in this `order`.
    pub fn new(handful: &Handful<W>, order: Order) -> Result<Self, DiceError> {
        let uncertain = handful.groups().iter().filter(|(_, die)| die.values().len() > 1);
        admit_bits(uncertain.map(|(count, die)| u64::from(*count) * die.total().bits()).sum())?;
        let mut faces: Vec<i64> =
            handful.groups().iter().flat_map(|(_, die)| die.values()).copied().collect();
        order.sort(&mut faces);
        faces.dedup();
        let (mut groups, mut unit) = (Vec::new(), 1u64);
        for ((count, die), deck) in handful.groups().iter().zip(&handful.decks) {
            let mut outcomes: Vec<_> = die.outcomes().collect();
            if order == Order::HighestFirst {
                outcomes.reverse();
            }
            let mut place = 0;
            let places = outcomes.iter().map(|(face, _)| {
                place += faces[place..].iter().take_while(|other| *other != face).count();
                place
            });
            let places = places.collect();
            let weights: Vec<W> = outcomes.into_iter().map(|(_, weight)| weight.clone()).collect();
            let (mut rest, mut sum, mut carry) =
                (vec![W::default()], W::default(), W::Carry::default());
            for weight in weights.iter().rev() {
                sum.add_carefully(weight, &mut carry);
                rest.push(sum.clone());
            }
            rest.reverse();
            let deck = deck.as_ref().map(|deck| cards_from_each(&deck.copies, order));
            groups.push(Group { count: *count, unit, places, weights, rest, deck });
            unit = unit.checked_mul(u64::from(*count) + 1).ok_or(DiceError::TooManyRolls)?;
        }
        Ok(Self { faces, groups, start: Left(unit - 1) })
    }

    /// Every face that some die has, in order.
    pub fn faces(&self) -> &[i64] {
        &self.faces
    }

    /// The dice at `ranks`, showing the face at `place`.
    #[inline]
    pub fn shown(&self, place: usize, ranks: Range<u32>) -> Shown {
        let face = self.faces[place];
        Shown { face, consecutive: place > 0 && self.faces[place - 1].abs_diff(face) == 1, ranks }
    }

    /// All the dice.
    pub fn start(&self) -> Left {
        self.start
    }

    /// How many dice that is.
    #[inline]
    pub fn count(&self, left: Left) -> u32 {
        if self.groups.len() == 1 {
            return left.0 as u32;
        }
        self.groups.iter().map(|group| group.digit(left)).sum()
    }

    /// The factor for never revealing the dice `left` on the faces from `place` on.
    pub fn settle(&self, place: usize, left: Left) -> W {
        let factors =
            self.groups.iter().map(|group| group.settle(group.digit(left), group.index(place)));
        factors.fold(W::of(1), |product, factor| product.times(&factor))
    }

    /// Every way that the dice `left` can fall on the next faces, those at `places`.
    ///
    /// To a caller that needs only `enough` more dice, all the ways with at least so many are one
    /// deal of exactly so many, with the others settled.
    pub fn deal(
        &self,
        places: Range<usize>,
        left: Left,
        enough: u32,
        meter: &Meter,
    ) -> Result<Vec<Deal<W>>, DiceError> {
        let mut deals = vec![Deal { count: 0, left, weight: W::of(1) }];
        let mut filled: Option<W> = None;
        // The factor for the dice of groups that a filled deal hasn't looked at, or has dealt from.
        let settled = |left: Left, dealt: usize| {
            let factors = self.groups.iter().enumerate().map(|(index, group)| {
                let place = if index < dealt { places.end } else { places.start };
                group.settle(group.digit(left), group.index(place))
            });
            factors.fold(W::of(1), |product, factor| product.times(&factor))
        };
        for (index, group) in self.groups.iter().enumerate() {
            let (dice, own) =
                (group.digit(left), group.index(places.start)..group.index(places.end));
            if dice == 0 || own.is_empty() {
                continue;
            }
            let Hits { fewest, chances, more } = group.hits(dice, own.clone(), enough, meter)?;
            let mut dealt = Vec::with_capacity(chances.len().min(enough as usize));
            for deal in &deals {
                let wanted = (enough - deal.count).saturating_sub(fewest) as usize;
                let (short, full) = chances.split_at(wanted.min(chances.len()));
                dealt.extend((fewest..).zip(short).map(|(hits, chance)| Deal {
                    count: deal.count + hits,
                    left: Left(deal.left.0 - u64::from(hits) * group.unit),
                    weight: deal.weight.times(chance),
                }));
                if !full.is_empty() {
                    let mut tail =
                        group.settle_each(full, dice - fewest - short.len() as u32, own.end);
                    tail.add(&more);
                    let others = settled(Left(deal.left.0 - u64::from(dice) * group.unit), index);
                    filled.get_or_insert_default().add(&deal.weight.times(&tail).times(&others));
                }
                meter.spend(chances.len() * chances[chances.len() - 1].words())?;
            }
            deals = dealt;
        }
        deals.extend(filled.map(|weight| Deal { count: enough, left: Left::default(), weight }));
        Ok(deals)
    }
}

/// The running sums of `copies`, which are lowest face first, from the end of a sweep to its start.
fn cards_from_each(copies: &[u32], order: Order) -> Vec<u32> {
    let mut cards = copies.to_vec();
    if order == Order::HighestFirst {
        cards.reverse();
    }
    cards.push(0);
    (1..cards.len()).rev().for_each(|at| cards[at - 1] += cards[at]);
    cards
}

impl<W: Weight> Group<W> {
    /// How many of its `dice` show its `own` next faces, for a caller who needs only `enough`.
    #[inline]
    fn hits(
        &self,
        dice: u32,
        own: Range<usize>,
        enough: u32,
        meter: &Meter,
    ) -> Result<Hits<W>, DiceError> {
        let all = |fewest, chances| Ok(Hits { fewest, chances, more: W::default() });
        if let Some(cards) = &self.deck {
            let (hits, misses) = (cards[own.start] - cards[own.end], cards[own.end]);
            return all(dice.saturating_sub(misses), W::hypergeometric(dice, hits, misses));
        }
        let hit = weight::sum(&self.weights[own.clone()]);
        if own.end == self.weights.len() {
            return all(dice, vec![W::settle(dice, &hit)]);
        }
        let odds = (&hit, &self.rest[own.end]);
        let (chances, more) = W::binomial_head(dice, odds, enough, meter)?;
        Ok(Hits { fewest: 0, chances, more })
    }

    /// The factor for never revealing so many `dice`, on its own faces from this `index` on.
    #[inline]
    fn settle(&self, dice: u32, index: usize) -> W {
        match &self.deck {
            Some(cards) => W::settle_cards(dice, cards[index]),
            None => W::settle(dice, &self.rest[index]),
        }
    }

    /// The sum of these `chances`, settled: the first leaves so many `dice`, and each one fewer.
    #[inline]
    fn settle_each(&self, chances: &[W], dice: u32, index: usize) -> W {
        if self.deck.is_none() {
            return weight::settle_each(chances, dice, &self.rest[index]);
        }
        let mut sum = W::default();
        for (chance, dice) in chances.iter().zip((0..=dice).rev()) {
            sum.add_product(chance, &self.settle(dice, index));
        }
        sum
    }

    fn digit(&self, left: Left) -> u32 {
        (left.0 / self.unit % (u64::from(self.count) + 1)) as u32
    }

    /// How many of its own faces come before `place`.
    fn index(&self, place: usize) -> usize {
        self.places.partition_point(|own| *own < place)
    }
}
