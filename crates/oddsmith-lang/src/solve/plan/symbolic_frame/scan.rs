//! A whole loop over a roll as one query, so that several such loops can share one sweep.
//!
//! A second loop over the faces asks again for what the first has passed, and remembering all of that
//! is nearly the roll itself. But a loop is a small automaton, whose states are its situations and
//! whose input is the answers to its queries. As a query it builds up from the start of the sweep
//! like any other, and its answer is the state in which it is left.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{Break, Continue};
use std::ops::RangeInclusive;

use fixedbitset::FixedBitSet;
use oddsmith_dice::Weight;
use rustc_hash::FxHashMap;

use super::{Halt, Pause, SymbolicFrame, Unknown};
use crate::ir::Address;
use crate::ops::{Score, Statistic};
use crate::solve::plan::symbols::{Query, QueryId, Scan, Symbol};
use crate::solve::situation::{Situations, Snapshot, save_ending};
use crate::vm::{Exit, Machine};

/// The scans of one plan may take a third as many runs as it has rolls, within these bounds.
const ALLOWED_RUNS: RangeInclusive<f64> = 2e3..=2e6;
/// How many runs a state counts as, for the memory that it takes.
const RUNS_PER_STATE: f64 = 10.0;

/// What it takes to make scans.
pub(in crate::solve::plan) struct Scanner {
    /// For each unknown that is a roll of plain numbers: its faces, and how many dice it keeps.
    rolls: Vec<Option<(Vec<i64>, u32)>>,
    runs_left: f64,
    /// Where scans have been tried from, and the query for each that could be made.
    starts: Situations,
    queries: Vec<Option<QueryId>>,
}

/// Where a run within a loop gets to.
enum Reached {
    Query(QueryId, Address),
    /// It has left, for this one of the exits.
    Exit(u32),
    /// It did something that must happen only if some roll really gets there.
    Unknown,
}

impl Scanner {
    pub(in crate::solve::plan) fn new<W: Weight>(unknowns: &[Unknown<W>]) -> Self {
        let rolls: f64 = unknowns.iter().map(Unknown::rolls).product();
        let roll = |unknown: &Unknown<W>| {
            let Unknown::Roll { handful, ranking: None, .. } = unknown else { return None };
            let faces = handful.groups().iter().flat_map(|(_, die)| die.values()).copied();
            Some((Vec::from_iter(BTreeSet::from_iter(faces)), handful.size()))
        };
        Self {
            rolls: unknowns.iter().map(roll).collect(),
            runs_left: (rolls / 3.0).clamp(*ALLOWED_RUNS.start(), *ALLOWED_RUNS.end()),
            starts: Situations::default(),
            queries: Vec::new(),
        }
    }
}

