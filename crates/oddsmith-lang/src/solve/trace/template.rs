//! A turn as it is for all the states whose guards have the same values.

use std::sync::Arc;

use oddsmith_solve::{Mover, Opening, Ratio, Reward, Stage, Subgraph, Target, Word};
use rustc_hash::FxHashMap;

use super::nodes::{Node, Nodes};
use super::{Scope, untraceable};
use crate::diagnostic::Result;
use crate::solve::driver::Driver;
use crate::solve::packing::{Words, as_symbol};
use crate::solve::precision::Precision;

/// A turn with more questions or guards than this on one way through it may have no end.
const MOST_DEPTH: usize = 4096;
/// An opening with fewer nodes isn't worth sharing.
const LEAST_OPENING: usize = 16;

#[derive(Default)]
pub(super) struct Templates<R> {
    /// A decision tree, which asks the guards in the order in which a walk meets them.
    tree: Vec<Test>,
    answers: FxHashMap<(u32, Word), u32>,
    all: Vec<Template<R>>,
    /// By their first nodes.
    openings: FxHashMap<u32, Option<Shared<R>>>,
    marks: Marks,
    found: Found<R>,
}

#[derive(Clone, Copy)]
enum Test {
    Guard(Word),
    Template(u32),
}

struct Template<R> {
    stage: Arc<Stage<R>>,
    computed: Box<[Word]>,
    successors: Box<[u32]>,
}

/// All that can follow a node before any guard is needed. Many templates have that in common.
struct Shared<R> {
    opening: Arc<Opening<R>>,
    nodes: Vec<u32>,
    ways_out: Vec<u32>,
}

/// What the present walk has met.
#[derive(Default)]
struct Marks {
    walk: u32,
    /// A node that is still open has no target.
    nodes: Vec<(u32, Option<Target>)>,
    successors: Vec<(u32, u32)>,
    guards: Vec<(u32, ())>,
    computed: Vec<(u32, ())>,
}

/// A depth-first search of the nodes, which makes a subgraph of them.
struct Walk<'a, 'r, 'm, 'f, W: Precision> {
    graph: &'a mut Nodes<W>,
    driver: &'a mut Driver<'r, 'm, 'f, W>,
    scope: Scope<'a>,
    marks: &'a mut Marks,
    found: &'a mut Found<W::Ratio>,
}

#[derive(Default)]
struct Found<R> {
    subgraph: Subgraph<R>,
    /// The node behind each of the subgraph's own, and each of an opening's ways out.
    nodes: Vec<u32>,
    ways_out: Vec<u32>,
    /// Where an opening leads.
    entries: Vec<Target>,
    exits: Vec<(u32, Reward)>,
    successors: Vec<u32>,
    guards: Vec<(Word, Word)>,
    computed: Vec<Word>,
}

impl<R: Ratio> Templates<R> {
    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    /// The stage of the state at hand. `each` gets its successors in turn.
    pub(super) fn apply<W: Precision<Ratio = R>>(
        &mut self,
        graph: &mut Nodes<W>,
        driver: &mut Driver<W>,
        scope: Scope,
        mut each: impl FnMut(&[Word]),
    ) -> Result<Arc<Stage<R>>> {
        let mut test = (!self.tree.is_empty()).then_some(0);
        let number = loop {
            match test.map(|it| (it, self.tree[it as usize])) {
                Some((at, Test::Guard(guard))) => {
                    test = self.answers.get(&(at, graph.terms.value(driver, guard)?)).copied();
                }
                Some((_, Test::Template(number))) => break number as usize,
                None => break self.add(graph, driver, scope)?,
            }
        };
        let (Template { stage, computed, successors }, mut words) =
            (&self.all[number], Words::new());
        for term in computed {
            graph.terms.value(driver, *term)?;
        }
        for successor in successors {
            words.clear();
            words.extend_from_slice(graph.successors.get(*successor).1);
            for word in &mut words[1..] {
                *word = graph.terms.value(driver, *word)?;
            }
            each(&words);
        }
        Ok(stage.clone())
    }

