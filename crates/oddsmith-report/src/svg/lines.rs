//! Lines, each of which shows even where another is drawn over it.

use super::PALETTE;
use super::canvas::Canvas;

const DASHES: [&str; 2] = ["", r#" stroke-dasharray="6 3""#];
pub(crate) const MOST_LINES: usize = PALETTE.len() * DASHES.len();
/// Points are marked with dots unless some line has more than this.
pub(super) const MOST_DOTS: usize = 40;
pub(super) const WIDTH: f64 = 2.0;
/// How much wider a line is than one that lies on it, and the most that a pile of them grows by.
const WIDENING: f64 = 5.0;
const MOST_WIDENING: f64 = 20.0;

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub(super) at: [f64; 2],
    /// Whether a line leads to it from the one before.
    pub(super) is_joined: bool,
}

pub(super) fn colour(index: usize) -> &'static str {
    PALETTE[index % PALETTE.len()]
}

/// A legend's sample, from its left end.
pub(super) fn sample(canvas: &mut Canvas, index: usize, [x, y]: [f64; 2]) {
    stroke(canvas, index, &[[x, y], [x + 24.0, y]], WIDTH);
}

/// Lines of chances all meet at the heights of the `bounds`, 0 and 1, where nobody looks for them.
pub(super) fn draw(canvas: &mut Canvas, lines: &[Vec<Point>], has_dots: bool, bounds: [f64; 2]) {
    let mut depths = vec![0.0; lines.len()];
    for (index, line) in lines.iter().enumerate().rev() {
        let over = (index + 1..lines.len()).filter(|later| hides(&lines[*later], line, bounds));
        depths[index] = over.map(|later| depths[later] + 1.0).fold(0.0, f64::max);
    }
    let widening = WIDENING.min(MOST_WIDENING / depths.iter().copied().fold(1.0, f64::max));
    for (index, (line, depth)) in lines.iter().zip(depths).enumerate() {
        let width = WIDTH + (depth * widening * 10.0).round() / 10.0;
        for stretch in line.chunk_by(|_, next| next.is_joined) {
            let points = Vec::from_iter(stretch.iter().map(|point| point.at));
            stroke(canvas, index, &points, width);
            for &point in points.iter().filter(|_| has_dots || points.len() == 1) {
                canvas.dot(point, 2.0 + width / 2.0, colour(index));
                // A lone point has no dashes to tell it from one of the same colour.
                if points.len() == 1 && index >= PALETTE.len() {
                    canvas.dot(point, 1.5, "#ffffff");
                }
            }
        }
    }
}

/// Whether one line covers all of a line `under` it, or runs along a third of it. A crossing is neither.
fn hides(over: &[Point], under: &[Point], bounds: [f64; 2]) -> bool {
    let is_near = |left: f64, right: f64| (left - right).abs() < WIDTH;
    let is_hidden = |&Point { at: [x, y], .. }: &Point| {
        let near = over[over.partition_point(|it| it.at[0] <= x - WIDTH)..].iter();
        near.take_while(|it| is_near(it.at[0], x)).any(|it| is_near(it.at[1], y))
    };
    let inner = under.iter().filter(|it| bounds.iter().all(|y| !is_near(it.at[1], *y)));
    let hidden = Vec::from_iter(inner.map(is_hidden));
    let runs = hidden.split(|is_hidden| !is_hidden).map(<[_]>::len).filter(|run| *run > 1);
    under.iter().all(is_hidden) || 3 * runs.sum::<usize>() >= hidden.len().max(1)
}

pub(super) fn stroke(canvas: &mut Canvas, index: usize, points: &[[f64; 2]], width: f64) {
    let dashes = DASHES[index / PALETTE.len()];
    canvas.line(
        points,
        colour(index),
        &format!(r#"stroke-width="{width}" stroke-linejoin="round"{dashes}"#),
    );
}
