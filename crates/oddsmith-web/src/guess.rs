//! Guess: the computer finds your number.

use oddsmith_dice::text::grouped;
use oddsmith_games::guess::{Bounds, Clue, Event, Game, INTRODUCTION, Reply, Strategy};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::field;
use crate::prose::{Passage, reflow, with_separators};

/// What there is to know and to choose before a game.
#[derive(Serialize, Tsify)]
pub struct GuessMenu {
    introduction: Vec<Passage>,
    strategies: Vec<StrategyEntry>,
    usual: GuessSetup,
}

#[derive(Serialize, Tsify)]
struct StrategyEntry {
    name: &'static str,
    description: &'static str,
}

/// The form that starts a game.
#[derive(Deserialize, Serialize, Tsify)]
pub struct GuessSetup {
    min: String,
    max: String,
    strategy: String,
    seed: String,
}

/// A game after a reply.
#[derive(Serialize, Tsify)]
pub struct GuessScene {
    /// What plays the same game in a terminal.
    command: String,
    invitation: String,
    announcement: String,
    lowest: String,
    highest: String,
    guess: Guessed,
    clues: Vec<Answered>,
    remark: Vec<Passage>,
    /// The answers that contradict each other. Taking back either one settles it.
    disputed: Vec<Answered>,
    found: bool,
}

#[derive(Serialize, Tsify)]
struct Guessed {
    number: String,
    /// Where it lies between the bounds, from 0 to 1.
    position: f64,
}

#[derive(Serialize, Tsify)]
struct Answered {
    guess: Guessed,
    words: String,
    /// The reply that takes it back.
    retraction: String,
}

/// A game of guess.
#[wasm_bindgen]
pub struct Guess {
    game: Game,
    bounds: Bounds,
    command: String,
    latest: Event,
}

#[wasm_bindgen]
impl Guess {
    /// The introduction, the strategies and the usual game.
    pub fn menu() -> Result<Ts<GuessMenu>, JsError> {
        let entry = |it: Strategy| StrategyEntry { name: it.name(), description: it.description() };
        let menu = GuessMenu {
            introduction: reflow(INTRODUCTION),
            strategies: Strategy::ALL.map(entry).into(),
            usual: GuessSetup {
                min: Bounds::default().min().to_string(),
                max: Bounds::default().max().to_string(),
                strategy: Strategy::default().name().to_owned(),
                seed: String::new(),
            },
        };
        Ok(menu.into_ts()?)
    }

    /// Starts a game, or says what is wrong with the form.
    #[wasm_bindgen(constructor)]
    pub fn new(setup: &Ts<GuessSetup>) -> Result<Self, JsError> {
        let setup = setup.to_rust()?;
        let min = field::integer("The lowest number", &setup.min, i64::MIN)?;
        let max = field::integer("The highest number", &setup.max, min)?;
        let bounds = Bounds::new(min, max)?;
        let strategy = Strategy::named(&setup.strategy)
            .ok_or_else(|| JsError::new("There is no such strategy."))?;
        let (seed, name) = (field::seed(&setup.seed)?, strategy.name());
        let command = format!("guess --min {min} --max {max} --strategy {name} --seed {seed}");
        Ok(Self {
            game: Game::new(bounds, strategy, seed),
            bounds,
            command,
            latest: Event::Guessed,
        })
    }

    /// Takes a line that a terminal would: `h`, `l`, `c`, `u` or `u 12`. After the end, only `u` counts.
    pub fn reply(&mut self, line: &str) -> Result<(), JsError> {
        let reply = line.parse()?;
        if !self.is_over() || reply == Reply::Undo {
            self.latest = self.game.reply(reply);
        }
        Ok(())
    }

    /// What the player sees now.
    pub fn scene(&self) -> Result<Ts<GuessScene>, JsError> {
        let answered = |clue: &Clue| Answered {
            guess: self.guessed(clue.guess),
            words: with_separators(&clue.to_string()),
            retraction: format!("u {}", clue.guess),
        };
        let scene = GuessScene {
            command: self.command.clone(),
            invitation: with_separators(&self.game.invitation()),
            announcement: with_separators(&self.game.announcement()),
            lowest: grouped(self.bounds.min()),
            highest: grouped(self.bounds.max()),
            guess: self.guessed(self.game.guess()),
            clues: self.game.clues().iter().map(answered).collect(),
            remark: reflow(&with_separators(&self.latest.remark().unwrap_or_default())),
            disputed: match &self.latest {
                Event::Contradiction { earlier, latest } => [earlier, latest].map(answered).into(),
                _ => Vec::new(),
            },
            found: self.is_over(),
        };
        Ok(scene.into_ts()?)
    }

    fn is_over(&self) -> bool {
        matches!(self.latest, Event::Found(_))
    }

    fn guessed(&self, guess: i64) -> Guessed {
        let past_lowest = |number: i64| number.abs_diff(self.bounds.min()) as f64;
        let position = past_lowest(guess) / past_lowest(self.bounds.max()).max(1.0);
        Guessed { number: grouped(guess), position }
    }
}
