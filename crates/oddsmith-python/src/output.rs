//! One output. Python takes each part of it only when that is first wanted.

use oddsmith_dice::{Chance, Event, Interval, Odds};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::value::{Fields, Named, Value, fraction, integer, rational};

#[pyclass(frozen)]
pub(crate) struct Output {
    pub(crate) odds: Odds,
    /// What an estimate is compared with.
    pub(crate) exact: Option<Odds>,
    fields: Fields,
}

#[derive(IntoPyObject)]
struct Facts {
    variables: Named,
    rolls: Option<u64>,
    cut: Option<f64>,
    gap: Option<f64>,
    search: Option<u64>,
    players: Vec<(String, f64)>,
}

#[derive(IntoPyObject)]
struct Figures<'py> {
    mean: Bound<'py, PyAny>,
    mean_interval: Option<(f64, f64)>,
    stddev: f64,
}

impl Output {
    pub(crate) fn new(odds: Odds, exact: Option<Odds>, fields: &Fields) -> Self {
        Self { odds, exact, fields: fields.clone() }
    }
}

#[pymethods]
impl Output {
    fn label(&self) -> &str {
        &self.odds.label
    }

    fn outcomes(&self) -> Vec<Value> {
        self.odds.values.iter().map(|it| self.fields.value(self.odds.outcome(*it))).collect()
    }

    /// For each outcome, the chance of the `event`: as a float, or else as its share of one whole number.
    fn weights<'py>(
        &self,
        py: Python<'py>,
        event: &str,
    ) -> PyResult<(Vec<Bound<'py, PyAny>>, Bound<'py, PyAny>)> {
        let chances = self.odds.chances(match event {
            "at_least" => Event::AtLeast,
            "at_most" => Event::AtMost,
            _ => Event::Exactly,
        });
        let weight = |value: &i64| match chances.at(*value) {
            Chance::Exact { ways, .. } => integer(py, &ways),
            chance => chance.probability().into_bound_py_any(py),
        };
        let whole = match chances.at(0) {
            Chance::Exact { total, .. } => integer(py, &total)?,
            _ => py.None().into_bound(py),
        };
        Ok((self.odds.values.iter().map(weight).collect::<PyResult<_>>()?, whole))
    }

    /// That of a `chance` which was estimated from so many `rolls`.
    #[staticmethod]
    fn interval(chance: f64, rolls: u64) -> (f64, f64) {
        ends(Interval::wilson((chance * rolls as f64).round() as u64, rolls))
    }

    fn quantile(&self, share: &Bound<PyAny>) -> PyResult<Option<Value>> {
        Ok(self.odds.quantile(&rational(share)?).map(|it| self.fields.value(it)))
    }

    fn figures<'py>(&self, py: Python<'py>) -> PyResult<Option<Figures<'py>>> {
        let Some(summary) = self.odds.summary() else { return Ok(None) };
        let mean = match summary.exact_mean() {
            Some(mean) => fraction(py, &mean)?,
            None => summary.mean.into_bound_py_any(py)?,
        };
        Ok(Some(Figures {
            mean,
            mean_interval: summary.mean_interval.map(ends),
            stddev: summary.stddev,
        }))
    }

    fn facts(&self) -> Facts {
        let origin = self.odds.origin.as_deref();
        let variables = origin.iter().flat_map(|it| &it.variables);
        let standing = origin.and_then(|it| it.play.as_ref()).map(|it| &it.standing);
        let players = standing.map_or(&[][..], |it| &it.players);
        let player =
            |seat: usize| (players[seat].as_str().to_owned(), self.odds.mean_of(players, seat));
        Facts {
            variables: Named(
                variables
                    .map(|it| (it.name.clone(), self.fields.value(it.value.clone())))
                    .collect(),
            ),
            rolls: self.odds.trials(),
            cut: self.odds.cut,
            gap: standing.and_then(|it| it.gap),
            search: standing.and_then(|it| it.search),
            players: (0..players.len()).map(player).collect(),
        }
    }

    fn fields(&self) -> Vec<Self> {
        let field = |own: &Odds| {
            let exact =
                self.exact.iter().flat_map(|it| &it.fields).find(|it| it.label == own.label);
            Self::new(own.clone(), exact.cloned(), &self.fields)
        };
        self.odds.fields.iter().map(field).collect()
    }

    fn exact(&self) -> Option<Self> {
        Some(Self::new(self.exact.clone()?, None, &self.fields))
    }
}

fn ends(Interval { low, high }: Interval) -> (f64, f64) {
    (low, high)
}
