//! Values, with a pool as the chance of each of its rolls.

use self::Value::{Empty, Number, Pool, Sequence};
use super::outcomes::{compare, sum};
use super::{Chances, Mistake, Result};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Value {
    Number(i64),
    Sequence(Vec<i64>),
    Pool(Vec<Heap>),
    /// The empty die, and what `#` says of it.
    Empty(i64),
}

/// Dice that fall apart from the rest of their pool: one die, its explosions, or those that are kept.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Heap {
    pub(super) rolls: Chances<Vec<i64>>,
    /// One more die of the same kind, unless some were dropped.
    pub(super) die: Option<Chances<i64>>,
    /// If the number of dice is rolled, or is 0: the dice for each number.
    pub(super) cases: Option<Chances<Vec<Heap>>>,
}

impl Heap {
    pub(super) fn of(die: Chances<i64>) -> Self {
        Self { rolls: die.map(|face| vec![*face]), die: Some(die), cases: None }
    }

    /// Its dice as they lie on the table, each after a `change`.
    pub(super) fn as_thrown(&self, change: &dyn Fn(&Self) -> Result<Self>) -> Result<Self> {
        let Some(cases) = &self.cases else { return change(self) };
        let changed = |(heaps, chance): (Vec<Self>, _)| {
            Ok((heaps.iter().map(change).collect::<Result<_>>()?, chance))
        };
        let cases: Chances<Vec<Self>> =
            cases.clone().into_iter().map(changed).collect::<Result<_>>()?;
        let rolls = cases.then(|heaps| together(heaps.iter().cloned()));
        Ok(Self { rolls, die: None, cases: Some(cases) })
    }

    /// Replaces each face with a throw that depends on it.
    pub(super) fn each_die(&self, change: &dyn Fn(&i64) -> Chances<i64>) -> Self {
        let changed = |roll: &Vec<i64>| together(roll.iter().map(|face| Self::of(change(face))));
        Self {
            rolls: self.rolls.then(changed),
            die: self.die.as_ref().map(|die| die.then(change)),
            cases: self.cases.as_ref().map(|cases| {
                cases.map(|heaps| heaps.iter().map(|heap| heap.each_die(change)).collect())
            }),
        }
    }
}

/// The rolls of several heaps as one, lowest first.
fn together(heaps: impl Iterator<Item = Heap>) -> Chances<Vec<i64>> {
    heaps.fold(Chances::even([vec![]]), |all, heap| {
        all.then(|roll| heap.rolls.map(|more| sorted([&roll[..], more].concat(), false)))
    })
}

pub(super) fn sorted(mut roll: Vec<i64>, highest_first: bool) -> Vec<i64> {
    roll.sort_by(|a, b| if highest_first { compare(b, a) } else { compare(a, b) });
    roll
}

impl Value {
    pub(super) fn die(die: Chances<i64>) -> Self {
        if die.0.is_empty() { Empty(0) } else { Pool(vec![Heap::of(die)]) }
    }

    pub(super) fn is_dice(&self) -> bool {
        matches!(self, Pool(_) | Empty(_))
    }

    pub(super) fn members(&self) -> Result<Vec<i64>> {
        match self {
            Number(number) => Ok(vec![*number]),
            Sequence(members) => Ok(members.clone()),
            Pool(_) | Empty(_) => Err(Mistake),
        }
    }

    pub(super) fn number(&self) -> Result<i64> {
        sum(self.members()?)
    }

    pub(super) fn total(&self) -> Result<Chances<i64>> {
        Ok(match self {
            Number(_) | Sequence(_) => Chances::even([self.number()?]),
            Pool(heaps) => heaps.iter().fold(Chances::even([0]), |all, heap| {
                all.then(|total| {
                    heap.rolls.map(|roll| sum(roll.iter().chain([total]).copied()).unwrap())
                })
            }),
            Empty(_) => Chances::even([]),
        })
    }

    /// The die that an output shows.
    pub(super) fn faces(&self) -> Result<Chances<i64>> {
        if let Sequence(faces) = self { Ok(Chances::even(faces.clone())) } else { self.total() }
    }

    pub(super) fn pool(&self) -> Result<Self> {
        if self.is_dice() { Ok(self.clone()) } else { self.total().map(Self::die) }
    }

    pub(super) fn as_thrown(&self) -> Result<Self> {
        let Pool(heaps) = self else { return self.pool() };
        heaps
            .iter()
            .map(|heap| heap.as_thrown(&|it| Ok(it.clone())))
            .collect::<Result<_>>()
            .map(Pool)
    }

    pub(super) fn rolls(&self, highest_first: bool) -> Chances<Vec<i64>> {
        let Pool(heaps) = self else { return Chances::even([]) };
        together(heaps.iter().cloned()).map(|roll| sorted(roll.clone(), highest_first))
    }
}
