//! A game as a table of its states, and some that are made at random.

use oddsmith_dice::{Rational, Stream, Weight};
use oddsmith_solve::{
    Explorer, Game, Limits, Moves, Observation, Player, Ratio, Reward, Turn, Word,
};

/// The first state is the start, and any past the last is the end.
#[derive(Debug)]
pub(crate) struct Table {
    pub(crate) states: Vec<State>,
    /// For each player, what each reward is worth. With none, the first wins a reward from the second.
    pub(crate) utilities: Vec<Vec<i64>>,
}

#[derive(Debug, Default)]
pub(crate) struct State {
    pub(crate) player: Option<u8>,
    pub(crate) observation: Observation,
    /// Each has its next state, its reward and its weight.
    pub(crate) moves: Vec<(usize, Reward, u64)>,
}

pub(crate) struct Rules<'a, R>(&'a Table, std::marker::PhantomData<R>);

impl State {
    pub(crate) fn chance(moves: impl IntoIterator<Item = (usize, Reward, u64)>) -> Self {
        Self { moves: moves.into_iter().collect(), ..Self::default() }
    }

    /// The `player` is asked by this `sight`.
    pub(crate) fn choice(player: u8, sight: u32, options: &[(usize, Reward)]) -> Self {
        let moves = options.iter().map(|&(to, reward)| (to, reward, 1)).collect();
        Self {
            player: Some(player),
            observation: Observation { sight, audience: 1 << player },
            moves,
        }
    }

    pub(crate) fn chance_of(&self, weight: u64) -> f64 {
        weight as f64 / self.moves.iter().map(|it| it.2).sum::<u64>() as f64
    }
}

impl Table {
    pub(crate) fn of(states: Vec<State>) -> Self {
        Self { states, utilities: Vec::new() }
    }

    /// Each of so many `layers` has a few states, which lead to the next two. Their sights are few, and so
    /// are easily mistaken for each other. Rewards are from −3 to 3.
    pub(crate) fn random(seed: u64, players: u64, layers: usize) -> Self {
        let mut stream = Stream::new(seed, 0);
        let mut below = |bound: u64| stream.below(bound);
        let widths =
            (0..layers + 2).map(|layer| if layer == 0 { 1 } else { 1 + below(4) as usize });
        let starts =
            Vec::from_iter(widths.scan(0, |sum, it| Some(std::mem::replace(sum, *sum + it))));
        let mut states = Vec::new();
        for layer in 0..layers {
            let (shared_kind, shared_player) = (below(5), below(players));
            for _ in starts[layer]..starts[layer + 1] {
                let is_odd = below(5) == 0;
                let (kind, player) =
                    if is_odd { (below(5), below(players)) } else { (shared_kind, shared_player) };
                let (player, sight) = (player as u8, below(5) as u32 / 4);
                let (count, player, observation) = match if layer == 0 { 0 } else { kind } {
                    0 => (2 + below(2), None, Observation::default()),
                    1 => (
                        1,
                        None,
                        Observation { sight: 9 + below(2) as u32, audience: 1 + below(3) as u32 },
                    ),
                    _ => (
                        2 + u64::from(sight),
                        Some(player),
                        Observation { sight, audience: 1 << player },
                    ),
                };
                let mut next = || {
                    let layer = (layer + 1 + below(6) as usize / 5).min(layers);
                    let to =
                        starts[layer] + below((starts[layer + 1] - starts[layer]) as u64) as usize;
                    (to, if below(2) == 0 { 0 } else { below(7) as Reward - 3 }, 1 + below(3))
                };
                states.push(State {
                    player,
                    observation,
                    moves: (0..count).map(|_| next()).collect(),
                });
            }
        }
        Self::of(states)
    }

    pub(crate) fn start<R: Ratio>(&self) -> (Explorer<R>, Rules<'_, R>) {
        let limits = Limits { most_states: 10_000_000, most_rewards: 200_000, tolerance: 1e-16 };
        let (mut explorer, rules) = (Explorer::new(limits), Rules(self, Default::default()));
        explorer.start(&rules, &[0], 0, R::one());
        (explorer, rules)
    }

    /// What a `reward` from −3 up is worth to a `player`, if each has their own utilities.
    pub(crate) fn utility(&self, player: usize, reward: Reward) -> i64 {
        if reward == 0 { 0 } else { self.utilities[player][(reward + 3) as usize] }
    }
}

impl<R: Ratio> Game for Rules<'_, R> {
    type Chance = R;
    type Error = ();

    fn is_end(&self, state: &[Word]) -> bool {
        state[0] as usize >= self.0.states.len()
    }

    fn moves(&mut self, state: &[Word], moves: &mut Moves<R>) -> Result<Turn<R>, ()> {
        let State { player, observation, moves: all } = &self.0.states[state[0] as usize];
        let total = all.iter().map(|it| it.2).sum();
        for &(to, reward, weight) in all {
            let share = R::new(&Weight::of(weight), &Weight::of(total));
            moves.push(&[to as Word], reward, if player.is_some() { R::one() } else { share });
        }
        moves.observation = Some(*observation);
        Ok(player.map_or(Turn::Chance, |it| Turn::Decision(Player(it))))
    }

    fn least_plain_reward(&self) -> Reward {
        if self.0.utilities.is_empty() { Reward::MIN } else { -99 }
    }

    fn utilities(&mut self, rewards: &[Reward]) -> Result<Vec<Vec<Rational>>, ()> {
        let own = |player| rewards.iter().map(|it| self.0.utility(player, *it).into()).collect();
        let plain = || vec![rewards.iter().map(|it| (*it).into()).collect()];
        Ok(if self.0.utilities.is_empty() {
            plain()
        } else {
            (0..self.0.utilities.len()).map(own).collect()
        })
    }
}
