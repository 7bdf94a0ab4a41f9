//! As many of a view's pictures as a screen can show without a pause.

use oddsmith_dice::Odds;
use oddsmith_dice::text::grouped;

use super::{Report, View};
use crate::{Drawing, Medium, WriteError};

const MOST_OUTPUTS: usize = 100;
/// A chart takes more memory than its outputs do, and they may have used up most of it.
const MOST_VALUES: usize = 2_000_000;
const MOST_PICTURES: usize = 20;
const MOST_BYTES: usize = 3_000_000;

/// The first pictures of a report's SVG, but for those of tables.
pub struct Gallery {
    /// From the top down.
    pub drawings: Vec<Drawing>,
    /// What is left out, if anything is.
    pub note: Option<String>,
}

impl Gallery {
    /// Those of a `report`.
    pub fn new(report: Report, medium: Medium) -> Result<Self, WriteError> {
        let all = report.outputs.len();
        let some = if report.style.view == View::Mean { all } else { drawable(report.outputs) };
        let note = (some < all).then(|| format!("The first {some} of {} outputs.", grouped(all)));
        let (mut gallery, mut bytes) = (Self { drawings: Vec::new(), note }, 0);
        for drawing in (Report { outputs: &report.outputs[..some], ..report }).drawings(medium)? {
            bytes += drawing.svg.len();
            if gallery.drawings.len() == MOST_PICTURES || bytes > MOST_BYTES {
                gallery.note = Some("There is more to draw than a page can hold.".to_owned());
                break;
            }
            gallery.drawings.push(drawing);
        }
        Ok(gallery)
    }
}

/// How many of the `outputs` there is room for, which is at least the first.
fn drawable(outputs: &[Odds]) -> usize {
    let mut values = 0;
    let fits = |(index, output): &(usize, &Odds)| {
        values += output.values.len();
        *index == 0 || values <= MOST_VALUES
    };
    outputs.iter().take(MOST_OUTPUTS).enumerate().take_while(fits).count()
}
