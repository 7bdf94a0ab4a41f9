//! Every run of a game with no cycles, with all that each player remembers. Nothing is merged or cut.

use std::collections::BTreeMap;

use oddsmith_solve::{Event, Player, Profile, Ratio, Strategy};

use crate::table::Table;

/// One run up to some state.
#[derive(Clone)]
struct Run {
    state: usize,
    pasts: [Vec<Event>; 2],
    /// That of chance and of the other player taking it there.
    chance: f64,
    gained: f64,
}

/// One player's view of a game in which the other follows a `profile`.
pub(crate) struct View<'a, R> {
    pub(crate) table: &'a Table,
    pub(crate) player: usize,
    pub(crate) profile: Option<&'a Profile<R>>,
}

impl<R: Ratio> View<'_, R> {
    /// The first player's mean under each pure policy of this one, lowest first and each once.
    pub(crate) fn means(&self) -> Vec<f64> {
        self.means_from(vec![Self::start()], &|all| all)
    }

    /// The same under only the best of them, which takes the best option with each past.
    pub(crate) fn best_response(&self) -> f64 {
        let best = |all: Vec<f64>| vec![if self.player == 0 { all[all.len() - 1] } else { all[0] }];
        self.means_from(vec![Self::start()], &best)[0]
    }

    fn start() -> Run {
        Run { state: 0, pasts: Default::default(), chance: 1.0, gained: 0.0 }
    }

    /// The means that some `runs` can add up to. At each decision it goes on with those that are `kept`.
    fn means_from(&self, runs: Vec<Run>, kept: &dyn Fn(Vec<f64>) -> Vec<f64>) -> Vec<f64> {
        let (ended, decisions) = self.up_to_decisions(runs);
        decisions.into_values().fold(vec![ended], |others, runs| {
            let options = 0..self.table.states[runs[0].state].moves.len();
            let after = |option| runs.iter().map(|run| self.step(run, option, 1.0)).collect();
            let own = kept(distinct(options.flat_map(|it| self.means_from(after(it), kept))));
            distinct(others.iter().flat_map(|other| own.iter().map(move |it| other + it)))
        })
    }

    /// What the `runs` that end first are worth, and the others by what the player then remembers.
    fn up_to_decisions(&self, mut runs: Vec<Run>) -> (f64, BTreeMap<Vec<Event>, Vec<Run>>) {
        let (mut ended, mut decisions) = (0.0, BTreeMap::<_, Vec<_>>::new());
        while let Some(mut run) = runs.pop() {
            let Some(state) = self.table.states.get(run.state) else {
                ended += run.chance * run.gained;
                continue;
            };
            for (player, past) in (0..).zip(&mut run.pasts) {
                past.extend(state.observation.by(Player(player)).map(Event::Saw));
            }
            match state.player.map(usize::from) {
                Some(own) if own == self.player => {
                    decisions.entry(run.pasts[own].clone()).or_default().push(run)
                }
                Some(other) => {
                    let strategy = self.profile.unwrap().strategy(Player(other as u8)).unwrap();
                    let mix = mix_after(strategy, &run.pasts[other]).into_iter();
                    runs.extend(mix.map(|(option, chance)| self.step(&run, option, chance)));
                }
                None => {
                    let chances = state.moves.iter().map(|it| state.chance_of(it.2)).enumerate();
                    runs.extend(chances.map(|(branch, chance)| self.step(&run, branch, chance)));
                }
            }
        }
        (ended, decisions)
    }

    fn step(&self, run: &Run, branch: usize, chance: f64) -> Run {
        let (state, mut pasts) = (&self.table.states[run.state], run.pasts.clone());
        state.player.inspect(|it| pasts[*it as usize].push(Event::Took(branch as u32)));
        let (state, reward, _) = state.moves[branch];
        Run { state, pasts, chance: run.chance * chance, gained: run.gained + reward as f64 }
    }
}

/// A strategy is told a `past`, and nothing else of the game.
fn mix_after<R: Ratio>(strategy: &Strategy<R>, past: &[Event]) -> Vec<(usize, f64)> {
    let knowledge = past.iter().fold(Strategy::<R>::START, |known, it| strategy.after(known, *it));
    let options = strategy.mix(knowledge).unwrap().iter();
    let mix = Vec::from_iter(options.map(|(option, chance)| (*option as usize, chance.to_f64())));
    assert!((mix.iter().map(|it| it.1).sum::<f64>() - 1.0).abs() < 1e-12);
    mix
}

fn distinct(means: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut means = Vec::from_iter(means);
    means.sort_by(f64::total_cmp);
    means.dedup_by(|later, kept| *later - *kept < 1e-12);
    means
}
