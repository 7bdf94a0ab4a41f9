//! Axes: where a number lies, and which numbers get a mark.

use super::canvas::{Anchor, Canvas, FAINT, INK, LINE, MARGIN, WIDTH, shortened, text_width};
use crate::Unit;

/// The right edge of every plot, leaving room for half of the last mark's label.
pub(super) const RIGHT: f64 = WIDTH - 1.5 * MARGIN;

/// A labelled point of an axis, as a share of the axis's length.
pub(super) struct Mark {
    pub(super) share: f64,
    pub(super) label: String,
}

/// An axis of whole numbers, each in the middle of a slot of its own.
pub(super) struct Slots {
    low: i64,
    high: i64,
}

impl Slots {
    pub(super) fn covering(values: impl Iterator<Item = i64>) -> Self {
        let ends = values.map(|value| (value, value));
        let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0, 0));
        Self { low, high }
    }

    pub(super) fn count(&self) -> f64 {
        self.high.abs_diff(self.low) as f64 + 1.0
    }

    /// Subtracts in integers, so that huge neighbours stay apart.
    pub(super) fn share(&self, value: i64) -> f64 {
        (value.abs_diff(self.low) as f64 + 0.5) / self.count()
    }

    /// Round values, as many as have room for their labels along `length`.
    pub(super) fn marks(&self, length: f64) -> Vec<Mark> {
        let widest = [self.low, self.high].map(|end| text_width(&end.to_string()));
        let room = length / (widest[0].max(widest[1]) + 14.0);
        let step = round_step(self.count() / room).max(1.0) as i128;
        let first = (i128::from(self.low) + step - 1).div_euclid(step);
        (first..)
            .map_while(|n| i64::try_from(n * step).ok().filter(|&value| value <= self.high))
            .map(|value| Mark { share: self.share(value), label: value.to_string() })
            .collect()
    }
}

/// An axis of quantities, which starts and ends on round ones.
pub(super) struct Scale {
    /// The ends, in steps from 0.
    first: f64,
    last: f64,
    step: f64,
    unit: Unit,
}

impl Scale {
    pub(super) fn covering(low: f64, high: f64, unit: Unit) -> Self {
        let span = if high > low { high - low } else { 1.0 };
        // Marks need to differ in the digits that their labels show.
        let step = round_step((span / 6.0).max(low.abs().max(high.abs()) * 1e-5));
        let first = (low / step + 1e-9).floor();
        Self { first, last: (high / step - 1e-9).ceil().max(first + 1.0), step, unit }
    }

    pub(super) fn share(&self, quantity: f64) -> f64 {
        (quantity / self.step - self.first) / (self.last - self.first)
    }

    pub(super) fn marks(&self) -> Vec<Mark> {
        let (factor, suffix) = match self.unit {
            Unit::Number => (1.0, ""),
            Unit::Probability => (100.0, "%"),
        };
        let places = (-(self.step * factor).log10() - 1e-9).ceil().max(0.0) as usize;
        let mark = |steps| {
            let quantity = steps as f64 * self.step;
            let label = crate::cell::decimal(quantity * factor, places) + suffix;
            Mark { share: self.share(quantity), label }
        };
        (self.first as i64..=self.last as i64).map(mark).collect()
    }
}

/// The least of 1, 2, 5, 10, 20 and so on, up or down, that is at least `rough`.
fn round_step(rough: f64) -> f64 {
    let power = 10f64.powi(rough.log10().floor() as i32);
    [1.0, 2.0, 5.0].map(|it| it * power).into_iter().find(|&it| it >= rough).unwrap_or(10.0 * power)
}

/// The rectangle that data is drawn in.
pub(super) struct Frame {
    pub(super) left: f64,
    pub(super) top: f64,
    pub(super) height: f64,
}

impl Frame {
    pub(super) const WIDEST_LABEL: f64 = 250.0;

    /// Draws a column of row labels, and returns the frame to their right.
    pub(super) fn beside(canvas: &mut Canvas, labels: &[&str], row_height: f64) -> Self {
        let labels: Vec<String> =
            labels.iter().map(|it| shortened(it, Self::WIDEST_LABEL)).collect();
        let widest = labels.iter().map(|label| text_width(label)).fold(0.0, f64::max);
        let height = labels.len() as f64 * row_height;
        let frame = Self { left: MARGIN + widest + 8.0, top: canvas.top + LINE, height };
        for (row, label) in labels.iter().enumerate() {
            let y = frame.top + (row as f64 + 0.5) * row_height;
            canvas.text([frame.left - 8.0, y], Anchor::End, label);
        }
        frame
    }

    pub(super) fn width(&self) -> f64 {
        RIGHT - self.left
    }

    pub(super) fn bottom(&self) -> f64 {
        self.top + self.height
    }

    pub(super) fn x(&self, share: f64) -> f64 {
        self.left + share * self.width()
    }

    pub(super) fn y(&self, share: f64) -> f64 {
        self.bottom() - share * self.height
    }

    /// Draws the axis under the frame, and moves the canvas on past it.
    pub(super) fn bottom_axis(&self, canvas: &mut Canvas, marks: &[Mark], label: &str) {
        let y = self.bottom();
        canvas.rule([self.left, y], [RIGHT, y], INK);
        for mark in marks {
            canvas.rule([self.x(mark.share), y], [self.x(mark.share), y + 4.0], INK);
        }
        self.mark_labels(canvas, marks, y + 14.0);
        canvas.text([self.x(0.5), y + 2.0 * LINE], Anchor::Middle, label);
        canvas.top = y + 2.5 * LINE;
    }

    /// Repeats the marks above a frame so tall that the axis under it is far away.
    pub(super) fn top_marks(&self, canvas: &mut Canvas, marks: &[Mark]) {
        if self.height > 300.0 {
            self.mark_labels(canvas, marks, self.top - 10.0);
        }
    }

    pub(super) fn left_axis(&self, canvas: &mut Canvas, marks: &[Mark], label: &str) {
        for mark in marks {
            let y = self.y(mark.share);
            canvas.rule([self.left, y], [RIGHT, y], FAINT);
            canvas.text([self.left - 8.0, y], Anchor::End, &mark.label);
        }
        canvas.rule([self.left, self.top], [self.left, self.bottom()], INK);
        let [x, y] = [MARGIN + 4.0, self.y(0.5)];
        let upright = format!(r#"transform="rotate(-90 {x:.1} {y:.1})""#);
        canvas.styled_text([x, y], Anchor::Middle, &upright, label);
    }

    fn mark_labels(&self, canvas: &mut Canvas, marks: &[Mark], y: f64) {
        for mark in marks {
            let half = text_width(&mark.label) / 2.0;
            let x = self.x(mark.share).max(half).min(WIDTH - half);
            canvas.text([x, y], Anchor::Middle, &mark.label);
        }
    }
}
