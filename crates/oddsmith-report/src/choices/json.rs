//! The play that was found, as JSON.

use oddsmith_dice::choice::{Advice, Choice, Held};
use serde::{Serialize, Serializer};

use super::is_in_full;
use crate::OutcomeJson;

/// The keys that scripts depend on.
#[derive(Serialize)]
pub(crate) struct ChoiceJson<'a> {
    call: &'a str,
    line: usize,
    choice: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<&'a str>,
    complete: bool,
    situations: Vec<SituationJson<'a>>,
}

#[derive(Serialize)]
struct SituationJson<'a> {
    #[serde(serialize_with = "as_object")]
    variables: Vec<(&'a String, HeldJson<'a>)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    seen: Vec<SeenJson<'a>>,
    visits: f64,
    best: HeldJson<'a>,
    mean: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    options: Vec<OptionJson<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    mix: Vec<ShareJson<'a>>,
}

#[derive(Serialize)]
struct SeenJson<'a> {
    name: Option<&'a str>,
    value: HeldJson<'a>,
}

#[derive(Serialize)]
struct ShareJson<'a> {
    option: HeldJson<'a>,
    chance: f64,
}

#[derive(Serialize)]
struct OptionJson<'a> {
    option: HeldJson<'a>,
    mean: Option<f64>,
}

struct HeldJson<'a>(&'a Held);

impl<'a> From<&'a Choice> for ChoiceJson<'a> {
    fn from(choice: &'a Choice) -> Self {
        let situation = |advice @ Advice { values, seen, mix, visits, options, .. }: &'a Advice| {
            let listed = options.iter().filter(|_| is_in_full(choice, advice));
            let seen = seen
                .iter()
                .map(|(name, it)| SeenJson { name: name.as_deref(), value: HeldJson(it) });
            let mix =
                mix.iter().map(|(it, chance)| ShareJson { option: HeldJson(it), chance: *chance });
            SituationJson {
                variables: choice.variables.iter().zip(values.iter().map(HeldJson)).collect(),
                seen: seen.collect(),
                mix: mix.collect(),
                visits: *visits,
                best: HeldJson(&options[0].0),
                mean: options[0].1,
                options: listed
                    .map(|(option, mean)| OptionJson { option: HeldJson(option), mean: *mean })
                    .collect(),
            }
        };
        Self {
            call: &choice.call,
            line: choice.line,
            choice: &choice.statement,
            player: choice.player.as_deref(),
            complete: !choice.has_more,
            situations: choice.situations.iter().map(situation).collect(),
        }
    }
}

fn as_object<S: Serializer>(
    entries: &[(&String, HeldJson)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(name, value)| (name, value)))
}

impl Serialize for HeldJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Held::One(outcome) => OutcomeJson(outcome.clone()).serialize(serializer),
            Held::Sequence(members) => {
                serializer.collect_seq(members.iter().cloned().map(OutcomeJson))
            }
            Held::Words(words) => serializer.serialize_str(words),
        }
    }
}
