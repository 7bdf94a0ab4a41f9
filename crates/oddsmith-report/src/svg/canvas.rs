//! The one place where SVG is written, and so where labels are escaped.

use std::fmt::{self, Write};

use oddsmith_dice::text::{Layout, printable};

use super::labels::{CHARACTER, fitted, shortened, text_width};
use super::{Drawing, Medium, Spot};
use crate::text::wrapped;

pub(super) const MARGIN: f64 = 20.0;
/// The height of a line of text.
pub(super) const LINE: f64 = 18.0;
const MOST_TITLE_LINES: f64 = 3.0;
pub(super) const INK: &str = "#222222";
pub(super) const BOLD: &str = r#"font-weight="bold""#;
pub(super) const FAINT: &str = "#dddddd";

/// Which point of a text lies at its position.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

/// A picture that grows downwards.
pub(super) struct Canvas {
    title: String,
    pub(super) medium: Medium,
    body: String,
    spots: Vec<Spot>,
    /// Where the unused part begins.
    pub(super) top: f64,
}

impl Canvas {
    /// Starts a picture with its heading.
    pub(super) fn new(medium: Medium, title: &str, notes: &[String]) -> Self {
        let (body, spots, width) = (String::new(), Vec::new(), medium.width);
        let mut canvas = Self { title: title.to_owned(), medium, body, spots, top: MARGIN };
        let room = (width - 2.0 * MARGIN) * 0.7;
        for line in wrapped(&shortened(title, MOST_TITLE_LINES * room), (room / CHARACTER) as usize)
        {
            let (y, line) = (canvas.top + 12.0, escaped(&shortened(&line, room)));
            canvas.element(format_args!(
                r#"<text x="{MARGIN}" y="{y}" font-size="16" {BOLD}>{line}</text>"#
            ));
            canvas.top += 1.3 * LINE;
        }
        let room = ((width - 2.0 * MARGIN) / CHARACTER * 1.1) as usize;
        for line in notes.iter().flat_map(|note| wrapped(note, room)) {
            canvas.text([MARGIN, canvas.top + LINE / 2.0], Anchor::Start, &line);
            canvas.top += LINE;
        }
        canvas.top += LINE / 2.0;
        canvas
    }

    /// Writes text whose middle is at the height `y`.
    pub(super) fn text(&mut self, at: [f64; 2], anchor: Anchor, text: &str) {
        self.styled_text(at, anchor, "", text);
    }

    pub(super) fn styled_text(
        &mut self,
        [x, y]: [f64; 2],
        anchor: Anchor,
        style: &str,
        text: &str,
    ) {
        let anchor = match anchor {
            Anchor::Start => "start",
            Anchor::Middle => "middle",
            Anchor::End => "end",
        };
        let (baseline, text) = (y + 4.0, escaped(text));
        self.element(format_args!(
            r#"<text x="{x:.1}" y="{baseline:.1}" text-anchor="{anchor}" {style}>{text}</text>"#
        ));
    }

    pub(super) fn rect(&mut self, [x, y]: [f64; 2], [width, height]: [f64; 2], fill: &str) {
        self.element(format_args!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{fill}"/>"#
        ));
    }

    pub(super) fn dot(&mut self, [x, y]: [f64; 2], radius: f64, fill: &str) {
        self.element(format_args!(
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{fill}"/>"#
        ));
    }

    /// A legend's sample of a colour, from the middle of its left edge.
    pub(super) fn swatch(&mut self, [x, y]: [f64; 2], fill: &str) {
        self.rect([x, y - 6.0], [24.0, 12.0], fill);
    }

    /// A thin straight line.
    pub(super) fn rule(&mut self, from: [f64; 2], to: [f64; 2], colour: &str) {
        self.line(&[from, to], colour, "");
    }

    pub(super) fn line(&mut self, points: &[[f64; 2]], colour: &str, style: &str) {
        let points = listed(points);
        self.element(format_args!(
            r#"<polyline points="{points}" fill="none" stroke="{colour}" {style}/>"#
        ));
    }

    pub(super) fn area(&mut self, corners: &[[f64; 2]], fill: &str) {
        self.element(format_args!(r#"<polygon points="{}" fill="{fill}"/>"#, listed(corners)));
    }

    /// Shows only what is drawn within a rectangle.
    pub(super) fn clipped(
        &mut self,
        [x, y]: [f64; 2],
        [width, height]: [f64; 2],
        draw: impl FnOnce(&mut Self),
    ) {
        self.element(format_args!(
            r#"<svg x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" viewBox="{x:.1} {y:.1} {width:.1} {height:.1}">"#
        ));
        draw(self);
        self.element(format_args!("</svg>"));
    }

    /// Lays out a legend in as many rows as it needs. `key` draws the sample for one label, up
    /// to 24 wide, from the middle of its left edge.
    pub(super) fn legend(&mut self, labels: &[&str], key: impl Fn(&mut Self, usize, [f64; 2])) {
        const KEY: f64 = 30.0;
        let (mut x, right) = (MARGIN, self.medium.width - MARGIN);
        for (index, label) in fitted(labels, right - MARGIN - KEY).iter().enumerate() {
            let width = KEY + text_width(label);
            if x > MARGIN && x + width > right {
                (x, self.top) = (MARGIN, self.top + LINE);
            }
            let y = self.top + LINE / 2.0;
            key(self, index, [x, y]);
            self.text([x + KEY, y], Anchor::Start, label);
            x += width + 14.0;
        }
        self.top += 1.8 * LINE;
    }

    /// Notes what a pointer can read off the picture, if there is one.
    pub(super) fn mark_spots<Spots: IntoIterator<Item = Spot>>(
        &mut self,
        spots: impl FnOnce() -> Spots,
    ) {
        if self.medium.has_pointer {
            self.spots.extend(spots());
        }
    }

    pub(super) fn finish(self) -> Drawing {
        let Self { title, medium, body, spots, top } = self;
        let (width, height) = (medium.width.ceil(), (top + MARGIN / 2.0).ceil());
        let svg = format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="{INK}">
<title>{}</title>
<rect width="100%" height="100%" fill="#ffffff"/>
{body}</svg>
"##,
            escaped(&title)
        );
        Drawing { title, svg, spots }
    }

    fn element(&mut self, element: fmt::Arguments<'_>) {
        // Writing to a `String` can't fail.
        let _ = writeln!(self.body, "{element}");
    }
}

fn listed(points: &[[f64; 2]]) -> String {
    Vec::from_iter(points.iter().map(|[x, y]| format!("{x:.1},{y:.1}"))).join(" ")
}

fn escaped(text: &str) -> String {
    printable(text, Layout::OneLine).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
