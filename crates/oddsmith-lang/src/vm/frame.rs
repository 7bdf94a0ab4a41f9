//! The registers of one call.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use super::{Hiding, QueryId};
use crate::ir::{Address, Library, Register, Routine};
use crate::value::Value;

pub(crate) struct Frame<'a, P> {
    pub(crate) library: &'a Arc<Library>,
    pub(crate) routine: &'a Routine,
    /// How many calls are open, this one among them.
    pub(crate) open: u32,
    pub(crate) registers: Vec<Value<P>>,
    /// The rolls that are hidden from it, if a plan is running it.
    pub(crate) hiding: Hiding,
}

/// Why a frame stopped.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Exit {
    Result(Register),
    NoResult,
    /// It needs to be told a query about a hidden roll, and then goes on from this address.
    Asks(QueryId, Address),
    /// It needs the whole of a hidden roll here.
    NeedsWholeRoll(Address),
    /// It has reached a command, which only the top level has.
    Command(Address),
}

impl<'a, P: Clone> Frame<'a, P> {
    pub(crate) fn new(
        library: &'a Arc<Library>,
        routine: &'a Routine,
        open: u32,
        inputs: &[Value<P>],
    ) -> Self {
        let constant = |value: &Value<()>| value.convert(|()| Err(())).unwrap_or_default();
        let others = routine.registers[inputs.len()..].iter().map(constant);
        Self {
            library,
            routine,
            open,
            registers: inputs.iter().cloned().chain(others).collect(),
            hiding: Hiding::default(),
        }
    }

    /// Undoes what a run did to the `inputs`, and hides what it left for the next.
    #[inline]
    pub(crate) fn reset(&mut self, inputs: &[Value<P>]) {
        self.reset_parameters(inputs);
        self.routine.carried().for_each(|register| self[register] = Value::Stale);
    }

    #[inline]
    pub(crate) fn reset_parameters(&mut self, inputs: &[Value<P>]) {
        let routine = self.routine;
        for &register in routine
            .overwritten
            .iter()
            .filter(|register| (**register as usize) < routine.kinds.len())
        {
            self[register] = inputs[register as usize].clone();
        }
    }

    /// The most calls that can be open before a real one is made, or a helper calls itself.
    #[inline]
    pub(super) fn deepest_from(&self, at: Address) -> u32 {
        self.open + self.routine.levels + self.recursions_at(at)
    }

    /// How many calls are open at an instruction.
    pub(super) fn open_at(&self, at: Address) -> u32 {
        self.open + self.routine.sites[at as usize].level + self.recursions_at(at)
    }

    #[inline]
    fn recursions_at(&self, at: Address) -> u32 {
        let open = self.routine.recursions.iter().filter(|(body, _)| body.contains(&at));
        open.map(
            |(_, counter)| if let Value::Number(laps) = self[*counter] { laps as u32 } else { 0 },
        )
        .sum()
    }

    pub(super) fn may_call_at(&self, at: Address) -> bool {
        self.open_at(at) < self.library.settings.function_depth
    }
}

impl<P> Index<Register> for Frame<'_, P> {
    type Output = Value<P>;

    #[inline]
    fn index(&self, register: Register) -> &Value<P> {
        &self.registers[register as usize]
    }
}

impl<P> IndexMut<Register> for Frame<'_, P> {
    #[inline]
    fn index_mut(&mut self, register: Register) -> &mut Value<P> {
        &mut self.registers[register as usize]
    }
}
