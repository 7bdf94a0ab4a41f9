//! What a game's rewards are worth to its players.

use oddsmith_dice::Rational;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::explore::Explorer;
use crate::fault::{Error, Result};
use crate::game::Game;
use crate::graph::{Reward, State};
use crate::ratio::Ratio;
use crate::value::Signed;

/// Sums of utilities that are this close, beside their size, are the same.
const SAME: f64 = 1e-9;

/// The rewards of a graph, and for each player what each is worth.
pub(crate) struct Payoffs {
    pub(crate) rewards: Vec<Reward>,
    pub(crate) utilities: Vec<Vec<Rational>>,
}

/// The same as the decision processes take it.
pub(crate) struct Utilities<R> {
    /// How many each reward has. Two players who are opposed need only the first's.
    pub(crate) width: usize,
    /// What the utilities of two such players add up to.
    pub(crate) total: Option<f64>,
    /// Those that aren't worth just their own number.
    of_codes: FxHashMap<Reward, Box<[Signed<R>]>>,
    pub(crate) has_losses: bool,
}

impl Payoffs {
    pub(crate) fn of<G: Game>(
        explorer: &Explorer<G::Chance>,
        game: &mut G,
    ) -> Result<Self, Error<G::Error>> {
        let mut seen = FxHashSet::default();
        let rewards = Vec::from_iter(rewards(explorer).filter(|reward| seen.insert(*reward)));
        Ok(Self { utilities: game.utilities(&rewards).map_err(Error::Game)?, rewards })
    }

    /// What the utilities of two `players` add up to, if that is the same in every run. All the ways
    /// to a state must then have gained the same.
    pub(crate) fn constant_sum<G: Game>(
        &self,
        players: [usize; 2],
        explorer: &Explorer<G::Chance>,
        game: &G,
    ) -> Option<f64> {
        let [first, second] = players.map(|it| &self.utilities[it]);
        let sums =
            first.iter().zip(second).map(|(first, second)| (first + second).to_f64().value());
        let sums = self.rewards.iter().copied().zip(sums).filter(|(_, sum)| *sum != 0.0);
        let (sums, graph) = (FxHashMap::from_iter(sums), &explorer.graph);
        if sums.is_empty() {
            return Some(0.0);
        }
        let (mut gained, mut total) = (vec![None; graph.len()], None);
        let mut agrees = |from: Option<State>, (to, reward): (State, Reward)| {
            let Some(before) = from.map_or(Some(0.0), |it| gained[it as usize]) else {
                return true;
            };
            let after = before + sums.get(&reward).unwrap_or(&0.0);
            let known = match graph.is_end[to as usize] {
                true if game.is_left_out(explorer.state(to)) => return true,
                true => &mut total,
                false => &mut gained[to as usize],
            };
            (*known.get_or_insert(after) - after).abs() <= SAME * after.abs().max(1.0)
        };
        let mut going =
            (0..graph.explored() as State).filter(|it| !graph.successors(*it).is_empty());
        let is_constant = explorer.starts.iter().all(|it| agrees(None, (it.to, it.reward)))
            && going.all(|state| graph.step(state).exits().all(|exit| agrees(Some(state), exit)));
        total.filter(|_| is_constant)
    }
}

impl<R: Ratio> Utilities<R> {
    pub(crate) fn of<G: Game<Chance = R>>(
        explorer: &Explorer<R>,
        game: &mut G,
    ) -> Result<Self, Error<G::Error>> {
        if game.least_plain_reward() == Reward::MIN {
            let has_losses = rewards(explorer).any(|reward| reward < 0);
            return Ok(Self { width: 1, total: None, of_codes: FxHashMap::default(), has_losses });
        }
        let payoffs = Payoffs::of(explorer, game)?;
        let are_two = payoffs.utilities.len() == 2;
        let total = are_two.then(|| payoffs.constant_sum([0, 1], explorer, game)).flatten();
        let kept = if total.is_some() { &payoffs.utilities[..1] } else { &payoffs.utilities[..] };
        let has_losses = kept.iter().flatten().any(|utility| *utility < Rational::ZERO);
        let is_code =
            |&(index, reward): &(usize, Reward)| kept.len() > 1 || kept[0][index] != reward.into();
        let codes = payoffs.rewards.iter().copied().enumerate().filter(is_code);
        let shares = |index: usize| kept.iter().map(|it| it[index].clone().into()).collect();
        let of_codes = codes.map(|(index, code)| (code, shares(index))).collect();
        Ok(Self { width: kept.len(), total, of_codes, has_losses })
    }

    #[inline]
    pub(crate) fn of_code(&self, reward: Reward) -> Option<&[Signed<R>]> {
        if self.of_codes.is_empty() { None } else { self.of_codes.get(&reward).map(|it| &**it) }
    }

    /// The one with this `index`, of those that a `reward` has.
    pub(crate) fn to_f64(&self, reward: Reward, index: usize) -> f64 {
        self.of_code(reward).map_or(reward as f64, |shares| shares[index].to_f64())
    }
}

fn rewards<R: Ratio>(explorer: &Explorer<R>) -> impl Iterator<Item = Reward> {
    explorer.starts.iter().map(|start| start.reward).chain(explorer.graph.rewards())
}
