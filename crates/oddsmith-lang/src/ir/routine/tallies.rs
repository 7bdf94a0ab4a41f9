//! The variables that a loop only adds to, such as a count of its rounds.
//!
//! They can't steer the loop, so they needn't be part of its situation.

use std::sync::OnceLock;

use fixedbitset::FixedBitSet;

use crate::ir::{Address, Instruction, Register, Routine};
use crate::ops::Arithmetic;

#[derive(Debug)]
pub(crate) struct Repetition {
    /// Its first instruction, and the first one after it.
    pub(crate) head: Address,
    pub(crate) exit: Address,
    registers: OnceLock<Registers>,
}

#[derive(Debug, Default)]
pub(crate) struct Registers {
    pub(crate) tallies: Vec<Register>,
    /// The tallies, and the partial sums on the way to them.
    pub(crate) passive: FixedBitSet,
    /// The other variables that it reads.
    pub(crate) steering: Vec<Register>,
    /// All that it writes anew, and doesn't only change in place.
    pub(crate) written: FixedBitSet,
}

impl Repetition {
    pub(in crate::ir) fn new(head: Address, exit: Address) -> Self {
        Self { head, exit, registers: OnceLock::new() }
    }

    pub(crate) fn contains(&self, at: Address) -> bool {
        (self.head..self.exit).contains(&at)
    }

    pub(crate) fn registers(&self, routine: &Routine) -> &Registers {
        self.registers.get_or_init(|| self.classify(routine))
    }

    /// The registers that it copies into a `register`, if it also works that out in other ways.
    pub(crate) fn resets(&self, routine: &Routine, register: Register) -> Vec<Register> {
        let writes = |at: &Address| routine.writes(*at..at + 1).any(|it| it == register);
        let source = |at: Address| match routine.code[at as usize] {
            Instruction::Copy { from, .. } => Some(from),
            _ => None,
        };
        let sources = Vec::from_iter((self.head..self.exit).filter(writes).map(source));
        if sources.contains(&None) { sources.into_iter().flatten().collect() } else { Vec::new() }
    }

    /// The address of its last roll, or the end of an inner loop around that.
    pub(crate) fn rolls_end(&self, routine: &Routine) -> Address {
        let is_roll = |at: &Address| matches!(routine.code[*at as usize], Instruction::Roll(_));
        let last = (self.head..self.exit).rfind(is_roll).unwrap_or(self.head);
        let inner =
            routine.repetitions.values().filter(|it| it.head > self.head && it.contains(last));
        inner.map(|it| it.exit).fold(last, Address::max)
    }

    /// The instructions from which a run may come round again.
    fn body(&self, routine: &Routine) -> Vec<Address> {
        let (mut seen, mut pending) = (FixedBitSet::new(), vec![self.head]);
        while let Some(at) = pending.pop() {
            let instruction = &routine.code[at as usize];
            if self.contains(at)
                && !matches!(instruction, Instruction::Leave { head, .. } if *head == self.head)
                && !seen.contains((at - self.head) as usize)
            {
                seen.grow_and_insert((at - self.head) as usize);
                pending.extend(instruction.edges(at).into_iter().map(|(next, _)| next));
            }
        }
        seen.ones().map(|offset| self.head + offset as Address).collect()
    }

    fn classify(&self, routine: &Routine) -> Registers {
        let (mut read, mut steering) = (FixedBitSet::new(), FixedBitSet::new());
        // Each variable that is added to, with the instructions that do it.
        let mut sums = Vec::<(Register, Vec<Address>)>::new();
        let mut written = Vec::new();
        for at in self.body(routine) {
            let instruction = &routine.code[at as usize];
            if let Instruction::Check(..) = instruction {
                continue;
            }
            for variable in instruction.reads() {
                if routine.variables.contains_key(&variable) {
                    read.grow_and_insert(variable as usize);
                    match sum_into(variable, at, routine) {
                        Some(steps) => sums.push((variable, steps)),
                        None => steering.grow_and_insert(variable as usize),
                    }
                }
            }
            written
                .extend(instruction.edges(at).into_iter().flat_map(|it| it.1).map(|to| (to, at)));
        }
        let mut ends: Vec<_> =
            sums.iter().map(|(it, steps)| (*it, steps[steps.len() - 1])).collect();
        ends.sort_unstable();
        for (variable, _) in written.iter().filter(|write| ends.binary_search(write).is_err()) {
            steering.grow_and_insert(*variable as usize);
        }
        // `N: N + 1 + N` has two sums that end in one place.
        for [(variable, _), _] in ends.array_windows().filter(|[first, second]| first == second) {
            steering.grow_and_insert(*variable as usize);
        }

        let steps = sums.iter().filter(|it| !steering.contains(it.0 as usize)).flat_map(|it| &it.1);
        let passive =
            steps.flat_map(|at| routine.code[*at as usize].edges(*at)).flat_map(|it| it.1);
        let (steering, tallies) =
            read.ones().map(|it| it as Register).partition(|it| steering.contains(*it as usize));
        written.retain(|(_, at)| !routine.code[*at as usize].works_in_place());
        let written = written.into_iter().map(|(register, _)| register as usize).collect();
        Registers { tallies, written, passive: passive.map(|it| it as usize).collect(), steering }
    }
}

/// The steps by which the instruction `at` adds to a `variable` and stores the sum there, if it does.
fn sum_into(variable: Register, mut at: Address, routine: &Routine) -> Option<Vec<Address>> {
    let (mut holder, mut steps) = (variable, Vec::new());
    loop {
        let Instruction::Apply { operation, operands, to } = &routine.code[at as usize] else {
            return None;
        };
        match (operation.arithmetic()?, operands[0] == holder, operands[1] == holder) {
            (Arithmetic::Add, true, false)
            | (Arithmetic::Add, false, true)
            | (Arithmetic::Subtract, true, false) => steps.push(at),
            _ => return None,
        }
        if routine.variables.contains_key(to) {
            return (*to == variable).then_some(steps);
        }
        // An intermediate result is read once, by a later step of the same expression.
        holder = *to;
        let reads_it = |at: &Address| routine.code[*at as usize].reads().contains(&holder);
        at = (at + 1..routine.code.len() as Address).find(reads_it)?;
    }
}
