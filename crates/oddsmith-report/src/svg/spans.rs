//! A band, a dot and a tick for each row.

use super::axis::Scale;
use super::canvas::{Canvas, FAINT, INK, LINE};
use super::frame::Frame;
use super::{Drawing, Medium, PALETTE, Reading, Spot};
use crate::{Span, SpanChart};

const ROW_HEIGHT: f64 = 24.0;

pub(crate) fn spans(chart: &SpanChart, medium: Medium) -> Drawing {
    let mut canvas = Canvas::new(medium, &chart.title, &chart.notes);
    canvas.legend(&chart.legend, |canvas, index, [x, y]| match index {
        0 => band(canvas, [x, x + 24.0], y),
        1 => dot(canvas, x + 18.0, y),
        _ => tick(canvas, x + 18.0, y),
    });
    canvas.top -= LINE / 2.0;

    let labels: Vec<&str> = chart.rows.iter().map(|(label, _)| label.as_str()).collect();
    let frame = Frame::beside(&mut canvas, &labels, ROW_HEIGHT);
    let spans = chart.rows.iter().filter_map(|(_, span)| *span);
    let all = spans.flat_map(|Span { band: [low, high], dot, tick }| [low, high, dot, tick]);
    let [low, high] = [f64::min, f64::max].map(|end| all.clone().reduce(end).unwrap_or(0.0));
    let scale = Scale::covering(low, high, chart.unit);
    let marks = scale.marks();
    for x in marks.iter().map(|mark| frame.x(mark.share)) {
        canvas.rule([x, frame.top], [x, frame.bottom()], FAINT);
    }

    let x = |quantity| frame.x(scale.share(quantity));
    for (row, (label, span)) in chart.rows.iter().enumerate() {
        let Some(span) = span else { continue };
        let y = frame.top + (row as f64 + 0.5) * ROW_HEIGHT;
        band(&mut canvas, span.band.map(x), y);
        tick(&mut canvas, x(span.tick), y);
        dot(&mut canvas, x(span.dot), y);
        canvas.mark_spots(|| {
            let (area, readings) = (frame.row(row, ROW_HEIGHT), readings(chart, span));
            [Spot { area, heading: label.clone(), readings }]
        });
    }
    frame.top_marks(&mut canvas, &marks);
    frame.bottom_axis(&mut canvas, &marks, &chart.axis_label);
    canvas.finish()
}

fn readings(chart: &SpanChart, span: &Span) -> Vec<Reading> {
    let figure = |quantity: f64| match quantity.fract() == 0.0 {
        true => chart.unit.cell(quantity, 0).to_string(),
        false => chart.unit.reading(quantity, 2),
    };
    let figures = [span.band.map(figure).join(" to "), figure(span.dot), figure(span.tick)];
    let reading =
        |(label, figure): (&str, _)| Reading { colour: None, label: label.into(), figure };
    chart.legend.into_iter().zip(figures).map(reading).collect()
}

fn band(canvas: &mut Canvas, [left, right]: [f64; 2], y: f64) {
    canvas.rect([left, y - 6.0], [right - left, 12.0], PALETTE[5]);
}

fn dot(canvas: &mut Canvas, x: f64, y: f64) {
    canvas.dot([x, y], 3.5, PALETTE[1]);
}

fn tick(canvas: &mut Canvas, x: f64, y: f64) {
    canvas.rect([x - 0.75, y - 9.0], [1.5, 18.0], INK);
}
