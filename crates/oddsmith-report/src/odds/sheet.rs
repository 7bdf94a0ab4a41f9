//! A row of CSV for each value of each output.

use std::collections::BTreeSet;

use oddsmith_dice::{Chance, Event, Meter, Name, Outcome};

use super::details::{Detail, unrounded};
use super::item::Item;
use super::variables::VariableColumns;
use crate::Cell;
use crate::csv::Rows;
use crate::stream::Written;

pub(super) fn write(outputs: &[Item], event: Event, meter: &Meter, out: &mut dyn Rows) -> Written {
    let chance_heading = match event {
        Event::Exactly => "probability",
        Event::AtLeast => "at_least",
        Event::AtMost => "at_most",
    };
    let details = &Detail::of(outputs);
    let mut headings = vec!["label", "value", chance_heading];
    headings.extend(details.iter().map(|detail| detail.key()));
    let named = outputs.iter().filter(|item| !item.is_numbers());
    let fields = named.flat_map(Item::outcomes).flat_map(|outcome| match outcome {
        Outcome::Record(fields) => fields,
        _ => Vec::new(),
    });
    let fields = &BTreeSet::from_iter(fields.map(|(name, _)| name));
    let field_headings =
        Vec::from_iter(fields.iter().map(|name| format!("value.{}", name.as_str())));
    headings.extend(field_headings.iter().map(String::as_str));
    let mut exact = outputs.iter().filter_map(|item| item.exact.as_deref()).peekable();
    let (has_exact, exact_details) = (exact.peek().is_some(), &Detail::of(exact));
    headings.extend(has_exact.then_some("exact"));
    headings.extend(exact_details.iter().map(|_| "exact_fraction"));
    let variables = &VariableColumns::of(outputs);
    headings.extend(&variables.0);
    let mut rows = outputs.iter().flat_map(|odds| {
        let (chances, ends) = (odds.chances(event), odds.ends(event));
        let exact = odds.exact.as_ref().map(|exact| exact.chances(event));
        odds.values.iter().map(move |&value| {
            odds.spend(meter)?;
            let chance = chances.at(value);
            let outcome = odds.outcome(value);
            let shown = ends.label(&outcome).map_or_else(|| Cell::from(&outcome), Cell::Text);
            let mut cells = vec![odds.label().into(), shown, unrounded(chance.probability())];
            cells.extend(details.iter().map(|detail| detail.cell(&chance)));
            let own = if let Outcome::Record(own) = &outcome { &own[..] } else { &[] };
            let field = |name: &Name| {
                own.iter().find(|it| it.0 == *name).map_or(Cell::Empty, |it| Cell::from(&it.1))
            };
            cells.extend(fields.iter().map(field));
            let exact = exact.as_ref().map(|exact| exact.at(value));
            let or_empty =
                |cell: &dyn Fn(&Chance) -> Cell| exact.as_ref().map_or(Cell::Empty, cell);
            cells.extend(has_exact.then(|| or_empty(&|it| unrounded(it.probability()))));
            cells.extend(exact_details.iter().map(|detail| or_empty(&|it| detail.cell(it))));
            cells.extend(variables.cells(odds.variables()));
            Ok(cells)
        })
    });
    out.take_all(&headings, &mut rows)
}
