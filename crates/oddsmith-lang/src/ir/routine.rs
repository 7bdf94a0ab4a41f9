//! A function, or the top level, as instructions.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use smallvec::SmallVec;

use super::liveness::Liveness;
use super::{Address, CallSite, Instruction, Register};
use crate::diagnostic::Span;
use crate::ops::{Operation, Value};

/// Its first registers are its inputs: its parameters, then its free variables.
#[derive(Debug, Default)]
pub(crate) struct Routine {
    pub(crate) code: Vec<Instruction>,
    /// One for each instruction.
    pub(crate) origins: Vec<Origin>,
    /// One for each register.
    pub(crate) constants: Vec<Option<Value>>,
    pub(crate) inputs: usize,
    /// The parameters that it assigns to.
    pub(crate) overwritten: Vec<Register>,
    /// The free variables that it assigns to, which one run of an expansion leaves to the next.
    pub(crate) carried: Vec<Register>,
    /// Each loop's body and closing instruction, and its counter. Outer loops come first.
    pub(crate) loops: Vec<(RangeInclusive<Address>, Register)>,
    /// Those of the loops that are tail calls.
    pub(crate) recursions: Vec<(RangeInclusive<Address>, Register)>,
    /// The most built-ins and inlined calls that it opens within each other.
    pub(crate) levels: u32,
    /// Whether it can end up calling itself.
    pub(crate) recursive: bool,
    pub(crate) name: Span,
    pub(super) liveness: OnceLock<Liveness>,
}

/// Where an instruction came from.
#[derive(Debug)]
pub(crate) struct Origin {
    pub(crate) span: Span,
    /// How many inlined calls are open here.
    pub(crate) level: u32,
    pub(crate) in_loop: bool,
}

impl Routine {
    /// Whether a call's result goes straight on to be returned, `through` nothing but some operations.
    pub(crate) fn returns(&self, call: &CallSite, through: impl Fn(&Operation) -> bool) -> bool {
        let (mut at, mut holders) = (call.after, SmallVec::<[_; 4]>::from_elem(call.to, 1));
        // It is asked at every call, so it looks only a little way ahead.
        for _ in 0..32 {
            let instruction = &self.code[at as usize];
            let reads_it = instruction.reads(self.inputs).iter().any(|it| holders.contains(it));
            match instruction {
                Instruction::Return(_) => return true,
                _ if !reads_it => {}
                Instruction::Apply { operation, to, .. } if through(operation) => holders.push(*to),
                _ => return false,
            }
            let [(next, _)] = instruction.edges(at)[..] else { return false };
            at = next;
        }
        false
    }

    pub(crate) fn liveness(&self) -> &Liveness {
        self.liveness.get_or_init(|| Liveness::of(&self.code, self.constants.len(), self.inputs))
    }
}
