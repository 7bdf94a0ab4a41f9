//! All that a user can ask to be shown of a program.

use std::io::Write;

use oddsmith_dice::choice::Choice;
use oddsmith_dice::{Budget, Meter, Odds, Stop};

use super::item::{Item, by_field, style, with_fields};
use super::page::Page;
use super::rounding::Tails;
use super::{Style, View, anydice, json, means, parts, pictures, rows, sheet, summary, transposed};
use crate::csv::{self, Rows};
use crate::stream::{WriteError, Written};
use crate::{Drawing, Format, Look, Medium, Table, choices, svg};

/// Roughly the memory that folding or comparing takes, for each value.
const RELISTING_BYTES: usize = 40;

/// A program's results. Each way to show them writes as it goes.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    /// What was worked out or estimated.
    pub outputs: &'a [Odds],
    /// The exact odds of the first so many, to set beside their estimates.
    pub exact: &'a [Odds],
    /// The play that was found, to follow the odds. CSV is one table, so it then has only that.
    pub choices: Option<&'a [Choice]>,
    /// What to show of it, and how.
    pub style: &'a Style,
    /// What showing it may take.
    pub budget: &'a dyn Budget,
}

impl<'a> Report<'a> {
    /// Writes it in any format.
    pub fn write(&self, look: Look, out: &mut dyn Write) -> Written {
        let (items, meter) = (&self.items()?, &Meter::new(self.budget));
        self.reserve(items, look.format)?;
        let page = Page { title: style(items).title.as_deref(), choices: self.choices, look };
        match look.format {
            Format::Json => json::write(items, self.choices, meter, out),
            Format::Svg => page.draw(pictures(items, self.style, meter)?, meter, out),
            Format::Csv => csv::write(out, &|csv| self.flatten(items, meter, csv)),
            Format::Text | Format::Markdown => {
                page.write(&mut parts(items, self.style, Tails::Folded, meter)?, meter, out)
            }
        }
    }

    /// The one table of its CSV.
    pub fn flat_table(&self) -> Result<Table, WriteError> {
        let mut table = Table::default();
        self.flatten(&self.items()?, &Meter::new(self.budget), &mut table).and(Ok(table))
    }

    fn flatten(&self, items: &[Item], meter: &Meter, out: &mut dyn Rows) -> Written {
        let Style { view, transpose, .. } = *self.style;
        match (self.choices, view.event()) {
            (Some(choices), _) => choices::rows(choices, self.budget, out),
            _ if view == View::Mean => means::csv(&rows(items), meter, out),
            (_, None) => summary::csv(&rows(items), meter, out),
            (_, Some(event)) if transpose => transposed::csv(&rows(items), event, meter, out),
            (_, Some(event)) => sheet::write(&with_fields(items), event, meter, out),
        }
    }

    /// The tables of its text, without the title and the play, and with so many rows at `most`. Each is made
    /// when it is taken.
    pub fn tables(
        &self,
        most: usize,
    ) -> Result<impl ExactSizeIterator<Item = Result<Table, WriteError>> + use<'a>, WriteError>
    {
        let meter = Meter::new(self.budget);
        let parts = parts(&self.items()?, self.style, Tails::Folded, &meter)?;
        Ok(parts.map(move |part| part.table(most, &meter)))
    }

    /// Writes it as a workbook, in which each value has its row or its column.
    #[cfg(feature = "workbook")]
    pub fn write_workbook(&self, out: &mut dyn Write) -> Written {
        use crate::workbook::{Plotted, Workbook};

        let (items, meter) = (&self.items()?, &Meter::new(self.budget));
        let mut book = Workbook::new(self.style.title.as_deref(), self.budget);
        let plotted = match *self.style {
            Style { view: View::Summary, .. } => Plotted::FirstColumn,
            Style { transpose: true, .. } => Plotted::Rows,
            Style { transpose: false, .. } => Plotted::Columns,
        };
        let parts = parts(items, self.style, Tails::Listed, meter)?;
        Workbook::admit_sheets(parts.len())?;
        for part in parts {
            if let super::page::Part::Listing(listing) = &part {
                Workbook::admit_rows(listing.odds.values.len())?;
            }
            book.add(&part.table(usize::MAX, meter)?, Some(plotted))?;
        }
        book.add_cards(self.choices.unwrap_or_default())?;
        book.write(out)
    }

    /// The pictures of its SVG, but for those of tables. Each is drawn when it is taken.
    pub(super) fn drawings(
        &self,
        medium: Medium,
    ) -> Result<impl Iterator<Item = Drawing> + use<>, WriteError> {
        let items = &self.items()?;
        self.reserve(items, Format::Svg)?;
        let mut pictures = pictures(items, self.style, &Meter::new(self.budget))?;
        pictures.retain(|picture| !matches!(picture, svg::Picture::Table(_)));
        Ok(svg::drawings(self.style.title.as_deref(), pictures, medium))
    }

    /// Writes it as AnyDice exports it. That has no mean view, which is then our own CSV.
    pub fn write_anydice_csv(&self, out: &mut dyn Write) -> Written {
        if self.style.view == View::Mean {
            return self.write(Format::Csv.into(), out);
        }
        let (items, meter) = (&by_field(&self.items()?), &Meter::new(self.budget));
        match self.style.view.event() {
            None => anydice::summary(items, meter, out),
            Some(event) if self.style.transpose => anydice::transposed(items, event, meter, out),
            Some(event) => anydice::listing(items, event, meter, out),
        }
    }

    /// Asks for the memory that showing the `items` takes at once: running totals, or a chart's points.
    fn reserve(&self, items: &[Item], format: Format) -> Result<(), Stop> {
        let largest = items.iter().map(Item::bytes).max().unwrap_or(0);
        let points = items.iter().map(|item| 24 * item.values.len() as u64).sum();
        self.budget.reserve(match (format, self.style.view) {
            (Format::Json, _) => 2 * largest,
            (_, View::Summary | View::Mean) => 0,
            (Format::Svg, View::Normal) => points,
            (Format::Svg, _) => points + largest,
            (_, View::Normal) => 0,
            (_, View::AtLeast | View::AtMost) => largest,
        })
    }

    fn items(&self) -> Result<Vec<Item<'a>>, Stop> {
        let item = |(index, output): (usize, &'a Odds)| {
            let (mut item, exact) = (Item::from(output), self.exact.get(index));
            if exact.is_some() || self.style.range.is_some() {
                let values = exact.unwrap_or(output).values.len();
                self.budget.reserve((RELISTING_BYTES * values) as u64)?;
                self.budget.poll()?;
            }
            exact.inspect(|exact| item.compare(exact));
            item.restyle(self.style);
            Ok(item)
        };
        self.outputs.iter().enumerate().map(item).collect()
    }
}
