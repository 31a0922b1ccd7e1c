//! Makes the plain Python objects that `promptc/_records.py` defines.

use promptc::{Diagnostic, Severity};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

/// Calls a class or function of that module.
pub fn make<'py>(
    py: Python<'py>,
    name: &str,
    fields: impl PyCallArgs<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    py.import("promptc._records")?.getattr(name)?.call1(fields)
}

pub fn diagnostics<'py, 'a>(
    py: Python<'py>,
    all: impl IntoIterator<Item = &'a Diagnostic>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    all.into_iter().map(|one| diagnostic(py, one)).collect()
}

fn diagnostic<'py>(py: Python<'py>, found: &Diagnostic) -> PyResult<Bound<'py, PyAny>> {
    let severity = if found.severity() == Severity::Error { "error" } else { "warning" };
    let location = found
        .location()
        .map(|at| make(py, "Location", (at.path, at.line, at.column, at.end_line, at.end_column)))
        .transpose()?;
    make(py, "Diagnostic", (severity, found.code(), found.message(), found.help(), location))
}
