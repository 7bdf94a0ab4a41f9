//! The outputs of one statement, each reduced to a figure or to a few.

use std::collections::{BTreeSet, HashMap};
use std::{iter, slice};

use indexmap::IndexMap;
use oddsmith_dice::origin::captioned;
use oddsmith_dice::{Chance, Event, Interval, Meter, Outcome, Stop, Summary};

use crate::odds::item::Item;
use crate::odds::rounding::Places;
use crate::odds::transposed::detailed;
use crate::stream::{MOST_CELLS, WriteError};
use crate::{Cell, Unit};

pub(super) struct Statement<'a> {
    /// What scripts know it by, and what people are shown.
    pub(super) label: String,
    pub(super) name: String,
    /// Its outputs, no two of which have the same values of the variables.
    pub(super) laps: Vec<&'a Item<'a>>,
    pub(super) measures: Vec<Measure>,
}

/// A mean, the chance of a 1, or the chance of one outcome.
pub(super) struct Measure {
    pub(super) outcome: Option<Outcome>,
    pub(super) unit: Unit,
    /// One for each lap.
    pub(super) figures: Vec<Figure>,
}

pub(super) struct Figure {
    /// The empty die has none.
    pub(super) quantity: Option<f64>,
    pub(super) fraction: Option<String>,
    pub(super) interval: Option<Interval>,
    /// As people read it.
    pub(super) cell: Cell,
    /// The same with its fraction or its interval.
    pub(super) in_full: Cell,
}

impl<'a> Statement<'a> {
    /// Where a statement meets the same values again, as in a `while`, it counts as another.
    pub(super) fn all(items: &'a [Item<'a>], meter: &Meter) -> Result<Vec<Self>, WriteError> {
        let (mut groups, mut meetings) = (IndexMap::<_, Vec<_>>::new(), HashMap::<_, usize>::new());
        for item in items {
            let statement = (item.origin.map(|it| it.statement), &item.part);
            let values = Vec::from_iter(item.variables().iter().map(|it| &it.value));
            let meeting = meetings.entry((statement, values)).or_default();
            groups.entry((statement, *meeting)).or_default().push(item);
            *meeting += 1;
        }
        let mut room = MOST_CELLS;
        groups.into_values().map(|laps| Self::new(laps, &mut room, meter)).collect()
    }

    fn new(laps: Vec<&'a Item<'a>>, room: &mut usize, meter: &Meter) -> Result<Self, WriteError> {
        let first = laps[0];
        let [label, name] = match first.origin {
            Some(it) if !it.is_named || laps.iter().any(|lap| lap.name != first.name) => {
                [&*it.written, &it.title]
            }
            _ => [first.name; 2],
        };
        let settings = first.origin.iter().flat_map(|it| &it.settings).filter(|it| it.is_captioned);
        let (label, name) =
            ([label, &first.part].concat(), captioned(name, settings) + &first.part);
        let is_within = |least: i64| {
            let is_within = |it| matches!(it, Outcome::Number(it) if (least..=1).contains(&it));
            laps.iter()
                .all(|item| item.whole().values.iter().all(|it| is_within(item.outcome(*it))))
        };
        // What is always 1 may as well be a count.
        let is_test = is_within(0) && (!is_within(1) || first.origin.is_some_and(|it| it.is_test));
        let measures = if !laps.iter().all(|item| item.is_numbers()) {
            let outcomes =
                laps.iter().flat_map(|item| item.whole().values.iter().map(|it| item.outcome(*it)));
            let outcomes = BTreeSet::from_iter(outcomes);
            *room = room
                .checked_sub(outcomes.len() * laps.len())
                .ok_or(WriteError::TooManyMeans(MOST_CELLS))?;
            meter.budget().reserve((outcomes.len() * laps.len() * size_of::<Figure>()) as u64)?;
            Measure::chances(&laps, outcomes.into_iter().map(Some), meter)?
        } else if is_test {
            Measure::chances(&laps, iter::once(None), meter)?
        } else {
            vec![Measure::mean(&laps, meter)?]
        };
        Ok(Self { label, name, laps, measures })
    }

    pub(super) fn variables(&self) -> Vec<&'a str> {
        self.laps[0].variables().iter().map(|it| it.name.as_str()).collect()
    }

    pub(super) fn is_names(&self) -> bool {
        self.measures.iter().any(|measure| measure.outcome.is_some())
    }

    /// What to call one of its measures, among those of other statements.
    pub(super) fn name_of(&self, measure: &Measure) -> String {
        measure
            .outcome
            .as_ref()
            .map_or_else(|| self.name.clone(), |it| format!("{}: {it}", self.name))
    }
}