impl SymbolicFrame<'_> {
    /// The scan of the loop in which the frame has paused `at` for a `query`, if there can be one.
    pub(super) fn scan(
        &mut self,
        machine: &mut Machine,
        query: QueryId,
        at: Address,
    ) -> Result<Option<QueryId>, Halt> {
        let routine = self.frame.routine;
        let body = routine.loops.iter().rev().map(|(body, _)| body).find(|body| body.contains(&at));
        let (Some(body), Some(_)) = (body, self.answers(query, self.symbols[query].unknown)) else {
            return Ok(None);
        };
        let mut read: FixedBitSet = body
            .clone()
            .flat_map(|at| routine.code[at as usize].reads())
            .map(|it| it as usize)
            .collect();
        read.extend(routine.recursions.iter().map(|(_, counter)| *counter as usize));
        let before = self.layout.snapshot(&self.frame, at);
        for &register in
            self.layout.registers(routine, at).iter().filter(|it| !read.contains(**it as usize))
        {
            if let Some(kind) = self.frame[register].kind() {
                self.frame[register] = self.symbols.slot(Symbol::Aside(register, kind));
            }
        }
        let scanner = self.scanner.as_mut().expect("it has answers");
        let (start, is_new) = self.layout.save(&mut self.frame, at, &mut scanner.starts);
        if is_new {
            let remarks = std::mem::take(&mut machine.cx.diagnostics);
            let scan = self.automaton(machine, (query, at), body);
            machine.cx.diagnostics = remarks;
            let query = scan?.map(|scan| self.symbols.scan(query, scan));
            self.scanner.iter_mut().for_each(|it| it.queries.push(query));
        }
        self.layout.restore(&mut self.frame, before.view());
        Ok(self.scanner.as_ref().and_then(|it| it.queries[start as usize]))
    }

    /// All the answers that a `query` can have, if it is a count or a single die of this `unknown`.
    fn answers(&self, query: QueryId, unknown: u8) -> Option<Vec<i64>> {
        let Query { unknown: own, statistic, cap, .. } = &self.symbols[query];
        let (faces, size) = self.scanner.as_ref()?.rolls[usize::from(unknown)]
            .as_ref()
            .filter(|_| *own == unknown)?;
        match statistic {
            Statistic::Position(_) => Some(faces.clone()),
            Statistic::Count(Score::Members(members)) if !members.is_sorted_by(i64::lt) => None,
            Statistic::Count(Score::Members(_) | Score::Tests { failure: None, .. }) => {
                Some((0..=i64::from(*size).min(*cap)).collect())
            }
            _ => None,
        }
    }

    /// Explores the loop with this `body`, from a `first` query and its address.
    fn automaton(
        &mut self,
        machine: &mut Machine,
        first: (QueryId, Address),
        body: &RangeInclusive<Address>,
    ) -> Result<Option<Scan>, Halt> {
        let (unknown, mut scan) = (self.symbols[first.0].unknown, Scan::default());
        let (mut situations, mut exits, mut known) =
            (Situations::default(), Situations::default(), FxHashMap::default());
        scan.states.push((self.layout.snapshot(&self.frame, first.1), Some(first.0)));
        for state in 0.. {
            let Some((situation, query)) = scan.states.get(state as usize).cloned() else { break };
            let Some(query) = query else { continue };
            for answer in self.answers(query, unknown).expect("it was checked") {
                let scanner = self.scanner.as_mut().expect("it has answers");
                scanner.runs_left -= 1.0;
                if scanner.runs_left < RUNS_PER_STATE * scan.states.len() as f64 {
                    return Ok(None);
                }
                self.restore(situation.view(), query, answer);
                // Whoever leaves the loop takes this last step again, for real.
                let mut next = (self.layout.snapshot(&self.frame, situation.place.at), None);
                let key = match self.run_within(machine, situation.place.at, body, &mut exits)? {
                    Reached::Query(query, at) if self.answers(query, unknown).is_some() => {
                        let (number, _) = self.layout.save(&mut self.frame, at, &mut situations);
                        next = (Snapshot::of(situations.get(number)), Some(query));
                        Some((number, Some(query)))
                    }
                    Reached::Exit(number) => Some((number, None)),
                    Reached::Query(..) | Reached::Unknown => None,
                };
                let new = scan.states.len() as u32;
                let number = key.map_or(new, |key| *known.entry(key).or_insert(new));
                scan.states.extend((number == new).then_some(next));
                scan.next.insert((state, answer), number);
            }
        }
        Ok(Some(scan))
    }

    fn run_within(
        &mut self,
        machine: &mut Machine,
        mut at: Address,
        body: &RangeInclusive<Address>,
        exits: &mut Situations,
    ) -> Result<Reached, Halt> {
        machine.cx.meter.spend(64)?;
        machine.cx.diagnostics = Default::default();
        let code = &self.frame.routine.code;
        let reached = loop {
            let stepped = match machine.run(&mut self.frame, at) {
                Ok(Exit::Yield(at)) if body.contains(&at) && !code[at as usize].always_yields() => {
                    self.step(machine, at)
                }
                Ok(Exit::Yield(at)) => {
                    break Reached::Exit(self.layout.save(&mut self.frame, at, exits).0);
                }
                Ok(Exit::Return(result)) => {
                    break Reached::Exit(save_ending(&self.frame, result, exits));
                }
                Ok(Exit::Ask(_)) => break Reached::Unknown,
                Err(fault) => Err(fault.into()),
            };
            match stepped {
                Ok(Continue(next)) => at = next,
                Ok(Break(Pause::Query(query, at))) if body.contains(&at) => {
                    break Reached::Query(query, at);
                }
                Err(Halt::Fault(fault)) if fault.is_stop() => return Err(fault.into()),
                Ok(Break(_)) | Err(_) => break Reached::Unknown,
            }
        };
        Ok(if machine.cx.diagnostics.has_news() { Reached::Unknown } else { reached })
    }
}
