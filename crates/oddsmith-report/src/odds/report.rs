//! All that a user can ask to be shown of a program.

use std::io::Write;

use oddsmith_dice::choice::Choice;
use oddsmith_dice::{Budget, Meter, Odds, Stop, Unlimited};

use super::item::{Item, by_field, style, with_fields};
use super::page::{Page, Part};
use super::{
    Style, View, anydice, json, listing, means, parts, pictures, rows, sheet, summary, transposed,
};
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
        let Style { view, transpose, .. } = *self.style;
        match (look.format, view.event(), self.choices) {
            (Format::Json, ..) => json::write(items, self.choices, meter, out),
            (Format::Svg, ..) => page.draw(pictures(items, self.style, meter)?, meter, out),
            (Format::Csv, _, Some(choices)) => choices::csv(choices, self.budget, out),
            (Format::Csv, ..) if view == View::Mean => means::csv(&rows(items), meter, out),
            (Format::Csv, None, _) => summary::csv(&rows(items), meter, out),
            (Format::Csv, Some(event), _) if transpose => {
                transposed::csv(&rows(items), event, meter, out)
            }
            (Format::Csv, Some(event), _) => sheet::write(&with_fields(items), event, meter, out),
            (Format::Text | Format::Markdown, ..) => {
                page.write(&mut parts(items, self.style, meter)?, meter, out)
            }
        }
    }

    /// The tables of its text, without the title and the play. Each is made when it is taken.
    pub fn tables(&self) -> Result<impl ExactSizeIterator<Item = Table> + use<'a>, WriteError> {
        let parts = parts(&self.items()?, self.style, &Meter::new(self.budget))?;
        Ok(parts.map(|part| match part {
            Part::Table(table) => table,
            Part::Listing(item, event) => {
                listing::table(&item, event, &Meter::new(&Unlimited::default()))
                    .expect("it has no limit")
            }
        }))
    }

    /// The pictures of its SVG, but for those of tables. Each is drawn when it is taken.
    pub fn drawings(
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
