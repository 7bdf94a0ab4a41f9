//! The play that was found, as CSV.

use std::io::Write;

use oddsmith_dice::choice::{Advice, Choice};

use super::{cell, past};
use crate::stream::Written;
use crate::{Cell, csv};

/// A row for each option, with a column for each variable of any choice.
pub(crate) fn csv(choices: &[Choice], out: &mut dyn Write) -> Written {
    let mut variables = Vec::new();
    for name in choices.iter().flat_map(|choice| &choice.variables) {
        variables.extend((!variables.contains(&name.as_str())).then_some(name.as_str()));
    }
    let situations =
        || choices.iter().flat_map(|choice| choice.situations.iter().map(move |it| (choice, it)));
    let extras = [
        ("player", choices.iter().any(|it| it.player.is_some())),
        ("seen", situations().any(|(_, it)| !it.seen.is_empty())),
        ("chance", situations().any(|(_, it)| !it.mix.is_empty())),
    ];
    let mut headings =
        [&["call", "line", "choice"][..], &variables, &["visits", "rank", "option", "mean"]]
            .concat();
    headings.extend(extras.iter().filter(|it| it.1).map(|it| it.0));
    let rows =
        situations().flat_map(|(choice, advice @ Advice { values, mix, visits, options, .. })| {
            let value = |name: &&str| {
                choice
                    .variables
                    .iter()
                    .position(|it| it == name)
                    .map_or(Cell::Empty, |it| cell(&values[it]))
            };
            let mut start = vec![
                choice.call.as_str().into(),
                Cell::count(choice.line as u64),
                choice.statement.as_str().into(),
            ];
            start.extend(variables.iter().map(value).chain([Cell::Decimal(*visits, 0)]));
            let mixed = mix.iter().map(|(option, chance)| (option, options[0].1, Some(*chance)));
            let ranked = options.iter().filter(|_| mix.is_empty()).map(|it| (&it.0, it.1, None));
            (1..).zip(mixed.chain(ranked)).map(move |(rank, (option, mean, chance))| {
                let [mean, chance] =
                    [mean, chance].map(|it| it.map_or(Cell::Empty, |it| Cell::Decimal(it, 0)));
                let player = choice.player.as_deref().map_or(Cell::Empty, Cell::from);
                let more =
                    [player, Cell::Text(past(advice, usize::MAX)), chance].into_iter().zip(extras);
                let mut row = [&start[..], &[Cell::Integer(rank), cell(option), mean]].concat();
                row.extend(more.filter(|(_, extra)| extra.1).map(|(cell, _)| cell));
                row
            })
        });
    csv::sheet(&headings, &mut rows.map(Ok), out)
}
