//! The ways to make dice from other dice. They are all that a backend has to know.

use oddsmith_dice::{Keep, Order, Ways};
use smallvec::{SmallVec, smallvec};

use super::{Arithmetic, Dice, Outline, Sequence, Statistic, Test, Value};
use crate::diagnostic::Result;
use crate::outcome::{Codebook, Field};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DiceOp {
    /// The die without outcomes, and what `#` says of it.
    Empty(u64),
    /// The fair die from one face up to another.
    Fair(i64, i64),
    Faces(Sequence),
    /// `0d6`: one die that shows 0, in place of none of these.
    StandIn(Dice),

    // These give pools.
    /// So many dice, each the total of these.
    Repeat(u64, Dice),
    /// As many of the second as the first shows. Its second group is what a negative count rolls.
    Varying(Dice, Dice),
    /// So many of these cards.
    Hand(u64, Sequence),
    Join(Vec<Dice>),
    EachDie(Dice, Change),
    Keep(Dice, Keep),

    // These give one die.
    /// The total of as many of the second as the first shows.
    RepeatRandom(Dice, Dice),
    Arithmetic(Arithmetic, Term, Term),
    /// A statistic of one roll, sorted in this order.
    Read(Dice, Statistic, Order),
    /// How many pairs of a die from each pool agree.
    Matches(Dice, Dice),
    /// The case for whatever the first shows. They are sorted.
    Switch(Dice, Vec<(i64, Dice)>),
    /// One of these by its weight. Each has the sum of the weights up to and with its own.
    Weighted(Vec<(Term, Ways)>),
}

/// What happens to each die of a pool.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Change {
    Negate,
    /// The highest, or the lowest, of a face and this amount.
    Clamp(Arithmetic, i64),
    Reroll {
        test: Test,
        once: bool,
    },
    /// `rules` has a test and a depth for each group of the pool.
    Explode {
        rules: Vec<(Test, u64)>,
        compound: bool,
        /// Whether the depths stand for no end at all.
        is_endless: bool,
    },
    /// A record becomes this field of it.
    Field(Field),
    /// A value becomes the record that has it in this field.
    Wrap(Field),
}

impl Change {
    /// What a face becomes. For a change that rolls again, it only checks that it can.
    #[inline]
    pub(crate) fn of(&self, codebook: &Codebook, face: i64) -> Result<i64> {
        let admit = |Test(how, amount): Test| how.admit(codebook, &[face, amount]).map(|()| face);
        match *self {
            Self::Negate => Arithmetic::Subtract.of_any(codebook, 0, face),
            Self::Clamp(rule, amount) => rule.of_any(
                codebook,
                codebook.quantity(face, "a face under `min` or `max`")?,
                amount,
            ),
            Self::Reroll { test, .. } => admit(test),
            Self::Explode { compound: true, .. } => codebook.quantity(face, "a face under `!!`"),
            Self::Explode { ref rules, .. } => rules.iter().try_fold(face, |_, it| admit(it.0)),
            Self::Field(field) => codebook.single_field(face, field),
            Self::Wrap(field) => Ok(codebook.of_record([(field, codebook.in_field(face)?)])),
        }
    }
}

/// A value in arithmetic, where a sequence stands for its sum.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    Number(i64),
    Dice(Dice),
}

impl From<Term> for Value {
    fn from(term: Term) -> Self {
        match term {
            Term::Number(number) => Self::Number(number),
            Term::Dice(dice) => Self::Dice(dice),
        }
    }
}

