//! A `while` loop that rolls, as a Markov chain.
//!
//! Its nodes are the situations in which a round can start or the loop be left. The machine plays one
//! round from each to find its moves, and the chances are then pushed along those. A tally, which
//! the loop only adds to, is no part of a node: each move has what it *gains*.
//!
//! If the runs can only be in so many situations, tallies and all, `eliminate` finds exactly where
//! they end. Otherwise `iterate` plays rounds until next to none are left.

mod eliminate;
mod graph;
mod iterate;

use oddsmith_dice::Weight;
use smallvec::SmallVec;

use self::graph::{Graph, Move, Node, Outlook};
use super::ratio::Ratio;
use super::runs::{Front, Runner, Runs};
use super::situation::{Place, Situations};
use crate::diagnostic::{Diagnostic, Explanation, Result, Retry};
use crate::ir::{Address, Instruction, Register};
use crate::limits::{MOST_SITUATIONS, SURELY_FOLLOWED};
use crate::ops::{Cut, Value};
use crate::outcome::Codebook;
use crate::vm::{LoopMistake, Slot, endless_loop, too_many_situations};

/// So many moves, or members of sequences, count towards the limit as one situation does.
const MOVES_PER_SITUATION: usize = 16;
const MEMBERS_PER_SITUATION: usize = 32;
/// A graph with more moves isn't tried for how many runs reach its edge.
const MOST_MOVES_TRIED: usize = 1_000_000;
/// A loop within a loop is met again and again, so it has to leave out this much less.
const INNER_TOLERANCE: f64 = 1e-3;

struct Chain<W: Weight> {
    head: Address,
    /// Each tally, and whether it is ever read.
    tallies: Vec<(Register, bool)>,
    /// One for each node of the graph.
    situations: Situations,
    graph: Graph<W>,
    moves: usize,
    members: usize,
}

/// Where the runs leave a loop, each as a move from its start, and what was cut on the way.
type Exits<W> = (Vec<Move<W>>, Cut);

enum Setback {
    /// This register holds something other than a number or a record.
    NotATally(Register),
    Fault(Diagnostic),
}

impl<E: Into<Diagnostic>> From<E> for Setback {
    fn from(fault: E) -> Self {
        Self::Fault(fault.into())
    }
}

impl<W: Weight> Runner<'_, '_, '_, W> {
    /// Takes the runs that have reached a loop's `head` through it, and has them go on from there.
    pub(super) fn chain(
        &mut self,
        front: &mut Front<W>,
        head: Address,
        runs: &Runs<W>,
    ) -> Result<()> {
        let mut tallies = self.tallies(head);
        let tolerance = self.strategy.tolerance * front.within.map_or(1.0, |_| INNER_TOLERANCE);
        let (chain, (exits, cut)) = loop {
            let mut chain = Chain::new(head, tallies.clone(), self.machine.cx.codebook.clone());
            match chain.solve(self, runs, tolerance) {
                Ok(exits) => break (chain, exits),
                Err(Setback::NotATally(register)) => tallies.retain(|it| it.0 != register),
                Err(Setback::Fault(fault)) => return Err(fault),
            }
        };
        front.stopped.cut = front.stopped.cut.plus(cut);
        for Move { to, gain, chance } in exits {
            let situation @ (Place { at, .. }, _) = chain.situations.get(to);
            if at == Place::ENDED {
                self.resume(front, situation, chance)?;
                continue;
            }
            self.layout.restore(self.frame, situation);
            for (&(register, _), gain) in chain.tallies.iter().zip(chain.graph.gains.get(gain)) {
                self.frame[register].set(*gain);
            }
            let is_own = at == self.frame.routine.whiles[&head].exit;
            self.go(front, at + Address::from(is_own), chance)?;
        }
        Ok(())
    }

    /// A count that matters only up to some number is better kept in the situation, which it can't
    /// make endless.
    fn tallies(&self, head: Address) -> Vec<(Register, bool)> {
        let routine = self.frame.routine;
        let it = &routine.whiles[&head];
        let leaves = |at: &Address| {
            *at == it.exit
                || matches!(routine.code[*at as usize], Instruction::Leave { for_good: true })
        };
        let is_read = |tally: Register| {
            let mut leaves = (head..=it.exit).filter(leaves);
            leaves.any(|at| routine.liveness().live(at).contains(tally as usize))
        };
        let tallies = it.registers(routine).tallies.iter().copied();
        let tallies = tallies.filter(|tally| !self.layout.demands[*tally as usize].is_bounded());
        tallies.map(|tally| (tally, is_read(tally))).collect()
    }
}

impl<W: Weight> Chain<W> {
    fn new(head: Address, tallies: Vec<(Register, bool)>, codebook: Codebook) -> Self {
        let (situations, graph) = (Situations::default(), Graph::new(tallies.len(), codebook));
        Self { head, tallies, situations, graph, moves: 0, members: 0 }
    }

