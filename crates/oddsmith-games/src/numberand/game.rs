//! One game, pick by pick. Only this module can see the hidden number and the rule.

use std::fmt;

use oddsmith_dice::Stream;

use super::scenario::Rule;
use super::{Answer, Clue, Ending, Fate, Hint, Level, Number, Scenario, Solver, Turn};

/// The lines that open a game.
pub const INTRODUCTION: &str = "\
Welcome to NumbeRand! A number from 0 to 999,999 is hiding, and it moves after
every pick. Stay within range of it for 21 levels to win.";

/// What `?` prints instead of taking a pick.
pub const RULES: &str = "\
The hidden number is from 0 to 999,999. After every pick a hidden rule changes
it, wrapping around at 1,000,000, and the range halves. The opening pick can't
lose. Survive all 21 levels after it and you win. The answer to a pick says how
far it was from the number, before the number moved:
  EXACT     spot on
  VERY HOT  less than 1% of the range
  HOT       less than 5% of the range
  WARMER    less than 10% of the range
  WARM      less than 25% of the range
  OK        less than the range
Any further and the game is over, so levels 20 and 21 need the exact number.
Enter hint for what is still possible and a good pick, or ? for these rules.";

/// A hunt for a hidden number, which stays hidden until the game has an [`Ending`]:
///
/// ```compile_fail,E0616
/// # use oddsmith_games::numberand::Game;
/// fn peek(game: &Game) -> u32 {
///     game.hidden.get()
/// }
/// ```
#[derive(Clone)]
pub struct Game {
    seed: u64,
    rule: Rule,
    hidden: Number,
    level: Level,
    history: Vec<Turn>,
    fate: Option<Fate>,
    scenario: Scenario,
    /// Hired at the first hint.
    coach: Option<Solver>,
    /// The levels at which the player had a hint.
    hinted: Vec<Level>,
}

impl Game {
    /// Hides a number and draws a rule.
    pub fn new(scenario: &Scenario, seed: u64) -> Self {
        Self::in_series(scenario, seed, 0)
    }

    /// One of a seed's many independent games. The first is the one that a player gets.
    pub(super) fn in_series(scenario: &Scenario, seed: u64, index: u64) -> Self {
        let mut stream = Stream::new(seed, index);
        let hidden = Number::wrapping(stream.below(Number::COUNT.into()) as u32);
        let rule = scenario.draw(&mut stream);
        Self {
            seed,
            rule,
            hidden,
            level: Level::OPENING,
            history: Vec::new(),
            fate: None,
            scenario: scenario.clone(),
            coach: None,
            hinted: Vec::new(),
        }
    }

    /// The level being played, or the one at which the game ended.
    pub fn level(&self) -> Level {
        self.level
    }

    /// The line that asks for a pick.
    pub fn question(&self) -> String {
        match self.level {
            Level::OPENING => format!("{}. Enter a number, hint, or ? for the rules.", self.level),
            level => format!("{level}. Your pick?"),
        }
    }

    /// The picks so far and their answers.
    pub fn clues(&self) -> impl Iterator<Item = Clue> {
        self.history.iter().map(|turn| turn.clue)
    }

    /// Answers a pick and moves the number. A game that has ended takes no more picks.
    pub fn pick(&mut self, pick: Number) -> Option<Answer> {
        if self.fate.is_some() {
            return None;
        }
        let answer = Answer::at(pick.get().abs_diff(self.hidden.get()), self.level);
        let clue = Clue { level: self.level, pick, answer };
        self.history.push(Turn { clue, hidden: self.hidden });
        match self.level.next() {
            _ if answer == Answer::Miss => self.fate = Some(Fate::Lost),
            None => self.fate = Some(Fate::Won),
            Some(level) => match self.rule.entering(level).apply(self.hidden, level) {
                Ok(hidden) => (self.hidden, self.level) = (hidden, level),
                Err(fault) => self.fate = Some(Fate::Broken(fault)),
            },
        }
        Some(answer)
    }

    /// The solver's advice for [`level`](Self::level). The ending will mention it.
    pub fn hint(&mut self) -> Hint {
        if self.fate.is_none() && self.hinted.last() != Some(&self.level) {
            self.hinted.push(self.level);
        }
        let coach = self.coach.get_or_insert_with(|| Solver::new(&self.scenario));
        let unheard = coach.level().number().into()..self.level.number().into();
        for Turn { clue, .. } in &self.history[unheard] {
            coach.learn(clue.pick, clue.answer);
        }
        coach.hint().expect("the true rule and number fit every answer")
    }

    /// How the game ended and what it was hiding, once it is over.
    pub fn ending(&self) -> Option<Ending> {
        self.fate.map(|fate| Ending {
            fate,
            level: self.level,
            rule: self.rule.to_string(),
            history: self.history.clone(),
            hints: self.hinted.len(),
            seed: self.seed,
        })
    }
}

/// Shows only what the player sees.
impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clues: Vec<_> = self.clues().collect();
        f.debug_struct("Game").field("clues", &clues).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sum of every hidden number of seeds 0 to 99, from a separate implementation.
    const CHECKSUMS: [(&str, u32); 22] = [
        ("easy_test", 69_540_689),
        ("add_mult_easy", 971_225_644),
        ("tortoise", 1_131_978_265),
        ("loose_change", 1_123_025_079),
        ("digit_sum", 1_132_578_294),
        ("avalanche", 1_126_084_606),
        ("melting", 298_064_216),
        ("zigzag", 1_074_285_806),
        ("mirror", 1_118_149_703),
        ("rabbits", 1_402_569_470),
        ("accordion", 813_703_396),
        ("odd_one_out", 1_127_880_806),
        ("seven_league", 1_093_940_806),
        ("tired_giant", 1_085_168_584),
        ("sleeper", 1_140_055_099),
        ("hop_and_skip", 1_113_379_501),
        ("amoeba", 1_119_664_952),
        ("inflation", 998_911_368),
        ("funhouse", 1_112_325_027),
        ("rocket", 1_144_305_147),
        ("hailstone", 337_459_068),
        ("backwards", 1_151_786_053),
    ];

    #[test]
    fn value_stability() {
        for (scenario, expected) in Scenario::all().zip(CHECKSUMS) {
            let mut sum = 0;
            for mut game in (0..100).map(|seed| Game::new(&scenario, seed)) {
                while game.fate.is_none() {
                    sum += game.hidden.get();
                    game.pick(game.hidden);
                }
            }
            assert_eq!((scenario.name(), sum), expected);
        }
    }

    #[test]
    fn the_solver_cannot_tell_secrets_apart_except_by_their_answers() {
        let scenario: Scenario = "add_mult_easy".parse().unwrap();
        let mut game = Game::new(&scenario, 7);
        let mut onlooker = Solver::new(&scenario);
        while game.fate.is_none() {
            // Swap everything hidden for a stranger's. Advice that could see it would change.
            let Game { rule, hidden, seed, .. } = Game::new(&scenario, game.history.len() as u64);
            let mut impostor = Game { rule, hidden, seed, ..game.clone() };
            impostor.history.iter_mut().for_each(|turn| turn.hidden = hidden);

            let hint = game.hint();
            assert_eq!(impostor.hint(), hint);
            assert_eq!(onlooker.hint().as_ref(), Some(&hint));
            onlooker.learn(hint.pick, game.pick(hint.pick).unwrap());
        }
        assert_eq!(game.fate, Some(Fate::Won));
    }
}
