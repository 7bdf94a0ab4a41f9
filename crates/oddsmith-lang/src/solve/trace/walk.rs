//! From the graph of runs to a template: the turn of all the states whose guards have the same values.

mod marks;
mod start;

use std::ops::Range;
use std::sync::Arc;

use oddsmith_solve::{Mover, Moves, Ratio, Reward, Stage, Subgraph, Target, Word};
use rustc_hash::FxHashMap;

use self::marks::Marks;
use self::start::Start;
use super::graph::{Node, Purpose};
use super::{Tracing, untraceable};
use crate::diagnostic::Result;
use crate::ir::Address;
use crate::ops::Kind;
use crate::solve::packing::{as_symbol, symbol};
use crate::solve::precision::Precision;

/// A turn with more questions or guards than this on one way through it may have no end.
const MOST_DEPTH: usize = 4096;
/// A turn that starts with an offer has no opening, so each template has all its nodes. With more than
/// this it is better to start a turn after each option.
const MOST_AFTER_AN_OFFER: usize = 256;
/// What a template costs however small it is, in plain runs.
const TEMPLATE_COST: usize = 48;

/// A branch that has yet to be explored.
const UNKNOWN: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Templates<R> {
    /// A decision tree, which asks the guards in the order in which a walk meets them.
    tree: Vec<Test<R>>,
    answers: FxHashMap<(usize, Word), usize>,
    /// For each guard, a number for each value or option that it has had.
    numbers: FxHashMap<Word, FxHashMap<Word, usize>>,
    /// By their first nodes.
    starts: FxHashMap<u32, Vec<Arc<Start<R>>>>,
}

enum Test<R> {
    Guard(Word),
    Template { stage: Arc<Stage<R>>, computed: Box<[Word]>, successors: Box<[u32]> },
}

/// The start of a turn, and the targets of its ways out.
type Walked<R> = (Arc<Start<R>>, Vec<Target>);

/// What a walk has found. It is kept for the next, to save allocating.
#[derive(Default)]
pub(super) struct Scratch<R> {
    subgraph: Subgraph<R>,
    /// The node behind each of the subgraph's own.
    nodes: Vec<u32>,
    /// For each node that has been met, its target unless it is still open.
    targets: Marks<Option<Target>>,
    exits: Vec<(u32, Reward)>,
    successors: Marks<u32>,
    /// For each guard that has been met, its values or options among the `values`, each with its number.
    guards: Marks<Range<usize>>,
    values: Vec<(Word, usize)>,
    computed: Marks<()>,
    words: Vec<Word>,
}

impl<R> Templates<R> {
    #[inline]
    pub(super) fn stage(&self, template: usize) -> &Arc<Stage<R>> {
        let Test::Template { stage, .. } = &self.tree[template] else {
            unreachable!("it is a leaf")
        };
        stage
    }
}

impl<R: Ratio> Scratch<R> {
    fn clear(&mut self) {
        self.subgraph.clear();
        self.nodes.clear();
        self.targets.clear();
        self.exits.clear();
        self.successors.clear();
        self.guards.clear();
        self.values.clear();
        self.computed.clear();
    }
}

impl<W: Precision> Tracing<'_, '_, '_, '_, W> {
    /// The number of the template for the state at hand, whose successors join the `moves`.
    pub(super) fn apply(&mut self, moves: &mut Moves<W::Ratio>) -> Result<usize> {
        let (trace, words, mut at) = (&mut *self.trace, &mut self.scratch.words, Some(0));
        let mut value = |word: Word| trace.terms.value(self.driver, word);
        while let Some((number, test)) = at.and_then(|it| Some((it, trace.templates.tree.get(it)?)))
        {
            match test {
                Test::Guard(guard) => {
                    at = trace.templates.answers.get(&(number, value(*guard)?)).copied()
                }
                Test::Template { computed, successors, .. } => {
                    computed.iter().try_for_each(|term| value(*term).map(drop))?;
                    for successor in successors {
                        words.clear();
                        words.extend_from_slice(trace.graph.successors.get(*successor).1);
                        words[1..]
                            .iter_mut()
                            .try_for_each(|it| value(*it).map(|real| *it = real))?;
                        moves.push_successor(words);
                    }
                    return Ok(number);
                }
            }
        }
        self.add_template()?;
        self.apply(moves)
    }

    /// The node behind each of those of its stage.
    pub(super) fn nodes(&mut self) -> Result<Vec<u32>> {
        let (start, _) = self.walk()?;
        Ok([&self.scratch.nodes[..], &start.ways_out, &start.nodes].concat())
    }

