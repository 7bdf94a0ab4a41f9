//! The numbers that can be read from a roll.

use std::sync::Arc;

use oddsmith_dice::{DiceError, Pattern};

use super::{Arithmetic, Comparison, Sequence, Test};
use crate::diagnostic::Result;
use crate::outcome::Codebook;

/// A number that can be read from a sequence, from a pool, or bit by bit in a plan.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Statistic {
    Total,
    Count(Score),
    /// The member at a position, counted from 1.
    Position(i64),
    /// The sum of several. They are sorted, so that a plan knows them in any order.
    Positions(Sequence),
    Pattern(Pattern),
}

impl Statistic {
    pub(crate) fn at(positions: &[i64]) -> Self {
        if let [position] = positions {
            return Self::Position(*position);
        }
        Self::Positions(sorted(positions))
    }

    /// The positions that it picks, if the order of a roll matters to it.
    pub(crate) fn positions(&self) -> Option<&[i64]> {
        match self {
            Self::Position(position) => Some(std::slice::from_ref(position)),
            Self::Positions(positions) => Some(positions),
            Self::Total | Self::Count(_) | Self::Pattern(_) => None,
        }
    }

    pub(crate) fn is_sum(&self) -> bool {
        matches!(self, Self::Total | Self::Positions(_))
    }

    /// Whether its value for any roll of these `faces` takes no codebook.
    pub(crate) fn is_plain(&self, codebook: &Codebook, faces: &[i64]) -> bool {
        match self {
            Self::Count(Score::Tests { success, failure }) => {
                [success].into_iter().chain(failure).all(|Test(how, amount)| {
                    !how.needs_order() || !codebook.any_code(faces) && !codebook.is_code(*amount)
                })
            }
            _ if self.is_sum() && codebook.any_code(faces) => false,
            _ => self.admit(codebook, faces).is_ok(),
        }
    }

    /// Checks that it makes sense of these `faces`, short of adding them up.
    pub(crate) fn admit(&self, codebook: &Codebook, faces: &[i64]) -> Result<()> {
        match self {
            Self::Position(position) => codebook.numbers(&[*position], "a position"),
            Self::Positions(positions) => codebook.numbers(positions, "a position"),
            Self::Pattern(Pattern::SetsOf(size)) => codebook.numbers(&[*size], "the size of a set"),
            Self::Pattern(Pattern::LongestStraight) => {
                codebook.numbers(faces, "a face of a straight")
            }
            Self::Count(Score::Tests { success, failure }) => {
                [success].into_iter().chain(failure).try_for_each(|Test(how, amount)| {
                    how.admit(codebook, faces).and(how.admit(codebook, &[*amount]))
                })
            }
            Self::Total
            | Self::Count(Score::Members(_))
            | Self::Pattern(Pattern::LargestSet | Pattern::Contains(_)) => Ok(()),
        }
    }

    /// Its value for a roll of outcomes of any kind.
    #[inline(always)]
    pub(crate) fn of_any(&self, codebook: &Codebook, roll: &[i64]) -> Result<i64> {
        if codebook.is_used() { self.among_codes(codebook, roll) } else { Ok(self.of(roll)?) }
    }

    #[inline(never)]
    fn among_codes(&self, codebook: &Codebook, roll: &[i64]) -> Result<i64> {
        self.admit(codebook, roll)?;
        let total = |mut terms: &mut dyn Iterator<Item = i64>| {
            let first = terms.next().unwrap_or(0);
            (&mut terms).try_fold(first, |sum, term| Arithmetic::Add.of_any(codebook, sum, term))
        };
        match self {
            Self::Total => total(&mut roll.iter().copied()),
            Self::Positions(positions) => {
                let there = positions.iter().filter(|it| (1..=roll.len() as i64).contains(it));
                total(&mut there.map(|position| member(roll, *position)))
            }
            Self::Count(score) if codebook.has_fractions() => {
                Ok(roll.iter().map(|face| score.of_any(codebook, *face)).sum())
            }
            Self::Count(_) | Self::Position(_) | Self::Pattern(_) => Ok(self.of(roll)?),
        }
    }

    #[inline]
    pub(crate) fn of(&self, roll: &[i64]) -> Result<i64, DiceError> {
        match self {
            Self::Total => sum(roll.iter().copied()),
            Self::Count(score) => Ok(score.count(roll)),
            Self::Position(position) => Ok(member(roll, *position)),
            Self::Positions(positions) => pick(roll, positions),
            Self::Pattern(pattern) => Ok(pattern.in_roll(roll)),
        }
    }
}

/// What each die adds to a count.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Score {
    Tests {
        success: Test,
        failure: Option<Test>,
    },
    /// One for each of these that it equals. They are sorted.
    Members(Sequence),
}

impl Score {
    pub(super) fn test(success: Test) -> Self {
        Self::Tests { success, failure: None }
    }

    pub(crate) fn members(members: &[i64]) -> Self {
        if let [face] = members {
            return Self::test(Test(Comparison::Equal, *face));
        }
        Self::Members(sorted(members))
    }

    #[inline]
    pub(crate) fn of(&self, face: i64) -> i64 {
        self.of_any(&Codebook::UNUSED, face)
    }

    #[inline(always)]
    pub(crate) fn of_any(&self, codebook: &Codebook, face: i64) -> i64 {
        match self {
            Self::Tests { success, failure } => {
                i64::from(success.passes_in(codebook, face))
                    - i64::from(failure.is_some_and(|test| test.passes_in(codebook, face)))
            }
            Self::Members(members) => {
                let from = members.partition_point(|member| *member < face);
                members[from..].partition_point(|member| *member == face) as i64
            }
        }
    }

    #[inline]
    fn count(&self, faces: &[i64]) -> i64 {
        match self {
            Self::Tests { success, failure: None } => success.count(faces),
            _ => faces.iter().map(|face| self.of(*face)).sum(),
        }
    }
}

/// How many pairs of a member from each agree.
pub(crate) fn matches(values: &[i64], roll: &[i64]) -> i64 {
    if values.len() > 64 {
        return Score::members(values).count(roll);
    }
    values.iter().map(|value| Test(Comparison::Equal, *value).count(roll)).sum()
}

/// The member at `position`, counted from 1, or 0 if there is none.
#[inline]
pub(crate) fn member(members: &[i64], position: i64) -> i64 {
    let index = usize::try_from(position.wrapping_sub(1)).ok();
    index.and_then(|index| members.get(index)).map_or(0, |member| *member)
}

/// The sum of the members at `positions`.
pub(crate) fn pick(members: &[i64], positions: &[i64]) -> Result<i64, DiceError> {
    sum(positions.iter().map(|position| member(members, *position)))
}

fn sorted(members: &[i64]) -> Sequence {
    let mut members = members.to_vec();
    members.sort_unstable();
    Arc::new(members)
}

/// A sum that overflows only if its result does.
fn sum(terms: impl Iterator<Item = i64>) -> Result<i64, DiceError> {
    terms.map(i128::from).sum::<i128>().try_into().or(Err(DiceError::Overflow))
}
