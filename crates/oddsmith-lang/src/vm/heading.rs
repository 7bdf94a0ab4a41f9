//! What is known of an output apart from its odds, and how they are put together.

use std::sync::Arc;

use oddsmith_dice::{Odds, Outcome, Output};

use crate::ops::{Context, Value};
use crate::outcome::{Codebook, Field};
use crate::syntax::Tree;

/// An output that has been reached, and has yet to be worked out or rolled.
#[derive(Clone)]
pub(crate) struct Heading {
    /// How many came before it.
    pub(crate) number: usize,
    pub(crate) label: String,
    pub(super) tree: Arc<Tree>,
    /// Its fields, if it is written as a record.
    pub(super) fields: Arc<[Field]>,
}

impl Heading {
    /// The output with these `odds`, whose values may be codes.
    pub(crate) fn output(&self, codebook: &Codebook, odds: Odds) -> Output {
        if self.fields.is_empty() && !codebook.any_code(&odds.values) {
            return odds.into();
        }
        Output::new(odds.label, self.outcomes(codebook, &odds.values), &odds.weights)
    }

    /// What the `values` stand for.
    pub(crate) fn outcomes(&self, codebook: &Codebook, values: &[i64]) -> Vec<Outcome> {
        let fields = self.tree.fields_of(values.iter().copied(), &self.fields, codebook);
        values.iter().map(|value| codebook.outcome_with(*value, &fields)).collect()
    }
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
