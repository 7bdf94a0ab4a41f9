//! Plain tables and charts, and their text, Markdown, CSV, JSON, SVG and workbooks.
//!
//! ```
//! use oddsmith_report::{Cell, Format, Look, Table};
//!
//! let mut table = Table::new("Two coins", ["heads", "chance"]);
//! for (heads, chance) in [(0, 0.25), (1, 0.5), (2, 0.25)] {
//!     table.push_with_bar([Cell::Integer(heads), Cell::Percent(chance, 0)], chance);
//! }
//! assert_eq!(
//!     table.render(Look { width: Some(25), ..Look::default() }),
//!     "Two coins\n\
//!      heads  chance\n    \
//!          0     25%  █████\n    \
//!          1     50%  ██████████\n    \
//!          2     25%  █████\n"
//! );
//! assert_eq!(table.render(Format::Csv.into()), "heads,chance\n0,0.25\n1,0.5\n2,0.25\n");
//! ```
//!
//! A [`Report`] shows the odds of a program in the same formats.
//!
//! Every label is taken to be a stranger's, and stays text in every format.

mod cell;
mod chart;
mod choices;
mod csv;
mod ends;
mod feed;
mod grid;
mod json;
mod layout;
mod look;
mod markdown;
mod odds;
pub mod play;
mod render;
mod stream;
mod svg;
mod table;
mod text;
#[cfg(feature = "workbook")]
mod workbook;

pub use cell::{Cell, Compound};
pub use chart::{Chart, Series, Span, SpanChart, Unit};
pub use choices::{ByError, Cards, Sheet, simplified};
pub use feed::Feed;
pub use json::{OutcomeJson, to_json};
pub use look::{Format, Look};
pub use odds::{Gallery, Report, Style, View};
pub use stream::WriteError;
pub use svg::{Convergence, Drawing, Medium, Reading, Spot, stack_svgs, svg_size};
pub use table::Table;
