//! How a result is to be shown.

/// A kind of output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Aligned columns and bars.
    #[default]
    Text,
    /// Pipe tables.
    Markdown,
    /// One table with a heading row, its numbers unrounded.
    Csv,
    /// One object, its numbers unrounded.
    Json,
    /// A picture.
    Svg,
}

/// A format, and the terminal that text is meant for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    /// The kind of output.
    pub format: Format,
    /// The columns that text should fit. With `None` nothing wraps, and bars end at column 80.
    pub width: Option<usize>,
    /// Whether text may use colour.
    pub colour: bool,
}

impl From<Format> for Look {
    fn from(format: Format) -> Self {
        Self { format, ..Self::default() }
    }
}
