//! The play that was found for each `choose`.

mod json;
mod sheet;

use oddsmith_dice::choice::{Advice, Choice, Held};
use oddsmith_dice::text::Percent;

pub(crate) use self::json::ChoiceJson;
pub(crate) use self::sheet::csv;
use crate::cell::places_for;
use crate::{Cell, Table};

/// The most rows of a table that is to be read. CSV and JSON have all there are.
const MOST_SITUATIONS: usize = 20;
const MOST_OPTIONS: usize = 100;
/// The most things that a row of one says its player has seen.
const MOST_SEEN: usize = 6;

/// For each choice, a table of the options where they are listed, and one of its situations.
pub fn choice_tables(choices: &[Choice]) -> impl Iterator<Item = Table> {
    choices.iter().flat_map(|choice| {
        let in_full = choice.situations.iter().find(|it| is_in_full(choice, it));
        let has_others = choice.situations.len() > 1 || in_full.is_none();
        let situations = has_others.then(|| situations(choice));
        in_full.map(|advice| options(choice, advice)).into_iter().chain(situations)
    })
}

/// Whether some `advice` has every option.
fn is_in_full(choice: &Choice, advice: &Advice) -> bool {
    advice.mix.is_empty() && (advice.options.len() > 1 || choice.situations.len() == 1)
}

fn titled<'a>(choice: &'a Choice, columns: impl IntoIterator<Item = &'a str>) -> Table {
    let mut table = Table::new(&choice.statement, columns);
    let player = choice.player.as_ref().map(|it| format!(" The means are for {it}."));
    table.note(format!("Line {}, in {}.{}", choice.line, choice.call, player.unwrap_or_default()));
    table
}

fn options(choice: &Choice, advice @ Advice { values, seen, options, .. }: &Advice) -> Table {
    let mut table = titled(choice, ["option", "mean"]);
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
    let places = mean_places(options);
    for (option, mean) in options.iter().take(MOST_OPTIONS) {
        table.push([
            cell(option),
            mean.map_or(Cell::Figure("may never end".to_owned()), |it| Cell::Decimal(it, places)),
        ]);
    }
    table
}

fn situations(choice: &Choice) -> Table {
    let shown = &choice.situations[..choice.situations.len().min(MOST_SITUATIONS)];
    let often = if choice.may_recur { "times a game" } else { "chance" };
    let is_more = |Advice { values, seen, .. }: &Advice| {
        let columns = || choice.variables.iter().map(Some).zip(values);
        seen.iter().any(|(name, value)| columns().all(|it| it != (name.as_ref(), value)))
    };
    let has_past = shown.iter().any(is_more);
    let known = choice.variables.iter().map(String::as_str).chain(has_past.then_some("has seen"));
    let mut table = titled(choice, known.chain([often, "best", "mean"]));
    table.note(match (choice.situations.len(), choice.has_more) {
        (count, false) if count == shown.len() => {
            "Every situation under the best play, likeliest first.".to_owned()
        }
        (count, false) => {
            format!("The likeliest {} of {count} situations under the best play.", shown.len())
        }
        (_, true) => {
            format!("The likeliest {} of very many situations under the best play.", shown.len())
        }
    });
    let (places, rarest) =
        (mean_places(shown.iter().map(|it| &it.options[0])), shown[shown.len() - 1].visits);
    for advice @ Advice { values, mix, visits, options, .. } in shown {
        let (best, mean) = &options[0];
        let visits = match choice.may_recur {
            true => Cell::Decimal(*visits, places_for(rarest, 2)),
            false => Cell::Percent(
                visits.clamp(f64::MIN_POSITIVE, 1.0),
                places_for(100.0 * shown[0].visits, 2),
            ),
        };
        let share =
            |(option, chance): &(Held, f64)| format!("{option} ({:#})", Percent(*chance, 1));
        let best = match mix.len() {
            ..=1 => cell(best),
            _ => Cell::Text(Vec::from_iter(mix.iter().map(share)).join(", ")),
        };
        let seen = has_past.then(|| Cell::Text(past(advice, MOST_SEEN)));
        let mean = mean.map_or(Cell::Empty, |it| Cell::Decimal(it, places));
        table.push(values.iter().map(cell).chain(seen).chain([visits, best, mean]));
    }
    table
}

/// The `last` so many things that a player has seen.
fn past(Advice { seen, has_other_pasts, .. }: &Advice, last: usize) -> String {
    let (earlier, later) = seen.split_at(seen.len().saturating_sub(last));
    let words = |(name, value): &(Option<String>, Held)| match name {
        Some(name) => format!("{name}: {value}"),
        None => value.to_string(),
    };
    let earlier = earlier.first().map(|_| "…".to_owned());
    let past = Vec::from_iter(earlier.into_iter().chain(later.iter().map(words))).join(", ");
    if *has_other_pasts && !seen.is_empty() { format!("e.g. {past}") } else { past }
}

/// Options are often close, so their means get more digits than an output's.
fn mean_places<'a>(options: impl IntoIterator<Item = &'a (Held, Option<f64>)>) -> usize {
    places_for(options.into_iter().filter_map(|it| it.1).map(f64::abs).fold(0.0, f64::max), 4)
}

fn cell(held: &Held) -> Cell {
    match held {
        Held::One(outcome) => outcome.into(),
        _ => Cell::Text(held.to_string()),
    }
}
