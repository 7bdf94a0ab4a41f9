//! The play that was found for each `choose`.

use std::io::Write;

use oddsmith_dice::choice::{Advice, Choice, Held};
use serde::{Serialize, Serializer};

use crate::cell::places_for;
use crate::stream::Written;
use crate::{Cell, OutcomeJson, Table, csv};

/// The most rows of a table that is to be read. CSV and JSON have all there are.
const MOST_SITUATIONS: usize = 20;
const MOST_OPTIONS: usize = 100;

/// For each choice, a table of the options where they are listed, and one of its situations.
pub fn choice_tables(choices: &[Choice]) -> impl Iterator<Item = Table> {
    choices.iter().flat_map(|choice| {
        let in_full = choice
            .situations
            .iter()
            .find(|it| it.options.len() > 1 || choice.situations.len() == 1);
        let situations = (choice.situations.len() > 1).then(|| situations(choice));
        in_full.map(|advice| options(choice, advice)).into_iter().chain(situations)
    })
}

fn titled<'a>(choice: &'a Choice, columns: impl IntoIterator<Item = &'a str>) -> Table {
    let mut table = Table::new(&choice.statement, columns);
    table.note(format!("Line {}, in {}.", choice.line, choice.call));
    table
}

fn options(choice: &Choice, Advice { values, options, .. }: &Advice) -> Table {
    let mut table = titled(choice, ["option", "mean"]);
    let variables =
        choice.variables.iter().zip(values).map(|(name, it)| format!("{name} is {it:#}"));
    let variables = if values.is_empty() {
        String::new()
    } else {
        format!(" when {}", Vec::from_iter(variables).join(", "))
    };
    table.note(match options.len() {
        count if count > MOST_OPTIONS => {
            format!("The best {MOST_OPTIONS} of {count} options{variables}.")
        }
        _ => format!("Every option{variables}, best first."),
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
    let mut table =
        titled(choice, choice.variables.iter().map(String::as_str).chain([often, "best", "mean"]));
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
    for Advice { values, visits, options } in shown {
        let (best, mean) = &options[0];
        let visits = match choice.may_recur {
            true => Cell::Decimal(*visits, places_for(rarest, 2)),
            false => Cell::Percent(
                visits.clamp(f64::MIN_POSITIVE, 1.0),
                places_for(100.0 * shown[0].visits, 2),
            ),
        };
        let mean = mean.map_or(Cell::Empty, |it| Cell::Decimal(it, places));
        table.push(values.iter().map(cell).chain([visits, cell(best), mean]));
    }
    table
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

/// A row for each option, with a column for each variable of any choice.
pub(crate) fn csv(choices: &[Choice], out: &mut dyn Write) -> Written {
    let mut variables = Vec::new();
    for name in choices.iter().flat_map(|choice| &choice.variables) {
        variables.extend((!variables.contains(&name.as_str())).then_some(name.as_str()));
    }
    let headings =
        [&["call", "line", "choice"][..], &variables, &["visits", "rank", "option", "mean"]]
            .concat();
    let situations =
        choices.iter().flat_map(|choice| choice.situations.iter().map(move |it| (choice, it)));
    let rows = situations.flat_map(|(choice, Advice { values, visits, options })| {
        let value = |name: &&str| {
            choice
                .variables
                .iter()
                .position(|it| it == name)
                .map_or(Cell::Empty, |it| cell(&values[it]))
        };
        let mut start = vec![
            choice.call.as_str().into(),
            Cell::count(choice.line as u64),
            choice.statement.as_str().into(),
        ];
        start.extend(variables.iter().map(value).chain([Cell::Decimal(*visits, 0)]));
        (1..).zip(options).map(move |(rank, (option, mean))| {
            let mean = mean.map_or(Cell::Empty, |it| Cell::Decimal(it, 0));
            [&start[..], &[Cell::Integer(rank), cell(option), mean]].concat()
        })
    });
    csv::sheet(&headings, &mut rows.map(Ok), out)
}

/// The keys that scripts depend on.
#[derive(Serialize)]
pub(crate) struct ChoiceJson<'a> {
    call: &'a str,
    line: usize,
    choice: &'a str,
    complete: bool,
    situations: Vec<SituationJson<'a>>,
}

#[derive(Serialize)]
struct SituationJson<'a> {
    #[serde(serialize_with = "as_object")]
    variables: Vec<(&'a String, HeldJson<'a>)>,
    visits: f64,
    best: HeldJson<'a>,
    mean: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    options: Vec<OptionJson<'a>>,
}

#[derive(Serialize)]
struct OptionJson<'a> {
    option: HeldJson<'a>,
    mean: Option<f64>,
}

struct HeldJson<'a>(&'a Held);

impl<'a> From<&'a Choice> for ChoiceJson<'a> {
    fn from(choice: &'a Choice) -> Self {
        let situation = |Advice { values, visits, options }: &'a Advice| {
            let listed =
                options.iter().filter(|_| options.len() > 1 || choice.situations.len() == 1);
            SituationJson {
                variables: choice.variables.iter().zip(values.iter().map(HeldJson)).collect(),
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
