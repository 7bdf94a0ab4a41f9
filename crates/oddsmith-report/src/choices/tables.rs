//! One call's choice with its means: every option of one situation, or the likeliest situations.

use oddsmith_dice::choice::{Advice, Choice};

use super::sheet::Sheet;
use super::{best, cell, past, place};
use crate::cell::places_for;
use crate::{Cell, Table};

/// The most rows of a table that is to be read.
const MOST_SITUATIONS: usize = 20;
const MOST_OPTIONS: usize = 100;
/// The most things that a row of one says its player has seen.
const MOST_SEEN: usize = 6;

fn titled<'a>(choice: &'a Choice, columns: impl IntoIterator<Item = &'a str>) -> Table {
    let mut table = Table::new(&choice.statement, columns);
    table.note(place(choice, &choice.call));
    table
}

/// Those of the situation that lists them all, if there is one.
pub(super) fn options(choice: &Choice) -> Option<Table> {
    let advice = choice.situations.iter().find(|it| choice.is_in_full(it))?;
    let (Advice { values, seen, options, .. }, mut table) =
        (advice, titled(choice, ["option", "mean"]));
    let variables =
        choice.variables.iter().zip(values).map(|(name, it)| format!("{name} is {it:#}"));
    let mut when = if values.is_empty() {
        String::new()
    } else {
        format!(" when {}", Vec::from_iter(variables).join(", "))
    };
    when.extend((!seen.is_empty()).then(|| format!(" after seeing {}", past(advice, MOST_SEEN))));
    table.note(match options.len() {
        count if count > MOST_OPTIONS => {
            format!("The best {MOST_OPTIONS} of {count} options{when}.")
        }
        _ => format!("Every option{when}, best first."),
    });
    let places = mean_places(options.iter().filter_map(|it| it.1));
    for (option, mean) in options.iter().take(MOST_OPTIONS) {
        table.push([
            cell(option),
            mean.map_or(Cell::Figure("may never end".to_owned()), |it| Cell::Decimal(it, places)),
        ]);
    }
    Some(table)
}

/// For a `choice` that has too many for a card, in so many times the usual `room`.
pub(super) fn likeliest(choice: &Choice, room: usize) -> Sheet {
    let shown = &choice.situations[..choice.situations.len().min(MOST_SITUATIONS * room)];
    let often = if choice.may_recur { "times a game" } else { "chance" };
    let is_more = |Advice { values, seen, .. }: &Advice| {
        let columns = || choice.variables.iter().map(Some).zip(values);
        seen.iter().any(|(name, value)| columns().all(|it| it != (name.as_ref(), value)))
    };
    let has_past = shown.iter().any(is_more);
    let known = choice.variables.iter().map(String::as_str).chain(has_past.then_some("has seen"));
    let mut table = titled(choice, known.chain([often, "best", "mean"]));
    let Some(rarest) = shown.last().map(|it| it.visits) else {
        table.note(
            "This game has too many situations for a card, and the best play never gets here.",
        );
        return Sheet::of(table, false);
    };
    table.note(format!(
        "This game has too many situations for a card. These are the likeliest {} under the best play.",
        shown.len()
    ));
    let places = mean_places(shown.iter().filter_map(|it| it.options[0].1));
    for advice @ Advice { values, visits, options, .. } in shown {
        let visits = match choice.may_recur {
            true => Cell::Decimal(*visits, places_for(rarest, 2)),
            false => Cell::Percent(
                visits.clamp(f64::MIN_POSITIVE, 1.0),
                places_for(100.0 * shown[0].visits, 2),
            ),
        };
        let seen = has_past.then(|| Cell::Text(past(advice, MOST_SEEN)));
        let mean = options[0].1.map_or(Cell::Empty, |it| Cell::Decimal(it, places));
        table.push(values.iter().map(cell).chain(seen).chain([visits, cell(&best(advice)), mean]));
    }
    Sheet::of(table, shown.len() < choice.situations.len())
}

/// Options are often close, so their `means` get more digits than an output's.
pub(crate) fn mean_places(means: impl Iterator<Item = f64>) -> usize {
    places_for(means.map(f64::abs).fold(0.0, f64::max), 4)
}
