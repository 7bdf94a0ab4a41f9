//! Outputs as pictures.

use std::collections::BTreeSet;

use oddsmith_dice::{Event, Odds, Summary};

use super::item::{Item, ends, lined_up, style};
use super::rounding::Places;
use super::{caption, notes};
use crate::cell::visible_probability;
use crate::svg::{Joining, Plot, Ruler, Ticks};
use crate::{Chart, Series, Span, SpanChart, Unit};

/// Tails lower than this share of the peak would be drawn as nothing, and only squeeze the rest.
const INVISIBLE: f64 = 1e-3;
/// A tail with fewer values than this is drawn all the same.
const LONG_TAIL: usize = 12;
/// The most values at which a cumulative chance is drawn although they can't be rolled.
const MOST_FILLED: u64 = 400;

/// The chart of some `outputs` that are numbers, and how to draw it.
pub(super) fn plot(outputs: &[Item], event: Event) -> Plot {
    let (ends, mut outputs) = (ends(outputs, event), lined_up(outputs));
    let legend = outputs.first().and_then(|it| it.legend.clone());
    let ruler = legend.map_or_else(Ruler::default, |legend| {
        let (ruler, places) = Ruler::over(&legend);
        outputs
            .iter_mut()
            .for_each(|it| it.change(|odds| odds.map(|value| places[value as usize])));
        ruler
    });
    let (outputs, ticks) = (&outputs, Ticks::Numbers(ruler, ends));
    let chart = chances(outputs, event, &ticks);
    let intervals = |(odds, series): (&Item, &Series)| match odds.exact {
        None => Vec::new(),
        Some(_) => {
            let chances = odds.chances(event);
            series
                .points
                .iter()
                .filter_map(|(x, _)| Some((*x, chances.at(*x).interval()?)))
                .collect()
        }
    };
    Plot {
        ticks,
        joining: if event == Event::Exactly { Joining::Neighbours } else { Joining::All },
        intervals: outputs.iter().zip(&chart.series).map(intervals).collect(),
        places: Places::new(style(outputs), 2).count,
        chart,
    }
}

fn chances(outputs: &[Item], event: Event, ticks: &Ticks) -> Chart {
    let (drawn, cut) = visible_values(outputs);
    let series = outputs.iter().map(|odds| {
        let chances = odds.chances(event);
        let point = |value| (value, visible_probability(&chances.at(value)));
        let points = match event {
            Event::AtLeast | Event::AtMost if !odds.values.is_empty() => {
                evenly_or_as_rolled(odds, drawn).into_iter().map(point).collect()
            }
            _ => within(odds, drawn).map(point).collect(),
        };
        Series { label: odds.caption(), points }
    });
    let mut chart = Chart {
        title: caption(event).to_owned(),
        notes: notes::of_chances(outputs),
        x_label: style(outputs).x_label_or("value").to_owned(),
        y_label: "chance".to_owned(),
        unit: Unit::Probability,
        series: series.collect(),
    };
    if cut {
        let [low, high] = drawn.map(|end| ticks.label(end));
        chart.notes.push(format!("Values outside {low} to {high} are too rare to draw."));
    }
    chart
}

pub(super) fn summary(outputs: &[Item]) -> SpanChart {
    let summaries: Vec<Option<Summary>> = outputs.iter().map(Item::summary).collect();
    let intervals = summaries.iter().flatten().filter_map(|summary| summary.mean_interval);
    let spans = summaries.iter().map(|summary| {
        let Summary { mean, p5, median, p95, .. } = summary.as_ref()?;
        Some(Span { band: [p5.quantity()?, p95.quantity()?], dot: *mean, tick: median.quantity()? })
    });
    SpanChart {
        title: "Summary".to_owned(),
        notes: notes::of_means(outputs, intervals),
        axis_label: style(outputs).x_label_or("value").to_owned(),
        unit: Unit::Number,
        legend: ["5th to 95th percentile", "mean", "median"],
        rows: outputs.iter().map(Item::caption).zip(spans).collect(),
    }
}

fn within(odds: &Odds, [low, high]: [i64; 2]) -> impl Iterator<Item = i64> {
    odds.values.iter().copied().filter(move |value| (low..=high).contains(value))
}

/// A cumulative chance has a height everywhere: in gaps, and beyond an output's own values.
fn evenly_or_as_rolled(odds: &Odds, drawn @ [low, high]: [i64; 2]) -> BTreeSet<i64> {
    let span = high.abs_diff(low);
    let steps = span.clamp(1, MOST_FILLED);
    let offset = |step| (u128::from(span) * u128::from(step) / u128::from(steps)) as u64;
    let even = (0..=steps).map(|step| low.saturating_add_unsigned(offset(step)));
    BTreeSet::from_iter(even.chain(within(odds, drawn)))
}

/// The lowest and highest value worth drawing, and whether that leaves any out.
fn visible_values(outputs: &[Item]) -> ([i64; 2], bool) {
    let ends = outputs.iter().filter_map(|it| visible_ends(it));
    let Some(drawn) = ends.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else {
        return ([0, 0], false);
    };
    (drawn, outputs.iter().any(|odds| within(odds, drawn).count() < odds.values.len()))
}

fn visible_ends(odds: &Odds) -> Option<[i64; 2]> {
    let chances = odds.chances(Event::Exactly);
    let heights: Vec<f64> = odds.values.iter().map(|&it| chances.at(it).probability()).collect();
    let floor = INVISIBLE * heights.iter().copied().fold(0.0, f64::max);
    let below = rare_tail(heights.iter(), floor);
    let above = rare_tail(heights.iter().rev(), floor);
    Some([*odds.values.get(below)?, *odds.values.iter().nth_back(above)?])
}

/// How many values to leave out at one end: a long run that is invisible even added up.
fn rare_tail<'a>(heights: impl Iterator<Item = &'a f64>, floor: f64) -> usize {
    let mut sum = 0.0;
    let is_invisible = |height: &&f64| {
        sum += *height;
        sum < floor
    };
    Some(heights.take_while(is_invisible).count()).filter(|&run| run >= LONG_TAIL).unwrap_or(0)
}
