//! A view's chart, thinned to what a screen can show, with the words that each mark shows on hover.

use std::borrow::Cow;

use oddsmith_dice::{Event, Odds, Output};
use oddsmith_report::{
    Cell, Chart, OddsChart, SpanChart, View, chance_in_full, numeric_odds, odds_chart, odds_tables,
};
use serde::Serialize;
use tsify::Tsify;

use crate::grid::plain;

/// Seven colours, solid or dashed. More outputs than this become the rows of a heat map.
const MOST_LINES: usize = 14;
const MOST_ROWS: usize = 60;
/// A chart takes more memory than its outputs do, and they may have used up most of it.
const MOST_VALUES: usize = 2_000_000;
const MOST_SLOTS: u64 = 400;
const MOST_HEAT_SLOTS: u64 = 100;
/// Further from 0 than this, floating point can't keep neighbouring marks apart.
const FAR: u64 = 1 << 48;

#[derive(Serialize, Tsify)]
pub(super) struct Picture {
    title: String,
    notes: Vec<String>,
    labels: Vec<String>,
    drawing: Drawing,
}

#[derive(Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Drawing {
    Curves(Chances),
    HeatMap(Chances),
    Spans(Spans),
}

/// Chances along an axis of slots, each a run of `step` values.
#[derive(Serialize, Tsify)]
struct Chances {
    /// The value at which `x` is 0.
    origin: String,
    step: f64,
    marks: Vec<ChanceMark>,
}

#[derive(Serialize, Tsify)]
struct ChanceMark {
    output: usize,
    /// A line joins only the marks of one stretch, so that it crosses no value that can't occur.
    stretch: usize,
    /// The middle of its slot.
    x: f64,
    chance: f64,
    value: String,
    reading: String,
}

#[derive(Serialize, Tsify)]
struct Spans {
    /// What the band, the dot and the tick stand for.
    legend: [&'static str; 3],
    marks: Vec<SpanMark>,
}

#[derive(Serialize, Tsify)]
struct SpanMark {
    output: usize,
    low: f64,
    high: f64,
    dot: f64,
    tick: f64,
    /// The output's figures, each after its name.
    readings: Vec<(String, String)>,
}

impl Picture {
    pub(super) fn of(outputs: &[Output], view: View, transpose: bool) -> Option<Self> {
        let numbers = numeric_odds(outputs);
        let all = numbers.len();
        (all > 0).then(|| Self::new(&drawable(numbers), all, view, transpose))
    }