    /// The node behind each of those of that stage.
    pub(super) fn nodes<W: Precision<Ratio = R>>(
        &mut self,
        graph: &mut Nodes<W>,
        driver: &mut Driver<W>,
        scope: Scope,
    ) -> Result<Vec<u32>> {
        let first = self.walk(graph, driver, scope)?;
        let opening =
            self.openings[&first].iter().flat_map(|it| it.ways_out.iter().chain(&it.nodes));
        Ok(self.found.nodes.iter().chain(opening).copied().collect())
    }

    fn add<W: Precision<Ratio = R>>(
        &mut self,
        graph: &mut Nodes<W>,
        driver: &mut Driver<W>,
        scope: Scope,
    ) -> Result<usize> {
        let first = self.walk(graph, driver, scope)?;
        let Found { subgraph, entries, exits, successors, guards, computed, .. } = &self.found;
        let opening = self.openings[&first].as_ref().map(|it| (it.opening.clone(), &entries[..]));
        let stage = Stage::new(opening, subgraph, exits).into();
        let mut at = 0;
        for &(guard, value) in guards {
            self.tree.extend((at == self.tree.len()).then_some(Test::Guard(guard)));
            at = *self.answers.entry((at as u32, value)).or_insert(self.tree.len() as u32) as usize;
        }
        self.tree.push(Test::Template(self.all.len() as u32));
        self.all.push(Template {
            stage,
            computed: computed[..].into(),
            successors: successors[..].into(),
        });
        Ok(self.all.len() - 1)
    }

    /// Finds the turn of the state at hand, and gives its first node.
    fn walk<W: Precision<Ratio = R>>(
        &mut self,
        graph: &mut Nodes<W>,
        driver: &mut Driver<W>,
        scope: Scope,
    ) -> Result<u32> {
        let first = graph.first(driver, scope)?;
        self.marks.walk += 1;
        self.found.clear();
        let mut walk =
            Walk { graph, driver, scope, marks: &mut self.marks, found: &mut self.found };
        let first = walk.resolved(first)?;
        let Some(opening) = self.openings.get(&first) else {
            self.openings.insert(first, walk.opening(first)?);
            return self.walk(graph, driver, scope);
        };
        walk.search(opening.as_ref().map_or(&[first], |it| &it.ways_out), false)?;
        Ok(first)
    }
}

impl<R: Ratio> Found<R> {
    fn clear(&mut self) {
        let Self { subgraph, nodes, ways_out, exits, successors, guards, computed, .. } = self;
        [nodes, ways_out, successors, computed].into_iter().for_each(Vec::clear);
        subgraph.clear();
        exits.clear();
        guards.clear();
    }
}

impl<W: Precision> Walk<'_, '_, '_, '_, W> {
    fn opening(mut self, first: u32) -> Result<Option<Shared<W::Ratio>>> {
        self.search(&[first], true)?;
        let Found { subgraph, nodes, ways_out, .. } = self.found;
        Ok((nodes.len() >= LEAST_OPENING).then(|| Shared {
            opening: Opening::new(subgraph, ways_out.len()).into(),
            nodes: nodes.clone(),
            ways_out: ways_out.clone(),
        }))
    }

    /// The question or the exit that a node comes to for the state at hand.
    #[inline]
    fn resolved(&mut self, mut node: u32) -> Result<u32> {
        for _ in 0..MOST_DEPTH {
            node = match self.graph.all[node as usize] {
                Node::Switch { guard, .. } => {
                    let value = self.guard(guard)?;
                    self.graph.branch(self.driver, self.scope, node, value)?
                }
                Node::Compute { term, next } => {
                    if is_new(&mut self.marks.computed, term, self.marks.walk) {
                        self.found.computed.push(term);
                    }
                    next
                }
                _ => return Ok(node),
            };
        }
        Err(untraceable())
    }

    #[inline]
    fn guard(&mut self, guard: Word) -> Result<Word> {
        let value = self.graph.terms.value(self.driver, guard)?;
        if is_new(&mut self.marks.guards, guard, self.marks.walk) {
            self.found.guards.push((guard, value));
        }
        Ok(value)
    }

