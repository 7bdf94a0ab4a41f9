//! `oddsmith.roll`.

use std::ffi::OsString;
use std::io::Write;

use clap::Args;
use oddsmith::{Extent, RollSheet, Rolling, Script};
use oddsmith_dice::Budget;
use oddsmith_lang::Throw;
use pyo3::prelude::*;

use crate::flat::Flat;
use crate::glance::{MOST_ROWS, Part};
use crate::message::{Fault, Message};
use crate::options::{Grammar, SHOWING, Showing, Written};
use crate::request::Request;
use crate::value::{Fields, Value};
use crate::watch::{InPart, watched, watched_in_part};

#[derive(Args)]
struct Options {
    #[command(flatten)]
    script: Script,

    #[command(flatten)]
    rolling: Rolling,

    #[command(flatten)]
    showing: Showing,
}

static OPTIONS: Grammar<Options> = Grammar::new();

#[pyclass(frozen)]
pub(crate) struct Rolls {
    rolls: Vec<oddsmith_lang::Roll>,
    #[pyo3(get)]
    seed: u64,
    fields: Fields,
}

#[derive(IntoPyObject)]
struct Roll<'a> {
    label: &'a str,
    value: Option<Value>,
    dice: Vec<Die<'a>>,
    unlisted: u64,
}

#[derive(IntoPyObject)]
struct Die<'a> {
    die: &'a str,
    face: Value,
    counts_as: Value,
    fate: &'static str,
    exploded: bool,
}

#[pyfunction]
pub(crate) fn roll(py: Python, request: Request) -> InPart<(Rolls, Vec<Message>)> {
    let Options { script, rolling, showing } = OPTIONS.parse(&request.arguments)?;
    showing.check_for_rolls()?;
    watched_in_part(py, showing.limits, |watch| {
        let (program, source) = request.read(&script, Some(&showing.output))?;
        let (seed, mut rolls) = (rolling.seed()?, Vec::new());
        let answer = program.roll(rolling.times, seed, watch, &mut |roll| {
            rolls.push(roll);
            Ok(())
        });
        let mut messages = Message::each(&answer.remarks, &source);
        messages.extend(answer.failure.map(|it| Message::at(&it, &source)));
        Ok((Rolls { rolls, seed, fields: Fields::of(&program) }, messages))
    })
}

#[pymethods]
impl Rolls {
    fn __len__(&self) -> usize {
        self.rolls.len()
    }

    fn roll(&self, index: usize) -> Option<Roll<'_>> {
        let (roll, value) = (self.rolls.get(index)?, |it: &_| self.fields.value(Clone::clone(it)));
        let dice =
            roll.throws.iter().map(|Throw { die, outcome, fate, exploded, counts_as, .. }| Die {
                die,
                face: value(outcome),
                counts_as: value(counts_as.as_ref().unwrap_or(outcome)),
                fate: fate.name(),
                exploded: *exploded,
            });
        let (label, unlisted) = (&roll.label, roll.unlisted);
        Some(Roll {
            label,
            value: roll.outcome.as_ref().map(value),
            dice: dice.collect(),
            unlisted,
        })
    }

    fn write(&self, py: Python, arguments: Vec<OsString>) -> Result<Written, Fault> {
        let showing = SHOWING.parse(&arguments)?;
        showing.check_for_rolls()?;
        watched(py, showing.limits, |watch| {
            let writer = |out: &mut dyn Write| {
                let mut sheet = RollSheet::new(self.seed, &showing.output, showing.look());
                for roll in &self.rolls {
                    watch.poll()?;
                    sheet.push(roll, out)?;
                }
                Ok(sheet.finish(Extent::Whole, watch, out)?)
            };
            Ok(showing.write(&writer, watch)?)
        })
    }

    fn flat(&self, py: Python, arguments: Vec<OsString>) -> Result<Flat, Fault> {
        watched(py, SHOWING.parse(&arguments)?.limits, |_| Ok(Flat(RollSheet::table(&self.rolls))))
    }

    fn glance(&self, arguments: Vec<OsString>) -> Result<[Part; 1], Fault> {
        let (all, look) = (self.rolls.len(), SHOWING.parse(&arguments)?.look());
        Ok([Part::table(
            &RollSheet::table(&self.rolls[..all.min(MOST_ROWS)]).within(MOST_ROWS, all),
            look,
        )])
    }
}

impl Showing {
    fn check_for_rolls(&self) -> Result<(), Fault> {
        Ok(self.output.refuse_anydice_csv().and_then(|()| self.output.check_file())?)
    }
}
