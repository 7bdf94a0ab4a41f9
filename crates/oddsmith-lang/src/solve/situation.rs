//! Where a run is, and all that can still matter there. Runs in one situation are one run.

use std::sync::OnceLock;

use fixedbitset::FixedBitSet;
use oddsmith_solve::Interner;
use smallvec::SmallVec;

use crate::ir::{Address, Demand, Register, Routine, Taint, demands};
use crate::ops::{Kind, Value};
use crate::vm::{CutShort, Frame, Slot};

/// Each is a place, with the values of the registers that tell runs apart there.
pub(super) type Situations = Interner<Place, Slot>;
pub(super) type Situation<'a> = (Place, &'a [Slot]);

/// One situation on its own.
#[derive(Clone)]
pub(super) struct Snapshot {
    pub(super) place: Place,
    pub(super) slots: SmallVec<[Slot; 6]>,
}

impl Snapshot {
    pub(super) fn of((place, slots): Situation) -> Self {
        Self { place, slots: slots.iter().cloned().collect() }
    }

    #[inline]
    pub(super) fn view(&self) -> Situation<'_> {
        (self.place, &self.slots)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub(super) at: Address,
    pub(super) cut: CutShort,
}

impl Place {
    /// The address of a run that has returned. Its one value is its result, if it has any.
    pub(super) const ENDED: Address = Address::MAX;
    /// That of a run which `given` has left out of a game. It is the last that a word has room for.
    pub(super) const LEFT_OUT: Address = (Address::MAX >> 2) - 1;
}

/// How far a run has come: each open loop's address and lap, then the instruction's address.
/// It only ever grows, so runs that are taken in this order meet wherever they can.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Timestamp(SmallVec<[i64; 5]>);

impl Timestamp {
    pub(super) fn of(frame: &Frame, at: Address) -> Self {
        let mut parts = SmallVec::new();
        for (body, counter) in &frame.routine.loops {
            if let (true, Some(lap)) = (body.contains(&at), frame[*counter].as_number()) {
                parts.extend_from_slice(&[(*body.start()).into(), lap]);
            }
        }
        parts.push(at.into());
        Self(parts)
    }
}

/// Which registers make up a situation at each address of a routine, and how much of each.
#[derive(Clone)]
pub(crate) struct Layout {
    /// The others are the same in every run, and stay in the frame.
    varying: FixedBitSet,
    pub(super) demands: Vec<Demand>,
    registers: Vec<OnceLock<Box<[Register]>>>,
    taint: OnceLock<Taint>,
}

impl Layout {
    pub(super) fn new(frame: &Frame, varying: FixedBitSet) -> Self {
        let registers = vec![OnceLock::new(); frame.routine.code.len()];
        let layout = Self { varying, demands: Vec::new(), registers, taint: OnceLock::new() };
        Self { demands: demands(frame.routine, |it| layout.constant(frame, it)), ..layout }
    }

    /// The value of a register, if it is the same in every run.
    pub(super) fn constant<'a>(&self, frame: &'a Frame, register: Register) -> Option<&'a Value> {
        frame[register].value().filter(|_| !self.varying.contains(register as usize))
    }

    /// The sequence in a register of a frame that is `at` an address, if it comes from a roll.
    pub(super) fn roll<'a>(
        &self,
        frame: &'a Frame,
        at: Address,
        register: Register,
    ) -> Option<&'a [i64]> {
        let is_rolled =
            || self.taint.get_or_init(|| Taint::of(frame.routine)).is_rolled(at, register);
        let Value::Sequence(members) = frame[register].value()? else { return None };
        is_rolled().then_some(members)
    }

    /// For all the runs that a `frame` can go on to from `at`.
    pub(crate) fn from(frame: &Frame, at: Address) -> Self {
        Self::new(frame, frame.routine.liveness().written_from(&frame.routine.code, at))
    }

    /// Those that are live, and the counters of open loops, which say what time it is even if the
    /// loop is about to be left. They are in order.
    #[inline]
    pub(super) fn registers(&self, routine: &Routine, at: Address) -> &[Register] {
        let Some(registers) = self.registers.get(at as usize) else { return &[] };
        registers.get_or_init(|| {
            routine.needed(at).intersection(&self.varying).map(|it| it as Register).collect()
        })
    }

    /// Finds a frame that has stopped `at` among `situations`. Says if it had to be added.
    #[inline]
    pub(super) fn save(
        &self,
        frame: &mut Frame,
        at: Address,
        situations: &mut Situations,
    ) -> (u32, bool) {
        self.simplify(frame, at);
        let (place, registers) = (Place { at, cut: frame.cut }, self.registers(frame.routine, at));
        situations.intern(place, registers.iter().map(|register| &frame[*register]))
    }

    /// Gives each register of such a frame the value that stands for all those that act alike.
    #[inline]
    pub(super) fn simplify(&self, frame: &mut Frame, at: Address) {
        let order = frame.call.library.settings.order;
        for &register in self.registers(frame.routine, at) {
            if let Slot::Value(value) = &mut frame[register] {
                self.demands[register as usize].simplify(value, order);
            }
        }
    }

    /// The situation of a frame that has stopped `at`, just as it is.
    #[inline]
    pub(super) fn snapshot(&self, frame: &Frame, at: Address) -> Snapshot {
        let slots = self.registers(frame.routine, at).iter().map(|it| frame[*it].clone()).collect();
        Snapshot { place: Place { at, cut: frame.cut }, slots }
    }

    /// Puts a situation that was saved back in the frame. `reveal` fills the slot of each symbol.
    #[inline(always)]
    pub(super) fn restore_with(
        &self,
        frame: &mut Frame,
        (place, saved): Situation,
        mut reveal: impl FnMut(&mut Slot, Kind, u32),
    ) {
        frame.cut = place.cut;
        frame.earlier_rounds.clear();
        for (&register, slot) in self.registers(frame.routine, place.at).iter().zip(saved) {
            let held = &mut frame[register];
            match *slot {
                Slot::Value(Value::Number(number)) => held.set(number),
                Slot::Symbol(kind, symbol) => reveal(held, kind, symbol),
                _ => held.clone_from(slot),
            }
        }
    }

    #[inline]
    pub(super) fn restore(&self, frame: &mut Frame, situation: Situation) {
        self.restore_with(frame, situation, |slot, kind, symbol| {
            *slot = Slot::Symbol(kind, symbol)
        });
    }
}

/// Finds a frame that has returned this `result` among `situations`.
pub(super) fn save_ending(
    frame: &Frame,
    result: Option<Value>,
    situations: &mut Situations,
) -> u32 {
    let place = Place { at: Place::ENDED, cut: frame.cut };
    situations.intern(place, result.map(Slot::Value).iter()).0
}

/// Whether the command `at` which a frame has stopped is one of those that are `done`.
pub(super) fn is_done(frame: &Frame, at: Address, done: Option<&Timestamp>) -> bool {
    done.is_some_and(|done| Timestamp::of(frame, at) <= *done)
}

/// The result of a run that has ended.
pub(super) fn result((_, slots): Situation<'_>) -> Option<&Value> {
    slots.first().and_then(Slot::value)
}
