//! One call, and its registers.

use std::hash::BuildHasher;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::library::Code;
use super::opcode::Opcode;
use super::{Library, Slot};
use crate::diagnostic::Span;
use crate::ir::{Address, Register, Routine};
use crate::ops::{Dice, Value};
use crate::syntax::FunctionId;

/// A call, with all that its result depends on.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub(crate) library: &'a Arc<Library>,
    /// The top level is numbered after the functions.
    pub(crate) function: FunctionId,
    /// The arguments, then the function's free variables.
    pub(crate) inputs: &'a [Slot],
    /// How many calls are open, this one among them.
    pub(crate) open: u32,
    pub(crate) span: Span,
}

/// One that outlives its caller.
#[derive(Clone)]
pub(crate) struct KeptCall {
    library: Arc<Library>,
    function: FunctionId,
    pub(crate) inputs: Vec<Slot>,
    open: u32,
    span: Span,
}

impl Call<'_> {
    /// The same for equal calls, however deep they are made.
    pub(crate) fn fingerprint(&self) -> u64 {
        FxBuildHasher.hash_one((self.library.number, self.function, self.inputs))
    }
}

impl From<Call<'_>> for KeptCall {
    fn from(Call { library, function, inputs, open, span }: Call) -> Self {
        Self { library: library.clone(), function, inputs: inputs.to_vec(), open, span }
    }
}

impl KeptCall {
    #[inline]
    pub(crate) fn get(&self) -> Call<'_> {
        let Self { ref library, function, ref inputs, open, span } = *self;
        Call { library, function, inputs, open, span }
    }
}

#[derive(Clone)]
pub(crate) struct Frame<'a> {
    pub(crate) call: Call<'a>,
    pub(crate) routine: &'a Routine,
    pub(super) opcodes: &'a [Opcode],
    pub(crate) slots: Vec<Slot>,
    /// Whether it is one trial of a simulation, so that its result will be rolled at once.
    pub(crate) is_rolled: bool,
    /// Whether a call of a recursive function, whose result it would only return, is left to its runner.
    pub(crate) yields_tail_calls: bool,
    pub(crate) cut: CutShort,
    /// For each `while` that has gone on for long, what the registers held at an earlier round.
    pub(crate) earlier_rounds: Vec<(Address, Vec<Slot>)>,
}

/// Whether a run has met the function depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum CutShort {
    #[default]
    No,
    /// It has, but only for the output that it is on the way to.
    ForOneOutput,
    Yes,
}

impl CutShort {
    #[inline]
    pub(crate) fn is_so(self) -> bool {
        self != Self::No
    }

    /// What is left of it after a command.
    pub(crate) fn lasting(self) -> Self {
        if self == Self::Yes { self } else { Self::No }
    }
}

impl<'a> Frame<'a> {
    pub(crate) fn new(call: Call<'a>) -> Self {
        let code = call.library.code(call.function);
        let mut slots = Vec::with_capacity(code.slots.len());
        for part in [call.inputs, &code.slots[call.inputs.len()..]] {
            // Most are numbers or have no value yet, which are quicker to make than to clone.
            slots.extend(part.iter().map(|slot| match slot {
                Slot::Unset => Slot::Unset,
                _ => slot.as_number().map_or_else(|| slot.clone(), Slot::number),
            }));
        }
        Self::with(call, code, slots)
    }

    pub(super) fn with(
        call: Call<'a>,
        Code { routine, opcodes, .. }: &'a Code,
        slots: Vec<Slot>,
    ) -> Self {
        let (cut, earlier_rounds) = Default::default();
        Self {
            call,
            routine,
            opcodes,
            slots,
            is_rolled: false,
            yields_tail_calls: false,
            cut,
            earlier_rounds,
        }
    }

