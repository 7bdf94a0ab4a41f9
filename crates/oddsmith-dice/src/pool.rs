//! Dice rolled together: groups of like dice, and which of them are kept.

mod best;
mod deck;
mod extremes;
mod group;
mod handful;
mod pattern;
mod ranks;
mod rolls;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use self::deck::Deck;
use self::group::{Group, Varying};
pub use self::handful::{Deal, Handful, Left, Sweep};
use self::handful::{Dice, Like};
pub use self::pattern::{Pattern, Progress};
pub use self::ranks::{Keep, Order, Ranks, Shown};
pub use self::rolls::{Cursor, Rolls};
use crate::{DiceError, Die, Meter, Mixture, Weight};

/// The most handfuls that an exploding, varying or nested pool may turn out to be.
const MOST_HANDFULS: usize = 1_000_000;

fn admit_handfuls(count: usize) -> Result<(), DiceError> {
    if count > MOST_HANDFULS { Err(DiceError::TooManyRolls) } else { Ok(()) }
}

/// A pool of dice, none of them empty. A pool without dice totals 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Pool<W> {
    groups: Vec<Group<W>>,
    keeps: Vec<Keep>,
}

impl<W: Weight> Pool<W> {
    /// `count` like dice.
    pub fn of(count: u64, die: Arc<Die<W>>) -> Self {
        Self { groups: vec![Group::Alike { count, die }], keeps: Vec::new() }
    }

    /// So many of these `cards`, which must be enough, dealt without replacement.
    pub fn hand(count: u64, cards: &[i64]) -> Self {
        let deck = Deck::new(cards.iter().map(|card| (*card, 1)));
        if count <= 1 {
            return Self::of(count, deck.die);
        }
        Self { groups: vec![Group::Hand { count, deck: deck.into() }], keeps: Vec::new() }
    }

