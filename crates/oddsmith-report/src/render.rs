//! Handing a table or a chart to its format.

use std::io::Write;

use crate::layout::Layout;
use crate::stream::{Written, string};
use crate::svg::{self, Picture};
use crate::table::EachRow;
use crate::{Chart, Format, Look, Medium, SpanChart, Table, csv, markdown, text, to_json};

impl Table {
    /// The table in any format, ending in a newline.
    pub fn render(&self, look: Look) -> String {
        match look.format {
            Format::Text | Format::Markdown => string(|out| self.write(look, out)),
            Format::Csv => string(|out| csv::table(self, true, out)),
            Format::Json => to_json(self),
            Format::Svg => svg::table(self, Medium::FILE).svg,
        }
    }

    /// Writes it as text or as Markdown.
    pub(crate) fn write(&self, look: Look, out: &mut dyn Write) -> Written {
        self.write_with(&|visit| self.rows.iter().try_for_each(visit), look, out)
    }

    /// The same with other `rows` in place of its own.
    pub(crate) fn write_with(&self, rows: EachRow, look: Look, out: &mut dyn Write) -> Written {
        self.write_in(&Layout::of(self, rows)?, rows, look, out)
    }

    pub(crate) fn write_in(
        &self,
        layout: &Layout,
        rows: EachRow,
        look: Look,
        out: &mut dyn Write,
    ) -> Written {
        match look.format {
            Format::Markdown => markdown::table(self, layout, rows, out),
            _ => text::table(self, layout, rows, look, out),
        }
    }
}

impl Chart {
    /// The picture.
    pub fn to_svg(&self) -> String {
        Picture::Plot(self.clone().into()).draw(Medium::FILE).svg
    }
}

impl SpanChart {
    /// The picture.
    pub fn to_svg(&self) -> String {
        svg::spans(self, Medium::FILE).svg
    }
}