    fn add_template(&mut self) -> Result<()> {
        self.spend(TEMPLATE_COST)?;
        let ((start, entries), mut at) = (self.walk()?, 0);
        for index in 0..self.scratch.guards.keys.len() {
            let guard = term(self.scratch.guards.keys[index]);
            let (value, Templates { tree, answers, .. }) =
                (self.value(guard)?, &mut self.trace.templates);
            tree.extend((at == tree.len()).then_some(Test::Guard(guard)));
            at = *answers.entry((at, value)).or_insert(tree.len());
        }
        let Scratch { subgraph, exits, successors, computed, .. } = &*self.scratch;
        let opening = start.opening.clone().map(|opening| (opening, &entries[..]));
        self.trace.templates.tree.push(Test::Template {
            stage: Stage::new(opening, subgraph, exits).into(),
            computed: computed.keys.iter().map(|number| term(*number)).collect(),
            successors: successors.keys[..].into(),
        });
        Ok(())
    }

    /// Finds the turn of the state at hand.
    fn walk(&mut self) -> Result<Walked<W::Ratio>> {
        self.scratch.clear();
        self.trace.terms.is_early = true;
        let first = self.first().and_then(|first| self.resolved(first, Address::MAX))?;
        self.trace.terms.is_early = false;
        let Some(start) = self.known_start(first)? else {
            return self.add_start(first).and_then(|()| self.walk());
        };
        let entries = self.search(start.ways_out.clone(), Address::MAX, None)?;
        let is_offer = matches!(self.trace.graph.nodes[first as usize], Node::Guarded { .. });
        if is_offer && self.scratch.nodes.len() > MOST_AFTER_AN_OFFER {
            return Err(untraceable());
        }
        Ok((start, entries))
    }

    /// Adds all that follows some `pending` nodes to the subgraph, depth first, and gives their targets.
    /// An opening passes guards only `until` an address, and notes its `ways_out`.
    fn search(
        &mut self,
        mut pending: Vec<u32>,
        until: Address,
        mut ways_out: Option<&mut Vec<u32>>,
    ) -> Result<Vec<Target>> {
        pending.reverse();
        // For each open node: how it was come to, where its children start, and where their targets do.
        let (mut path, mut targets) =
            (Vec::<(u32, u32, usize, usize)>::new(), Vec::with_capacity(pending.len() + 64));
        while path.len() < MOST_DEPTH {
            let children = &pending[path.last().map_or(0, |it| it.2)..];
            let (before, marks) = (targets.len(), &self.scratch.targets);
            targets.extend(children.iter().rev().map_while(|child| *marks.get(*child)?));
            let is_done = targets.len() - before == children.len();
            pending.truncate(pending.len() - (targets.len() - before));
            let (entry, node, target) = if is_done {
                let Some((entry, node, _, start)) = path.pop() else { return Ok(targets) };
                let (mover, chances) = match &self.trace.graph.nodes[node as usize] {
                    Node::Fork { mover, chances, .. } => (*mover, &chances[..]),
                    Node::Guarded { purpose: Purpose::Offer(player), .. } => {
                        (Mover::Player(*player), &[][..])
                    }
                    _ => unreachable!("only these have children"),
                };
                let target = self.scratch.subgraph.push(mover, &targets[start..], chances);
                self.driver.machine.cx.meter.spend(4 * (targets.len() - start))?;
                self.scratch.nodes.push(node);
                targets.truncate(start);
                (entry, node, target)
            } else {
                let (entry, before) = (pending.pop().expect("one is left"), pending.len());
                let node = self.resolved(entry, until)?;
                let Some(target) = self.enter(node, &mut pending, ways_out.as_deref_mut())? else {
                    self.scratch.targets.set(node, None);
                    path.push((entry, node, before, targets.len()));
                    continue;
                };
                (entry, node, target)
            };
            [entry, node].into_iter().for_each(|it| self.scratch.targets.set(it, Some(target)));
            targets.push(target);
        }
        Err(untraceable())
    }

