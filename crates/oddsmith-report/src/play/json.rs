//! A game as JSON.

use oddsmith_dice::story::{Ending, Happening, Kind, Mistake, Review};
use serde::Serialize;

use crate::json::HeldJson;
use crate::{OutcomeJson, to_json};

/// The keys that scripts depend on.
#[derive(Serialize)]
struct GameJson<'a> {
    seed: String,
    result: Option<OutcomeJson>,
    finished: bool,
    events: Vec<EventJson<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    secrets: Vec<EventJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mistakes: Option<Vec<MistakeJson<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    search: Option<u64>,
}

#[derive(Serialize)]
struct EventJson<'a> {
    line: usize,
    kind: &'static str,
    name: &'a str,
    value: HeldJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    to: Vec<&'a str>,
}

#[derive(Serialize)]
struct MistakeJson<'a> {
    choice: usize,
    line: usize,
    value: HeldJson<'a>,
    best: HeldJson<'a>,
    cost: Option<f64>,
}

/// A game that has had these `happenings`, with any `ending` and `review`.
pub fn json(
    (seed, search): (u64, Option<u64>),
    happenings: &[Happening],
    ending: Option<&Ending>,
    review: Option<&Review>,
) -> String {
    let events = |is_secret| {
        happenings.iter().filter(|it| it.is_secret == is_secret).filter_map(event).collect()
    };
    to_json(&GameJson {
        seed: seed.to_string(),
        result: ending.and_then(|it| it.result.clone()).map(OutcomeJson),
        finished: ending.is_some(),
        events: events(false),
        secrets: events(true),
        mistakes: review.map(|it| it.mistakes.iter().map(mistake).collect()),
        search,
    })
}

fn event(Happening { line, kind, name, value, audience, .. }: &Happening) -> Option<EventJson<'_>> {
    (*kind != Kind::Change).then(|| EventJson {
        line: *line,
        kind: kind.name(),
        name,
        value: HeldJson(value),
        player: kind.chooser().map(|it| it.name.as_str()),
        to: audience.iter().filter(|_| *kind == Kind::Show).map(|it| it.name.as_str()).collect(),
    })
}

fn mistake(Mistake { number, prompt, options, loss, .. }: &Mistake) -> MistakeJson<'_> {
    let [value, best] = options.map(|it| HeldJson(&prompt.options[it]));
    MistakeJson { choice: *number, line: prompt.line, value, best, cost: *loss }
}