/// The dice that an operation is made from, by shared or by mutable reference.
macro_rules! parts {
    ($op:expr) => {
        match $op {
            DiceOp::Empty(_)
            | DiceOp::Fair(..)
            | DiceOp::Faces(_)
            | DiceOp::Hand(..)
            | DiceOp::Arithmetic(_, Term::Number(_), Term::Number(_)) => smallvec![],
            DiceOp::StandIn(part)
            | DiceOp::Repeat(_, part)
            | DiceOp::EachDie(part, _)
            | DiceOp::Keep(part, _)
            | DiceOp::Read(part, ..)
            | DiceOp::Arithmetic(_, Term::Dice(part), Term::Number(_))
            | DiceOp::Arithmetic(_, Term::Number(_), Term::Dice(part)) => smallvec![part],
            DiceOp::RepeatRandom(left, right)
            | DiceOp::Varying(left, right)
            | DiceOp::Matches(left, right)
            | DiceOp::Arithmetic(_, Term::Dice(left), Term::Dice(right)) => smallvec![left, right],
            DiceOp::Join(pools) => pools.into_iter().collect(),
            DiceOp::Switch(selector, cases) => {
                cases.into_iter().map(|(_, case)| case).chain([selector]).collect()
            }
            DiceOp::Weighted(cases) => {
                let cases = cases.into_iter();
                cases
                    .filter_map(|(it, _)| if let Term::Dice(it) = it { Some(it) } else { None })
                    .collect()
            }
        }
    };
}

impl DiceOp {
    pub(crate) fn parts(&self) -> SmallVec<[&Dice; 2]> {
        parts!(self)
    }

    pub(crate) fn parts_mut(&mut self) -> SmallVec<[&mut Dice; 2]> {
        parts!(self)
    }

    /// How to make its dice [as they lie](Dice::as_thrown), if its result isn't that.
    pub(super) fn as_thrown(&self) -> Option<Self> {
        match self {
            Self::StandIn(die) => Some(Self::Repeat(0, die.clone())),
            Self::RepeatRandom(count, die) => Some(Self::Varying(count.clone(), die.clone())),
            Self::Join(_) | Self::EachDie(..)
                if !self.parts().into_iter().all(Dice::is_as_thrown) =>
            {
                let mut op = self.clone();
                op.parts_mut().into_iter().for_each(|part| *part = part.as_thrown().clone());
                Some(op)
            }
            _ => None,
        }
    }

    /// The outline of its result, given that no part is the empty die.
    pub(super) fn outline(&self) -> Outline {
        match self {
            Self::Empty(size) => Outline::empty(*size),
            Self::Repeat(count, _) => Outline { sizes: (*count, *count), ..Outline::DIE },
            Self::Varying(..) => Outline { sizes: (0, u64::MAX), groups: 2, ..Outline::DIE },
            Self::Hand(count, _) => {
                Outline { sizes: (*count, *count), dealt: true, ..Outline::DIE }
            }
            Self::Join(pools) => {
                let nothing = Outline { sizes: (0, 0), groups: 0, ..Outline::DIE };
                pools.iter().map(Dice::outline).fold(nothing, |all, one| Outline {
                    sizes: (
                        all.sizes.0.saturating_add(one.sizes.0),
                        all.sizes.1.saturating_add(one.sizes.1),
                    ),
                    groups: all.groups.saturating_add(one.groups),
                    trims: all.trims.max(one.trims),
                    exploding: all.exploding || one.exploding,
                    dealt: all.dealt || one.dealt,
                    empty: false,
                })
            }
            Self::EachDie(pool, change) => match (change, *pool.outline()) {
                (Change::Explode { compound: false, .. }, outline) => {
                    Outline { sizes: (outline.sizes.0, u64::MAX), exploding: true, ..outline }
                }
                (Change::Explode { compound: true, .. }, outline)
                | (Change::Negate | Change::Clamp(..) | Change::Reroll { .. }, outline)
                | (Change::Field(_) | Change::Wrap(_), outline) => outline,
            },
            Self::Keep(pool, keep) => {
                let Outline { sizes: (fewest, most), trims, .. } = *pool.outline();
                let [fewest, most] = [fewest, most].map(|dice| Keep::window(&[*keep], dice));
                let sizes = (fewest.end - fewest.start, most.end - most.start);
                Outline { sizes, trims: trims + 1, ..*pool.outline() }
            }
            Self::Fair(..)
            | Self::Faces(_)
            | Self::StandIn(_)
            | Self::RepeatRandom(..)
            | Self::Arithmetic(..)
            | Self::Read(..)
            | Self::Matches(..)
            | Self::Switch(..)
            | Self::Weighted(_) => Outline::DIE,
        }
    }
}
