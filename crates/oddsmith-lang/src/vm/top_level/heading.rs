//! What is known of an output apart from its odds, and how they are put together.

use std::sync::Arc;

use indexmap::IndexSet;
use oddsmith_dice::origin::{Binding, Origin};
use oddsmith_dice::play::{Play, Standing};
use oddsmith_dice::{Meter, Name, Odds, Outcome};

use super::TopLevel;
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::ir::{Instruction, Register, sight};
use crate::limits::MOST_LABEL_BYTES;
use crate::ops::{Context, Operation, Value};
use crate::outcome::{Codebook, Field};
use crate::syntax::{Atom, FunctionId, LabelPart, Parameter, Tree, Variable};
use crate::vm::laps::lap_value;

/// An output that has been reached, and has yet to be worked out or rolled.
#[derive(Clone)]
pub(crate) struct Heading {
    /// How many came before it.
    pub(crate) number: usize,
    pub(crate) label: String,
    pub(crate) origin: Origin,
    pub(crate) tree: Arc<Tree>,
    /// Its fields, if it is written as a record.
    fields: Arc<[Field]>,
    /// The functions that choose, and that it rests on.
    games: Vec<usize>,
}

impl Heading {
    /// That of the output which the `top` level is at.
    pub(super) fn new(
        top: &TopLevel,
        number: usize,
        value: Register,
        parts: Option<&[LabelPart]>,
        cx: &Context,
    ) -> Result<Self> {
        let (tree, code) = (&top.script.tree, &top.script.code.routine.code);
        let [label, written, title] = match parts {
            Some(parts) => [
                label(parts, |variable| describe(top.value(variable.0 as _), cx))?,
                label(parts, |variable| format!("[{}]", tree.variables[variable.0]))?,
                label(parts, |variable| tree.variables[variable.0].clone())?,
            ],
            None => {
                let expression = top.script.span(top.at).quote(&tree.source);
                [format!("output {}", number + 1), expression.clone(), expression]
            }
        };
        let own_label = parts.filter(|parts| !matches!(parts, [LabelPart::Bare(_)]));
        let (variables, settings) = (variables(top, own_label, cx), settings(tree, own_label));
        let bindings = variables.len() + settings.len();
        cx.meter.spend(label.len() + 2 * written.len() + 16 * bindings)?;
        let (statement, is_named) = (top.at as usize, own_label.is_some());
        let is_test = top.script.code.routine.is_from_test(top.at, value);
        let origin = Origin {
            statement,
            written,
            title,
            is_named,
            is_test,
            variables,
            settings,
            play: None,
        };
        let mut steps = code[..top.at as usize].iter().rev();
        let fields = match steps.find(|step| !matches!(step, Instruction::Check(..))) {
            Some(Instruction::Apply { operation: Operation::Record(fields), to, .. })
                if *to == value =>
            {
                fields.clone()
            }
            _ => Arc::default(),
        };
        let games = top.script.games.get(&top.script.span(top.at));
        let games = games.into_iter().flat_map(|games| games.ones()).collect();
        Ok(Self { number, label, origin, tree: tree.clone(), fields, games })
    }

    /// The play that it rests on, if any game was played. It has its `own` standing if it is the very
    /// result of one.
    pub(crate) fn play(&self, own: Option<&Standing>, log: &Diagnostics) -> Option<Play> {
        let played = || self.games.iter().filter_map(|game| Some((*game, log.standing(*game)?)));
        let sights = played().map(|(game, _)| sight(&self.tree, FunctionId(game)));
        let sight = Vec::from_iter(IndexSet::<_>::from_iter(sights)).join("; ");
        let worst =
            played().map(|(_, it)| it).reduce(|all, it| if it.gap > all.gap { it } else { all })?;
        let standing =
            own.cloned().unwrap_or_else(|| Standing { players: Vec::new(), ..worst.clone() });
        Some(Play { sight, is_result: own.is_some(), standing })
    }

    /// The output with these `odds`, whose values may be codes, and which rest on this `play`.
    pub(crate) fn output(
        &self,
        codebook: &Codebook,
        mut odds: Odds,
        play: Option<Play>,
        meter: &Meter,
    ) -> Result<Odds> {
        if !self.fields.is_empty() || codebook.any_code(&odds.values) {
            let outcomes = self.outcomes(codebook, &odds.values, meter)?;
            odds = Odds::of_outcomes(odds.label, outcomes, &odds.weights, meter)?;
        }
        odds.origin = Some(Origin { play, ..self.origin.clone() }.into());
        Ok(odds)
    }

