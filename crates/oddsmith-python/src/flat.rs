//! The table of a CSV, for pandas.

use oddsmith_dice::Rational;
use oddsmith_report::{Cell, Table};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::value::fraction;

/// It becomes its headings, and a list of its rows.
pub(crate) struct Flat(pub(crate) Table);

impl<'py> IntoPyObject<'py> for Flat {
    type Target = PyTuple;
    type Output = Bound<'py, PyTuple>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let rows = PyList::empty(py);
        for (cells, _) in self.0.rows() {
            py.check_signals()?;
            rows.append(cells.iter().map(|it| entry(py, it)).collect::<PyResult<Vec<_>>>()?)?;
        }
        (self.0.headings(), rows).into_pyobject(py)
    }
}

fn entry<'py>(py: Python<'py>, cell: &Cell) -> PyResult<Bound<'py, PyAny>> {
    match cell {
        Cell::Empty => Ok(py.None().into_bound(py)),
        Cell::Integer(number) => number.into_bound_py_any(py),
        Cell::Fraction(number) => number.to_f64().value().into_bound_py_any(py),
        Cell::Decimal(number, _) | Cell::Percent(number, _) => number.into_bound_py_any(py),
        Cell::Figure(text) if let Ok(number) = text.parse::<Rational>() => fraction(py, &number),
        Cell::Text(text) => text.into_bound_py_any(py),
        Cell::Figure(_) | Cell::Compound(_) => cell.to_string().into_bound_py_any(py),
    }
}
