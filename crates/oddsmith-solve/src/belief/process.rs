//! The decision process over one player's beliefs, once it is solved.

use oddsmith_dice::Meter;
use rustc_hash::FxHashMap;

use super::leaps::Phase;
use super::update::{Arrival, Belief, Beliefs};
use crate::decide::Solution;
use crate::derived::{Attempt, Base};
use crate::explore::Explorer;
use crate::game::Game;
use crate::graph::{Player, State};
use crate::policy::Decision;
use crate::ratio::Ratio;
use crate::strategy::{Event, Knowledge, Strategy};

/// It has every belief that any play can come to. Its values are those of one utility, which any player but
/// the first wants low.
pub struct Process<R> {
    /// Its states, each of which is a belief.
    pub explorer: Explorer<R>,
    /// The best play.
    pub solution: Solution<R>,
    pub(super) beliefs: Beliefs<R>,
    pub(super) player: Player,
    /// The player's knowledge in each belief that their strategy comes to.
    pub(super) known: FxHashMap<Belief, Knowledge>,
}

impl<R: Ratio> Process<R> {
    /// Those of its states in which the player is asked to decide.
    pub fn asked(&self) -> impl Iterator<Item = State> {
        let going = (0..self.explorer.explored() as State)
            .filter(|it| !self.explorer.successors(*it).is_empty());
        going.filter(|it| self.beliefs.all.get(self.belief(*it)).0 == Phase::Asked)
    }

    /// The decision in such a `state`.
    pub fn decision(&self, state: State) -> Decision {
        self.solution.decisions(&self.explorer, state).swap_remove(0)
    }

    /// The states that the game may then be in.
    pub fn members(&self, state: State) -> impl Iterator<Item = State> {
        self.beliefs.all.get(self.belief(state)).1.iter().map(|it| it.state)
    }

    /// One of them, for what they all share.
    pub fn member(&self, state: State) -> State {
        self.members(state).next().expect("a belief has one")
    }

    /// What the player's [strategy](super::solve) then knows, if it gets there.
    pub fn knowledge(&self, state: State) -> Option<Knowledge> {
        self.known.get(&self.belief(state)).copied()
    }

    /// One of the shortest ways to a `state`, and whether other pasts lead there too.
    pub fn past(&self, state: State) -> (Vec<Event>, bool) {
        let (mut belief, mut events, mut has_others) = (self.belief(state), Vec::new(), false);
        while belief != 0 {
            let (Arrival { from, option, path }, is_only) = self.beliefs.arrivals[belief as usize];
            let seen = self.beliefs.leaps.paths.get(path).1.iter().rev();
            events.extend(seen.map(|it| Event::Saw(*it)).chain(option.map(Event::Took)));
            (belief, has_others) = (from, has_others || !is_only);
        }
        events.reverse();
        (events, has_others)
    }

    /// The state after some `events` of the `game` that it was made from, which end with being asked.
    pub fn after<G: Game<Chance = R>>(
        &mut self,
        (explorer, game, meter): (&mut Explorer<R>, &mut G, &Meter),
        mut events: &[Event],
    ) -> Attempt<Option<State>, G> {
        let base = &mut Base { explorer, game, meter, held: 0 };
        let (mut belief, mut branches) = (0, Vec::new());
        while let [first, rest @ ..] = events {
            let option = if let Event::Took(it) = first { Some(*it as usize) } else { None };
            events = if option.is_some() { rest } else { events };
            self.beliefs.take_up(base, belief)?;
            self.beliefs.update(base, option, &mut branches)?;
            let next = branches.iter().find_map(|branch| {
                let seen = self.beliefs.leaps.paths.get(branch.path).1;
                let (past, rest) = events.split_at_checked(seen.len())?;
                let fits = past.iter().zip(seen).all(|(event, it)| *event == Event::Saw(*it));
                Some((branch.belief.filter(|_| fits)?, rest))
            });
            let Some(next) = next else { return Ok(None) };
            (belief, events) = next;
        }
        let state = self.explorer.find(&[self.beliefs.all.get(belief).1[0].state, belief]);
        Ok(state.filter(|it| !self.explorer.successors(*it).is_empty()))
    }

    fn belief(&self, state: State) -> Belief {
        self.explorer.state(state)[1]
    }

    /// The beliefs that its solution comes to, with what is seen between them. Those ways become their pasts.
    pub(super) fn strategy<G: Game<Chance = R>>(
        &mut self,
        base: &mut Base<G>,
    ) -> Attempt<Strategy<R>, G> {
        let Self { explorer, solution, beliefs, player, known } = self;
        let (mut strategy, mut branches) = (Strategy::new(*player), Vec::new());
        known.insert(0, strategy.add_start());
        for &state in solution.states().iter().filter(|it| !explorer.successors(**it).is_empty()) {
            let from = explorer.state(state)[1];
            let (mut knowledge, mut option) = (known[&from], None);
            if beliefs.take_up(base, from)? == Phase::Asked {
                let pick = solution.decisions(explorer, state)[0].pick as u32;
                strategy.mixes.insert(knowledge, vec![(pick, R::one())]);
                (knowledge, option) = (strategy.extend(knowledge, Event::Took(pick)).0, Some(pick));
            }
            beliefs.update(base, option.map(|it| it as usize), &mut branches)?;
            for (path, next) in branches.iter().filter_map(|it| Some((it.path, it.belief?))) {
                let (last, before) = beliefs.leaps.paths.get(path).1.split_last().expect("one is");
                let see = |knowledge, sight: &_| strategy.extend(knowledge, Event::Saw(*sight)).0;
                let (before, last) = (before.iter().fold(knowledge, see), Event::Saw(*last));
                let to = *known.entry(next).or_insert_with(|| {
                    beliefs.arrivals[next as usize].0 = Arrival { from, option, path };
                    strategy.extend(before, last).0
                });
                strategy.join(before, last, to);
            }
        }
        strategy.seal();
        Ok(strategy)
    }
}
