//! A situation as the solver's state: a word for its place, and one for each of its registers.

use indexmap::IndexSet;
use oddsmith_solve::Word;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::situation::{Layout, Place};
use crate::ir::Address;
use crate::ops::{Kind, Value};
use crate::vm::{CutShort, Frame, Slot};

/// So many members of sequences count towards a limit as one situation does.
pub(super) const MEMBERS_PER_SITUATION: usize = 32;

// The lowest bits of a word say what the others are. An even one is twice a small number.
const LISTED: Word = 0b01;
const SYMBOL: Word = 0b11;

pub(crate) type Words = SmallVec<[Word; 12]>;

/// Keeps each value that doesn't fit in a word, once.
#[derive(Default)]
pub(crate) struct Packer {
    slots: IndexSet<Slot, FxBuildHasher>,
    members: usize,
}

#[inline(always)]
pub(super) fn small(number: i64) -> Option<Word> {
    (number << 33 >> 33 == number).then_some((number << 1) as Word)
}

#[inline(always)]
pub(super) fn as_small(word: Word) -> Option<i64> {
    (word & 1 == 0).then_some((word as i32 >> 1).into())
}

pub(super) fn symbol(kind: Kind, number: u32) -> Word {
    number << 3 | Word::from(kind == Kind::Sequence) << 2 | SYMBOL
}

#[inline(always)]
pub(super) fn as_symbol(word: Word) -> Option<u32> {
    (word & SYMBOL == SYMBOL).then_some(word >> 3)
}

impl Place {
    #[inline]
    pub(super) fn word(self) -> Word {
        self.at.wrapping_add(1) << 2 | self.cut as Word
    }

    #[inline]
    pub(super) fn of(state: &[Word]) -> Self {
        let cut = [CutShort::No, CutShort::ForOneOutput, CutShort::Yes][state[0] as usize & 3];
        Self { at: (state[0] >> 2).wrapping_sub(1), cut }
    }
}

impl Packer {
    #[inline]
    pub(super) fn word(&mut self, slot: &Slot) -> Word {
        if let Some(word) = slot.as_number().and_then(small) {
            return word;
        }
        if let Slot::Symbol(kind, number) = *slot {
            return symbol(kind, number);
        }
        let index = self.slots.get_index_of(slot).unwrap_or_else(|| {
            self.members += slot.value().and_then(Value::members).map_or(0, <[_]>::len);
            self.slots.insert_full(slot.clone()).0
        });
        (index as Word) << 2 | LISTED
    }

    /// The same, unless it would be a new one.
    #[inline]
    pub(super) fn find(&self, slot: &Slot) -> Option<Word> {
        let listed = || Some((self.slots.get_index_of(slot)? as Word) << 2 | LISTED);
        slot.as_number().and_then(small).or_else(listed)
    }

    pub(super) fn words<'a>(
        &mut self,
        place: Place,
        slots: impl Iterator<Item = &'a Slot>,
    ) -> Words {
        let mut words = Words::new();
        words.push(place.word());
        slots.for_each(|slot| words.push(self.word(slot)));
        words
    }

    /// That of a `frame` which has stopped `at`.
    #[inline]
    pub(crate) fn state(&mut self, layout: &Layout, frame: &mut Frame, at: Address) -> Words {
        layout.simplify(frame, at);
        let slots = layout.registers(frame.routine, at).iter().map(|register| &frame[*register]);
        self.words(Place { at, cut: frame.cut }, slots)
    }

    /// That of a run which has returned this `result`.
    pub(crate) fn ending(&mut self, cut: CutShort, result: Option<Value>) -> Words {
        self.words(Place { at: Place::ENDED, cut }, result.map(Slot::Value).iter())
    }

    /// The result of a `state`, if it is such an ending and has one.
    pub(crate) fn result(&self, state: &[Word]) -> Option<Value> {
        self.slot(*state.get(1).filter(|_| Self::address(state).is_none())?).value().cloned()
    }

    /// Where the run of a `state` has stopped, unless it has returned.
    #[inline]
    pub(crate) fn address(state: &[Word]) -> Option<Address> {
        Some(Place::of(state).at).filter(|at| *at != Place::ENDED)
    }

    /// Puts a `state` back in a `frame`, and gives its address.
    #[inline]
    pub(crate) fn restore(&self, layout: &Layout, frame: &mut Frame, state: &[Word]) -> Address {
        let Place { at, cut } = Place::of(state);
        frame.cut = cut;
        frame.earlier_rounds.clear();
        for (&register, &word) in layout.registers(frame.routine, at).iter().zip(&state[1..]) {
            match as_small(word) {
                Some(number) => frame[register].set(number),
                None => frame[register] = self.slot(word),
            }
        }
        at
    }

    /// That of a word which is no symbol.
    #[inline]
    pub(super) fn kind(&self, word: Word) -> Option<Kind> {
        if as_small(word).is_some() {
            Some(Kind::Number)
        } else {
            self.slots[word as usize >> 2].kind()
        }
    }

    #[inline]
    pub(super) fn slot(&self, word: Word) -> Slot {
        match (as_small(word), as_symbol(word)) {
            (Some(number), _) => Slot::number(number),
            (_, Some(it)) => {
                Slot::Symbol(if word & 4 == 0 { Kind::Number } else { Kind::Sequence }, it)
            }
            _ => self.slots[word as usize >> 2].clone(),
        }
    }

    /// As how many situations its sequences count.
    pub(super) fn size(&self) -> usize {
        self.members / MEMBERS_PER_SITUATION
    }
}
