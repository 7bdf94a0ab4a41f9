//! Bars for one series or a few values, and otherwise lines.

use super::PALETTE;
use super::axis::{Frame, Scale, Slots};
use super::canvas::{Canvas, LINE, MARGIN, WIDTH, text_width};
use crate::{Chart, Series};

const STROKES: [&str; 2] = [
    r#"stroke-width="2" stroke-linejoin="round""#,
    r#"stroke-width="2" stroke-linejoin="round" stroke-dasharray="6 3""#,
];
pub(super) const MOST_LINES: usize = PALETTE.len() * STROKES.len();
const HEIGHT: f64 = 320.0;
/// Points are marked with dots unless some line has more than this.
const MOST_DOTS: usize = 40;
/// Lines through this few values show nothing but their crossings, so bars stand side by side.
const MOST_GROUPS_OF_BARS: f64 = 5.0;

pub(super) fn plot(chart: &Chart) -> String {
    let mut canvas = Canvas::new(WIDTH, &chart.title, &chart.notes);
    let slots = Slots::covering(chart.points().map(|(x, _)| x));
    let count = chart.series.len();
    let as_bars = count == 1 || (count <= PALETTE.len() && slots.count() <= MOST_GROUPS_OF_BARS);
    let labels: Vec<&str> = chart.series.iter().map(|series| series.label.as_str()).collect();
    canvas.legend(&labels, |canvas, index, [x, y]| match as_bars {
        true => canvas.rect([x, y - 6.0], [24.0, 12.0], PALETTE[index]),
        false => stroke(canvas, index, &[[x, y], [x + 24.0, y]]),
    });

    let highest = chart.points().map(|(_, y)| y).fold(0.0, f64::max);
    let scale = Scale::covering(0.0, highest, chart.unit);
    let marks = scale.marks();
    let widest = marks.iter().map(|mark| text_width(&mark.label)).fold(0.0, f64::max);
    let frame = Frame { left: MARGIN + LINE + widest + 8.0, top: canvas.top, height: HEIGHT };
    frame.left_axis(&mut canvas, &marks, &chart.y_label);

    let has_dots = chart.series.iter().all(|series| series.points.len() <= MOST_DOTS);
    for (index, series) in chart.series.iter().enumerate() {
        let points = placed(series, &frame, &slots, &scale);
        if as_bars {
            let slot = frame.width() / slots.count();
            bars(&mut canvas, &points, [index, count], slot, frame.bottom());
            continue;
        }
        stroke(&mut canvas, index, &points);
        if has_dots || points.len() == 1 {
            for &point in &points {
                canvas.dot(point, 3.0, PALETTE[index % PALETTE.len()]);
            }
        }
    }
    frame.bottom_axis(&mut canvas, &slots.marks(frame.width()), &chart.x_label);
    canvas.finish()
}

/// The points on the canvas. Of those that share a column of pixels, only the highest is kept.
fn placed(series: &Series, frame: &Frame, slots: &Slots, scale: &Scale) -> Vec<[f64; 2]> {
    let mut points: Vec<[f64; 2]> = Vec::new();
    for &(x, y) in &series.points {
        let [x, y] = [frame.x(slots.share(x)), frame.y(scale.share(y))];
        match points.last_mut() {
            Some([last_x, last_y]) if last_x.floor() == x.floor() => *last_y = last_y.min(y),
            _ => points.push([x, y]),
        }
    }
    points
}

/// The bars of series `index`, out of the `count` that share each slot.
fn bars(canvas: &mut Canvas, tops: &[[f64; 2]], [index, count]: [usize; 2], slot: f64, floor: f64) {
    let width = (0.8 * slot / count as f64).min(80.0);
    for &[x, y] in tops {
        // Thin bars cover whole pixels and touch, or their gaps would shimmer.
        let (left, width) = match slot {
            ..4.0 => ((x - slot / 2.0).floor(), slot.ceil() + 1.0),
            _ => (x + (index as f64 - count as f64 / 2.0) * width, width),
        };
        canvas.rect([left, y], [width, floor - y], PALETTE[index]);
    }
}

fn stroke(canvas: &mut Canvas, index: usize, points: &[[f64; 2]]) {
    canvas.line(points, PALETTE[index % PALETTE.len()], STROKES[index / PALETTE.len()]);
}
