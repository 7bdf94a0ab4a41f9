//! A view's pictures.

use oddsmith_report::{Medium, Report};
use serde::Serialize;
use tsify::Tsify;

use crate::picture::Picture;

#[derive(Serialize, Tsify)]
pub(super) struct Gallery {
    pictures: Vec<Picture>,
    /// What is left out, if anything is.
    note: Option<String>,
}

impl Gallery {
    pub(super) fn new(report: Report, width: u32) -> Self {
        match oddsmith_report::Gallery::new(report, Medium::screen(width)) {
            Ok(oddsmith_report::Gallery { drawings, note }) => Self {
                pictures: drawings.into_iter().map(Picture::from).collect(),
                note: note.map(|it| it + " A download has them all."),
            },
            Err(why) => Self { pictures: Vec::new(), note: Some(format!("No picture: {why}.")) },
        }
    }
}
