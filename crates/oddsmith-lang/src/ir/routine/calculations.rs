//! The statements and calls that only work something out, and can give many different results.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use crate::ir::{Address, Instruction, Routine};
use crate::ops::Operation;

/// It loops, calls or builds a sequence, and every run goes on to its end without asking anything.
#[derive(Debug)]
pub(crate) struct Calculation {
    pub(crate) code: Range<Address>,
    pub(crate) written: FixedBitSet,
    /// Those, and the registers that it reads.
    pub(crate) used: FixedBitSet,
}

impl Calculation {
    /// Those of a `routine`, each before any that lie within it.
    pub(super) fn all(routine: &Routine) -> Vec<Self> {
        routine.compounds.iter().rev().filter_map(|code| Self::of(routine, code)).collect()
    }

    fn of(routine: &Routine, code: &Range<Address>) -> Option<Self> {
        let instructions = || code.clone().map(|at| (at, &routine.code[at as usize]));
        let goes_on = |(at, it): (Address, &Instruction)| {
            let stays = |to: &Address| (code.start..=code.end).contains(to);
            let edges = it.edges(at);
            !it.always_yields()
                && !matches!(it, Instruction::Roll(_))
                && !edges.is_empty()
                && edges.iter().all(|(to, _)| stays(to))
        };
        let has_many_results = |(_, it): (_, &Instruction)| match it {
            Instruction::Next(..) | Instruction::Round(_) => true,
            Instruction::Apply { operation, .. } => matches!(operation, Operation::Sequence(_)),
            Instruction::Call(site) => site.inlined.as_ref().is_none_or(|it| it.counter.is_some()),
            _ => false,
        };
        (instructions().all(goes_on) && instructions().any(has_many_results)).then(|| {
            let written =
                FixedBitSet::from_iter(routine.writes(code.clone()).map(|it| it as usize));
            let read = instructions().flat_map(|(_, it)| it.reads()).map(|it| it as usize);
            Self { code: code.clone(), used: read.chain(written.ones()).collect(), written }
        })
    }
}