    /// Adds all that follows some nodes to the subgraph. For an opening, it stops before any guard.
    fn search(&mut self, starts: &[u32], is_opening: bool) -> Result<()> {
        // For each open node: how it was come to, where its children start, and where their targets do.
        let mut path = Vec::<(u32, u32, usize, usize)>::new();
        let (mut pending, mut targets) =
            (Vec::from_iter(starts.iter().rev().copied()), Vec::with_capacity(starts.len() + 64));
        loop {
            let floor = path.last().map_or(0, |it| it.2);
            while let [.., entry] = pending[floor..]
                && let Some(target) = self.target(entry)?
            {
                targets.push(target);
                pending.pop();
            }
            if let Some(&(entry, node, _, start)) = path.last().filter(|it| it.2 == pending.len()) {
                let (mover, chances) = match &self.graph.all[node as usize] {
                    Node::Fork { mover, chances, .. } => (*mover, &chances[..]),
                    Node::Offer { player, .. } => (Mover::Player(*player), &[][..]),
                    _ => unreachable!("only these have children"),
                };
                let target = self.found.subgraph.push(mover, &targets[start..], chances);
                self.driver.machine.cx.meter.spend(4 * (targets.len() - start))?;
                self.found.nodes.push(node);
                targets.truncate(start);
                targets.push(self.marked([entry, node], target));
                path.pop();
                continue;
            }
            let Some(entry) = pending.pop() else {
                self.found.entries = targets;
                return Ok(());
            };
            let node = if is_opening { entry } else { self.resolved(entry)? };
            if let Node::Question = self.graph.all[node as usize] {
                self.graph.expand(self.driver, self.scope, node)?;
            }
            let (before, known) = (pending.len(), self.target(node)?);
            match self.graph.all[node as usize] {
                _ if let Some(target) = known => targets.push(self.marked([entry, node], target)),
                Node::Fork { ref children, .. } => pending.extend(children.iter().rev()),
                _ if is_opening => {
                    targets
                        .push(self.marked([entry, node], Target::out(self.found.ways_out.len())));
                    self.found.ways_out.push(node);
                }
                Node::Offer { options, .. } => {
                    let options = self.guard(options)?;
                    pending.extend(self.graph.terms.options(options).iter().rev());
                    for option in &mut pending[before..] {
                        *option = self.graph.branch(self.driver, self.scope, node, *option)?;
                    }
                }
                Node::Exit { successor, reward } => {
                    let target = self.exit(successor, reward);
                    targets.push(self.marked([entry, node], target));
                }
                _ => unreachable!("it has been resolved and expanded"),
            }
            if pending.len() > before {
                *mark(&mut self.marks.nodes, node) = (self.marks.walk, None);
                path.push((entry, node, before, targets.len()));
            }
            if path.len() > MOST_DEPTH {
                return Err(untraceable());
            }
        }
    }

    /// That of a node which has been met before. One that is still open closes a cycle.
    #[inline]
    fn target(&self, node: u32) -> Result<Option<Target>> {
        match self.marks.nodes.get(node as usize) {
            Some((walk, target)) if *walk == self.marks.walk => {
                target.map(Some).ok_or_else(untraceable)
            }
            _ => Ok(None),
        }
    }

    #[inline]
    fn marked(&mut self, nodes: [u32; 2], target: Target) -> Target {
        for node in nodes {
            *mark(&mut self.marks.nodes, node) = (self.marks.walk, Some(target));
        }
        target
    }

    fn exit(&mut self, successor: u32, reward: Reward) -> Target {
        let (walk, index) = mark(&mut self.marks.successors, successor);
        if *walk != self.marks.walk {
            (*walk, *index) = (self.marks.walk, self.found.successors.len() as u32);
            self.found.successors.push(successor);
        }
        self.found.exits.push((*index, reward));
        Target::out(self.found.exits.len() - 1)
    }
}

#[inline]
fn mark<T: Clone + Default>(marks: &mut Vec<(u32, T)>, index: u32) -> &mut (u32, T) {
    if marks.len() <= index as usize {
        marks.resize(index as usize + 1, Default::default());
    }
    &mut marks[index as usize]
}

/// Marks a term, and says if this `walk` hadn't met it.
#[inline]
fn is_new(marks: &mut Vec<(u32, ())>, term: Word, walk: u32) -> bool {
    let (last, ()) = mark(marks, as_symbol(term).expect("it is a term"));
    std::mem::replace(last, walk) != walk
}
