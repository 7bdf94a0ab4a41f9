//! Counting dice.

use std::sync::Arc;

use crate::operator::Test;
use crate::value::Sequence;

/// What each die adds to a count.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scoring {
    Tests {
        success: Test,
        failure: Option<Test>,
    },
    /// One for each of these that it equals. They are sorted.
    Members(Sequence),
}

impl Scoring {
    pub(crate) fn test(success: Test) -> Self {
        Self::Tests { success, failure: None }
    }

    pub(crate) fn members(members: &[i64]) -> Self {
        let mut members = members.to_vec();
        members.sort_unstable();
        Self::Members(Arc::new(members))
    }

    #[inline]
    pub(crate) fn score(&self, face: i64) -> i64 {
        match self {
            Self::Tests { success, failure } => {
                i64::from(success.passes(face))
                    - i64::from(failure.is_some_and(|test| test.passes(face)))
            }
            Self::Members(members) => {
                let from = members.partition_point(|member| *member < face);
                members[from..].partition_point(|member| *member == face) as i64
            }
        }
    }

    pub(crate) fn count(&self, faces: &[i64]) -> i64 {
        faces.iter().map(|face| self.score(*face)).sum()
    }
}
