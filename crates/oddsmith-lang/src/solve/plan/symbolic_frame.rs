//! A call's frame with its rolls hidden.

use oddsmith_dice::Weight;

use super::Unknown;
use super::demand::{Demand, demands};
use super::interner::Interner;
use crate::diagnostic::Span;
use crate::ir::{Address, Register};
use crate::solve::Known;
use crate::value::Value;
use crate::vm::{Call, Frame, Hidden, Hiding, QueryId, Statistic};

/// Places in a function, each with the values that can still matter there.
pub(super) type Situations<W> = Interner<Address, Value<Known<W>>>;

pub(super) struct SymbolicFrame<'a, W> {
    pub(super) call: Call<'a, Known<W>>,
    pub(super) frame: Frame<'a, Known<W>>,
    /// What stands in for each expanding parameter.
    parameters: Vec<(Register, Hidden)>,
    demands: Vec<Demand>,
    /// For each address that a run has stopped at, the registers that tell runs apart there.
    live: Vec<Option<Box<[Register]>>>,
}

impl<'a, W: Weight> SymbolicFrame<'a, W> {
    pub(super) fn new(call: Call<'a, Known<W>>, unknowns: &[Unknown<W>]) -> Self {
        let (mut hiding, mut parameters) = (Hiding::default(), Vec::new());
        for ((unknown, dice), (register, ..)) in (0..).zip(unknowns).zip(call.expansions()) {
            let (size, hidden) = match dice {
                Unknown::Number(_) => {
                    (1, Hidden::Pending(hiding.query(unknown, Statistic::Total), 0))
                }
                Unknown::Roll { handful, .. } => {
                    (handful.size(), Hidden::Roll { unknown, reversed: false })
                }
            };
            hiding.sizes.push(size.into());
            parameters.push((register, hidden));
        }
        let (routine, frame) = (call.routine(), Frame { hiding, ..call.frame() });
        let mut symbolic = Self {
            call,
            frame,
            parameters,
            demands: Vec::new(),
            live: vec![None; routine.code.len()],
        };
        symbolic.demands = demands(routine, |register| {
            (!symbolic.varies(register)).then(|| &symbolic.frame[register])
        });
        symbolic.frame.hiding.caps = symbolic.demands.iter().map(|demand| demand.high).collect();
        symbolic
    }

    fn varies(&self, register: Register) -> bool {
        self.frame.routine.liveness().written.contains(register as usize)
            || self.parameters.iter().any(|(hidden, _)| *hidden == register)
    }

    /// The registers that tell runs apart `at` an address: those that are live, and the counters of
    /// open loops, which say what time it is even if the loop is about to be left.
    #[cold]
    fn telling(&self, at: Address) -> Box<[Register]> {
        let routine = self.frame.routine;
        let mut registers = routine.liveness().live(at).clone();
        registers.extend(
            routine
                .loops
                .iter()
                .filter(|(body, _)| body.contains(&at))
                .map(|(_, counter)| *counter as usize),
        );
        registers
            .ones()
            .map(|register| register as Register)
            .filter(|register| self.varies(*register))
            .collect()
    }

    /// Gets the frame ready to run from its start.
    pub(super) fn rewind(&mut self) {
        self.frame.reset(self.call.inputs);
        for (register, hidden) in &self.parameters {
            self.frame[*register] = Value::Hidden(*hidden);
        }
    }

    /// Finds the frame, which has stopped `at`, among `situations`. Says if it had to be added.
    #[inline]
    pub(super) fn save(&mut self, at: Address, situations: &mut Situations<W>) -> (u32, bool) {
        if self.live[at as usize].is_none() {
            self.live[at as usize] = Some(self.telling(at));
        }
        let (live, order) = (
            self.live[at as usize].as_deref().unwrap_or_default(),
            self.call.library.settings.order,
        );
        for &register in live {
            self.demands[register as usize].simplify(&mut self.frame[register], order);
        }
        situations.intern(at, live.iter().map(|register| &self.frame[*register]))
    }

    /// Puts a situation that was saved back in the frame, tells it a `query`, and gives its address.
    #[inline]
    pub(super) fn restore(
        &mut self,
        situations: &Situations<W>,
        situation: u32,
        query: QueryId,
        answer: i64,
    ) -> Address {
        let (at, values) = situations.get(situation);
        for (&register, value) in self.live[at as usize].iter().flatten().zip(values) {
            match (&mut self.frame.registers[register as usize], value) {
                (Value::Number(old), Value::Number(number)) => *old = *number,
                (old, Value::Hidden(hidden)) => {
                    *old = self.frame.hiding.told(*hidden, query, answer)
                }
                (old, _) => old.clone_from(value),
            }
        }
        at
    }

    /// The unknowns that the frame can still ask about from `at`, as bits.
    pub(super) fn unknowns_in_use(&self, at: Address) -> u64 {
        self.frame.routine.liveness().live(at).ones().fold(0, |unknowns, register| {
            match self.frame.registers[register] {
                Value::Hidden(hidden) => unknowns | 1 << self.frame.hiding.unknown(hidden),
                _ => unknowns,
            }
        })
    }

    pub(super) fn span(&self, at: Address) -> Span {
        self.frame.routine.sites[at as usize].span
    }

    /// The reading behind a question that resumes `at`: in a loop, it is the instruction before.
    pub(super) fn asker(&self, at: Address) -> Span {
        let in_loop = self.frame.routine.sites[at as usize].in_loop;
        self.span(if in_loop { at - 1 } else { at })
    }
}
