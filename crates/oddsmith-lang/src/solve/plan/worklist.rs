//! Running a function on from an answer, and keeping the runs that stop at a later query.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Halt;
use super::knowledge::State;
use super::layer::Layer;
use super::row::Row;
use super::symbolic_frame::{Pause, SymbolicFrame};
use super::symbols::QueryId;
use crate::ir::Address;
use crate::solve::Precision;
use crate::solve::results::Results;
use crate::solve::situation::{Situations, Timestamp};
use crate::vm::{Exit, Machine, Returned};

/// What the runs of a layer have in common.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Wait {
    pub(super) time: Timestamp,
    pub(super) at: Address,
    pub(super) query: QueryId,
    /// The unknowns that they can still ask about, as bits.
    pub(super) unknowns: u64,
}

/// Where a run has got to.
#[derive(PartialEq, Eq, Hash)]
enum Target {
    Waiting { layer: u32, situation: u32 },
    Ended(Returned),
}

#[derive(Default)]
pub(super) struct Worklist<W: Precision> {
    /// Indices into `layers`.
    waits: BTreeMap<Wait, usize>,
    layers: Vec<Layer<W>>,
    /// The next one that is needed.
    pub(super) spare: Layer<W>,
    rows: u64,
    pub(super) results: Results<W>,

    // The rest hold while one layer is being answered.
    /// The targets, with the weight that has reached each of those that are endings.
    targets: IndexMap<Target, (W, W::Carry), FxBuildHasher>,
    /// Where the machine has first yielded, and the target that each run went on to from there. Most
    /// runs meet one that has gone before, and are spared the symbolic steps.
    yields: Situations,
    yield_targets: Vec<u32>,
}

impl<W: Precision> Worklist<W> {
    /// Runs the frame from `at`. Gives the number of its target, and whether it had to go all the way.
    #[inline]
    pub(super) fn run(
        &mut self,
        machine: &mut Machine,
        symbolic: &mut SymbolicFrame,
        at: Address,
    ) -> Result<(u32, bool), Halt> {
        let exit = machine.run(&mut symbolic.frame, at)?;
        let Exit::Yield(at) = exit else { return self.run_on(machine, symbolic, exit) };
        let (situation, is_new) = symbolic.save(at, &mut self.yields);
        if is_new {
            let (target, _) = self.run_on(machine, symbolic, exit)?;
            self.yield_targets.push(target);
        }
        Ok((self.yield_targets[situation as usize], is_new))
    }

    fn run_on(
        &mut self,
        machine: &mut Machine,
        symbolic: &mut SymbolicFrame,
        exit: Exit,
    ) -> Result<(u32, bool), Halt> {
        let target = match symbolic.resume(machine, exit)? {
            Pause::Query(query, at) => {
                let time = Timestamp::of(&symbolic.frame, at);
                let unknowns =
                    symbolic.unknowns_in_use(at, &time) | 1 << symbolic.symbols[query].unknown;
                let wait = Wait { time, at, query, unknowns };
                let layer = *self.waits.entry(wait).or_insert_with(|| {
                    self.layers.push(std::mem::take(&mut self.spare));
                    self.layers.len() - 1
                });
                let (situation, _) = symbolic.save(at, &mut self.layers[layer].situations);
                Target::Waiting { layer: layer as u32, situation }
            }
            Pause::Return(result) => Target::Ended(result),
        };
        let (known, target) = (self.targets.len(), self.targets.entry(target));
        let number = target.index();
        target.or_default();
        Ok((number as u32, number == known))
    }

    /// Sends a row's cells to their targets. `settle` gives the factor for those that have ended.
    #[inline]
    pub(super) fn deliver(&mut self, states: &[State], row: &mut Row<W>, settle: impl Fn() -> W) {
        self.rows += 1;
        let mut factor = None;
        row.drain(
            #[inline(always)]
            |target, cell| match self.targets.get_index_mut(target as usize).expect("it was run to")
            {
                (&Target::Waiting { layer, situation }, _) => {
                    self.layers[layer as usize].push(self.rows, states, situation, cell)
                }
                (Target::Ended(_), (weight, carry)) => {
                    weight.add_carefully(&cell.times(factor.get_or_insert_with(&settle)), carry);
                }
            },
        );
    }

    /// Finishes with one layer, and gives the next.
    pub(super) fn next(&mut self, machine: &Machine) -> Result<Option<(Wait, Layer<W>)>, Halt> {
        for (target, (weight, _)) in self.targets.drain(..) {
            if let Target::Ended(Returned { result, is_cut }) = target {
                self.results.add(result.as_ref(), is_cut, &weight, &machine.cx)?;
            }
        }
        self.yields.clear();
        self.yield_targets.clear();
        let next = self.waits.pop_first();
        Ok(next.map(|(wait, layer)| (wait, std::mem::take(&mut self.layers[layer]))))
    }

    /// Roughly how many machine words it takes up.
    pub(super) fn words(&self) -> usize {
        let waiting = self.waits.values().map(|layer| self.layers[*layer].words());
        waiting.sum::<usize>()
            + 20 * self.layers.len()
            + 8 * self.targets.len()
            + self.yields.words()
    }
}
