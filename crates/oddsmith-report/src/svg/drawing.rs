//! What a picture is drawn for, and what comes of drawing it.

/// A file, or a place on a screen. It changes a picture's layout, and never what is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Medium {
    pub(super) width: f64,
    pub(super) has_pointer: bool,
}

impl Medium {
    /// A file.
    pub const FILE: Self = Self { width: 760.0, has_pointer: false };
    const NARROWEST: f64 = 260.0;

    /// A place of this `width`. Where there is room, its picture is the file's to the byte.
    pub fn screen(width: u32) -> Self {
        Self { width: f64::from(width).clamp(Self::NARROWEST, Self::FILE.width), has_pointer: true }
    }

    /// The same, for a picture that can't do with less than this `width`.
    pub(super) fn at_least(self, width: f64) -> Self {
        Self { width: self.width.max(width), ..self }
    }

    /// The most room that the labels of rows get.
    pub(super) fn label_room(self) -> f64 {
        (self.width / 3.0).min(250.0)
    }
}

/// A picture, drawn.
#[derive(Clone, Debug)]
pub struct Drawing {
    /// What it shows, for somebody who can't see it.
    pub title: String,
    /// The picture.
    pub svg: String,
    /// What a pointer can read off it. A file has none.
    pub spots: Vec<Spot>,
}

/// A part of a picture, and the figures that it stands for.
#[derive(Clone, Debug)]
pub struct Spot {
    /// Its left, top, width and height.
    pub area: [f64; 4],
    /// What its readings share, such as a value.
    pub heading: String,
    /// One for each mark in it.
    pub readings: Vec<Reading>,
}

/// One mark, in words.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The colour of its series, if it has one.
    pub colour: Option<&'static str>,
    /// What is measured.
    pub label: String,
    /// How much it is.
    pub figure: String,
}
