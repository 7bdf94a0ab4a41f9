//! The members and fields that a value is sure to have.

use std::collections::BTreeSet;

use crate::ops::Kind;
use crate::outcome::Field;

/// What is larger than this stays whole, as each read of it would take as many variables.
pub(super) const MOST_MEMBERS: usize = 16;
const MOST_PIECES: usize = 100;
const MOST_DEPTH: usize = 4;

/// A value, taken apart as far as it can be.
#[derive(Clone, PartialEq)]
pub(super) enum Pieces<T> {
    Whole(T),
    Record(Vec<(Field, Self)>),
    List(Vec<Self>),
}

/// Its fields are in order.
pub(super) type Structure = Pieces<Sort>;

/// One step into a structure. Members count from 0.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Field(Field),
    Member(usize),
}

/// What a value that isn't taken apart may be.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Sort {
    /// A bit for each.
    pub(super) kinds: u8,
    /// Its number, if that is always the same.
    pub(super) only: Option<i64>,
}

impl From<Kind> for Sort {
    fn from(kind: Kind) -> Self {
        Self::of(&[kind])
    }
}

impl Sort {
    /// That of a variable that nothing has been found to assign.
    pub(super) const NOTHING: Self = Self::of(&[]);
    pub(super) const NUMBER: Self = Self::of(&[Kind::Number]);
    pub(super) const PLAIN: Self = Self::of(&[Kind::Number, Kind::Sequence]);
    pub(super) const ANY: Self = Self::of(&[Kind::Number, Kind::Sequence, Kind::Dice]);
    /// It is the record that has no fields, too.
    pub(super) const ZERO: Self = Self { only: Some(0), ..Self::NUMBER };

    const fn of(kinds: &[Kind]) -> Self {
        let [first, rest @ ..] = kinds else { return Self { kinds: 0, only: None } };
        Self { kinds: 1 << *first as u8 | Self::of(rest).kinds, only: None }
    }

    pub(super) fn or(self, other: Self) -> Self {
        let only = self.only.filter(|_| self == other);
        Self { kinds: self.kinds | other.kinds, only }
    }

    pub(super) fn may_be(self, kind: Kind) -> bool {
        self.kinds & Self::from(kind).kinds != 0
    }

    pub(super) fn without(self, kind: Kind) -> Self {
        Self { kinds: self.kinds & !Self::from(kind).kinds, ..self }
    }

    /// Whether it is sure to be one number, name or record.
    pub(super) fn is_one(self) -> bool {
        !self.may_be(Kind::Sequence) && !self.may_be(Kind::Dice)
    }
}

impl Structure {
    pub(super) fn sort(&self) -> Sort {
        match self {
            Self::Whole(sort) => *sort,
            Self::Record(_) => Sort::NUMBER,
            Self::List(_) => Kind::Sequence.into(),
        }
    }

    pub(super) fn is_record(&self) -> bool {
        matches!(self, Self::Record(_) | Self::Whole(Sort::ZERO))
    }

    fn fields(&self) -> &[(Field, Self)] {
        if let Self::Record(fields) = self { fields } else { &[] }
    }

    pub(super) fn part(&self, key: Key) -> &Self {
        match (self, key) {
            (Self::List(members), Key::Member(index)) => &members[index],
            (_, Key::Field(field)) if self.is_record() => {
                let held = self.fields().iter().find(|it| it.0 == field);
                held.map_or(const { &Self::Whole(Sort::ZERO) }, |(_, held)| held)
            }
            (Self::Whole(Sort::NOTHING), _) => self,
            _ => const { &Self::Whole(Sort::PLAIN) },
        }
    }

    /// What a value has that is either of the two.
    fn or(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Whole(Sort::NOTHING), it) | (it, Self::Whole(Sort::NOTHING)) => it.clone(),
            (Self::List(left), Self::List(right)) if left.len() == right.len() => {
                Self::List(left.iter().zip(right).map(|(left, right)| left.or(right)).collect())
            }
            (Self::Record(_), _) | (_, Self::Record(_))
                if self.is_record() && other.is_record() =>
            {
                let fields =
                    BTreeSet::from_iter(self.fields().iter().chain(other.fields()).map(|it| it.0));
                let either =
                    |field| (field, self.part(Key::Field(field)).or(other.part(Key::Field(field))));
                Self::Record(fields.into_iter().map(either).collect())
            }
            _ => Self::Whole(self.sort().or(other.sort())),
        }
    }

    /// The same where the part that these `keys` lead to may be an `other`.
    pub(super) fn widened(&self, keys: &[Key], other: &Self) -> Self {
        let widened = match (self, keys) {
            (Self::List(members), &[Key::Member(index), ref rest @ ..]) => {
                let mut members = members.clone();
                members[index] = members[index].widened(rest, other);
                Self::List(members)
            }
            (_, &[key @ Key::Field(field), ref rest @ ..]) if self.is_record() => {
                let mut fields =
                    Vec::from_iter(self.fields().iter().filter(|it| it.0 != field).cloned());
                let place = fields.partition_point(|it| it.0 < field);
                fields.insert(place, (field, self.part(key).widened(rest, other)));
                Self::Record(fields)
            }
            (_, []) => self.or(other),
            // It has been found to be whole since the keys were chosen.
            _ => self.clone(),
        };
        if widened.is_small() { widened } else { Self::Whole(widened.sort()) }
    }
}

impl<T> Pieces<T> {
    pub(super) fn is_small(&self) -> bool {
        self.size(0).is_some_and(|size| size <= MOST_PIECES)
    }

    fn size(&self, depth: usize) -> Option<usize> {
        let size = |part: &Self| part.size(depth + 1);
        match self {
            Self::Whole(_) => Some(1),
            _ if depth == MOST_DEPTH => None,
            Self::List(members) if members.len() > MOST_MEMBERS => None,
            Self::List(members) => members.iter().map(size).chain([Some(1)]).sum(),
            Self::Record(fields) => fields.iter().map(|(_, held)| size(held)).sum(),
        }
    }

    pub(super) fn into_part(self, keys: &[Key]) -> Option<Self> {
        keys.iter().try_fold(self, |pieces, key| match (pieces, *key) {
            (Self::List(members), Key::Member(index)) => members.into_iter().nth(index),
            (Self::Record(fields), Key::Field(field)) => {
                Some(fields.into_iter().find(|it| it.0 == field)?.1)
            }
            _ => None,
        })
    }
}
