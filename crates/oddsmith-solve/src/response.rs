//! What each option is worth to one of two players with secrets, if the other keeps to their strategy.
//!
//! The other's decisions are then chance, which leaves a game of one player. They slip now and then, as in
//! Selten's trembling hand, so that there is something to believe even after what they should never do.

use oddsmith_dice::Meter;
use smallvec::SmallVec;

use crate::belief::{self, Process};
use crate::derived::Attempt;
use crate::explore::Explorer;
use crate::fault::{Error, Fault};
use crate::game::{Game, Moves, Turn, Word};
use crate::graph::{Player, State, Transition};
use crate::profile::Profile;
use crate::ratio::Ratio;
use crate::strategy::{Event, Knowledge, Strategy};

/// How much likelier an option of a strategy is than a slip.
const STEADINESS: u64 = 1 << 40;

/// The game that is left to one player.
struct Against<'a, R> {
    whole: &'a Explorer<R>,
    profile: &'a Profile<R>,
    player: Player,
}

/// The best response of a `player` to the other's strategy in a `profile`, for a `game` that is `whole`.
///
/// A state of the explorer that it gives is one of the game's, and then unless it is an end what each
/// player knows. The process has its members from that.
pub fn solve<R: Ratio, G: Game<Chance = R>>(
    (whole, profile): (&Explorer<R>, &Profile<R>),
    game: &mut G,
    player: Player,
    meter: &Meter,
) -> Attempt<(Explorer<R>, Process<R>), G> {
    let (mut against, mut explorer) =
        (Against { whole, profile, player }, Explorer::new(whole.limits));
    let Transition { to, reward, chance } = whole.starts[0].clone();
    let start = against.words(to, [Strategy::<G::Chance>::START; 2]);
    explorer.start(&against, &start, reward, chance);
    while explorer.explored() < explorer.states().len() {
        let last = explorer.states().len() as State - 1;
        explorer
            .reach(&mut against, last, meter)
            .map_err(|(Error::Game(it) | Error::Solver(it))| it)?;
    }
    let process = belief::process(&mut explorer, game, player, meter)?;
    Ok((explorer, process))
}

/// What a `player` knows by their own strategy, in a decision of theirs that has these `words`.
pub fn knowledge<R: Ratio>(profile: &Profile<R>, player: Player, words: &[Word]) -> Knowledge {
    words[words.len() - 2 + usize::from(profile.strategies[0].player != player)]
}

impl<R: Ratio> Against<'_, R> {
    /// Those of a `state` of the game that is come to with what is `known`.
    fn words(&self, state: State, known: [Knowledge; 2]) -> SmallVec<[Word; 16]> {
        let (strategies, seen) = (self.profile.strategies.iter(), self.whole.observation(state));
        let known = strategies.zip(known).map(|(it, known)| it.seeing(known, seen));
        let known = known.filter(|_| !self.whole.graph.is_end[state as usize]);
        self.whole.state(state).iter().copied().chain(known).collect()
    }
}

impl<R: Ratio> Game for Against<'_, R> {
    type Chance = R;
    type Error = Fault;

    fn is_end(&self, words: &[Word]) -> bool {
        self.whole.find(words).is_some_and(|it| self.whole.graph.is_end[it as usize])
    }

    fn moves(&mut self, words: &[Word], moves: &mut Moves<R>) -> Result<Turn<R>, Fault> {
        let (state, &before) = words.split_last_chunk::<2>().expect("it is no end");
        let state = self.whole.find(state).expect("it is one of the game's");
        let (row, player) = (self.whole.graph.row(state), self.whole.player(state));
        let side = self.profile.strategies.iter().position(|it| Some(it.player) == player);
        let mut weights = Vec::from_iter(self.whole.graph.row(state).map(|it| it.chance.clone()));
        if let Some(side) = side.filter(|_| player != Some(self.player)) {
            let mix = self.profile.strategies[side].mix(before[side]).into_iter().flatten();
            mix.for_each(|(it, chance)| {
                weights[*it as usize].add(&chance.times(&R::whole(STEADINESS)))
            });
            let scale = R::sum(weights.iter()).expect("it has an option").inverse()?;
            weights.iter_mut().for_each(|weight| *weight = weight.times(&scale));
        }
        for ((option, Transition { to, reward, .. }), weight) in (0..).zip(row).zip(weights) {
            let mut known = before;
            if let Some(side) = side {
                known[side] = self.profile.strategies[side].after(known[side], Event::Took(option));
            }
            moves.push(&self.words(to, known), reward, weight);
        }
        moves.observation = Some(self.whole.observation(state));
        Ok(if player == Some(self.player) { Turn::Decision(self.player) } else { Turn::Chance })
    }
}
