//! NumbeRand: hunt a number that moves.

use oddsmith_games::numberand::{
    self, BadNumber, Clue, Ending, Fate, Game, INTRODUCTION, Level, Number, RULES, Reply, Scenario,
    Turn,
};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::field;
use crate::grid::{Grid, GridRow};
use crate::prose::{Passage, reflow};

/// What there is to know and to choose before a game.
#[derive(Serialize, Tsify)]
pub struct NumbeRandMenu {
    introduction: Vec<Passage>,
    rules: Vec<Passage>,
    /// In the order of their numbers, from 0.
    scenarios: Vec<ScenarioEntry>,
}

#[derive(Clone, Serialize, Tsify)]
struct ScenarioEntry {
    name: &'static str,
    description: &'static str,
}

/// The form that starts a game.
#[derive(Deserialize, Tsify)]
pub struct NumbeRandSetup {
    scenario: String,
    seed: String,
}

/// A game after a pick or a hint.
#[derive(Serialize, Tsify)]
pub struct NumbeRandScene {
    /// What plays the same game in a terminal.
    command: String,
    scenario: ScenarioEntry,
    heading: String,
    level: u8,
    /// The range of every level, from the opening pick.
    ranges: Vec<u32>,
    /// The highest number that can be hidden. The lowest is 0.
    highest: u32,
    picks: Vec<Picked>,
    hint: Option<Advice>,
    ending: Option<Closing>,
}

#[derive(Serialize, Tsify)]
struct Picked {
    level: u8,
    range: u32,
    pick: u32,
    answer: String,
    /// The first and last number of each stretch in which the hidden number may have been.
    stretches: Vec<(u32, u32)>,
}

#[derive(Serialize, Tsify)]
struct Advice {
    words: Vec<Passage>,
    pick: String,
}

#[derive(Serialize, Tsify)]
struct Closing {
    won: bool,
    headline: &'static str,
    summary: Vec<String>,
    /// Every pick beside its hidden number, with a bar for how much of the range it was off by.
    history: Grid,
}

/// A game of NumbeRand.
#[wasm_bindgen]
pub struct NumbeRand {
    game: Game,
    scenario: ScenarioEntry,
    seed: u64,
    hint: Option<numberand::Hint>,
}

#[wasm_bindgen]
impl NumbeRand {
    /// The introduction, the rules and the scenarios.
    pub fn menu() -> Result<Ts<NumbeRandMenu>, JsError> {
        let menu = NumbeRandMenu {
            introduction: reflow(INTRODUCTION),
            rules: reflow(RULES),
            scenarios: Scenario::all().map(|it| ScenarioEntry::from(&it)).collect(),
        };
        Ok(menu.into_ts()?)
    }

    /// Starts a game, or says what is wrong with the form.
    #[wasm_bindgen(constructor)]
    pub fn new(setup: &Ts<NumbeRandSetup>) -> Result<Self, JsError> {
        let setup = setup.to_rust()?;
        let (scenario, seed) = (&setup.scenario.parse()?, field::seed(&setup.seed)?);
        Ok(Self { game: Game::new(scenario, seed), scenario: scenario.into(), seed, hint: None })
    }

    /// Takes a pick or `hint`, or says at no cost why it is neither. Advice stays until the next pick.
    pub fn reply(&mut self, line: &str) -> Result<(), JsError> {
        let reply = line.parse().map_err(|reason: BadNumber| {
            JsError::new(&reason.to_string().replace(", or enter ? for the rules", ""))
        })?;
        match reply {
            Reply::Pick(pick) => {
                self.game.pick(pick);
                self.hint = None;
            }
            Reply::Hint => self.hint = self.game.ending().is_none().then(|| self.game.hint()),
            Reply::Rules => return Err(JsError::new("Those are above, under “The rules”.")),
        }
        Ok(())
    }

    /// What the player sees now.
    pub fn scene(&self) -> Result<Ts<NumbeRandScene>, JsError> {
        let advice = |it: &numberand::Hint| Advice {
            words: reflow(&it.to_string()),
            pick: it.pick.to_string(),
        };
        let scene = NumbeRandScene {
            command: format!("numberand {} --seed {}", self.scenario.name, self.seed),
            scenario: self.scenario.clone(),
            heading: self.game.level().to_string(),
            level: self.game.level().number(),
            ranges: Level::all().map(Level::range).collect(),
            highest: Number::COUNT - 1,
            picks: self.game.clues().map(Picked::from).collect(),
            hint: self.hint.as_ref().map(advice),
            ending: self.game.ending().map(Closing::from),
        };
        Ok(scene.into_ts()?)
    }
}

impl From<&Scenario> for ScenarioEntry {
    fn from(scenario: &Scenario) -> Self {
        Self { name: scenario.name(), description: scenario.description() }
    }
}

impl From<Clue> for Picked {
    fn from(clue: Clue) -> Self {
        let stretches = clue.stretches().into_iter().filter(|stretch| !stretch.is_empty());
        Self {
            level: clue.level.number(),
            range: clue.level.range(),
            pick: clue.pick.get(),
            answer: clue.answer.to_string(),
            stretches: stretches.map(|stretch| (stretch.start, stretch.end - 1)).collect(),
        }
    }
}

impl From<Ending> for Closing {
    fn from(ending: Ending) -> Self {
        let revealed =
            |turn: &Turn| GridRow { cells: turn.cells().into(), bar: Some(turn.share_of_range()) };
        Self {
            won: ending.fate == Fate::Won,
            headline: ending.headline(),
            summary: ending.summary(),
            history: Grid {
                title: "History".to_owned(),
                notes: vec!["A bar shows how much of the range a pick was off by.".to_owned()],
                headings: Turn::HEADINGS.map(String::from).into(),
                wordy: vec![Turn::HEADINGS.len() - 1],
                rows: ending.history.iter().map(revealed).collect(),
            },
        }
    }
}
