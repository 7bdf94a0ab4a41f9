//! One part of a game, from its root up to where it can be cut.
//!
//! A *history* is a state, and what each player knows there. The game can be cut at one if neither
//! player can mistake it: whatever they see next tells them that the game was in just this state. So
//! the histories of a part are taken in the order of their time, and each is *parked* as a cut until
//! one of the things that may be seen next turns out to be seen after another history too.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::Cutter;
use crate::chain::visit;
use crate::equilibrium::MOST_MOVES;
use crate::equilibrium::part::{Infoset, Leaf, Part};
use crate::fault::{Fault, Result};
use crate::graph::{Graph, Mover, State, Transition};
use crate::ratio::Ratio;
use crate::real::Real;
use crate::strategy::{Event, Knowledge};

/// A run that comes back to a state so often with no cut in between is taken to do so for ever.
const MOST_RETURNS: usize = 2;

/// One part, as it grows.
struct Growth<'g, 'a, R: Ratio> {
    game: &'g mut Cutter<'a, R>,
    part: Part<R::Real>,
    histories: Vec<History>,
    numbers: FxHashMap<(State, [Knowledge; 2]), u32>,
    edges: Vec<Edge<R>>,
    queue: BinaryHeap<(Time, Reverse<u32>)>,
    /// For each side: the first sequence of each decision, and who is parked with some knowledge.
    sequences: [FxHashMap<Knowledge, u32>; 2],
    parked: [FxHashMap<Knowledge, Vec<Lot>>; 2],
}

/// Larger is earlier: by how often a run has gone round a cycle, and by its place in the game's graph.
type Time = (Reverse<u32>, u32);

#[derive(Clone, Copy)]
struct History {
    state: State,
    known: Known,
    laps: u32,
    parent: Option<u32>,
    status: Status,
}

#[derive(Clone, Copy)]
struct Known {
    knowledge: [Knowledge; 2],
    sequences: [u32; 2],
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Queued,
    Parked,
    Expanded,
}

/// The histories that have been parked in one state, and the set of what a side may see next.
struct Lot {
    state: State,
    sights: u32,
    histories: Vec<u32>,
}

/// A move, and all that must follow from it.
struct Edge<R: Ratio> {
    from: u32,
    state: State,
    /// Unless that state is an end.
    to: Option<u32>,
    sequences: [u32; 2],
    chance: R,
    gain: R::Real,
}

/// The part that starts in a `root`, where the players have this `knowledge`.
pub(super) fn part<R: Ratio>(
    game: &mut Cutter<R>,
    root: State,
    knowledge: [Knowledge; 2],
) -> Result<Part<R::Real>> {
    let (histories, numbers, edges, queue, sequences, parked) = Default::default();
    let (part, known) = (Part { root, ..Part::default() }, Known { knowledge, sequences: [0; 2] });
    let mut growth = Growth { game, part, histories, numbers, edges, queue, sequences, parked };
    let first = growth.number(History {
        state: root,
        known,
        laps: 0,
        parent: None,
        status: Status::Queued,
    });
    growth.expand(first)?;
    while let Some((_, Reverse(history))) = growth.queue.pop() {
        if growth.histories[history as usize].status == Status::Queued {
            growth.settle(history)?;
        }
    }
    growth.finish()
}

impl<R: Ratio> Growth<'_, '_, R> {
    fn number(&mut self, history: History) -> u32 {
        let fresh = self.histories.len() as u32;
        let number = *self.numbers.entry((history.state, history.known.knowledge)).or_insert(fresh);
        if number == fresh {
            self.histories.push(history);
            self.enqueue(number);
        }
        number
    }

    fn time(&self, history: u32) -> Time {
        let History { state, laps, .. } = self.histories[history as usize];
        (Reverse(laps), self.game.components.place(state))
    }

    fn enqueue(&mut self, history: u32) {
        self.histories[history as usize].status = Status::Queued;
        self.queue.push((self.time(history), Reverse(history)));
    }

