//! The tables or the pictures of a view, between the user's title and the play that was found.

use std::io::Write;

use oddsmith_dice::choice::Choice;
use oddsmith_dice::{Meter, Stop};

use super::listing::Listing;
use crate::stream::{WriteError, Written};
use crate::svg::{self, Picture};
use crate::{Cards, Look, Table};

pub(super) struct Page<'a> {
    pub(super) title: Option<&'a str>,
    pub(super) choices: Option<&'a [Choice]>,
    pub(super) look: Look,
}

/// One table of a view.
pub(super) enum Part<'a> {
    Table(Table),
    Listing(Box<Listing<'a>>),
}

impl Part<'_> {
    /// With its first so many rows at `most`.
    pub(super) fn table(self, most: usize, meter: &Meter) -> Result<Table, WriteError> {
        match self {
            Self::Table(table) => {
                let all = table.rows.len();
                Ok(table.within(most, all))
            }
            Self::Listing(listing) => listing.table(most, meter),
        }
    }
}

impl Page<'_> {
    pub(super) fn write(
        &self,
        parts: &mut dyn Iterator<Item = Part>,
        meter: &Meter,
        out: &mut dyn Write,
    ) -> Written {
        let title = self.title.map(|title| Part::Table(Table::new(title, [""; 0])));
        let cards = self.cards(meter)?;
        for (number, part) in
            title.into_iter().chain(parts).chain(cards.tables().map(Part::Table)).enumerate()
        {
            out.write_all(&b"\n"[..number.min(1)])?;
            match part {
                Part::Table(table) => table.write(self.look, out)?,
                Part::Listing(listing) => listing.write(self.look, meter, out)?,
            }
        }
        Ok(())
    }

    pub(super) fn draw(
        &self,
        mut pictures: Vec<Picture>,
        meter: &Meter,
        out: &mut dyn Write,
    ) -> Written {
        pictures.extend(self.cards(meter)?.pictures());
        Ok(out.write_all(svg::page(self.title, pictures).as_bytes())?)
    }

    fn cards(&self, meter: &Meter) -> Result<Cards, Stop> {
        Cards::new(self.choices.unwrap_or_default(), Cards::MOST_SITUATIONS, meter.budget())
    }
}
