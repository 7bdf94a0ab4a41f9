//! Finding a game's states, breadth first.

use oddsmith_dice::Meter;

use crate::fault::{Error, Fault, Result};
use crate::game::{Game, Moves, Observation, Turn, Word};
use crate::graph::{Graph, Mover, Player, Reward, State, Transition};
use crate::interner::Interner;
use crate::ratio::Ratio;

/// How many states are explored between reports of progress.
const REPORTED: usize = 1 << 12;

/// How many are explored at once, where one is asked for.
const BATCH: usize = 256;

/// How far a game is followed.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most states that it may have.
    pub most_states: usize,
    /// The most sums of rewards that runs without a last round may have at once.
    pub most_rewards: usize,
    /// The share of its runs that may be left out, if its states have no end or it has no last round.
    pub tolerance: f64,
}

/// A game's graph, as far as it has been found.
pub struct Explorer<R> {
    states: Interner<(), Word>,
    pub(crate) graph: Graph<R>,
    /// Up to the last state that has one.
    observations: Vec<Observation>,
    pub(crate) starts: Vec<Transition<R>>,
    pub(crate) limits: Limits,
    /// How many moves from the start the next state is, and the first state that is more.
    pub(crate) depth: usize,
    deeper: usize,
}

/// Why exploring has stopped.
pub(crate) enum Pause<E> {
    Whole,
    /// It has come as far as it was to go.
    Due,
    TooLarge,
    /// A state was left unexplored for this error, which is harmless if that state is rare.
    Skipped(E),
}

impl Limits {
    /// A game with no more states than this is never truncated.
    pub const SURELY_WHOLE: usize = 100_000;
    /// So many transitions count towards the limit as one state does.
    pub const TRANSITIONS_PER_STATE: usize = 16;
}

impl<R: Ratio> Explorer<R> {
    /// One that has found nothing yet.
    pub fn new(limits: Limits) -> Self {
        let (states, graph, observations, starts) = Default::default();
        Self { states, graph, observations, starts, limits, depth: 0, deeper: 0 }
    }

    /// Adds a way for the `game` to start.
    pub fn start(&mut self, game: &impl Game, state: &[Word], reward: Reward, chance: R) {
        let to = self.number(game, state);
        self.starts.push(Transition { to, reward, chance: chance.reduced() });
    }

    /// Each state that has been found, in the order of their numbers.
    pub fn states(&self) -> impl ExactSizeIterator<Item = &[Word]> + DoubleEndedIterator {
        (0..self.states.len() as State).map(|state| self.state(state))
    }

    /// The state with this number.
    pub fn state(&self, number: State) -> &[Word] {
        self.states.get(number).1
    }

    /// The number of a state, if it has been found.
    pub fn find(&self, state: &[Word]) -> Option<State> {
        self.states.find((), state)
    }

    /// Where a state leads. That is nowhere if it is an end, or unexplored.
    pub fn successors(&self, state: State) -> &[State] {
        self.graph.successors(state)
    }

    /// What is seen on coming to a state that has been explored.
    #[inline]
    pub fn observation(&self, state: State) -> Observation {
        self.observations.get(state as usize).copied().unwrap_or_default()
    }

    /// Who decides in a state that has been explored, and has no stage.
    pub fn player(&self, state: State) -> Option<Player> {
        self.graph.player(state)
    }

    /// Explores a `game` up to a `state`, and fails if that has no moves and is no end.
    #[inline]
    pub fn reach<G: Game<Chance = R>>(
        &mut self,
        game: &mut G,
        state: State,
        meter: &Meter,
    ) -> Result<(), Error<G::Error>> {
        while self.explored() <= state as usize {
            let pause = self.explore(game, state as usize + BATCH, meter)?;
            if matches!(pause, Pause::TooLarge) && self.explored() <= state as usize {
                return Err(Fault::TooManyStates.into());
            }
        }
        if self.successors(state).is_empty() && !self.graph.is_end[state as usize] {
            game.moves(self.state(state), &mut Moves::default()).map_err(Error::Game)?;
        }
        Ok(())
    }