impl Measure {
    fn mean(laps: &[&Item], meter: &Meter) -> Result<Self, Stop> {
        let summaries = laps.iter().map(|item| item.spend(meter).map(|()| item.summary()));
        let summaries = summaries.collect::<Result<Vec<_>, _>>()?;
        // The largest mean sets the places of all, so that a column lines up.
        let largest =
            summaries.iter().flatten().max_by(|a, b| a.mean.abs().total_cmp(&b.mean.abs()));
        let places = largest.map(|it| Places::of_mean(it, laps[0].style));
        let figure = |(summary, lap): (&Option<Summary>, &&Item)| {
            summary
                .as_ref()
                .zip(places)
                .map_or(Figure::NONE, |(it, places)| Figure::of_mean(it, places.sure(it.mean, lap)))
        };
        Ok(Self {
            outcome: None,
            unit: Unit::Number,
            figures: summaries.iter().zip(laps).map(figure).collect(),
        })
    }

    /// The chance of each of the `outcomes`, where none stands for a 1.
    fn chances(
        laps: &[&Item],
        outcomes: impl Iterator<Item = Option<Outcome>>,
        meter: &Meter,
    ) -> Result<Vec<Self>, Stop> {
        let prepared = Vec::from_iter(laps.iter().map(|item| item.whole().chances(Event::Exactly)));
        let measure = |outcome: Option<Outcome>| {
            let wanted = outcome.as_ref().unwrap_or(&Outcome::Number(1));
            let chances = laps.iter().zip(&prepared).map(|(item, chances)| {
                item.spend(meter).map(|()| value_of(wanted, item).map(|value| chances.at(value)))
            });
            let chances = chances.collect::<Result<Vec<_>, _>>()?;
            let likeliest = chances.iter().flatten().map(Chance::probability).fold(0.0, f64::max);
            let places = Places::of_percents(slice::from_ref(laps[0]), likeliest);
            let figures = chances
                .iter()
                .map(|it| it.as_ref().map_or(Figure::NONE, |it| Figure::of_chance(it, places)));
            Ok(Self { outcome, unit: Unit::Probability, figures: figures.collect() })
        };
        outcomes.map(measure).collect()
    }
}

/// What stands for an `outcome`, or else any value that can't occur. The empty die has no chance of
/// anything, not even 0.
fn value_of(outcome: &Outcome, item: &Item) -> Option<i64> {
    let values = &item.whole().values;
    match values.binary_search_by(|it| item.outcome(*it).cmp(outcome)) {
        Ok(place) => Some(values[place]),
        Err(_) if values.is_empty() => None,
        Err(_) => (i64::MIN..).find(|it| values.binary_search(it).is_err()),
    }
}

impl Figure {
    const NONE: Self = Self {
        quantity: None,
        fraction: None,
        interval: None,
        cell: Cell::Empty,
        in_full: Cell::Empty,
    };

    fn of_mean(summary: &Summary, places: Places) -> Self {
        let (cell, interval) = (places.decimal(summary.mean), summary.mean_interval);
        let fraction = summary.mean_fraction();
        let in_full =
            cell.clone().with_detail(fraction.clone(), interval.map(|it| places.interval(it)));
        Self { quantity: Some(summary.mean), fraction, interval, cell, in_full }
    }

    fn of_chance(chance: &Chance, places: Places) -> Self {
        Self {
            quantity: Some(chance.probability()),
            fraction: chance.fraction(),
            interval: chance.interval(),
            cell: places.percent(chance),
            in_full: detailed(chance, places),
        }
    }
}
