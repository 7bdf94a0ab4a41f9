//! A row for each value.

use std::io::Write;
use std::slice;

use oddsmith_dice::{Chance, Event, Meter, Outcome, Summary, Weights};

use super::item::Item;
use super::notes;
use super::rounding::{self, Places, Tails};
use crate::stream::{WriteError, Written};
use crate::table::Row;
use crate::{Cell, Look, Table};

/// With more values than this, each row is made twice, to measure and to write it, and none is kept.
const MOST_KEPT_ROWS: usize = 1 << 16;

/// It may be very long, so its rows are yet to be made.
pub(super) struct Listing<'a> {
    pub(super) odds: Item<'a>,
    pub(super) event: Event,
    pub(super) tails: Tails,
}

impl Listing<'_> {
    /// With its first so many rows at `most`.
    pub(super) fn table(&self, most: usize, meter: &Meter) -> Result<Table, WriteError> {
        let (mut table, mut all) = (head(&self.odds, self.event), 0);
        each_row(self, meter, &mut |row| {
            table.rows.extend((all < most).then(|| row.clone()));
            table.scale_bars_to(row.bar);
            all += 1;
            Ok(())
        })?;
        Ok(table.within(most, all))
    }

    pub(super) fn write(&self, look: Look, meter: &Meter, out: &mut dyn Write) -> Written {
        if self.odds.values.len() <= MOST_KEPT_ROWS {
            return self.table(usize::MAX, meter)?.write(look, out);
        }
        head(&self.odds, self.event).write_with(&|visit| each_row(self, meter, visit), look, out)
    }
}

/// The table without its rows.
fn head(odds: &Item, event: Event) -> Table {
    let mut table = Table::new(odds.caption(), headings(odds, event));
    if odds.is_numbers() {
        let line = |it: &Item| {
            it.summary().map_or_else(|| "no outcomes".to_owned(), |all| figures(&all, it))
        };
        match &odds.exact {
            None => table.note(line(odds)),
            Some(exact) => table
                .notes
                .extend([format!("estimate: {}", line(odds)), format!("exact: {}", line(exact))]),
        }
    }
    table.notes.extend(notes::order(slice::from_ref(odds), event));
    table.notes.extend(notes::basis(slice::from_ref(odds)));
    table
}

fn headings<'a>(odds: &Item<'a>, event: Event) -> Vec<&'a str> {
    let mut headings = Vec::from_iter(odds.fields.iter().map(|field| field.name));
    headings.extend(headings.is_empty().then(|| odds.style.x_label_or("value")));
    headings.push(match event {
        Event::Exactly if odds.exact.is_some() => "estimate",
        Event::Exactly => "chance",
        Event::AtLeast => "at least",
        Event::AtMost => "at most",
    });
    headings.extend(detail_headings(odds));
    if let Some(exact) = &odds.exact {
        headings.extend(["exact"].iter().chain(detail_headings(exact)));
    }
    headings
}

fn each_row(
    &Listing { ref odds, event, tails }: &Listing,
    meter: &Meter,
    visit: &mut dyn FnMut(&Row) -> Written,
) -> Written {
    let (chances, ends) = (odds.chances(event), odds.ends(event));
    let exact = odds.exact.as_ref().map(|exact| exact.chances(event));
    let likeliest = odds.values.iter().map(|it| chances.at(*it).probability()).fold(0.0, f64::max);
    let places = Places::of_percents(slice::from_ref(odds), likeliest);
    let may_fold = tails == Tails::Folded && odds.is_numbers();
    let mark = |&value: &i64| {
        let extreme = match &exact {
            None => places.extreme(&chances.at(value)),
            Some(exact) => places
                .extreme(&exact.at(value))
                .filter(|_| chances.at(value).probability().fract() == 0.0),
        };
        extreme.filter(|_| may_fold && ends.label(&odds.outcome(value)).is_none())
    };
    let marks = Vec::from_iter(odds.values.iter().map(mark));
    for run in rounding::folds(&marks) {
        odds.spend(meter)?;
        let values = &odds.values[run];
        let mut cells = match (values, odds.outcome(values[0])) {
            ([_], Outcome::Record(all)) if !odds.fields.is_empty() => {
                all.iter().map(|it| Cell::from(&it.1)).collect()
            }
            _ => vec![odds.run_label(values, ends)],
        };
        let (chance, exact) = (chances.at(values[0]), exact.as_ref().map(|it| it.at(values[0])));
        for chance in [&chance].into_iter().chain(&exact) {
            let (percent, details) = (places.percent(chance), details(chance, places));
            let is_run = values.len() > 1;
            cells.push(if is_run { Cell::Figure(format!("each {percent}")) } else { percent });
            cells.extend(details.map(|detail| if is_run { Cell::Empty } else { detail }));
        }
        visit(&Row { cells, bar: chance.probability() })?;
    }
    Ok(())
}

fn detail_headings(odds: &Item) -> &'static [&'static str] {
    match odds.weights {
        Weights::Rounded(_) => &[],
        Weights::Exact(_) => &["fraction"],
        Weights::Sampled(_) => &["count", "95% interval"],
    }
}

fn details(chance: &Chance, places: Places) -> impl Iterator<Item = Cell> {
    let fraction = chance.fraction().map(Cell::Figure);
    let interval = chance.interval().map(|interval| Cell::interval(interval, places.count));
    [fraction, chance.hits().map(Cell::count), interval].into_iter().flatten()
}

fn figures(summary: &Summary, odds: &Item) -> String {
    let Summary { min, max, .. } = summary;
    let places = Places::of_mean(summary, odds.style).sure(summary.mean, odds);
    let aside = match (summary.mean_fraction(), summary.mean_interval) {
        (Some(fraction), _) => format!(" ({fraction})"),
        (None, Some(interval)) => format!(" (95% interval {})", places.interval(interval)),
        (None, None) => String::new(),
    };
    let (mean, stddev) = (places.decimal(summary.mean), rounding::stddev(summary, odds.style));
    format!("mean {mean}{aside}, standard deviation {stddev}, min {min}, max {max}")
}
