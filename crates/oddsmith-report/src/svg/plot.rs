//! Bars for one series or a few values, and otherwise lines.

use std::collections::BTreeMap;

use oddsmith_dice::Interval;

use super::axis::{Scale, Slots, Ticks};
use super::canvas::{Canvas, INK};
use super::frame::Frame;
use super::lines::{self, Point};
use super::{Drawing, Medium, PALETTE, Reading, Spot};
use crate::{Chart, Series};

const HEIGHT: f64 = 320.0;
/// A narrow picture is lower, as a share of its width.
const ASPECT: f64 = 0.55;
/// A pointer can't pick out less than this width.
const NARROWEST_SPOT: f64 = 3.0;
/// Lines through this few values show nothing but their crossings, so bars stand side by side.
pub(crate) const MOST_GROUPS_OF_BARS: usize = 5;
/// The intervals of more points than this would be a thicket.
const MOST_WHISKERS: usize = 120;

/// A chart, and what else it takes to draw it truly.
pub(crate) struct Plot {
    pub(crate) chart: Chart,
    pub(crate) ticks: Ticks,
    pub(crate) joining: Joining,
    /// For each series, the intervals of any points that show one.
    pub(crate) intervals: Vec<Vec<(i64, Interval)>>,
    /// The decimal places of its figures.
    pub(crate) places: usize,
}

/// Which points of a series a line joins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Joining {
    /// Those of consecutive numbers. A line across a gap would give a chance to what can't occur.
    Neighbours,
    All,
    /// All of them, and bars never take its place.
    Trend,
}

impl From<Chart> for Plot {
    fn from(chart: Chart) -> Self {
        Self {
            chart,
            ticks: Ticks::default(),
            joining: Joining::All,
            intervals: Vec::new(),
            places: 2,
        }
    }
}

pub(super) fn plot(plot: &Plot, medium: Medium) -> Drawing {
    let Plot { chart, ticks, joining, intervals, .. } = plot;
    let mut canvas = Canvas::new(medium, &chart.title, &chart.notes);
    let slots = Slots::covering(chart.points().map(|(x, _)| x));
    let count = chart.series.len();
    let as_bars = *joining != Joining::Trend
        && (count == 1 || (count <= PALETTE.len() && slots.count() <= MOST_GROUPS_OF_BARS as f64));
    let labels: Vec<&str> = chart.series.iter().map(|series| series.label.as_str()).collect();
    canvas.legend(&labels, |canvas, index, at| match as_bars {
        true => canvas.swatch(at, PALETTE[index]),
        false => lines::sample(canvas, index, at),
    });

    let whiskers = || {
        intervals
            .iter()
            .enumerate()
            .filter(|(_, all)| all.len() <= MOST_WHISKERS)
            .flat_map(|(index, all)| all.iter().map(move |it| (index, *it)))
    };
    let reaches = whiskers().flat_map(|(_, (_, it))| [it.low, it.high]);
    let scale = Scale::from_zero(chart.points().map(|(_, y)| y).chain(reaches), chart.unit);
    let height = HEIGHT.min(ASPECT * medium.width);
    let frame = Frame::upright(&mut canvas, &scale, &chart.y_label, height);

    let placed =
        Vec::from_iter(chart.series.iter().map(|it| placed(it, *joining, &frame, &slots, &scale)));
    let slot = frame.width() / slots.count();
    if as_bars {
        for (index, tops) in placed.iter().enumerate() {
            bars(&mut canvas, tops, [index, count], slot, frame.bottom());
        }
    } else {
        let has_dots = chart.series.iter().all(|series| series.points.len() <= lines::MOST_DOTS);
        lines::draw(&mut canvas, &placed, has_dots, [0.0, 1.0].map(|it| frame.y(scale.share(it))));
    }
    for (index, (x, Interval { low, high })) in whiskers() {
        let (shift, colour) = match as_bars {
            true => ((index as f64 + 0.5 - count as f64 / 2.0) * bar_width(slot, count), INK),
            false => (0.0, lines::colour(index)),
        };
        whisker(
            &mut canvas,
            frame.x(slots.share(x)) + shift,
            [low, high].map(|it| frame.y(scale.share(it))),
            colour,
        );
    }
    canvas.mark_spots(|| spots(plot, &frame, &slots));
    frame.long_bottom_axis(&mut canvas, &slots.marks(ticks, frame.width()), &chart.x_label);
    canvas.finish()
}

