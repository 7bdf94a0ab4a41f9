//! A card that goes by only some of the variables.

use indexmap::IndexSet;
use oddsmith_dice::choice::Choice;
use oddsmith_dice::text::grouped;
use oddsmith_dice::{Budget, Stop};

use super::projection::project;
use super::variables::{has, names};
use super::{Cards, by_statement, size};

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
        "a card can't be made from more than about {} situations",
        grouped(Cards::MOST_SITUATIONS)
    )]
    TooLarge,
    /// The budget ran out.
    #[error(transparent)]
    Stopped(#[from] Stop),
}

/// The `choices`, with each that has any of the variables `by` made to go by just those.
pub fn simplified(
    choices: &[Choice],
    by: &[String],
    budget: &dyn Budget,
) -> Result<Vec<Choice>, ByError> {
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
        } else if size(&calls) > Cards::MOST_SITUATIONS || calls.iter().any(|it| it.guide.is_none())
        {
            return Err(ByError::TooLarge);
        } else {
            all.push(project(&calls, own, budget)?);
        }
    }
    Ok(all)
}