    /// Parks a history, or expands it or those that it can be mistaken for. The earlier of two may
    /// yet lead to the later, and so gives way.
    fn settle(&mut self, history: u32) -> Result<()> {
        let History { state, known: Known { knowledge, .. }, .. } =
            self.histories[history as usize];
        let (mut sets, mut rivals) = ([0; 2], Vec::new());
        for (side, foresight) in self.game.foresights.iter_mut().enumerate() {
            sets[side] = foresight.of(state, self.game.meter)?;
            let strategy = &self.game.strategies[side];
            let is_seen = |sight: &_| strategy.has(knowledge[side], Event::Saw(*sight));
            if foresight.set(sets[side]).iter().any(is_seen) {
                return self.expand(history);
            }
            let lots = self.parked[side].get(&knowledge[side]).into_iter().flatten();
            let lots =
                lots.filter(|it| it.state != state && foresight.overlap(it.sights, sets[side]));
            let is_parked = |it: &&u32| self.histories[**it as usize].status == Status::Parked;
            rivals.extend(lots.flat_map(|lot| &lot.histories).filter(is_parked).copied());
        }
        if rivals.iter().any(|rival| self.time(*rival) < self.time(history)) {
            return self.expand(history);
        } else if !rivals.is_empty() {
            self.enqueue(history);
            return rivals.into_iter().try_for_each(|rival| self.expand(rival));
        }
        self.histories[history as usize].status = Status::Parked;
        for side in (0..2).filter(|side| !self.game.foresights[*side].set(sets[*side]).is_empty()) {
            let lots = self.parked[side].entry(knowledge[side]).or_default();
            self.game.meter.spend(lots.len())?;
            match lots.iter_mut().find(|lot| lot.state == state) {
                Some(lot) => lot.histories.push(history),
                None => lots.push(Lot { state, sights: sets[side], histories: vec![history] }),
            }
        }
        Ok(())
    }

    /// Adds the edges from a history.
    fn expand(&mut self, from: u32) -> Result<()> {
        let history = &mut self.histories[from as usize];
        if std::mem::replace(&mut history.status, Status::Expanded) == Status::Expanded {
            return Ok(());
        }
        let History { state, mut known, laps, .. } = *history;
        let Cutter { explorer, components, utilities, meter, .. } = *self.game;
        self.admit(from)?;
        self.observe(&mut known, state);
        let decision = self.decision(known, state);
        for (option, mut step) in (0..).zip(explorer.graph.row(state)) {
            let (mut known, chance) = (known, step.chance.clone());
            if let Some((side, first)) = decision {
                let took =
                    self.game.strategies[side].extend(known.knowledge[side], Event::Took(option));
                (known.knowledge[side], known.sequences[side]) = (took.0, first + option);
            }
            let (mut state, mut laps, mut gain) = (state, laps, R::Real::default());
            loop {
                laps += u32::from(components.place(step.to) >= components.place(state));
                state = step.to;
                utilities.get(&step.reward).inspect(|utility| gain.add(utility));
                meter.spend(32)?;
                if explorer.successors(state).len() != 1 || explorer.player(state).is_some() {
                    break;
                }
                self.observe(&mut known, state);
                step = explorer.graph.branch(state, 0);
            }
            let next = History { state, known, laps, parent: Some(from), status: Status::Queued };
            let to = (!explorer.graph.is_end[state as usize]).then(|| self.number(next));
            self.edges.push(Edge { from, state, to, sequences: known.sequences, chance, gain });
        }
        Ok(())
    }

    /// Checks that there is an end to expanding a `history`, and room for it.
    fn admit(&mut self, history: u32) -> Result<()> {
        let History { state, laps, parent, .. } = self.histories[history as usize];
        let earlier = std::iter::successors(parent, |it| self.histories[*it as usize].parent);
        let mut returns = earlier.filter(|it| self.histories[*it as usize].state == state);
        if laps as usize >= MOST_RETURNS && returns.nth(MOST_RETURNS - 1).is_some() {
            return Err(Fault::Unfinished(state));
        }
        self.game.moves += self.game.explorer.successors(state).len();
        if self.edges.len() > MOST_MOVES || self.game.moves > self.game.explorer.limits.most_states
        {
            return Err(Fault::TooManyHistories);
        }
        Ok(())
    }

