//! Running a function on from an answer, and keeping the runs that stop at a later question.

use std::collections::BTreeMap;

use oddsmith_dice::Weight;
use rustc_hash::FxHashMap;

use super::Halt;
use super::knowledge::State;
use super::layer::{Layer, Row};
use super::live_queries::Timestamp;
use super::symbolic_frame::{Situations, SymbolicFrame};
use crate::diagnostic::Obstacle;
use crate::ir::Address;
use crate::solve::expand::Results;
use crate::solve::{Exact, Known};
use crate::value::Value;
use crate::vm::{Exit, Machine, QueryId};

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
#[derive(Clone, Copy)]
enum Target {
    Waiting {
        layer: u32,
        situation: u32,
    },
    /// An index among the endings.
    Ended(u32),
}

struct Ending<W: Weight> {
    result: Option<Value<Known<W>>>,
    weight: W,
    carry: W::Carry,
}

pub(super) struct Worklist<W: Weight> {
    /// Indices into `layers`.
    waits: BTreeMap<Wait, usize>,
    layers: Vec<Layer<W>>,
    rows: u64,
    pub(super) results: Results<W>,

    // These hold while one layer is being answered.
    targets: Vec<Target>,
    endings: Vec<Ending<W>>,
    waiting: FxHashMap<(usize, u32), u32>,
    /// Where runs have first left plain arithmetic, and the target that each went on to. Most runs
    /// soon meet one that has gone before, and are spared the cost of putting a question.
    pauses: Situations<W>,
    pause_targets: Vec<u32>,
}

impl<W: Weight> Worklist<W> {
    pub(super) fn new() -> Self {
        Self {
            waits: BTreeMap::new(),
            layers: Vec::new(),
            rows: 0,
            results: Results::default(),
            targets: Vec::new(),
            endings: Vec::new(),
            waiting: FxHashMap::default(),
            pauses: Situations::default(),
            pause_targets: Vec::new(),
        }
    }

    /// Runs the frame from `at`. Gives the number of its target, and whether it had to go all the way.
    #[inline]
    pub(super) fn run(
        &mut self,
        machine: &mut Machine<Exact<W>>,
        symbolic: &mut SymbolicFrame<W>,
        at: Address,
    ) -> Result<(u32, bool), Halt> {
        let at = machine.fast_path(&mut symbolic.frame, at)?;
        let (pause, is_new) = symbolic.save(at, &mut self.pauses);
        if is_new {
            let target = self.run_on(machine, symbolic, at)?;
            self.pause_targets.push(target);
        }
        Ok((self.pause_targets[pause as usize], is_new))
    }

    fn run_on(
        &mut self,
        machine: &mut Machine<Exact<W>>,
        symbolic: &mut SymbolicFrame<W>,
        at: Address,
    ) -> Result<u32, Halt> {
        let result = match machine.run(&mut symbolic.frame, at)? {
            Exit::Asks(query, at) => return Ok(self.wait(symbolic, query, at)),
            Exit::NeedsWholeRoll(at) => {
                return Err(Halt::Blocked(Obstacle::NeedsWholeRoll(symbolic.span(at))));
            }
            Exit::Result(result) => Some(symbolic.frame[result].clone()),
            Exit::NoResult | Exit::Command(_) => None,
        };
        self.targets.push(Target::Ended(self.endings.len() as u32));
        self.endings.push(Ending { result, weight: W::default(), carry: W::Carry::default() });
        Ok(self.targets.len() as u32 - 1)
    }

    fn wait(&mut self, symbolic: &mut SymbolicFrame<W>, query: QueryId, at: Address) -> u32 {
        let unknowns = symbolic.unknowns_in_use(at)
            | 1 << symbolic.frame.hiding.queries[query as usize].unknown;
        let wait = Wait { time: Timestamp::of(&symbolic.frame, at), at, query, unknowns };
        let layer = *self.waits.entry(wait).or_insert_with(|| {
            self.layers.push(Layer::default());
            self.layers.len() - 1
        });
        let (situation, _) = symbolic.save(at, &mut self.layers[layer].situations);
        *self.waiting.entry((layer, situation)).or_insert_with(|| {
            self.targets.push(Target::Waiting { layer: layer as u32, situation });
            self.targets.len() as u32 - 1
        })
    }

    /// Sends a row's cells to their targets. `settle` gives the factor for those that have ended.
    #[inline]
    pub(super) fn deliver(&mut self, states: &[State], row: &mut Row<W>, settle: impl Fn() -> W) {
        self.rows += 1;
        let mut factor = None;
        row.drain(
            #[inline(always)]
            |target, cell| match self.targets[target as usize] {
                Target::Waiting { layer, situation } => {
                    self.layers[layer as usize].push(self.rows, states, situation, cell)
                }
                Target::Ended(ending) => {
                    let Ending { weight, carry, .. } = &mut self.endings[ending as usize];
                    weight.add_carefully(&cell.times(factor.get_or_insert_with(&settle)), carry);
                }
            },
        );
    }

    /// Finishes with one layer, and gives the next.
    pub(super) fn next(
        &mut self,
        machine: &Machine<Exact<W>>,
    ) -> Result<Option<(Wait, Layer<W>)>, Halt> {
        for Ending { result, weight, .. } in self.endings.drain(..) {
            self.results.add(result.as_ref(), &weight, &machine.meter)?;
        }
        self.targets.clear();
        self.waiting.clear();
        self.pauses.clear();
        self.pause_targets.clear();
        let next = self.waits.pop_first();
        Ok(next.map(|(wait, layer)| (wait, std::mem::take(&mut self.layers[layer]))))
    }

    /// Roughly how many machine words it takes up.
    pub(super) fn words(&self) -> usize {
        let waiting = self.waits.values().map(|layer| self.layers[*layer].words());
        waiting.sum::<usize>()
            + 20 * self.layers.len()
            + 8 * self.targets.len()
            + self.pauses.words()
    }
}
