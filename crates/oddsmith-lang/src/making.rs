//! The ways to make dice from other dice.
//!
//! Every operator and built-in comes down to these. Exact evaluation computes each at once; a
//! simulation keeps it as a recipe, and rolls it later.

mod outline;
mod scoring;

use oddsmith_dice::{Keep, Order, Pattern};
use smallvec::{SmallVec, smallvec};

pub(crate) use self::outline::{Outline, Outlined};
pub(crate) use self::scoring::Scoring;
use crate::operator::{Binary, Test};
use crate::value::Sequence;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Making<P> {
    /// The die without outcomes, of which `#` is `size`.
    Empty {
        size: u64,
    },
    Fair {
        low: i64,
        high: i64,
    },
    Faces(Sequence),

    // These give pools.
    /// `count` dice, each the total of `die`.
    Repeat {
        count: u64,
        die: P,
    },
    Join(Vec<P>),
    Negate(P),
    Clamp {
        pool: P,
        low: i64,
        high: i64,
    },
    Reroll {
        pool: P,
        test: Test,
        once: bool,
    },
    /// `rules` has a test and a depth for each group of the pool.
    Explode {
        pool: P,
        rules: Vec<(Test, u64)>,
        compound: bool,
    },
    Keep(P, Keep),

    // These give one die.
    RepeatRandom {
        count: P,
        die: P,
    },
    Binary(Binary, Term<P>, Term<P>),
    Absolute(P),
    Pick {
        pool: P,
        positions: Sequence,
        order: Order,
    },
    Count(P, Scoring),
    Find(P, Pattern),
    /// How many pairs of a die from each pool agree.
    Matches(P, P),
    /// The case for whatever `selector` shows. They are sorted.
    Choose {
        selector: P,
        cases: Vec<(i64, P)>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Term<P> {
    Number(i64),
    Dice(P),
}

impl<P: Outlined> Making<P> {
    pub(crate) fn certain(value: i64) -> Self {
        Self::Fair { low: value, high: value }
    }

    pub(crate) fn total(die: P) -> Self {
        Self::Repeat { count: 1, die }
    }

    /// The same, with no empty die left among its parts.
    pub(crate) fn without_empty_parts(self) -> Self {
        let is_empty = |pool: &P| pool.outline().empty;
        if !self.parts().into_iter().any(is_empty) {
            return self;
        }
        match self {
            Self::Join(mut pools) if !pools.iter().all(is_empty) => {
                pools.retain(|pool| !is_empty(pool));
                Self::Join(pools)
            }
            Self::RepeatRandom { .. } => Self::Empty { size: 1 },
            Self::Pick { pool, positions, .. }
                if pool.outline().sizes.1 == 1 && !positions.contains(&1) =>
            {
                Self::certain(0)
            }
            _ => Self::Empty { size: 0 },
        }
    }

    /// The pool whose dice it changes one at a time, if that is what it does.
    pub(crate) fn changed_die_by_die(&self) -> Option<&P> {
        match self {
            Self::Negate(pool)
            | Self::Clamp { pool, .. }
            | Self::Reroll { pool, .. }
            | Self::Explode { pool, .. } => Some(pool),
            _ => None,
        }
    }

    /// The dice that it is made from.
    pub(crate) fn parts(&self) -> SmallVec<[&P; 2]> {
        match self {
            Self::Empty { .. } | Self::Fair { .. } | Self::Faces(_) => smallvec![],
            Self::Repeat { die: pool, .. }
            | Self::Negate(pool)
            | Self::Clamp { pool, .. }
            | Self::Reroll { pool, .. }
            | Self::Explode { pool, .. }
            | Self::Keep(pool, _)
            | Self::Absolute(pool)
            | Self::Pick { pool, .. }
            | Self::Count(pool, _)
            | Self::Find(pool, _) => smallvec![pool],
            Self::RepeatRandom { count: left, die: right } | Self::Matches(left, right) => {
                smallvec![left, right]
            }
            Self::Join(pools) => pools.iter().collect(),
            Self::Binary(_, left, right) => {
                [left, right].into_iter().filter_map(Term::dice).collect()
            }
            Self::Choose { selector, cases } => {
                cases.iter().map(|(_, case)| case).chain([selector]).collect()
            }
        }
    }

    /// The same, made from dice that are represented another way.
    pub(crate) fn convert<Q, E>(
        &self,
        mut part: impl FnMut(&P) -> Result<Q, E>,
    ) -> Result<Making<Q>, E> {
        Ok(match self.clone() {
            Self::Empty { size } => Making::Empty { size },
            Self::Fair { low, high } => Making::Fair { low, high },
            Self::Faces(faces) => Making::Faces(faces),
            Self::Repeat { count, die } => Making::Repeat { count, die: part(&die)? },
            Self::Join(pools) => Making::Join(pools.iter().map(part).collect::<Result<_, _>>()?),
            Self::Negate(pool) => Making::Negate(part(&pool)?),
            Self::Clamp { pool, low, high } => Making::Clamp { pool: part(&pool)?, low, high },
            Self::Reroll { pool, test, once } => Making::Reroll { pool: part(&pool)?, test, once },
            Self::Explode { pool, rules, compound } => {
                Making::Explode { pool: part(&pool)?, rules, compound }
            }
            Self::Keep(pool, keep) => Making::Keep(part(&pool)?, keep),
            Self::RepeatRandom { count, die } => {
                Making::RepeatRandom { count: part(&count)?, die: part(&die)? }
            }
            Self::Binary(binary, left, right) => {
                let mut term = |term| match term {
                    Term::Number(number) => Ok(Term::Number(number)),
                    Term::Dice(pool) => part(&pool).map(Term::Dice),
                };
                Making::Binary(binary, term(left)?, term(right)?)
            }
            Self::Absolute(pool) => Making::Absolute(part(&pool)?),
            Self::Pick { pool, positions, order } => {
                Making::Pick { pool: part(&pool)?, positions, order }
            }
            Self::Count(pool, scoring) => Making::Count(part(&pool)?, scoring),
            Self::Find(pool, pattern) => Making::Find(part(&pool)?, pattern),
            Self::Matches(left, right) => Making::Matches(part(&left)?, part(&right)?),
            Self::Choose { selector, cases } => Making::Choose {
                selector: part(&selector)?,
                cases: cases
                    .iter()
                    .map(|(value, case)| Ok((*value, part(case)?)))
                    .collect::<Result<_, _>>()?,
            },
        })
    }
}

impl<P> Term<P> {
    fn dice(&self) -> Option<&P> {
        if let Self::Dice(pool) = self { Some(pool) } else { None }
    }
}
