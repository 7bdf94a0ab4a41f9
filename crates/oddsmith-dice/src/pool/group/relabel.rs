//! Giving a pool's dice other faces.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Group;
use crate::{DiceError, Die, Pool, Weight};

type Rule<'a> = &'a dyn Fn(i64) -> i64;

/// The dice that a pool keeps, showing other faces than those by which it chose them.
#[derive(Debug, PartialEq)]
pub(in crate::pool) struct Projection<W> {
    pub(super) pool: Pool<W>,
    faces: FxHashMap<i64, i64>,
    /// The pool's dice, with their new faces.
    pub(in crate::pool) dice: Vec<Die<W>>,
}

impl<W: Weight> Projection<W> {
    fn group(pool: &Pool<W>, rule: Rule) -> Result<Group<W>, DiceError> {
        let faces = pool.faces().into_iter().map(|face| (face, rule(face))).collect();
        let dice = pool.dice().into_iter().map(|die| die.map(|face| Ok(rule(face))));
        let dice = dice.collect::<Result<_, DiceError>>()?;
        Ok(Group::Projected(Arc::new(Self { pool: pool.clone(), faces, dice })))
    }

    pub(super) fn face(&self, old: i64) -> i64 {
        self.faces[&old]
    }
}

impl<W: Weight> Pool<W> {
    /// Every face that some die has, lowest first.
    pub fn faces(&self) -> Vec<i64> {
        let mut faces = Vec::from_iter(self.dice().into_iter().flat_map(Die::values).copied());
        faces.sort_unstable();
        faces.dedup();
        faces
    }

    /// The same pool with new faces, by which its dice are then kept or dropped.
    pub fn relabelled(&self, rule: Rule) -> Result<Self, DiceError> {
        self.with_groups(|group| match group {
            Group::Nested(pool) => pool.relabelled(rule).map(Group::Nested),
            _ => group.with_faces(rule),
        })
    }

    /// The dice that it keeps now, with new faces.
    pub fn projected(&self, rule: Rule) -> Result<Self, DiceError> {
        if self.keeps.is_empty() {
            return self.with_groups(|group| group.with_faces(rule));
        }
        Ok(Self { groups: vec![Projection::group(self, rule)?], keeps: Vec::new() })
    }
}

impl<W: Weight> Group<W> {
    /// The dice that it gives to its pool, with new faces.
    pub(in crate::pool) fn with_faces(&self, rule: Rule) -> Result<Self, DiceError> {
        match self {
            Self::Alike { .. } | Self::Exploding { .. } | Self::Varying(_) => {
                self.with_dice(&|die, _| die.map(|face| Ok(rule(face))))
            }
            Self::Hand { count, deck } => {
                Ok(Self::Hand { count: *count, deck: deck.map(rule).into() })
            }
            Self::Nested(pool) => Projection::group(pool, rule),
            Self::Projected(it) => Projection::group(&it.pool, &|face| rule(it.face(face))),
        }
    }
}
