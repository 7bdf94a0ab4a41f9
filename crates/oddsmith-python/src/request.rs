//! A program as Python gives it.

use std::ffi::OsString;

use oddsmith::{Given, Output, Script};
use oddsmith_lang::{Data, Program, Source};
use pyo3::prelude::*;

use crate::message::{Fault, Message};
use crate::value::Value;

/// Its values, each with any name that it is shown by.
type Sweep = Vec<(Option<String>, Value)>;

#[derive(FromPyObject)]
pub(crate) struct Request {
    text: Option<String>,
    values: Vec<(String, Value)>,
    sweeps: Vec<(String, Sweep)>,
    pub(crate) arguments: Vec<OsString>,
}

impl Request {
    /// With the rest of its `script`. Its results will go to any `output`.
    pub(crate) fn read(
        self,
        script: &Script,
        output: Option<&Output>,
    ) -> Result<(Program, Source), Fault> {
        let one = |(variable, value): (_, Value)| {
            ("values".to_owned(), variable, Data::One(value.into()))
        };
        let sweep = |(variable, all): (_, Sweep)| {
            let all = all.into_iter().map(|(name, value)| (name, value.into()));
            ("sweep".to_owned(), variable, Data::Sweep(all.collect()))
        };
        let data =
            self.values.into_iter().map(one).chain(self.sweeps.into_iter().map(sweep)).collect();
        let source = script.read(Given { file: None, text: self.text.as_deref(), data }, output)?;
        let told =
            |mistake| Message::at(&mistake, &source).advising(Script::advice(&source).as_deref());
        Ok((Program::read(&source).map_err(told).map_err(Fault::Told)?, source))
    }
}