    /// As how many states its graph counts towards the limit.
    pub fn size(&self) -> usize {
        self.graph.len() + self.graph.transitions() / Limits::TRANSITIONS_PER_STATE
    }

    /// How many of its states have been explored.
    pub fn explored(&self) -> usize {
        self.graph.explored()
    }

    /// Whether a state's turn is a [`Turn::Stage`].
    pub fn has_stage(&self, state: State) -> bool {
        self.graph.has_stage(state)
    }

    /// How many chance and decision nodes lie between its states.
    pub fn nodes_within_stages(&self) -> u64 {
        let states = (0..self.graph.explored() as State).filter(|it| self.has_stage(*it));
        let steps = states.map(|state| self.graph.step(state));
        steps.map(|step| step.forks() as u64 - 1).sum()
    }

    /// Explores a whole `game`, and gives the most moves that a run can make. There is no such number
    /// if it has cycles or is too large, and none is looked for if some state is `too_deep`.
    pub fn longest_run<G: Game<Chance = R>>(
        &mut self,
        game: &mut G,
        too_deep: usize,
        meter: &Meter,
    ) -> Result<Option<usize>, Error<G::Error>> {
        loop {
            match self.explore(game, self.graph.len(), meter)? {
                Pause::Whole => break,
                Pause::Due if self.depth < too_deep => {}
                _ => return Ok(None),
            }
        }
        let components = self.graph.components();
        Ok((!components.has_cycles()).then(|| components.levels().count() - 1))
    }

    #[inline]
    fn number(&mut self, game: &impl Game, state: &[Word]) -> State {
        let (number, is_new) = self.states.intern_slice((), state);
        self.graph.is_end.extend(is_new.then(|| game.is_end(state)));
        number
    }

    /// Goes on until so many states have been explored that it is `due` to stop.
    pub(crate) fn explore<G: Game<Chance = R>>(
        &mut self,
        game: &mut G,
        due: usize,
        meter: &Meter,
    ) -> Result<Pause<G::Error>, Error<G::Error>> {
        let (mut moves, mut successors, mut branches) = (Moves::default(), Vec::new(), Vec::new());
        loop {
            let (state, size, graph) = (self.graph.explored(), self.size(), &mut self.graph);
            match state {
                _ if state == graph.len() => return Ok(Pause::Whole),
                _ if size + game.size() > self.limits.most_states => return Ok(Pause::TooLarge),
                _ if state == due => return Ok(Pause::Due),
                _ if state == self.deeper => {
                    (self.depth, self.deeper) = (self.depth + 1, graph.len())
                }
                _ => {}
            }
            if state % REPORTED == REPORTED - 1 {
                meter.budget().progress(state as u64, graph.len() as u64);
            }
            if graph.is_end[state] {
                graph.skip();
                continue;
            }
            moves.clear();
            let turn = match game.moves(self.states.get(state as State).1, &mut moves) {
                Ok(turn) => turn,
                Err(error) if G::is_harmless_if_rare(&error) => {
                    graph.skip();
                    return Ok(Pause::Skipped(error));
                }
                Err(error) => return Err(Error::Game(error)),
            };
            if let Some(observation) = moves.observation {
                self.observations.resize(state, Observation::default());
                self.observations.push(observation);
            }
            successors.extend(moves.successors().map(|next| self.number(game, next)));
            meter.spend(16 * successors.len())?;
            let mover = match turn {
                Turn::Chance => Mover::Chance,
                Turn::Decision(player) => Mover::Player(player),
                Turn::Stage(stage) => {
                    self.graph.push_stage(stage, successors.drain(..));
                    continue;
                }
            };
            let branch = |(to, (reward, chance))| Transition { to, reward, chance };
            branches.extend(successors.drain(..).zip(moves.weights.drain(..)).map(branch));
            if mover == Mover::Chance {
                Transition::merge(&mut branches);
            }
            self.graph.push(mover, branches.drain(..));
        }
    }
}
