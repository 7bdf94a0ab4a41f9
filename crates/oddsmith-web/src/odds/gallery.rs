//! As many of a view's pictures as a page can show without a pause.

use oddsmith_dice::Output;
use oddsmith_dice::text::grouped;
use oddsmith_report::{AnyView, Medium, Report};
use serde::Serialize;
use tsify::Tsify;

use super::request::Layout;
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
    pub(super) fn new(report: Report, layout: &Layout, width: u32) -> Self {
        let (view, all) = (layout.view.into(), report.outputs.len());
        let some = if view == AnyView::Mean { all } else { drawable(report.outputs) };
        let report = Report { outputs: &report.outputs[..some], ..report };
        let drawings = match report.drawings(view, layout.transpose, Medium::screen(width)) {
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
fn drawable(outputs: &[Output]) -> usize {
    let mut values = 0;
    let fits = |(index, output): &(usize, &Output)| {
        values += output.ranked().values.len();
        *index == 0 || values <= MOST_VALUES
    };
    outputs.iter().take(MOST_OUTPUTS).enumerate().take_while(fits).count()
}
