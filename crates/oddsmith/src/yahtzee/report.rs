//! What a simulation found, in each format.

use std::slice;

use oddsmith_dice::text::rounded;
use oddsmith_dice::{Chance, Interval};
use oddsmith_games::yahtzee::{Outcome, Scoring, Simulation};
use oddsmith_report::{Cell, Format, Span, SpanChart, Table, Unit, to_json};
use serde::Serialize;

use crate::output::Finished;

pub(super) fn render(simulation: &Simulation, compare: bool, format: Format) -> Finished {
    match format {
        Format::Text if !compare => Finished::Text(classic(simulation)),
        Format::Markdown if !compare => Finished::Table(counts(simulation)),
        Format::Text | Format::Markdown => Finished::Table(comparison(simulation)),
        Format::Csv => Finished::Table(sheet(slice::from_ref(simulation))),
        Format::Json => Finished::Text(json(simulation, &[])),
        Format::Svg => Finished::Text(picture(simulation).to_svg()),
    }
}

fn classic(simulation: &Simulation) -> String {
    let paragraph = |(outcome, estimate): (Outcome, Chance)| {
        let (name, count) = (outcome.name(), simulation.tally().count(outcome));
        let percent = rounded(estimate.probability() * 100.0, 2);
        format!("Number of {name}s: {count}\nPercent: {percent:.2}%\n")
    };
    let paragraphs = simulation.estimates().map(paragraph).collect::<Vec<_>>().join("\n");
    format!("Number of Rolls: {}\n---------------------\n{paragraphs}", simulation.tally().rolls())
}

fn counts(simulation: &Simulation) -> Table {
    let mut table = Table::new(title(simulation), ["outcome", "count", "estimate"]);
    for (outcome, estimate) in simulation.estimates() {
        let count = Cell::count(simulation.tally().count(outcome));
        table.push([outcome.name().into(), count, Cell::chance(&estimate, 2)]);
    }
    table
}

fn comparison(simulation: &Simulation) -> Table {
    let places = simulation.decimal_places();
    let columns = ["outcome", "count", "estimate", "95% interval", "exact", "fraction"];
    let mut table = Table::new(title(simulation), columns);
    for row in rows(simulation) {
        table.push([
            row.outcome.name().into(),
            Cell::count(row.count),
            Cell::Percent(row.probability, places),
            Cell::interval(Interval { low: row.low, high: row.high }, places),
            Cell::Percent(row.exact, places),
            Cell::Figure(row.exact_fraction),
        ]);
    }
    table
}

pub(super) fn sheet(stages: &[Simulation]) -> Table {
    let columns =
        ["name", "count", "rolls", "probability", "low", "high", "exact", "exact_fraction"];
    let mut table = Table::new("", columns);
    for row in stages.iter().flat_map(rows) {
        let counts = [row.count, row.rolls].map(Cell::count);
        let chances = [row.probability, row.low, row.high, row.exact].map(|p| Cell::Percent(p, 2));
        let fraction = Cell::Figure(row.exact_fraction);
        table.push([row.name.into()].into_iter().chain(counts).chain(chances).chain([fraction]));
    }
    table
}

pub(super) fn json(simulation: &Simulation, stages: &[Simulation]) -> String {
    #[derive(Serialize)]
    struct Document {
        rolls: u64,
        dice: u8,
        sides: u8,
        seed: String,
        first_match: bool,
        finished: bool,
        outcomes: Vec<Row>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        convergence: Vec<Stage>,
    }

    #[derive(Serialize)]
    struct Stage {
        rolls: u64,
        outcomes: Vec<Row>,
    }

    let stage = |it: &Simulation| Stage { rolls: it.tally().rolls(), outcomes: rows(it).collect() };
    let rules = simulation.rules();
    to_json(&Document {
        rolls: simulation.tally().rolls(),
        dice: rules.dice(),
        sides: rules.sides(),
        seed: simulation.seed().to_string(),
        first_match: rules.scoring() == Scoring::FirstMatch,
        finished: simulation.is_finished(),
        outcomes: rows(simulation).collect(),
        convergence: stages.iter().map(stage).collect(),
    })
}

fn picture(simulation: &Simulation) -> SpanChart {
    let span = |row: Row| {
        let span = Span { band: [row.low, row.high], dot: row.probability, tick: row.exact };
        (row.outcome.name().to_owned(), Some(span))
    };
    SpanChart {
        title: title(simulation),
        notes: Vec::new(),
        axis_label: "chance".to_owned(),
        unit: Unit::Probability,
        legend: ["95% interval", "estimate", "exact"],
        rows: rows(simulation).map(span).collect(),
    }
}

pub(super) fn title(simulation: &Simulation) -> String {
    let (rules, rolls) = (simulation.rules(), simulation.tally().rolls());
    let (dice, sides, seed) = (rules.dice(), rules.sides(), simulation.seed());
    let noun = if rolls == 1 { "roll" } else { "rolls" };
    let scoring = match rules.scoring() {
        Scoring::EveryMatch => "",
        Scoring::FirstMatch => ", first match only",
    };
    format!("{rolls} {noun} of {dice}d{sides}{scoring}, seed {seed}")
}

/// An outcome's estimate beside its exact chance, under the keys of the JSON.
#[derive(Serialize)]
pub(super) struct Row {
    #[serde(skip)]
    pub(super) outcome: Outcome,
    #[serde(skip)]
    rolls: u64,
    name: &'static str,
    count: u64,
    probability: f64,
    low: f64,
    high: f64,
    pub(super) exact: f64,
    exact_fraction: String,
}

pub(super) fn rows(simulation: &Simulation) -> impl Iterator<Item = Row> {
    let tally = simulation.tally();
    let exact_chances = simulation.rules().exact_chances();
    simulation.estimates().zip(exact_chances).map(move |((outcome, estimate), exact)| {
        let Interval { low, high } = Interval::wilson(tally.count(outcome), tally.rolls());
        Row {
            outcome,
            rolls: tally.rolls(),
            name: outcome.key(),
            count: tally.count(outcome),
            probability: estimate.probability(),
            low,
            high,
            exact_fraction: exact.fraction().expect("it was counted"),
            exact: exact.probability(),
        }
    })
}
