//! All that the command line can ask to be shown of a program.

use std::io::Write;

use oddsmith_dice::choice::Choice;
use oddsmith_dice::{Budget, Event, Meter, Output, Stop};

use super::item::{Item, by_field};
use super::{OddsOptions, Style, anydice, means};
use crate::Look;
use crate::stream::Written;

/// Roughly the memory that folding or comparing takes, for each value.
const RELISTING_BYTES: usize = 40;

/// A program's results. Each way to show them writes as it goes.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    /// What was worked out or estimated.
    pub outputs: &'a [Output],
    /// The exact odds of the first so many, to set beside their estimates.
    pub exact: &'a [Output],
    /// The play that was found, to follow the odds. CSV is one table, so it then has only that.
    pub choices: Option<&'a [Choice]>,
    /// How to dress it.
    pub style: &'a Style,
    /// What showing it may take.
    pub budget: &'a dyn Budget,
}

impl<'a> Report<'a> {
    /// One of the views of values.
    pub fn write(&self, options: &OddsOptions, out: &mut dyn Write) -> Written {
        super::write(self.items()?, self.choices, options, &Meter::new(self.budget), out)
    }

    /// The means, laid out by the variables of the sweeps and loops.
    pub fn write_means(&self, transpose: bool, look: Look, out: &mut dyn Write) -> Written {
        means::write(self.items()?, self.choices, transpose, look, &Meter::new(self.budget), out)
    }

    /// The chances of an `event`, as AnyDice exports them.
    pub fn write_anydice_csv(&self, event: Event, out: &mut dyn Write) -> Written {
        anydice::write(&by_field(&self.items()?), event, &Meter::new(self.budget), out)
    }

    fn items(&self) -> Result<Vec<Item<'a>>, Stop> {
        let item = |(index, output): (usize, &'a Output)| {
            let (mut item, exact) = (Item::from(output), self.exact.get(index));
            if exact.is_some() || self.style.range.is_some() {
                let values = exact.unwrap_or(output).ranked().values.len();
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