    /// What the `values` stand for.
    pub(crate) fn outcomes(
        &self,
        codebook: &Codebook,
        values: &[i64],
        meter: &Meter,
    ) -> Result<Vec<Outcome>> {
        let columns = self.tree.columns_of(values, &self.fields, codebook);
        let parts = |value: &i64| codebook.size_of(*value).max(columns.0.len());
        let bytes =
            |value: &i64| size_of::<Outcome>() + parts(value) * size_of::<(Name, Outcome)>();
        meter.budget().reserve(values.iter().map(|value| bytes(value) as u64).sum())?;
        let outcome = |value: &i64| {
            meter.spend(bytes(value))?;
            codebook.admit_size(*value)?;
            Ok(codebook.outcome_with(*value, &columns))
        };
        values.iter().map(outcome).collect()
    }
}

fn label(parts: &[LabelPart], show: impl Fn(Variable) -> String) -> Result<String> {
    let mut label = String::new();
    for part in parts {
        match part {
            LabelPart::Text(text) | LabelPart::Bare(text) => label += text,
            LabelPart::Value(variable, _) => label += &show(*variable),
        }
        if label.len() > MOST_LABEL_BYTES {
            return Err(Diagnostic::past_limit(
                "its label is longer than",
                MOST_LABEL_BYTES,
                "bytes",
            ));
        }
    }
    Ok(label)
}

/// The variables of the sweeps, and of the loops around an output. An inner one hides its namesake.
fn variables(top: &TopLevel, own_label: Option<&[LabelPart]>, cx: &Context) -> Vec<Binding> {
    let swept = top.swept.iter().rev().map(|(variable, value)| (*variable, (*value).clone(), true));
    let looped = top.script.command(top.at).1.iter().rev().map(|&lap| {
        let value = lap_value(&top.slots, lap).expect("no roll decides on an output's loops");
        (Variable(lap.variable as usize), cx.codebook.outcome(value), false)
    });
    let mut bindings = Vec::<Binding>::new();
    for (variable, value, is_swept) in looped.chain(swept) {
        let name = &top.script.tree.variables[variable.0];
        // Whoever wrote a label in a loop knew of that loop, but not of any sweep.
        let is_captioned = own_label.is_none_or(|parts| is_swept && !shows(parts, variable));
        if bindings.iter().all(|it| it.name != *name) {
            bindings.push(Binding { name: name.clone(), value, is_swept, is_captioned });
        }
    }
    bindings.reverse();
    bindings
}

/// The parameters that have only one value, as that was written.
fn settings(tree: &Tree, own_label: Option<&[LabelPart]>) -> Vec<Binding> {
    let setting = |Parameter { variable, values, .. }: &Parameter| Binding {
        name: tree.variables[variable.0].clone(),
        value: Outcome::Name(Name::new(0, &values[0].span.quote(&tree.source))),
        is_swept: false,
        is_captioned: own_label.is_none_or(|parts| !shows(parts, *variable)),
    };
    // Nobody knows a deck by its first few cards.
    let is_bulky = |it: &Parameter| it.is_data && matches!(it.values[0].atom, Atom::List(..));
    tree.parameters.iter().filter(|it| it.sweep.is_none() && !is_bulky(it)).map(setting).collect()
}

fn shows(label: &[LabelPart], variable: Variable) -> bool {
    label.iter().any(|part| matches!(part, LabelPart::Value(it, _) if *it == variable))
}

/// A value as a label shows it.
pub(crate) fn describe(value: &Value, cx: &Context) -> String {
    const MOST_LISTED: usize = 100;
    let outcome = |value: &i64| cx.codebook.outcome(*value).to_string();
    match value {
        Value::Number(value) => outcome(value),
        Value::Sequence(members) => {
            let listed: Vec<_> = members.iter().take(MOST_LISTED).map(outcome).collect();
            let more = if members.len() > MOST_LISTED { ",…" } else { "" };
            format!("{{{}{more}}}", listed.join(","))
        }
        Value::Dice(pool) => match pool.form().standard(&cx.meter) {
            Some((1, sides)) => format!("d{sides}"),
            Some((count, sides)) => format!("{count}d{sides}"),
            None => "d{?}".to_owned(),
        },
    }
}
