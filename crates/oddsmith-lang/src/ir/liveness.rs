//! What can still happen at each instruction of a routine.

use fixedbitset::FixedBitSet;

use super::instruction::{Address, Edge, Instruction, Register};

/// For each instruction, the registers that are live there and the instructions that can follow.
#[derive(Debug)]
pub(crate) struct Liveness {
    live: Vec<FixedBitSet>,
    ahead: Vec<FixedBitSet>,
    /// The registers that any instruction writes.
    pub(crate) written: FixedBitSet,
}

impl Liveness {
    /// Both analyses run backwards until nothing changes. They take memory in the square of the
    /// routine's length.
    pub(super) fn of(code: &[Instruction], registers: usize) -> Self {
        let length = code.len();
        let edges: Vec<_> =
            (0..).zip(code).map(|(at, instruction)| instruction.edges(at)).collect();
        let mut liveness = Self {
            live: vec![FixedBitSet::with_capacity(registers); length],
            ahead: vec![FixedBitSet::with_capacity(length); length],
            written: FixedBitSet::with_capacity(registers),
        };
        liveness
            .written
            .extend(edges.iter().flatten().flat_map(|(_, writes)| writes).map(|to| *to as usize));
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for at in (0..length).rev() {
                changed |= liveness.update(at, &code[at].reads(), &edges[at]);
            }
        }
        liveness
    }

    fn update(&mut self, at: usize, reads: &[Register], edges: &[Edge]) -> bool {
        let (mut live, mut ahead) = (self.live[at].clone(), self.ahead[at].clone());
        live.extend(reads.iter().map(|register| *register as usize));
        ahead.insert(at);
        for (target, writes) in edges {
            let mut later = self.live[*target as usize].clone();
            writes.iter().for_each(|register| later.remove(*register as usize));
            live.union_with(&later);
            ahead.union_with(&self.ahead[*target as usize]);
        }
        let changed = live != self.live[at] || ahead != self.ahead[at];
        (self.live[at], self.ahead[at]) = (live, ahead);
        changed
    }

    /// The registers whose values on reaching `at` may yet be read.
    pub(crate) fn live(&self, at: Address) -> &FixedBitSet {
        &self.live[at as usize]
    }

    /// The registers that a run can write or roll from `at` on.
    pub(crate) fn written_from(&self, code: &[Instruction], at: Address) -> FixedBitSet {
        let mut written = FixedBitSet::with_capacity(self.written.len());
        for later in self.ahead[at as usize].ones() {
            let registers = match &code[later] {
                roll @ Instruction::Roll(_) => roll.reads(),
                other => other.edges(later as Address).into_iter().flat_map(|it| it.1).collect(),
            };
            written.extend(registers.into_iter().map(|register| register as usize));
        }
        written
    }

    pub(crate) fn reaches(&self, from: Address, to: Address) -> bool {
        self.ahead[from as usize].contains(to as usize)
    }
}
