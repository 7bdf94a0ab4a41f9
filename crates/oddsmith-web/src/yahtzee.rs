//! Yahtzee: estimates that close in on the exact odds.

use oddsmith_dice::{Chance, Interval};
use oddsmith_games::yahtzee::{Outcomes, Rules, Scoring, Simulation, Tally};
use oddsmith_report::{Cell, Convergence, Medium, Table};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::field;
use crate::grid::Grid;
use crate::picture::Picture;
use crate::watch::Watch;

/// A slice adds this fraction to the rolls made, so that each tenfold takes as long to watch.
const GROWTH: u64 = 16;
/// The longest slice, in milliseconds.
const SLICE: f64 = 80.0;
/// A tally stays in the trail if the rolls have grown by this fraction since the one before.
const TRAIL_GROWTH: u64 = 20;

/// What there is to know before a run.
#[derive(Serialize, Tsify)]
pub struct YahtzeeMenu {
    /// In the order in which a first match is looked for.
    outcomes: Vec<OutcomeEntry>,
}

#[derive(Serialize, Tsify)]
struct OutcomeEntry {
    name: &'static str,
    definition: &'static str,
}

/// The form that starts a run.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct YahtzeeSetup {
    rolls: String,
    dice: String,
    sides: String,
    all: bool,
    first_match: bool,
    seed: String,
}

/// Some of the tallies on the way, and the latest: all that it takes to go on from there.
/// Each is the rolls, and a count for each outcome.
#[derive(Deserialize, Serialize, Tsify)]
pub struct Trail(Vec<(u64, Vec<u64>)>);

/// A run after a slice.
#[derive(Serialize, Tsify)]
pub struct YahtzeeScene {
    /// What makes the same run in a terminal.
    command: String,
    made: u64,
    wanted: u64,
    finished: bool,
    pictures: Vec<Picture>,
    table: Grid,
    trail: Trail,
}

/// A run of rolls.
#[wasm_bindgen]
pub struct Yahtzee {
    simulation: Simulation,
    wanted: u64,
    exact: Vec<Chance>,
    command: String,
    trail: Vec<Tally>,
}

#[wasm_bindgen]
impl Yahtzee {
    /// The outcomes.
    pub fn menu() -> Result<Ts<YahtzeeMenu>, JsError> {
        let all = Rules::new(5, 6, Outcomes::All, Scoring::EveryMatch)?.outcomes().iter();
        let outcomes = all.map(|it| OutcomeEntry { name: it.name(), definition: it.definition() });
        Ok(YahtzeeMenu { outcomes: outcomes.collect() }.into_ts()?)
    }

    /// Takes up a run at the end of its `trail`, or says what is wrong with the form.
    #[wasm_bindgen(constructor)]
    pub fn new(setup: &Ts<YahtzeeSetup>, trail: &Ts<Trail>) -> Result<Self, JsError> {
        let setup = setup.to_rust()?;
        let dice = field::count("The number of dice", &setup.dice, Rules::DICE)?;
        let sides = field::count("The number of sides", &setup.sides, Rules::SIDES)?;
        let wanted = field::count("The number of rolls", &setup.rolls, Simulation::ROLLS)?;
        let seed = field::seed(&setup.seed)?;
        let (outcomes, all) =
            if setup.all { (Outcomes::All, " --all") } else { (Outcomes::Classic, "") };
        let (scoring, first) = match setup.first_match {
            true => (Scoring::FirstMatch, " --first-match"),
            false => (Scoring::EveryMatch, ""),
        };
        let rules = Rules::new(dice, sides, outcomes, scoring)?;
        let trail = Vec::from_iter(trail.to_rust()?.0.iter().map(|it| Tally::new(it.0, &it.1)));
        let simulation = Simulation::new(rules, wanted, seed)?
            .resumed(trail.last().copied().unwrap_or_default())
            .ok_or_else(|| JsError::new("That run is gone. Start a new one."))?;
        let command = format!(
            "yahtzee --rolls {wanted} --dice {dice} --sides {sides}{all}{first} --seed {seed}"
        );
        let mut run = Self { simulation, wanted, exact: rules.exact_chances(), command, trail };
        if run.trail.is_empty() {
            run.roll();
        }
        Ok(run)
    }

    /// Makes the next slice of rolls.
    pub fn roll(&mut self) {
        let more = 1 + self.simulation.tally().rolls() / GROWTH;
        // A slice that is cut short leaves the run ready for the next.
        let _ = self.simulation.advance(more, &Watch::for_slice(SLICE));
        if let [.., before, last] = self.trail[..]
            && last.rolls() <= before.rolls() + before.rolls() / TRAIL_GROWTH
        {
            self.trail.pop();
        }
        self.trail.push(self.simulation.tally());
    }

    /// What the player sees now, with pictures of this `width`.
    pub fn scene(&self, width: u32) -> Result<Ts<YahtzeeScene>, JsError> {
        let (tally, places) = (self.simulation.tally(), self.simulation.decimal_places());
        let mut table =
            Table::new("", ["outcome", "count", "estimate", "95% interval", "exact", "fraction"]);
        let mut pictures = Vec::new();
        for ((outcome, estimate), exact) in self.simulation.estimates().zip(&self.exact) {
            let [percent, exact_percent] = [&estimate, exact].map(|it| Cell::chance(it, places));
            let course = Convergence {
                title: outcome.name().to_owned(),
                notes: vec![format!("About {percent}, against {exact_percent}.")],
                exact: exact.probability(),
                counts: self.trail.iter().map(|it| (it.count(outcome), it.rolls())).collect(),
            };
            pictures.push(course.draw(Medium::screen(width)).into());
            table.push([
                outcome.name().into(),
                Cell::count(tally.count(outcome)),
                percent,
                Cell::interval(Interval::wilson(tally.count(outcome), tally.rolls()), places),
                exact_percent,
                Cell::Figure(exact.fraction().expect("it was counted")),
            ]);
        }
        let outcomes = self.simulation.rules().outcomes();
        let counts = |tally: &Tally| outcomes.iter().map(|it| tally.count(*it)).collect();
        let scene = YahtzeeScene {
            command: self.command.clone(),
            made: tally.rolls(),
            wanted: self.wanted,
            finished: self.simulation.is_finished(),
            pictures,
            table: Grid::whole(&table),
            trail: Trail(self.trail.iter().map(|it| (it.rolls(), counts(it))).collect()),
        };
        Ok(scene.into_ts()?)
    }
}
