//! An estimate that closes in on an exact chance, as the rolls grow tenfold.

use oddsmith_dice::Interval;
use oddsmith_dice::text::grouped;

use super::axis::{Mark, Scale};
use super::canvas::{Canvas, INK};
use super::frame::Frame;
use super::{Drawing, Medium, lines};
use crate::Unit;

const HEIGHT: f64 = 180.0;
const BAND: &str = "#cfe3f2";
const DASHED: &str = r#"stroke-dasharray="4 3""#;
/// The scale is that of the estimate from this many times fewer rolls, or the late ones would be one flat line.
const EARLIER: u64 = 100;

/// The course of one estimate.
#[derive(Clone, Debug)]
pub struct Convergence {
    /// The heading.
    pub title: String,
    /// Lines under the heading.
    pub notes: Vec<String>,
    /// The chance that is estimated.
    pub exact: f64,
    /// The hits after so many rolls, fewest rolls first. There is at least one.
    pub counts: Vec<(u64, u64)>,
}

impl Convergence {
    /// The picture.
    pub fn draw(&self, medium: Medium) -> Drawing {
        let Self { title, notes, exact, counts } = self;
        let mut canvas = Canvas::new(medium, title, notes);
        canvas.legend(
            &["estimate", "95% interval", "exact"],
            |canvas, index, [x, y]| match index {
                0 => lines::sample(canvas, 0, [x, y]),
                1 => canvas.swatch([x, y], BAND),
                _ => canvas.line(&[[x, y], [x + 24.0, y]], INK, DASHED),
            },
        );
        let [first, last] = [counts[0], counts[counts.len() - 1]];
        let interval = |&(hits, rolls): &(u64, u64)| Interval::wilson(hits, rolls);
        let earlier = counts.iter().rfind(|it| it.1 <= last.1 / EARLIER).unwrap_or(&first);
        let reach = (interval(earlier).high - exact).max(exact - interval(earlier).low);
        let scale =
            Scale::covering((exact - reach).max(0.0), (exact + reach).min(1.0), Unit::Probability);
        let frame = Frame::upright(&mut canvas, &scale, "chance", HEIGHT);

        let decades = |rolls: u64| (rolls as f64 / first.1 as f64).log10();
        let share = |rolls| if first == last { 0.5 } else { decades(rolls) / decades(last.1) };
        let at = |rolls, chance| [frame.x(share(rolls)), frame.y(scale.share(chance))];
        let (highs, lows) = (
            counts.iter().map(|it| at(it.1, interval(it).high)),
            counts.iter().map(|it| at(it.1, interval(it).low)),
        );
        canvas.clipped([frame.left, frame.top], [frame.width(), HEIGHT], |canvas| {
            canvas.area(&Vec::from_iter(highs.chain(lows.rev())), BAND);
            let level = frame.y(scale.share(*exact));
            canvas.line(&[[frame.left, level], [frame.right, level]], INK, DASHED);
            let course = counts.iter().map(|&(hits, rolls)| at(rolls, hits as f64 / rolls as f64));
            lines::stroke(canvas, 0, &Vec::from_iter(course), lines::WIDTH);
        });
        let powers = (first.1.ilog10()..=last.1.ilog10())
            .map(|power| 10u64.pow(power))
            .filter(|it| *it >= first.1);
        let marks = powers.map(|rolls| Mark { share: share(rolls), label: grouped(rolls) });
        frame.long_bottom_axis(&mut canvas, &Vec::from_iter(marks), "rolls");
        canvas.finish()
    }
}
