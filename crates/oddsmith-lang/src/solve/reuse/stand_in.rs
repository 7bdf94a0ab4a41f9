//! The symbols that hide a value from a fragment, or from a batch.

use crate::diagnostic::Result;
use crate::ir::Instruction;
use crate::ops::{Arithmetic, Kind, Value};
use crate::outcome::Codebook;
use crate::vm::{Frame, Slot};

/// All of it goes into a symbol's number, so that masking a frame looks nothing up.
#[derive(Clone, Copy)]
pub(super) enum StandIn {
    /// One of the values that the runs of a batch differ in.
    Column(usize),
    /// What has this index in the situation from which a fragment starts.
    Carried(usize),
    /// The same, where that is a plain number and this has been added to it.
    Count(usize, i32),
}

impl StandIn {
    const INDEX_BITS: u32 = 13;
    /// The index, the variant and the kind take so many. The rest are for what is added.
    const FIXED_BITS: u32 = Self::INDEX_BITS + 4;
    /// A routine with more registers is never masked.
    pub(super) const MOST_REGISTERS: usize = 1 << Self::INDEX_BITS;

    #[inline]
    pub(super) fn hiding(index: usize, value: &Value, codebook: &Codebook) -> Slot {
        match value {
            Value::Number(it) if !codebook.is_code(*it) => Self::Count(index, 0),
            _ => Self::Carried(index),
        }
        .slot(value.kind())
    }

    #[inline]
    pub(super) fn slot(self, kind: Kind) -> Slot {
        let (index, variant, added) = match self {
            Self::Column(index) => (index, 0, 0),
            Self::Carried(index) => (index, 1, 0),
            Self::Count(index, added) => (index, 2, added),
        };
        let tag = (kind as u32) << 2 | variant;
        Slot::Symbol(
            kind,
            index as u32 | tag << Self::INDEX_BITS | (added << Self::FIXED_BITS) as u32,
        )
    }

    pub(super) fn index_in_start(self) -> Option<usize> {
        if let Self::Carried(index) | Self::Count(index, _) = self { Some(index) } else { None }
    }

    #[inline]
    pub(super) fn of(slot: &Slot) -> Option<Self> {
        let Slot::Symbol(_, bits) = *slot else { return None };
        let index = bits as usize % Self::MOST_REGISTERS;
        Some(match bits >> Self::INDEX_BITS & 3 {
            0 => Self::Column(index),
            1 => Self::Carried(index),
            _ => Self::Count(index, bits as i32 >> Self::FIXED_BITS),
        })
    }
}

/// What a slot of a fragment holds, if the fragment starts from these `carried` values.
#[inline]
pub(super) fn unmasked(slot: &Slot, carried: &[Slot], codebook: &Codebook) -> Result<Slot> {
    Ok(match StandIn::of(slot) {
        Some(StandIn::Carried(index)) => carried[index].clone(),
        Some(StandIn::Count(index, added)) => {
            let count = carried[index].as_number().expect("it was masked as a number");
            Slot::number(codebook.admit(Arithmetic::Add.of(count, added.into())?)?)
        }
        Some(StandIn::Column(_)) | None => slot.clone(),
    })
}

/// Carries out an instruction that only adds a small number to a hidden count, if it is one.
pub(super) fn add_to_count(frame: &mut Frame, instruction: &Instruction) -> Option<()> {
    let (rule, hidden, number, to) =
        instruction.addition(|it| StandIn::of(&frame[it]).is_some())?;
    let StandIn::Count(index, added) = StandIn::of(&frame[hidden])? else { return None };
    let added = i32::try_from(rule.of(added.into(), frame[number].as_number()?).ok()?).ok()?;
    let fits = added << StandIn::FIXED_BITS >> StandIn::FIXED_BITS == added;
    fits.then(|| frame[to] = StandIn::Count(index, added).slot(Kind::Number))
}
