//! The play that was found, as JSON.

use oddsmith_dice::choice::{Advice, Choice, Held};
use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};

use crate::json::{HeldJson, Pace};

/// The keys that scripts depend on.
#[derive(Serialize)]
pub(crate) struct ChoiceJson<'a> {
    call: &'a str,
    line: usize,
    choice: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<&'a str>,
    complete: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    loss: Option<Option<f64>>,
    situations: Situations<'a>,
}

/// They are made as they are written.
struct Situations<'a>(&'a Choice, &'a Pace<'a>);

#[derive(Serialize)]
struct SituationJson<'a> {
    #[serde(serialize_with = "as_object")]
    variables: Vec<(&'a String, HeldJson<'a>)>,
    #[serde(serialize_with = "as_object", skip_serializing_if = "Vec::is_empty")]
    bounds: Vec<(&'a String, String)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    seen: Vec<SeenJson<'a>>,
    visits: f64,
    best: HeldJson<'a>,
    mean: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    marked: Option<bool>,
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

impl<'a> ChoiceJson<'a> {
    pub(crate) fn new(choice: &'a Choice, pace: &'a Pace) -> Self {
        Self {
            call: &choice.call,
            line: choice.line,
            choice: &choice.statement,
            player: choice.player.as_deref(),
            complete: choice.is_complete(),
            truncated: choice.is_truncated,
            loss: choice.simplified.map(|it| it.loss),
            situations: Situations(choice, pace),
        }
    }
}

impl Serialize for Situations<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Self(choice, pace), mut all) = (self, serializer.serialize_seq(None)?);
        let write = |advice: &Advice| all.serialize_element(&SituationJson::new(choice, advice));
        let written = choice.each_situation(pace.meter.budget(), write);
        written.inspect_err(|stop| pace.stop.set(Some(*stop))).map_err(S::Error::custom)??;
        all.end()
    }
}

impl<'a> SituationJson<'a> {
    fn new(
        choice: &'a Choice,
        advice @ Advice { values, seen, mix, options, .. }: &'a Advice,
    ) -> Self {
        let variables = choice.variables.iter().zip(values);
        let bound = |(name, value): (_, &Held)| Some((name, value.beyond()?.to_string()));
        let listed = options.iter().filter(|_| choice.is_in_full(advice));
        Self {
            bounds: variables.clone().filter_map(bound).collect(),
            variables: variables.map(|(name, value)| (name, HeldJson(value))).collect(),
            seen: seen
                .iter()
                .map(|(name, it)| SeenJson { name: name.as_deref(), value: HeldJson(it) })
                .collect(),
            visits: advice.visits,
            best: HeldJson(&options[0].0),
            mean: options[0].1,
            marked: choice.simplified.map(|_| advice.is_compromise),
            options: listed
                .map(|(it, mean)| OptionJson { option: HeldJson(it), mean: *mean })
                .collect(),
            mix: mix
                .iter()
                .map(|(it, chance)| ShareJson { option: HeldJson(it), chance: *chance })
                .collect(),
        }
    }
}

fn as_object<S: Serializer>(
    entries: &[(&String, impl Serialize)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(name, value)| (name, value)))
}
