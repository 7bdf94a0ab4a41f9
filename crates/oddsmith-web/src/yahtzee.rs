//! Yahtzee: estimates that close in on the exact odds.

use oddsmith_dice::{Chance, Fraction, Interval};
use oddsmith_games::yahtzee::{Outcomes, Rules, Scoring, Simulation};
use oddsmith_report::{Cell, Table};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::field;
use crate::grid::Grid;
use crate::watch::Watch;

/// A slice adds this fraction to the rolls made, so that each tenfold takes as long to watch.
const GROWTH: u64 = 16;
/// The longest slice, in milliseconds.
const SLICE: f64 = 80.0;

/// The form that starts a run.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct YahtzeeSetup {
    rolls: String,
    dice: String,
    sides: String,
    all: bool,
    first_match: bool,
}

/// A run after a slice.
#[derive(Serialize, Tsify)]
pub struct YahtzeeScene {
    made: u64,
    wanted: u64,
    finished: bool,
    estimates: Vec<Estimate>,
    table: Grid,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct Estimate {
    name: &'static str,
    probability: f64,
    low: f64,
    high: f64,
    exact: f64,
    percent: String,
    exact_percent: String,
}

/// A run of rolls.
#[wasm_bindgen]
pub struct Yahtzee {
    simulation: Simulation,
    wanted: u64,
    exact: Vec<Fraction>,
}

#[wasm_bindgen]
impl Yahtzee {
    /// Prepares a run, or says what is wrong with the form.
    #[wasm_bindgen(constructor)]
    pub fn new(setup: &Ts<YahtzeeSetup>, seed: &str) -> Result<Self, JsError> {
        let setup = setup.to_rust()?;
        let rules = Rules::new(
            field::whole_number("The number of dice", &setup.dice, Rules::DICE)?,
            field::whole_number("The number of sides", &setup.sides, Rules::SIDES)?,
            if setup.all { Outcomes::All } else { Outcomes::Classic },
            if setup.first_match { Scoring::FirstMatch } else { Scoring::EveryMatch },
        )?;
        let wanted = field::whole_number("The number of rolls", &setup.rolls, Simulation::ROLLS)?;
        let simulation = Simulation::new(rules, wanted, field::seed(seed)?)?;
        Ok(Self { simulation, wanted, exact: rules.exact_chances() })
    }

    /// Makes the next slice of rolls.
    pub fn roll(&mut self) -> Result<Ts<YahtzeeScene>, JsError> {
        let more = 1 + self.simulation.tally().rolls() / GROWTH;
        // A slice that is cut short leaves the run ready for the next.
        let _ = self.simulation.advance(more, &Watch::for_slice(SLICE));
        Ok(self.scene().into_ts()?)
    }

    fn scene(&self) -> YahtzeeScene {
        let (tally, places) = (self.simulation.tally(), self.simulation.decimal_places());
        let mut table =
            Table::new("", ["outcome", "count", "estimate", "95% interval", "exact", "fraction"]);
        let mut estimates = Vec::new();
        for ((outcome, estimate), fraction) in self.simulation.estimates().zip(&self.exact) {
            let interval = Interval::wilson(tally.count(outcome), tally.rolls());
            let exact = Chance::Exact(fraction.clone());
            let percents = [&estimate, &exact].map(|chance| Cell::chance(chance, places));
            estimates.push(Estimate {
                name: outcome.name(),
                probability: estimate.probability(),
                low: interval.low,
                high: interval.high,
                exact: exact.probability(),
                percent: percents[0].to_string(),
                exact_percent: percents[1].to_string(),
            });
            let [percent, exact_percent] = percents;
            table.push([
                outcome.name().into(),
                Cell::count(tally.count(outcome)),
                percent,
                Cell::interval(interval, places),
                exact_percent,
                Cell::Figure(fraction.to_string()),
            ]);
        }
        YahtzeeScene {
            made: tally.rolls(),
            wanted: self.wanted,
            finished: self.simulation.is_finished(),
            estimates,
            table: Grid::whole(&table),
        }
    }
}
