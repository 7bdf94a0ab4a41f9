//! Pictures, which are drawn by what draws the files.

use oddsmith_report::{Drawing, svg_size};
use serde::Serialize;
use tsify::Tsify;

use crate::grid::plain;

#[derive(Serialize, Tsify)]
pub(crate) struct Picture {
    title: String,
    svg: String,
    size: [u32; 2],
    spots: Vec<Spot>,
}

/// What the pointer reads off a part of a picture.
#[derive(Serialize, Tsify)]
struct Spot {
    /// Its left, top, width and height.
    area: [f64; 4],
    heading: String,
    readings: Vec<Reading>,
}

#[derive(Serialize, Tsify)]
struct Reading {
    colour: Option<&'static str>,
    label: String,
    figure: String,
}

impl From<Drawing> for Picture {
    fn from(Drawing { title, svg, spots }: Drawing) -> Self {
        let reading = |it: oddsmith_report::Reading| Reading {
            colour: it.colour,
            label: plain(&it.label),
            figure: plain(&it.figure),
        };
        let spots = spots.into_iter().map(|it| Spot {
            area: it.area,
            heading: plain(&it.heading),
            readings: it.readings.into_iter().map(reading).collect(),
        });
        Self { title: plain(&title), size: svg_size(&svg), svg, spots: spots.collect() }
    }
}