/// The points on the canvas. Of those that share a column of pixels, only the highest is kept.
fn placed(
    series: &Series,
    joining: Joining,
    frame: &Frame,
    slots: &Slots,
    scale: &Scale,
) -> Vec<Point> {
    let (mut points, mut previous) = (Vec::<Point>::new(), None);
    for &(value, y) in &series.points {
        let is_joined = previous
            .replace(value)
            .is_some_and(|it| joining != Joining::Neighbours || it + 1 == value);
        let [x, y] = [frame.x(slots.share(value)), frame.y(scale.share(y))];
        match points.last_mut() {
            Some(Point { at: [last_x, last_y], .. }) if last_x.floor() == x.floor() => {
                *last_y = last_y.min(y)
            }
            _ => points.push(Point { at: [x, y], is_joined }),
        }
    }
    points
}

/// The highest point of a series in one spot.
struct Peak {
    series: usize,
    value: i64,
    quantity: f64,
}

/// A spot for each value. Where those are too close, a series shows its highest of several.
fn spots(Plot { chart, ticks, places, .. }: &Plot, frame: &Frame, slots: &Slots) -> Vec<Spot> {
    let count = slots.count().min((frame.width() / NARROWEST_SPOT).floor());
    let column = |value| (slots.share(value) * count) as usize;
    let mut columns = BTreeMap::<_, Vec<_>>::new();
    for (index, series) in chart.series.iter().enumerate() {
        for points in series.points.chunk_by(|left, right| column(left.0) == column(right.0)) {
            let highest = points.iter().max_by(|left, right| left.1.total_cmp(&right.1));
            let peak = highest.map(|&(value, quantity)| Peak { series: index, value, quantity });
            columns.entry(column(points[0].0)).or_default().extend(peak);
        }
    }
    let spot = |(column, peaks): (usize, Vec<Peak>)| {
        let first = peaks[0].value;
        let is_one_value = peaks.iter().all(|peak| peak.value == first);
        let reading = |Peak { series, value, quantity }| {
            let figure = chart.unit.reading(quantity, *places);
            Reading {
                colour: Some(lines::colour(series)),
                label: chart.series[series].label.clone(),
                figure: match is_one_value {
                    true => figure,
                    false => format!("{}: {figure}", ticks.label(value)),
                },
            }
        };
        Spot {
            area: [frame.x(column as f64 / count), frame.top, frame.width() / count, frame.height],
            heading: if is_one_value { ticks.label(first) } else { String::new() },
            readings: peaks.into_iter().map(reading).collect(),
        }
    };
    columns.into_iter().map(spot).collect()
}

fn bar_width(slot: f64, count: usize) -> f64 {
    (0.8 * slot / count as f64).min(80.0)
}

/// The bars of series `index`, out of the `count` that share each slot.
fn bars(canvas: &mut Canvas, tops: &[Point], [index, count]: [usize; 2], slot: f64, floor: f64) {
    let width = bar_width(slot, count);
    for &Point { at: [x, y], .. } in tops {
        // Thin bars cover whole pixels and touch, or their gaps would shimmer.
        let (left, width) = match slot {
            ..4.0 => ((x - slot / 2.0).floor(), slot.ceil() + 1.0),
            _ => (x + (index as f64 - count as f64 / 2.0) * width, width),
        };
        canvas.rect([left, y], [width, floor - y], PALETTE[index]);
    }
}

fn whisker(canvas: &mut Canvas, x: f64, [low, high]: [f64; 2], colour: &str) {
    let [left, right] = [x - 3.0, x + 3.0];
    canvas.line(
        &[[left, low], [right, low], [x, low], [x, high], [left, high], [right, high]],
        colour,
        "",
    );
}
