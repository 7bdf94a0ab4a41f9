//! A card that goes by only some of the variables, and what that loses.

use indexmap::{IndexMap, IndexSet};
use oddsmith_dice::choice::{Advice, Choice, Held, Simplified};
use oddsmith_dice::text::grouped;
use oddsmith_dice::{Budget, Outcome, Stop};

use super::{by_statement, size};

/// The most situations that are gone through, twice over.
const MOST_SITUATIONS: u64 = 30_000_000;
/// Beside the means at stake, a smaller loss than this is rounding.
const ROUNDING: f64 = 1e-11;

/// Why there are no cards by some variables.
#[derive(Debug, thiserror::Error)]
pub enum ByError {
    /// No choice has this one, and they have these.
    #[error("no choice depends on {0}; {1}")]
    Unknown(String, String),
    /// Such cards would be found out.
    #[error(
        "two players with secrets must mix their options by all that they know, so they get no simpler card"
    )]
    Mixed,
    /// A game is past the limit.
    #[error(
        "a card by some variables can't be made from more than about {} situations",
        grouped(MOST_SITUATIONS)
    )]
    TooLarge,
    /// The budget ran out.
    #[error(transparent)]
    Stopped(#[from] Stop),
}

/// The situations that one cell stands for.
#[derive(Default)]
struct Cell {
    situations: u64,
    visits: f64,
    options: IndexMap<Held, Regret>,
}

/// What an option loses in those situations of a cell that have it, and from which it can end the game.
#[derive(Default)]
struct Regret {
    situations: u64,
    /// In one game under the best play, and in all of them alike.
    per_game: f64,
    total: f64,
}

/// The `choices`, with each that has any of the variables `by` made to go by just those.
pub fn simplified(
    choices: &[Choice],
    by: &[String],
    budget: &dyn Budget,
) -> Result<Vec<Choice>, ByError> {
    let has = |choice: &Choice, name: &str| {
        let probe = choice.situations.first().map_or(0, |it| it.values.len());
        let is_record = |at: usize| {
            at >= probe || choice.situations.iter().any(|it| field(&it.values[at], name).is_some())
        };
        let is_it =
            |(at, own): (usize, &String)| own == name || is_part(name, own) && is_record(at);
        names(choice).enumerate().any(is_it)
    };
    if let Some(unknown) = by.iter().find(|name| !choices.iter().any(|it| has(it, name))) {
        let known = IndexSet::<_>::from_iter(choices.iter().flat_map(names).map(String::as_str));
        let others = match Vec::from_iter(known).join(", ") {
            none if none.is_empty() => "they have no variables".to_owned(),
            all => format!("their variables are {all}"),
        };
        return Err(ByError::Unknown(unknown.clone(), others));
    }
    let mut all = Vec::new();
    for calls in by_statement(choices) {
        let own =
            Vec::from_iter(by.iter().filter(|name| calls.iter().any(|it| has(it, name))).cloned());
        if own.is_empty() {
            all.extend(calls.into_iter().cloned());
        } else if calls.iter().flat_map(|it| &it.situations).any(|it| !it.mix.is_empty()) {
            return Err(ByError::Mixed);
        } else if size(&calls) > MOST_SITUATIONS || calls.iter().any(|it| it.guide.is_none()) {
            return Err(ByError::TooLarge);
        } else {
            all.push(project(&calls, own, budget)?);
        }
    }
    Ok(all)
}

