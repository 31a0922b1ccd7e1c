//! Every failure, a panic included, as a `promptc.Error`.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use promptc::Diagnostic;
use pyo3::prelude::*;

use crate::fork::Working;
use crate::records;

pub fn of_engine<'a>(py: Python<'_>, found: impl IntoIterator<Item = &'a Diagnostic>) -> PyErr {
    error(py, records::diagnostics(py, found))
}

/// For a fault that is found before the engine is asked.
fn with_code(py: Python<'_>, code: &str, message: &str) -> PyErr {
    error(py, records::make(py, "Diagnostic", ("error", code, message)).map(|one| vec![one]))
}

fn error<'py>(py: Python<'py>, diagnostics: PyResult<Vec<Bound<'py, PyAny>>>) -> PyErr {
    match diagnostics.and_then(|all| records::make(py, "Error", (all,))) {
        Ok(error) => PyErr::from_value(error),
        Err(error) => error,
    }
}

/// Runs `work` while other Python threads run. PyO3's own exception for a panic would get past a
/// server's `except Exception`, so a panic is caught here.
pub fn without_gil<T: Send>(py: Python<'_>, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    let guarded = || {
        let _working = Working::begin();
        catch_unwind(AssertUnwindSafe(work))
    };
    py.detach(guarded).map_err(|panic| {
        let said = panic.downcast_ref::<String>().map(String::as_str);
        let said = said.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        with_code(py, "internal", &format!("this is a bug in promptc: {said}"))
    })
}

/// `cause` ends a sentence that starts with `what`.
pub fn invalid(py: Python<'_>, what: &str, cause: &str) -> PyErr {
    with_code(py, "invalid-value", &format!("{what} {cause}"))
}

/// Lets the tests see what a panic does in the wheel as it was built.
#[pyfunction]
pub fn _panic(py: Python<'_>) -> PyResult<()> {
    without_gil(py, || resume_unwind(Box::new("on purpose")))
}
