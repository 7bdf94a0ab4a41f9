//! The play that was found for one `choose`.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ffi::OsString;

use oddsmith_dice::choice::{self, Advice, Held};
use pyo3::prelude::*;

use crate::message::Fault;
use crate::options::SHOWING;
use crate::value::{Fields, Named, Value};
use crate::watch::watched;

#[pyclass(frozen)]
pub(crate) struct Choice {
    pub(crate) choice: choice::Choice,
    fields: Fields,
}

#[derive(IntoPyObject)]
struct Facts<'a> {
    call: &'a str,
    line: usize,
    statement: &'a str,
    player: Option<&'a str>,
    complete: bool,
    truncated: bool,
    loss: Option<f64>,
}

#[derive(IntoPyObject)]
struct Situation {
    variables: Named,
    bounds: BTreeMap<String, String>,
    seen: Vec<(Option<String>, Value)>,
    visits: f64,
    best: Value,
    mean: Option<f64>,
    marked: bool,
    options: Vec<(Value, Option<f64>)>,
    mix: Vec<(Value, f64)>,
}

#[pymethods]
impl Choice {
    fn facts(&self) -> Facts<'_> {
        let it = &self.choice;
        Facts {
            call: &it.call,
            line: it.line,
            statement: &it.statement,
            player: it.player.as_deref(),
            complete: it.is_complete(),
            truncated: it.is_truncated,
            loss: it.simplified.map(|it| it.loss.unwrap_or(f64::INFINITY)),
        }
    }

    fn situations(&self, py: Python, arguments: Vec<OsString>) -> Result<Vec<Situation>, Fault> {
        watched(py, SHOWING.parse(&arguments)?.limits, |watch| {
            let mut all = Vec::new();
            let Ok(()) = self.choice.each_situation::<Infallible>(watch, |advice| {
                all.push(self.situation(advice));
                Ok(())
            })?;
            Ok(all)
        })
    }
}

impl Choice {
    pub(crate) fn new(choice: choice::Choice, fields: &Fields) -> Self {
        Self { choice, fields: fields.clone() }
    }

    fn situation(&self, advice @ Advice { values, seen, mix, options, .. }: &Advice) -> Situation {
        let (held, variables) =
            (|it| self.fields.held(it), self.choice.variables.iter().zip(values));
        let bound =
            |(name, value): (&String, &Held)| Some((name.clone(), value.beyond()?.to_string()));
        let listed = options.iter().filter(|_| self.choice.is_in_full(advice));
        Situation {
            bounds: variables.clone().filter_map(bound).collect(),
            variables: Named(variables.map(|(name, it)| (name.clone(), held(it))).collect()),
            seen: seen.iter().map(|(name, it)| (name.clone(), held(it))).collect(),
            visits: advice.visits,
            best: held(&options[0].0),
            mean: options[0].1,
            marked: advice.is_compromise,
            options: listed.map(|(it, mean)| (held(it), *mean)).collect(),
            mix: mix.iter().map(|(it, chance)| (held(it), *chance)).collect(),
        }
    }
}