    fn solve(
        &mut self,
        runner: &mut Runner<W>,
        runs: &Runs<W>,
        tolerance: f64,
    ) -> Result<Exits<W>, Setback> {
        let entries = self.moves_to(runner, runs)?;
        // The first failure in a situation that may turn out to be too rare to matter.
        let mut overflow = None;
        for node in 0.. {
            let is_whole = node == self.graph.nodes.len();
            let size =
                node + self.moves / MOVES_PER_SITUATION + self.members / MEMBERS_PER_SITUATION;
            let is_last_try = is_whole || size > MOST_SITUATIONS;
            if is_last_try || node == SURELY_FOLLOWED {
                if let Some(exits) =
                    self.push(runner, &entries, tolerance, is_whole && overflow.is_none())?
                {
                    return Ok(exits);
                }
                if is_last_try {
                    return Err(overflow
                        .unwrap_or_else(|| self.blame(runner, node, too_many_situations))
                        .into());
                }
            }
            match self.explore(runner, node) {
                Err(Setback::Fault(fault)) if fault.retry() == Some(Retry::Without) => {
                    overflow.get_or_insert(fault);
                }
                explored => explored?,
            }
        }
        unreachable!("the nodes are fewer than the limit")
    }

    /// Plays one round from a node, unless it is an exit.
    fn explore(&mut self, runner: &mut Runner<W>, node: usize) -> Result<(), Setback> {
        if self.graph.nodes[node].is_exit {
            return Ok(());
        }
        let mut front = Front::within(self.head);
        runner.layout.restore(runner.frame, self.situations.get(node as u32));
        runner.go(&mut front, self.head + 1, Ratio::one())?;
        let runs = runner.finish(front)?;
        let moves = self.moves_to(runner, &runs)?;
        self.graph.nodes[node] = Node { moves, cut: runs.cut, is_exit: false };
        Ok(())
    }

    /// A move to each of the `runs`, which gains what is taken out of its tallies.
    fn moves_to(&mut self, runner: &Runner<W>, runs: &Runs<W>) -> Result<Vec<Move<W>>, Setback> {
        let mut moves = Vec::with_capacity(runs.chances.len());
        for ((place, slots), chance) in runs.iter() {
            let registers = runner.layout.registers(runner.frame.routine, place.at);
            let (mut slots, mut gain) =
                (SmallVec::<[_; 8]>::from(slots), SmallVec::<[_; 2]>::new());
            for &(tally, is_read) in &self.tallies {
                let slot = registers.binary_search(&tally).ok().map(|index| &mut slots[index]);
                let taken =
                    slot.map_or(Some(0), |it| std::mem::replace(it, Slot::number(0)).as_number());
                let taken = taken.filter(|it| !runner.machine.cx.codebook.is_name(*it));
                gain.push(taken.ok_or(Setback::NotATally(tally))? * i64::from(is_read));
            }
            let (to, is_new) = self.situations.intern(place, slots.iter());
            if is_new {
                self.graph.nodes.push(Node { is_exit: place.at != self.head, ..Node::default() });
                let sequences = slots.iter().filter_map(|slot| slot.value()?.members());
                self.members += sequences.map(<[_]>::len).sum::<usize>();
            }
            moves.push(Move { to, gain: self.graph.gains.number(&gain), chance: chance.reduced() });
        }
        self.moves += moves.len();
        Ok(Move::merged(moves))
    }

    /// Pushes the `entries` through the graph. Unless that `is_whole`, too much may get lost.
    fn push(
        &mut self,
        runner: &mut Runner<W>,
        entries: &[Move<W>],
        tolerance: f64,
        is_whole: bool,
    ) -> Result<Option<Exits<W>>> {
        let span = runner.frame.routine.span(self.head);
        let situations = self.graph.nodes.iter().filter(|node| !node.is_exit).count() as u64;
        let (parts, is_finite) = match self.graph.outlook()? {
            Outlook::Trapping(node) => return Err(self.blame(runner, node as usize, endless_loop)),
            Outlook::Finite(parts) => (parts, is_whole),
            Outlook::Unending(parts) => (parts, false),
        };
        let (graph, cx) = (&mut self.graph, &mut runner.machine.cx);
        if is_finite {
            let has_cycles = parts.len() < graph.nodes.len() || graph.has_loops();
            cx.diagnostics.explain(span, Explanation::Chain { situations, has_cycles });
            return eliminate::exits(graph, &parts, entries, &cx.meter).map(Some);
        }
        let mut ended = iterate::exits(graph, entries, tolerance, is_whole, &cx.meter)?;
        // A slow game may yet be sure to end before it gets far.
        if ended.is_none()
            && self.moves <= MOST_MOVES_TRIED
            && eliminate::share_unexplored(graph, &parts, entries, cx.meter.budget())
                .is_some_and(|share| share < tolerance / 2.0)
        {
            ended = iterate::exits(graph, entries, tolerance, true, &cx.meter)?;
        }
        let Some((exits, rounds)) = ended else { return Ok(None) };
        cx.diagnostics.explain(span, Explanation::Unending { situations, rounds });
        cx.diagnostics.cut_loop(span);
        Ok(Some(exits))
    }

    /// The `mistake` of the first round that starts at this `node` or a later one.
    fn blame(&self, runner: &mut Runner<W>, node: usize, mistake: LoopMistake) -> Diagnostic {
        let node = (node..self.graph.nodes.len()).find(|node| !self.graph.nodes[*node].is_exit);
        let Runner { machine, frame, layout, .. } = runner;
        layout.restore(frame, self.situations.get(node.unwrap_or(0) as u32));
        let live = frame.routine.liveness().live(self.head);
        mistake(&machine.cx, frame, self.head, &|register, value: &Value| {
            let demand = layout.demands[register as usize];
            demand.qualify(value).filter(|_| live.contains(register as usize))
        })
    }
}