/// One choice for all the `calls`, by these `variables`. Each cell takes the option that loses least
/// under the best play, or where that never gets, in all its situations alike.
pub(super) fn project(
    calls: &[&Choice],
    variables: Vec<String>,
    budget: &dyn Budget,
) -> Result<Choice, Stop> {
    let key = |call: &Choice, advice: &Advice| {
        Vec::from_iter(variables.iter().map(|it| value(call, advice, it)))
    };
    let guides = || calls.iter().filter_map(|call| Some((*call, call.guide.as_ref()?)));
    let (mut cells, mut stake) = (IndexMap::<_, Cell>::new(), 0f64);
    for (call, guide) in guides() {
        guide.each(true, budget, &mut |advice, _| {
            let cell = cells.entry(key(call, &advice)).or_default();
            (cell.situations, cell.visits) = (cell.situations + 1, cell.visits + advice.visits);
            for ((option, mean), loss) in advice.options.into_iter().zip(advice.losses) {
                let regret = cell.options.entry(option).or_default();
                if loss.is_finite() {
                    stake = stake.max(loss).max(mean.unwrap_or(0.0).abs());
                    regret.situations += 1;
                    (regret.per_game, regret.total) =
                        (regret.per_game + advice.visits * loss, regret.total + loss);
                }
            }
            Ok(())
        })?;
    }

    let mut has_gaps = false;
    let advice = |(values, Cell { situations, visits, options }): (Vec<Held>, Cell)| {
        let rank = |it: &Regret| (situations - it.situations, it.per_game, it.total);
        let best = options
            .into_iter()
            .reduce(|best, it| if rank(&it.1) < rank(&best.1) { it } else { best });
        let (option, regret) = best.expect("a situation has one");
        has_gaps |= regret.situations < situations;
        let is_compromise =
            regret.situations < situations || regret.total > ROUNDING * stake * situations as f64;
        let visits = visits / calls.len() as f64;
        (
            values.clone(),
            Advice {
                values,
                visits,
                options: vec![(option, None)],
                is_compromise,
                ..Advice::default()
            },
        )
    };
    let card = IndexMap::<_, _>::from_iter(cells.into_iter().map(advice));
    let mut loss = Some(0.0);
    for (call, guide) in guides().filter(|_| card.values().any(|it| it.is_compromise)) {
        let pick = |advice: &Advice| {
            let (wanted, _) = &card[&key(call, advice)].options[0];
            let place = advice.options.iter().position(|it| it.0 == *wanted);
            place.filter(|it| advice.losses[*it].is_finite()).unwrap_or(0)
        };
        loss = loss.zip(guide.loss(&pick, budget)?).map(|(most, own)| own.max(most));
    }
    let loss = loss.map(|it| if it > ROUNDING * stake { it } else { 0.0 });
    let mut situations = Vec::from_iter(card.into_values());
    situations.sort_by(|left, right| right.visits.total_cmp(&left.visits));
    Ok(Choice {
        call: if let [only] = calls { only.call.clone() } else { calls[0].function.clone() },
        arguments: Vec::new(),
        variables,
        situations,
        has_more: false,
        is_truncated: calls.iter().any(|it| it.is_truncated),
        guide: None,
        simplified: Some(Simplified { loss, calls: calls.len(), has_gaps }),
        ..calls[0].clone()
    })
}

/// Those of the variables of a `choice`, and then of its arguments.
pub(super) fn names(choice: &Choice) -> impl Iterator<Item = &String> {
    choice.variables.iter().chain(choice.arguments.iter().map(|(name, _)| name))
}

/// That of the variable, the argument or the field with this `name`.
fn value(choice: &Choice, advice: &Advice, name: &str) -> Held {
    let values = advice.values.iter().chain(choice.arguments.iter().map(|(_, value)| value));
    let found = names(choice).zip(values).find_map(|(own, value)| match own == name {
        true => Some(value.clone()),
        false => {
            is_part(name, own).then(|| field(value, name).unwrap_or(Held::One(Outcome::Number(0))))
        }
    });
    found.unwrap_or(Held::Words(String::new()))
}

/// Whether a `name` is like `HAND.total`, for this `whole`.
fn is_part(name: &str, whole: &str) -> bool {
    name.rsplit_once('.').is_some_and(|it| it.0 == whole)
}

/// What a record holds in the field that such a `name` ends in. It leaves out those that are 0.
pub(super) fn field(record: &Held, name: &str) -> Option<Held> {
    let (Held::One(Outcome::Record(fields)), Some((_, name))) = (record, name.rsplit_once('.'))
    else {
        return None;
    };
    fields.iter().find(|it| it.0.as_str() == name).map(|(_, value)| match value {
        Outcome::Sequence(members) => Held::Sequence(members.clone()),
        _ => Held::One(value.clone()),
    })
}
