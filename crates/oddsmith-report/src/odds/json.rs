//! The keys that scripts depend on.

use std::cell::Cell;
use std::io::Write;

use oddsmith_dice::choice::Choice;
use oddsmith_dice::origin::Binding;
use oddsmith_dice::{Chance, Chances, Event, Meter, Summary};
use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};

use super::item::{Item, style};
use crate::choices::ChoiceJson;
use crate::json::{Pace, write_json};
use crate::stream::Written;
use crate::{Cell as Figure, OutcomeJson};

pub(super) fn write(
    outputs: &[Item],
    choices: Option<&[Choice]>,
    meter: &Meter,
    out: &mut dyn Write,
) -> Written {
    let pace = &Pace { meter, stop: Cell::default() };
    let choices =
        choices.map(|choices| choices.iter().map(|it| ChoiceJson::new(it, pace)).collect());
    let title = style(outputs).title.as_deref();
    let outputs = outputs.iter().map(|item| item.spend(meter).map(|()| Output::new(item, pace)));
    let outputs = outputs.collect::<Result<_, _>>()?;
    let written = write_json(&Document { title, outputs, choices }, out);
    pace.stop.get().map_or(Ok(()), Err)?;
    Ok(written?)
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    outputs: Vec<Output<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    choices: Option<Vec<ChoiceJson<'a>>>,
}

#[derive(Serialize)]
struct Output<'a> {
    label: &'a str,
    #[serde(skip_serializing_if = "<[_]>::is_empty", serialize_with = "as_object")]
    variables: &'a [Binding],
    mean: Option<f64>,
    stddev: Option<f64>,
    min: Option<Figure>,
    max: Option<Figure>,
    p5: Option<Figure>,
    median: Option<Figure>,
    p95: Option<Figure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mean_fraction: Option<String>,
    #[serde(flatten)]
    estimate: Option<Estimate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cut: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gap: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    search: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    players: Vec<Player<'a>>,
    distribution: Distribution<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fields: Vec<Output<'a>>,
}

#[derive(Serialize)]
struct Player<'a> {
    name: &'a str,
    mean: f64,
}

#[derive(Serialize)]
struct Estimate {
    estimate: bool,
    rolls: u64,
    mean_low: Option<f64>,
    mean_high: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mean_exact: Option<f64>,
}

fn as_object<S: Serializer>(variables: &[Binding], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(variables.iter().map(|it| (&it.name, OutcomeJson(it.value.clone()))))
}

impl<'a> Output<'a> {
    fn new(odds: &'a Item<'a>, pace: &'a Pace<'a>) -> Self {
        let summary = odds.summary();
        let summary = summary.as_ref();
        let interval = summary.and_then(|summary| summary.mean_interval);
        let players = odds.play().map_or(&[][..], |play| &play.standing.players);
        let player = |seat: usize| Player {
            name: players[seat].as_str(),
            mean: odds.whole().mean_of(players, seat),
        };
        Self {
            label: odds.name,
            variables: odds.variables(),
            mean: summary.map(|summary| summary.mean),
            stddev: summary.map(|summary| summary.stddev),
            min: summary.map(|summary| Figure::from(&summary.min)),
            max: summary.map(|summary| Figure::from(&summary.max)),
            p5: summary.map(|summary| Figure::from(&summary.p5)),
            median: summary.map(|summary| Figure::from(&summary.median)),
            p95: summary.map(|summary| Figure::from(&summary.p95)),
            mean_fraction: summary.and_then(Summary::mean_fraction),
            estimate: odds.trials().map(|rolls| Estimate {
                estimate: true,
                rolls,
                mean_low: interval.map(|interval| interval.low),
                mean_high: interval.map(|interval| interval.high),
                mean_exact: odds.exact.as_ref().and_then(|it| it.summary()).map(|it| it.mean),
            }),
            cut: odds.cut,
            gap: odds.gap(),
            search: odds.play().and_then(|play| play.standing.search),
            players: (0..players.len()).map(player).collect(),
            fields: odds.fields.iter().map(|field| Self::new(field, pace)).collect(),
            distribution: Distribution(odds, pace),
        }
    }
}

/// Entries are made as they are written, since there may be millions.
struct Distribution<'a>(&'a Item<'a>, &'a Pace<'a>);

impl Serialize for Distribution<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(odds, Pace { meter, stop }) = self;
        let own = EVENTS.map(|event| odds.chances(event));
        let exact = odds.exact.as_ref().map(|exact| EVENTS.map(|event| exact.chances(event)));
        let ends = odds.ends(Event::Exactly);
        let mut entries = serializer.serialize_seq(Some(odds.values.len()))?;
        for &value in &odds.values {
            odds.spend(meter).inspect_err(|why| stop.set(Some(*why))).map_err(Error::custom)?;
            let at = |all: &[Chances; 3]| all.each_ref().map(|chances| chances.at(value));
            let outcome = odds.outcome(value);
            entries.serialize_element(&Entry {
                folded: [(ends.low, "or_less"), (ends.high, "or_more")]
                    .into_iter()
                    .find(|it| it.0.is_some() && it.0 == outcome.number())
                    .map(|it| it.1),
                value: OutcomeJson(outcome),
                chances: at(&own),
                exact: exact.as_ref().map(at),
            })?;
        }
        entries.end()
    }
}

const EVENTS: [Event; 3] = [Event::Exactly, Event::AtLeast, Event::AtMost];
/// For each event, the keys of its probability, fraction, count, low end and high end.
const KEYS: [[&str; 5]; 3] = [
    ["probability", "fraction", "count", "low", "high"],
    ["at_least", "at_least_fraction", "at_least_count", "at_least_low", "at_least_high"],
    ["at_most", "at_most_fraction", "at_most_count", "at_most_low", "at_most_high"],
];
/// The same for the exact probability and fraction that an estimate is compared with.
const EXACT_KEYS: [[&str; 2]; 3] = [
    ["exact", "exact_fraction"],
    ["at_least_exact", "at_least_exact_fraction"],
    ["at_most_exact", "at_most_exact_fraction"],
];

struct Entry {
    value: OutcomeJson,
    /// The key that says which other values it stands for.
    folded: Option<&'static str>,
    chances: [Chance; 3],
    exact: Option<[Chance; 3]>,
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;

        let mut entry = serializer.serialize_map(None)?;
        entry.serialize_entry("value", &self.value)?;
        if let Some(fraction) = self.value.0.fraction() {
            entry.serialize_entry("value_fraction", &fraction)?;
        }
        if let Some(key) = self.folded {
            entry.serialize_entry(key, &true)?;
        }
        for (chance, [probability, fraction, count, low, high]) in self.chances.iter().zip(KEYS) {
            entry.serialize_entry(probability, &chance.probability())?;
            if let Some(exact) = chance.fraction() {
                entry.serialize_entry(fraction, &exact)?;
            }
            if let Some((hits, interval)) = chance.hits().zip(chance.interval()) {
                entry.serialize_entry(count, &hits)?;
                entry.serialize_entry(low, &interval.low)?;
                entry.serialize_entry(high, &interval.high)?;
            }
        }
        for (chance, [probability, fraction]) in self.exact.iter().flatten().zip(EXACT_KEYS) {
            entry.serialize_entry(probability, &chance.probability())?;
            if let Some(exact) = chance.fraction() {
                entry.serialize_entry(fraction, &exact)?;
            }
        }
        entry.end()
    }
}
