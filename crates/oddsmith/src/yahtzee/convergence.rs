//! How the estimates of one run close in on the exact odds.

use oddsmith_dice::text::Percent;
use oddsmith_dice::{Chance, Interval};
use oddsmith_games::yahtzee::Simulation;
use oddsmith_report::{Cell, Convergence, Format, Look, Medium, Table, stack_svgs};

use super::report::{self, Row};
use crate::output::Finished;

/// A picture has this many points for each tenfold of the rolls.
const POINTS: u32 = 30;

/// The numbers of rolls at which to look, short of `all` of them.
pub(super) fn stages(all: u64, format: Format) -> impl Iterator<Item = u64> {
    let steps = if format == Format::Svg { POINTS } else { 1 };
    let rolls =
        move |step: u32| 10f64.powf(1.0 + f64::from(step) / f64::from(steps)).round() as u64;
    (0..).map(rolls).take_while(move |rolls| *rolls < all)
}

pub(super) fn render(mut stages: Vec<Simulation>, last: &Simulation, look: Look) -> Finished {
    stages.retain(|stage| stage.tally().rolls() < last.tally().rolls());
    stages.push(last.clone());
    let (rows, title) = (report::rows(last), report::title(last));
    Finished::Text(match look.format {
        Format::Text | Format::Markdown => {
            let tables = rows.map(|row| table(&row, &stages, last.decimal_places()));
            let tables = [Table::new(title, [""; 0])].into_iter().chain(tables);
            Vec::from_iter(tables.map(|table| table.render(look))).join("\n")
        }
        Format::Csv => return Finished::Table(report::sheet(&stages)),
        Format::Json => report::json(last, &stages),
        Format::Svg => {
            let picture = |row: Row| Convergence {
                title: row.outcome.name().to_owned(),
                notes: vec![title.clone(), exact(&row, last.decimal_places())],
                exact: row.exact,
                counts: counts(&row, &stages).collect(),
            };
            stack_svgs(&Vec::from_iter(rows.map(|row| picture(row).draw(Medium::FILE).svg)))
        }
    })
}

fn table(row: &Row, stages: &[Simulation], places: usize) -> Table {
    let mut table = Table::new(
        row.outcome.name(),
        ["rolls", "count", "estimate", "95% interval", "points off"],
    );
    table.note(exact(row, places));
    for (hits, trials) in counts(row, stages) {
        let estimate = Chance::Sampled { hits, trials };
        table.push([
            Cell::count(trials),
            Cell::count(hits),
            Cell::chance(&estimate, places),
            Cell::interval(Interval::wilson(hits, trials), places),
            Cell::Figure(format!("{:+.places$}", 100.0 * (estimate.probability() - row.exact))),
        ]);
    }
    table
}

fn exact(row: &Row, places: usize) -> String {
    format!("The exact chance is {:#}.", Percent(row.exact, places))
}

/// The hits and the rolls at each stage.
fn counts(row: &Row, stages: &[Simulation]) -> impl Iterator<Item = (u64, u64)> {
    stages.iter().map(|stage| (stage.tally().count(row.outcome), stage.tally().rolls()))
}
