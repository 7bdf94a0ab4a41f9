//! Where data is drawn, and the axes and labels around it.

use super::Medium;
use super::axis::{Mark, Scale};
use super::canvas::{Anchor, BOLD, Canvas, FAINT, INK, LINE, MARGIN};
use super::labels::{fitted, shortened, text_width, widest};

/// It has room for half of the last mark's label.
const RIGHT_MARGIN: f64 = 1.5 * MARGIN;

/// The rectangle that data is drawn in.
pub(super) struct Frame {
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) top: f64,
    pub(super) height: f64,
}

impl Frame {
    fn new(canvas: &Canvas, left: f64, top: f64, height: f64) -> Self {
        Self { left, right: canvas.medium.width - RIGHT_MARGIN, top, height }
    }

    /// How much of a picture's width is not the frame [`Self::beside`] these `labels`.
    pub(super) fn margins(labels: &[&str], medium: Medium) -> f64 {
        left_margin(&fitted(labels, medium.label_room())) + RIGHT_MARGIN
    }

    /// Draws a column of row labels, and returns the frame to their right.
    pub(super) fn beside(canvas: &mut Canvas, labels: &[&str], row_height: f64) -> Self {
        let labels = fitted(labels, canvas.medium.label_room());
        let height = labels.len() as f64 * row_height;
        let frame = Self::new(canvas, left_margin(&labels), canvas.top + LINE, height);
        for (row, label) in labels.iter().enumerate() {
            let y = frame.top + (row as f64 + 0.5) * row_height;
            canvas.text([frame.left - 8.0, y], Anchor::End, label);
        }
        frame
    }

    /// The same, with any `heading` over the labels.
    pub(super) fn under(
        canvas: &mut Canvas,
        heading: &str,
        labels: &[&str],
        row_height: f64,
    ) -> Self {
        if !heading.is_empty() {
            canvas.styled_text(
                [MARGIN, canvas.top + LINE],
                Anchor::Start,
                BOLD,
                &shortened(heading, canvas.medium.width - RIGHT_MARGIN - MARGIN),
            );
            canvas.top += LINE / 1.5;
        }
        Self::beside(canvas, labels, row_height)
    }

    /// Draws an upright axis, and returns the frame to its right.
    pub(super) fn upright(canvas: &mut Canvas, scale: &Scale, label: &str, height: f64) -> Self {
        let marks = scale.marks();
        let frame = Self::new(canvas, MARGIN + LINE + widest(&marks) + 8.0, canvas.top, height);
        frame.left_axis(canvas, &marks, label);
        frame
    }

    pub(super) fn width(&self) -> f64 {
        self.right - self.left
    }

    pub(super) fn bottom(&self) -> f64 {
        self.top + self.height
    }

    /// The area of one of its rows.
    pub(super) fn row(&self, row: usize, height: f64) -> [f64; 4] {
        [self.left, self.top + row as f64 * height, self.width(), height]
    }

    pub(super) fn x(&self, share: f64) -> f64 {
        self.left + share * self.width()
    }

    pub(super) fn y(&self, share: f64) -> f64 {
        self.bottom() - share * self.height
    }

    /// Draws the axis under the frame, and moves the canvas on past it.
    pub(super) fn bottom_axis(&self, canvas: &mut Canvas, marks: &[Mark], label: &str) {
        self.bottom_rule(canvas, marks);
        self.mark_labels(canvas, marks, self.bottom() + 14.0);
        self.bottom_label(canvas, label, self.bottom() + 2.0 * LINE);
    }

    /// The same for marks that may be too long to stand side by side, and are then slanted.
    pub(super) fn long_bottom_axis(&self, canvas: &mut Canvas, marks: &[Mark], label: &str) {
        if !marks.array_windows().any(|[left, right]| left.overlaps(right, self.width())) {
            return self.bottom_axis(canvas, marks, label);
        }
        self.bottom_rule(canvas, marks);
        // As flat as leaves each of them inside the picture.
        let cosine = |mark: &Mark| (self.x(mark.share) - MARGIN / 2.0) / text_width(&mark.label);
        let (angle, y) =
            (marks.iter().map(cosine).fold(0.8, f64::min).acos(), self.bottom() + 10.0);
        for mark in marks {
            let x = self.x(mark.share);
            let slant = format!(r#"transform="rotate(-{:.0} {x:.1} {y:.1})""#, angle.to_degrees());
            canvas.styled_text([x, y], Anchor::End, &slant, &mark.label);
        }
        self.bottom_label(canvas, label, y + widest(marks) * angle.sin() + LINE);
    }

    fn bottom_rule(&self, canvas: &mut Canvas, marks: &[Mark]) {
        let y = self.bottom();
        canvas.rule([self.left, y], [self.right, y], INK);
        for mark in marks {
            canvas.rule([self.x(mark.share), y], [self.x(mark.share), y + 4.0], INK);
        }
    }

    fn bottom_label(&self, canvas: &mut Canvas, label: &str, y: f64) {
        canvas.text([self.x(0.5), y], Anchor::Middle, &shortened(label, self.width()));
        canvas.top = y + 0.5 * LINE;
    }

    /// Repeats the marks above a frame so tall that the axis under it is far away.
    pub(super) fn top_marks(&self, canvas: &mut Canvas, marks: &[Mark]) {
        if self.height > 300.0 {
            self.mark_labels(canvas, marks, self.top - 10.0);
        }
    }

    fn left_axis(&self, canvas: &mut Canvas, marks: &[Mark], label: &str) {
        for mark in marks {
            let y = self.y(mark.share);
            canvas.rule([self.left, y], [self.right, y], FAINT);
            canvas.text([self.left - 8.0, y], Anchor::End, &mark.label);
        }
        canvas.rule([self.left, self.top], [self.left, self.bottom()], INK);
        let [x, y] = [MARGIN + 4.0, self.y(0.5)];
        let upright = format!(r#"transform="rotate(-90 {x:.1} {y:.1})""#);
        canvas.styled_text([x, y], Anchor::Middle, &upright, label);
    }

    /// Where they would run into each other, only every second or third is written.
    fn mark_labels(&self, canvas: &mut Canvas, marks: &[Mark], y: f64) {
        let is_clear = |step: &usize| {
            marks
                .iter()
                .zip(&marks[*step..])
                .all(|(left, right)| !left.overlaps(right, self.width()))
        };
        let step = (1..marks.len()).find(is_clear).unwrap_or(marks.len().max(1));
        for mark in marks.iter().step_by(step) {
            let half = text_width(&mark.label) / 2.0;
            let x = self.x(mark.share).max(half).min(canvas.medium.width - half);
            canvas.text([x, y], Anchor::Middle, &mark.label);
        }
    }
}

/// It has room for a column of these `labels`.
fn left_margin(labels: &[String]) -> f64 {
    MARGIN + widest(labels) + 8.0
}