    fn new(drawn: &[Odds], all: usize, view: View, transpose: bool) -> Self {
        let (title, mut notes, drawing) = match odds_chart(drawn, view) {
            OddsChart::Summary(chart) => {
                let drawing = Drawing::Spans(Spans::new(&chart, drawn));
                (chart.title, chart.notes, drawing)
            }
            OddsChart::Chances(event, mut chart) => {
                let drawing = match transpose || drawn.len() > MOST_LINES {
                    true => {
                        Drawing::HeatMap(Chances::new(&mut chart, drawn, event, MOST_HEAT_SLOTS))
                    }
                    false => Drawing::Curves(Chances::new(&mut chart, drawn, event, MOST_SLOTS)),
                };
                (chart.title, chart.notes, drawing)
            }
        };
        if drawn.len() < all {
            let some = drawn.len();
            notes.push(format!("The first {some} of {all} outputs. The SVG has them all."));
        }
        let labels = drawn.iter().map(|odds| plain(&odds.label)).collect();
        Self { title, notes, labels, drawing }
    }
}

/// A copy of the first output, and of as many more as there is room for, labelled by their captions.
fn drawable(outputs: Vec<(String, Cow<Odds>)>) -> Vec<Odds> {
    let (mut drawn, mut values) = (Vec::new(), 0);
    for (label, odds) in outputs.into_iter().take(MOST_ROWS) {
        values += odds.values.len();
        if values > MOST_VALUES && !drawn.is_empty() {
            break;
        }
        drawn.push(Odds { label, ..odds.into_owned() });
    }
    drawn
}

impl Chances {
    /// Keeps each output's highest point in each slot, and notes on the chart if that drops any.
    fn new(chart: &mut Chart, outputs: &[Odds], event: Event, most_slots: u64) -> Self {
        let values = chart.series.iter().flat_map(|series| &series.points).map(|&(value, _)| value);
        let (lowest, highest) = (values.clone().min().unwrap_or(0), values.max().unwrap_or(0));
        let step = highest.abs_diff(lowest) / most_slots + 1;
        let slot = |value: i64| value.abs_diff(lowest) / step;
        let is_far = lowest.unsigned_abs() > FAR && highest.abs_diff(lowest) < FAR;
        let origin = if is_far { lowest } else { 0 };
        let first_middle = (lowest - origin) as f64 + (step - 1) as f64 / 2.0;

        let mut marks = Vec::new();
        for (output, (series, odds)) in chart.series.iter().zip(outputs).enumerate() {
            let chances = odds.chances(event);
            let (mut stretch, mut last) = (0, None);
            for points in series.points.chunk_by(|a, b| slot(a.0) == slot(b.0)) {
                let before = last.replace(points[points.len() - 1].0);
                stretch += usize::from(
                    event == Event::Exactly && before.is_some_and(|it| it + 1 < points[0].0),
                );
                let peak = points.iter().max_by(|a, b| a.1.total_cmp(&b.1));
                marks.extend(peak.map(|&(value, chance)| ChanceMark {
                    output,
                    stretch,
                    x: first_middle + (slot(value) * step) as f64,
                    chance,
                    value: value.to_string(),
                    reading: chance_in_full(odds, &chances.at(value)).to_string(),
                }));
            }
        }
        if marks.len() < chart.series.iter().map(|series| series.points.len()).sum() {
            chart.notes.push(format!("Of every {step} values, the highest chance is drawn."));
        }
        Self { origin: origin.to_string(), step: step as f64, marks }
    }
}

impl Spans {
    fn new(chart: &SpanChart, outputs: &[Odds]) -> Self {
        let mut marks = Vec::new();
        for table in odds_tables(outputs, View::Summary, false).into_iter().flatten() {
            for (output, ((_, span), (cells, _))) in chart.rows.iter().zip(table.rows()).enumerate()
            {
                let Some(span) = span else { continue };
                let [low, high] = span.band;
                let figures =
                    table.headings().iter().cloned().zip(cells.iter().map(Cell::to_string));
                let readings = figures.skip(1).collect();
                marks.push(SpanMark {
                    output,
                    low,
                    high,
                    dot: span.dot,
                    tick: span.tick,
                    readings,
                });
            }
        }
        Self { legend: chart.legend, marks }
    }
}

#[cfg(test)]
mod tests {
    use oddsmith_dice::Weights;

    use super::*;

    fn curves(values: Vec<i64>, probabilities: Vec<f64>) -> Chances {
        let odds = Odds { label: String::new(), values, weights: Weights::Rounded(probabilities) };
        match Picture::new(&[odds], 1, View::Normal, false).drawing {
            Drawing::Curves(chances) => chances,
            _ => panic!("one output is a curve"),
        }
    }

    #[test]
    fn thinning_keeps_a_lone_spike() {
        let mut probabilities = vec![0.5 / 99_999.0; 100_000];
        probabilities[31_337] = 0.5;
        let Chances { marks, .. } = curves((0..100_000).collect(), probabilities);
        assert!(marks.len() as u64 <= MOST_SLOTS);
        assert!(marks.iter().any(|mark| mark.value == "31337" && mark.reading == "50.00%"));
    }

    #[test]
    fn a_value_that_cannot_occur_ends_a_stretch() {
        let Chances { marks, .. } = curves(vec![0, 10, 11, 13], vec![0.25; 4]);
        assert_eq!(Vec::from_iter(marks.iter().map(|mark| mark.stretch)), [0, 1, 1, 2]);
    }

    #[test]
    fn neighbours_stay_apart_beyond_53_bits() {
        let Chances { origin, marks, .. } = curves(vec![i64::MAX - 1, i64::MAX], vec![0.5, 0.5]);
        assert_eq!(origin, "9223372036854775806");
        assert_eq!([marks[0].x, marks[1].x], [0.0, 1.0]);
    }

    #[test]
    fn the_widest_die_fits() {
        let Chances { marks, .. } = curves(vec![i64::MIN, i64::MAX], vec![0.5, 0.5]);
        assert!(marks[0].x < -9e18 && marks[1].x > 9e18);
    }
}
