//! The play that was found for each `choose`.

mod axes;
mod by;
mod card;
mod column;
mod csv;
mod fold;
mod json;
mod projection;
mod sheet;
mod tables;
mod variables;

use indexmap::IndexMap;
use oddsmith_dice::choice::{Advice, Choice, Held};
use oddsmith_dice::text::{Percent, grouped};
use oddsmith_dice::{Budget, Stop};

pub use self::by::{ByError, simplified};
use self::card::Card;
pub(crate) use self::csv::rows;
pub(crate) use self::json::ChoiceJson;
pub use self::sheet::Sheet;
pub(crate) use self::tables::mean_places;
use crate::svg::Picture;
use crate::{Cell, Table};

/// Of the calls that share a card, so many get tables of their own too.
const MOST_CALLS: usize = 5;

/// A program's strategy cards: one for each choice, with all the calls of its function.
pub struct Cards(Vec<Section>);

/// What there is to say of one choice.
struct Section {
    options: Vec<Table>,
    /// Its card, or else the calls that have too many situations for one.
    card: Result<Card, Vec<Choice>>,
}

impl Cards {
    /// The most situations that a file's cards are made from.
    pub const MOST_SITUATIONS: u64 = 3_000_000;

    /// Those of some `choices`. One of more than the `most` situations gets only its likeliest.
    pub fn new(choices: &[Choice], most: u64, budget: &dyn Budget) -> Result<Self, Stop> {
        let section = |calls: Vec<&Choice>| {
            let in_full = calls.iter().filter(|_| calls.len() <= MOST_CALLS);
            let options = in_full.filter_map(|it| tables::options(it)).collect();
            let is_whole = calls.iter().all(|it| it.is_complete());
            let card = (is_whole && size(&calls) <= most).then(|| Card::new(&calls, budget));
            let likeliest =
                || calls.iter().map(|it| Choice { guide: None, ..(*it).clone() }).collect();
            Ok(Section { options, card: card.transpose()?.flatten().ok_or_else(likeliest) })
        };
        by_statement(choices).map(section).collect::<Result<_, _>>().map(Self)
    }

    /// Lays them out in so many times the usual `room`.
    pub fn sheets(&self, room: usize) -> impl Iterator<Item = Sheet> {
        self.0.iter().flat_map(move |Section { options, card }| {
            let card = match card {
                // Its one situation has just been shown, with every option.
                Ok(card) if card.situations() == 1 && !options.is_empty() => Vec::new(),
                Ok(card) => vec![Sheet::of_card(card, room)],
                Err(calls) => likeliest(calls, room),
            };
            options.iter().map(|it| Sheet::of(it.clone(), false)).chain(card)
        })
    }

    pub(crate) fn tables(&self) -> impl Iterator<Item = Table> {
        self.sheets(1).flat_map(|sheet| sheet.tables)
    }

    pub(crate) fn pictures(&self) -> impl Iterator<Item = Picture> {
        self.sheets(1).flat_map(|Sheet { tables, grid, .. }| match grid {
            Some(grid) => vec![Picture::Card(grid)],
            None => tables.into_iter().map(Picture::Table).collect(),
        })
    }
}

/// The `choices` in groups that differ only in their calls.
fn by_statement(choices: &[Choice]) -> impl Iterator<Item = Vec<&Choice>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for it in choices {
        let key = (&it.function, it.line, &it.statement, it.address, &it.player);
        groups.entry(key).or_default().push(it);
    }
    groups.into_values()
}

fn size(calls: &[&Choice]) -> u64 {
    calls.iter().filter_map(|it| Some(it.guide.as_ref()?.size())).sum()
}

fn likeliest(calls: &[Choice], room: usize) -> Vec<Sheet> {
    let shown = &calls[..calls.len().min(MOST_CALLS * room)];
    let mut sheets = Vec::from_iter(shown.iter().map(|it| tables::likeliest(it, room)));
    if let Some(last) = sheets.last_mut().filter(|_| shown.len() < calls.len()) {
        let more = grouped(calls.len() - shown.len());
        last.tables[0].note(format!("CSV and JSON have {more} more calls."));
        last.has_more = true;
    }
    sheets
}

/// The option that some `advice` takes, or its mix in words.
fn best(Advice { mix, options, .. }: &Advice) -> Held {
    let share = |(option, chance): &(Held, f64)| format!("{option} ({:#})", Percent(*chance, 1));
    match mix.len() {
        ..=1 => options[0].0.clone(),
        _ => Held::Words(Vec::from_iter(mix.iter().map(share)).join(", ")),
    }
}

/// Where a `choice` is, and whose.
fn place(choice: &Choice, call: &str) -> String {
    let player = choice.player.as_ref().map(|it| format!(", for {it}"));
    format!("Line {}, in {call}{}.", choice.line, player.unwrap_or_default())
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

pub(crate) fn cell(held: &Held) -> Cell {
    match held {
        Held::One(outcome) => outcome.into(),
        Held::Bound(..) => Cell::Figure(held.to_string()),
        Held::Sequence(_) | Held::Words(_) => Cell::Text(held.to_string()),
    }
}
