//! The solver plays many games.
//!
//! Games with the same answers so far get the same pick, so they are played as one party that
//! splits when its answers differ. The parties of a level share out the scenario's candidates,
//! so a level costs about as much for a thousand games as for one.

use std::collections::BTreeMap;
use std::ops::Range;

use oddsmith_dice::{Budget, Interval, Stop, run_blocks};

use super::{Answer, Ending, Fate, Game, Level, Scenario, Solver};

/// This many games are in memory at once.
const BATCH: u64 = 50_000;
/// With fewer games than this, the normal interval for a mean isn't to be trusted.
const FEWEST_FOR_A_SPREAD: u64 = 30;

/// How the solver fared over a number of games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Trial {
    /// How many games it played.
    pub games: u64,
    /// How many of them it won.
    pub wins: u64,
    /// How many were cut short because the rule broke.
    pub broken: u64,
    levels: u64,
    squared_levels: u64,
}

/// Games that have had the same answers, and the solver as it was before the last of them.
struct Party {
    solver: Solver,
    games: Vec<Game>,
}

impl Trial {
    /// Plays the seed's first `games` games of each scenario. The first is that of [`Game::new`].
    pub fn run_each(
        scenarios: &[Scenario],
        games: u64,
        seed: u64,
        budget: &dyn Budget,
    ) -> Result<Vec<Self>, Stop> {
        let batches = games.div_ceil(BATCH);
        let steps = (scenarios.len() * Level::all().count()) as u64 * batches;
        let mut done = 0;
        let mut trials = vec![Self::default(); scenarios.len()];
        for (scenario, trial) in scenarios.iter().zip(&mut trials) {
            for batch in 0..batches {
                let indices = batch * BATCH..games.min((batch + 1) * BATCH);
                let mut parties = vec![Party::new(scenario, seed, indices)];
                for _ in Level::all() {
                    parties = trial.play_level(&parties, budget)?;
                    done += 1;
                    budget.progress(done, steps);
                }
            }
        }
        Ok(trials)
    }

    /// The mean level reached. A won game reaches level 21.
    pub fn mean_level(&self) -> f64 {
        self.levels as f64 / self.games as f64
    }

    /// A 95% interval for the solver's mean level, if these games are enough to judge the spread.
    pub fn mean_level_interval(&self) -> Option<Interval> {
        let (games, mean) = (self.games as f64, self.mean_level());
        let variance = (self.squared_levels as f64 - games * mean * mean).max(0.0) / (games - 1.0);
        (self.games >= FEWEST_FOR_A_SPREAD && variance > 0.0)
            .then(|| Interval::around(mean, (variance / games).sqrt()))
    }

    /// A 95% interval for the solver's chance of winning.
    pub fn win_interval(&self) -> Interval {
        Interval::wilson(self.wins, self.games)
    }

    /// Counts the games that end at this level, and returns the rest.
    fn play_level(&mut self, parties: &[Party], budget: &dyn Budget) -> Result<Vec<Party>, Stop> {
        let mut survivors = Vec::new();
        let play = |index| budget.poll().map(|()| parties[index as usize].play());
        let collect = |(parties, endings): (Vec<Party>, Vec<Ending>)| {
            survivors.extend(parties);
            endings.iter().for_each(|ending| self.count(ending));
            Ok(())
        };
        run_blocks(parties.len() as u64, budget.threads(), || play, collect)?;
        Ok(survivors)
    }

    fn count(&mut self, ending: &Ending) {
        let level = u64::from(ending.level.number());
        self.games += 1;
        self.wins += u64::from(ending.fate == Fate::Won);
        self.broken += u64::from(matches!(ending.fate, Fate::Broken(_)));
        self.levels += level;
        self.squared_levels += level * level;
    }
}

impl<'a> FromIterator<&'a Ending> for Trial {
    fn from_iter<I: IntoIterator<Item = &'a Ending>>(endings: I) -> Self {
        let mut trial = Self::default();
        endings.into_iter().for_each(|ending| trial.count(ending));
        trial
    }
}

impl Party {
    fn new(scenario: &Scenario, seed: u64, indices: Range<u64>) -> Self {
        let games = indices.map(|index| Game::in_series(scenario, seed, index)).collect();
        Self { solver: Solver::new(scenario), games }
    }

    /// Makes one pick in every game. Learning waits until now so that it runs in parallel.
    fn play(&self) -> (Vec<Party>, Vec<Ending>) {
        let mut solver = self.solver.clone();
        if let Some(clue) = self.games[0].clues().last() {
            solver.learn(clue.pick, clue.answer);
        }
        let pick = solver.pick().expect("the true rule and number fit every answer");

        let mut by_answer = BTreeMap::<Option<Answer>, Vec<Game>>::new();
        let mut endings = Vec::new();
        for mut game in self.games.iter().cloned() {
            let answer = game.pick(pick);
            match game.ending() {
                Some(ending) => endings.push(ending),
                None => by_answer.entry(answer).or_default().push(game),
            }
        }
        let parties = by_answer.into_values().map(|games| Party { solver: solver.clone(), games });
        (parties.collect(), endings)
    }
}

#[cfg(test)]
mod tests {
    use oddsmith_dice::Unlimited;

    use super::*;

    #[test]
    fn games_end_the_same_in_parties_as_they_do_alone() {
        let scenario: Scenario = "seven_league".parse().unwrap();
        let alone = |index| {
            let mut game = Game::in_series(&scenario, 5, index);
            while game.ending().is_none() {
                let pick = game.hint().pick;
                game.pick(pick);
            }
            game.ending()
        };
        let endings: Vec<_> = (0..100).flat_map(alone).collect();
        let together = Trial::run_each(&[scenario], 100, 5, &Unlimited::default());
        assert_eq!(together, Ok(vec![endings.iter().collect()]));
    }
}
