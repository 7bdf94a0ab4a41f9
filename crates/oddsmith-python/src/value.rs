//! Outcomes, to and from Python's numbers, strings, tuples and records.

use std::fmt::LowerHex;
use std::sync::Arc;

use oddsmith_dice::choice::Held;
use oddsmith_dice::{Name, Outcome, Rational};
use oddsmith_lang::Program;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyInt, PyString, PyTuple, PyType};
use pyo3::{IntoPyObjectExt, intern};

/// An outcome, and the fields that are 0 wherever a record of it leaves them out.
pub(crate) struct Value(Outcome, Fields);

/// All those of a program.
#[derive(Clone, Default)]
pub(crate) struct Fields(Arc<[String]>);

/// Values by their names, which become a dict.
#[derive(Default)]
pub(crate) struct Named(pub(crate) Vec<(String, Value)>);

impl Fields {
    pub(crate) fn of(program: &Program) -> Self {
        Self(program.fields().map(str::to_owned).collect())
    }

    pub(crate) fn value(&self, outcome: Outcome) -> Value {
        Value(outcome, self.clone())
    }

    pub(crate) fn held(&self, held: &Held) -> Value {
        self.value(match held {
            Held::One(outcome) => outcome.clone(),
            Held::Bound(number, _) => Outcome::Number(*number),
            Held::Sequence(members) => Outcome::Sequence(members.clone()),
            Held::Words(words) => Outcome::Name(Name::new(0, words)),
        })
    }
}

impl From<Value> for Outcome {
    fn from(value: Value) -> Self {
        value.0
    }
}

impl<'py> IntoPyObject<'py> for Value {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let Self(outcome, fields) = self;
        match outcome {
            Outcome::Name(name) => name.as_str().into_bound_py_any(py),
            Outcome::Number(number) => number.into_bound_py_any(py),
            Outcome::Fraction(number) => fraction(py, &number),
            Outcome::Sequence(all) => {
                Ok(PyTuple::new(py, all.into_iter().map(|it| fields.value(it)))?.into_any())
            }
            Outcome::Record(all) => {
                let entries =
                    all.into_iter().map(|(name, it)| (name.as_str().to_owned(), fields.value(it)));
                record(py)?.call_method1(intern!(py, "_of"), (Named(entries.collect()), &*fields.0))
            }
        }
    }
}

impl<'py> IntoPyObject<'py> for Named {
    type Target = PyDict;
    type Output = Bound<'py, PyDict>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        pyo3::types::IntoPyDict::into_py_dict(self.0, py)
    }
}

/// It takes only what `_data.plain` gives, which is neither large nor deep.
impl FromPyObject<'_, '_> for Value {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Self> {
        Ok(Self(outcome(&value)?, Fields::default()))
    }
}

fn outcome(value: &Bound<PyAny>) -> PyResult<Outcome> {
    let name = |text: &Bound<PyAny>| PyResult::Ok(Name::new(0, text.extract()?));
    Ok(if value.is_instance_of::<PyString>() {
        Outcome::Name(name(value)?)
    } else if let Ok(members) = value.cast::<PyTuple>() {
        Outcome::Sequence(members.iter().map(|it| outcome(&it)).collect::<PyResult<_>>()?)
    } else if value.is_instance(record(value.py())?)? {
        let entries = value.getattr("__dict__")?.cast_into::<PyDict>()?;
        let entries = entries.iter().map(|(field, it)| Ok((name(&field)?, outcome(&it)?)));
        Outcome::Record(entries.collect::<PyResult<_>>()?)
    } else {
        rational(value)?.into()
    })
}

fn record(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    CLASS.import(py, "oddsmith._data", "Record")
}

// Long numbers cross in hexadecimal, as Python refuses more than 4,300 decimal digits.

pub(crate) fn rational(number: &Bound<PyAny>) -> PyResult<Rational> {
    let part = |name| number.getattr(name)?.call_method1("__format__", ("x",));
    let written = format!("{}/{}", part("numerator")?, part("denominator")?);
    Rational::from_str_radix(&written, 16).map_err(|it| PyValueError::new_err(it.to_string()))
}

pub(crate) fn integer<'py>(py: Python<'py>, number: &impl LowerHex) -> PyResult<Bound<'py, PyAny>> {
    py.get_type::<PyInt>().call1((format!("{number:x}"), 16))
}

pub(crate) fn fraction<'py>(py: Python<'py>, number: &Rational) -> PyResult<Bound<'py, PyAny>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let parts = (integer(py, number.numerator())?, integer(py, number.denominator())?);
    CLASS.import(py, "fractions", "Fraction")?.call1(parts)
}
