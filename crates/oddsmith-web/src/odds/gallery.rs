//! As many of a view's pictures as a page can show without a pause.

use oddsmith_dice::Odds;
use oddsmith_dice::text::grouped;
use oddsmith_report::{Medium, Report, View};
use serde::Serialize;
use tsify::Tsify;

use crate::picture::Picture;

const MOST_OUTPUTS: usize = 100;
/// A chart takes more memory than its outputs do, and they may have used up most of it.
const MOST_VALUES: usize = 2_000_000;
const MOST_PICTURES: usize = 20;
const MOST_BYTES: usize = 3_000_000;

#[derive(Default, Serialize, Tsify)]
pub(super) struct Gallery {
    pictures: Vec<Picture>,
    /// What is left out, if anything is.
    note: Option<String>,
}

impl Gallery {
    pub(super) fn new(report: Report, width: u32) -> Self {
        let all = report.outputs.len();
        let some = if report.style.view == View::Mean { all } else { drawable(report.outputs) };
        let report = Report { outputs: &report.outputs[..some], ..report };
        let drawings = match report.drawings(Medium::screen(width)) {
            Ok(drawings) => drawings,
            Err(why) => {
                return Self { note: Some(format!("No picture: {why}.")), ..Self::default() };
            }
        };
        let note = (some < all).then(|| {
            format!("The first {some} of {} outputs. A download has them all.", grouped(all))
        });
        let (mut gallery, mut bytes) = (Self { pictures: Vec::new(), note }, 0);
        for drawing in drawings {
            bytes += drawing.svg.len();
            if gallery.pictures.len() == MOST_PICTURES || bytes > MOST_BYTES {
                let note = "There is more to draw than a page can hold. A download has it all.";
                return Self { note: Some(note.to_owned()), ..gallery };
            }
            gallery.pictures.push(drawing.into());
        }
        gallery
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