    /// All these pools' dice as one pool.
    pub fn join<'a>(pools: impl IntoIterator<Item = &'a Self>) -> Self {
        let groups = pools.into_iter().flat_map(|pool| match pool.keeps.is_empty() {
            true => pool.groups.clone(),
            false => vec![Group::Nested(pool.clone())],
        });
        Self { groups: groups.collect(), keeps: Vec::new() }
    }

    /// Its number of dice and their die, if they are all alike and all kept.
    pub fn alike(&self) -> Option<(u64, &Arc<Die<W>>)> {
        match (&self.groups[..], &self.keeps[..]) {
            ([Group::Alike { count, die }], []) => Some((*count, die)),
            _ => None,
        }
    }

    /// The fewest and the most dice that it keeps.
    pub fn sizes(&self) -> (u64, u64) {
        let kept = |dice| {
            let window = Keep::window(&self.keeps, dice);
            window.end - window.start
        };
        let (fewest, most) = self.rolled();
        (kept(fewest), kept(most))
    }

    /// The fewest and the most dice that it has to choose from.
    fn rolled(&self) -> (u64, u64) {
        self.groups.iter().fold((0u64, 0u64), |(fewest, most), group| {
            let (least, greatest) = group.sizes();
            (fewest.saturating_add(least), most.saturating_add(greatest))
        })
    }

    /// The die of each group, as it is first rolled.
    pub fn dice(&self) -> Vec<&Die<W>> {
        let dice = self.groups.iter().flat_map(|group| match group {
            Group::Alike { die, .. } => vec![&**die],
            Group::Exploding { explosion, .. } => vec![explosion.fresh()],
            Group::Nested(pool) | Group::Varying(Varying { kinds: pool, .. }) => pool.dice(),
            Group::Projected(projection) => projection.dice.iter().collect(),
            Group::Hand { deck, .. } => vec![&*deck.die],
        });
        dice.collect()
    }

    /// The same pool with fewer dice kept.
    pub fn keeping(&self, keep: Keep) -> Self {
        Self { groups: self.groups.clone(), keeps: [&self.keeps[..], &[keep]].concat() }
    }

    /// The same pool with every face negated.
    pub fn negated(&self) -> Result<Self, DiceError> {
        if self.dice().iter().any(|die| die.values().first() == Some(&i64::MIN)) {
            return Err(DiceError::Overflow);
        }
        let groups = self.groups.iter().map(|group| match group {
            Group::Nested(pool) => Ok(Group::Nested(pool.negated()?)),
            _ => group.with_faces(&|face| -face),
        });
        let keeps = self.keeps.iter().map(|keep| keep.mirrored()).collect();
        Ok(Self { groups: groups.collect::<Result<_, _>>()?, keeps })
    }

    /// An untrimmed pool with every face moved into `low..=high`.
    pub fn clamped(&self, low: i64, high: i64) -> Result<Self, DiceError> {
        self.relabelled(&|face| face.clamp(low, high))
    }

    /// An untrimmed pool whose dice are rerolled if they pass `test`: `once`, or until they don't.
    pub fn rerolled(&self, test: impl Fn(i64) -> bool, once: bool) -> Result<Self, DiceError> {
        let reroll = |die: &Die<W>, fresh: &Die<W>| {
            let mut mixture = Mixture::default();
            if die.values().iter().any(|face| test(*face)) {
                let again = if once { fresh.clone() } else { fresh.given(|face| !test(face))? };
                mixture.add_die(&again, &die.mass(&test))?;
            }
            for (face, weight) in die.outcomes().filter(|(face, _)| !test(*face)) {
                mixture.add(face, weight)?;
            }
            mixture.finish()
        };
        self.with_groups(|group| group.with_dice(&reroll))
    }

    fn with_groups(
        &self,
        change: impl FnMut(&Group<W>) -> Result<Group<W>, DiceError>,
    ) -> Result<Self, DiceError> {
        Ok(Self {
            groups: self.groups.iter().map(change).collect::<Result<_, _>>()?,
            keeps: self.keeps.clone(),
        })
    }

    /// The sum of `score(face)` over the kept dice: a total, or a count of successes.
    pub fn score(&self, score: &dyn Fn(i64) -> i64, meter: &Meter) -> Result<Die<W>, DiceError> {
        if self.sizes().1 < self.rolled().1 {
            if let [Group::Varying(varying)] = &self.groups[..] {
                return varying.score_kept(&self.keeps, score, meter);
            }
            if let Some(dropped) = self.few_dropped() {
                return self.score_between(dropped, score, meter);
            }
            return self
                .ask(meter, |handful| handful.score(score, |order| handful.kept(order), meter));
        }
        self.groups
            .iter()
            .try_fold(Die::certain(0), |sum, group| group.added_to(&sum, score, meter))
    }

    /// The sum of the kept dice at these `positions`, counted from 1 in `order`.
    pub fn pick(
        &self,
        positions: &[i64],
        order: Order,
        meter: &Meter,
    ) -> Result<Die<W>, DiceError> {
        self.ask(meter, |handful| {
            handful.score(&|face| face, |sweep| handful.positions(positions, order, sweep), meter)
        })
    }

    /// The size of a pattern among the kept dice.
    pub fn find(&self, pattern: Pattern, meter: &Meter) -> Result<Die<W>, DiceError> {
        self.ask(meter, |handful| handful.find(pattern, meter))
    }

    fn ask(
        &self,
        meter: &Meter,
        question: impl Fn(&Handful<W>) -> Result<Die<W>, DiceError>,
    ) -> Result<Die<W>, DiceError> {
        let handfuls = self.handfuls(meter)?;
        if let [(handful, _)] = &handfuls[..] {
            return question(handful);
        }
        let mut mixture = Mixture::default();
        for (handful, weight) in &handfuls {
            mixture.add_die(&question(handful)?, weight)?;
        }
        mixture.finish()
    }

    /// The fixed sets of dice that it may turn out to be, with their weights. Without explosions
    /// or nesting there is just one.
    pub fn handfuls(&self, meter: &Meter) -> Result<Vec<(Handful<W>, W)>, DiceError> {
        let choices = match self.few_kept() {
            Some(kept) => self.rolls_of(kept, meter)?,
            None => self.choices(meter)?,
        };
        choices
            .into_iter()
            .map(|(dice, weight)| Ok((Handful::new(dice, &self.keeps)?, weight)))
            .collect()
    }

    /// Each way to take one of every group's choices.
    fn choices(&self, meter: &Meter) -> Result<Vec<(Dice<W>, W)>, DiceError> {
        let mut partial = vec![(Vec::new(), W::of(1))];
        for group in &self.groups {
            let choices = group.choices(meter)?;
            let count = partial.len().saturating_mul(choices.len());
            admit_handfuls(count)?;
            meter.spend(count * (1 + partial[0].0.len()))?;
            let extended = partial.iter().flat_map(|(dice, weight): &(Dice<W>, W)| {
                choices
                    .iter()
                    .map(move |(more, factor)| ([&dice[..], more].concat(), weight.times(factor)))
            });
            partial = extended.collect();
        }
        Ok(partial)
    }
}

impl<W: Weight> Hash for Pool<W> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.keeps.hash(state);
        for group in &self.groups {
            match group {
                Group::Alike { count, die } => (count, die).hash(state),
                Group::Exploding { count, explosion } => (count, explosion.fresh()).hash(state),
                Group::Varying(Varying { counts, kinds }) => (counts, kinds).hash(state),
                Group::Nested(pool) => pool.hash(state),
                Group::Projected(projection) => projection.dice.hash(state),
                Group::Hand { count, deck } => (count, &deck.die).hash(state),
            }
        }
    }
}