    /// Gives a node's target if that is known at once, and otherwise makes its children `pending`.
    #[inline]
    fn enter(
        &mut self,
        node: u32,
        pending: &mut Vec<u32>,
        ways_out: Option<&mut Vec<u32>>,
    ) -> Result<Option<Target>> {
        match (self.scratch.targets.get(node), &self.trace.graph.nodes[node as usize], ways_out) {
            // One that is still open closes a cycle.
            (Some(target), ..) => return target.map(Some).ok_or_else(untraceable),
            (_, Node::Question, _) => {
                return self.expand(node).and_then(|()| self.enter(node, pending, None));
            }
            (_, Node::Fork { children, .. }, _) => pending.extend(children.iter().rev()),
            (_, _, Some(ways_out)) => {
                ways_out.push(node);
                return Ok(Some(Target::out(ways_out.len() - 1)));
            }
            (_, &Node::Exit { successor, reward }, _) => {
                let Scratch { successors, exits, .. } = self.scratch;
                let index =
                    successors.get(successor).copied().unwrap_or(successors.keys.len() as u32);
                successors.set(successor, index);
                exits.push((index, reward));
                return Ok(Some(Target::out(exits.len() - 1)));
            }
            (_, &Node::Guarded { guard, .. }, _) => {
                let (options, start) = (self.values(guard, true)?, pending.len());
                let branches = self.trace.graph.nodes[node as usize].branches();
                let known = |(_, it): &(Word, usize)| *branches.get(*it).unwrap_or(&UNKNOWN);
                pending.extend(self.scratch.values[options.clone()].iter().rev().map(known));
                for (child, option) in pending[start..].iter_mut().zip(options.rev()) {
                    if *child == UNKNOWN {
                        *child = self.new_child(node, option)?;
                    }
                }
            }
            (_, Node::Compute { .. }, _) => unreachable!("it has been resolved"),
        }
        Ok(None)
    }

    /// The question or the exit that a node comes to for the state at hand, or its first guard that
    /// isn't before an address.
    #[inline]
    fn resolved(&mut self, mut node: u32, until: Address) -> Result<u32> {
        for _ in 0..MOST_DEPTH {
            node = match self.trace.graph.nodes[node as usize] {
                Node::Guarded {
                    guard, at, purpose: Purpose::Look(_) | Purpose::Settle(_), ..
                } if at < until => {
                    let value = self.values(guard, false)?.start;
                    match self.trace.graph.nodes[node as usize]
                        .branches()
                        .get(self.scratch.values[value].1)
                    {
                        Some(&UNKNOWN) | None => self.new_child(node, value)?,
                        Some(child) => *child,
                    }
                }
                Node::Compute { term, next } => {
                    self.scratch.computed.set(number(term), ());
                    next
                }
                _ => return Ok(node),
            };
        }
        Err(untraceable())
    }

    /// Where the walk has the value of a `guard`, or the options if that `is_offer`.
    #[inline(always)]
    fn values(&mut self, guard: Word, is_offer: bool) -> Result<Range<usize>> {
        self.scratch
            .guards
            .get(number(guard))
            .cloned()
            .map_or_else(|| self.meet(guard, is_offer), Ok)
    }

    #[inline(never)]
    fn meet(&mut self, guard: Word, is_offer: bool) -> Result<Range<usize>> {
        let (value, start) = (self.value(guard)?, self.scratch.values.len());
        let numbers = self.trace.templates.numbers.entry(guard).or_default();
        for &value in
            if is_offer { self.trace.terms.options(value) } else { std::slice::from_ref(&value) }
        {
            let count = numbers.len();
            self.scratch.values.push((value, *numbers.entry(value).or_insert(count)));
        }
        self.scratch.guards.set(number(guard), start..self.scratch.values.len());
        Ok(start..self.scratch.values.len())
    }

    /// Explores where a guarded node leads for the walk's value with this `index`.
    #[inline(never)]
    fn new_child(&mut self, node: u32, index: usize) -> Result<u32> {
        let ((value, number), nodes) = (self.scratch.values[index], &self.trace.graph.nodes);
        let Node::Guarded { purpose, branches, .. } = &nodes[node as usize] else {
            unreachable!("it has a guard")
        };
        let (purpose, gaps) = (purpose.clone(), number.saturating_sub(branches.len()));
        self.spend(gaps / 8)?;
        let child = self.branch(node, purpose, value)?;
        if let Node::Guarded { branches, .. } = &mut self.trace.graph.nodes[node as usize] {
            branches.resize(branches.len().max(number + 1), UNKNOWN);
            branches[number] = child;
        }
        Ok(child)
    }
}

#[inline(always)]
fn number(term: Word) -> u32 {
    as_symbol(term).expect("it is a term")
}

/// A word for the term with this `number`. Its kind makes no difference to its value.
fn term(number: u32) -> Word {
    symbol(Kind::Number, number)
}