    /// Adds what is seen in a `state` to what is `known`. Whoever was parked for want of that goes on.
    fn observe(&mut self, known: &mut Known, state: State) {
        for (side, knowledge) in known.knowledge.iter_mut().enumerate() {
            let foresight = &self.game.foresights[side];
            let Some(sight) = foresight.sight(state) else { continue };
            let (next, is_new) = self.game.strategies[side].extend(*knowledge, Event::Saw(sight));
            let before = std::mem::replace(knowledge, next);
            let Some(lots) = is_new.then(|| self.parked[side].get_mut(&before)).flatten() else {
                continue;
            };
            let mistaken = lots.extract_if(.., |lot| foresight.has(lot.sights, sight));
            for history in Vec::from_iter(mistaken.flat_map(|lot| lot.histories)) {
                if self.histories[history as usize].status == Status::Parked {
                    self.enqueue(history);
                }
            }
        }
    }

    /// If a side decides in a `state`: which, and the sequence that its first option makes. An only
    /// option makes no new one.
    fn decision(&mut self, known: Known, state: State) -> Option<(usize, u32)> {
        let player = self.game.explorer.player(state)?;
        let side = usize::from(player != self.game.strategies[0].player);
        let (knowledge, tree) = (known.knowledge[side], &mut self.part.trees[side]);
        if self.game.explorer.successors(state).len() == 1 {
            self.game.strategies[side].mixes.insert(knowledge, vec![(0, R::one())]);
            return Some((side, known.sequences[side]));
        }
        let first = self.sequences[side].entry(knowledge).or_insert_with(|| {
            let (first, parent) = (tree.sequences(), known.sequences[side] as usize);
            let options = first..first + self.game.explorer.successors(state).len();
            tree.0.push(Infoset { knowledge, parent, options });
            first as u32
        });
        Some((side, *first))
    }

    /// For each history, how often chance leads there if the players do.
    fn reaches(&mut self) -> Result<Vec<R>> {
        self.edges.sort_by_key(|edge| edge.from);
        let (mut graph, count) = (Graph::default(), self.histories.len() as u32);
        let mut edges = self.edges.iter().peekable();
        graph.is_end = vec![false; count as usize + 1];
        for history in 0..count {
            let own = std::iter::from_fn(|| edges.next_if(|edge| edge.from == history));
            let transition = |Edge { to, chance, .. }: &Edge<R>| Transition {
                to: to.unwrap_or(count),
                reward: 0,
                chance: chance.clone(),
            };
            graph.push(Mover::Chance, own.map(transition));
        }
        let mut reaches = vec![R::default(); graph.len()];
        reaches[0] = R::one();
        visit(&graph, &graph.components(), R::clone, &mut reaches, self.game.meter)?;
        Ok(reaches)
    }

    fn finish(mut self) -> Result<Part<R::Real>> {
        let reaches = self.reaches()?;
        let Self { game, mut part, histories, edges, parked, .. } = self;
        let is_parked = |history: &u32| histories[*history as usize].status == Status::Parked;
        for Edge { from, state, to, sequences, chance, gain } in edges {
            let to = to.is_none_or(|to| is_parked(&to)).then(|| game.part_from(state));
            if to.is_some() || gain != R::Real::default() {
                let chance = reaches[from as usize].times(&chance).to_real();
                part.leaves.push(Leaf { sequences, to, gain: gain.times(&chance), chance });
            }
        }
        part.leaves.sort_by_key(|leaf| (leaf.sequences, leaf.to));
        part.successors = part.leaves.iter().filter_map(|leaf| leaf.to).collect();
        part.successors.sort_unstable();
        part.successors.dedup();
        part.successors.shrink_to_fit();
        for (side, parked) in parked.into_iter().enumerate() {
            for (knowledge, lots) in parked {
                for lot in lots.iter().filter(|lot| lot.histories.iter().any(is_parked)) {
                    let next = game.part_from(lot.state) as usize;
                    game.strategies[side].add_restart(knowledge, game.starts[next][side]);
                }
            }
            game.strategies[side].seal();
        }
        Ok(part)
    }
}
