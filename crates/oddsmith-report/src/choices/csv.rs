//! The play that was found, as CSV.

use indexmap::IndexSet;
use oddsmith_dice::Budget;
use oddsmith_dice::choice::{Advice, Choice, Held};

use super::{cell, past};
use crate::Cell;
use crate::csv::Rows;
use crate::stream::Written;

/// A row for each option, with a column for each variable of any choice.
pub(crate) fn rows(choices: &[Choice], budget: &dyn Budget, out: &mut dyn Rows) -> Written {
    let variables = IndexSet::<_>::from_iter(choices.iter().flat_map(|it| &it.variables));
    let listed = || choices.iter().flat_map(|choice| &choice.situations);
    let is_simplified = choices.iter().any(|it| it.simplified.is_some());
    let extras = [
        ("player", choices.iter().any(|it| it.player.is_some())),
        ("seen", listed().any(|it| !it.seen.is_empty())),
        ("chance", listed().any(|it| !it.mix.is_empty())),
        ("marked", is_simplified),
        ("loss", is_simplified),
    ];
    let headings =
        ["call", "line", "choice"].into_iter().chain(variables.iter().map(|it| it.as_str()));
    let headings = headings.chain(["visits", "rank", "option", "mean"]);
    let headings = Vec::from_iter(headings.chain(extras.iter().filter(|it| it.1).map(|it| it.0)));
    out.begin(&headings)?;
    let number = |it: Option<f64>| it.map_or(Cell::Empty, |it| Cell::Decimal(it, 0));
    for choice in choices {
        let place = |name: &&String| choice.variables.iter().position(|it| it == *name);
        let places = Vec::from_iter(variables.iter().map(place));
        let write = |advice @ Advice { values, mix, options, .. }: &Advice| {
            let mut row = vec![
                choice.call.as_str().into(),
                Cell::count(choice.line as u64),
                choice.statement.as_str().into(),
            ];
            row.extend(places.iter().map(|it| it.map_or(Cell::Empty, |it| value(&values[it]))));
            row.push(Cell::Decimal(advice.visits, 0));
            let start = row.len();
            let mixed = mix.iter().map(|(option, chance)| (option, options[0].1, Some(*chance)));
            let ranked = options.iter().filter(|_| mix.is_empty()).map(|it| (&it.0, it.1, None));
            (1..).zip(mixed.chain(ranked)).try_for_each(|(rank, (option, mean, chance))| {
                let more = [
                    choice.player.as_deref().map_or(Cell::Empty, Cell::from),
                    Cell::Text(past(advice, usize::MAX)),
                    number(chance),
                    Cell::Integer(advice.is_compromise.into()),
                    number(choice.simplified.map_or(Some(0.0), |it| it.loss)),
                ];
                row.truncate(start);
                row.extend([Cell::Integer(rank), cell(option), number(mean)]);
                row.extend(more.into_iter().zip(extras).filter(|(_, it)| it.1).map(|it| it.0));
                out.take(&row)
            })
        };
        choice.each_situation(budget, write)??;
    }
    Ok(())
}

/// A number that stands for others too is still a number.
fn value(held: &Held) -> Cell {
    if let Held::Bound(number, _) = held { Cell::Integer(*number) } else { cell(held) }
}
