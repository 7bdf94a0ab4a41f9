//! What the options of a choice are worth, and what a person's mistakes cost.

use oddsmith_dice::story::{Hint, Mistake, Prompt, Rating, Review};
use oddsmith_dice::text::{counted, grouped};

use super::{listed, variables};
use crate::cell::{decimal, places_for};
use crate::choices::{cell, mean_places};
use crate::{Cell, Table};

/// The most options of a hint, and the most mistakes.
const MOST_ROWS: usize = 12;
/// A longer value is left out of a mistake's row. Its number finds it in the game.
const LONGEST_VALUE: usize = 24;

/// The options of a `prompt`, best first.
pub fn hint(prompt: &Prompt, Hint { ratings, is_absolute, playouts }: &Hint) -> Table {
    let has_mix = ratings.iter().any(|it| it.chance.is_some());
    let headings = ["option", if *is_absolute { "mean" } else { "beside the best" }].into_iter();
    let headings =
        headings.chain(playouts.map(|_| "give or take")).chain(has_mix.then_some("best play"));
    let mut table = Table::new("", headings);
    if let Some(playouts) = playouts {
        let playouts = counted(*playouts, "playout", "playouts");
        table.note(format!(
            "Estimates from {playouts}. Those end in random play, so only compare them."
        ));
    }
    if ratings.len() > MOST_ROWS {
        table.note(format!("The best {MOST_ROWS} of {} options.", grouped(ratings.len())));
    }
    let places = mean_places(ratings.iter().filter_map(|it| it.mean));
    let widest = ratings.iter().map(|it| it.margin).fold(0.0, f64::max);
    let places = if widest > 0.0 { places.min(places_for(widest, 2)) } else { places };
    for &Rating { option, mean, margin, chance } in ratings.iter().take(MOST_ROWS) {
        let none = if playouts.is_some() { "not tried" } else { "may never end" };
        let margin = playouts.map(|_| mean.map_or(Cell::Empty, |_| Cell::Decimal(margin, places)));
        let mean = mean.map_or(Cell::Figure(none.to_owned()), |it| Cell::Decimal(it, places));
        let chance = chance.map(|it| Cell::Percent(it, 1));
        table.push([cell(&prompt.options[option]), mean].into_iter().chain(margin).chain(chance));
    }
    table
}

/// How people played: in words, and then any mistakes.
pub fn review(
    Review { mistakes, choices: [rated, beyond], par, playouts }: &Review,
) -> (Vec<String>, Option<Table>) {
    let figure = |number: f64| decimal(number, places_for(number, 3));
    let total: Option<f64> = mistakes.iter().map(|it| it.loss).sum();
    let count = counted(mistakes.len() as u64, "mistake", "mistakes");
    let mut lines = Vec::from_iter(match (playouts, total) {
        _ if *rated == 0 => None,
        (None, _) if mistakes.is_empty() => Some("You gave nothing away.".to_owned()),
        (None, Some(total)) => {
            Some(format!("You gave away {} of your mean, in {count}.", figure(total)))
        }
        (None, None) => Some(format!("You made {count}.")),
        (Some(playouts), _) => Some(format!(
            "A search of {} for each choice finds {}. It is an estimate, and sees only clear ones.",
            counted(*playouts, "playout", "playouts"),
            if mistakes.is_empty() { "no mistake" } else { &count },
        )),
    });
    lines.extend((*beyond > 0).then(|| {
        format!("{} lay beyond what was worked out.", counted(*beyond as u64, "choice", "choices"))
    }));
    lines.extend(par.map(|(mean, has_players)| match has_players {
        true => format!("The best play gets {} from your seat, on average.", figure(mean)),
        false => format!("The best play has a mean result of {}.", figure(mean)),
    }));

    let has_variables = mistakes.iter().any(|it| !it.prompt.variables.is_empty());
    let headings =
        ["choice", "you took", "best", "cost"].into_iter().chain(playouts.map(|_| "give or take"));
    let mut table = Table::new("", headings.chain(has_variables.then_some("when")));
    if mistakes.len() > MOST_ROWS {
        table.note(format!("The worst {MOST_ROWS}:"));
    }
    let places = places_for(mistakes.iter().find_map(|it| it.loss).unwrap_or(1.0), 3);
    for Mistake { number, prompt, options, loss, margin } in mistakes.iter().take(MOST_ROWS) {
        let [taken, best] = options.map(|it| Cell::Text(prompt.options[it].to_string()));
        let loss =
            loss.map_or(Cell::Figure("may never end".to_owned()), |it| Cell::Decimal(it, places));
        let when = listed(variables(prompt).map(|[name, value]| match value.len() {
            ..=LONGEST_VALUE => format!("{name} {value}"),
            _ => format!("{name} …"),
        }));
        let cells =
            [Cell::Text(format!("{number}. {}", prompt.name)), taken, best, loss].into_iter();
        table.push(
            cells.chain(playouts.map(|_| Cell::Decimal(*margin, places))).chain([Cell::Text(when)]),
        );
    }
    (lines, (!mistakes.is_empty()).then_some(table))
}
