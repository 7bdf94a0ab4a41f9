//! Showing some outputs and their play.

use std::ffi::OsString;

use pyo3::prelude::*;

use crate::choices::Choice;
use crate::flat::Flat;
use crate::glance::{self, Part};
use crate::message::Fault;
use crate::options::{SHOWING, Showing, Written};
use crate::output::Output;
use crate::watch::watched;

#[pyclass(frozen)]
pub(crate) struct Report {
    outputs: Vec<Py<Output>>,
    choices: Option<Vec<Py<Choice>>>,
}

#[pymethods]
impl Report {
    #[new]
    fn new(outputs: Vec<Py<Output>>, choices: Option<Vec<Py<Choice>>>) -> Self {
        Self { outputs, choices }
    }

    fn write(&self, py: Python, arguments: Vec<OsString>) -> Result<Written, Fault> {
        self.show(py, &arguments, |report, showing @ Showing { output, .. }| {
            output.admit(report.style, report.choices.is_some() || !report.exact.is_empty())?;
            output.check_file()?;
            Ok(showing
                .write(&|out| output.write_report(report, showing.look(), out), report.budget)?)
        })
    }

    fn flat(&self, py: Python, arguments: Vec<OsString>) -> Result<Flat, Fault> {
        self.show(py, &arguments, |report, _| Ok(Flat(report.flat_table()?)))
    }

    fn glance(&self, py: Python, arguments: Vec<OsString>) -> Result<Vec<Part>, Fault> {
        self.show(py, &arguments, |report, showing| Ok(glance::of_report(report, showing.look())?))
    }
}

impl Report {
    fn show<T: Send>(
        &self,
        py: Python,
        arguments: &[OsString],
        how: impl FnOnce(oddsmith_report::Report, &Showing) -> Result<T, Fault> + Send,
    ) -> Result<T, Fault> {
        let showing = SHOWING.parse(arguments)?;
        watched(py, showing.limits, |budget| {
            let all = || self.outputs.iter().map(Py::get);
            let choices = self
                .choices
                .as_ref()
                .map(|all| Vec::from_iter(all.iter().map(|it| it.get().choice.clone())));
            let report = oddsmith_report::Report {
                outputs: &Vec::from_iter(all().map(|it| it.odds.clone())),
                exact: &Vec::from_iter(all().map_while(|it| it.exact.clone())),
                choices: choices.as_deref(),
                style: &showing.presentation.style(),
                budget,
            };
            how(report, &showing)
        })
    }
}