    /// A copy that yields when it gets to `end`, and hasn't been cut short.
    pub(crate) fn up_to(&self, end: Address) -> Self {
        let (opcodes, slots) = (&self.opcodes[..end as usize], self.slots.clone());
        Self { opcodes, slots, cut: CutShort::No, earlier_rounds: Vec::new(), ..*self }
    }

    /// A copy with sequences of its own. Threads would fight over the counts of the constants that they share.
    pub(crate) fn unshared(&self) -> Self {
        let mut copy = self.clone();
        for slot in &mut copy.slots {
            if let Slot::Value(Value::Sequence(members)) = slot {
                Arc::make_mut(members);
            }
        }
        copy
    }

    /// Gets ready for another run, and hides what the last one left for it.
    #[inline]
    pub(crate) fn rewind(&mut self) {
        self.restore_parameters();
        self.cut = CutShort::No;
        if !self.routine.rolls {
            self.hide_carried();
        }
    }

    #[inline]
    pub(super) fn hide_carried(&mut self) {
        self.routine.carried.iter().for_each(|register| self[*register] = Slot::Stale);
    }

    /// Those of each plain value that it holds.
    pub(super) fn members(&self) -> impl Iterator<Item = &[i64]> {
        let earlier = self.earlier_rounds.iter().flat_map(|(_, slots)| slots);
        earlier.chain(&self.slots).filter_map(|slot| slot.value()?.members())
    }

    /// The name of the variable in a register, or of the one whose loop it counts.
    pub(crate) fn name(&self, register: Register) -> Option<&'a str> {
        let variable = self.routine.lap_counted_by(register).map_or(register, |lap| lap.variable);
        self.call.library.tree().name(*self.routine.variables.get(&variable)?)
    }

    /// Takes an `option` of the choice `at` an address.
    #[inline]
    pub(crate) fn take(&mut self, at: Address, option: Value) {
        let to = self.routine.choice(at).to;
        self[to] = Slot::Value(option);
    }

    /// Notes that the instruction `at` rests on a call that was cut short.
    #[cold]
    pub(crate) fn cut_short(&mut self, at: Address) {
        let in_output = self.routine.provenance[at as usize].in_output;
        self.cut = self.cut.max(if in_output { CutShort::ForOneOutput } else { CutShort::Yes });
    }

    /// Ends with the `die` of all its runs. That knows how many were cut short, but an empty die
    /// can vanish in a sum, and so the caller has to be told.
    pub(super) fn conclude(&mut self, die: Dice) -> Option<Value> {
        self.cut = if die.is_cut_to_nothing() { CutShort::Yes } else { CutShort::No };
        Some(Value::Dice(die))
    }

    #[inline]
    pub(crate) fn restore_parameters(&mut self) {
        for &register in &self.routine.overwritten {
            self[register] = self.call.inputs[register as usize].clone();
        }
    }

    /// The most calls that can be open before the next that isn't inlined, or is a tail call.
    #[inline]
    pub(super) fn deepest_from(&self, at: Address) -> u32 {
        self.call.open + self.routine.levels + self.recursions_at(at)
    }

    /// How many calls are open at an instruction.
    pub(super) fn open_at(&self, at: Address) -> u32 {
        self.call.open + self.routine.provenance[at as usize].level + self.recursions_at(at)
    }

    #[inline]
    fn recursions_at(&self, at: Address) -> u32 {
        let open = self.routine.recursions.iter().filter(|(body, _)| body.contains(&at));
        open.filter_map(|(_, counter)| self[*counter].as_number()).sum::<i64>() as u32
    }

    pub(super) fn may_call_at(&self, at: Address) -> bool {
        self.open_at(at) < self.call.library.settings.function_depth
    }
}

impl Index<Register> for Frame<'_> {
    type Output = Slot;

    #[inline]
    fn index(&self, register: Register) -> &Slot {
        &self.slots[register as usize]
    }
}

impl IndexMut<Register> for Frame<'_> {
    #[inline]
    fn index_mut(&mut self, register: Register) -> &mut Slot {
        &mut self.slots[register as usize]
    }
}
