//! A strategy for each player of a game with secrets, and the Markov chain that they induce.

use indexmap::IndexMap;
use oddsmith_dice::{Meter, Stop};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::chain::Absorption;
use crate::decide::{self, Solution};
use crate::derived::{Attempt, Base, Derived};
use crate::explore::Explorer;
use crate::fault::Result;
use crate::game::{Game, Moves, Turn, Word};
use crate::graph::{Player, State, Transition};
use crate::ratio::Ratio;
use crate::strategy::{Event, Knowledge, Strategy};

/// What each player knows.
type Known = SmallVec<[Knowledge; 2]>;

/// The play that was found.
pub struct Profile<R> {
    /// One for each player who decides.
    pub strategies: Vec<Strategy<R>>,
    /// How many beliefs one player can come to, or how many parts the game of two has.
    pub size: usize,
    /// For two: what they could gain together, by each changing their own strategy alone.
    pub gap: Option<f64>,
    /// Why that isn't as small as it should be, if it isn't.
    pub shortfall: Option<Shortfall>,
}

/// Why the search for an equilibrium ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortfall {
    /// The budget ran out.
    Stopped(Stop),
    /// It had gone through the game so many times.
    Sweeps(u32),
}

/// The runs of a profile. Each of its states is one of the game's, and what each player then knows.
pub struct Runs<R> {
    explorer: Explorer<R>,
    solution: Solution<R>,
    /// Where they end, and how often they come to each state, by the game's own numbers.
    pub absorption: Absorption<R>,
    /// Whether their states have no end, and were cut off where they are unlikely to get.
    pub is_truncated: bool,
}

/// How the runs come to one decision, as its player knows it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meeting {
    /// How often, on average.
    pub visits: f64,
    /// The player's final utility, added up over those visits.
    pub results: f64,
}

impl<R: Ratio> Profile<R> {
    /// That of a `player` who decides.
    pub fn strategy(&self, player: Player) -> Option<&Strategy<R>> {
        self.strategies.iter().find(|it| it.player == player)
    }

    /// Follows it through the `game` that it was found for.
    pub fn play_out<G: Game<Chance = R>>(
        &self,
        explorer: &mut Explorer<R>,
        game: &mut G,
        meter: &Meter,
    ) -> Attempt<Runs<R>, G> {
        let (start, mut chain) = (explorer.starts[0].clone(), Explorer::new(explorer.limits));
        let base = &mut Base { explorer, game, meter, held: 0 };
        let first = words(base, start.to, &vec![Strategy::<R>::START; self.strategies.len()]);
        let rule = &mut |base: &mut Base<G>, state: &[Word], moves: &mut Moves<R>| {
            self.moves(base, state, moves).map(|()| Turn::Chance)
        };
        let mut played = Derived { base, rule, player: None };
        chain.start(&played, &first, start.reward, start.chance);
        let mut solution = played.solve(&mut chain, decide::solve)?;
        let mut absorption = played
            .solve(&mut chain, |chain, played, meter| solution.play_out(chain, played, meter))?;

        let mut visits = vec![0.0; explorer.graph.len()];
        chain
            .states()
            .zip(absorption.visits)
            .for_each(|(state, it)| visits[state[0] as usize] += it);
        absorption.endings.iter_mut().for_each(|ending| ending.to = chain.state(ending.to)[0]);
        let lost = absorption.endings.extract_if(.., |it| !explorer.graph.is_end[it.to as usize]);
        let is_truncated = lost.count() > 0 || solution.is_truncated();
        let absorption = Absorption { visits, ..absorption };
        Ok(Runs { explorer: chain, solution, absorption, is_truncated })
    }

    fn moves<G: Game<Chance = R>>(
        &self,
        base: &mut Base<G>,
        words: &[Word],
        moves: &mut Moves<R>,
    ) -> Attempt<(), G> {
        let state = words[0];
        base.reach(state)?;
        let mut known = self.known(base.explorer, words);
        let Some(side) = self.side(base.explorer, state) else {
            for branch in 0..base.explorer.successors(state).len() {
                let chance = base.explorer.graph.branch(state, branch).chance.clone();
                self.go(base, (state, branch), known.clone(), chance, moves)?;
            }
            return Ok(());
        };
        let (strategy, asked) = (&self.strategies[side], known[side]);
        let Some(mix) = strategy.mix(asked) else {
            // It has gone past the horizon of the beliefs, and so is left out.
            moves.push(&[state], 0, R::one());
            return Ok(());
        };
        for (option, chance) in mix {
            known[side] = strategy.after(asked, Event::Took(*option));
            self.go(base, (state, *option as usize), known.clone(), chance.clone(), moves)?;
        }
        Ok(())
    }

    /// Adds the move along one `branch` of a `state`. What is only shown on the way needs no state.
    fn go<G: Game<Chance = R>>(
        &self,
        base: &mut Base<G>,
        (mut state, branch): (State, usize),
        mut known: Known,
        chance: R,
        moves: &mut Moves<R>,
    ) -> Attempt<(), G> {
        let Transition { mut to, mut reward, .. } = base.explorer.graph.branch(state, branch);
        // Going only to later states, it can't go round.
        while to > state
            && base.explorer.observation(to).audience != 0
            && base.explorer.player(to).is_none()
        {
            known = self.known(base.explorer, &words(base, to, &known));
            let Transition { to: next, reward: more, .. } = base.explorer.graph.branch(to, 0);
            (state, to, reward) = (to, next, base.add(reward, more)?);
        }
        moves.push(&words(base, to, &known), reward, chance);
        Ok(())
    }

    /// The index of the strategy that decides in a `state` of the game.
    fn side(&self, game: &Explorer<R>, state: State) -> Option<usize> {
        let player = game.player(state)?;
        self.strategies.iter().position(|it| it.player == player)
    }

    /// What each knows once they have seen what there is to see in a state with these `words`.
    fn known(&self, game: &Explorer<R>, words: &[Word]) -> Known {
        let (observation, before) = (game.observation(words[0]), &words[1..]);
        self.strategies
            .iter()
            .zip(before)
            .map(|(it, known)| it.seeing(*known, observation))
            .collect()
    }
}

fn words<G: Game>(base: &Base<G>, state: State, known: &[Knowledge]) -> SmallVec<[Word; 3]> {
    let known = if base.is_end(state) { &[] } else { known };
    [state].iter().chain(known).copied().collect()
}

impl<R: Ratio> Runs<R> {
    /// Whether one can come to the same decision twice.
    pub fn may_recur(&self) -> bool {
        self.solution.may_recur()
    }

    /// Each decision that they come to, by its player and what they know, as they are first met.
    pub fn meetings(
        &self,
        profile: &Profile<R>,
        game: &Explorer<R>,
        meter: &Meter,
    ) -> Result<IndexMap<(Player, Knowledge), Meeting, FxBuildHasher>> {
        let mut meetings = IndexMap::<_, Meeting, _>::default();
        for it in self.solution.occupancy(&self.explorer, meter)? {
            let words = self.explorer.state(it.state);
            let Some(side) = profile.side(game, words[0]) else { continue };
            let player = profile.strategies[side].player;
            let knowledge = profile.known(game, words)[side];
            if profile.strategies[side].mix(knowledge).is_none() {
                continue;
            }
            let meeting = meetings.entry((player, knowledge)).or_default();
            meeting.visits += it.visits;
            meeting.results += it.gained(player) + it.visits * it.ahead(player);
        }
        Ok(meetings)
    }
}
