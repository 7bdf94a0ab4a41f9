//! The pictures of names and records, which are those of the SVG.

use oddsmith_dice::Output;
use oddsmith_report::{View, named_pictures};
use serde::Serialize;
use tsify::Tsify;

use crate::grid::plain;

/// Only so many outputs are drawn, and only so many pictures shown.
const MOST_OUTPUTS: usize = 200;
const MOST_SKETCHES: usize = 20;

#[derive(Serialize, Tsify)]
pub(super) struct Sketch {
    title: String,
    svg: String,
    /// What is not shown, if this is the last and anything isn't.
    note: Option<&'static str>,
}

impl Sketch {
    pub(super) fn all(outputs: &[Output], view: View, transpose: bool) -> Vec<Self> {
        let (drawn, rest) = outputs.split_at(outputs.len().min(MOST_OUTPUTS));
        let pictures = named_pictures(drawn, view, transpose);
        let has_more =
            pictures.len() > MOST_SKETCHES || rest.iter().any(|it| it.numbers().is_none());
        let sketch = |(title, svg): (String, _)| Self { title: plain(&title), svg, note: None };
        let mut all: Vec<_> = pictures.into_iter().take(MOST_SKETCHES).map(sketch).collect();
        if let Some(last) = all.last_mut().filter(|_| has_more) {
            last.note = Some("These are the first pictures. The SVG has them all.");
        }
        all
    }
}
